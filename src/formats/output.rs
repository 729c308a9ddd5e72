//! Where results go: standard output, or a file that is replaced whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use flate2::write::GzEncoder;
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;

use super::paths::real_path;

/// The extensions of the files that are packed.
pub(super) const PACKINGS: [&str; 4] = ["gz", "zip", "zst", "bz2"];

/// Temporary files that an immediate exit would leave behind.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Deletes every file that is still being written, for a process that is about to exit.
#[cfg(feature = "cli")]
pub(crate) fn remove_unfinished() {
    for path in UNFINISHED.lock().iter().flat_map(|paths| paths.iter()) {
        let _ = std::fs::remove_file(path);
    }
}

/// Where results go. A file is replaced whole or not at all.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Output {
    /// Standard output.
    Stdout,
    /// This file, or this device or pipe.
    File(PathBuf),
}

impl Output {
    /// Checks that a destination can be written, so that no work is done in vain. No path, or `-`,
    /// is standard output.
    ///
    /// # Errors
    ///
    /// If it is a folder, or no file can be made beside it.
    pub fn new(path: Option<&Path>) -> io::Result<Output> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Output::Stdout);
        };
        let refuse = |kind, why: &str| Err(naming(path, &io::Error::new(kind, why)));
        let text = path.as_os_str().as_encoded_bytes();
        if path.is_dir()
            || path.file_name().is_none_or(|name| !text.ends_with(name.as_encoded_bytes()))
        {
            return refuse(io::ErrorKind::IsADirectory, "it is a folder, or is named like one");
        }
        if ["xz", "7z"].contains(&extension(path).as_str()) {
            return refuse(
                io::ErrorKind::Unsupported,
                "files are packed only as .gz, .zip, .zst or .bz2",
            );
        }
        if let Some(error) =
            path.metadata().err().filter(|error| error.kind() != io::ErrorKind::NotFound)
        {
            return Err(naming(path, &error));
        }
        if !is_stream(path) {
            temporary_beside(&real_path(path)).map_err(|error| naming(path, &error))?;
        }
        Ok(Output::File(path.to_owned()))
    }

    /// Its path, unless it is standard output.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Output::Stdout => None,
            Output::File(path) => Some(path),
        }
    }

    /// Whether it is a file that is not packed, so that more can be added to it.
    pub(crate) fn is_plain_file(&self) -> bool {
        self.path()
            .is_some_and(|path| !is_stream(path) && !PACKINGS.contains(&extension(path).as_str()))
    }

    /// The file that writing would replace.
    pub(crate) fn existing_file(&self) -> Option<&Path> {
        self.path().filter(|path| !is_stream(path) && path.is_file())
    }

    /// Gives that file a second name, as `games.1.pgn` for `games.pgn`, and tells which.
    pub(crate) fn keep_copy(&self) -> io::Result<Option<PathBuf>> {
        let Some(path) = self.existing_file() else { return Ok(None) };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, extensions) =
            name.split_at(name.rfind(".pgn").or(name.rfind('.')).unwrap_or(name.len()));
        let mut names =
            (1..).map(|number| path.with_file_name(format!("{stem}.{number}{extensions}")));
        let copy = names.find(|copy| copy.symlink_metadata().is_err()).unwrap_or_default();
        std::fs::hard_link(real_path(path), &copy)
            .or_else(|_| std::fs::copy(path, &copy).map(drop))?;
        Ok(Some(copy))
    }

    /// Has `produce` write the whole content, packed if the name ends in `.gz`, `.zip`, `.zst` or `.bz2`.
    ///
    /// # Errors
    ///
    /// If writing or `produce` fails. A file then keeps its old content.
    pub fn write<T>(&self, produce: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let Output::File(path) = self else { return buffered(io::stdout().lock(), produce) };
        let written = if is_stream(path) {
            File::options().append(true).open(path).and_then(|stream| buffered(stream, produce))
        } else {
            replace(path, produce)
        };
        written.map_err(|error| naming(path, &error))
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    // The name of a temporary file would only confuse.
    let cause = error.to_string();
    io::Error::new(
        error.kind(),
        format!(
            "cannot write {}: {}",
            path.display(),
            cause.split(" at path ").next().unwrap_or_default()
        ),
    )
}

/// A device or pipe is written to, not replaced. So is whatever `/dev/stdout` leads to.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || ["/dev/stdout", "/dev/stderr"].map(Path::new).contains(&path)
        || path.metadata().is_ok_and(|found| !found.is_file())
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    crate::platform::use_ordinary_permissions(&mut builder);
    builder.prefix(".fractal960-").tempfile_in(
        path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")),
    )
}

fn buffered<T>(
    out: impl Write,
    produce: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let result = produce(&mut out)?;
    out.flush()?;
    Ok(result)
}

fn replace<T>(path: &Path, produce: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    // A link stays, and the file behind it is replaced.
    let target = real_path(path);
    let temporary = temporary_beside(&target)?;
    if let Ok(mut unfinished) = UNFINISHED.lock() {
        unfinished.push(temporary.path().to_owned());
    }
    let mut file = temporary.as_file();
    let result = match extension(path).as_str() {
        "gz" => {
            let mut packer = GzEncoder::new(file, flate2::Compression::default());
            let result = buffered(&mut packer, produce)?;
            packer.finish().map(|_| result)?
        }
        "zst" => {
            let mut packer = zstd::Encoder::new(file, 0)?;
            let result = buffered(&mut packer, produce)?;
            packer.finish().map(|_| result)?
        }
        "bz2" => {
            let mut packer = bzip2::write::BzEncoder::new(file, bzip2::Compression::default());
            let result = buffered(&mut packer, produce)?;
            packer.finish().map(|_| result)?
        }
        "zip" => {
            // Packed in memory, since after a failed write the zip crate prints an error of its
            // own.
            let mut packer = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
            packer.start_file(
                path.file_stem().unwrap_or_default().to_string_lossy(),
                SimpleFileOptions::default(),
            )?;
            let result = buffered(&mut packer, produce)?;
            file.write_all(packer.finish()?.get_ref()).map(|()| result)?
        }
        _ => buffered(file, produce)?,
    };
    if let Ok(old) = target.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    temporary.persist(&target).map_err(|error| error.error)?;
    Ok(result)
}
