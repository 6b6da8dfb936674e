"""One harness is proved as a whole, and then asked what that means for each property in it."""

from functools import cached_property
from pathlib import Path

from prover import solver
from prover.elaborate import elaborate, write_waveform
from prover.plan import Fault, Proof
from prover.programs import Undecided


def belongs(label: str, name: str) -> bool:
    """`NAME__what` belongs to one property, `lemma_what` to none, and any other label to all."""
    owner, has_owner, _ = label.rpartition(".")[2].partition("__")
    return owner == name if has_owner else not owner.startswith("lemma_")


class Attempt:
    def __init__(self, proof: Proof, rtl: Path, fault: Fault | None, folder: Path) -> None:
        self.proof = proof
        self.circuit = elaborate(proof, rtl, fault, folder)
        self.doubt = self._doubt()

    def counterexample(self, name: str) -> solver.Trace | None:
        """To one of the property's own assertions."""
        own = [label for label in self.circuit.assertions if belongs(label, name)]
        if not own:
            raise Undecided(f"{self.proof.harness} has no assertion for it")
        if self.doubt is None:
            return None
        if self.proof.method == "PDR":
            return solver.search_without_bound(self.circuit, own)
        return solver.search(self.circuit, own, self.proof.search_depth)

    def any_counterexample(self) -> solver.Trace | None:
        if self.proof.method == "PDR":
            return solver.search_without_bound(self.circuit, self.circuit.assertions)
        return solver.search(self.circuit, self.circuit.assertions, self.proof.search_depth)

    def reached_covers(self, name: str) -> int:
        covers = [label for label in self.circuit.covers if belongs(label, name)]
        if not covers:
            raise Undecided(f"{self.proof.harness} has no cover for it")
        if missed := [cover for cover in covers if cover in self._unreached]:
            raise Undecided(f"{', '.join(missed)} not reached in {self.proof.search_depth} cycles")
        return len(covers)

    def write_waveform(self, trace: solver.Trace, waveform: Path) -> None:
        write_waveform(self.circuit, trace.witness, waveform)

    @cached_property
    def _unreached(self) -> list[str]:
        covers, depth = self.circuit.covers, self.proof.search_depth
        if self.proof.low_at_first:
            covers = solver.unreached(self.circuit, covers, depth, self.proof.low_at_first)
        return solver.unreached(self.circuit, covers, depth, ()) if covers else []

    def _doubt(self) -> str | None:
        """Why the harness is not proved, if it is not."""
        goals = self.circuit.assertions
        if self.proof.method == "PDR":
            trace = solver.search_without_bound(self.circuit, goals)
            return f"{trace.goal} fails" if trace else None
        try:
            trace = solver.search(self.circuit, goals, 1) or solver.search_step(self.circuit, goals)
        except Undecided as error:  # a counterexample may still be easy to find
            return str(error)
        return f"the induction does not close at {trace.goal}" if trace else None
