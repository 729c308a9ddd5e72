// The table of starts: searching, sorting and paging.
/* exported refreshTable, setUpTable */
/* global catalogue, selectedPlaces, nameOf, byId, html, board, pawns, percent, grouped */

const PAGE_SIZE = 10;
const view = { places: /** @type {number[]} */ ([]), page: 0, sort: "order", direction: 1 };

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

/** @param {Start} start */
function tableRow({ id, fen, value, error = null, forecast, score, wdl, line, chess960, opening }) {
  const link = `https://lichess.org/analysis/${chess960 ? "chess960" : "standard"}/${fen.replaceAll(" ", "_")}`;
  return html(
    "tr",
    {},
    html("td", { class: "diagram" }, board(fen)),
    html("th", { scope: "row" }, ...nameOf({ id, fen, opening }).split(/(?<=\/|: |[^.] )/).map((part) => html("span", {}, part))),
    html("td", { class: "value" }, value === null ? (score ?? "") : pawns(value), html("span", { class: "quiet" }, value === null || error === null ? "" : ` ± ${(error / 100).toFixed(2)}`)),
    html("td", { class: "forecast" }, forecast ? `Draw ${percent(forecast.draw)}` : "", html("span", { class: "quiet other-side" }, forecast ? ` White ${percent(forecast.white)}, Black ${percent(forecast.black)}` : "")),
    html("td", {}, wdl ? `White ${percent(wdl[0] / 1000)}` : "", html("span", { class: "quiet other-side" }, wdl ? ` Black ${percent(wdl[2] / 1000)}` : "")),
    html("td", { class: "line" }, line ?? ""),
    html("td", { class: "links" }, copyButton(fen), " ", html("a", { href: link, target: "_blank", rel: "noopener" }, "Lichess")),
  );
}

function showPage() {
  const [first, total] = [view.page * PAGE_SIZE, view.places.length];
  const shown = view.places.slice(first, first + PAGE_SIZE);
  byId("rows", HTMLElement).replaceChildren(...shown.map((place) => tableRow(catalogue.start(place))));
  byId("page", HTMLElement).textContent = total ? `${grouped(first + 1)} to ${grouped(first + shown.length)} of ${grouped(total)}` : "No start matches";
  byId("previous", HTMLButtonElement).disabled = first === 0;
  byId("next", HTMLButtonElement).disabled = first + PAGE_SIZE >= total;
}

/**
 * Sorts by counting, since the figures have few distinct values and the starts may be a million.
 * @param {number[]} places
 */
function sorted(places) {
  if (view.sort === "order") return view.direction > 0 ? places : places.toReversed();
  const figure = { win: catalogue.win, draws: catalogue.draws }[view.sort] ?? catalogue.value;
  const groups = Map.groupBy(places, (place) => view.direction * (figure(place) ?? view.direction * Number.MAX_VALUE));
  return [...groups].sort(([a], [b]) => a - b).flatMap(([, group]) => group);
}

function refreshTable() {
  const query = byId("search", HTMLInputElement).value.trim().toLowerCase();
  const places = byId("only-band", HTMLInputElement).checked ? selectedPlaces() : catalogue.places;
  view.places = sorted(query ? places.filter(catalogue.matcher(query)) : places);
  view.page = 0;
  showPage();
}

function setUpTable() {
  for (const id of ["search", "only-band"]) byId(id, HTMLElement).addEventListener("input", refreshTable);
  for (const [id, step] of Object.entries({ previous: -1, next: 1 })) {
    byId(id, HTMLElement).addEventListener("click", () => {
      view.page += step;
      showPage();
    });
  }
  for (const button of document.querySelectorAll("button[data-sort]")) {
    button.addEventListener("click", () => {
      const sort = button.getAttribute("data-sort") ?? "order";
      Object.assign(view, { sort, direction: view.sort === sort ? -view.direction : 1 });
      document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
      button.parentElement?.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
      refreshTable();
    });
  }
}
