"""Completion times and trims beside those that htsim gave for the same files."""

from htsim_bench import Case, read_cases, read_rows

from .product import Failure, Figures, Product, Results, set_words

SEEDS = range(1, 9)
LARGEST = "perm1024"  # runs with one seed only
NO_TRIM = ["fabric.load_balancing=spray", "fabric.trim=false"]
# By their names in variants.csv: the name on the page, the settings, and the cases.
VARIANTS = {
    "single_path": ("One path for each flow", ["fabric.load_balancing=ecmp"],
                    ["perm128", "perm128_degraded"]),
    "no_trim_rto": ("Oblivious spraying and no trimming", NO_TRIM,
                    ["incast8", "perm128_os4", "perm128_degraded"]),
    "no_trim_sack": ("The same with `retransmit.fast`", [*NO_TRIM, "retransmit.fast=true"],
                     ["incast8", "perm128_degraded"]),
    "rccc": ("Receiver credit", ["cc.algorithm=rccc"], ["incast32", "perm128_os4"]),
}


def cases_of(product: Product) -> dict[str, Case]:
    if product.reference is None:
        raise Failure("give --reference")
    return {case.name: case for case in read_cases(product.reference.resolve())}


def run(product: Product, case: Case, *settings: str) -> Results:
    return product.written("run", *case.words(), *set_words(*settings), "--no-report")


def beside(ours: float, theirs: str) -> Figures:
    return {"ours": ours, "theirs": float(theirs),
            "gap": ours / float(theirs) - 1 if float(theirs) else None}


def measure(product: Product) -> Figures:
    cases = cases_of(product)
    rows, gaps = {}, []
    for name, case in cases.items():
        runs = [run(product, case, f"seed={seed}") for seed in ([1] if name == LARGEST else SEEDS)]
        gaps += [beside(one["makespan_us"], case.reference["makespan_us"])["gap"] for one in runs]
        rows[name] = {"end": beside(runs[0]["makespan_us"], case.reference["makespan_us"]),
                      "mean": beside(runs[0]["mean_fct_us"], case.reference["mean_fct_us"]),
                      "trims": beside(runs[0]["trims"], case.reference["nacks"])}
    theirs = {(row["variant"], row["case"]): row["makespan_us"]
              for row in read_rows(cases[LARGEST].cm.with_name("variants.csv"))}
    return {
        "cases": rows,
        "worst": {key: max(abs(row[key]["gap"]) for row in rows.values())
                  for key in ("end", "mean")},
        "seeds": {"least": min(gaps), "most": max(gaps)},
        "their_spread": max(float(case.reference["max_fct_spread_pct"]) / 100
                            for case in cases.values()),
        "variants": {f"{variant} {name}": {
            "change": change, "case": name,
            **beside(run(product, cases[name], *settings)["makespan_us"], theirs[variant, name])}
            for variant, (change, settings, names) in VARIANTS.items() for name in names},
    }
