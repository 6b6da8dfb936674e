"""How much the RV32 firmware slows a simulation."""

from firmware_bench import Bench

from .product import Figures, Product


def measure(product: Product) -> Figures:
    return {"slowdown": Bench(product.program, product.work).slowdown()}
