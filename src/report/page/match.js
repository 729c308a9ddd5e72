// A match: its verdict, ratings, conditions and endings, and each start's results against its value.
/* global report, fromSpelt, nameOf, byId, html, svg, plainTable, key, scale, ticks, whenResized */
/* global pawns, percent, grouped, counted, withInterval */

const MOST_WITH_INTERVALS = 30;
const FEWEST_FOR_TREND = 12;

/** @type {(figure: number, error: ?number) => string} */
const withError = (figure, error) => `${figure < 0 ? "−" : "+"}${Math.abs(figure).toFixed(1)}${error === null ? "" : `\u00a0±\u00a0${error.toFixed(1)}`}`;

/** @param {Pairing} pairing */
function eloInWords({ elo, elo_error: error, nelo, nelo_error: neloError, los, pentanomial }) {
  if (pentanomial.every((pairs) => pairs === 0)) return "no pair of games is complete";
  if (elo === null) return `${pentanomial[0] > 0 ? "lost" : "won"} every pair, which puts no bound on the Elo`;
  const figures = [`Elo ${withError(elo, error)}`, error === null && "with no interval yet", nelo !== null && `normalised Elo ${withError(nelo, neloError)}`, los !== null && `likelihood of superiority ${percent(los)}`];
  return figures.filter(Boolean).join(", ");
}

/** @param {Pairing} pairing */
function pairingViews(pairing) {
  return [
    html("p", {}, html("b", {}, `${pairing.player} against ${pairing.opponent}: `), `${eloInWords(pairing)}.`),
    plainTable(["The first's points in a pair of games", "0", "½", "1", "1½", "2"], [["Distinct pairs", ...pairing.pentanomial]]),
  ];
}

/** @param {Match} played */
function verdictViews({ verdict, players, out_of_games: outOfGames, forfeits, conditions }) {
  const views = verdict ? [html("p", { class: "headline" }, `Verdict on ${players[0]}: ${verdict[0]}`), html("p", {}, `${verdict[1]}.${outOfGames ? " Further games would only be copies." : ""}`)] : [];
  const faults = conditions.filter((player) => player.faults).map((player) => `${player.player} had ${player.faults}`);
  const lost = forfeits > 0 ? ` ${counted(forfeits, "game")} ended by a fault, which says nothing of playing strength. They are counted here.` : "";
  return [...views, faults.length > 0 ? html("p", { class: "notice" }, `Faults: ${faults.join("; ")}.${lost}`) : html("p", {}, "No engine had a fault.")];
}

/** @param {Match} played */
function playerViews({ standings, ratings, pairings, is_armageddon: isArmageddon }) {
  if (pairings.length === 0) return [];
  const standing = standings.map(({ place, player, points, wins, draws, losses }) => [place, player, points, wins, ...(isArmageddon ? [] : [draws]), losses]);
  const rating = ratings.map(({ player, rating: elo, rating_error: error }) => [player, html("span", { class: "number" }, elo === null ? "none" : withError(elo, error))]);
  const unrated = ratings.some((line) => line.rating === null) ? " A player has none without both winning and losing points against the rated ones." : "";
  return [
    ...(pairings.length === 1 ? [html("h3", {}, "Elo, with 95% intervals"), ...pairingViews(pairings[0])] : []),
    html("h3", {}, "Rating list"),
    html("p", { class: "quiet" }, `Elo above the mean of the list, with 95% intervals.${unrated}`),
    plainTable(["Player", "Elo"], rating),
    html("h3", {}, "Standings"),
    plainTable(["Place", "Player", "Points", "Won", ...(isArmageddon ? [] : ["Drawn"]), "Lost"], standing),
    ...(pairings.length > 1 ? [html("h3", {}, "Pairings, with 95% intervals"), ...pairings.flatMap(pairingViews)] : []),
  ];
}

/** @param {Match} played */
function colourViews({ by_colour: colours, drawn_on_board: drawn, is_armageddon: isArmageddon }) {
  const onBoard = ["On the board", colours.white_wins, drawn, colours.distinct_games - colours.white_wins - drawn];
  const rows = isArmageddon ? [onBoard, ["As they count", colours.white_wins, colours.draws, colours.black_wins]] : [onBoard];
  const armageddon = isArmageddon ? `Under Armageddon a draw is a win for Black, so the ${counted(drawn, "game")} drawn on the board count as wins and losses everywhere else. ` : "";
  return [
    html("h3", {}, "By colour"),
    plainTable(["Distinct games", "White wins", "Draws", "Black wins"], rows),
    html("p", {}, `${armageddon}White scores ${withInterval(colours.white_score)}. Decisive on the board: ${withInterval(colours.decisive)}.`),
  ];
}

/** @param {Match} played */
function conditionViews({ conditions, further_conditions: further }) {
  const row = (/** @type {Match["conditions"][0]} */ { player, engine, limit, clock }) => [player, engine, [limit && `${limit} a move`, clock && `clock ${clock}`].filter(Boolean).join(", ") || "by colour"];
  return [html("h3", {}, "Conditions"), plainTable(["Player", "Engine", "Limit"], conditions.map(row)), html("p", {}, further.join(" "))];
}

/** @param {Match} played */
function endingsView({ endings, games }) {
  const row = (/** @type {[string, number]} */ [ending, count]) => [ending, count, html("span", { class: "share", style: `--share: ${count / games}` }, percent(count / games))];
  return plainTable(["Ending", "Games", "Share"], Object.entries(endings).sort(([, a], [, b]) => b - a).map(row));
}

/** @typedef {Results & {id: string, value: number}} Point */

/**
 * Single starts have too few games to show a trend, so neighbours are pooled.
 * @param {Point[]} points
 */
function trend(points) {
  const size = Math.ceil(points.length / 6);
  const sorted = points.toSorted((a, b) => a.value - b.value);
  return Array.from({ length: Math.ceil(points.length / size) }, (_, place) => {
    const group = sorted.slice(place * size, (place + 1) * size);
    const total = (/** @type {(point: Point) => number} */ figure) => group.reduce((sum, point) => sum + figure(point) * point.distinct_games, 0);
    return [total((point) => point.value) / total(() => 1), total((point) => point.white_score.share) / total(() => 1)];
  });
}

/**
 * @param {Point[]} points
 * @param {number} width
 */
function scatter(points, width) {
  const values = points.map((point) => point.value);
  const range = [Math.min(...values) - 10, Math.max(...values) + 10];
  const [x, y] = [scale(range, [48, width - 20]), scale([0, 1], [250, 28])];
  const chart = svg("svg", { class: "chart", width, height: 300, role: "img", "aria-label": "White's score from each start against the start's value" });
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(svg("line", { class: "rule", x1: 48, x2: width - 20, y1: y(share), y2: y(share) }), svg("text", { x: 20, y: y(share) + 4 }, `${100 * share}%`));
  }
  chart.append(...ticks(range[0], range[1], Math.max(1, width / 80)).values.map((value) => svg("text", { x: x(value), y: 274 }, pawns(value))));
  chart.append(svg("text", { x: width / 2, y: 294 }, "Value of the start for White, in pawns"), svg("text", { class: "count", x: 0, y: 10 }, "White's score"));
  for (const { id, value, white_score: score, distinct_games: games } of points) {
    if (points.length <= MOST_WITH_INTERVALS) chart.append(svg("line", { class: "interval", x1: x(value), x2: x(value), y1: y(score.low), y2: y(score.high) }));
    chart.append(svg("circle", { cx: x(value), cy: y(score.share), r: 5 }, svg("title", {}, `${id}: ${withInterval(score)} from ${games} distinct games`)));
  }
  if (points.length >= FEWEST_FOR_TREND) chart.append(svg("polyline", { class: "trend", points: trend(points).map(([value, share]) => `${x(value)},${y(share)}`).join(" ") }));
  return chart;
}

/**
 * @param {Match} played
 * @param {HTMLElement} section
 */
function showStarts({ by_start: results, starts, starts_left_out: leftOut, drawn_on_board: drawn, is_armageddon: isArmageddon }, section) {
  const rows = starts.map(([start, value], place) => ({ ...results[place], id: nameOf(fromSpelt(start)), value }));
  const points = rows.flatMap((row) => (row.value === null ? [] : [{ ...row, value: row.value }]));
  const notes = [
    points.length === 0 ? "None of these starts is evaluated; run fractal960 eval on them to get a plot." : "",
    points.length > 0 && points.length < rows.length ? `The plot leaves out ${counted(rows.length - points.length, "start")} without a value.` : "",
    leftOut > 0 ? `${grouped(leftOut)} further starts are left out.` : "",
    isArmageddon && drawn > 0 ? "Draws count as Black's wins." : "",
  ];
  const marks = { dot: "One start", ...(points.length <= MOST_WITH_INTERVALS && { all: "Its 95% interval" }), ...(points.length >= FEWEST_FOR_TREND && { trend: "The mean of neighbouring starts" }) };
  const cells = rows.map((row) => [row.id, row.white_wins, row.draws, row.black_wins, withInterval(row.white_score)]);
  const plot = html("div");
  section.append(
    html("h3", {}, "Results by start"),
    html("p", { class: "quiet" }, notes.join(" ")),
    plot,
    points.length > 0 ? key(marks) : "",
    html("details", {}, html("summary", {}, "As a table"), plainTable(["Start", "White wins", "Draws", "Black wins", "White scores"], cells)),
  );
  if (points.length > 0) whenResized(plot, (width) => plot.replaceChildren(scatter(points, width)));
}

/** @param {Match} played */
function showMatch(played) {
  const section = byId("match", HTMLElement);
  const games = played.games < played.scheduled_games ? `${grouped(played.games)} of ${counted(played.scheduled_games, "game")}` : counted(played.games, "game");
  const players = played.players.length === 1 ? `${played.players[0]} against itself` : played.players.join(" · ");
  section.append(
    html("h2", {}, `Match ${played.id}`),
    html("p", {}, html("b", {}, players), `: ${games}, ${grouped(played.distinct_games)} of them distinct. Rules: ${played.rules}.`),
    ...verdictViews(played),
    ...playerViews(played),
    ...colourViews(played),
    ...conditionViews(played),
    html("h3", {}, "Endings"),
    endingsView(played),
  );
  showStarts(played, section);
}

if (report.match) showMatch(report.match);
