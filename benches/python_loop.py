"""The peer for `eval`: the python-chess loop that people write today."""

import sys

import chess
import chess.engine


def main(stockfish: str, nodes: str) -> None:
    with chess.engine.SimpleEngine.popen_uci(stockfish) as engine:
        for number in range(960):
            board = chess.Board.from_chess960_pos(number)
            print(number, engine.analyse(board, chess.engine.Limit(nodes=int(nodes)), game=number)["score"].white())


if __name__ == "__main__":
    main(*sys.argv[1:])
