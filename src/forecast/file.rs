//! A model as a TOML file.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::Model;
use super::model::{FORMAT, Fields};
use crate::text::{excerpt, one_line, read_small_file};

const HEADER: &str = "\
# A fractal960 model, from the value of a start to the results of games.
#
# White's lead is lead_per_pawn for each pawn of value, plus lead_per_100_elo for each 100 Elo more
# than Black has. White then wins 1 / (1 + exp(draw_margin - lead)) of the games, and Black the same
# with the opposite lead. Below `rating`, the margin shrinks by exp(-margin_loss_per_100_elo) for each
# 100 Elo. `values` and `mirrored` are in centipawns.
";

/// Why a model cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// This name is no bundled model's, and as a file cannot be read for this reason.
    #[error("`{0}` is neither top-engines nor masters, and cannot be read as a file: {1}")]
    NotFound(String, String),
    /// It has this format, from a later release.
    #[error("the model has format {0}, which is newer than this release reads")]
    Newer(i64),
    /// It is no model, for this reason.
    #[error("the model is not valid: {0}")]
    Invalid(String),
}

impl Model {
    /// No number in a model's curve or values may be larger, so that nothing overflows.
    pub(crate) const LARGEST: f64 = 10_000.0;

    /// Reads a model's file.
    ///
    /// # Errors
    ///
    /// If that cannot be read, or is no model.
    pub fn load(path: impl AsRef<Path>) -> Result<Model, ModelError> {
        let not_found = |error: std::io::Error| {
            ModelError::NotFound(excerpt(&path.as_ref().to_string_lossy()), error.to_string())
        };
        Model::from_toml(&read_small_file(path.as_ref()).map_err(not_found)?)
    }

    /// Reads the text that a model is displayed as.
    ///
    /// # Errors
    ///
    /// If it is no model.
    pub fn from_toml(text: &str) -> Result<Model, ModelError> {
        // TOML knows no line end but LF and CRLF.
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        let invalid =
            |error: toml::de::Error| ModelError::Invalid(error.to_string().trim_end().to_owned());
        let format = text
            .parse::<toml::Table>()
            .map_err(invalid)?
            .get("format")
            .and_then(toml::Value::as_integer);
        if let Some(newer) = format.filter(|&format| format > FORMAT.into()) {
            return Err(ModelError::Newer(newer));
        }
        let mut fields: Fields = toml::from_str(text).map_err(invalid)?;
        let (curve, values) = (fields.curve, &fields.values);
        let mirrored = fields.mirrored.into_iter().flat_map(|prior| [prior.mean, prior.spread]);
        let numbers = [
            curve.lead_per_pawn,
            curve.lead_per_100_elo,
            curve.draw_margin,
            curve.margin_loss_per_100_elo,
            values.to.into(),
        ];
        let faults = [
            (
                !numbers.into_iter().chain(mirrored).all(|number| number.abs() <= Model::LARGEST),
                "a number is beyond 10,000",
            ),
            (
                curve.draw_margin < 0.0 || curve.lead_per_pawn < 0.0,
                "draw_margin or lead_per_pawn is negative",
            ),
            (values.from > values.to, "`from` is above `to`"),
        ];
        if let Some((_, why)) = faults.into_iter().find(|&(applies, _)| applies) {
            return Err(ModelError::Invalid(why.into()));
        }
        // These go into messages.
        fields.players = excerpt(&fields.players);
        fields.values.scale = one_line(&fields.values.scale).into_owned();
        Ok(Model(Arc::new(fields)))
    }
}

impl FromStr for Model {
    type Err = ModelError;

    /// Takes `top-engines`, `masters`, or the path of a file.
    fn from_str(name: &str) -> Result<Model, ModelError> {
        match name.to_lowercase().as_str() {
            "top-engines" => Ok(Model::top_engines()),
            "masters" => Ok(Model::masters()),
            _ => Model::load(name),
        }
    }
}

impl fmt::Display for Model {
    /// The model's file.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{HEADER}\n{}", toml::to_string(&*self.0).map_err(|_| fmt::Error)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bundled_files_are_what_a_model_writes() {
        assert_eq!(Model::top_engines().to_string(), include_str!("top-engines.toml"));
        assert_eq!(Model::masters().to_string(), include_str!("masters.toml"));
    }

    #[test]
    fn a_faulty_file_is_refused_with_the_cause() {
        let error = |key: &str, line: &str| {
            let text = Model::masters().to_string();
            let old = text.lines().find(|line| line.starts_with(key)).unwrap();
            Model::from_toml(&text.replace(old, line)).unwrap_err().to_string()
        };
        assert!(error("format", "format = 2\nnovelty = 1").contains("newer"));
        assert!(error("draw_margin", "draw_margin = nan").contains("beyond"));
        assert!(error("draw_margin", "draw_margin = -1").contains("negative"));
        assert!(error("draw_margin", "draw_marign = 1").contains("draw_marign"));
        assert!(error("from", "from = 900").contains("above"));
    }
}
