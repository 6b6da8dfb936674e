"""What is proved, on which harness of rtl/formal, and the faults that each property must catch."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Proof:
    harness: str
    parameters: tuple[tuple[str, int], ...] = ()
    method: Literal["induction", "PDR"] = "induction"
    depth: int = 1  # of the induction
    search_depth: int = 12  # for covers, and for a counterexample if the proof fails
    cut: tuple[str, ...] = ()  # Yosys selections of cells whose outputs may then be anything
    quick: bool = True

    def __str__(self) -> str:
        return " ".join([self.harness, *(f"{name}={value}" for name, value in self.parameters)])


@dataclass(frozen=True)
class Fault:
    """A change to the RTL, which the property's own assertions in `proof` must catch."""
    what: str
    proof: Proof
    file: str
    old: str
    new: str
    quick: bool = False


@dataclass(frozen=True)
class Property:
    proofs: tuple[Proof, ...]
    faults: tuple[Fault, ...]


WINDOW = Proof("sack_bitmap_proof", (("Window", 64),))
WINDOWS = (WINDOW, replace(WINDOW, parameters=(("Window", 256),), quick=False))
LIMITS = Proof("rate_limits_proof", (("RateStages", 1),), cut=("c:u_dut.cells",))
BANKS = Proof("rate_banks_proof", (("RateStages", 1), ("CellBits", 0x8000)), search_depth=5)

PROPERTIES = {
    "no_false_ack": Property(WINDOWS, (
        Fault("SACK bits a ring ahead alias the window", WINDOW, "ack_mask.sv",
              "sack_word_i < 12'(NumWords);", "sack_word_i <= 12'(NumWords);"),
        Fault("an ACK may name the next packet to send", WINDOW, "psn_window.sv",
              "psn_ahead >= earliest : psn_ahead < used)",
              "psn_ahead >= earliest : psn_ahead <= used)"),
    )),
    "no_resend_after_ack": Property(WINDOWS, (
        Fault("a resend is not checked against the bitmap", WINDOW, "sack_bitmap.sv",
              "update_q.sack.live && waiting[target];", "update_q.sack.live;"),
    )),
    "cack_never_goes_back": Property(WINDOWS, (
        Fault("an old ACK sets the cumulative PSN", WINDOW, "psn_window.sv",
              "~psn_ahead[15:0] < state.cack_lag", "~psn_ahead[15:0] != state.cack_lag"),
    )),
    "rate_within_limits": Property(
        (LIMITS, replace(LIMITS, parameters=(("RateStages", 2),), quick=False)), (
            Fault("a cut has no floor", LIMITS, "rate_scaler.sv",
                  "rate < 23'(low) ? low : rate[20:0]", "rate[20:0]", quick=True),
        )),
    "lookup_uses_one_bank": Property((BANKS,), (
        Fault("a write goes to the bank in use", BANKS, "rate_table.sv",
              "cells[{!bank_q,", "cells[{bank_q,"),
    )),
}
