//! The commands, each in a file or folder of its own.
//!
//! A command has a struct of arguments, whose `list_files` names its inputs and outputs for the
//! path check, and a function `run`. `search_session` has the steps that several commands share to
//! start and end their engines, and `book_output` those to write their starts. `backup` keeps what
//! an output would replace.

mod audit;
mod backup;
mod board;
mod book;
mod book_output;
mod compare;
mod completions;
mod draw;
mod engines;
mod eval;
pub(super) mod games;
mod handout;
pub(super) mod judge;
mod list;
mod man;
mod merge;
mod play_match;
mod report;
pub(super) mod results;
mod runs;
mod search_session;
mod select;
mod show;
mod slurm;
mod tablebase;
pub(super) mod uci;

use super::interrupt::interruptible;
use super::path_check::CommandFiles;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    List(list::ListArgs),
    Show(show::ShowArgs),
    #[command(alias = "evaluate")]
    Eval(eval::EvalArgs),
    Select(select::SelectArgs),
    Book(book::BookArgs),
    Board(board::BoardArgs),
    Match(play_match::MatchArgs),
    Games(games::GamesArgs),
    Judge(judge::JudgeArgs),
    Results(results::ResultsArgs),
    Compare(compare::CompareArgs),
    Draw(draw::DrawArgs),
    Audit(audit::AuditArgs),
    Handout(handout::HandoutArgs),
    Report(report::ReportArgs),
    Uci(uci::UciArgs),
    Tablebase(tablebase::TablebaseArgs),
    Engines(engines::EnginesArgs),
    Runs(runs::RunsArgs),
    Merge(merge::MergeArgs),
    Slurm(slurm::SlurmArgs),
    Completions(completions::CompletionsArgs),
    Man(man::ManArgs),
}

impl Command {
    /// Returns the files that the command reads and writes.
    pub(super) fn files(&self) -> CommandFiles {
        let mut files = CommandFiles::default();
        match self {
            Command::List(args) => args.list_files(&mut files),
            Command::Show(args) => args.list_files(&mut files),
            Command::Eval(args) => args.list_files(&mut files),
            Command::Select(args) => args.list_files(&mut files),
            Command::Book(args) => args.list_files(&mut files),
            Command::Board(args) => args.list_files(&mut files),
            Command::Match(args) => args.list_files(&mut files),
            Command::Games(args) => args.list_files(&mut files),
            Command::Judge(args) => args.list_files(&mut files),
            Command::Results(args) => args.list_files(&mut files),
            Command::Compare(args) => args.list_files(&mut files),
            Command::Draw(args) => args.list_files(&mut files),
            Command::Audit(args) => args.list_files(&mut files),
            Command::Handout(args) => args.list_files(&mut files),
            Command::Report(args) => args.list_files(&mut files),
            Command::Uci(args) => args.list_files(&mut files),
            Command::Tablebase(args) => args.list_files(&mut files),
            Command::Engines(args) => args.list_files(&mut files),
            Command::Runs(args) => args.list_files(&mut files),
            Command::Merge(args) => args.list_files(&mut files),
            Command::Slurm(args) => args.list_files(&mut files),
            // These read no file, and `man --dir` chooses the names of its pages itself.
            Command::Completions(_) | Command::Man(_) => {}
        }
        files
    }

    /// Runs the command. `program` returns the definition of the whole command line, from which
    /// completions and manual pages are generated.
    pub(super) fn run(&self, program: fn() -> clap::Command) -> anyhow::Result<()> {
        match self {
            Command::List(args) => list::run(args),
            Command::Show(args) => interruptible(Box::pin(show::run(args))),
            Command::Eval(args) => interruptible(Box::pin(eval::run(args))),
            Command::Select(args) => interruptible(Box::pin(select::run(args))),
            Command::Book(args) => interruptible(Box::pin(book::run(args))),
            Command::Board(args) => interruptible(Box::pin(board::run(args))),
            Command::Match(args) => play_match::run(args),
            Command::Games(args) => games::run(args),
            Command::Judge(args) => judge::run(args),
            Command::Results(args) => results::run(args),
            Command::Compare(args) => compare::run(args),
            Command::Draw(args) => draw::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Handout(args) => handout::run(args),
            Command::Report(args) => interruptible(Box::pin(report::run(args))),
            Command::Uci(args) => uci::run(args),
            Command::Tablebase(args) => tablebase::run(args),
            Command::Engines(args) => interruptible(Box::pin(engines::run(args))),
            Command::Runs(args) => runs::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Slurm(args) => slurm::run(args),
            Command::Completions(args) => completions::run(args, program()),
            Command::Man(args) => man::run(args, program()),
        }
    }
}
