"""`--engine gpu` beside a CUDA kernel with float distances, and its results beside the model's."""

import argparse
import itertools
import json
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import common
from bench.common import Argument, sphere

PARTICLES = 2_000_000
ROUNDS = 3
PUBLISHED_GRID = ["--grid", "1", "--bin-width", "1"]
GOLD_CELL = 4.0782
CRYSTAL_RADIUS = 200


@dataclass(frozen=True)
class Figures:
    pairs: int
    kernel_seconds: float
    first_wall_seconds: float
    """With an empty cache of compiled kernels."""
    wall_seconds: float
    peak_mib: float
    table: str


def measure(folder: Path, *command: Argument) -> Figures:
    """The best of a few runs."""
    stats, runs, kernel_seconds = folder / "stats.json", [], []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(ROUNDS):
            runs.append(common.hdlgen(*command, "--engine", "gpu", "--stats", stats, env={"CUDA_CACHE_PATH": cache}))
            kernel_seconds.append(json.loads(stats.read_text())["seconds"])
    if len({run.stdout for run in runs}) > 1:
        raise RuntimeError(f"the runs of {command} differ")
    wall_seconds = [run.wall_seconds for run in runs]
    pairs = json.loads(stats.read_text())["updates"]
    return Figures(pairs, min(kernel_seconds), wall_seconds[0], min(wall_seconds), runs[-1].peak_mib, runs[0].stdout)


def job(title: str, folder: Path, check_up_to: float, *command: Argument, most: float | None = None) -> Figures:
    table, found = common.Table(title), measure(folder, *command)
    table.row("in kernels", found.kernel_seconds, "s", "measured", note=f"{found.pairs:.3g} pairs")
    table.row("the whole command, first run", found.first_wall_seconds, "s", "measured", at_most=most)
    table.row("the whole command, best run", found.wall_seconds, "s", "measured", at_most=most)
    table.row("the host's peak memory", found.peak_mib, "MiB", "measured")
    if found.pairs <= check_up_to:
        model = common.hdlgen(*command, "--engine", "model")
        if model.stdout != found.table:
            raise RuntimeError(f"{title}: the GPU's table is not the model's")
        table.row("--engine model, with the same bytes", model.wall_seconds, "s", "measured")
    return found


def baseline(folder: Path) -> float | None:
    """The best seconds of the float kernel."""
    if not (source := common.shared("baselines/pp_float.cu")):
        return None
    if not shutil.which("nvcc"):
        print("skipped: the baseline, which needs nvcc")
        return None
    common.run(["nvcc", "-O3", "-arch=native", source, "-o", folder / "baseline"])
    printed = common.run([folder / "baseline", PARTICLES]).stdout
    return min(float(seconds) for seconds in re.findall(r"^([0-9.]+) s, .* holds$", printed, re.MULTILINE))


def crystal(folder: Path, radius: int) -> Path:
    """A ball of face-centred cubic gold."""
    step = GOLD_CELL / 2
    reach = int(radius / step)
    sites = itertools.product(range(-reach, reach + 1), repeat=3)
    inside = [(x, y, z) for x, y, z in sites if (x + y + z) % 2 == 0 and x * x + y * y + z * z <= (radius / step) ** 2]
    path = folder / f"gold{radius}.xyz"
    lines = [f"Au {x * step:.4f} {y * step:.4f} {z * step:.4f}\n" for x, y, z in inside]
    path.write_text(f"{len(lines)}\nfcc gold\n{''.join(lines)}")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check-up-to", type=float, default=1e11, help="the most pairs that the model is given")
    limit = parser.parse_args().check_up_to
    gpus = [device for device in common.report("devices")["opencl"] if device["kind"] == "gpu"]
    if not gpus:
        print("skipped: the figures that need a GPU")
        return
    print(f"On {gpus[0]['name']}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        usual, larger = sphere(folder, PARTICLES), sphere(folder, round(PARTICLES * 10**0.5))
        first = job("histogram, 1 A grid and bins", folder, limit, "histogram", usual, *PUBLISHED_GRID)
        tenfold = job("The same with ten times the pairs", folder, limit, "histogram", larger, *PUBLISHED_GRID)
        table = common.Table("Ratios")
        if seconds := baseline(folder):
            ratio = first.kernel_seconds / seconds
            table.row("kernels over the baseline's", ratio, "times", "measured", at_most=1.3, note=f"of {seconds} s")
        for what, ratio, most in [
            ("in kernels", tenfold.kernel_seconds / first.kernel_seconds, 11),
            ("the whole command", tenfold.wall_seconds / first.wall_seconds, 11),
            ("peak memory", tenfold.peak_mib / first.peak_mib, 10**0.5),
        ]:
            table.row(f"ten times the pairs: {what}", ratio, "times", "measured", at_most=most)
        job("spectrum of those 2 million particles", folder, limit, "spectrum", usual, most=5)
        if capsid := common.shared("data/scattering/5cvz.pdb"):
            job("spectrum of the capsid of 5cvz.pdb, in solution", folder, limit, "spectrum", capsid)
        for radius in (CRYSTAL_RADIUS // 2, CRYSTAL_RADIUS):
            title = f"spectrum of a gold crystal of radius {radius} A, with moments"
            job(title, folder, limit, "spectrum", crystal(folder, radius), "--q-max", 10)


if __name__ == "__main__":
    main()
