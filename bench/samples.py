"""Seeded random designs and jobs: one set to fit the area model to, and another to judge it by."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

FITTING_SEED = 1
FITTING_DESIGNS = {"sw": 10, "pp": 6}
# Small designs are mostly shell. These hold the fit to the cost of one more lane.
ALSO_FITTED = {"sw": [], "pp": ["pp --lanes 4 --axi-width 64", "pp --lanes 12 --axi-width 64"]}
BOARDS = ["7v3", "ku3", "8k5", "9v3", "9h7", "u200", "u250", "u280"]
# Yosys is slow over a wide bus.
AXI_WIDTHS = [64, 64, 128, 128, 256, 512]
# Most designs are small, since Yosys takes minutes over one of a real size. Every so many is large.
LARGE_EVERY = 10

T = TypeVar("T")


@dataclass(frozen=True)
class Sample:
    design: tuple[str, ...]
    """The kernel and its DESIGN flags."""
    job: tuple[str, ...]
    """The SIZE flags, the board and the clock."""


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


def _scoring(dealer: Dealer, large: bool) -> str:
    kind = "default" if large else dealer.deal("scoring", ["default", "linear", "affine", "matrix"])
    pairs = f"--match {dealer.randint(1, 6)} --mismatch {dealer.randint(1, 5)}"
    extend = dealer.randint(1, 3)
    gaps = f"--gap-open {extend + dealer.randint(1, 10)} --gap-extend {extend}"
    if kind == "matrix":
        matrix = dealer.deal("matrix", ["BLOSUM45", "BLOSUM62", "BLOSUM80", "PAM250", "NUC.4.4"])
        return f"--matrix {matrix} {dealer.deal('matrix gaps', [gaps, gaps, '--gap 6'])}"
    return {"default": "", "linear": f"{pairs} --gap {dealer.randint(1, 6)}", "affine": f"{pairs} {gaps}"}[kind]


def _sw(dealer: Dealer, large: bool) -> Sample:
    arrays = dealer.deal("arrays", [1, 1, 1, 2, 3, 5])
    pes = max(2, (dealer.randint(100, 140) if large else dealer.spread(8, 40)) // arrays)
    max_query = pes * dealer.randint(2, 40) if dealer.deal("striped", [False, False, True]) else pes
    output = dealer.deal("output", ["--score-only", "--score-only", "", "", "--ports 2"])
    mode = dealer.deal("mode", ["local", "local", "global", "semi-global"])
    design = (
        f"sw --pes {pes} --max-query {max_query} --arrays {arrays} {output} --mode {mode} {_scoring(dealer, large)} "
        f"--axi-width {dealer.deal('width', AXI_WIDTHS)}"
    )
    targets = dealer.deal("targets", [1, dealer.spread(2, 200), dealer.spread(2, 200)])
    job = (
        f"--query-length {dealer.randint(1, min(max_query, 5 * pes))} --queries {dealer.randint(1, arrays)} "
        f"--target-length {max(1, dealer.spread(2000, 30000) // targets)} --targets {targets} {dealer.board()}"
    )
    return Sample(tuple(design.split()), tuple(job.split()))


def _pp(dealer: Dealer, large: bool) -> Sample:
    lanes = dealer.randint(7, 10) if large else dealer.spread(1, 4)
    design = (
        f"pp --lanes {lanes} --bins {1 << dealer.deal('bins', range(4, 15))} "
        f"--coord-bits {dealer.deal('coordinates', range(6, 21))} --weight-bits {dealer.deal('weights', range(2, 17))} "
        f"{dealer.deal('moments', ['', '', '--moments'])} --axi-width {dealer.deal('width', AXI_WIDTHS)}"
    )
    return Sample(tuple(design.split()), tuple(f"--particles {dealer.spread(100, 2000)} {dealer.board()}".split()))


KERNELS: dict[str, Callable[[Dealer, bool], Sample]] = {"sw": _sw, "pp": _pp}


def _draw(kernel: str, seed: int) -> Iterator[Sample]:
    dealer = Dealer(seed)
    return (KERNELS[kernel](dealer, number % LARGE_EVERY == 0) for number in itertools.count(1))


def for_fitting(kernel: str) -> list[Sample]:
    drawn = itertools.islice(_draw(kernel, FITTING_SEED), FITTING_DESIGNS[kernel])
    return [*drawn, *(Sample(tuple(design.split()), ()) for design in ALSO_FITTED[kernel])]


def held_out(kernel: str, seed: int, count: int) -> list[Sample]:
    """Samples whose designs the fit never saw."""
    seen = {sample.design for sample in for_fitting(kernel)}
    return list(itertools.islice((sample for sample in _draw(kernel, seed) if sample.design not in seen), count))
