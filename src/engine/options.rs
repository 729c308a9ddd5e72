//! Turning the options that a user asked for into the ones that an engine is sent.

use std::collections::BTreeMap;

use crate::text::excerpt;
use crate::uci::Declaration;

pub(crate) const CHESS960: &str = "UCI_Chess960";

/// Set wherever they exist, unless the user chooses otherwise.
const PREFERRED: [(&str, &str); 2] = [("OwnBook", "false"), ("UCI_ShowWDL", "true")];
/// Set wherever they exist, since the driver relies on them.
const REQUIRED: [(&str, &str); 2] = [(CHESS960, "true"), ("Ponder", "false")];
/// These change no result, so they do not separate one run from another.
const WITHOUT_EFFECT: [&str; 2] = ["Debug Log File", "Clear Hash"];

/// The options to send, in order: those that the user `asked` for, and ours.
pub(super) fn with_ours(
    asked: &[(String, String)],
    declared: &[Declaration],
) -> Result<Vec<(String, String)>, String> {
    let asked_value =
        |name: &str| asked.iter().find(|(asked, _)| asked.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    for (name, value) in REQUIRED {
        if asked_value(name).is_some_and(|asked| !asked.trim().eq_ignore_ascii_case(value)) {
            return Err(format!("is always run with {name}={value}; remove that option"));
        }
    }
    let ours = PREFERRED.iter().chain(&REQUIRED).filter(|(name, _)| asked_value(name).is_none());
    let ours = ours.filter(|(name, _)| declared.iter().any(|option| option.is_named(name)));
    Ok(in_order(
        ours.map(|&(name, value)| (name.into(), value.into())).chain(asked.iter().cloned()).collect(),
    ))
}

/// Stockfish clears its hash with the threads it has, and Fairy-Stockfish offers a variant only
/// once it has read the file.
pub(crate) fn in_order(mut options: Vec<(String, String)>) -> Vec<(String, String)> {
    options.sort_by_key(|(name, _)| {
        !["Threads", "VariantPath"].iter().any(|first| first.eq_ignore_ascii_case(name))
    });
    options
}

/// The option's own name and the value as the engine spells it, or why it is refused.
pub(crate) fn accept<'a>(
    name: &str,
    value: &str,
    declared: &'a [Declaration],
) -> Result<(&'a Declaration, Option<String>), String> {
    let Some(option) = declared.iter().find(|option| option.is_named(name.trim())) else {
        let names: Vec<_> = declared.iter().map(Declaration::name).collect();
        return Err(format!("has no option `{}`; it has: {}", excerpt(name), names.join(", ")));
    };
    match option.accept(value) {
        Ok(value) => Ok((option, value)),
        // Variants that come from a file are not declared beforehand.
        Err(_)
            if option.is_named("UCI_Variant")
                && declared.iter().any(|option| option.is_named("VariantPath")) =>
        {
            Ok((option, Some(excerpt(value))))
        }
        Err(wanted) => {
            Err(format!("cannot take {}={}; that option takes {wanted}", option.name(), excerpt(value)))
        }
    }
}

/// Notes an option if it sets this engine apart from one that was left alone.
pub(super) fn note_effect(
    option: &Declaration,
    value: Option<String>,
    effects: &mut BTreeMap<String, String>,
) {
    let is_ours = PREFERRED.iter().chain(&REQUIRED).find(|(name, _)| option.is_named(name));
    let usual = is_ours.map(|(_, value)| (*value).to_owned()).or_else(|| option.default());
    if !WITHOUT_EFFECT.iter().any(|name| option.is_named(name)) && (value.is_none() || value != usual) {
        effects.insert(option.name().to_owned(), value.unwrap_or_default());
    }
}
