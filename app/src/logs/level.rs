use tracing::level_filters::LevelFilter;

/// How much is logged. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LogLevel {
    /// Nothing.
    Off,
    /// What went wrong.
    Error,
    /// What may be wrong.
    Warn,
    /// What happens now and then.
    #[default]
    Info,
    /// What helps to find a bug, with the spans that it happens in.
    Debug,
    /// Everything.
    Trace,
}

impl LogLevel {
    pub(crate) const NAMES: [(&str, Self); 6] = [
        ("off", Self::Off),
        ("error", Self::Error),
        ("warn", Self::Warn),
        ("info", Self::Info),
        ("debug", Self::Debug),
        ("trace", Self::Trace),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub(super) fn filter(self) -> LevelFilter {
        use LevelFilter as F;
        [F::OFF, F::ERROR, F::WARN, F::INFO, F::DEBUG, F::TRACE][self as usize]
    }
}
