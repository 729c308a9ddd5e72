//! The engine behind the front end, and the variant that teaches Fairy-Stockfish the Extreme
//! stalemate.

use std::io::{self, Write};

use tempfile::NamedTempFile;

use crate::engine::{Driver, EngineError, EngineSpec};
use crate::uci;

const VARIANT: &str = "fractal960extreme";
const VARIANT_PATH: &str = "VariantPath";
const VARIANT_CHOICE: &str = "UCI_Variant";

pub(super) struct Backend {
    /// It has no presets, since the GUI chooses every option.
    pub driver: Driver,
    /// The file that defines the variant, while the running engine plays it.
    variant: Option<NamedTempFile>,
}

/// Why an option is not passed on, if it would have the engine play another game.
fn check_variant(name: &str, value: &str) -> Result<(), String> {
    let is_chess =
        ["chess", "fischerandom"].iter().any(|chess| chess.eq_ignore_ascii_case(value.trim()));
    if name.eq_ignore_ascii_case(VARIANT_CHOICE) && !is_chess {
        return Err(
            "fractal960 plays only chess and Chess960; choose the rules with the option Rules"
                .into(),
        );
    }
    Ok(())
}

impl Backend {
    pub(super) fn new(spec: EngineSpec) -> Backend {
        Backend { driver: Driver::new(spec, &[]), variant: None }
    }

    /// Starts the engine unless it runs, and gives complaints about the options that it was to
    /// have.
    pub(super) async fn start(&mut self) -> Result<Vec<String>, EngineError> {
        if self.driver.is_running() {
            return Ok(Vec::new());
        }
        self.variant = None;
        let refused = self.driver.start().await?;
        let mut complaints: Vec<_> =
            refused.iter().map(|error| format!("the engine {error}")).collect();
        if let Some(Err(complaint)) =
            self.driver.option(VARIANT_CHOICE).map(|value| check_variant(VARIANT_CHOICE, value))
        {
            complaints.push(complaint);
            complaints.extend(self.set_option(VARIANT_CHOICE, "chess").err());
        }
        Ok(complaints)
    }

    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        check_variant(name, value)?;
        self.driver.set_option(name, value).map_err(|error| format!("the engine {error}"))?;
        if [VARIANT_PATH, VARIANT_CHOICE].iter().any(|ours| ours.eq_ignore_ascii_case(name)) {
            self.variant = None;
        }
        Ok(())
    }

    /// Has an engine that can load variants play for stalemate, or stop doing so.
    pub(super) fn let_stalemate_win(&mut self, wanted: bool) -> io::Result<()> {
        let loads_variants =
            [VARIANT_PATH, VARIANT_CHOICE].iter().all(|name| self.driver.handshake().offers(name));
        if wanted && loads_variants && self.variant.is_none() {
            let mut file = NamedTempFile::with_suffix(".ini")?;
            writeln!(file, "[{VARIANT}:chess]\nstalemateValue = loss\nendgameEval = false")?;
            self.driver.queue(&uci::set_option(VARIANT_PATH, Some(&file.path().to_string_lossy())));
            self.driver.queue(&uci::set_option(VARIANT_CHOICE, Some(VARIANT)));
            self.variant = Some(file);
        } else if !wanted && self.variant.take().is_some() {
            let usual = uci::set_option(
                VARIANT_CHOICE,
                Some(self.driver.option(VARIANT_CHOICE).unwrap_or("chess")),
            );
            self.driver.queue(&usual);
        }
        Ok(())
    }
}
