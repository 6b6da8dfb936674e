"""Packets for each CPU second and peak memory, beside htsim's on the same machine."""

from pathlib import Path

from htsim_bench import HTSIM_FLAGS

from .htsim import cases_of
from .product import Figures, Product
from .scale import machine, timer

CASES = ("perm1024", "perm128", "incast32", "single")


def measure(product: Product) -> Figures:
    bench, cases, rows = timer(product), cases_of(product), {}
    # A child's peak starts at the size of the process that it was forked from.
    floor = 1.05 * bench.measure(["true"]).megabytes
    for case in (cases[name] for name in CASES):
        ours = bench.least_cost(bench.uenic(case.words()))
        our_rate = bench.uenic_packets() / ours.seconds
        theirs = bench.least_cost([Path(str(product.htsim)).resolve(), "-tm", case.cm, "-topo",
                                   case.topo, *HTSIM_FLAGS, *case.htsim_flags, "-seed", "1"])
        their_rate = bench.htsim_packets() / theirs.seconds
        rows[case.name] = {
            "ours": round(our_rate, -2), "theirs": round(their_rate, -2),
            "ratio": our_rate / their_rate,
            "our_mb": ours.megabytes if ours.megabytes > floor else None,
            "their_mb": theirs.megabytes if theirs.megabytes > floor else None}
    return {"machine": machine(), "floor_mb": floor, "cases": rows}
