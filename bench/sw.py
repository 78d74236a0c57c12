"""The Smith-Waterman kernel beside a textbook PE: area, clock and throughput. Arguments choose among the parts."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from bench.common import Table, clock, hdlgen, report, run, synthesised

TOP = "hdlgen_sw"
TEXTBOOK = Path(__file__).with_name("textbook.v")
AFFINE = "--max-query 256 --match 2 --mismatch 3 --gap-open 5 --gap-extend 2"
PROTEIN = "--max-query 256 --matrix BLOSUM62 --gap-open 11 --gap-extend 1 --score-only"
BATCH = "--query-length 256 --target-length 2048 --targets 200"
LONG_TARGET = "--query-length 256 --target-length 1000000 --board ku3 --clock 250"


def area_of(flags: str) -> Any:
    return synthesised("sw", *flags.split())


def clock_of(flags: str) -> float:
    return clock(hdlgen("sw", *flags.split()).stdout, TOP).mhz


def simulate(flags: str) -> Any:
    return report("sim", "sw", *flags.split())


def textbook() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(["iverilog", "-g2005", "-s", "textbook_check", "-o", "check", TEXTBOOK], cwd=Path(folder))
        if run(["vvp", "check"], cwd=Path(folder)).stdout.strip() != "7":
            raise RuntimeError("the textbook array does not give its known answer")
    table = Table("sw: the baseline, a textbook PE with 10-bit scores")
    area = synthesised("sw", "--rtl", TEXTBOOK, "--name", "textbook_pe")
    lut, ff = area["lut"], area["ff"]
    table.row("One PE", lut, "LUTs", "synthesised", note=f"{ff} FFs; 256 of them are {256 * lut:,} LUTs")
    table.row("ECP5 clock, 32 PEs and no bus", clock(TEXTBOOK.read_text(), "textbook").mhz, "MHz", "synthesised")


def default_area() -> None:
    table = Table("sw: area, default scores")
    whole, small = area_of("--pes 256"), area_of("--pes 32")
    note = f"{whole['ff']:,} FFs, {whole['bram36']:g} BRAM36"
    table.row("The whole --pes 256 kernel", whole["lut"], "LUTs", "synthesised", at_most=18_000, note=note)
    table.row("The whole --pes 256 kernel", whole["dsp"], "DSPs", "synthesised", at_most=0)
    table.row("One more PE, from 32 to 256", (whole["lut"] - small["lut"]) / 224, "LUTs", "synthesised")


def default_clock() -> None:
    table = Table("sw: ECP5 clock, whole kernel, default scores")
    few = clock_of("--pes 32 --axi-width 64")
    table.row("32 PEs", few, "MHz", "synthesised", at_least=150)
    many = clock_of("--pes 256 --axi-width 64")
    table.row("256 PEs", many, "MHz", "synthesised", at_least=0.85 * few, note="within 15% of 32 PEs")


def affine() -> None:
    for name, flags, most in [("affine DNA, with directions", AFFINE, 130), ("protein, score only", PROTEIN, 170)]:
        table = Table(f"sw: {name}")
        few, many = (area_of(f"{flags} --pes {pes} --axi-width 64") for pes in (16, 64))
        note = f"{(many['ff'] - few['ff']) / 48:.0f} FFs"
        table.row(
            "One more PE, from 16 to 64",
            (many["lut"] - few["lut"]) / 48,
            "LUTs",
            "synthesised",
            at_most=most,
            note=note,
        )
        mhz = clock_of(f"{flags} --pes 16 --axi-width 64")
        table.row("ECP5 clock, whole kernel of 16 PEs", mhz, "MHz", "synthesised", at_least=120)
        job = simulate(f"{flags} --pes 16 --axi-width 64 --query-length 16 --target-length 2048 --targets 200")
        table.row(
            "Cells a cycle for each PE, 200 targets of 2,048", job["updates"] / 16 / job["cycles"], "", "simulated"
        )


def throughput() -> None:
    table = Table("sw: throughput with queries of 256, on the ku3 at 250 MHz")
    for arrays, least in [(1, 98), (8, 97)]:
        job = simulate(f"--pes 256 --score-only --arrays {arrays} --queries {arrays} {BATCH}")
        busy = 100 * job["updates"] / (256 * arrays * job["cycles"])
        table.row(f"PEs busy, --arrays {arrays}, 200 targets of 2,048", busy, "%", "simulated", at_least=least)
    for ports, least in [(1, 36), (2, 62)]:
        job = simulate(f"--pes 256 --ports {ports} {LONG_TARGET}")
        gcups, note = job["updates_per_second"] / 1e9, f"writes {job['bytes_written'] / job['seconds'] / 1e9:.2f} GB/s"
        table.row(
            f"Directions, --ports {ports}, a target of 1,000,000",
            gcups,
            "GCUPS",
            "simulated",
            at_least=least,
            note=note,
        )


PARTS = {part.__name__: part for part in (textbook, default_area, default_clock, affine, throughput)}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or PARTS:
        PARTS[chosen]()
