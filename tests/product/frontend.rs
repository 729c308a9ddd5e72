//! Tests of `uci` and `tablebase`.
//!
//! Tables of four men take too long to build here, so the benchmarks check those.

use serde_json::json;

use crate::support::{
    CommandOutput, PROGRAM, Sandbox, UciSession, assert_contains, assert_in_range, assert_lacks,
    python_chess, tool_path,
};

/// White stalemates Black with Ke6.
pub const STALEMATE_IN_ONE: &str = "4k3/4P3/3K4/8/8/8/8/8 w - - 0 1";

/// Starts `fractal960 uci` with these flags, and waits until it is ready.
pub fn start_frontend(sandbox: &Sandbox, flags: &str) -> UciSession {
    let mut frontend = UciSession::start(sandbox.command(&format!("uci {flags}")));
    frontend.ask("uci\nisready", "readyok");
    frontend
}

/// The lines that answer a `go`. The last of them is `bestmove`.
pub struct SearchAnswer(pub Vec<String>);

impl SearchAnswer {
    pub fn text(&self) -> String {
        self.0.join("\n")
    }

    pub fn best_move(&self) -> &str {
        self.0.last().unwrap().split(' ').nth(1).unwrap()
    }

    #[track_caller]
    pub fn last_score_line(&self) -> &str {
        match self.0.iter().rfind(|line| line.contains(" score ")) {
            Some(line) => line,
            None => panic!("the answer has no score: {:#?}", self.0),
        }
    }
}

/// Sends `position` and `go` with these arguments, and waits for the best move.
#[track_caller]
pub fn search(engine: &mut UciSession, position: &str, limit: &str) -> SearchAnswer {
    SearchAnswer(engine.ask(&format!("position {position}\ngo {limit}"), "bestmove"))
}

#[test]
fn under_standard_rules_the_frontend_changes_nothing() {
    let sandbox = Sandbox::new();
    // Without arguments and with a pipe as its input, the program acts as `uci`.
    let frontend = UciSession::start(sandbox.command(""));
    let stockfish = UciSession::start(sandbox.tool_command(tool_path("stockfish")));

    assert_eq!(transcript_of_searches(frontend), transcript_of_searches(stockfish));
}

/// Searches a few positions, and returns the engine's answers without the figures that vary.
fn transcript_of_searches(mut engine: UciSession) -> Vec<String> {
    engine.ask(
        "uci\nsetoption name UCI_Chess960 value true\nsetoption name MultiPV value 2\nisready",
        "readyok",
    );
    let mut transcript = Vec::new();
    for position in [
        "startpos moves e2e4 e7e5",
        &format!("fen {STALEMATE_IN_ONE}"),
        "fen 4k3/8/8/8/8/8/8/5K1R w H - 0 1 moves f1h1",
    ] {
        let SearchAnswer(lines) = search(&mut engine, position, "depth 7");
        transcript.extend(lines.iter().map(|line| without_timings(line)));
    }
    transcript
}

/// Removes the numbers after `nps` and `time` from a line.
fn without_timings(line: &str) -> String {
    let mut kept = Vec::new();
    let mut words = line.split(' ');
    while let Some(word) = words.next() {
        kept.push(word);
        if word == "nps" || word == "time" {
            words.next();
        }
    }
    kept.join(" ")
}

#[test]
fn the_frontend_offers_the_engines_options_and_its_own() {
    let sandbox = Sandbox::new();
    let mut frontend = UciSession::start(sandbox.command("uci --engine stockfish,option.Hash=32"));

    let answer = frontend.ask("uci", "uciok").join("\n");

    for option in [
        "Hash type spin default 32 ",
        "Rules type combo default standard var standard var extreme",
        "Armageddon type check",
        "Stalemate type combo",
    ] {
        assert_contains(&answer, &format!("option name {option}"));
    }
    sandbox.run("").assert_status(2).assert_stderr_has("Usage");
}

#[test]
fn the_frontend_plays_the_stalemate_and_reports_a_win() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "");
    frontend.ask("setoption name Rules value extreme\nisready", "readyok");
    let position = format!("fen {STALEMATE_IN_ONE}");

    let answer = search(&mut frontend, &position, "movetime 500");
    assert_eq!(answer.best_move(), "d6e6");
    assert_contains(answer.last_score_line(), "score mate 1");

    let answer = search(&mut frontend, &position, "depth 5 searchmoves d6d5 d6c6");
    assert!(["d6d5", "d6c6"].contains(&answer.best_move()), "{}", answer.best_move());
    assert_contains(answer.last_score_line(), "score cp 0");

    let lines = frontend.ask("setoption name MultiPV value 3\ngo depth 5", "bestmove");
    assert_eq!(lines.iter().filter(|line| line.contains(" multipv ")).count(), 3, "{lines:#?}");
}

#[test]
fn the_frontend_looks_ahead_for_wins_and_keeps_the_engine_from_losses() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "--rules extreme");

    // Kf7 leaves Black without a move.
    let answer = search(&mut frontend, "fen 7k/7p/4K2P/8/p7/P7/8/8 w - - 0 1", "nodes 5000");
    assert_eq!(answer.best_move(), "e6f7");
    assert_contains(answer.last_score_line(), "score mate 1");

    // Taking the pawn leaves a lone bishop, which wins by surviving.
    let answer = search(&mut frontend, "fen 8/8/8/7k/8/2p5/8/B6K w - - 0 1", "nodes 5000");
    assert_eq!(answer.best_move(), "a1c3");
    assert_contains(answer.last_score_line(), "score mate 4");

    // Black must move the pawn to save it from the bishop, so the engine may search only that move.
    let mut frontend = start_frontend(&sandbox, "--rules extreme --engine FAKE,arg=log:log");
    let answer = search(&mut frontend, "fen 8/8/8/7k/8/2p5/8/B6K b - - 0 1", "nodes 2000");
    assert_eq!(answer.best_move(), "c3c2");
    assert_contains(&sandbox.engine_log(), "go nodes 2000 searchmoves c3c2\n");
}

#[test]
fn under_armageddon_black_takes_a_draw_and_white_does_not() {
    let sandbox = Sandbox::new();
    let mut armageddon = start_frontend(&sandbox, "--armageddon");

    let black_can_repeat = "startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1";
    let answer = search(&mut armageddon, black_can_repeat, "depth 4");
    assert_eq!(answer.best_move(), "f6g8");
    assert_contains(answer.last_score_line(), "score mate 1");

    // White is lost on the board, so Stockfish alone would repeat with Ka1.
    let white_can_repeat =
        "fen 1q4k1/8/8/8/8/8/8/K7 b - - 0 1 moves g8h8 a1a2 h8g8 a2a1 g8h8 a1a2 h8g8";
    assert_eq!(search(&mut armageddon, white_can_repeat, "depth 4").best_move(), "a2a3");
    let mut standard = start_frontend(&sandbox, "");
    assert_eq!(search(&mut standard, white_can_repeat, "depth 4").best_move(), "a2a1");
}

#[test]
fn the_frontend_answers_during_a_search_and_waits_for_stop() {
    let sandbox = Sandbox::new();
    for position in ["startpos", &format!("fen {STALEMATE_IN_ONE}")] {
        let mut frontend = start_frontend(&sandbox, "--rules extreme");
        for (limit, ending_command) in [
            ("infinite", "stop"),
            ("ponder depth 3", "ponderhit"),
            ("ponder wtime 100 btime 100", "stop"),
        ] {
            let mut lines = frontend.ask(&format!("position {position}\ngo {limit}"), "info depth");
            lines.extend(frontend.ask("isready", "readyok"));
            let has_moved = lines.iter().any(|line| line.starts_with("bestmove"));
            assert!(!has_moved, "`go {limit}` ended before `{ending_command}`: {lines:#?}");
            frontend.ask(ending_command, "bestmove");
        }
    }
}

/// The engine's slowness is the subject of this test: the commands arrive while the engine sleeps.
#[test]
fn commands_that_overtake_an_answer_reach_their_own_search() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "--engine FAKE,arg=sleep:200");
    let three_searches = "go infinite\nstop\ngo ponder depth 1\nponderhit\ngo infinite\nstop";

    frontend.ask(three_searches, "bestmove");
    frontend.ask("", "bestmove");
    frontend.ask("", "bestmove");

    assert_eq!(frontend.ask("isready", "readyok"), ["readyok"]);
}

#[test]
fn a_lost_engine_is_replaced_with_its_options() {
    let sandbox = Sandbox::new();
    let crashes_once = "--engine FAKE,arg=fault:crash,arg=once:marker,arg=log:log";
    let mut frontend = start_frontend(&sandbox, crashes_once);

    let commands = "setoption name Hash value 64\nposition startpos\ngo nodes 100";
    let answer = frontend.ask(commands, "bestmove").join("\n");

    assert!(answer.starts_with("info string the engine failed"), "{answer}");
    assert_contains(&answer, "score cp");
    assert_eq!(sandbox.count_logged("setoption name Hash value 64"), 2);
}

#[test]
fn without_a_working_engine_only_a_forced_or_proved_move_is_played() {
    let sandbox = Sandbox::new();
    for engine in ["FAKE,arg=fault:crash", "FAKE,arg=fault:refusal", "./absent"] {
        let mut frontend = start_frontend(&sandbox, &format!("--engine {engine} --rules extreme"));

        let answer = search(&mut frontend, "startpos", "depth 1");
        assert_eq!(answer.best_move(), "(none)", "{engine}");
        assert_contains(&answer.text(), "CRITICAL ERROR: no move without a working engine");

        let answer = search(&mut frontend, "fen 7k/8/8/8/8/8/rr6/7K w - - 0 1", "depth 1");
        assert_eq!(answer.best_move(), "h1g1", "{engine}");
        let answer = search(&mut frontend, &format!("fen {STALEMATE_IN_ONE}"), "depth 1");
        assert_eq!(answer.best_move(), "d6e6", "{engine}");

        frontend.ask("setoption name Rules value standard\nisready", "readyok");
        let answer = search(&mut frontend, "fen 7k/8/8/8/8/8/r7/7K w - - 0 1", "depth 1");
        assert_eq!(answer.best_move(), "h1g1", "{engine}");
        assert_contains(&answer.text(), "playing h1g1 without the engine");
    }
}

#[test]
fn the_last_preference_of_an_engine_that_keeps_failing_is_played() {
    let sandbox = Sandbox::new();
    sandbox.write("answer", "info depth 9 score cp 30 pv g1f3\nbestmove a1a1\n");
    let mut frontend = start_frontend(&sandbox, "--engine FAKE,arg=script:answer");

    let answer = search(&mut frontend, "startpos", "depth 9");

    assert_eq!(answer.best_move(), "g1f3");
    assert_contains(&answer.text(), "playing g1f3, which the engine preferred last");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn a_match_is_not_played_by_a_front_end_whose_engine_cannot_search() {
    let command = "match --engine extreme:stockfish,option.EvalFile=absent.nnue --engine stockfish \
                   --depth 1 --rules extreme --start 518";
    let sandbox = Sandbox::new();

    sandbox.run(command).assert_stderr_has("cannot search at all").assert_stderr_has("absent.nnue");

    assert_eq!(sandbox.count_stored_games(), 0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn an_engine_that_ignores_searchmoves_still_chooses_among_the_moves_that_are_left() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "--engine ethereal");

    // Ra8 mates, and taking the queen is the best of the moves that are allowed.
    let position = "fen 6k1/5ppp/8/7q/8/8/4BPPP/R5K1 w - - 0 1";
    let answer = search(&mut frontend, position, "depth 5 searchmoves h2h3 e2h5 g2g3");

    assert_contains(&answer.text(), "the engine chose a1a8, which is ruled out");
    assert_eq!(answer.best_move(), "e2h5");
    assert_contains(answer.last_score_line(), " pv e2h5");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn a_null_move_gives_the_move_to_the_other_side() {
    let sandbox = Sandbox::new();
    for flags in ["", "--rules extreme"] {
        let mut frontend = start_frontend(&sandbox, flags);
        // Black passes twice, and White threatens the scholar's mate.
        let answer =
            search(&mut frontend, "startpos moves e2e4 0000 f1c4 e7e5 d1h5 0000", "depth 3");
        assert_eq!(answer.best_move(), "h5f7");
    }

    // Passing ends the right to take en passant, and counts as a move.
    let mut frontend = start_frontend(&sandbox, "--engine FAKE,arg=log:log");
    search(&mut frontend, "fen 4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 9 moves 0000 e1f1", "depth 1");
    assert_contains(
        &sandbox.engine_log(),
        "position fen 4k3/8/8/8/3pP3/8/8/4K3 w - - 1 10 moves e1f1\n",
    );
}

#[test]
fn a_search_that_has_no_move_still_waits_for_the_gui() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "--engine ./absent");
    for (position, no_move) in [
        ("startpos moves e2e5", "bestmove 0000"),
        ("startpos moves f2f3 e7e5 g2g4 d8h4", "bestmove (none)"),
        ("startpos", "bestmove (none)"),
    ] {
        for (limit, ending_command) in [("infinite", "stop"), ("ponder depth 3", "ponderhit")] {
            let commands = format!("position {position}\ngo {limit}\nisready");
            assert_lacks(&frontend.ask(&commands, "readyok").join("\n"), "bestmove");
            assert_eq!(frontend.ask(ending_command, "bestmove").last().unwrap(), no_move);
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn bad_input_gets_an_info_string() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "");
    for (command, message) in [
        ("position fen 8/8/8/8/8/8/8/8 w - - 0 1", "the board is empty"),
        ("position startpos moves e2e5", "`e2e5` is illegal"),
        ("position startpos moves e2e4 f7f6 d1h5 0000", "a null move is illegal in check"),
        ("setoption name Rules value wild", "standard or extreme"),
        ("setoption name Hash value -1", "whole number"),
        ("setoption name Engine value ./absent", "cannot find"),
        ("xyzzy", "unknown command"),
    ] {
        assert_contains(&frontend.ask(command, "info string").concat(), message);
    }

    // There is no move until a valid position is sent.
    assert_eq!(frontend.ask("go depth 1", "bestmove").last().unwrap(), "bestmove 0000");
    let answer = search(&mut frontend, "fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1", "depth 2");
    assert_eq!(answer.best_move(), "a1a8");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn fairy_stockfish_is_taught_that_stalemate_wins() {
    let sandbox = Sandbox::new();
    // With this many men the front end looks only three plies ahead. The stalemate takes longer.
    let position = "fen k7/Pp3p1p/1P6/8/8/8/5P1P/K7 w - - 0 1";

    let mut extreme = start_frontend(&sandbox, "--engine fairy-stockfish --rules extreme");
    let answer = search(&mut extreme, position, "depth 12");
    assert_contains(answer.last_score_line(), "score mate");
    // The front end's own lines have no `seldepth`, so this score comes from the engine.
    assert_contains(answer.last_score_line(), "seldepth");

    let mut standard = start_frontend(&sandbox, "--engine fairy-stockfish --rules standard");
    let answer = search(&mut standard, position, "depth 12");
    assert_lacks(answer.last_score_line(), "score mate");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs python-chess")]
fn python_chess_plays_a_timed_game_without_a_warning() {
    let sandbox = Sandbox::new();
    let start = "rkr5/pppp4/8/8/8/8/PPPP4/RKR5 w CAca - 0 1";

    let output = python_chess(&sandbox, &["timed-game", start, PROGRAM]);

    assert_eq!(output.rows()[0]["plies"], 24);
    assert_eq!(output.stderr, "");
}

#[test]
fn a_match_can_put_the_frontend_before_either_engine() {
    let command = format!(
        "match --engine extreme:stockfish --engine stockfish --nodes 2k --rules extreme \
         --start '{STALEMATE_IN_ONE}' --format json"
    );

    let summary = Sandbox::new().run_ok(&command).json();

    let winner = &summary["standings"][0];
    assert!(winner["player"].as_str().unwrap().starts_with("fractal960"), "{winner}");
    assert_eq!(winner["wins"], 1);
    assert_in_range(summary["endings"]["stalemate"].as_u64().unwrap(), 1..);
}

#[test]
fn a_match_with_the_frontend_resumes_and_describes_its_player_as_the_releases_did() {
    let sandbox = Sandbox::new();
    let command = "match --engine extreme:FAKE --engine FAKE --nodes 1k --rules extreme \
                   --armageddon --set chess960 --seed 1 --max-moves 2 --format json";
    sandbox.run_ok(&format!("{command} --pairs 1"));

    let output = sandbox.run_ok(&format!("{command} --pairs 2"));

    let output = output.assert_stderr_has("the store holds 2 of 4 games");
    assert_contains(&output.stdout, concat!("fractal960 ", env!("CARGO_PKG_VERSION"), " (Fake)"));
    assert_contains(
        &sandbox.run_ok("runs --format json").stdout,
        "--rules, extreme, --stalemate, stronger, --armageddon, --",
    );
}

#[test]
fn probe_gives_the_result_and_rebuilds_a_damaged_table() {
    let sandbox = Sandbox::new();
    let trapped_knight = "8/8/8/8/8/4k3/8/K6N b - - 0 1";
    let verdict =
        probe(&sandbox, trapped_knight).assert_stderr_has("Building 1 endgame table").json();
    assert_eq!(verdict["result"], "1/2-1/2");
    assert_eq!(verdict["best_moves"], json!(["Kf3"]));

    // If the knight has already survived for two plies, Black is too late to catch it.
    let too_late = probe(&sandbox, &trapped_knight.replace("0 1", "2 9"));
    assert_eq!(too_late.json()["result"], "1-0");
    assert_eq!(too_late.stderr, "", "the table should not be built again");

    let table_file = "tables/extreme/KNvK.f960tb";
    let table = sandbox.read_bytes(table_file);
    let bad_header = with_byte_flipped(&table, 6);
    let bad_body = with_byte_flipped(&table, table.len() / 2);
    let truncated = table[..100].to_vec();
    for damaged in [bad_header, bad_body, truncated] {
        sandbox.write(table_file, damaged);
        assert_eq!(
            probe(&sandbox, trapped_knight).assert_stderr_has("Building 1 endgame table").json(),
            verdict
        );
    }

    sandbox
        .run("tablebase probe 'rnbqkbnr/8/8/8/8/8/8/4K3 w - -'")
        .assert_status(2)
        .assert_stderr_has("up to 4 men");
}

/// Runs `tablebase probe` with tables in the sandbox, instead of those that all tests share.
#[track_caller]
fn probe(sandbox: &Sandbox, fen: &str) -> CommandOutput {
    let mut command = sandbox.command(&format!("tablebase probe '{fen}' --format json"));
    CommandOutput::of(command.env("FRACTAL960_TABLES", "tables")).assert_status(0)
}

fn with_byte_flipped(bytes: &[u8], index: usize) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    changed[index] = !changed[index];
    changed
}
