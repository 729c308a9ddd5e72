//! What the store promises: nothing is searched twice, mixed, lost or harmed.

use std::fs;

use crate::support::{Desk, column, signal, wait_until};

const EVAL: &str = "eval --set antisym-wide --format csv --engine FAKE,arg=log:log,arg=sleep:5";

#[test]
fn a_repeated_run_starts_no_search() {
    let desk = Desk::new();
    let first = desk.ok(EVAL).out;
    assert_eq!((desk.ok(EVAL).out, desk.logged("go")), (first, 200));
}

#[test]
fn a_start_and_its_reflection_take_one_search() {
    let desk = Desk::new();
    let rows = desk.ok("eval --no-castling --engine FAKE,arg=log:log --format json").rows();
    assert_eq!((rows.len(), desk.logged("go")), (960, 480));
}

#[test]
fn unlike_settings_are_never_mixed() {
    let desk = Desk::new();
    for settings in
        [",nodes=1k", ",nodes=2k", ",nodes=1k,option.Hash=32", ",nodes=1k,option.Hash=16"]
    {
        desk.ok(&format!("eval --start 0 --engine FAKE{settings}"));
    }
    assert_eq!(column(&desk.ok("runs --format json").rows(), "options"), ["", "", "Hash=32"]);
    // The same name, but another build.
    desk.write("wrapper", format!("#!/bin/sh\nexec '{}'\n", crate::support::fake_engine()));
    desk.ok("eval --start 0 --engine sh,arg=wrapper,nodes=1k").says("1 of them searched now");
    desk.write("wrapper", desk.read("wrapper") + "# rebuilt\n");
    desk.ok("eval --start 0 --engine sh,arg=wrapper,nodes=1k").says("1 of them searched now");
}

#[test]
fn an_interrupted_run_carries_on_to_the_same_output() {
    let line = "eval --set antisym-wide --format csv --engine FAKE,arg=log:log,arg=hold:70 -j 1";
    let unbroken = Desk::new();
    unbroken.write("go-on", "");
    let unbroken = unbroken.ok(line).out;
    for (name, status) in [("INT", Some(130)), ("KILL", None)] {
        let desk = Desk::new();
        let child = desk.spawn(line);
        wait_until("the first 70 starts are stored", || {
            desk.logged("holding") == 1
                && column(&desk.ok("runs --format json").rows(), "starts") == ["70"]
        });
        assert_eq!(signal(child, name), status);
        desk.write("go-on", "");
        assert_eq!(desk.ok(line).says("130 of them searched now").out, unbroken);
    }
}

#[test]
fn two_processes_share_a_store() {
    let desk = Desk::new();
    let outputs = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| desk.ok(EVAL).out)).map(|thread| thread.join().unwrap())
    });
    assert_eq!(outputs[0], outputs[1]);
    assert_eq!(column(&desk.ok("runs --format json").rows(), "starts"), ["200"]);
}

#[test]
fn a_bad_store_is_refused_and_left_untouched() {
    let desk = Desk::new();
    desk.ok("eval --engine FAKE --db good.db");
    let good = fs::read(desk.path("good.db")).unwrap();
    let with = |offset: usize, bytes: &[u8]| {
        [&good[..offset], bytes, &good[offset + bytes.len()..]].concat()
    };
    rusqlite::Connection::open(desk.path("other.db"))
        .unwrap()
        .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE t (x)")
        .unwrap();
    for (bytes, message) in [
        (b"my notes".to_vec(), "is not a fractal960 store"),
        (fs::read(desk.path("other.db")).unwrap(), "is not a fractal960 store"),
        (with(60, &[0, 0, 0, 99]), "format 99, which is newer"),
        (good[..good.len() / 2].to_vec(), "is damaged"),
        (with(good.len() - 8192, &[0xff; 4096]), "is damaged"),
    ] {
        desk.write("bad.db", &bytes);
        desk.run("eval --set antisym --engine FAKE --db bad.db").exits(1).says(message);
        assert_eq!(fs::read(desk.path("bad.db")).unwrap(), bytes, "{message}");
    }
}

#[test]
fn stored_results_need_no_engine() {
    let desk = Desk::new();
    let select = "select --set chess324 --band 0.30..0.50 --format json";
    let expected = desk.ok(&format!("{select} --nodes 2k")).out;
    for how in ["--stored", "--run 1", "--nodes 2k", "--engine stockfish --nodes 2k"] {
        assert_eq!(
            desk.run_without_engines(&format!("{select} {how}")).exits(0).out,
            expected,
            "{how}"
        );
    }
    assert_eq!(desk.run_without_engines("eval --run 1 --format json").rows().len(), 324);
    desk.run("eval --stored --set chess960").exits(0).says("942 of 960 starts are not stored");
    desk.run("eval --stored --nodes 9k").exits(1).says("fractal960 runs");
}

#[test]
fn a_changed_row_is_refused_although_the_file_is_sound() {
    let desk = Desk::new();
    desk.ok("eval --start 0 --engine FAKE");
    desk.ok("match --start 0 --engine FAKE --nodes 1k --max-moves 1");
    let store = rusqlite::Connection::open(desk.path("store.db")).unwrap();
    store.execute_batch("UPDATE evaluations SET nodes = nodes + 1; UPDATE games SET record = replace(record, '1/2-1/2', '1-0')").unwrap();
    desk.run("eval --run 1").exits(1).says("does not match its checksum");
    desk.run("report --match 1").exits(1).says("does not match its checksum");
    desk.run("merge store.db --db copy.db").exits(1).says("store.db is damaged");
}

#[test]
fn a_stopped_search_is_merged_and_never_taken_for_a_full_one() {
    let desk = Desk::new();
    for (store, nodes) in [("short.db", 100), ("long.db", 900)] {
        desk.ok(&format!("eval --start 0 --engine FAKE --db {store}"));
        let sql = "INSERT INTO stopped_searches SELECT run, position, ?1, iterations, NULL FROM evaluations; DELETE FROM evaluations";
        rusqlite::Connection::open(desk.path(store))
            .unwrap()
            .execute_batch(&sql.replace("?1", &nodes.to_string()))
            .unwrap();
    }
    desk.ok("merge short.db long.db short.db");
    let store = rusqlite::Connection::open(desk.path("store.db")).unwrap();
    assert_eq!(
        store.query_row("SELECT sum(nodes) FROM stopped_searches", [], |row| row.get(0)),
        Ok(900)
    );
    desk.run("eval --start 0 --stored").exits(1).says("holds none");
    desk.ok("eval --start 0 --engine FAKE").says("1 of them searched now");
}
