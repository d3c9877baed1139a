//! The working that `--explain` prints.

use std::io::{self, Write};

use io_util::Answer;

use crate::{Winner, ACTIVE_HYPERPOWER, ACTIVE_SUPERPOWER, BONUS};

impl Answer for Winner {
    fn explain(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { player, place } = self;
        let mut sum = format!("{} × {}", player.strength, player.ammunition);
        if player.superpower == ACTIVE_SUPERPOWER {
            sum = format!("{sum} + {BONUS}");
        }
        if player.hyperpower == ACTIVE_HYPERPOWER {
            sum = format!("({sum})²");
        }
        writeln!(out, "The winner is {self}, at place {place} in the list.")?;
        writeln!(
            out,
            "Its power is {sum} = {}, and no earlier player's is as great.",
            player.power()
        )
    }
}
