// The band as a book.
/* exported download */
/* global catalogue, selectedPlaces, html */

/** @param {string} text */
const quoted = (text) => `"${text.replace(/\p{Cc}/gu, " ").replace(/["\\]/g, "\\$&")}"`;

/** @type {Record<string, (start: Start) => string>} */
const WRITERS = {
  epd({ id, fen }) {
    const [halfmoves, fullmoves] = fen.split(" ").slice(4);
    const counters = halfmoves === "0" && fullmoves === "1" ? "" : ` fmvn ${fullmoves}; hmvc ${halfmoves};`;
    return `${fen.split(" ", 4).join(" ")}${counters} id ${quoted(id)};\n`;
  },
  pgn(start) {
    const { id, fen, chess960 } = start.opening?.first ?? start;
    const moves = `${start.opening?.moves ?? ""} *`.trim().replace(/(.{1,79})(?: |$)/g, "$1\n");
    const roster = { Event: `Starting Position ${id}`, Site: "?", Date: "????.??.??", Round: "?", White: "?", Black: "?", Result: "*" };
    const tags = Object.entries({ ...roster, SetUp: "1", FEN: fen, ...(chess960 ? { Variant: "Chess960" } : {}) });
    return `${tags.map(([name, value]) => `[${name} ${quoted(value)}]\n`).join("")}\n${moves}\n`;
  },
};

/** @param {string} format */
function download(format) {
  const starts = selectedPlaces().map((place) => catalogue.start(place));
  const href = URL.createObjectURL(new Blob([starts.map(WRITERS[format]).join("")], { type: "text/plain" }));
  // OpenBench plays a book as Chess960 only if its name says so.
  const name = starts.some((start) => (start.opening?.first ?? start).chess960) ? "fractal-960" : "fractal";
  html("a", { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
