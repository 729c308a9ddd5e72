//! An ordered collection of starts that can be narrowed down without copying them.
//!
//! A [`Starts`] is a view of a shared storage. An *index* counts the starts of the view, and a
//! *storage index* counts those of the storage.

use std::collections::HashSet;
use std::sync::Arc;

use super::back_rank::BackRank;
use super::layout::StartLayout;
use super::packed::{PackedStarts, Repeat};
use super::position::Start;
use crate::seed::{RandomUse, Seed};
use crate::shard::Shard;

/// A file with fewer starts than this is unpacked, because unpacked starts are quicker to use.
const MIN_PACKED_STARTS: usize = 50_000;
/// How many back ranks each side can have in double Chess960.
pub(super) const RANK_COUNT: usize = BackRank::CHESS960 as usize;

/// Starts in order: a [`Set`](super::Set), the contents of a file, or a part of either.
#[derive(Debug, Clone)]
pub struct Starts {
    pub(super) storage: StartStorage,
    /// The storage index of each start. `None` stands for the whole storage in its own order.
    kept: Option<Arc<[u32]>>,
}

#[derive(Debug, Clone)]
pub(super) enum StartStorage {
    /// All 921,600 double starts. They are too many to hold, so each is computed from its storage
    /// index, which is 960 times White's number plus Black's number.
    DoubleChess960 { castling: bool },
    /// A plain list of starts.
    Listed(Arc<Vec<Start>>),
    /// The starts of a large file.
    Packed(Arc<PackedStarts>),
}

impl Starts {
    pub(super) fn double_chess960() -> Starts {
        Starts { storage: StartStorage::DoubleChess960 { castling: true }, kept: None }
    }

    /// Returns the packed starts without their [`repeats`](PackedStarts::repeats).
    pub(crate) fn from_packed(packed: Arc<PackedStarts>, repeats: &[Repeat]) -> Starts {
        let mut later = repeats.iter().peekable();
        let firsts = (0..packed.len() as u32)
            .filter(|&index| later.next_if(|repeat| repeat.index == index).is_none());
        if packed.len() - repeats.len() < MIN_PACKED_STARTS {
            return firsts.map(|index| packed.get(index as usize)).collect();
        }
        let kept = if repeats.is_empty() { None } else { Some(firsts.collect()) };
        Starts { storage: StartStorage::Packed(packed), kept }
    }

    /// Returns the number of starts.
    pub fn len(&self) -> usize {
        if let Some(kept) = &self.kept {
            return kept.len();
        }
        match &self.storage {
            StartStorage::DoubleChess960 { .. } => RANK_COUNT * RANK_COUNT,
            StartStorage::Listed(starts) => starts.len(),
            StartStorage::Packed(starts) => starts.len(),
        }
    }

    /// Returns whether there are no starts.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the start at `index`, or `None` if the index is out of range.
    pub fn get(&self, index: usize) -> Option<Start> {
        (index < self.len()).then(|| self.at(index))
    }

    /// Returns the start at `index`. Like indexing a slice, this panics if the index is out of
    /// range.
    pub(crate) fn at(&self, index: usize) -> Start {
        let storage_index = self.storage_index(index);
        match &self.storage {
            &StartStorage::DoubleChess960 { castling } => {
                let ranks = BackRank::chess960();
                let white = ranks[storage_index / RANK_COUNT];
                let black = ranks[storage_index % RANK_COUNT];
                Start::from_layout(StartLayout::Ranks { white, black, castling })
            }
            StartStorage::Listed(starts) => starts[storage_index].clone(),
            StartStorage::Packed(starts) => starts.get(storage_index),
        }
    }

    pub(super) fn storage_index(&self, index: usize) -> usize {
        match &self.kept {
            Some(kept) => kept[index] as usize,
            None => index,
        }
    }

    /// Iterates over the starts in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Start> + '_ {
        (0..self.len()).map(|index| self.at(index))
    }

    /// Returns the starts at `indices`, in that order.
    pub(crate) fn pick(&self, indices: impl IntoIterator<Item = usize>) -> Starts {
        let kept = indices.into_iter().map(|index| self.storage_index(index) as u32).collect();
        Starts { storage: self.storage.clone(), kept: Some(kept) }
    }

    /// Returns the index that each of these starts has in `whole`, without comparing positions.
    /// Returns `None` unless these starts were picked from `whole`, which is in the order of its
    /// storage.
    pub(crate) fn indices_in(&self, whole: &Starts) -> Option<Vec<u32>> {
        let shares_storage = match (&self.storage, &whole.storage) {
            (StartStorage::Listed(ours), StartStorage::Listed(theirs)) => Arc::ptr_eq(ours, theirs),
            (StartStorage::Packed(ours), StartStorage::Packed(theirs)) => Arc::ptr_eq(ours, theirs),
            _ => false,
        };
        if !shares_storage && !self.is_empty() {
            return None;
        }
        let mut indices = Vec::with_capacity(self.len());
        for index in 0..self.len() {
            let storage_index = self.storage_index(index) as u32;
            indices.push(match &whole.kept {
                Some(kept) => kept.binary_search(&storage_index).ok()? as u32,
                None => storage_index,
            });
        }
        Some(indices)
    }

    /// Returns the starts that are not in `part`, which was picked from these starts.
    #[cfg(feature = "cli")]
    pub(crate) fn other_than(&self, part: &Starts) -> Starts {
        let mut taken: Vec<u32> =
            (0..part.len()).map(|index| part.storage_index(index) as u32).collect();
        taken.sort_unstable();
        let is_left =
            |index: usize| taken.binary_search(&(self.storage_index(index) as u32)).is_err();
        self.pick((0..self.len()).filter(|&index| is_left(index)))
    }

    /// Returns the starts that `keep` accepts.
    #[must_use]
    pub fn filter(&self, mut keep: impl FnMut(&Start) -> bool) -> Starts {
        self.pick((0..self.len()).filter(|&index| keep(&self.at(index))))
    }

    /// Returns `count` starts chosen at random, or all starts if there are fewer. They keep their
    /// order.
    ///
    /// A seed picks the same starts in every version of this crate. With the same seed, a larger
    /// sample contains a smaller sample.
    #[must_use]
    pub fn sample(&self, count: usize, seed: u64) -> Starts {
        let mut chosen = Seed(seed).stream(RandomUse::Sample, 0).order(self.len(), count);
        chosen.sort_unstable();
        self.pick(chosen)
    }

    /// Returns every index in random order. The resulting order of the positions depends on the
    /// seed, but not on the order that the positions have in this collection.
    pub(crate) fn shuffled(&self, seed: u64) -> Vec<usize> {
        let hash = |start: Start| Seed(seed).hash(start.key().to_string().as_bytes());
        let mut hashed: Vec<(u64, usize)> = self.iter().map(hash).zip(0..).collect();
        hashed.sort_unstable();
        hashed.into_iter().map(|(_, index)| index).collect()
    }

    /// Returns only the first start of each position. A start and its reflection count as two
    /// positions.
    #[must_use]
    pub fn without_repeats(&self) -> Starts {
        match self.storage {
            // Double starts have no repeats, and `from_packed` has removed those of a file.
            StartStorage::DoubleChess960 { .. } | StartStorage::Packed(_) => self.clone(),
            StartStorage::Listed(_) => {
                let mut seen = HashSet::new();
                self.filter(|start| seen.insert(start.layout.clone()))
            }
        }
    }

    /// Returns the starts that belong to one shard of a job.
    #[must_use]
    pub fn shard(&self, shard: Shard) -> Starts {
        self.pick((0..self.len()).filter(|&index| shard.owns(index)))
    }

    /// Returns whether a game from any of the starts, including its opening, needs Chess960.
    pub(crate) fn need_chess960(&self) -> bool {
        (0..self.len()).any(|index| match &self.storage {
            StartStorage::Packed(starts) => starts.needs_chess960(self.storage_index(index)),
            _ => {
                let start = self.at(index);
                let (first, _) = start.origin_and_moves();
                first.needs_chess960()
            }
        })
    }

    /// Returns whether any of the starts has an opening.
    pub(crate) fn have_openings(&self) -> bool {
        match &self.storage {
            StartStorage::DoubleChess960 { .. } => false,
            StartStorage::Packed(starts) if !starts.has_openings() => false,
            _ => self.iter().any(|start| start.opening().is_some()),
        }
    }

    /// Returns the starts with each opening cut to at most this many plies. Openings that differ
    /// only later then give the same start.
    #[must_use]
    pub fn with_openings_cut(&self, plies: usize) -> Starts {
        if !self.have_openings() {
            return self.clone();
        }
        let cut = |start: Start| {
            let (origin, moves) = start.origin_and_moves();
            if moves.len() <= plies {
                return start;
            }
            origin.after(&moves[..plies]).unwrap_or(start)
        };
        self.iter().map(cut).collect()
    }

    /// Returns the same starts with no castling rights.
    #[must_use]
    pub fn without_castling(&self) -> Starts {
        match self.storage {
            StartStorage::DoubleChess960 { .. } => Starts {
                storage: StartStorage::DoubleChess960 { castling: false },
                kept: self.kept.clone(),
            },
            _ => self.iter().map(|start| start.without_castling()).collect(),
        }
    }
}

impl FromIterator<Start> for Starts {
    fn from_iter<I: IntoIterator<Item = Start>>(starts: I) -> Starts {
        let storage = StartStorage::Listed(Arc::new(starts.into_iter().collect()));
        Starts { storage, kept: None }
    }
}

#[cfg(test)]
mod tests {
    use crate::start::Set;

    fn sampled_ids(count: usize) -> Vec<String> {
        Set::Dfrc.starts().sample(count, 7).iter().map(|start| start.id()).collect()
    }

    #[test]
    fn a_larger_sample_contains_a_smaller_one() {
        let larger = sampled_ids(50);
        for id in sampled_ids(10) {
            assert!(larger.contains(&id), "{id}");
        }
    }
}
