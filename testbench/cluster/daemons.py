"""A Slurm cluster of one node, this machine, with a configuration, ports and a key of its own."""

import getpass
import os
import shlex
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from testbench.harness import Failure, attempt

# The node claims what the profiles ask for, whatever the machine has. Its GPU and its card are names only.
SLURM_CONF = """\
ClusterName=hdlgen
SlurmctldHost={host}
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}/controller
SlurmdSpoolDir={state}/node
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
GresTypes=gpu,fpga
MinJobAge=3600
NodeName={host} CPUs=16 RealMemory=64000 Gres=gpu:1,fpga:1
PartitionName=all Nodes=ALL Default=YES State=UP
"""
GRES_CONF = "Name=gpu File=/dev/null\nName=fpga Count=1\n"


_interrupted = threading.Event()


def stop_on_signals() -> None:
    """A signal then fails the wait that is under way, so the jobs and the daemons are stopped in their order."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: _interrupted.set())


def wait_until(condition: Callable[[], object], what: str, seconds: float = 120, *, is_cleanup: bool = False) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if _interrupted.is_set() and not is_cleanup:
            raise Failure("interrupted")
        if time.monotonic() > deadline:
            raise Failure(f"waited {seconds} s for {what}")
        time.sleep(0.2)


@contextmanager
def started(command: list[str | Path], log: Path, env: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    """A process that runs in the log's folder, until it ends or the block does. Ctrl-C does not reach it."""
    with log.open("w") as sink:
        child = subprocess.Popen(
            command,
            cwd=log.parent,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
            start_new_session=True,
        )
    try:
        yield child
    finally:
        # Snakemake cancels its jobs on SIGINT, and would wait for them on SIGTERM.
        child.send_signal(signal.SIGINT)
        try:
            child.wait(30)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def free_ports() -> list[int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return [one.getsockname()[1], other.getsockname()[1]]


@contextmanager
def cluster(logs: Path) -> Iterator[dict[str, str]]:
    """Gives the environment in which Slurm's commands reach it."""
    with ExitStack() as stack:
        # Not beside the logs: a socket's path must be short, and everyone must be able to reach munged's.
        state = Path(stack.enter_context(TemporaryDirectory(prefix="hdlgen-slurm-")))
        state.chmod(0o755)
        host, user = socket.gethostname().split(".")[0], getpass.getuser()
        (state / "slurm.conf").write_text(SLURM_CONF.format(host=host, user=user, ports=free_ports(), state=state))
        (state / "gres.conf").write_text(GRES_CONF)
        (state / "munge.key").touch(0o600)
        (state / "munge.key").write_bytes(os.urandom(128))
        (state / "node").mkdir()
        env = {"SLURM_CONF": str(state / "slurm.conf"), "PATH": f"{state}:{os.environ['PATH']}"}
        # The plugin calls srun without SLURM_CONF, which would then look for the site's own cluster.
        srun = shlex.join(["env", f"SLURM_CONF={env['SLURM_CONF']}", "/usr/bin/srun"])
        (state / "srun").write_text(f'#!/bin/sh\nexec {srun} "$@"\n')
        (state / "srun").chmod(0o755)

        def start(daemon: str, *flags: str) -> None:
            stack.enter_context(started([f"/usr/sbin/{daemon}", *flags], logs / f"{daemon}.log", env))

        def stop_jobs() -> None:
            attempt("scancel", "--partition=all", env=env)
            wait_until(lambda: not attempt("squeue", "--noheader", env=env).stdout, "the jobs to end", is_cleanup=True)

        munge_files = [f"--{kind}-file={state}/munge.{kind}" for kind in ["key", "pid", "seed"]]
        start("munged", "--foreground", f"--socket={state}/munge.socket", *munge_files)
        wait_until((state / "munge.socket").exists, f"munged; see {logs}")
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: "idle" in attempt("sinfo", env=env).stdout, f"the node to come up; see {logs}")
        stack.callback(stop_jobs)
        yield env
