"""How the controllers share a link, and how spraying uses a fabric."""

from .product import (LINE_GBPS, PAYLOAD_BYTES, ROOT, TOPOLOGIES, WIRE_BYTES, Figures, Product,
                      Results, claim)

PAYLOAD_GBPS = LINE_GBPS * PAYLOAD_BYTES / WIRE_BYTES
LARGE_INCASTS: dict[str, list[str]] = {
    "Nothing": [],
    "A line rate of 25 Gb/s": ["nic.line_rate=25Gbps"],
    "4,000 senders, which is four times the receiver's connections": ["topology.hosts=4001"],
    "Trimming": ["fabric.trim=true"],
    "PFC": ["fabric.pfc=true"],
    "Switch buffers of 1 GB": ["fabric.buffer=1GB"],
    "NSCC": ["cc.algorithm=nscc"],
    "NSCC and trimming": ["cc.algorithm=nscc", "fabric.trim=true"],
    "Receiver credit": ["cc.algorithm=rccc"],
}


def incast(run: Results) -> Figures:
    rates = run.goodputs_gbps()
    return {"cut_us": run["first_cut_us"] - run["first_mark_us"],
            "queue_kb": run["max_queue_bytes"] / 1e3,
            "busy": run.utilization("host0"),
            "jain": sum(rates) ** 2 / len(rates) / sum(rate ** 2 for rate in rates),
            **run.pick("drops", "makespan_us")}


def rate_table(product: Product, topology: str) -> Figures:
    kind = f"topology.kind={topology}"
    figures: Figures = {
        "one_flow": product.run("one_flow", kind).goodputs_gbps()[0] / PAYLOAD_GBPS,
        "late_gbps": product.run("late_joiner", kind).goodputs_gbps()[0],
        "incast_64": incast(product.run("incast_64", kind)),
        "brief": incast(product.run(ROOT / "vectors/results/brief_incast.toml", kind)),
    }
    for name in ("first_cut", "incast_8"):
        figures[name] = incast(product.run(name, kind))
        figures[f"{name}_npm"] = incast(product.run(name, kind, "fabric.npm=true"))
    claim(all(figures["first_cut_npm"][key] < figures["first_cut"][key]
              for key in ("cut_us", "queue_kb")), "NPM cuts sooner and shortens the queue")
    return figures


def large_incast(product: Product, settings: list[str]) -> Figures:
    run = product.run("large_incast", *settings)
    gbps = float(run["settings"]["nic.line_rate"].removesuffix("Gbps"))
    return {"slowdown": run["makespan_us"] / (run["data_packets"] * WIRE_BYTES * 8e-3 / gbps),
            "resends": run["retransmits"] / run["data_packets"],
            "spurious": run["spurious_retransmits"]}


def measure(product: Product) -> Figures:
    return {
        **{topology: rate_table(product, topology) for topology in TOPOLOGIES},
        "payload_gbps": PAYLOAD_GBPS,
        "quarter_gbps": PAYLOAD_GBPS / 4,
        "slow_nic_gbps": product.run("one_flow", "topology.kind=leaf_spine",
                                     "nic.latency=500ns").goodputs_gbps()[0],
        "calls": product.run("small_calls").pick("median_fct_us", "p99_fct_us", "retransmits"),
        "large": {name: large_incast(product, change) for name, change in LARGE_INCASTS.items()},
        "slow_spine": {
            name: {mode: product.run("slow_spine", f"cc.algorithm={algorithm}",
                                     f"fabric.load_balancing={mode}", "check.payload=false")
                   .pick("makespan_us", "trims") for mode in ("ecmp", "spray", "reps")}
            for name, algorithm in (("NSCC", "nscc"), ("Rate table", "uec"))},
    }
