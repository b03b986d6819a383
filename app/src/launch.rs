use std::ffi::OsString;
use std::path::PathBuf;

use crate::{Error, Result};

/// How a game is run. [`App::run`](crate::App::run) reads it from the command line.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Launch {
    /// `--headless`: with no window and no sound device, and as fast as it goes.
    pub headless: bool,
    /// `--frames N`: stops after this many. A headless run otherwise stops with its replay, or else after a second.
    pub frames: Option<u32>,
    /// `--frame-rate N`: the exact rate of a headless run, in place of 60, or the cap of a window.
    pub frame_rate: Option<u32>,
    /// `--screenshot FILE`: saves the last frame as a PNG.
    pub screenshot: Option<PathBuf>,
    /// `--record-audio FILE`: saves the sound as a WAV, in place of playing it.
    pub record_audio: Option<PathBuf>,
    /// `--record-video FILE`: saves picture and sound as a [video](crate::Video). The run is then headless.
    pub record_video: Option<PathBuf>,
    /// `--replay FILE`: takes the input from a trace, and from the player again when that ends.
    pub replay: Option<PathBuf>,
    /// `--record FILE`: writes the input to a trace, as it comes.
    pub record: Option<PathBuf>,
}

impl Launch {
    /// The flags, for a game's own help.
    pub const HELP: &str = "  --headless           run with no window and no sound device
  --frames N           stop after N frames
  --frame-rate N       frames a second: exact when headless (60), else the most
  --screenshot FILE    save the last frame as a PNG
  --record-audio FILE  save the sound as a WAV, in place of playing it
  --record-video FILE  save picture and sound as .mp4, .webm or .mkv, with no window
  --replay FILE        take the input from a trace
  --record FILE        write the input to a trace";

    /// A window, and nothing more.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the flags, as `--frames 9` or `--frames=9`. All other arguments, and all after `--`, are the game's own.
    pub fn from_args(arguments: impl IntoIterator<Item: Into<OsString>>) -> Result<Self> {
        let (mut launch, mut arguments) = (Self::new(), arguments.into_iter().map(Into::into).peekable());
        while let Some(argument) = arguments.next().filter(|argument: &OsString| argument != "--") {
            let argument = argument.to_string_lossy();
            let (flag, joined) =
                argument.split_once('=').map_or((&*argument, None), |(flag, value)| (flag, Some(value)));
            let mut value = |what: &str| {
                let next = || arguments.next_if(|next| !next.to_string_lossy().starts_with("--"));
                let value = joined.map(OsString::from).or_else(next).filter(|value| !value.is_empty());
                value.ok_or_else(|| Error::Invalid(format!("`{flag}` needs {what}")))
            };
            let count = |text: OsString| {
                let count = text.to_str().and_then(|text| text.parse().ok()).filter(|&count| count > 0);
                count.ok_or_else(|| {
                    Error::Invalid(format!("`{flag}` needs a whole number above 0, not {text:?}"))
                })
            };
            match flag {
                "--headless" if joined.is_some() => {
                    return Err(Error::Invalid("`--headless` takes no value".into()));
                }
                "--headless" => launch.headless = true,
                "--frames" => launch.frames = Some(count(value("a number")?)?),
                "--frame-rate" => launch.frame_rate = Some(count(value("a number")?)?),
                "--screenshot" => launch.screenshot = Some(value("a file")?.into()),
                "--record-audio" => launch.record_audio = Some(value("a file")?.into()),
                "--record-video" => launch.record_video = Some(value("a file")?.into()),
                "--replay" => launch.replay = Some(value("a file")?.into()),
                "--record" => launch.record = Some(value("a file")?.into()),
                _ => {}
            }
        }
        Ok(launch)
    }
}
