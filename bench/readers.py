"""The readers: time and memory at a usual size and at ten times it, and how soon input past a limit is refused."""

import gzip
import itertools
import random
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import common

GOLD = common.ROOT / "examples" / "gold.xyz"
REFERENCE = common.ROOT / "examples" / "reference.fa"
FILE = "{}"
ROUNDS = 3
# Ten times the input may take this much more, which leaves room for noise and for a vector that has just doubled.
MOST_GROWTH = 15
CIF_TAGS = ["type_symbol", "label_atom_id", "label_comp_id", "auth_seq_id", "Cartn_x", "Cartn_y", "Cartn_z"]


def places(count: int) -> Iterator[tuple[int, str]]:
    """Numbered points in a cube, as dense as a protein's atoms, in the columns of a PDB file."""
    draw, edge = random.Random(1), (17 * count) ** (1 / 3)
    return ((index, "".join(f"{edge * draw.random():8.3f}" for _ in range(3))) for index in range(count))


def pdb(count: int) -> Iterable[str]:
    names = ["N ", "CA", "C ", "O ", "CB"]
    return (f"ATOM  {n % 100_000:5}  {names[n % 5]}  ALA A{n // 5 % 10_000:4}    {at}" for n, at in places(count))


def mmcif(count: int) -> Iterable[str]:
    rows = (f"C CA ALA {index} {at}" for index, at in places(count))
    return itertools.chain(["data_x", "loop_"], (f"_atom_site.{tag}" for tag in CIF_TAGS), rows)


def xyz(count: int) -> Iterable[str]:
    return itertools.chain([str(count), ""], (f"Au {at}" for _, at in places(count)))


def table(count: int) -> Iterable[str]:
    return (f"{at} {1 + index % 8}" for index, at in places(count))


def curve(count: int) -> Iterable[str]:
    return (f"{0.5 * (row + 1) / count:.6f} {1000 / (row + 1):.5f} 0.1" for row in range(count))


def fastq(count: int) -> Iterable[str]:
    return (f"@read{index}\n{'ACGTT' * 30}\n+\n{'I' * 150}" for index in range(count))


def fasta(count: int) -> Iterable[str]:
    return itertools.chain([">genome"], itertools.repeat("ACGTT" * 20, count // 100))


@dataclass(frozen=True)
class Reading:
    """A file with a bad last line is read to its end and then refused, which measures the reader alone."""

    name: str
    lines: Callable[[int], Iterable[str]]
    usual: int
    bad_line: str
    command: list[common.Argument]


READINGS = [
    Reading("PDB atoms", pdb, 100_000, "ATOM      1  N", ["histogram", FILE]),
    Reading("mmCIF atoms", mmcif, 100_000, "C CA", ["histogram", FILE]),
    Reading("XYZ atoms", xyz, 100_000, "Au 0", ["histogram", FILE]),
    Reading("rows of a table", table, 100_000, "0 0", ["histogram", FILE]),
    Reading("FASTQ reads of 150", fastq, 100_000, "@cut", ["align", FILE, REFERENCE]),
    Reading("letters of one FASTA record", fasta, 25_000_000, "?", ["align", REFERENCE, FILE]),
]


def write(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def refused(command: list[common.Argument], path: Path, cause: str) -> common.Run:
    run = common.run([common.BINARY, *(path if word == FILE else word for word in command)], code=1)
    if cause not in run.stderr:
        raise RuntimeError(f"{command} was refused for another cause than {cause!r}: {run.stderr}")
    return run


def growth(title: str, runs: list[common.Run], most_time: float = MOST_GROWTH) -> None:
    figures, (usual, large) = common.Table(title), runs
    for label, run in [("x1", usual), ("x10", large)]:
        figures.row(f"{label}: time", run.cpu_seconds, "CPU s", "measured")
        figures.row(f"{label}: peak memory", run.peak_mib, "MiB", "measured")
    figures.row("growth of time", large.cpu_seconds / usual.cpu_seconds, "times", "measured", at_most=most_time)
    figures.row("growth of memory", large.peak_mib / usual.peak_mib, "times", "measured", at_most=MOST_GROWTH)


def reading(work: Reading, usual: Path, large: Path) -> None:
    """The two sizes take turns and each keeps its best round, so that a busy machine treats them alike."""
    last_lines = {}
    for path, scale in [(usual, 1), (large, 10)]:
        with write(path, itertools.chain(work.lines(scale * work.usual), [work.bad_line])).open() as file:
            last_lines[path] = sum(1 for _ in file)
    rounds = [[refused(work.command, path, f":{line}: ") for path, line in last_lines.items()] for _ in range(ROUNDS)]
    best = [min(runs, key=lambda run: run.cpu_seconds) for runs in zip(*rounds, strict=True)]
    growth(f"reading {work.usual:,} {work.name}", best)


def whole_jobs(path: Path, other: Path) -> None:
    model = ["--engine", "model"]
    runs = [common.hdlgen("spectrum", write(path, pdb(atoms)), *model) for atoms in (5_000, 50_000)]
    growth("spectrum of 5,000 atoms in solution; ten times as many have 100 times the pairs", runs, 10 * MOST_GROWTH)
    write(path, pdb(1_000))
    runs = [
        common.hdlgen("spectrum", path, "--fit", write(other, curve(rows)), "--q-unit", "A", *model)
        for rows in (1_000, 10_000)
    ]
    growth("spectrum of 1,000 atoms, fitted to a curve of 1,000 rows", runs)


def limits(path: Path) -> None:
    figures = common.Table("input past a limit: time until it is refused")
    one_long_line = gzip.compress(b"1" * (1 << 20)) * 1024
    deep = b"a = " + b"[" * 500_000
    cases: list[tuple[str, bytes, list[common.Argument], str]] = [
        ("particles: a line of 1 GiB, gzipped", one_long_line, ["histogram", FILE], "limit"),
        ("XYZ: a count of 10^12", b"1000000000000\n\nC 0 0 0\n", ["histogram", FILE], "limit"),
        (
            "curve: 10 million rows",
            gzip.compress(b"1 1 1\n" * 100_000) * 100,
            ["spectrum", GOLD, "--fit", FILE],
            "limit",
        ),
        ("matrix: 1 GiB, gzipped", one_long_line, ["sw", "--gap", "1", "--matrix", FILE], "limit"),
        ("board: 1 GiB, gzipped", one_long_line, ["boards", FILE], "limit"),
        ("board: arrays 500,000 deep", deep, ["boards", FILE], "recurs"),
        ("design: 1 GiB, gzipped", one_long_line, ["pp", "--design", FILE], "limit"),
        ("design: arrays 500,000 deep", deep, ["pp", "--design", FILE], "recurs"),
    ]
    for name, contents, command, cause in cases:
        path.write_bytes(contents)
        figures.row(name, refused(command, path, cause).cpu_seconds, "CPU s", "measured", at_most=1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, other = Path(folder, "input"), Path(folder, "other")
        for work in READINGS:
            reading(work, path, other)
        whole_jobs(path, other)
        limits(path)


if __name__ == "__main__":
    main()
