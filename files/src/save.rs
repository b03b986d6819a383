use std::fmt;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use crate::{Error, Result, platform};

pub(crate) trait Destination: Write + Seek + Send + Sync {}

impl<T: Write + Seek + Send + Sync> Destination for T {}

/// A file that is being [saved](save). It is buffered.
pub struct Saving<'a>(BufWriter<&'a mut dyn Destination>);

impl Saving<'_> {
    pub(crate) fn fill(
        destination: &mut dyn Destination,
        write: impl FnOnce(&mut Saving<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut saving = Saving(BufWriter::new(destination));
        write(&mut saving)?;
        saving.flush()
    }
}

impl fmt::Debug for Saving<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Saving")
    }
}

impl Write for Saving<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Saving<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Writes a file whole or not at all.
///
/// `write` fills a temporary file beside `path`, which replaces `path` only once it is complete and on disk.
/// If anything fails before that, what was at `path` stays as it was. A symbolic link is followed, not replaced.
/// If the process is killed meanwhile, the next save in that folder deletes the temporary file.
///
/// In a browser, the file goes into the page's storage.
pub fn save(path: impl AsRef<Path>, write: impl FnOnce(&mut Saving<'_>) -> io::Result<()>) -> Result<()> {
    let path = path.as_ref();
    platform::replace(path, write).map_err(|error| Error::in_file(path, format!("cannot write it: {error}")))
}

/// Makes a folder, and those above it, unless it is there.
pub fn make_folder(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    platform::make_folder(path).map_err(|error| Error::in_file(path, format!("cannot make it: {error}")))
}
