use std::sync::Mutex;

use anyhow::Context;
use itertools::Itertools;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Color, Move, Position};

use super::exit::wrong_call;
use super::flags::{OutputFlags, RuleFlags};
use super::progress::Meter;
use crate::formats::Format;
use crate::formats::pgn::Movetext;
use crate::rules::{Referee, RuleSet, Rules};
use crate::start::{Start, fen};
use crate::tablebase::{MOST_MEN, Material, Prospect, Tables, Verdict};
use crate::text::counted;

/// Build and consult endgame tables of up to four men
///
/// Here the rules are extreme unless --rules says otherwise. Tables are kept in your cache folder,
/// or in the folder that FRACTAL960_TABLES names.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fractal960 tablebase build\n  fractal960 tablebase probe '4k3/4P3/3K4/8/8/8/8/8 w - - 0 1'"
)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Solve every ending that is absent or damaged
    #[command(after_help = "Example:\n  fractal960 tablebase build --stalemate deliverer")]
    Build {
        /// Only these endings and those that they lead to, such as KRvKN [default: all]
        #[arg(value_name = "ENDING")]
        endings: Vec<Material>,
        #[command(flatten)]
        rules: RuleFlags,
    },
    /// Give the result of a position and its best moves, building the tables that it needs
    #[command(after_help = "Example:\n  fractal960 tablebase probe '8/8/8/8/8/4k1N1/8/K6b w - - 0 1'")]
    Probe {
        /// A position with up to four men
        #[arg(required = true, value_name = "FEN")]
        words: Vec<String>,
        #[command(flatten)]
        rules: RuleFlags,
        #[command(flatten)]
        output: OutputFlags,
    },
    /// Count the wins, draws and losses of endings
    #[command(after_help = "Example:\n  fractal960 tablebase stats KPvK KNvK")]
    Stats {
        /// Such as KPvK or KRvKN; White has the first set of men
        #[arg(required = true, value_name = "ENDING")]
        endings: Vec<Material>,
        #[command(flatten)]
        rules: RuleFlags,
        #[command(flatten)]
        output: OutputFlags,
    },
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let (Action::Build { rules, .. } | Action::Probe { rules, .. } | Action::Stats { rules, .. }) =
        &args.action;
    let rules = rules.rules_or(RuleSet::Extreme)?;
    match &args.action {
        Action::Build { endings, .. } => {
            let tables = ready(rules, if endings.is_empty() { Material::all() } else { endings.clone() })?;
            note!("The tables are ready in {}", tables.folder().display());
            Ok(())
        }
        Action::Probe { words, output, .. } => probe(&words.join(" "), rules, output),
        Action::Stats { endings, output, .. } => stats(endings, rules, output),
    }
}

/// Tables that hold the `wanted` endings, which are built if need be.
pub(super) fn ready(rules: Rules, wanted: Vec<Material>) -> anyhow::Result<Tables> {
    let tables = Tables::new(rules);
    let lacking = tables.lacking(wanted);
    if !lacking.is_empty() {
        note!("Building {} that the cache lacks, or holds damaged", counted(lacking.len(), "endgame table"));
        let meter = Mutex::new((
            Meter::new("Solving", 0, lacking.iter().map(|material| material.positions()).sum()),
            0,
        ));
        tables.build(&lacking, |positions| {
            if let Ok((meter, solved)) = meter.lock().as_deref_mut() {
                *solved += positions;
                meter.advance(*solved, String::new);
            }
        })?;
    }
    Ok(tables)
}

fn probe(text: &str, rules: Rules, output: &OutputFlags) -> anyhow::Result<()> {
    let destination = output.prepare(&[Format::Table, Format::Json])?;
    let position = fen::parse(text).or_else(|error| wrong_call(error.to_string()))?;
    if position.board().occupied().count() > MOST_MEN || position.castles().any() {
        return wrong_call(format!(
            "the tables hold positions of up to {MOST_MEN} men, without castling rights"
        ));
    }
    let tables =
        ready(rules, Material::of(position.board()).map(|(material, _)| material).into_iter().collect())?;
    let (referee, mover) = (Referee::new(rules, position.clone()), position.turn());
    let (verdict, moves) = match referee.ending() {
        Some(ending) => (Verdict::now(Prospect::of(ending.outcome, mover)), Vec::new()),
        None => tables
            .probe(&position)
            .zip(tables.rank_moves(&referee))
            .context("a table cannot be read; run `fractal960 tablebase build`")?,
    };
    let result = |verdict: Verdict| rules.score(verdict.prospect.outcome(mover));
    let san = |played: Move| SanPlus::from_move(position.clone(), played).to_string();
    let best = moves
        .iter()
        .take_while(|(_, verdict)| verdict.merit() == moves[0].1.merit())
        .map(|&(played, _)| san(played))
        .collect_vec();
    let mut line = Movetext::new(position.clone());
    tables.best_line(referee.clone(), 200).into_iter().for_each(|played| line.play(played));
    let line = line.into_line();
    Ok(destination.output.write(|out| {
        if destination.format == Format::Json {
            let of_move = |&(played, verdict): &(Move, Verdict)| {
                serde_json::json!({"san": san(played), "uci": UciMove::from_standard(played).to_string(), "result": result(verdict).as_str(), "plies": plies(verdict)})
            };
            let json = serde_json::json!({
                "fen": Start::from_position(&position).to_string(), "rules": rules.to_string(), "result": result(verdict).as_str(),
                "plies": plies(verdict), "best_moves": best, "line": line, "moves": moves.iter().map(of_move).collect_vec(),
            });
            return writeln!(out, "{json:#}");
        }
        let words = result(verdict).winner().map_or("Draw", |winner| winner.fold_wb("White wins", "Black wins"));
        writeln!(out, "{words} ({}) under the rules {rules}", result(verdict))?;
        if let Some(ending) = referee.ending() {
            return writeln!(out, "The game is over: {}", ending.reason.name());
        }
        writeln!(out, "Best: {}", best.join(" "))?;
        if !line.is_empty() {
            writeln!(out, "Line: {line}")?;
        }
        writeln!(out, "\nmove    result   plies to the end, a capture or a pawn move")?;
        moves.iter().try_for_each(|&(played, verdict)| {
            writeln!(out, "{}", format!("{:<8}{:<9}{}", san(played), result(verdict).as_str(), plies(verdict).iter().join("")).trim_end())
        })
    })?)
}

fn plies(verdict: Verdict) -> Option<u32> {
    (verdict.prospect != Prospect::Draw).then_some(verdict.plies)
}

fn stats(endings: &[Material], rules: Rules, output: &OutputFlags) -> anyhow::Result<()> {
    let destination = output.prepare(&OutputFlags::ROWS)?;
    let tables = ready(rules, endings.to_vec())?;
    let mut rows = Vec::new();
    for &ending in endings {
        let counts =
            tables.census(ending).context("a table cannot be read; run `fractal960 tablebase build`")?;
        for (side, census) in Color::ALL.into_iter().zip(counts) {
            rows.push(vec![
                ending.to_string().into(),
                side.to_string().into(),
                census.wins.into(),
                census.draws.into(),
                census.losses.into(),
                census.longest.into(),
            ]);
        }
    }
    destination
        .write_records(&["ending", "to_move", "white_wins", "draws", "black_wins", "longest_plies"], rows)
}
