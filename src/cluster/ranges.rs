//! Lists of shards as text.

use itertools::Itertools;

/// Rising numbers as Slurm writes them.
///
/// ```
/// assert_eq!(fractal960::cluster::ranges([1, 2, 3, 7]), "1-3,7");
/// ```
pub fn ranges(numbers: impl IntoIterator<Item = u32>) -> String {
    let runs = numbers.into_iter().map(|number| (number, number)).coalesce(|a, b| {
        if a.1.checked_add(1) == Some(b.0) { Ok((a.0, b.1)) } else { Err((a, b)) }
    });
    runs.map(
        |(first, last)| if first == last { first.to_string() } else { format!("{first}-{last}") },
    )
    .join(",")
}
