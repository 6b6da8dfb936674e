"""The size of sack_bitmap at each window."""

from .product import Figures, Product


def measure(product: Product) -> Figures:
    figures = {}
    for window in (64, 128, 256, 512):
        result = product.printed("synth", f"--set=hw.window={window}", "--block=sack_bitmap",
                                 "--flow=fpga", f"--jobs={product.jobs}")
        figures[str(window)] = {key: result[key] for key in ("luts", "block_rams")}
    return {"windows": figures}
