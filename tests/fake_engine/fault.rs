//! The ways in which real engines have been seen to misbehave.

use std::io::{self, Write};
use std::process::{Command, exit};
use std::thread;
use std::time::Duration;

use crate::log::Log;
use crate::search::Answer;

const MEBIBYTE: usize = 1 << 20;

/// A hanging process sleeps for longer than any test waits, but ends if nobody kills it.
const HANG_SECONDS: u64 = 600;

/// Misbehaves in the way that `kind` names, instead of giving the correct `answer`.
pub fn misbehave(
    kind: &str,
    answer: &Answer,
    out: &mut impl Write,
    log: &mut Log,
) -> io::Result<()> {
    let Answer { infos, bestmove } = answer;
    match kind {
        "crash" => {
            eprintln!("assertion failed in search");
            exit(3)
        }
        "panic" => {
            eprintln!("thread 'main' panicked at src/search.rs:9:\nindex out of bounds");
            for frame in 0..200 {
                eprintln!("{frame:4}: engine::search::negamax");
            }
            exit(101)
        }
        "illegal-pv" => write!(out, "info depth 1 score cp 5 pv a1a1\n{answer}"),
        "orphan" => {
            start_stubborn_child(log)?;
            exit(3)
        }
        "silent" => {
            start_stubborn_child(log)?;
            hang(out)
        }
        "babble" => loop {
            writeln!(out, "info string still thinking")?;
        },
        "long-line" => {
            for _ in 0..200 {
                out.write_all(&vec![b'x'; MEBIBYTE])?;
            }
            hang(out)
        }
        "critical" => {
            writeln!(out, "info string CRITICAL ERROR: bad position")?;
            hang(out)
        }
        "no-score" => write!(out, "{bestmove}"),
        "none" => writeln!(out, "{infos}bestmove (none)"),
        "illegal" => writeln!(out, "{infos}bestmove a1a1"),
        "refusal" => writeln!(out, "error the backend is lost"),
        // Koivisto reports such a depth for a position in an endgame table.
        "table-depth" => write!(out, "info depth 97 score cp 0 nodes 1\n{answer}"),
        // Lc0 does these two things when it keeps its search tree from the previous move.
        "early-answer" => write!(out, "info depth 1 score cp 5 nodes 1\n{bestmove}"),
        "kept-nodes" => write!(out, "info depth 1 score cp 5 nodes 9000000\n{answer}"),
        "two-answers" => write!(out, "{answer}{bestmove}"),
        "noisy" => {
            io::stderr().write_all(&vec![b'!'; 3 * MEBIBYTE])?;
            out.write_all(b"\r\n\xe9t\xe9 \r\n")?;
            out.write_all(answer.to_string().replace('\n', "  \r\n\r\n").as_bytes())
        }
        _ => panic!("unknown fault: {kind}"),
    }
}

fn hang(out: &mut impl Write) -> io::Result<()> {
    out.flush()?;
    thread::sleep(Duration::from_secs(HANG_SECONDS));
    Ok(())
}

/// Starts a child that keeps the engine's pipes open, and ignores SIGTERM and SIGHUP.
fn start_stubborn_child(log: &mut Log) -> io::Result<()> {
    let script = format!("trap '' TERM HUP; exec sleep {HANG_SECONDS}");
    let child = if cfg!(windows) {
        Command::new(std::env::current_exe()?).arg(format!("idle:{HANG_SECONDS}")).spawn()?
    } else {
        Command::new("sh").args(["-c", &script]).spawn()?
    };
    log.write(&format!("pid {}", child.id()))
}
