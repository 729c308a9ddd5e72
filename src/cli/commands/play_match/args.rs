//! The flags of `match`.

use std::path::PathBuf;
use std::time::Duration;

use super::book_flags::BookFlags;
use crate::cli::compat::{FormatOneFlag, default_counting};
use crate::cli::exit::usage_error;
use crate::cli::flags::{
    DestinationFlags, PgnFlags, RuleFlags, SearchFlags, ShardFlag, StartFlags, StoreFlag,
};
use crate::cli::path_check::{CommandFiles, Overwrite};
use crate::clock::TimeControl;
use crate::engine::{EngineSettings, EngineSpec, SpecError};
use crate::limit::parse_count;
use crate::play::{Counting, MatchConfig, Streak, Variant, Variety};
use crate::stats::Sprt;

/// Play engine games from starts; one engine means self-play
///
/// Every finished game is stored at once, and the same command resumes an interrupted match.
/// Without any limit the time control is 10+0.1. A command line of fastchess or cutechess-cli works
/// as it stands, and is shown in these flags.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 match --engine stockfish --engine ethereal --set antisym --rules extreme\n  \
        fractal960 match --engine ./new --engine ./old --set dfrc --seed 1 --tc 8+0.08 --sprt \
        0,5\n  \
        fractal960 match --start 518/534 --nodes 20k --pairs 50 --vary 8 --vary-each-game\n  \
        fractal960 match -engine cmd=./new -engine cmd=./old -each tc=10+0.1 -rounds 200 -repeat")]
pub(crate) struct MatchArgs {
    /// A player, such as ./new,name=New,option.Hash=64; give it once for each [default: stockfish]
    ///
    /// It is a profile, profile file or program, followed by any of ,name=X ,nodes=N ,depth=D
    /// ,tc=T ,option.Hash=64 ,dir=PATH ,env.NAME=VALUE ,restart=on. With the prefix extreme: the
    /// engine plays through `fractal960 uci`, and so knows the rules in force
    #[arg(long = "engine", value_name = "SPEC", value_parser = parse_player)]
    engines: Vec<EngineSpec>,
    /// Settings for every engine that lacks its own, such as tc=10+0.1,option.Hash=16
    #[arg(long, value_name = "SETTINGS", num_args = 1..)]
    each: Vec<String>,
    /// Play the first engine against each of the others, instead of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// How many colour-reversed pairs of games each pairing plays [default: one for each start]
    #[arg(long, value_name = "N", value_parser = parse_count::<u32>)]
    pairs: Option<u32>,
    /// Stop once the first engine's normalised Elo is shown to be ELO0 or ELO1. Add any of
    /// ,alpha=0.05 ,beta=0.05 ,model=logistic ,unit=game
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Open each pair with N plies drawn from the moves that the first engine thinks nearly best
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=200))]
    vary: Option<u32>,
    /// A move of --vary is at most this many centipawns worse than the best
    #[arg(long, value_name = "CP", default_value = "30", requires = "vary")]
    vary_margin: u32,
    /// Draw an opening for each game instead of each pair; in self-play this doubles the number of
    /// distinct games
    #[arg(long, requires = "vary")]
    vary_each_game: bool,
    /// The variant that engines are told to play [default: standard, unless a start needs chess960]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    variant: Option<Variant>,
    /// Stop after the first game with a forfeit, a clock overrun or an illegal PV, and fail if a
    /// stored game has one
    #[arg(long)]
    strict: bool,
    /// Append all UCI traffic and the engines' stderr to this file, compressed if its name ends in
    /// .gz, .zst or .bz2; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub log: Option<PathBuf>,
    /// Play the match again, even if the store holds it
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    pub store: StoreFlag,
    #[command(flatten)]
    starts: StartFlags,
    #[command(flatten)]
    book: BookFlags,
    /// The time control in seconds: 10+0.1, 40/60 or 1:30+1
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    tc: Option<TimeControl>,
    /// White's time control, whoever has White
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    white_tc: Option<TimeControl>,
    /// Black's time control, whoever has Black
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    black_tc: Option<TimeControl>,
    /// How many milliseconds an engine may overrun its clock without losing
    #[arg(long, value_name = "MS", default_value = "200", help_heading = "Limits")]
    time_margin: u32,
    #[command(flatten, next_help_heading = "Limits")]
    search: SearchFlags,
    #[command(flatten)]
    rules: RuleFlags,
    /// Call a game lost when both engines agree, as in score=600,moves=3. With ,twosided=false
    /// the loser's scores are enough
    #[arg(long, value_name = "WHEN", help_heading = "Adjudication")]
    resign: Option<Streak>,
    /// Call a game drawn when both engines agree, as in score=10,moves=8,after=40
    #[arg(long, value_name = "WHEN", help_heading = "Adjudication")]
    draw: Option<Streak>,
    /// Call a game drawn after N moves by each side
    #[arg(long, value_name = "N", value_parser = parse_count::<u32>, help_heading = "Adjudication")]
    max_moves: Option<u32>,
    /// How moves and scores are counted for --resign, --draw and --max-moves [default: move-number]
    #[arg(long, value_name = "AS", ignore_case = true, help_heading = "Adjudication")]
    counting: Option<Counting>,
    /// End games by the Syzygy tables in this folder, under the standard rules
    #[arg(long, value_name = "DIR", help_heading = "Adjudication")]
    syzygy: Option<PathBuf>,
    /// Use the Syzygy tables only with at most N men on the board
    #[arg(long, value_name = "N", requires = "syzygy", value_parser = parse_count::<usize>, help_heading = "Adjudication")]
    syzygy_men: Option<usize>,
    /// End games of up to four men by the tables that `tablebase build` makes, under any rules
    #[arg(long, help_heading = "Adjudication")]
    tablebase: bool,
    /// Write the games to this file as they end
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub pgn: Option<PathBuf>,
    /// Keep the other games that the file of --pgn holds, before those of this match
    #[arg(long, requires = "pgn", help_heading = "Output")]
    pub pgn_append: bool,
    #[command(flatten)]
    pub pgn_style: PgnFlags,
    /// Add a table by start to the text summary, however many starts there are
    #[arg(long, help_heading = "Output")]
    pub by_start: bool,
    #[command(flatten)]
    pub destination: DestinationFlags,
    #[command(flatten)]
    shard: ShardFlag,
    #[command(flatten)]
    format_one: FormatOneFlag,
}

impl MatchArgs {
    pub(crate) fn list_files(&self, files: &mut CommandFiles) {
        self.destination.list_files(files);
        files.add_output("pgn", self.pgn.as_deref(), Some("pgn"));
        files.add_output("log", self.log.as_deref(), Some("log"));
        self.starts.list_files(files, Overwrite::Never);
        self.store.list_files(files);
        // If `--each` cannot be parsed, the command fails before it writes anything.
        for engine in &self.players().unwrap_or_default() {
            files.add_engine(engine);
        }
    }

    /// Returns the match that the flags describe, and fails if it cannot be played.
    pub(crate) fn config(&self) -> anyhow::Result<MatchConfig> {
        let players = self.players()?;
        let shard = self.shard.shard;
        let as_first_release = self.format_one.applies(shard.is_some(), &self.store.location())?;
        let rules = self.rules.rules()?;
        let starts = self.book.load(&self.starts)?;
        let counting = match self.counting {
            Some(counting) => counting,
            None => default_counting(shard.is_some(), &self.store.location())?,
        };
        let config = MatchConfig {
            variant: self.variant,
            strict: self.strict,
            as_first_release,
            starts_name: self.starts.name(),
            starts_in_set_order: !self.starts.lists_starts(),
            pairs: self.pairs,
            start_order: self.book.order(),
            gauntlet: self.gauntlet,
            seed: self.starts.seed,
            rules,
            limit: self.search.limit(),
            time_control: self.tc,
            white_time: self.white_tc,
            black_time: self.black_tc,
            time_margin: Duration::from_millis(self.time_margin.into()),
            resign: self.resign,
            draw: self.draw,
            max_moves: self.max_moves,
            counting,
            syzygy: self.syzygy.clone(),
            syzygy_men: self.syzygy_men,
            tablebase: self.tablebase,
            variety: self.vary.map(|plies| Variety {
                plies,
                margin: self.vary_margin,
                each_game: self.vary_each_game,
            }),
            sprt: self.sprt,
            fresh: self.fresh,
            shard,
            jobs: self.search.jobs(),
            timeout: self.search.timeout,
            move_events: false,
            front_end: std::env::current_exe().ok(),
            ..MatchConfig::new(players, starts)
        };
        config.check()?;
        Ok(config)
    }

    /// Returns the engines, with the settings of `--each` filled in.
    fn players(&self) -> anyhow::Result<Vec<EngineSpec>> {
        let mut engines = self.engines.clone();
        if engines.is_empty() {
            engines.push(EngineSpec::default());
        }
        if self.each.is_empty() {
            return Ok(engines);
        }
        let each = self.each.join(",");
        let settings: EngineSettings = each
            .parse()
            .map_err(|error| usage_error(format!("--each: {}", with_flag_hint(&each, &error))))?;
        Ok(engines.into_iter().map(|engine| settings.applied_to(engine)).collect())
    }
}

fn parse_player(spec: &str) -> Result<EngineSpec, String> {
    spec.parse().map_err(|error| with_flag_hint(spec, &error))
}

/// Returns the message of an error in the `settings` of an engine, with the flag that takes the
/// place of `timemargin=`.
fn with_flag_hint(settings: &str, error: &SpecError) -> String {
    if settings.contains("timemargin=") {
        format!("{error}; use --time-margin in place of timemargin=")
    } else {
        error.to_string()
    }
}
