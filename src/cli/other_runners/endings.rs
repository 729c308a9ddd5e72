//! Translates the options that end a game or the whole match early.

use super::line::{RunnerLine, refusal};
use super::runner::Runner;
use super::translation::Translation;

pub(super) fn translate(line: &RunnerLine, translation: &mut Translation) -> Result<(), String> {
    let mut flags = Vec::new();
    flags.extend(resignation(line)?.map(|streak| ("--resign", streak)));
    flags.extend(draw(line)?.map(|streak| ("--draw", streak)));
    match line.value::<u32>("-maxmoves")? {
        None => {}
        Some(0) if line.runner() == Runner::Cutechess => {}
        Some(moves) => flags.push(("--max-moves", moves.to_string())),
    }
    for (name, value) in &flags {
        translation.flag(name, value);
    }
    if !flags.is_empty() {
        match line.runner() {
            Runner::Fastchess => translation.flag("--counting", "fastchess"),
            Runner::Cutechess => translation.flag("--counting", "cutechess"),
        }
    }
    translate_tables(line, translation)?;
    translate_test(line, translation)?;
    if line.has("-strict") {
        translation.switch("--strict");
    }
    Ok(())
}

/// Returns the value of `--resign`.
fn resignation(line: &RunnerLine) -> Result<Option<String>, String> {
    let Some(resign) = line.settings("-resign", &["movecount", "score", "twosided"])? else {
        return Ok(None);
    };
    let moves: u32 = resign.get("movecount")?.unwrap_or(1);
    let score: u32 = resign.required("score")?;
    if moves == 0 && line.runner() == Runner::Cutechess {
        return Ok(None);
    }
    let sides = if resign.get("twosided")?.unwrap_or(false) { "" } else { ",twosided=false" };
    Ok(Some(format!("score={score},moves={moves}{sides}")))
}

/// Returns the value of `--draw`.
fn draw(line: &RunnerLine) -> Result<Option<String>, String> {
    let Some(draw) = line.settings("-draw", &["movenumber", "movecount", "score"])? else {
        return Ok(line.has("-quick").then(|| "score=8,moves=8,after=30".into()));
    };
    let after: u32 = draw.get("movenumber")?.unwrap_or(0);
    let moves: u32 = draw.get("movecount")?.unwrap_or(1);
    let score: u32 = draw.get("score")?.unwrap_or(0);
    // In cutechess-cli, a move number of 0 turns draw adjudication off.
    if after == 0 && line.runner() == Runner::Cutechess {
        return Ok(None);
    }
    Ok(Some(format!("score={score},moves={moves},after={after}")))
}

fn translate_tables(line: &RunnerLine, translation: &mut Translation) -> Result<(), String> {
    let Some(folders) = line.value::<String>("-tb")? else {
        for name in ["-tbpieces", "-tbignore50", "-tbadjudicate"] {
            if line.has(name) {
                translation.pass_over(name);
            }
        }
        return Ok(());
    };
    if line.has("-tbignore50") {
        return Err(refusal("-tbignore50", "the tables always allow for the fifty-move rule"));
    }
    if let Some(results) = line.value::<String>("-tbadjudicate")?
        && results != "BOTH"
    {
        let reason = "the tables always decide wins and draws alike";
        return Err(refusal(&format!("-tbadjudicate {results}"), reason));
    }
    translation.flag("--syzygy", folders);
    if let Some(men @ 1..) = line.value::<u32>("-tbpieces")? {
        translation.flag("--syzygy-men", men);
    }
    Ok(())
}

fn translate_test(line: &RunnerLine, translation: &mut Translation) -> Result<(), String> {
    let goes_by_games = goes_by_single_games(line)?;
    let Some(test) = line.settings("-sprt", &["elo0", "elo1", "alpha", "beta", "model"])? else {
        for name in ["-report", "-output"] {
            if line.has(name) {
                translation.pass_over(name);
            }
        }
        return Ok(());
    };
    let elo0: f64 = test.get("elo0")?.unwrap_or(0.0);
    let elo1: f64 = test.required("elo1")?;
    let alpha: f64 = test.required("alpha")?;
    let beta: f64 = test.required("beta")?;
    let mut value = format!("{elo0},{elo1},alpha={alpha},beta={beta}");
    match (test.text("model"), line.runner()) {
        (None, Runner::Fastchess) | (Some("normalized"), _) => {}
        (None, Runner::Cutechess) | (Some("logistic"), _) => value += ",model=logistic",
        (Some(model), _) => {
            return Err(refusal(
                &format!("model={model}"),
                "the models are normalized and logistic",
            ));
        }
    }
    if goes_by_games {
        value += ",unit=game";
    }
    if line.runner() == Runner::Cutechess {
        translation.note(
            "the test has the bounds and risks of cutechess-cli's, but its LLR comes from another \
             formula, and can differ in the second decimal",
        );
    }
    translation.flag("--sprt", value);
    Ok(())
}

/// Returns whether the runner's statistics count wins, draws and losses, and not pairs.
fn goes_by_single_games(line: &RunnerLine) -> Result<bool, String> {
    let mut by_games = line.runner() == Runner::Cutechess || line.has("-quick");
    if let Some(output) = line.settings("-output", &["format"])? {
        by_games = output.text("format") == Some("cutechess");
    }
    if let Some(report) = line.settings("-report", &["penta"])? {
        by_games |= report.get("penta")? == Some(false);
    }
    Ok(by_games)
}
