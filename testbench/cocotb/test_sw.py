"""The Smith-Waterman kernel, from docs/smith-waterman.md and the generated file's header."""

import math
import random
import re
import struct
from dataclasses import replace

from parasail import Matrix

from testbench.cocotb import shell_checks
from testbench.cocotb.host import HEADER, Host, Job, padded, test

PES, MAX_QUERY, ARRAYS = map(HEADER.constant, ["pes", "max_query", "arrays"])
MODE = ["local", "global", "semi-global"][HEADER.constant("mode")]
ALPHABET = re.findall(r"its place in (\S+),", HEADER.registers["queries"].description)[0]
OPEN, EXTEND = (int(HEADER.flag(flag, HEADER.flag("--gap", "1"))) for flag in ["--gap-open", "--gap-extend"])
MATRIX = Matrix(HEADER.flag("--matrix", "").lower()) if "--matrix" in HEADER.command else None
END = 0xFF
STOP, UP, DIAGONAL, LEFT = range(4)


def power_of_two(least):
    return 1 << (least - 1).bit_length()


SLOTS = power_of_two(ARRAYS)
PORTS = sum(name.startswith("directions") for name in HEADER.registers)
DIRECTION_BITS = 2 if OPEN == EXTEND else 4
SHARE = math.ceil(ARRAYS * PES / max(PORTS, 1))
WORD_BYTES = power_of_two(max(8, SHARE * DIRECTION_BITS)) // 8


def score(a, b):
    if MATRIX:
        return int(MATRIX.matrix[MATRIX.mapper[ord(a)], MATRIX.mapper[ord(b)]])
    return int(HEADER.flag("--match", "2")) if a == b != "N" else -int(HEADER.flag("--mismatch", "1"))


def gap(length):
    return -OPEN - (length - 1) * EXTEND if length else 0


def align(query, target):
    """The result, and the direction of each (row, column)."""
    if not query:
        return (0, 0, 0), {}
    h = {(0, j): 0 if MODE == "local" else gap(j) for j in range(len(query) + 1)}
    h |= {(i, 0): gap(i) if MODE == "global" else 0 for i in range(len(target) + 1)}
    up, left, directions = {}, {}, {}
    for i, row_letter in enumerate(target, 1):
        for j, column_letter in enumerate(query, 1):
            up[i, j] = max(h[i - 1, j] - OPEN, up.get((i - 1, j), -math.inf) - EXTEND)
            left[i, j] = max(h[i, j - 1] - OPEN, left.get((i, j - 1), -math.inf) - EXTEND)
            offers = {STOP: 0} if MODE == "local" else {}
            offers |= {DIAGONAL: h[i - 1, j - 1] + score(column_letter, row_letter), UP: up[i, j], LEFT: left[i, j]}
            source = max(offers, key=offers.get)
            h[i, j] = offers[source]
            up_continues, left_continues = (each[i, j] - EXTEND > h[i, j] - OPEN for each in [up, left])
            directions[i, j] = source | up_continues << 2 | left_continues << 3
    ends = {
        "local": sorted(h),
        "global": [(len(target), len(query))],
        "semi-global": [(i, len(query)) for i in range(1, len(target) + 1) or [0]],
    }
    row, column = max(ends[MODE], key=h.get)
    return (h[row, column], column, row), directions


def codes(sequence):
    return bytes(map(ALPHABET.index, sequence))


def stripe_bytes(target_bytes):
    return padded((target_bytes + PES) * WORD_BYTES)


def job(queries, targets, directions=True):
    length = max(map(len, queries))
    interleaved = bytearray([END] * SLOTS * length)
    for array, query in enumerate(queries):
        interleaved[array : SLOTS * len(query) : SLOTS] = codes(query)
    stream = b"".join(codes(target) + bytes([END]) for target in targets)
    outputs = {"results": 16 * SLOTS * len(targets)}
    if length > PES:
        outputs["borders"] = len(stream) * int(re.findall(r"(\d+) x", HEADER.registers["borders"].description)[0])
    if directions:
        stripes = max(1, math.ceil(length / PES))
        outputs |= {f"directions{port}": stripes * stripe_bytes(len(stream)) for port in range(PORTS)}
    scalars = {"query_length": length, "target_bytes": len(stream), "target_count": len(targets)}
    scalars["write_directions"] = int(directions and PORTS > 0)
    return Job(scalars, {"queries": bytes(interleaved), "targets": stream}, outputs)


async def check(host, queries, targets, directions=True):
    work = job(queries, targets, directions)
    found = await host.run(work)
    first_byte, stride = 0, stripe_bytes(work.scalars["target_bytes"])
    for number, target in enumerate(targets):
        for array, query in enumerate(queries):
            result, cells = align(query, target)
            entry = struct.unpack_from("<iIII", found["results"], 16 * (SLOTS * number + array))
            assert entry == (*result, 0), f"{query} against {target}"
            for (row, column), direction in cells.items() if work.scalars["write_directions"] else []:
                stripe, pe = divmod(column - 1, PES)
                port, place = divmod(PES * array + pe, SHARE)
                at = stripe * stride + (first_byte + row - 1 + pe) * WORD_BYTES
                word = int.from_bytes(found[f"directions{port}"][at : at + WORD_BYTES], "little")
                bits = (word >> place * DIRECTION_BITS) % (1 << DIRECTION_BITS)
                assert bits == direction, f"{query} against {target}, row {row}, column {column}"
        first_byte += len(target) + 1


def letters(length):
    return "".join(random.choices(ALPHABET, k=length))


def batch(query_length, target_lengths):
    """A query for each array, and targets made of pieces of them."""
    queries = [letters(query_length), *(letters(random.randint(0, query_length)) for _ in range(ARRAYS - 1))]

    def target(length):
        pieces = (random.choice(queries)[random.randint(0, query_length) :] + letters(1) for _ in range(length))
        return "".join(pieces)[:length]

    return queries, [target(length) for length in target_lengths]


@test
async def alignments(dut):
    host = await Host.power_up(dut)
    await check(host, *batch(MAX_QUERY, [40, 0, 1, 25]))
    await check(host, *batch(PES, [70, 3]))
    await check(host, *batch(min(PES + 1, MAX_QUERY), [2] * 20), directions=False)


@test
async def empty_sequences_first(dut):
    host = await Host.power_up(dut)
    await check(host, *batch(0, [5]))
    await check(host, *batch(1, []))
    await check(host, *batch(1, [0, 6]))


@test
async def a_short_query_first(dut):
    host = await Host.power_up(dut)
    await check(host, *batch(1, [1]))


@test
async def registers_and_refusals(dut):
    host = await Host.power_up(dut)
    await shell_checks.registers(host, b"sw")
    good = job(*batch(PES, [4, 5]))
    refusals = [("query_length", MAX_QUERY + 1, "query_too_long"), ("target_bytes", 1 << 31, "targets_too_long")]
    refusals += [("target_count", 12, "wrong_target_count")]
    refusals += [] if PORTS else [("write_directions", 1, "no_directions")]
    await shell_checks.refusals(host, good, refusals)
    assert await host.attempt(replace(good, scalars=good.scalars | {"target_count": 1})) == {"wrong_target_count"}
    spoilt = bytes([len(ALPHABET)]) + good.inputs["targets"][1:]
    assert await host.attempt(replace(good, inputs=good.inputs | {"targets": spoilt})) == {"bad_letter"}
    await check(host, *batch(PES, [9]))


@test
async def faults(dut):
    host = await Host.power_up(dut)
    await shell_checks.reset_in_mid_run(host, job(*batch(MAX_QUERY, [300])))
    await check(host, *batch(PES, [9]))
    await shell_checks.bad_pointers(host, job(*batch(PES, [9])), source="targets", sink="results")
    await check(host, *batch(PES, [9]))
