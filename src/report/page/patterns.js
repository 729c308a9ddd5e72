// The heat map of rank against rank, and the piece placements that favour White.
/* global evaluations, byId, html, svg, plainTable, pawns, grouped */

/**
 * Blue where White is better, orange where Black is.
 * @param {number} value
 * @param {number} strongest
 */
function shade(value, strongest) {
  const strength = Math.min(1, Math.abs(value) / strongest);
  return `color-mix(in oklab, var(${value < 0 ? "--for-black" : "--for-white"}) ${(100 * strength).toFixed(0)}%, var(--level))`;
}

/** @param {number} strongest */
function legend(strongest) {
  const swatch = (/** @type {number} */ share) => html("span", { style: `background: ${shade(share * strongest, strongest)}` }, pawns(share * strongest));
  return html("p", { class: "legend" }, "Black better", ...[-1, -0.5, 0, 0.5, 1].map(swatch), "White better");
}

/** @param {HeatMap} map */
function heatMap({ white, black, cells, grouped: isGrouped, by_strength: byStrength }) {
  const [margin, size] = [isGrouped ? 96 : 72, Math.max(16, Math.min(48, Math.floor(800 / black.length)))];
  const strongest = Math.max(1, ...cells.flat().map((value) => Math.abs(value ?? 0)));
  const map = svg("svg", { class: "chart heat", width: margin + size * black.length, height: margin + size * white.length, role: "img", "aria-label": "Heat map of White's rank against Black's" });
  black.forEach((label, column) => map.append(svg("text", { class: "column", transform: `translate(${margin + (column + 0.5) * size + 4} ${margin - 6}) rotate(-90)` }, label.toLowerCase())));
  white.forEach((label, row) => {
    const y = margin + row * size;
    map.append(svg("text", { class: "row", x: margin - 6, y: y + size / 2 + 4 }, label));
    cells[row].forEach((value, column) => {
      if (value === null) return;
      const [x, tip] = [margin + column * size, `${label} against ${black[column].toLowerCase()}: ${pawns(value)}`];
      map.append(svg("rect", { x, y, width: size - 1, height: size - 1, style: `fill: ${shade(value, strongest)}` }, svg("title", {}, tip)));
      if (size >= 40) map.append(svg("text", { class: "cell", x: x + size / 2, y: y + size / 2 + 4 }, pawns(value)));
    });
  });
  const order = byStrength ? "strongest first" : "in number order";
  const note = `White's ranks run down and Black's across, ${order}.${isGrouped ? " Neighbouring ranks are grouped, and a cell is the mean of their starts." : ""}`;
  return [html("h3", {}, "Rank against rank"), html("p", { class: "quiet" }, note), html("div", { class: "scroll", tabindex: 0 }, map), legend(strongest)];
}

/**
 * @param {Placement[]} placements One side's.
 * @param {number} strongest
 */
function placementGrid(placements, strongest) {
  const cell = (/** @type {string} */ piece, /** @type {string} */ file) => {
    const found = placements.find((placement) => placement.piece === piece && placement.square[0] === file);
    if (!found) return "";
    const title = `${grouped(found.starts)} starts`;
    const attributes = Math.abs(found.effect) > found.noise ? { class: "effect", style: `background: ${shade(found.effect, strongest)}` } : { class: "effect quiet", style: "" };
    return html("span", { title, ...attributes }, pawns(found.effect));
  };
  const files = [..."abcdefgh"];
  const grid = plainTable(["Piece", ...files], ["king", "queen", "rook", "bishop", "knight"].map((piece) => [piece, ...files.map((file) => cell(piece, file))]));
  grid.classList.add("placements");
  return grid;
}

/** @param {Patterns} patterns */
function placementViews({ placements, mean, mirrored, back_ranks: backRanks }) {
  const note = `How far the mean value of the starts with a placement lies from the overall mean of ${pawns(mean)}.`;
  const views = [html("h3", {}, "Which placements favour White"), html("p", { class: "quiet" }, backRanks ? `${note} Differences that chance could explain have no colour.` : note)];
  if (placements.length === 0) return [views[0], html("p", { class: "quiet" }, "There are too few starts to tell.")];
  if (!backRanks) {
    const clearest = placements.toSorted((a, b) => Math.abs(b.effect) / b.noise - Math.abs(a.effect) / a.noise).slice(0, 16).sort((a, b) => b.effect - a.effect);
    const row = (/** @type {Placement} */ { side, piece, square, effect, noise, starts }) => [`${side} ${piece} on ${square}`, `${pawns(effect)} ± ${(noise / 100).toFixed(2)}`, starts];
    return [...views, plainTable(["Placement", "Difference", "Starts"], clearest.map(row))];
  }
  const strongest = Math.max(1, ...placements.map((placement) => Math.abs(placement.effect)));
  for (const [side, heading] of Object.entries(mirrored ? { white: "Both sides' pieces" } : { white: "White's pieces", black: "Black's pieces" })) {
    views.push(html("h4", {}, heading), placementGrid(placements.filter((placement) => placement.side === side), strongest));
  }
  return views;
}

if (evaluations) {
  const { patterns } = evaluations;
  byId("patterns", HTMLElement).append(...(patterns.heat_map ? heatMap(patterns.heat_map) : []), ...placementViews(patterns));
}
