//! Why a file cannot be read.

/// Why a file of starts or games cannot be read: the file, the line if there is one, and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", .line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ReadError {
    file: String,
    line: Option<u64>,
    cause: String,
    needs_column: bool,
}

impl ReadError {
    pub(crate) fn new(file: &str, line: Option<u64>, cause: impl ToString) -> ReadError {
        ReadError { file: file.into(), line, cause: cause.to_string(), needs_column: false }
    }

    pub(super) fn of_columns(file: &str, cause: String) -> ReadError {
        ReadError { needs_column: true, ..ReadError::new(file, None, cause) }
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line at fault, from 1, unless the whole file is.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// Whether naming a [column](super::ReadOptions::column) would help.
    pub fn needs_column(&self) -> bool {
        self.needs_column
    }
}
