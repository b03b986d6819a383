//! The loop in a real window.

use std::time::Duration;

use super::App;
use super::start::{finish, open_feed};
use crate::clock::WallClock;
use crate::game_loop::{GameLoop, Mark};
use crate::input::{Event, EventKind};
use crate::sound::Mixer;
use crate::window::{Desktop, Wish};
use crate::{Launch, Result, Tasks, Window};

impl<Game> App<Game> {
    pub(super) fn run_windowed(mut self, launch: &Launch) -> Result<Game> {
        self.check()?;
        let mut desktop = Desktop::open(&self.title, &self.config.window)?;
        let (feed, patch) = (open_feed(launch)?, std::mem::take(&mut self.patch));
        let mixer = match launch.record_audio {
            Some(_) => Mixer::detached(patch, true)?,
            None => Mixer::open(patch, &self.config)?,
        };
        let mut window = Window::new(desktop.shape(), &self.config.window);
        window.set_frame_cap(launch.frame_rate.or(window.frame_cap()));
        desktop.lend_clipboard(&mut window);
        if launch.replay.is_some() {
            self.tasks.get_or_insert_with(Tasks::inline);
        }

        let wall = WallClock::new(self.config.timing.catch_up);
        let mut game_loop = self.start(feed, window, mixer, desktop.renderer()?)?;
        let outcome = run(&mut game_loop, &mut desktop, wall, launch.frames.map_or(u64::MAX, u64::from));
        let finished = finish(game_loop, launch);
        outcome.and(finished)
    }
}

fn run<Game>(
    game_loop: &mut GameLoop<Game>,
    desktop: &mut Desktop,
    mut wall: WallClock,
    frames: u64,
) -> Result<()> {
    // The size that the real window was last asked to have for a replay, and the events that wait for its end.
    let (mut replayed_size, mut held_back) = (desktop.shape().logical_size(), Vec::new());
    let mut was_replaying = false;
    desktop.start_clock();
    for _ in 0..frames {
        if !game_loop.is_running() {
            break;
        }
        let GameLoop { shared, feed, renderer, .. } = game_loop;
        desktop.obey(&mut shared.window, &mut shared.devices, renderer);
        if feed.is_replaying_a_recording()
            && std::mem::replace(&mut replayed_size, shared.window.size()) != shared.window.size()
        {
            desktop.grant(&Wish::Size(replayed_size.round().as_uvec2()));
        }
        let now = desktop.await_frame(&shared.window);
        let (end, screen) = (wall.advance(now), desktop.shape());
        let start = wall.date(Duration::ZERO);

        if screen != shared.window.shape && !feed.is_replaying_a_recording() {
            feed.send(Mark::Window(screen).at(start));
        }
        if std::mem::replace(&mut was_replaying, feed.is_replaying()) && !feed.is_replaying() {
            // What the replay left down is let go, and the player's own pads and layout take over.
            feed.send(Event::blur(start));
            shared.devices.pads().iter().for_each(|pad| feed.send(Event::pad_disconnected(start, pad.id())));
            held_back.drain(..).for_each(|event: Event| feed.send(event.at(start)));
        }
        for event in desktop.events.drain(..) {
            if !feed.is_replaying() || event.as_mark().is_some() {
                feed.send(event.clone().at(wall.date(event.time())));
            } else if describes_devices(&event) {
                held_back.push(event);
            }
        }
        game_loop.frame(end, Some(screen))?;
    }
    Ok(())
}

fn describes_devices(event: &Event) -> bool {
    matches!(
        event.kind(),
        EventKind::Layout { .. } | EventKind::PadConnected { .. } | EventKind::PadDisconnected { .. }
    )
}
