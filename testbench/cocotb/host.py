"""A host as docs/shell.md describes it, with cocotbext-axi's models on every bus, and all of them stalling."""

import logging
import os
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, Edge, ReadOnly, RisingEdge, Timer
from cocotbext.axi import AddressSpace, AxiBus, AxiLiteBus, AxiLiteMaster, AxiResp, AxiSlave, MemoryRegion

from testbench.cocotb.header import Header

VERILOG = Path(os.environ["KERNEL_VERILOG"]).read_text()
HEADER = Header(VERILOG)
AP_START, AP_DONE, AP_IDLE = 1, 2, 4
ALIGNMENT = 64
RESET_CYCLES = 4
CLOCK_NS = 4

# A test that takes this many cycles hangs.
test = cocotb.test(timeout_time=300_000 * CLOCK_NS, timeout_unit="ns")


@dataclass
class Job:
    """Arguments by their names in the register map. Those that are left out are written as zero."""

    scalars: dict[str, int]
    inputs: dict[str, bytes]
    outputs: dict[str, int]
    """The length of each buffer that the kernel writes."""
    pointers: dict[str, int] = field(default_factory=dict)
    """Addresses that take the place of a buffer's own."""


def padded(length: int) -> int:
    return -(-length // ALIGNMENT) * ALIGNMENT


def stalls() -> Iterator[bool]:
    """Spells of full speed, of stutter and of standstill."""
    while True:
        chance = random.choice([0, 0, 0.3, 0.7, 1])
        yield from (random.random() < chance for _ in range(random.randint(1, 20)))


async def forbid_unknowns(signal: Any) -> None:
    while True:
        await ReadOnly()  # a register that is assigned twice in a cycle passes through its first value
        assert signal.value.is_resolvable, f"the output {signal._name} is {signal.value}"
        await Edge(signal)


class Host:
    def __init__(self, dut: Any) -> None:
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.dut = dut
        timing = {"clock": dut.ap_clk, "reset": dut.ap_rst_n, "reset_active_level": False}
        self.control = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi_control"), **timing)
        ports = {register.port for register in HEADER.registers.values() if register.port is not None}
        # An access outside the buffers is answered with SLVERR.
        self.spaces = {port: AddressSpace(1 << 64) for port in ports}
        self.buffers: dict[str, Any] = {}
        slaves = [AxiSlave(AxiBus.from_prefix(dut, f"m_axi_gmem{n}"), target=self.spaces[n], **timing) for n in ports]
        for model in [self.control, *slaves]:
            writes, reads = model.write_if, model.read_if
            for channel in [writes.aw_channel, writes.w_channel, writes.b_channel, reads.ar_channel, reads.r_channel]:
                channel.set_pause_generator(stalls())

    @classmethod
    async def power_up(cls, dut: Any) -> "Host":
        """From the end of the shortest reset on, no output may be X or Z."""
        host = cls(dut)
        await Timer(1, "ns")
        dut.ap_rst_n.value = 0
        await Timer(1, "ns")
        cocotb.start_soon(Clock(dut.ap_clk, CLOCK_NS, "ns").start(start_high=False))
        await host.reset()
        ports = VERILOG.partition(f"module {dut._name} (")[2].partition("`ifdef")[0]
        for name in [*re.findall(r"output .* (\w+),", ports), "interrupt"]:
            cocotb.start_soon(forbid_unknowns(getattr(dut, name)))
        return host

    async def reset(self) -> None:
        self.dut.ap_rst_n.value = 0
        await ClockCycles(self.dut.ap_clk, RESET_CYCLES)
        self.dut.ap_rst_n.value = 1

    async def read(self, name: str) -> int:
        register = HEADER.registers[name]
        answer = await self.control.read(register.offset, 8 if register.bits > 32 else 4)
        assert answer.resp == AxiResp.OKAY
        return int.from_bytes(answer.data, "little")

    async def write(self, name: str, value: int) -> None:
        register = HEADER.registers[name]
        answer = await self.control.write(register.offset, value.to_bytes(8 if register.bits > 32 else 4, "little"))
        assert answer.resp == AxiResp.OKAY

    def place(self, name: str, contents: bytes) -> int:
        """Puts a buffer across a multiple of 4 GiB, with junk for padding."""
        size = padded(len(contents))
        address = (random.randrange(1, 1 << 32) << 32) - random.randrange(0, size + 1, ALIGNMENT)
        if size:
            self.buffers[name] = MemoryRegion(size)
            self.buffers[name][:size] = contents + random.randbytes(size - len(contents))
            self.spaces[HEADER.registers[name].port or 0].register_region(self.buffers[name], address)
        return address

    def contents(self, name: str, length: int) -> bytes:
        return bytes(self.buffers[name][:length]) if length else b""

    async def start(self, job: Job) -> None:
        assert await self.read("control") & AP_IDLE
        for space in self.spaces.values():
            space.regions.clear()
        buffers = job.inputs | {name: random.randbytes(length) for name, length in job.outputs.items()}
        values = {name: self.place(name, contents) for name, contents in buffers.items()} | job.scalars | job.pointers
        for name, register in HEADER.registers.items():
            if register.writable and register.offset >= 0x10:
                await self.write(name, values.pop(name, 0))
        assert not values, f"the header has no register for {values}"
        await self.write("control", AP_START)

    async def attempt(self, job: Job) -> set[str]:
        """Runs a job, by polling or by interrupt, and gives the errors in its status."""
        by_interrupt = random.random() < 0.5
        await self.write("gier", 1)
        await self.write("ier", int(by_interrupt))
        await self.start(job)
        if by_interrupt:
            if not self.dut.interrupt.value:
                await RisingEdge(self.dut.interrupt)
            await self.write("isr", 1)
            assert await self.read("control") == AP_DONE | AP_IDLE
        else:
            while not await self.read("control") & AP_DONE:
                await ClockCycles(self.dut.ap_clk, 30)
        status = await self.read("status")
        assert not self.dut.interrupt.value
        for name, contents in job.inputs.items():
            assert self.contents(name, len(contents)) == contents, f"the kernel wrote to {name}"
        return {HEADER.errors[bit] for bit in range(32) if status >> bit & 1}

    async def run(self, job: Job) -> dict[str, bytes]:
        """The outputs of a job that must succeed."""
        assert await self.attempt(job) == set()
        return {name: self.contents(name, length) for name, length in job.outputs.items()}
