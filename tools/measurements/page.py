"""Stores figures as JSON, and fills page.md with them.

In page.md, {GROUP.KEY.KEY:FORMAT} is a figure, with a format as in Python, and {GROUP.stamp} says
when the group was measured. A line "@GROUP.KEY TEXT" repeats TEXT for each entry of that table,
whose key is then {name} and whose value {row}. Paragraphs are wrapped after they are filled.
"""

import json
import re
import textwrap
from pathlib import Path
from typing import Any

from .groups import GROUPS
from .product import ROOT, Failure, Figures

FOLDER = Path(__file__).resolve().parent
PAGE = ROOT / "docs/results.md"
COLUMNS = 100


def store(name: str, figures: Figures, commit: str | None) -> None:
    """Quick groups have no commit, so that measuring them again changes only what differs."""
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 6))
    text = json.dumps({"commit": commit, "figures": rounded}, indent=1)
    (FOLDER / f"data/{name}.json").write_text(text + "\n", "utf-8")


def load(name: str) -> Figures:
    stored = json.loads((FOLDER / f"data/{name}.json").read_text("utf-8"))
    if stored["commit"] is None:
        when = "is measured by every `./dev results`"
    elif stored.get("copied"):  # from the manual of that commit, and not written by store()
        when = f"was recorded at commit {stored['commit']}, and has not been measured since"
    else:
        when = f"was measured at commit {stored['commit']}"
    return {**stored["figures"], "stamp": f"*The group `{name}` {when}.*"}


def look_up(path: str, scope: Figures) -> Any:
    value: Any = scope
    for key in path.split("."):
        if not isinstance(value, dict) or key not in value:
            raise Failure(f"page.md asks for {path}, but the stored figures have no '{key}'")
        value = value[key]
    return value


def fill(line: str, scope: Figures) -> str:
    if repeated := re.fullmatch(r"@(\S+) (.*)", line):
        return "\n".join(fill(repeated[2], {**scope, "name": name, "row": row})
                         for name, row in look_up(repeated[1], scope).items())

    def figure(field: re.Match[str]) -> str:
        value = look_up(field[1], scope)
        return "–" if value is None else format(value, field[2] or "")

    return re.sub(r"\{([\w.]+)(?::([^}]*))?\}", figure, line)


def wrap(paragraph: str) -> str:
    """Code and links stay on one line."""
    joined = re.sub(r"`[^`]*`|\[[^]]*\]", lambda span: re.sub(r"\s", "\0", span[0]), paragraph)
    lines = textwrap.fill(joined, COLUMNS, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")


def render() -> str:
    scope = {name: load(name) for name in GROUPS}
    scope["long_groups"] = {name: group.cost for name, group in GROUPS.items() if group.cost}
    blocks = []
    for block in (FOLDER / "page.md").read_text("utf-8").strip().split("\n\n"):
        text = "\n".join(fill(line, scope) for line in block.splitlines())
        blocks.append(text if text.startswith(("|", "#", " ")) else wrap(text))
    return "\n\n".join(blocks) + "\n"
