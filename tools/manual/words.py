"""Checks the words of commands without running them: subcommands, options, keys and files."""

import functools
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

from manual.pages import Page

FOLDERS = "app|cmake|docs|examples|firmware|include|rtl|testbench|tests|tlm|tools|vectors"
CHECKOUT_PATH = re.compile(rf"(?:^|[ +:]|share/uenic/)((?:{FOLDERS})/[\w./*{{}},-]*)")
INVOCATION = re.compile(r"(?:^|[|&] )(?:build/)?uenic ([a-z]\S*)(.*?)(?= [|&]|$)")
SCENARIO = "vectors/run/one_loss.toml"
COMMANDS = "docs/reference/commands.md"
SETTINGS = "docs/reference/settings.md"
SCENARIOS = "docs/reference/scenarios.md"


class Vocabulary:
    """What the program and ./dev say that they know."""

    def __init__(self, root: Path, program: Path) -> None:
        self.root = root
        self.program = program
        self.subcommands = set(re.findall(r"^  (\w+)", self.output("--help"), re.MULTILINE))
        self.dev_commands = set(re.findall(r"^  (\w+)\)$", (root / "dev").read_text(),
                                           re.MULTILINE))
        self.keys = self.keys_with() | self.keys_with("transport=roce", "fabric.pfc=true")

    def output(self, *words: str) -> str:
        done = subprocess.run([self.program, *words], cwd=self.root, text=True,
                              capture_output=True)
        return done.stdout + done.stderr

    def keys_with(self, *assignments: str) -> set[str]:
        with tempfile.TemporaryDirectory() as out:
            self.output("run", SCENARIO, "--no-report", "--out", out,
                        *(f"--set={assignment}" for assignment in assignments))
            return set(json.loads(Path(out, "summary.json").read_text())["settings"])

    @functools.cache
    def options_of(self, subcommand: str) -> set[str]:
        described = self.output(subcommand, "--help").partition("example:")[0]
        return {"--help", *re.findall(r"^  (--[\w-]+)", described, re.MULTILINE)}

    def has_key(self, key: str) -> bool:
        """A summary lists only the keys that apply to its run, so the program is asked of others.
        It refuses the value either way."""
        if key in self.keys:
            return True
        with tempfile.TemporaryDirectory() as out:
            return "unknown key" not in self.output("run", SCENARIO, f"--set={key}=", "--out", out)

    def faults_in(self, text: str) -> Iterator[str]:
        text = text.split(" # ")[0]
        for subcommand, rest in INVOCATION.findall(text):
            if subcommand not in self.subcommands:
                yield f"uenic has no command {subcommand}"
                continue
            for option in re.findall(r"(?<![\w-])--[\w-]+", rest):
                if option not in self.options_of(subcommand):
                    yield f"uenic {subcommand} has no option {option}"
        for command in re.findall(r"\./dev ([a-z]+)", text):
            if command not in self.dev_commands:
                yield f"./dev has no command {command}"
        for key in re.findall(r"--set ([a-z_.]+)=", text):
            if not self.has_key(key):
                yield f"there is no key {key}"
        for path in CHECKOUT_PATH.findall(text):
            pattern = re.sub(r"\{.*?\}|[A-Z]{3,}", "*", path).rstrip("/")
            if path.endswith("_test.cpp"):  # pages may name a test from its top folder
                pattern = "tests/" + pattern.removeprefix("tests/")
            if not any(self.root.glob(pattern)):
                yield f"there is no file {path}"


def word_faults(pages: list[Page], vocabulary: Vocabulary) -> Iterator[str]:
    for page in pages:
        shown = [(command.line, command.text) for command in page.commands()]
        for line, text in shown + list(page.code_spans()):
            yield from (f"{page.name}:{line}: {fault}" for fault in vocabulary.faults_in(text))


def reference_faults(pages: list[Page], vocabulary: Vocabulary) -> Iterator[str]:
    """What the reference pages lack."""
    by_name = {page.name: page for page in pages}
    if by_name[COMMANDS].path.read_text() != vocabulary.output("--markdown"):
        yield f"{COMMANDS}:1: it is stale; run build/uenic --markdown > {COMMANDS}"
    listed = {span for name in (SETTINGS, SCENARIOS) for _, span in by_name[name].code_spans()}
    for key in sorted(vocabulary.keys):
        if key not in listed and key.partition(".")[2] not in listed:
            yield f"{SETTINGS}:1: neither this page nor {SCENARIOS} has {key}"
