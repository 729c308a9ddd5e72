//! Checking the options that an engine is sent, and which of them set it apart.

use std::collections::BTreeMap;

use crate::text::excerpt;
use crate::uci::UciOption;

pub(crate) const CHESS960: &str = "UCI_Chess960";
pub(crate) const MULTI_PV: &str = "MultiPV";

/// Set wherever they exist. The user may choose otherwise for the first two, but searches rely on
/// the rest.
pub(super) const PRESETS: [(&str, &str); 4] =
    [("OwnBook", "false"), ("UCI_ShowWDL", "true"), (CHESS960, "true"), ("Ponder", "false")];
/// The same for games of classical chess.
pub(super) const CLASSICAL_PRESETS: [(&str, &str); 4] =
    [PRESETS[0], PRESETS[1], (CHESS960, "false"), PRESETS[3]];
const FIRST_FIXED_PRESET: usize = 2;
/// These change no result, so they do not separate one run from another.
const WITHOUT_EFFECT: [&str; 2] = ["Debug Log File", "Clear Hash"];

/// Why an option cannot be set. The message reads on from the engine's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// The engine has no such option.
    #[error("has no option `{name}`; it has: {}", .offered.join(", "))]
    #[non_exhaustive]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// The names of its options.
        offered: Vec<String>,
    },
    /// The option takes no such value.
    #[error("cannot take {name}={value}; that option takes {wanted}")]
    #[non_exhaustive]
    BadValue {
        /// The option's name.
        name: String,
        /// The value that was asked for.
        value: String,
        /// What it takes, in words.
        wanted: String,
    },
    /// Searches rely on this option having this value.
    #[error("is always run with {0}={1}; remove that option")]
    Fixed(&'static str, &'static str),
}

/// Whether a preset must be sent. An engine that plays classical chess hears nothing of Chess960,
/// unless that is its default.
pub(super) fn needs_preset(name: &str, value: &str, offered: &[UciOption]) -> bool {
    let is_idle = |option: &UciOption| {
        (name, value) == (CHESS960, "false") && option.default() != Some("true")
    };
    offered.iter().any(|option| option.is_named(name) && !is_idle(option))
}

/// Refuses a change to one of the `presets` that searches rely on.
pub(super) fn check_unfixed(
    presets: &[(&'static str, &'static str)],
    name: &str,
    value: &str,
) -> Result<(), OptionError> {
    let is_changed = |(fixed, to): &&(&str, &str)| {
        fixed.eq_ignore_ascii_case(name.trim()) && !to.eq_ignore_ascii_case(value.trim())
    };
    presets[FIRST_FIXED_PRESET..]
        .iter()
        .find(is_changed)
        .map_or(Ok(()), |&(name, to)| Err(OptionError::Fixed(name, to)))
}

/// Whether an option must be sent before others. Stockfish clears its hash with the threads it has,
/// and Fairy-Stockfish offers a variant only once it has read the file.
pub(super) fn goes_first(name: &str) -> bool {
    ["Threads", "VariantPath"].iter().any(|first| first.eq_ignore_ascii_case(name))
}

/// The option, and the value as the engine spells it; no value presses a button.
pub(crate) fn accept<'a>(
    name: &str,
    value: &str,
    offered: &'a [UciOption],
) -> Result<(&'a UciOption, Option<String>), OptionError> {
    let find = |name: &str| offered.iter().find(|option| option.is_named(name));
    let option = find(name.trim()).ok_or_else(|| OptionError::Unknown {
        name: excerpt(name),
        offered: offered.iter().map(|option| option.name().to_owned()).collect(),
    })?;
    match option.accept(value) {
        Ok(value) => Ok((option, value)),
        // Variants that come from a file are not declared beforehand.
        Err(_) if option.is_named("UCI_Variant") && find("VariantPath").is_some() => {
            Ok((option, Some(excerpt(value))))
        }
        Err(wanted) => Err(OptionError::BadValue {
            name: option.name().to_owned(),
            value: excerpt(value),
            wanted,
        }),
    }
}

/// Those of the options that were `set` that make this engine differ from one that was left alone.
pub(super) fn effects(
    set: &[(String, String)],
    offered: &[UciOption],
) -> Result<BTreeMap<String, String>, OptionError> {
    let mut effects = BTreeMap::new();
    for (name, value) in set {
        let (option, value) = accept(name, value, offered)?;
        let preset = PRESETS.iter().find(|(name, _)| option.is_named(name));
        let usual = preset.map(|&(_, value)| value).or(option.default());
        let is_unusual = value.is_none() || value.as_deref() != usual;
        // How castling is spelt follows from the work, and is no trait of the engine.
        if is_unusual
            && !option.is_named(CHESS960)
            && !WITHOUT_EFFECT.iter().any(|name| option.is_named(name))
        {
            effects.insert(option.name().to_owned(), value.unwrap_or_default());
        }
    }
    Ok(effects)
}
