"""What became of each mutant, and the score."""

import csv
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .mutants import Mutant

KILLED, SURVIVED, EQUIVALENT, ERROR = "killed", "survived", "equivalent", "error"


@dataclass(frozen=True)
class Fate:
    mutant: Mutant
    verdict: str
    detail: str


def percent_killed(fates: list[Fate]) -> float:
    judged = [fate for fate in fates if fate.verdict != EQUIVALENT]
    return 100 * sum(fate.verdict == KILLED for fate in judged) / len(judged) if judged else 0


def score_line(name: str, fates: list[Fate]) -> str:
    count = Counter(fate.verdict for fate in fates)
    judged = len(fates) - count[EQUIVALENT]
    score = f"{percent_killed(fates):.1f}%" if judged else "-"
    return f"{name:<20}{len(fates):>6}{count[EQUIVALENT]:>12}{count[KILLED]:>8}{score:>8}"


def score_table(heading: str, fates: list[Fate], group_of: Callable[[Mutant], str]) -> str:
    lines = [f"{heading:<20}{'drawn':>6}{'equivalent':>12}{'killed':>8}{'score':>8}"]
    for group in sorted({group_of(fate.mutant) for fate in fates}):
        lines.append(score_line(group, [fate for fate in fates if group_of(fate.mutant) == group]))
    return "\n".join(lines)


def write_fates(fates: list[Fate], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["mutant", "place", "kind", "verdict", "change", "detail"])
        for fate in fates:
            mutant = fate.mutant
            # The space keeps a spreadsheet from taking SystemVerilog for a formula.
            writer.writerow([mutant.name, mutant.place, mutant.edit.kind, fate.verdict,
                             " " + mutant.describe(), fate.detail])
