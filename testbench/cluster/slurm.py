"""Runs the workflow with its Slurm profiles on a real Slurm, and cancels a shard in mid-run."""

import json
import time
from pathlib import Path

from testbench.cluster.daemons import cluster, started, stop_on_signals, wait_until
from testbench.cluster.jobs import Job, empty_folder, long_spectrum, mapped_reads
from testbench.harness import BINARY, ROOT, TIMEOUT_SECONDS, Failure, main, run

# A job, and the resource and the flags that the profile must give its shards.
CASES = {
    "spectrum slurm-gpu": (long_spectrum, "gres:gpu:1", "--engine gpu"),
    "align slurm-card": (mapped_reads, "gres:fpga:1", "--engine card --device /dev/xdma0"),
}
# This cluster keeps no accounts, so it has no sacct.
SITE_FLAGS = ["--slurm-status-command=squeue", "--slurm-init-seconds-before-status-checks=2", "--slurm-no-account"]


def calls(job: Job) -> list[dict[str, str]]:
    """Each start of hdlgen so far: its Slurm job and its command line."""
    record = job.folder / "calls.jsonl"
    return [json.loads(line) for line in record.read_text().split("\n")[:-1]] if record.exists() else []


def cancel_first_shard(job: Job, env: dict[str, str]) -> str:
    wait_until(lambda: calls(job), f"a shard to start; see {job.folder}")
    time.sleep(1)
    first = calls(job)[0]
    run("scancel", first["job"], env=env)
    wait_until(lambda: "JobState=CANCELLED" in run("scontrol", "show", "job", first["job"], env=env), "scancel")
    if job.parts():
        raise Failure(f"in {job.folder}: the shard has left a part, so it was not cancelled in mid-run")
    return first["line"]


def check(subject: str) -> str:
    make_job, resource, run_flags = CASES[subject]
    job = make_job(empty_folder("cluster", subject))
    profile = ROOT / "workflow/profiles" / subject.split()[1]
    command = job.snakemake("--profile", profile, *SITE_FLAGS, program=Path(__file__).with_name("stand_in.py"))
    log = job.folder / "snakemake.log"
    with cluster(job.folder) as env, started(command, log, {**env, "HDLGEN": str(BINARY)}) as snakemake:
        cancelled = cancel_first_shard(job, env) if make_job is long_spectrum else None
        wait_until(lambda: snakemake.poll() is not None, f"the workflow; see {log}", TIMEOUT_SECONDS)
        if snakemake.returncode != 0:
            raise Failure(f"the workflow failed; see {log}")
        for call in calls(job):
            is_shard, granted = "--shard" in call["line"], run("scontrol", "show", "job", call["job"], env=env)
            if (resource in granted, run_flags in call["line"]) != (is_shard, is_shard):
                raise Failure(f"shards, and only they, must have {resource} and {run_flags}: {call}\n{granted}")
    lines = [call["line"] for call in calls(job)]
    if cancelled and lines.count(cancelled) != 2:
        raise Failure(f"the cancelled shard did not run once more: {lines}")
    return f"{len(lines)} Slurm jobs{', of which one was cancelled' if cancelled else ''}; {job.check_result()}"


if __name__ == "__main__":
    stop_on_signals()
    main(check, list(CASES), jobs=1)
