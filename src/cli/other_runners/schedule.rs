//! Translates the options that say who plays how many games from which openings.

use super::line::{RunnerLine, not_valid, refusal};
use super::runner::Runner;
use super::translation::Translation;

/// The rounds that fastchess plays for `-quick`, and for `-rounds 0` with a sequential test.
const QUICK_ROUNDS: u64 = 25_000;
const SPRT_ROUNDS: u64 = 500_000;
/// Our flags that choose the starts, and so take the place of a missing `-openings`.
const OWN_START_FLAGS: [&str; 3] = ["--start", "--set", "--from"];

/// How many games each two engines play against each other.
struct GameCount {
    games: u64,
    /// Whether each opening is played twice, with colours reversed.
    are_paired: bool,
}

pub(super) fn translate(
    line: &RunnerLine,
    engines: usize,
    translation: &mut Translation,
) -> Result<(), String> {
    if line.has("-noswap") {
        return Err(refusal("-noswap", "the engines always change colours"));
    }
    let is_chess960 = translate_variant(line, translation)?;
    let has_book = translate_openings(line, is_chess960, translation)?;
    let count = match line.runner() {
        Runner::Fastchess => count_as_fastchess(line)?,
        Runner::Cutechess => count_as_cutechess(line, has_book)?,
    };
    if !count.games.is_multiple_of(2) {
        return Err(refusal(
            "-games and -rounds",
            &format!(
                "they give two engines {} against each other, and each must have White equally \
                 often; ask for an even number",
                crate::text::counted(count.games, "game")
            ),
        ));
    }
    translation.default_flag(&["--pairs"], count.games / 2);
    if engines > 2 {
        translate_tournament(line, engines, &count, has_book, translation)?;
    } else {
        is_gauntlet(line, engines)?;
        if has_book && !count.are_paired {
            translation.flag("--next-start", "game");
        }
    }
    translate_concurrency(line, translation)
}

/// Returns whether the games are Chess960.
fn translate_variant(line: &RunnerLine, translation: &mut Translation) -> Result<bool, String> {
    let Some(variant) = line.value::<String>("-variant")? else { return Ok(false) };
    match variant.as_str() {
        "standard" => translation.flag("--variant", "standard"),
        "fischerandom" => translation.flag("--variant", "chess960"),
        _ => {
            let reason = "the variants are standard and fischerandom";
            return Err(refusal(&format!("-variant {variant}"), reason));
        }
    }
    Ok(variant == "fischerandom")
}

/// Returns whether the games have more than one opening to choose from.
fn translate_openings(
    line: &RunnerLine,
    is_chess960: bool,
    translation: &mut Translation,
) -> Result<bool, String> {
    let openings =
        line.settings("-openings", &["file", "format", "order", "plies", "start", "policy"])?;
    let mut is_random = false;
    let mut has_book = true;
    if let Some(openings) = openings {
        translation.flag("--from", openings.required::<String>("file")?);
        translation.switch("--keep-repeats");
        // A file's format is told by its content.
        if !matches!(openings.text("format"), None | Some("epd" | "pgn")) {
            return Err(openings.not_valid("format"));
        }
        if !matches!(openings.text("policy"), None | Some("default" | "encounter" | "round")) {
            return Err(openings.not_valid("policy"));
        }
        is_random = match openings.text("order") {
            None | Some("sequential") => false,
            Some("random") => true,
            Some(_) => return Err(openings.not_valid("order")),
        };
        if let Some(plies) = openings.get::<u32>("plies")? {
            translation.flag("--book-plies", plies);
        }
        match openings.get::<u64>("start")? {
            None | Some(1) => {}
            Some(0) => return Err(openings.not_valid("start")),
            Some(first) => translation.flag("--first-start", first),
        }
    } else if let Some(quick) = line.settings("-quick", &["cmd", "book"])? {
        translation.flag("--from", quick.required::<String>("book")?);
        is_random = true;
    } else if translation.has_own_flag(&OWN_START_FLAGS) {
        is_random = line.has("-srand");
    } else if is_chess960 {
        translation.flag("--set", "chess960");
        is_random = true;
    } else {
        translation.flag("--start", "518");
        has_book = false;
    }

    let seed = line.value::<u64>("-srand")?;
    if is_random {
        translation.default_flag(&["--seed"], seed.unwrap_or_default());
        translation.note(&format!(
            "the random order of the openings is our own, not that of {}",
            line.runner()
        ));
    } else if seed.is_some() {
        translation.pass_over("-srand");
    }
    Ok(has_book)
}

/// In fastchess, `-games` and `-repeat` set the same number, so the later of them counts.
fn count_as_fastchess(line: &RunnerLine) -> Result<GameCount, String> {
    let mut games: u64 = 2;
    let mut rounds: u64 = 2;
    for option in &line.options {
        match option.name.as_str() {
            "-repeat" if option.values.is_empty() => games = 2,
            "-games" | "-repeat" => games = option.value()?,
            "-rounds" => rounds = option.value()?,
            "-sprt" if rounds == 0 => rounds = SPRT_ROUNDS,
            "-quick" => (games, rounds) = (2, QUICK_ROUNDS),
            _ => {}
        }
    }
    // fastchess takes more than two games in a round for a mix-up of the two options.
    if games > 2 {
        std::mem::swap(&mut games, &mut rounds);
    }
    if games > 2 {
        return Err("fastchess plays at most 2 -games in each of the -rounds".into());
    }
    Ok(GameCount { games: games.saturating_mul(rounds), are_paired: games == 2 })
}

/// In cutechess-cli, `-repeat` does not change the number of games.
fn count_as_cutechess(line: &RunnerLine, has_book: bool) -> Result<GameCount, String> {
    let games_in_round: u64 = line.value("-games")?.unwrap_or(1);
    let rounds: u64 = line.value("-rounds")?.unwrap_or(1);
    let repetitions: u64 = match line.all("-repeat").last() {
        Some(repeat) if repeat.values.is_empty() => 2,
        Some(repeat) => repeat.value()?,
        None => 1,
    };
    if has_book && !matches!(repetitions, 1 | 2) {
        let reason = "an opening is played once, or once with each colour";
        return Err(refusal(&format!("-repeat {repetitions}"), reason));
    }
    if repetitions == 2 && !games_in_round.is_multiple_of(2) && has_round_policy(line) {
        let reason = "with an odd number of -games it breaks up the pairs; use -games 2";
        return Err(refusal("policy=round", reason));
    }
    Ok(GameCount { games: games_in_round.saturating_mul(rounds), are_paired: repetitions == 2 })
}

fn has_round_policy(line: &RunnerLine) -> bool {
    line.all("-openings").flat_map(|option| &option.values).any(|word| word == "policy=round")
}

/// Returns whether the first engine meets all the others, who do not meet each other.
fn is_gauntlet(line: &RunnerLine, engines: usize) -> Result<bool, String> {
    let seeds: usize = line.value("-seeds")?.unwrap_or(1);
    match line.value::<String>("-tournament")?.as_deref() {
        None | Some("roundrobin" | "round-robin") => Ok(false),
        Some("gauntlet") if seeds <= 1 || engines == 2 => Ok(true),
        Some("gauntlet") => {
            Err(refusal(&format!("-seeds {seeds}"), "a gauntlet is run by one engine"))
        }
        Some(other) => Err(refusal(
            &format!("-tournament {other}"),
            "the tournaments are round robin and gauntlet",
        )),
    }
}

/// Translates a tournament of more than two engines. Both runners give each pair of games the next
/// opening, where we would give all pairings of a round the same one.
fn translate_tournament(
    line: &RunnerLine,
    engines: usize,
    count: &GameCount,
    has_book: bool,
    translation: &mut Translation,
) -> Result<(), String> {
    if is_gauntlet(line, engines)? {
        translation.switch("--gauntlet");
    }
    if !has_book {
        return Ok(());
    }
    match line.runner() {
        Runner::Fastchess if count.are_paired => {
            translation.flag("--next-start", "pair");
            // fastchess reads only as many openings as there are rounds.
            translation.flag("--max-starts", count.games / 2);
            return Ok(());
        }
        Runner::Cutechess if has_round_policy(line) && count.are_paired => {}
        // In cutechess-cli a new pairing always gets a new opening, even under `-repeat`.
        Runner::Cutechess
            if count.are_paired && line.value::<u64>("-games")?.unwrap_or(1) % 2 == 0 =>
        {
            translation.flag("--next-start", "pair");
        }
        _ => translation.flag("--next-start", "game"),
    }
    translation.note(&format!(
        "the pairings meet in our own order, so a pairing may get other openings of the book than \
         under {}",
        line.runner()
    ));
    Ok(())
}

fn translate_concurrency(line: &RunnerLine, translation: &mut Translation) -> Result<(), String> {
    let default = if line.has("-quick") { -2 } else { 1 };
    let mut jobs: i64 = line.value("-concurrency")?.unwrap_or(default);
    // In fastchess, 0 and less leave this many of the CPUs free.
    if jobs <= 0 {
        if line.runner() == Runner::Cutechess {
            return Err(not_valid(&format!("-concurrency {jobs}")));
        }
        jobs = (jobs + crate::pool::default_jobs(None) as i64).max(1);
    }
    translation.default_flag(&["-j", "--jobs"], jobs);
    Ok(())
}
