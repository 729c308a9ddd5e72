//! What a user asks of a match.

use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;

use super::{Adjudication, Conditions, ConfigError, Plan, Player, Streak, Variety};
use crate::clock::TimeControl;
use crate::engine::{EngineSpec, Log, options};
use crate::limit::Limit;
use crate::rules::Rules;
use crate::shard::{Shard, Unshardable};
use crate::start::Starts;
use crate::stats::Sprt;
use crate::tablebase::{Material, Tables};

/// What to play. Begin with [`MatchConfig::new`], and set the fields that should differ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MatchConfig {
    /// The players. One alone plays itself.
    pub engines: Vec<EngineSpec>,
    /// The starts. Every pairing plays the same ones, with both colours.
    pub starts: Starts,
    /// A name for them, for people.
    pub starts_name: String,
    /// Whether they are in the order of a set, where neighbours are much alike.
    pub starts_in_set_order: bool,
    /// Pairs of games for each pairing; by default one for each start.
    pub pairs: Option<u32>,
    /// Only the first player meets the others.
    pub gauntlet: bool,
    /// Shuffles the starts, and draws the varied openings.
    pub seed: Option<u64>,
    /// How games end.
    pub rules: Rules,
    /// The limit for each move of a player whose spec has neither a limit nor a time control.
    pub limit: Option<Limit>,
    /// The time control of such a player. With no limit of any kind it is 10+0.1.
    pub time_control: Option<TimeControl>,
    /// White's time control, whoever has White.
    pub white_time: Option<TimeControl>,
    /// Black's time control, whoever has Black.
    pub black_time: Option<TimeControl>,
    /// How far a clock may be overdrawn; 200 ms by default.
    pub time_margin: Duration,
    /// Gives a game up when both engines keep to this score or beyond.
    pub resign: Option<Streak>,
    /// Calls a game drawn when both engines keep within this score.
    pub draw: Option<Streak>,
    /// Calls a game drawn after this many moves by each side.
    pub max_moves: Option<u32>,
    /// Ends games by the Syzygy tables in these folders, listed as in `PATH`.
    pub syzygy: Option<PathBuf>,
    /// Ends games by our own tables. Those that are lacking are built first, which can take
    /// minutes.
    pub tablebase: bool,
    /// Where those are kept, if not where [`Tables::new`] looks.
    pub tables_folder: Option<PathBuf>,
    /// Opens each pair with random moves that are nearly the best.
    pub variety: Option<Variety>,
    /// Stops once this test is decided.
    pub sprt: Option<Sprt>,
    /// Plays the match again, although the store holds it.
    pub fresh: bool,
    /// Plays only this part of it.
    pub shard: Option<Shard>,
    /// How many games are played at once; by default enough to fill the CPUs.
    pub jobs: Option<usize>,
    /// The longest wait for one move under a node or depth limit.
    pub timeout: Option<Duration>,
    /// Whether there are events for moves and for the start of games. Leaving them out saves a
    /// little time.
    pub move_events: bool,
    /// The `fractal960` program, for players [behind the front end](EngineSpec::with_front_end).
    /// By default it is looked for on `PATH`.
    pub front_end: Option<PathBuf>,
    /// What engines are told that they play. By default it is classical chess, unless a start needs
    /// Chess960 or a spec sets `UCI_Chess960`.
    pub variant: Option<Variant>,
    /// Ends the match with the first game in which an engine has an [incident](super::Incident).
    pub strict: bool,
    /// Takes all that engines are sent and write.
    pub log: Option<Log>,
    /// Plays as release 0.1.0 did: always Chess960, from the last positions of a book, and with
    /// numbers after equal names. A match that it stored is resumed so in any case, so this is for
    /// the shards that one of its jobs still lacks.
    pub as_first_release: bool,
}

/// What engines are told that they play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Variant {
    /// Classical chess, where castling is e1g1
    #[cfg_attr(feature = "cli", value(alias = "classical"))]
    Standard,
    /// UCI_Chess960 is on, and castling is e1h1
    #[cfg_attr(feature = "cli", value(alias = "fischerandom"))]
    Chess960,
}

impl MatchConfig {
    /// A round robin of `engines` under the standard rules, with a pair of games from each start.
    pub fn new(engines: impl IntoIterator<Item = EngineSpec>, starts: Starts) -> MatchConfig {
        MatchConfig {
            engines: engines.into_iter().collect(),
            starts,
            starts_name: "chosen starts".into(),
            starts_in_set_order: false,
            pairs: None,
            gauntlet: false,
            seed: None,
            rules: Rules::default(),
            limit: None,
            time_control: None,
            white_time: None,
            black_time: None,
            time_margin: Duration::from_millis(200),
            resign: None,
            draw: None,
            max_moves: None,
            syzygy: None,
            tablebase: false,
            tables_folder: None,
            variety: None,
            sprt: None,
            fresh: false,
            shard: None,
            jobs: None,
            timeout: None,
            move_events: true,
            front_end: None,
            variant: None,
            strict: false,
            log: None,
            as_first_release: false,
        }
    }

    /// Checks all that can be checked without starting an engine.
    ///
    /// # Errors
    ///
    /// If its parts do not go together.
    pub fn check(&self) -> Result<(), ConfigError> {
        let is_extreme = self.rules.is_extreme();
        let faults = [
            (
                self.engines.is_empty() || self.starts.is_empty() || self.pairs == Some(0),
                ConfigError::Empty,
            ),
            (self.sprt.is_some() && self.engines.len() != 2, ConfigError::SprtPlayers),
            (self.resign.is_some_and(|resign| resign.score == 0), ConfigError::ResignAtZero),
            (is_extreme && self.syzygy.is_some(), ConfigError::SyzygyUnderExtreme),
            (is_extreme && self.draw.is_some(), ConfigError::DrawsUnderExtreme),
            (
                self.variant == Some(Variant::Standard) && self.starts.need_chess960(),
                ConfigError::NeedsChess960,
            ),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|&(applies, _)| applies) {
            return Err(fault);
        }
        if self.shard.is_some() {
            self.check_shardable()?;
        }
        self.engines.iter().try_for_each(|spec| self.limits(spec).map(drop))
    }

    /// Refuses what a shard of a job cannot do.
    pub fn check_shardable(&self) -> Result<(), Unshardable> {
        self.sprt.map_or(Ok(()), |_| Err(Unshardable::Sprt))
    }

    /// Our own tables for its rules.
    pub fn tables(&self) -> Tables {
        self.tables_folder
            .as_ref()
            .map_or_else(|| Tables::new(self.rules), |folder| Tables::in_folder(folder, self.rules))
    }

    /// The endings that those must hold for its adjudication.
    pub fn endings_needed(&self) -> Vec<Material> {
        if !self.tablebase {
            return Vec::new();
        }
        let needed = self.starts.iter().flat_map(|start| Material::needed_for(&start.position()));
        needed.unique().take(Material::all().len()).collect()
    }

    /// Whether engines are to play classical chess.
    pub(super) fn is_classical(&self) -> bool {
        let turns_on = |(name, value): &(String, String)| {
            name.trim().eq_ignore_ascii_case(options::CHESS960)
                && value.trim().eq_ignore_ascii_case("true")
        };
        match self.variant {
            Some(variant) => variant == Variant::Standard,
            None => {
                !self.engines.iter().flat_map(|spec| &spec.options).any(turns_on)
                    && !self.starts.need_chess960()
            }
        }
    }

    /// Its plan for these `players`. `syzygy` is the most men that those tables cover.
    pub(super) fn plan(
        &self,
        players: Vec<Player>,
        classical: bool,
        syzygy: Option<usize>,
    ) -> Plan {
        let conditions = Conditions {
            gauntlet: self.gauntlet && players.len() > 2,
            players,
            starts: self.starts.fingerprint(),
            seed: self.seed,
            rules: self.rules,
            white_time: self.white_time,
            black_time: self.black_time,
            margin: self.time_margin.as_millis().min(u32::MAX.into()) as u64,
            adjudication: Adjudication {
                resign: self.resign,
                draw: self.draw,
                max_moves: self.max_moves,
                syzygy,
                tablebase: self.tablebase,
            },
            variety: self.variety.filter(|variety| variety.plies > 0),
            openings: self.starts.openings_fingerprint(),
            classical,
        };
        let start_count = self.starts.len() as u64;
        Plan {
            conditions,
            starts_name: self.starts_name.clone(),
            pairs: self.pairs.map_or(start_count, u64::from),
            sprt: self.sprt,
            start_count: Some(start_count),
            fresh: self.fresh,
            as_first_release: false,
        }
    }

    /// A player's limit and time control. Those of its spec replace all the match's.
    pub(super) fn limits(
        &self,
        spec: &EngineSpec,
    ) -> Result<(Option<Limit>, Option<TimeControl>), ConfigError> {
        let named = [(spec.limit, spec.time_control), (self.limit, self.time_control)];
        match (
            named.into_iter().find(|&limits| limits != (None, None)),
            self.white_time,
            self.black_time,
        ) {
            (Some(limits), ..) => Ok(limits),
            (None, Some(_), Some(_)) => Ok((None, None)),
            (None, None, None) => Ok((
                None,
                Some(TimeControl::new(Duration::from_secs(10), Duration::from_millis(100))),
            )),
            (None, ..) => Err(ConfigError::OneColourTimed),
        }
    }
}
