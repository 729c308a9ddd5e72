//! A UCI engine that answers at once, and fails on request.
//!
//! Its score is a pseudo-random function of the position, plus noise that shrinks as the number of
//! nodes grows. With MultiPV, each line scores 12 centipawns less than the line before it.
//!
//! Its arguments have the form `key:value`:
//!
//! - `fault:KIND` makes it misbehave in one of the ways in `fault.rs`. With `fault:stillborn`, it
//!   exits during the handshake.
//! - `on:TEXT` limits the fault to searches whose `position` command contains this text.
//! - `ply:N` limits the fault to this ply of a game and later plies.
//! - `once:FILE` limits the fault to the search that finds the file absent, and creates the file.
//! - `script:FILE` answers each `go` with the bytes of the file.
//! - `log:FILE` appends to the file the process id, the environment variable `GREETING`, and every
//!   command.
//! - `hold:N` logs `holding` when it is asked for a search after N searches, and then waits until
//!   the file `go-on` exists.
//! - `net:NAME` offers an option `EvalFile` with this default. The engine looks for that file in
//!   the working folder and then beside the program, and adds the number in it to every score. If
//!   the file is missing, it answers `go` with `error`, as Lc0 does.
//! - `load:MS` takes this long over `ucinewgame` before the first search, and again over the first
//!   search.
//! - `sleep:MS` takes this long over each search.
//! - `idle:SECONDS` only sleeps and exits, as the child of an engine that has a fault.
//! - `stop:yes` waits for `stop` in a search of a billion nodes, as a real engine would.
//!   `stop:always` waits for it in every search.
//! - `luck:yes` chooses moves at random, so that games do not repeat.
//! - `name:TEXT` is the name that it reports.
//! - `remark:TEXT` is sent as an `info string` during the handshake.
//! - `chess960:no` leaves out the option `UCI_Chess960`.

mod fault;
mod log;
mod search;
mod settings;

use std::fs::{self, File};
use std::io::{self, BufRead, BufWriter, Write};
use std::time::Duration;
use std::{env, mem, process, thread};

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Position, PositionError};

use crate::log::Log;
use crate::search::{Answer, Search};
use crate::settings::Settings;

const OPTIONS: [&str; 7] = [
    "Hash type spin default 16 min 1 max 1024",
    "Threads type spin default 1 min 1 max 8",
    "MultiPV type spin default 1 min 1 max 9",
    "OwnBook type check default true",
    "Ponder type check default true",
    "Note type string default <empty>",
    "Score Type type combo default Maximum var Minimum var Maximum",
];

/// The nodes that a search reports if `go` has no node limit.
const DEFAULT_NODES: u64 = 4096;

/// The nodes that a search reports before it waits for `stop`.
const NODES_BEFORE_STOP: u64 = 64;

/// How often a held engine looks for the file `go-on`.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

fn main() -> io::Result<()> {
    let mut engine = FakeEngine::new(Settings::from_args())?;
    engine.log.write(&format!("pid {}", process::id()))?;
    if let Ok(greeting) = env::var("GREETING") {
        engine.log.write(&greeting)?;
    }

    let mut out = BufWriter::new(io::stdout());
    for line in io::stdin().lock().lines() {
        let line = line?;
        engine.log.write(&line)?;
        if line.trim() == "quit" {
            break;
        }
        engine.handle(&line, &mut out)?;
        out.flush()?;
    }
    Ok(())
}

struct FakeEngine {
    settings: Settings,
    log: Log,
    position: Chess,
    /// The last `position` command, which decides whether a fault is due.
    position_command: String,
    multipv: usize,
    /// How many searches have begun, apart from those that wait for `stop`.
    searches: u64,
    /// The `bestmove` line of a search that waits for `stop`. It is empty at other times.
    pending_bestmove: String,
}

impl FakeEngine {
    fn new(settings: Settings) -> io::Result<FakeEngine> {
        Ok(FakeEngine {
            log: Log::open(settings.log_file.as_deref())?,
            settings,
            position: Chess::new(),
            position_command: String::new(),
            multipv: 1,
            searches: 0,
            pending_bestmove: String::new(),
        })
    }

    fn handle(&mut self, command: &str, out: &mut impl Write) -> io::Result<()> {
        let words: Vec<&str> = command.split_whitespace().collect();
        match words[..] {
            ["uci"] => self.identify(out)?,
            ["isready"] => writeln!(out, "readyok")?,
            ["setoption", "name", "MultiPV", "value", count] => {
                self.multipv = count.parse().expect("MultiPV is a number");
            }
            ["setoption", "name", "EvalFile", "value", name] => {
                self.settings.network = Some(name.to_owned());
            }
            ["setoption", "name", "Note", "value", "unwelcome"] => {
                writeln!(out, "error Note cannot be that")?;
            }
            ["ucinewgame"] if self.searches == 0 => thread::sleep(self.settings.load_time),
            ["position", ..] => {
                self.position = parse_position(&words);
                self.position_command = command.to_owned();
            }
            ["go", ..] if self.settings.waits_for_stop(&words[1..]) => {
                let answer = self.search(NODES_BEFORE_STOP, 0.0);
                out.write_all(answer.infos.as_bytes())?;
                self.pending_bestmove = answer.bestmove;
            }
            ["stop"] => out.write_all(mem::take(&mut self.pending_bestmove).as_bytes())?,
            ["go", ..] => self.go(&words, out)?,
            _ => {}
        }
        Ok(())
    }

    /// Answers `uci`.
    fn identify(&self, out: &mut impl Write) -> io::Result<()> {
        if self.settings.fault.as_deref() == Some("stillborn") {
            eprintln!("no licence file");
            process::exit(4);
        }
        writeln!(out, "id name {}", self.settings.name.as_deref().unwrap_or("Fake"))?;
        if let Some(remark) = &self.settings.opening_remark {
            writeln!(out, "info string {remark}")?;
        }
        for option in OPTIONS {
            writeln!(out, "option name {option}")?;
        }
        if let Some(network) = &self.settings.network {
            writeln!(out, "option name EvalFile type string default {network}")?;
        }
        if !self.settings.lacks_chess960 {
            writeln!(out, "option name UCI_Chess960 type check default false")?;
        }
        writeln!(out, "uciok")
    }

    /// Answers `go`. Its sleeps are the slowness that the arguments or `movetime` ask for.
    fn go(&mut self, words: &[&str], out: &mut impl Write) -> io::Result<()> {
        if self.searches == 0 {
            thread::sleep(self.settings.load_time);
        }
        if self.settings.hold_after == Some(self.searches) {
            self.hold()?;
        }
        self.searches += 1;
        thread::sleep(self.settings.search_time);

        let Some(bias) = self.network_bias() else {
            return writeln!(out, "error cannot load the network");
        };
        if let Some(script) = &self.settings.script_file {
            return out.write_all(&fs::read(script)?);
        }
        if let Some(milliseconds) = number_after("movetime", words) {
            thread::sleep(Duration::from_millis(milliseconds));
        }

        let answer = self.search(number_after("nodes", words).unwrap_or(DEFAULT_NODES), bias);
        match &self.settings.fault {
            Some(kind) if self.is_fault_due() => {
                fault::misbehave(kind, &answer, out, &mut self.log)
            }
            _ => write!(out, "{answer}"),
        }
    }

    /// Waits until the test creates the file `go-on`.
    fn hold(&mut self) -> io::Result<()> {
        self.log.write("holding")?;
        while !fs::exists("go-on")? {
            thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    fn search(&self, nodes: u64, bias: f64) -> Answer {
        let search = Search {
            position: &self.position,
            nodes,
            multipv: self.multipv,
            bias,
            plays_randomly: self.settings.plays_randomly,
        };
        search.answer()
    }

    /// Returns the centipawns that the network adds to a score, or `None` if it cannot be read.
    fn network_bias(&self) -> Option<f64> {
        let name = match self.settings.network.as_deref() {
            None | Some("<autodiscover>") => return Some(0.0),
            Some(name) => name,
        };
        let text = match fs::read_to_string(name) {
            Ok(text) => text,
            Err(_) => fs::read_to_string(env::current_exe().ok()?.with_file_name(name)).ok()?,
        };
        text.trim().parse().ok()
    }

    /// Returns whether the current search should misbehave. If so, it creates the file of `once`.
    fn is_fault_due(&self) -> bool {
        if !self.position_command.contains(&self.settings.fault_position_text) {
            return false;
        }
        let ply = match self.position_command.split_once(" moves ") {
            Some((_, moves)) => moves.split(' ').count(),
            None => 0,
        };
        if ply < self.settings.fault_from_ply {
            return false;
        }
        match &self.settings.fault_marker_file {
            Some(marker) => File::create_new(marker).is_ok(),
            None => true,
        }
    }
}

/// Returns the position that the words of a `position` command lead to.
fn parse_position(words: &[&str]) -> Chess {
    let moves_index = words.iter().position(|&word| word == "moves").unwrap_or(words.len());
    let mut position = Chess::new();
    if words[1] == "fen" {
        let fen: Fen = words[2..moves_index].join(" ").parse().expect("the FEN is well formed");
        position = fen
            .into_position(CastlingMode::Chess960)
            .or_else(PositionError::ignore_too_much_material)
            .expect("the position is legal");
    }
    for word in words.iter().skip(moves_index + 1) {
        let uci_move: UciMove = word.parse().expect("the move is well formed");
        let legal_move = uci_move.to_move(&position).expect("the move is legal");
        position.play_unchecked(legal_move);
    }
    position
}

/// Returns the number that follows a keyword of a `go` command.
fn number_after(keyword: &str, words: &[&str]) -> Option<u64> {
    let pair = words.windows(2).find(|pair| pair[0] == keyword)?;
    Some(pair[1].parse().expect("a limit is a number"))
}
