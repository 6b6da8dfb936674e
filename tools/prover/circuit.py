"""A harness as gates in BLIF, and the questions that ABC is asked about it."""

import re
from pathlib import Path

from prover.programs import Undecided

CELL = re.compile(r"^\.subckt (\S+) (.*)\n\.cname (.*)\n", re.MULTILINE)
FLIP_FLOP = re.compile(r"^\.latch (\S+) (\S+) re clk_i [23]\n", re.MULTILINE)


def all_of(name: str, true: list[str], false: list[str]) -> str:
    return f".names {' '.join(true + false)} {name}\n{'1' * len(true)}{'0' * len(false)} 1\n"


class Circuit:
    """Each label names a net that is set when its assertion or assumption is broken, or its cover
    is reached. Every flip-flop starts with any value."""

    def __init__(self, blif: Path) -> None:
        self.folder = blif.parent
        text = blif.read_text()
        self.inputs = [net for line in re.findall(r"^\.inputs(.*)", text, re.MULTILINE)
                       for net in line.split()]
        self.unset_flip_flops = [output for _, output in FLIP_FLOP.findall(text)]
        labels: dict[str, list[str]] = {"$assert": [], "$assume": [], "$cover": []}
        added = [".latch $true @later 0\n"]
        for kind, connections, label in CELL.findall(text):
            ports = dict(connection.split("=") for connection in connections.split())
            if kind == "$anyseq":
                self.inputs += ports.values()
            elif kind in labels:
                labels[kind].append(label)
                added.append(f".names {ports['EN']} {ports['A']} @{label}\n"
                             f"{'11' if kind == '$cover' else '10'} 1\n")
            else:
                raise Undecided(f"Yosys left a cell of type {kind}")
        self.assertions, self.assumptions, self.covers = (sorted(of) for of in labels.values())

        gates = re.sub(r"^\.(model|inputs|outputs|end)\b.*\n", "", CELL.sub("", text),
                       flags=re.MULTILINE)
        if ".latch" in FLIP_FLOP.sub("", gates):
            raise Undecided("there is a latch, a second clock, or an initial value")
        self._gates = "".join(added) + FLIP_FLOP.sub(
            r".latch \1 \2@held 0\n.names @later \2@held \2@first \2\n11- 1\n0-1 1\n", gates)

    def from_reset(self, goals: list[str]) -> str:
        """Can one of `goals` be set, if the first cycle is a reset and all assumptions hold?"""
        return self._question(goals, all_of("@excluded", ["rst_ni"], ["@later"]))

    def from_one_reset(self, goals: list[str], low: tuple[str, ...]) -> str:
        """Likewise with no other reset and the inputs `low` at 0, which is easier to answer."""
        return self._question(goals, ".names rst_ni @later @excluded\n10 1\n01 1\n", low)

    def after_holding(self, goals: list[str]) -> str:
        """Likewise from any state in which all assertions hold."""
        assertions = [f"@{label}" for label in self.assertions]
        return self._question(goals, all_of("@holding", [], assertions) +
                              all_of("@excluded", [], ["@holding", "@later"]))

    def _question(self, goals: list[str], excluded: str, low: tuple[str, ...] = ()) -> str:
        tied = {net for net in self.inputs if net.partition("[")[0] in low}
        inputs = [net for net in self.inputs if net not in tied]
        inputs += [f"{net}@first" for net in self.unset_flip_flops]
        assumptions = [f"@{label}" for label in self.assumptions]
        return "".join([
            f".model question\n.inputs {' '.join(inputs)}\n.outputs {' '.join(goals)}\n", excluded,
            *(f".names {net}\n" for net in sorted(tied)),
            all_of("@allowed", [], ["@excluded", "@strayed", *assumptions]),
            all_of("@strays", [], ["@allowed"]), ".latch @strays @strayed 0\n",
            *(all_of(goal, ["@allowed", f"@{goal}"], []) for goal in goals), self._gates, ".end\n"])
