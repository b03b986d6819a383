//! ALSA prints its complaints on standard error. Here they become part of an error's message.

/// Runs `work`. ALSA prints nothing from this thread ever after, so the thread must be one of ours.
#[cfg(target_os = "linux")]
pub(crate) fn here<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let complaints = alsa::Output::local_error_handler().ok();
    work().map_err(|reason| {
        let complaints = complaints.map(|text| text.borrow().to_string()).unwrap_or_default();
        // Each line starts with the name of a C function.
        match complaints.lines().find_map(|line| line.split_once(": ")) {
            Some((_, first)) => format!("{reason} (ALSA: {first})"),
            None => reason,
        }
    })
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn here<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    work()
}

/// Runs `work` on a thread of its own, and waits for it.
pub(crate) fn apart<T: Send>(work: impl FnOnce() -> Result<T, String> + Send) -> Result<T, String> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || here(work));
        thread.map_err(|error| error.to_string())?.join().map_err(|_| "the driver panicked")?
    })
}
