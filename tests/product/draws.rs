//! `draw` and `audit`.

use std::collections::HashSet;

use serde_json::json;

use crate::support::{Desk, Outcome, column};

fn drawn(line: &str) -> Vec<String> {
    column(&Desk::new().ok(&format!("draw --format json {line}")).rows(), "id")
}

#[test]
fn real_throws_give_their_start() {
    for (method, rolls, start) in [
        ("five-dice", "2,3,3,2,3", "518"),
        ("one-die-rethrow", "5,2,3,3,6,2,3", "518"),
        ("three-dice", "7,3,6", "518"),
        ("one-die", "3,5,4,5,4", "95"),
        ("coins", "1111111111,HTTTTTTHHT", "518"),
        ("pawns", "R0,N0,B,Q,K,B*,N1,R2", "518"),
        ("pawns", "K,N0,B,Q,B*,R2,N1,R0", "518"),
        ("pawns-123", "2,N,B,Q,B*,1,N,3", "518"),
        ("pawns-blank", "-,N,B,Q,B*,-,N,-", "518"),
        ("marbles", "R,R,N,R,N,B,Q,R,B,N,R", "518"),
    ] {
        assert_eq!(
            drawn(&format!("--method {method} --rolls {rolls}")),
            [start],
            "{method} {rolls}"
        );
    }
    Desk::new()
        .ok("draw --method five-dice --rolls 2,3,3,2,3")
        .prints(".  .  B  Q  .  B  .  .   3: queen on d");
}

#[test]
fn a_wrong_throw_names_its_step() {
    let desk = Desk::new();
    desk.run("draw --method five-dice --rolls 2,5")
        .exits(2)
        .says("throw 2, light bishop (1 to 4): `5` is out of range");
    desk.run("draw --method five-dice --rolls 2,3,3")
        .exits(2)
        .says("too few throws: the draw needs throw 4, first knight");
    desk.run("draw --method five-dice --rolls 2,3,3,2,3,1").exits(2).says("complete after throw 5");
    desk.run("draw --method pawns --rolls K,K").exits(2).says("throw 2, file b");
    desk.run("draw --method coins --set antisym-all").exits(2).says("give Chess960 ranks");
}

#[test]
fn interactive_throws_are_asked_again_until_they_fit() {
    let desk = Desk::new();
    desk.write("typed", "2\n9\n3\r\n3\n2\n3\n");
    let typed = std::fs::File::open(desk.path("typed")).unwrap();
    let outcome = Outcome::of(desk.command("draw --method five-dice --interactive").stdin(typed));
    outcome.exits(0).says("Throw 2, light bishop").says("try again").prints("518");
}

#[test]
fn draws_repeat_for_a_seed_and_never_within_one() {
    for method in ["random", "marbles"] {
        let starts = drawn(&format!("--method {method} --count 300 --seed 4"));
        assert_eq!(starts.iter().collect::<HashSet<_>>().len(), 300);
        assert_eq!(drawn(&format!("--method {method} --count 300 --seed 4")), starts);
    }
    assert_ne!(drawn("--count 20"), drawn("--count 20"));
    Desk::new().run("draw --set antisym --count 73").exits(2).says("72 starts");
}

#[test]
fn only_a_biased_method_warns() {
    let desk = Desk::new();
    desk.ok("draw --method pawns-blank").says("is biased");
    assert_eq!(desk.ok("draw --method coins").err, "");
}

#[test]
fn the_shell_lines_in_the_docs_reproduce_a_draw() {
    let desk = Desk::new();
    let published = desk.ok("draw --set antisym --commit -o pool.fen").out;
    let lines = include_str!("../../docs/draws.md")
        .split("```")
        .find(|block| block.contains("while read"))
        .unwrap();
    let checked =
        Outcome::of(desk.program("sh").args(["-c", lines.trim_start_matches("sh")])).exits(0).out;
    let ordered = desk.ok("draw --from pool.fen --beacon '4 11 19 23 38 42' --format fen").out;
    assert_eq!(ordered.lines().count(), 72);
    assert_eq!(checked, published + &ordered);
}

#[test]
fn an_audit_has_the_promised_fields() {
    let desk = Desk::new();
    let audit = desk.ok("audit one-die --format json").rows().remove(0);
    let fields = json!([
        audit["method"],
        audit["reachable"],
        audit["uniform"],
        audit["min_probability"],
        audit["max_fraction"]
    ]);
    assert_eq!(fields, json!(["one-die", 960, false, 1.0 / 1944.0, "1/648"]));
    assert_eq!(format!("{:.4}", audit["total_variation"].as_f64().unwrap()), "0.1724");
    desk.ok("audit one-die").prints("316 starts at 1/648, 1.481 times a fair share");
}

#[test]
fn dice_begin_again_when_they_miss_the_pool() {
    let desk = Desk::new();
    let classical = "2,3,3,2,3";
    let line = format!("draw --method five-dice --rolls {classical},1,1,1,1,1");
    desk.ok(&format!("{line} --no-classical"))
        .prints("RNBQKBNR is not in the pool")
        .prints("BBQNNRKR");
    desk.ok(&format!("{line} --exclude 518")).prints("RNBQKBNR is excluded").prints("BBQNNRKR");
    desk.run(&format!("draw --method five-dice --rolls {classical} --no-classical"))
        .exits(2)
        .says("needs throw 6");
    assert_eq!(
        drawn(&format!("--set dfrc --method five-dice --rolls {classical},1,1,1,1,1")),
        ["518/0"]
    );

    let pool = column(&desk.ok("list --harmonious --format json").rows(), "id");
    for method in ["coins", "pawns", "one-die-rethrow"] {
        let starts = drawn(&format!("--method {method} --harmonious --count 20 --seed 1"));
        assert_eq!(HashSet::<_>::from_iter(&starts), HashSet::from_iter(&pool), "{method}");
    }
}

#[test]
fn an_audit_proves_a_draw_from_a_pool_uniform_or_not() {
    let desk = Desk::new();
    let audit = desk.ok("audit five-dice --no-corner-queen --exclude 518 --format json").rows();
    let fields = ["uniform", "starts", "reachable", "max_fraction", "expected_throws_fraction"];
    assert_eq!(
        json!(fields.map(|name| &audit[0][name])),
        json!([true, 719, 719, "1/719", "4800/719"])
    );
    desk.ok("audit coins --set antisym").prints("is fair. It can reach 72 of the 72 starts");
    desk.ok("audit one-die --no-corner-queen").prints("is biased");
    // Every method, with the largest fractions that there are.
    assert_eq!(desk.ok("audit --set tipping --format json").rows().len(), 10);
}
