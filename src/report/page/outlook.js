// What to expect of games from the band.
/* exported outlook */
/* global inBand, percent, grouped */

/** @param {[number, Expectation][]} forecasts */
function meanForecast(forecasts) {
  const sum = (/** @type {(part: Expectation) => number} */ figure) => forecasts.reduce((total, [, part]) => total + part.starts * figure(part), 0);
  const starts = sum(() => 1);
  return { starts, wins: sum((part) => part.wins) / starts, draws: sum((part) => part.draws) / starts };
}

/**
 * @param {Evaluations} known
 * @param {number} selected How many starts lie in the band.
 */
function outlook({ forecasts, players, evaluated }, selected) {
  const [inside, all] = [meanForecast(forecasts.filter(([value]) => inBand(value))), meanForecast(forecasts)];
  const beyond = inside.starts < selected ? `The model for ${players} does not reach ${grouped(selected - inside.starts)} of these starts.` : "";
  if (inside.starts === 0) return beyond;
  const set = `all ${grouped(all.starts)}${all.starts < evaluated ? " that have a forecast" : ""}`;
  return `Under the standard rules, expect ${percent(inside.draws)} draws between ${players}, against ${percent(all.draws)} for ${set}. The favoured side wins ${percent(inside.wins)}. ${beyond}`.trim();
}
