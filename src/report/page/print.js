// What is printed: the report if it has results, and else a handout of the band. A button chooses either.
/* global report, catalogue, fromSpelt, nameOf, selectedPlaces, byId, html, board, grouped */

const MOST_DIAGRAMS = 600;
const USUAL_PRINT = report.match || report.results.length > 0 ? "report" : "handout";

/** @param {Start} start */
const hasCastling = ({ fen }) => fen.split(" ")[2] !== "-";

/**
 * Players get this, so it shows no evaluation.
 * @param {Start} start
 * @param {number} number Its place among all the starts, which no band changes.
 */
function handoutEntry(start, number) {
  const facts = `${start.fen.includes(" w ") ? "White" : "Black"} to move, ${hasCastling(start) ? "with castling" : "no castling"}`;
  const name = html("b", {}, `${number}. ${start.id === start.fen && !start.opening ? "" : `Start ${nameOf(start)}`}`);
  const fen = html("code", {}, ...start.fen.split(/(?<=\/)/).map((rank) => html("span", {}, rank)));
  return html("figure", {}, board(start.fen), html("figcaption", {}, name, html("span", {}, facts), fen));
}

function layOutHandout() {
  const played = report.match?.starts ?? [];
  const places = report.evaluations ? selectedPlaces() : [...played.keys()];
  const starts = places.slice(0, MOST_DIAGRAMS).map((place) => (report.evaluations ? catalogue.start(place) : fromSpelt(played[place][0])));
  const rules = starts.some(hasCastling) ? [...report.rules, report.castling_rule] : report.rules;
  const all = report.evaluations?.asked ?? played.length;
  byId("handout", HTMLElement).replaceChildren(
    html("h2", {}, "Rules in force"),
    html("ul", {}, ...rules.map((rule) => html("li", {}, rule))),
    html("h2", {}, starts.length < all ? `${grouped(starts.length)} of ${grouped(all)} starts` : "Starts"),
    html("p", {}, starts.length < places.length ? `These are the first of the ${grouped(places.length)} that were chosen.` : ""),
    html("div", { class: "diagrams" }, ...starts.map((start, at) => handoutEntry(start, report.evaluations?.numbers?.[places[at]] ?? places[at] + 1))),
  );
}

document.body.dataset.print = USUAL_PRINT;
addEventListener("beforeprint", layOutHandout);
addEventListener("afterprint", () => (document.body.dataset.print = USUAL_PRINT));
for (const what of ["report", "handout"]) {
  byId(`print-${what}`, HTMLElement).addEventListener("click", () => {
    document.body.dataset.print = what;
    print();
  });
}
