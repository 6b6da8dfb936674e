"""The long random run of the model and the RTL in lockstep."""

from collections import Counter

from .product import Figures, Product


def measure(product: Product) -> Figures:
    jobs = product.regress("soak")["jobs"]
    by_variant: Counter[str] = Counter()
    for job in jobs:
        by_variant[job["variant"]] += job["compared"]
    busy = sum(job["compared"] for job in jobs if job["test"].endswith("/busy"))
    return {"millions": by_variant.total() / 1e6, "variants": len(by_variant),
            "fewest_millions": min(by_variant.values()) / 1e6, "busy": busy / by_variant.total()}
