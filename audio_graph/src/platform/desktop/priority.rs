//! Real-time scheduling for a device's thread. On Windows cpal asks for it, and on macOS the thread is born with it.

/// Asks for it for the calling thread, without waiting. It takes an `rtprio` limit above 0, or `CAP_SYS_NICE`.
///
/// cpal asks only when it plays straight to a card, and not through a sound server. RealtimeKit is not asked either:
/// what it grants comes with a limit on processor time, at which a patch that is too heavy would kill the game.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "see the safety comment")]
pub(super) fn raise() {
    // SAFETY: the parameters are plain numbers, for which zero is valid, and the call only reads them.
    unsafe {
        let mut parameters: libc::sched_param = std::mem::zeroed();
        // The lowest outranks every ordinary thread, and leaves the sound server ahead.
        parameters.sched_priority = 1;
        let policy = libc::SCHED_RR | libc::SCHED_RESET_ON_FORK;
        libc::pthread_setschedparam(libc::pthread_self(), policy, &raw const parameters);
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn raise() {}
