//! A small file can ask for any amount of memory, by counting zeros or by using its data many times over. What it
//! asks for is added up here, before any of it is allocated.

use std::fmt;

/// Bytes of memory that are still allowed.
pub(crate) struct Budget {
    /// As in "the model's pictures".
    what: &'static str,
    limit: u64,
    spent: u64,
    /// The size of the files, if the limit follows from that.
    stored: Option<u64>,
}

impl Budget {
    pub fn new(what: &'static str, limit: u64) -> Self {
        Self { what, limit, spent: 0, stored: None }
    }

    /// For what is decoded from `stored` bytes of files: `base` whatever their size, and 256 times that size, up to
    /// `most`. Real meshes and photographs grow by less, so only their sum can be too large.
    pub fn decoded(what: &'static str, stored: u64, base: u64, most: u64) -> Self {
        let limit = stored.saturating_mul(256).saturating_add(base).min(most);
        Self { stored: Some(stored).filter(|_| limit < most), ..Self::new(what, limit) }
    }

    pub fn spend(&mut self, bytes: u64) -> Result<(), String> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent <= self.limit {
            return Ok(());
        }
        let reason = self.stored.map(|stored| format!(" for {} of files", Bytes(stored))).unwrap_or_default();
        let (what, spent, limit) = (self.what, Bytes(self.spent), Bytes(self.limit));
        Err(format!("{what} would take at least {spent} of memory, over the limit of {limit}{reason}"))
    }
}

/// An amount of memory, as people read it.
pub(crate) struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
        match units.into_iter().find(|(bits, _)| self.0 >> bits > 0) {
            Some((bits, unit)) => {
                write!(f, "{} {unit}", (10.0 * self.0 as f64 / 2_f64.powi(bits)).round() / 10.0)
            }
            None => write!(f, "{} bytes", self.0),
        }
    }
}
