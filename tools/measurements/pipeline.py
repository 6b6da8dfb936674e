"""The default RTL's rate of ACKs, and its latency block by block."""

from .product import Figures, Product, claim


def bench(product: Product, *options: str) -> Figures:
    result = product.printed("bench", *options)
    loads = result["loads"]
    claim(not any(load["refused_beats"] for load in loads), "the receive port refuses no beat")
    return {
        "width": result["settings"]["hw.data_width"],
        "latency_cycles": result["latency_cycles"],
        "plain_ack_cycles": 1 / result["acks_per_cycle"],
        "long_ack_cycles": max(1 / load["acks_per_cycle"] for load in loads),
        "blocks": result["blocks"],
    }


def measure(product: Product) -> Figures:
    figures = bench(product)
    claim(all(block["min_cycles"] == block["max_cycles"] for block in figures["blocks"].values()),
          "each block has a fixed latency")
    return figures
