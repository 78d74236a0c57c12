"""`histogram --engine model` beside pyausaxs on one thread, and the fits to measured curves beside FoXS's."""

import json
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyausaxs

from bench import common

PARTICLES = 40_000
ROUNDS = 3
ONE_THREAD = {"RAYON_NUM_THREADS": "1"}
# Structure, curve, and the chi-squared of FoXS 2.24.
FITS = [
    ("6lyz.pdb", "lyzexp.dat", 0.202),
    ("2epe.pdb", "2epe.dat", 1.114),
    ("3KFO.pdb", "23922_merge.dat", 8.76),
    ("3KFO-fill.B99990005.pdb", "23922_merge.dat", 1.312),
]


@dataclass(frozen=True)
class Workload:
    name: str
    max_weight: int
    flags: str


WORKLOADS = [
    Workload("one weight, default bins", 1, ""),
    Workload("one weight, 1 A grid and bins", 1, "--grid 1 --bin-width 1"),
    Workload("8 weights, default bins", 8, ""),
    Workload("nearly every weight different, default bins", 32767, ""),
]


def peer(sphere: Path, bin_width: float) -> tuple[float, float]:
    """The CPU seconds of pyausaxs's histogram alone, without reading the file, and the mean distance that it finds."""
    pyausaxs.settings.general(offline=True, verbose=False, warnings=False, threads=1)
    pyausaxs.settings.histogram(weighted_bins=False, bin_width=bin_width)
    molecule = pyausaxs.create_molecule(*(np.ascontiguousarray(column) for column in np.loadtxt(sphere).T))
    began = time.process_time()
    histogram = molecule.distance_histogram()
    seconds = time.process_time() - began
    return seconds, float(np.average(histogram.bins(), weights=histogram.counts()))


def speed(work: Workload, sphere: Path) -> None:
    """The two take turns and each keeps its best round, so that a busy machine treats them alike."""
    table = common.Table(f"histogram --engine model, one thread, {PARTICLES:,} particles: {work.name}")
    common.hdlgen("sphere", "--particles", PARTICLES, "--max-weight", work.max_weight, "-o", sphere)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        run = common.hdlgen("histogram", sphere, "--engine", "model", "--json", *work.flags.split(), env=ONE_THREAD)
        report = json.loads(run.stdout)
        seconds, expected = peer(sphere, report["bin_width"])
        centres, sums = zip(*(((b["r_low"] + b["r_high"]) / 2, float(b["sum"])) for b in report["bins"]), strict=True)
        if abs((mean := np.average(centres, weights=sums)) / expected - 1) > 2e-3:
            raise RuntimeError(f"{work.name}: the mean distance is {mean}, and pyausaxs's {expected}")
        ours.append(run.cpu_seconds)
        theirs.append(seconds)
    table.row("hdlgen, the whole command", report["updates"] / min(ours) / 1e9, "Gpairs/s", "measured")
    table.row("pyausaxs, the histogram alone", report["updates"] / min(theirs) / 1e9, "Gpairs/s", "measured")
    table.row("ratio", min(theirs) / min(ours), "times", "measured", at_least=1.5)


def fits() -> None:
    table = common.Table("spectrum --fit --engine model: chi-squared")
    if folder := common.shared("data/scattering"):
        for structure, curve, foxs in FITS:
            chi2 = common.report("spectrum", folder / structure, "--fit", folder / curve, "--engine", "model")["chi2"]
            table.row(f"{structure}, {curve}", chi2, "", "measured", at_most=1.05 * foxs, note=f"FoXS {foxs}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for work in WORKLOADS:
            speed(work, Path(folder, "sphere.txt"))
    fits()


if __name__ == "__main__":
    main()
