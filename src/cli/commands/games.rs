//! `games`: exports the games of a stored match.

use super::backup::{take_backup_note, write_with_backup};
use crate::cli::flags::{DestinationFlags, PgnFlags, StoreFlag, load_match};
use crate::cli::path_check::CommandFiles;
use crate::cli::render::Destination;
use crate::formats::Format;
use crate::play::{Exported, MatchRecord, PgnFile};
use crate::text::counted;

/// Export the games of a stored match, without its engines
///
/// The output is PGN, a row for each game, or with --positions a row for each position. Scores are
/// from White's side, except for the ce operation in EPD.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 games --match 1 -o games.pgn\n  \
        fractal960 games --match 1 --positions -o training.csv.gz")]
pub(crate) struct GamesArgs {
    /// The match, as numbered by `runs`
    #[arg(long = "match", value_name = "ID")]
    match_id: i64,
    /// Write each position with its move, score and the game's result
    #[arg(long)]
    positions: bool,
    #[command(flatten)]
    store: StoreFlag,
    #[command(flatten)]
    destination: DestinationFlags,
    #[command(flatten)]
    pgn_style: PgnFlags,
}

pub(crate) const GAME_FORMATS: &[Format] =
    &[Format::Pgn, Format::Table, Format::Csv, Format::Json, Format::Jsonl];
pub(crate) const POSITION_FORMATS: &[Format] =
    &[Format::Table, Format::Csv, Format::Json, Format::Jsonl, Format::Epd];

impl GamesArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        self.destination.list_files(files);
        self.store.list_files(files);
    }
}

pub(super) fn run(args: &GamesArgs) -> anyhow::Result<()> {
    let formats = if args.positions { POSITION_FORMATS } else { GAME_FORMATS };
    let destination = args.destination.prepare(formats)?;
    let record = load_match(&args.store.location(), args.match_id)?;
    let exported = if destination.format == Format::Pgn {
        write_pgn(&record, PgnFile::new(destination.output.clone(), args.pgn_style.style()))?
    } else {
        write_rows(&record, &destination, args.positions)?
    };

    destination.announce(&counted(exported.rows, if args.positions { "position" } else { "game" }));
    if exported.copies > 0 {
        note!(
            "note: {} only copied an earlier game; the field `copy` marks them in the rows",
            counted(exported.copies, "game")
        );
    }
    if !record.is_finished() {
        let missing = counted(record.scheduled() - record.played(), "game");
        note!("note: the match is unfinished, and lacks {missing}");
    }
    Ok(())
}

fn write_pgn(record: &MatchRecord, mut pgn: PgnFile) -> anyhow::Result<Exported> {
    let rows = pgn.finish(record)?;
    if let Some(text) = take_backup_note(&mut pgn) {
        note!("{text}");
    }
    Ok(Exported { rows, copies: 0 })
}

/// Writes a row for each game, or for each position.
fn write_rows(
    record: &MatchRecord,
    destination: &Destination,
    by_position: bool,
) -> anyhow::Result<Exported> {
    let mut exported = Exported::default();
    write_with_backup(&destination.output, &mut || {
        destination.write(&mut |out| {
            exported = if by_position {
                record.write_positions(out, destination.format)?
            } else {
                record.write_games(out, destination.format)?
            };
            Ok(())
        })
    })?;
    Ok(exported)
}
