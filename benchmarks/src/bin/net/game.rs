//! The schema of the tests' game, and a room in which players walk a square that wraps round.

use std::time::Duration;

use patchlight_net::server::{Context, PlayerId, Room, RoomResult};
use patchlight_net::{Protocol, State};

pub use self::generated::*;

#[allow(dead_code)]
mod generated {
    use patchlight_net::codec;
    include!("../../../../net/tests/net/game/generated.rs");
}

pub const VIEW_DISTANCE: f32 = 100.0;
/// With 1,000 players, each sees about 30 others.
const SIDE: f32 = 1020.0;

#[derive(Default)]
pub struct Crowd {
    /// When it began to keep the ticks' times, and those.
    timing: Option<(Duration, Vec<Duration>)>,
}

impl Protocol for Crowd {
    const VERSION: &str = "crowd";
    type ToServer = ToServer;
    type ToClient = ToClient;
    type Input = Walk;
    type State = Walker;
}

impl State for Walker {
    fn position(&self) -> Option<[f32; 2]> {
        Some([self.at.x, self.at.y])
    }
}

impl Room for Crowd {
    type Protocol = Self;

    /// The first `Say` starts the timing. The second gets its start, its end, the 99th percentile and the players.
    fn message(&mut self, cx: &mut Context<Self>, player: PlayerId, message: ToServer) -> RoomResult {
        match (message, self.timing.take()) {
            (ToServer::Echo(echo), timing) => {
                self.timing = timing;
                cx.send(player, echo)?;
            }
            (_, None) => self.timing = Some((cx.time(), Vec::new())),
            (_, Some((start, mut times))) => {
                times.sort();
                let [median, p99] = [50, 99].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
                let numbers = [start, cx.time(), median, p99].map(|time| time.as_micros().to_string());
                cx.send(
                    player,
                    Line {
                        from: String::new(),
                        text: format!("{} {}", numbers.join(" "), cx.players().len()),
                    },
                )?;
            }
        }
        Ok(())
    }

    fn input(&mut self, cx: &mut Context<Self>, player: PlayerId, Walk { step }: Walk) -> RoomResult {
        if let Some(Walker { at, .. }) = cx.avatar_mut(player) {
            *at = Point { x: (at.x + step.x).rem_euclid(SIDE), y: (at.y + step.y).rem_euclid(SIDE) };
        } else {
            let at = Point { x: SIDE * fastrand::f32(), y: SIDE * fastrand::f32() };
            cx.spawn_avatar(player, Walker { at, name: cx.name(player).into() });
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> RoomResult {
        self.timing.iter_mut().for_each(|(_, times)| times.push(cx.last_tick()));
        Ok(())
    }
}
