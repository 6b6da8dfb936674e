#!/usr/bin/env python3
"""Large captures: how replay grows with their size, and decode's speed beside tshark's.

The figures are ratios of CPU time and peak memory within this run. It fails if one misses its goal.
It needs GNU time, tshark, and 2.3 GB in the temporary folder.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

DISSECTOR = Path(__file__).parents[2] / "tools/wireshark/uenic.lua"
SMALL_MB = 200
LARGE_MB = 2000
TIME_GOAL = 11
MEMORY_GOAL = 1.05
DECODE_GOAL = 10
# How often each replays the large capture. 10.0.0.1 is the receiver.
REPLAYS = {"--engine tlm": 5, "--engine tlm --nic 10.0.0.1": 5, "--engine cosim": 1}

# Headers and ACKs add 4% to the payload.
SCENARIO = """format_version = 1
topology.hosts = 2
fabric.loss_rate = 0.001
flow = [{{ src = 1, dst = 0, size = "{payload_mb}MB" }}]
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(words: Sequence[object], output: Path) -> Cost:
    # A child of Python would count Python's memory as its own peak; one of time(1) does not.
    peak = output.with_suffix(".peak")
    with output.open("wb") as out, output.with_suffix(".log").open("w+") as log:
        command = ["time", "-f", "%M", "-o", str(peak), *map(str, words)]
        child = subprocess.Popen(command, stdout=out, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            log.seek(0)
            sys.exit(f"{words[0]} failed: {log.read()}")
    return Cost(usage.ru_utime + usage.ru_stime, int(peak.read_text()) * 1024 / 1e6)


def make_capture(program: Path, folder: Path, megabytes: int) -> Path:
    scenario = folder / f"{megabytes}.toml"
    scenario.write_text(SCENARIO.format(payload_mb=megabytes * 96 // 100))
    out = folder / str(megabytes)
    cost_of([program, "run", scenario, "--capture", "1", "--out", out], folder / "run")
    capture = out / "1.pcapng"
    print(f"capture of {capture.stat().st_size / 1e6:.0f} MB")
    return capture


def mean_cost(costs: list[Cost]) -> Cost:
    return Cost(fmean(one.seconds for one in costs), max(one.megabytes for one in costs))


def replay_scales(program: Path, captures: list[Path], options: str, repeats: int) -> bool:
    work = captures[0].parent
    words: list[str | Path] = [program, "replay", *options.split(), "--out", work / "replay"]
    # The small one runs before and after each large one, as a shared machine's speed drifts.
    costs = [cost_of([*words, captures[at % 2]], work / "said") for at in range(2 * repeats + 1)]
    small, large = mean_cost(costs[::2]), mean_cost(costs[1::2])
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    print(
        f"replay {options}: {small.seconds:.2f} s and {large.seconds:.2f} s, {time:.1f} times; "
        f"{small.megabytes:.1f} MB and {large.megabytes:.1f} MB, {memory:.2f} times"
    )
    return time <= TIME_GOAL and memory <= MEMORY_GOAL


def decode_is_fast(program: Path, capture: Path) -> bool:
    ours, theirs = capture.with_name("decoded"), capture.with_name("dissected")
    decode = cost_of([program, "decode", capture, "--format", "jsonl"], ours)
    frames = [json.loads(line) for line in ours.read_text().splitlines()]
    keys = sorted({key for frame in frames for key in frame} - {"frame"})
    fields = [word for key in keys for word in ("-e", f"uenic.{key}")]
    tshark = cost_of(
        ["tshark", "-n", "-X", f"lua_script:{DISSECTOR}", "-r", capture, "-T", "fields"]
        + ["-e", "frame.number", *fields],
        theirs,
    )
    for frame, line in zip(frames, theirs.read_text().splitlines(), strict=True):
        printed = dict(zip(["frame", *keys], line.split("\t"), strict=True))
        if any(int(printed[key], 0) != int(str(value), 0) for key, value in frame.items()):
            sys.exit(f"tshark and decode differ in frame {frame['frame']}")
    ratio = tshark.seconds / decode.seconds
    print(
        f"{len(frames)} frames, {len(keys) + 1} fields: decode {decode.seconds:.2f} s, "
        f"tshark {tshark.seconds:.2f} s, {ratio:.0f} times"
    )
    return ratio >= DECODE_GOAL


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program.absolute()
    with tempfile.TemporaryDirectory() as folder:
        captures = [make_capture(program, Path(folder), size) for size in (SMALL_MB, LARGE_MB)]
        met = [decode_is_fast(program, captures[0])]
        met += [replay_scales(program, captures, *replay) for replay in REPLAYS.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
