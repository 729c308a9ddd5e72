//! Starting the engines of a match, to learn who they are.

use std::path::Path;

use super::{MatchConfig, PlayError, Player};
use crate::engine::{Engine, EngineError, EngineSpec, locate, options};
use crate::rules::Rules;

/// Each player with its engine, which is known to be able to play the match.
pub(super) async fn start(config: &MatchConfig) -> Result<(Vec<Player>, Vec<Engine>), PlayError> {
    let (mut players, mut engines) = (Vec::<Player>::new(), Vec::new());
    for spec in &config.engines {
        let to_run = match spec.behind_front_end {
            true => behind_front_end(spec, config.rules, config.front_end.as_deref())?,
            false => spec.clone(),
        };
        let engine = Engine::with_timeout(&to_run, config.timeout).await?;
        let name = unused_name(spec.name.as_deref().unwrap_or(engine.name()), &players);
        let (limit, time) = config.limits(spec)?;
        players.push(Player { name, engine: engine.identity()?, limit, time });
        engines.push(engine);
    }
    if config.variety.is_some_and(|variety| variety.plies > 0)
        && !engines[0].offers(options::MULTI_PV)
    {
        return Err(PlayError::NoMultiPv(players[0].name.clone()));
    }
    Ok((players, engines))
}

/// Standings go by name, so two players cannot share one.
fn unused_name(name: &str, earlier: &[Player]) -> String {
    let mut names =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} ({number})")));
    names.find(|name| earlier.iter().all(|player| player.name != *name)).unwrap_or_default()
}

/// The spec that runs `spec`'s engine behind the `uci` command of `program`.
fn behind_front_end(
    spec: &EngineSpec,
    rules: Rules,
    program: Option<&Path>,
) -> Result<EngineSpec, EngineError> {
    const PROGRAM: &str = "fractal960";
    let program = program
        .map(Path::to_owned)
        .or_else(|| locate(PROGRAM))
        .ok_or_else(|| EngineError::NotFound(PROGRAM.into()))?;
    let mut args =
        ["uci", "--engine", &spec.program()?.to_string_lossy(), "--rules", &rules.set.to_string()]
            .map(String::from)
            .to_vec();
    if rules.is_extreme() {
        args.extend(["--stalemate".into(), rules.stalemate.to_string()]);
    }
    args.extend(rules.armageddon.then(|| "--armageddon".into()));
    args.extend(["--".into()].into_iter().chain(spec.args.iter().cloned()));
    Ok(EngineSpec {
        commands: vec![program.to_string_lossy().into()],
        args,
        behind_front_end: false,
        ..spec.clone()
    })
}
