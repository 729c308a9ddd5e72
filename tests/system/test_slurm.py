"""`slurm` against a real one-node Slurm on loopback, which this file sets up and takes down. Needs root."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from conftest import Desk, wait_until

JOB = "'my job %j'"


def slurm(*words: str) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def configuration(folder: Path, host: str) -> str:
    settings = {
        "ClusterName": "scratch",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "SlurmctldPort": 16817,
        "SlurmdPort": 16818,
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "AuthInfo": f"socket={folder}/munge.sock",
        "StateSaveLocation": folder / "state",
        "SlurmdSpoolDir": folder / "spool",
        "SlurmctldPidFile": folder / "slurmctld.pid",
        "SlurmdPidFile": folder / "slurmd.pid",
        "SlurmctldLogFile": folder / "slurmctld.log",
        "SlurmdLogFile": folder / "slurmd.log",
        "ProctrackType": "proctrack/linuxproc",
        "MailProg": "/bin/true",
        # So small that every job here needs more than one array.
        "MaxArraySize": 2,
        "SchedulerParameters": "batch_sched_delay=0,sched_interval=1",
        "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs=1",
        "PartitionName": "p Nodes=ALL Default=YES State=UP",
    }
    return "".join(f"{name}={value}\n" for name, value in settings.items())


def stop(pid_file: Path) -> None:
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        pid = int(pid_file.read_text())
        os.kill(pid, signal.SIGTERM)
        wait_until(f"{pid_file.stem} ends", lambda: ") Z " in Path(f"/proc/{pid}/stat").read_text())


@pytest.fixture(scope="module", autouse=True)
def cluster() -> Iterator[None]:
    host = socket.gethostname().split(".")[0]
    assert socket.gethostbyname(host) == "127.0.0.1", "the daemons bind to the host's address, which must be loopback"
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o755)
    for name in ("state", "spool"):
        (folder / name).mkdir()
    (folder / "slurm.conf").write_text(configuration(folder, host))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    try:
        slurm("mungekey", "-c", "-k", f"{folder}/munge.key")
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "log", "seed")]
        slurm("munged", "-S", f"{folder}/munge.sock", "--origin=127.0.0.1", *files)
        slurm("slurmctld")
        slurm("slurmd")
        wait_until("the node is ready", lambda: "idle" in slurm("sinfo", "--noheader", "--format=%T"))
        yield
        slurm("scancel", "--partition=p")
        wait_until("the queue is empty", lambda: not slurm("squeue", "--noheader"))
    finally:
        for daemon in ("slurmd", "slurmctld", "munge"):
            stop(folder / f"{daemon}.pid")
        shutil.rmtree(folder)


def status(desk: Desk) -> Any:
    return json.loads(desk.run(f"slurm status {JOB} --format json")[0])


def cancel_a_task_and_resume(desk: Desk) -> None:
    def is_midway() -> bool:
        return any(shard["state"] == "running" and 0 < shard["progress"] < 0.5 for shard in status(desk)["shards"])

    wait_until("a task is midway", is_midway)
    slurm("scancel", *slurm("squeue", "--noheader", "--array", "--states=RUNNING", "--format=%i").split())
    wait_until("the merge has refused the gap", lambda: status(desk)["merge"] == "failed")
    (cancelled,) = (shard for shard in status(desk)["shards"] if shard["state"] != "finished")
    assert cancelled["state"] == "failed" and cancelled["progress"] > 0
    assert f"shard {cancelled['shard']} of 3 missing" in desk.run(f"slurm status {JOB}")[0]
    assert f"Submitted 1 shard ({cancelled['shard']})" in desk.run(f"slurm resume {JOB}")[1]
    assert "Nothing to submit" in desk.run(f"slurm resume {JOB}")[1]
    wait_until("the merge has ended", lambda: status(desk)["merge"] in ("finished", "failed"))
    assert "Merge: finished" in desk.run(f"slurm status {JOB}")[0]


def test_a_sharded_eval_equals_a_single_run(desk: Desk) -> None:
    command = "eval --set antisym --nodes 100k"
    desk.run(f"slurm submit --dir {JOB} --shards 3 --time=10 --comment \"it's ours\" -- {command} -o 'all of them.csv'")
    cancel_a_task_and_resume(desk)
    assert desk.read("all of them.csv") == desk.run(f"{command} --format csv")[0]


def test_a_sharded_match_equals_a_single_run(desk: Desk) -> None:
    engines = "--engine stockfish,nodes=8k --engine stockfish,nodes=12k"
    command = f"match {engines} --set dfrc --pairs 12 --seed 3 --vary 2 --max-moves 20 --format json"
    desk.run(f"slurm submit --dir {JOB} --shards 3 -- {command} --pgn sharded.pgn")
    cancel_a_task_and_resume(desk)
    assert desk.read("my job %j/output.txt") == desk.run(f"{command} --pgn single.pgn")[0]
    assert desk.games("sharded.pgn") == desk.games("single.pgn")
