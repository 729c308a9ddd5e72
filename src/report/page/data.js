// The data that is embedded in the page, and the starts that it describes.
//
// The page's scripts are joined in the order that page.rs gives, and share one scope. The types
// here mirror those in src/report, where their fields are documented.

/* exported report, evaluations, decodeFullStart, displayName, isEstimate, catalogue */

/** @typedef {{white: number, black: number}} WinShares Each side's wins, in thousandths. */
/** @typedef {{lowest: number, width: number, digits: string}} PackedNumbers */
/** @typedef {{share: number, low: number, high: number}} Share A share with its 95% interval. */
/** @typedef {[letters: string, number: ?number]} Rank A back rank with its Chess960 number. */

/**
 * A start that is embedded with its name, FEN and moves.
 * @typedef {object} FullStart
 * @property {string} [id] The id, if it differs from the FEN.
 * @property {string} [opening_name]
 * @property {string} fen
 * @property {boolean} chess960
 * @property {[first: FullStart, moves: string]} [opening]
 */

/**
 * A decoded start.
 * @typedef {object} Start
 * @property {string} id
 * @property {string} [openingName] The name that the start's book gives its opening.
 * @property {string} fen
 * @property {boolean} chess960
 * @property {{first: Start, moves: string}} [opening] The moves that lead here from `first`.
 */

/**
 * @typedef {object} StartDetail
 * @property {?number} error
 * @property {string} score
 * @property {?string} search
 * @property {string} line
 * @property {?string} first_moves
 */

/**
 * The starts that no band can tell apart, because they have the same value, win chances and
 * forecast.
 * @typedef {object} ValueClass
 * @property {?number} value The value for White in centipawns, or null for a mate.
 * @property {?number} estimateError The error in centipawns if the value is an estimate, and null
 *   if it comes from a search.
 * @property {?WinShares} winChances The engine's own chances.
 * @property {?WinShares} forecast
 * @property {number} count The number of starts in the class.
 */

/**
 * @typedef {object} ClassColumns
 * @property {PackedNumbers} values
 * @property {PackedNumbers} estimate_errors
 * @property {PackedNumbers[]} win_chances
 * @property {PackedNumbers[]} forecasts
 * @property {PackedNumbers} counts
 */

/** @typedef {{from: string, to: string, unit: string, side: string}} BandFields */
/** @typedef {[letters: string, mean: number]} MapRank A rank with its starts' mean for White. */

/**
 * @typedef {object} RankMap
 * @property {MapRank[]} white
 * @property {MapRank[]} black
 * @property {boolean} has_strengths
 * @property {number} colour_limit
 */

/**
 * @typedef {object} Placement
 * @property {string} piece
 * @property {string} square
 * @property {number} starts
 * @property {number} effect
 * @property {number} noise
 */

/** @typedef {{side: string, mean: number, placements: Placement[]}} SidePlacements */

/**
 * @typedef {object} Patterns
 * @property {boolean} back_ranks
 * @property {SidePlacements[]} sides
 */

/**
 * @typedef {object} EvaluationSection
 * @property {string} source
 * @property {number} asked
 * @property {number} evaluated
 * @property {?number} error
 * @property {?{count: number, error: number}} estimates
 * @property {boolean} is_armageddon
 * @property {string} players
 * @property {?string} scale_warning
 * @property {BandFields} band
 * @property {{from: string, to: string, unit: string}[]} forecast_limits
 * @property {ClassColumns} classes
 * @property {Rank[]} ranks
 * @property {(number | FullStart)[]} starts
 * @property {PackedNumbers} start_classes
 * @property {?number[]} numbers
 * @property {[index: number, detail: StartDetail][]} details
 * @property {?string} first_moves_source
 * @property {?RankMap} map
 * @property {Patterns} patterns
 */

/**
 * The games from the starts whose values have a size between `from` and `to` centipawns.
 * @typedef {object} ValueRow
 * @property {number} from
 * @property {number} to
 * @property {number} games
 * @property {?{wins: number, draws: number, upsets: number}} forecast
 */

/**
 * @typedef {object} ResultsSection
 * @property {string} games
 * @property {?string} values
 * @property {number} estimates
 * @property {boolean} before_variety
 * @property {boolean} lacks_values
 * @property {?number} copies
 * @property {?number} match_id
 * @property {string} players
 * @property {[ValueRow, Share[]][]} rows
 * @property {string[]} left_out
 */

/**
 * @typedef {object} ColourResults
 * @property {number} distinct_games
 * @property {number} white_wins
 * @property {number} draws
 * @property {number} black_wins
 * @property {Share} white_score
 * @property {Share} decisive
 */

/**
 * @typedef {object} Pairing
 * @property {string} player
 * @property {string} opponent
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {?number} elo
 * @property {?number} elo_error
 * @property {?number} nelo
 * @property {?number} nelo_error
 * @property {?number} los
 * @property {number[]} pentanomial
 * @property {number[]} unpaired
 * @property {"pair" | "game"} rated_by
 */

/**
 * @typedef {object} PlayerRating
 * @property {string} player
 * @property {?number} rating
 * @property {?number} rating_error
 * @property {number} [rating_above]
 * @property {number} [rating_below]
 */

/**
 * @typedef {object} Standing
 * @property {number} place
 * @property {string} player
 * @property {number} points
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 */

/**
 * @typedef {object} PlayerConditions
 * @property {string} player
 * @property {string} engine
 * @property {string[]} options
 * @property {?string} limit
 * @property {?string} clock
 * @property {?string} faults
 */

/**
 * @typedef {object} PoolForecast
 * @property {string} players
 * @property {number} white
 * @property {number} starts
 * @property {number} known
 * @property {number} fair
 * @property {number} estimated
 * @property {boolean} is_lopsided
 */

/**
 * @typedef {object} MatchSection
 * @property {?number} id
 * @property {string[]} players
 * @property {string} rules
 * @property {number} games
 * @property {number} scheduled_games
 * @property {number} distinct_games
 * @property {number} forfeits
 * @property {?string[]} verdict
 * @property {boolean} out_of_games
 * @property {boolean} is_armageddon
 * @property {number} drawn_on_board
 * @property {PlayerConditions[]} conditions
 * @property {string[]} further_conditions
 * @property {string[]} adjudication
 * @property {?PoolForecast} pool
 * @property {Standing[]} standings
 * @property {PlayerRating[]} ratings
 * @property {Pairing[]} pairings
 * @property {ColourResults} by_colour
 * @property {Record<string, number>} endings
 * @property {ColourResults[]} by_start
 * @property {[start: FullStart, value: ?number, isEstimate: boolean][]} starts
 * @property {number} starts_left_out
 */

/**
 * @typedef {object} ReportContent
 * @property {string[]} rules
 * @property {string} castling_rule
 * @property {boolean} is_extreme
 * @property {?EvaluationSection} evaluations
 * @property {ResultsSection[]} results
 * @property {?MatchSection} match
 */

/** @type {ReportContent} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");
const evaluations = report.evaluations;

/** Matches a FEN of two back ranks, and captures Black's rank, White's rank and the castling. */
const BACK_RANKS_FEN = /^(\w{8})\/p{8}\/8\/8\/8\/8\/P{8}\/(\w{8}) w (\S+)/;
/** Matches a back rank whose king and rooks stand as in classical chess. */
const CLASSICAL_CASTLING = /^R...K..R$/;
/** The rank code of a start that does not begin from two back ranks. */
const NO_RANKS = -1;
/** Packed numbers are written in this base, and the digit 0 is the character with this code. */
const PACKING = { base: 64, zero: 63 };

/**
 * @param {FullStart} start
 * @returns {Start}
 */
function decodeFullStart({ id, opening_name: openingName, fen, chess960, opening }) {
  /** @type {Start} */
  const start = { id: id ?? fen, openingName, fen, chess960 };
  if (opening) {
    const [first, moves] = opening;
    start.opening = { first: decodeFullStart(first), moves };
  }
  return start;
}

/**
 * Decodes a list of numbers, as packed_numbers.rs describes it.
 * @param {PackedNumbers} packed
 */
function unpackNumbers({ lowest, width, digits }) {
  /** @type {(?number)[]} */
  const numbers = [];
  for (let first = 0; first < digits.length; first += width) {
    let code = 0;
    for (let place = first; place < first + width; place += 1) {
      code = code * PACKING.base + digits.charCodeAt(place) - PACKING.zero;
    }
    numbers.push(code === 0 ? null : lowest + code - 1);
  }
  return numbers;
}

/**
 * @param {PackedNumbers[]} columns White's shares and Black's shares.
 * @returns {(?WinShares)[]}
 */
function decodeShares(columns) {
  const [whites, blacks] = columns.map(unpackNumbers);
  return whites.map((white, index) => {
    const black = blacks[index];
    return white === null || black === null ? null : { white, black };
  });
}

/**
 * @param {ClassColumns} columns
 * @returns {ValueClass[]}
 */
function decodeClasses(columns) {
  const estimateErrors = unpackNumbers(columns.estimate_errors);
  const winChances = decodeShares(columns.win_chances);
  const forecasts = decodeShares(columns.forecasts);
  const counts = unpackNumbers(columns.counts);
  return unpackNumbers(columns.values).map((value, index) => ({
    value,
    estimateError: estimateErrors[index],
    winChances: winChances[index],
    forecast: forecasts[index],
    count: counts[index] ?? 0,
  }));
}

/** @param {ValueClass} valueClass */
function isEstimate({ estimateError }) {
  return estimateError !== null;
}

/**
 * Returns the name that the page shows for a start, with the moves of its opening if it has any.
 * @param {Start} start
 */
function displayName({ id, fen, opening }) {
  if (!opening) return id;
  const name = id === fen ? opening.first.id : id;
  return `${name}: ${opening.moves}`;
}

/**
 * The page's starts, which all other scripts refer to by index. There may be a million, so a start
 * is decoded only when it is needed.
 */
class Catalogue {
  /** @param {EvaluationSection} listing */
  constructor(listing) {
    this.ranks = listing.ranks;
    this.encodedStarts = listing.starts;
    this.classes = decodeClasses(listing.classes);
    /** For each start, the index of its class. */
    this.classIndices = /** @type {number[]} */ (unpackNumbers(listing.start_classes));
    /** The details of those starts that have any, by the index of the start. */
    this.details = new Map(listing.details);
    this.allIndices = listing.starts.map((_, index) => index);
    /** The index in `ranks` of each rank, by its letters. */
    this.rankIndices = new Map(this.ranks.map(([letters], index) => [letters, index]));
    this.rankCodes = this.decodeRankCodes();
  }

  /**
   * Returns the rank code of each start, or of the position that its opening begins from.
   *
   * The code is `(castling * n + white) * n + black`, where `white` and `black` are indices into
   * the `n` ranks. A start that is embedded as a number is the difference between its code and the
   * code of the previous start of that kind.
   */
  decodeRankCodes() {
    const codes = new Int32Array(this.encodedStarts.length);
    let code = 0;
    for (let index = 0; index < codes.length; index += 1) {
      const start = this.encodedStarts[index];
      if (typeof start === "number") {
        code += start;
        codes[index] = code;
      } else {
        const first = start.opening?.[0] ?? start;
        codes[index] = this.rankCodeOfFen(first.fen);
      }
    }
    return codes;
  }

  /** @param {string} fen */
  rankCodeOfFen(fen) {
    const parts = BACK_RANKS_FEN.exec(fen);
    if (!parts) return NO_RANKS;
    const [, blackLetters, whiteLetters, castlingRights] = parts;
    const white = this.rankIndices.get(whiteLetters);
    const black = this.rankIndices.get(blackLetters.toUpperCase());
    if (white === undefined || black === undefined) return NO_RANKS;
    const castling = castlingRights === "-" ? 0 : 1;
    return (castling * this.ranks.length + white) * this.ranks.length + black;
  }

  /**
   * Returns the indices in `ranks` of a start's back ranks, and whether it has castling. Returns
   * null if the start does not begin from two back ranks.
   * @param {number} index
   */
  ranksOf(index) {
    const code = this.rankCodes[index];
    if (code === NO_RANKS) return null;
    const count = this.ranks.length;
    return {
      white: Math.floor(code / count) % count,
      black: code % count,
      castling: code >= count * count,
    };
  }

  /** @param {number} index */
  classOf(index) {
    return this.classes[this.classIndices[index]];
  }

  /**
   * Returns whether a start has a name, moves or a FEN that its back ranks do not give.
   * @param {number} index
   */
  isFullStart(index) {
    return typeof this.encodedStarts[index] !== "number";
  }

  /**
   * @param {number} index
   * @returns {Start}
   */
  start(index) {
    const encoded = this.encodedStarts[index];
    if (typeof encoded !== "number") return decodeFullStart(encoded);
    const ranks = this.ranksOf(index);
    if (!ranks) throw new Error(`start ${index} has no ranks`);
    return startFromRanks(this.ranks[ranks.white], this.ranks[ranks.black], ranks.castling);
  }
}

/**
 * Builds a start with the id and the FEN that the command line gives it.
 * @param {Rank} whiteRank
 * @param {Rank} blackRank
 * @param {boolean} castling
 * @returns {Start}
 */
function startFromRanks([white, whiteNumber], [black, blackNumber], castling) {
  let id;
  if (!castling || whiteNumber === null || blackNumber === null) {
    id = `${white}/${black.toLowerCase()}${castling ? "" : "-"}`;
  } else if (whiteNumber === blackNumber) {
    id = `${whiteNumber}`;
  } else {
    id = `${whiteNumber}/${blackNumber}`;
  }
  const board = `${black.toLowerCase()}/pppppppp/8/8/8/8/PPPPPPPP/${white}`;
  return {
    id,
    fen: `${board} w ${castling ? "KQkq" : "-"} - 0 1`,
    chess960: castling && !(CLASSICAL_CASTLING.test(white) && CLASSICAL_CASTLING.test(black)),
  };
}

/** The scripts use the catalogue only on a page that has evaluations. */
const catalogue = /** @type {Catalogue} */ (evaluations && new Catalogue(evaluations));
