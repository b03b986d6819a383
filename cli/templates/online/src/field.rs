//! The server's room. It keeps where each player stood.

use std::collections::BTreeMap;

use patchlight::net::server::{Context, PlayerId, Record, Room, RoomResult, Stored, Ticket};
use patchlight::net::{Disconnect, EntityId, single_line};
use patchlight::prelude::{Duration, Result, Vec2, vec2};

use crate::game::{Choose, Ground, LONGEST_LINE, LOOKS, Line, Meadow, Order, Say, Walk, Walker, Wish};

/// The key of a player's record.
const PLACE: &str = "place";

pub struct Field {
    /// A crash loses no more walking than this.
    pub save_every: Duration,
    ground: Ground,
    places: BTreeMap<PlayerId, Record>,
    sheep: Vec<EntityId>,
    last_save: Duration,
}

impl Field {
    pub fn new() -> Result<Self> {
        Ok(Self {
            save_every: Duration::from_secs(10),
            ground: Ground::load()?,
            places: BTreeMap::new(),
            sheep: Vec::new(),
            last_save: Duration::ZERO,
        })
    }

    /// If the database fails, the server keeps the save and tries it again, also after the player has left.
    fn save(&mut self, cx: &mut Context<Meadow>, player: PlayerId) {
        if let Some((place, walker)) = self.places.get_mut(&player).zip(cx.avatar(player)) {
            place.set(walker);
            cx.save(place);
        }
    }
}

impl Room for Field {
    type Protocol = Meadow;

    fn open(&mut self, cx: &mut Context<Meadow>) -> RoomResult {
        let sheep = |index: u8| Walker {
            at: (vec2(-80.0, 90.0) * f32::from(index % 3 + 1)).into(),
            ..Walker::default()
        };
        self.sheep = (0..7).map(|index| cx.world.spawn(sheep(index))).collect();
        Ok(())
    }

    fn join(&mut self, cx: &mut Context<Meadow>, player: PlayerId) -> RoomResult {
        cx.load(player.account());
        cx.broadcast(Line { from: String::new(), text: format!("{} has come.", cx.name(player)) })?;
        Ok(())
    }

    fn stored(&mut self, cx: &mut Context<Meadow>, _: Ticket, event: Stored) -> RoomResult {
        match event {
            Stored::Loaded { account, records, .. } => {
                let Some(player) = cx.player(account) else { return Ok(()) };
                let place = records.into_iter().find(|record| record.key() == PLACE);
                let place = place.unwrap_or_else(|| Record::new(account, PLACE, &Walker::default()));
                let walker = Walker { name: cx.name(player).into(), ..place.get()? };
                cx.spawn_avatar(player, walker).and_then(|_| self.places.insert(player, place));
            }
            // Another server's late save has come between. The player is here now, so this server's place counts.
            Stored::Conflict { theirs: Some(theirs), .. } => {
                if let Some(player) = cx.player(theirs.account())
                    && let Some(place) = self.places.get_mut(&player)
                    && place.key() == theirs.key()
                {
                    *place = theirs;
                    self.save(cx, player);
                }
            }
            Stored::Failed { account, record: None, .. } => {
                cx.player(account)
                    .into_iter()
                    .for_each(|player| cx.kick(player, "your place cannot be read"));
            }
            _ => {}
        }
        Ok(())
    }

    fn leave(&mut self, cx: &mut Context<Meadow>, player: PlayerId, _: &Disconnect) -> RoomResult {
        self.save(cx, player);
        self.places.remove(&player);
        Ok(())
    }

    fn message(&mut self, cx: &mut Context<Meadow>, player: PlayerId, Order { wish }: Order) -> RoomResult {
        match wish {
            Wish::Say(Say { text }) => {
                // A client can send any text, such as a line break and then what looks like a notice.
                let text = single_line(&String::from_iter(text.chars().take(LONGEST_LINE)));
                if !text.is_empty() {
                    cx.broadcast(Line { from: cx.name(player).into(), text })?;
                }
            }
            Wish::Choose(Choose { look }) => {
                cx.avatar_mut(player).into_iter().for_each(|walker| walker.look = look.min(LOOKS.len() as u8))
            }
        }
        Ok(())
    }

    fn input(&mut self, cx: &mut Context<Meadow>, player: PlayerId, input: Walk) -> RoomResult {
        let seconds = cx.delta();
        cx.avatar_mut(player).into_iter().for_each(|walker| self.ground.walk(walker, &input, seconds));
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Meadow>) -> RoomResult {
        if cx.time() >= self.last_save + self.save_every {
            self.last_save = cx.time();
            Vec::from_iter(self.places.keys().copied()).into_iter().for_each(|player| self.save(cx, player));
        }
        let (seconds, time) = (cx.delta(), cx.time().as_secs_f32());
        for (&id, index) in self.sheep.iter().zip(1_u8..) {
            let turn = f32::from(index) + time * (0.1 + 0.04 * f32::from(index));
            let stroll = Walk { direction: Vec2::from_angle(turn).into() };
            cx.world
                .get_mut(id)
                .into_iter()
                .for_each(|sheep| self.ground.walk(sheep, &stroll, 0.25 * seconds));
        }
        Ok(())
    }
}
