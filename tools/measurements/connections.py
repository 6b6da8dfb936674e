"""What more connections cost in logic, RAM and clock."""

from .product import Figures, Product

KEYS = ("ram_bits", "luts", "flip_flops", "gate_equivalents", "fmax_mhz")


def measure(product: Product) -> Figures:
    points = product.sweep("vectors/sweep/connections.toml")
    return {
        "points": {f"{int(point['values']['hw.connections']):,}":
                   {**{key: point[key] for key in KEYS}, "area_mm2": point["area_um2"] / 1e6}
                   for point in points},
        "growth": {key: points[-1][key] / points[0][key]
                   for key in ("ram_bits", "luts", "gate_equivalents")},
    }
