//! What a procedure asks of whoever throws, and the row that it fills.

use std::fmt;

use itertools::Itertools;

use crate::text::excerpt;

/// One throw of a die or coin, or one draw from a bag.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step<'a> {
    /// What it decides.
    pub purpose: &'a str,
    pub faces: Faces<'a>,
}

/// The outcomes of a step, all equally likely.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Faces<'a> {
    /// A face above `usable` is thrown again.
    Die {
        sides: usize,
        usable: usize,
    },
    Coin,
    Bag(&'a [&'static str]),
}

/// The source of throws, and the audience for what follows from them.
pub(crate) trait Hand {
    type Stop;

    /// A face, counted from 0.
    fn throw(&mut self, step: Step<'_>) -> Result<usize, Self::Stop>;

    /// Told of each change to the row, and of throws that change nothing.
    fn show(&mut self, _what: fmt::Arguments<'_>, _row: &Row) {}

    /// Told that the whole procedure begins again.
    fn start_over(&mut self) -> Result<(), Self::Stop> {
        Ok(())
    }
}

impl Step<'_> {
    pub(crate) fn sides(&self) -> usize {
        match self.faces {
            Faces::Die { sides, .. } => sides,
            Faces::Coin => 2,
            Faces::Bag(marks) => marks.len(),
        }
    }

    /// A face as a person would report it.
    pub(crate) fn name(&self, face: usize) -> String {
        match self.faces {
            Faces::Die { .. } => (face + 1).to_string(),
            Faces::Coin => face.to_string(),
            Faces::Bag(marks) => marks[face].to_owned(),
        }
    }

    /// The face that a person reported.
    pub(crate) fn read(&self, text: &str) -> Result<usize, String> {
        let lower = text.trim().to_lowercase();
        let name = match (self.faces, lower.as_str()) {
            (Faces::Coin, "h" | "heads") => "1",
            (Faces::Coin, "t" | "tails") => "0",
            (Faces::Bag(_), "blank" | "_" | ".") => super::bags::BLANK,
            (_, name) => name,
        };
        (0..self.sides())
            .find(|&face| self.name(face).eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("`{}` is out of range", excerpt(text)))
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.faces {
            Faces::Die { sides, .. } => write!(f, "{} (1 to {sides})", self.purpose),
            Faces::Coin => write!(f, "{} (heads 1, tails 0)", self.purpose),
            Faces::Bag(marks) => write!(f, "{} (one of {})", self.purpose, marks.iter().dedup().format(" ")),
        }
    }
}

/// The back rank being filled, from file a: a piece letter or a mark on each square.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row(pub(super) [&'static str; 8]);

pub(super) const DARK: [usize; 4] = [0, 2, 4, 6];
pub(super) const LIGHT: [usize; 4] = [1, 3, 5, 7];

pub(super) fn file_name(file: usize) -> char {
    char::from(b'a' + file as u8)
}

impl Row {
    pub(super) const EMPTY: Row = Row([""; 8]);

    /// Those of `files` that are still free.
    pub(super) fn free(&self, files: impl IntoIterator<Item = usize>) -> Vec<usize> {
        files.into_iter().filter(|&file| self.0[file].is_empty()).collect()
    }

    /// The first file whose mark `fits`.
    pub(super) fn find(&self, fits: impl Fn(&str) -> bool) -> usize {
        self.0.iter().position(|mark| fits(mark)).unwrap_or_default()
    }

    /// Puts `pieces` on the free squares in order, which ends a procedure.
    pub(super) fn fill(mut self, hand: &mut impl Hand, pieces: &[&'static str]) -> Row {
        for (file, piece) in self.free(0..8).into_iter().zip(pieces) {
            self.0[file] = piece;
        }
        hand.show(format_args!("{} on the free squares", pieces.join(" ")), &self);
        self
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|mark| write!(f, "{:<3}", if mark.is_empty() { "." } else { mark }))
    }
}
