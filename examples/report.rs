//! Writes the HTML report on the Anti-Symmetry starts, from the atlas.
//!
//! `cargo run --example report > report.html`

use fractal960::evaluate::{Origin, Source};
use fractal960::report::{Report, ReportConfig};
use fractal960::{RuleSet, Rules, Set};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut config = ReportConfig::new(Set::Antisym.starts(), "antisym");
    config.source = Source::new(Origin::Atlas);
    config.rules = Some(Rules::new(RuleSet::Extreme).with_armageddon());
    config.title = Some("Winter Open".into());
    Ok(Report::build(&config).await?.write(&mut std::io::stdout())?)
}
