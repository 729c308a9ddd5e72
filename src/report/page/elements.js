// Building blocks of the page. Text only ever enters it as text nodes.
/* exported byId, html, svg, board, plainTable, key, resultBar, withInterval, counted, scale, ticks, whenResized, pawns, percent, grouped */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @type {(name: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
const html = (name, attributes = {}, ...children) => furnish(document.createElement(name), attributes, children);

/** @type {(name: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
const svg = (name, attributes = {}, ...children) => furnish(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/** @param {number} centipawns */
const pawns = (centipawns) => `${Math.round(centipawns) < 0 ? "−" : "+"}${Math.abs(centipawns / 100).toFixed(2)}`;
/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(1)}%`;
/** @param {number} number */
const grouped = (number) => number.toLocaleString("en");
/** @type {(number: number, noun: string) => string} */
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
/** @param {Share} share */
const withInterval = ({ share, low, high }) => `${percent(share)} (${percent(low)} to ${percent(high)})`;

/** @type {Record<string, string>} */
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** @param {string} fen */
function board(fen) {
  const diagram = svg("svg", { class: "board", viewBox: "-16 -16 352 352", role: "img", "aria-label": fen }, svg("use", { href: "#empty-board" }));
  const squares = fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, (empty) => " ".repeat(Number(empty)));
  [...squares].forEach((letter, square) => {
    const [name, side] = [PIECE_NAMES[letter.toLowerCase()], letter < "a" ? "white" : "black"];
    if (name) diagram.append(svg("use", { href: `#${name}`, class: side, x: (square % 8) * 40, y: (square >> 3) * 40 }));
  });
  return diagram;
}

/** @param {Record<string, string>} meanings What each class of mark in a chart stands for. */
function key(meanings) {
  return html("p", { class: "key" }, ...Object.entries(meanings).map(([mark, meaning]) => html("span", {}, html("i", { class: mark }), meaning)));
}

/** @param {number[]} shares Of the favoured side's wins, of draws and of upsets. */
function resultBar(shares) {
  const part = (/** @type {string} */ kind, /** @type {number} */ place) => {
    const share = shares[place];
    return html("span", { class: kind, style: `width: ${100 * share}%`, title: percent(share) }, share >= 0.14 ? `${Math.round(100 * share)}%` : "");
  };
  return html("div", { class: "result-bar" }, ...["wins", "draws", "upsets"].map(part));
}

/**
 * @param {string[]} headings
 * @param {(Node | string | number)[][]} rows
 */
function plainTable(headings, rows) {
  const cell = (/** @type {Node | string | number} */ content) => (typeof content === "number" ? html("td", { class: "number" }, grouped(content)) : html("td", {}, content));
  const head = html("thead", {}, html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading))));
  return html("div", { class: "scroll", tabindex: 0 }, html("table", {}, head, html("tbody", {}, ...rows.map((row) => html("tr", {}, ...row.map(cell))))));
}

/** @type {(from: number[], to: number[]) => (value: number) => number} */
const scale = (from, to) => (value) => to[0] + ((value - from[0]) / (from[1] - from[0])) * (to[1] - to[0]);

/**
 * At most `most` round whole numbers from `low` to `high`, and the step between them.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
function ticks(low, high, most) {
  let step = 1;
  for (let turn = 0; (high - low) / step > most; turn += 1) step *= turn % 3 === 1 ? 2.5 : 2;
  const first = Math.ceil(low / step);
  return { step, values: Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step) };
}

/**
 * Draws a chart at its real width, so that its text keeps its size on a phone.
 * @param {HTMLElement} frame
 * @param {(width: number) => void} draw
 */
function whenResized(frame, draw) {
  let drawnAt = 0;
  const redraw = () => {
    if (frame.clientWidth === 0 || frame.clientWidth === drawnAt) return;
    draw((drawnAt = frame.clientWidth));
    // On narrower paper it shrinks as a whole.
    const chart = frame.firstElementChild;
    chart?.setAttribute("viewBox", `0 0 ${chart.getAttribute("width")} ${chart.getAttribute("height")}`);
  };
  addEventListener("resize", redraw);
  redraw();
}
