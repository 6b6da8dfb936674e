"""The RV32 image's size, and how quickly a timeout is served by hardware and by firmware."""

import contextlib
import io

from firmware_bench import Bench

from .product import Figures, Product, numbers_in, output_of


def timeouts(product: Product, by_firmware: bool) -> Figures:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        Bench(product.program, product.work).report_mode(by_firmware)
    return dict(zip(("resend_cycles", "action_cycles", "millions"), numbers_in(
        "# cycles\n.* # cycles\n.* # million", output.getvalue())))


def measure(product: Product) -> Figures:
    sizes = output_of("riscv64-unknown-elf-size", "-A", product.program.with_name("firmware.elf"))
    text, constants, data, zeroed, stack = (
        numbers_in(rf"\n\.{section} +#", sizes)[0]
        for section in ("text", "rodata", "data", "bss", "stack"))
    return {"code": text + constants, "data": data, "zeroed": zeroed, "stack": stack,
            "hardware": timeouts(product, False), "firmware": timeouts(product, True)}
