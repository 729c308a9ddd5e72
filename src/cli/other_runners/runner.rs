//! Telling whether a command line is that of fastchess or of cutechess-cli.

use std::fmt;

use crate::text::excerpt;

/// The options that only fastchess has.
const FASTCHESS_OPTIONS: [&str; 18] = [
    "-autosaveinterval",
    "-check-mate-pvs",
    "-config",
    "-crc32",
    "-force-concurrency",
    "-log",
    "-output",
    "-ping-ms",
    "-quick",
    "-report",
    "-scoreinterval",
    "-show-latency",
    "-startup-ms",
    "-strict",
    "-tbadjudicate",
    "-testEnv",
    "-ucinewgame-ms",
    "-use-affinity",
];
/// The options that only cutechess-cli has.
const CUTECHESS_OPTIONS: [&str; 4] = ["-bookmode", "-debug", "-outcomeinterval", "-resultformat"];
/// The settings of an engine that only cutechess-cli has.
const CUTECHESS_ENGINE_KEYS: [&str; 11] = [
    "arg",
    "book",
    "bookdepth",
    "conf",
    "debug",
    "initstr",
    "ponder",
    "stderr",
    "trust",
    "tscale",
    "whitepov",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(super) enum Runner {
    #[strum(to_string = "fastchess")]
    Fastchess,
    #[strum(to_string = "cutechess-cli")]
    Cutechess,
}

impl Runner {
    /// Returns the runner whose program the `words` before the first option name.
    pub(super) fn of_program(words: &[String]) -> Result<Runner, String> {
        if let [path] = words {
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
            if name.starts_with("cutechess") {
                return Ok(Runner::Cutechess);
            }
            if name.starts_with("fastchess") || name.starts_with("fast-chess") {
                return Ok(Runner::Fastchess);
            }
        }
        Err(format!(
            "`{}` stands before the first option, where only fastchess or cutechess-cli may",
            excerpt(&words.join(" "))
        ))
    }

    /// Returns the runner that alone takes this value of an option, if only one does.
    fn that_takes(option: &str, value: &str) -> Option<Runner> {
        let key = value.split('=').next().unwrap_or_default();
        match (option, key) {
            ("-pgnout" | "-epdout", _) if value.contains('=') => Some(Runner::Fastchess),
            ("-engine" | "-each", "args" | "plies")
            | ("-sprt", "model")
            | ("-tournament", "roundrobin") => Some(Runner::Fastchess),
            ("-engine" | "-each", _) if CUTECHESS_ENGINE_KEYS.contains(&key) => {
                Some(Runner::Cutechess)
            }
            ("-pgnout" | "-epdout", _)
            | ("-tournament", "round-robin" | "knockout" | "pyramid") => Some(Runner::Cutechess),
            _ if matches!(value, "restart=auto" | "policy=default" | "policy=encounter") => {
                Some(Runner::Cutechess)
            }
            _ => None,
        }
    }
}

/// Whose line it is taken to be, and why.
pub(super) struct RunnerChoice {
    pub runner: Runner,
    /// The words that only this runner takes, if they decided.
    sign: Option<String>,
    is_named: bool,
}

impl RunnerChoice {
    /// Chooses the runner that the line names, or else goes by its `options` and their values.
    /// Older versions of fastchess took some spellings of cutechess-cli, so a line with signs of
    /// both is that of fastchess.
    pub(super) fn new<'a>(
        named: Option<Runner>,
        options: impl Iterator<Item = (&'a str, &'a [String])>,
    ) -> RunnerChoice {
        if let Some(runner) = named {
            return RunnerChoice { runner, sign: None, is_named: true };
        }
        let mut signs = Vec::new();
        for (option, values) in options {
            if FASTCHESS_OPTIONS.contains(&option) {
                signs.push((Runner::Fastchess, option.to_owned()));
            } else if CUTECHESS_OPTIONS.contains(&option) {
                signs.push((Runner::Cutechess, option.to_owned()));
            }
            for value in values {
                if let Some(runner) = Runner::that_takes(option, value) {
                    signs.push((runner, format!("{option} {value}")));
                }
            }
        }
        let deciding =
            signs.iter().find(|(runner, _)| *runner == Runner::Fastchess).or(signs.first());
        match deciding {
            Some((runner, sign)) => {
                RunnerChoice { runner: *runner, sign: Some(excerpt(sign)), is_named: false }
            }
            None => RunnerChoice { runner: Runner::Fastchess, sign: None, is_named: false },
        }
    }
}

impl fmt::Display for RunnerChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "This is read as a command line of {}", self.runner)?;
        match &self.sign {
            Some(sign) => write!(f, ", since it has `{sign}`."),
            None if self.is_named => write!(f, "."),
            None => write!(
                f,
                ". cutechess-cli counts games and moves differently; for its meaning, write \
                 `match cutechess-cli -engine ...`."
            ),
        }
    }
}
