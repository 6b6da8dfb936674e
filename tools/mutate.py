#!/usr/bin/env python3
"""Draws small faults in the RTL at random, and counts how many a suite of `uenic regress` finds.

docs/design/verification.md describes the method. The exit status is 0 if the goal is met, 1 if not
or if a mutant could not be judged, and 2 for bad usage or if the unchanged design fails.
"""

import argparse
import os
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutator.mutants import Mutant, draw, mutants_of
from mutator.schemata import read_rtl, write_schemata
from mutator.score import (EQUIVALENT, ERROR, KILLED, SURVIVED, Fate, percent_killed, score_line,
                           score_table, write_fates)
from mutator.trials import TrialError, first_failure, list_jobs

ROOT = Path(__file__).resolve().parent.parent


def read_equivalents(path: Path) -> dict[str, str]:
    document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    reasons = document.get("equivalent", {})
    if document.get("format_version") != 1 or not isinstance(reasons, dict) or not all(
            isinstance(reason, str) and reason.strip() for reason in reasons.values()):
        raise ValueError(f"{path}: write format_version = 1, and under [equivalent] a line "
                         'MUTANT = "the reason" for each')
    return reasons


def judge(mutant: Mutant, number: int, jobs: list[list[str]], reason: str | None) -> Fate:
    try:
        kill = first_failure(jobs, number)
    except TrialError as error:
        return Fate(mutant, ERROR, str(error))
    if kill is None:
        return Fate(mutant, EQUIVALENT, reason) if reason else Fate(mutant, SURVIVED, "")
    detail = f"job {kill.job + 1}: {kill.finding}"
    if reason:
        return Fate(mutant, ERROR, f"listed as equivalent, but killed by {detail}")
    return Fate(mutant, KILLED, detail)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="MUTANT", help="run only these of the draw")
    parser.add_argument("--count", type=int, default=380, help="to draw; default %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="of the draw; default %(default)s")
    parser.add_argument("--goal", type=float, default=95, help="percent; default %(default)s")
    parser.add_argument("--suite", default="mutation", help="default %(default)s")
    parser.add_argument("--plan", help="a test plan; default the project's")
    parser.add_argument("--rtl", type=Path, default=ROOT / "rtl", metavar="FOLDER",
                        help="a changed copy of rtl/")
    parser.add_argument("--equivalents", type=Path, metavar="FILE",
                        default=ROOT / "vectors/equivalent_mutants.toml")
    parser.add_argument("--uenic", type=Path, default=ROOT / "build/uenic", metavar="PROGRAM")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default one a core")
    parser.add_argument("--out", type=Path, default=ROOT / "build/mutants", metavar="DIR",
                        help="for mutants.csv and the mutated RTL")
    args = parser.parse_intermixed_args()
    if args.count < 1 or args.jobs < 1:
        parser.error("--count and --jobs take 1 or more")
    return args


def run_campaign(args: argparse.Namespace) -> list[Fate]:
    reasons = read_equivalents(args.equivalents)
    sources = read_rtl(args.rtl)
    possible = [mutant for source in sources for mutant in mutants_of(source)]
    drawn = draw(possible, args.count, args.seed)
    if unknown := set(args.names) - {mutant.name for mutant in drawn}:
        raise ValueError(f"{min(unknown)} is no mutant of this draw; give its --count and --seed")
    mutated = args.out.resolve() / "mutated-rtl"
    write_schemata(sources, drawn, mutated)
    (args.out / "mutants.csv").unlink(missing_ok=True)
    jobs = list_jobs(args.uenic, ["--suite", args.suite] + [args.plan] * bool(args.plan), mutated)
    if kill := first_failure(jobs, 0):
        raise TrialError(f"the unchanged design fails job {kill.job + 1}: {kill.finding}")
    print(f"control: passes all {len(jobs)} jobs\n{len(drawn)} of {len(possible)} mutants drawn",
          flush=True)

    fates = []
    with ThreadPoolExecutor(args.jobs) as pool:
        for fate in pool.map(
                lambda pair: judge(pair[1], pair[0], jobs, reasons.get(pair[1].name)),
                [pair for pair in enumerate(drawn, 1)
                 if not args.names or pair[1].name in args.names]):
            fates.append(fate)
            if fate.verdict in (SURVIVED, ERROR):
                print(f"{fate.verdict}: {fate.mutant.name} {fate.mutant.place} "
                      f"{fate.mutant.describe()} {fate.detail}".strip(), flush=True)
    write_fates(fates, args.out / "mutants.csv")
    return fates


def main() -> int:
    args = parse_arguments()
    try:
        fates = run_campaign(args)
    except (OSError, ValueError, TrialError) as error:
        print(f"mutate.py: {error}", file=sys.stderr)
        return 2
    print(score_table("block", fates, lambda mutant: mutant.block), end="\n\n")
    print(score_table("kind", fates, lambda mutant: mutant.edit.kind), end="\n\n")
    print(score_line("all", fates))
    has_error = any(fate.verdict == ERROR for fate in fates)
    return 1 if has_error or percent_killed(fates) < args.goal else 0


if __name__ == "__main__":
    sys.exit(main())
