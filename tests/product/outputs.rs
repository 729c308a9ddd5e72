//! No output destroys a file, and none fails only after the work.

use crate::support::{Desk, Outcome};

const ENGINE: &str = "--engine FAKE,arg=log:log --nodes 1k --start 5";

#[test]
fn an_output_that_is_another_file_of_the_command_is_refused_before_any_work() {
    let desk = Desk::new();
    let games = "[Result \"1-0\"]\n\n1. e4 1-0\n";
    desk.write("g.pgn", games);
    desk.write("mine.toml", "command = 'stockfish'");
    let links = "mkdir sub; ln g.pgn hard.pgn; ln -s ../g.pgn sub/soft.pgn; ln -s new.db dangling.csv; ln -s . here";
    Outcome::of(desk.program("sh").args(["-ec", links])).exits(0);
    for line in [
        format!("eval {ENGINE} --db new.db -o new.db --format csv"),
        format!("eval {ENGINE} --db new.db -o dangling.csv"),
        format!("eval {ENGINE} --db absent/new.db -o here/absent/../absent/new.db --format csv"),
        format!("eval {ENGINE} -o store.db-journal --format csv"),
        format!("match {ENGINE} --pgn ./store.db"),
        format!("match {ENGINE} --pgn out -o sub/../out"),
        format!("match {ENGINE} --log out --pgn out"),
        format!("select {ENGINE} --band 0..1 -o a.json --stats here/a.json"),
        format!("slurm submit --dir job --shards 2 -- match {ENGINE} --pgn out -o out"),
        "match --from g.pgn --pgn hard.pgn".into(),
        "judge g.pgn -o sub/soft.pgn --format csv".into(),
        "results g.pgn -o g.pgn --format csv".into(),
        "list --from g.pgn -o g.pgn".into(),
        "draw --from g.pgn -o g.pgn".into(),
        "eval --engine mine.toml -o mine.toml --format csv".into(),
    ] {
        desk.run(&line).exits(2).says("writing there would destroy it");
    }
    assert!(
        desk.read("g.pgn") == games && desk.logged("pid") == 0 && !desk.path("new.db").exists()
    );
}

#[test]
fn a_book_may_be_filtered_in_place() {
    let desk = Desk::new();
    for name in ["book-960.epd", "book-960.pgn", "book.csv.zst", "book.json.bz2"] {
        desk.ok(&format!("list -o {name}"));
        desk.ok(&format!("list --from {name} --harmonious -o {name}"));
        assert_eq!(desk.ok(&format!("list --from {name} --format json")).rows().len(), 20);
    }
}

#[test]
fn a_name_that_cannot_be_written_or_would_mislead_is_refused_at_once() {
    let desk = Desk::new();
    for name in ["newdir/", "newdir/.", &"n".repeat(300), "games.pgn.xz"] {
        desk.run(&format!("match {ENGINE} --pgn {name}")).exits(1).says("cannot write");
    }
    desk.run(&format!("match {ENGINE} --pgn games.csv")).exits(2).says("name it .pgn");
    desk.run("report --atlas -o handout.pdf").exits(2).says("print that from a browser");
    assert_eq!(desk.logged("pid"), 0);
}

#[test]
fn an_escape_in_a_path_never_reaches_the_terminal() {
    let desk = Desk::new();
    for line in [
        "list -o \x1b[2J.epd",
        "list --from \x1b[2Jabsent",
        "list \x1b[2J",
        "list --set \x1b[2J",
        "draw --commit -o \x1b[2J.fen",
    ] {
        let Outcome { out, err, .. } = desk.run(line);
        assert!(!(out + &err).contains('\x1b'), "{line}");
    }
}

#[test]
fn a_mated_position_has_no_ce() {
    let line = "eval --engine FAKE --start '7k/6Q1/6K1/8/8/8/8/8 b - - 0 1' --format epd";
    assert!(!Desk::new().ok(line).prints("acd 0;").out.contains(" ce "));
}
