//! Comparing two runs by their values, or several books by their games.
//!
//! [`compare`] measures how far two runs agree on the starts that both hold. [`compare_books`] shows
//! which book tells two engines apart in the fewest games.
//!
//! ```
//! use fractal960::Band;
//! use fractal960::compare::compare;
//! use fractal960::evaluate::{Origin, Source};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let atlas = fractal960::atlas::store()?;
//! let run = |id| {
//!     let mut source = Source::new(Origin::Run(id));
//!     source.store = atlas.clone().into();
//!     source
//! };
//! let comparison = compare([&run(2), &run(3)], None, Band::FRACTAL).await?;
//! assert_eq!(comparison.pairs.len(), 72);
//! assert!(comparison.correlation() > Some(0.9));
//! # Ok(())
//! # }
//! ```

mod book_games;
mod books;
mod runs;

pub use book_games::BookGames;
pub use books::{BookComparison, BookError, BookWarning, ComparedBook, compare_books};
pub use runs::{CompareError, Comparison, Pair, compare};
