"""The RTL's size and depth by block, beside Tonic's."""

from collections.abc import Iterable

from .product import Failure, Figures, Product

FIVE = ("sack_bitmap", "cflag_extractor", "rate_table", "retransmit_timers", "tx_scheduler")
SIZES = ("luts", "flip_flops", "block_rams", "dsps", "lut_rams", "ram_bits")
CONNECTIONS = 1024
# minmit/tonic at c156930, measured once with Yosys 0.23 as the page describes.
TONIC = {"luts": 120_063, "flip_flops": 41_796, "block_rams": 219, "ram_bits": 8_030_208,
         "lut_levels": 22}


def total(parts: Iterable[Figures]) -> Figures:
    parts = list(parts)
    return {**{key: sum(part[key] for part in parts) for key in SIZES},
            "lut_levels": max(part["lut_levels"] for part in parts)}


def beside_tonic(design: Figures) -> Figures:
    return {**design, "bits_a_connection": design["ram_bits"] / CONNECTIONS,
            "luts_of_tonic": design["luts"] / TONIC["luts"]}


def measure(product: Product) -> Figures:
    result = product.printed("synth", "--set=hw.window=128", f"--set=hw.connections={CONNECTIONS}",
                             "--flow=fpga,depth", f"--jobs={product.jobs}")
    blocks = {name: total([block]) for name, block in result["blocks"].items()}
    if missing := {*FIVE, "packet_pool", "path_selector"} - set(blocks):
        raise Failure(f"the RTL has no block {min(missing)}; correct size.py and page.md")
    five = {name: blocks[name] for name in FIVE}
    others = sorted(set(blocks) - set(FIVE), key=lambda name: (-blocks[name]["luts"], name))
    return {
        "yosys": result["notes"]["fpga"].partition(",")[0],
        "pool_packets": int(result["settings"]["hw.packet_pool"]),
        "width": result["settings"]["hw.data_width"],
        "five": five,
        "others": {name: blocks[name] for name in others},
        "five_total": total(five.values()),
        "like_tonic": beside_tonic(total([*five.values(), blocks["packet_pool"]])),
        "top": beside_tonic(total([result])),
        "tonic": beside_tonic(TONIC),
        "deepest_block": result["lut_path"]["to"].partition(".")[0],
        "path_bytes_a_connection": blocks["path_selector"]["ram_bits"] / CONNECTIONS / 8,
    }
