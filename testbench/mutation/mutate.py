"""Runs the suite of `hdlgen sim` on seeded mutants of each kernel's Verilog. It must catch nearly all of them.

A design's parameters leave some of its logic without effect, so a mutant that survives in one design is tried in the
kernel's others, where they have the same line. Each that survives them all needs its reason in survivors.txt.
"""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from testbench import designs, harness
from testbench.mutation.mutants import SELECTOR, Mutant, all_mutants, combined

SEED = os.environ.get("SEED") or "1"
LEAST_SHARE = 0.95
HARDWARE_FAULT = 3


def is_shell(module: str) -> bool:
    template = re.sub(r".*_(reader|writer)$", r"\1", re.sub(r"(block|distributed)_", "ram_", module))
    return (harness.ROOT / "rtl-templates" / "common" / f"{template}.v").exists()


def is_core(module: str) -> bool:
    return not is_shell(module)


def is_around_pes(module: str) -> bool:
    return is_core(module) and module not in designs.SHARED_PE


def spills(module: str) -> bool:
    return module in ("fullest", "reservoir")


# For each core and design: how many mutants are drawn from which modules.
Shares = Mapping[Callable[[str], bool], int]
MUTANTS: dict[str, dict[str, Shares]] = {
    "sw": {
        designs.SW_DNA: {is_shell: 24, is_core: 48},
        designs.SW_PROTEIN: {is_shell: 12, is_core: 36},
        designs.SW_WIDE_BORDERS: {},
    },
    "filter": {
        designs.SW_FILTER: {is_shell: 12, is_core: 108},
        designs.SW_FILTER_LONG: {},
    },
    "pairs": {
        designs.SW_PAIRS: {is_shell: 12, is_around_pes: 84},
        designs.SW_PAIRS_GLOBAL: {is_around_pes: 24},
        designs.SW_PAIRS_LONG: {},
    },
    "pp": {designs.PP_MOMENTS: {is_shell: 36, is_core: 76}, designs.PP_SPILLING: {spills: 8}},
    "tiled": {designs.PP_TILED: {is_shell: 12, is_core: 108}, designs.PP_TILED_LONG_REPORT: {}},
}


class Design:
    """One simulator holds all the mutants that are tried in a design."""

    def __init__(self, flags: str) -> None:
        self.flags, self.verilog = flags, harness.generate(flags)
        self.mutants = {str(mutant): mutant for mutant in all_mutants(self.verilog)}

    def draw(self, shares: Shares) -> Iterator[str]:
        """Ranked by a hash of their text, so that an edit to the Verilog changes few of those that are drawn.

        Each module has a quota, or the register decoder's many like lines would fill the sample with easy catches.
        """
        ranked = sorted(self.mutants, key=lambda name: hashlib.sha256(f"{SEED} {self.flags} {name}".encode()).digest())
        for belongs, count in shares.items():
            taken: Counter[str] = Counter()
            for name in ranked:
                module = self.mutants[name].module
                if belongs(module) and taken[module] < max(4, count // 6) and taken.total() < count:
                    taken[module] += 1
                    yield name

    def catch(self, mutants: Sequence[Mutant], label: str) -> set[str]:
        """Those of the mutants on which the suite fails."""
        if not mutants:
            return set()
        rtl = harness.workspace("mutants", self.flags) / f"{label}.v"
        rtl.write_text(combined(self.verilog, mutants))
        command: list[str | Path] = [harness.BINARY, "sim", *self.flags.split(), "--rtl", rtl]
        harness.run(*command, env={SELECTOR: "0"})

        def complaint(number: int) -> str:
            done = harness.attempt(*command, env={SELECTOR: str(number)})
            if done.returncode not in (0, HARDWARE_FAULT):
                raise harness.Failure(f"no verdict on mutant {number} of {rtl}\n{done.stderr}")
            return done.stderr.partition("\n")[0] if done.returncode else ""

        caught = set()
        with ThreadPoolExecutor(harness.JOBS) as pool, rtl.with_suffix(".txt").open("w", buffering=1) as log:
            for number, text in enumerate(pool.map(complaint, range(1, len(mutants) + 1)), 1):
                log.write(f"{SELECTOR}={number} {mutants[number - 1]}\n    {text or 'survived'}\n")
                caught |= {str(mutants[number - 1])} if text else set()
        return caught


def reasons() -> dict[str, str]:
    """In survivors.txt, one or more mutants are followed by their reason, which is indented."""
    text = Path(__file__).with_name("survivors.txt").read_text()
    entries = re.findall(r"(?m)((?:^[^#\s].*\n)+)((?:^ +.*\n)+)", text)
    return {mutant: " ".join(reason.split()) for mutants, reason in entries for mutant in mutants.splitlines()}


def check(kernel: str) -> str:
    drawn = {design: list(design.draw(MUTANTS[kernel][design.flags])) for design in map(Design, MUTANTS[kernel])}
    names = dict.fromkeys(name for own in drawn.values() for name in own)
    caught: set[str] = set()
    for design, own in drawn.items():
        caught |= design.catch([design.mutants[name] for name in own], "drawn")
    for design, own in drawn.items():
        others = [name for name in names if name in design.mutants and name not in caught and name not in own]
        caught |= design.catch([design.mutants[name] for name in others], "survivors")

    survivors, known, share = [name for name in names if name not in caught], reasons(), len(caught) / len(names)
    report = f"{len(caught)} of {len(names)} mutants caught, {share:.1%}, with seed {SEED}"
    report += "".join(f"\n  {name}\n      {known.get(name, 'NO REASON IS GIVEN')}" for name in survivors)
    if share < LEAST_SHARE or not known.keys() >= set(survivors):
        raise harness.Failure(report)
    return report


if __name__ == "__main__":
    harness.main(check, list(MUTANTS), jobs=1)
