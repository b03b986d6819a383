//! The game's own logs from before a logger is installed, which `tracing` by itself would drop.

use tracing::subscriber::{DefaultGuard, NoSubscriber};

pub(super) fn is_unheard() -> bool {
    tracing::dispatcher::get_default(|current| current.is::<NoSubscriber>())
}

/// If there is no subscriber, this thread logs to standard error for as long as the guard lives.
///
/// A global one would be simpler, and would keep the game from installing its own afterwards.
#[doc(hidden)]
pub fn __console_if_unheard() -> Option<DefaultGuard> {
    let console =
        || tracing_subscriber::fmt().without_time().with_writer(crate::platform::early_console()).finish();
    is_unheard().then(|| tracing::subscriber::set_default(console()))
}

#[doc(hidden)]
#[macro_export]
macro_rules! __log_warn {
    ($($arguments:tt)+) => {{
        let _console = $crate::logs::__console_if_unheard();
        $crate::logs::__tracing::warn!($($arguments)+)
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __log_error {
    ($($arguments:tt)+) => {{
        let _console = $crate::logs::__console_if_unheard();
        $crate::logs::__tracing::error!($($arguments)+)
    }};
}
