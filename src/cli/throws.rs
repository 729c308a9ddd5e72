//! The throws of a draw: given on the command line, asked for, or simulated.

use std::collections::VecDeque;
use std::fmt;
use std::io::{BufRead, Read, Write};

use super::exit::WrongCall;
use crate::draw::{Hand, Row, Step};
use crate::seed::Random;
use crate::text::decode;

pub(super) enum Supply {
    Simulated(Box<Random>),
    Given(VecDeque<String>),
    Asked,
}

/// Takes throws from its supply, and keeps an account of what they did.
pub(super) struct Thrower {
    supply: Supply,
    throws: usize,
    /// The throws since the last line of the account.
    unshown: Vec<String>,
    pub account: Vec<String>,
}

impl Thrower {
    pub(super) fn new(supply: Supply) -> Thrower {
        Thrower { supply, throws: 0, unshown: Vec::new(), account: Vec::new() }
    }

    /// Refuses throws that were given and not needed.
    pub(super) fn finish(&self) -> Result<(), WrongCall> {
        match &self.supply {
            Supply::Given(left) if !left.is_empty() => Err(WrongCall(format!(
                "too many throws: the draw is complete after throw {}, and `{}` is left over",
                self.throws,
                itertools::join(left, ",")
            ))),
            _ => Ok(()),
        }
    }
}

fn ask(number: usize, step: Step<'_>) -> Result<usize, WrongCall> {
    loop {
        let _ = write!(std::io::stderr(), "Throw {number}, {step}: ");
        let mut line = Vec::new();
        if !matches!(std::io::stdin().lock().take(1000).read_until(b'\n', &mut line), Ok(1..)) {
            note!("");
            return Err(WrongCall(format!("the input ended before throw {number}, {step}")));
        }
        match step.read(decode(&line).trim()) {
            Ok(face) => return Ok(face),
            Err(why) => note!("{why}; try again"),
        }
    }
}

impl Hand for Thrower {
    type Stop = WrongCall;

    fn throw(&mut self, step: Step<'_>) -> Result<usize, WrongCall> {
        self.throws += 1;
        let number = self.throws;
        let face = match &mut self.supply {
            Supply::Simulated(random) => random.below(step.sides()),
            Supply::Asked => ask(number, step)?,
            Supply::Given(throws) => {
                let text = throws.pop_front().ok_or_else(|| {
                    WrongCall(format!("too few throws: the draw needs throw {number}, {step}"))
                })?;
                step.read(&text).map_err(|why| WrongCall(format!("throw {number}, {step}: {why}")))?
            }
        };
        self.unshown.push(step.name(face));
        Ok(face)
    }

    fn show(&mut self, what: fmt::Arguments<'_>, row: &Row) {
        let thrown =
            if self.unshown.is_empty() { String::new() } else { format!("{}: ", self.unshown.join(",")) };
        self.unshown.clear();
        let line = format!("{row} {thrown}{what}");
        match self.supply {
            Supply::Asked => note!("{line}"),
            _ => self.account.push(line),
        }
    }
}
