//! A pack's folder as one file.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use patchlight_files::Files;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::failure::Outcome;

#[derive(Clone, Copy)]
pub(super) enum Archive {
    /// It holds the folder.
    Tar,
    /// So does this.
    Zip,
    /// It holds what is in the folder, which is how hosts of web games want it.
    FlatZip,
}

impl Archive {
    /// Writes it beside the folder, and gives its path.
    pub fn write(self, folder: &Path) -> Outcome<PathBuf> {
        let path = folder.with_added_extension(match self {
            Self::Tar => "tar.gz",
            Self::Zip | Self::FlatZip => "zip",
        });
        patchlight_files::save(&path, |file| match self {
            Self::Tar => tar(folder, file),
            Self::Zip => zip(folder, folder.file_name().unwrap_or_default().as_ref(), file),
            Self::FlatZip => zip(folder, Path::new(""), file),
        })?;
        Ok(path)
    }
}

fn tar(folder: &Path, file: impl Write) -> io::Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(folder.file_name().unwrap_or_default(), folder)?;
    archive.into_inner()?.finish().map(drop)
}

/// The files go under `top`.
fn zip(folder: &Path, top: &Path, file: impl Write + Seek) -> io::Result<()> {
    let mut archive = ZipWriter::new(file);
    for path in Files::folder(folder).under("").map_err(io::Error::other)? {
        let mut content = fs::File::open(folder.join(&path))?;
        let is_large = content.metadata()?.len() >= u32::MAX.into();
        let is_program = path.parent().is_some_and(|folder| folder.ends_with(super::macos::PROGRAMS));
        let options = SimpleFileOptions::default().unix_permissions(if is_program { 0o755 } else { 0o644 });
        archive.start_file_from_path(top.join(path), options.large_file(is_large))?;
        io::copy(&mut content, &mut archive)?;
    }
    Ok(archive.finish().map(drop)?)
}
