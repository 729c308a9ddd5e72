//! The methods that shuffle marked pawns or marbles.

use super::hand::{DARK, Faces, LIGHT, file_name};
use super::{Hand, Row, Step};

pub(super) const BLANK: &str = "-";
const FILES: [&str; 8] = ["file a", "file b", "file c", "file d", "file e", "file f", "file g", "file h"];

/// Alike marks must stand together in the bag.
fn take<H: Hand>(hand: &mut H, purpose: &str, bag: &mut Vec<&'static str>) -> Result<&'static str, H::Stop> {
    let face = hand.throw(Step { purpose, faces: Faces::Bag(bag) })?;
    Ok(bag.remove(face))
}

/// Fills the files in order, from each of the bags in turn.
fn deal<H: Hand>(hand: &mut H, bags: &mut [Vec<&'static str>]) -> Result<Row, H::Stop> {
    let mut row = Row::EMPTY;
    for (file, purpose) in FILES.into_iter().enumerate() {
        row.0[file] = take(hand, purpose, &mut bags[file % bags.len()])?;
    }
    hand.show(format_args!("as dealt"), &row);
    Ok(row)
}

fn swap(hand: &mut impl Hand, row: &mut Row, why: &str, first: usize, second: usize) {
    row.0.swap(first, second);
    hand.show(format_args!("{why}: swap {} and {}", file_name(first), file_name(second)), row);
}

/// If the bishops share a colour, swaps B* with the file that `choose` picks, given its own file
/// and those of the other colour.
fn part_bishops(hand: &mut impl Hand, row: &mut Row, choose: impl Fn(&Row, usize, [usize; 4]) -> usize) {
    let (plain, starred) = (row.find(|mark| mark == "B"), row.find(|mark| mark == "B*"));
    if plain % 2 == starred % 2 {
        let other = choose(row, starred, if DARK.contains(&starred) { LIGHT } else { DARK });
        swap(hand, row, "the bishops share a colour", starred, other);
    }
}

/// Reads the marks as pieces; those that `is_open` accepts become rook, king, rook.
fn as_pieces(hand: &mut impl Hand, row: Row, is_open: impl Fn(&str) -> bool) -> Row {
    Row(row.0.map(|mark| if is_open(mark) { "" } else { &mark[..1] })).fill(hand, &["R", "K", "R"])
}

pub(super) fn pawns<H: Hand>(hand: &mut H) -> Result<Row, H::Stop> {
    let mut row = deal(hand, &mut [vec!["R0", "R2", "N0", "N1", "B", "B*", "K", "Q"]])?;
    part_bishops(hand, &mut row, |row, _, other_colour| {
        let number = |piece: char| row.0[row.find(|mark| mark.starts_with(piece))][1..].parse().unwrap_or(0);
        other_colour[number('R') + number('N')]
    });
    let (king, rooks) =
        (row.find(|mark| mark == "K"), ["R0", "R2"].map(|rook| row.find(|mark| mark == rook)));
    let nearest_inside = king.clamp(rooks[0].min(rooks[1]), rooks[0].max(rooks[1]));
    if nearest_inside != king {
        swap(hand, &mut row, "the king is outside the rooks", king, nearest_inside);
    }
    Ok(Row(row.0.map(|mark| &mark[..1])))
}

pub(super) fn pawns_123<H: Hand>(hand: &mut H) -> Result<Row, H::Stop> {
    let mut row = deal(hand, &mut [vec!["1", "2", "3", "B", "B*", "N", "N", "Q"]])?;
    // Digits sort before letters, and four squares always hold a number.
    part_bishops(hand, &mut row, |row, starred, other_colour| {
        other_colour.into_iter().min_by_key(|&file| row.0[file]).unwrap_or(starred)
    });
    Ok(as_pieces(hand, row, |mark| mark.parse::<u8>().is_ok()))
}

pub(super) fn pawns_blank<H: Hand>(hand: &mut H) -> Result<Row, H::Stop> {
    let mut row = deal(hand, &mut [vec![BLANK, BLANK, BLANK, "B", "B*", "N", "N", "Q"]])?;
    part_bishops(hand, &mut row, |_, starred, _| (starred + 1) % 8);
    Ok(as_pieces(hand, row, |mark| mark == BLANK))
}

pub(super) fn marbles<H: Hand>(hand: &mut H) -> Result<Row, H::Stop> {
    let (mut first_track, mut second_track) = (Vec::new(), vec!["N", "N", "Q", "R", "R", "R"]);
    for _ in 0..3 {
        first_track.push(take(hand, "marble for the track of files a, c, e and g", &mut second_track)?);
    }
    let mut tracks = [first_track, second_track];
    for track in &mut tracks {
        track.push("B");
        track.sort_unstable();
    }
    hand.show(format_args!("the tracks hold {} and {}", tracks[0].concat(), tracks[1].concat()), &Row::EMPTY);
    let row = deal(hand, &mut tracks)?;
    Ok(as_pieces(hand, row, |mark| mark == "R"))
}
