"""Plants faults in a small manual: check_manual_test.py PROGRAM."""

import sys
import tempfile
import unittest
from pathlib import Path

from check_manual import PLAN, ROOT, command_faults
from manual.links import link_faults
from manual.pages import Page, read_developer_pages, read_manual
from manual.rehearsal import Plan, rehearse
from manual.words import COMMANDS, SCENARIOS, SETTINGS, Vocabulary, reference_faults, word_faults

PROGRAM = Path(sys.argv.pop()).resolve()
VOCABULARY = Vocabulary(ROOT, PROGRAM)
RUN = "build/uenic run vectors/run/one_loss.toml --set nic.mtu=1024 --out result"


class PlantedFaults(unittest.TestCase):
    def manual(self, readme: str, others: dict[str, str] | None = None) -> list[Page]:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in {"README.md": readme, **(others or {})}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return read_manual(root) + read_developer_pages(root)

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
        pages = self.manual("[b](docs/design/b.md)\n[c](docs/c.md)\n",
                            {"docs/README.md": "[a](guides/a.md#its-setcc)\n",
                             "docs/guides/a.md": "# A\n\n## Its `set.cc`\n",
                             "docs/design/b.md": "[a](../guides/a.md#other)\n",
                             "CONTRIBUTING.md": "[a](docs/guides/a.md)\n[b](docs/b.md)\n"})
        self.assertEqual(list(link_faults(pages)),
                         ["README.md:2: the link docs/c.md leads to no file",
                          "docs/design/b.md:1: the link ../guides/a.md#other leads to no heading",
                          "CONTRIBUTING.md:2: the link docs/b.md leads to no file",
                          "docs/design/b.md:1: docs/README.md has no link to this page"])

    def test_stale_reference(self) -> None:
        pages = self.manual("", {COMMANDS: "# Commands\n", SETTINGS: "`nic.mtu`", SCENARIOS: ""})
        faults = "\n".join(reference_faults(pages, VOCABULARY))
        self.assertIn("docs/reference/commands.md:1: it is stale", faults)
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
