//! Work that a release left unfinished. Its engine reads a network, which format 1 did not record.
//! Never regenerate these fixtures; add new ones.

use serde_json::json;

use crate::support::{Desk, Outcome, column, resume};

const EVAL: &str = "eval --engine ./engine --from starts.txt --depth 1 --format json";
const MATCH: &str = "match --engine ./engine,name=A --engine ./engine,name=B --from starts.txt --max-moves 2 --format json";

fn desk() -> Desk {
    Desk::with_fixtures("format-1-unfinished")
}

#[test]
fn a_run_is_found_while_its_network_is_the_same() {
    let desk = desk();
    desk.ok(&format!("{EVAL} --stored")).says("without a record of the files");
    desk.write("net.bin", "55");
    let changed =
        desk.ok(EVAL).says("run 1 (Script at depth 1) is not used").says("4 of them searched now");
    assert_eq!(column(&changed.rows(), "value"), ["55"; 4]);
    desk.write("net.bin", "40\n");
    assert_eq!(column(&desk.ok(EVAL).says("0 of them searched now").rows(), "value"), ["40"; 4]);
    let stored = desk.ok(&format!("{EVAL} --stored")).says("Using run 1");
    assert!(!stored.err.contains("warning: run"), "{}", stored.err);
}

#[test]
fn a_match_resumes_while_its_network_is_the_same() {
    let desk = desk();
    let line = format!("{MATCH} --depth 1");
    desk.write("net.bin", "55");
    desk.ok(&line).says("match 1 is not used");
    desk.write("net.bin", "40\n");
    let resumed = desk.ok(&line).says("the store holds 2 of 8 games");
    assert!(!resumed.err.contains("warning") && resumed.json()["games"] == 8, "{}", resumed.err);
    assert_eq!(column(&desk.ok("runs --format json").rows(), "games"), ["null", "8", "2", "8"]);
}

#[test]
fn a_timed_match_resumes_with_a_warning_and_then_keeps_to_its_network() {
    let desk = desk();
    let line = format!("{MATCH} --tc 60");
    desk.ok(&line).says("the store holds 2 of 8 games").says("taken to be unchanged");
    desk.write("net.bin", "55");
    assert!(!desk.ok(&line).err.contains("already finished"));
}

#[test]
fn a_selection_on_slurm_resumes() {
    let desk = desk();
    resume(&desk, "select-job", "Shard 1 stopped at 50%", "Submitted 2 shards (1,3)");
    assert!(desk.read("select-job/logs/1.log").contains("of 2 starts"));
    assert_eq!(
        column(&desk.ok("list --from band.csv --format json").rows(), "id"),
        ["518", "518/534", "534/518", "534"]
    );
}

#[test]
fn a_match_on_slurm_resumes() {
    let desk = desk();
    resume(&desk, "match-job", "Shard 1 stopped at 50%", "Submitted 2 shards (1,3)");
    assert!(desk.read("match-job/logs/1.log").contains("the store holds 2 of 4 games"));
    assert!(desk.read("match-job/logs/merge.log").contains("already finished"));
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&desk.read("match-job/output.txt")).unwrap()["games"],
        json!(8)
    );
}

#[test]
fn a_table_file_is_read() {
    let desk = desk();
    let mut probe = desk.command("tablebase probe '8/8/8/8/8/4k3/8/K6B w - - 0 1'");
    assert_eq!(
        Outcome::of(probe.env("FRACTAL960_TABLES", "tables")).exits(0).prints("White wins").err,
        ""
    );
}
