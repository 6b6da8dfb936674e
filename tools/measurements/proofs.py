"""The formal proofs. prove.py fails unless each holds."""

from .product import ROOT, Figures, Product, output_of


def measure(product: Product) -> Figures:
    return {"proved": output_of(ROOT / "tools/prove.py", folder=product.work).count(": proved by")}
