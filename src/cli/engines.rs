use std::time::Duration;

use super::flags::OutputFlags;
use crate::engine::{self, EngineSpec, profile};
use crate::formats::{Cell, Format};

/// List the engines that are found, or try one out
#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:\n  fractal960 engines\n  fractal960 engines check ethereal")]
pub(super) struct Args {
    #[command(subcommand)]
    check: Option<Action>,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Say whether an engine handles Chess960 castling, obeys limits, and reports win chances
    #[command(after_help = "Example:\n  fractal960 engines check ./my-engine,option.Hash=32")]
    Check {
        /// A profile, profile file or program
        #[arg(value_name = "SPEC", default_value = "stockfish")]
        engine: EngineSpec,
        #[command(flatten)]
        output: OutputFlags,
    },
}

/// A listing should not hang on one broken engine.
const GREETING_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) async fn run(args: &Args) -> anyhow::Result<()> {
    match &args.check {
        Some(Action::Check { engine, output }) => check(engine, output).await,
        None => list(&args.output).await,
    }
}

async fn list(output: &OutputFlags) -> anyhow::Result<()> {
    let destination = output.prepare(&OutputFlags::ROWS)?;
    let mut rows = Vec::new();
    for (name, _) in profile::BUILT_IN {
        let spec: EngineSpec = name.parse()?;
        let path = spec.program().ok().map(|path| path.display().to_string());
        let (engine, status) = match tokio::time::timeout(GREETING_TIMEOUT, engine::greet(&spec)).await {
            Ok(Ok((_, greeting))) => (Some(greeting.name), "found"),
            _ if path.is_none() => (None, "not found"),
            _ => (None, "does not start"),
        };
        rows.push(vec![name.into(), status.into(), engine.into(), path.into()]);
    }
    destination.write_records(&["profile", "status", "engine", "path"], rows)
}

async fn check(spec: &EngineSpec, output: &OutputFlags) -> anyhow::Result<()> {
    let destination = output.prepare(&OutputFlags::ROWS)?;
    let (name, findings) = engine::check::check(spec).await?;
    let rows = findings.into_iter().map(|finding| {
        let passed: Cell = match (destination.format, finding.passed) {
            (Format::Table, passed) => if passed { "yes" } else { "no" }.into(),
            (_, passed) => passed.into(),
        };
        vec![name.clone().into(), finding.check.into(), passed, finding.detail.into()]
    });
    destination.write_records(&["engine", "check", "passed", "detail"], rows)
}
