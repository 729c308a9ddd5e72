//! Splitting another runner's command line into its options and their values.

use std::str::FromStr;

use super::runner::{Runner, RunnerChoice};
use crate::text::excerpt;

/// The options of the two runners that are translated.
const TRANSLATED: [&str; 28] = [
    "-concurrency",
    "-config",
    "-debug",
    "-draw",
    "-each",
    "-engine",
    "-games",
    "-log",
    "-maxmoves",
    "-noswap",
    "-openings",
    "-output",
    "-pgnout",
    "-quick",
    "-repeat",
    "-report",
    "-resign",
    "-rounds",
    "-seeds",
    "-sprt",
    "-srand",
    "-strict",
    "-tb",
    "-tbadjudicate",
    "-tbignore50",
    "-tbpieces",
    "-tournament",
    "-variant",
];

/// The options that cannot change a result.
pub(super) const PASSED_OVER: [&str; 21] = [
    "-autosaveinterval",
    "-bookmode",
    "-check-mate-pvs",
    "-crc32",
    "-epdout",
    "-event",
    "-force-concurrency",
    "-outcomeinterval",
    "-ping-ms",
    "-ratinginterval",
    "-resultformat",
    "-reverse",
    "-scoreinterval",
    "-show-latency",
    "-site",
    "-startup-ms",
    "-testEnv",
    "-ucinewgame-ms",
    "-use-affinity",
    "-wait",
    "-recover",
];

/// The short flags of `match`, which may have their value joined to them.
const OWN_SHORT_FLAGS: [&str; 2] = ["-j", "-o"];

/// An option with the words that follow it.
pub(super) struct RunnerOption {
    pub name: String,
    pub values: Vec<String>,
}

/// A command line of fastchess or cutechess-cli.
pub(super) struct RunnerLine {
    pub choice: RunnerChoice,
    pub options: Vec<RunnerOption>,
    /// The flags of our own that stand in the line, with their values.
    pub own_words: Vec<String>,
}

fn is_known(word: &str) -> bool {
    TRANSLATED.contains(&word) || PASSED_OVER.contains(&word)
}

/// Returns whether the arguments of `match` are those of another runner.
pub(super) fn is_of_another_runner(arguments: &[String]) -> bool {
    arguments.iter().any(|word| is_known(word))
}

/// Returns whether a word begins an option or a flag. A negative number does not.
fn is_option(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|rest| {
        rest.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '-')
    })
}

fn is_own_flag(word: &str) -> bool {
    let is_short = OWN_SHORT_FLAGS.iter().any(|flag| {
        word.strip_prefix(flag).is_some_and(|value| value.bytes().all(|byte| byte.is_ascii_digit()))
    });
    is_short || word.starts_with("--") || word == "-h"
}

impl RunnerLine {
    /// Splits the arguments, which may begin with the name of the runner's program.
    pub(super) fn split(arguments: &[String]) -> Result<RunnerLine, String> {
        let mut program = None;
        let mut options = Vec::new();
        let mut own_words = Vec::new();
        for group in arguments.chunk_by(|_, next| !is_option(next)) {
            let name = &group[0];
            if !is_option(name) {
                program = Some(Runner::of_program(group)?);
            } else if is_known(name) {
                options.push(RunnerOption { name: name.clone(), values: group[1..].to_vec() });
            } else if is_own_flag(name) {
                own_words.extend_from_slice(group);
            } else {
                return Err(format!(
                    "{} is not an option of fastchess or cutechess-cli that fractal960 knows",
                    excerpt(name)
                ));
            }
        }
        let signs = options.iter().map(|option| (option.name.as_str(), &option.values[..]));
        Ok(RunnerLine { choice: RunnerChoice::new(program, signs), options, own_words })
    }

    pub(super) fn runner(&self) -> Runner {
        self.choice.runner
    }

    /// Returns each occurrence of the option with this name, in order.
    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a RunnerOption> {
        self.options.iter().filter(move |option| option.name == name)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.all(name).next().is_some()
    }

    /// Returns the one value of an option. If the option is given twice, the later one counts.
    pub(super) fn value<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        self.all(name).last().map(RunnerOption::value).transpose()
    }

    /// Returns the `key=value` settings of an option, or `None` if the line lacks the option. Any
    /// key other than the `known` ones is refused.
    pub(super) fn settings<'a>(
        &'a self,
        name: &'a str,
        known: &[&str],
    ) -> Result<Option<OptionSettings<'a>>, String> {
        let mut pairs = Vec::new();
        for word in self.all(name).flat_map(|option| &option.values) {
            match word.split_once('=') {
                Some((key, value)) if known.contains(&key) => pairs.push((key, value)),
                _ => {
                    let known = known.join("=, ");
                    return Err(format!(
                        "{name} has no setting `{}`; it takes {known}=",
                        excerpt(word)
                    ));
                }
            }
        }
        Ok(self.has(name).then_some(OptionSettings { option: name, pairs }))
    }
}

impl RunnerOption {
    pub(super) fn value<T: FromStr>(&self) -> Result<T, String> {
        match &self.values[..] {
            [value] => value.parse().map_err(|_| not_valid(&format!("{} {value}", self.name))),
            _ => Err(format!("{} takes one value", self.name)),
        }
    }
}

/// The `key=value` settings of one option.
pub(super) struct OptionSettings<'a> {
    option: &'a str,
    pub pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> OptionSettings<'a> {
    /// Returns the last value of a key.
    pub(super) fn text(&self, key: &str) -> Option<&'a str> {
        self.pairs.iter().rfind(|(name, _)| *name == key).map(|&(_, value)| value)
    }

    pub(super) fn get<T: FromStr>(&self, key: &str) -> Result<Option<T>, String> {
        let Some(value) = self.text(key) else { return Ok(None) };
        value.parse().map(Some).map_err(|_| self.not_valid(key))
    }

    pub(super) fn required<T: FromStr>(&self, key: &str) -> Result<T, String> {
        self.get(key)?.ok_or_else(|| format!("{} needs {key}=", self.option))
    }

    /// Returns the message for a key whose value cannot be used.
    pub(super) fn not_valid(&self, key: &str) -> String {
        not_valid(&format!("{} {key}={}", self.option, self.text(key).unwrap_or_default()))
    }
}

pub(super) fn not_valid(words: &str) -> String {
    format!("`{}` does not have a valid value", excerpt(words))
}

/// Returns the message for an option that would change the results in a way that we cannot follow.
pub(super) fn refusal(words: &str, reason: &str) -> String {
    format!("{} cannot be honoured: {reason}", excerpt(words))
}
