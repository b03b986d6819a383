use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::input::Event;
use crate::{Result, files};

/// Writes a trace as it happens.
pub(super) struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).map_err(|error| refusal(path, &error))?;
        Ok(Self { path: path.into(), file: BufWriter::new(file) })
    }

    pub fn write(&mut self, event: &Event) -> Result<()> {
        Ok(writeln!(self.file, "{event}").map_err(|error| refusal(&self.path, &error))?)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.file.flush().map_err(|error| refusal(&self.path, &error))?)
    }
}

fn refusal(path: &Path, error: &io::Error) -> files::Error {
    files::Error::new(format!("{}: cannot record: {error}", path.display()))
}
