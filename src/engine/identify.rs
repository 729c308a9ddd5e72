//! Telling one engine from another, so that their results are never mixed.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::{Engine, EngineError, EngineSpec};
use crate::record::Identity;

/// The identity of a started engine. Files count by content and not by path: the program, and any
/// that an argument or option names, such as a script or a network.
pub(crate) fn identify(spec: &EngineSpec, engine: &Engine) -> Result<Identity, EngineError> {
    let unreadable = |path: &Path, error| {
        EngineError::Unsuitable(format!("cannot read {} to identify the engine: {error}", path.display()))
    };
    let by_content = |text: &String| match Path::new(text) {
        path if path.is_file() => {
            sha256(path).map(|hash| format!("sha256:{hash}")).map_err(|error| unreadable(path, error))
        }
        _ => Ok(text.clone()),
    };
    let program = spec.program()?;
    Ok(Identity {
        name: engine.greeting.name.clone(),
        sha256: sha256(&program).map_err(|error| unreadable(&program, error))?,
        args: spec.args.iter().map(by_content).collect::<Result<_, _>>()?,
        options: engine
            .effects
            .iter()
            .map(|(name, value)| Ok((name.clone(), by_content(value)?)))
            .collect::<Result<_, _>>()?,
    })
}

/// Players often share a program, and with its network inside that is tens of megabytes.
fn sha256(path: &Path) -> io::Result<String> {
    static LAST: Mutex<Option<(PathBuf, SystemTime, String)>> = Mutex::new(None);
    let file = File::open(path)?;
    let changed = file.metadata()?.modified()?;
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let hash = match last.take() {
        Some((last_path, last_changed, hash)) if last_path == path && last_changed == changed => hash,
        _ => read_hash(file)?,
    };
    *last = Some((path.to_owned(), changed, hash.clone()));
    Ok(hash)
}

fn read_hash(mut file: File) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut chunk = vec![0; 1 << 16];
    loop {
        match file.read(&mut chunk)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            read => hasher.update(&chunk[..read]),
        }
    }
}
