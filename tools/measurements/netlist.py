"""Yosys's reading of the RTL, in lockstep with the model."""

from .product import ROOT, Figures, Product, output_of


def measure(product: Product) -> Figures:
    netlist = product.work / "netlist"
    output_of(ROOT / "tools/synth.py", "netlist", netlist)
    compared = product.written("stress", "--events=1e5", "--rtl", netlist)["compared"]
    return {"compared": round(compared, -3)}
