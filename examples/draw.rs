//! Draws a start by dice, and seven rounds by a beacon that players can check.

use fractal960::draw::{self, Method, Throws};
use fractal960::{Castling, Set};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for method in [Method::FiveDice, Method::OneDie] {
        let (least, most) = draw::audit(method).extremes();
        println!("{method} gives each start a chance from {least} to {most}");
    }
    let drawn = draw::by_method(Method::FiveDice, 1, Throws::Simulated(None))?;
    println!("{}\n", drawn.account.join("\n"));

    let pool = Set::Antisym.starts();
    println!("Publish beforehand: {}", draw::commitment(&pool, Castling::Xfen));
    for (start, round) in
        draw::by_beacon(&pool, 7, "4 11 19 23 38 42", Castling::Xfen)?.iter().zip(1..)
    {
        println!("Round {round}: {start}");
    }
    Ok(())
}
