"""Tests that need a browser, Slurm or root. `.ci/run` provides those; `cargo test` builds the programs."""

import os
import shlex
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest

BUILT = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target")).resolve() / "debug"


class Desk:
    """A scratch folder with a store of its own. In a command, FAKE stands for the fake engine."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def spawn(self, line: str) -> subprocess.Popen[str]:
        words = [word.replace("FAKE", str(BUILT / "examples/fake-engine")) for word in shlex.split(line)]
        environment = {**os.environ, "FRACTAL960_DB": str(self.folder / "store.db")}
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [BUILT / "fractal960", *words], cwd=self.folder, env=environment, stdout=pipe, stderr=pipe, text=True
        )

    def run(self, line: str, status: int = 0) -> tuple[str, str]:
        child = self.spawn(line)
        out, err = child.communicate(timeout=600)
        assert child.returncode == status, err
        return out, err

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def games(self, name: str) -> list[str]:
        """A PGN file's words, without the date and the comments, which hold times."""
        lines = [line for line in self.read(name).splitlines() if not line.startswith("[Date")]
        return " ".join(" ".join(lines).replace("}", "{").split("{")[::2]).split()


def wait_until(what: str, has_happened: Callable[[], object]) -> None:
    deadline = time.monotonic() + 300
    while not has_happened():
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        time.sleep(0.1)


@pytest.fixture
def desk(tmp_path: Path) -> Desk:
    return Desk(tmp_path)
