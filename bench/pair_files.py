"""Seeded pairs for `bench.pairs`, cut from a real genome."""

import random
from pathlib import Path

BASES = "ACGT"


def with_errors(letters: str, rate: float, longest_gap: int, draw: random.Random) -> str:
    """Errors are substitutions, insertions and deletions alike. One gap in 50 is of any length up to the longest."""
    parts, at = [], 0
    while at < len(letters):
        kept = int(draw.expovariate(rate))
        parts.append(letters[at : at + kept])
        kind, length = draw.randrange(3), draw.randint(1, longest_gap) if draw.random() < 0.02 else 1
        at += kept + [1, 0, length][kind]
        if at < len(letters) and kind < 2:
            parts.append(draw.choice(BASES.replace(letters[at - 1], "")) if kind == 0 else random_letters(length, draw))
    return "".join(parts)


def random_letters(count: int, draw: random.Random) -> str:
    return "".join(draw.choices(BASES, k=count))


def short_pairs(folder: Path, genome: str, count: int, copies: int = 1) -> list[Path]:
    """Reads of 150 with 1% errors, the 250 letters around each, their PAF and the genome. Copies differ in name."""
    draw = random.Random(1)
    starts = [draw.randrange(len(genome) - 250) for _ in range(count)]
    pairs = [(with_errors(genome[at + 50 : at + 250], 0.01, 5, draw)[:150], at) for at in starts] * copies
    place = f"150\t0\t150\t+\tgenome\t{len(genome)}"
    texts = {
        "reads.fq": (f"@read.{n} length=150\n{read}\n+\n{'I' * 150}\n" for n, (read, _) in enumerate(pairs)),
        "windows.fa": (f">window.{n}\n{genome[at : at + 250]}\n" for n, (_, at) in enumerate(pairs)),
        "reads.paf": (f"read.{n}\t{place}\t{at + 50}\t{at + 200}\t0\t0\t60\n" for n, (_, at) in enumerate(pairs)),
        "genome.fa": (f">genome\n{genome}\n",),
    }
    return written({folder / name: "".join(lines) for name, lines in texts.items()})


def long_pairs(folder: Path, genome: str, count: int) -> list[Path]:
    """Reads of about 10,000 with 10% errors and gaps of up to 30, what they were made from, and the PAF of that."""
    draw, reads, targets, lines = random.Random(2), [], [], []
    for number in range(count):
        start = draw.randrange(len(genome) - 10_000)
        target = genome[start : start + 10_000]
        read = with_errors(target, 0.1, 30, draw)
        reads.append(f">r{number}\n{read}\n")
        targets.append(f">t{number}\n{target}\n")
        lines.append(f"r{number}\t{len(read)}\t0\t{len(read)}\t+\tt{number}\t10000\t0\t10000\t0\t0\t60\n")
    texts = zip(["long.fa", "sources.fa", "long.paf"], [reads, targets, lines], strict=True)
    return written({folder / name: "".join(text) for name, text in texts})


def written(texts: dict[Path, str]) -> list[Path]:
    for path, text in texts.items():
        path.write_text(text)
    return list(texts)
