#!/usr/bin/env python3
"""Writes the files that follow from the register map and the pipeline's records."""

import argparse
import sys
from pathlib import Path

from generator import records, register_map, register_outputs

ROOT = Path(__file__).resolve().parent.parent
REGISTERS = "firmware/registers.toml"
RECORDS = "rtl/records.toml"


def banner(path: str, source: str) -> str:
    text = f"Generated from {source} by tools/generate.py. Do not edit."
    if path.endswith(".md"):
        return f"<!-- {text} -->\n"
    return f"// {text}\n" + ("" if path.endswith(".sv") else "// clang-format off\n")


def generated_files(root: Path) -> dict[str, str]:
    registers = register_map.load(root / REGISTERS)
    layout = records.load(root / RECORDS)
    outputs = [
        ("rtl/csr_pkg.sv", REGISTERS, register_outputs.sv_package(registers)),
        ("rtl/csr.sv", REGISTERS, register_outputs.sv_module(registers)),
        ("include/uenic/model/csr.hpp", REGISTERS, register_outputs.cpp_header(registers)),
        ("firmware/uenic_regs.h", REGISTERS, register_outputs.c_header(registers)),
        ("docs/registers.md", REGISTERS, register_outputs.manual(registers)),
        ("rtl/record_pkg.sv", RECORDS, records.sv_package(layout)),
        ("include/uenic/model/records.hpp", RECORDS, records.cpp_header(layout)),
    ]
    return {path: banner(path, source) + "\n".join(lines) + "\n" for path, source, lines in outputs}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if one is stale")
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout")
    args = parser.parse_args()
    try:
        files = generated_files(args.root)
    except (OSError, ValueError) as error:
        print(f"generate.py: {error}", file=sys.stderr)
        return 2

    stale = 0
    for name, text in files.items():
        path = args.root / name
        if path.exists() and path.read_text() == text:
            continue
        if args.check:
            print(f"{name} is stale: run ./dev generate", file=sys.stderr)
            stale += 1
        else:
            path.write_text(text)
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
