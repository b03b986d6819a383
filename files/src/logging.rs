//! Warnings that are not lost when no logger is installed, as before a game's app runs.

/// `tracing`'s macro of that level, which the calling crate must depend on. With no subscriber, it prints the message.
#[doc(hidden)]
#[macro_export]
macro_rules! report {
    ($level:ident, $($message:tt)+) => {
        if ::tracing::dispatcher::get_default(|it| it.is::<::tracing::subscriber::NoSubscriber>()) {
            $crate::__print_error(stringify!($level), format_args!($($message)+));
        } else {
            ::tracing::$level!($($message)+);
        }
    };
}

#[doc(hidden)]
pub fn __print_error(level: &str, message: std::fmt::Arguments<'_>) {
    crate::platform::print_error(&format!("{} {message}", level.to_uppercase()));
}
