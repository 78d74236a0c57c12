"""Measures how much of the generated Verilog the suite of `hdlgen sim` runs, with Verilator's line coverage.

A line counts as covered if each of its blocks and branches ran in some instance, the `else` that is not written too.
"""

import re
from collections import Counter

from testbench import designs, harness

LEAST_SHARE = 0.98


def line_numbers(ranges: str) -> set[int]:
    """Those of a list such as "3,7-9"."""
    ends = [[int(end) for end in part.split("-")] for part in ranges.split(",") if part]
    return {line for part in ends for line in range(part[0], part[-1] + 1)}


def read_counts(text: str) -> tuple[set[int], set[int]]:
    """The lines that have a counter, and those of them with a counter at zero."""
    counts: Counter[tuple[str, ...]] = Counter()
    for keys, count in re.findall(r"(?m)^C '(.*)' (\d+)$", text):
        point = dict(key.split("\2", 1) for key in keys.split("\1") if key)
        counts[point["l"], point.get("S", ""), point["n"], point["o"]] += int(count)
    lines = {point: line_numbers(point[0]) | line_numbers(point[1]) for point in counts}
    return set().union(*lines.values()), set().union(*(lines[point] for point in counts if counts[point] == 0))


def measure(design: str) -> str:
    counts = harness.workspace("coverage", design) / "coverage.dat"
    harness.run(harness.BINARY, "sim", *design.split(), "--coverage", counts)
    counted, missed = read_counts(counts.read_text())
    verilog = harness.generate(design)
    source = verilog.splitlines()
    for name, module in harness.modules_of(verilog).items():
        if "--core pairs" in design and name in designs.SHARED_PE:
            first, last = (verilog.count("\n", 0, at) + 1 for at in module.span())
            counted, missed = (lines - set(range(first, last)) for lines in (counted, missed))
    share = 1 - len(missed) / len(counted)
    report = f"{len(counted) - len(missed)} of {len(counted)} lines, {share:.1%}"
    report += "".join(f"\n      missed {line}: {source[line - 1].strip()}" for line in sorted(missed))
    if share < LEAST_SHARE:
        raise harness.Failure(f"under {LEAST_SHARE:.0%}: {report}")
    return report


if __name__ == "__main__":
    harness.main(measure, designs.ALL)
