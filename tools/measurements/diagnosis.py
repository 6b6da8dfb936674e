"""How often `uenic diagnose` is right about a random fabric. The test program draws them."""

import re

from .product import Failure, Figures, Product, numbers_in, output_of


def figures_in(output: str) -> Figures:
    right, fabrics = numbers_in("# of # right", output)
    wrong, inconclusive = zip(*(numbers_in("# wrong, # inconclusive", line)
                                for line in re.findall("^without .*", output, re.MULTILINE)))
    return {"right": right, "fabrics": fabrics, "most_wrong": max(wrong),
            "least_inconclusive": min(inconclusive), "most_inconclusive": max(inconclusive)}


def measure(product: Product) -> Figures:
    for program in product.program.parent.glob("tests/**/run_test"):
        return figures_in(output_of(program, "[thousand_fabrics]"))
    raise Failure("the program run_test is not built; run ./dev test")
