"""The comment at the head of a generated file: the register map and the status bits, as a host's author reads them."""

import re
import shlex
from dataclasses import dataclass


@dataclass(frozen=True)
class Register:
    offset: int
    writable: bool
    description: str

    @property
    def port(self) -> int | None:
        """The master behind a pointer."""
        found = re.match(r"an address on m_axi_gmem(\d+)", self.description)
        return int(found[1]) if found else None

    @property
    def bits(self) -> int:
        found = re.match(r"(\d+)-bit:", self.description)
        return int(found[1]) if found else 32 if self.port is None else 64

    @property
    def constant(self) -> int | None:
        found = re.match(r'(?:"\w+" \()?(0x\w+|\d+)\)?:', self.description)
        return int(found[1], 0) if found else None


class Header:
    def __init__(self, verilog: str) -> None:
        comment = verilog.partition("\n\n")[0]
        self.command = shlex.split(re.findall(r"(?m)^//   (hdlgen .*)", comment)[0])
        rows = re.findall(r"(?m)^//   (0x\w+) (rw?) +(\w+) +(.*(?:\n// {9,}.*)*)", comment)
        self.registers = {
            name: Register(int(offset, 16), access == "rw", re.sub(r"\n// +", " ", description))
            for offset, access, name, description in rows
        }
        self.errors = {int(bit): name for bit, name in re.findall(r"(?m)^// +(\d+) (\w+): ", comment)}

    def flag(self, name: str, default: str) -> str:
        """Its value in the command that made the design."""
        return self.command[self.command.index(name) + 1] if name in self.command else default

    def constant(self, name: str) -> int:
        value = self.registers[name].constant
        assert value is not None, f"the header gives no value for {name}"
        return value
