#!/usr/bin/env python3
"""Measures fractal960 beside its peers, and prints each figure with its target.

Run it alone on a quiet machine. A figure whose peer or data was not named is left out, with a note.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import board
import books
import endgames
import estimates
import evaluation
import files
import forecasts
import interruptions
import judging
import matches
import results
import runner_lines
import scale
import selection
import stopping
import study
from bench import ROOT, Bench

SECTIONS = {
    "evaluation": evaluation.run,
    "matches": matches.run,
    "runner-lines": runner_lines.run,
    "interruptions": interruptions.run,
    "judging": judging.run,
    "files": files.run,
    "scale": scale.run,
    "selection": selection.run,
    "stopping": stopping.run,
    "estimates": estimates.run,
    "books": books.run,
    "forecasts": forecasts.run,
    "results": results.run,
    "endgames": endgames.run,
    "board": board.run,
    "study": study.run,
}


def main() -> int:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--stockfish", type=absolute, help="default: the one that fractal960 finds")
    parser.add_argument("--fastchess", type=absolute, help="the fastchess program")
    parser.add_argument("--cutechess", type=absolute, help="the cutechess-cli program")
    parser.add_argument("--syzygy", type=absolute, help="a folder with Syzygy tables of three and four men")
    parser.add_argument("--chessdb", type=absolute, help="chessdb.cn's values of the 960, as CSV with number,cp")
    parser.add_argument("--dfrc-book", type=absolute, help="the double starts of Stockfish's DFRC_4852 book")
    parser.add_argument("--tcec", type=absolute, help="TCEC's Chess960 and double-Chess960 games, as gzipped PGN")
    parser.add_argument("--freestyle", type=absolute, help="human Chess960 games, as gzipped PGN")
    parser.add_argument("--games", type=absolute, help="a folder of other people's PGN files")
    parser.add_argument("--released", type=absolute, help="another build of fractal960, to measure beside this one")
    parser.add_argument("--program", type=absolute, help="the fractal960 to measure (default: build this one)")
    parser.add_argument("--store", type=absolute, help="keeps the long searches between runs")
    parser.add_argument("--seed", type=int, default=1001)
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")

    build = ["cargo", "build", "--release", "--locked", "--bins", "--example", "fake-engine"]
    subprocess.run(build, cwd=ROOT, check=True)
    missed = 0
    for name in options.sections or SECTIONS:
        print(f"\n## {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(options, Path(folder))
            SECTIONS[name](bench)
            missed += bench.missed
    print(f"\nTargets missed: {missed}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
