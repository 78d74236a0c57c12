"""The Smith-Waterman filter, from docs/filter.md and the generated file's header."""

import random

from testbench.cocotb import shell_checks
from testbench.cocotb.host import HEADER, Host, Job, test

SEGMENTS = HEADER.constant("pes") // 16
END = 0xFF
MATCH, MISMATCH, OPEN, EXTEND = 5, -4, 3, 1


def bases(count):
    return [random.randrange(4) for _ in range(count)]


def highest_pair(query, target):
    score, gap, highest = {}, {}, 0
    for i, down in enumerate(target):
        for j, across in enumerate(query):
            pair = score.get((i - 1, j - 1), 0) + (MATCH if across == down else MISMATCH)
            best = max(0, pair, gap.get((i - 1, j), 0), gap.get((i, j - 1), 0))
            gap[i, j], score[i, j] = best - EXTEND, max(0, pair, best - OPEN)
            highest = max(highest, pair)
    return highest


def profile(queries, limit):
    lines = []
    for query in queries:
        for start in range(0, len(query), 16):
            letters = query[start : start + 16]
            lines += [[-(MATCH if it == code else MISMATCH) % 256 for it in letters] for code in range(31)]
            lines.append([OPEN, EXTEND, limit, start == 0] + [0] * 12)
    return b"".join(map(bytes, lines))


def job(queries, targets, limit):
    stream = b"".join(bytes([*target, END]) for target in targets)
    return Job(
        scalars={"target_bytes": len(stream), "target_count": len(targets)},
        inputs={"profile": profile(queries, limit), "targets": stream},
        outputs={"marks": 2 * len(targets)},
    )


def two_queries():
    return [bases(16 * (SEGMENTS - 1)), bases(16)]


async def check(host, count=14, limit=34):
    queries = two_queries()
    cut = (random.choice(queries)[random.randrange(12) :][: random.randrange(24)] for _ in range(count))
    targets = [part[:5] + bases(random.randrange(3)) + part[5:] for part in cut]
    found = (await host.run(job(queries, targets, limit)))["marks"]
    prefixes = [query[:end] for query in queries for end in range(16, len(query) + 1, 16)]
    words = [sum((highest_pair(it, target) > limit) << bit for bit, it in enumerate(prefixes)) for target in targets]
    assert found == b"".join(word.to_bytes(2, "little") for word in words)


@test
async def marks(dut):
    host = await Host.power_up(dut)
    await check(host)
    await check(host, limit=63)


@test
async def no_targets_first(dut):
    host = await Host.power_up(dut)
    await check(host, count=0)
    await check(host, limit=0)


@test
async def registers_and_refusals(dut):
    host = await Host.power_up(dut)
    await shell_checks.registers(host, b"sw")
    work = job(two_queries(), [bases(3)], 9)
    await shell_checks.refusals(host, work, [("target_count", 5, "wrong_target_count")])
    assert await host.attempt(job(two_queries(), [[1, 31]], 9)) == {"bad_letter"}
    assert await host.attempt(job(two_queries(), [[1, END]], 9)) == {"wrong_target_count"}
    await check(host)


@test
async def faults(dut):
    host = await Host.power_up(dut)
    work = job(two_queries(), [bases(30)] * 3, 9)
    await shell_checks.reset_in_mid_run(host, work)
    await check(host)
    await shell_checks.bad_pointers(host, work, source="targets", sink="marks")
    await check(host)
