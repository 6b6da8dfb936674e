"""Reads a Markdown page: its code blocks, the commands that they show, and its prose."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

# What makes a block one of commands, unless its fence says `sh`.
PROGRAM = re.compile(r"(\$ )?(uenic|\./dev|cmake|ctest|cp|export|tshark|(build[-\w]*|tools)/\S+) ")
PLACEHOLDER = re.compile(r" \[| [A-Z]{2,}\b(?![_=])|…")


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    text: str


@dataclass(frozen=True)
class Command:
    line: int
    text: str
    block: int  # the line at which its block starts

    @property
    def is_synopsis(self) -> bool:
        return bool(PLACEHOLDER.search(self.text.split(" # ")[0]))

    @property
    def status(self) -> int:
        """The one that its comment announces."""
        said = re.search(r"#.*exits with (\d)", self.text)
        return int(said[1]) if said else 0


class Page:
    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        self.path = root / name
        self.blocks: list[Block] = []
        text = self.path.read_text()
        code = re.compile(r"^```(\w*)\n((?s:.*?))^```$|(?<=\n\n)((?:\n*    .*\n)+)",
                          re.MULTILINE)
        for found in code.finditer(text):
            body = 3 if found[3] else 2
            self.blocks.append(Block(text.count("\n", 0, found.start(body)) + 1, found[1] or "",
                                     textwrap.dedent(found[body])))
        self.prose = code.sub(lambda found: "\n" * found[0].count("\n"), text)

    def find(self, pattern: str) -> Iterator[tuple[int, str]]:
        """The line and the first group of each match in the prose."""
        for found in re.finditer(pattern, self.prose, re.MULTILINE):
            yield self.prose.count("\n", 0, found.start()) + 1, found[1]

    def code_spans(self) -> Iterator[tuple[int, str]]:
        for line, span in self.find(r"`([^`]+)`"):
            yield line, " ".join(span.replace("\\|", "|").split())

    def commands(self) -> list[Command]:
        return [command for block in self.blocks for command in commands_in(block)]


def commands_in(block: Block) -> list[Command]:
    first_line, text = block.line, block.text
    if text.startswith("usage: uenic"):
        before, _, example = text.partition("example: ")
        first_line += before.count("\n")
        text = textwrap.dedent(" " * len("example: ") + example)
    elif block.language != "sh" and not PROGRAM.match(text):
        return []
    commands: list[Command] = []
    for line, row in enumerate(text.splitlines(), first_line):
        if text.startswith("$ ") and not row.startswith("$ "):
            continue  # what the command prints
        if row.startswith(" ") and commands:
            last = commands.pop()
            commands.append(Command(last.line, last.text.rstrip("\\") + row, block.line))
        elif row.strip():
            commands.append(Command(line, row.removeprefix("$ "), block.line))
    return commands


def read_manual(root: Path) -> list[Page]:
    names = sorted(str(path.relative_to(root)) for path in root.glob("docs/**/*.md"))
    return [Page(root, name) for name in ["README.md", *names]]


def read_developer_pages(root: Path) -> list[Page]:
    """Only their links are checked: they may name files that are gone, or that the reader adds."""
    return [Page(root, name) for name in ("CONTRIBUTING.md", "CHANGELOG.md")
            if (root / name).exists()]
