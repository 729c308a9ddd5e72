// All that the reader has chosen. It is kept here and in the page's address, and every view is drawn from it.
/* exported state, change, preview, endStep, watchState, currentBand, writeEnd, readEnd, amountFor, holds, selectedPlaces */
/* global evaluations, catalogue, byId */

/**
 * `from` and `to` are the text of their fields, so that nothing typed is ever rearranged.
 * @typedef {{from: string, to: string, unit: string, side: string, search: string, show: string, sort: string, direction: string, page: string}} State
 */
/**
 * Its ends are the favoured side's advantage in centipawns, or its win chance in thousandths.
 * @typedef {{low: number, high: number, unit: string, side: string, isOpen: boolean, problem: ?string}} Band
 */

/** @type {Readonly<State>} */
const INITIAL = { from: "", to: "", unit: "pawns", side: "white", ...evaluations?.band, search: "", show: "band", sort: "order", direction: "up", page: "1" };
/** @type {Record<string, string[]>} */
const CHOICES = { unit: ["pawns", "percent"], side: ["white", "black", "either"], show: ["band", "all"], sort: ["order", "value", "draws", "win"], direction: ["up", "down"] };

/** @returns {State} */
function readAddress() {
  const given = [...new URLSearchParams(location.hash.slice(1))];
  return { ...INITIAL, ...Object.fromEntries(given.filter(([name, value]) => Object.hasOwn(INITIAL, name) && (CHOICES[name]?.includes(value) ?? true))) };
}

const state = readAddress();
/** @type {((isPreview: boolean) => void)[]} */
const views = [];
/** @type {?string} */
let openStep = null;

/** @param {(isPreview: boolean) => void} view Is drawn now, and after every change. */
function watchState(view) {
  views.push(view);
  view(false);
}

/** @param {Partial<State>} changes Are shown during a drag, and not yet kept. */
function preview(changes) {
  Object.assign(state, changes);
  views.forEach((view) => view(true));
}

/**
 * @param {Partial<State>} changes
 * @param {string} [step] Back undoes one step. Changes with the same name belong to one until `endStep`, and those with none
 *   join the last.
 */
function change(changes, step) {
  Object.assign(state, { page: "1" }, changes);
  // A link must mean the same on a page that was written with another band.
  const isKept = (/** @type {[string, string]} */ [name, value]) => name in (evaluations?.band ?? {}) || value !== INITIAL[/** @type {keyof State} */ (name)];
  const [address, before] = [state, readAddress()].map((some) => `#${new URLSearchParams(Object.entries(some).filter(isKept))}`);
  if (address !== before) {
    try {
      history[step && step !== openStep ? "pushState" : "replaceState"](null, "", address);
    } catch {
      // Browsers limit how often a script may do that, and forbid it in some frames.
      location.replace(address);
    }
    openStep = step ?? null;
  }
  views.forEach((view) => view(false));
}

function endStep() {
  openStep = null;
}

for (const event of ["popstate", "hashchange", "pageshow"]) {
  addEventListener(event, () => {
    endStep();
    Object.assign(state, readAddress());
    views.forEach((view) => view(false));
  });
}

// The address holds the reader's choices, which a link within the page would replace.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const section = byId(link.getAttribute("href")?.slice(1) ?? "", HTMLElement);
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  });
}

/** @param {string} unit */
const perUnit = (unit) => (unit === "percent" ? 10 : 100);

/**
 * As the command line reads it. An empty end is `null`, and nonsense NaN.
 * @param {string} text
 * @param {string} unit
 */
function readEnd(text, unit) {
  const number = text.trim().replace(",", ".").replace(/^[−–]/, "-").replace(unit === "percent" ? /\s*%$/ : /^$/, "");
  if (number === "") return null;
  return /^[-+]?(\d{1,5}\.?\d*|\.\d+)$/.test(number) ? Math.round(Number(number) * perUnit(unit) * 1e3) / 1e3 : NaN;
}

/**
 * @param {number} end
 * @param {string} unit
 */
function writeEnd(end, unit) {
  if (!Number.isFinite(end)) return "";
  return unit === "pawns" && Number.isInteger(end) ? (end / 100).toFixed(2) : `${Number((end / perUnit(unit)).toFixed(5))}`;
}

/** @returns {Band} */
function currentBand() {
  const { from, to, unit, side } = state;
  const ends = [from, to].map((text) => readEnd(text, unit));
  const [low, high] = [ends[0] ?? -Infinity, ends[1] ?? Infinity];
  let problem = null;
  if (ends.some(Number.isNaN)) problem = `Write each end as a number, such as ${unit === "percent" ? "45" : "0.45"}, or leave it empty.`;
  else if (low > high) problem = "From is above To.";
  else if (unit === "percent" && ends.some((end) => end !== null && (end < 0 || end > 1000))) problem = "A win chance lies between 0 and 100%.";
  return { low, high, unit, side, isOpen: ends.every((end) => end === null), problem };
}

/**
 * What a band in this unit measures of one side.
 * @param {Class} starts
 * @param {string} unit
 * @param {string} side
 */
function amountFor([value, chances], unit, side) {
  if (value === null) return null;
  if (unit === "percent") return chances?.[side === "black" ? 1 : 0] ?? null;
  return side === "black" ? -value : value;
}

/**
 * @param {Band} band
 * @param {Class} starts
 */
function holds({ low, high, unit, side, isOpen, problem }, starts) {
  if (isOpen || problem) return isOpen;
  return (side === "either" ? ["white", "black"] : [side]).some((favoured) => {
    const amount = amountFor(starts, unit, favoured);
    return amount !== null && low <= amount && amount <= high;
  });
}

function selectedPlaces() {
  const band = currentBand();
  const isInside = catalogue.classes.map((starts) => holds(band, starts));
  return catalogue.places.filter((place) => isInside[catalogue.startClasses[place]]);
}
