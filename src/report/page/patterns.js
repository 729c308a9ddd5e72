// The heat map of rank against rank, and the piece placements that favour White.
/* global evaluations, byId, html, svg, plainTable, key, whenResized, pawns, counted */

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
function colourKey(strongest) {
  const swatch = (/** @type {number} */ share) => html("span", { style: `background: ${shade(share * strongest, strongest)}` }, pawns(share * strongest));
  return html("p", { class: "legend" }, html("span", { class: "swatches" }, ...[-1, -0.5, 0, 0.5, 1].map(swatch)), "In pawns: orange favours Black, and blue White");
}

/**
 * @param {HeatMap} map
 * @param {number} strongest
 * @param {number} width
 */
function heatCells({ white, black, cells, group_sizes: groupSizes }, strongest, width) {
  const margin = 72;
  const size = Math.min(48, (width - margin) / black.length);
  const labelEvery = Math.ceil(12 / size);
  const [rowMark, columnMark] = groupSizes.map((ranks) => (ranks > 1 ? "…" : ""));
  const map = svg("svg", { class: "chart heat", width: margin + size * black.length, height: margin + size * white.length, role: "img", "aria-label": "Heat map of White's rank against Black's" });
  // One path marks the empty cells. A pattern would swell a PDF to megabytes.
  const slashes = cells.flatMap((row, down) => row.map((value, across) => (value === null ? `M${margin + (across + 0.2) * size} ${margin + (down + 0.8) * size}l${0.6 * size} ${-0.6 * size}` : "")));
  map.append(svg("path", { class: "interval", d: slashes.join("") }));
  black.forEach((label, column) => {
    if (column % labelEvery === 0) map.append(svg("text", { class: "column", transform: `translate(${margin + (column + 0.5) * size + 4} ${margin - 6}) rotate(-90)` }, label.toLowerCase() + columnMark));
  });
  white.forEach((label, row) => {
    const y = margin + row * size;
    if (row % labelEvery === 0) map.append(svg("text", { class: "row", x: margin - 6, y: y + size / 2 + 4 }, label + rowMark));
    cells[row].forEach((value, column) => {
      const [x, side] = [margin + column * size, size - Math.min(1, size / 12)];
      const tip = `${label}${rowMark} against ${black[column].toLowerCase()}${columnMark}: ${value === null ? "no start" : pawns(value)}`;
      map.append(svg("rect", { x, y, width: side, height: side, style: `fill: ${value === null ? "transparent" : shade(value, strongest)}` }, svg("title", {}, tip)));
      if (size >= 40 && value !== null) map.append(svg("text", { class: "cell", x: x + size / 2, y: y + size / 2 + 4 }, pawns(value)));
    });
  });
  return map;
}

/**
 * @param {HeatMap} map
 * @param {HTMLElement} section
 */
function showHeatMap(map, section) {
  const strongest = Math.max(1, ...map.cells.flat().map((value) => Math.abs(value ?? 0)));
  const most = Math.max(...map.group_sizes);
  const groups = most > 1 ? ` A label with … stands for up to ${most} neighbouring ranks, and a cell is the mean of their starts.` : "";
  const note = `The value for White. White's ranks run down and Black's across, ${map.by_strength ? "strongest first" : "in number order"}.${groups}`;
  const frame = html("div");
  section.append(html("h3", {}, "Rank against rank"), html("p", { class: "quiet" }, note), frame, colourKey(strongest));
  if (map.cells.flat().includes(null)) section.append(key({ hatched: "No start with these ranks has a value here" }));
  whenResized(frame, (width) => frame.replaceChildren(heatCells(map, strongest, width)));
}

/**
 * @param {Placement[]} placements One side's.
 * @param {number} strongest
 */
function placementGrid(placements, strongest) {
  const cell = (/** @type {string} */ piece, /** @type {string} */ file) => {
    const found = placements.find((placement) => placement.piece === piece && placement.square[0] === file);
    if (!found) return html("span", { class: "effect quiet" }, "·");
    const title = `${counted(found.starts, "start")}; chance alone gives ± ${(found.noise / 100).toFixed(2)}`;
    const attributes = Math.abs(found.effect) > found.noise ? { class: "effect", style: `background: ${shade(found.effect, strongest)}` } : { class: "effect quiet", style: "" };
    return html("span", { title, ...attributes }, pawns(found.effect));
  };
  const pieces = ["king", "queen", "rook", "bishop", "knight"];
  const grid = plainTable(["File", ...pieces], [..."abcdefgh"].map((file) => [file, ...pieces.map((piece) => cell(piece, file))]));
  grid.classList.add("placements");
  return grid;
}

/** @param {Patterns} patterns */
function placementViews({ placements, mean, mirrored, back_ranks: backRanks }) {
  const heading = html("h3", {}, "Which placements favour White");
  const quiet = (/** @type {string} */ text) => html("p", { class: "quiet" }, text);
  if (placements.length === 0) return [heading, quiet("There are too few starts to tell.")];
  const note = `How far the mean value with a placement lies above the overall mean of ${pawns(mean)}, in pawns.`;
  if (!backRanks) {
    const clearest = placements.toSorted((a, b) => Math.abs(b.effect) / b.noise - Math.abs(a.effect) / a.noise).slice(0, 16).sort((a, b) => b.effect - a.effect);
    const row = (/** @type {Placement} */ { side, piece, square, effect, noise, starts }) => [`${side} ${piece} on ${square}`, `${pawns(effect)} ± ${(noise / 100).toFixed(2)}`, starts];
    const caution = `These are the clearest of ${placements.length}. Chance alone takes about one in twenty beyond its ±, and more where positions are related.`;
    return [heading, quiet(`${note} ${caution}`), plainTable(["Placement", "Difference in pawns", "Starts"], clearest.map(row))];
  }
  const strongest = Math.max(1, ...placements.map((placement) => Math.abs(placement.effect)));
  const sides = Object.entries(mirrored ? { white: "Both sides' pieces" } : { white: "White's pieces", black: "Black's pieces" });
  const grids = sides.map(([side, title]) => html("div", {}, html("h4", {}, title), placementGrid(placements.filter((placement) => placement.side === side), strongest)));
  return [
    heading,
    quiet(`${note} Starts that share a rank count as one. Chance alone would colour about one cell in twenty.`),
    html("div", { class: "side-by-side" }, ...grids),
    colourKey(strongest),
    key({ plain: "No colour: chance could explain it. A dot: too few starts have it, or all do" }),
  ];
}

if (evaluations) {
  const [{ patterns }, section] = [evaluations, byId("patterns", HTMLElement)];
  if (patterns.heat_map) showHeatMap(patterns.heat_map, section);
  section.append(...placementViews(patterns));
}
