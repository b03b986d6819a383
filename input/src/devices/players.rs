//! What a game can ask and say about its players.

use super::Devices;
use crate::{Button, PadId, Player};

impl Devices {
    /// The players who have a pad, are waiting for theirs to return, or have the keyboard, in order.
    ///
    /// Until the game says otherwise, player 1 is always there, each pad that is plugged in goes to the first player
    /// with none, and every player's bindings hear the keyboard.
    pub fn players(&self) -> impl Iterator<Item = Player> {
        Player::first(Player::LIMIT).filter(|&player| self.seating.is_present(player))
    }

    /// A player's pad, while it is plugged in.
    pub fn pad_of(&self, player: Player) -> Option<PadId> {
        self.seating.pad_of(player)
    }

    /// Whose pad this is.
    pub fn player_of(&self, pad: PadId) -> Option<Player> {
        self.seating.player_of(pad)
    }

    /// Gives a pad that is plugged in to a player, in place of any other, and takes it from whoever had it.
    pub fn assign_pad(&mut self, pad: PadId, player: Player) {
        if self.pad_index(pad).is_some() {
            self.notices.extend(self.seating.assign_pad(pad, player));
        }
    }

    /// Gives the keyboard and the mouse to these players, and to no others.
    pub fn assign_keyboard(&mut self, players: impl IntoIterator<Item = Player>) {
        self.seating.assign_keyboard(players);
    }

    /// Takes a player's pad and keyboard away, and frees the place.
    pub fn leave(&mut self, player: Player) {
        self.seating.leave(player);
    }

    /// Lets the first of `players` who has no device join by pressing `button`. That press fires nothing.
    ///
    /// A pad's button joins with that pad, if it is nobody's. A key joins one player, with a share of the keyboard.
    /// From the first call on, devices go only to those who join or are assigned them.
    ///
    /// ```
    /// # use patchlight_input::{Button, Devices, Player};
    /// # let mut devices = Devices::new();
    /// devices.allow_join(Button::PAD_SOUTH, Player::first(4));
    /// devices.allow_join(Button::SPACE, [Player::ONE]);
    /// devices.allow_join(Button::ENTER, [Player::TWO]);
    /// ```
    pub fn allow_join(&mut self, button: Button, players: impl IntoIterator<Item = Player>) {
        self.seating.allow_join(button, players);
    }

    /// Lets nobody else join. A pad that was unplugged still returns to its player.
    pub fn stop_joining(&mut self) {
        self.seating.stop_joining();
    }
}
