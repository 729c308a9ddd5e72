//! Serde for starts. A start has the fields of a row of the JSON export, so such rows read back.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use shakmaty::Color;
use shakmaty::uci::UciMove;

use super::{Castling, Start, StartError, Starts, fen};
use crate::serde_text::as_texts;

#[derive(Serialize, Deserialize)]
struct Fields {
    #[serde(default)]
    id: String,
    #[serde(skip_deserializing)]
    white: Option<u16>,
    #[serde(skip_deserializing)]
    black: Option<u16>,
    fen: String,
    /// The id of an opening's first position, and that position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start_fen: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "as_texts")]
    moves: Vec<UciMove>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a start, or a row with a `fen`")]
enum Form {
    Text(String),
    Row(Fields),
}

impl Start {
    /// Reads the text that [`Display`](std::fmt::Display) wrote, for any start whatever.
    pub(crate) fn parse_own(text: &str) -> Result<Start, StartError> {
        text.parse().or_else(|error| {
            fen::parse_own(text).map(|position| Start::from_position(&position)).map_err(|_| error)
        })
    }
}

impl Serialize for Start {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let opening = self.opening();
        let fields = Fields {
            id: self.id(),
            white: self.number(Color::White),
            black: self.number(Color::Black),
            fen: self.fen(Castling::Xfen),
            start: opening.map(|opening| opening.start().id()),
            start_fen: opening.map(|opening| opening.start().fen(Castling::Xfen)),
            moves: opening.map(|opening| opening.moves().to_vec()).unwrap_or_default(),
        };
        fields.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Start {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Start, D::Error> {
        let read = |text: &str| Start::parse_own(text).map_err(de::Error::custom);
        let row = match Form::deserialize(deserializer)? {
            Form::Text(text) => return read(&text),
            Form::Row(row) => row,
        };
        let mut start = read(&row.fen)?;
        if let Some(first) =
            row.start_fen.as_ref().or(row.start.as_ref()).filter(|_| !row.moves.is_empty())
        {
            let first = read(first)?.named(row.start.as_deref().unwrap_or_default());
            let reached = first.after(&row.moves).map_err(de::Error::custom)?;
            if reached.layout != start.layout {
                return Err(de::Error::custom(format!("the moves do not lead to {start}")));
            }
            start = reached;
        }
        Ok(start.named(&row.id))
    }
}

impl Serialize for Starts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Starts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Starts, D::Error> {
        Ok(Vec::<Start>::deserialize(deserializer)?.into_iter().collect())
    }
}
