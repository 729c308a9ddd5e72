"""Matches that are stopped at random moments, and a large one that is interrupted."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import time

from bench import PROGRAM, Bench

STORED = 40_000


def begin(bench: Bench, flags: str) -> subprocess.Popen[bytes]:
    engines = [f"--engine={bench.stockfish},name={name}" for name in "AB"]
    words = [PROGRAM, "match", *engines, "--set=dfrc", "--seed=1", "--output=summary.json", *flags.split()]
    with open(bench.folder / "said", "w") as said:
        return subprocess.Popen(list(map(str, words)), cwd=bench.folder, stderr=said)


def stop_at_random(bench: Bench) -> None:
    """Ctrl-Z stops only the runner. Every other time its engines are stopped too, as by Slurm."""
    chance, match = random.Random(bench.options.seed), begin(bench, "--tc=2+0.02 --pairs=500 --db=timed.db")
    for stop in range(20):
        time.sleep(chance.uniform(0.1, 9))
        match.send_signal(signal.SIGTSTP if stop % 2 else signal.SIGSTOP)
        listing = subprocess.run(["ps", "-o", "pid=", "--ppid", str(match.pid)], capture_output=True, check=True)
        engines = [] if stop % 2 else list(map(int, listing.stdout.split()))
        for engine in engines:
            os.kill(engine, signal.SIGSTOP)
        time.sleep(10 * chance.random() ** 2)
        for process in [*engines, match.pid]:
            os.kill(process, signal.SIGCONT)
    time.sleep(10)
    match.send_signal(signal.SIGINT)
    match.wait()
    summary = json.loads((bench.folder / "summary.json").read_text())
    bench.report("20 stops of up to 10 s at 2+0.02: games", summary["games"], at_least=10)
    bench.report("  games begun again", (bench.folder / "said").read_text().count("begins again"), at_least=1)
    bench.report("  forfeits", summary["forfeits"], at_most=0)


def interrupt_large_match(bench: Bench) -> None:
    flags = "--depth=1 --db=large.db"
    begin(bench, f"{flags} --pairs=250").wait()
    # Playing them all would take long, so these games are stored again under further numbers.
    with sqlite3.connect(bench.folder / "large.db") as store:
        for step in range(500, STORED, 500):
            store.execute(
                "INSERT INTO games SELECT match, number + ?1, json_set(record, '$.number', number + ?1), NULL"
                " FROM games WHERE number < 500",
                [step],
            )
    store.close()
    for moment, wait in (("while the store is read", 0.5), ("during play", 15)):
        for name in ("games.pgn", "summary.json"):
            (bench.folder / name).unlink(missing_ok=True)
        match = begin(bench, f"{flags} --pairs=30k --pgn=games.pgn")
        time.sleep(wait)
        interrupted = time.monotonic()
        match.send_signal(signal.SIGINT)
        match.wait()
        bench.report(f"Ctrl-C {moment}: seconds until the end", time.monotonic() - interrupted)
        games = json.loads((bench.folder / "summary.json").read_text())["games"]
        bench.report("  games in the summary", games, at_least=STORED)
        judged = bench.ours("judge games.pgn --format csv").out.count("\n") - 1
        bench.report("  games that `judge` replays from the PGN", judged, at_least=games, at_most=games)


def run(bench: Bench) -> None:
    stop_at_random(bench)
    interrupt_large_match(bench)
