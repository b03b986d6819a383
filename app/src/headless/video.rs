//! A headless run as a video.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use crate::game_loop::GameLoop;
use crate::sound::TAPE_FORMAT;
use crate::{Launch, Result, Video};

pub(crate) struct VideoRecorder {
    video: Video,
    /// Whether the mixer's tape is wanted afterwards too.
    keeps_tape: bool,
    /// How many samples were on the tape after the last frame.
    taken: usize,
    /// Those in the last line of progress.
    seconds_shown: u64,
}

impl VideoRecorder {
    pub fn start(launch: &Launch, keeps_tape: bool) -> Result<Option<Self>> {
        let create = |path| {
            let silent = Video::create(path, launch.frame_rate.unwrap_or(60))?;
            TAPE_FORMAT
                .into_iter()
                .try_fold(silent, |video, (rate, channels)| video.with_sound(rate, channels))
        };
        let video = launch.record_video.as_ref().map(create).transpose()?;
        Ok(video.map(|video| Self { video, keeps_tape, taken: 0, seconds_shown: 0 }))
    }

    /// Adds the frame that has just ended at `now`.
    pub fn add_frame<Game>(&mut self, game_loop: &mut GameLoop<Game>, now: Duration) -> Result<()> {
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
        if std::mem::replace(&mut self.seconds_shown, now.as_secs()) != now.as_secs()
            && stderr().is_terminal()
        {
            let whole = game_loop.feed.replay_end().map(|end| format!(" of {}", end.as_secs()));
            eprint!("recording: {}{} s\r", self.seconds_shown, whole.unwrap_or_default());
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
