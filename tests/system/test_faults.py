"""Kills at random moments and a full disk lose nothing, double nothing and leave nothing running."""

import json
import random
import re
import shutil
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
    out = desk.run(f"{COMMANDS[command]} --db {store}")[0]
    # The engines' speed is measured by the clock, so no two plays agree on it.
    return re.sub(r'"(ms_per_move|nps)": .*', "", out), desk.games("games.pgn") if command == "match" else []


def is_running(pid: str) -> bool:
    try:
        return "fake-engine) Z" not in (stat := Path(f"/proc/{pid}/stat").read_text()) and "fake-engine" in stat
    except (FileNotFoundError, ProcessLookupError):
        return False


def searches(desk: Desk) -> int:
    log = desk.folder / "log"
    return log.read_bytes().count(b"\ngo ") if log.exists() else 0


@pytest.mark.parametrize("command", COMMANDS)
def test_fifty_kills(desk: Desk, command: str) -> None:
    expected = outcome(desk, command, "unbroken.db")
    whole, chance, kills, pids = searches(desk), random.Random(command), 0, []
    while kills < 50:
        store = f"{kills}.db"
        # Each store takes kills until its work is done, so that they fall in every phase.
        while True:
            pids += [line[4:] for line in desk.read("log").splitlines() if line.startswith("pid ")]
            (desk.folder / "log").write_text("")
            child = desk.spawn(f"{COMMANDS[command]} --db {store} -o out.txt")
            wanted = chance.randint(1, whole // 3)
            while child.poll() is None and searches(desk) < wanted:
                time.sleep(0.002)
            child.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM]))
            complaint = child.communicate()[1]
            if child.returncode == 0:
                break
            # The signal came after a search of this process, and before its end.
            assert searches(desk) >= wanted and (child.returncode < 0 or child.returncode in (130, 143)), complaint
            kills += 1
        assert outcome(desk, command, store) == expected
    wait_until("every engine has ended", lambda: not any(map(is_running, pids)))


@pytest.fixture
def small_disk(desk: Desk) -> Iterator[Path]:
    disk = desk.folder / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128k", "tmpfs", disk], check=True)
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


def test_a_store_of_format_1_on_a_read_only_disk(desk: Desk, small_disk: Path) -> None:
    shutil.copy(Path(__file__).parents[1] / "fixtures/format-1/store.db", small_disk)
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    assert len(json.loads(desk.run("eval --db disk/store.db --run 1 --format json")[0])) == 5
    assert '"games":4' in desk.run("report --db disk/store.db --match 1")[0]
    assert "can be read but not written" in desk.run("eval --db disk/store.db --engine FAKE", status=1)[1]
