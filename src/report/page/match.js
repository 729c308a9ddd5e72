// The section on a match: its verdict, faults, ratings, conditions and endings.

/* global report, percent, percentWithInterval, grouped, counted, byId, html, quietNote */
/* global plainTable, poolElements, showResultsByStart */

/**
 * Writes an Elo figure with its sign, and with its error if that is known.
 * @param {number} elo
 * @param {?number} error
 */
function eloWithError(elo, error) {
  const signed = `${elo < 0 ? "−" : "+"}${Math.abs(elo).toFixed(1)}`;
  return error === null ? signed : `${signed}\u00a0±\u00a0${error.toFixed(1)}`;
}

/** @param {Pairing} pairing */
function eloInWords(pairing) {
  const { elo, elo_error: error, nelo, nelo_error: neloError, los, rated_by: unit } = pairing;
  const counts = unit === "game" ? pairing.unpaired : pairing.pentanomial;
  if (counts.every((count) => count === 0)) return "no pair of games is complete";
  if (elo === null) {
    return `${counts[0] > 0 ? "lost" : "won"} every ${unit}, which puts no bound on the Elo`;
  }
  const phrases = [`Elo ${eloWithError(elo, error)}`];
  if (error === null) phrases.push("with no interval yet");
  if (nelo !== null) phrases.push(`normalised Elo ${eloWithError(nelo, neloError)}`);
  if (los !== null) phrases.push(`likelihood of superiority ${percent(los)}`);
  return phrases.join(", ");
}

/** @param {Pairing} pairing */
function pairingElements(pairing) {
  const names = html("b", {}, `${pairing.player} against ${pairing.opponent}: `);
  const headings = ["The first's points in a pair of games", "0", "½", "1", "1½", "2"];
  const verdict = html("p", {}, names, `${eloInWords(pairing)}.`);
  if (pairing.rated_by === "game") return [verdict];
  return [verdict, plainTable(headings, [["Distinct pairs", ...pairing.pentanomial]])];
}

/**
 * Says who played how many games under which rules.
 * @param {MatchSection} match
 */
function matchOverview(match) {
  const { players, games, scheduled_games: scheduled, distinct_games: distinct, rules } = match;
  const names = players.length === 1 ? `${players[0]} against itself` : players.join(" · ");
  const played =
    games < scheduled
      ? `${grouped(games)} of ${counted(scheduled, "game")}`
      : counted(games, "game");
  const text = `: ${played}, ${grouped(distinct)} of them distinct. Rules: ${rules}.`;
  return html("p", {}, html("b", {}, names), text);
}

/**
 * Writes points as chess players do, such as "2½".
 * @param {number} points
 */
function pointsText(points) {
  const whole = Math.floor(points);
  if (whole === points) return grouped(whole);
  return whole === 0 ? "½" : `${grouped(whole)}½`;
}

/**
 * Says in a few words how a match stands.
 * @param {MatchSection} match
 */
function scoreInWords({ standings, by_colour: colours }) {
  if (standings.length === 0) return `White scores ${percentWithInterval(colours.white_score)}`;
  if (standings.length === 2) {
    return standings.map(({ player, points }) => `${player} ${pointsText(points)}`).join(" – ");
  }
  const leaders = standings.filter(({ place }) => place === 1).map(({ player }) => player);
  const verb = leaders.length === 1 ? "is first" : "share first place";
  return `${leaders.join(" and ")} ${verb}, with a score of ${pointsText(standings[0].points)}`;
}

/**
 * Returns the verdict of the sequential test, or the score if the match has no such test.
 * @param {MatchSection} match
 */
function verdictElements(match) {
  const { verdict, players, out_of_games: outOfGames } = match;
  if (!verdict) return [html("p", { class: "headline" }, scoreInWords(match))];
  const [decision, test] = verdict;
  return [
    html("p", { class: "headline" }, `Verdict on ${players[0]}: ${decision}`),
    html("p", {}, outOfGames ? `${test}. Further games would only be copies.` : `${test}.`),
  ];
}

/** @param {MatchSection} match */
function faultNotice({ conditions, forfeits }) {
  const faulty = conditions.filter(({ faults }) => faults);
  if (faulty.length === 0) return html("p", {}, "No engine had a fault.");
  const phrases = faulty.map(({ player, faults }) => `${player} had ${faults}`);
  let text = `Faults: ${phrases.join("; ")}.`;
  if (forfeits > 0) {
    text +=
      ` ${counted(forfeits, "game")} ended by a fault, which says nothing of playing strength. ` +
      "They are counted here.";
  }
  return html("p", { class: "notice" }, text);
}

/** @param {PlayerRating} line */
function ratingInWords({ rating, rating_error: error, rating_above: above, rating_below: below }) {
  if (above !== undefined) return `above ${eloWithError(above, null)}`;
  if (below !== undefined) return `below ${eloWithError(below, null)}`;
  return rating === null ? "none" : eloWithError(rating, error);
}

/** @param {MatchSection} match */
function ratingElements({ ratings }) {
  let note = "Elo above the mean of the list, with 95% intervals.";
  if (ratings.some(({ rating }) => rating === null)) {
    note += " After a clean sweep there is only a bound: the rating with one game drawn instead.";
  }
  const rows = ratings.map((line) => [
    line.player,
    html("span", { class: "number" }, ratingInWords(line)),
  ]);
  return [html("h3", {}, "Rating list"), quietNote(note), plainTable(["Player", "Elo"], rows)];
}

/** @param {MatchSection} match */
function standingElements({ standings, is_armageddon: isArmageddon }) {
  // No game counts as a draw under Armageddon, so the column of draws is left out.
  const resultHeadings = isArmageddon ? ["Won", "Lost"] : ["Won", "Drawn", "Lost"];
  const rows = standings.map(({ place, player, points, wins, draws, losses }) => {
    const results = isArmageddon ? [wins, losses] : [wins, draws, losses];
    return [place, player, points, ...results];
  });
  const table = plainTable(["Place", "Player", "Points", ...resultHeadings], rows);
  return [html("h3", {}, "Standings"), table];
}

/**
 * Returns a player's points and games against an opponent, such as "2½/4".
 * @param {Pairing[]} pairings
 * @param {string} player
 * @param {string} opponent
 */
function scoreAgainst(pairings, player, opponent) {
  for (const { wins, draws, losses, ...names } of pairings) {
    const games = grouped(wins + draws + losses);
    if (names.player === player && names.opponent === opponent) {
      return `${pointsText(wins + draws / 2)}/${games}`;
    }
    if (names.player === opponent && names.opponent === player) {
      return `${pointsText(losses + draws / 2)}/${games}`;
    }
  }
  return "·";
}

/** @param {MatchSection} match */
function crosstableElements({ standings, pairings }) {
  const numbers = standings.map((_, index) => `${index + 1}`);
  const rows = standings.map(({ player }, index) => {
    const scores = standings.map((other) => scoreAgainst(pairings, player, other.player));
    const cells = scores.map((score) => html("span", { class: "number" }, score));
    return [`${numbers[index]}. ${player}`, ...cells];
  });
  const table = plainTable(["Player", ...numbers], rows);
  table.id = "crosstable";
  const note = "Each player's points and games against the player with the column's number.";
  return [html("h3", {}, "Crosstable"), quietNote(note), table];
}

/**
 * Compares the players. A single pairing is the main result and comes first, whereas the pairings
 * of a tournament follow its tables. An engine that plays itself has no pairing.
 * @param {MatchSection} match
 */
function playerElements(match) {
  const { pairings } = match;
  if (pairings.length === 0) return [];
  const tables = [
    ...ratingElements(match),
    ...standingElements(match),
    ...crosstableElements(match),
  ];
  const byPairing = pairings.flatMap(pairingElements);
  if (pairings.length === 1) {
    return [html("h3", {}, "Elo, with 95% intervals"), ...byPairing, ...tables];
  }
  return [...tables, html("h3", {}, "Pairings, with 95% intervals"), ...byPairing];
}

/** @param {MatchSection} match */
function colourElements({
  by_colour: colours,
  drawn_on_board: drawn,
  is_armageddon: isArmageddon,
}) {
  const blackWinsOnBoard = colours.distinct_games - colours.white_wins - drawn;
  const rows = [["On the board", colours.white_wins, drawn, blackWinsOnBoard]];
  const sentences = [];
  if (isArmageddon) {
    rows.push(["As they count", colours.white_wins, colours.draws, colours.black_wins]);
    sentences.push(
      `Under Armageddon a draw is a win for Black, so the ${counted(drawn, "game")} drawn on the ` +
        "board count as wins and losses everywhere else.",
    );
  }
  sentences.push(`White scores ${percentWithInterval(colours.white_score)}.`);
  sentences.push(`Decisive on the board: ${percentWithInterval(colours.decisive)}.`);
  return [
    html("h3", {}, "By colour"),
    plainTable(["Distinct games", "White wins", "Draws", "Black wins"], rows),
    html("p", {}, sentences.join(" ")),
  ];
}

/** @param {PlayerConditions} conditions */
function limitInWords({ limit, clock }) {
  const phrases = [];
  if (limit) phrases.push(`${limit} a move`);
  if (clock) phrases.push(`clock ${clock}`);
  return phrases.length > 0 ? phrases.join(", ") : "by colour";
}

/** @param {MatchSection} match */
function conditionElements({ conditions, adjudication, further_conditions: furtherConditions }) {
  const rows = conditions.map((each) => {
    const options = each.options.length > 0 ? each.options.join(", ") : "default options";
    const engine = html("div", {}, each.engine, html("div", { class: "quiet" }, options));
    return [each.player, engine, limitInWords(each)];
  });
  const adjudicationText = adjudication.length > 0 ? adjudication.join(" ") : "none.";
  return [
    html("h3", {}, "Conditions"),
    plainTable(["Player", "Engine and options", "Limit"], rows),
    html("p", {}, `Adjudication: ${adjudicationText}`),
    html("p", {}, furtherConditions.join(" ")),
  ];
}

/** @param {MatchSection} match */
function endingElements({ endings, games }) {
  const commonestFirst = Object.entries(endings).sort(([, a], [, b]) => b - a);
  const rows = commonestFirst.map(([ending, count]) => {
    const share = count / games;
    const bar = html("span", { class: "share", style: `--share: ${share}` }, percent(share));
    return [ending, count, bar];
  });
  return [html("h3", {}, "Endings"), plainTable(["Ending", "Games", "Share"], rows)];
}

/** @param {MatchSection} match */
function showMatch(match) {
  const section = byId("match", HTMLElement);
  section.append(
    html("h2", {}, `Match ${match.id}`),
    ...verdictElements(match),
    matchOverview(match),
    faultNotice(match),
    ...playerElements(match),
    ...colourElements(match),
    ...poolElements(match),
    ...conditionElements(match),
    ...endingElements(match),
  );
  showResultsByStart(match, section);
}

if (report.match) showMatch(report.match);
