//! The flags that say which rules are in force.

use crate::cli::exit::usage_error;
use crate::rules::{RuleSet, Rules, Stalemate};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleFlags {
    /// The rules by which games end [default: standard]
    #[arg(long, value_name = "RULES", ignore_case = true)]
    rules: Option<RuleSet>,
    /// Who wins by stalemate under the Extreme rules [default: stronger]
    #[arg(long, value_name = "WHO", ignore_case = true)]
    stalemate: Option<Stalemate>,
    /// Count every draw as a win for Black
    #[arg(long)]
    armageddon: bool,
}

impl RuleFlags {
    pub(crate) fn are_given(&self) -> bool {
        self.rules.is_some() || self.armageddon
    }

    pub(crate) fn rules(&self) -> anyhow::Result<Rules> {
        self.rules_or(RuleSet::Standard)
    }

    /// Returns the rules, with `default` as the rule set unless `--rules` is given.
    pub(crate) fn rules_or(&self, default: RuleSet) -> anyhow::Result<Rules> {
        let set = self.rules.unwrap_or(default);
        if self.stalemate.is_some() && set != RuleSet::Extreme {
            return Err(usage_error(
                "under the standard rules stalemate is a draw; --stalemate needs --rules extreme",
            ));
        }
        Ok(Rules {
            set,
            stalemate: self.stalemate.unwrap_or_default(),
            armageddon: self.armageddon,
        })
    }
}
