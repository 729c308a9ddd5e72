// Which starts a text names. It is the same search for a set of any size.
/* exported matcher */
/* global catalogue, nameOf */

/** @typedef {(place: number) => boolean} Matcher */

/**
 * A FEN or an EPD line is found by its board, however it writes castling.
 * @param {string} placement
 * @returns {Matcher}
 */
function byBoard(placement) {
  const [, black, white] = /^(\w{8})\/p{8}\/8\/8\/8\/8\/P{8}\/(\w{8})$/.exec(placement) ?? [];
  const hasRanks = white ? byRanks([white, black]) : () => false;
  const isOn = (/** @type {Start | undefined} */ start) => start?.fen.startsWith(`${placement} `) ?? false;
  return (place) => {
    const start = catalogue.isSpelt(place) ? catalogue.start(place) : undefined;
    return hasRanks(place) || isOn(start) || isOn(start?.opening?.first);
  };
}

/**
 * @param {string[]} parts Each a whole number or some letters of a rank. One alone may be either side's.
 * @returns {Matcher}
 */
function byRanks(parts) {
  const fits = parts.map((part) => catalogue.ranks.map(([letters, number]) => (/^\d+$/.test(part) ? number === Number(part) : letters.includes(part.toUpperCase()))));
  return (place) => {
    const sides = catalogue.sides(place);
    if (!sides) return false;
    return parts.length === 1 ? fits[0][sides.white] || fits[0][sides.black] : fits[0][sides.white] && fits[1][sides.black];
  };
}

/**
 * Looks in the names that a file gave, and in moves.
 * @param {string} text
 * @returns {Matcher}
 */
function byName(text) {
  const [wanted, isNumber] = [text.toLowerCase().replace(/\s+|(?<=\.)\s*/g, " ").trim(), /^[\d/]+$/.test(text)];
  return (place) => {
    if (!catalogue.isSpelt(place)) return false;
    const start = catalogue.start(place);
    const names = [start, start.opening?.first].flatMap((some) => (some && some.id !== some.fen ? [some.id] : []));
    // A number is no part of a longer one, nor the number of a move.
    if (isNumber) return names.some((name) => name.split(/[^\d/]+/).includes(text));
    return [nameOf(start), ...names].some((name) => [wanted, text.toLowerCase()].some((spelling) => name.toLowerCase().includes(spelling)));
  };
}

/**
 * @param {string} query
 * @returns {Matcher}
 */
function matcher(query) {
  const text = query.trim();
  const placement = /(?:[1-8pnbrqk]{1,8}\/){7}[1-8pnbrqk]{1,8}/i.exec(text.replace(/^https?:\S*?\/(?:chess960|standard)\//, ""))?.[0];
  if (placement) return byBoard(placement);
  const parts = text.replace(/-$/, "").split("/").map((part) => part.trim());
  const areRanks = parts.length <= 2 && parts.every((part) => /^(\d+|[rnbqk]*)$/i.test(part));
  const isPartOfFen = !areRanks && /^[1-8pnbrqk/]+$/i.test(text) && text.includes("/");
  const [hasRanks, hasName] = [areRanks ? byRanks(parts) : () => false, byName(text)];
  return (place) => hasRanks(place) || hasName(place) || (isPartOfFen && catalogue.start(place).fen.includes(text));
}
