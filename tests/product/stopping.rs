//! Stopping hopeless searches early.

use serde_json::Value;

use crate::support::Desk;

const LARGE: &str =
    "select --set dfrc --sample 2000 --seed 3 --band 0.90..1.10 --format json --stats stats.json";
const FAKE: &str = "--nodes 100k --engine FAKE,arg=stop:yes,arg=log:log";

fn stats(desk: &Desk, field: &str) -> f64 {
    serde_json::from_str::<Value>(&desk.read("stats.json")).unwrap()[field].as_f64().unwrap()
}

#[test]
fn stopped_searches_repeat_exactly_and_are_never_evaluations() {
    let desk = Desk::new();
    let watched = desk.ok(&format!("{LARGE} {FAKE} -j 1"));
    let (nodes, full) = (stats(&desk, "nodes"), stats(&desk, "fully_searched"));
    assert!(desk.logged("stop") > 1000 && stats(&desk, "searches") == 2000.0);
    for again in ["-j 3 --db other.db", "--stored", ""] {
        assert_eq!(desk.ok(&format!("{LARGE} {FAKE} {again}")).out, watched.out);
        assert_eq!(stats(&desk, "nodes"), nodes);
    }
    assert_eq!(stats(&desk, "new_searches"), 0.0);
    assert_eq!(desk.ok("eval --run 1 --format json").rows().len() as f64, full);

    let all = desk.ok(&format!("{LARGE} {FAKE} --exhaustive")).rows();
    assert_eq!(stats(&desk, "new_searches"), 2000.0 - full);
    assert!(
        stats(&desk, "nodes") > 3.0 * nodes
            && watched.rows().len() as f64 >= 0.95 * all.len() as f64
    );
    assert!(watched.rows().iter().all(|row| all.contains(row)));
    // Nearly all of the band takes a second pass over what the first gave up.
    for count in [10, all.len() * 9 / 10] {
        let counted = desk.ok(&format!("{LARGE} {FAKE} --count {count} --db count.db")).rows();
        assert!(counted.len() == count && counted.iter().all(|row| all.contains(row)));
    }
}

#[test]
fn an_engine_that_ignores_stop_is_screened_instead() {
    let desk = Desk::new();
    desk.ok(&format!("{LARGE} --nodes 100k --engine FAKE,arg=log:log")).says("Screening saved");
    assert!(desk.logged("stop") == 1 && desk.logged("go nodes 2500") >= 2000);
    let searches = desk.logged("go");
    desk.ok(&format!("{LARGE} --nodes 100k --engine FAKE,arg=log:log"));
    assert_eq!(desk.logged("go"), searches);
}

#[test]
fn stockfish_stops_at_the_same_points_for_any_jobs() {
    let desk = Desk::new();
    let line = format!("{LARGE} --nodes 20k --count 6");
    let (one, nodes) = (desk.ok(&format!("{line} -j 1")), stats(&desk, "nodes"));
    assert!(
        stats(&desk, "searches") == stats(&desk, "examined")
            && stats(&desk, "fully_searched") < stats(&desk, "examined")
    );
    assert_eq!(
        (desk.ok(&format!("{line} -j 3 --db other.db")).out, stats(&desk, "nodes")),
        (one.out, nodes)
    );
}
