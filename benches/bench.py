"""Running a program under measurement, and reporting a figure against its target. Needs Linux."""

import argparse
import json
import math
import os
import shlex
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "target/release/fractal960"
FAKE_ENGINE = ROOT / "target/release/examples/fake-engine"
PEER = ROOT / "tests/peer.py"

Word = str | int | Path


@dataclass
class Usage:
    """What one run of a program took. Its own CPU time and memory leave out its engines'."""

    seconds: float
    own_cpu: float
    all_cpu: float
    megabytes: float
    out: str

    def json(self) -> Any:
        return json.loads(self.out)


def tool(name: str) -> Path:
    return Path(shutil.which(name) or f"/usr/games/{name}")


def median_of(runs: Sequence[Usage], figure: Callable[[Usage], float]) -> float:
    return statistics.median(map(figure, runs))


def peak_megabytes(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith("VmHWM")), 0.0)


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.stockfish: Path = options.stockfish or tool("stockfish")
        self.lasting_store: Path = options.store or folder / "lasting.db"
        self.environment = {**os.environ, "FRACTAL960_TABLES": str(folder / "tables")}
        self.missed = 0
        self._stores = 0

    def run(self, *words: Word, status: int = 0) -> Usage:
        with open(self.folder / "stdout", "w+") as out, open(self.folder / "stderr", "w+") as err:
            begun, megabytes = time.monotonic(), 0.0
            child = subprocess.Popen(
                list(map(str, words)), cwd=self.folder, env=self.environment, stdout=out, stderr=err
            )
            # Until the child is reaped, /proc tells its own use apart from its children's.
            while not os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
                megabytes = max(megabytes, peak_megabytes(child.pid))
                time.sleep(min(0.05, 0.001 + (time.monotonic() - begun) / 200))
            seconds = time.monotonic() - begun
            fields = Path(f"/proc/{child.pid}/stat").read_text().rsplit(")", 1)[1].split()
            user, system, children_user, children_system = (int(t) / os.sysconf("SC_CLK_TCK") for t in fields[11:15])
            if child.wait() != status:
                raise RuntimeError(f"{words} failed:\n{Path(out.name).read_text()[-2000:]}{Path(err.name).read_text()}")
            all_cpu = user + system + children_user + children_system
            return Usage(seconds, user + system, all_cpu, megabytes, Path(out.name).read_text())

    def ours(self, line: str, *words: Word) -> Usage:
        """Runs fractal960, with an empty store unless the words name one."""
        self._stores += 1
        self.environment["FRACTAL960_DB"] = str(self.folder / f"store-{self._stores}.db")
        return self.run(PROGRAM, *shlex.split(line), *words)

    def report(self, what: str, figure: float, *, at_least: float = -math.inf, at_most: float = math.inf) -> None:
        bounds = [
            f"{word} {end:g}" for word, end in (("at least", at_least), ("at most", at_most)) if math.isfinite(end)
        ]
        is_met = at_least <= figure <= at_most
        self.missed += not is_met
        target = f"   ({' and '.join(bounds)}: {'met' if is_met else 'MISSED'})" if bounds else ""
        print(f"{what:<76}{f'{figure:,.0f}' if figure >= 1000 else f'{figure:.4g}':>12}{target}", flush=True)

    def has(self, option: str) -> bool:
        if getattr(self.options, option) is None:
            print(f"Left out: what needs --{option.replace('_', '-')}")
        return getattr(self.options, option) is not None
