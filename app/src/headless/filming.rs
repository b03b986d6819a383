//! A headless run as a video.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use crate::game_loop::GameLoop;
use crate::sound::TAPE_FORMAT;
use crate::{Launch, Result, Video};

pub(crate) struct Filming {
    video: Video,
    /// Whether the mixer's tape is wanted afterwards too.
    keeps_tape: bool,
    /// How many samples were on the tape after the last frame.
    taken: usize,
    /// How many seconds it has said that it has.
    told: u64,
}

impl Filming {
    pub fn start(launch: &Launch, keeps_tape: bool) -> Result<Option<Self>> {
        let create = |path| Video::create(path, launch.frame_rate.unwrap_or(60), TAPE_FORMAT);
        let video = launch.record_video.as_ref().map(create).transpose()?;
        Ok(video.map(|video| Self { video, keeps_tape, taken: 0, told: 0 }))
    }

    /// Adds the frame that has just ended at `now`.
    pub fn shoot<Game>(&mut self, game_loop: &mut GameLoop<Game>, now: Duration) -> Result<()> {
        // A game that ends in its first frame has drawn none.
        if game_loop.renderer.plan().is_none() {
            return Ok(());
        }
        let tape = &mut game_loop.shared.mixer.tape;
        self.video.push(&game_loop.renderer.screenshot()?, tape.get(self.taken..).unwrap_or_default())?;
        if !self.keeps_tape {
            tape.clear();
        }
        self.taken = tape.len();
        if std::mem::replace(&mut self.told, now.as_secs()) != now.as_secs() && stderr().is_terminal() {
            let whole = game_loop.feed.replay_end().map(|end| format!(" of {}", end.as_secs()));
            eprint!("recording: {}{} s\r", self.told, whole.unwrap_or_default());
        }
        Ok(())
    }

    /// Says that the tape has been emptied.
    #[cfg(feature = "audio")]
    pub fn rewind(&mut self) {
        self.taken = 0;
    }

    pub fn finish(self) -> Result<()> {
        self.video.finish()
    }
}
