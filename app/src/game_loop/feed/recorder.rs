use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::input::{Devices, Event, Redactor};
use crate::{Result, files};

/// Writes a trace as it happens. Nothing is held back, so that a crash leaves all that led to it.
pub(super) struct Recorder {
    path: PathBuf,
    file: File,
    redactor: Redactor,
    /// The time of the last line.
    pub latest: Duration,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).map_err(|error| refusal(path, &error))?;
        Ok(Self { path: path.into(), file, redactor: Redactor::default(), latest: Duration::ZERO })
    }

    pub fn write_routed(&mut self, event: &Event, devices: &Devices) -> Result<()> {
        self.redactor.redact(event, devices).iter().try_for_each(|event| self.write(event))
    }

    pub fn write(&mut self, event: &Event) -> Result<()> {
        self.latest = event.time();
        Ok(self
            .file
            .write_all(format!("{event}\n").as_bytes())
            .map_err(|error| refusal(&self.path, &error))?)
    }
}

fn refusal(path: &Path, error: &io::Error) -> files::Error {
    files::Error::new(format!("{}: cannot record: {error}", path.display()))
}
