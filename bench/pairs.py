"""The pairs core and `align` on lists of pairs. Arguments choose parts."""

import json
import re
import struct
import sys
import tempfile
import time
from pathlib import Path

from bench import common
from bench.common import Table, hdlgen, report
from bench.pair_files import long_pairs, short_pairs
from bench.search import ONE_THREAD, columns, unpack
from bench.sw import area_of, clock_of
from testbench.cocotb.header import Header

SHORT = ["--preset", "short-reads"]
CORE = "--core pairs --preset short-reads --pes 160"
# The pairs in one job, and the words of their records.
JOB, RECORD = 16_384, 28


def genome() -> str:
    return unpack("lambda.fa.gz")[0]


def area(_: Path) -> None:
    """Of one array with the shell, since Yosys needs half an hour for two."""
    whole = area_of(CORE)
    note = f"{whole['lut'] / 160:.1f} for each PE; {whole['ff']:,} FFs, {whole['bram36']:g} BRAM36"
    table = Table("pairs: area, whole kernel")
    table.row("160 PEs", whole["lut"], "LUTs", "synthesised", at_most=110 * 160, note=note)


def clock(_: Path) -> None:
    mhz = clock_of(f"{CORE} --axi-width 64")
    Table("pairs: ECP5 clock, whole kernel").row("160 PEs", mhz, "MHz", "synthesised", at_least=135)


def busy(folder: Path) -> None:
    table = Table("2,000 pairs of 150 and 250")
    flags: list[common.Argument] = [*short_pairs(folder, genome(), 2000)[:2], "--pairwise", *SHORT]
    simulated, predicted = report("align", *flags), report("estimate", "sw", *flags)
    table.row("Cycles with a target letter", 100 * 2000 * 250 / simulated["cycles"], "%", "simulated", at_least=88)
    error = 100 * abs(predicted["cycles"] / simulated["cycles"] - 1)
    table.row("estimate against Verilator", error, "%", "simulated", at_most=3)


def boards(_: Path) -> None:
    table = Table("Pairs a second within 70% of the board at 250 MHz, from total_seconds")
    short = "--preset short-reads --query-length 150 --target-length 250 --queries 100000000"
    long = "--preset dna --heuristic --query-length 10000 --target-length 10000 --queries 1000000"
    for name, flags, least in [
        ("150 and 250, ku3", short, 8e6),
        ("The same with --core scan", f"{short} --core scan", None),
        ("10,000 in tiles, ku3", long, 5e4),
        ("10,000 in tiles, u250", f"{long} --board u250", None),
    ]:
        best = report("explore", "sw", "--pairwise", *flags.split())["designs"][0]
        kernel = best["pairs_per_second"] * best["total_seconds"] / best["seconds"]
        note = f"{' '.join(best['flags'][:6])}; kernel {kernel:,.0f}; fed by {best['feeding_cores']} cores"
        table.row(name, best["pairs_per_second"], "pairs/s", "predicted", at_least=least, note=note)


def record(hit: list[str]) -> bytes:
    """What the core would write for a line of the table."""
    runs: list[int] = []
    for length, operation in re.findall(r"(\d+)(\D)", hit[7])[::-1]:
        kind = {"D": 0x4000, "I": 0xC000}.get(operation, 0x8000)
        runs.append(int(length) + (runs.pop() if runs and runs[-1] & 0xC000 == kind else kind))
    return struct.pack(f"<iHH{len(runs)}H", int(hit[2]), int(hit[4]), int(hit[6]), *runs).ljust(2 * RECORD, b"\0")


def replaying_card(folder: Path, hits: list[list[str]]) -> dict[str, str]:
    """The files of the card `folder/card`, and the environment in which it answers every job with these hits."""
    registers = bytearray(struct.pack("<I", 4).ljust(4096, b"\0"))
    for register in Header(hdlgen("sw", *CORE.split()).stdout).registers.values():
        if register.constant is not None:
            struct.pack_into("<I", registers, register.offset, register.constant)
    (folder / "card_user").write_bytes(registers)
    (folder / "card_h2c_0").symlink_to("/dev/null")
    (folder / "card_c2h_0").write_bytes(b"".join(map(record, hits)))
    common.run(["cc", "-shared", "-fPIC", "-O2", Path(__file__).with_name("replay.c"), "-o", folder / "replay.so"])
    return {"LD_PRELOAD": str(folder / "replay.so"), "REPLAYED": str(folder / "card_c2h_0")}


def host(folder: Path) -> None:
    table, copies = Table("The host's share, on a stand-in for a card that takes no time; the best of three"), 64
    few = short_pairs(folder, genome(), JOB)[:2]
    hits = columns(hdlgen("align", *few, "--pairwise", *SHORT, "--engine", "model").stdout)[1:]
    reads, windows, paf, reference = short_pairs(folder, genome(), JOB, copies)
    card, out = replaying_card(folder, hits), folder / "out"
    jobs: list[tuple[str, list[common.Argument], float | None]] = [
        ("--candidates, as SAM", [reference, "--candidates", paf, "--format", "sam"], None),
        ("--candidates", [reference, "--candidates", paf], None),
        ("--pairwise", [windows, "--pairwise"], 1.5e6),
    ]
    for name, flags, least in jobs:
        command = ["align", reads, *flags, *CORE.split(), "--device", folder / "card", "--threads", 1, "-o", out]
        best = min((hdlgen(*command, env=card) for _ in range(3)), key=lambda run: run.cpu_seconds)
        note = f"{best.peak_mib:.0f} MiB"
        table.row(name, JOB * copies / best.cpu_seconds, "pairs/CPU s", "measured", at_least=least, note=note)
    if [hit[2:] for hit in columns(out.read_text())[-JOB:]] != [hit[2:] for hit in hits]:
        raise RuntimeError("the replayed hits are not the model's")


def model(folder: Path) -> None:
    import parasail

    table, (reads, windows, *_) = (
        Table("100,000 such pairs with CIGARs, one thread"),
        short_pairs(folder, genome(), 100_000),
    )
    ours = hdlgen("align", reads, windows, "--pairwise", *SHORT, *ONE_THREAD)
    table.row("hdlgen --engine model, with the files", 1e5 / ours.cpu_seconds, "pairs/s", "measured")
    pairs = list(zip(reads.read_text().split("\n")[1::4], windows.read_text().split("\n")[1::2], strict=True))
    matrix, times = parasail.matrix_create("ACGT", 1, -4), []
    for name in ["sw_trace_scan_16", "sw_trace_striped_16"]:
        began, align = time.process_time(), getattr(parasail, name)
        scores = [found.score for found in (align(*pair, 7, 1, matrix) for pair in pairs) if found.cigar.decode]
        times.append(time.process_time() - began)
        if scores != [int(hit[2]) for hit in columns(ours.stdout)[1:]]:
            raise RuntimeError(f"the scores are not those of {name}")
        table.row(f"parasail, {name}", 1e5 / times[-1], "pairs/s", "measured")
    table.row("hdlgen over the faster", min(times) / ours.cpu_seconds, "times", "measured", at_least=3)


def scores_of(*flags: common.Argument) -> list[int]:
    return [hit["score"] for hit in report("align", *flags)["alignments"]]


def row_of_misses(table: Table, name: str, exact: list[int], tiled: list[int]) -> None:
    losses = [100 * (best - own) / abs(best) for best, own in zip(exact, tiled, strict=True)]
    note = f"{sum(loss != 0 for loss in losses)} of {len(losses)} miss the optimum"
    table.row(name, max(losses), "%", "measured", at_most=0.5, note=note)


def tiles(folder: Path) -> None:
    table = Table("Pairs of 10,000 with 10% errors and gaps of up to 30: the worst loss of score in tiles")
    reads, sources, paf = long_pairs(folder, genome(), 500)
    for mode, listing in [("global", ["--pairwise"]), ("local", ["--candidates", str(paf)])]:
        flags: list[common.Argument] = [
            reads,
            sources,
            *listing,
            "--preset",
            "dna",
            "--mode",
            mode,
            "--engine",
            "model",
        ]
        tiled = report("align", *flags, "--heuristic")
        row_of_misses(table, mode, scores_of(*flags, "--score-only"), [hit["score"] for hit in tiled["alignments"]])
        predicted = report("estimate", "sw", *flags[:-2], "--heuristic")
        table.row(
            "Cells, over those that estimate counts", tiled["updates"] / predicted["updates"], "times", "measured"
        )


def mapped(folder: Path) -> None:
    table = Table("minimap2's candidates on the simulated core, beside minimap2 -a under the same costs")
    reference = common.shared("data/sequences/lambda.fa") or sys.exit()
    for name, preset, scores, costs in [
        ("lambda_reads_1.fq.gz", "sr", "short-reads", "-A1 -B4 -O6,6 -E1,1 --score-N 4"),
        ("lambda_long_reads.fastq", "map-ont", "dna", "-A2 -B3 -O5,5 -E2,2 --score-N 3"),
    ]:
        reads, paf, sam, stats = reference.with_name(name), folder / "hits.paf", folder / "hits.sam", folder / "stats"
        paf.write_text(common.run(["minimap2", "-x", preset, reference, reads]).stdout)
        flags: list[common.Argument] = [reads, reference, "--candidates", paf, "--preset", scores]
        hdlgen("align", *flags, "--heuristic", "--format", "sam", "-o", sam, "--stats", stats)
        theirs = common.run(["minimap2", "-ax", preset, *costs.split(), reference, reads]).stdout
        (folder / "theirs.sam").write_text(theirs)
        ours = primary_scores(sam)
        # minimap2's quick path for short reads gives an N a point, whatever --score-N says.
        other = primary_scores(folder / "theirs.sam", "	nn:i:0")
        signs = [(ours[read] > score) - (ours[read] < score) for read, score in other.items() if read in ours]
        on_host = json.loads(stats.read_text())["host_pairs"]
        note = f"{signs.count(1)} higher, {signs.count(-1)} lower; {on_host} aligned on the host"
        table.row(f"{name}: equal scores", signs.count(0), "", "simulated", note=note)
        flags += ["--engine", "model"]
        row_of_misses(table, "Worst loss in tiles", scores_of(*flags), scores_of(*flags, "--heuristic"))
        cells = report("align", *flags, "--heuristic")["updates"] / report("align", *flags)["updates"]
        table.row("Cells, of those without tiles", 100 * cells, "%", "measured")


def primary_scores(sam: Path, next_tag: str = "") -> dict[str, int]:
    lines = common.run(["samtools", "view", "-F", "0x904", sam]).stdout
    return {name: int(score) for name, score in re.findall(rf"(?m)^(\S+).*\tAS:i:(-?\d+){next_tag}", lines)}


PARTS = {part.__name__: part for part in (area, clock, busy, boards, host, model, tiles, mapped)}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[chosen](Path(scratch))
