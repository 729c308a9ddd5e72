//! A game's JSON in a store, where each ply is an array. That takes under half the room of named
//! fields, and serde reads both.

use serde::ser::{Serialize, SerializeSeq, Serializer};

use crate::record::{Game, MoveInfo, Ply};

struct Short<T>(T);

impl Serialize for Short<&Ply> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_seq(None)?;
        fields.serialize_element(&format_args!("{}", self.0.played))?;
        self.0.info.iter().try_for_each(|info| fields.serialize_element(&Short(info)))?;
        fields.end()
    }
}

impl Serialize for Short<&MoveInfo> {
    /// The fields in their order, without the last ones if those have their defaults.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let MoveInfo {
            score,
            depth,
            milliseconds,
            nodes,
            seldepth,
            time_left,
            overrun,
            illegal_pv,
        } = *self.0;
        match (time_left, overrun, illegal_pv) {
            (None, None, false) => {
                (score, depth, milliseconds, nodes, seldepth).serialize(serializer)
            }
            (_, None, false) => {
                (score, depth, milliseconds, nodes, seldepth, time_left).serialize(serializer)
            }
            _ => (score, depth, milliseconds, nodes, seldepth, time_left, overrun, illegal_pv)
                .serialize(serializer),
        }
    }
}

/// The game is as it was afterwards.
pub(super) fn write(game: &mut Game) -> serde_json::Result<String> {
    let plies = std::mem::take(&mut game.plies);
    let rest = serde_json::to_string(game);
    let short = serde_json::to_string(&plies.iter().map(Short).collect::<Vec<_>>());
    game.plies = plies;
    // Inside a string a quote has a backslash before it, so this is the field.
    Ok(rest?.replacen(r#""plies":[]"#, &format!(r#""plies":{}"#, short?), 1))
}
