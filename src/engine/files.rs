//! The files that decide how an engine plays: its program, and what its arguments and options name.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::EngineSpec;
use crate::uci::{OptionKind, UciOption};

/// In an argument such as `--weights=FILE`, these words mark a file that is read and not written.
const INPUT_WORDS: [&str; 6] = ["weight", "net", "nnue", "eval", "model", "config"];
const NETWORK_EXTENSIONS: [&str; 7] = ["nnue", "nn", "net", "bin", "pb", "gz", "onnx"];

/// An option or argument whose value may name a file that the engine looks for.
#[derive(Debug)]
pub(super) struct Reference {
    /// The option's name, or the argument up to its `=`.
    pub label: String,
    pub value: String,
    /// Every file that the engine may take the value for, or a folder of endgame tables.
    pub found: Vec<PathBuf>,
}

/// Changes whenever a file is written or replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Version(u64, Option<SystemTime>, [i64; 3]);

impl Version {
    /// `None` unless `path` is a file.
    pub(super) fn of(path: &Path) -> Option<Version> {
        let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Version(file.len(), file.modified().ok(), crate::platform::file_version(&file)))
    }
}

/// Whether an option's value can name a file that the engine reads. A log is only written.
pub(super) fn may_name_input(option: &UciOption) -> bool {
    let name = option.name().to_lowercase();
    let is_log = ["logfile", "logpath", "debuglog"].iter().any(|word| name.contains(word))
        || name.split([' ', '_', '-']).any(|word| word == "log");
    *option.kind() == OptionKind::String && !is_log
}

/// Engines look in the working folder and beside their program, which may be a link, or a script
/// that is given as an argument.
fn folders(spec: &EngineSpec) -> Vec<PathBuf> {
    let programs = spec
        .program()
        .into_iter()
        .chain(spec.args.iter().map(|arg| spec.path_to(arg)).filter(|arg| arg.is_file()));
    let both_ends =
        programs.flat_map(|program| [program.canonicalize().ok(), Some(program)]).flatten();
    let beside = both_ends.filter_map(|program| Some(program.parent()?.to_owned()));
    std::iter::once(spec.path_to("")).chain(beside).unique().collect()
}

/// What the spec's arguments and the engine's string options name. An option that is not among
/// those that were `set` counts by its default.
pub(super) fn references(
    spec: &EngineSpec,
    set: &[(String, String)],
    offered: &[UciOption],
) -> Vec<Reference> {
    let of_option = |option: &UciOption| {
        let value =
            set.iter().rfind(|(name, _)| option.is_named(name)).map(|(_, value)| value.trim());
        Some((option.name().to_owned(), value.or(option.default())?.to_owned()))
    };
    let of_argument = |argument: &String| match argument.split_once('=') {
        Some((key, value)) => {
            let is_input = INPUT_WORDS.iter().any(|word| key.to_lowercase().contains(word));
            is_input.then(|| (key.to_owned(), value.to_owned()))
        }
        None => looks_like_network(argument).then(|| (argument.clone(), argument.clone())),
    };
    let options = offered.iter().filter(|option| may_name_input(option)).filter_map(of_option);
    let folders = folders(spec);
    let look_for = |(label, value): (String, String)| {
        // Some options take a list of paths.
        let names = std::iter::once(PathBuf::from(&value)).chain(std::env::split_paths(&value));
        let paths = names.cartesian_product(&folders).map(|(name, folder)| folder.join(name));
        let takes_tables = label.to_lowercase().contains("syzygy");
        let found = paths.filter(|path| path.is_file() || (takes_tables && path.is_dir()));
        let found = found.filter_map(|path| path.canonicalize().ok()).unique().collect();
        Reference { label, value, found }
    };
    let named = options.chain(spec.args.iter().filter_map(of_argument));
    named.filter(|(_, value)| !value.is_empty()).map(look_for).collect()
}

pub(super) fn looks_like_network(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    NETWORK_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The SHA-256 of a file, or of the names of the Syzygy tables in a folder.
pub(super) fn sha256(path: &Path) -> io::Result<String> {
    // Players often share a program, and with its network inside that is tens of megabytes.
    static KNOWN: LazyLock<Mutex<HashMap<PathBuf, (Version, String)>>> =
        LazyLock::new(Mutex::default);
    let Some(version) = Version::of(path) else { return hash_table_names(path) };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, hash)) = known.get(path).filter(|(hashed, _)| *hashed == version) {
        return Ok(hash.clone());
    }
    let hash = hash_content(File::open(path)?)?;
    known.insert(path.to_owned(), (version, hash.clone()));
    Ok(hash)
}

fn hash_content(mut file: File) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut chunk = vec![0; 1 << 16];
    loop {
        match file.read(&mut chunk)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            read => hasher.update(&chunk[..read]),
        }
    }
}

/// Tables take gigabytes, and a table's name says what it holds.
fn hash_table_names(folder: &Path) -> io::Result<String> {
    let names =
        fs::read_dir(folder)?.map_ok(|entry| entry.file_name().to_string_lossy().into_owned());
    let names: Vec<String> = names.filter_ok(|name| name.contains(".rtb")).try_collect()?;
    Ok(hex::encode(Sha256::digest(names.iter().sorted().join(" "))))
}
