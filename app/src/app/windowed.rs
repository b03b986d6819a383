//! The loop in a real window.

use std::time::Duration;

use super::App;
use super::start::{finish, open_feed};
use crate::clock::WallClock;
use crate::game_loop::{GameLoop, Mark};
use crate::input::{Event, EventKind};
use crate::platform::{self, Session, SystemWindow};
use crate::render::Renderer;
use crate::render::glam::Vec2;
use crate::sound::Mixer;
use crate::window::Wish;
use crate::{Launch, Result, Tasks, Window};

struct Windowed<Game: 'static> {
    game_loop: GameLoop<Game>,
    launch: Launch,
    wall: WallClock,
    frames_left: u64,
    /// The size that the real window was last asked to have for a replay.
    replayed_size: Vec2,
    /// The events that wait for a replay's end.
    held_back: Vec<Event>,
    was_replaying: bool,
}

impl<Game> App<Game> {
    pub(super) fn run_windowed(self, launch: &Launch) -> Result<Game> {
        self.check()?;
        let (title, settings, launch) = (self.title.clone(), self.config.window.clone(), launch.clone());
        platform::run(&title, &settings, |system, renderer| self.start_windowed(launch, system, renderer))
    }

    fn start_windowed(
        mut self,
        launch: Launch,
        system: &SystemWindow,
        renderer: Renderer,
    ) -> Result<Windowed<Game>> {
        let (feed, patch) = (open_feed(&launch)?, std::mem::take(&mut self.patch));
        let mixer = match launch.record_audio {
            Some(_) => Mixer::detached(patch, true)?,
            None => Mixer::open(patch, &self.config)?,
        };
        let mut window = Window::new(system.shape(), &self.config.window);
        window.set_frame_cap(launch.frame_rate.or(window.frame_cap()));
        window.clipboard = system.clipboard();
        if launch.replay.is_some() {
            self.tasks.get_or_insert_with(Tasks::inline);
        }
        Ok(Windowed {
            wall: WallClock::new(self.config.timing.catch_up),
            game_loop: self.start(feed, window, mixer, renderer)?,
            frames_left: launch.frames.map_or(u64::MAX, u64::from),
            launch,
            replayed_size: system.shape().logical_size(),
            held_back: Vec::new(),
            was_replaying: false,
        })
    }
}

impl<Game> Session for Windowed<Game> {
    type Game = Game;

    fn is_running(&self) -> bool {
        self.frames_left > 0 && self.game_loop.is_running()
    }

    fn window(&self) -> &Window {
        &self.game_loop.shared.window
    }

    fn obey(&mut self, system: &mut SystemWindow) {
        let GameLoop { shared, feed, renderer, .. } = &mut self.game_loop;
        system.obey(&mut shared.window, &mut shared.devices, renderer);
        if feed.is_replaying_a_recording()
            && std::mem::replace(&mut self.replayed_size, shared.window.size()) != shared.window.size()
        {
            system.grant(&Wish::Size(self.replayed_size.round().as_uvec2()));
        }
    }

    fn frame(&mut self, system: &mut SystemWindow, now: Duration) -> Result<()> {
        let Self { game_loop, wall, held_back, was_replaying, .. } = self;
        let GameLoop { shared, feed, .. } = game_loop;
        let (end, screen) = (wall.advance(now), system.shape());
        let start = wall.date(Duration::ZERO);

        if screen != shared.window.shape && !feed.is_replaying_a_recording() {
            feed.send(Mark::Window(screen).at(start));
        }
        if std::mem::replace(was_replaying, feed.is_replaying()) && !feed.is_replaying() {
            // What the replay left down is let go, and the player's own pads and layout take over.
            feed.send(Event::blur(start));
            shared.devices.pads().iter().for_each(|pad| feed.send(Event::pad_disconnected(start, pad.id())));
            held_back.drain(..).for_each(|event: Event| feed.send(event.at(start)));
        }
        for event in system.events.drain(..) {
            if !feed.is_replaying() || event.as_mark().is_some() {
                feed.send(event.clone().at(wall.date(event.time())));
            } else if describes_devices(&event) {
                held_back.push(event);
            }
        }
        self.frames_left -= 1;
        game_loop.frame(end, Some(screen))
    }

    fn finish(self) -> Result<Game> {
        finish(self.game_loop, &self.launch)
    }
}

fn describes_devices(event: &Event) -> bool {
    matches!(
        event.kind(),
        EventKind::Layout { .. } | EventKind::PadConnected { .. } | EventKind::PadDisconnected { .. }
    )
}
