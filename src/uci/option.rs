//! The options that an engine declares, and which values they take.
//!
//! They are scanned here, because vampirc-uci drops an option with the word `Type` in its name, as
//! one of Lc0's has, and the choices of a combo whose default begins with `min` or `max`.

use std::ops::RangeInclusive;

/// An option that an engine offers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UciOption {
    name: String,
    kind: OptionKind,
    default: Option<String>,
    line: String,
}

/// The values that an option takes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// True or false.
    Check,
    /// A whole number in this range.
    Spin(RangeInclusive<i64>),
    /// One of these.
    Combo(Vec<String>),
    /// No value; setting it makes the engine do something.
    Button,
    /// Any text.
    String,
}

/// The text before and after each `keyword` that stands as a word.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let is_gap = |letter: Option<char>| letter.is_none_or(char::is_whitespace);
    let splits =
        text.match_indices(keyword).map(|(at, word)| (&text[..at], &text[at + word.len()..]));
    splits
        .filter(move |(before, after)| {
            is_gap(before.chars().next_back()) && is_gap(after.chars().next())
        })
        .map(|(before, after)| (before.trim(), after.trim()))
}

/// The text after each `keyword`, up to the next of any of the `ends`.
fn fields<'a>(text: &'a str, keyword: &str, ends: &[&str]) -> impl Iterator<Item = &'a str> {
    split_at_word(text, keyword).map(move |(_, after)| {
        let cuts = ends.iter().filter_map(|end| split_at_word(after, end).next());
        cuts.map(|(field, _)| field).min_by_key(|field| field.len()).unwrap_or(after)
    })
}

impl UciOption {
    /// Reads an `option` line; `None` if it names no option of a known type.
    pub(crate) fn scan(line: &str) -> Option<UciOption> {
        // Keywords may be in any case, whereas names and values keep theirs.
        let lower = line.to_ascii_lowercase();
        let as_written = |part: &str| {
            let start = part.as_ptr().addr() - lower.as_ptr().addr();
            line[start..start + part.len()].to_owned()
        };
        let (_, rest) = split_at_word(&lower, "name").next()?;
        let (name, kind, details) = split_at_word(rest, "type").find_map(|(name, rest)| {
            let (kind, details) =
                rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
            let is_kind = ["check", "spin", "combo", "button", "string"].contains(&kind);
            (is_kind && !name.is_empty()).then_some((name, kind, details))
        })?;
        let number = |keyword| {
            fields(details, keyword, &["default", "min", "max"]).next()?.parse::<i64>().ok()
        };
        let default = |ends| fields(details, "default", ends).next();
        let (kind, default) = match kind {
            "check" => (
                OptionKind::Check,
                default(&[]).filter(|on| on.parse::<bool>().is_ok()).map(str::to_owned),
            ),
            "spin" => {
                let range = number("min").unwrap_or(i64::MIN)..=number("max").unwrap_or(i64::MAX);
                (OptionKind::Spin(range), number("default").map(|number| number.to_string()))
            }
            "combo" => {
                let choices = fields(details, "var", &["var"]).map(as_written).collect();
                (OptionKind::Combo(choices), default(&["var"]).map(as_written))
            }
            "button" => (OptionKind::Button, None),
            _ => {
                let text = default(&[]).filter(|&text| text != "<empty>");
                (OptionKind::String, Some(text.map(as_written).unwrap_or_default()))
            }
        };
        Some(UciOption { name: as_written(name), kind, default, line: line.trim().to_owned() })
    }

    /// The line as the engine wrote it, with `current` as the default if that is given.
    pub(crate) fn line(&self, current: Option<&str>) -> String {
        let changed = self.default().filter(|default| !default.is_empty()).zip(current);
        changed.map_or_else(
            || self.line.clone(),
            |(default, current)| {
                self.line.replacen(
                    &format!(" default {default}"),
                    &format!(" default {current}"),
                    1,
                )
            },
        )
    }

    /// Its name, as the engine spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values that it takes.
    pub fn kind(&self) -> &OptionKind {
        &self.kind
    }

    /// The value that the engine starts with.
    pub fn default(&self) -> Option<&str> {
        self.default.as_deref()
    }

    /// Option names are not case sensitive.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// `value` in the engine's own spelling (`None` presses a button), or what it takes instead.
    pub(crate) fn accept(&self, value: &str) -> Result<Option<String>, String> {
        let value = value.trim();
        let accepted = match &self.kind {
            _ if value.contains(char::is_control) => Err("text on one line".to_owned()),
            OptionKind::Button => return Ok(None),
            OptionKind::String => Ok(value.to_owned()),
            OptionKind::Check => {
                let on = value.to_lowercase().parse::<bool>();
                on.map(|on| on.to_string()).map_err(|_| "true or false".to_owned())
            }
            OptionKind::Spin(range) => {
                let number = value.parse().ok().filter(|number| range.contains(number));
                let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
                number.map(|number: i64| number.to_string()).ok_or_else(wanted)
            }
            OptionKind::Combo(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.cloned().ok_or_else(|| format!("one of {}", choices.join(", ")))
            }
        };
        accepted.map(Some)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn option(declaration: &str) -> UciOption {
        UciOption::scan(&format!("option name {declaration}")).unwrap()
    }

    #[test]
    fn values_are_checked_against_the_declaration() {
        let hash = option("Hash type spin default 16 min 1 max 1024");
        assert_eq!(hash.accept("064"), Ok(Some("64".into())));
        assert_eq!(hash.accept("0"), Err("a whole number from 1 to 1024".into()));
        assert_eq!(
            option("Style type combo default A var A var Bold").accept("bold"),
            Ok(Some("Bold".into()))
        );
        assert_eq!(option("Clear Hash type button").accept(""), Ok(None));
        assert!(option("Debug Log File type string default ").accept("a\nquit").is_err());
    }

    #[test]
    fn keywords_inside_names_and_values_are_text() {
        let score =
            option("Score Type type combo default Maximum var Minimum var Maximum var Min max");
        assert_eq!((score.name(), score.default()), ("Score Type", Some("Maximum")));
        assert_eq!(
            score.kind,
            OptionKind::Combo(["Minimum", "Maximum", "Min max"].map(Into::into).into())
        );
        assert_eq!(
            option("Book name type string default my  min book").default(),
            Some("my  min book")
        );
        assert_eq!(option("EvalFile type string default <empty>").default(), Some(""));
        assert_eq!(option("Max Depth type spin min -5 max +9 default 07").default(), Some("7"));
    }

    proptest! {
        #![proptest_config(crate::seed::property_tests())]

        #[test]
        fn any_name_is_kept(name in "(Type|Default|Min|Var|Name|É[a-z]{1,4})( (Type|Max|[x-z]{1,4})){0,3}") {
            let declared = option(&format!("{name} type check default TRUE"));
            prop_assert_eq!((declared.name(), declared.default()), (name.as_str(), Some("true")));
        }
    }
}
