use std::io::{BufRead, Read, Write};

use super::exit::wrong_call;
use super::flags::{BookFlags, Destination, StartFlags};
use crate::draw::{self, Drawn, Method, Prompt, Step, Throws};
use crate::formats::{Exporter, Format};
use crate::limit::parse_count;
use crate::start::Starts;
use crate::text::{counted, decode};

/// Pick a start by dice, coins, pawns, or a lot that players can check
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  fractal960 draw --method five-dice --rolls 2,3,3,2,3\n  fractal960 draw --from fractal-960.epd --count 7\n  fractal960 draw --set antisym --commit -o pool.fen\n  fractal960 draw --from pool.fen --beacon '4 11 19 23 38 42' --count 7"
)]
pub(super) struct Args {
    /// The procedure; `fractal960 audit` tells which are fair
    #[arg(long, default_value = "random", ignore_case = true)]
    method: Method,
    /// What was thrown on real dice or coins, or read under the pawns from file a to h
    #[arg(long, value_name = "THROWS", allow_hyphen_values = true, conflicts_with_all = ["interactive", "seed"])]
    rolls: Option<String>,
    /// Ask for each throw in turn
    #[arg(long, conflicts_with = "seed")]
    interactive: bool,
    /// Draw N starts, without repeats [default: 1, and with --beacon the whole pool]
    #[arg(long, value_name = "N", value_parser = parse_count::<usize>)]
    count: Option<usize>,
    /// Print the pool and its SHA-256, to publish before a draw by --beacon
    #[arg(long, conflicts_with_all = ["method", "rolls", "interactive", "count", "beacon"])]
    commit: bool,
    /// Order the pool by the SHA-256 of this text and each FEN; use a public value that nobody knew
    /// beforehand
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["method", "rolls", "interactive"])]
    beacon: Option<String>,
    #[command(flatten)]
    pool: StartFlags,
    #[command(flatten)]
    book: BookFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.book.prepare(<Format as clap::ValueEnum>::value_variants())?;
    let has_throws = args.rolls.is_some() || args.interactive;
    if args.method == Method::Random && has_throws {
        return wrong_call("say what the throws are for, as in --method five-dice");
    }
    if args.method != Method::Random && args.pool.is_custom() {
        return wrong_call(format!(
            "{} draws from all 960 starts; only --method random and --beacon draw from another pool",
            args.method
        ));
    }
    let pool = args.pool.load_some()?.without_repeats();
    if args.commit {
        return commit(&pool, destination);
    }
    let count = args.count.unwrap_or(if args.beacon.is_some() { pool.len() } else { 1 });

    if count > 1 && destination.format == Format::Svg {
        return wrong_call("an SVG holds one diagram; `fractal960 report` makes a handout of many");
    }
    let (drawn, account) = match &args.beacon {
        Some(beacon) => {
            let drawn = draw::by_beacon(&pool, count, beacon, destination.castling)?;
            note!("SHA-256 of the pool: {}", draw::commitment(&pool, destination.castling));
            (drawn, Vec::new())
        }
        None if args.method == Method::Random => {
            (draw::at_random(&pool, count, args.pool.seed)?, Vec::new())
        }
        None => by_method(args, count).map(|Drawn { starts, account }| (starts, account))?,
    };
    present(&drawn, if has_throws || count == 1 { &account } else { &[] }, &destination)
}

fn commit(pool: &Starts, mut destination: Destination) -> anyhow::Result<()> {
    let hash = draw::commitment(pool, destination.castling);
    if !matches!(destination.format, Format::Table | Format::Fen) {
        return wrong_call(
            "the pool is published as plain FEN lines, which is what its SHA-256 covers; use -o pool.fen",
        );
    }
    destination.format = Format::Fen;
    destination.output.write(|out| {
        Exporter::new(Format::Fen, destination.castling).write_starts(out, pool.iter())
    })?;
    destination.announce(&counted(pool.len(), "start"));
    // Standard output holds either the pool or its hash, so that a redirected pool has that hash.
    match destination.output.path() {
        Some(path) => crate::formats::Output::Stdout.write(|out| {
            writeln!(out, "{hash}  {}", crate::text::one_line(&path.to_string_lossy()))
        })?,
        None => note!("SHA-256 of the pool: {hash}"),
    }
    note!(
        "Publish both, and name a beacon that is not yet known. Then draw with --from and --beacon."
    );
    Ok(())
}

fn by_method(args: &Args, count: usize) -> anyhow::Result<Drawn> {
    let fairness = draw::audit(args.method);
    if !fairness.is_uniform() {
        let (least, most) = fairness.extremes();
        note!(
            "warning: {0} is biased: starts have chances from {least} to {most}; see `fractal960 audit {0}`",
            args.method
        );
    }
    let draw = |throws: Throws<'_>| draw::by_method(args.method, count, throws);
    Ok(match &args.rolls {
        Some(rolls) => draw(Throws::given(rolls)),
        None if args.interactive => draw(Throws::Asked(&mut Terminal)),
        None => draw(Throws::Simulated(args.pool.seed)),
    }?)
}

/// Asks for each throw on standard error, and reads it from standard input.
struct Terminal;

impl Prompt for Terminal {
    fn ask(&mut self, number: usize, step: Step<'_>) -> Option<usize> {
        loop {
            let _ = write!(std::io::stderr(), "Throw {number}, {step}: ");
            let mut line = Vec::new();
            if !matches!(std::io::stdin().lock().take(1000).read_until(b'\n', &mut line), Ok(1..)) {
                note!("\nThe input ended before throw {number}.");
                return None;
            }
            match step.read(decode(&line).trim()) {
                Ok(face) => return Some(face),
                Err(why) => note!("{why}; try again"),
            }
        }
    }

    fn tell(&mut self, line: &str) {
        note!("{line}");
    }
}

fn present(drawn: &Starts, account: &[String], destination: &Destination) -> anyhow::Result<()> {
    if destination.format != Format::Table {
        account.iter().for_each(|line| note!("{line}"));
        return destination.write_starts(drawn);
    }
    Ok(destination.output.write(|out| {
        if !account.is_empty() {
            writeln!(out, "a  b  c  d  e  f  g  h\n{}\n", account.join("\n"))?;
        }
        if drawn.len() == 1 {
            writeln!(out, "{}\n", drawn.at(0).diagram())?;
        }
        Exporter::new(Format::Table, destination.castling).write_starts(out, drawn.iter())
    })?)
}
