use web_time::Instant;

/// An allowance that refills at a steady rate, up to a burst.
pub(crate) struct Bucket {
    rate: f64,
    burst: f64,
    level: f64,
    updated: Instant,
}

impl Bucket {
    pub fn new(rate: f64, burst: f64, now: Instant) -> Self {
        Self { rate, burst, level: burst, updated: now }
    }

    /// Whether anything is left. What is then spent may overdraw it, so no message is too costly to ever go.
    pub fn has_some(&mut self, now: Instant) -> bool {
        let seconds = now.saturating_duration_since(self.updated).as_secs_f64();
        (self.level, self.updated) = ((self.level + seconds * self.rate).min(self.burst), now);
        self.level > 0.0
    }

    pub fn spend(&mut self, cost: f64) {
        self.level -= cost;
    }
}
