"""The tiled pair-distance core, from docs/tiled.md and the generated file's header."""

import math
import random

from testbench.cocotb import shell_checks
from testbench.cocotb.host import HEADER, Host, Job, test

LANES, ARRAYS, PORTS, BINS, WINDOW, COORD_BITS = map(
    HEADER.constant, ["lanes", "arrays", "ports", "bins", "window", "coord_bits"]
)
BIN_WIDTH = (1 << COORD_BITS) // BINS
HOLD, HOLD_AND_PAIR, PASS = 1, 2, 3


def cloud(count, bins_along_x=0):
    return [
        tuple(random.randrange(4 * BIN_WIDTH) + BIN_WIDTH * at for at in (bins_along_x, 0, 0)) for _ in range(count)
    ]


def word(point):
    return point[0] << 4 | point[1] << 24 | point[2] << 44


def packed(words):
    return b"".join(each.to_bytes(8, "little") for each in words)


def bin_of(p, q):
    return math.isqrt(sum((a - b) ** 2 for a, b in zip(p, q, strict=True))) // BIN_WIDTH


def run(kind, first, count, low, high):
    return kind | first << 2 | (count - 1) << 22 | low << 34 | high << 49


def row(a, held, b, passes, histogram):
    """The commands that pair a range of a with itself and with ranges of b, in the tightest windows."""
    centre = a[held.start]
    radius = max(bin_of(a[index], centre) for index in held)
    commands = [word(centre), run(HOLD_AND_PAIR, held.start, len(held), 0, 2 * radius + 1)]
    pairs = [(a[i], a[j]) for i in held for j in range(held.start, i)]
    for passing in passes:
        distances = [bin_of(b[index], centre) for index in passing]
        window = max(0, min(distances) - radius - 1), max(distances) + radius + 1
        commands.append(run(PASS, passing.start, len(passing), *window))
        pairs += [(a[i], b[j]) for i in held for j in passing]
    for p, q in pairs:
        histogram[bin_of(p, q)] += 1
    return commands


def job(a, b, lists):
    sets = {f"set_{name}{port}": packed(map(word, it)) for name, it in [("a", a), ("b", b)] for port in range(PORTS)}
    counts = {f"command_count{array}": len(commands) for array, commands in enumerate(lists)}
    return Job(
        scalars={"bin_count": BINS, "count_a": len(a), "count_b": len(b), **counts},
        inputs=sets | {f"commands{array}": packed(commands) for array, commands in enumerate(lists)},
        outputs={f"histogram{array}": 4 * BINS for array in range(ARRAYS)},
    )


def planned(b, passes):
    """Each array holds a full leaf, and then a single particle."""
    a, histograms = cloud(ARRAYS * (LANES + 1)), [[0] * BINS for _ in range(ARRAYS)]
    lists = []
    for array, histogram in enumerate(histograms):
        last = array * (LANES + 1) + LANES
        leaves = [range(last - LANES, last), range(last, last + 1)]
        lists.append([command for held in leaves for command in row(a, held, b, passes, histogram)])
    return job(a, b, lists), histograms


async def check(host, b, passes):
    work, histograms = planned(b, passes)
    found = await host.run(work)
    for array, histogram in enumerate(histograms):
        assert found[f"histogram{array}"] == b"".join(count.to_bytes(4, "little") for count in histogram), array


async def check_three_clumps(host):
    await check(host, cloud(5, 3) + cloud(20, 9) + cloud(9, BINS - 16), [range(5), range(5, 25), range(25, 34)])


@test
async def histograms(dut):
    host = await Host.power_up(dut)
    await check_three_clumps(host)
    await check(host, cloud(1) * 700, [range(700)])


@test
async def empty_lists_first(dut):
    host = await Host.power_up(dut)
    assert set((await host.run(job([], [], [[]] * ARRAYS))).values()) == {bytes(4 * BINS)}
    await check(host, [], [])


@test
async def registers_and_refusals(dut):
    host = await Host.power_up(dut)
    await shell_checks.registers(host, b"pp")
    refusals = [("count_b", 1_048_577, "too_many_particles"), ("bin_count", BINS + 1, "bad_bin_count")]
    await shell_checks.refusals(host, planned(cloud(3), [range(3)])[0], refusals)
    for point, window, error in [
        ((9 * BIN_WIDTH, 0, 0), (8, 9), "outside_window"),
        ((0, 0, 0), (0, WINDOW), "bad_command"),
        ((0, 1 << COORD_BITS, 0), (0, 9), "particle_out_of_range"),
    ]:
        lie = [run(HOLD, 0, 1, 0, 0), run(PASS, 0, 1, *window)]
        assert await host.attempt(job([(0, 0, 0)], [point], [lie] * ARRAYS)) == {error}
    await check_three_clumps(host)


@test
async def faults(dut):
    host = await Host.power_up(dut)
    work = planned(cloud(60), [range(60)])[0]
    await shell_checks.reset_in_mid_run(host, work)
    await check_three_clumps(host)
    await shell_checks.bad_pointers(host, work, source="set_a0", sink="histogram0")
    await check_three_clumps(host)
