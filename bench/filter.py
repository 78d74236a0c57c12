"""The Smith-Waterman filter: area, clock, and a protein search, predicted and simulated. Arguments choose parts."""

import sys
import tempfile
from pathlib import Path

from bench.common import Argument, Table, report
from bench.search import SEARCH, Files, uniprot
from bench.sw import area_of, clock_of

CORE = "--core filter --axi-width 64"


def area() -> None:
    table = Table("filter: one more PE, from 64 to 320")
    few, many = (area_of(f"{CORE} --pes {pes}") for pes in (64, 320))
    lut, ff = ((many[key] - few[key]) / 256 for key in ("lut", "ff"))
    table.row("Scores of 6 bits", lut, "LUTs", "synthesised", at_most=58, note=f"{ff:.0f} FFs")


def clock() -> None:
    table = Table("filter: ECP5 clock, whole kernel")
    # The larger has two sections, and so block RAM.
    for pes in (32, 272):
        table.row(f"{pes} PEs", clock_of(f"{CORE} --pes {pes}"), "MHz", "synthesised", at_least=180)


def boards() -> None:
    table = Table("500 UniProt queries against 20,000, within 70% of the board at 250 MHz, from total_seconds")
    with tempfile.TemporaryDirectory() as folder:
        files = Files.of(Path(folder), *uniprot())
        for flags, least in [("--board ku3", 900), ("--board u250", None), ("--core scan --score-only", None)]:
            best = report("explore", "sw", files.queries, files.targets, *SEARCH, *flags.split())["designs"][0]
            note = f"{' '.join(best['flags'][:6])}; {best['total_seconds']:.3f} s; host {best['host_seconds']:.2f} s"
            table.row(flags, files.cells / best["total_seconds"] / 1e9, "GCUPS", "predicted", at_least=least, note=note)
        table.row("CUDASW++4.0 on an H100", 5710, "GCUPS", "published")


def slices() -> None:
    queries, targets = uniprot()
    table = Table("estimate against Verilator: every 25th query against every 100th target")
    with tempfile.TemporaryDirectory() as folder:
        files = Files.of(Path(folder), queries[::25], targets[::100])
        for design in ["--core filter --pes 2048", "--pes 64 --arrays 4 --score-only"]:
            flags: list[Argument] = [files.queries, files.targets, *SEARCH, *design.split()]
            predicted, simulated = report("estimate", "sw", *flags), report("align", *flags)
            if simulated["alignments"] != report("align", *flags, "--engine", "model")["alignments"]:
                raise RuntimeError(f"{design}: the hits are not the model's")
            note = ", ".join(f"{key} {predicted[key]:,} for {simulated[key]:,}" for key in ("passes", "host_pairs"))
            error = 100 * abs(predicted["cycles"] / simulated["cycles"] - 1)
            table.row(f"Cycles, {design}", error, "%", "simulated", at_most=3, note=note)


PARTS = {part.__name__: part for part in (area, clock, boards, slices)}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or PARTS:
        PARTS[chosen]()
