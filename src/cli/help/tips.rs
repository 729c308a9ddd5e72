//! Takes the advice that would mislead out of clap's usage errors.

use clap::Error;
use clap::error::{ContextKind, ContextValue};

/// A typed word is taken for a slip only if this many edits or fewer turn it into a known word.
const MAX_EDITS: usize = 2;

/// Words that people try for a command, and the commands that do what they want.
const OTHER_NAMES: [(&str, &[&str]); 7] = [
    ("play", &["board", "match"]),
    ("analyse", &["board", "eval"]),
    ("analyze", &["board", "eval"]),
    ("export", &["list", "games"]),
    ("find", &["select"]),
    ("random", &["draw"]),
    ("standings", &["judge"]),
];

/// Returns the error with only those tips that are likely to be right.
pub(in crate::cli) fn without_misleading_tips(mut error: Error) -> Error {
    for (typed, suggested) in [
        (ContextKind::InvalidValue, ContextKind::SuggestedValue),
        (ContextKind::InvalidArg, ContextKind::SuggestedArg),
        (ContextKind::InvalidSubcommand, ContextKind::SuggestedSubcommand),
    ] {
        let Some(typed) = error.get(typed).map(ToString::to_string) else { continue };
        let mut tips = match error.remove(suggested) {
            Some(ContextValue::String(tip)) => vec![tip],
            Some(ContextValue::Strings(tips)) => tips,
            _ => Vec::new(),
        };
        tips.retain(|tip| is_slip_for(&typed, tip));
        if suggested == ContextKind::SuggestedSubcommand
            && let Some((_, commands)) = OTHER_NAMES.iter().find(|(name, _)| *name == typed)
        {
            tips = commands.iter().map(ToString::to_string).collect();
        }
        if !tips.is_empty() {
            error.insert(suggested, ContextValue::Strings(tips));
        }
    }
    // This tip would turn an unknown flag into a start or a file, by putting `--` before it.
    error.remove(ContextKind::Suggested);
    // The usage of an error lists the flags that were given or guessed as if they were required.
    error.remove(ContextKind::Usage);
    error
}

/// Returns whether `typed` is a misspelling of the `known` word, or either begins the other.
fn is_slip_for(typed: &str, known: &str) -> bool {
    let typed = typed.trim_start_matches('-').to_lowercase();
    let known = known.trim_start_matches('-');
    let allowed_edits = MAX_EDITS.min(known.len() / 3);
    known.starts_with(&typed)
        || typed.starts_with(known)
        || strsim::osa_distance(&typed, known) <= allowed_edits
}
