//! The methods that use dice or coins.

use itertools::Itertools;

use super::hand::{DARK, Faces, LIGHT, file_name};
use super::{Hand, Row, Step};
use crate::start::BackRank;

const LAST_THREE: [&str; 3] = ["R", "K", "R"];

/// One of `0..usable`, from a die with `sides` faces.
fn roll<H: Hand>(
    hand: &mut H,
    row: &Row,
    purpose: &str,
    sides: usize,
    usable: usize,
) -> Result<usize, H::Stop> {
    loop {
        match hand.throw(Step { purpose, faces: Faces::Die { sides, usable } })? {
            face if face < usable => return Ok(face),
            _ => hand.show(format_args!("too high for the {purpose}; throw again"), row),
        }
    }
}

fn put(hand: &mut impl Hand, row: &mut Row, (name, piece): (&str, &'static str), file: usize) {
    row.0[file] = piece;
    hand.show(format_args!("{name} on {}", file_name(file)), row);
}

fn numbered(hand: &mut impl Hand, number: usize) -> Row {
    let letters = BackRank::from_number(number as u16)
        .roles()
        .map(|role| ["P", "N", "B", "R", "Q", "K"][role as usize - 1]);
    hand.show(format_args!("start number {number}"), &Row(letters));
    Row(letters)
}

pub(super) fn random<H: Hand>(hand: &mut H) -> Result<Row, H::Stop> {
    roll(hand, &Row::EMPTY, "start", 960, 960).map(|number| numbered(hand, number))
}

/// With `one_die`, that die stands in for all five.
pub(super) fn five_dice<H: Hand>(hand: &mut H, one_die: Option<usize>) -> Result<Row, H::Stop> {
    let mut row = Row::EMPTY;
    let any = [0, 1, 2, 3, 4, 5, 6, 7];
    for (piece, files) in [
        (("dark bishop", "B"), &DARK[..]),
        (("light bishop", "B"), &LIGHT),
        (("queen", "Q"), &any),
        (("first knight", "N"), &any),
        (("second knight", "N"), &any),
    ] {
        let open = row.free(files.iter().copied());
        let face = roll(hand, &row, piece.0, one_die.unwrap_or(open.len()), open.len())?;
        put(hand, &mut row, piece, open[face]);
    }
    Ok(row.fill(hand, &LAST_THREE))
}

/// The faces follow the Chess960 numbering.
pub(super) fn three_dice<H: Hand>(hand: &mut H) -> Result<Row, H::Stop> {
    let mut row = Row::EMPTY;
    let bishops = roll(hand, &row, "bishops", 16, 16)?;
    put(hand, &mut row, ("light bishop", "B"), LIGHT[bishops % 4]);
    put(hand, &mut row, ("dark bishop", "B"), DARK[bishops / 4]);
    let queen = row.free(0..8)[roll(hand, &row, "queen", 6, 6)?];
    put(hand, &mut row, ("queen", "Q"), queen);
    let pairs = row.free(0..8).into_iter().combinations(2).collect_vec();
    for &file in &pairs[roll(hand, &row, "knights", 10, 10)?] {
        put(hand, &mut row, ("knight", "N"), file);
    }
    Ok(row.fill(hand, &LAST_THREE))
}

pub(super) fn one_die<H: Hand>(hand: &mut H) -> Result<Row, H::Stop> {
    // The six faces are shared evenly among the open squares.
    let mut place = |row: &mut Row, piece: (&str, &'static str), files: &[usize]| {
        let open = row.free(files.iter().copied());
        let file = open[if open.len() == 1 { 0 } else { roll(hand, row, piece.0, 6, 6)? * open.len() / 6 }];
        put(hand, row, piece, file);
        Ok(file)
    };
    let mut row = Row::EMPTY;
    let king = place(&mut row, ("king", "K"), &[1, 2, 3, 4, 5, 6])?;
    let mut sides = [(0..king).collect_vec(), (king + 1..8).collect_vec()];
    sides.sort_by_key(Vec::len);
    place(&mut row, ("rook on the shorter side", "R"), &sides[0])?;
    place(&mut row, ("queen", "Q"), &(0..8).collect_vec())?;
    // Four squares cannot share six faces, so such a bishop waits until the rook has taken one.
    let bishops = [(("dark bishop", "B"), DARK), (("light bishop", "B"), LIGHT)];
    let (waiting, ready): (Vec<_>, Vec<_>) =
        bishops.into_iter().partition(|&(_, files)| row.free(files).len() == 4);
    for (bishop, files) in ready {
        place(&mut row, bishop, &files)?;
    }
    place(&mut row, ("rook on the longer side", "R"), &sides[1])?;
    for (bishop, files) in waiting {
        place(&mut row, bishop, &files)?;
    }
    Ok(row.fill(hand, &["N", "N"]))
}

/// The first flip is the highest bit.
pub(super) fn coins<H: Hand>(hand: &mut H) -> Result<Row, H::Stop> {
    loop {
        let number = (0..10).try_fold(0, |number, _| {
            Ok(2 * number + hand.throw(Step { purpose: "coin", faces: Faces::Coin })?)
        })?;
        if number < 960 {
            return Ok(numbered(hand, number));
        }
        hand.show(format_args!("{number} is too high; flip all ten again"), &Row::EMPTY);
        hand.start_over()?;
    }
}
