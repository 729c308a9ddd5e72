// What leaves the page: books to download, and the printed handout.
/* exported download */
/* global report, catalogue, selectedPlaces, nameOf, byId, html, board, grouped */

const MOST_DIAGRAMS = 600;

/** @param {string} text */
const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** @type {Record<string, (start: Start) => string>} */
const WRITERS = {
  epd({ id, fen }) {
    const [halfmoves, fullmoves] = fen.split(" ").slice(4);
    const counters = halfmoves === "0" && fullmoves === "1" ? "" : ` fmvn ${fullmoves}; hmvc ${halfmoves};`;
    return `${fen.split(" ", 4).join(" ")}${counters} id ${quoted(id)};\n`;
  },
  pgn(start) {
    const { id, fen, chess960 } = start.opening ?? start;
    const moves = `${start.opening?.moves ?? ""} *`.trim().replace(/(.{1,79})(?: |$)/g, "$1\n");
    const roster = { Event: `Starting Position ${id}`, Site: "?", Date: "????.??.??", Round: "?", White: "?", Black: "?", Result: "*" };
    const tags = Object.entries({ ...roster, SetUp: "1", FEN: fen, ...(chess960 ? { Variant: "Chess960" } : {}) });
    return `${tags.map(([name, value]) => `[${name} ${quoted(value)}]\n`).join("")}\n${moves}\n`;
  },
};

/** @param {string} format */
function download(format) {
  const starts = selectedPlaces().map(catalogue.start);
  const href = URL.createObjectURL(new Blob([starts.map(WRITERS[format]).join("")], { type: "text/plain" }));
  // OpenBench plays a book as Chess960 only if its name says so.
  const name = starts.some((start) => start.chess960) ? "fractal-960" : "fractal";
  html("a", { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Players get this, so it shows no evaluation.
 * @param {{id: string, fen: string, numbers?: ?number[], opening?: Opening}} start
 * @param {number} place
 */
function handoutEntry({ id, fen, numbers, opening }, place) {
  const [, turn, castling] = fen.split(" ");
  const facts = `${turn === "w" ? "White" : "Black"} to move, ${castling === "-" ? "no castling" : "with castling"}`;
  const name = html("b", {}, `${place + 1}. ${id === fen && !opening ? "" : `Start ${nameOf({ id, fen, opening })}`}`);
  const ranks = numbers && !/^[\d/]+$/.test(id) ? `Ranks ${numbers[0]} and ${numbers[1]}` : "";
  return html("figure", {}, board(fen), html("figcaption", {}, name, html("span", {}, ranks), html("span", {}, facts), html("code", {}, fen)));
}

addEventListener("beforeprint", () => {
  const places = selectedPlaces();
  const total = report.evaluations ? places.length : (report.match?.by_start.length ?? 0);
  const starts = report.evaluations ? places.slice(0, MOST_DIAGRAMS).map(catalogue.start) : (report.match?.by_start.slice(0, MOST_DIAGRAMS) ?? []);
  byId("handout", HTMLElement).replaceChildren(
    html("h2", {}, "Rules in force"),
    html("ul", {}, ...report.rules.map((rule) => html("li", {}, rule))),
    html("h2", {}, total > starts.length ? `The first ${starts.length} of ${grouped(total)} starts` : "Starts"),
    html("div", { class: "diagrams" }, ...starts.map(handoutEntry)),
  );
});
