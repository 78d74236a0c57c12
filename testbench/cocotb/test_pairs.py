"""The Smith-Waterman pairs core, from docs/pairs.md and the generated file's header."""

import random
import struct

from testbench.cocotb import shell_checks
from testbench.cocotb.host import HEADER, Host, Job, test

PES, LONGEST, ARRAYS = (HEADER.constant(name) for name in ("pes", "max_target", "arrays"))
IS_GLOBAL = HEADER.flag("--mode", "local") == "global"
OPEN, EXTEND = (int(HEADER.flag(flag, "1")) for flag in ("--gap-open", "--gap-extend"))
BITS = 8 if HEADER.flag("--matrix", "") else 4
NONE = (1 << BITS) - 1
WORDS = 32
# BLOSUM62's A, R, N and D, or --match 5 --mismatch 4.
BLOSUM = [[4, -1, -2, -2], [-1, 5, 0, -2], [-2, 0, 6, 1], [-2, -2, 1, 6]]
SCORES = BLOSUM if BITS == 8 else [[5 if i == j else -4 for j in range(4)] for i in range(4)]


def letters(count):
    return [random.randrange(4) for _ in range(count)]


def gap(length):
    return -OPEN - (length - 1) * EXTEND if length else 0


def best_score(query, target):
    """By the definition, with gaps of any length."""
    score = {}
    for i in range(len(target) + 1):
        for j in range(len(query) + 1):
            ways = [score[i - k, j] + gap(k) for k in range(1, i + 1)] + [
                score[i, j - k] + gap(k) for k in range(1, j + 1)
            ]
            ways += [score[i - 1, j - 1] + SCORES[query[j - 1]][target[i - 1]]] if i and j else []
            score[i, j] = max(ways + ([] if IS_GLOBAL and ways else [0]))
    return score[len(target), len(query)] if IS_GLOBAL else max(score.values())


def earned(query, target, column, row, runs):
    total = 0
    for kind, length in (divmod(run, 0x4000) for run in runs if run):
        column, row = column - length * (kind != 1), row - length * (kind != 3)
        total += sum(SCORES[query[column + k]][target[row + k]] for k in range(length)) if kind == 2 else gap(length)
    assert column >= 0 and row >= 0
    return total + gap(column + row) * IS_GLOBAL


def steps(query, target):
    length = max(len(query), len(target)) + 1
    padded = ((it + [NONE] * length)[:length] for it in (query, target))
    return b"".join((across << BITS | down).to_bytes(BITS // 4, "little") for across, down in zip(*padded, strict=True))


def job(lists):
    packed = [b"".join(steps(*pair) for pair in pairs) for pairs in lists]
    list_bytes, result_bytes = -(-max(map(len, packed)) // 64) * 64, 2 * WORDS * max(map(len, lists))
    return Job(
        scalars={"list_bytes": list_bytes, "result_bytes": result_bytes, "record_words": WORDS},
        inputs={"lists": b"".join(it.ljust(list_bytes, b"\xff") for it in packed)},
        outputs={"results": result_bytes * ARRAYS},
    )


def related():
    query = letters(random.randint(1, PES))
    cut = random.randrange(len(query))
    return query, (letters(random.randrange(4)) + query[:cut] + letters(random.randrange(3)) + query[cut:])[:LONGEST]


async def check(host, count=4):
    lists = [[related() for _ in range(count)] for _ in range(ARRAYS)]
    found = (await host.run(job(lists)))["results"]
    records = struct.iter_unpack(f"<iHH{WORDS - 4}H", found)
    for (query, target), (score, column, row, *runs) in zip(
        [it for pairs in lists for it in pairs], records, strict=True
    ):
        assert score == best_score(query, target) == earned(query, target, column, row, runs)


@test
async def records(dut):
    host = await Host.power_up(dut)
    await check(host, count=8)


@test
async def no_pairs_first(dut):
    host = await Host.power_up(dut)
    await check(host, count=0)
    await check(host)


@test
async def registers_and_refusals(dut):
    host = await Host.power_up(dut)
    await shell_checks.registers(host, b"sw")
    await shell_checks.refusals(host, job([[related()]] * ARRAYS), [("record_words", 4, "bad_sizes")])
    for pair, error in [
        (([NONE - 1], [0]), "bad_letter"),
        (([0], []), "bad_pair"),
        (([0] * (PES + 1), [0]), "pair_too_long"),
    ]:
        assert await host.attempt(job([[pair]] * ARRAYS)) == {error}
    await check(host)


@test
async def faults(dut):
    host = await Host.power_up(dut)
    work = job([[related() for _ in range(4)]] * ARRAYS)
    await shell_checks.reset_in_mid_run(host, work)
    await check(host)
    await shell_checks.bad_pointers(host, work, source="lists", sink="results")
    await check(host)
