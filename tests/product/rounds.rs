//! An event: schedules, exclusions, handouts, and judging by round.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{Desk, column, peer};

fn ids(desk: &Desk, line: &str) -> Vec<String> {
    column(&desk.ok(&format!("{line} --format json")).rows(), "id")
}

fn game(round: &str, players: [&str; 2], start: &Value, result: &str) -> String {
    let ([white, black], fen) = (players, start["fen"].as_str().unwrap());
    format!(
        "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Variant \"Chess960\"]\n[FEN \"{fen}\"]\n[Result \"{result}\"]\n\n1. a3 a6 {result}\n\n"
    )
}

#[test]
fn a_schedule_is_the_same_draw_with_rounds() {
    let desk = Desk::new();
    for means in ["--seed 3", "--beacon '4 11'", "--method pawns --seed 3"] {
        let rows = desk.ok(&format!("draw {means} --rounds 7 --format json")).rows();
        assert_eq!(column(&rows, "round"), ["1", "2", "3", "4", "5", "6", "7"]);
        let schedule = column(&rows, "id");
        assert_eq!(schedule, ids(&desk, &format!("draw {means} --count 7")), "{means}");
        let played = format!("--exclude {} --exclude {}", schedule[0], schedule[1]);
        for rest in [played.as_str(), ""] {
            assert_eq!(
                ids(&desk, &format!("draw {means} --round 3 {rest}")),
                schedule[2..3],
                "{means}"
            );
        }
    }
    let rows = desk.ok("draw --rounds 2 --count 2 --format json").rows();
    assert_eq!(column(&rows, "round"), ["1", "1", "2", "2"]);
    desk.ok("draw --rounds 2 -o rounds-960.pgn");
    assert!(desk.read("rounds-960.pgn").contains("[Round \"2\"]"));
    desk.ok("draw --rounds 2 -o rounds.fen").says("no place for rounds");
    desk.run("draw --set antisym --rounds 72 --exclude 518-").exits(2).says("from 71 starts");
}

#[test]
fn a_beacon_draws_what_the_release_drew() {
    let drawn =
        Desk::new().ok("draw --set antisym --beacon '4 11 19 23 38 42' --count 2 --format fen");
    let drawn = drawn.says("fd09f590f06ddc3456a8fd10d76d10a6077bf3cac79bcfd12929315eac785d5b");
    assert_eq!(
        drawn.out,
        "rnqbbknr/pppppppp/8/8/8/8/PPPPPPPP/RKNBBNQR w - - 0 1\nrnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR w - - 0 1\n"
    );
}

#[test]
fn rounds_with_their_own_beacons_keep_the_pool_and_never_repeat() {
    let desk = Desk::new();
    let hash = desk.ok("draw --harmonious --commit -o pool.fen").out[..64].to_owned();
    desk.write("played.pgn", "");
    for round in 1..=20 {
        let line = format!(
            "draw --from pool.fen --round {round} --beacon 'lot {round}' --exclude played.pgn --format pgn"
        );
        let drawn = desk.ok(&line).says(&hash);
        assert!(!drawn.err.contains("warning"), "{}", drawn.err);
        desk.write("played.pgn", desk.read("played.pgn") + &drawn.out);
    }
    assert_eq!(HashSet::<_>::from_iter(ids(&desk, "list --from played.pgn")).len(), 20);
    let handout = desk.ok("handout --from played.pgn --pool pool.fen");
    assert_eq!(handout.prints("Round 20").prints("lot 20").err, "");
    desk.ok("draw --from pool.fen --round 3 --beacon x --exclude 518").says("can come again");
    desk.ok("draw --from pool.fen --round 3 --beacon x").says("nothing is excluded");
}

#[test]
fn a_beacon_is_echoed_and_stray_spaces_are_pointed_out() {
    let desk = Desk::new();
    assert!(
        !desk.ok("draw --count 1 --beacon '4 11'").says("Beacon: \"4 11\"").err.contains("warning")
    );
    for (beacon, warning) in [
        ("4 11 ", "its beginning or end"),
        ("4  11", "two spaces"),
        ("4\u{a0}11", "only looks like"),
        ("4 11\r", "a line break"),
    ] {
        desk.ok(&format!("draw --count 1 --beacon '{beacon}'")).says(warning);
    }
}

#[test]
fn a_game_from_another_rounds_start_is_flagged_in_every_format() {
    let desk = Desk::new();
    let draw = "draw --beacon '-4 \"11\"; 19' --rounds 7";
    let starts = desk.ok(&format!("{draw} --format json")).rows();
    let games = [("1", 0), ("2.14", 1), ("3", 6), ("8", 0), ("?", 4)];
    desk.write(
        "games.pgn",
        games.map(|(round, at)| game(round, ["A", "B"], &starts[at], "1-0")).concat(),
    );
    let by_hand = starts
        .iter()
        .map(|start| format!("R{};{}\r\n", start["round"], start["id"].as_str().unwrap()));
    desk.write("by-hand.csv", format!("Round;Start\r\n{}", by_hand.collect::<String>()));
    let files = ["960.pgn", "960.epd", "960.csv", "960.json", "960.jsonl"];
    for file in files {
        desk.ok(&format!("{draw} -o {file}"));
        desk.ok(&format!("handout --from {file}")).prints("-4 &quot;11&quot;; 19");
    }
    for file in files.into_iter().chain(["by-hand.csv"]) {
        let judged = desk.ok(&format!("judge games.pgn --from {file} --format json"));
        let rows = judged
            .says("2 games began from a start that was not")
            .says("1 game named no round")
            .rows();
        assert_eq!(column(&rows, "assigned"), ["true", "true", "false", "false", "true"], "{file}");
        assert_eq!(column(&rows, "start_round"), ["1", "2", "7", "1", "5"], "{file}");
    }
    desk.ok("judge games.pgn --from 960.pgn").prints("not assigned: it is that of round 7");
    desk.ok("judge games.pgn --from 960.pgn --any-round").says("0 games began");
}

#[test]
fn only_a_file_of_unplayed_rounds_is_a_schedule() {
    let desk = Desk::new();
    desk.write(
        "games.pgn",
        "[Round \"2\"]\n\n1. e4 e5 2. Nf3 1-0\n\n[Round \"3\"]\n\n1. d4 d5 0-1\n",
    );
    for (rounds, result, wrong) in
        [([1, 1], "*", 0), ([3, 2], "1/2-1/2", 0), ([3, 2], "*", 2), ([2, 3], "*", 0)]
    {
        let [first, second] = rounds;
        let book = format!(
            "[Round \"{first}\"]\n\n1. e4 e5 {result}\n\n[Round \"{second}\"]\n\n1. d4 {result}\n"
        );
        desk.write("book.pgn", book);
        desk.ok("judge games.pgn --from book.pgn").says(&format!("{wrong} games began"));
    }
    desk.write("again.csv", "round,start\n2,518\n3,518\n");
    desk.ok("judge games.pgn --from again.csv").says("schedule of 2 rounds").says("0 games began");
    desk.write("gap.csv", "round,start\n2,518\n,0\n");
    desk.ok("judge games.pgn --from gap.csv").says("only 1 of its 2 starts have a round");
}

#[test]
fn equal_points_share_a_place_in_exported_standings() {
    let desk = Desk::new();
    let start = &desk.ok("list --start 518 --format json").rows()[0];
    let games = [(["A", "B"], "1-0"), (["=C", "D"], "1-0"), (["B", "E"], "1/2-1/2")];
    desk.write(
        "games.pgn",
        games.map(|(players, result)| game("1", players, start, result)).concat(),
    );
    desk.ok("judge games.pgn --standings standings.csv").prints("3=").says("the standings");
    let lines = [
        "place,player,points,games,wins,draws,losses,byes",
        "1,'=C,1,1,1,0,0,0",
        "1,A,1,1,1,0,0,0",
        "3,B,0.5,2,0,1,1,0",
        "3,E,0.5,1,0,1,0,0",
        "5,D,0,1,0,0,1,0",
    ];
    assert_eq!(desk.read("standings.csv").lines().collect::<Vec<_>>(), lines);
    let players = desk.ok("results games.pgn --by player --format json").rows();
    assert_eq!(column(&players, "place"), ["1", "1", "3", "3", "5"]);
    desk.run("judge games.pgn --standings games.pgn").exits(2).says("would destroy it");
    desk.run("judge games.pgn --standings standings.xlsx").exits(2).says(".csv");
}

#[test]
fn excluding_works_wherever_starts_are_chosen() {
    let desk = Desk::new();
    desk.write("games.pgn", "1. e4 e5 1-0\n");
    let three = "--start 518 --start 0 --start 1 --exclude games.pgn --exclude BBQNNRKR";
    for command in ["list", "draw", "eval --engine FAKE", "select --atlas --band -9..9"] {
        assert_eq!(ids(&desk, &format!("{command} {three}")), ["1"], "{command}");
    }
    let summary = desk
        .ok(&format!("match --engine FAKE --nodes 1k --max-moves 2 {three} --format json"))
        .json();
    assert_eq!(column(summary["by_start"].as_array().unwrap(), "id"), ["1"]);
    desk.ok(&format!("report --atlas {three}")).prints("<h1>1 start of chosen starts");
    assert_eq!(ids(&desk, "list --no-castling --exclude games.pgn").len(), 958);
    assert_eq!(ids(&desk, "list --exclude 518 --sample 959").len(), 959);
    desk.ok("list --set antisym --exclude 518").says("--exclude 518 matches none");
    desk.run("list --exclude missing.pgn").exits(2).says("is no file, and");
    desk.run("list --exclude games.pgn -o games.pgn").exits(2).says("would destroy it");
}

#[test]
fn undefended_pawns_are_those_that_python_chess_finds() {
    let desk = Desk::new();
    let theirs = column(&peer(&desk, &["undefended"]).rows(), "id");
    assert_eq!(ids(&desk, "list --undefended-pawn"), theirs);
    assert_eq!(ids(&desk, "list --no-undefended-pawn").len(), 960 - theirs.len());
    let either_side =
        ids(&desk, &format!("list --start 518 --start 518/{} --undefended-pawn", theirs[0]));
    assert_eq!(either_side.len(), 1);
}

#[test]
fn csv_has_ranks_a_move_in_san_and_one_number_to_a_column() {
    let desk = Desk::new();
    let line = "eval --atlas --start 518 --lines 2";
    let (text, row) = (
        desk.ok(&format!("{line} --format csv")).out,
        desk.ok(&format!("{line} --format json")).rows().remove(0),
    );
    assert!(text.starts_with(
        "id,white,black,fen,cp,mate,value,error,chance,wdl,depth,nodes,pv,engine,limit,"
    ));
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let cells: std::collections::HashMap<String, String> =
        table.deserialize().next().unwrap().unwrap();
    let expected = json!({
        "white_rank": "RNBQKBNR",
        "black_rank": "RNBQKBNR",
        "best_move": &row["pv"][0].as_str().unwrap()[2..],
        "wdl_white": row["wdl"][0].to_string(),
        "wdl_black": row["wdl"][2].to_string(),
        "limit_nodes": "3000000",
        "move_2": row["lines"][1]["san"],
        "cp_2": row["lines"][1]["cp"].to_string(),
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(cells[name], value.as_str().unwrap(), "{name}");
    }
    desk.ok("list --start 0/518 --format csv").prints(",BBQNNRKR,RNBQKBNR\n");
}

#[test]
fn a_handout_has_every_start_and_no_value() {
    let desk = Desk::new();
    desk.ok("select --atlas --band 0.60..0.90 -o pool-960.pgn");
    let rows = desk.ok("list --from pool-960.pgn --format json").rows();
    let page = desk.run_without_engines("handout --from pool-960.pgn --title '<b>Open'");
    let page =
        page.exits(0).says("numbered in order").prints("&lt;b&gt;Open").prints("In castling");
    assert_eq!(page.out.matches("<article").count(), rows.len());
    assert!(rows.len() > 7 && column(&rows, "fen").iter().all(|fen| page.out.contains(fen)));
    assert!(["Stockfish", "+0.", "orecast", "<script"].iter().all(|word| !page.out.contains(word)));
    assert!(!desk.path("store.db").exists());

    let page = desk.ok("handout --set antisym --rules extreme --armageddon");
    let page = page.prints("No castling").prints("win for Black");
    assert!(!page.out.contains("O-O") && !page.out.contains("In castling"));
    desk.write("opening.pgn", "1. e4 e5 2. Ke2 *\n");
    let page = desk.ok("handout --from opening.pgn");
    assert!(
        !page
            .prints("2.\u{a0}Ke2")
            .prints("Black O-O")
            .prints(" b kq - 1 2")
            .out
            .contains("White O-O")
    );
    desk.run("handout --set dfrc").exits(2).says("too many");
}

#[test]
fn a_handout_keeps_later_rounds_secret_and_checks_its_pool() {
    let desk = Desk::new();
    desk.ok("draw --commit --castling shredder -o pool.fen");
    let draw = "draw --from pool.fen --beacon '4 11' --castling shredder";
    desk.ok(&format!("{draw} --rounds 3 -o 960.json"));
    let fens = column(&desk.ok("list --from 960.json --format json").rows(), "fen");
    let page = desk.ok("handout --from 960.json --round 2").says("need the file of the pool");
    assert!(!page.out.contains(&fens[2]) && page.out.contains(&fens[1]));
    assert_eq!(page.out.matches("<article").count(), 1);
    desk.run("handout --from 960.json --round 4").exits(2).says("no start has the round 4");
    desk.ok("handout --from 960.json --pool pool.fen").prints("w HFhf - 0 1\\n");

    desk.ok("draw --no-classical --commit -o other.fen");
    desk.run("handout --from 960.json --pool other.fen").exits(2).says("not the pool of the draw");
    // As the release wrote a draw.
    desk.ok(&format!("{draw} --count 3 -o old.fen"));
    let old = "handout --from old.fen --castling shredder";
    desk.run(&format!("{old} --pool pool.fen")).exits(2).says("--beacon");
    desk.run(&format!("{old} --beacon '4 11'")).exits(2).says("--pool");
    assert!(!desk.ok(&format!("{old} --pool pool.fen --beacon '4 11'")).err.contains("warning"));
    desk.ok(&format!("{old} --pool pool.fen --beacon '4 12'")).says("cannot confirm");
}
