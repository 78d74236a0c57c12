"""Compares what `hdlgen intensity` counts in HLS kernels with what they do when they run."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from testbench import harness
from testbench.counts import oracle, syntax

OPERATIONS = ["arithmetic", "comparison", "indexing"]
BYTES = ["bytes_read", "bytes_written", "stream_bytes_read", "stream_bytes_written"]


@dataclass(frozen=True)
class Kernel:
    name: str
    scalars: Mapping[str, int] = field(default_factory=dict)
    branches_on_data: bool = False
    folder: str = "tests/intensity/kernels"
    # Changes to the text that hdlgen sees, each with a count that must then disagree.
    damages: tuple[tuple[str, str, str], ...] = ()

    def __str__(self) -> str:
        return self.name


DIRECTIONS = "Smith-Waterman directions"
KERNELS = [
    Kernel("sw_systolic", branches_on_data=True, folder="examples/intensity"),
    Kernel("sw_buffered", branches_on_data=True, folder="examples/intensity"),
    Kernel("adder_tree", {"rows": 9}),
    Kernel("mixer", {"samples": 50}),
    Kernel("ring_delay", {"samples": 75, "lag": 11}),
    Kernel("repack", {"words": 7}),
    Kernel(
        "packet_sums",
        {"packets": 5, "beats": 12},
        damages=(
            ("sum += value", "sum = value", "arithmetic"),
            ("beat == beats - 1", "beats - 1", "comparison"),
            ("sums[packet]", "sums[packet][0]", "indexing"),
            ("const ap_uint<24> *keys", "const ap_uint<16> *keys", "bytes_read"),
            ("ap_uint<40> *sums", "ap_uint<32> *sums", "bytes_written"),
            ("ap_axiu<32,", "ap_axiu<64,", "stream_bytes_read"),
            ("out << flit;", "", "stream_bytes_written"),
        ),
    ),
    Kernel("vector_norms", {"rows": 6}),
    Kernel("tile_transpose", {"tiles": 3}),
    Kernel("particles", {"count": 13}),
    Kernel("edges", {"height": 9}, branches_on_data=True),
    Kernel(
        "top_scores",
        {"count": 200},
        branches_on_data=True,
        damages=(("k < count", "k < count / 16", "operations"), ("k < count", "k < count * 16", "operations")),
    ),
]


def predict(file: Path, kernel: Kernel) -> list[Counter[str]]:
    """hdlgen's best and worst case."""
    flags = [f"--param={name}={value}" for name, value in kernel.scalars.items()]
    report = json.loads(harness.run(harness.BINARY, "intensity", file, "--json", *flags))
    cases = []
    for case in report["best"], report["worst"]:
        counts = Counter({key: case[key] for key in OPERATIONS + BYTES})
        for port in case["arrays"] + case["streams"]:
            counts.update({f"{port['name']}.{key}": port[key] for key in ("bytes_read", "bytes_written")})
        cases.append(counts)
    return cases


def operations(counts: Counter[str]) -> int:
    return sum(counts[key] for key in OPERATIONS)


def disagreements(kernel: Kernel, ran: Counter[str], best: Counter[str], worst: Counter[str]) -> dict[str, str]:
    keys = sorted({*ran, *best, *worst})
    if kernel.branches_on_data:
        keys = [key for key in keys if key not in OPERATIONS and best[key] == worst[key]]
    rows = {key: (ran[key], best[key], worst[key]) for key in keys if not ran[key] == best[key] == worst[key]}
    if not operations(best) <= operations(ran) <= operations(worst):
        rows["operations"] = operations(ran), operations(best), operations(worst)
    return {key: "{:,} in the run, {:,} to {:,} by hdlgen".format(*row) for key, row in rows.items()}


def check_counts(kernel: Kernel, folder: Path) -> str:
    file = harness.ROOT / kernel.folder / f"{kernel}.cpp"
    runs = oracle.count(file, kernel.scalars, folder)
    best, worst = predict(file, kernel)
    for data, ran in runs.items():
        if found := disagreements(kernel, ran, best, worst):
            raise harness.Failure(f"on {data}" + "".join(f"\n  {key}: {text}" for key, text in found.items()))
    ran = runs["random bytes"]
    for old, new, key in kernel.damages:
        (folder / file.name).write_text(file.read_text().replace(old, new))
        if key not in disagreements(kernel, ran, *predict(folder / file.name, kernel)):
            raise harness.Failure(f"`{new}` in place of `{old}` went unnoticed in {key}")
    bounds = f" (within {operations(best):,} to {operations(worst):,})" if kernel.branches_on_data else ""
    return f"{operations(ran):,} operations{bounds} and {sum(ran[key] for key in BYTES):,} bytes"


def check_directions(folder: Path) -> str:
    for name in "sw_buffered", "sw_systolic":
        source = oracle.enclosed(harness.ROOT / "examples/intensity" / f"{name}.cpp")
        (folder / f"{name}.h").write_text(source.replace(syntax.NAMESPACE, name.removeprefix("sw_")))
    harness.run(*oracle.COMPILER, "-I.", Path(__file__).parent / "directions.cpp", "-o", "directions", cwd=folder)
    return harness.run(folder / "directions").strip()


def check(subject: Kernel | str) -> str:
    folder = harness.workspace("counts", str(subject))
    return check_counts(subject, folder) if isinstance(subject, Kernel) else check_directions(folder)


if __name__ == "__main__":
    subjects: list[Kernel | str] = [DIRECTIONS, *KERNELS]
    harness.main(check, subjects)
