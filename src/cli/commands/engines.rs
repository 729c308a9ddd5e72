//! `engines`: lists the installed engines, or checks one.

use crate::cli::flags::{DestinationFlags, ROW_FORMATS};
use crate::cli::path_check::CommandFiles;
use crate::engine::{self, EngineSpec, Installed};
use crate::formats::{Cell, Format};

/// List the engines that are found, or try one out
#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:\n  fractal960 engines\n  fractal960 engines check ethereal")]
pub(crate) struct EnginesArgs {
    #[command(subcommand)]
    action: Option<EnginesAction>,
    #[command(flatten)]
    destination: DestinationFlags,
}

#[derive(Debug, clap::Subcommand)]
enum EnginesAction {
    /// Say whether an engine handles Chess960 castling, obeys limits, and reports win chances
    #[command(after_help = "Example:\n  fractal960 engines check ./my-engine,option.Hash=32")]
    Check {
        /// A profile, profile file or program
        #[arg(value_name = "SPEC", default_value = "stockfish")]
        engine: EngineSpec,
        #[command(flatten)]
        destination: DestinationFlags,
    },
}

impl EnginesArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        match &self.action {
            Some(EnginesAction::Check { engine, destination }) => {
                destination.list_files(files);
                files.add_engine(engine);
            }
            None => self.destination.list_files(files),
        }
    }
}

pub(super) async fn run(args: &EnginesArgs) -> anyhow::Result<()> {
    match &args.action {
        Some(EnginesAction::Check { engine, destination }) => check(engine, destination).await,
        None => list(&args.destination).await,
    }
}

async fn list(flags: &DestinationFlags) -> anyhow::Result<()> {
    let destination = flags.prepare(ROW_FORMATS)?;
    let rows = engine::installed().await.into_iter().map(installed_cells);
    destination.write_rows(&["profile", "status", "engine", "path"], rows)
}

fn installed_cells(Installed { profile, path, name }: Installed) -> Vec<Cell> {
    let status = if path.is_none() {
        "not found"
    } else if name.is_none() {
        "does not start"
    } else {
        "found"
    };
    let path = path.map(|path| path.display().to_string());
    vec![profile.into(), status.into(), name.into(), path.into()]
}

async fn check(spec: &EngineSpec, flags: &DestinationFlags) -> anyhow::Result<()> {
    let destination = flags.prepare(ROW_FORMATS)?;
    let report = engine::check(spec).await?;
    for warning in &report.warnings {
        note!("warning: {warning}");
    }
    let mut rows = Vec::new();
    let is_table = destination.format == Format::Table;
    if is_table {
        note!("{}", report.engine);
    }
    for check in report.checks {
        let passed: Cell = match destination.format {
            Format::Table if check.passed => "yes".into(),
            Format::Table => "no".into(),
            _ => check.passed.into(),
        };
        rows.push(vec![
            (!is_table).then(|| report.engine.clone()).into(),
            check.name.into(),
            passed,
            check.detail.into(),
        ]);
    }
    destination.write_rows(&["engine", "check", "passed", "detail"], rows)
}
