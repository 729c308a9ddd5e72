//! The starts of a file, at some 35 bytes each, since a book may hold millions.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use rayon::prelude::*;
use shakmaty::fen::Fen;
use shakmaty::packed::PackedSetup;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, Setup};

use super::{Opening, Start};

/// Each start is these bytes, then its position at move 1, then any name.
const HEAD: usize = size_of::<u32>() + 1;
/// The head is the move number, and a byte with the position's length. This bit of that byte tells
/// that the start needs Chess960.
const NEEDS_CHESS960: u8 = 0x80;

#[derive(Debug, Default)]
pub(crate) struct PackedStarts {
    bytes: Vec<u8>,
    /// Where each start ends. A file's limits keep these within range.
    ends: Vec<u32>,
    openings: HashMap<usize, Arc<Opening>>,
}

impl PackedStarts {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether so much more would outgrow its offsets.
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() > (u32::MAX / 2) as usize
    }

    pub(crate) fn push_position(&mut self, position: &Chess, name: &str) {
        let mut setup = position.to_setup(EnPassantMode::Legal);
        let fullmoves = std::mem::replace(&mut setup.fullmoves, NonZeroU32::MIN);
        let packed = PackedSetup::pack_standard(&setup).expect("a legal position can be packed");
        let flag = if CastlingMode::detect(&setup).is_chess960() { NEEDS_CHESS960 } else { 0 };
        self.bytes.extend(fullmoves.get().to_le_bytes());
        self.bytes.push(packed.as_bytes().len() as u8 | flag);
        self.bytes.extend_from_slice(packed.as_bytes());
        self.bytes.extend_from_slice(name.as_bytes());
        self.ends.push(self.bytes.len() as u32);
    }

    pub(crate) fn push(&mut self, start: &Start) {
        self.openings.extend(start.opening.clone().map(|opening| (self.len(), opening)));
        self.push_position(&start.position(), start.name.as_deref().unwrap_or_default());
    }

    pub(crate) fn append(&mut self, other: PackedStarts) {
        let (count, length) = (self.len(), self.bytes.len() as u32);
        self.openings
            .extend(other.openings.into_iter().map(|(place, opening)| (count + place, opening)));
        self.ends.extend(other.ends.iter().map(|end| length + end));
        self.bytes.extend(other.bytes);
    }

    /// The head, the position and the name.
    fn parts(&self, place: usize) -> [&[u8]; 3] {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        let (head, rest) = self.bytes[start as usize..self.ends[place] as usize].split_at(HEAD);
        let (position, name) = rest.split_at(usize::from(head[HEAD - 1] & !NEEDS_CHESS960));
        [head, position, name]
    }

    fn setup(&self, place: usize) -> Setup {
        let [head, position, _] = self.parts(place);
        let setup = PackedSetup::try_from_bytes(position)
            .ok()
            .and_then(|packed| packed.unpack_standard().ok());
        let fullmoves =
            head.first_chunk().and_then(|&bytes| NonZeroU32::new(u32::from_le_bytes(bytes)));
        setup
            .zip(fullmoves)
            .map(|(setup, fullmoves)| Setup { fullmoves, ..setup })
            .expect("packed by us")
    }

    pub(crate) fn get(&self, place: usize) -> Start {
        let start = Start {
            opening: self.openings.get(&place).cloned(),
            ..Start::from_setup(self.setup(place))
        };
        start.named(&String::from_utf8_lossy(self.parts(place)[2]))
    }

    pub(super) fn has_openings(&self) -> bool {
        !self.openings.is_empty()
    }

    /// Whether a game from it, with any moves that lead to it, needs Chess960.
    pub(super) fn needs_chess960(&self, place: usize) -> bool {
        match self.openings.get(&place) {
            Some(opening) => opening.start().needs_chess960(),
            None => self.parts(place)[0][HEAD - 1] & NEEDS_CHESS960 != 0,
        }
    }

    /// Appends what the start displays as, without checking its position again.
    pub(super) fn display(&self, place: usize, text: &mut String) {
        let setup = self.setup(place);
        match (Start::of_ranks(&setup), Fen::try_from_setup(setup)) {
            (None, Ok(fen)) => fen.append_to_string(text),
            _ => text.push_str(&self.get(place).to_string()),
        }
    }

    /// The places of the first start of each position, whatever its move number.
    pub(super) fn firsts(&self) -> Vec<u32> {
        let position = |place: u32| self.parts(place as usize)[1];
        // Sorting by a hash first spares nearly all looks at the positions.
        let mut places: Vec<(u32, u32)> = (0..self.len() as u32)
            .into_par_iter()
            .map(|place| (crc32fast::hash(position(place)), place))
            .collect();
        places.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| (position(a.1), a.1).cmp(&(position(b.1), b.1)))
        });
        let mut is_first = vec![true; self.len()];
        for pair in places.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            is_first[pair[1].1 as usize] = position(pair[0].1) != position(pair[1].1);
        }
        drop(places);
        (0..self.len() as u32).filter(|&place| is_first[place as usize]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starts_come_back_as_they_were() {
        let texts = [
            "518",
            "0/959",
            "RNBQKBNR/rkbnqbnr-",
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 9",
            "rr2k3/8/8/3pP3/8/8/8/4K1RR w Gb d6 0 70000",
            "4k3/8/8/8/8/8/8/R3K3 b Q - 99 1",
        ];
        let mut starts = texts.map(|text| text.parse::<Start>().unwrap()).to_vec();
        starts.push(starts[1].after(&["e2e4".parse().unwrap()]).unwrap().named("Réti"));
        let mut packed = PackedStarts::default();
        starts.iter().for_each(|start| packed.push(start));
        for (place, start) in starts.iter().enumerate() {
            let mut text = String::new();
            packed.display(place, &mut text);
            assert_eq!((&packed.get(place), text), (start, start.to_string()));
            assert_eq!(packed.needs_chess960(place), start.needs_chess960());
        }
        assert_eq!(packed.firsts(), [0, 1, 2, 4, 5, 6]);
    }
}
