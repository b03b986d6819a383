//! Which player has which device.

use std::sync::Arc;

use crate::press::Press;
use crate::{Button, Notice, PadId, Player};

#[derive(Clone, Debug, Default)]
pub(crate) struct Seating {
    seats: [Seat; Player::LIMIT],
    /// Whether pads wait to be joined with, or assigned.
    by_invitation: bool,
    /// Whether the keyboard belongs only to the seats that say so.
    keyboard_assigned: bool,
    invitations: Vec<(Button, Player)>,
}

#[derive(Clone, Debug, Default)]
struct Seat {
    pad: Option<PadId>,
    /// The pad that it waits for.
    lost: Option<(PadId, Arc<str>)>,
    /// Whether it got its pad just by that being plugged in.
    automatic: bool,
    keyboard: bool,
    /// The key that it joined by.
    key: Option<Button>,
}

impl Seating {
    fn first(&self, wanted: impl Fn(&Seat) -> bool) -> Option<Player> {
        Player::new(self.seats.iter().position(wanted)? + 1)
    }

    pub(super) fn is_present(&self, player: Player) -> bool {
        let seat = &self.seats[player.index()];
        seat.pad.is_some()
            || seat.lost.is_some()
            || seat.keyboard
            || player == Player::ONE && !self.keyboard_assigned
    }

    pub(crate) fn has_keyboard(&self, player: Player) -> bool {
        !self.keyboard_assigned || self.seats[player.index()].keyboard
    }

    pub(super) fn pad_of(&self, player: Player) -> Option<PadId> {
        self.seats[player.index()].pad
    }

    pub(super) fn player_of(&self, pad: PadId) -> Option<Player> {
        self.first(|seat| seat.pad == Some(pad))
    }

    pub(super) fn plug(&mut self, pad: PadId, name: &str) -> Option<Notice> {
        let same =
            self.first(|seat| seat.lost.as_ref().is_some_and(|lost| (lost.0, &*lost.1) == (pad, name)));
        let alike = self.first(|seat| seat.lost.as_ref().is_some_and(|lost| &*lost.1 == name));
        if let Some(player) = same.or(alike) {
            return self.seat(pad, player);
        }
        let player = self.first(|seat| seat.pad.is_none()).filter(|_| !self.by_invitation)?;
        self.seats[player.index()].automatic = true;
        self.seat(pad, player)
    }

    pub(super) fn unplug(&mut self, pad: PadId, name: Arc<str>) -> Option<Notice> {
        let player = self.player_of(pad)?;
        let seat = &mut self.seats[player.index()];
        (seat.pad, seat.lost) = (None, Some((pad, name)));
        Some(Notice::PlayerLostPad(player))
    }

    fn seat(&mut self, pad: PadId, player: Player) -> Option<Notice> {
        let seat = &mut self.seats[player.index()];
        match (seat.pad.replace(pad), seat.lost.take()) {
            (_, Some(_)) => Some(Notice::PlayerRegainedPad(player)),
            (None, None) if !seat.keyboard => Some(Notice::PlayerJoined(player)),
            _ => None,
        }
    }

    pub(super) fn assign_pad(&mut self, pad: PadId, player: Player) -> Option<Notice> {
        if let Some(holder) = self.player_of(pad).filter(|&holder| holder != player) {
            self.seats[holder.index()].pad = None;
        }
        self.seats[player.index()].automatic = false;
        self.seat(pad, player)
    }

    pub(super) fn assign_keyboard(&mut self, players: impl IntoIterator<Item = Player>) {
        self.keyboard_assigned = true;
        self.seats.iter_mut().for_each(|seat| seat.keyboard = false);
        players.into_iter().for_each(|player| self.seats[player.index()].keyboard = true);
    }

    pub(super) fn leave(&mut self, player: Player) {
        if !self.keyboard_assigned {
            let others = Player::first(Player::LIMIT).filter(|&other| self.is_present(other));
            self.assign_keyboard(others.collect::<Vec<_>>());
        }
        self.seats[player.index()] = Seat::default();
    }

    pub(super) fn allow_join(&mut self, button: Button, players: impl IntoIterator<Item = Player>) {
        (self.by_invitation, self.keyboard_assigned) = (true, true);
        for seat in self.seats.iter_mut().filter(|seat| seat.automatic) {
            *seat = Seat { keyboard: seat.keyboard, ..Seat::default() };
        }
        self.invitations.retain(|invitation| invitation.0 != button);
        self.invitations.extend(players.into_iter().map(|player| (button, player)));
    }

    pub(super) fn stop_joining(&mut self) {
        self.invitations.clear();
    }

    /// Seats a player, if this press is invited to. A player who has lost a pad may take another.
    pub(super) fn join(&mut self, press: &Press) -> Option<Notice> {
        let invited = self.invitations.iter().filter(|(button, _)| press.is(*button)).map(|row| row.1);
        let free = invited.clone().find(|&player| !self.is_present(player));
        if let Some(pad) = press.pad {
            let waiting = invited.clone().find(|player| self.seats[player.index()].lost.is_some());
            let player = waiting.or(free).filter(|_| self.player_of(pad).is_none())?;
            return self.seat(pad, player);
        }
        let key = Some(press.button());
        let player = free.filter(|_| self.first(|seat| seat.keyboard && seat.key == key).is_none())?;
        self.seats[player.index()] = Seat { keyboard: true, key, ..Seat::default() };
        Some(Notice::PlayerJoined(player))
    }
}
