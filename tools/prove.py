#!/usr/bin/env python3
"""Proves properties of the RTL with Yosys and ABC; docs/design/verification.md describes them.

Prints a line for each. The exit status is 0 if all hold and their covers are reached, 1 if one
fails or is undecided, and 2 for bad usage or a missing program. A counterexample is written to
NAME.vcd in the current folder.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from prover.attempt import Attempt
from prover.plan import PROPERTIES, Fault, Proof
from prover.programs import PROGRAMS, Undecided

ROOT = Path(__file__).resolve().parent.parent


class Prover:
    """Each check returns whether it passed, and what to say."""

    def __init__(self, rtl: Path, scratch: Path) -> None:
        self._rtl = rtl
        self._scratch = scratch
        self._attempts: dict[Proof, Attempt] = {}  # several properties can share a harness

    def prove(self, name: str, proofs: list[Proof]) -> tuple[bool, str]:
        covers = 0
        for proof in proofs:
            if proof not in self._attempts:
                self._attempts[proof] = self._attempt(proof, None)
            attempt = self._attempts[proof]
            own_trace = attempt.counterexample(name)
            if attempt.doubt is None:
                covers += attempt.reached_covers(name)
                continue
            trace = own_trace or attempt.any_counterexample()
            if trace is None:
                raise Undecided(f"in {proof}, {attempt.doubt}")
            attempt.write_waveform(trace, Path(f"{name}.vcd"))
            verdict = "FAILS:" if own_trace else "UNDECIDED: its proof rests on"
            return False, (f"{verdict} {trace.goal} of {proof}, broken in cycle {trace.cycle}; "
                           f"see {name}.vcd")
        methods = " and ".join(dict.fromkeys(proof.method for proof in proofs))
        return True, f"proved by {methods}, {covers} cover{'s' * (covers != 1)} reached"

    def catch(self, name: str, fault: Fault) -> tuple[bool, str]:
        if trace := self._attempt(fault.proof, fault).counterexample(name):
            return True, f"catches '{fault.what}' at {trace.goal}"
        return False, f"MISSES '{fault.what}'"

    def _attempt(self, proof: Proof, fault: Fault | None) -> Attempt:
        return Attempt(proof, self._rtl, fault, Path(tempfile.mkdtemp(dir=self._scratch)))


def check(prover: Prover, name: str, quick: bool, planted: bool) -> list[tuple[bool, str]]:
    plan = PROPERTIES[name]
    try:
        if planted:
            return [prover.catch(name, fault) for fault in plan.faults if fault.quick or not quick]
        return [prover.prove(name, [proof for proof in plan.proofs if proof.quick or not quick])]
    except Undecided as error:
        return [(False, f"UNDECIDED: {error}")]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a property; by default all")
    parser.add_argument("--rtl", type=Path, default=ROOT / "rtl", metavar="FOLDER",
                        help="a changed copy of rtl/")
    parser.add_argument("--quick", action="store_true", help="only what CI runs")
    parser.add_argument("--list", action="store_true", help="print the names, and prove nothing")
    parser.add_argument("--planted", action="store_true",
                        help="plant faults in a copy of the RTL, and pass if each is caught")
    args = parser.parse_intermixed_args()
    for name in args.names:
        if name not in PROPERTIES:
            parser.error(f"there is no property '{name}'; there are {', '.join(PROPERTIES)}")
    args.names = list(dict.fromkeys(args.names or PROPERTIES))
    if args.planted and args.quick and not any(
            fault.quick for name in args.names for fault in PROPERTIES[name].faults):
        parser.error("none of these has a quick fault; leave out --quick")
    return args


def main() -> int:
    args = parse_arguments()
    if args.list:
        print("\n".join(args.names))
        return 0
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        print(f"prove.py: {missing[0]} is missing. Debian's package is yosys.", file=sys.stderr)
        return 2
    all_passed = True
    try:
        with tempfile.TemporaryDirectory(prefix="uenic-prove-") as scratch:
            prover = Prover(args.rtl, Path(scratch))
            for name in args.names:
                for passed, text in check(prover, name, args.quick, args.planted):
                    print(f"{name}: {text}", flush=True)
                    all_passed &= passed
    except OSError as error:
        print(f"prove.py: {error}. It needs a folder like rtl/, and a current folder that it can "
              "write to.", file=sys.stderr)
        return 2
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
