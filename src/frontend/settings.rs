//! The options that the front end adds to its engine's.

use itertools::Itertools;
use strum::VariantArray;

use crate::rules::Rules;
use crate::text::variant_named;
use crate::uci::answer;

pub(super) const ENGINE: &str = "Engine";
pub(super) const OURS: [&str; 4] = ["Rules", "Armageddon", "Stalemate", ENGINE];

fn combo<T: VariantArray + std::fmt::Display>(current: &T) -> String {
    format!("combo default {current} var {}", T::VARIANTS.iter().join(" var "))
}

pub(super) fn declarations(rules: Rules, engine: &str) -> impl Iterator<Item = String> {
    let kinds = [
        combo(&rules.set),
        format!("check default {}", rules.armageddon),
        combo(&rules.stalemate),
        format!("string default {engine}"),
    ];
    OURS.into_iter().zip(kinds).map(|(name, kind)| answer::option(name, &kind))
}

/// The rules after setting an option; `None` if it is not one of the rules.
pub(super) fn apply(rules: Rules, name: &str, value: &str) -> Option<Result<Rules, String>> {
    let changed = match name.to_lowercase().as_str() {
        "rules" => {
            variant_named(value).map(|set| Rules { set, ..rules }).ok_or("standard or extreme")
        }
        "stalemate" => variant_named(value)
            .map(|stalemate| Rules { stalemate, ..rules })
            .ok_or("stronger or deliverer"),
        "armageddon" => value
            .to_lowercase()
            .parse()
            .map(|armageddon| Rules { armageddon, ..rules })
            .or(Err("true or false")),
        _ => return None,
    };
    Some(changed.map_err(|wanted| format!("the option {name} takes {wanted}")))
}
