// Real results beside the forecast.
/* global report, byId, html, plainTable, key, resultBar, withInterval, percent, counted */

/** @param {ValueRow} row */
const sizes = ({ from, to }) => `${(from / 100).toFixed(2)} to ${(to / 100).toFixed(2)}`;

/** @param {[ValueRow, Share[]]} row */
function playedAndForecast([row, shares]) {
  const { forecast } = row;
  return html(
    "div",
    { class: "comparison" },
    html("b", {}, `${sizes(row)} pawns, ${counted(row.games, "game")}`),
    html("span", {}, "Played"),
    resultBar(shares.map(({ share }) => share)),
    html("span", {}, "Forecast"),
    forecast ? resultBar([forecast.wins, forecast.draws, forecast.upsets]) : html("span", { class: "quiet" }, "The model does not reach all of these starts."),
  );
}

/** @param {RealResults} results */
function resultViews({ games, values, players, rows, left_out: leftOut }) {
  const views = [html("h3", {}, `The games of ${games}`)];
  if (rows.length === 0) {
    views.push(html("p", {}, "No value of their starts is known. fractal960 results searches them."));
  } else {
    const cells = (/** @type {[ValueRow, Share[]]} */ [row, [wins, draws]]) => [sizes(row), withInterval(wins), withInterval(draws), row.forecast ? percent(row.forecast.draws) : ""];
    views.push(
      html("p", { class: "quiet" }, `Results on the board in percent, by the size of the start's value from ${values}. The forecast is for equal ${players} under the standard rules, and says little of others.`),
      ...rows.map(playedAndForecast),
      key({ wins: "Favoured side wins", draws: "Draws", upsets: "Other side wins" }),
      html("details", {}, html("summary", {}, "As a table, with 95% intervals"), plainTable(["Pawns", "Favoured side wins", "Draws", "Forecast draws"], rows.map(cells))),
    );
  }
  return leftOut.length > 0 ? [...views, html("p", { class: "quiet" }, `Left out: ${leftOut.join("; ")}.`)] : views;
}

if (report.results.length > 0) byId("results", HTMLElement).append(...report.results.flatMap(resultViews));
