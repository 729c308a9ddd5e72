"""Opening a report, and comparing what it shows with the command line."""

from pathlib import Path

from playwright.sync_api import Page, expect

from conftest import Desk


def show(page: Page, desk: Desk, flags: str) -> None:
    desk.run(f"report -o report.html {flags}")
    page.goto("about:blank")
    page.goto((desk.folder / "report.html").as_uri())


def download(page: Page, name: str) -> str:
    with page.expect_download() as event:
        page.get_by_role("button", name=f"Download {name}").click()
    return Path(event.value.path()).read_text()


def fields(page: Page) -> str:
    """The band as `select` takes it."""
    low, high, unit, side = (page.input_value(f"#{name}") for name in ("low", "high", "unit", "side"))
    return f"{low}..{high}{'%' * (unit == 'percent')} --side {side}"


def selected(page: Page, desk: Desk, source: str, name: str) -> str:
    """What the command line writes for the band that the page shows."""
    desk.run(f"select {source} --band {fields(page)} -o band.json")
    return "" if desk.read("band.json") == "[]\n" else desk.run(f"list --from band.json --format {name}")[0]


def assert_agrees(page: Page, desk: Desk, source: str) -> int:
    """The count, the table and the download are those of `select` for the fields. Gives the count."""
    epd = selected(page, desk, source, "epd")
    count, ids = len(epd.splitlines()), [line.split('id "')[1][:-2] for line in epd.splitlines()[:10]]
    assert page.inner_text("#band-count").startswith(f"{count:,} of "), fields(page)
    assert page.locator("#rows th").all_text_contents() == ids
    if count:
        expect(page.locator("#page")).to_have_text(f"1 to {len(ids)} of {count:,}")
        assert download(page, "EPD") == epd
    else:
        expect(page.get_by_role("button", name="Download EPD")).to_be_disabled()
    return count
