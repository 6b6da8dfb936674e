"""When a scenario ends on the RTL and on the model, each running freely."""

from .product import Figures, Product

SCENARIOS = ("one_loss", "fast_resend", "short_incast", "short_permutation", "first_cut",
             "short_trimmed_incast")


def measure(product: Product) -> Figures:
    rows = {}
    for name in SCENARIOS:
        tlm, rtl = (product.run(name, engine=engine)["end_us"] for engine in ("tlm", "rtl"))
        rows[name] = {"tlm_us": tlm, "rtl_us": rtl, "gap": rtl / tlm - 1}
    return {"scenarios": rows, "worst": max(abs(row["gap"]) for row in rows.values())}
