"""Synthesises a small design of each kernel for a 7-series part, and runs the suite on the netlist through --rtl."""

import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from testbench import harness

DESIGNS = [
    "sw --pes 3 --max-query 8 --axi-width 64",
    "sw --core filter --pes 32 --axi-width 64",
    "sw --core pairs --pes 3 --max-target 20 --preset short-reads --axi-width 64",
    "pp --lanes 2 --bins 16 --coord-bits 6 --weight-bits 5 --axi-width 64",
    "pp --core tiled --lanes 2 --bins 64 --window 32 --coord-bits 7 --axi-width 64",
]


def script(top: str) -> str:
    """The area yardstick's flow, with two changes.

    Yosys has no model of a block RAM, so those stay arrays. And Yosys 0.23 drops the clock enable of the flip-flops
    that it packs into a shift-register LUT, so it is told to make none.
    """
    synthesis = f"synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -nosrl -top {top}"
    return f"""
        read_verilog design.v
        {synthesis} -run :map_memory
        submod -name block_rams t:$mem_v2 a:ram_style=block %i
        setattr -mod -set blackbox 1 block_rams
        {synthesis} -run map_memory:
        setattr -mod -unset blackbox =block_rams
        setattr -mod -unset keep_hierarchy
        flatten
        splitnets
        opt_clean -purge
        tee -q -o cells.json stat -json -top {top}
        write_verilog -noattr cells.v
    """


def models(cells: Iterable[str]) -> str:
    """Yosys's simulation models of these cells."""
    yosys = Path(shutil.which("yosys") or "").resolve()
    library = (yosys.parents[1] / "share/yosys/xilinx/cells_sim.v").read_text()
    modules = re.finditer(r"(?ms)^module (\w+).*?^endmodule\n", library)
    return "".join(module[0] for module in modules if module[1] in cells)


def check(design: str) -> str:
    folder = harness.workspace("netlist", design)
    (folder / "design.v").write_text(harness.generate(design))
    (folder / "synthesis.ys").write_text(script(harness.top_of(design)))
    harness.run("yosys", "-q", "synthesis.ys", cwd=folder)
    cells = json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"]
    (folder / "netlist.v").write_text((folder / "cells.v").read_text() + models(cells))
    report = json.loads(harness.run(harness.BINARY, "sim", *design.split(), "--rtl", folder / "netlist.v", "--json"))
    return f"a netlist of {sum(cells.values())} cells passes {report['checks']} checks in {report['cycles']} cycles"


if __name__ == "__main__":
    harness.main(check, DESIGNS)
