// The embedded figures, and the starts that they describe.
/* exported report, evaluations, catalogue, nameOf, fromSpelt */

/** @typedef {{white: number, draw: number, black: number}} Forecast */
/** @typedef {{id?: string, fen: string, chess960: boolean, opening?: [Spelt, string]}} Spelt */
/** @typedef {{id: string, fen: string, chess960: boolean, opening?: {first: Start, moves: string}}} Start */
/** @typedef {{error: ?number, forecast: ?Forecast, score: string, line: string, first_moves: ?string}} Detail */
/**
 * Starts that no band tells apart: their value, White's and Black's win chances, how many they are, and of their
 * forecasts the count and the sums of the favoured side's wins and of draws. Chances are in thousandths.
 * @typedef {[?number, ?number[], number, number[]]} Class
 */
/** @typedef {[letters: string, number: ?number]} Rank */
/** @typedef {{white: string[], black: string[], group_sizes: number[], by_strength: boolean, cells: (?number)[][]}} HeatMap */
/** @typedef {{side: string, piece: string, square: string, starts: number, effect: number, noise: number}} Placement */
/** @typedef {{heat_map: ?HeatMap, mean: number, mirrored: boolean, back_ranks: boolean, placements: Placement[]}} Patterns */
/**
 * @typedef {{source: string, asked: number, evaluated: number, error: ?number, players: string, scale_warning: ?string,
 *   band: {from: string, to: string, unit: string, side: string}, classes: Class[], ranks: Rank[],
 *   starts: (number | Spelt)[], start_classes: number[], numbers: ?number[], details: [number, Detail][],
 *   first_moves_source: ?string, patterns: Patterns}} Evaluations
 */
/** @typedef {{share: number, low: number, high: number}} Share */
/** @typedef {{from: number, to: number, games: number, forecast: ?{wins: number, draws: number, upsets: number}}} ValueRow */
/** @typedef {{games: string, values: ?string, players: string, rows: [ValueRow, Share[]][], left_out: string[]}} RealResults */
/** @typedef {{distinct_games: number, white_wins: number, draws: number, black_wins: number, white_score: Share, decisive: Share}} Results */
/**
 * @typedef {{player: string, opponent: string, wins: number, draws: number, losses: number, elo: ?number, elo_error: ?number,
 *   nelo: ?number, nelo_error: ?number, los: ?number, pentanomial: number[]}} Pairing
 */
/**
 * @typedef {{id: ?number, players: string[], rules: string, games: number, scheduled_games: number, distinct_games: number,
 *   forfeits: number, verdict: ?string[], out_of_games: boolean, is_armageddon: boolean, drawn_on_board: number,
 *   conditions: {player: string, engine: string, limit: ?string, clock: ?string, faults: ?string}[], further_conditions: string[],
 *   standings: {place: number, player: string, points: number, wins: number, draws: number, losses: number}[],
 *   ratings: {player: string, rating: ?number, rating_error: ?number}[], pairings: Pairing[], by_colour: Results,
 *   endings: Record<string, number>, by_start: Results[], starts: [Spelt, ?number][], starts_left_out: number}} Match
 */

/** @type {{rules: string[], castling_rule: string, evaluations: ?Evaluations, results: RealResults[], match: ?Match}} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");
const evaluations = report.evaluations;

/** @type {(spelt: Spelt) => Start} */
const fromSpelt = ({ id, fen, chess960, opening }) => ({ id: id ?? fen, fen, chess960, opening: opening && { first: fromSpelt(opening[0]), moves: opening[1] } });

/** @param {Start} start */
function nameOf({ id, fen, opening }) {
  if (!opening) return id;
  return `${id === fen ? opening.first.id : id}: ${opening.moves}`;
}

/** The starts by their places. There may be a million, so each is built only when it is needed. */
class Catalogue {
  /** @param {Pick<Evaluations, "ranks" | "starts" | "start_classes" | "classes" | "details">} known */
  constructor({ ranks, starts, start_classes: startClasses, classes, details }) {
    this.ranks = ranks;
    this.starts = starts;
    this.startClasses = startClasses;
    this.classes = classes;
    this.details = new Map(details);
    this.places = [...starts.keys()];
    // The code of each start's two ranks and castling, or of those that its opening begins from; else -1.
    const rankPlaces = new Map(ranks.map(([letters], place) => [letters, place]));
    let code = 0;
    this.codes = Int32Array.from(starts, (start) => {
      if (typeof start === "number") return (code += start);
      const [, black, white, castling] = /^(\w{8})\/p{8}\/8\/8\/8\/8\/P{8}\/(\w{8}) w (\S+)/.exec((start.opening?.[0] ?? start).fen) ?? [];
      const [row, column] = [rankPlaces.get(white), rankPlaces.get(black?.toUpperCase())];
      return row === undefined || column === undefined ? -1 : (Number(castling !== "-") * ranks.length + row) * ranks.length + column;
    });
  }

  /** @param {number} place The places among `ranks` of White's and Black's, if it has two. */
  sides(place) {
    const [code, count] = [this.codes[place], this.ranks.length];
    return code < 0 ? null : { white: Math.floor(code / count) % count, black: code % count, castling: code >= count * count };
  }

  /** @param {number} place */
  classOf(place) {
    return this.classes[this.startClasses[place]];
  }

  /** @param {number} place Whether it has a name, moves or a FEN that its ranks do not give. */
  isSpelt(place) {
    return typeof this.starts[place] !== "number";
  }

  /**
   * @param {number} place
   * @returns {Start}
   */
  start(place) {
    const [spelt, sides] = [this.starts[place], this.sides(place)];
    if (typeof spelt !== "number") return fromSpelt(spelt);
    if (!sides) throw new Error(`start ${place} has no ranks`);
    const [[white, whiteNumber], [black, blackNumber], castling] = [this.ranks[sides.white], this.ranks[sides.black], sides.castling];
    const numbers = whiteNumber === blackNumber ? `${whiteNumber}` : `${whiteNumber}/${blackNumber}`;
    return {
      id: castling && whiteNumber !== null && blackNumber !== null ? numbers : `${white}/${black.toLowerCase()}${castling ? "" : "-"}`,
      fen: `${black.toLowerCase()}/pppppppp/8/8/8/8/PPPPPPPP/${white} w ${castling ? "KQkq" : "-"} - 0 1`,
      chess960: castling && ![white, black].every((rank) => /^R...K..R$/.test(rank)),
    };
  }
}

const catalogue = new Catalogue(evaluations ?? { ranks: [], starts: [], start_classes: [], classes: [], details: [] });
