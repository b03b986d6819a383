//! What the sound card of `scripts/with-devices` plays.

use std::process::Command;

use crate::process::{Process, require};
use crate::spectrum::{RATE, mono};

pub struct Recording(Process);

impl Recording {
    pub fn start() -> Self {
        let arguments =
            "-d null.monitor --format=float32le --rate=48000 --channels=2 --latency-msec=20 --raw";
        Self(Process::start(Command::new("parec").args(arguments.split(' '))))
    }

    /// The last fifth of a second.
    pub fn latest(&self) -> Result<Vec<f32>, String> {
        let bytes = self.0.output();
        let (frames, wanted) = (bytes.as_chunks::<8>().0, RATE / 5);
        require(frames.len() >= wanted, format_args!("only {} frames", frames.len()))?;
        let samples = frames[frames.len() - wanted..].as_flattened().as_chunks().0;
        Ok(mono(&samples.iter().map(|&sample| f32::from_le_bytes(sample)).collect::<Vec<_>>()))
    }
}
