"""Jobs for the workflow, each with the unsharded command that it must equal."""

import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from testbench.harness import BINARY, ROOT, Failure, run, workspace

# The names of inputs and of results start with these, and must reach hdlgen as they are.
ODD_INPUT = 'a "b" $c `d` '
ODD_RESULT = "5' end "


@dataclass
class Job:
    folder: Path
    config: dict[str, str | int]
    unsharded: list[str]

    def snakemake(self, *flags: str | Path, program: Path = BINARY) -> list[str | Path]:
        """The command that runs the workflow in the job's folder."""
        (self.folder / "job.json").write_text(json.dumps({**self.config, "hdlgen": str(program)}))
        return [sys.executable, "-m", "snakemake", "-s", ROOT / "workflow/Snakefile", "--configfile=job.json", *flags]

    def parts(self) -> list[Path]:
        """Those that exist."""
        return sorted((self.folder / f"{self.config['output']}.parts").glob("*.part"))

    def check_result(self) -> str:
        expected = run(BINARY, *self.unsharded, "--engine", "model", cwd=self.folder).encode()
        if (self.folder / str(self.config["output"])).read_bytes() != expected:
            raise Failure(f"in {self.folder}: {self.config['output']} is not the output of an unsharded run")
        if len(self.parts()) != self.config["shards"]:
            raise Failure(f"in {self.folder}: {len(self.parts())} parts for {self.config['shards']} shards")
        return f"{len(self.parts())} parts give the {len(expected):,} bytes of an unsharded run"


def empty_folder(check: str, subject: str) -> Path:
    shutil.rmtree(workspace(check, subject))
    return workspace(check, subject)


def example(folder: Path, name: str) -> str:
    shutil.copy(ROOT / "examples" / name, folder / (ODD_INPUT + name))
    return ODD_INPUT + name


def fitted_spectrum(folder: Path) -> Job:
    particles, curve = example(folder, "gold.xyz"), example(folder, "gold.dat")
    results = {"output": ODD_RESULT + "fit.dat", "plot": ODD_RESULT + "fit.svg"}
    config: dict[str, str | int] = {"particles": particles, "fit": curve, "flags": "--offset", "shards": 3, **results}
    return Job(folder, config, ["spectrum", particles, "--fit", curve, "--offset"])


def long_spectrum(folder: Path) -> Job:
    """Its shards take some seconds each."""
    particles = ODD_INPUT + "sphere.txt"
    run(BINARY, "sphere", "--particles", "100000", "--max-weight", "8", "-o", particles, cwd=folder)
    return Job(folder, {"particles": particles, "shards": 3, "output": "sphere.dat"}, ["spectrum", particles])


def mapped_reads(folder: Path) -> Job:
    reads, genome = example(folder, "reads.fastq"), example(folder, "reference.fa")
    config: dict[str, str | int] = {"queries": reads, "targets": genome, "flags": "--format sam", "shards": 2}
    return Job(folder, {**config, "output": ODD_RESULT + "reads.sam"}, ["align", reads, genome, "--format", "sam"])
