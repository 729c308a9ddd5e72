//! The ways in which real engines have been seen to misbehave.

use std::io::{self, Write};
use std::process::{Command, exit};
use std::time::Duration;

fn hang(out: &mut impl Write) -> io::Result<()> {
    out.flush()?;
    std::thread::sleep(Duration::from_secs(600));
    Ok(())
}

/// Starts a child that holds our pipes and ignores SIGTERM.
fn leave_child(note: &mut impl FnMut(&str) -> io::Result<()>) -> io::Result<()> {
    let child = Command::new("sh").args(["-c", "trap '' TERM HUP; exec sleep 600"]).spawn()?;
    note(&format!("pid {}", child.id()))
}

/// Does something other than give the proper `answer`.
pub fn commit(
    kind: &str,
    answer: &str,
    out: &mut impl Write,
    note: &mut impl FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    let (infos, best) = answer.split_at(answer.find("bestmove").unwrap_or(0));
    match kind {
        "crash" => {
            eprintln!("assertion failed in search");
            exit(3)
        }
        "panic" => {
            eprintln!("thread 'main' panicked at src/search.rs:9:\nindex out of bounds");
            (0..200).for_each(|frame| eprintln!("{frame:4}: engine::search::negamax"));
            exit(101)
        }
        "illegal-pv" => write!(out, "info depth 1 score cp 5 pv a1a1\n{answer}"),
        "orphan" => leave_child(note).map(|()| exit(3)),
        "silent" => leave_child(note).and_then(|()| hang(out)),
        "babble" => loop {
            writeln!(out, "info string still thinking")?;
        },
        "long-line" => {
            (0..200).try_for_each(|_| out.write_all(&vec![b'x'; 1 << 20])).and_then(|()| hang(out))
        }
        "critical" => {
            writeln!(out, "info string CRITICAL ERROR: bad position").and_then(|()| hang(out))
        }
        "no-score" => out.write_all(best.as_bytes()),
        "none" => writeln!(out, "{infos}bestmove (none)"),
        "illegal" => writeln!(out, "{infos}bestmove a1a1"),
        "refusal" => writeln!(out, "error the backend is lost"),
        // As Koivisto does in an endgame table.
        "table-depth" => write!(out, "info depth 97 score cp 0 nodes 1\n{answer}"),
        // As Lc0 does with a tree that is kept from the move before.
        "early-answer" => write!(out, "info depth 1 score cp 5 nodes 1\n{best}"),
        "kept-nodes" => write!(out, "info depth 1 score cp 5 nodes 9000000\n{answer}"),
        "two-answers" => write!(out, "{answer}{best}"),
        "noisy" => {
            io::stderr().write_all(&vec![b'!'; 3 << 20])?;
            out.write_all(b"\r\n\xe9t\xe9 \r\n")?;
            out.write_all(answer.replace('\n', "  \r\n\r\n").as_bytes())
        }
        _ => panic!("no such fault: {kind}"),
    }
}
