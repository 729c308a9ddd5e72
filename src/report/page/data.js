// The embedded figures, and the starts that they describe.
/* exported report, evaluations, band, catalogue, inBand, selectedPlaces, nameOf */

/** @typedef {{white: number, draw: number, black: number}} Forecast */
/** @typedef {{wins: number, draws: number, starts: number}} Expectation */
/** @typedef {{id: string, fen: string, chess960: boolean, moves: string}} Opening */
/** @typedef {{id: string, fen: string, value: ?number, error?: ?number, forecast?: ?Forecast, score?: string, wdl?: ?number[], line?: string, chess960: boolean, numbers?: ?number[], opening?: Opening}} Start */
/** @typedef {{ranks: [string, ?number][], castling: boolean, values: (?number)[]}} Grid */
/** @typedef {{white: string[], black: string[], grouped: boolean, by_strength: boolean, cells: (?number)[][]}} HeatMap */
/** @typedef {{side: string, piece: string, square: string, starts: number, effect: number, noise: number}} Placement */
/** @typedef {{heat_map: ?HeatMap, mean: number, mirrored: boolean, back_ranks: boolean, placements: Placement[]}} Patterns */
/**
 * @typedef {{source: string, asked: number, evaluated: number, error: ?number, distribution: [number, number][],
 *   players: string, scale_warning: ?string, forecasts: [number, Expectation][],
 *   band: {low: ?number, high: ?number, side: string}, details: Start[], grid: ?Grid, patterns: Patterns}} Evaluations
 */
/** @typedef {{share: number, low: number, high: number}} Share */
/** @typedef {{distinct_games: number, white_wins: number, draws: number, black_wins: number, white_score: Share, decisive: Share}} Results */
/** @typedef {{player: string, opponent: string, elo: ?number, elo_error: ?number, nelo: ?number, nelo_error: ?number, los: ?number, pentanomial: number[]}} Pairing */
/**
 * @typedef {{players: string[], rules: string, games: number, scheduled_games: number, distinct_games: number, forfeits: number,
 *   standings: {player: string, points: number, games: number, wins: number, draws: number, losses: number}[],
 *   pairings: Pairing[], by_colour: Results, endings: Record<string, number>,
 *   by_start: (Results & {id: string, fen: string})[], values: (?number)[], starts_left_out: number}} Match
 */

/** @type {{title: string, rules: string[], evaluations: ?Evaluations, match: ?Match}} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");
const evaluations = report.evaluations;

/** The favoured side's advantage, in centipawns. */
const band = {
  low: evaluations?.band.low ?? -Infinity,
  high: evaluations?.band.high ?? Infinity,
  side: evaluations?.band.side ?? "white",
};

/** @param {{id: string, fen: string, opening?: Opening}} start */
const nameOf = ({ id, fen, opening }) => (opening && id === fen ? `${opening.id}: ${opening.moves}` : id);

/** @param {?number} value White's */
function inBand(value) {
  if (value === null) return false;
  const forWhite = band.side !== "black" && band.low <= value && value <= band.high;
  return forWhite || (band.side !== "white" && band.low <= -value && -value <= band.high);
}

/**
 * Starts by place. Those of a grid are built only when they are shown, since there may be a million.
 * @typedef {{places: number[], value: (place: number) => ?number, win: (place: number) => ?number, draws: (place: number) => ?number,
 *   start: (place: number) => Start, matcher: (query: string) => (place: number) => boolean}} Catalogue
 */

/**
 * @param {Start[]} starts
 * @returns {Catalogue}
 */
function listedCatalogue(starts) {
  return {
    places: [...starts.keys()],
    value: (place) => starts[place].value,
    win: (place) => starts[place].wdl?.[0] ?? null,
    draws: (place) => starts[place].forecast?.draw ?? null,
    start: (place) => starts[place],
    matcher: (query) => (place) => nameOf(starts[place]).toLowerCase().includes(query) || (/\D/.test(query) && starts[place].fen.toLowerCase().includes(query)),
  };
}

/**
 * @param {Grid} grid
 * @param {Start[]} details
 * @returns {Catalogue}
 */
function gridCatalogue({ ranks, castling, values }, details) {
  const lines = new Map(ranks.map(([rank], line) => [rank, line]));
  const line = (/** @type {string} */ rank) => lines.get(rank.toUpperCase()) ?? 0;
  const detailed = new Map(details.map((start) => [line(start.fen.slice(35, 43)) * ranks.length + line(start.fen.slice(0, 8)), start]));
  const places = [];
  for (let place = 0; place < values.length; place += 1) if (values[place] !== null) places.push(place);

  /** @param {number} place */
  function brief(place) {
    const [[white, whiteNumber], [black, blackNumber]] = [ranks[Math.floor(place / ranks.length)], ranks[place % ranks.length]];
    const numbers = whiteNumber === blackNumber ? `${whiteNumber}` : `${whiteNumber}/${blackNumber}`;
    return {
      id: castling && whiteNumber !== null && blackNumber !== null ? numbers : `${white}/${black.toLowerCase()}${castling ? "" : "-"}`,
      fen: `${black.toLowerCase()}/pppppppp/8/8/8/8/PPPPPPPP/${white} w ${castling ? "KQkq" : "-"} - 0 1`,
      value: values[place],
      chess960: castling && ![white, black].every((rank) => /^R...K..R$/.test(rank)),
    };
  }

  /** @param {string} query A rank or number for either side, WHITE/BLACK, or a FEN. */
  function matcher(query) {
    const parts = query.split(" ")[0].replace(/-$/, "").split("/");
    const fits = (parts.length === 8 ? [parts[7], parts[0]] : parts).map((part) => ranks.map(([rank, number]) => rank.toLowerCase().includes(part) || `${number}` === part));
    return (/** @type {number} */ place) => {
      const [white, black] = [Math.floor(place / ranks.length), place % ranks.length];
      return fits.length > 1 ? fits[0][white] && fits[1][black] : fits[0][white] || fits[0][black];
    };
  }

  return {
    places,
    value: (place) => values[place],
    win: (place) => detailed.get(place)?.wdl?.[0] ?? null,
    draws: (place) => detailed.get(place)?.forecast?.draw ?? null,
    start: (place) => detailed.get(place) ?? brief(place),
    matcher,
  };
}

const catalogue = evaluations?.grid ? gridCatalogue(evaluations.grid, evaluations.details) : listedCatalogue(evaluations?.details ?? []);

function selectedPlaces() {
  return catalogue.places.filter((place) => inBand(catalogue.value(place)));
}
