"""Plants faults in a small manual: check_manual_test.py PROGRAM."""

import sys
import tempfile
import unittest
from pathlib import Path

from check_manual import PLAN, ROOT, command_faults
from manual.links import link_faults
from manual.pages import Page, read_manual
from manual.rehearsal import Plan, rehearse
from manual.words import Vocabulary, reference_faults, word_faults

PROGRAM = Path(sys.argv.pop()).resolve()
VOCABULARY = Vocabulary(ROOT, PROGRAM)
RUN = "build/uenic run vectors/run/one_loss.toml --set nic.mtu=1024 --out result"


class PlantedFaults(unittest.TestCase):
    def manual(self, readme: str, **pages: str) -> list[Page]:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (root / "docs").mkdir()
        (root / "README.md").write_text(readme)
        for name, text in pages.items():
            (root / f"docs/{name}.md").write_text(text)
        return read_manual(root)

    def first_lines(self, *commands: str) -> list[str]:
        pages = self.manual("# Title\n\n" + "".join(f"    {command}\n" for command in commands))
        return [fault.splitlines()[0] for fault in command_faults(pages, PROGRAM, False)]

    def test_wrong_words(self) -> None:
        for right, wrong, fault in [(" run ", " rum ", "uenic has no command rum"),
                                    ("--out", "--output", "uenic run has no option --output"),
                                    ("nic.mtu", "nic.mru", "there is no key nic.mru"),
                                    ("one_", "no_", "there is no file vectors/run/no_loss.toml")]:
            for form, line in [("# T\n\n    {}\n", 3), ("```sh\n{}\n```\n", 2), ("Try `{}`.", 1)]:
                with self.subTest(wrong=wrong, form=form):
                    self.assertEqual(list(word_faults(self.manual(form.format(RUN)), VOCABULARY)),
                                     [])
                    pages = self.manual(form.format(RUN.replace(right, wrong)))
                    self.assertEqual(list(word_faults(pages, VOCABULARY)),
                                     [f"README.md:{line}: {fault}"])

    def test_commands_that_fail(self) -> None:
        self.assertEqual(self.first_lines(RUN, "uenic diagnose result"), [])
        self.assertEqual(self.first_lines(RUN, "uenic diagnose other"),
                         ["README.md:4: it exits with 2"])
        self.assertEqual(self.first_lines(RUN.replace("1024", "7") + " &", "uenic --version"),
                         ["README.md:3: it exits with 2"])
        self.assertEqual(self.first_lines(RUN + "  # exits with 1"),
                         ["README.md:3: it exits with 0"])

    def test_claims_that_fail(self) -> None:
        plan = Plan(PLAN)
        page = self.manual(f"# Title\n\n    {RUN}\n\n    {RUN}2 --set nic.line_rate=1Gbps\n")[0]
        plan.claims = {page.name: ["exceeds max_fct_us result2 result"]}
        self.assertIsNone(rehearse(page, page.commands(), plan, ROOT, PROGRAM, 60))
        plan.claims = {page.name: ["exceeds max_fct_us result result2"]}
        self.assertIn("README.md:1: the claim exceeds max_fct_us result result2: it exits with 1",
                      rehearse(page, page.commands(), plan, ROOT, PROGRAM, 60) or "")

    def test_links(self) -> None:
        pages = self.manual("[a](docs/a.md#its-setcc)\n[b](docs/a.md#other)\n[c](docs/c.md)\n",
                            a="# A\n\n## Its `set.cc`\n", b="# B\n")
        self.assertEqual(list(link_faults(pages)),
                         ["README.md:2: the link docs/a.md#other leads to no heading",
                          "README.md:3: the link docs/c.md leads to no file",
                          "docs/b.md:1: README.md has no link to this page"])

    def test_stale_reference(self) -> None:
        pages = self.manual("", commands="# Commands\n", settings="`nic.mtu`", scenarios="",
                            roce="")
        faults = "\n".join(reference_faults(pages, VOCABULARY))
        self.assertIn("docs/commands.md:1: it is stale", faults)
        self.assertIn("has nic.clock", faults)
        self.assertNotIn("has nic.mtu", faults)

    def test_each_help_has_an_example_of_its_command(self) -> None:
        self.assertLessEqual({"run", "replay", "decode", "synth"}, VOCABULARY.subcommands)
        for name in VOCABULARY.subcommands:
            page = self.manual(f"```text\n{VOCABULARY.output(name, '--help')}```\n")[0]
            examples = [command.text for command in page.commands() if not command.is_synopsis]
            self.assertIn(["uenic", name], [example.split()[:2] for example in examples])


if __name__ == "__main__":
    unittest.main()
