// The distribution of values, and the band that the reader drags over it.
/* global evaluations, band, catalogue, inBand, refreshTable, setUpTable, download, outlook */
/* global byId, svg, scale, ticks, whenResized, pawns, grouped */

const CHART = { height: 250, top: 22, bottom: 206, margin: 16, grip: 14 };
/** @type {("low" | "high")[]} */
const EDGES = ["low", "high"];

/**
 * The values that the chart spans. Outliers join its outer bars.
 * @param {[number, number][]} distribution
 */
function valueRange(distribution) {
  const total = distribution.reduce((sum, [, count]) => sum + count, 0);
  let seen = 0;
  const inner = distribution.filter(([, count]) => (seen += count) > total / 1000 && seen - count < total - total / 1000).map(([value]) => value);
  const edges = [band.low, band.high].filter(Number.isFinite).map((edge) => (band.side === "black" ? -edge : edge));
  return [Math.min(inner[0] ?? 0, ...edges) - 5, Math.max(inner.at(-1) ?? 0, ...edges) + 5];
}

class BandChart {
  /**
   * @param {[number, number][]} distribution
   * @param {number} width
   * @param {(settled: boolean) => void} onChange
   */
  constructor(distribution, width, onChange) {
    const [lowest, highest] = valueRange(distribution);
    this.step = ticks(lowest, highest, Math.min(width / 8, 4 * Math.sqrt(catalogue.places.length) + 10)).step;
    this.range = [Math.floor(lowest / this.step) * this.step, (Math.floor(highest / this.step) + 1) * this.step];
    this.distribution = distribution;
    this.onChange = onChange;
    this.x = scale(this.range, [CHART.margin, width - CHART.margin]);
    this.valueAt = scale([CHART.margin, width - CHART.margin], this.range);
    this.bars = svg("g");
    this.handles = EDGES.map((edge) => this.handle(edge));
    const labels = ticks(this.range[0], this.range[1], width / 70).values.map((value) => svg("text", { x: this.x(value), y: CHART.bottom + 18 }, pawns(value)));
    const caption = svg("text", { x: width / 2, y: CHART.bottom + 38 }, "Value for White, in pawns");
    this.element = svg("svg", { class: "chart", width, height: CHART.height, role: "group", "aria-label": "Distribution of values" }, this.bars, ...labels, caption, ...this.handles);
    this.element.addEventListener("pointerdown", (event) => this.drag(event));
  }

  /** The chart shows White's values, and the band is the favoured side's. */
  get sign() {
    return band.side === "black" ? -1 : 1;
  }

  /** @param {"low" | "high"} edge Its value on the chart, where an open end is the chart's end. */
  shown(edge) {
    return Math.min(Math.max(this.sign * band[edge], this.range[0]), this.range[1]);
  }

  /** @param {"low" | "high"} edge */
  handle(edge) {
    const attributes = { id: `edge-${edge}`, class: "edge", tabindex: 0, role: "slider", "aria-label": edge === "low" ? "Lower edge of the band" : "Upper edge of the band" };
    const handle = svg("g", attributes, svg("line", { y1: CHART.top - 4, y2: CHART.bottom }), svg("rect", { x: -6, y: 2, width: 12, height: 22, rx: 4 }));
    handle.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 }[event.key];
      if (!step) return;
      event.preventDefault();
      const moved = this.sign * (this.shown(edge) + step);
      band[edge] = edge === "low" ? Math.min(moved, band.high) : Math.max(moved, band.low);
      this.onChange(true);
    });
    return handle;
  }

  /** @param {PointerEvent} down */
  drag(down) {
    const left = this.element.getBoundingClientRect().left;
    const at = (/** @type {PointerEvent} */ event) => this.sign * Math.round(Math.min(Math.max(this.valueAt(event.clientX - left), this.range[0]), this.range[1]));
    const distance = (/** @type {"low" | "high"} */ edge) => Math.abs(this.x(this.shown(edge)) - (down.clientX - left));
    const [nearer, further] = EDGES.toSorted((a, b) => distance(a) - distance(b));
    const [before, origin] = [{ ...band }, at(down)];
    const onEdge = distance(nearer) <= CHART.grip;
    const slides = !onEdge && before.low < origin && origin < before.high && Number.isFinite(before.high - before.low);
    const anchor = onEdge ? before[further] : origin;
    const dragging = new AbortController();
    this.element.setPointerCapture(down.pointerId);
    this.element.addEventListener("pointermove", (event) => {
      const ends = slides ? [before.low, before.high].map((end) => end + at(event) - origin) : [anchor, at(event)];
      Object.assign(band, { low: Math.min(...ends), high: Math.max(...ends) });
      this.onChange(false);
    }, { signal: dragging.signal });
    this.element.addEventListener("lostpointercapture", () => {
      dragging.abort();
      this.onChange(true);
    }, { signal: dragging.signal });
  }

  paint() {
    const bins = Array.from({ length: (this.range[1] - this.range[0]) / this.step }, () => ({ all: 0, inside: 0 }));
    for (const [value, count] of this.distribution) {
      const bin = bins[Math.min(Math.max(Math.floor((value - this.range[0]) / this.step), 0), bins.length - 1)];
      bin.all += count;
      if (inBand(value)) bin.inside += count;
    }
    const y = scale([0, Math.max(1, ...bins.map((bin) => bin.all))], [CHART.bottom, CHART.top + 8]);
    const [from, to] = EDGES.map((edge) => this.x(this.shown(edge))).sort((a, b) => a - b);
    this.bars.replaceChildren(svg("rect", { class: "band", x: from, y: CHART.top, width: to - from, height: CHART.bottom - CHART.top }));
    bins.forEach((bin, place) => {
      const low = this.range[0] + place * this.step;
      const tip = `${pawns(low)} to ${pawns(low + this.step - 1)}: ${grouped(bin.all)}`;
      for (const [kind, count] of Object.entries(bin)) {
        const box = { x: this.x(low) + 0.5, width: this.x(low + this.step) - this.x(low) - 1, y: y(count), height: CHART.bottom - y(count) };
        this.bars.append(svg("rect", { class: kind, ...box }, svg("title", {}, tip)));
      }
    });
    EDGES.forEach((edge, place) => {
      const state = { transform: `translate(${this.x(this.shown(edge))} 0)`, "aria-valuenow": this.shown(edge), "aria-valuetext": pawns(this.shown(edge)), "aria-valuemin": this.range[0], "aria-valuemax": this.range[1] };
      for (const [name, value] of Object.entries(state)) this.handles[place].setAttribute(name, `${value}`);
    });
  }
}

/** @param {Evaluations} known */
function sayWhatIsLeftOut({ asked, evaluated, details, grid, scale_warning }) {
  const notes = scale_warning ? [`Warning: ${scale_warning}.`] : [];
  if (evaluated < asked) notes.push(`Only ${grouped(evaluated)} of the ${grouped(asked)} starts are evaluated with these settings. If they came through a screen, they are not typical of the rest.`);
  if (details.length < evaluated && grid) notes.push(`To keep this page small, only ${grouped(details.length)} starts have an error, a forecast, a win chance and a line in the table. All have a value, and downloads are complete.`);
  if (details.length < evaluated && !grid) notes.push(`The charts cover all ${grouped(evaluated)} starts, but the table, downloads and handout only ${grouped(details.length)}. For a complete book, use fractal960 select.`);
  Object.assign(byId("left-out", HTMLElement), { textContent: notes.join(" "), hidden: notes.length === 0 });
}

/** @param {Evaluations} known */
function setUpBand(known) {
  /** @type {BandChart | undefined} */
  let chart;
  const side = byId("side", HTMLSelectElement);
  const frame = byId("histogram", HTMLElement);

  /** @param {boolean} settled The table waits for the end of a drag. */
  function update(settled) {
    const count = known.distribution.reduce((sum, [value, starts]) => sum + (inBand(value) ? starts : 0), 0);
    byId("band-count", HTMLElement).textContent = `${grouped(count)} of ${grouped(known.evaluated)} starts lie in the band`;
    byId("outlook", HTMLElement).textContent = outlook(known, count);
    for (const edge of EDGES) byId(edge, HTMLInputElement).value = Number.isFinite(band[edge]) ? (band[edge] / 100).toFixed(2) : "";
    side.value = band.side;
    chart?.paint();
    if (settled) refreshTable();
  }

  function draw() {
    chart = new BandChart(known.distribution, frame.clientWidth, update);
    frame.replaceChildren(chart.element);
    chart.paint();
  }

  function readControls() {
    const [low, high] = EDGES.map((edge) => Math.round(100 * byId(edge, HTMLInputElement).valueAsNumber));
    const ends = [Number.isNaN(low) ? -Infinity : low, Number.isNaN(high) ? Infinity : high];
    Object.assign(band, { low: Math.min(...ends), high: Math.max(...ends), side: side.value });
    draw();
    update(true);
  }

  for (const id of [...EDGES, "side"]) byId(id, HTMLElement).addEventListener("change", readControls);
  for (const format of ["epd", "pgn"]) byId(`download-${format}`, HTMLElement).addEventListener("click", () => download(format));
  byId("print", HTMLElement).addEventListener("click", () => print());
  const error = known.error === null ? "Their error is unknown." : `Their standard error is typically ${(known.error / 100).toFixed(2)}.`;
  byId("source", HTMLElement).textContent = `Values are from ${known.source}. ${error}`;
  sayWhatIsLeftOut(known);
  setUpTable();
  whenResized(frame, draw);
  update(true);
}

if (evaluations) setUpBand(evaluations);
