//! Tests that stores of format 2, and the files that were written with them, can still be used.
//!
//! The fixtures stand for files that users hold. Never regenerate them; add new ones instead.

use crate::support::{
    Sandbox, assert_contains, assert_keeps_fields, column, movetexts, resume_fixture_job,
    tag_values,
};

#[test]
fn a_store_of_format_2_opens_whole() {
    let sandbox = Sandbox::with_fixtures("format-2");
    for (command, fixture) in [
        ("runs", "runs.json"),
        ("eval --run 2 --from values.json --model model.toml", "values.json"),
    ] {
        let output = sandbox.run_ok(&format!("{command} --format json")).json();
        assert_keeps_fields(&output, &sandbox.read_json(fixture));
    }

    // Both stored lists of first moves mix two depths, so they are not known.
    let mut export = sandbox.read_json("export.json");
    for row in export.as_array_mut().unwrap() {
        row.as_object_mut().unwrap().remove("lines");
    }
    let output = sandbox
        .run_ok("eval --run 1 --lines 2 --model model.toml --format json")
        .assert_stderr_has("the stored first moves of 2 starts are not used")
        .assert_stdout_lacks("\"san\"");
    assert_keeps_fields(&output.json(), &export);

    sandbox
        .run_ok("merge store.db --db copy.db")
        .assert_stderr_has("59 evaluations and 4 games")
        .assert_stderr_has("215 searches");
    let exported = sandbox.run_ok("games --match 1 --format pgn").stdout;
    assert_eq!(movetexts(&exported), movetexts(&sandbox.read("games.pgn")));
}

#[test]
#[cfg(unix)]
fn a_match_of_format_2_is_found_again_with_its_faults() {
    let sandbox = Sandbox::with_fixtures("format-2");
    let mut expected = sandbox.read_json("summary.json");
    // This field is a path, which depends on where the store is.
    expected.as_object_mut().unwrap().remove("fault_reports");
    let command = "match --engine ./engine,name=A --engine ./engine,name=B --from book-960.pgn \
                   --depth 1 --max-moves 2 --sprt 0,5 --format json";

    let summary = sandbox.run_ok(command).assert_stderr_has("already finished").json();

    assert_keeps_fields(&summary, &expected);
    let report = sandbox.read("store.db-faults/match-1/game-1-white-illegal-move.txt");
    assert_contains(&report, "g1f3");
}

#[test]
#[cfg(unix)]
fn a_job_of_format_2_resumes() {
    let sandbox = Sandbox::with_fixtures("format-2");

    resume_fixture_job(&sandbox, "eval-job", "Shard 1 stopped at 0%", "Submitted 1 shard");

    assert_eq!(column(&sandbox.json_rows("list --from values.csv"), "id"), ["518", "518/534"]);
}

#[test]
fn the_schedules_among_the_fixtures_still_verify() {
    let sandbox = Sandbox::with_fixtures("format-2");

    let drawn =
        sandbox.run_ok("draw --from pool.fen --beacon '4 11 19' --rounds 3 --format json").json();
    assert_keeps_fields(&drawn, &sandbox.read_json("schedule-960.json"));

    for format in ["pgn", "epd", "csv", "json"] {
        sandbox
            .run_ok(&format!("handout --from schedule-960.{format} --pool pool.fen"))
            .assert_stdout_has("Round 1 to Round 3")
            .assert_stderr_lacks("warning");
    }
}

/// The book's FENs are at move 9. The stored match was begun when only the moves played counted.
#[test]
#[cfg(unix)]
fn a_match_that_took_no_notice_of_move_numbers_goes_on_as_it_began() {
    let sandbox = Sandbox::with_fixtures("format-2-move-numbers");
    let command = "match --engine ./engine,name=A --engine ./engine,name=B --from book.fen \
                   --depth 1 --draw score=10,moves=1,after=3 --pgn games.pgn";
    let plies = || tag_values(&sandbox.read("games.pgn"), "PlyCount");

    sandbox.run_ok(command).assert_stderr_has("2 of 4 games").assert_stderr_has("as it began");
    assert_eq!(plies(), ["6"; 4]);

    sandbox.run_ok(&format!("{command} --fresh")).assert_stderr_lacks("as it began");
    assert_eq!(plies(), ["2"; 4]);
}

#[test]
#[cfg(unix)]
fn a_missing_shard_of_an_earlier_job_counts_moves_as_the_other_shards_did() {
    let sandbox = Sandbox::with_fixtures("format-2-move-numbers");
    std::fs::create_dir_all(sandbox.path("job/shards")).unwrap();
    sandbox.write("job/job.json", Sandbox::with_fixtures("format-2").read("eval-job/job.json"));

    sandbox.run_ok(
        "match --engine ./engine --from book.fen --depth 1 --draw score=10,moves=1,after=3 \
         --shard 1/2 --db job/shards/1.db --pgn games.pgn",
    );

    assert_eq!(tag_values(&sandbox.read("games.pgn"), "PlyCount"), ["6"; 2]);
}
