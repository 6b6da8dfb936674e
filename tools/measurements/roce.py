"""UET beside RoCEv2, and how congestion unfolds under DCQCN and PFC."""

from .loss import random_loss
from .product import Figures, Product, claim

COMPARED = ("makespan_us", "median_fct_us", "max_queue_bytes", "mark_to_cut_us", "pauses", "drops",
            "trims", "retransmits", "longest_recovery_us")
EVENTS = ("threshold_crossed_us", "first_mark_us", "first_cnp_us", "first_cut_us",
          "first_increase_us", "first_pause_us", "last_resume_us", "makespan_us", "pauses",
          "longest_pause_us", "drops")
FAULTS = {
    "overload": ["overload"],
    "overbooked": ["overload", "fabric.shared_headroom=150KB"],
    "ecn_off": ["ecn_off"],
    "ecn_on": ["ecn_off", "fabric.ecn=true"],
    "mismatch": ["priority_mismatch"],
    "match": ["priority_mismatch", "fabric.ecn_priorities=3"],
    "collision": ["ecmp_collision"],
    "sprayed": ["ecmp_collision", "fabric.load_balancing=spray"],
    "deadlock": ["deadlock"],
}
ROCE = ("transport=roce", "fabric.pfc=true")


def compare(product: Product, scenario: str) -> Figures:
    rows = product.written("compare", f"vectors/run/{scenario}.toml", "--no-report").rows("compare")
    return {row["run"]: {key: float(row[key]) if row[key] else None for key in COMPARED}
            for row in rows}


def timeline(product: Product, scenario: str) -> Figures:
    runs = [product.run(scenario, f"seed={seed}", "check.payload=false") for seed in range(1, 11)]
    return {**runs[0].pick(*EVENTS), "busy": runs[0].utilization("spine0"),
            **{name: {key: extreme(run[key] for run in runs)
                      for key in ("first_mark_us", "makespan_us")}
               for name, extreme in (("least", min), ("most", max))}}


def fault(product: Product, words: list[str]) -> Figures:
    run = product.run(*words, may_fail=words == ["deadlock"])
    return {**run.pick("ecn_marks", "pauses", "drops", "end_us", "deadlock_us"),
            "verdict": product.printed("diagnose", run.folder / "counters.csv")["verdict"]}


def measure(product: Product) -> Figures:
    incast = compare(product, "incast_8")
    claim(incast["dcqcn"]["drops"] == 0, "PFC drops nothing in the incast")
    stalled = product.run("stalled_receiver")
    return {
        "incast": incast,
        "incast_ratio": incast["dcqcn"]["makespan_us"] / incast["uec"]["makespan_us"],
        "uet_marking_us": product.run("incast_8", *ROCE, "fabric.ecn_min=42KB",
                                      "fabric.ecn_max=168KB", "fabric.ecn_pmax=1")["makespan_us"],
        "middle": compare(product, "fast_resend"),
        "tail": compare(product, "tail_loss"),
        "random": random_loss(product, "transport=roce", "roce.ack_timeout=100us"),
        "alone": timeline(product, "ecn_alone"),
        "burst": timeline(product, "ecn_then_pause"),
        "stalled": {**stalled.pick(*EVENTS),
                    "headroom_bytes": int(stalled["derived"]["fabric.headroom"])},
        "half_headroom_drops": product.run("stalled_receiver", "fabric.headroom=14KB")["drops"],
        "faults": {name: fault(product, words) for name, words in FAULTS.items()},
        "innocent_us": {name: float(product.run("innocent_flow", xoff).rows("flows")[0]["fct_us"])
                        for name, xoff in (("paused", "fabric.xoff=auto"),
                                           ("free", "fabric.xoff=100MB"))},
        "collision_us": {mode: product.run("ecmp_collision", *ROCE,
                                           f"fabric.load_balancing={mode}")["makespan_us"]
                         for mode in ("ecmp", "spray")},
    }
