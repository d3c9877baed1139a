//! The working that `--explain` prints.

use std::io::{self, Write};

use io_util::Answer;

use super::{Player, Winner, ACTIVE_HYPERPOWER, ACTIVE_SUPERPOWER, BONUS};

impl Answer for Winner {
    fn explain(&self, out: &mut dyn Write) -> io::Result<()> {
        for &player in &self.first_players {
            writeln!(out, "{player}: {}", working(player))?;
        }
        if self.count > self.first_players.len() {
            writeln!(out, "... and {} more", self.count - self.first_players.len())?;
        }
        writeln!(out, "\nThe winner is {self}, at place {} in the list.", self.place)?;
        let power = working(self.player);
        writeln!(out, "Its power is {power}, and no earlier player's is as great.")
    }
}

fn working(player: Player) -> String {
    let mut sum = format!("{} × {}", player.strength, player.ammunition);
    if player.superpower == ACTIVE_SUPERPOWER {
        sum = format!("{sum} + {BONUS}");
    }
    if player.hyperpower == ACTIVE_HYPERPOWER {
        sum = format!("({sum})²");
    }
    format!("{sum} = {}", player.power())
}
