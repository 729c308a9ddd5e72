//! `report`: writes the HTML page about evaluations and a match.

use std::path::PathBuf;

use itertools::Itertools;

use crate::band::Band;
use crate::cli::exit::usage_error;
use crate::cli::flags::{BandFlags, RuleFlags, SourceFlags, StartFlags};
use crate::cli::path_check::{CommandFiles, Overwrite};
use crate::cli::render::pool_split::{announce_rules_of_forecasts, announce_split};
use crate::cli::render::provenance::{announce_estimate_count, announce_run};
use crate::cli::render::write_to;
use crate::evaluate::{Origin, Source};
use crate::forecast::ShareRange;
use crate::formats::{KeepError, Output};
use crate::report::{OpeningNames, Report, ReportConfig};
use crate::results::{GameFilter, GameResults};
use crate::rules::{RuleSet, Rules};
use crate::select::Criteria;
use crate::start::Starts;
use crate::text::counted;

/// Write one self-contained HTML page about evaluations and a match
///
/// No engine is started: values come from the store or the atlas. The latest stored match from the
/// same starts is included. At first the page shows the starts in the band 0.30..0.50, or under
/// --armageddon those with even chances. It shows all starts if there are no such starts, or if they
/// come from a file or from --match. `fractal960 handout` writes the page for players.
#[derive(Debug, clap::Args)]
#[command(mut_args(hide_if_for_searching))]
#[command(after_help = "Examples:\n  \
        fractal960 report --atlas --set antisym --band 0.30..0.50 --rules extreme -o \
        report.html\n  \
        fractal960 report --atlas --set dfrc --armageddon -o fair.html\n  \
        fractal960 report --match 1 -o match.html")]
pub(crate) struct ReportArgs {
    /// The page to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The heading of the page and of the handout
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Report on this match, as numbered by `runs`
    #[arg(long = "match", value_name = "ID")]
    match_id: Option<i64>,
    /// Compare the results in this PGN file with the forecast; may be repeated
    #[arg(long = "games", value_name = "FILE")]
    game_files: Vec<PathBuf>,
    #[command(flatten)]
    band: BandFlags,
    /// Open with the starts that are forecast to give this share of draws, such as ..60%
    #[arg(long, value_name = "RANGE", help_heading = "Band")]
    draws: Option<ShareRange>,
    /// Open with the starts that the favoured side is forecast to win this often, such as 40..60%.
    /// Under --armageddon that side is White [default there, without --band: 45..55%]
    #[arg(long, value_name = "RANGE", help_heading = "Band")]
    wins: Option<ShareRange>,
    #[command(flatten)]
    starts: StartFlags,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

/// Hides the shared flags that matter only to a search, since a report starts none.
fn hide_if_for_searching(flag: clap::Arg) -> clap::Arg {
    let is_for_searching = ["jobs", "timeout", "pilot"].contains(&flag.get_id().as_str());
    flag.hide(is_for_searching)
}

impl ReportArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        files.add_main_output(self.output.as_deref(), Some("html"));
        self.starts.list_files(files, Overwrite::Never);
        for path in &self.game_files {
            files.add_input("games", Some(path), Overwrite::Never);
        }
        self.source.list_files(files);
    }

    fn has_range(&self) -> bool {
        self.band.has_band() || self.draws.is_some() || self.wins.is_some()
    }

    /// Loads the starts, and the names that their file gives them.
    fn load_starts(&self, source: &Source) -> anyhow::Result<(Starts, OpeningNames)> {
        let Some(path) = &self.starts.from else {
            return Ok((self.starts.load_or_take_from_run(source)?, OpeningNames::default()));
        };
        let (starts, mut file) = self.starts.load_with_rows(path)?;
        self.starts.check_not_empty(&starts)?;
        let name = path.display();
        let repeats = file.content().repeats;
        if repeats > 0 {
            note!("note: {name}: left out {}", counted(repeats, "repeated position"));
        }
        match OpeningNames::read(&mut file, &starts) {
            Ok(names) => Ok((starts, names)),
            Err(KeepError::Unsuitable { cause, .. }) => {
                note!("note: {name}: any names of its openings are left out, because {cause}");
                Ok((starts, OpeningNames::default()))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn config(&self) -> anyhow::Result<ReportConfig> {
        let rules = self.rules.rules()?;
        if rules.armageddon && self.draws.is_some() {
            return Err(usage_error(
                "under --armageddon no game is drawn, so --draws cannot choose the starts; use \
                 --wins for White's share",
            ));
        }
        let games = read_games(&self.game_files)?;
        let source = self.source.source();
        let (starts, opening_names) = self.load_starts(&source)?;
        let starts_name = match source.origin {
            Origin::Run(id) if !self.starts.has_source() => format!("run {id}"),
            _ => self.starts.name(),
        };
        let has_match = self.match_id.is_some();
        let has_selection = self.has_range() || self.band.are_given();
        // With --side alone, Armageddon still selects for even chances, as it does in `select`.
        let mut wins = self.wins;
        if rules.armageddon && has_selection && !self.has_range() {
            wins = Criteria::even_chances().wins;
        }
        let uses_forecast = self.draws.is_some() || wins.is_some();
        Ok(ReportConfig {
            opening_names,
            starts_are_default: !self.starts.has_source()
                && (has_match || !self.starts.is_custom()),
            starts_are_part: self.starts.is_narrowed(),
            source,
            opens_with_all: (has_match || self.starts.lists_starts()) && !has_selection,
            games,
            match_id: self.match_id,
            band: self.band.band_or(if uses_forecast { Band::ANY } else { Band::FRACTAL }),
            band_is_default: !self.has_range(),
            wins,
            draws: self.draws,
            rules: self.rules.are_given().then_some(rules),
            title: self.title.clone(),
            ..ReportConfig::new(starts, &starts_name)
        })
    }
}

pub(super) async fn run(args: &ReportArgs) -> anyhow::Result<()> {
    let output = Output::new(args.output.as_deref())?;
    let config = args.config()?;
    let report = Report::build(&config).await?;
    announce_content(args, &report);
    announce_forecasts(&config, &report);
    write_to(&output, &mut |out| report.write(out))?;
    if let Some(path) = output.path() {
        note!("Wrote the report to {}", path.display());
    }
    Ok(())
}

/// Says which run, match and band the page shows, where the flags left that open.
fn announce_content(args: &ReportArgs, report: &Report) {
    match report.run() {
        Some(chosen) => announce_run(chosen),
        None => note!("note: no value of these starts is known, so the page has only the match"),
    }
    announce_estimate_count(report.estimates(), report.evaluated());
    if args.match_id.is_none()
        && let Some(id) = report.match_id()
    {
        note!("note: the page has match {id}; --match ID chooses another");
    }
    if let Some(default) = report.dropped_default() {
        let band = default.describe();
        note!(
            "note: no start lies in the default band, {band}, so the page opens with every start"
        );
    } else if let Some(criteria) = report.criteria()
        && !args.has_range()
    {
        let flag = if criteria.uses_forecast() { "--wins" } else { "--band" };
        note!("note: the page opens with the band {}; {flag} chooses another", criteria.describe());
    }
}

/// Says how an Armageddon pool splits, and what the page's forecasts do not allow for.
fn announce_forecasts(config: &ReportConfig, report: &Report) {
    if let Some(warning) = report.scale_warning() {
        note!("warning: {warning}");
    }
    if let Some((pool, split)) = report.armageddon_pool() {
        announce_split(split, pool, &config.source.model);
    }
    if report.has_extreme_rules() && report.run().is_some() {
        announce_rules_of_forecasts(Rules::new(RuleSet::Extreme));
    }
}

/// Returns the names of the files and the results of their games, or `None` if there are no files.
fn read_games(paths: &[PathBuf]) -> anyhow::Result<Option<(String, GameResults)>> {
    if paths.is_empty() {
        return Ok(None);
    }
    // Copies are looked for only among the games of the same players.
    let mut games = GameResults::new(GameFilter { keep_players: true, ..GameFilter::default() });
    for path in paths {
        games.read_file(path)?;
    }
    if games.repeated_games() > 0 {
        note!(
            "warning: {} repeated an earlier one move for move. The page counts such games, though \
             under a node or depth limit they are no evidence",
            counted(games.repeated_games(), "game")
        );
    }
    let names = paths.iter().map(|path| path.file_name().unwrap_or_default().display()).join(", ");
    Ok(Some((names, games)))
}
