//! Parsing an engine spec from text, such as `stockfish,nodes=200k,option.Hash=64`.

use std::path::Path;
use std::str::FromStr;

use super::profile::spec_for_origin;
use super::{EngineSpec, SpecError};
use crate::limit::{Limit, parse_count, parse_depth, parse_milliseconds};
use crate::text::{ParseError, excerpt};

/// A spec that begins with this prefix runs its engine behind the front end.
const FRONT_END_PREFIX: &str = "extreme:";

/// Every setting that [`with_setting`] knows begins with one of these prefixes.
const SETTING_PREFIXES: [&str; 16] = [
    "name=",
    "nodes=",
    "depth=",
    "movetime=",
    "tc=",
    "arg=",
    "dir=",
    "restart=",
    "env.",
    "option.",
    // These are the spellings of fastchess and cutechess.
    "cmd=",
    "args=",
    "plies=",
    "proto=",
    "st=",
    "timemargin=",
];

impl FromStr for EngineSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<EngineSpec, SpecError> {
        if text.starts_with(FRONT_END_PREFIX) {
            let spec: EngineSpec = text.trim_start_matches(FRONT_END_PREFIX).parse()?;
            return Ok(spec.with_front_end());
        }
        // The name of an existing file is taken whole, even if it looks as if it held settings.
        if Path::new(text).is_file() {
            return spec_for_origin(text);
        }
        if let Some(spec) = with_named_program(text) {
            return spec;
        }
        let parts = split_settings(text);
        let spec = spec_for_origin(parts[0].trim())?;
        with_settings(spec, &parts[1..])
    }
}

impl EngineSpec {
    /// Returns whether a `key=value` stays one setting when it is written into a spec.
    #[cfg(feature = "cli")]
    pub(crate) fn is_one_setting(setting: &str) -> bool {
        split_settings(&separate_by_commas(setting)) == [setting]
    }
}

/// Reads a spec that names its program by `cmd=`, as other match runners do. Its settings may be
/// separated by spaces too. Returns `None` if the spec has no `cmd=`.
fn with_named_program(text: &str) -> Option<Result<EngineSpec, SpecError>> {
    let mut settings = split_settings(&separate_by_commas(text.trim()));
    let index = settings.iter().position(|setting| setting.starts_with("cmd="))?;
    let command = settings.remove(index);
    Some(match &command["cmd=".len()..] {
        "" => Err(SpecError("cmd= needs a value".into())),
        program => with_settings(EngineSpec::new(program), &settings),
    })
}

/// Puts a plain comma before each setting that follows a space. Other spaces stay, because the
/// names and values of options may contain them.
pub(super) fn separate_by_commas(text: &str) -> String {
    let mut text = text.to_owned();
    for prefix in SETTING_PREFIXES {
        let after_comma = format!(",{prefix}");
        text = text.replace(&format!(", {prefix}"), &after_comma);
        text = text.replace(&format!(" {prefix}"), &after_comma);
    }
    text
}

/// Splits `text` at each comma that is followed by a setting, so that paths and values may contain
/// commas. The result has at least one part.
pub(super) fn split_settings(text: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for piece in text.split(',') {
        if let Some(part) = parts.last_mut()
            && continues(part, piece)
        {
            part.push(',');
            part.push_str(piece);
        } else {
            parts.push(piece.to_owned());
        }
    }
    parts
}

/// Returns whether `piece` belongs to the `part` before its comma.
fn continues(part: &str, piece: &str) -> bool {
    if is_known_setting(piece) {
        return false;
    }
    // The value of an option may itself be a list of `key=value`, as Lc0's `BackendOptions` is.
    // Anywhere else an unknown key is a mistake, which must not vanish into a value.
    let is_list = part.trim_start().starts_with("option.") && part.matches('=').count() > 1;
    is_list || !piece.contains('=')
}

fn is_known_setting(piece: &str) -> bool {
    let normalised = match piece.split_once('=') {
        Some((key, _)) => format!("{}=", key.trim()),
        None => piece.trim().to_owned(),
    };
    SETTING_PREFIXES.iter().any(|prefix| normalised.starts_with(prefix))
}

/// Applies each of the `settings`, which have the form `key=value`, to `spec`.
pub(super) fn with_settings(
    mut spec: EngineSpec,
    settings: &[String],
) -> Result<EngineSpec, SpecError> {
    let mut previous = "";
    for setting in settings {
        spec = with_setting(spec, setting, previous).map_err(SpecError)?;
        previous = setting;
    }
    Ok(spec)
}

/// Applies one `setting`. The `previous` setting only serves to explain an unknown key.
fn with_setting(spec: EngineSpec, setting: &str, previous: &str) -> Result<EngineSpec, String> {
    let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
    let key = key.trim();
    if let Some(name) = key.strip_prefix("env.")
        && !name.is_empty()
    {
        if !setting.contains('=') {
            return Err(format!("{} needs `=` and a value", excerpt(key)));
        }
        return Ok(spec.with_env(name, value));
    }
    if let Some(name) = key.strip_prefix("option.")
        && !name.is_empty()
    {
        return Ok(spec.with_option(name, value));
    }
    let limit = spec.limit.unwrap_or(Limit { nodes: None, depth: None, movetime: None });
    match key {
        "name" | "dir" if value.trim().is_empty() => Err(format!("{key}= needs a value")),
        "name" => Ok(spec.with_name(value)),
        "nodes" => Ok(spec.with_limit(Limit { nodes: Some(parse_count(value)?), ..limit })),
        "depth" | "plies" => {
            Ok(spec.with_limit(Limit { depth: Some(parse_depth(value)?), ..limit }))
        }
        "movetime" => {
            Ok(spec.with_limit(Limit { movetime: Some(parse_milliseconds(value)?), ..limit }))
        }
        "st" => Ok(spec.with_limit(Limit { movetime: Some(parse_seconds(value)?), ..limit })),
        "tc" if matches!(value, "inf" | "infinite") => {
            Ok(EngineSpec { time_control: None, ..spec })
        }
        "tc" => Ok(spec.with_time_control(value.parse().map_err(|ParseError(message)| message)?)),
        "arg" => Ok(spec.with_arg(value)),
        "args" => Ok(split_arguments(value)?.into_iter().fold(spec, EngineSpec::with_arg)),
        "proto" if value == "uci" => Ok(spec),
        "proto" => Err(format!("proto={} cannot be used; engines must speak UCI", excerpt(value))),
        "cmd" => Err("cmd= names the program of one engine, and only once".into()),
        "timemargin" => Err("the time margin is set for a whole match, not for an engine".into()),
        "dir" => Ok(spec.with_dir(value)),
        "restart" => Ok(spec.with_restart(parse_restart(value)?)),
        _ => Err(unknown_key_message(key, previous)),
    }
}

fn unknown_key_message(key: &str, previous: &str) -> String {
    let key = excerpt(key);
    let mut message = format!(
        "`{key}` is not an engine setting; use name, nodes, depth, movetime, tc, arg, dir, \
         restart, env.NAME or option.{key}"
    );
    let previous = previous.trim();
    if ["option.", "env.", "arg="].iter().any(|prefix| previous.starts_with(prefix)) {
        message += &format!(
            ". If it is part of the value in `{}`, give that value in a profile file",
            excerpt(previous)
        );
    }
    message
}

/// Reads a time in seconds, and returns it in milliseconds.
fn parse_seconds(value: &str) -> Result<u64, String> {
    parse_milliseconds(&format!("{}s", value.trim().trim_end_matches('s')))
        .map_err(|_| format!("st={} is not a number of seconds, such as 0.5", excerpt(value)))
}

/// Splits arguments at the spaces outside quotes. A backslash stands for itself, as it must in a
/// Windows path.
pub(crate) fn split_arguments(text: &str) -> Result<Vec<String>, String> {
    const STAND_IN: &str = "\0";
    let words = shlex::split(&text.replace('\\', STAND_IN))
        .ok_or_else(|| format!("a quote in `{}` is not closed", excerpt(text)))?;
    Ok(words.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

fn parse_restart(value: &str) -> Result<bool, String> {
    match value.trim().to_lowercase().as_str() {
        "on" | "true" => Ok(true),
        "off" | "false" => Ok(false),
        _ => Err("restart= takes on or off".into()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn settings_follow_the_profile() {
        let spec: EngineSpec =
            "ethereal,name=Old, slow,nodes=2k,option.Hash=32,option.hash=64".parse().unwrap();
        assert_eq!(spec.name.as_deref(), Some("Old, slow"));
        assert_eq!(spec.limit, Some(Limit::nodes(2000)));
        assert_eq!(spec.default_limit, Some(Limit::depth(13)));
        assert_eq!(spec.options, [("hash".to_owned(), "64".to_owned())]);
    }

    #[test]
    fn the_spellings_of_other_runners_work() {
        let ours: EngineSpec =
            r"./new,name=New,movetime=250,depth=9,arg=-w,arg=C:\a b".parse().unwrap();
        for theirs in [
            r#"cmd=./new,name=New,st=0.25,plies=9,proto=uci,args=-w "C:\a b""#,
            r#"name=New cmd=./new st=0.25 plies=9 tc=inf args=-w "C:\a b""#,
        ] {
            assert_eq!(theirs.parse(), Ok(ours.clone()), "{theirs}");
        }
        for refused in ["cmd=", "cmd=a,cmd=b", "a,proto=xboard", "a,st=0", "a,timemargin=5"] {
            assert!(refused.parse::<EngineSpec>().is_err(), "{refused}");
        }
    }

    #[test]
    fn a_bare_option_gets_its_prefix_suggested() {
        let error = "stockfish,Hash=64".parse::<EngineSpec>().unwrap_err();
        assert!(error.to_string().ends_with("option.Hash"), "{error}");
    }

    fn options(text: &str) -> Vec<String> {
        let spec: EngineSpec = text.parse().unwrap();
        spec.options.iter().map(|(name, value)| format!("{name}: {value}")).collect()
    }

    #[test]
    fn a_button_needs_no_value() {
        assert_eq!(options("engine,option.A=1,option.Clear Hash"), ["A: 1", "Clear Hash: "]);
        assert_eq!(options("engine, option.Clear Hash,option.A=1"), ["Clear Hash: ", "A: 1"]);
        let error = "engine,option.A=1,env.B".parse::<EngineSpec>().unwrap_err();
        assert_eq!(error.to_string(), "env.B needs `=` and a value");
    }

    #[test]
    fn a_list_of_keys_and_values_is_one_value() {
        for list in ["backend=cuda,gpu=0", "(backend=cuda,gpu=0),(backend=cuda,gpu=1)"] {
            let text = format!("lc0,option.BackendOptions={list},nodes =5,option.Threads=2");
            assert_eq!(options(&text), [format!("BackendOptions: {list}"), "Threads: 2".into()]);
            assert_eq!(text.parse::<EngineSpec>().unwrap().limit, Some(Limit::nodes(5)));
        }
    }

    #[test]
    fn an_unknown_key_after_a_plain_value_gets_both_remedies() {
        let error = "engine,option.Path=/tb,Hash=64".parse::<EngineSpec>().unwrap_err().to_string();
        assert!(error.contains("or option.Hash. "), "{error}");
        assert!(error.ends_with("`option.Path=/tb`, give that value in a profile file"), "{error}");
    }

    proptest! {
        #![proptest_config(crate::seed::property_tests())]

        #[test]
        fn an_option_value_is_kept_as_typed(value in "[^=]{0,30}") {
            let spec: EngineSpec = format!("engine,option.Path={value}").parse().unwrap();
            prop_assert_eq!(&spec.options[0].1, &value);
        }
    }
}
