"""What a lost packet costs, and when loss reaches the application."""

from pathlib import Path

from .product import ROOT, TOPOLOGIES, Figures, Product, claim


def scripted_loss(product: Product, scenario: str, *settings: str) -> Figures:
    """What the scenario's [[drop]], which is its last table, adds to its flow."""
    path = ROOT / f"vectors/{scenario}.toml"
    clean = Path(product.work, "clean.toml")
    clean.write_text(path.read_text().partition("[[drop]]")[0])
    lossy = product.run(path, *settings)
    return {"added_us": lossy["max_fct_us"] - product.run(clean, *settings)["max_fct_us"],
            **lossy.pick("retransmits")}


def random_loss(product: Product, *settings: str) -> Figures:
    runs = {rate: product.run("one_flow", *settings, f"fabric.loss_rate={rate}")
            for rate in ("0", "0.001%", "0.1%", "1%")}
    clean_us = runs.pop("0")["max_fct_us"]
    return {name: {"kept": clean_us / run["max_fct_us"], **run.pick("retransmits", "drops")}
            for name, run in zip(("rare", "some", "frequent"), runs.values())}


def on_topology(product: Product, topology: str) -> Figures:
    kind = f"topology.kind={topology}"
    heavy = [product.run("heavy_loss", kind, f"seed={seed}", may_fail=True) for seed in range(1, 6)]
    claim(not any(run["delivery_faults"] for run in heavy), "no byte is delivered wrongly")
    dead, other = product.run("dead_link", kind, may_fail=True).rows("flows")
    claim((dead["status"], other["status"]) == ("error", "ok"), "a dead link fails one flow alone")
    return {
        "fast": scripted_loss(product, "run/fast_resend", kind),
        "random": random_loss(product, kind),
        "heavy": {key: sum(run[key] for run in heavy) for key in ("flows", "flows_ok")},
        "dead": {"retries": int(dead["retransmits"]), "ms": float(dead["fct_us"]) / 1e3},
    }


def measure(product: Product) -> Figures:
    return {
        **{topology: on_topology(product, topology) for topology in TOPOLOGIES},
        "timer_first": scripted_loss(product, "results/first_loss"),
        "timer_middle": scripted_loss(product, "run/one_loss"),
        "sprayed": random_loss(product, "topology.kind=leaf_spine", "fabric.load_balancing=spray"),
        "tail_probe_us": product.run("tail_probe")["max_fct_us"],
        "tail_timer_us": product.run("tail_probe", "retransmit.probe=0")["max_fct_us"],
        "reordered": product.run("unequal_paths").pick("retransmits", "data_packets"),
        "no_reorder_window": product.run("unequal_paths", "retransmit.reorder_max=0")
        .pick("retransmits"),
        "black_hole": {mode: product.run("black_hole", f"fabric.load_balancing={mode}",
                                         may_fail=True).pick("flows", "flows_ok")
                       for mode in ("ecmp", "spray", "reps")},
    }
