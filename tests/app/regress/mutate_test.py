"""The mutants of a small module, worked out by hand, and the scoring of a stand-in for uenic."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from mutator.mutants import draw, mutants_of
from mutator.schemata import read_rtl, write_schemata
from mutator.syntax import Source

ROOT = Path(__file__).resolve().parents[3]

# It lists one job, which finds the odd mutants, and crashes on number CRASH.
STAND_IN = """#!/bin/sh
if [ "$1" = regress ]; then echo "$0 job"; exit; fi
[ "$UENIC_MUTANT" = CRASH ] && exit 139
exit $((UENIC_MUTANT % 2))
"""


def changed(statement):
    source = Source("a.sv", f"module a; localparam int W = 4 + 1; {statement} endmodule")
    return {mutant.expression().replace(" ", "") for mutant in mutants_of(source)}


class Mutants(unittest.TestCase):
    def test_terms_and_operators(self):
        self.assertEqual(changed("assign x = a && b < 2'd2; // a + b\n"),
                         {"1'b1&&b<2'd2", "a&&1'b1", "a||b<2'd2", "a&&b<=2'd2", "a&&b<2'd3"})

    def test_conditions(self):
        self.assertEqual(changed("always_ff @(posedge c) if (!e) q <= d;"),
                         {"e", "1'b0", "1'b1", "'0"})

    def test_widths_are_left_alone(self):
        self.assertEqual(changed("assign x = {{W-1{a}}, 4'(b[W-1:0]), c[i+1+:2]};"),
                         {"{{W-1{a}},4'(b[W-1:0]),c[i-1+:2]}", "{{W-1{a}},4'(b[W-1:0]),c[i+0+:2]}"})

    def test_what_elaboration_needs_is_left_alone(self):
        self.assertEqual(changed("function automatic int f(input int a); f = a + 1; endfunction "
                                 "localparam int K = f(2); assign x = gen_a[K-1].y;"), {"'0"})

    def test_assertions_and_parity_are_left_alone(self):
        self.assertEqual(changed("`ifndef SYNTHESIS\n b u (.d_i(!d));\n`endif\n"
                                 "assign ram_error_o = |e; if (P) begin : gen_parity "
                                 "assign w = ^d; end else begin : gen_plain assign w = ~d; end"),
                         {"d"})

    def test_inputs_of_an_instance(self):
        self.assertEqual(changed("b #(.N(1)) u (.clk_i(c), .d_i(~d), .q_o(q));"), {"d"})

    def test_verilator_takes_a_large_draw(self):
        sources = read_rtl(ROOT / "rtl")
        drawn = draw([mutant for source in sources for mutant in mutants_of(source)], 800, 9)
        self.assertEqual(len({mutant.name for mutant in drawn}), 800)
        with tempfile.TemporaryDirectory() as folder:
            write_schemata(sources, drawn, Path(folder))
            subprocess.run(["verilator", "--lint-only", "-Wno-fatal", "-f", "uenic.f"], cwd=folder,
                           check=True, capture_output=True)


class Campaign(unittest.TestCase):
    def run_with(self, equivalent=(), crash=-1):
        drawn = draw([mutant for source in read_rtl(ROOT / "rtl")
                      for mutant in mutants_of(source)], 4, 1)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "uenic").write_text(STAND_IN.replace("CRASH", str(crash)))
            (folder / "uenic").chmod(0o755)
            (folder / "e.toml").write_text("format_version = 1\n[equivalent]\n" + "".join(
                f'{drawn[number - 1].name} = "why"\n' for number in equivalent))
            done = subprocess.run(
                [sys.executable, ROOT / "tools/mutate.py", "--count", "4", "--out", folder,
                 "--uenic", folder / "uenic", "--equivalents", folder / "e.toml"],
                capture_output=True, text=True)
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    def check(self, status, text, **options):
        outcome = self.run_with(**options)
        self.assertEqual(outcome[0], status)
        self.assertIn(text, outcome[1])

    def test_survivors_miss_the_goal(self):
        self.check(1, "all 4 0 2 50.0%")

    def test_equivalents_do_not_count(self):
        self.check(0, "all 4 2 2 100.0%", equivalent=(2, 4))

    def test_an_equivalent_that_is_killed_is_an_error(self):
        self.check(1, "listed as equivalent, but killed", equivalent=(1, 2, 4))

    def test_a_crash_is_no_kill(self):
        self.check(1, "all 4 2 1 50.0%", equivalent=(2, 4), crash=3)

    def test_the_control_must_pass(self):
        self.check(2, "status 139", crash=0)


if __name__ == "__main__":
    unittest.main()
