//! Putting a new pack in the place of an old one, with no loss of what the user has put there since.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::{fs, io};

use flate2::CrcReader;

use crate::failure::{Failure, Outcome, at};

/// These appear in any folder that is looked at.
const FILE_MANAGERS_OWN: [&str; 2] = [".DS_Store", "Thumbs.db"];

/// The size and the checksum of each file under a folder, by its path from there. A link has none.
type Contents = BTreeMap<String, Option<(u64, u32)>>;

/// Replaces `folder` by `new`, unless it has a file that the last pack did not put there as it is now.
///
/// What that pack held is listed in a hidden file beside the folder. If the list is gone, the files that are `built`
/// and those that the new pack has too are all that is known to be no loss.
pub(super) fn replace(folder: &Path, new: &Path, built: &[&OsStr]) -> Outcome {
    let list = folder.with_file_name(format!(".{}.packed", folder.file_name().unwrap_or_default().display()));
    let packing = contents(new)?;
    if folder.exists() {
        let packed: Option<Contents> =
            fs::read(&list).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let present = contents(folder)?;
        let is_unlisted_pack = packed.is_none() && built.iter().all(|name| folder.join(name).is_file());
        for (path, file) in &present {
            let is_ours = packed.iter().chain([&packing]).any(|contents| contents.get(path) == Some(file));
            if !(is_ours || is_unlisted_pack && built.contains(&path.as_ref())) {
                let path = folder.join(path);
                let problem = "is no part of a pack, or has changed since; move it away";
                return Err(Failure::Input(format!("{} {problem}", path.display())));
            }
        }
        fs::remove_dir_all(folder).map_err(at(folder))?;
    }
    patchlight_files::save(&list, |file| Ok(serde_json::to_writer(file, &packing)?))?;
    fs::rename(new, folder).map_err(at(folder))
}

fn contents(top: &Path) -> Outcome<Contents> {
    let (mut contents, mut waiting) = (Contents::new(), vec![top.to_owned()]);
    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(&folder).map_err(at(&folder))? {
            let entry = entry.map_err(at(&folder))?;
            let (path, kind) = (entry.path(), entry.file_type().map_err(at(&folder))?);
            if kind.is_dir() {
                waiting.push(path);
            } else if !FILE_MANAGERS_OWN.iter().any(|&name| entry.file_name() == name) {
                let file = kind.is_file().then(|| measure(&path)).transpose().map_err(at(&path))?;
                contents.insert(path.strip_prefix(top).unwrap_or(&path).display().to_string(), file);
            }
        }
    }
    Ok(contents)
}

fn measure(path: &Path) -> io::Result<(u64, u32)> {
    let mut reader = CrcReader::new(fs::File::open(path)?);
    Ok((io::copy(&mut reader, &mut io::sink())?, reader.crc().sum()))
}
