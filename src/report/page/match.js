// A match: standings, Elo, endings, and each start's results against its value.
/* global report, byId, html, svg, plainTable, scale, ticks, whenResized, pawns, percent, grouped */

/** @param {Share} share */
const withInterval = ({ share, low, high }) => `${percent(share)} (${percent(low)} to ${percent(high)})`;

/** @type {(figure: ?number, error: ?number) => string} */
const withError = (figure, error) => (figure === null ? "unbounded" : `${figure.toFixed(1)}${error === null ? "" : ` ± ${error.toFixed(1)}`}`);

/** @param {Match} played */
function playerViews({ standings, pairings }) {
  if (pairings.length === 0) return [];
  const standing = standings.map(({ player, points, games, wins, draws, losses }) => [player, points, games, wins, draws, losses]);
  const rating = (/** @type {Pairing} */ pairing) => [
    `${pairing.player} against ${pairing.opponent}`,
    withError(pairing.elo, pairing.elo_error),
    withError(pairing.nelo, pairing.nelo_error),
    pairing.los === null ? "unknown" : percent(pairing.los),
    pairing.pentanomial.join(" "),
  ];
  return [
    html("h3", {}, "Standings"),
    plainTable(["Player", "Points", "Games", "Wins", "Draws", "Losses"], standing),
    html("h3", {}, "Elo, with 95% intervals"),
    plainTable(["Pairing", "Elo", "Normalised", "LOS", "Pairs by points"], pairings.map(rating)),
  ];
}

/** @param {Match} played */
function endingsView({ endings, games }) {
  const row = (/** @type {[string, number]} */ [ending, count]) => [ending, count, html("span", { class: "share", style: `width: ${(12 * count) / games}em` })];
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
  const [x, y] = [scale(range, [48, width - 16]), scale([0, 1], [250, 16])];
  const chart = svg("svg", { class: "chart", width, height: 300, role: "img", "aria-label": "White's score from each start against the start's value" });
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(svg("line", { class: "rule", x1: 48, x2: width - 16, y1: y(share), y2: y(share) }), svg("text", { x: 20, y: y(share) + 4 }, `${100 * share}%`));
  }
  chart.append(...ticks(range[0], range[1], width / 70).values.map((value) => svg("text", { x: x(value), y: 274 }, pawns(value))));
  chart.append(svg("text", { x: width / 2, y: 294 }, "Value of the start for White, in pawns"));
  for (const { id, value, white_score: score, distinct_games: games } of points) {
    if (points.length <= 30) chart.append(svg("line", { class: "interval", x1: x(value), x2: x(value), y1: y(score.low), y2: y(score.high) }));
    chart.append(svg("circle", { cx: x(value), cy: y(score.share), r: 5 }, svg("title", {}, `${id}: ${withInterval(score)} from ${games} distinct games`)));
  }
  if (points.length >= 12) chart.append(svg("polyline", { class: "trend", points: trend(points).map(([value, share]) => `${x(value)},${y(share)}`).join(" ") }));
  return chart;
}

/** @param {Match} played */
function showMatch(played) {
  const { by_colour: colours, by_start: starts } = played;
  const games = played.games < played.scheduled_games ? `${grouped(played.games)} of ${grouped(played.scheduled_games)}` : grouped(played.games);
  const points = starts.flatMap((start, place) => {
    const value = played.values[place];
    return value === null ? [] : [{ ...start, value }];
  });
  const notes = [
    points.length === 0 ? "None of these starts is evaluated; run fractal960 eval on them to get a plot." : "Each dot is White's score from one start.",
    points.length >= 12 ? "The line joins the means of neighbouring starts." : "",
    played.starts_left_out > 0 ? `${grouped(played.starts_left_out)} further starts are left out.` : "",
  ];
  const plot = html("div");
  const startRows = starts.map((start) => [start.id, start.distinct_games, start.white_wins, start.draws, start.black_wins, withInterval(start.white_score)]);
  byId("match", HTMLElement).append(
    html("p", { class: "headline" }, played.players.length === 1 ? `${played.players[0]} against itself` : played.players.join(" · ")),
    html("p", {}, `${games} games, ${grouped(played.distinct_games)} of them distinct, with ${grouped(played.forfeits)} forfeits. Rules: ${played.rules}.`),
    html("p", {}, `White scores ${withInterval(colours.white_score)}. Decisive on the board: ${withInterval(colours.decisive)}.`),
    ...playerViews(played),
    html("h3", {}, "Endings"),
    endingsView(played),
    html("h3", {}, "Results by start"),
    html("p", { class: "quiet" }, notes.join(" ")),
    plot,
    html("details", {}, html("summary", {}, "As a table"), plainTable(["Start", "Distinct games", "White wins", "Draws", "Black wins", "White scores"], startRows)),
  );
  if (points.length > 0) whenResized(plot, (width) => plot.replaceChildren(scatter(points, width)));
}

if (report.match) showMatch(report.match);
