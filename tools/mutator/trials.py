"""Runs the jobs of a suite on a mutant, until one fails."""

import os
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .schemata import SELECTOR

TIME_LIMIT_S = 300
CHECK_FAILED = 1


class TrialError(Exception):
    """Nothing can be said of the mutant."""


@dataclass(frozen=True)
class Kill:
    job: int
    finding: str


def list_jobs(uenic: Path, options: list[str], rtl: Path) -> list[list[str]]:
    listing = subprocess.run([uenic, "regress", "--list", "--rtl", rtl, *options],
                             capture_output=True, text=True)
    if listing.returncode != 0:
        raise TrialError(listing.stderr.strip())
    return [shlex.split(line) + ["--no-waveform"] for line in listing.stdout.splitlines()]


def first_failure(jobs: list[list[str]], number: int) -> Kill | None:
    """Only a check's verdict is a kill: a crash or a hang is a fault of the bench."""
    for index, job in enumerate(jobs):
        with tempfile.TemporaryDirectory(prefix="uenic-mutant-") as folder:
            try:
                done = subprocess.run(job, cwd=folder, env=os.environ | {SELECTOR: str(number)},
                                      capture_output=True, text=True, timeout=TIME_LIMIT_S)
            except subprocess.TimeoutExpired:
                raise TrialError(f"hangs in {shlex.join(job)}") from None
        if done.returncode == CHECK_FAILED:
            lines = [" ".join(line.split()) for line in done.stderr.splitlines()
                     if "warning:" not in line]
            return Kill(index, ", ".join(lines[:2]).removeprefix("uenic: "))
        if done.returncode != 0:
            raise TrialError(
                f"status {done.returncode} of {shlex.join(job)}: {done.stderr.strip()}")
    return None
