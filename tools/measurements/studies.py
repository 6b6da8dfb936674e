"""The sweeps of vectors/sweep, without their synthesis."""

from .product import LINE_GBPS, PAYLOAD_BYTES, ROOT, WIRE_BYTES, Figures, Product

SWEEPS = ROOT / "vectors/sweep"
LOSS_NAMES = {"0": "none", "0.1%": "some", "1%": "frequent"}
WANTED_GBPS = 350


def simulated(product: Product, name: str) -> list[Figures]:
    grid = (SWEEPS / f"{name}.toml").read_text().partition("[synth]")[0]
    grid = grid.replace("bench = false\n", "").replace('scenario = "', f'scenario = "{SWEEPS}/')
    path = product.work / f"{name}.toml"
    path.write_text(f"bench = false\n{grid}[synth]\nflows = []\n")
    return product.sweep(path)


def interval(point: Figures, key: str) -> Figures:
    return {"mean": point[key], "ci": point[f"{key}_ci95"]}


def bitmap(product: Product) -> Figures:
    windows: Figures = {}
    for point in simulated(product, "bitmap"):
        window, mode, loss = point["values"].values()
        windows.setdefault(window, {}).setdefault(mode, {})[LOSS_NAMES[loss]] = interval(
            point, "goodput_gbps")
    enough = [window for window, row in windows.items()
              if (cell := row["ecmp"]["frequent"])["mean"] - cell["ci"] >= WANTED_GBPS]
    return {"windows": windows, "wanted_gbps": WANTED_GBPS, "enough": next(iter(enough), None)}


def packet_rate(product: Product) -> Figures:
    payloads: Figures = {}
    for point in simulated(product, "packet_rate"):
        payload, width = point["values"].values()
        cycles = point["clock_mhz"] / point["data_mpps"]
        line_ns = (int(payload) + WIRE_BYTES - PAYLOAD_BYTES) * 8 / LINE_GBPS
        payloads.setdefault(payload, {})[width] = {"cycles": cycles, "ghz": cycles / line_ns}
    least = min(cell["cycles"] for row in payloads.values() for cell in row.values())
    return {"payloads": payloads, "least_cycles": least, "mpps_at_1_ghz": 1e3 / least}


def measure(product: Product) -> Figures:
    return {
        "bitmap": bitmap(product),
        "ticks": {point["values"]["retransmit.tick"]: interval(point, "mean_recovery_us")
                  for point in simulated(product, "tick")},
        "rate": packet_rate(product),
    }
