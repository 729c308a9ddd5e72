//! The methods that use dice or coins.

use itertools::Itertools;

use super::squares::{DARK, LIGHT, Squares, file_name};
use super::throw::{Faces, Step, Thrower};
use crate::start::BackRank;

const LAST_THREE: [&str; 3] = ["R", "K", "R"];

/// One of `0..usable`, from a die with `sides` faces.
fn roll<T: Thrower>(
    thrower: &mut T,
    squares: &Squares,
    purpose: &str,
    sides: usize,
    usable: usize,
) -> Result<usize, T::Stop> {
    loop {
        match thrower.throw(Step { purpose, faces: Faces::Die { sides, usable } })? {
            face if face < usable => return Ok(face),
            _ => thrower.show(format_args!("too high for the {purpose}; throw again"), squares),
        }
    }
}

fn put(
    thrower: &mut impl Thrower,
    squares: &mut Squares,
    (name, piece): (&str, &'static str),
    file: usize,
) {
    squares.0[file] = piece;
    thrower.show(format_args!("{name} on {}", file_name(file)), squares);
}

fn numbered(thrower: &mut impl Thrower, number: usize) -> Squares {
    let letters = BackRank::from_number(number as u16)
        .roles()
        .map(|role| ["P", "N", "B", "R", "Q", "K"][role as usize - 1]);
    thrower.show(format_args!("start number {number}"), &Squares(letters));
    Squares(letters)
}

pub(super) fn random<T: Thrower>(thrower: &mut T) -> Result<Squares, T::Stop> {
    roll(thrower, &Squares::EMPTY, "start", 960, 960).map(|number| numbered(thrower, number))
}

/// With `one_die`, that die stands in for all five.
pub(super) fn five_dice<T: Thrower>(
    thrower: &mut T,
    one_die: Option<usize>,
) -> Result<Squares, T::Stop> {
    let mut squares = Squares::EMPTY;
    let any = [0, 1, 2, 3, 4, 5, 6, 7];
    for (piece, files) in [
        (("dark bishop", "B"), &DARK[..]),
        (("light bishop", "B"), &LIGHT),
        (("queen", "Q"), &any),
        (("first knight", "N"), &any),
        (("second knight", "N"), &any),
    ] {
        let open = squares.free(files.iter().copied());
        let face = roll(thrower, &squares, piece.0, one_die.unwrap_or(open.len()), open.len())?;
        put(thrower, &mut squares, piece, open[face]);
    }
    Ok(thrower.fill(squares, &LAST_THREE))
}

/// The faces follow the Chess960 numbering.
pub(super) fn three_dice<T: Thrower>(thrower: &mut T) -> Result<Squares, T::Stop> {
    let mut squares = Squares::EMPTY;
    let bishops = roll(thrower, &squares, "bishops", 16, 16)?;
    put(thrower, &mut squares, ("light bishop", "B"), LIGHT[bishops % 4]);
    put(thrower, &mut squares, ("dark bishop", "B"), DARK[bishops / 4]);
    let queen = squares.free(0..8)[roll(thrower, &squares, "queen", 6, 6)?];
    put(thrower, &mut squares, ("queen", "Q"), queen);
    let pairs = squares.free(0..8).into_iter().combinations(2).collect_vec();
    for &file in &pairs[roll(thrower, &squares, "knights", 10, 10)?] {
        put(thrower, &mut squares, ("knight", "N"), file);
    }
    Ok(thrower.fill(squares, &LAST_THREE))
}

pub(super) fn one_die<T: Thrower>(thrower: &mut T) -> Result<Squares, T::Stop> {
    // The six faces are shared evenly among the open squares.
    let mut place = |squares: &mut Squares, piece: (&str, &'static str), files: &[usize]| {
        let open = squares.free(files.iter().copied());
        let file = open[if open.len() == 1 {
            0
        } else {
            roll(thrower, squares, piece.0, 6, 6)? * open.len() / 6
        }];
        put(thrower, squares, piece, file);
        Ok(file)
    };
    let mut squares = Squares::EMPTY;
    let king = place(&mut squares, ("king", "K"), &[1, 2, 3, 4, 5, 6])?;
    let mut sides = [(0..king).collect_vec(), (king + 1..8).collect_vec()];
    sides.sort_by_key(Vec::len);
    place(&mut squares, ("rook on the shorter side", "R"), &sides[0])?;
    place(&mut squares, ("queen", "Q"), &(0..8).collect_vec())?;
    // Four squares cannot share six faces, so such a bishop waits until the rook has taken one.
    let bishops = [(("dark bishop", "B"), DARK), (("light bishop", "B"), LIGHT)];
    let (waiting, ready): (Vec<_>, Vec<_>) =
        bishops.into_iter().partition(|&(_, files)| squares.free(files).len() == 4);
    for (bishop, files) in ready {
        place(&mut squares, bishop, &files)?;
    }
    place(&mut squares, ("rook on the longer side", "R"), &sides[1])?;
    for (bishop, files) in waiting {
        place(&mut squares, bishop, &files)?;
    }
    Ok(thrower.fill(squares, &["N", "N"]))
}

/// The first flip is the highest bit.
pub(super) fn coins<T: Thrower>(thrower: &mut T) -> Result<Squares, T::Stop> {
    loop {
        let number = (0..10).try_fold(0, |number, _| {
            Ok(2 * number + thrower.throw(Step { purpose: "coin", faces: Faces::Coin })?)
        })?;
        if number < 960 {
            return Ok(numbered(thrower, number));
        }
        thrower.show(format_args!("{number} is too high; flip all ten again"), &Squares::EMPTY);
        thrower.start_over()?;
    }
}
