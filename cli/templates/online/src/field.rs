//! The server's room. It keeps where each player stood.

use std::collections::BTreeMap;

use patchlight::net::server::{Context, PlayerId, Record, Room, RoomResult, Stored, Ticket};
use patchlight::net::{Disconnect, EntityId};
use patchlight::prelude::{Duration, Result, Vec2, vec2};

use crate::game::{Choose, Ground, LONGEST_LINE, LOOKS, Line, Meadow, Order, Say, Walk, Walker, Wish};

/// A crash loses no more walking than this.
const SAVE_EVERY: Duration = Duration::from_secs(10);

pub struct Field {
    ground: Ground,
    places: BTreeMap<PlayerId, Record>,
    sheep: Vec<EntityId>,
    next_save: Duration,
}

impl Field {
    pub fn new() -> Result<Self> {
        Ok(Self {
            ground: Ground::load()?,
            places: BTreeMap::new(),
            sheep: Vec::new(),
            next_save: SAVE_EVERY,
        })
    }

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
            Stored::Loaded { account, mut records, .. } => {
                let Some(player) = cx.player(account) else { return Ok(()) };
                let place =
                    records.pop().unwrap_or_else(|| Record::new(account, "place", &Walker::default()));
                let walker = Walker { name: cx.name(player).into(), ..place.get()? };
                cx.spawn_avatar(player, walker).and_then(|_| self.places.insert(player, place));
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
            Wish::Say(Say { text }) => cx.broadcast(Line {
                from: cx.name(player).into(),
                text: text.chars().take(LONGEST_LINE).collect(),
            })?,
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
        if cx.time() >= self.next_save {
            self.next_save = cx.time() + SAVE_EVERY;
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
