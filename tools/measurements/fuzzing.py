"""The bounded fuzzing of each parser. fuzz.sh fails if there is a finding."""

import re

from .product import ROOT, Figures, Product, output_of


def figures_in(output: str) -> Figures:
    runs = [int(count) for count in re.findall(r": (\d+) runs, \d+ edges", output)]
    return {"parsers": len(runs), "fewest": min(runs), "most": max(runs), "inputs": sum(runs)}


def measure(product: Product) -> Figures:
    return figures_in(output_of(ROOT / "tools/fuzz.sh", ROOT / "build-fuzz"))
