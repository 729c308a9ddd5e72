//! Tests that no output destroys a file, and that a bad output is refused before any work is done.

use std::env::consts::EXE_SUFFIX;

use crate::support::{CommandOutput, Sandbox};

/// The flags of a small job whose engine keeps a log.
const JOB: &str = "--engine FAKE,arg=log:log --nodes 1k --start 5";

#[test]
fn an_output_that_is_another_file_of_the_command_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    let games = "[Result \"1-0\"]\n\n1. e4 1-0\n";
    sandbox.write("g.pgn", games);
    sandbox.write("mine.toml", "command = 'stockfish'");
    std::fs::create_dir(sandbox.path("sub")).unwrap();
    std::fs::hard_link(sandbox.path("g.pgn"), sandbox.path("hard.pgn")).unwrap();

    for command in [
        format!("eval {JOB} --db new.db -o new.db --format csv"),
        format!("eval {JOB} -o store.db-journal --format csv"),
        format!("match {JOB} --pgn ./store.db"),
        format!("match {JOB} --pgn out -o sub/../out"),
        format!("match {JOB} --log out --pgn out"),
        format!("slurm submit --dir job --shards 2 -- match {JOB} --pgn out -o out"),
        "match --from g.pgn --pgn hard.pgn".into(),
        "results g.pgn -o g.pgn --format csv".into(),
        "list --from g.pgn -o g.pgn".into(),
        "draw --from g.pgn -o g.pgn".into(),
        "eval --engine mine.toml -o mine.toml --format csv".into(),
    ] {
        sandbox.run(&command).assert_status(2).assert_stderr_has("writing there would destroy it");
    }

    assert_eq!(sandbox.read("g.pgn"), games);
    sandbox.assert_no_engine_started();
    sandbox.assert_no_file("new.db");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_symbolic_link_does_not_hide_that_two_files_are_one() {
    let sandbox = Sandbox::new();
    sandbox.write("g.pgn", "1. e4 1-0\n");
    let make_links = "mkdir sub
                      ln -s ../g.pgn sub/soft.pgn
                      ln -s new.db dangling.csv
                      ln -s . here";
    sandbox.run_tool("sh", &["-ec", make_links]).assert_status(0);

    for command in [
        format!("eval {JOB} --db new.db -o dangling.csv"),
        format!("eval {JOB} --db absent/new.db -o here/absent/../absent/new.db --format csv"),
        format!("select {JOB} --band 0..1 -o a.json --stats here/a.json"),
        "judge g.pgn -o sub/soft.pgn --format csv".into(),
    ] {
        sandbox.run(&command).assert_status(2).assert_stderr_has("writing there would destroy it");
    }
    sandbox.assert_no_engine_started();
}

#[test]
fn a_book_may_be_filtered_in_place() {
    let sandbox = Sandbox::new();
    for name in ["book-960.epd", "book-960.pgn", "book.csv.zst", "book.json.bz2"] {
        sandbox.run_ok(&format!("list -o {name}"));
        sandbox.run_ok(&format!("list --from {name} --harmonious -o {name}"));
        assert_eq!(sandbox.json_rows(&format!("list --from {name}")).len(), 20, "{name}");
    }
}

#[test]
fn a_name_that_cannot_be_written_or_would_mislead_is_refused_at_once() {
    let sandbox = Sandbox::new();
    let invalid_name = if cfg!(windows) { "a<b".into() } else { "n".repeat(300) };
    for name in ["newdir/", "newdir/.", &invalid_name, "games.pgn.xz"] {
        sandbox
            .run(&format!("match {JOB} --pgn {name}"))
            .assert_status(1)
            .assert_stderr_has("cannot write");
    }
    sandbox
        .run(&format!("match {JOB} --pgn games.csv"))
        .assert_status(2)
        .assert_stderr_has("name it .pgn");
    sandbox
        .run("report --atlas -o handout.pdf")
        .assert_status(2)
        .assert_stderr_has("print that from a browser");
    sandbox.assert_no_engine_started();
}

#[test]
fn an_escape_in_a_path_never_reaches_the_terminal() {
    let sandbox = Sandbox::new();
    for command in [
        "list -o \x1b[2J.epd",
        "list --from \x1b[2Jabsent",
        "list \x1b[2J",
        "list --set \x1b[2J",
        "draw --commit -o \x1b[2J.fen",
    ] {
        let output = sandbox.run(command);
        let printed = output.stdout + &output.stderr;
        assert_ne!(printed, "", "{command:?}");
        assert!(!printed.contains('\x1b'), "{command:?} printed {printed:?}");
    }
}

#[test]
fn a_mated_position_has_no_ce() {
    let command = "eval --engine FAKE --start '7k/6Q1/6K1/8/8/8/8/8 b - - 0 1' --format epd";
    Sandbox::new().run_ok(command).assert_stdout_has("acd 0;").assert_stdout_lacks(" ce ");
}

#[test]
fn the_default_engine_and_the_store_of_the_environment_are_protected() {
    let sandbox = Sandbox::new();
    sandbox.install_fake_engine("bin/stockfish");
    let mut eval =
        sandbox.command(&format!("eval --start 5 --format csv -o bin/stockfish{EXE_SUFFIX}"));
    let folder = sandbox.path("bin");
    CommandOutput::of(eval.env("PATH", &folder).env("FRACTAL960_ENGINE_PATH", &folder))
        .assert_status(2)
        .assert_stderr_has("one of an engine's files");

    for name in ["store.db", "store.db-journal"] {
        sandbox
            .run(&format!("list --format epd -o {name}"))
            .assert_status(2)
            .assert_stderr_has("(the store)");
    }
}
