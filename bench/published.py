"""The published job, 2 million particles on a 1 A grid with 1 A bins, through `--engine model`."""

import json
import os
import tempfile
from pathlib import Path

from bench import common

PARTICLES = 2_000_000
RADIUS = 200
MAX_WEIGHT = 8
TIMEOUT_SECONDS = 6 * 3600


def total_of_all_pairs(table: Path) -> int:
    """((sum of w)^2 - sum of w^2) / 2, from the file and not from anything that hdlgen says."""
    total = squares = 0
    with table.open() as rows:
        for weight in (int(row.split()[3]) for row in rows if not row.startswith("#")):
            total, squares = total + weight, squares + weight * weight
    return (total * total - squares) // 2


def main() -> None:
    table = common.Table(f"histogram --engine model: {PARTICLES:,} particles, weights 1 to {MAX_WEIGHT}, 1 A bins")
    with tempfile.TemporaryDirectory() as folder:
        sphere = Path(folder, "sphere.txt")
        common.hdlgen("sphere", "--particles", PARTICLES, "--radius", RADIUS, "--max-weight", MAX_WEIGHT, "-o", sphere)
        expected = total_of_all_pairs(sphere)
        flags = ["--grid", "1", "--bin-width", "1", "--engine", "model", "--json"]
        run = common.hdlgen("histogram", sphere, *flags, timeout=TIMEOUT_SECONDS)
    report = json.loads(run.stdout)
    found = sum(bin["sum"] for bin in report["bins"])
    if found != expected:
        raise RuntimeError(f"the bins add up to {found}, not {expected}")
    # A right total would hide pairs in wrong bins. Two points in a ball are 36/35 of its radius apart on average.
    mean = sum(bin["sum"] * (bin["r_low"] + bin["r_high"]) / 2 for bin in report["bins"]) / found
    table.row("pairs", report["updates"], "pairs", "measured")
    table.row("sum of the bins", found, "", "measured", note="exactly ((sum w)^2 - sum w^2) / 2")
    table.row("mean distance, off a ball's", 100 * abs(mean / (36 / 35 * RADIUS) - 1), "%", "measured", at_most=0.1)
    table.row("peak memory", run.peak_mib, "MiB", "measured", at_most=1024)
    table.row("processor time", run.cpu_seconds, "CPU s", "measured")
    table.row("elapsed time", run.wall_seconds, "s", "measured", note=f"{os.cpu_count()} cores")
    table.row("speed of one core", report["updates"] / run.cpu_seconds / 1e9, "Gpairs/s", "measured")
    table.row("the authors' 2022 design, Intel D5005 FPGA", 81.57, "s", "published", note="doi 10.3390/ijms231911408")


if __name__ == "__main__":
    main()
