"""The pair-distance kernel, from docs/pp-distance.md and the generated file's header."""

import itertools
import math
import random

from testbench.cocotb import shell_checks
from testbench.cocotb.host import HEADER, Host, Job, test

LANES, BINS, COORD_BITS, WEIGHT_BITS, MOMENTS = map(
    HEADER.constant, ["lanes", "bins", "coord_bits", "weight_bits", "moments"]
)
FIELD_BYTES = 2 if COORD_BITS <= 16 else 4
NUMBER_BYTES = 16 if MOMENTS or WEIGHT_BITS > 8 else 8
ENTRY_BYTES = NUMBER_BYTES * (1 + MOMENTS)
# Bins of this width leave the longest distances outside the first window.
SHIFT = COORD_BITS - int(math.log2(BINS))


def particles(count):
    half = 1 << (WEIGHT_BITS - 1)
    return [(*(random.getrandbits(COORD_BITS) for _ in "xyz"), random.randrange(-half, half)) for _ in range(count)]


def packed(numbers, size):
    return b"".join(number.to_bytes(size, "little", signed=number < 0) for number in numbers)


def job(a, b=None, bin_shift=SHIFT, first_bin=0):
    sets = {"set_a": a, "set_b": b or []}
    counts = {"count_a": len(a), "count_b": len(b or []), "two_sets": int(b is not None)}
    return Job(
        scalars={**counts, "bin_shift": bin_shift, "first_bin": first_bin},
        inputs={name: packed(itertools.chain(*each), FIELD_BYTES) for name, each in sets.items()},
        outputs={"histogram": (BINS + 1) * ENTRY_BYTES},
    )


async def check(host, a, b=None, bin_shift=SHIFT, first_bin=0):
    entries, outside = [[0, 0] for _ in range(BINS)], 0
    for p, q in itertools.combinations(a, 2) if b is None else itertools.product(a, b):
        d2 = sum((p[axis] - q[axis]) ** 2 for axis in range(3))
        index = (math.isqrt(d2) >> bin_shift) - first_bin
        if 0 <= index < BINS:
            entries[index][0] += p[3] * q[3]
            entries[index][1] += p[3] * q[3] * d2
        else:
            outside += 1
    expected = [packed(entry[: 1 + MOMENTS], NUMBER_BYTES) for entry in entries] + [packed([outside], ENTRY_BYTES)]
    found = (await host.run(job(a, b, bin_shift, first_bin)))["histogram"]
    for index, entry in enumerate(expected):
        assert found[index * ENTRY_BYTES :][:ENTRY_BYTES] == entry, f"entry {index}"


@test
async def histograms(dut):
    host = await Host.power_up(dut)
    await check(host, particles(4 * LANES + 9))
    await check(host, particles(LANES + 1), particles(70))
    await check(host, particles(15), bin_shift=SHIFT - 1, first_bin=BINS)
    await check(host, particles(1) * 12)


@test
async def empty_sets_first(dut):
    host = await Host.power_up(dut)
    await check(host, [])
    await check(host, particles(1), [])
    await check(host, particles(1), particles(1))


@test
async def registers_and_refusals(dut):
    host = await Host.power_up(dut)
    await shell_checks.registers(host, b"pp")
    refusals = [
        ("count_a", 16_777_217, "too_many_particles"),
        ("bin_shift", 32, "bad_bin_shift"),
        ("first_bin", BINS // 2, "bad_first_bin"),
    ]
    await shell_checks.refusals(host, job(particles(5)), refusals)
    assert await host.attempt(job([*particles(2), (0, 1 << COORD_BITS, 0, 1)])) == {"particle_out_of_range"}
    await check(host, particles(6))


@test
async def faults(dut):
    host = await Host.power_up(dut)
    await shell_checks.reset_in_mid_run(host, job(particles(60)))
    await check(host, particles(6))
    await shell_checks.bad_pointers(host, job(particles(5)), source="set_a", sink="histogram")
    await check(host, particles(6))
