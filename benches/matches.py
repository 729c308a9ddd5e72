"""`match` beside fastchess: the same games, the same statistics, and the cost of a ply."""

import math
import random
import re
import statistics
from pathlib import Path
from typing import Any

import chess
import chess.pgn

from bench import Bench, Usage, Word, median_of

# Each book is a file name, and the flags that fastchess needs for it.
DOUBLE_STARTS = ("book-960.epd", "-variant fischerandom")
CLASSICAL = ("classical.pgn", "")


def games(path: Path) -> list[tuple[str, ...]]:
    """Returns the start, White's name, the result and the moves of each game in a PGN file."""

    def facts(game: chess.pgn.Game) -> tuple[str, ...]:
        moves = (f"{node.move}{' book' * (node.comments == ['book'])}" for node in game.mainline())
        return (game.board().fen(), game.headers["White"], game.headers["Result"], *moves)

    with open(path) as file:
        return sorted(map(facts, iter(lambda: chess.pgn.read_game(file), None)))


def play_in_both(
    bench: Bench, book: tuple[str, str], pairs: int, depths: tuple[int, int], flags: tuple[str, str] = ("", "")
) -> tuple[Usage, Usage]:
    """Plays the same match in fractal960 and in fastchess. `flags` has further flags for each of the two."""
    ours: list[Word] = []
    theirs: list[Word] = []
    for name, depth in zip("AB", depths, strict=True):
        ours += ["--engine", f"{bench.stockfish},name={name},depth={depth}"]
        theirs += ["-engine", f"cmd={bench.stockfish}", f"name={name}", f"depth={depth}"]
    for name in ("ours.pgn", "theirs.pgn", "ours.log", "theirs.log"):
        (bench.folder / name).unlink(missing_ok=True)
    name, variant = book
    theirs += f"{variant} -openings file={name} format={name[-3:]} order=sequential -rounds {pairs} -repeat".split()
    theirs += f"-pgnout file=theirs.pgn nodes=true seldepth=true -concurrency 2 -ratinginterval 0 {flags[1]}".split()
    line = f"match --from {name} --pairs {pairs} -j 2 --pgn ours.pgn --pgn-details --format json {flags[0]}"
    return bench.ours(line, *ours), bench.run(bench.options.fastchess, *theirs)


def count_equal_figures(rating: Any, llr: float, printed: str) -> int:
    """Counts how many of our five statistics stand in what fastchess printed."""
    figures = [
        f"Elo: {rating['elo']:.2f} +/- {rating['elo_error']:.2f}",
        f"nElo: {rating['nelo']:.2f} +/- {rating['nelo_error']:.2f}",
        f"LOS: {100 * rating['los']:.2f} %",
        f"Ptnml(0-2): {rating['pentanomial']}",
        f"LLR: {llr:.2f} ",
    ]
    return sum(figure in printed for figure in figures)


def compare_results(bench: Bench, book: tuple[str, str], model: str) -> None:
    test = f"elo0=0 elo1=3 alpha=0.05 beta=0.10 model={model}"
    ours, theirs = play_in_both(bench, book, 60, (5, 4), (f"--sprt '{test}'", f"-sprt {test}"))
    same = set(games(bench.folder / "ours.pgn")) & set(games(bench.folder / "theirs.pgn"))
    bench.report(f"{book[0]}, {model} bounds: games equal to fastchess's, of 120", len(same), at_least=120)
    summary = ours.json()
    state = summary["sprt"]
    equal = count_equal_figures(summary["pairings"][0], state["llr"], theirs.out)
    equal += f"({state['lower']:.2f}, {state['upper']:.2f})" in theirs.out
    bench.report("  Elo, nElo, LOS, pentanomial, LLR and its bounds equal to fastchess's, of 6", equal, at_least=6)
    rows = bench.ours(f"results theirs.pgn --by player --sprt '{test}' --format json").json()
    (row,) = (row for row in rows if row["player"] == "A")
    bench.report(
        "  the first five, from fastchess's own PGN", count_equal_figures(row, row["llr"], theirs.out), at_least=5
    )


def write_classical_book(bench: Bench) -> None:
    """Writes random openings, in which each side castles as soon as it can."""
    rng = random.Random(bench.options.seed)
    lines = []
    for _ in range(60):
        board = chess.Board()
        for move in "e4 e5 Nf3 Nc6 Bc4 Bc5".split():
            board.push_san(move)
        for _ in range(rng.randint(3, 6)):
            pawn_moves = [move for move in board.legal_moves if board.piece_type_at(move.from_square) == chess.PAWN]
            board.push(rng.choice(list(board.generate_castling_moves()) * 9 + pawn_moves))
        lines.append(str(chess.pgn.Game.from_board(board)))
    (bench.folder / CLASSICAL[0]).write_text("\n\n".join(lines) + "\n")


def plies_in(path: Path) -> int:
    return sum(map(int, re.findall(r'PlyCount "(\d+)"', path.read_text())))


def compare_speed(bench: Bench, games: int, rounds: int, flags: tuple[str, str], at_most: float) -> None:
    """Compares the cost of a ply. Each round plays the match once in each runner."""
    runs = [play_in_both(bench, DOUBLE_STARTS, games // 2, (1, 1), flags) for _ in range(rounds)]
    our_plies, their_plies = (plies_in(bench.folder / name) for name in ("ours.pgn", "theirs.pgn"))
    print(f"{games} games at depth 1; fastchess with {flags[1] or 'its defaults'}")
    ours, theirs = zip(*runs, strict=True)
    bench.report("  µs of own CPU for a ply, ours", 1e6 * median_of(ours, lambda run: run.own_cpu) / our_plies)
    bench.report("  and of fastchess", 1e6 * median_of(theirs, lambda run: run.own_cpu) / their_plies)
    cpu = statistics.median((our.own_cpu / our_plies) / (their.own_cpu / their_plies) for our, their in runs)
    bench.report("  ratio of CPU for a ply", cpu, at_most=at_most)
    speedup = statistics.median(their.seconds / our.seconds for our, their in runs)
    # Part of our lead comes from keeping each game to one CPU, which -use-affinity does too.
    bench.report("  ratio of games a second", speedup, at_least=1 if flags[1] == "-use-affinity" else 1.2)


def run(bench: Bench) -> None:
    timed = "--engine ethereal --set antisym --pairs 6 --seed 1 --tc 2+0.05 --rules extreme --armageddon --format json"
    summary = bench.ours("match --engine", bench.stockfish, *timed.split()).json()
    bench.report("12 timed Armageddon games against Ethereal: forfeits", summary["forfeits"], at_most=0)
    bench.report("  draws", summary["by_colour"]["draws"], at_most=0)
    if bench.has("fastchess"):
        bench.ours(f"list --set dfrc --sample 1500 --seed {bench.options.seed} -o {DOUBLE_STARTS[0]}")
        write_classical_book(bench)
        compare_results(bench, DOUBLE_STARTS, "normalized")
        compare_results(bench, CLASSICAL, "logistic")
        for count, rounds in ((300, 5), (3000, 1)):
            compare_speed(bench, count, rounds, ("", ""), 0.3)
            compare_speed(bench, count, rounds, ("", "-use-affinity"), math.inf)
        compare_speed(bench, 300, 3, ("--log ours.log", "-log file=theirs.log engine=true"), 0.5)
