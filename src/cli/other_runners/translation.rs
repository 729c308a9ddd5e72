//! The flags and the notes that a translation collects.

use itertools::Itertools;

use super::line::{PASSED_OVER, RunnerLine};
use crate::platform::shell_word;

/// Our flags for another runner's command line.
pub(super) struct Translation {
    /// The sentence that says whose line it is.
    heading: String,
    flags: Vec<String>,
    /// The flags of our own that stood in the line.
    own_words: Vec<String>,
    /// The options and settings that have no effect here.
    passed_over: Vec<String>,
    notes: Vec<String>,
}

impl Translation {
    pub(super) fn new(line: &RunnerLine) -> Translation {
        let names = line.options.iter().map(|option| option.name.clone());
        Translation {
            heading: line.choice.to_string(),
            flags: Vec::new(),
            own_words: line.own_words.clone(),
            passed_over: names.filter(|name| PASSED_OVER.contains(&name.as_str())).collect(),
            notes: Vec::new(),
        }
    }

    /// Adds a flag that takes no value.
    pub(super) fn switch(&mut self, name: &str) {
        self.flags.push(name.to_owned());
    }

    /// Adds a flag with its value.
    pub(super) fn flag(&mut self, name: &str, value: impl ToString) {
        let value = value.to_string();
        // As a word of its own, such a value would be taken for a flag.
        if value.starts_with('-') {
            self.flags.push(format!("{name}={value}"));
        } else {
            self.flags.extend([name.to_owned(), value]);
        }
    }

    /// Adds a flag for what the other runner does by default, unless the line has a flag of our own
    /// with one of these `names`. The first name is the one that is added.
    pub(super) fn default_flag(&mut self, names: &[&str], value: impl ToString) {
        if !self.has_own_flag(names) {
            self.flag(names[0], value);
        }
    }

    /// Returns whether the line has a flag of our own that begins with one of these `names`.
    pub(super) fn has_own_flag(&self, names: &[&str]) -> bool {
        self.own_words.iter().any(|word| names.iter().any(|name| word.starts_with(name)))
    }

    pub(super) fn pass_over(&mut self, words: impl Into<String>) {
        self.passed_over.push(words.into());
    }

    /// Adds a remark on something that is done a little differently here.
    pub(super) fn note(&mut self, text: &str) {
        self.notes.push(format!("note: {text}"));
    }

    /// Returns the arguments of `match`.
    pub(super) fn words(&self) -> Vec<String> {
        [&self.flags[..], &self.own_words].concat()
    }

    /// Returns what the user is told: whose line it is, our own command for it, and the remarks.
    pub(super) fn into_notes(self) -> Vec<String> {
        let command = self.words().iter().map(|word| shell_word(word)).join(" ");
        let mut notes = vec![
            format!("{} It stands for:", self.heading),
            format!("  fractal960 match {command}"),
        ];
        if !self.passed_over.is_empty() {
            let names = self.passed_over.iter().unique().join(", ");
            notes.push(format!("note: passed over what cannot change a result: {names}"));
        }
        notes.extend(self.notes.into_iter().unique());
        notes
    }
}
