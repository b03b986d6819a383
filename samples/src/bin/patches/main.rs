//! Patches to hear and to read. Each file makes one sound, and `tune.rs` puts five of them together.

mod bass;
mod bell;
mod drums;
mod explosion;
mod laser;
mod pad;
mod pluck;
mod tune;

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use patchlight::prelude::*;

const USAGE: &str = "usage: patches                   list the patches
       patches NAME              play one on the default device
       patches --out DIR [NAME]  write all of them, or one, to DIR/NAME.wav";

const RATE: u32 = 48_000;

struct Piece {
    name: &'static str,
    summary: &'static str,
    patch: fn() -> Patch,
}

const PIECES: &[Piece] = &[
    Piece { name: "bass", summary: "a saw through a ladder filter that accents open", patch: bass::patch },
    Piece { name: "pad", summary: "chords of detuned saws, in a chorus and a hall", patch: pad::patch },
    Piece { name: "bell", summary: "sines that bend each other's phase", patch: bell::patch },
    Piece { name: "pluck", summary: "plucked strings on a wooden body", patch: pluck::patch },
    Piece { name: "drums", summary: "a kick, a snare and hats in a pattern", patch: drums::patch },
    Piece { name: "laser", summary: "one shot: a falling sweep", patch: laser::patch },
    Piece { name: "explosion", summary: "one shot: a thump, a roar and debris", patch: explosion::patch },
    Piece { name: "tune", summary: "the five instruments, mixed on buses", patch: tune::patch },
];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match arguments.as_slice() {
        [] => PIECES.iter().for_each(|piece| println!("{:10} {}", piece.name, piece.summary)),
        [flag] if flag == "--help" || flag == "-h" => println!("{USAGE}"),
        [name] if !name.as_encoded_bytes().starts_with(b"-") => Piece::find(name)?.play()?,
        [flag, folder] if flag == "--out" => {
            PIECES.iter().try_for_each(|piece| piece.save(folder.as_ref()))?
        }
        [flag, folder, name] if flag == "--out" => Piece::find(name)?.save(folder.as_ref())?,
        _ => return Err(Error::game(USAGE)),
    }
    Ok(())
}

impl Piece {
    fn find(name: &OsStr) -> Result<&'static Self> {
        PIECES.iter().find(|piece| name == piece.name).ok_or_else(|| {
            let names: Vec<_> = PIECES.iter().map(|piece| piece.name).collect();
            Error::game(format!("there is no patch {name:?}; try one of {}", names.join(", ")))
        })
    }

    /// How long it sounds at [`RATE`]. Only running a patch can tell.
    fn frames(&self) -> Result<u64> {
        let (_audio, mut engine) = Audio::detached((self.patch)(), RATE)?;
        engine.run_to_end().ok_or_else(|| Error::game(format!("`{}` never ends", self.name)))
    }

    fn play(&self) -> Result<()> {
        let seconds = self.frames()? as f64 / f64::from(RATE);
        let audio = Audio::start((self.patch)())?;
        // With no device, the engine would run on in silence.
        audio.device()?;
        println!("Playing {} for {seconds:.1} s", self.name);
        // The device is a little behind the engine.
        std::thread::sleep(Duration::from_secs_f64(seconds + 0.3));
        Ok(())
    }

    fn save(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::game(format!("cannot make the folder {}: {error}", folder.display())))?;
        let path = folder.join(format!("{}.wav", self.name));
        let (_audio, mut engine) = Audio::detached((self.patch)(), RATE)?;
        engine.set_channels(2);
        engine.save_wav_with(&path, self.frames()?, 1024, |_| {})?;
        println!("{}", path.display());
        Ok(())
    }
}
