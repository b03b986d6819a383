use std::fmt;

use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::FormatTime;
use web_time::Instant;

/// Dates a line by the seconds since the logs began. The subscriber's own asks a clock that a browser lacks.
pub(super) struct Uptime(Instant);

impl Uptime {
    pub fn new() -> Self {
        Self(Instant::now())
    }
}

impl FormatTime for Uptime {
    fn format_time(&self, line: &mut Writer<'_>) -> fmt::Result {
        write!(line, "{:14.9}s", self.0.elapsed().as_secs_f64())
    }
}
