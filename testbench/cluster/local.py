"""Runs the Snakemake workflow with the local executor, and reads its Slurm profiles in a dry run."""

from pathlib import Path

from testbench.cluster.jobs import Job, empty_folder, fitted_spectrum, mapped_reads
from testbench.harness import ROOT, Failure, attempt, main, run

JOBS = {"spectrum": fitted_spectrum, "align": mapped_reads}
# Each changes the parts.
OTHER_FLAGS = {"spectrum": "--bin-width=0.125", "align": "--preset=short-reads"}
# What a shard's job must show in a dry run.
PROFILES = {
    "spectrum slurm-gpu": ["gpu=1", "--engine gpu --shard 1/3"],
    "spectrum slurm-card": ["gres=fpga:1", "--engine card --device /dev/xdma0 --shard 1/3"],
    "align slurm-gpu": ["--engine model --shard 1/2"],
    "align slurm-card": ["gres=fpga:1", "--engine card --device /dev/xdma0 --shard 1/2"],
}


def run_and_resume(job: Job, other_flag: str) -> str:
    run(*job.snakemake("--cores=2"), cwd=job.folder)
    job.check_result()
    lost, *kept = job.parts()
    written = [part.stat().st_mtime_ns for part in kept]
    lost.unlink()
    (job.folder / str(job.config["output"])).unlink()
    run(*job.snakemake("--cores=2"), cwd=job.folder)
    if [part.stat().st_mtime_ns for part in kept] != written:
        raise Failure(f"in {job.folder}: a part that was done was made again")
    job.check_result()
    job.config["flags"] = f"{job.config['flags']} {other_flag}"
    job.unsharded.append(other_flag)
    run(*job.snakemake("--cores=2"), cwd=job.folder)
    return f"{job.check_result()}, also after one was lost and after a change of flags"


def plan(job: Job, profile: str, expected: list[str]) -> str:
    flags: list[str | Path] = ["--profile", ROOT / "workflow/profiles" / profile, "--dry-run", "--printshellcmds"]
    printed = run(*job.snakemake(*flags), cwd=job.folder)
    if absent := [words for words in expected if words not in printed]:
        raise Failure(f"no {absent} in:\n{printed}")
    return ", ".join(expected)


def refuse(folder: Path) -> str:
    slips = {
        "shard=2": "'shard' was unexpected",
        "queries=a.fa": "set either particles",
        "fit=a{1}.dat": "misread {",
        "fit=a'$b": "rename a'$b",
    }
    for setting, message in slips.items():
        done = attempt(*fitted_spectrum(folder).snakemake("--cores=1", "--config", setting), cwd=folder)
        if done.returncode == 0 or message not in done.stdout + done.stderr:
            raise Failure(f"{setting} is not refused with {message!r}:\n{done.stdout}{done.stderr}")
    return f"{len(slips)} are refused by name"


def check(subject: str) -> str:
    folder = empty_folder("workflow", subject)
    if subject in PROFILES:
        command, profile = subject.split()
        return plan(JOBS[command](folder), profile, PROFILES[subject])
    return run_and_resume(JOBS[subject](folder), OTHER_FLAGS[subject]) if subject in JOBS else refuse(folder)


if __name__ == "__main__":
    main(check, [*JOBS, *PROFILES, "bad settings"])
