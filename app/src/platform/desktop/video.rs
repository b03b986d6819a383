//! Video files, through the user's `ffmpeg`.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::render::Picture;
use crate::{Result, files};

/// What `ffmpeg` is told for one kind of file.
#[derive(Debug)]
struct Container {
    ending: &'static str,
    picture: &'static str,
    sound: &'static str,
}

const H264: &str = "-c:v libx264 -crf 17 -preset fast";

const CONTAINERS: [Container; 3] = [
    Container { ending: "mp4", picture: H264, sound: "-c:a aac -b:a 256k -movflags +faststart" },
    Container {
        ending: "webm",
        picture: "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1",
        // Not Opus, whose lead-in `ffmpeg` before version 6 dates wrongly, so that the sound plays 7 ms early.
        sound: "-c:a libvorbis -q:a 8 -ar 48000 -avoid_negative_ts disabled",
    },
    Container { ending: "mkv", picture: H264, sound: "-c:a pcm_f32le" },
];

/// Players need even sides for 4:2:0, and show other colours unless the file names its matrix.
const COLOR: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd+area,format=yuv420p \
                     -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

/// A video file that is being written, by the `ffmpeg` on the user's path.
///
/// The file's ending chooses the kind: `.mp4` (H.264 and AAC), `.webm` (VP9 and Vorbis) or `.mkv` (H.264, and the very
/// samples). Nothing is at the path until [`finish`](Self::finish) has succeeded.
///
/// ```no_run
/// # use patchlight::{Video, prelude::*};
/// # let (mut frame, mut renderer) = (Frame::new(), patchlight::render::Renderer::headless(640, 360)?);
/// let (mut soundtrack, mut engine) = patchlight::show::Soundtrack::detached(&mut frame, 48_000)?;
/// let mut video = Video::create("clip.mp4", 60)?.with_sound(48_000, 2)?;
/// engine.set_channels(2);
/// renderer.set_background(Color::BLACK);
/// for index in 0..600 {
///     let sound = engine.render(800);
///     soundtrack.follow(&mut frame)?;
///     renderer.draw(&mut frame, index as f32 / 60.0)?;
///     video.push(&renderer.screenshot()?, &sound)?;
/// }
/// video.finish()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Video {
    path: PathBuf,
    container: &'static Container,
    frame_rate: u32,
    /// It starts with the first picture, whose size it then has.
    encoder: Option<(Child, [u32; 2])>,
    frames: u64,
    sound: Option<Track>,
    /// Locked while the scratch folder is in use. It comes first, since Windows deletes no open file.
    _lock: File,
    scratch: TempDir,
}

/// The sound waits in a file, since one pipe cannot carry both.
#[derive(Debug)]
struct Track {
    file: BufWriter<File>,
    rate: u32,
    channels: usize,
    samples: u64,
}

impl Video {
    /// Whether a path ends as a video's does.
    pub fn is_video_path(path: impl AsRef<Path>) -> bool {
        container(path.as_ref()).is_some()
    }

    /// A silent video with this many frames a second. It checks the path, and that there is an `ffmpeg`.
    pub fn create(path: impl AsRef<Path>, frame_rate: u32) -> Result<Self> {
        let path = path.as_ref();
        let refuse = |why: &str| files::Error::in_file(path, why);
        let container = container(path).ok_or_else(|| refuse("a video ends in .mp4, .webm or .mkv"))?;
        if frame_rate == 0 {
            return Err(refuse("a video has at least one frame a second").into());
        }
        // A long render should not learn this at its end.
        if path.is_dir() || path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
            return Err(refuse("cannot write it: it is a folder, or its folder is missing").into());
        }
        if let Err(why) = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output() {
            return Err(refuse(&format!(
                "a video needs the program `ffmpeg` on the path, which did not start: {why}"
            ))
            .into());
        }
        let (scratch, _lock) = scratch_folder().map_err(unwritable(path))?;
        Ok(Self {
            path: path.into(),
            container,
            frame_rate,
            encoder: None,
            frames: 0,
            sound: None,
            _lock,
            scratch,
        })
    }

    /// Gives it mono or stereo sound, with this many samples a second.
    pub fn with_sound(mut self, rate: u32, channels: usize) -> Result<Self> {
        if rate == 0 || !(1..=2).contains(&channels) {
            let why =
                format!("a video's sound has a rate, and 1 or 2 channels, not {rate} Hz and {channels}");
            return Err(files::Error::in_file(&self.path, why).into());
        }
        let file = File::create(self.scratch.path().join("sound")).map_err(unwritable(&self.path))?;
        self.sound = Some(Track { file: BufWriter::new(file), rate, channels, samples: 0 });
        Ok(self)
    }

    /// Adds a frame, and the interleaved samples that sound during it.
    ///
    /// A video is opaque, so draw on a background. A picture of another size than the first is fitted into that.
    pub fn push(&mut self, picture: &Picture, sound: &[f32]) -> Result<()> {
        self.frames += 1;
        if let Some(Track { file, rate, channels, samples }) = &mut self.sound {
            *samples += (sound.len() / *channels) as u64;
            let lead = *samples as f64 * f64::from(self.frame_rate) / f64::from(*rate) - self.frames as f64;
            if lead.abs() > 1.0 || !sound.len().is_multiple_of(*channels) {
                let why = format!(
                    "its sound is out of step: {samples} samples of {channels} channels at {rate} Hz, after {} frames",
                    self.frames
                );
                return Err(files::Error::in_file(&self.path, why).into());
            }
            let mut bytes = sound.iter().map(|sample| sample.to_le_bytes());
            bytes.try_for_each(|bytes| file.write_all(&bytes)).map_err(unwritable(&self.path))?;
        }
        if self.encoder.is_none() {
            let size = [picture.width(), picture.height()];
            self.encoder = Some((self.start_encoder(size).map_err(unwritable(&self.path))?, size));
        }
        let Some((Child { stdin: Some(pipe), .. }, size)) = &mut self.encoder else {
            return Err(self.failure());
        };
        match pipe.write_all(&fitted(picture, *size)) {
            Ok(()) => Ok(()),
            // The pipe breaks when `ffmpeg` gives up, and its own words say why.
            Err(_) => self.end_encoder().and_then(|()| Err(self.failure())),
        }
    }

    /// Completes the file, and puts it in the place of any that was there.
    pub fn finish(mut self) -> Result<()> {
        if self.encoder.is_none() {
            return Err(files::Error::in_file(&self.path, "a video needs at least one frame").into());
        }
        self.end_encoder()?;
        let whole = format!("whole.{}", self.container.ending);
        let mut options = format!("-i {}", self.silent_file());
        if let Some(Track { file, rate, channels, .. }) = &mut self.sound {
            file.flush().map_err(unwritable(&self.path))?;
            options += &format!(" -f f32le -ar {rate} -ac {channels} -i sound");
        }
        let joined = self.ffmpeg(&format!("{options} -c:v copy {} {whole}", self.container.sound));
        if !joined
            .and_then(|mut joined| joined.stdin(Stdio::null()).status())
            .map_err(unwritable(&self.path))?
            .success()
        {
            return Err(self.failure());
        }
        let whole = self.scratch.path().join(whole);
        Ok(files::save(&self.path, |file| io::copy(&mut File::open(whole)?, file).map(drop))?)
    }

    fn silent_file(&self) -> String {
        format!("silent.{}", self.container.ending)
    }

    fn start_encoder(&self, [width, height]: [u32; 2]) -> io::Result<Child> {
        let input = format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -r {} -i -", self.frame_rate);
        let options = format!("{input} {COLOR} {} {}", self.container.picture, self.silent_file());
        self.ffmpeg(&options)?.stdin(Stdio::piped()).spawn()
    }

    fn end_encoder(&mut self) -> Result<()> {
        // Waiting closes the pipe first.
        match self.encoder.as_mut().map(|(encoder, _)| encoder.wait()) {
            Some(Ok(status)) if status.success() => Ok(()),
            _ => Err(self.failure()),
        }
    }

    /// It runs in the scratch folder, so no name of the user's can be taken for an option or an address.
    fn ffmpeg(&self, options: &str) -> io::Result<Command> {
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error", "-y"]).args(options.split_whitespace()).current_dir(self.scratch.path());
        command.stdout(Stdio::null()).stderr(File::create(self.scratch.path().join("log"))?);
        Ok(command)
    }

    fn failure(&self) -> crate::Error {
        let log = fs::read(self.scratch.path().join("log")).unwrap_or_default();
        let why = format!("`ffmpeg` could not write it: {}", String::from_utf8_lossy(&log).trim());
        files::Error::in_file(&self.path, why).into()
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        if let Some((encoder, _)) = &mut self.encoder {
            // Either fails only if it has ended already.
            encoder.kill().ok();
            encoder.wait().ok();
        }
    }
}

/// A new folder, and its lock. Those that killed processes have left behind, which nothing has locked, are deleted.
fn scratch_folder() -> io::Result<(TempDir, File)> {
    const PREFIX: &str = "patchlight-video-";
    for old in fs::read_dir(std::env::temp_dir())?.flatten() {
        let is_ours = old.file_name().to_string_lossy().starts_with(PREFIX);
        if is_ours && File::open(old.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_ok()) {
            // Another user's stays.
            fs::remove_dir_all(old.path()).ok();
        }
    }
    let scratch = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
    // It gets its name only once it is locked, or another process might take the folder for an old one.
    let lock = File::create(scratch.path().join("new lock"))?;
    lock.lock()?;
    fs::rename(scratch.path().join("new lock"), scratch.path().join("lock"))?;
    Ok((scratch, lock))
}

fn container(path: &Path) -> Option<&'static Container> {
    CONTAINERS
        .iter()
        .find(|container| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(container.ending)))
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> files::Error {
    move |why| files::Error::in_file(path, format!("cannot write it: {why}"))
}

/// A picture's pixels at another size, with its shape kept and black bars beside it.
fn fitted(picture: &Picture, [width, height]: [u32; 2]) -> Cow<'_, [u8]> {
    if [picture.width(), picture.height()] == [width, height] {
        return picture.rgba().into();
    }
    let step = (picture.width() as f32 / width as f32).max(picture.height() as f32 / height as f32);
    let source = |at: u32, side: u32, own: u32| {
        let place = (at as f32 + 0.5 - side as f32 / 2.0) * step + own as f32 / 2.0;
        (place >= 0.0).then_some(place as u32)
    };
    let pixel =
        |x, y| picture.pixel(source(x, width, picture.width())?, source(y, height, picture.height())?);
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    places.flat_map(|(x, y)| pixel(x, y).unwrap_or([0, 0, 0, 255])).collect()
}
