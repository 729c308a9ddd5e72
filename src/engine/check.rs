//! Trying out what an engine can do.

use std::time::{Duration, Instant};

use shakmaty::{Chess, Position};

use super::{Engine, EngineError, EngineSpec, Fault, options};
use crate::limit::Limit;
use crate::record::Evaluation;
use crate::start::fen;

/// One ability, whether the engine has it, and what showed that.
#[derive(Debug)]
pub(crate) struct Finding {
    pub check: &'static str,
    pub passed: bool,
    pub detail: String,
}

/// Every trial is a fraction of a second's work.
const TRIAL_TIMEOUT: Duration = Duration::from_secs(5);
const NODES: u64 = 20_000;
const DEPTH: u32 = 6;
const MOVETIME: u64 = 300;

/// White mates only by castling, in which the king stays on g1.
const CASTLING_MATES: &str = "4rkr1/4p1p1/8/8/8/8/8/6KR w H - 0 1";

type Verdict = Result<String, String>;

/// The engine's name and its abilities. Each trial has a fresh engine, since a failed one spoils it.
pub(crate) async fn check(spec: &EngineSpec) -> Result<(String, Vec<Finding>), EngineError> {
    let start = || Engine::start(spec, Some(TRIAL_TIMEOUT));
    let engine = start().await?;
    let name = engine.greeting.name.clone();
    let verdicts = [
        ("chess960 castling", castling(engine).await),
        ("node limit", nodes(start().await?).await),
        ("depth limit", depth(start().await?).await),
        ("time limit", movetime(start().await?).await),
        ("win chances", win_chances(start().await?).await),
    ];
    let finding = |(check, verdict): (_, Verdict)| Finding {
        check,
        passed: verdict.is_ok(),
        detail: verdict.unwrap_or_else(|why| why),
    };
    Ok((name, verdicts.into_iter().map(finding).collect()))
}

fn brief(fault: Fault) -> String {
    fault.kind.to_string()
}

async fn trial(mut engine: Engine, limit: Limit) -> Result<Evaluation, String> {
    engine.evaluate(&Chess::new(), limit, Some(TRIAL_TIMEOUT)).await.map_err(brief)
}

async fn castling(mut engine: Engine) -> Verdict {
    if engine.castling.is_standard() {
        return Err(format!(
            "it has no {} option; sets without castling and chess324 still work",
            options::CHESS960
        ));
    }
    let position = fen::parse(CASTLING_MATES).map_err(|error| error.to_string())?;
    engine.new_game(&position).await.map_err(brief)?;
    let best =
        engine.search(&position, Limit::depth(DEPTH).into(), TRIAL_TIMEOUT, |_| {}).await.map_err(brief)?;
    if best.is_castle() && position.play(best).is_ok_and(|after| after.is_checkmate()) {
        Ok("it finds a mate by castling with the king on g1".into())
    } else {
        Err(format!("it misses a mate by castling, and plays {best}"))
    }
}

fn verdict(passed: bool, detail: String) -> Verdict {
    if passed { Ok(detail) } else { Err(detail) }
}

async fn nodes(engine: Engine) -> Verdict {
    let searched = trial(engine, Limit::nodes(NODES)).await?.nodes();
    verdict(
        (NODES / 4..=NODES * 2).contains(&searched),
        format!("asked for {NODES} nodes, it searched {searched}"),
    )
}

async fn depth(engine: Engine) -> Verdict {
    let reached = trial(engine, Limit::depth(DEPTH)).await?.depth();
    verdict(reached == DEPTH, format!("asked for depth {DEPTH}, it reached {reached}"))
}

async fn movetime(engine: Engine) -> Verdict {
    let begun = Instant::now();
    trial(engine, Limit::movetime(MOVETIME)).await?;
    let taken = begun.elapsed().as_millis() as u64;
    verdict(
        (MOVETIME / 4..MOVETIME + 1000).contains(&taken),
        format!("asked for {MOVETIME} ms, it took {taken}"),
    )
}

async fn win_chances(engine: Engine) -> Verdict {
    let wdl = trial(engine, Limit::depth(DEPTH))
        .await?
        .wdl()
        .ok_or("it reports none, so bands in % cannot be used")?;
    Ok(format!("it reports win, draw and loss: {} {} {}", wdl.win, wdl.draw, wdl.loss))
}
