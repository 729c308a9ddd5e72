"""`match` beside fastchess: the same games, the same statistics, and the cost of a ply."""

import re
import statistics
from pathlib import Path

import chess.pgn

from bench import Bench, Usage, Word, median_of


def games(path: Path) -> list[tuple[str, ...]]:
    with open(path) as file:
        read = iter(lambda: chess.pgn.read_game(file), None)
        return sorted(
            (g.board().fen(), g.headers["White"], g.headers["Result"], *map(str, g.mainline_moves())) for g in read
        )


def both(bench: Bench, pairs: int, depths: tuple[int, int]) -> tuple[Usage, Usage]:
    """The same match from the same book, by us and by fastchess, each writing PGN."""
    ours: list[Word] = []
    theirs: list[Word] = []
    for name, depth in zip("AB", depths, strict=True):
        ours += ["--engine", f"{bench.stockfish},name={name},depth={depth}"]
        theirs += ["-engine", f"cmd={bench.stockfish}", f"name={name}", f"depth={depth}"]
    (bench.folder / "theirs.pgn").unlink(missing_ok=True)
    common = "-variant fischerandom -openings file=book-960.epd format=epd order=sequential -pgnout file=theirs.pgn"
    theirs += [*common.split(), "-concurrency", 2, "-rounds", pairs, "-repeat", "-ratinginterval", 0]
    sprt = depths[0] != depths[1]
    line = f"match --from book-960.epd --pairs {pairs} -j 2 --pgn ours.pgn --format json {'--sprt 0,5' if sprt else ''}"
    return bench.ours(line, *ours), bench.run(
        bench.options.fastchess, *theirs, *["-sprt", "elo0=0", "elo1=5", "alpha=0.05", "beta=0.05"] * sprt
    )


def compare_results(bench: Bench) -> None:
    ours, theirs = both(bench, 60, (5, 4))
    our_games, their_games = games(bench.folder / "ours.pgn"), games(bench.folder / "theirs.pgn")
    bench.report(
        "depth 5 against 4: games equal to fastchess's, of 120", len(set(our_games) & set(their_games)), at_least=120
    )
    summary = ours.json()
    pairing = summary["pairings"][0]
    figures = [
        f"Elo: {pairing['elo']:.2f} +/- {pairing['elo_error']:.2f}",
        f"nElo: {pairing['nelo']:.2f} +/- {pairing['nelo_error']:.2f}",
        f"LOS: {100 * pairing['los']:.2f} %",
        f"Ptnml(0-2): {pairing['pentanomial']}",
        f"LLR: {summary['sprt']['llr']:.2f} ",
    ]
    bench.report(
        "  Elo, nElo, LOS, pentanomial and LLR equal to its, of 5",
        sum(f in theirs.out for f in figures),
        at_least=5,
    )
    bench.ours("list --set dfrc --sample 2 -o book-960.pgn")
    engine = ["-engine", f"cmd={bench.stockfish}", "depth=1"]
    book = "-variant fischerandom -openings file=book-960.pgn format=pgn -rounds 2".split()
    played = bench.run(bench.options.fastchess, *engine, "name=A", *engine, "name=B", *book).out
    bench.report("  games that it plays from our PGN book, of 4", played.count("Finished game"), at_least=4)


def compare_speed(bench: Bench) -> None:
    ours, theirs = zip(*(both(bench, 250, (1, 1)) for _ in range(5)), strict=True)
    plies = [
        sum(map(int, re.findall(r'PlyCount "(\d+)"', (bench.folder / name).read_text())))
        for name in ("ours.pgn", "theirs.pgn")
    ]
    for name, runs, count in zip(("ours", "fastchess"), (ours, theirs), plies, strict=True):
        bench.report(
            f"depth 1, {name}: µs of own CPU for a ply", 1e6 * median_of(runs, lambda usage: usage.own_cpu) / count
        )
        bench.report("  games a second", 500 / median_of(runs, lambda usage: usage.seconds))
    rounds = list(zip(ours, theirs, strict=True))
    cpu = statistics.median(a.own_cpu / plies[0] / (b.own_cpu / plies[1]) for a, b in rounds)
    bench.report("ratio of CPU for a ply", cpu, at_most=0.3)
    bench.report("ratio of games a second", statistics.median(b.seconds / a.seconds for a, b in rounds), at_least=1.2)


def run(bench: Bench) -> None:
    timed = "--engine ethereal --set antisym --pairs 6 --seed 1 --tc 2+0.05 --rules extreme --armageddon --format json"
    summary = bench.ours("match --engine", bench.stockfish, *timed.split()).json()
    bench.report("12 timed Armageddon games against Ethereal: forfeits", summary["forfeits"], at_most=0)
    bench.report("  draws", summary["by_colour"]["draws"], at_most=0)
    if bench.has("fastchess"):
        bench.ours(
            f"eval --set dfrc --sample 250 --seed {bench.options.seed} --nodes 1k -o book-960.epd --engine",
            bench.stockfish,
        )
        compare_results(bench)
        compare_speed(bench)
