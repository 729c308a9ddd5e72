//! Evaluating starts: from a store where it has them, and with engines where it has not.
//!
//! An [`Evaluator`] does the work. A [`Source`] chooses one for you, among an engine, the runs of a
//! store and the atlas.

mod calibration;
mod choice;
mod error;
mod evaluator;
mod lines;
mod results;
mod source;
mod unrecorded;
mod watched;
mod workers;

pub(crate) use calibration::{Calibration, DEEPER};
pub use choice::ChosenRun;
pub use error::{EvaluateError, Failure, SourceError};
pub(crate) use evaluator::Purpose;
pub use evaluator::{Evaluator, Progress};
pub use lines::Playable;
pub(crate) use results::{Entry, Level};
pub use results::{Order, Results};
pub use source::{Opened, Origin, Source};
pub(crate) use watched::{Fate, StopRule};
