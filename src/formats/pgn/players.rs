//! The names of a game's players.

use itertools::Itertools;
use shakmaty::Color;
use unicode_normalization::UnicodeNormalization;

use super::parsed_game::PgnGame;
use crate::text::plain;

impl PgnGame<'_> {
    /// Returns the name of one side's player, or `?` if the game has none. Two spellings that look
    /// the same give the same name: they may differ in their spaces, in invisible characters, and
    /// in how an accent is encoded.
    pub(crate) fn player(&self, side: Color) -> String {
        let name = plain(self.tags.get(side.fold_wb("White", "Black")).unwrap_or("?"));
        if name.is_ascii() && !name.contains("  ") {
            return name.into_owned();
        }
        name.split_whitespace().join(" ").nfc().collect()
    }
}
