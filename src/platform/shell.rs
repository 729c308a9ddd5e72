//! Quotes the words of a command that the user may type again.

/// Returns a word as it must be typed into this system's shell, in quotes if it needs them.
pub(crate) fn shell_word(word: &str) -> String {
    // PowerShell takes a bare comma for a list, so there a word with one gets quotes too.
    let plain_marks = if cfg!(windows) { "-_./:=+\\" } else { "-_./:=+,@%" };
    let is_plain = |mark: char| mark.is_alphanumeric() || plain_marks.contains(mark);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\\\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
