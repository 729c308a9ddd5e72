//! The flags of `match`.

use std::path::PathBuf;
use std::time::Duration;

use super::flags::{OutputFlags, RuleFlags, SearchFlags, ShardFlag, StartFlags, StoreFlag};
use crate::clock::TimeControl;
use crate::engine::EngineSpec;
use crate::limit::parse_count;
use crate::play::{MatchConfig, Streak, Variety};
use crate::stats::Sprt;

/// Play engine games from starts; one engine means self-play
///
/// Every finished game is stored at once, and the same command resumes an interrupted match.
/// Without any limit the time control is 10+0.1.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fractal960 match --engine stockfish --engine ethereal --set antisym --rules extreme\n  fractal960 match --engine ./new --engine ./old --set dfrc --seed 1 --tc 8+0.08 --sprt 0,5\n  fractal960 match --start 518/534 --nodes 20k --pairs 50 --vary 8 --vary-each-game"
)]
pub(super) struct Args {
    /// A player: a profile, profile file or program, then any of ,name=X ,nodes=N ,depth=D ,tc=T
    /// ,option.Hash=64. With extreme: in front, it plays through `fractal960 uci` and knows the
    /// rules in force [default: stockfish]
    #[arg(long = "engine", value_name = "SPEC")]
    engines: Vec<EngineSpec>,
    /// The first engine meets each of the others, instead of all meeting all
    #[arg(long)]
    gauntlet: bool,
    /// Colour-reversed pairs of games for each pairing [default: one for each start]
    #[arg(long, value_name = "N", value_parser = parse_count::<u32>)]
    pairs: Option<u32>,
    /// Stop once the first engine's normalised Elo is shown to be ELO0 or ELO1, at 5% risk each way
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Open each pair with N plies drawn from the moves that the first engine thinks nearly best
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=200))]
    vary: Option<u32>,
    /// How many centipawns short of the best such a move may be
    #[arg(long, value_name = "CP", default_value = "30", requires = "vary")]
    vary_margin: u32,
    /// Draw an opening for each game, not each pair: in self-play that doubles the distinct games
    #[arg(long, requires = "vary")]
    vary_each_game: bool,
    /// Play the match again, although the store holds it
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    pub store: StoreFlag,
    #[command(flatten)]
    starts: StartFlags,
    /// The time control in seconds: 10+0.1, 40/60 or 1:30+1
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    tc: Option<TimeControl>,
    /// White's time control, whoever has White
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    white_tc: Option<TimeControl>,
    /// Black's time control, whoever has Black
    #[arg(long, value_name = "TC", help_heading = "Limits")]
    black_tc: Option<TimeControl>,
    /// Milliseconds by which a clock may be overdrawn
    #[arg(long, value_name = "MS", default_value = "200", help_heading = "Limits")]
    time_margin: u32,
    #[command(flatten, next_help_heading = "Limits")]
    search: SearchFlags,
    #[command(flatten)]
    rules: RuleFlags,
    /// Give a game up when both engines agree: score=600,moves=3
    #[arg(long, value_name = "WHEN", help_heading = "Adjudication")]
    resign: Option<Streak>,
    /// Call a game drawn when both engines agree: score=10,moves=8,after=40
    #[arg(long, value_name = "WHEN", help_heading = "Adjudication")]
    draw: Option<Streak>,
    /// Call a game drawn after N moves by each side
    #[arg(long, value_name = "N", value_parser = parse_count::<u32>, help_heading = "Adjudication")]
    max_moves: Option<u32>,
    /// End games by the Syzygy tables in this folder, under the standard rules
    #[arg(long, value_name = "DIR", help_heading = "Adjudication")]
    syzygy: Option<PathBuf>,
    /// End games of up to four men by the tables that `tablebase build` makes, under any rules
    #[arg(long, help_heading = "Adjudication")]
    tablebase: bool,
    /// Write the games to this file, in schedule order
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub pgn: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    shard: ShardFlag,
}

impl Args {
    /// The match that the flags describe, checked.
    pub(super) fn config(&self) -> anyhow::Result<MatchConfig> {
        let engines = if self.engines.is_empty() {
            vec![EngineSpec::default()]
        } else {
            self.engines.clone()
        };
        let config = MatchConfig {
            starts_name: self.starts.name(),
            starts_in_set_order: !self.starts.lists_starts(),
            pairs: self.pairs,
            gauntlet: self.gauntlet,
            seed: self.starts.seed,
            rules: self.rules.rules()?,
            limit: self.search.limit(),
            time_control: self.tc,
            white_time: self.white_tc,
            black_time: self.black_tc,
            time_margin: Duration::from_millis(self.time_margin.into()),
            resign: self.resign,
            draw: self.draw,
            max_moves: self.max_moves,
            syzygy: self.syzygy.clone(),
            tablebase: self.tablebase,
            variety: self.vary.map(|plies| Variety {
                plies,
                margin: self.vary_margin,
                each_game: self.vary_each_game,
            }),
            sprt: self.sprt,
            fresh: self.fresh,
            shard: self.shard.shard,
            jobs: self.search.jobs.map(usize::from),
            timeout: self.search.timeout,
            move_events: false,
            front_end: std::env::current_exe().ok(),
            ..MatchConfig::new(engines, self.starts.load_some()?)
        };
        config.check()?;
        Ok(config)
    }
}
