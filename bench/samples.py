"""The designs that the area model is fitted to, and seeded random designs and jobs to judge both models by."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bench.common import ROOT, report

COST_FOLDERS = {path.parts[-3]: path.parent for path in sorted(ROOT.glob("gen/kernels/*/*/cost/designs.txt"))}
JOBS_A_DESIGN = 5
BOARDS = ["7v3", "ku3", "8k5", "9v3", "9h7", "u200", "u250", "u280"]
AXI_WIDTHS = [64, 128, 256, 512]
# Yosys takes minutes over designs beyond these.
MOST_PES = 256
MOST_LANES = 24

T = TypeVar("T")


@dataclass(frozen=True)
class Sample:
    design: list[str]
    """The kernel and its DESIGN flags."""
    jobs: list[list[str]]
    """Each has the SIZE flags, the board and the clock."""


class Dealer(random.Random):
    """Deals each option from a shuffled deck of its own, so that a few designs cover them all."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.decks: dict[str, list[int]] = {}

    def deal(self, name: str, options: Sequence[T]) -> T:
        if not self.decks.get(name):
            self.decks[name] = self.sample(range(len(options)), len(options))
        return options[self.decks[name].pop()]

    def spread(self, least: int, most: int) -> int:
        """Uniform in its logarithm."""
        return round(math.exp(self.uniform(math.log(least), math.log(most))))

    def board(self) -> str:
        return f"--board {self.deal('board', BOARDS)} --clock {self.deal('clock', [150, 250, 250, 300, 450])}"


def _scoring(dealer: Dealer) -> str:
    kind = dealer.deal("scoring", ["default", "linear", "affine", "matrix"])
    pairs = f"--match {dealer.randint(1, 6)} --mismatch {dealer.randint(1, 5)}"
    extend = dealer.randint(1, 3)
    gaps = f"--gap-open {extend + dealer.randint(1, 10)} --gap-extend {extend}"
    if kind == "matrix":
        matrix = dealer.deal("matrix", ["BLOSUM45", "BLOSUM62", "BLOSUM80", "PAM250", "NUC.4.4"])
        return f"--matrix {matrix} {dealer.deal('matrix gaps', [gaps, gaps, '--gap 6'])}"
    return {"default": "", "linear": f"{pairs} --gap {dealer.randint(1, 6)}", "affine": f"{pairs} {gaps}"}[kind]


def _sw(dealer: Dealer) -> Sample:
    arrays = dealer.deal("arrays", [1, 1, 1, 2, 3, dealer.randint(4, 9)])
    pes = max(2, dealer.spread(8, MOST_PES) // arrays)
    max_query = pes * dealer.randint(2, 40) if dealer.deal("striped", [False, False, True]) else pes
    output = dealer.deal("output", ["--score-only", "--score-only", "", "", "--ports 2"])
    mode = dealer.deal("mode", ["local", "local", "global", "semi-global"])
    design = (
        f"sw --pes {pes} --max-query {max_query} --arrays {arrays} {output} --mode {mode} {_scoring(dealer)} "
        f"--axi-width {dealer.deal('width', AXI_WIDTHS)}"
    )

    def job() -> str:
        targets = dealer.deal("targets", [1, dealer.spread(2, 100), dealer.spread(100, 2000)])
        return (
            f"--query-length {dealer.randint(1, min(max_query, 5 * pes))} --queries {dealer.randint(1, arrays)} "
            f"--target-length {max(1, dealer.spread(500, 3_000_000) // targets)} --targets {targets} {dealer.board()}"
        )

    return Sample(design.split(), [job().split() for _ in range(JOBS_A_DESIGN)])


def _pp(dealer: Dealer) -> Sample:
    design = (
        f"pp --lanes {dealer.spread(1, MOST_LANES)} --bins {1 << dealer.deal('bins', range(4, 16))} "
        f"--coord-bits {dealer.deal('coordinates', range(2, 21))} --weight-bits {dealer.deal('weights', range(2, 17))} "
        f"{dealer.deal('moments', ['', '', '--moments'])} --axi-width {dealer.deal('width', AXI_WIDTHS)}"
    )
    jobs = [f"--particles {dealer.spread(20, 5000)} {dealer.board()}".split() for _ in range(JOBS_A_DESIGN)]
    return Sample(design.split(), jobs)


def _tiled(dealer: Dealer) -> Sample:
    arrays, bin_bits = dealer.deal("arrays", [1, 1, 2, 3]), dealer.deal("bins", range(6, 16))
    design = (
        f"pp --core tiled --lanes {2 * dealer.spread(1, MOST_LANES // arrays)} --arrays {arrays} "
        f"--ports {dealer.randint(1, min(arrays, 2))} --bins {1 << bin_bits} "
        f"--window {1 << dealer.randint(max(5, min(bin_bits - 3, 11)), min(bin_bits, 12))} "
        f"--coord-bits {dealer.randint(bin_bits, min(bin_bits + 6, 20))} --axi-width {dealer.deal('width', AXI_WIDTHS)}"
    )
    # Among so many bins, every particle is a leaf of its own, and Verilator takes long.
    most = 5000 if bin_bits <= 12 else 600
    jobs = [f"--particles {dealer.spread(20, most)} {dealer.board()}".split() for _ in range(JOBS_A_DESIGN)]
    return Sample(design.split(), jobs)


def _filter(dealer: Dealer) -> Sample:
    pes = 16 * dealer.spread(1, 3 * MOST_PES // 16)
    bits, width = dealer.deal("bits", [6, 7, 8]), dealer.deal("width", AXI_WIDTHS)

    def job() -> list[str]:
        length = dealer.spread(5, 5000)
        queries = f"--query-length {dealer.spread(5, pes)} --queries {dealer.spread(1, 6)}"
        targets = f"--target-length {length} --targets {dealer.spread(1, 400_000 // max(length, 16))}"
        return f"{queries} {targets} {dealer.board()}".split()

    design = f"sw --core filter --pes {pes} --score-bits {bits} --axi-width {width}"
    return Sample(design.split(), [job() for _ in range(JOBS_A_DESIGN)])


def _pairs(dealer: Dealer) -> Sample:
    pes, arrays = dealer.spread(4, MOST_PES // 3), dealer.deal("arrays", [1, 2, 3])
    preset, longest = dealer.deal("preset", ["course", "dna", "short-reads"]), dealer.deal("longest", [200, 1000, 2000])
    mode, width = dealer.deal("mode", ["local", "global", "semi-global"]), dealer.deal("width", AXI_WIDTHS)

    def job() -> list[str]:
        columns = dealer.spread(pes // 2, pes)
        rows = dealer.spread(columns, longest)
        size = f"--query-length {columns} --target-length {rows} --queries {dealer.spread(1, 200_000 // rows)}"
        return f"{size} {dealer.board()}".split()

    design = f"--pes {pes} --arrays {arrays} --max-target {longest} --preset {preset} --mode {mode} --axi-width {width}"
    return Sample(f"sw --core pairs {design}".split(), [job() for _ in range(JOBS_A_DESIGN)])


KERNELS: dict[str, Callable[[Dealer], Sample]] = {
    "sw": _sw,
    "filter": _filter,
    "pairs": _pairs,
    "pp": _pp,
    "tiled": _tiled,
}


def for_fitting(cost: Path, quick: bool = False) -> list[list[str]]:
    """The designs in a core's cost folder."""
    text = (cost / "designs.txt").read_text()
    lines = (text.partition("\n\n")[0] if quick else text).splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def held_out(kernel: str, seed: int) -> Iterator[Sample]:
    """Samples whose designs the fit never saw."""
    dealer, seen = Dealer(seed), [design for cost in COST_FOLDERS.values() for design in for_fitting(cost)]
    for sample in map(KERNELS[kernel], itertools.repeat(dealer)):
        # As hdlgen spells it, without the defaults.
        design = [sample.design[0], *report("estimate", *sample.design, *sample.jobs[0])["flags"]]
        if design not in seen:
            yield Sample(design, sample.jobs)
