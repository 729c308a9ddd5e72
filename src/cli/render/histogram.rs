//! A histogram of evaluations, in a few lines of text.
//!
//! Bin number `n` holds the values from `n * width` to `(n + 1) * width - 1`, in centipawns.

use crate::text::{grouped, pawns};

/// Fewer values than this get no histogram.
const MIN_VALUES: usize = 10;
const MAX_BINS: i32 = 14;
/// The length of the longest bar, in characters.
const MAX_BAR_LENGTH: usize = 40;
/// At each end, one value in this many counts as an outlier.
const VALUES_PER_OUTLIER: usize = 200;
/// The widest bins that are tried have 5 times 10 to this power centipawns.
const MAX_WIDTH_EXPONENT: u32 = 6;

#[derive(Clone, Copy, Default)]
struct HistogramBin {
    count: usize,
    in_band: usize,
}

/// Prints a histogram of values in centipawns. Each value comes with whether it lies in the band,
/// and `band` is the captions' word for that.
pub(crate) fn print(values: &[(i32, bool)], band: &str) {
    if values.len() < MIN_VALUES {
        return;
    }
    let mut sorted: Vec<i32> = values.iter().map(|&(value, _)| value).collect();
    sorted.sort_unstable();
    let min = sorted[0];
    let max = sorted[sorted.len() - 1];

    // The outer bins take in the outliers, which would otherwise squeeze the rest into one bin.
    let outliers = sorted.len() / VALUES_PER_OUTLIER;
    let low = sorted[outliers];
    let high = sorted[sorted.len() - 1 - outliers];
    let width = bin_width(low, high);
    let first = low.div_euclid(width);
    let last = high.div_euclid(width);

    let mut bins = vec![HistogramBin::default(); (last - first + 1) as usize];
    for &(value, is_in_band) in values {
        let number = value.div_euclid(width).clamp(first, last);
        let bin = &mut bins[(number - first) as usize];
        bin.count += 1;
        bin.in_band += usize::from(is_in_band);
    }

    let max_count = bins.iter().map(|bin| bin.count).max().unwrap_or(1);
    for (bin, number) in bins.iter().zip(first..) {
        let from = number * width;
        let to = (number + 1) * width - 1;
        let label = if number == first && min < from {
            format!("up to {}", pawns(to))
        } else if number == last && max > to {
            format!("from {}", pawns(from))
        } else {
            format!("{}..{}", pawns(from), pawns(to))
        };
        note!("{label:>14} {} {}", bin.bar(max_count), bin.caption(band));
    }
}

/// Returns the least of the widths 1, 2, 5, 10, 20, ... at which few enough bins span the range.
fn bin_width(low: i32, high: i32) -> i32 {
    for exponent in 0..=MAX_WIDTH_EXPONENT {
        for digit in [1, 2, 5] {
            let width = digit * 10i32.pow(exponent);
            if high.div_euclid(width) - low.div_euclid(width) < MAX_BINS {
                return width;
            }
        }
    }
    i32::MAX
}

impl HistogramBin {
    /// Draws the bin as a bar, whose solid part stands for the values in the band.
    fn bar(self, max_count: usize) -> String {
        let length = (self.count * MAX_BAR_LENGTH).div_ceil(max_count);
        let solid_length = (self.in_band * MAX_BAR_LENGTH).div_ceil(max_count);
        "█".repeat(solid_length) + &"░".repeat(length - solid_length)
    }

    fn caption(self, band: &str) -> String {
        let count = grouped(self.count);
        if self.in_band == 0 {
            count
        } else if self.in_band == self.count {
            format!("{count} in the {band}")
        } else {
            format!("{count}, {} in the {band}", grouped(self.in_band))
        }
    }
}
