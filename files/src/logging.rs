//! Warnings that are not lost when no logger is installed, as before a game's app runs.

/// `tracing`'s macro of that level, which the calling crate must depend on. With no subscriber, it prints the message.
#[doc(hidden)]
#[macro_export]
macro_rules! report {
    ($level:ident, $($message:tt)+) => {
        if ::tracing::dispatcher::get_default(|it| it.is::<::tracing::subscriber::NoSubscriber>()) {
            ::std::eprintln!("{} {}", stringify!($level).to_uppercase(), format_args!($($message)+));
        } else {
            ::tracing::$level!($($message)+);
        }
    };
}
