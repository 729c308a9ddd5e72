//! The methods that shuffle marked pawns or marbles.

use super::squares::{BLANK, DARK, LIGHT, Squares, file_name};
use super::throw::{Faces, Step, Thrower};

const FILES: [&str; 8] =
    ["file a", "file b", "file c", "file d", "file e", "file f", "file g", "file h"];

/// Alike marks must stand together in the bag.
fn take<T: Thrower>(
    thrower: &mut T,
    purpose: &str,
    bag: &mut Vec<&'static str>,
) -> Result<&'static str, T::Stop> {
    let face = thrower.throw(Step { purpose, faces: Faces::Bag(bag) })?;
    Ok(bag.remove(face))
}

/// Fills the files in order, from each of the bags in turn.
fn deal<T: Thrower>(thrower: &mut T, bags: &mut [Vec<&'static str>]) -> Result<Squares, T::Stop> {
    let mut squares = Squares::EMPTY;
    for (file, purpose) in FILES.into_iter().enumerate() {
        squares.0[file] = take(thrower, purpose, &mut bags[file % bags.len()])?;
    }
    thrower.show(format_args!("as dealt"), &squares);
    Ok(squares)
}

fn swap(thrower: &mut impl Thrower, squares: &mut Squares, why: &str, first: usize, second: usize) {
    squares.0.swap(first, second);
    thrower
        .show(format_args!("{why}: swap {} and {}", file_name(first), file_name(second)), squares);
}

/// If the bishops share a colour, swaps B* with the file that `choose` picks, given its own file
/// and those of the other colour.
fn part_bishops(
    thrower: &mut impl Thrower,
    squares: &mut Squares,
    choose: impl Fn(&Squares, usize, [usize; 4]) -> usize,
) {
    let (plain, starred) = (squares.find(|mark| mark == "B"), squares.find(|mark| mark == "B*"));
    if plain % 2 == starred % 2 {
        let other = choose(squares, starred, if DARK.contains(&starred) { LIGHT } else { DARK });
        swap(thrower, squares, "the bishops share a colour", starred, other);
    }
}

/// Reads the marks as pieces; those that `is_open` accepts become rook, king, rook.
fn as_pieces(
    thrower: &mut impl Thrower,
    squares: Squares,
    is_open: impl Fn(&str) -> bool,
) -> Squares {
    thrower.fill(
        Squares(squares.0.map(|mark| if is_open(mark) { "" } else { &mark[..1] })),
        &["R", "K", "R"],
    )
}

pub(super) fn pawns<T: Thrower>(thrower: &mut T) -> Result<Squares, T::Stop> {
    let mut squares = deal(thrower, &mut [vec!["R0", "R2", "N0", "N1", "B", "B*", "K", "Q"]])?;
    part_bishops(thrower, &mut squares, |squares, _, other_colour| {
        let number = |piece: char| {
            squares.0[squares.find(|mark| mark.starts_with(piece))][1..].parse().unwrap_or(0)
        };
        other_colour[number('R') + number('N')]
    });
    let (king, rooks) = (
        squares.find(|mark| mark == "K"),
        ["R0", "R2"].map(|rook| squares.find(|mark| mark == rook)),
    );
    let nearest_inside = king.clamp(rooks[0].min(rooks[1]), rooks[0].max(rooks[1]));
    if nearest_inside != king {
        swap(thrower, &mut squares, "the king is outside the rooks", king, nearest_inside);
    }
    Ok(Squares(squares.0.map(|mark| &mark[..1])))
}

pub(super) fn pawns_123<T: Thrower>(thrower: &mut T) -> Result<Squares, T::Stop> {
    let mut squares = deal(thrower, &mut [vec!["1", "2", "3", "B", "B*", "N", "N", "Q"]])?;
    // Digits sort before letters, and four squares always hold a number.
    part_bishops(thrower, &mut squares, |squares, starred, other_colour| {
        other_colour.into_iter().min_by_key(|&file| squares.0[file]).unwrap_or(starred)
    });
    Ok(as_pieces(thrower, squares, |mark| mark.parse::<u8>().is_ok()))
}

pub(super) fn pawns_blank<T: Thrower>(thrower: &mut T) -> Result<Squares, T::Stop> {
    let mut squares = deal(thrower, &mut [vec![BLANK, BLANK, BLANK, "B", "B*", "N", "N", "Q"]])?;
    part_bishops(thrower, &mut squares, |_, starred, _| (starred + 1) % 8);
    Ok(as_pieces(thrower, squares, |mark| mark == BLANK))
}

pub(super) fn marbles<T: Thrower>(thrower: &mut T) -> Result<Squares, T::Stop> {
    let (mut first_track, mut second_track) = (Vec::new(), vec!["N", "N", "Q", "R", "R", "R"]);
    for _ in 0..3 {
        first_track.push(take(
            thrower,
            "marble for the track of files a, c, e and g",
            &mut second_track,
        )?);
    }
    let mut tracks = [first_track, second_track];
    for track in &mut tracks {
        track.push("B");
        track.sort_unstable();
    }
    thrower.show(
        format_args!("the tracks hold {} and {}", tracks[0].concat(), tracks[1].concat()),
        &Squares::EMPTY,
    );
    let squares = deal(thrower, &mut tracks)?;
    Ok(as_pieces(thrower, squares, |mark| mark == "R"))
}
