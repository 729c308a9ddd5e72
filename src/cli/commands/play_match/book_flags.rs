//! The flags that say how a match goes through its book.

use crate::cli::flags::StartFlags;
use crate::limit::parse_count;
use crate::play::{NextStart, StartOrder};
use crate::start::Starts;
use crate::text::counted;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Starts")]
pub(super) struct BookFlags {
    /// Play only the first N plies of each opening
    #[arg(long, value_name = "N")]
    book_plies: Option<usize>,
    /// Play every row of --from, also one that repeats a position
    #[arg(long)]
    keep_repeats: bool,
    /// Begin with this start of the list, counted from 1 after any shuffling
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    first_start: Option<u64>,
    /// Use at most N starts, and then go through them again
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    max_starts: Option<u64>,
    /// When to move on to the next start
    #[arg(long, value_name = "AFTER", default_value = "round", ignore_case = true)]
    next_start: NextStart,
}

impl BookFlags {
    pub(super) fn load(&self, flags: &StartFlags) -> anyhow::Result<Starts> {
        let starts =
            if self.keep_repeats { flags.load_with_repeats()? } else { flags.load_non_empty()? };
        let Some(plies) = self.book_plies else { return Ok(starts) };
        let cut = starts.with_openings_cut(plies);
        if self.keep_repeats {
            return Ok(cut);
        }
        let distinct = cut.without_repeats();
        if distinct.len() < cut.len() {
            let repeats = counted(cut.len() - distinct.len(), "opening");
            note!("note: left out {repeats} that --book-plies makes equal to an earlier one");
        }
        Ok(distinct)
    }

    pub(super) fn order(&self) -> StartOrder {
        StartOrder {
            next: self.next_start,
            skipped: self.first_start.map_or(0, |first| first - 1),
            max_starts: self.max_starts,
        }
    }
}
