//! Opening a file as text, however it is packed and encoded.
//!
//! The text has `\n` line ends, and is never UTF-16. It may still be UTF-8 or Windows-1252, or mix
//! the two, so readers [decode](crate::text::decode) each piece that they use.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;

use super::encoding::TextEncoding;
use super::signature::{FileSignature, SIGNATURE_BYTES};
use crate::text::{excerpt, without_bom};

/// The limit on the length of a line in any file.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
pub(super) const LINE_TOO_LONG: &str = "the line is longer than the limit of 1 MiB";

pub(super) const BUFFER_BYTES: usize = 64 << 10;
/// Office documents are zip archives, and each has a member with one of these names.
const OFFICE_MEMBERS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

/// A function that takes the name, the encoding and the content of a text.
type SavedTextVisitor<'a, E> =
    &'a mut dyn FnMut(&str, TextEncoding, &mut dyn Read) -> Result<(), E>;

/// A file, or standard input.
pub(super) struct Input {
    /// The name for messages.
    pub name: String,
    /// The path of an ordinary file, which can be closed and opened again.
    path: Option<PathBuf>,
    /// The file to rewind for each pass. It is `None` for a pipe that can be read only once, and
    /// while the file is closed.
    file: Option<File>,
    stream: Box<dyn Read + Send>,
}

impl Input {
    /// Opens a file, or standard input if the path is `-`.
    pub(super) fn open(path: &Path) -> io::Result<Input> {
        if path == Path::new("-") {
            let stream = Box::new(io::stdin());
            return Ok(Input { name: "standard input".into(), path: None, file: None, stream });
        }
        let opened = File::open(path)?;
        let file = if opened.metadata()?.is_file() { Some(opened.try_clone()?) } else { None };
        Ok(Input {
            name: path.display().to_string(),
            path: file.is_some().then(|| path.to_owned()),
            file,
            stream: Box::new(opened),
        })
    }

    /// Closes an ordinary file until the next pass, since Windows replaces no file that is open.
    pub(super) fn close_for_now(&mut self) {
        if self.path.is_some() {
            self.file = None;
            self.stream = Box::new(io::empty());
        }
    }

    /// Copies up to `max_bytes` of a pipe to a temporary file, so that they can be read again.
    pub(super) fn spool(&mut self, max_bytes: u64) -> io::Result<()> {
        if self.file.is_none() {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut self.stream.by_ref().take(max_bytes), &mut file)?;
            self.file = Some(file);
        }
        Ok(())
    }

    /// Calls `visit` with the name and content of each text, until a call fails. A zip archive has
    /// a text for each member, and any other input has one text.
    ///
    /// The outer error comes from opening a text, and the inner error from `visit`.
    pub(super) fn for_each_text<E>(
        &mut self,
        mut visit: impl FnMut(&str, &mut dyn BufRead) -> Result<(), E>,
    ) -> io::Result<Result<(), E>> {
        self.for_each_saved_text(&mut |name, _, text| visit(name, &mut with_unix_line_ends(text)))
    }

    /// Like [`Input::for_each_text`], but leaves the line ends as they are, and also tells `visit`
    /// how the text was encoded.
    pub(super) fn for_each_saved_text<E>(
        &mut self,
        visit: SavedTextVisitor<'_, E>,
    ) -> io::Result<Result<(), E>> {
        if self.rewind_and_sniff()? != Some(FileSignature::Zip) {
            let (encoding, mut text) = open_saved_text(&mut self.stream)?;
            return Ok(visit(&self.name, encoding, &mut text));
        }
        // The directory of a zip archive is at its end, so a pipe has to be saved first.
        self.spool(u64::MAX)?;
        let file = self.file.as_ref().ok_or(io::ErrorKind::NotSeekable)?;
        let mut archive = zip::ZipArchive::new(file)?;
        for index in 0..archive.len() {
            let mut member = archive.by_index(index)?;
            let member_name = excerpt(&String::from_utf8_lossy(member.name_raw()));
            if OFFICE_MEMBERS.contains(&member_name.as_str()) {
                return Err(invalid_data(
                    "the file is a spreadsheet or document; save it as CSV or plain text",
                ));
            }
            if !member.is_file() || is_hidden(&member_name) {
                continue;
            }
            let name = format!("{}:{member_name}", self.name);
            let (encoding, mut text) = open_saved_text(&mut member)?;
            if let Err(error) = visit(&name, encoding, &mut text) {
                return Ok(Err(error));
            }
        }
        Ok(Ok(()))
    }

    /// Goes back to the beginning if that is possible, and returns the signature found there.
    fn rewind_and_sniff(&mut self) -> io::Result<Option<FileSignature>> {
        if self.file.is_none() {
            self.file = self.path.as_ref().map(File::open).transpose()?;
        }
        if let Some(file) = &mut self.file {
            file.rewind()?;
            self.stream = Box::new(file.try_clone()?);
        }
        let stream = std::mem::replace(&mut self.stream, Box::new(io::empty()));
        let (signature, stream) = sniff(stream)?;
        self.stream = Box::new(stream);
        Ok(signature)
    }
}

/// Returns whether a member of an archive is a file that the system added, as macOS does.
fn is_hidden(member_name: &str) -> bool {
    member_name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX")
}

fn invalid_data(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into())
}

/// Returns the signature of a stream, and a reader that still yields the whole stream.
fn sniff<R: Read>(mut stream: R) -> io::Result<(Option<FileSignature>, impl Read + use<R>)> {
    let mut head = Vec::new();
    stream.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut head)?;
    Ok((FileSignature::of(&head), Cursor::new(head).chain(stream)))
}

/// Returns the text of a stream, which may be packed with gzip, zstd or bzip2.
pub(super) fn open_text<'a>(stream: &'a mut dyn Read) -> io::Result<impl BufRead + 'a> {
    let (_, text) = open_saved_text(stream)?;
    Ok(with_unix_line_ends(text))
}

/// Returns the encoding of a stream, and its text with the line ends that it was saved with.
fn open_saved_text<'a>(stream: &'a mut dyn Read) -> io::Result<(TextEncoding, impl Read + 'a)> {
    let mut unpacked = unpack(stream)?;
    let mut head = Vec::new();
    unpacked.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut head)?;
    let encoding = TextEncoding::of(&head);
    let marked = encoding.missing_bom().chain(Cursor::new(head)).chain(unpacked);
    Ok((encoding, without_bom(marked)))
}

fn with_unix_line_ends(text: impl Read) -> impl BufRead {
    BufReader::with_capacity(BUFFER_BYTES, UnixLineEnds { inner: text, after_return: false })
}

fn unpack<'a>(stream: &'a mut dyn Read) -> io::Result<Box<dyn Read + 'a>> {
    let (signature, stream) = sniff(stream)?;
    match signature {
        Some(FileSignature::Gzip) => Ok(Box::new(MultiGzDecoder::new(stream))),
        Some(FileSignature::Zstd) => Ok(Box::new(zstd::Decoder::new(stream)?)),
        Some(FileSignature::Bzip2) => Ok(Box::new(MultiBzDecoder::new(stream))),
        Some(FileSignature::Xz) => Err(unsupported_packing("xz")),
        Some(FileSignature::SevenZip) => Err(unsupported_packing("7z")),
        _ => Ok(Box::new(stream)),
    }
}

fn unsupported_packing(packing: &str) -> io::Error {
    invalid_data(format!(
        "the file is packed with {packing}; unpack it, or use gzip, zip, zstd or bzip2"
    ))
}

/// A reader that turns `\r\n` and a lone `\r` into `\n`.
struct UnixLineEnds<R> {
    inner: R,
    /// Whether the last byte was `\r`. Its `\n` may come with the next read.
    after_return: bool,
}

impl<R> UnixLineEnds<R> {
    /// Converts `bytes` in place, and returns their new length.
    fn convert(&mut self, bytes: &mut [u8]) -> usize {
        let mut kept = 0;
        for index in 0..bytes.len() {
            let byte = bytes[index];
            if !(self.after_return && byte == b'\n') {
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
            self.after_return = byte == b'\r';
        }
        kept
    }
}

impl<R: Read> Read for UnixLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.inner.read(buffer)?;
            let bytes = &mut buffer[..length];
            if length == 0 || (!self.after_return && memchr::memchr(b'\r', bytes).is_none()) {
                return Ok(length);
            }
            // If the only byte was the `\n` of a `\r\n`, returning 0 would signal the end.
            let kept = self.convert(bytes);
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// Appends the next line, with its line end, to `line`. Returns the length of that line, which is 0
/// at the end of the text.
pub(super) fn read_line(text: &mut dyn BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    let length = text.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)?;
    if length > MAX_LINE_BYTES {
        return Err(invalid_data(LINE_TOO_LONG));
    }
    Ok(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_text(mut file: &[u8]) -> String {
        io::read_to_string(open_text(&mut file).unwrap()).unwrap()
    }

    #[test]
    fn zstd_may_begin_with_a_skippable_frame_of_any_length() {
        for length in [0u32, 4, 1 << 20] {
            let mut file = b"\x50\x2a\x4d\x18".to_vec();
            file.extend(length.to_le_bytes());
            file.extend(vec![0; length as usize]);
            file.extend(zstd::encode_all(&b"518\n"[..], 0).unwrap());
            assert_eq!(read_text(&file), "518\n", "{length}");
        }
    }

    #[test]
    fn utf_16_needs_no_byte_order_mark() {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let file: Vec<u8> = "Réti\r\n518\r\n".encode_utf16().flat_map(to_bytes).collect();
            assert_eq!(read_text(&file), "Réti\n518\n");
        }
    }
}
