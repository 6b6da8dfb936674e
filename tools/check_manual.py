#!/usr/bin/env python3
"""Checks the manual's links and commands, and runs the commands that it shows."""

import argparse
import sys
from pathlib import Path
from typing import Iterator

from manual.links import link_faults
from manual.pages import Page, read_developer_pages, read_manual
from manual.rehearsal import Plan, rehearse
from manual.words import Vocabulary, reference_faults, word_faults

ROOT = Path(__file__).resolve().parent.parent
PLAN = ROOT / "tests/manual/plan.toml"
QUICK_PAGE_S = 300


def command_faults(pages: list[Page], program: Path, with_long: bool) -> Iterator[str]:
    plan = Plan(PLAN)
    for page in pages:
        shown = page.commands()
        chosen = [command for command in shown if plan.runs(command, with_long)]
        if not chosen:
            continue
        print(f"{page.name}: running {len(chosen)} of {len(shown)} commands", flush=True)
        if fault := rehearse(page, chosen, plan, ROOT, program,
                             None if with_long else QUICK_PAGE_S):
            yield fault


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="build/uenic")
    parser.add_argument("pages", nargs="*",
                        help="run only their commands, as in docs/reference/run.md")
    parser.add_argument("--long", action="store_true", help="also run those that take minutes")
    arguments = parser.parse_intermixed_args()
    program = arguments.program.resolve()
    pages = read_manual(ROOT)
    if not program.is_file():
        parser.error(f"there is no {arguments.program}; run ./dev build")
    for name in set(arguments.pages) - {page.name for page in pages}:
        parser.error(f"{name} is no page of the manual")

    vocabulary = Vocabulary(ROOT, program)
    chosen = [page for page in pages if page.name in arguments.pages or not arguments.pages]
    faults = [*link_faults(pages + read_developer_pages(ROOT)), *word_faults(pages, vocabulary),
              *reference_faults(pages, vocabulary),
              *command_faults(chosen, program, arguments.long)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
