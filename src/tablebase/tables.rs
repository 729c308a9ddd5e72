//! Endgame tables of up to four men, for any rules. They are kept in the user's cache folder.

mod census;
#[cfg(test)]
mod checks;
mod material;
mod probe;
mod solve;
pub(crate) mod table;
mod verdict;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use shakmaty::{Chess, Move, Position};

pub(crate) use material::{MOST_MEN, Material};
use probe::Lookup;
use table::Table;
use verdict::Entry;
pub(crate) use verdict::{Prospect, Verdict};

use crate::formats::Output;
use crate::rules::{Referee, Rules, Stalemate};

/// The tables for one set of rules. Each is read from its file when first needed.
pub(crate) struct Tables {
    rules: Rules,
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
    /// Armageddon needs no tables of its own, since it changes no best move.
    pub(crate) fn new(rules: Rules) -> Tables {
        let cache = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("fractal960").join("tables");
        Tables::in_folder(&std::env::var_os("FRACTAL960_TABLES").map_or_else(cache, PathBuf::from), rules)
    }

    fn in_folder(folder: &Path, rules: Rules) -> Tables {
        let slot = |material| Slot { material, read: OnceLock::new(), built: OnceLock::new() };
        Tables {
            rules,
            folder: folder.join(rules_name(rules)),
            slots: Material::all().into_iter().map(slot).collect(),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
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
    pub(crate) fn lacking(&self, mut wanted: Vec<Material>) -> Vec<Material> {
        for material in Material::all().into_iter().rev() {
            if wanted.contains(&material) {
                wanted.extend(material.successors());
            }
        }
        Material::all()
            .into_iter()
            .filter(|material| wanted.contains(material) && self.table(*material).is_none())
            .collect()
    }

    /// The endings that are worth a short wait: those of three men, and any whose file is there.
    pub(crate) fn expected(&self) -> Vec<Material> {
        Material::all()
            .into_iter()
            .filter(|&material| material.stage().0 < MOST_MEN || self.path(material).exists())
            .collect()
    }

    /// Solves what [`Self::lacking`] gave, on all cores, telling `on_solved` of each lot of positions.
    /// A table that cannot be saved is an error, but can still be used.
    pub(crate) fn build(&self, lacking: &[Material], on_solved: impl Fn(usize) + Sync) -> io::Result<()> {
        let mut outcome = Ok(());
        for (_, stage) in &lacking.iter().chunk_by(|material| material.stage()) {
            let slots: Vec<&Slot> = stage
                .filter_map(|&material| self.slots.iter().find(|slot| slot.material == material))
                .collect();
            let saved: Vec<io::Result<()>> =
                slots.into_par_iter().with_max_len(1).map(|slot| self.build_one(slot, &on_solved)).collect();
            outcome = outcome.and(saved.into_iter().collect());
        }
        outcome
    }

    fn build_one(&self, slot: &Slot, on_solved: impl Fn(usize)) -> io::Result<()> {
        let unreadable = || {
            io::Error::other(format!(
                "a table that {} needs cannot be read; delete {}",
                slot.material,
                self.folder.display()
            ))
        };
        let table = Table::new(&solve::solve(slot.material, self, on_solved).ok_or_else(unreadable)?)?;
        let file = slot.built.get_or_init(|| table).to_file(&self.name(slot.material))?;
        // Any failure to make the folder shows when the file is written.
        let _ = std::fs::create_dir_all(&self.folder);
        Output::File(self.path(slot.material)).write(|out| out.write_all(&file))
    }

    /// The verdict on a position, its fifty-move counter considered, if the tables have it.
    pub(crate) fn probe(&self, position: &Chess) -> Option<Verdict> {
        (position.board().occupied().count() <= MOST_MEN).then(|| self.verdict(position))?
    }

    /// Every move with its verdict, the best first. A move that ends the game is judged by the referee.
    pub(crate) fn rank_moves(&self, referee: &Referee) -> Option<Vec<(Move, Verdict)>> {
        let judge = |played: Move| {
            let after = referee.after(played);
            let ended = after
                .ending()
                .map(|ending| Verdict::now(Prospect::of(ending.outcome, after.position().turn())));
            Some((
                played,
                ended.or_else(|| self.probe(after.position()))?.before(played.is_zeroing()),
                ended.is_some(),
            ))
        };
        let mut moves: Vec<_> =
            referee.position().legal_moves().into_iter().map(judge).collect::<Option<_>>()?;
        // Among equals, end a won game and keep any other going.
        moves.sort_by_key(|&(played, verdict, ends)| {
            std::cmp::Reverse((
                verdict.merit(),
                ends == (verdict.prospect == Prospect::Win),
                played.promotion(),
            ))
        });
        Some(moves.into_iter().map(|(played, verdict, _)| (played, verdict)).collect())
    }

    /// Best play for both sides, for as long as one of them is winning.
    pub(crate) fn best_line(&self, mut referee: Referee, most_plies: usize) -> Vec<Move> {
        let next = || {
            let &(played, _) = self
                .rank_moves(&referee)?
                .first()
                .filter(|(_, verdict)| verdict.prospect != Prospect::Draw && referee.ending().is_none())?;
            referee.play(played);
            Some(played)
        };
        std::iter::from_fn(next).take(most_plies).collect()
    }
}

fn rules_name(rules: Rules) -> &'static str {
    match (rules.is_extreme(), rules.stalemate) {
        (false, _) => "standard",
        (true, Stalemate::Stronger) => "extreme",
        (true, Stalemate::Deliverer) => "extreme-deliverer",
    }
}
