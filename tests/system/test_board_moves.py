"""Two people at the board. python-chess and `tests/cases/endings.json` give the right values."""

import json
import re
from pathlib import Path
from typing import Any

import chess
import pytest
from playwright.sync_api import Page, expect

from boards import Hand, StartBoard, move_piece, pieces_of, play, shown_pieces, square, tab_to, type_move
from conftest import Sandbox, overflowing

NO_ENGINE = "--engine ./absent"
ENDINGS = json.loads((Path(__file__).parents[1] / "cases/endings.json").read_text())
RULE_WORDS = {
    "checkmate": "by checkmate",
    "stalemate": "by stalemate",
    "minor-piece": "lone minor piece",
    "insufficient-material": "by insufficient material",
    "repetition": "by repetition",
    "fifty-moves": "fifty-move rule",
}
HEADLINES = {"1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw"}


def width_for(hand: Hand) -> int:
    return 390 if hand == "touch" else 1400


def begin_by_keyboard(page: Page, start: str, rules: str) -> None:
    tab_to(page, "#open-new-game")
    page.keyboard.press("Enter")
    expect(page.locator("#preview .piece")).to_have_count(32)
    tab_to(page, "[name=set]")
    if not page.is_checked(f"[value={rules}]"):
        page.keyboard.press("ArrowDown")
    tab_to(page, "#start-text")
    page.keyboard.insert_text(start)
    page.keyboard.press("Enter")


def begin(page: Page, hand: Hand, start: str, rules: str) -> None:
    """Begins a game through the dialog."""
    is_unfinished = page.locator(".move").count() > 0 and page.is_enabled("#resign")
    if hand in ("type", "arrows"):
        begin_by_keyboard(page, start, rules)
    else:
        page.click("#open-new-game")
        page.check(f"[value={rules}]")
        page.fill("#start-text", start)
        page.click("#begin")
    if is_unfinished:
        expect(page.locator("#question")).to_contain_text("saved nowhere")
        page.keyboard.press("Enter")
    expect(page.locator("#new-game")).to_be_hidden()
    expect(page.locator(".move")).to_have_count(0)


def judged(sandbox: Sandbox, page: Page) -> Any:
    """Judges the page's PGN with the command that the page names."""
    (sandbox.folder / "game.pgn").write_text(page.input_value("#pgn-out"))
    command = str(page.text_content("#judge-command")).removeprefix("fractal960 ")
    return json.loads(sandbox.run(f"{command} --format json")[0])[0]


@pytest.mark.parametrize("hand", ["drag", "touch", "type", "arrows"])
def test_games_end_by_each_rule(sandbox: Sandbox, start_board: StartBoard, hand: Hand) -> None:
    page = start_board(f"518 {NO_ENGINE}").open(width_for(hand))
    for case in ENDINGS:
        begin(page, hand, case["fen"], case["rules"])
        play(page, hand, chess.Board(case["fen"], chess960=True), case["moves"])
        if case["result"] == "*":
            expect(page.locator("#headline")).to_contain_text("to move")
        else:
            expect(page.locator("#headline")).to_have_text(HEADLINES[case["result"]])
            expect(page.locator("#cause")).to_contain_text(RULE_WORDS[case["reason"]])
        row = judged(sandbox, page)
        assert (row["recorded"], row["result"], row["reason"]) == (case["result"], case["result"], case["reason"])


@pytest.mark.parametrize("hand", ["drag", "click", "touch", "type", "arrows"])
def test_a_whole_game_with_en_passant_promotion_and_mate(start_board: StartBoard, hand: Hand) -> None:
    page = start_board(f"518 {NO_ENGINE}").open(width_for(hand))
    position = chess.Board(chess960=True)
    play(page, hand, position, "e4 f6 e5 d5 exd6 g5 dxc7 Na6 cxd8=N h6 Nxb7 Nb8 Qh5+")
    expect(page.locator(".check")).to_have_attribute("data-square", "e8")
    assert [name.get_attribute("data-square") for name in page.locator(".last-move").all()] == ["h5", "d1"]
    play(page, hand, position, "Kd7 Bc4 a6 Qg4+ Ke8 Qh5+ Kd7 Bd5 a5 d3 Kc7 Qf3 Kd7 Bf7 Kc7 Be3 Rh7 Qd5 e6 Qd8+")
    play(page, hand, position, "Kc6 Qb6+ Kd7 Bxe6+ Ke8 Qd8#")
    assert position.is_checkmate()
    expect(page.locator("#headline")).to_have_text("White wins")


def castlings() -> list[tuple[str, str]]:
    """Returns a position and a move for every place of king and rook that Chess960 has, for White or Black."""
    cases = []
    for king in range(1, 7):
        for rook in set(range(8)) - {king}:
            position = chess.Board(None, chess960=True)
            position.set_piece_at(king, chess.Piece.from_symbol("K"))
            position.set_piece_at(rook, chess.Piece.from_symbol("R"))
            for place, symbol in ((chess.A6, "k"), (chess.A3, "P"), (chess.A5, "p")):
                position.set_piece_at(place, chess.Piece.from_symbol(symbol))
            position.castling_rights = chess.BB_SQUARES[rook]
            if (king + rook) % 2:
                position.apply_mirror()
            cases.append((position.shredder_fen(), "O-O" if rook > king else "O-O-O"))
    return cases


@pytest.mark.parametrize("hand", ["drag", "touch", "type"])
def test_every_kind_of_castling(start_board: StartBoard, hand: Hand) -> None:
    board = start_board(f"518 {NO_ENGINE}")
    page = board.open(width_for(hand))
    hints = []
    for fen, san in castlings():
        rules = board.game()["rules"]
        assert board.act("new-game", start=fen, rules=rules, opponent=None, saves=False)[0] == 200
        expect(page.locator(".move")).to_have_count(0)
        position = chess.Board(fen, chess960=True)
        king = square(page, chess.square_name(position.parse_san(san).from_square))
        king.click()
        hints.append(page.inner_text("#castling-hint"))
        landings = {
            role: page.locator(f".square:has(.landing .{role})").get_attribute("data-square")
            for role in ("king", "rook")
        }
        king.click()
        side = chess.COLOR_NAMES[position.turn]
        play(page, hand, position, san)
        assert {role: pieces_of(position)[str(name)] for role, name in landings.items()} == {
            "king": f"{side} king",
            "rook": f"{side} rook",
        }
    assert len(hints) == 42
    assert "For O-O, move the king onto the rook on h8. The king stays on g8, and the rook lands on f8." in hints
    assert "For O-O, move the king onto the rook on f8. The king lands on g8, and the rook stays on f8." in hints


def test_a_king_castles_by_two_steps_but_never_by_one(start_board: StartBoard) -> None:
    board = start_board(f"'4k2r/8/8/8/8/8/8/5K1R w Hh - 0 1' {NO_ENGINE}")
    page = board.open()
    move_piece(page, "drag", "f1", "g1")
    expect(page.locator(".move")).to_have_count(1)
    move_piece(page, "click", "e8", "g8")
    expect(page.locator(".move")).to_have_text(["Kg1", "O-O"])


def test_a_finger_drags_a_piece_without_scrolling_the_page(start_board: StartBoard) -> None:
    page = start_board(f"518 {NO_ENGINE}").open(390, 600)
    screen = page.context.new_cdp_session(page)
    for kind, name in (("touchStart", "e2"), ("touchMove", "e3"), ("touchMove", "e4")):
        box = square(page, name).bounding_box()
        assert box is not None
        finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".move")).to_have_text(["e4"])
    assert page.evaluate("scrollY") == 0


def test_a_tap_does_not_choose_the_promotion_that_opens_under_it(start_board: StartBoard) -> None:
    board = start_board(f"'k7/8/8/K7/8/8/2p5/8 b - - 0 1' {NO_ENGINE}")
    page = board.open(390, 844)
    move_piece(page, "touch", "c2", "c1")
    page.get_by_role("button", name="Cancel").tap()
    assert board.moves() == []


def test_only_legal_moves_are_shown_and_made(start_board: StartBoard) -> None:
    board = start_board(f"518 {NO_ENGINE}")
    page = board.open()
    square(page, "g1").click()
    assert {name.get_attribute("data-square") for name in page.locator(".target").all()} == {"f3", "h3"}
    move_piece(page, "drag", "e2", "e5")
    move_piece(page, "drag", "e7", "e5")
    type_move(page, "Ke2")
    expect(page.locator("#problem")).to_have_text(re.compile("The move “Ke2” is illegal."))
    assert board.moves() == []
    assert shown_pieces(page) == pieces_of(chess.Board())


def test_the_state_of_the_game_is_in_view(start_board: StartBoard) -> None:
    page = start_board(f"'8/8/8/7k/8/2p5/8/B6K w - - 0 1' --rules extreme {NO_ENGINE}").open(390, 844)
    play(page, "touch", chess.Board("8/8/8/7k/8/2p5/8/B6K w - - 0 1"), "Bxc3 Kg4 Kg2")
    expect(page.locator("#state")).to_contain_text("White's lone bishop has survived 2 of the 6 plies that win.")
    expect(page.locator("#state")).to_contain_text("The endgame tables prove a win for White.")
    expect(page.locator("#state")).to_be_in_viewport(ratio=1)
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)


def test_resigning_agreeing_and_taking_back(sandbox: Sandbox, start_board: StartBoard) -> None:
    board = start_board(f"518 --armageddon {NO_ENGINE}")
    page = board.open()
    play(page, "click", chess.Board(), "e4 e5")
    page.click("#resign")
    page.get_by_role("button", name="Black resigns").click()
    expect(page.locator("#cause")).to_have_text("Black has resigned.")
    assert judged(sandbox, page)["result"] == "1-0"

    page.click("#take-back")
    expect(page.locator("#headline")).to_have_text("White to move")
    page.click("#draw")
    page.get_by_role("button", name="Agree a draw").click()
    expect(page.locator("#headline")).to_have_text("Black wins")
    expect(page.locator("#cause")).to_have_text("Drawn by agreement. A draw counts as a win for Black.")
    row = judged(sandbox, page)
    assert (row["result"], row["board_result"], row["changed"]) == ("0-1", "1/2-1/2", False)
    assert "to apply its own, give --rules standard --armageddon" in sandbox.run("judge game.pgn")[1]

    page.click("#take-back")
    expect(page.locator("#headline")).to_have_text("White to move")
    page.click("#take-back")
    expect(page.locator(".move")).to_have_text(["e4"])
    assert "BoardResult" not in board.game()["pgn"]


def test_stepping_flipping_and_trying_moves_survive_a_reload(start_board: StartBoard) -> None:
    board = start_board(f"518 {NO_ENGINE}")
    page = board.open()
    play(page, "click", chess.Board(), "e4 e5 Nf3")
    for key in ("ArrowLeft", "ArrowLeft", "f"):
        page.keyboard.press(key)
    expect(page.locator("#away")).to_contain_text("the position after 1. e4")
    expect(page.locator("[data-square]").first).to_have_attribute("data-square", "h1")
    move_piece(page, "drag", "c7", "c5")
    expect(page.locator(".move.tried")).to_have_text(["c5"])

    page.reload()
    expect(page.locator(".move")).to_have_text(["e4", "c5"])
    expect(page.locator("[data-square]").first).to_have_attribute("data-square", "h1")
    assert board.moves() == ["e4", "e5", "Nf3"]
    page.click("#back-to-game")
    expect(page.locator(".move")).to_have_text(["e4", "e5", "Nf3"])


def test_two_tabs_and_double_clicks_make_each_change_once(start_board: StartBoard) -> None:
    board = start_board(f"518 {NO_ENGINE}")
    first, second = board.open(), board.open()
    square(first, "e2").click()
    square(first, "e4").dblclick()
    expect(second.locator(".move")).to_have_text(["e4"])
    move_piece(second, "drag", "e7", "e5")
    expect(first.locator(".move")).to_have_text(["e4", "e5"])
    first.dblclick("#take-back", delay=50)
    expect(second.locator(".move")).to_have_text(["e4"])

    # The first tab's answer is to a question about a game that the second has changed since.
    first.click("#resign")
    move_piece(second, "drag", "c7", "c5")
    expect(second.locator(".move")).to_have_text(["e4", "c5"])
    first.get_by_role("button", name="White resigns").click()
    expect(first.locator("#problem")).to_contain_text("had already changed")
    assert board.moves() == ["e4", "c5"]
    assert board.game()["outcome"] is None


def test_a_new_game_from_a_pool_shows_its_forecast_only_on_request(start_board: StartBoard) -> None:
    board = start_board(f"--rules extreme --armageddon {NO_ENGINE}")
    page = board.open()
    expect(page.locator("#preview .piece")).to_have_count(32)
    expect(page.locator("#new-game")).to_contain_text("Every draw counts as a win for Black")
    expect(page.locator("#start-forecast p")).to_be_hidden()
    page.click("#start-forecast summary")
    expect(page.locator("#start-forecast")).to_contain_text(re.compile(r"White \d\d%, Black \d\d%"))
    page.click("#begin")
    expect(page.locator("#new-game")).to_be_hidden()
    fair_pool = (Path(__file__).parents[2] / "positions/fair-antisym.epd").read_text()
    assert board.game()["startFen"].removesuffix("0 1") in fair_pool
    expect(page.locator("#no-engine")).to_contain_text("download Stockfish")

    page.click("#open-new-game")
    for pool in page.locator("#pool option").all():
        status, _ = board.request(
            "start", {"choice": {"random-from": pool.get_attribute("value")}, "rules": board.game()["rules"]}
        )
        assert status == 200
    page.fill("#start-text", "123/456")
    expect(page.locator("#start-forecast")).to_contain_text("Its estimated value is ~")
    page.fill("#start-text", "RNBQKBN")
    expect(page.locator("#new-game .error")).to_contain_text("RNBQKBN")


def test_nothing_overflows_at_any_width(start_board: StartBoard) -> None:
    page = start_board("518/534 --rules extreme --armageddon").open()
    page.check("#analyse")
    expect(page.locator("#lines li")).to_have_count(3)
    assert overflowing(page) == []
