//! One start as an entry of a book: FEN, EPD, PGN or a diagram.

use std::io::{self, Write};

use super::lines::movetext;
use super::{Format, VariantTag, pgn};
use crate::record::Row;
use crate::score::ForMover;
use crate::start::{Castling, Scheduled, Start};
use crate::text::{one_line, pawns};

/// A start, with what else is known of it.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub start: &'a Start,
    pub row: Option<&'a Row>,
    pub scheduled: Option<&'a Scheduled>,
}

impl<'a> Entry<'a> {
    pub(super) fn of(start: &'a Start) -> Entry<'a> {
        Entry { start, row: None, scheduled: None }
    }

    pub(super) fn write(
        self,
        out: &mut dyn Write,
        format: Format,
        castling: Castling,
        variant_tag: VariantTag,
    ) -> io::Result<()> {
        match format {
            Format::Epd => self.write_epd(out, castling),
            Format::Pgn => self.write_pgn(out, castling, variant_tag),
            Format::Svg => out.write_all(super::diagram::svg(self.start).as_bytes()),
            _ => writeln!(out, "{}", self.start.fen(castling)),
        }
    }

    fn beacon_fields(self) -> impl Iterator<Item = (&'static str, String)> {
        let beacon = self.scheduled.and_then(|scheduled| scheduled.beacon.clone());
        beacon
            .into_iter()
            .flat_map(|beacon| [("Beacon", beacon.text), ("PoolSHA256", beacon.pool_sha256)])
    }

    fn write_epd(self, out: &mut dyn Write, castling: Castling) -> io::Result<()> {
        let quoted = |text: &str| one_line(text).replace('\\', "\\\\").replace('"', "\\\"");
        let fen = self.start.fen(castling);
        let mut fields = fen.rsplitn(3, ' ');
        let [fullmoves, halfmoves, position] = [(); 3].map(|()| fields.next().unwrap_or_default());
        out.write_all(position.as_bytes())?;
        // The standard wants operations in ASCII order, and a capital on those that it lacks.
        for (code, text) in self.beacon_fields() {
            write!(out, " {code} \"{}\";", quoted(&text))?;
        }
        if let Some(scheduled) = self.scheduled {
            write!(out, " Round {};", scheduled.round)?;
        }
        if let Some(Row { evaluation, .. }) = self.row {
            write!(out, " acd {}; acn {};", evaluation.depth(), evaluation.nodes())?;
            // A mated side would get -32767, which the standard keeps for illegal positions.
            if evaluation.score().mate() != Some(0) {
                let score = ForMover::from_white(evaluation.score(), self.start.turn());
                write!(out, " ce {};", score.centipawns())?;
            }
        }
        if (halfmoves, fullmoves) != ("0", "1") {
            write!(out, " fmvn {fullmoves}; hmvc {halfmoves};")?;
        }
        writeln!(out, " id \"{}\";", quoted(&self.start.id()))
    }

    fn write_pgn(
        self,
        out: &mut dyn Write,
        castling: Castling,
        variant_tag: VariantTag,
    ) -> io::Result<()> {
        let (first, moves) = self.start.with_moves();
        let round = self.scheduled.map_or("?".into(), |scheduled| scheduled.round.to_string());
        let mut tags = vec![("Event", format!("Starting Position {}", first.id()))];
        let roster = [
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", &round),
            ("White", "?"),
            ("Black", "?"),
            ("Result", "*"),
        ];
        tags.extend(roster.map(|(name, value)| (name, value.to_owned())));
        tags.extend(pgn::start_tags(first, castling, variant_tag));
        tags.extend(self.beacon_fields());
        if let Some(row) = self.row {
            let value =
                row.evaluation.value().map_or_else(|| row.evaluation.score().to_string(), pawns);
            tags.extend([
                ("Annotator", format!("{} at {}", row.engine, row.limit)),
                ("Evaluation", value),
            ]);
            tags.extend(row.forecast.map(|forecast| ("Forecast", forecast.to_string())));
        }
        pgn::write_game(out, &tags, movetext(first, moves), "*")
    }
}
