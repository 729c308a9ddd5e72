//! The tags of a game.

use std::ops::Range;

use memchr::{memchr2, memchr3};

use super::is_space;
use crate::text::decode;

/// No tag is longer, which bounds the search for a bracket that is missing.
const LONGEST_TAG: usize = 64 << 10;
/// What word processors and hand-written files put around a value.
const QUOTES: [char; 9] = ['"', '\'', '“', '”', '„', '‘', '’', '«', '»'];

/// Where the parts of a tag stand in a text.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct TagSpans {
    pub name: Range<usize>,
    value: Range<usize>,
    /// Its value is in the standard's quotes, which `value` leaves out.
    pub is_quoted: bool,
    pub end: usize,
}

/// The tag whose bracket is at `start`, if it is one.
pub(super) fn scan_tag(text: &[u8], start: usize) -> Option<TagSpans> {
    let text = &text[..text.len().min(start + LONGEST_TAG)];
    let skip = |at: usize, over: fn(u8) -> bool| {
        at + text[at..].iter().take_while(|&&byte| over(byte)).count()
    };
    let first = skip(start + 1, is_space);
    let name = first..skip(first, |byte| byte.is_ascii_alphanumeric() || b"_+#=:-".contains(&byte));
    // The standard lets a name begin with a digit, but so does a move's number.
    text[name.clone()].iter().find(|byte| byte.is_ascii_alphabetic())?;
    let opening = skip(name.end, is_space);
    if *text.get(opening)? == b'"'
        && let Some((value, end)) = quoted_value(text, opening + 1)
    {
        return Some(TagSpans { name, value, is_quoted: true, end });
    }
    let end = opening + memchr3(b']', b'[', b'\n', &text[opening..])?;
    let is_tag = text[end] == b']'
        && opening > name.end
        && opening < end
        && !text[name.end..opening].contains(&b'\n');
    is_tag.then_some(TagSpans { name, value: opening..end, is_quoted: false, end: end + 1 })
}

/// The value that begins at `start`, and the end of its tag. Many programs escape neither quotes
/// nor backslashes, so it ends at the first quote that the tag's bracket follows.
fn quoted_value(text: &[u8], start: usize) -> Option<(Range<usize>, usize)> {
    let (mut at, mut unescaped) = (start, None);
    while let Some(quote) = memchr2(b'"', b'\n', &text[at..])
        .map(|length| at + length)
        .filter(|&found| text[found] == b'"')
    {
        at = quote + 1;
        let gap = text[at..].iter().take_while(|&&byte| is_space(byte)).count();
        let is_escaped =
            text[start..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        if text.get(at + gap) == Some(&b']') {
            let found = (start..quote, at + gap + 1);
            if !is_escaped {
                return Some(found);
            }
            unescaped = unescaped.or(Some(found));
        } else if !is_escaped && (unescaped.is_some() || opens_tag(&text[start..quote])) {
            // This quote opens the value of a further tag on the line.
            break;
        }
    }
    unescaped
}

/// As a tag does that has lost its first bracket.
pub(super) fn ends_like_tag(text: &[u8]) -> bool {
    text.trim_ascii_end().ends_with(b"\"]")
}

/// Whether a text ends as `[Name ` does.
fn opens_tag(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    let name = text.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    name > 0 && text[..text.len() - name].ends_with(b"[")
}

/// Names and values in one text, since a file may hold millions of games.
#[derive(Debug, Clone)]
pub(crate) struct Tags {
    text: String,
    /// Where each name begins, where its value begins, and where that ends.
    bounds: Vec<[usize; 3]>,
}

impl Tags {
    pub(super) fn new() -> Tags {
        Tags { text: String::with_capacity(512), bounds: Vec::with_capacity(24) }
    }

    /// Adds the tag that has these `spans` in `source`.
    pub(super) fn push(&mut self, source: &[u8], spans: TagSpans) {
        let start = self.text.len();
        self.text.push_str(&decode(&source[spans.name]));
        let (middle, value) = (self.text.len(), decode(&source[spans.value]));
        if !spans.is_quoted {
            self.text.push_str(value.trim().trim_matches(QUOTES));
        } else if value.contains('\\') {
            let mut letters = value.chars().peekable();
            while let Some(letter) = letters.next() {
                let escaped = letters.next_if(|&next| letter == '\\' && matches!(next, '\\' | '"'));
                self.text.push(escaped.unwrap_or(letter));
            }
        } else {
            self.text.push_str(&value);
        }
        self.bounds.push([start, middle, self.text.len()]);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.bounds
            .iter()
            .map(|&[name, value, end]| (&self.text[name..value], &self.text[value..end]))
    }

    /// The value of each tag with this name, in any case.
    pub(crate) fn all<'a>(&'a self, wanted: &str) -> impl Iterator<Item = &'a str> {
        let is_wanted = |&&[name, value, _]: &&[usize; 3]| {
            self.text.as_bytes()[name..value].eq_ignore_ascii_case(wanted.as_bytes())
        };
        self.bounds.iter().filter(is_wanted).map(|&[_, value, end]| &self.text[value..end])
    }

    pub(crate) fn get(&self, wanted: &str) -> Option<&str> {
        self.all(wanted).next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<String> {
        let mut tags = Tags::new();
        tags.push(text.as_bytes(), scan_tag(text.as_bytes(), 0)?);
        tags.get("A").map(str::to_owned)
    }

    #[test]
    fn values_are_read_as_people_write_them() {
        for (text, read) in [
            (r#"[A "b \"c\"] \\"] [B "d"]"#, r#"b "c"] \"#),
            ("[ A\n\"b\"\n]", "b"),
            (r#"[A"b"]"#, "b"),
            (r#"[A "The "Big" Open"]"#, r#"The "Big" Open"#),
            (r#"[A "C:\games\"] [B "d"]"#, r"C:\games\"),
            (r#"[A "b] [B "d"]"#, "b"),
            ("[A b c]", "b c"),
            ("[A 'b']", "b"),
            ("[A “b”]", "b"),
        ] {
            assert_eq!(value(text).as_deref(), Some(read), "{text}");
        }
        for text in ["[A]", "[A \"b\"\n[B \"c\"]", "[A \"b\nc\"]", "[1. e4 e5]"] {
            assert_eq!(value(text), None, "{text}");
        }
    }
}
