//! A UCI engine that answers at once, and fails on request.
//!
//! Its score is a number drawn from the position, plus noise that shrinks as the nodes grow. Each
//! further line of a search scores 12 less.
//! Arguments are `key:value`:
//!
//! - `fault:KIND` misbehaves, in one of the ways in `fault.rs`.
//! - `on:TEXT` does so only where the `position` command holds this text.
//! - `ply:N` does so only from this ply of a game.
//! - `once:FILE` does so only if the file is absent, and creates it.
//! - `script:FILE` answers each `go` with the file's bytes.
//! - `log:FILE` appends its process id, the variable `GREETING` and every command to the file.
//! - `hold:N` waits after N searches until the file `go-on` exists, having logged `holding`.
//! - `net:NAME` has an option `EvalFile` with this default. It adds the number in that file, from
//!   the working folder or beside the program, to every score. It answers `error` without one, as
//!   Lc0 does.
//! - `load:MS` takes this long over the first `ucinewgame`, and again over the first search.
//! - `stop:yes` waits for `stop` in a search of a billion nodes, as a real engine would.
//! - `luck:yes` chooses its moves by chance too.
//! - `name:TEXT`, `sleep:MS` for each search, and `chess960:no`.

mod fault;

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, Write};
use std::time::Duration;

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

struct Engine {
    settings: HashMap<String, String>,
    position: Chess,
    command: String,
    lines: usize,
    searches: u64,
}

fn main() -> io::Result<()> {
    let setting = |argument: String| {
        argument.split_once(':').map(|(key, value)| (key.to_owned(), value.to_owned()))
    };
    let mut engine = Engine {
        settings: std::env::args().filter_map(setting).collect(),
        position: Chess::new(),
        command: String::new(),
        lines: 1,
        searches: 0,
    };
    let mut log = engine
        .get("log")
        .map(|path| File::options().create(true).append(true).open(path))
        .transpose()?;
    let mut note = |line: &str| {
        log.as_mut().map_or(Ok(()), |log| log.write_all(format!("{line}\n").as_bytes()))
    };
    note(&format!("pid {}", std::process::id()))?;
    std::env::var("GREETING").iter().try_for_each(|text| note(text))?;
    let (out, mut owed) = (&mut io::BufWriter::new(io::stdout()), String::new());
    for line in io::stdin().lock().lines() {
        let line = line?;
        note(&line)?;
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["uci"] => engine.greet(out)?,
            ["isready"] => writeln!(out, "readyok")?,
            ["setoption", "name", "MultiPV", "value", lines] => {
                engine.lines = lines.parse().unwrap_or(1)
            }
            ["setoption", "name", "EvalFile", "value", name] => {
                drop(engine.settings.insert("net".into(), name.into()))
            }
            ["setoption", "name", "Note", "value", "unwelcome"] => {
                writeln!(out, "error Note cannot be that")?
            }
            ["ucinewgame"] if engine.searches == 0 => engine.pause("load"),
            ["position", ..] => {
                (engine.position, engine.command) = (read_position(&words), line.clone())
            }
            ["go", "nodes", "1000000000"] if engine.get("stop").is_some() => {
                let answer = engine.answer(64, 0.0);
                let (scores, best) = answer.split_at(answer.find("bestmove").unwrap_or_default());
                out.write_all(scores.as_bytes())?;
                owed = best.to_owned();
            }
            ["stop"] => out.write_all(std::mem::take(&mut owed).as_bytes())?,
            ["go", ..] => engine.go(out, &words, &mut note)?,
            ["quit"] => break,
            _ => {}
        }
        out.flush()?;
    }
    Ok(())
}

fn read_position(words: &[&str]) -> Chess {
    let moves_at = words.iter().position(|&word| word == "moves").unwrap_or(words.len());
    let fen = words[2..moves_at].join(" ").parse::<Fen>().unwrap_or_default();
    let start = fen
        .into_position(CastlingMode::Chess960)
        .or_else(shakmaty::PositionError::ignore_too_much_material);
    words.iter().skip(moves_at + 1).fold(
        start.expect("a legal position"),
        |position: Chess, word| {
            let played =
                word.parse::<UciMove>().expect("a move").to_move(&position).expect("a legal move");
            position.play(played).expect("a legal move")
        },
    )
}

/// A number from -1 to 1, most often near 0.
fn bell(seed: u64) -> f64 {
    let mixed = (seed ^ seed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed.to_le_bytes()[4..].iter().map(|&byte| f64::from(byte)).sum::<f64>() / 510.0 - 1.0
}

impl Engine {
    fn get(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str)
    }

    fn number(&self, key: &str) -> Option<u64> {
        self.get(key)?.parse().ok()
    }

    fn pause(&self, key: &str) {
        std::thread::sleep(Duration::from_millis(self.number(key).unwrap_or(0)));
    }

    /// What the network adds to a score; `None` if it cannot be read.
    fn bias(&self) -> Option<f64> {
        let Some(name) = self.get("net").filter(|&name| name != "<autodiscover>") else {
            return Some(0.0);
        };
        let beside = || fs::read_to_string(std::env::current_exe()?.with_file_name(name));
        fs::read_to_string(name).or_else(|_| beside()).ok()?.trim().parse().ok()
    }

    fn greet(&self, out: &mut impl Write) -> io::Result<()> {
        if self.get("fault") == Some("stillborn") {
            eprintln!("no licence file");
            std::process::exit(4);
        }
        writeln!(out, "id name {}", self.get("name").unwrap_or("Fake"))?;
        for option in [
            "Hash type spin default 16 min 1 max 1024",
            "Threads type spin default 1 min 1 max 8",
            "MultiPV type spin default 1 min 1 max 9",
            "OwnBook type check default true",
            "Ponder type check default true",
            "Note type string default <empty>",
            "Score Type type combo default Maximum var Minimum var Maximum",
        ] {
            writeln!(out, "option name {option}")?;
        }
        if let Some(name) = self.get("net") {
            writeln!(out, "option name EvalFile type string default {name}")?;
        }
        if self.get("chess960") != Some("no") {
            writeln!(out, "option name UCI_Chess960 type check default false")?;
        }
        writeln!(out, "uciok")
    }

    fn fault_now(&self) -> Option<&str> {
        let ply = self.command.split(" moves ").nth(1).map_or(0, |moves| moves.split(' ').count());
        self.get("fault").filter(|_| {
            self.get("on").is_none_or(|text| self.command.contains(text))
                && self
                    .get("ply")
                    .is_none_or(|from| from.parse().is_ok_and(|from: usize| ply >= from))
                && self.get("once").is_none_or(|marker| File::create_new(marker).is_ok())
        })
    }

    fn go(
        &mut self,
        out: &mut impl Write,
        words: &[&str],
        note: &mut impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.searches == 0 {
            self.pause("load");
        }
        if self.number("hold") == Some(self.searches) {
            note("holding")?;
            while !fs::exists("go-on")? {
                std::thread::sleep(Duration::from_millis(10));
            }
        }
        self.searches += 1;
        self.pause("sleep");
        let Some(bias) = self.bias() else { return writeln!(out, "error cannot load the network") };
        if let Some(script) = self.get("script") {
            return out.write_all(&fs::read(script)?);
        }
        let limit = |name: &str| {
            words.windows(2).find(|pair| pair[0] == name).and_then(|pair| pair[1].parse().ok())
        };
        std::thread::sleep(Duration::from_millis(limit("movetime").unwrap_or(0)));
        let answer = self.answer(limit("nodes").unwrap_or(4096), bias);
        match self.fault_now() {
            Some(kind) => fault::commit(kind, &answer, out, note),
            None => out.write_all(answer.as_bytes()),
        }
    }

    fn answer(&self, nodes: u64, bias: f64) -> String {
        let hash = self.position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0;
        let moves = self.position.legal_moves();
        let choice =
            if self.get("luck").is_some() { RandomState::new().hash_one(hash) } else { hash };
        let pick = |line: usize| {
            UciMove::from_chess960(moves[(choice as usize % 997 + line) % moves.len()])
        };
        let mut answer = String::new();
        for depth in 1..=6 {
            let so_far = (nodes >> (6 - depth)).max(1);
            let cp = (30.0
                + bias
                + 250.0 * bell(hash)
                + 3000.0 * bell(hash ^ so_far << 20) / (so_far as f64).sqrt())
            .round();
            for line in 0..self.lines.min(moves.len()) {
                answer += &format!(
                    "info depth {depth} seldepth {} multipv {} score cp {} nodes {so_far} pv {}\n",
                    depth + 2,
                    line + 1,
                    cp - 12.0 * line as f64,
                    pick(line)
                );
            }
        }
        answer + &format!("bestmove {}\n", pick(0))
    }
}
