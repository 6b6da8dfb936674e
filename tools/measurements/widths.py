"""The RTL's rate of ACKs with a narrower and a wider datapath."""

from .pipeline import bench
from .product import Figures, Product


def measure(product: Product) -> Figures:
    results = {str(width): bench(product, f"--set=hw.data_width={width}") for width in (256, 1024)}
    return {width: {key: result[key] for key in ("plain_ack_cycles", "long_ack_cycles")}
            for width, result in results.items()}
