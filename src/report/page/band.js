// The band's fields, and what to expect of games from it.
/* global evaluations, catalogue, state, change, endStep, watchState, currentBand, readEnd, writeEnd, amountFor, holds */
/* global BandChart, download, byId, html, key, resultBar, whenResized, percent, grouped */

/** @param {Class[]} classes */
function meanForecast(classes) {
  const [starts, wins, draws] = [0, 1, 2].map((part) => classes.reduce((sum, some) => sum + some[3][part], 0));
  return { starts, shares: [wins, draws, 1000 * starts - wins - draws].map((sum) => sum / 1000 / starts) };
}

/**
 * @param {Evaluations} known
 * @param {Class[]} selected
 * @param {number} count How many starts those are.
 */
function outlook({ classes, players, evaluated }, selected, count) {
  const [inside, all] = [selected, classes].map(meanForecast);
  const beyond = inside.starts < count ? `The model for ${players} does not reach ${grouped(count - inside.starts)} of these starts.` : "";
  if (inside.starts === 0) return [html("p", {}, beyond)];
  const set = `all ${grouped(all.starts)}${all.starts < evaluated ? " that have a forecast" : ""}`;
  const [wins, draws] = inside.shares;
  const words = `Under the standard rules, expect ${percent(draws)} draws between ${players}, against ${percent(all.shares[1])} for ${set}. The favoured side wins ${percent(wins)}. ${beyond}`;
  return [resultBar(inside.shares), key({ wins: "Favoured side wins", draws: "Draws", upsets: "Other side wins" }), html("p", {}, words.trim())];
}

/** @param {Evaluations} known */
function sayWhatIsLeftOut({ asked, evaluated, starts, details, scale_warning: scaleWarning }) {
  const notes = scaleWarning ? [`Warning: ${scaleWarning}.`] : [];
  if (evaluated < asked) notes.push(`Only ${grouped(evaluated)} of the ${grouped(asked)} starts are evaluated with these settings. If they came through a screen, they are not typical of the rest.`);
  if (details.length < starts.length) notes.push(`To keep this page small, only ${grouped(details.length)} starts have an error, a forecast and a line in the table.`);
  if (starts.length < evaluated) notes.push(`The chart and the count cover all ${grouped(evaluated)} starts, but the table, search, downloads and handout only ${grouped(starts.length)}. For a complete book, use fractal960 select.`);
  else if (details.length < starts.length) notes.push("All can be searched, and downloads are complete.");
  Object.assign(byId("left-out", HTMLElement), { textContent: notes.join(" "), hidden: notes.length === 0 });
}

/** @param {string} unit The narrowest band in it that has the starts of the present one. */
function inOtherUnit(unit) {
  const band = currentBand();
  const amounts = (band.side === "either" ? ["white", "black"] : [band.side]).flatMap((side) =>
    catalogue.classes.filter((starts) => !band.isOpen && holds({ ...band, side }, starts)).flatMap((starts) => amountFor(starts, unit, side) ?? []),
  ).sort((a, b) => a - b);
  return { unit, from: writeEnd(amounts[0], unit), to: writeEnd(amounts.at(-1) ?? NaN, unit) };
}

/** @param {Evaluations} known */
function setUpBand(known) {
  const [chart, frame] = [new BandChart(), byId("histogram", HTMLElement)];
  const fields = { from: byId("low", HTMLInputElement), to: byId("high", HTMLInputElement), unit: byId("unit", HTMLSelectElement), side: byId("side", HTMLSelectElement) };
  const downloads = ["epd", "pgn"].map((format) => {
    const button = byId(`download-${format}`, HTMLButtonElement);
    button.addEventListener("click", () => download(format));
    return button;
  });
  frame.append(chart.element);
  frame.after(key({ inside: "In the band", all: "Outside it" }));
  whenResized(frame, (width) => {
    chart.width = width;
    chart.paint(false);
  });
  fields.unit.options[1].disabled = known.classes.every(([, chances]) => chances === null);

  watchState((isPreview) => {
    const band = currentBand();
    const selected = known.classes.filter((starts) => holds(band, starts));
    const count = selected.reduce((sum, starts) => sum + starts[2], 0);
    const headline = band.isOpen ? `${grouped(count)} of ${grouped(count)} starts are chosen, since no band is set` : `${grouped(count)} of ${grouped(known.evaluated)} starts lie in the band`;
    byId("band-count", HTMLElement).textContent = band.problem ? `No band. ${band.problem}` : headline;
    byId("outlook", HTMLElement).replaceChildren(...outlook(known, selected, count));
    for (const name of /** @type {const} */ (["from", "to", "unit", "side"])) {
      if (fields[name].value !== state[name]) fields[name].value = state[name];
    }
    fields.from.ariaInvalid = fields.to.ariaInvalid = `${band.problem !== null}`;
    downloads.forEach((button) => (button.disabled = count === 0));
    chart.paint(isPreview);
  });

  for (const name of /** @type {const} */ (["from", "to"])) {
    fields[name].addEventListener("input", () => change({ [name]: fields[name].value }, name));
    fields[name].addEventListener("change", () => {
      const end = readEnd(state[name], state.unit);
      if (end !== null && !Number.isNaN(end)) change({ [name]: writeEnd(end, state.unit) });
      endStep();
    });
  }
  for (const [field, changes] of /** @type {const} */ ([[fields.side, () => ({ side: fields.side.value })], [fields.unit, () => inOtherUnit(fields.unit.value)]])) {
    field.addEventListener("change", () => {
      change(changes(), field.id);
      endStep();
    });
  }
  const error = known.error === null ? "Their error is unknown." : `Their standard error is typically ${(known.error / 100).toFixed(2)}.`;
  const firstMoves = known.first_moves_source && known.first_moves_source !== known.source ? ` First moves are from ${known.first_moves_source}.` : "";
  byId("source", HTMLElement).textContent = `The values of the starts are from ${known.source}. ${error}${firstMoves}`;
  sayWhatIsLeftOut(known);
}

if (evaluations) setUpBand(evaluations);
