//! The options that an engine declares, and which values they take.

use vampirc_uci::UciOptionConfig;

/// An `option` line.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Declaration {
    config: UciOptionConfig,
    line: String,
}

impl Declaration {
    pub(super) fn new(config: UciOptionConfig, line: &str) -> Declaration {
        Declaration { config, line: line.trim().to_owned() }
    }

    /// The line as the engine wrote it, with `current` as the default if that is given.
    pub(crate) fn line(&self, current: Option<&str>) -> String {
        let changed = self.default().filter(|default| !default.is_empty()).zip(current);
        changed.map_or_else(
            || self.line.clone(),
            |(default, current)| {
                self.line.replacen(&format!(" default {default}"), &format!(" default {current}"), 1)
            },
        )
    }

    pub(crate) fn name(&self) -> &str {
        self.config.get_name()
    }

    /// Option names are not case sensitive.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    /// The value that the engine starts with, spelt as [`Self::accept`] spells it.
    pub(crate) fn default(&self) -> Option<String> {
        match &self.config {
            UciOptionConfig::Check { default, .. } => default.map(|value| value.to_string()),
            UciOptionConfig::Spin { default, .. } => default.map(|value| value.to_string()),
            UciOptionConfig::Combo { default, .. } => default.clone(),
            UciOptionConfig::String { default, .. } => Some(default.clone().unwrap_or_default()),
            UciOptionConfig::Button { .. } => None,
        }
    }

    /// `value` in the engine's own spelling (`None` presses a button), or what it takes instead.
    pub(crate) fn accept(&self, value: &str) -> Result<Option<String>, String> {
        let value = value.trim();
        let accepted = match &self.config {
            _ if value.contains(char::is_control) => Err("text on one line".to_owned()),
            UciOptionConfig::Button { .. } => return Ok(None),
            UciOptionConfig::String { .. } => Ok(value.to_owned()),
            UciOptionConfig::Check { .. } => value
                .to_lowercase()
                .parse::<bool>()
                .map(|on| on.to_string())
                .map_err(|_| "true or false".to_owned()),
            UciOptionConfig::Spin { min, max, .. } => {
                let range = min.unwrap_or(i64::MIN)..=max.unwrap_or(i64::MAX);
                let number = value.parse().ok().filter(|number| range.contains(number));
                let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
                number.map(|number: i64| number.to_string()).ok_or_else(wanted)
            }
            UciOptionConfig::Combo { var, .. } => {
                let choice = var.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.cloned().ok_or_else(|| format!("one of {}", var.join(", ")))
            }
        };
        accepted.map(Some)
    }
}

#[cfg(test)]
mod tests {
    use crate::uci::Reply;

    fn accept(declaration: &str, value: &str) -> Result<Option<String>, String> {
        match Reply::scan(&format!("option name {declaration}")) {
            Reply::Option(option) => option.accept(value),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn values_are_checked_against_the_declaration() {
        let hash = "Hash type spin default 16 min 1 max 1024";
        assert_eq!(accept(hash, "064"), Ok(Some("64".into())));
        assert_eq!(accept(hash, "0"), Err("a whole number from 1 to 1024".into()));
        assert_eq!(accept("Style type combo default A var A var Bold", "bold"), Ok(Some("Bold".into())));
        assert_eq!(accept("Clear Hash type button", ""), Ok(None));
        assert!(accept("Debug Log File type string default ", "a\nquit").is_err());
    }
}
