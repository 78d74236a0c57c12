"""Counts a kernel by running it."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from testbench import harness
from testbench.counts import syntax
from testbench.counts.instrument import Instrumenter
from testbench.counts.syntax import NAMESPACE, Node

COMPILER = ["c++", "-O1", "-fwrapv", "-Wall", "-Wextra", "-Werror", "-Wno-psabi", *syntax.FLAGS]
FILLINGS = {"random bytes": -1, "zeros": 0, "ones": 255}


def enclosed(kernel: Path) -> str:
    """The kernel in a namespace. ports.h brings all that it may include."""
    body = re.sub(r"(?m)^#include.*", "", kernel.read_text(encoding="ascii"))
    return f'#include "ports.h"\nnamespace {NAMESPACE} {{\n#line 1\n{body}}}\n'


def interfaces(source: str) -> dict[str, set[str]]:
    """The modes that pragmas give to each port."""
    modes: dict[str, set[str]] = {}
    for mode, port in re.findall(r"(?m)^#pragma HLS INTERFACE (?:mode=)?(\w+).*? port=(\w+)", source):
        modes.setdefault(port, set()).add(mode)
    return modes


def place(modes: set[str]) -> str:
    if not modes:
        return "UNSAID"
    if "m_axi" in modes:
        return "DRAM"
    return "STREAM" if modes & {"axis", "ap_fifo"} else "CHIP"


def driver(tree: Node, source: str, name: str, scalars: Mapping[str, int]) -> str:
    """A main that calls the kernel once."""
    modes, top = interfaces(source), f"{NAMESPACE}::{name}"
    function = next(n for n in syntax.descendants(tree) if n.get("kind") == "FunctionDecl" and n["name"] == name)
    parameters = [node["name"] for node in syntax.children(function) if node["kind"] == "ParmVarDecl"]
    arguments = [
        str(scalars.get(port, f'argument<{k}>({top}, "{port}", {place(modes.get(port, set()))})'))
        for k, port in enumerate(parameters)
    ]
    # Every kernel here is HLS code, to which a global with listed values is a ROM.
    variables = [node for node in syntax.children(tree) if node["kind"] == "VarDecl" and "init" not in node]
    arrays = [node["name"] for node in variables if "[" in syntax.type_of(node)]
    watched = [f'watch("{a}", DRAM, {NAMESPACE}::{a}, sizeof {NAMESPACE}::{a});' for a in arrays if not modes]
    steps = ["using namespace ports;", "filling = std::atoi(words[1]);", *watched, "tally::counts = {};"]
    return "\n    ".join(["int main(int, char **words) {", *steps, f"{top}({', '.join(arguments)});", "report();\n}\n"])


def count(kernel: Path, scalars: Mapping[str, int], folder: Path) -> dict[str, Counter[str]]:
    """The counts of the function that has the file's name, on each kind of data."""
    source = enclosed(kernel)
    (folder / "plain.cpp").write_text(source)
    tree = syntax.parse(folder / "plain.cpp")
    (folder / "counted.cpp").write_text(Instrumenter(tree).apply(source) + driver(tree, source, kernel.stem, scalars))
    harness.run(*COMPILER, "counted.cpp", "-o", "counted", cwd=folder)
    runs: dict[str, Counter[str]] = {data: Counter() for data in FILLINGS}
    for data, byte in FILLINGS.items():
        for key, number in map(str.split, harness.run(folder / "counted", str(byte)).splitlines()):
            runs[data][key] += int(number)
    return runs
