"""What python-chess makes of our files, as an independent judge for the tests."""

import json
import random
import sys
from collections.abc import Callable, Iterator

import chess
import chess.engine
import chess.pgn

Row = dict[str, object]

REASONS = {
    chess.Termination.CHECKMATE: "checkmate",
    chess.Termination.STALEMATE: "stalemate",
    chess.Termination.INSUFFICIENT_MATERIAL: "insufficient-material",
    chess.Termination.SEVENTYFIVE_MOVES: "fifty-moves",
    chess.Termination.FIVEFOLD_REPETITION: "repetition",
}


def read_games(path: str) -> Iterator[chess.pgn.Game]:
    with open(path, encoding="utf-8") as file:
        while (game := chess.pgn.read_game(file)) is not None:
            if game.errors:
                raise game.errors[0]
            yield game


def book(path: str) -> Iterator[Row]:
    """Each position of an EPD or PGN book, with its operations or tags."""
    if path.endswith(".pgn"):
        for game in read_games(path):
            yield {**game.headers, "fen": game.end().board().fen()}
        return
    with open(path, encoding="utf-8") as file:
        for line in file:
            board, operations = chess.Board.from_epd(line, chess960=True)
            yield {**operations, "fen": board.fen(), "valid": board.is_valid()}


def first_searches(path: str) -> Iterator[Row]:
    """The position of each game's first search, from a log of what engines were sent."""
    is_new_game = False
    with open(path, encoding="utf-8") as file:
        for line in file:
            is_new_game |= "ucinewgame" in line
            if is_new_game and "position " in line:
                start, _, moves = line.split("position ")[1].strip().partition(" moves ")
                fen = chess.STARTING_FEN if start == "startpos" else start.removeprefix("fen ")
                board, is_new_game = chess.Board(fen, chess960=True), False
                for move in moves.split():
                    board.push_uci(move)
                yield {"fen": board.fen()}


def ending(board: chess.Board, recorded: str) -> tuple[str, str]:
    if board.is_stalemate():
        return "1/2-1/2", "stalemate"
    if (outcome := board.outcome()) is not None:
        return outcome.result(), REASONS[outcome.termination]
    if recorded in ("*", "1/2-1/2") and board.is_repetition(3):
        return "1/2-1/2", "repetition"
    if recorded in ("*", "1/2-1/2") and board.halfmove_clock >= 100:
        return "1/2-1/2", "fifty-moves"
    return recorded, "recorded"


def endings(path: str) -> Iterator[Row]:
    """How each game ends under the standard rules."""
    for game in read_games(path):
        board, threefold = game.board(), None
        for move in game.mainline_moves():
            if board.is_game_over():
                break
            board.push(move)
            if threefold is None and board.is_repetition(3):
                threefold = len(board.move_stack)
        result, reason = ending(board, game.headers["Result"])
        yield {"result": result, "reason": reason, "ply": len(board.move_stack), "threefold_ply": threefold}


def read_headers(path: str) -> Iterator[chess.pgn.Headers]:
    with open(path, encoding="utf-8") as file:
        while (tags := chess.pgn.read_headers(file)) is not None:
            yield tags


def headers(path: str) -> Iterator[Row]:
    """Only reads the tags, to be timed."""
    yield {"games": sum(1 for _ in read_headers(path))}


def results(path: str) -> Iterator[Row]:
    """The results of the finished games from each start."""
    names = {"1-0": "white_wins", "1/2-1/2": "draws", "0-1": "black_wins"}
    starts: dict[str, dict[str, int]] = {}
    for tags in read_headers(path):
        if tags["Result"] in names:
            fen = chess.Board(tags.get("FEN", chess.STARTING_FEN), chess960=True).fen()
            starts.setdefault(fen, dict.fromkeys(names.values(), 0))[names[tags["Result"]]] += 1
    return ({"fen": fen, **counts} for fen, counts in starts.items())


def random_game(chance: random.Random) -> chess.Board:
    """A game from a double start, greedy or dithering by turns so that it may end in any way."""
    white, black = (chess.Board.from_chess960_pos(chance.randrange(960)).board_fen() for _ in "wb")
    board = chess.Board(f"{black[:8]}{white[8:]} w KQkq - 0 1", chess960=True)
    length, greed, dither = (chance.randrange(20, 420), chance.random(), chance.choice([0, 0, 0.2, 0.6]))
    while len(board.move_stack) < length and not board.is_game_over():
        moves = list(board.legal_moves)
        if len(board.move_stack) > 4 and chance.random() < dither:
            moves = [move for move in moves if move == board.move_stack[-4]] or moves
        elif chance.random() < greed:
            moves = [move for move in moves if board.is_capture(move)] or moves
        board.push(chance.choice(moves))
    return board


def random_games(path: str, count: str, seed: str) -> Iterator[Row]:
    """Writes seeded random games, with results that are often wrong."""
    chance = random.Random(int(seed))
    with open(path, "w", encoding="utf-8") as file:
        for _ in range(int(count)):
            game = chess.pgn.Game.from_board(random_game(chance))
            game.headers["Result"] = chance.choice(["*", "1/2-1/2", "1-0"])
            print(game, end="\n\n", file=file)
    yield {"games": int(count)}


def timed_game(fen: str, *command: str) -> Iterator[Row]:
    """An engine plays itself with clocks and pondering; python-chess warns of any breach of UCI."""
    board = chess.Board(fen, chess960=True)
    limit = chess.engine.Limit(white_clock=1, black_clock=1, white_inc=0.01, black_inc=0.01)
    with chess.engine.SimpleEngine.popen_uci(list(command), timeout=60) as engine:
        engine.configure({"Rules": "extreme"})
        while not board.is_game_over() and len(board.move_stack) < 24:
            move = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL).move
            assert move is not None
            board.push(move)
    yield {"plies": len(board.move_stack)}


def undefended() -> Iterator[Row]:
    """The Chess960 starts in which a pawn has no defender."""
    for number in range(960):
        board = chess.Board.from_chess960_pos(number)
        if not all(board.is_attacked_by(chess.WHITE, pawn) for pawn in board.pieces(chess.PAWN, chess.WHITE)):
            yield {"id": number}


COMMANDS: dict[str, Callable[..., Iterator[Row]]] = {
    "book": book,
    "endings": endings,
    "first-searches": first_searches,
    "headers": headers,
    "results": results,
    "random-games": random_games,
    "timed-game": timed_game,
    "undefended": undefended,
}

if __name__ == "__main__":
    json.dump(list(COMMANDS[sys.argv[1]](*sys.argv[2:])), sys.stdout)
