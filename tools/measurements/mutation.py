"""How many random faults in the RTL the regression finds."""

from collections import Counter

from mutator.score import EQUIVALENT, KILLED

from .product import ROOT, Figures, Product, Results, output_of


def measure(product: Product) -> Figures:
    # With no goal, it fails only if a mutant could not be judged.
    output_of(ROOT / "tools/mutate.py", "--uenic", product.program, "--goal=0",
              f"--jobs={product.jobs}", "--out", product.work)
    verdicts = Counter(row["verdict"] for row in Results(product.work).rows("mutants"))
    return {"drawn": verdicts.total(), "equivalent": verdicts[EQUIVALENT],
            "judged": verdicts.total() - verdicts[EQUIVALENT], "killed": verdicts[KILLED]}
