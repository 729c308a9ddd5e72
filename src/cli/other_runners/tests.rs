//! What each kind of line is translated to. `tests/product/runner_lines.rs` plays such lines.

use proptest::prelude::*;

use super::*;

const ENGINES: &str = "-engine cmd=a -engine cmd=b -each depth=1";

fn words(line: &str) -> Vec<String> {
    shlex::split(line).unwrap()
}

fn flags(line: &str) -> String {
    translate(&words(line)).unwrap().words().join(" ")
}

fn refusal(options: &str) -> String {
    translate(&words(&format!("{ENGINES} {options}"))).err().expect(options)
}

#[track_caller]
fn assert_gives(runner: &str, options: &str, expected: &str) {
    let flags = flags(&format!("{runner} {ENGINES} {options}"));
    assert!(format!("{flags} ").contains(&format!("{expected} ")), "{options} gives {flags}");
}

#[test]
fn each_overrides_an_engine_wherever_it_stands() {
    assert_eq!(
        flags(
            "-each tc=40/1:30+1 option.Hash=16 timemargin=50 -engine cmd=bin/new.exe tc=1 \
             option.Hash=64 'args=-a \"b c\"' -engine cmd=new nodes=9 restart=on"
        ),
        "--engine cmd=bin/new.exe,name=new,tc=40/1:30+1,arg=-a,arg=b c,option.Hash=16 \
         --engine cmd=new,name=new_2,nodes=9,restart=on,tc=40/1:30+1,option.Hash=16 \
         --time-margin 50 --start 518 --pairs 2 -j 1"
    );
}

#[test]
fn the_two_runners_count_games_differently() {
    for (options, fastchess, cutechess) in [
        ("-rounds 200 -repeat", "200", "100"),
        ("-games 2 -rounds 10 -repeat", "10", "10"),
        ("-repeat -games 100", "100", "50"),
        ("-games 100 -repeat", "2", "50"),
        ("-rounds 10", "10", "5 --next-start game"),
        ("-games 1 -rounds 10", "5 --next-start game", "5 --next-start game"),
        ("-games 2 -rounds 10", "10", "10 --next-start game"),
    ] {
        let options = format!("-openings file=b.epd {options}");
        assert_gives("fastchess", &options, &format!("--pairs {fastchess} -j"));
        assert_gives("./cutechess-cli.exe", &options, &format!("--pairs {cutechess} -j"));
    }
}

#[test]
fn a_spelling_that_only_one_runner_takes_tells_whose_line_it_is() {
    let options = "-rounds 10 -repeat -maxmoves 9";
    for sign in ["-pgnout g.pgn", "-outcomeinterval 5", "-tournament round-robin", "-each arg=x"] {
        assert_gives("", &format!("{options} {sign}"), "--counting cutechess");
    }
    for sign in ["", "-pgnout file=g.pgn", "-pgnout g.pgn -use-affinity"] {
        assert_gives("", &format!("{options} {sign}"), "--counting fastchess");
    }
}

#[test]
fn tests_keep_their_model_and_their_unit() {
    let test = "-rounds 10 -sprt elo0=-1 elo1=2.5 alpha=0.05 beta=0.1";
    let bounds = "--sprt=-1,2.5,alpha=0.05,beta=0.1";
    assert_gives("fastchess", test, bounds);
    assert_gives("", &format!("{test} -report penta=false"), &format!("{bounds},unit=game"));
    assert_gives("cutechess", test, &format!("{bounds},model=logistic,unit=game"));
}

#[test]
fn zeros_turn_adjudication_off_only_in_cutechess() {
    let draw = "-rounds 2 -draw movenumber=0 movecount=8 score=10";
    assert_gives("fastchess", draw, "--draw score=10,moves=8,after=0");
    let line = format!("cutechess {ENGINES} {draw} -maxmoves 0 -resign movecount=0 score=1");
    assert!(flags(&line).ends_with("--pairs 1 -j 1"));
}

#[test]
fn our_own_flags_stay_and_replace_the_defaults() {
    assert_gives(
        "",
        "--set tipping -j2 -rounds 5 -o s.json",
        "--pairs 5 --set tipping -j2 -o s.json",
    );
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    for (options, name) in [
        ("-noswap", "-noswap"),
        ("-each proto=xboard", "proto=xboard"),
        ("-each ponder", "ponder"),
        ("-each book=a.bin", "book=a.bin"),
        ("-engine conf=Fruit", "conf=Fruit"),
        ("-variant atomic", "-variant atomic"),
        ("-games 2 -tournament knockout", "-tournament knockout"),
        ("-engine cmd=c -tournament gauntlet -seeds 2", "-seeds 2"),
        ("-games 1 -rounds 3", "-games and -rounds"),
        ("-tb t -tbignore50", "-tbignore50"),
        ("-config file=config.json", "-config file="),
        ("-sprt elo1=1 alpha=0.1 beta=0.1 model=bayesian", "model=bayesian"),
        ("-engine cmd=c tc=1 timemargin=5 -engine cmd=d tc=1", "timemargin"),
        ("-each option.Path=a,nodes=5", "option.Path=a,nodes=5"),
    ] {
        let message = refusal(options);
        assert!(message.starts_with(&format!("{name} cannot be honoured: ")), "{message}");
    }
    for (options, name) in
        [("-rouns 5", "-rouns"), ("-rounds x", "-rounds x"), ("-draw moves=3", "moves=3")]
    {
        assert!(refusal(options).contains(name), "{options}");
    }
}

#[test]
fn settings_after_our_own_flags_are_joined() {
    let joined = join_settings(words("--engine cmd=a st=1 --sprt elo0=0 elo1=5 --each a=1 b=2"));
    assert_eq!(joined, words("--engine cmd=a,st=1 --sprt elo0=0,elo1=5 --each a=1 b=2"));
}

proptest! {
    #![proptest_config(crate::seed::property_tests())]

    #[test]
    fn any_line_is_translated_to_two_engines_or_refused_with_a_reason(
        options in prop::collection::vec(
            "-(games|rounds|repeat|concurrency|openings|draw|quick|each|pgnout)|-?[0-9]{1,20}|(file|cmd|start|book|args)=.{0,3}",
            0..6,
        ),
    ) {
        match translate(&[words(ENGINES), options].concat()) {
            Ok(translation) => {
                prop_assert!(translation.words().iter().filter(|word| *word == "--engine").count() >= 2);
            }
            Err(message) => prop_assert!(!message.is_empty()),
        }
    }
}
