//! The board, through the requests that its page makes. `tests/system` has the page in a browser.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_contains, fields};

/// A running board, which is killed when this is dropped.
struct RunningBoard {
    process: Child,
    host: String,
    secret: String,
}

impl RunningBoard {
    fn start(sandbox: &Sandbox, flags: &str) -> RunningBoard {
        let mut command = sandbox.command(&format!("board --no-open {flags}"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let parts: Vec<&str> = address.split('/').collect();
        RunningBoard { process, host: parts[2].to_owned(), secret: parts[3].to_owned() }
    }

    /// Sends a request, and returns each line of JSON in the answer as it arrives.
    fn post(&self, path: &str, body: &Value) -> impl Iterator<Item = Value> + use<> {
        let RunningBoard { host, secret, .. } = self;
        let body = body.to_string();
        let mut connection = TcpStream::connect(host).unwrap();
        // A change that never comes should fail the test, and not hang it.
        connection.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let request = format!(
            "POST /{secret}/{path} HTTP/1.0\r\nHost: {host}\r\nContent-Type: application/json\r\n\
             Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        connection.write_all(request.as_bytes()).unwrap();
        let lines = BufReader::new(connection).lines().map(Result::unwrap);
        let body_lines = lines.skip_while(|line| !line.is_empty()).skip(1);
        body_lines.map(|line| serde_json::from_str(&line).unwrap())
    }

    /// Returns the game as it stands, and then after each change.
    fn watch(&self) -> impl Iterator<Item = Value> + use<> {
        self.post("watch", &json!({}))
    }

    fn act(&self, action: Value) -> Value {
        let revision = self.watch().next().unwrap()["revision"].take();
        self.post("act", &json!({ "revision": revision, "action": action })).next().unwrap()
    }

    fn play(&self, text: &str) -> Value {
        self.act(json!({ "kind": "move", "text": text }))
    }
}

impl Drop for RunningBoard {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn each_ending_is_saved_with_the_result_that_the_judge_gives() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../cases/endings.json")).unwrap();
    for case in cases {
        let text = |name: &str| case[name].as_str().unwrap();
        let sandbox = Sandbox::new();
        sandbox.write("game.pgn", format!("[FEN \"{}\"]\n", text("fen")));
        let flags = format!("game.pgn --rules {}", text("rules"));
        let board = RunningBoard::start(&sandbox, &format!("{flags} --engine ./absent"));
        for san in text("moves").split(' ') {
            assert_eq!(board.play(san)["error"], Value::Null, "{case}");
        }
        let row = &sandbox.json_rows(&format!("judge {flags}"))[0];
        assert_eq!(
            fields(row, &["recorded", "result", "reason"]),
            fields(&case, &["result", "result", "reason"]),
            "{case}"
        );
    }
}

#[test]
fn the_engine_goes_on_with_its_side_when_the_file_is_opened_again() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", "[BoardOpponent \"black, easy\"]\n\n1. f3 e5 {so far} *\n");
    let board = RunningBoard::start(&sandbox, "game.pgn --engine ./absent");
    board.play("g4");
    assert_eq!(board.play("Qh4#")["error"], "it is the engine's move");
    drop(board);

    let board = RunningBoard::start(&sandbox, "game.pgn --rules extreme");
    let ended = board.watch().find(|game| game["isEnginesMove"] == false).unwrap();
    assert_eq!(ended["outcome"]["headline"], "Black wins");
    assert_contains(&sandbox.read("game.pgn"), "1. f3 e5 {so far} 2. g4 Qh4# 0-1\n");
}

#[test]
fn a_result_from_elsewhere_is_taken_back_only_with_a_backup() {
    let sandbox = Sandbox::new();
    let stopped =
        "[FEN \"8/8/8/7k/8/2p5/8/B6K w - - 0 1\"]\n[Result \"1/2-1/2\"]\n\n1. Bxc3 1/2-1/2\n";
    sandbox.write("game.pgn", stopped);
    let board = RunningBoard::start(&sandbox, "game.pgn --rules extreme --engine ./absent");
    let game = board.watch().next().unwrap();
    assert_contains(game["outcome"]["cause"].as_str().unwrap(), "A server stopped the game");

    assert_eq!(board.act(json!({ "kind": "take-back" }))["outcome"], Value::Null);
    assert_eq!(sandbox.read("game.1.pgn"), stopped);
    board.play("Kg4");
    assert_contains(
        &sandbox.read("game.pgn"),
        "[Result \"*\"]\n[Rules \"extreme\"]\n\n1. Bxc3 Kg4 *\n",
    );
}

#[test]
fn a_new_game_that_is_refused_leaves_the_old_one_saved_to_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", "1. e4 *\n");
    let board = RunningBoard::start(&sandbox, "game.pgn --engine ./absent");
    sandbox.write("game.pgn", "id,fen\n");
    let rules = json!({ "set": "standard", "stalemate": "stronger", "armageddon": false });
    let refused =
        board.act(json!({ "kind": "paste", "pgn": "1. d4", "rules": rules, "saves": true }));
    assert_eq!(refused["error"], "game.pgn holds no game in PGN");

    sandbox.write("game.pgn", "1. e4 *\n");
    board.play("e5");
    assert_eq!(sandbox.read("game.pgn"), "1. e4 e5 *\n");
}
