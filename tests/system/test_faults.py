"""Kills at random moments and a full disk lose nothing, double nothing and leave nothing running."""

import random
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

from conftest import Desk, wait_until

ENGINE = "--engine FAKE,arg=log:log,arg=sleep:1"
COMMANDS = {
    "eval": f"eval {ENGINE} --set dfrc --sample 2000 --format csv",
    "select": f"select {ENGINE} --set dfrc --sample 2000 --band 0.9..1.1 --format csv",
    "match": f"match {ENGINE} --nodes 1k --pairs 40 --vary 2 --max-moves 10 --format json --pgn games.pgn",
}


def outcome(desk: Desk, command: str, store: str) -> tuple[str, list[str]]:
    return desk.run(f"{COMMANDS[command]} --db {store}")[0], desk.games("games.pgn") if command == "match" else []


def is_running(pid: str) -> bool:
    try:
        return "fake-engine) Z" not in (stat := Path(f"/proc/{pid}/stat").read_text()) and "fake-engine" in stat
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("command", COMMANDS)
def test_fifty_kills(desk: Desk, command: str) -> None:
    begun = time.monotonic()
    expected = outcome(desk, command, "unbroken.db")
    duration, chance, kills = time.monotonic() - begun, random.Random(command), 0
    while kills < 50:
        store = f"{kills}.db"
        # Each store takes kills until its work is done, so that they fall in every phase.
        while True:
            child = desk.spawn(f"{COMMANDS[command]} --db {store} -o out.txt")
            time.sleep(chance.uniform(0, duration / 3))
            child.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM]))
            complaint = child.communicate()[1]
            if child.returncode == 0:
                break
            assert child.returncode < 0 or child.returncode in (130, 143), complaint
            kills += 1
        assert outcome(desk, command, store) == expected
    pids = [line[4:] for line in desk.read("log").splitlines() if line.startswith("pid ")]
    wait_until("every engine has ended", lambda: not any(map(is_running, pids)))


@pytest.fixture
def small_disk(desk: Desk) -> Iterator[Path]:
    disk = desk.folder / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96k", "tmpfs", disk], check=True)
    yield disk
    subprocess.run(["umount", disk], check=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_store_on_a_full_disk(desk: Desk, small_disk: Path, command: str) -> None:
    assert "disk is full" in desk.run(f"{COMMANDS[command]} --db disk/store.db", status=1)[1]
    subprocess.run(["mount", "-o", "remount,size=20m", small_disk], check=True)
    assert outcome(desk, command, "disk/store.db") == outcome(desk, command, "unbroken.db")


@pytest.mark.parametrize("name", ["book.epd", "book.epd.gz", "book.epd.zip"])
def test_output_on_a_full_disk(desk: Desk, small_disk: Path, name: str) -> None:
    (small_disk / name).write_text("precious")
    complaint = desk.run(f"list --set dfrc --sample 50k -o disk/{name}", status=1)[1]
    assert complaint.startswith(f"error: cannot write disk/{name}") and "No space left" in complaint
    assert [file.read_text() for file in small_disk.iterdir()] == ["precious"]
