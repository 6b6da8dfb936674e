"""Writes one copy of the RTL that holds all mutants, so that Verilator builds it once."""

from pathlib import Path

from rtl_listing import listed_files

from .mutants import Mutant
from .syntax import Site, Source

SELECTOR = "UENIC_MUTANT"
PACKAGE = f"""package mutation_pkg;
  int selected = $c32("std::atoi(std::getenv(\\"{SELECTOR}\\"))");
endpackage
"""


def read_rtl(folder: Path) -> list[Source]:
    """A folder like rtl/, with nothing but its files in uenic.f."""
    return [Source(name, path.read_text())
            for name, path in listed_files(folder / "uenic.f").items()]


def with_mutants(source: Source, mutants: list[Mutant]) -> str:
    choices: dict[Site, str] = {}
    for number, mutant in enumerate(mutants, 1):
        if mutant.source is source:
            choices[mutant.site] = (choices.get(mutant.site, "") +
                                    f"mutation_pkg::selected == {number} ? "
                                    f"({mutant.expression()}) : ")
    text = source.text
    for site in sorted(choices, key=lambda site: -site.first):
        start, end = source.span(site.first, site.end)
        text = f"{text[:start]}({choices[site]}({text[start:end]})){text[end:]}"
    return text


def write_schemata(sources: list[Source], mutants: list[Mutant], folder: Path) -> None:
    """The environment's SELECTOR is 0 for the unchanged design, or N for the Nth mutant."""
    files = {"mutation_pkg.sv": PACKAGE}
    files |= {source.name: with_mutants(source, mutants) for source in sources}
    files["uenic.f"] = "".join(f"{word}\n" for word in ["-Wno-ENUMVALUE", *files])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
