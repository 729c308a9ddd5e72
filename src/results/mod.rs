//! What really happened in games: by the value of their starts, by start and by player.
//!
//! [`GameResults`] counts games from PGN or a stored match. Once its starts are
//! [valued](GameResults::valued), it gives tables and can [fit](ValuedResults::fit) a model.
//!
//! ```
//! use fractal960::evaluate::{Origin, Source};
//! use fractal960::results::{GameFilter, GameResults};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut games = GameResults::new(GameFilter::default());
//! games.read("example", "1. e4 e5 1-0\n\n1. d4 d5 1/2-1/2\n".as_bytes())?;
//!
//! let mut opened = games.open_source(&Source::new(Origin::Atlas)).await?;
//! let rows = games.valued(&mut opened).await?.by_value();
//! assert_eq!((rows[0].games, rows[0].favoured_wins, rows[0].draws), (2, 1, 1));
//! # Ok(())
//! # }
//! ```

mod before_variety;
mod count;
mod fit;
mod game_facts;
mod game_filter;
mod likelihood;
mod pair_finder;
mod player_tally;
mod plot;
mod start_counts;
mod start_filter;
mod valued;

pub use count::GameResults;
pub use fit::FitError;
pub use game_filter::{GameFilter, LeftOut};
pub use player_tally::PlayerRow;
pub use plot::{Bar, plot};
pub use start_filter::StartFilter;
pub use valued::{StartRow, ValueRow, ValuedResults};
