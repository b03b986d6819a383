//! The end of the server's thread: everyone leaves, and the last saves are written, or kept for the next start.

use std::path::Path;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::hub::Shared;
use super::storage::unsaved;
use crate::{Error, Result};

/// How long a stop waits for the clients to be told, and for the last saves and mails.
const FAREWELL: Duration = Duration::from_secs(1);
const LAST_SAVES: Duration = Duration::from_secs(60);
/// How long it waits for writes that keep failing. Whoever has asked for the stop may kill the process soon after.
const LAST_TRIES: Duration = Duration::from_secs(5);

pub(super) async fn stop(hub: &Shared, unsaved_folder: Option<&Path>) -> Result<()> {
    hub.borrow_mut().close();
    let (archive, start) = (hub.borrow().core.archive.clone(), Instant::now());
    if !archive.is_idle() {
        tracing::info!("shutting down, after the last saves");
    }
    let is_hopeless = || archive.is_retrying() && start.elapsed() > LAST_TRIES;
    wait_while(start + LAST_SAVES, || !archive.is_idle() && !is_hopeless()).await;

    let (unwritten, lost) = archive.remainder();
    let mut problems = Vec::new();
    if !unwritten.is_empty() {
        let fate = match unsaved_folder.map(|folder| unsaved::keep(folder, &unwritten)) {
            Some(Ok(file)) => format!("they are kept in {}, and the next start writes them", file.display()),
            Some(Err(error)) => format!("they are lost, since they cannot be kept either: {error}"),
            None => "they are lost".into(),
        };
        problems.push(format!("it has not taken {} of the saves; {fate}", unwritten.len()));
    }
    if lost > 0 {
        problems.push(format!("{lost} of the room's last calls failed, or did not end"));
    }

    wait_while(start + LAST_SAVES, || hub.borrow().has_mail_to_send()).await;
    wait_while(start + FAREWELL, || !hub.borrow().core.links.is_empty()).await;
    let outcome = if problems.is_empty() { Ok(()) } else { Err(Error::Storage(problems.join("; "))) };
    // A server that is just dropped has nobody to return this to.
    if let Err(error) = &outcome {
        patchlight_files::report!(error, "{error}");
    }
    if hub.borrow().has_panicked() { Err(Error::RoomPanicked) } else { outcome }
}

async fn wait_while(deadline: Instant, is_busy: impl Fn() -> bool) {
    while is_busy() && Instant::now() < deadline {
        sleep(Duration::from_millis(5)).await;
    }
}
