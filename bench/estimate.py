"""How far `estimate` is from Verilator and Yosys on designs that it was not fitted to, and what `explore` finds."""

import argparse
import json
import statistics
from dataclasses import dataclass

import samples
from common import Table, hdlgen, report

CYCLE_TARGETS = {"compute": 1, "memory": 3}
AREA_TARGET = 10


@dataclass(frozen=True)
class Errors:
    """Of one sample, predicted less found. Cycles, LUTs and FFs are in percent."""

    bound: str
    cycles: float
    bytes: int
    lut: float
    ff: float
    bram36: float
    dsp: int


def measure(sample: samples.Sample) -> Errors:
    predicted = report("estimate", *sample.design, *sample.job)
    found = report("sim", *sample.design, *sample.job) | report("synth", *sample.design)

    def percent(key: str) -> float:
        return float(100 * (predicted[key] / found[key] - 1))

    return Errors(
        bound=predicted["bound"],
        cycles=percent("cycles"),
        bytes=sum(abs(predicted[key] - found[key]) for key in ["bytes_read", "bytes_written"]),
        lut=percent("lut"),
        ff=percent("ff"),
        bram36=predicted["bram36"] - found["bram36"],
        dsp=predicted["dsp"] - found["dsp"],
    )


def accuracy(kernel: str, seed: int, count: int) -> None:
    table = Table(f"estimate {kernel}: {count} random designs and jobs, none used in fitting (seed {seed})")
    print("bound     cycles  bytes     LUT      FF  BRAM36  DSP")
    results = []
    for sample in samples.held_out(kernel, seed, count):
        results.append(error := measure(sample))
        area = f"{error.lut:+6.1f}% {error.ff:+6.1f}% {error.bram36:7g} {error.dsp:4}"
        flags = " ".join(sample.design + sample.job)
        print(f"{error.bound:8} {error.cycles:+6.2f}% {error.bytes:6} {area}  {flags}", flush=True)
    print()

    def spread(errors: list[float]) -> str:
        return f"median {statistics.median(errors):.2f}% of {len(errors)}"

    table.row("bytes read and written, worst error", max(error.bytes for error in results), "B", "simulated", at_most=0)
    for bound, target in CYCLE_TARGETS.items():
        if errors := [abs(error.cycles) for error in results if error.bound == bound]:
            name = f"cycles when {bound}-bound, worst error"
            table.row(name, max(errors), "%", "simulated", at_most=target, note=spread(errors))
    table.row("BRAM36, worst error", max(abs(error.bram36) for error in results), "", "synthesised", at_most=0)
    table.row("DSP, worst error", max(abs(error.dsp) for error in results), "", "synthesised", at_most=0)
    for name, signed in [("LUT", [error.lut for error in results]), ("FF", [error.ff for error in results])]:
        errors = [abs(error) for error in signed]
        table.row(f"{name}, worst error", max(errors), "%", "synthesised", at_most=AREA_TARGET, note=spread(errors))


def explorations() -> None:
    table = Table("explore, within 70% of the board at 250 MHz")
    published = "pp --particles 2000000 --board 7v3"
    batch = "sw --score-only --board ku3 --queries 1024 --query-length 256 --targets 1000 --target-length 2048"
    slowest = 0.0

    def best(flags: str) -> tuple[float, float, str]:
        nonlocal slowest
        run = hdlgen("explore", *flags.split(), "--clock", 250, "--json")
        slowest = max(slowest, run.wall_seconds)
        design = json.loads(run.stdout)["designs"][0]
        return design["seconds"], design["updates_per_second"] / 1e9, " ".join(design["flags"])

    for name, flags, target in [("4096 bins", "", 35), ("1024 bins, 10 bits", "--bins 1024 --coord-bits 10", 15)]:
        seconds, _, design = best(f"{published} {flags}")
        table.row(f"2 million particles on 7v3, {name}", seconds, "s", "predicted", at_most=target, note=design)
    table.row("the same job by the method's authors, on a larger FPGA", 81.57, "s", "published")
    _, gcups, design = best(batch)
    table.row(
        "1,024 x 256 against 1,000 x 2,048 on ku3, score only", gcups, "GCUPS", "predicted", at_least=900, note=design
    )
    table.row("Vitis Genomics, on a larger U200", 267, "GCUPS", "published")
    best("sw --board 9h7 --matrix BLOSUM62 --gap 5 --queries 5000 --query-length 5000 --target-length 1000000")
    table.row("explore's own time, the slowest of four searches", slowest, "s", "measured", at_most=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--count", type=int, default=20, help="designs for each kernel")
    parser.add_argument("--kernel", choices=list(samples.KERNELS), action="append")
    arguments = parser.parse_args()
    explorations()
    for kernel in arguments.kernel or samples.KERNELS:
        accuracy(kernel, arguments.seed, arguments.count)


if __name__ == "__main__":
    main()
