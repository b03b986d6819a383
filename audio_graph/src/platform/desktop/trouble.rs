//! The errors that an open stream reports, and which of them mean that it is lost.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use cpal::{Error, ErrorKind};

/// How long a stream may go on failing, with no callback in between, before it counts as lost.
const PATIENCE: Duration = Duration::from_secs(1);

/// cpal tries again at once, and would take the processor from the sound server that it is waiting for.
const PAUSE: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(super) struct Trouble {
    fatal: OnceLock<Error>,
    /// The first unclassified error since the last callback, and the count of callbacks then.
    unclassified: Mutex<Option<(u64, Error)>>,
}

impl Trouble {
    /// Runs on the device's thread, after `calls` callbacks.
    pub fn note(&self, error: Error, calls: u64) {
        match error.kind() {
            // The stream goes on after these.
            ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
            // It may after this one. ALSA's PulseAudio plugin answers with an I/O error until the server has told
            // it the latency, which takes some milliseconds at the start and again after each underrun.
            ErrorKind::BackendError => {
                if let Ok(mut known) = self.unclassified.try_lock()
                    && known.as_ref().is_none_or(|known| known.0 != calls)
                {
                    *known = Some((calls, error));
                }
                std::thread::sleep(PAUSE);
            }
            _ => drop(self.fatal.set(error)),
        }
    }

    /// Why the stream is lost, if it is. It has made `calls` callbacks, and the next is `overdue`.
    pub fn loss(&self, calls: u64, overdue: Duration) -> Option<String> {
        let lasting = || {
            let known = self.unclassified.lock().ok()?.clone()?;
            (known.0 == calls && overdue > PATIENCE).then_some(known.1)
        };
        self.fatal.get().cloned().or_else(lasting).map(|error| format!("it was lost: {error}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(2);

    #[test]
    fn an_unclassified_error_is_a_loss_only_if_no_callback_follows_and_keeps_its_words() {
        let trouble = Trouble::default();
        trouble.note(Error::with_message(ErrorKind::BackendError, "the cause"), 7);
        trouble.note(Error::with_message(ErrorKind::BackendError, "an effect"), 7);
        assert_eq!((trouble.loss(7, Duration::ZERO), trouble.loss(8, LONG)), (None, None));
        assert_eq!(trouble.loss(7, LONG).unwrap(), "it was lost: the cause");
    }

    #[test]
    fn a_device_that_is_gone_is_lost_at_once_and_an_underrun_is_no_loss() {
        let trouble = Trouble::default();
        trouble.note(ErrorKind::Xrun.into(), 0);
        assert_eq!(trouble.loss(0, LONG), None);
        trouble.note(Error::with_message(ErrorKind::DeviceNotAvailable, "unplugged"), 0);
        assert_eq!(trouble.loss(1, Duration::ZERO).unwrap(), "it was lost: unplugged");
    }
}
