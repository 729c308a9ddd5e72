//! Foreign text and numbers, made fit to show to a person.

use std::borrow::Cow;
use std::time::Duration;

/// Why a text is not the value that it should be. The message says what to write instead.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// Reads UTF-8, or else Windows-1252, which is a superset of Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

/// Replaces line breaks and other control characters, which could end a record or steer a terminal.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    }
}

/// The beginning of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(160) {
        Some((cut, _)) => format!("{}...", one_line(&text[..cut])),
        None => one_line(text).into_owned(),
    }
}

/// `921600` as `921,600`.
pub(crate) fn grouped(number: impl TryInto<u64>) -> String {
    let mut digits = number.try_into().unwrap_or_default().to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// `1 start`, `2 starts`, `3 searches`.
pub(crate) fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    let number = grouped(number);
    let ending = match noun {
        _ if number == "1" => "",
        _ if noun.ends_with("ch") || noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// A duration in the unit that suits it.
pub(crate) fn span(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds < 10.0 => format!("{seconds:.1} s"),
        seconds if seconds < 120.0 => format!("{seconds:.0} s"),
        seconds if seconds < 7200.0 => format!("{:.0} min", seconds / 60.0),
        seconds => format!("{:.1} h", seconds / 3600.0),
    }
}

/// Centipawns as signed pawns: `+0.35`.
pub(crate) fn pawns(centipawns: i32) -> String {
    format!("{:+.2}", f64::from(centipawns) / 100.0)
}

/// The two ends of a typed range, in lower case and with plain points and signs. Either may be
/// empty. A dash separates them only after a digit or unit.
pub(crate) fn range_ends(typed: &str) -> Option<(String, String)> {
    let text = typed
        .to_lowercase()
        .replace(char::is_whitespace, "")
        .replace(',', ".")
        .replace(['−', '–'], "-");
    let after_number = |&(at, _): &(usize, &str)| {
        text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '%')
    };
    let at_dash =
        || text.match_indices('-').find(after_number).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let (low, high) = text.split_once("..").or_else(at_dash).filter(|_| !text.contains("..."))?;
    Some((low.to_owned(), high.to_owned()))
}

/// The variant of an enum that is displayed as `name`, in any case.
pub(crate) fn variant_named<T: strum::VariantArray + ToString + Copy>(name: &str) -> Option<T> {
    T::VARIANTS.iter().copied().find(|variant| variant.to_string().eq_ignore_ascii_case(name))
}

/// Reads a settings file, in any encoding that an editor may have saved it in.
pub(crate) fn read_small_file(path: &std::path::Path) -> std::io::Result<String> {
    use std::io::Read;
    let mut bytes = Vec::new();
    without_bom(std::fs::File::open(path)?).take(1 << 20).read_to_end(&mut bytes)?;
    Ok(decode(&bytes).into_owned())
}

/// Drops a byte order mark, and turns the UTF-16 that it announces into UTF-8.
pub(crate) fn without_bom<R: std::io::Read>(reader: R) -> impl std::io::Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// Undoes what word processors and web pages do to plain text, and trims it.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    let is_padding = |letter: char| letter == ' ' || letter.is_control();
    if text.is_ascii() && !text.contains('\t') {
        return text.trim_matches(is_padding).into();
    }
    let plain = text.chars().filter_map(|letter| match letter {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    });
    plain.collect::<String>().trim_matches(is_padding).to_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(
            [0, 999, 1000, 921_600, 1_234_567].map(grouped),
            ["0", "999", "1,000", "921,600", "1,234,567"]
        );
    }
}
