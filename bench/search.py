"""A protein search with `align --engine model` on one thread, beside parasail and pyopal, whose scores it must have."""

import gzip
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import common
from bench.align import read_fasta, write_fasta

# The peers take minutes for all the queries.
EVERY = 25
LEAST_SCORE = 60
GAP_OPEN, GAP_EXTEND = 12, 1


def unpack(path: Path) -> list[str]:
    records = gzip.decompress(path.read_bytes()).decode().split("\n>")
    return ["".join(record.splitlines()[1:]) for record in records]


def with_parasail(queries: list[str], targets: list[str]) -> list[list[int]]:
    import parasail

    profiles = (parasail.profile_create_sat(query, parasail.blosum62) for query in queries)
    scan = parasail.sw_striped_profile_sat
    return [[scan(profile, target, GAP_OPEN, GAP_EXTEND).score for target in targets] for profile in profiles]


def with_pyopal(queries: list[str], targets: list[str]) -> list[list[int]]:
    import pyopal

    aligner, database = pyopal.Aligner("BLOSUM62", gap_open=GAP_OPEN, gap_extend=GAP_EXTEND), pyopal.Database(targets)
    return [[found.score for found in aligner.align(query, database, overflow="simple")] for query in queries]


PEERS: dict[str, Callable[[list[str], list[str]], list[list[int]]]] = {"parasail": with_parasail, "pyopal": with_pyopal}


def peer(name: str, queries: str, targets: str) -> None:
    """Prints the hits. It runs as a process of its own, to be measured as hdlgen is."""
    rows = enumerate(PEERS[name](list(read_fasta(queries)), list(read_fasta(targets))))
    print(json.dumps([[f"s{q}", f"s{t}", str(it)] for q, row in rows for t, it in enumerate(row) if it >= LEAST_SCORE]))


def main() -> None:
    files = [common.shared(f"data/sequences/uniprot_{name}.fa.gz") for name in ["queries_500", "20000"]]
    if not (files[0] and files[1]):
        return
    queries, targets = unpack(files[0])[::EVERY], unpack(files[1])
    cells = sum(map(len, queries)) * sum(map(len, targets))
    table = common.Table(
        f"{len(queries)} UniProt queries against {len(targets):,}, scores from {LEAST_SCORE}, one thread"
    )
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "queries.fa"), Path(folder, "targets.fa")]
        for path, sequences in zip(paths, [queries, targets], strict=True):
            write_fasta(path, sequences)
        flags = f"--preset protein --score-only --min-score {LEAST_SCORE} --engine model --threads 1"
        ours = common.hdlgen("align", *paths, *flags.split())
        hits = [line.split("\t")[:3] for line in ours.stdout.splitlines()[1:]]
        table.row("hdlgen", cells / ours.cpu_seconds / 1e9, "GCUPS", "measured", note=f"{len(hits):,} hits")
        for name in PEERS:
            theirs = common.run([sys.executable, "-m", __spec__.name, name, *paths])
            if json.loads(theirs.stdout) != hits:
                raise RuntimeError(f"the hits are not {name}'s")
            table.row(name, cells / theirs.cpu_seconds / 1e9, "GCUPS", "measured")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        peer(*sys.argv[1:])
    else:
        main()
