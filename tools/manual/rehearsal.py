"""Runs a page's commands in order, in one shell, in a scratch copy of the checkout."""

import contextlib
import itertools
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import tomllib
from pathlib import Path

from manual.pages import Command, Page

COPIED = ("examples", "firmware", "rtl", "tools", "vectors")
SHOWN_OUTPUT_LINES = 20


class Plan:
    """Which commands run when, the files that they need, and what must hold afterwards."""

    def __init__(self, path: Path) -> None:
        table = tomllib.loads(path.read_text())
        self.setup: str = table["setup"]
        self.long: list[str] = table["long"]
        self.never: list[str] = list(table["never"])
        self.files: dict[str, dict[str, str]] = table["files"]
        self.claims: dict[str, list[str]] = table["claims"]

    def runs(self, command: Command, with_long: bool) -> bool:
        left_out = self.never if with_long else self.never + self.long
        return not command.is_synopsis and not any(re.search(pattern, command.text)
                                                   for pattern in left_out)


def script_of(commands: list[Command], claims: list[str]) -> str:
    """It ends at the first command with another status than the page says, and names that last."""
    lines = ["set -o pipefail",
             'expect() { (($1 == $2)) || { printf "\\n%s\\n" "$3: it exits with $1"; exit 1; }; }']
    for _, block in itertools.groupby(commands, lambda command: command.block):
        waits = []
        for command in block:
            lines.append(command.text.replace("/usr/share/uenic/", ""))
            check = f"expect $? {command.status} {command.line}"
            if command.text.endswith("&"):
                lines.append(f"job{command.line}=$!")
                waits.append(f"wait $job{command.line}; {check}")
            else:
                lines.append(check)
        lines += waits
    for claim in claims:
        lines += [claim, f"expect $? 0 {shlex.quote(f'1: the claim {claim}')}"]
    return "\n".join(lines)


def furnish(folder: Path, root: Path, program: Path) -> None:
    for name in COPIED:  # not linked, as a command may change them
        shutil.copytree(root / name, folder / name)
    (folder / "build").mkdir()
    for built in (program, program.with_name("firmware.elf")):
        (folder / "build" / built.name).symlink_to(built)


def run_script(script: str, folder: Path, time_limit_s: int | None) -> tuple[int, list[str]]:
    path = f"{folder / 'build'}:{os.environ['PATH']}"
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        shell = subprocess.Popen(["bash", "-c", script], cwd=folder, stdin=subprocess.DEVNULL,
                                 stdout=log, stderr=log, env=os.environ | {"PATH": path},
                                 start_new_session=True)
        try:
            shell.wait(time_limit_s)
        except subprocess.TimeoutExpired:
            log.write(f"\n1: its commands take over {time_limit_s} s\n")
        finally:
            with contextlib.suppress(ProcessLookupError):  # a run may be left in the background
                os.killpg(shell.pid, signal.SIGKILL)
        status = shell.wait()
        log.seek(0)
        return status, log.read().splitlines()


def rehearse(page: Page, commands: list[Command], plan: Plan, root: Path, program: Path,
             time_limit_s: int | None) -> str | None:
    """Returns the fault, if there is one."""
    with tempfile.TemporaryDirectory(prefix="uenic-manual-") as name:
        folder = Path(name)
        furnish(folder, root, program)
        for file, start in plan.files.get(page.name, {}).items():
            block = next((block for block in page.blocks if block.text.startswith(start)), None)
            if block is None:
                return f"{page.name}:1: no block starts as the plan says of {file}"
            (folder / file).write_text(block.text)
        script = plan.setup + script_of(commands, plan.claims.get(page.name, []))
        status, output = run_script(script, folder, time_limit_s)
    if status == 0:
        return None
    return "\n    ".join([f"{page.name}:{output[-1]}", *output[-SHOWN_OUTPUT_LINES:-1]])
