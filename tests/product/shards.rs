//! `--shard`, `merge`, and the scripts of `slurm`. `tests/system` runs those on a real Slurm.

use std::fs;

use crate::support::{Desk, Outcome, column, games, signal, wait_until};

const EVAL: &str = "eval --set antisym --engine FAKE --format csv";

fn run_shards(desk: &Desk, line: &str, shards: &[u32], count: u32) {
    for shard in shards {
        desk.ok(&format!("{line} --shard {shard}/{count} --db shards/{shard}.db"));
    }
}

#[test]
fn merged_shards_give_the_output_of_a_single_run() {
    let desk = Desk::new();
    run_shards(&desk, EVAL, &[1, 2, 3, 4, 5], 5);
    let sizes = [1, 5].map(|shard| {
        column(&desk.ok(&format!("runs --db shards/{shard}.db --format json")).rows(), "starts")
            .concat()
    });
    assert_eq!(sizes, ["15", "14"]);
    desk.ok("merge shards --db all.db").says("72 evaluations and 0 games added");
    desk.ok("merge shards/1.db all.db --db all.db")
        .says("0 evaluations and 0 games added, 15 already held");
    assert_eq!(
        desk.ok(&format!("{EVAL} --db all.db")).says("0 of them searched now").out,
        desk.ok(EVAL).out
    );
}

#[test]
fn a_sharded_match_keeps_pairs_together_and_merges_to_the_same_games() {
    let desk = Desk::new();
    let line = "match --engine FAKE,name=A --engine FAKE,name=B --nodes 1k --pairs 5 --seed 2 --vary 2 --max-moves 9 --pgn games.pgn --format json";
    run_shards(&desk, line, &[1, 3, 2], 3);
    let rounds: Vec<String> = desk
        .read("games.pgn")
        .lines()
        .filter(|line| line.starts_with("[Round"))
        .map(|line| line[8..11].into())
        .collect();
    assert_eq!(rounds, ["2.1", "2.2", "5.1", "5.2"]);
    desk.ok("merge shards --db all.db");
    let merged = (
        desk.ok(&format!("{line} --db all.db")).says("already finished").summary(),
        games(&desk.read("games.pgn")),
    );
    assert_eq!(merged, (desk.ok(line).summary(), games(&desk.read("games.pgn"))));
}

#[test]
fn gaps_are_refused_by_name() {
    let desk = Desk::new();
    let line = "eval --engine FAKE,arg=hold:9,arg=log:log";
    let child = desk.spawn(&format!("{line} -j 1 --shard 2/6 --db shards/2.db"));
    wait_until("the shard is under way", || desk.logged("holding") == 1);
    assert_eq!(signal(child, "TERM"), Some(143));
    desk.write("go-on", "");
    run_shards(&desk, line, &[1, 4, 5], 6);
    desk.run("merge shards --db all.db").exits(1).says("shards 2-3,6 of 6 missing or unfinished");
    assert!(!desk.path("all.db").exists());
    desk.ok("merge shards --db all.db --partial").says("warning");
    run_shards(&desk, line, &[2, 3, 6], 6);
    desk.ok("merge shards/2.db shards/3.db shards/6.db --db all.db");
    assert_eq!(column(&desk.ok("runs --db all.db --format json").rows(), "starts"), ["960"]);
}

#[test]
fn unlike_shards_are_not_one_job() {
    let desk = Desk::new();
    run_shards(&desk, &format!("{EVAL} --nodes 1k"), &[1], 2);
    run_shards(&desk, &format!("{EVAL} --nodes 2k"), &[2], 2);
    desk.run("merge shards --db all.db")
        .exits(1)
        .says("another job")
        .says("at 1k nodes")
        .says("at 2k nodes");
    desk.ok("merge shards --db all.db --partial");
    assert_eq!(column(&desk.ok("runs --db all.db --format json").rows(), "starts"), ["36", "36"]);
}

#[test]
fn a_damaged_shard_leaves_the_target_as_it_was() {
    let desk = Desk::new();
    run_shards(&desk, "eval --engine FAKE", &[1, 2], 2);
    let mut bytes = fs::read(desk.path("shards/2.db")).unwrap();
    let last_page = bytes.len() - 4096;
    bytes[last_page..].fill(0xff);
    desk.write("shards/2.db", bytes);
    desk.run("merge shards --db all.db").exits(1).says("2.db is damaged");
    assert!(desk.ok("runs --db all.db --format json").rows().is_empty());
}

#[test]
fn the_scripts_run_with_awkward_text_kept_as_text() {
    let desk = Desk::new();
    let nasty = "it's \"$(touch pwned)\" `x`";
    desk.ok("list --set antisym -o book.epd");
    fs::rename(desk.path("book.epd"), desk.path(nasty)).unwrap();
    let mut submit = desk.command("slurm submit --shards 2 --comment 'a\ntouch pwned' --dry-run");
    submit.args([
        "--dir",
        &format!("{nasty} job"),
        "--",
        "select",
        "--band",
        "-0.5..0.5",
        "--from",
        nasty,
        "-o",
        &format!("{nasty}.csv"),
    ]);
    let scripts =
        Outcome::of(submit.args(["--engine", crate::support::fake_engine()])).exits(0).out;
    let scripts: Vec<&str> = scripts.split("#!/bin/sh").skip(1).collect();
    fs::create_dir_all(desk.path(&format!("{nasty} job/logs"))).unwrap();
    for (script, task) in [(0, "0"), (0, "1"), (1, "")] {
        Outcome::of(
            desk.program("sh")
                .args(["-c", scripts[script], "sh", "1"])
                .env("SLURM_ARRAY_TASK_ID", task),
        )
        .exits(0);
    }
    assert_eq!(
        desk.read(&format!("{nasty}.csv")),
        desk.ok("select --band -0.5..0.5 --set antisym --engine FAKE --format csv").out
    );
    assert!(!desk.path("pwned").exists());
}

#[test]
fn what_cannot_be_sharded_is_said() {
    let desk = Desk::new();
    let submit = "slurm submit --dir job --shards 4 --dry-run --";
    desk.run(&format!("{submit} match {0} {0} --sprt 0,5", "--engine FAKE"))
        .exits(2)
        .says("--sprt cannot be sharded");
    desk.run(&format!("{submit} select --band 0.3..0.5 --count 5"))
        .exits(2)
        .says("--count cannot be sharded");
    desk.run(&format!("{submit} judge games.pgn")).exits(2).says("eval, select or match");
    desk.run("match --engine FAKE --engine FAKE --sprt 0,5 --shard 1/2")
        .exits(2)
        .says("cannot be sharded");
    desk.run("eval --shard 0/2").exits(2).says("from 1");
}

#[test]
fn a_job_on_another_cluster_is_looked_for_there() {
    let desk = Desk::new();
    let squeue = r#"case "$*" in *--clusters=far*) printf 'CLUSTER: far\n7 0 RUNNING\n7 1 COMPLETED\n';; esac"#;
    for (name, script) in [
        ("sbatch", r#"echo "$*" >>submitted; echo '7;far'"#),
        ("squeue", squeue),
        ("scontrol", ""),
        ("scancel", ""),
    ] {
        desk.write("script", format!("#!/bin/sh\n{script}"));
        Outcome::of(desk.program("install").args(["-D", "script", &format!("bin/{name}")]))
            .exits(0);
    }
    let slurm = |line: &str| Outcome::of(desk.command(line).env("PATH", desk.path("bin"))).exits(0);
    slurm("slurm submit --dir job --shards 2 -M near,far -- eval --engine FAKE");
    slurm("slurm resume job").says("Submitted 1 shard (2)");
    assert!(desk.read("submitted").lines().skip(1).all(|line| line.contains("--clusters=far")));
}
