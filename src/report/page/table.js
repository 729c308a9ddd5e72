// The table of starts: searching, sorting and paging.
/* global evaluations, catalogue, nameOf, state, change, watchState, currentBand, holds, selectedPlaces, matcher */
/* global byId, html, board, pawns, percent, grouped */

const PAGE_SIZE = 10;
const LONGEST_NAME = 200;

/** @param {string} fen */
function copyButton(fen) {
  const button = html("button", { type: "button" }, "Copy FEN");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(fen);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy FEN"), 1500);
    } catch {
      // Pages served over plain HTTP have no clipboard.
      prompt("Copy this FEN:", fen);
    }
  });
  return button;
}

/**
 * @param {number} place
 * @param {Band} band
 */
function tableRow(place, band) {
  const [start, starts] = [catalogue.start(place), catalogue.classOf(place)];
  const [[value, chances], { error, forecast, score, line, first_moves: firstMoves }] = [starts, catalogue.details.get(place) ?? /** @type {Partial<Detail>} */ ({})];
  const link = `https://lichess.org/analysis/${start.chess960 ? "chess960" : "standard"}/${start.fen.replaceAll(" ", "_")}`;
  const name = nameOf(start).slice(0, LONGEST_NAME).split(/(?<=\/|: |[^.] )/).map((part) => html("span", {}, part));
  const links = html("div", { class: "links" }, copyButton(start.fen), " ", html("a", { href: link, target: "_blank", rel: "noopener" }, "Lichess"));
  const aside = (/** @type {string | false | null | undefined} */ text) => (text ? [html("span", { class: "quiet aside" }, ` ${text}`)] : []);
  return html(
    "tr",
    {},
    html("td", { class: "diagram" }, board(start.fen)),
    html("th", { scope: "row" }, ...name, ...aside(!holds(band, starts) && "outside the band")),
    html("td", { class: "value" }, value === null ? (score ?? "mate") : pawns(value), html("span", { class: "quiet" }, value !== null && typeof error === "number" ? ` ± ${(error / 100).toFixed(2)}` : "")),
    html("td", forecast ? { "data-label": "Forecast" } : {}, forecast ? `Draw ${percent(forecast.draw)}` : "", ...aside(forecast && `White ${percent(forecast.white)}`), ...aside(forecast && `Black ${percent(forecast.black)}`)),
    html("td", chances ? { "data-label": "Win chance" } : {}, chances ? `White ${percent(chances[0] / 1000)}` : "", ...aside(chances && `Black ${percent(chances[1] / 1000)}`)),
    html("td", { class: "line" }, line ?? "", ...aside(firstMoves && `First moves: ${firstMoves.replace(/(?<!,) /g, "\u00a0")}`), links),
  );
}

/** @type {Record<string, (place: number) => number | null | undefined>} */
const SORT_FIGURES = {
  value: (place) => catalogue.classOf(place)[0],
  win: (place) => catalogue.classOf(place)[1]?.[0],
  draws: (place) => catalogue.details.get(place)?.forecast?.draw,
};

/**
 * Sorts by counting, since the figures have few distinct values and the starts may be a million.
 * @param {number[]} places
 */
function sorted(places) {
  const [figure, sign] = [SORT_FIGURES[state.sort], state.direction === "up" ? 1 : -1];
  if (!figure) return sign > 0 ? places : places.toReversed();
  const groups = Map.groupBy(places, (place) => sign * (figure(place) ?? sign * Number.MAX_VALUE));
  return [...groups].sort(([a], [b]) => a - b).flatMap(([, group]) => group);
}

/** A search looks beyond the band. */
function listedPlaces() {
  if (state.search.trim()) return sorted(catalogue.places.filter(matcher(state.search)));
  return sorted(state.show === "band" ? selectedPlaces() : catalogue.places);
}

function setUpTable() {
  const [search, onlyBand] = [byId("search", HTMLInputElement), byId("only-band", HTMLInputElement)];
  const sortButtons = [...document.querySelectorAll("button[data-sort]")];
  let [drawn, page, pages] = ["", 1, 1];

  watchState((isPreview) => {
    // Drawing it again for nothing would take a button from under the pointer.
    if (isPreview || drawn === (drawn = JSON.stringify([currentBand(), { ...state, from: "", to: "" }]))) return;
    const [places, band, isSearch] = [listedPlaces(), currentBand(), state.search.trim() !== ""];
    pages = Math.max(1, Math.ceil(places.length / PAGE_SIZE));
    page = Math.min(Math.max(Number.parseInt(state.page) || 1, 1), pages);
    const first = (page - 1) * PAGE_SIZE;
    const shown = places.slice(first, first + PAGE_SIZE);
    byId("rows", HTMLElement).replaceChildren(...shown.map((place) => tableRow(place, band)));
    const none = isSearch ? "No start matches" : "No start lies in the band";
    byId("page", HTMLElement).textContent = places.length ? `${grouped(first + 1)} to ${grouped(first + shown.length)} of ${grouped(places.length)}` : none;
    // A button that is really disabled loses the focus.
    byId("previous", HTMLElement).ariaDisabled = `${page === 1}`;
    byId("next", HTMLElement).ariaDisabled = `${page === pages}`;
    if (search.value !== state.search) search.value = state.search;
    onlyBand.checked = state.show === "band";
    byId("beyond-band", HTMLElement).hidden = !(isSearch && onlyBand.checked);
    for (const button of sortButtons) {
      const order = state.direction === "up" ? "ascending" : "descending";
      button.parentElement?.setAttribute("aria-sort", button.getAttribute("data-sort") === state.sort ? order : "none");
    }
  });

  search.addEventListener("input", () => change({ search: search.value }));
  onlyBand.addEventListener("input", () => change({ show: onlyBand.checked ? "band" : "all" }));
  for (const [id, step] of Object.entries({ previous: -1, next: 1 })) {
    byId(id, HTMLElement).addEventListener("click", () => {
      if (page + step < 1 || page + step > pages) return;
      change({ page: `${page + step}` });
      const section = byId("starts", HTMLElement);
      if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
    });
  }
  for (const button of sortButtons) {
    const sort = button.getAttribute("data-sort") ?? "order";
    button.addEventListener("click", () => change({ sort, direction: state.sort === sort && state.direction === "up" ? "down" : "up" }));
  }
}

if (evaluations) setUpTable();
