use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use crate::{Error, Result};

/// A file that is being [saved](save). It is buffered.
#[derive(Debug)]
pub struct Saving<'a>(BufWriter<&'a File>);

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
/// If anything fails, what was at `path` stays as it was. A symbolic link is followed, not replaced.
pub fn save(path: impl AsRef<Path>, write: impl FnOnce(&mut Saving<'_>) -> io::Result<()>) -> Result<()> {
    let path = path.as_ref();
    replace(path, write).map_err(|error| Error::in_file(path, format!("cannot write it: {error}")))
}

fn replace(path: &Path, write: impl FnOnce(&mut Saving<'_>) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("a folder or a device has that name"));
    }
    let folder = path.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
    // Created by `File`, so that it gets the usual permissions and not those of a private temporary file.
    let draft = tempfile::Builder::new().prefix(".saving-").make_in(folder, |path| File::create_new(path))?;
    let file = {
        let mut writer = Saving(BufWriter::new(draft.as_file()));
        write(&mut writer)?;
        writer.0.into_inner()?
    };
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    file.sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
