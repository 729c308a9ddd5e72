//! `compare`: sets books or runs side by side.

mod args;
mod books;
mod runs;

pub(super) use args::CompareArgs;

use crate::cli::interrupt::interruptible;

pub(super) fn run(args: &CompareArgs) -> anyhow::Result<()> {
    if args.compares_books() { books::run(args) } else { interruptible(Box::pin(runs::run(args))) }
}
