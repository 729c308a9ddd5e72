//! The library's errors in the command line's own terms: its flags and commands.

use crate::cluster::{ClusterError, MergeError, Unshardable};
use crate::compare::CompareError;
use crate::cost::EstimateError;
use crate::draw::DrawError;
use crate::engine::{EngineError, Remedy};
use crate::evaluate::{EvaluateError, SourceError};
use crate::formats::ReadError;
use crate::handout::HandoutError;
use crate::play::{ConfigError, PlayError};
use crate::report::ReportError;
use crate::store::{StoreError, StoreErrorKind};
use crate::tablebase::TableError;

/// An error that the command line can say more about.
pub(super) trait Advice: std::error::Error {
    /// Its message, with the flags or commands that would help.
    fn advise(&self) -> String {
        self.to_string()
    }

    /// Whether the call cannot work as it was typed.
    fn is_wrong_call(&self) -> bool {
        false
    }
}

/// The advice for any error of the library's.
pub(super) fn find(error: &anyhow::Error) -> Option<&dyn Advice> {
    macro_rules! first_of {
        ($($type:ty),*) => {
            None$(.or(error.downcast_ref::<$type>().map(|error| error as &dyn Advice)))*
        };
    }
    first_of!(
        ClusterError,
        CompareError,
        ConfigError,
        DrawError,
        EngineError,
        EstimateError,
        EvaluateError,
        HandoutError,
        MergeError,
        PlayError,
        ReadError,
        ReportError,
        SourceError,
        StoreError,
        TableError,
        Unshardable
    )
}

const LISTS_RUNS: &str = "`fractal960 runs` lists what it has";

fn in_flags(remedy: Remedy) -> String {
    match remedy {
        Remedy::AvoidNodeLimit => "try --depth or --movetime".into(),
        Remedy::AvoidDepthLimit => "try --nodes or --movetime".into(),
        Remedy::AvoidChess960 => {
            "use another engine, --no-castling, or a set such as chess324 or antisym".into()
        }
        Remedy::MeasureErrors => "measure them with --pilot 30 or more".into(),
        Remedy::SearchLines => "`fractal960 eval --lines N` searches them, and the atlas has five \
                                for chess960 and antisym"
            .into(),
        remedy => remedy.to_string(),
    }
}

impl Advice for EngineError {
    fn advise(&self) -> String {
        match (self, self.remedy()) {
            (EngineError::NotFound(_), _) => format!(
                "{self}; install it (engines/install.sh installs Stockfish), or give its path with --engine. \
                 `fractal960 engines` lists what is found"
            ),
            (_, Some(remedy)) => self.to_string().replace(&remedy.to_string(), &in_flags(remedy)),
            (_, None) => self.to_string(),
        }
    }
}

impl Advice for ReadError {
    fn advise(&self) -> String {
        let advice = if self.needs_column() { "; choose with --column NAME" } else { "" };
        format!("{self}{advice}")
    }
}

impl Advice for StoreError {
    fn advise(&self) -> String {
        match self.kind() {
            StoreErrorKind::Foreign | StoreErrorKind::NoDataFolder => {
                format!("{self}; name another file with --db")
            }
            StoreErrorKind::Newer(_) | StoreErrorKind::Damaged(_) => {
                format!("{self}, or name another file with --db")
            }
            StoreErrorKind::ReadOnly => {
                format!("{self}; --stored only reads it, and --db names another")
            }
            _ => self.to_string(),
        }
    }
}

impl Advice for EvaluateError {
    fn advise(&self) -> String {
        match self {
            EvaluateError::Engine(error) => error.advise(),
            EvaluateError::Store(error) => error.advise(),
        }
    }
}

impl Advice for SourceError {
    fn advise(&self) -> String {
        match self {
            SourceError::Engine(error) => error.advise(),
            SourceError::Store(error) => error.advise(),
            SourceError::NoSuchRun(_) | SourceError::NotStored => format!("{self}; {LISTS_RUNS}"),
            SourceError::OtherLimit { .. } => {
                format!(
                    "{self}; name one of those, or evaluate them first. `fractal960 runs` lists all runs"
                )
            }
            SourceError::NotInAtlas | SourceError::TimeControl => self.to_string(),
        }
    }

    fn is_wrong_call(&self) -> bool {
        matches!(self, SourceError::TimeControl)
    }
}

impl Advice for EstimateError {
    fn advise(&self) -> String {
        match self {
            EstimateError::Source(error) => error.advise(),
            EstimateError::Evaluate(error) => error.advise(),
            _ => self.to_string(),
        }
    }

    fn is_wrong_call(&self) -> bool {
        matches!(self, EstimateError::Source(error) if error.is_wrong_call())
    }
}

impl Advice for ReportError {
    fn advise(&self) -> String {
        match self {
            ReportError::Source(error) => error.advise(),
            ReportError::Evaluate(error) => error.advise(),
            ReportError::Store(error) => error.advise(),
            ReportError::NoSuchMatch(_) => format!("{self}; {LISTS_RUNS}"),
            ReportError::NothingKnown => format!("{self}; run `fractal960 eval` on them first"),
        }
    }
}

impl Advice for CompareError {
    fn advise(&self) -> String {
        match self {
            CompareError::Source(error) => error.advise(),
            CompareError::Store(error) => error.advise(),
            CompareError::NothingInCommon => format!("{self}; `fractal960 runs` lists the runs"),
            CompareError::NoWinChances(_) => self.to_string(),
        }
    }
}

impl Advice for Unshardable {
    fn advise(&self) -> String {
        const LATER: &str = "add it when you read the merged store";
        let (flags, advice) = match self {
            Unshardable::Sprt => ("--sprt", "give --pairs instead"),
            Unshardable::Count => ("--count", LATER),
            Unshardable::Confidence => ("--confidence", LATER),
            Unshardable::Pilot => ("--pilot", LATER),
            Unshardable::NoSearch => ("--atlas, --stored or --run", "use it on its own"),
        };
        format!("{flags} cannot be sharded: {self}; {advice}")
    }

    fn is_wrong_call(&self) -> bool {
        true
    }
}

impl Advice for ConfigError {
    fn advise(&self) -> String {
        match self {
            ConfigError::Unshardable(error) => error.advise(),
            ConfigError::SprtPlayers => format!("{self}; with --sprt, give --engine exactly twice"),
            ConfigError::SyzygyUnderExtreme => {
                format!("{self}; under the Extreme rules use --tablebase")
            }
            ConfigError::DrawsUnderExtreme => {
                format!("{self}, so --draw would be wrong; use --max-moves or --tablebase")
            }
            ConfigError::OneColourTimed => format!("{self}; give both --white-tc and --black-tc"),
            ConfigError::NeedsChess960 => format!("{self}; leave out --variant"),
            ConfigError::Empty | ConfigError::ResignAtZero => self.to_string(),
        }
    }

    fn is_wrong_call(&self) -> bool {
        true
    }
}

impl Advice for PlayError {
    fn advise(&self) -> String {
        match self {
            PlayError::Config(error) => error.advise(),
            PlayError::Engine(error) => error.advise(),
            PlayError::Store(error) => error.advise(),
            PlayError::Tables(error) => error.advise(),
            PlayError::Thread(_) => format!("{self}; lower -j"),
            PlayError::Strict(_) => format!("{self}. The same command plays on from there"),
            PlayError::Syzygy(..) | PlayError::NoMultiPv(_) | PlayError::Log(_) => self.to_string(),
        }
    }

    fn is_wrong_call(&self) -> bool {
        matches!(self, PlayError::Config(_))
    }
}

impl Advice for TableError {
    fn advise(&self) -> String {
        match self {
            TableError::Missing(_) => format!("{self}; run `fractal960 tablebase build`"),
            _ => self.to_string(),
        }
    }

    fn is_wrong_call(&self) -> bool {
        matches!(self, TableError::NotCovered)
    }
}

impl Advice for DrawError {
    fn is_wrong_call(&self) -> bool {
        true
    }
}

impl Advice for HandoutError {
    fn advise(&self) -> String {
        let advice = match self {
            HandoutError::TooMany(_) => "; draw or --sample some first",
            HandoutError::NoSuchRound(_) => "; `fractal960 draw --rounds N` makes a schedule",
            HandoutError::NoBeacon => "; name it with --beacon",
            HandoutError::NoPool => "; give the drawn starts with --from, and the pool with --pool",
            _ => "",
        };
        format!("{self}{advice}")
    }

    fn is_wrong_call(&self) -> bool {
        true
    }
}

impl Advice for MergeError {
    fn advise(&self) -> String {
        match self {
            MergeError::Store(error) => error.advise(),
            MergeError::Gaps(gaps) => {
                let unlike = " Shards that ran with another engine, settings or starts count as another job.";
                // The gaps come last, since `slurm status` shows a log's last line.
                format!(
                    "nothing was merged.{} Run these shards again, or add --partial:\n  {}",
                    if gaps.len() > 1 { unlike } else { "" },
                    itertools::join(gaps, "\n  ")
                )
            }
            _ => self.to_string(),
        }
    }
}

impl Advice for ClusterError {
    fn advise(&self) -> String {
        match self {
            ClusterError::Occupied(_) => format!("{self}; use `slurm resume`, or another --dir"),
            ClusterError::NoJob(..) => format!("{self}; name the --dir of a submitted job"),
            ClusterError::ShardCount => format!("{self}; give --shards such a number"),
            _ => self.to_string(),
        }
    }

    fn is_wrong_call(&self) -> bool {
        matches!(self, ClusterError::ReservedOption(_) | ClusterError::ShardCount)
    }
}
