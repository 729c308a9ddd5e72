//! Turns the command that a user wants to run on a cluster into the two commands of a job.
//!
//! The shards run the user's command without the flags that only shape its output. The last step
//! runs the whole command on the merged store, where it finds all its results ready.

use std::path::Path;

use anyhow::Context;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use crate::cli::commands::book::BookArgs;
use crate::cli::commands::eval::EvalArgs;
use crate::cli::commands::play_match::MatchArgs;
use crate::cli::commands::select::SelectArgs;
use crate::cli::exit::usage_error;
use crate::cli::flags::{BOOK_FORMATS, EvaluationFlags, ROW_FORMATS};
use crate::cli::path_check::CommandFiles;
use crate::cluster::JobSpec;

/// The flags that say what to do with the results. Only the last step has them.
const OUTPUT_FLAGS: [&str; 8] =
    ["output", "format", "castling", "sort", "count", "stats", "pgn", "pgn-append"];

/// The flags that the job sets itself, or that mean nothing in a job, each with the reason.
const REFUSED_FLAGS: [(&str, &str); 5] = [
    ("log", "tasks cannot share a file; a fault leaves its report beside the store in any case"),
    ("shard", "each task is given its own shard"),
    (
        "jobs",
        "each task runs one engine for each of its CPUs; give sbatch's --cpus-per-task instead",
    ),
    ("fresh", "a new --dir always plays afresh"),
    (
        "dry-run",
        "it only estimates the time; run the command here for that, or put --dry-run before the \
         -- to see the scripts",
    ),
];

#[derive(Parser)]
#[command(name = "fractal960", no_binary_name = true, disable_help_subcommand = true)]
enum ShardableCommand {
    Eval(EvalArgs),
    Select(SelectArgs),
    Book(BookArgs),
    Match(MatchArgs),
}

/// A command as it was typed, in a form from which flags can be dropped and to which they can be
/// added. Defaults and environment variables are not part of it.
#[derive(Clone)]
struct TypedCommand {
    name: String,
    flags: Vec<TypedFlag>,
}

#[derive(Clone)]
struct TypedFlag {
    /// The long name, without its dashes.
    name: String,
    value: Option<String>,
}

/// Parses the words after `--`.
pub(super) fn parse_shardable(words: &[String]) -> anyhow::Result<ArgMatches> {
    ShardableCommand::command().try_get_matches_from(words).map_err(|error| {
        usage_error(format!(
            "the words after -- must be a valid book, eval, select or match command\n\n{}",
            error.to_string().trim_end()
        ))
    })
}

/// Returns `spec` with the commands for the user's `words`. Everything that can be checked is
/// checked now, and not after hours in a queue.
pub(super) fn with_commands(spec: JobSpec, words: &[String]) -> anyhow::Result<JobSpec> {
    let matches = parse_shardable(words)?;
    let command = ShardableCommand::from_arg_matches(&matches)?;
    command.files().check()?;
    let mut typed = TypedCommand::from_matches(&matches).context("no command was given")?;
    typed.check_flags()?;
    command.check_shardable()?;

    // The job's scripts name the stores, so --db only says where the shards are merged to.
    let store = typed.value("db").map(str::to_owned);
    typed.flags.retain(|flag| flag.name != "db");

    let mut shard_command = typed.clone();
    shard_command.flags.retain(|flag| command.shards_need(&flag.name));
    let mut final_command = typed;
    if let ShardableCommand::Select(args) = &command {
        final_command.restrict_to_full_searches(args);
    }
    Ok(JobSpec {
        program: path_as_text(&std::env::current_exe()?)?,
        directory: path_as_text(&std::env::current_dir()?)?,
        shard_command: shard_command.into_words(),
        final_command: final_command.into_words(),
        store,
        ..spec
    })
}

/// Returns a path as it can be written in a job's scripts.
pub(super) fn path_as_text(path: &Path) -> anyhow::Result<String> {
    let text = path
        .to_str()
        .with_context(|| format!("the path {} is not UTF-8; use another folder", path.display()))?;
    Ok(text.to_owned())
}

impl ShardableCommand {
    fn files(&self) -> CommandFiles {
        let mut files = CommandFiles::default();
        match self {
            ShardableCommand::Eval(args) => args.list_files(&mut files),
            ShardableCommand::Select(args) => args.list_files(&mut files),
            ShardableCommand::Book(args) => args.list_files(&mut files),
            ShardableCommand::Match(args) => args.list_files(&mut files),
        }
        files
    }

    /// Fails if the work cannot be split, or if its output, engines or starts are unusable.
    fn check_shardable(&self) -> anyhow::Result<()> {
        match self {
            ShardableCommand::Eval(args) => check_evaluation(&args.evaluation),
            ShardableCommand::Book(args) => check_evaluation(&args.evaluation),
            ShardableCommand::Select(args) => {
                args.criteria()?.check_shardable()?;
                check_evaluation(&args.evaluation)
            }
            ShardableCommand::Match(args) => check_match(args),
        }
    }

    /// Returns whether the shards are given the flag with this long name.
    fn shards_need(&self, flag: &str) -> bool {
        // A book's count decides how far its shards go.
        let is_book_count = flag == "count" && matches!(self, ShardableCommand::Book(_));
        is_book_count || !OUTPUT_FLAGS.contains(&flag)
    }
}

fn check_evaluation(flags: &EvaluationFlags) -> anyhow::Result<()> {
    let source = flags.source();
    source.check_shardable()?;
    flags.output.prepare(BOOK_FORMATS)?;
    source.spec().program()?;
    flags.starts.load_non_empty()?;
    Ok(())
}

fn check_match(args: &MatchArgs) -> anyhow::Result<()> {
    args.destination.prepare(ROW_FORMATS)?;
    let config = args.config()?;
    config.check_shardable()?;
    for engine in &config.engines {
        engine.program()?;
    }
    Ok(())
}

impl TypedCommand {
    /// Collects the flags that were typed, in the order in which the command declares them.
    fn from_matches(matches: &ArgMatches) -> Option<TypedCommand> {
        let (name, matches) = matches.subcommand()?;
        let mut flags = Vec::new();
        for argument in ShardableCommand::command().find_subcommand(name)?.get_arguments() {
            let id = argument.get_id().as_str();
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            let takes_value = argument.get_action().takes_values();
            for raw in matches.get_raw(id)? {
                flags.push(TypedFlag {
                    name: argument.get_long()?.to_owned(),
                    value: takes_value.then(|| raw.to_string_lossy().into_owned()),
                });
            }
        }
        Some(TypedCommand { name: name.to_owned(), flags })
    }

    fn flag(&self, name: &str) -> Option<&TypedFlag> {
        self.flags.iter().find(|flag| flag.name == name)
    }

    fn value(&self, name: &str) -> Option<&str> {
        self.flag(name)?.value.as_deref()
    }

    /// Fails if a flag was typed that cannot work in a job.
    fn check_flags(&self) -> anyhow::Result<()> {
        for (name, reason) in REFUSED_FLAGS {
            if self.flag(name).is_some() {
                return Err(usage_error(format!("--{name} cannot be sharded: {reason}")));
            }
        }
        if self.value("from") == Some("-") {
            return Err(usage_error("tasks cannot share standard input; give --from a file"));
        }
        Ok(())
    }

    /// Makes a `select` command choose among the starts that the shards searched at the full limit.
    /// Each shard screened its starts by its own margins, so the last step must not screen again.
    fn restrict_to_full_searches(&mut self, args: &SelectArgs) {
        self.add_unless_typed("stored", None);
        self.add_unless_typed("exhaustive", None);
        let limit = args.evaluation.source().search_limit();
        if let Some(nodes) = limit.nodes {
            self.add_unless_typed("nodes", Some(nodes.to_string()));
        }
        if let Some(depth) = limit.depth {
            self.add_unless_typed("depth", Some(depth.to_string()));
        }
        if let Some(movetime) = limit.movetime {
            self.add_unless_typed("movetime", Some(movetime.to_string()));
        }
    }

    fn add_unless_typed(&mut self, name: &str, value: Option<String>) {
        if self.flag(name).is_none() {
            self.flags.push(TypedFlag { name: name.to_owned(), value });
        }
    }

    fn into_words(self) -> Vec<String> {
        let mut words = vec![self.name];
        for TypedFlag { name, value } in self.flags {
            words.push(match value {
                Some(value) => format!("--{name}={value}"),
                None => format!("--{name}"),
            });
        }
        words
    }
}
