//! The system's sound API, and the ways in which those of the three desktops differ.

use std::sync::{Once, mpsc};
use std::thread;

use cpal::traits::HostTrait;

#[derive(Clone, Copy)]
pub(super) struct Quirks {
    /// Core Audio switches the card to the rate that is asked for, and so for every other program too.
    pub retunes_card: bool,
    /// WASAPI offers only its own period, and yet takes a longer buffer, which it tops up at that period.
    pub takes_longer_buffers: bool,
    /// WASAPI does not tell when an output has run dry.
    pub hides_underruns: bool,
}

pub(super) const QUIRKS: Quirks = Quirks {
    retunes_card: cfg!(target_os = "macos"),
    takes_longer_buffers: cfg!(windows),
    hides_underruns: cfg!(windows),
};

pub(super) fn host() -> cpal::Host {
    static ANCHORED: Once = Once::new();
    if cfg!(windows) {
        ANCHORED.call_once(anchor_com);
    }
    cpal::default_host()
}

/// cpal makes one COM enumerator of devices for the whole process, on the first thread that asks. If that thread ended,
/// COM could unload the code behind it. So the first to ask is a thread that never ends.
fn anchor_com() {
    let (asking, has_asked) = mpsc::channel::<()>();
    _ = thread::Builder::new().name("sound enumerator".into()).spawn(move || {
        drop((cpal::default_host().devices(), asking));
        loop {
            thread::park();
        }
    });
    // It returns when the sender is dropped, also by a thread that did not start or that panicked.
    _ = has_asked.recv();
}
