"""What docs/shell.md promises of every kernel. `job` reads and writes memory, and succeeds if left alone."""

import random
from dataclasses import replace

from cocotb.triggers import ClockCycles

from testbench.cocotb.host import AP_IDLE, HEADER, Host, Job

UNMAPPED = 0x1000


async def registers(host: Host, kernel: bytes) -> None:
    for name, register in HEADER.registers.items():
        assert await host.read(name) == (AP_IDLE if name == "control" else register.constant or 0), name
    assert (await host.read("magic")).to_bytes(4, "little") == b"HDLG"
    assert (await host.read("kernel")).to_bytes(4, "little") == kernel.ljust(4, b"\0")
    written = {name: random.getrandbits(32) for name, each in HEADER.registers.items() if each.offset >= 0x10}
    for name, value in written.items():
        await host.write(name, value)
    for name, value in written.items():
        register = HEADER.registers[name]
        kept = value % (1 << register.bits) if register.writable else register.constant or 0
        assert await host.read(name) == kept, name


async def refusals(host: Host, job: Job, changes: list[tuple[str, int, str]]) -> None:
    """With each scalar at the given value, the job ends with that error and touches no memory."""
    for scalar, value, error in changes:
        assert await host.attempt(replace(job, scalars=job.scalars | {scalar: value})) == {error}
        assert (await host.read("bytes_read"), await host.read("bytes_written")) == (0, 0)


async def bad_pointers(host: Host, job: Job, source: str, sink: str) -> None:
    assert await host.attempt(replace(job, pointers={sink: UNMAPPED + 32})) == {"misaligned_pointer"}
    assert (await host.read("bytes_read"), await host.read("bytes_written")) == (0, 0)
    assert "read_error" in await host.attempt(replace(job, pointers={source: UNMAPPED}))
    assert "write_error" in await host.attempt(replace(job, pointers={sink: UNMAPPED}))


async def reset_in_mid_run(host: Host, job: Job) -> None:
    await host.start(job)
    await ClockCycles(host.dut.ap_clk, random.randrange(20, 80))
    assert not await host.read("control") & AP_IDLE, "the job is too short to be interrupted"
    await host.reset()
    assert await host.read("control") == AP_IDLE
