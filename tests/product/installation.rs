//! Tests of what differs between systems: finding programs, ending them, and naming files.

use std::env::consts::OS;

use crate::support::{
    CommandOutput, PROGRAM, SHORT_MATCH, Sandbox, movetexts, signal_and_wait, wait_until,
};

/// Returns the name that an official download of Stockfish has on this system, without `.exe`.
fn official_name() -> &'static str {
    match OS {
        "windows" => "stockfish-windows-x86-64-avx2",
        "macos" => "stockfish-macos-universal",
        _ => "stockfish-ubuntu-x86-64-avx2",
    }
}

/// Evaluates a start with a copy of the program in the folder `unpacked`, where no engine is
/// installed.
fn evaluate_with_unpacked_program(sandbox: &Sandbox) -> CommandOutput {
    let mut command = sandbox.tool_command(sandbox.install_program(PROGRAM, "unpacked/fractal960"));
    // The atlas has no search at this limit, so it cannot stand in for an engine.
    command.args(["eval", "--start", "518", "--nodes", "7"]);
    command.env("PATH", "").env("FRACTAL960_ENGINE_PATH", "");
    CommandOutput::of(&mut command)
}

#[test]
fn an_official_download_is_found_however_it_was_unpacked() {
    let name = official_name();
    for place in [
        "unpacked/stockfish".to_owned(),
        format!("unpacked/{name}"),
        format!("unpacked/stockfish/{name}"),
        format!("unpacked/{name}/stockfish/{name}"),
        format!("stockfish/{name}"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.install_fake_engine(&place);
        evaluate_with_unpacked_program(&sandbox).assert_status(0);
    }
}

#[test]
fn a_download_that_cannot_run_is_passed_over_and_the_error_says_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox.install_fake_engine("unpacked/stockfish-android-armv8");
    for ending in ["zip", "tar"] {
        sandbox.write(&format!("unpacked/{}.{ending}", official_name()), "");
    }

    evaluate_with_unpacked_program(&sandbox)
        .assert_status(1)
        .assert_stderr_has("stockfishchess.org/download/ and unpack it beside fractal960")
        .assert_stderr_lacks(".sh");
}

#[test]
fn a_program_is_found_without_its_extension() {
    let sandbox = Sandbox::new();
    sandbox.install_fake_engine("builds/new");
    sandbox.write("builds/new.toml", "command = 'new'");
    for spec in ["./builds/new", "new,dir=builds", "builds/new.toml"] {
        sandbox.run_ok(&format!("eval --start 518 --engine {spec}"));
    }
}

#[test]
fn a_windows_path_in_double_quotes_gets_a_hint() {
    let sandbox = Sandbox::new();
    for line in [
        r#"command = "C:\tools\new.exe""#,
        r#"command = "C:\Users\me\engine.exe""#,
        r#"command = "C:\sf.exe""#,
    ] {
        sandbox.write("new.toml", line);
        sandbox
            .run("eval --engine new.toml")
            .assert_status(2)
            .assert_stderr_has("in single quotes");
    }
}

/// Starts a match with these engines, ends it by `signal` once it has saved some games, and checks
/// that no engine is left and that the same command finishes it. Returns the first exit status.
fn end_and_resume(sandbox: &Sandbox, engine: &str, signal: &str) -> Option<i32> {
    let command =
        format!("{SHORT_MATCH} --engine {engine},arg=log:log,arg=hold:60 --pairs 12 -j 2");
    let child = sandbox.spawn(&command);
    sandbox.wait_until_logged("holding", 2);
    wait_until("games are saved", || sandbox.count_stored_games() > 0);

    let status = signal_and_wait(child, signal);

    sandbox.assert_engines_end();
    if signal != "KILL" {
        assert_eq!(
            movetexts(&sandbox.read("games.pgn")).len() as u64,
            sandbox.count_stored_games()
        );
    }
    sandbox.release_held_engines();
    let summary = sandbox.run_ok(&command).assert_stderr_has("Resuming").json();
    assert_eq!(summary["games"], 24);
    assert_eq!(summary["forfeits"], 0);
    status
}

#[test]
fn a_match_that_is_killed_leaves_no_engine_and_resumes() {
    assert_eq!(end_and_resume(&Sandbox::new(), "FAKE", "KILL"), None);
}

#[test]
fn a_match_whose_window_is_closed_saves_its_games() {
    assert_eq!(end_and_resume(&Sandbox::new(), "FAKE", "HUP"), Some(129));
}

#[test]
#[cfg(windows)]
fn an_engine_behind_a_batch_file_ends_with_us() {
    for signal in ["KILL", "INT"] {
        let sandbox = Sandbox::new();
        sandbox.install_fake_engine("real");
        sandbox.write("wrapper.bat", "@echo off\r\nreal.exe %*\r\n");
        end_and_resume(&sandbox, "./wrapper", signal);
    }
}

#[test]
#[cfg(windows)]
fn a_pattern_is_expanded_although_no_shell_did_that() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("shards")).unwrap();
    for shard in 1..=2 {
        sandbox.run_ok(&format!(
            "eval --engine FAKE --set antisym --shard {shard}/2 --db shards/{shard}.db"
        ));
    }
    sandbox.run_ok("merge shards/*.db").assert_stderr_has("72 evaluations");
}

#[test]
#[cfg(windows)]
fn an_output_that_a_spreadsheet_has_open_is_refused_before_any_work() {
    use std::os::windows::fs::OpenOptionsExt;

    let sandbox = Sandbox::new();
    sandbox.write("values.csv", "");
    let _locked =
        std::fs::File::options().read(true).share_mode(0).open(sandbox.path("values.csv"));

    sandbox
        .run("eval --engine FAKE,arg=log:log -o values.csv")
        .assert_status(1)
        .assert_stderr_has("cannot write values.csv: it is open in another program");
    sandbox.assert_no_engine_started();
}

#[test]
#[cfg(any(windows, target_os = "macos"))]
fn outputs_that_differ_only_in_case_are_one_file() {
    Sandbox::new()
        .run("match --engine FAKE --pgn Games.txt -o games.TXT")
        .assert_status(2)
        .assert_stderr_has("would destroy it");
}

#[test]
#[cfg(unix)]
fn a_match_may_need_more_open_files_than_the_soft_limit() {
    let script = format!(
        "ulimit -Sn 64; '{PROGRAM}' match --engine '{}' --nodes 1 --max-moves 1 --pairs 12 -j 12",
        crate::support::fake_engine()
    );
    Sandbox::new().run_tool("sh", &["-c", &script]).assert_status(0);
}
