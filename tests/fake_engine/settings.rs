//! The engine's arguments. The header of `main.rs` says what each of them does.

use std::time::Duration;

#[derive(Default)]
pub struct Settings {
    pub fault: Option<String>,
    /// If this text is empty, every position matches.
    pub fault_position_text: String,
    pub fault_from_ply: usize,
    pub fault_marker_file: Option<String>,
    pub script_file: Option<String>,
    pub log_file: Option<String>,
    pub hold_after: Option<u64>,
    pub network: Option<String>,
    pub load_time: Duration,
    pub search_time: Duration,
    stop: String,
    pub plays_randomly: bool,
    pub name: Option<String>,
    pub opening_remark: Option<String>,
    pub lacks_chess960: bool,
}

impl Settings {
    /// Parses the arguments. A wrong argument panics, so that a typo cannot weaken a test unseen.
    pub fn from_args() -> Settings {
        let mut settings = Settings::default();
        for argument in std::env::args().skip(1) {
            let (key, value) = argument.split_once(':').expect("an argument is `key:value`");
            match key {
                "fault" => settings.fault = Some(value.to_owned()),
                "on" => settings.fault_position_text = value.to_owned(),
                "ply" => settings.fault_from_ply = value.parse().expect("`ply` is a number"),
                "once" => settings.fault_marker_file = Some(value.to_owned()),
                "script" => settings.script_file = Some(value.to_owned()),
                "log" => settings.log_file = Some(value.to_owned()),
                "hold" => settings.hold_after = Some(value.parse().expect("`hold` is a number")),
                "net" => settings.network = Some(value.to_owned()),
                "load" => settings.load_time = parse_milliseconds(value),
                "sleep" => settings.search_time = parse_milliseconds(value),
                "idle" => {
                    std::thread::sleep(1000 * parse_milliseconds(value));
                    std::process::exit(0);
                }
                "stop" => settings.stop = value.to_owned(),
                "luck" => settings.plays_randomly = value == "yes",
                "name" => settings.name = Some(value.to_owned()),
                "remark" => settings.opening_remark = Some(value.to_owned()),
                "chess960" => settings.lacks_chess960 = value == "no",
                _ => panic!("unknown argument: {argument}"),
            }
        }
        settings
    }

    /// Returns whether a search to this `limit`, as the words after `go`, ends only at `stop`.
    pub fn waits_for_stop(&self, limit: &[&str]) -> bool {
        self.stop == "always" || (self.stop == "yes" && limit == ["nodes", "1000000000"])
    }
}

fn parse_milliseconds(text: &str) -> Duration {
    Duration::from_millis(text.parse().expect("a time is a number of milliseconds"))
}
