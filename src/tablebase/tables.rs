//! The tables for one set of rules: where they are kept, and building those that are missing.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use rayon::prelude::*;

use super::entry::Entry;
use super::lookup::Lookup;
use super::table::Table;
use super::{MOST_MEN, Material, solve};
use crate::formats::Output;
use crate::rules::{Rules, Stalemate};

/// Why tables cannot be built or consulted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The position has too many men, or castling rights.
    #[error("the tables hold positions of up to {MOST_MEN} men, without castling rights")]
    NotCovered,
    /// This table, or one that it leads to, is not built or cannot be read.
    #[error("the table {0}, or one that it needs, is not built or cannot be read")]
    Missing(Material),
    /// A table was solved but not saved. It can be used for as long as its [`Tables`] last.
    #[error(transparent)]
    Save(#[from] io::Error),
}

/// How far the building of tables has come.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct BuildProgress {
    /// The positions that are solved.
    pub done: usize,
    /// The positions of all the tables that are being built.
    pub total: usize,
}

/// The tables for one set of rules. Each is read from its file when first needed.
pub struct Tables {
    pub(super) rules: Rules,
    folder: PathBuf,
    slots: Vec<Slot>,
}

struct Slot {
    material: Material,
    read: OnceLock<Option<Table>>,
    built: OnceLock<Table>,
}

impl Lookup for Tables {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn entry(&self, material: Material, index: usize) -> Option<Entry> {
        self.table(material)?.get(index).map(Entry)
    }
}

impl Tables {
    /// The tables in the folder that `FRACTAL960_TABLES` names, or else in the user's cache folder.
    /// Armageddon needs no tables of its own, since it changes no best move.
    pub fn new(rules: Rules) -> Tables {
        let cache = || {
            dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("fractal960").join("tables")
        };
        Tables::in_folder(
            std::env::var_os("FRACTAL960_TABLES").map_or_else(cache, PathBuf::from),
            rules,
        )
    }

    /// The tables in this folder, where each set of rules has a folder of its own.
    pub fn in_folder(folder: impl AsRef<Path>, rules: Rules) -> Tables {
        let slot = |material| Slot { material, read: OnceLock::new(), built: OnceLock::new() };
        Tables {
            rules,
            folder: folder.as_ref().join(rules_name(rules)),
            slots: Material::all().into_iter().map(slot).collect(),
        }
    }

    /// The folder of these rules.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, material: Material) -> PathBuf {
        self.folder.join(format!("{material}.f960tb"))
    }

    fn name(&self, material: Material) -> String {
        format!("{} {material}", rules_name(self.rules))
    }

    fn table(&self, material: Material) -> Option<&Table> {
        let slot = self.slots.iter().find(|slot| slot.material == material)?;
        let read = || {
            Table::from_file(
                &std::fs::read(self.path(material)).ok()?,
                &self.name(material),
                material.positions(),
            )
        };
        slot.built.get().or_else(|| slot.read.get_or_init(read).as_ref())
    }

    /// Those of `wanted`, and of the endings that they lead to, that are absent or damaged.
    pub fn lacking(&self, wanted: &[Material]) -> Vec<Material> {
        let mut wanted = wanted.to_vec();
        for material in self.endings().rev() {
            if wanted.contains(&material) {
                wanted.extend(material.successors());
            }
        }
        self.endings()
            .filter(|material| wanted.contains(material) && self.table(*material).is_none())
            .collect()
    }

    fn endings(&self) -> impl DoubleEndedIterator<Item = Material> {
        self.slots.iter().map(|slot| slot.material)
    }

    /// The endings that are worth a short wait: those of three men, and any whose file is there.
    pub(crate) fn expected(&self) -> Vec<Material> {
        self.endings()
            .filter(|&material| material.stage().0 < MOST_MEN || self.path(material).exists())
            .collect()
    }

    /// Solves whatever is [lacking](Self::lacking) of `wanted`, on all cores, and saves it.
    ///
    /// # Errors
    ///
    /// If a table cannot be saved. The others are still built.
    pub fn build(
        &self,
        wanted: &[Material],
        on_progress: impl Fn(BuildProgress) + Sync,
    ) -> Result<(), TableError> {
        let lacking = self.lacking(wanted);
        let (done, total) =
            (AtomicUsize::new(0), lacking.iter().map(|material| material.positions()).sum());
        let on_solved = |positions| {
            on_progress(BuildProgress {
                done: done.fetch_add(positions, Ordering::Relaxed) + positions,
                total,
            });
        };
        let mut outcome = Ok(());
        for (_, stage) in &lacking.iter().chunk_by(|material| material.stage()) {
            let slots: Vec<&Slot> = stage
                .filter_map(|&material| self.slots.iter().find(|slot| slot.material == material))
                .collect();
            let saved: Vec<Result<(), TableError>> = slots
                .into_par_iter()
                .with_max_len(1)
                .map(|slot| self.build_one(slot, on_solved))
                .collect();
            outcome = outcome.and(saved.into_iter().collect());
        }
        outcome
    }

    fn build_one(&self, slot: &Slot, on_solved: impl Fn(usize)) -> Result<(), TableError> {
        let entries = solve::solve(slot.material, self, on_solved)
            .ok_or(TableError::Missing(slot.material))?;
        let table = Table::new(&entries)?;
        let file = slot.built.get_or_init(|| table).to_file(&self.name(slot.material))?;
        // Any failure to make the folder shows when the file is written.
        let _ = std::fs::create_dir_all(&self.folder);
        Ok(Output::File(self.path(slot.material)).write(|out| out.write_all(&file))?)
    }
}

fn rules_name(rules: Rules) -> &'static str {
    match (rules.is_extreme(), rules.stalemate) {
        (false, _) => "standard",
        (true, Stalemate::Stronger) => "extreme",
        (true, Stalemate::Deliverer) => "extreme-deliverer",
    }
}
