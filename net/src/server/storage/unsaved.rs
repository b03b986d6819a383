//! Saves that the database would not take before a stop. They wait in files, which the next start writes to it.
//!
//! A file is [`HEADER`], and for each change five little-endian numbers of 64 bits: the account, the old stamp, the new
//! stamp, and the lengths of the key and of the value. The key and the value follow their numbers.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::records::{self, Change};
use super::transaction::stamp;
use super::{Storage, Transaction};
use crate::platform::desktop::hosting;
use crate::server::Record;
use crate::{AccountId, Error, Result};

const HEADER: &[u8] = b"patchlight-unsaved-1\n";
const EXTENSION: &str = "saves";

/// Returns the file. Each stop makes its own, since servers may share the folder.
pub(in crate::server) fn keep(folder: &Path, changes: &[Change]) -> Result<PathBuf> {
    // Players' data is not for the machine's other users.
    hosting::private_folder().create(folder).map_err(|error| failure(folder, error))?;
    let path = folder.join(format!("{:016x}.{EXTENSION}", stamp()));
    patchlight_files::save(&path, |file| encode(changes, file))
        .map_err(|error| Error::System(error.to_string()))?;
    Ok(path)
}

/// Writes what earlier stops have left, and removes its files. After an error, the file is still there.
pub(in crate::server) async fn restore(folder: &Path, storage: &Storage) -> Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    for entry in fs::read_dir(folder).map_err(|error| failure(folder, error))? {
        let path = entry.map_err(|error| failure(folder, error))?.path();
        if path.extension().is_none_or(|extension| extension != EXTENSION) {
            continue;
        }
        let Some(bytes) = unless_gone(fs::read(&path), &path)? else { continue };
        let changes = decode(&bytes)
            .ok_or_else(|| failure(&path, "it is damaged; move it away to start without its saves"))?;
        let written = storage.write(move |tx| apply(tx, &changes)).await;
        written.map_err(|error| failure(&path, format!("its saves cannot be written yet: {error}")))?;
        unless_gone(fs::remove_file(&path), &path)?;
        tracing::info!("the saves that were kept in {} are written", path.display());
    }
    Ok(())
}

fn apply(tx: &mut Transaction<'_>, changes: &[Change]) -> Result<()> {
    for change in changes {
        if records::apply(tx, change)?.is_err() {
            patchlight_files::report!(
                warn,
                "{:?} was not written, since another write came first",
                change.record
            );
        }
    }
    Ok(())
}

fn encode(changes: &[Change], file: &mut impl Write) -> io::Result<()> {
    file.write_all(HEADER)?;
    for Change { record: Record { account, key, bytes, .. }, old_stamp, new_stamp } in changes {
        for number in [account.0, *old_stamp, *new_stamp, key.len() as i64, bytes.len() as i64] {
            file.write_all(&number.to_le_bytes())?;
        }
        file.write_all(key.as_bytes())?;
        file.write_all(bytes)?;
    }
    Ok(())
}

fn decode(file: &[u8]) -> Option<Vec<Change>> {
    let (mut rest, mut changes) = (file.strip_prefix(HEADER)?, Vec::new());
    while !rest.is_empty() {
        let mut numbers = [0; 5];
        for number in &mut numbers {
            *number = i64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
        }
        let [account, old_stamp, new_stamp, key_length, value_length] = numbers;
        let key = str::from_utf8(rest.split_off(..usize::try_from(key_length).ok()?)?).ok()?;
        let value = rest.split_off(..usize::try_from(value_length).ok()?)?;
        let record = Record {
            account: AccountId(account),
            key: key.into(),
            bytes: value.into(),
            stamp: Arc::default(),
        };
        changes.push(Change { record, old_stamp, new_stamp });
    }
    Some(changes)
}

/// A server that starts at the same time may have dealt with the file.
fn unless_gone<T>(outcome: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|error| failure(path, error)),
    }
}

fn failure(path: &Path, problem: impl Display) -> Error {
    Error::System(format!("{}: {problem}", path.display()))
}
