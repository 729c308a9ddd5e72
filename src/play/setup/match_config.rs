//! What a user asks of a match.

use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use shakmaty::Position;

use super::{
    Adjudication, Conditions, Counting, NextStart, Plan, Player, StartOrder, Streak, Variety,
};
use crate::clock::TimeControl;
use crate::engine::{EngineSpec, Log, options};
use crate::limit::Limit;
use crate::play::ConfigError;
use crate::rules::Rules;
use crate::shard::{Shard, Unshardable};
use crate::start::{Start, Starts};
use crate::stats::Sprt;
use crate::tablebase::{Material, Tables};

const DEFAULT_TIME_MARGIN: Duration = Duration::from_millis(200);
/// The time control of a player who is given no limit of any kind is 10+0.1.
const DEFAULT_BASE_TIME: Duration = Duration::from_secs(10);
const DEFAULT_INCREMENT: Duration = Duration::from_millis(100);

/// What to play. Begin with [`MatchConfig::new`], and set the fields that should differ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MatchConfig {
    /// The players. A single engine plays itself.
    pub engines: Vec<EngineSpec>,
    /// The starts. Every pairing plays the same ones, with both colours.
    pub starts: Starts,
    /// A name for the starts, which is shown to people.
    pub starts_name: String,
    /// Whether the starts are in the order of a set, where neighbours are much alike.
    pub starts_in_set_order: bool,
    /// The number of pairs of games for each pairing; by default enough to play each start once.
    pub pairs: Option<u32>,
    /// How the match goes through its starts.
    pub start_order: StartOrder,
    /// Whether the first player meets all the others, who do not meet each other.
    pub gauntlet: bool,
    /// The seed that shuffles the starts and draws the varied openings.
    pub seed: Option<u64>,
    /// The rules by which games end.
    pub rules: Rules,
    /// The limit for each move of a player whose spec has neither a limit nor a time control.
    pub limit: Option<Limit>,
    /// The time control of a player whose spec has neither a limit nor a time control. A player
    /// with no limit of any kind gets 10+0.1.
    pub time_control: Option<TimeControl>,
    /// White's time control, whoever has White.
    pub white_time: Option<TimeControl>,
    /// Black's time control, whoever has Black.
    pub black_time: Option<TimeControl>,
    /// How far a clock may be overdrawn; 200 ms by default.
    pub time_margin: Duration,
    /// A side resigns once both engines keep scoring it this far behind, or further.
    pub resign: Option<Streak>,
    /// A game is drawn once both engines keep within this score of zero.
    pub draw: Option<Streak>,
    /// A game is drawn after this many moves by each side.
    pub max_moves: Option<u32>,
    /// How moves and scores are counted for adjudication; by the move number by default.
    pub counting: Counting,
    /// Syzygy tables end only games with at most this many men.
    pub syzygy_men: Option<usize>,
    /// The folders of the Syzygy tables that end games, listed as in `PATH`.
    pub syzygy: Option<PathBuf>,
    /// Whether this crate's own endgame tables end games. Missing tables are built first, which
    /// can take minutes.
    pub tablebase: bool,
    /// The folder of this crate's own tables, if they are not where [`Tables::new`] looks.
    pub tables_folder: Option<PathBuf>,
    /// If set, each pair opens with random moves that are nearly the best.
    pub variety: Option<Variety>,
    /// The match stops once this sequential test is decided.
    pub sprt: Option<Sprt>,
    /// Whether the match is played again even if the store holds it.
    pub fresh: bool,
    /// If set, only this part of the match is played.
    pub shard: Option<Shard>,
    /// How many games are played at once; by default enough to fill the CPUs.
    pub jobs: Option<usize>,
    /// The longest wait for one move under a node or depth limit.
    pub timeout: Option<Duration>,
    /// Whether an event is sent for each move and for the start of each game. Leaving these events
    /// out saves a little time.
    pub move_events: bool,
    /// The `fractal960` program, for players [behind the front end](EngineSpec::with_front_end).
    /// By default it is looked for on `PATH`.
    pub front_end: Option<PathBuf>,
    /// What engines are told that they play. By default it is classical chess, unless a start needs
    /// Chess960 or a spec sets `UCI_Chess960`.
    pub variant: Option<Variant>,
    /// Whether the match stops after the first game in which an engine has an
    /// [incident](crate::play::Incident). Playing it again goes on from there, but always ends in
    /// an error.
    pub strict: bool,
    /// The log of everything that the engines are sent and everything that they write.
    pub log: Option<Log>,
    /// Plays as a match that was begun in store format 1: always as Chess960, from the last
    /// positions of a book, and with numbers after equal names. A stored match of that kind is
    /// resumed in this way in any case. The setting is for those of its shards that have not been
    /// begun.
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
    /// Returns a round robin of `engines` under the standard rules, with a pair of games from each
    /// start.
    pub fn new(engines: impl IntoIterator<Item = EngineSpec>, starts: Starts) -> MatchConfig {
        MatchConfig {
            engines: engines.into_iter().collect(),
            starts,
            starts_name: "chosen starts".into(),
            starts_in_set_order: false,
            pairs: None,
            start_order: StartOrder::default(),
            gauntlet: false,
            seed: None,
            rules: Rules::default(),
            limit: None,
            time_control: None,
            white_time: None,
            black_time: None,
            time_margin: DEFAULT_TIME_MARGIN,
            resign: None,
            draw: None,
            max_moves: None,
            counting: Counting::MoveNumber,
            syzygy_men: None,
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
    /// Fails if the settings do not go together.
    pub fn check(&self) -> Result<(), ConfigError> {
        if self.engines.is_empty()
            || self.starts.is_empty()
            || self.pairs == Some(0)
            || self.start_order.max_starts == Some(0)
        {
            return Err(ConfigError::Empty);
        }
        if self.sprt.is_some() && self.engines.len() != 2 {
            return Err(ConfigError::SprtPlayers);
        }
        if self.resign.is_some_and(|resign| resign.score == 0) {
            return Err(ConfigError::ResignAtZero);
        }
        if self.draw.is_some_and(|draw| draw.one_sided) {
            return Err(ConfigError::OneSidedDraw);
        }
        if self.variety.is_some() && self.start_order.next != NextStart::Round {
            return Err(ConfigError::VarietyWithoutRounds);
        }
        if self.rules.is_extreme() && self.syzygy.is_some() {
            return Err(ConfigError::SyzygyUnderExtreme);
        }
        if self.rules.is_extreme() && self.draw.is_some() {
            return Err(ConfigError::DrawsUnderExtreme);
        }
        if self.variant == Some(Variant::Standard) && self.starts.need_chess960() {
            return Err(ConfigError::NeedsChess960);
        }
        if self.shard.is_some() {
            self.check_shardable()?;
        }
        for spec in &self.engines {
            self.limits(spec)?;
        }
        Ok(())
    }

    /// Checks that the match can be split into shards. A sequential test cannot, since it needs the
    /// results of all games.
    pub fn check_shardable(&self) -> Result<(), Unshardable> {
        if self.sprt.is_some() {
            return Err(Unshardable::Sprt);
        }
        Ok(())
    }

    /// Returns this crate's own endgame tables for the match's rules.
    pub fn tables(&self) -> Tables {
        match &self.tables_folder {
            Some(folder) => Tables::in_folder(folder, self.rules),
            None => Tables::new(self.rules),
        }
    }

    /// Returns the endings that [`Self::tables`] must hold to adjudicate the match's games.
    pub fn endings_needed(&self) -> Vec<Material> {
        if !self.tablebase {
            return Vec::new();
        }
        let needed = self.starts.iter().flat_map(|start| Material::needed_for(&start.position()));
        // There is no need to look at further starts once every ending has come up.
        needed.unique().take(Material::all().len()).collect()
    }

    /// Whether engines are to play classical chess.
    pub(crate) fn is_classical(&self) -> bool {
        match self.variant {
            Some(variant) => variant == Variant::Standard,
            None => !self.engines.iter().any(turns_on_chess960) && !self.starts.need_chess960(),
        }
    }

    /// Returns the plan of the match for these `players`. `syzygy_men` is the most men that its
    /// Syzygy tables cover.
    pub(crate) fn plan(
        &self,
        players: Vec<Player>,
        classical: bool,
        syzygy_men: Option<usize>,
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
                syzygy: syzygy_men,
                tablebase: self.tablebase,
                counting: self.counting_that_matters(),
            },
            variety: self.variety.filter(|variety| variety.plies > 0),
            openings: self.starts.openings_fingerprint(),
            classical,
            start_order: self.start_order,
        };
        let start_count =
            self.start_order.max_starts.unwrap_or(u64::MAX).min(self.starts.len() as u64);
        let rounds_for_all_starts = start_count.div_ceil(conditions.starts_in_round());
        Plan {
            conditions,
            starts_name: self.starts_name.clone(),
            pairs: self.pairs.map_or(rounds_for_all_starts, u64::from),
            sprt: self.sprt,
            start_count: Some(start_count),
            fresh: self.fresh,
            as_first_release: false,
        }
    }

    /// Returns the way of counting for the match's conditions. Where it cannot change a game it is
    /// left at its default, so that it does not make another match.
    fn counting_that_matters(&self) -> Counting {
        let matters = if self.counting == Counting::MoveNumber {
            [self.resign, self.draw].iter().flatten().any(|streak| streak.after > 0)
                && self.starts.iter().any(|start| begins_after_first_ply(&start))
        } else {
            self.resign.is_some() || self.draw.is_some() || self.max_moves.is_some()
        };
        if matters { self.counting } else { Counting::default() }
    }

    /// Returns a player's limit and time control. If its spec has either, the player gets neither
    /// the limit nor the time control of the match.
    pub(super) fn limits(
        &self,
        spec: &EngineSpec,
    ) -> Result<(Option<Limit>, Option<TimeControl>), ConfigError> {
        if spec.limit.is_some() || spec.time_control.is_some() {
            return Ok((spec.limit, spec.time_control));
        }
        if self.limit.is_some() || self.time_control.is_some() {
            return Ok((self.limit, self.time_control));
        }
        match (self.white_time, self.black_time) {
            (Some(_), Some(_)) => Ok((None, None)),
            (None, None) => {
                Ok((None, Some(TimeControl::new(DEFAULT_BASE_TIME, DEFAULT_INCREMENT))))
            }
            _ => Err(ConfigError::OneColourTimed),
        }
    }
}

/// Whether a game from `start` is set up at a later ply than White's first move.
fn begins_after_first_ply(start: &Start) -> bool {
    let (origin, _) = start.origin_and_moves();
    // Two back ranks always have White to make move 1, and need not be set up to know that.
    if origin.ranks().is_some() {
        return false;
    }
    let position = origin.position();
    position.turn().is_black() || position.fullmoves().get() > 1
}

/// Whether `spec` sets the option `UCI_Chess960` to true.
fn turns_on_chess960(spec: &EngineSpec) -> bool {
    spec.options.iter().any(|(name, value)| {
        name.trim().eq_ignore_ascii_case(options::CHESS960)
            && value.trim().eq_ignore_ascii_case("true")
    })
}
