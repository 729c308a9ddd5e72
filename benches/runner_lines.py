"""Command lines of fastchess and cutechess-cli, played by those runners and by `match`."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess.pgn

from bench import ROOT, Bench
from matches import CLASSICAL, write_classical_book

LINES = ROOT / "tests/cases/runner-lines.txt"
GAMES = "games.pgn"


@dataclass
class RunnerLine:
    runner: str
    games: int
    source: str
    words: list[str]


def read_lines() -> list[RunnerLine]:
    lines = []
    for block in LINES.read_text().strip().split("\n\n")[1:]:
        heading, options = block.splitlines()
        runner, games, source = heading.split(" ", 2)
        words = shlex.split(options)
        if "-pgnout" not in words:
            words += ["-pgnout", f"file={GAMES}" if runner == "fastchess" else GAMES]
        lines.append(RunnerLine(runner, int(games), source, words))
    return lines


def prepare_folder(bench: Bench) -> None:
    for name in ("new", "old", "third"):
        (bench.folder / name).symlink_to(bench.stockfish)
    write_classical_book(bench)
    (bench.folder / CLASSICAL[0]).rename(bench.folder / "book.pgn")
    starts = bench.ours(f"list --set dfrc --sample 60 --seed {bench.options.seed} --format fen").out
    (bench.folder / "frc.epd").write_text(starts)


def write_epd_book(bench: Bench, runner: str) -> None:
    """Writes the PGN book's last positions. Their move numbers are above 1, which the runners count differently."""
    with open(bench.folder / "book.pgn") as book:
        boards = [game.end().board() for game in iter(lambda: chess.pgn.read_game(book), None)]
    if runner == "cutechess-cli":
        # That runner sets the fifty-move count to 0, where we keep it, and Stockfish's scores depend on it.
        for board in boards:
            board.halfmove_clock = 0
    fens = dict.fromkeys(board.fen() for board in boards)
    (bench.folder / "book.epd").write_text("\n".join(fens) + "\n")


def take_games(path: Path) -> list[tuple[str, ...]]:
    """Returns the start, players, result and moves of each game in a file, and removes the file."""
    games = []
    with open(path) as file:
        for game in iter(lambda: chess.pgn.read_game(file), None):
            tags = [game.headers[name] for name in ("White", "Black", "Result")]
            # cutechess-cli drops the move counters of a FEN in its book.
            games.append((game.board().epd(), *tags, *map(str, game.mainline_moves())))
    path.unlink()
    return sorted(games)


def figures_of_fastchess(summary: Any) -> list[str]:
    """Returns our statistics of two engines, each as fastchess would print it."""
    (pairing,) = summary["pairings"]
    figures = [f"Wins: {pairing['wins']}, Losses: {pairing['losses']}, Draws: {pairing['draws']}"]
    if pairing["elo_error"] is not None:
        figures.append(f"Elo: {pairing['elo']:.2f} +/- {pairing['elo_error']:.2f}")
        figures.append(f"nElo: {pairing['nelo']:.2f} +/- {pairing['nelo_error']:.2f}")
        figures.append(f"LOS: {100 * pairing['los']:.2f} %")
    if pairing["rated_by"] == "pair":
        figures.append(f"Ptnml(0-2): {pairing['pentanomial']}")
    if summary["sprt"]:
        figures.append(f"LLR: {summary['sprt']['llr']:.2f} ")
    return figures


def run(bench: Bench) -> None:
    prepare_folder(bench)
    programs = {"fastchess": bench.options.fastchess, "cutechess-cli": bench.options.cutechess}
    bench.has("fastchess")
    bench.has("cutechess")
    for line in read_lines():
        if programs[line.runner] is None:
            continue
        write_epd_book(bench, line.runner)
        printed = bench.run(programs[line.runner], *line.words).out
        theirs = take_games(bench.folder / GAMES)
        summary = bench.ours("match", line.runner, *line.words, "--format", "json").json()
        ours = take_games(bench.folder / GAMES)
        same = sum(our == their for our, their in zip(ours, theirs, strict=True))
        bench.report(f"{line.source[:54]}: equal games, of {line.games}", same, at_least=line.games)
        if line.runner == "fastchess" and len(summary["pairings"]) == 1:
            figures = figures_of_fastchess(summary)
            equal = sum(figure in printed for figure in figures)
            bench.report(f"  equal statistics, of {len(figures)}", equal, at_least=len(figures))
        elif summary["sprt"]:
            their_llr = float(re.findall(r"llr (\S+)", printed)[-1])
            bench.report("  difference of the LLR", abs(summary["sprt"]["llr"] - their_llr), at_most=0.1)
