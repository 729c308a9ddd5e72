"""The report page, driven in headless Chromium."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

from conftest import Desk


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """A page that must log nothing and fetch nothing."""
    page = browser.new_page(viewport={"width": 1100, "height": 900}, permissions=["clipboard-read", "clipboard-write"])
    complaints: list[object] = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("request", lambda request: None if request.url.startswith("file:") else complaints.append(request.url))
    yield page
    page.close()
    assert complaints == []


def show(page: Page, desk: Desk, flags: str) -> None:
    desk.run(f"report -o report.html {flags}")
    page.goto((desk.folder / "report.html").as_uri())


def download(page: Page, name: str) -> str:
    with page.expect_download() as event:
        page.get_by_role("button", name=f"Download {name}").click()
    return Path(event.value.path()).read_text()


def selected(page: Page, desk: Desk, source: str, name: str) -> str:
    """What the command line writes for the band that the page shows."""
    band = f"{page.input_value('#low')}..{page.input_value('#high')} --side {page.input_value('#side')}"
    desk.run(f"select {source} --band {band} -o band.json")
    return desk.run(f"list --from band.json --format {name}")[0]


def drag(page: Page, selector: str, pixels: int) -> None:
    box = page.locator(selector).bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=4)
    page.mouse.up()


def band(page: Page) -> tuple[int, int]:
    return round(100 * float(page.input_value("#low"))), round(100 * float(page.input_value("#high")))


def test_dragging_the_band_selects_what_the_command_line_would(page: Page, desk: Desk) -> None:
    show(page, desk, "--atlas --band 0.30..0.50")
    drag(page, "#edge-high", 90)
    low, high = band(page)
    assert low == 30 and high > 53
    drag(page, ".chart .band", -120)
    assert band(page)[0] < 27 and band(page)[1] - band(page)[0] == high - low
    epd = download(page, "EPD")
    assert epd == selected(page, desk, "--atlas", "epd")
    assert download(page, "PGN") == selected(page, desk, "--atlas", "pgn")
    expect(page.locator("#band-count")).to_contain_text(f"{len(epd.splitlines())} of 960")


def test_it_works_by_keyboard(page: Page, desk: Desk) -> None:
    show(page, desk, "--atlas --set antisym --band 0.30..0.50")
    for key in ["Tab"] * 4 + ["ArrowLeft", "Tab", "PageUp"]:
        page.keyboard.press(key)
    assert band(page) == (29, 60)
    for descending in (False, True):
        page.get_by_role("button", name="Value").press("Enter")
        values = [float(text.split()[0]) for text in page.locator("td.value").all_inner_texts()]
        assert len(set(values)) > 3 and values == sorted(values, reverse=descending)


def test_a_start_can_be_found_and_copied(page: Page, desk: Desk) -> None:
    show(page, desk, "--atlas")
    page.get_by_label("Only the band").uncheck()
    page.get_by_label("Search").fill("518")
    page.get_by_role("button", name="Copy FEN").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
    expect(page.locator("td.line")).to_contain_text("1. ")


def test_a_large_set_is_aggregated_and_still_downloads_whole(page: Page, desk: Desk) -> None:
    source = "--set dfrc --sample 6000 --engine FAKE"
    desk.run(f"eval {source} -o all.csv")
    show(page, desk, f"{source} --band 0.20..1.50 --side either")
    expect(page.locator("#left-out")).to_contain_text("only 4,000 starts have an error, a forecast")
    expect(page.locator("#left-out")).to_contain_text("may be on another scale")
    expect(page.locator("#outlook")).to_contain_text("% draws between top engines, against ")
    assert page.locator(".heat rect").count() > 1000
    assert download(page, "EPD") == selected(page, desk, f"{source} --exhaustive", "epd")


def test_names_stay_text_in_a_match_on_a_phone(page: Page, desk: Desk) -> None:
    name = "</script><img src=x onerror=alert(1)>{{7*7}}"
    (desk.folder / "book.epd").write_text(f'4k3/p7/8/8/8/8/4P3/4K3 w - - id "{name}";\n518\n')
    engines = f"--engine 'FAKE,arg=name:{name}'"
    desk.run(f"eval --from book.epd {engines}")
    desk.run(f"match --from book.epd {engines} --engine FAKE --nodes 1k --max-moves 5")
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    show(page, desk, f"--from book.epd --band -9..9 --title '{name}'")
    for selector in ("h1", "#source", "#rows", "#match"):
        expect(page.locator(selector)).to_contain_text(name)
    assert (page.locator("img").count(), page.locator("#match circle").count()) == (0, 2)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_printed_page_is_a_handout(page: Page, desk: Desk) -> None:
    show(page, desk, "--atlas --set antisym --rules extreme --armageddon")
    page.pdf()
    page.emulate_media(media="print")
    expect(page.locator("main")).to_be_hidden()
    expect(page.locator("#handout")).to_contain_text("counts as a win for Black")
    assert (
        page.locator("#handout code").all_inner_texts()
        == selected(page, desk, "--atlas --set antisym", "fen").splitlines()
    )


def test_openings_are_shown_and_downloaded_with_their_moves(page: Page, desk: Desk) -> None:
    desk.run("book --band 0.60..1.40 --margin 150 --count 12 --engine FAKE -o book-960.pgn")
    source = "--from book-960.pgn --engine FAKE"
    show(page, desk, f"{source} --band 0.60..1.40")
    expect(page.locator("#rows th").first).to_contain_text(": 1. ")
    pgn = download(page, "PGN")
    assert pgn.count("\n1. ") == 12 and pgn.split() == selected(page, desk, source, "pgn").split()
