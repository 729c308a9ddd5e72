//! Adds advice to the library's errors and warnings.
//!
//! The library knows nothing of the command line, so its messages name no flag. This module appends
//! the flags and commands that would help, and decides which errors are usage errors.

use crate::cluster::{ClusterError, MergeError, Unshardable};
use crate::compare::CompareError;
use crate::cost::EstimateError;
use crate::draw::DrawError;
use crate::engine::{EngineError, Remedy};
use crate::evaluate::{EvaluateError, SourceError};
use crate::formats::{KeepError, ReadError};
use crate::handout::HandoutError;
use crate::play::{ConfigError, MatchWarning, PlayError};
use crate::report::ReportError;
use crate::store::{StoreError, StoreErrorKind};
use crate::tablebase::TableError;

/// An error of the library that the command line can say more about.
pub(super) trait Advisable: std::error::Error {
    /// Returns the error's message, with the flags or commands that would help.
    fn with_advice(&self) -> String {
        self.to_string()
    }

    /// Returns whether the call cannot work as it was typed.
    fn is_usage_error(&self) -> bool {
        false
    }
}

/// Returns the library's error inside `error`, if it is of a type that has advice.
pub(super) fn find(error: &anyhow::Error) -> Option<&dyn Advisable> {
    downcast::<ClusterError>(error)
        .or(downcast::<CompareError>(error))
        .or(downcast::<ConfigError>(error))
        .or(downcast::<DrawError>(error))
        .or(downcast::<EngineError>(error))
        .or(downcast::<EstimateError>(error))
        .or(downcast::<EvaluateError>(error))
        .or(downcast::<HandoutError>(error))
        .or(downcast::<KeepError>(error))
        .or(downcast::<MergeError>(error))
        .or(downcast::<PlayError>(error))
        .or(downcast::<ReadError>(error))
        .or(downcast::<ReportError>(error))
        .or(downcast::<SourceError>(error))
        .or(downcast::<StoreError>(error))
        .or(downcast::<TableError>(error))
        .or(downcast::<Unshardable>(error))
}

fn downcast<E: Advisable + Send + Sync + 'static>(error: &anyhow::Error) -> Option<&dyn Advisable> {
    Some(error.downcast_ref::<E>()?)
}

/// The advice for a run or match that the store lacks.
pub(super) const SEE_RUNS: &str = "`fractal960 runs` lists what the store holds";

impl Advisable for EngineError {
    fn with_advice(&self) -> String {
        match self {
            EngineError::NotFound(name) if name == "stockfish" => format!(
                "{self}. Download Stockfish from https://stockfishchess.org/download/ and unpack it \
                 beside fractal960{}, or give an engine's path with --engine",
                own_folder_in_words()
            ),
            EngineError::NotFound(_) => format!(
                "{self}; give its path with --engine. `fractal960 engines` lists the engines that \
                 are found"
            ),
            _ => with_remedy_in_flags(self),
        }
    }
}

fn own_folder_in_words() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    program.parent().map(|folder| format!(", into {}", folder.display())).unwrap_or_default()
}

/// Returns the error's message, with any remedy at its end restated in terms of flags.
///
/// This is the only place where the command line takes a message apart. It has to, because the
/// public variant `Unsuitable(String)` has no field for the remedy, and carries it as the end of
/// its text.
fn with_remedy_in_flags(error: &EngineError) -> String {
    let message = error.to_string();
    if let Some(remedy) = error.remedy()
        && let Some(flags) = remedy_in_flags(remedy)
        && let Some(cause) = message.strip_suffix(&remedy.to_string())
    {
        return format!("{cause}{flags}");
    }
    message
}

/// Returns a remedy in terms of flags, or `None` if the library's own words need no change.
fn remedy_in_flags(remedy: Remedy) -> Option<&'static str> {
    match remedy {
        Remedy::AvoidNodeLimit => Some("try --depth or --movetime"),
        Remedy::AvoidDepthLimit => Some("try --nodes or --movetime"),
        Remedy::AvoidChess960 => {
            Some("use another engine, --no-castling, or a set such as chess324 or antisym")
        }
        Remedy::MeasureErrors => Some("measure the errors with --pilot 30 or more"),
        Remedy::SearchLines => Some(
            "`fractal960 eval --lines N` searches for first moves, and the atlas has five for \
             each start of chess960 and antisym",
        ),
        Remedy::BandInPawns => None,
    }
}

impl Advisable for ReadError {
    fn with_advice(&self) -> String {
        if self.needs_column() {
            format!("{self}; choose a column with --column NAME")
        } else if self.is_skippable() {
            format!("{self}; --skip-invalid goes on without such rows of --from")
        } else {
            self.to_string()
        }
    }
}

impl Advisable for KeepError {
    fn with_advice(&self) -> String {
        match self {
            KeepError::Unsuitable { .. } | KeepError::Format { .. } => {
                format!("{self}; for the starts alone, write to another file without --keep-input")
            }
            KeepError::Changed(_) => {
                format!("{self}; run the same command again, which repeats no finished search")
            }
            _ => self.to_string(),
        }
    }

    fn is_usage_error(&self) -> bool {
        matches!(self, KeepError::Format { .. })
    }
}

impl Advisable for StoreError {
    fn with_advice(&self) -> String {
        match self.kind() {
            StoreErrorKind::Foreign | StoreErrorKind::NoDataFolder => {
                format!("{self}; name another file with --db")
            }
            StoreErrorKind::Newer(_) | StoreErrorKind::Damaged(_) => {
                format!("{self}, or name another file with --db")
            }
            StoreErrorKind::ReadOnly => {
                format!(
                    "{self}; add --stored to only read the store, or name another file with --db"
                )
            }
            _ => self.to_string(),
        }
    }
}

impl Advisable for EvaluateError {
    fn with_advice(&self) -> String {
        match self {
            EvaluateError::Engine(error) => error.with_advice(),
            EvaluateError::Store(error) => error.with_advice(),
        }
    }
}

impl Advisable for SourceError {
    fn with_advice(&self) -> String {
        match self {
            SourceError::Engine(error) => error.with_advice(),
            SourceError::Store(error) => error.with_advice(),
            SourceError::NoSuchRun(_) | SourceError::NotStored => format!("{self}; {SEE_RUNS}"),
            SourceError::OtherLimit { .. } => {
                format!(
                    "{self}; give one of those limits, or evaluate the starts first. `fractal960 \
                     runs` lists all runs"
                )
            }
            SourceError::NotInAtlas | SourceError::TimeControl => self.to_string(),
        }
    }

    fn is_usage_error(&self) -> bool {
        matches!(self, SourceError::TimeControl)
    }
}

impl Advisable for EstimateError {
    fn with_advice(&self) -> String {
        match self {
            EstimateError::Source(error) => error.with_advice(),
            EstimateError::Evaluate(error) => error.with_advice(),
            _ => self.to_string(),
        }
    }

    fn is_usage_error(&self) -> bool {
        matches!(self, EstimateError::Source(error) if error.is_usage_error())
    }
}

impl Advisable for ReportError {
    fn with_advice(&self) -> String {
        match self {
            ReportError::Source(error) => error.with_advice(),
            ReportError::Evaluate(error) => error.with_advice(),
            ReportError::Store(error) => error.with_advice(),
            ReportError::NoSuchMatch(_) => format!("{self}; {SEE_RUNS}"),
            ReportError::NothingKnown => {
                format!("{self}; run `fractal960 eval` on the starts first")
            }
        }
    }
}

impl Advisable for CompareError {
    fn with_advice(&self) -> String {
        match self {
            CompareError::Source(error) => error.with_advice(),
            CompareError::Store(error) => error.with_advice(),
            CompareError::NothingInCommon => format!("{self}; `fractal960 runs` lists the runs"),
            CompareError::NoWinChances(_) => self.to_string(),
        }
    }
}

impl Advisable for Unshardable {
    fn with_advice(&self) -> String {
        const AFTER_MERGE: &str = "add the flag when you read the merged store";
        let (flags, advice) = match self {
            Unshardable::Sprt => ("--sprt", "give --pairs instead"),
            Unshardable::Count => ("--count", AFTER_MERGE),
            Unshardable::Confidence => ("--confidence", AFTER_MERGE),
            Unshardable::Pilot => ("--pilot", AFTER_MERGE),
            Unshardable::NoSearch => {
                ("--atlas, --stored or --run", "run the command without shards")
            }
        };
        format!("{flags} cannot be sharded: {self}; {advice}")
    }

    fn is_usage_error(&self) -> bool {
        true
    }
}

impl Advisable for ConfigError {
    fn with_advice(&self) -> String {
        match self {
            ConfigError::Unshardable(error) => error.with_advice(),
            ConfigError::SprtPlayers => format!("{self}; with --sprt, give --engine exactly twice"),
            ConfigError::SyzygyUnderExtreme => {
                format!("{self}; under the Extreme rules use --tablebase")
            }
            ConfigError::DrawsUnderExtreme => {
                format!("{self}, so --draw would be wrong; use --max-moves or --tablebase")
            }
            ConfigError::OneColourTimed => format!("{self}; give both --white-tc and --black-tc"),
            ConfigError::NeedsChess960 => format!("{self}; leave out --variant"),
            ConfigError::OneSidedDraw => format!("{self}; leave twosided out of --draw"),
            ConfigError::VarietyWithoutRounds => {
                format!("{self}; leave out --next-start or --vary")
            }
            ConfigError::Empty | ConfigError::ResignAtZero => self.to_string(),
        }
    }

    fn is_usage_error(&self) -> bool {
        true
    }
}

impl Advisable for PlayError {
    fn with_advice(&self) -> String {
        match self {
            PlayError::Config(error) => error.with_advice(),
            PlayError::Engine(error) => error.with_advice(),
            PlayError::Store(error) => error.with_advice(),
            PlayError::Tables(error) => error.with_advice(),
            PlayError::Thread(_) => format!("{self}; lower -j"),
            PlayError::Strict(_) => format!(
                "{self}. The same command plays any games that are left, and then fails again; \
                 --fresh begins anew"
            ),
            PlayError::Syzygy(..) | PlayError::NoMultiPv(_) | PlayError::Log(_) => self.to_string(),
        }
    }

    fn is_usage_error(&self) -> bool {
        matches!(self, PlayError::Config(_))
    }
}

impl Advisable for TableError {
    fn with_advice(&self) -> String {
        match self {
            TableError::Missing(_) => format!("{self}; run `fractal960 tablebase build`"),
            _ => self.to_string(),
        }
    }

    fn is_usage_error(&self) -> bool {
        matches!(self, TableError::NotCovered)
    }
}

impl Advisable for DrawError {
    fn is_usage_error(&self) -> bool {
        true
    }
}

impl Advisable for HandoutError {
    fn with_advice(&self) -> String {
        let advice = match self {
            HandoutError::TooMany(_) => "; choose fewer with `fractal960 draw` or --sample",
            HandoutError::NoSuchRound(_) => "; `fractal960 draw --rounds N` makes a schedule",
            HandoutError::NoBeacon => "; name the beacon with --beacon",
            HandoutError::NoPool => "; give the drawn starts with --from, and the pool with --pool",
            HandoutError::OtherPool(_) => {
                "; --pool takes what `draw --commit` writes with the draw's filters and \
                 --no-castling"
            }
            _ => "",
        };
        format!("{self}{advice}")
    }

    fn is_usage_error(&self) -> bool {
        true
    }
}

impl Advisable for MergeError {
    fn with_advice(&self) -> String {
        match self {
            MergeError::Store(error) => error.with_advice(),
            MergeError::Gaps(gaps) => {
                let mut message = String::from("nothing was merged.");
                if gaps.len() > 1 {
                    message += " Shards that ran with another engine, other settings or other \
                        starts count as another job.";
                }
                message += " Run these shards again, or add --partial:";
                // The gaps come last, since `slurm status` shows the last line of a log.
                format!("{message}\n  {}", itertools::join(gaps, "\n  "))
            }
            _ => self.to_string(),
        }
    }
}

impl Advisable for ClusterError {
    fn with_advice(&self) -> String {
        match self {
            ClusterError::Occupied(_) => format!("{self}; use `slurm resume`, or another --dir"),
            ClusterError::NoJob(..) => format!("{self}; name the --dir of a submitted job"),
            ClusterError::ShardCount => format!("{self}; give --shards a number in that range"),
            _ => self.to_string(),
        }
    }

    fn is_usage_error(&self) -> bool {
        matches!(self, ClusterError::ReservedOption(_) | ClusterError::ShardCount)
    }
}

/// Returns the line for a match's warning, with the flags that would help. `is_varied` tells
/// whether `--vary` was given.
pub(super) fn describe_match_warning(warning: &MatchWarning, is_varied: bool) -> String {
    match warning {
        MatchWarning::Engine(_) => format!("warning: {warning}"),
        MatchWarning::NewMatch { .. } | MatchWarning::AsFirstRelease => format!("note: {warning}"),
        MatchWarning::CountsFromStart => format!("note: {warning}; --fresh begins it anew"),
        MatchWarning::CopiedPairs(_) => format!("warning: {warning}; add --vary 8"),
        MatchWarning::CopiedGames if is_varied => {
            format!("warning: {warning}; add --vary-each-game")
        }
        MatchWarning::CopiedGames => format!("warning: {warning}; add --vary 8 --vary-each-game"),
        MatchWarning::UnshuffledStarts(_) => {
            format!("note: {warning}; --seed 1 takes the starts in random order")
        }
        MatchWarning::MissingTables => {
            format!("note: {warning}; `fractal960 tablebase build` builds them")
        }
    }
}
