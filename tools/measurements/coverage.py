"""Line, toggle and functional coverage of the RTL."""

from .product import Figures, Product


def score(hit: int, missed: int, excluded: int) -> Figures:
    return {"points": hit + missed, "share": hit / (hit + missed), "excluded": excluded,
            "share_of_all": hit / (hit + missed + excluded)}


def measure(product: Product) -> Figures:
    return {kind: score(counts["hit"], counts["missed"], counts["excluded"])
            for kind, counts in product.regress("coverage")["coverage"].items()}
