"""`align --format sam` on real reads beside bwa mem: places, qualities, and the genotypes that bcftools calls."""

import gzip
import shutil
import tempfile
from pathlib import Path

from bench import common

SURE_QUALITY = 30
NEAR_LETTERS = 30
SURE_READS = 1000
NOT_PRIMARY = 0x900
REVERSE_OR_UNMAPPED = 0x14
CALL = (
    'samtools sort "$0" | bcftools mpileup -f "$1" - | bcftools call -mv | '
    "bcftools query -f '%POS %REF %ALT [%GT]\\n'"
)

Place = tuple[int, int, int]


def places(sam: str) -> dict[str, Place]:
    """Each read's strand, position and quality."""
    records = (line.split("\t") for line in sam.splitlines() if not line.startswith("@"))
    primary = (fields for fields in records if not int(fields[1]) & NOT_PRIMARY)
    return {
        name: (int(flag) & REVERSE_OR_UNMAPPED, int(at), int(quality)) for name, flag, _, at, quality, *_ in primary
    }


def percent_agreeing(sam: str, bwa: str) -> float:
    found = places(sam)
    sure = [(found[name], place) for name, place in places(bwa).items() if place[2] >= SURE_QUALITY][:SURE_READS]
    same = (it[0] == place[0] and abs(it[1] - place[1]) <= NEAR_LETTERS and it[2] >= SURE_QUALITY for it, place in sure)
    return 100 * sum(same) / len(sure)


def genotypes(sam: str, reference: Path) -> set[str]:
    path = reference.with_name("called.sam")
    path.write_text(sam)
    return set(common.run(["bash", "-o", "pipefail", "-c", CALL, path, reference]).stdout.splitlines())


def compare(reads: Path, reference: Path, title: str) -> None:
    table = common.Table(title)
    bwa = common.run(["bwa", "mem", reference, reads])
    theirs = genotypes(bwa.stdout, reference)
    table.row("bwa mem: time", bwa.cpu_seconds, "CPU s", "measured")
    table.row("bwa mem: genotypes", len(theirs), "", "measured")
    ours: list[common.Argument] = [common.BINARY, "align", reads, reference, "--format", "sam", "--engine", "model"]
    commands: dict[str, list[common.Argument]] = {
        "hdlgen": ours,
        "hdlgen --preset short-reads": [*ours, "--preset", "short-reads"],
        "minimap2 -x sr": ["minimap2", "-ax", "sr", reference, reads],
    }
    for name, command in commands.items():
        run = common.run(command)
        called = genotypes(run.stdout, reference)
        agreeing = percent_agreeing(run.stdout, bwa.stdout)
        table.row(f"{name}: placed as by bwa", agreeing, "%", "measured", at_least=97 if command is ours else None)
        table.row(f"{name}: genotypes that are bwa's", len(called & theirs), "", "measured")
        table.row(f"{name}: other genotypes", len(called - theirs), "", "measured")
        table.row(f"{name}: time", run.cpu_seconds, "CPU s", "measured")


def main() -> None:
    packed, genome = (common.shared(f"data/sequences/{name}") for name in ("lambda_reads_1.fq.gz", "lambda.fa"))
    if packed is None or genome is None:
        return
    with tempfile.TemporaryDirectory() as folder, gzip.open(packed, "rt") as file:
        reference, reads, lines = Path(folder, "lambda.fa"), Path(folder, "reads.fq"), file.readlines()
        shutil.copyfile(genome, reference)
        common.run(["bwa", "index", reference])
        for count in (1100, len(lines) // 4):
            reads.write_text("".join(lines[: 4 * count]))
            compare(reads, reference, f"{count:,} reads of phage lambda")


if __name__ == "__main__":
    main()
