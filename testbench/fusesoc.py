"""Runs fusesoc on an exported folder: its lint and sim targets pass, and fail when they should."""

import shutil
import sys
from pathlib import Path

from testbench import designs, harness

FUSESOC = Path(sys.executable).with_name("fusesoc")


def check(design: str) -> str:
    folder, top = harness.workspace("fusesoc", design), harness.top_of(design)
    shutil.rmtree(folder)
    harness.run(harness.BINARY, "export", *design.split(), "-o", folder)
    # Its own configuration keeps fusesoc away from the user's libraries and cache.
    (folder / "fusesoc.conf").write_text("[main]\ncache_root = cache\n")
    command = [str(FUSESOC), "--config", "fusesoc.conf", "--cores-root", ".", "run", "--clean"]
    core = f"user.org:hdlgen:{top}"

    harness.run(*command, "--target", "lint", core, cwd=folder)
    if "\nPASS" not in harness.run(*command, "--target", "sim", core, cwd=folder):
        raise harness.Failure("the testbench did not say PASS")

    (folder / "sim/expected.mem").write_text("")
    with (folder / f"rtl/{top}.v").open("r+") as verilog:
        text = verilog.read()
        verilog.seek(0)
        verilog.write(text.replace("endmodule", "wire stray;\nendmodule"))
    for target, complaint in [("lint", "stray"), ("sim", "FAIL")]:
        done = harness.attempt(*command, "--target", target, core, cwd=folder)
        if done.returncode == 0 or complaint not in done.stdout + done.stderr:
            raise harness.Failure(f"{target} did not fail on a damaged folder")
    return "lint, sim"


if __name__ == "__main__":
    harness.main(check, [designs.SW_DNA, designs.PP_MOMENTS])
