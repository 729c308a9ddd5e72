use std::io::{self, BufRead, IsTerminal, Read};

use tokio::sync::mpsc;

use super::flags::RuleFlags;
use crate::engine::EngineSpec;
use crate::rules::Rules;
use crate::text::{decode, value_name};
use crate::uci::Request;

/// Act as a UCI engine that knows the Extreme rules, in front of another engine
///
/// These flags set the defaults of the UCI options Engine, Rules, Stalemate and Armageddon. For a GUI
/// that cannot pass arguments, fractal960 also does this when it has none and is sent `uci`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  fractal960 uci --engine stockfish --rules extreme")]
pub(super) struct Args {
    /// The engine behind it: a profile, profile file or program, then any ,option.Hash=64
    #[arg(long, value_name = "SPEC", default_value = "stockfish")]
    engine: EngineSpec,
    /// Arguments for that engine
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<String>,
    #[command(flatten)]
    rules: RuleFlags,
}

/// The longest possible game fits many times over.
const LONGEST_LINE: u64 = 1 << 20;

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let mut engine = args.engine.clone();
    engine.args.extend(args.arguments.iter().cloned());
    serve(None, engine, args.rules.rules()?)
}

/// Serves as an engine if a program has started us and says `uci`.
pub(super) fn run_if_greeted() -> Option<anyhow::Result<()>> {
    let is_greeted = !io::stdin().is_terminal()
        && std::iter::from_fn(next_request).find(|request| *request != Request::Idle)? == Request::Uci;
    is_greeted.then(|| serve(Some(Request::Uci), EngineSpec::default(), Rules::default()))
}

fn next_request() -> Option<Request> {
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    match stdin.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? as u64 {
        0 => None,
        LONGEST_LINE if !line.ends_with(b"\n") => {
            stdin.skip_until(b'\n').ok().map(|_| Request::Unknown("a line of more than 1 MB".into()))
        }
        _ => Some(Request::parse(&decode(&line))),
    }
}

fn serve(first: Option<Request>, engine: EngineSpec, rules: Rules) -> anyhow::Result<()> {
    let (sender, requests) = mpsc::channel(64);
    std::thread::spawn(move || {
        first
            .into_iter()
            .chain(std::iter::from_fn(next_request))
            .try_for_each(|request| sender.blocking_send(request).ok())
    });
    Ok(super::interrupt::runtime()?.block_on(crate::frontend::serve(
        requests,
        io::stdout(),
        engine,
        rules,
    ))?)
}

/// The spec that runs `spec`'s engine behind this command, under `rules`.
pub(super) fn in_front_of(spec: &EngineSpec, rules: Rules) -> anyhow::Result<EngineSpec> {
    let mut args: Vec<String> = vec![
        "uci".into(),
        "--engine".into(),
        spec.program()?.to_string_lossy().into(),
        "--rules".into(),
        value_name(&rules.set),
    ];
    if rules.is_extreme() {
        args.extend(["--stalemate".into(), value_name(&rules.stalemate)]);
    }
    args.extend(rules.armageddon.then(|| "--armageddon".into()));
    args.extend(["--".into()].into_iter().chain(spec.args.iter().cloned()));
    Ok(EngineSpec {
        commands: vec![std::env::current_exe()?.to_string_lossy().into()],
        args,
        fronted: false,
        ..spec.clone()
    })
}
