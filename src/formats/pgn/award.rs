//! Results that were awarded and not played for: forfeits, byes and arbiters' decisions.

use shakmaty::{ByColor, Color};

use super::parsed_game::PgnGame;
use super::recorded_result::RecordedResult;

/// The names that pairing programs give to the missing opponent in a bye.
const BYE_NAMES: [&str; 5] = ["bye", "not paired", "spielfrei", "freilos", "exempt"];

/// A result that stands whatever happened on the board, and that Armageddon does not change.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Award {
    /// The result as it is written, such as `+/-`.
    pub text: String,
    /// Each side's half points.
    pub half_points: ByColor<u8>,
    /// The side that has no player, if the game is a bye.
    pub bye: Option<Color>,
}

/// Returns whether a name stands for the missing opponent in a bye.
pub(crate) fn is_bye_name(name: &str) -> bool {
    let name = name.trim_matches(|c: char| !c.is_alphanumeric());
    BYE_NAMES.iter().any(|bye_name| name.eq_ignore_ascii_case(bye_name))
}

impl PgnGame<'_> {
    /// Returns the award, if the game's `recorded` result was awarded.
    pub(crate) fn award(&self, recorded: RecordedResult) -> Option<Award> {
        let bye = self.bye_side();
        let is_awarded = bye.is_some()
            || matches!(recorded, RecordedResult::Awarded(_))
            || self.was_decided_by_arbiter();
        if !is_awarded {
            return None;
        }
        let [white, black] = match recorded.half_points() {
            Some(half_points) => half_points,
            None if bye.is_some() => [0, 0],
            None => return None,
        };
        Some(Award { text: self.written_result(), half_points: ByColor { white, black }, bye })
    }

    /// Returns the side that has no player, if the game is a bye.
    fn bye_side(&self) -> Option<Color> {
        let side = Color::ALL.into_iter().find(|&side| self.has_bye_name(side))?;
        // Bye is a surname too, so a game with moves is not a bye.
        if self.move_words().next().is_some() { None } else { Some(side) }
    }

    fn has_bye_name(&self, side: Color) -> bool {
        is_bye_name(self.tags.get(side.fold_wb("White", "Black")).unwrap_or_default())
    }

    /// Returns the result as it is spelt in the `Result` tag, or else at the end of the moves.
    fn written_result(&self) -> String {
        if let Some(tag) = self.tags.get("Result")
            && !matches!(tag, "" | "*" | "?")
        {
            return tag.to_owned();
        }
        self.marker_text().as_deref().unwrap_or("*").to_owned()
    }
}
