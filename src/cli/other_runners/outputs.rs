//! Translates the options that name files to write.

use super::line::{RunnerLine, not_valid, refusal};
use super::runner::Runner;
use super::translation::Translation;

/// The settings of fastchess's `-pgnout` that `--pgn-details` stands for.
const DETAILS: [&str; 3] = ["nodes", "seldepth", "timeleft"];
/// The other settings that shape the text of a game.
const STYLES: [&str; 8] =
    ["hashfull", "latency", "match_line", "min", "notation", "nps", "pv", "tbhits"];
/// The file of a `-pgnout` that names none. fastchess would add the time to this name.
const DEFAULT_PGN: &str = "fastchess.pgn";

pub(super) fn translate(line: &RunnerLine, translation: &mut Translation) -> Result<(), String> {
    if let Some(pgnout) = line.all("-pgnout").last() {
        match &pgnout.values[..] {
            [file, modes @ ..] if !file.contains('=') => {
                translate_bare_pgnout(file, modes, translation)?
            }
            _ => translate_pgnout_settings(line, translation)?,
        }
        if line.runner() == Runner::Cutechess {
            translation.default_flag(&["--variant-tag"], "fischerandom");
        }
    }
    if line.has("-epdout") {
        translation.note("-epdout writes no file; `fractal960 judge GAMES.pgn --format csv` has each game's last position");
    }
    translate_log(line, translation)?;
    if let Some(config) = line.settings("-config", &["file", "discard", "outname", "stats"])? {
        if config.text("file").is_some() && config.text("discard") != Some("true") {
            let reason = "that file is not read; here the same command resumes a match";
            return Err(refusal("-config file=", reason));
        }
        translation.pass_over("-config");
    }
    Ok(())
}

/// Translates `-pgnout FILE [min] [fi]`.
fn translate_bare_pgnout(
    file: &str,
    modes: &[String],
    translation: &mut Translation,
) -> Result<(), String> {
    translation.flag("--pgn", file);
    translation.switch("--pgn-append");
    for mode in modes {
        match mode.as_str() {
            // Only finished games are ever written.
            "fi" => {}
            "min" => translation.pass_over("-pgnout min"),
            _ => return Err(not_valid(&format!("-pgnout {file} {mode}"))),
        }
    }
    Ok(())
}

/// Translates `-pgnout file=FILE ...`.
fn translate_pgnout_settings(
    line: &RunnerLine,
    translation: &mut Translation,
) -> Result<(), String> {
    let known = [&["file", "append"], &DETAILS[..], &STYLES].concat();
    let Some(pgnout) = line.settings("-pgnout", &known)? else { return Ok(()) };
    translation.flag("--pgn", pgnout.text("file").unwrap_or(DEFAULT_PGN));
    if pgnout.get("append")?.unwrap_or(true) {
        translation.switch("--pgn-append");
    }
    let mut wants_details = false;
    for key in DETAILS {
        wants_details |= pgnout.get(key)?.unwrap_or(false);
    }
    if wants_details {
        translation.switch("--pgn-details");
    }
    for (key, value) in pgnout.pairs {
        if STYLES.contains(&key) && !matches!(value, "false" | "san") {
            translation.pass_over(format!("-pgnout {key}"));
        }
    }
    Ok(())
}

/// Our log has the lines of the engines, and nothing else.
fn translate_log(line: &RunnerLine, translation: &mut Translation) -> Result<(), String> {
    if line.has("-debug") {
        translation.default_flag(&["--log"], "-");
        return Ok(());
    }
    let known = ["file", "level", "append", "compress", "realtime", "engine"];
    let Some(log) = line.settings("-log", &known)? else { return Ok(()) };
    match log.text("file") {
        Some(file) if log.get("engine")?.unwrap_or(false) => {
            let packing = if log.get("compress")?.unwrap_or(false) { ".gz" } else { "" };
            translation.flag("--log", format!("{file}{packing}"));
            for key in ["level", "append", "realtime"] {
                if log.text(key).is_some() {
                    translation.pass_over(format!("-log {key}"));
                }
            }
        }
        _ => translation.pass_over("-log without engine=true"),
    }
    Ok(())
}
