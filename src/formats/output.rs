//! Where results go: standard output, or a file that is replaced whole or not at all.
//!
//! A file is written under a temporary name in the same folder, and renamed once it is complete.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;

use super::same_file::real_path;
use crate::platform::check_replaceable;

/// A file with one of these extensions is packed as it is written.
pub(super) const PACKED_EXTENSIONS: [&str; 4] = ["gz", "zip", "zst", "bz2"];
/// These extensions promise a packing that cannot be written.
const UNSUPPORTED_EXTENSIONS: [&str; 2] = ["xz", "7z"];
const BUFFER_BYTES: usize = 64 << 10;

/// The temporary files that an immediate exit would leave behind.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps a path in [`UNFINISHED`] until it is dropped.
struct UnfinishedEntry(PathBuf);

impl UnfinishedEntry {
    fn new(path: &Path) -> UnfinishedEntry {
        if let Ok(mut paths) = UNFINISHED.lock() {
            paths.push(path.to_owned());
        }
        UnfinishedEntry(path.to_owned())
    }
}

impl Drop for UnfinishedEntry {
    fn drop(&mut self) {
        if let Ok(mut paths) = UNFINISHED.lock() {
            paths.retain(|path| *path != self.0);
        }
    }
}

/// Deletes every file that is still being written, for a process that is about to exit.
#[cfg(feature = "cli")]
pub(crate) fn remove_unfinished() {
    let Ok(paths) = UNFINISHED.lock() else { return };
    for path in paths.iter() {
        let _ = std::fs::remove_file(path);
    }
}

/// A function that writes a file's whole content. It is boxed so that the code for packing and
/// replacing files is compiled once, and not once for each caller.
pub(super) type ContentWriter<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// Where results go. A file is replaced whole or not at all.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Output {
    /// Standard output.
    Stdout,
    /// The file, device or pipe at this path.
    File(PathBuf),
}

impl Output {
    /// Checks that a destination can be written, so that no work is done in vain. No path, or `-`,
    /// means standard output.
    ///
    /// # Errors
    ///
    /// Fails if the path names a folder or ends in `.xz` or `.7z`, or if no file can be made in its
    /// folder.
    pub fn new(path: Option<&Path>) -> io::Result<Output> {
        match path {
            Some(path) if path != Path::new("-") => {
                check_writable(path).map_err(|error| cannot_write(path, &error))?;
                Ok(Output::File(path.to_owned()))
            }
            _ => Ok(Output::Stdout),
        }
    }

    /// Returns the path, or `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Output::Stdout => None,
            Output::File(path) => Some(path),
        }
    }

    /// Returns whether the output is a file that is not packed, and so can be appended to.
    pub(crate) fn is_plain_file(&self) -> bool {
        let Some(path) = self.path() else { return false };
        !is_stream(path) && !PACKED_EXTENSIONS.contains(&extension(path).as_str())
    }

    /// Returns the file that writing would replace, if there is one.
    pub(crate) fn existing_file(&self) -> Option<&Path> {
        self.path().filter(|path| !is_stream(path) && path.is_file())
    }

    /// Calls `produce` to write the whole content, and returns its result. The content is packed if
    /// the file's name ends in `.gz`, `.zip`, `.zst` or `.bz2`.
    ///
    /// # Errors
    ///
    /// Fails if writing or `produce` fails. A file then keeps its old content.
    pub fn write<T>(&self, produce: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let mut produced = None;
        self.write_content(Box::new(|out| {
            produced = Some(produce(out)?);
            Ok(())
        }))?;
        Ok(produced.expect("writing succeeds only after `produce` has succeeded"))
    }

    fn write_content(&self, content: ContentWriter<'_>) -> io::Result<()> {
        let Output::File(path) = self else {
            return write_buffered(&mut io::stdout().lock(), content);
        };
        let written = if is_stream(path) {
            append_to_stream(path, content)
        } else {
            replace_file(path, content)
        };
        written.map_err(|error| cannot_write(path, &error))
    }
}

fn check_writable(path: &Path) -> io::Result<()> {
    if path.is_dir() || is_named_like_folder(path) {
        let message = "it is a folder, or is named like one";
        return Err(io::Error::new(io::ErrorKind::IsADirectory, message));
    }
    if UNSUPPORTED_EXTENSIONS.contains(&extension(path).as_str()) {
        let message = "files can be packed only as .gz, .zip, .zst or .bz2";
        return Err(io::Error::new(io::ErrorKind::Unsupported, message));
    }
    if let Err(error) = path.metadata()
        && error.kind() != io::ErrorKind::NotFound
    {
        return Err(error);
    }
    if !is_stream(path) {
        temporary_file_beside(&real_path(path))?;
    }
    if path.is_file() {
        check_replaceable(path)?;
    }
    Ok(())
}

/// Returns whether a path ends in a slash, `.` or `..`, and not in the name of a file.
fn is_named_like_folder(path: &Path) -> bool {
    let Some(name) = path.file_name() else { return true };
    !path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
}

/// Returns the last extension of a path, in lower case.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Adds the path to the message of an error, and keeps the error's kind.
pub(super) fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

/// Returns whether a path is written to instead of being replaced. That holds for a device or pipe,
/// and for whatever `/dev/stdout` and the like lead to.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || path == Path::new("/dev/stdout")
        || path == Path::new("/dev/stderr")
        || path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

fn temporary_file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = match path.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    };
    // `tempfile_in` would make the file private to its owner, and would put the temporary name into
    // its errors, where that name only confuses.
    tempfile::Builder::new().prefix(".fractal960-").make_in(folder, |path| File::create_new(path))
}

fn write_buffered(out: &mut dyn Write, content: ContentWriter<'_>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    content(&mut out)?;
    out.flush()
}

fn append_to_stream(path: &Path, content: ContentWriter<'_>) -> io::Result<()> {
    let mut stream = File::options().append(true).open(path)?;
    write_buffered(&mut stream, content)
}

fn replace_file(path: &Path, content: ContentWriter<'_>) -> io::Result<()> {
    // A symbolic link stays, and the file behind it is replaced.
    let target = real_path(path);
    let temporary = temporary_file_beside(&target)?;
    let _unfinished = UnfinishedEntry::new(temporary.path());
    let mut file = temporary.as_file();
    write_packed(&mut file, path, content)?;
    if let Ok(old) = target.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    temporary.persist(&target).map_err(|failure| failure.error)?;
    Ok(())
}

/// Writes the content to `file`, packed if the extension of `path` asks for that.
pub(super) fn write_packed(
    file: &mut dyn Write,
    path: &Path,
    content: ContentWriter<'_>,
) -> io::Result<()> {
    match extension(path).as_str() {
        "gz" => {
            let mut encoder = GzEncoder::new(file, flate2::Compression::default());
            write_buffered(&mut encoder, content)?;
            encoder.finish()?;
        }
        "zst" => {
            let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
            write_buffered(&mut encoder, content)?;
            encoder.finish()?;
        }
        "bz2" => {
            let mut encoder = BzEncoder::new(file, bzip2::Compression::default());
            write_buffered(&mut encoder, content)?;
            encoder.finish()?;
        }
        "zip" => {
            // The archive is built in memory, because the zip crate prints an error of its own
            // after a failed write.
            let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
            let member_name = path.file_stem().unwrap_or_default().to_string_lossy();
            archive.start_file(member_name, SimpleFileOptions::default())?;
            write_buffered(&mut archive, content)?;
            file.write_all(archive.finish()?.get_ref())?;
        }
        _ => write_buffered(file, content)?,
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_temporary_file_is_listed_only_while_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let folder = real_path(folder.path());
        let count_listed =
            || UNFINISHED.lock().unwrap().iter().filter(|path| path.starts_with(&folder)).count();
        let output = Output::File(folder.join("rows.csv"));

        assert_eq!(output.write(|_| Ok(count_listed())).unwrap(), 1);
        assert_eq!(count_listed(), 0);
        output.write(|_| Err::<(), _>(io::Error::other("the disk is full"))).unwrap_err();
        assert_eq!(count_listed(), 0);
    }
}
