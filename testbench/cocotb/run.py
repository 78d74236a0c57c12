"""Runs each cocotb test on each design under Icarus. Each has a simulator of its own, so that it starts from X."""

import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import cocotb.config
from find_libpython import find_libpython

from testbench import designs, harness

SEED = os.environ.get("SEED") or "1"


def run_test(design: str, module: str, name: str, folder: Path) -> None:
    results, log = folder / f"{name}.xml", folder / f"{name}.log"
    results.unlink(missing_ok=True)
    settings = {
        "MODULE": f"testbench.cocotb.{module}",
        "TESTCASE": name,
        "TOPLEVEL": harness.top_of(design),
        "RANDOM_SEED": SEED,
        "COCOTB_RESULTS_FILE": str(results),
        "KERNEL_VERILOG": str(folder / "kernel.v"),
        "LIBPYTHON_LOC": find_libpython() or sys.exit("cocotb needs Python's shared library (Debian: python3-dev)"),
        "PYTHONPATH": os.pathsep.join([str(harness.ROOT), *sys.path]),
        "PYTHONHOME": sys.base_prefix,
    }
    vpi = ["-M", cocotb.config.libs_dir, "-m", cocotb.config.lib_name("vpi", "icarus")]
    log.write_text(harness.run("vvp", *vpi, "kernel.vvp", cwd=folder, env=settings))
    # The simulator exits with 0 whatever became of the test. One that passed has an element without children.
    cases = list(ElementTree.parse(results).iter("testcase")) if results.exists() else []
    if [len(case) for case in cases] != [0]:
        excerpt = "\n".join(line.strip() for line in log.read_text().splitlines() if "**" not in line)[-800:]
        raise harness.Failure(f"{name} failed; from {log}:\n{excerpt}")


def check(design: str) -> str:
    kernel, flag, core = design.split()[:3]
    folder, module = harness.workspace("cocotb", design), f"test_{core if flag == '--core' else kernel}"
    (folder / "kernel.v").write_text(harness.generate(design))
    (folder / "options").write_text("+timescale+1ns/1ps\n")
    harness.run(
        "iverilog", "-g2005", "-f", "options", "-s", harness.top_of(design), "-o", "kernel.vvp", "kernel.v", cwd=folder
    )
    names = re.findall(r"@test\nasync def (\w+)", Path(__file__).with_name(f"{module}.py").read_text())
    if not names:
        raise harness.Failure(f"{module}.py has no tests")
    for name in names:
        run_test(design, module, name, folder)
    return ", ".join(names)


if __name__ == "__main__":
    harness.main(check, designs.ALL)
