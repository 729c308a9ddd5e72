// The distribution of the starts, and the band that the reader drags over it.
/* exported BandChart */
/* global catalogue, state, change, preview, endStep, currentBand, writeEnd, amountFor, holds */
/* global svg, scale, ticks, pawns, grouped, counted */

const CHART = { height: 260, top: 34, bottom: 216, margin: 18, grip: 16 };
/** A press that moves less, in pixels, is a tap that wobbled. */
const LEAST_DRAG = { mouse: 6, touch: 14 };
/** @type {("low" | "high")[]} */
const EDGES = ["low", "high"];

/** @type {(value: number, range: number[]) => number} */
const clamp = (value, [low, high]) => Math.min(Math.max(value, low), high);

/**
 * Where starts stand on the axis: by White's value, or by the favoured side's win chance.
 * @param {Class} starts
 * @param {Band} band
 */
function axisPlace(starts, { unit, side }) {
  if (unit === "pawns") return starts[0];
  const [white, black] = ["white", "black"].map((favoured) => amountFor(starts, unit, favoured));
  return { white, black }[side] ?? (white === null || black === null ? null : Math.max(white, black));
}

/** @param {Band} band How its ends map to the axis. The first is the one that has the handles. */
function signsOf({ unit, side }) {
  return unit === "percent" ? [1] : ({ black: [-1], either: [1, -1] }[side] ?? [1]);
}

/** @param {Band} band The part of the axis that is shown. Outliers join its outer bars. */
function axisRange(band) {
  const places = catalogue.classes.flatMap((starts) => {
    const place = axisPlace(starts, band);
    return place === null ? [] : [[place, starts[2]]];
  });
  const total = places.reduce((sum, [, count]) => sum + count, 0);
  let seen = 0;
  const inner = places.sort(([a], [b]) => a - b).filter(([, count]) => (seen += count) > total / 1000 && seen - count < total - total / 1000);
  const [lowest, highest] = [inner[0]?.[0] ?? 0, inner.at(-1)?.[0] ?? 0];
  // A slip in typing must not squeeze all starts into one bar.
  const reach = [lowest - Math.max(highest - lowest, 150), highest + Math.max(highest - lowest, 150)];
  const edges = band.problem ? [] : [band.low, band.high].filter(Number.isFinite).flatMap((end) => signsOf(band).map((sign) => clamp(sign * end, reach)));
  const range = [Math.floor(Math.min(lowest, ...edges)) - 5, Math.ceil(Math.max(highest, ...edges)) + 5];
  return band.unit === "percent" ? range.map((end) => clamp(end, [0, 1000])) : range;
}

/** Its elements last as long as the page, so that no change takes the focus or a drag away. */
class BandChart {
  constructor() {
    this.width = 0;
    this.step = 1;
    this.range = [0, 1];
    this.marks = svg("g");
    this.handles = EDGES.map((edge) => this.handle(edge));
    this.element = svg("svg", { class: "chart", height: CHART.height, role: "group", "aria-label": "Distribution of the starts" }, this.marks, ...this.handles);
    this.element.addEventListener("pointerdown", (event) => event.isPrimary && event.button === 0 && this.drag(event));
  }

  get pixels() {
    return [CHART.margin, this.width - CHART.margin];
  }

  /** @param {number} place On the axis, where an open end is the chart's end. */
  x(place) {
    return scale(this.range, this.pixels)(clamp(place, this.range));
  }

  /** @param {"low" | "high"} edge */
  handle(edge) {
    const attributes = { id: `edge-${edge}`, class: "edge", tabindex: 0, role: "slider", "aria-label": edge === "low" ? "Lower edge of the band" : "Upper edge of the band" };
    const handle = svg("g", attributes, svg("line", { y1: CHART.top - 4, y2: CHART.bottom }), svg("rect", { x: -6, y: 14, width: 12, height: 22, rx: 4 }));
    handle.addEventListener("keydown", (event) => {
      const [step, band] = [{ ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 }[event.key], currentBand()];
      // With Alt, the arrow keys are Back and Forward.
      if (!step || event.altKey || event.metaKey || band.problem) return;
      event.preventDefault();
      const [sign] = signsOf(band);
      const from = Number.isFinite(band[edge]) ? sign * band[edge] : clamp(sign * band[edge], this.range);
      const moved = clamp(sign * (from + step), edge === "low" ? [-Infinity, band.high] : [band.low, Infinity]);
      change(this.asFields({ ...band, [edge]: moved }), `${edge} key`);
    });
    handle.addEventListener("blur", endStep);
    return handle;
  }

  /** @param {{low: number, high: number, unit: string}} band */
  asFields({ low, high, unit }) {
    const [from, to] = [low, high].map((end) => writeEnd(unit === "percent" && Number.isFinite(end) ? clamp(end, [0, 1000]) : end, unit));
    return { from, to };
  }

  /**
   * What a drag does: it moves an edge, slides the band, or spans a new one.
   * @param {number} start Where it began, in pixels.
   * @returns {(now: number) => number[]} The band's ends when it has reached a pixel.
   */
  gesture(start) {
    const band = currentBand();
    const at = (/** @type {number} */ pixel) => Math.round(clamp(scale(this.pixels, this.range)(pixel), this.range));
    const grips = signsOf(band).flatMap((sign) => EDGES.map((edge) => ({ sign, edge, distance: Math.abs(this.x(sign * band[edge]) - start) })));
    const [grip] = grips.sort((a, b) => a.distance - b.distance);
    const sign = signsOf(band).find((some) => some * at(start) >= 0) ?? signsOf(band)[0];
    const isInside = band.low < sign * at(start) && sign * at(start) < band.high && Number.isFinite(band.high - band.low);
    // A narrow band keeps a middle to slide it by.
    const reach = isInside ? Math.min(CHART.grip, Math.abs(this.x(sign * band.high) - this.x(sign * band.low)) / 3) : CHART.grip;
    if (!band.problem && grip.distance <= reach) {
      const [held, other] = [this.x(grip.sign * band[grip.edge]), band[grip.edge === "low" ? "high" : "low"]];
      return (now) => [other, grip.sign * at(held + now - start)];
    }
    if (!band.problem && isInside) return (now) => [band.low, band.high].map((end) => end + sign * (at(now) - at(start)));
    return (now) => [sign * at(start), sign * at(now)];
  }

  /** @param {PointerEvent} down */
  drag(down) {
    const left = this.element.getBoundingClientRect().left;
    const [endsAt, before, dragging] = [this.gesture(down.clientX - left), { from: state.from, to: state.to }, new AbortController()];
    const isMouse = down.pointerType === "mouse";
    let hasBegun = false;
    const on = (/** @type {"pointermove" | "pointerup" | "pointercancel"} */ name, /** @type {(event: PointerEvent) => void} */ listener) =>
      addEventListener(name, (event) => event.pointerId === down.pointerId && listener(event), { signal: dragging.signal });
    this.element.setPointerCapture(down.pointerId);
    on("pointermove", (event) => {
      const [across, along] = [Math.abs(event.clientX - down.clientX), Math.abs(event.clientY - down.clientY)];
      // A finger that sets out up or down is scrolling, wherever it goes later.
      if (!hasBegun && !isMouse && along >= LEAST_DRAG.touch && across < 2 * along) return dragging.abort();
      hasBegun ||= isMouse ? across >= LEAST_DRAG.mouse : across >= LEAST_DRAG.touch && across >= 2 * along;
      const ends = endsAt(event.clientX - left);
      if (hasBegun) preview(this.asFields({ low: Math.min(...ends), high: Math.max(...ends), unit: state.unit }));
    });
    on("pointerup", () => {
      dragging.abort();
      if (hasBegun) change({}, "drag");
      endStep();
    });
    // The browser has taken the gesture for a scroll or a zoom.
    on("pointercancel", () => {
      dragging.abort();
      if (hasBegun) change({ ...before, page: state.page });
    });
  }

  /** @param {boolean} keepsAxis As during a drag. */
  paint(keepsAxis) {
    const band = currentBand();
    if (!keepsAxis) {
      const [lowest, highest] = axisRange(band);
      this.step = ticks(lowest, highest, Math.max(1, Math.min(this.width / 8, 4 * Math.sqrt(catalogue.places.length) + 10))).step;
      this.range = [Math.floor(lowest / this.step) * this.step, (Math.floor(highest / this.step) + 1) * this.step];
    }
    const inUnit = band.unit === "percent" ? (/** @type {number} */ place) => `${place / 10}%` : pawns;
    const shade = (/** @type {number} */ sign) => {
      const [from, to] = EDGES.map((edge) => this.x(sign * band[edge])).sort((a, b) => a - b);
      return svg("rect", { class: "band", x: from, y: CHART.top, width: to - from, height: CHART.bottom - CHART.top });
    };
    const chanceOf = { white: "White's win chance", black: "Black's win chance" }[band.side] ?? "The higher win chance";
    this.element.setAttribute("width", `${this.width}`);
    this.marks.replaceChildren(
      ...(band.problem ? [] : signsOf(band).map(shade)),
      ...this.bars(band, inUnit),
      ...ticks(this.range[0], this.range[1], Math.max(1, this.width / 70)).values.map((place) => svg("text", { x: this.x(place), y: CHART.bottom + 18 }, inUnit(place))),
      svg("text", { x: this.width / 2, y: CHART.bottom + 38 }, band.unit === "percent" ? `${chanceOf} by the engine, in percent` : "Value for White, in pawns"),
    );
    EDGES.forEach((edge, at) => {
      const place = clamp(signsOf(band)[0] * band[edge], this.range) || 0;
      const attributes = { transform: `translate(${this.x(place)} 0)`, "aria-valuenow": place, "aria-valuetext": inUnit(place), "aria-valuemin": this.range[0], "aria-valuemax": this.range[1] };
      for (const [name, value] of Object.entries(attributes)) this.handles[at].setAttribute(name, `${value}`);
    });
  }

  /**
   * @param {Band} band
   * @param {(place: number) => string} inUnit
   */
  bars(band, inUnit) {
    const bins = Array.from({ length: (this.range[1] - this.range[0]) / this.step }, () => ({ all: 0, inside: 0 }));
    for (const starts of catalogue.classes) {
      const place = axisPlace(starts, band);
      if (place === null) continue;
      const bin = bins[clamp(Math.floor((place - this.range[0]) / this.step), [0, bins.length - 1])];
      bin.all += starts[2];
      if (holds(band, starts)) bin.inside += starts[2];
    }
    const most = Math.max(1, ...bins.map((bin) => bin.all));
    const y = scale([0, most], [CHART.bottom, CHART.top + 8]);
    const counts = ticks(1, most, 3).values.flatMap((count) => [
      svg("line", { class: "rule", x1: this.pixels[0], x2: this.pixels[1], y1: y(count), y2: y(count) }),
      svg("text", { class: "count", x: this.pixels[0], y: y(count) - 3 }, grouped(count)),
    ]);
    const bars = bins.flatMap((bin, at) => {
      const low = this.range[0] + at * this.step;
      const tip = `${inUnit(low)} to ${inUnit(low + this.step - 1)}: ${counted(bin.all, "start")}`;
      const box = (/** @type {number} */ count) => ({ x: this.x(low) + 0.5, width: Math.max(0, this.x(low + this.step) - this.x(low) - 1), y: y(count), height: CHART.bottom - y(count) });
      return Object.entries(bin).map(([kind, count]) => svg("rect", { class: kind, ...box(count) }, svg("title", {}, tip)));
    });
    return [...bars, ...counts, svg("text", { class: "count", x: 0, y: 10 }, "Number of starts")];
  }
}
