"""ABC answers a circuit's questions. An answer that is not understood counts as none."""

import re
from dataclasses import dataclass
from pathlib import Path

from prover.circuit import Circuit
from prover.programs import Undecided, last_line, run


@dataclass(frozen=True)
class Trace:
    goal: str
    cycle: int
    witness: Path


def ask(circuit: Circuit, question: str, engine: str) -> str:
    (circuit.folder / "question.blif").write_text(question)
    log = run(["yosys-abc", "-s", "-c", f"read_blif question.blif; strash; scleanup; {engine}"],
              circuit.folder)
    if "non-driven" in log:
        raise Undecided("ABC found a net with no driver")
    return log


def trace_or_none(circuit: Circuit, question: str, goals: list[str], engine: str,
                  none: str) -> Trace | None:
    witness = circuit.folder / "trace.aiw"
    log = ask(circuit, question, f"{engine}; write_cex -a {witness.name}")
    if found := re.search(r"Output (\d+) of miter .* was asserted in frame (\d+)", log):
        return Trace(goals[int(found[1])], int(found[2]), witness)
    if re.search(none, log):
        return None
    raise Undecided(f"ABC gave no answer: {last_line(log)}")


def search(circuit: Circuit, goals: list[str], cycles: int) -> Trace | None:
    """The shortest trace from reset, of at most `cycles`."""
    return trace_or_none(circuit, circuit.from_reset(goals), goals, f"bmc3 -g -F {cycles}",
                         rf"No output asserted in {cycles} frames")


def search_without_bound(circuit: Circuit, goals: list[str]) -> Trace | None:
    return trace_or_none(circuit, circuit.from_reset(goals), goals, "pdr", "Property proved")


def search_step(circuit: Circuit, goals: list[str]) -> Trace | None:
    """A counterexample to the step of an induction."""
    return trace_or_none(circuit, circuit.after_holding(goals), goals, "bmc3 -g -F 2",
                         "No output asserted in 2 frames")


def unreached(circuit: Circuit, covers: list[str], cycles: int, low: tuple[str, ...]) -> list[str]:
    # Without -x, ABC can crash.
    log = ask(circuit, circuit.from_one_reset(covers, low), f"bmc3 -g -a -x -F {cycles}")
    reached = {int(number) for number in re.findall(r"Output +(\d+) was asserted", log)}
    return [cover for number, cover in enumerate(covers) if number not in reached]
