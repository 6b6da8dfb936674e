"""Finds the expressions of a SystemVerilog file that are evaluated at run time.

It knows the subset that rtl/ is written in, and passes over what is fenced from synthesis.
Verilator judges the result, and the control run that it still means the same.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<skipped>\s+|//[^\n]*|/\*.*?\*/|\(\*\s.*?\*\)
                  |`ifndef\ SYNTHESIS.*?`endif)
      | "[^"]*" | \d*'s?[bdh][0-9a-fA-F_xz?]+ | '[01] | [\w$]+(?:::\w+)?
      | <<< | >>> | << | >> | <= | >= | == | != | && | \|\| | \+\+ | \+: | -: | .""",
    re.VERBOSE | re.DOTALL)
OPENING = ("(", "[", "{")
CLOSING = (")", "]", "}")
CONSTANT_STATEMENTS = ("localparam", "parameter", "initial")
# The campaign builds the design without parity, so a fault in what serves that could not show.
PARITY_ERRORS = ("ram_error_o", "ram_error", "unused_errors")
PARITY_BLOCK = ["begin", ":", "gen_parity"]


@dataclass(frozen=True)
class Site:
    """An expression, as the tokens from `first` up to but not including `end`."""

    first: int
    end: int
    is_condition: bool
    statement: int  # its first token


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        found = [match for match in TOKEN.finditer(text) if not match["skipped"]]
        self.words = [match[0] for match in found]
        self._spans = [match.span() for match in found]
        self.partner: dict[int, int] = {}
        stack = []
        for at, word in enumerate(self.words):
            if word in OPENING:
                stack.append(at)
            elif word in CLOSING:
                self.partner[stack[-1]] = at
                self.partner[at] = stack.pop()

    def span(self, first: int, end: int) -> tuple[int, int]:
        return self._spans[first][0], self._spans[end - 1][1]

    def quote(self, first: int, end: int) -> str:
        """On one line, without comments."""
        return "".join(
            " " * (at > first and self._spans[at][0] > self._spans[at - 1][1]) + self.words[at]
            for at in range(first, end))

    def line_of(self, at: int) -> int:
        return self.text.count("\n", 0, self._spans[at][0]) + 1

    def outermost(self, first: int, end: int) -> Iterator[int]:
        """The tokens that no bracket of this range encloses; a group shows as its opening."""
        at = first
        while at < end:
            yield at
            at = max(at, self.partner.get(at, at)) + 1

    def sites(self) -> Iterator[Site]:
        words = self.words
        resume = 0
        for at in self.outermost(0, len(words)):
            if at < resume:
                continue
            if words[at] in CONSTANT_STATEMENTS:
                resume = self._next(";", at)
            elif words[at] == "function" and self._runs_at_elaboration(at):
                resume = self._next("endfunction", at)
            elif words[at:at + 3] == PARITY_BLOCK:
                resume = self._next("gen_plain", at)
            elif words[at] in ("=", "<="):
                resume = self._next(";", at)
                if words[at + 1] != "ram_error" and words[at - 1] not in PARITY_ERRORS:
                    yield Site(at + 1, resume, False, self._target_before(at))
            elif words[at] == "if" and self._is_run_time_if(at):
                yield Site(at + 2, self.partner[at + 1], True, at)
            elif words[at] == "(" and words[at + 1] == "." and words[at - 1] != "#":
                yield from self._inputs_of_instance(at)

    def _next(self, word: str, start: int) -> int:
        return next(at for at in self.outermost(start, len(self.words)) if self.words[at] == word)

    def _runs_at_elaboration(self, function: int) -> bool:
        """A check of parameters, which returns a bit, or a function that a constant calls."""
        words = self.words
        name = words[self._next("(", function) - 1]
        return words[function + 2] == "bit" or any(
            name in words[at:self._next(";", at)]
            for at in self.outermost(0, len(words)) if words[at] == "localparam")

    def _target_before(self, at: int) -> int:
        while True:
            at -= 1
            if self.words[at] in ("]", "}"):
                at = self.partner[at]
            if self.words[at] not in ("[", ".") and self.words[at - 1] != ".":
                return at

    def _is_run_time_if(self, at: int) -> bool:
        close = self.partner[at + 1]
        condition = self.words[at + 2:close]
        is_generate = self.words[close + 1:close + 3] == ["begin", ":"]
        return not (is_generate or "rst_ni" in condition
                    or any(word.startswith("is_power_of_two") for word in condition))

    def _inputs_of_instance(self, opening: int) -> Iterator[Site]:
        for at in self.outermost(opening + 1, self.partner[opening]):
            port = self.words[at - 1]
            if self.words[at] == "(" and port.endswith("_i") and port != "clk_i":
                yield Site(at + 1, self.partner[at], False, at - 2)
