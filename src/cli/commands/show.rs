//! `show`: describes one start.

use std::io::{self, Write};

use anyhow::bail;
use clap::ValueEnum;

use crate::cli::flags::{
    ArmageddonFlag, ModelFlag, OutputFlags, StoreFlag, line_count_parser, parse_start,
};
use crate::cli::path_check::CommandFiles;
use crate::cli::render::provenance::{
    announce_estimates, announce_lines, announce_run, warn_of_scale,
};
use crate::cli::render::start_facts::{MAX_LINE_PLIES, evaluation_facts, start_facts};
use crate::cli::render::{Destination, write_rows};
use crate::evaluate::{ChosenRun, Origin, Results, Source, SourceError};
use crate::formats::Format;
use crate::platform::shell_word;
use crate::record::Line;
use crate::start::{Start, Starts};
use crate::store::Run;

/// Show one start: diagram, castling, undefended pawns, value and forecast
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 show 518/534\n  \
        fractal960 show RNKBBQNR/rnqbbknr --no-castling -o start.svg")]
pub(crate) struct ShowArgs {
    /// 518, SP518, 518/534 (White/Black), RNBQKBNR, RNBQKBNR/rnbkqbnr or a FEN
    #[arg(required = true, value_name = "START")]
    words: Vec<String>,
    /// Remove the castling rights
    #[arg(long)]
    no_castling: bool,
    /// Take the evaluation from the atlas, whatever the store holds
    #[arg(long)]
    atlas: bool,
    /// Take the evaluation from this run of the store, as numbered by `runs` [default: the deepest
    /// run of the store or the atlas]
    #[arg(long, value_name = "ID", conflicts_with = "atlas")]
    run: Option<i64>,
    /// Add the N best first moves, if they are known. The atlas has five for chess960 and antisym
    #[arg(long, value_name = "N", value_parser = line_count_parser())]
    lines: Option<usize>,
    #[command(flatten)]
    store: StoreFlag,
    #[command(flatten)]
    model: ModelFlag,
    #[command(flatten)]
    armageddon: ArmageddonFlag,
    #[command(flatten)]
    output: OutputFlags,
}

/// The stored evaluation of the start, and the run that it comes from.
struct KnownEvaluation {
    run: ChosenRun,
    results: Results,
}

impl ShowArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        self.output.list_files(files);
        self.model.list_files(files);
        self.store.list_files(files);
    }
}

pub(super) async fn run(args: &ShowArgs) -> anyhow::Result<()> {
    let destination = args.output.prepare(Format::value_variants())?;
    // A FEN that is typed without quotes arrives as several words.
    let start = parse_start(&args.words.join(" "), args.no_castling)?;
    let starts = Starts::from_iter([start.clone()]);
    let known = look_up(args, &starts).await?;
    let is_searched = known.as_ref().is_some_and(|known| known.results.estimates() == 0);
    if !is_searched && let Some(count) = args.lines {
        bail!(
            "no first moves of this start are known; try: fractal960 eval --start {} \
             --lines {count}",
            shell_word(&start.to_string())
        );
    }

    if destination.format == Format::Table {
        return write_text(&destination, &start, known.as_ref());
    }
    let Some(known) = known else { return destination.write_starts(&starts) };
    if destination.format != Format::Svg {
        announce_run(&known.run);
        announce_estimates(&known.results);
    }
    destination.write_results(&known.results)
}

/// Looks for an evaluation where the flags say, and starts no engine.
async fn look_up(args: &ShowArgs, starts: &Starts) -> anyhow::Result<Option<KnownEvaluation>> {
    let origin = match args.run {
        Some(id) => Origin::Run(id),
        None if args.atlas => Origin::Atlas,
        None => Origin::Known,
    };
    let first_try = look_up_in(origin, args, starts).await;
    // The deepest value may be in the atlas, while only the store has the first moves.
    if first_try.is_err()
        && origin == Origin::Known
        && args.lines.is_some()
        && let Ok(known) = look_up_in(Origin::Store, args, starts).await
    {
        return Ok(known);
    }
    first_try
}

async fn look_up_in(
    origin: Origin,
    args: &ShowArgs,
    starts: &Starts,
) -> anyhow::Result<Option<KnownEvaluation>> {
    let model = args.armageddon.apply_to(args.model.model());
    let source = Source { store: args.store.location(), model, ..Source::new(origin) };
    let mut opened = match source.open_known(starts).await {
        Ok(Some(opened)) => opened,
        Ok(None) | Err(SourceError::NotInAtlas) => return Ok(None),
        Err(error) => return Err(error.into()),
    };
    let mut results = opened.evaluator.evaluate(starts, opened.limit).await?;
    if let Some(count) = args.lines
        && results.estimates() == 0
    {
        opened.evaluator.add_lines(&mut results, count).await?;
        announce_lines(&results)?;
    }
    warn_of_scale(&results);
    Ok(opened.run.map(|run| KnownEvaluation { run, results }))
}

/// Writes the diagram, the facts about the start, and any first moves.
fn write_text(
    destination: &Destination,
    start: &Start,
    known: Option<&KnownEvaluation>,
) -> anyhow::Result<()> {
    let mut facts = start_facts(start, destination.castling);
    let mut lines = Vec::new();
    if let Some(KnownEvaluation { run, results }) = known {
        if let Some(row) = results.rows().next() {
            let row = row?;
            facts.extend(evaluation_facts(&row, results.model()));
            lines = row.lines.unwrap_or_default();
        }
        if results.estimates() > 0 {
            let Run { origin: engine, settings, .. } = &run.run;
            facts.push(("From", format!("the atlas's estimate of {engine} at {}", settings.limit)));
            facts.push(("Search", format!("fractal960 eval --start {start}")));
        } else {
            facts.push(("From", run.to_string()));
        }
    } else {
        facts.push((
            "Value",
            format!(
                "not known yet; try: fractal960 eval --start {}",
                shell_word(&start.to_string())
            ),
        ));
    }
    destination.write(&mut |out| {
        writeln!(out, "{}\n", start.diagram())?;
        for (label, text) in &facts {
            writeln!(out, "{label:<10}{text}")?;
        }
        write_first_moves(out, start, &lines)
    })
}

fn write_first_moves(out: &mut dyn Write, start: &Start, lines: &[Line]) -> io::Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let rows = lines.iter().map(|line| {
        vec![
            line.first_in_san(start).into(),
            line.score.to_string().into(),
            line.depth.into(),
            line.in_san(start, MAX_LINE_PLIES).into(),
        ]
    });
    write_rows(out, Format::Table, &["move", "score", "depth", "line"], rows)?;
    writeln!(out, "Scores are in pawns for White, from a search of all these moves together.")
}
