//! One self-contained HTML page about evaluations, a match, or both.
//!
//! ```
//! use fractal960::Set;
//! use fractal960::evaluate::{Origin, Source};
//! use fractal960::report::{Report, ReportConfig};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut config = ReportConfig::new(Set::Antisym.starts(), "antisym");
//! config.source = Source::new(Origin::Atlas);
//! let mut page = Vec::new();
//! Report::build(&config).await?.write(&mut page)?;
//! assert!(String::from_utf8(page)?.contains("Starts of antisym"));
//! # Ok(())
//! # }
//! ```

mod build;
mod content;
mod details;
mod heat_map;
mod patterns;
mod played;
mod starts;

pub use build::{ReportConfig, ReportError};
pub use content::Report;
