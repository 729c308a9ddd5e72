//! Translates a command line of fastchess or cutechess-cli into the flags of `match`.
//!
//! Each option is honoured, passed over with a note because it cannot change a result, or refused
//! by name. Flags of our own may stand among the options, and are handed on as they are.
//!
//! | File | Job |
//! |---|---|
//! | `line` | Splits the words into options and their values |
//! | `runner` | Tells whose line it is, since some options mean different things to the two |
//! | `engines`, `schedule`, `endings`, `outputs` | Each translates the options of one subject |
//! | `translation` | Collects the flags and the notes |

mod endings;
mod engines;
mod line;
mod outputs;
mod runner;
mod schedule;
mod translation;

use std::ffi::OsString;

use line::RunnerLine;
use translation::Translation;

use super::exit::usage_error;

/// Our flags whose settings other runners would write as words of their own.
const FLAGS_WITH_SETTINGS: [&str; 4] = ["--engine", "--sprt", "--resign", "--draw"];

/// A call in our own flags, and what the user should be told about it.
pub(super) struct NativeCall {
    /// The words of the call, beginning with the program's name.
    pub words: Vec<OsString>,
    pub notes: Vec<String>,
}

/// Returns a call in our own flags. Only a call of `match` is ever changed.
pub(super) fn to_native(call: Vec<OsString>) -> anyhow::Result<NativeCall> {
    let Some(arguments) = arguments_of_match(&call) else {
        return Ok(NativeCall { words: call, notes: Vec::new() });
    };
    let mut words = call[..2].to_vec();
    if !line::is_of_another_runner(&arguments) {
        words.extend(join_settings(arguments).into_iter().map(OsString::from));
        return Ok(NativeCall { words, notes: Vec::new() });
    }
    let translation = translate(&arguments).map_err(usage_error)?;
    words.extend(translation.words().into_iter().map(OsString::from));
    Ok(NativeCall { words, notes: translation.into_notes() })
}

/// Returns the arguments after `match`, if that is the command and they are all text.
fn arguments_of_match(call: &[OsString]) -> Option<Vec<String>> {
    let [_, command, arguments @ ..] = call else { return None };
    if command != "match" {
        return None;
    }
    arguments.iter().map(|word| word.to_str().map(str::to_owned)).collect()
}

fn translate(arguments: &[String]) -> Result<Translation, String> {
    let line = RunnerLine::split(arguments)?;
    let mut translation = Translation::new(&line);
    let engine_count = engines::translate(&line, &mut translation)?;
    schedule::translate(&line, engine_count, &mut translation)?;
    endings::translate(&line, &mut translation)?;
    outputs::translate(&line, &mut translation)?;
    Ok(translation)
}

/// Joins settings such as `--sprt elo0=0 elo1=5` into the one value that the flag takes.
fn join_settings(arguments: Vec<String>) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in arguments {
        if let [.., flag, value] = &mut words[..]
            && FLAGS_WITH_SETTINGS.contains(&flag.as_str())
            && word.contains('=')
            && !word.starts_with('-')
        {
            *value += &format!(",{word}");
        } else {
            words.push(word);
        }
    }
    words
}

#[cfg(test)]
mod tests;
