//! What a command printed, and assertions on it.

use std::process::Command;

use serde_json::Value;

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        let output = command.output().unwrap_or_else(|error| {
            panic!("{command:?}: {error}; tests/run.sh provides the tools")
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: output.status.code(),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Outcome {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.err);
        self
    }

    /// Standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Outcome {
        assert!(self.err.contains(text), "no `{text}` in: {}", self.err);
        self
    }

    /// Standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Outcome {
        assert!(self.out.contains(text), "no `{text}` in: {}", self.out);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// A match's summary without what depends on time.
    #[track_caller]
    pub fn summary(&self) -> Value {
        let mut summary = self.json();
        for engine in summary["engines"].as_array_mut().unwrap() {
            (engine["ms_per_move"], engine["nps"]) = (Value::Null, Value::Null);
        }
        summary
    }

    #[track_caller]
    pub fn rows(&self) -> Vec<Value> {
        self.json().as_array().unwrap().clone()
    }
}

/// One field of each row, as text.
pub fn column(rows: &[Value], field: &str) -> Vec<String> {
    rows.iter()
        .map(|row| row[field].as_str().map_or_else(|| row[field].to_string(), str::to_owned))
        .collect()
}
