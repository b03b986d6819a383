use std::fmt;
use std::time::Duration;

const NANOS_PER_MILLI: u32 = 1_000_000;
const DECIMALS: usize = 6;

/// A time as traces write it: milliseconds, with decimals if needed. No float is involved, so it is exact.
pub(crate) struct Millis(pub(crate) Duration);

impl Millis {
    /// Decimals finer than a nanosecond are dropped.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let digits = fraction.bytes().chain(std::iter::repeat(b'0')).take(DECIMALS);
        let nanos = digits.fold(0, |nanos, digit| nanos * 10 + u32::from(digit - b'0'));
        let millis: u128 = whole.parse().ok()?;
        let nanos = nanos + (millis % 1000) as u32 * NANOS_PER_MILLI;
        Some(Self(Duration::new((millis / 1000).try_into().ok()?, nanos)))
    }
}

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.as_millis())?;
        match self.0.subsec_nanos() % NANOS_PER_MILLI {
            0 => Ok(()),
            nanos => f.write_str(format!(".{nanos:0DECIMALS$}").trim_end_matches('0')),
        }
    }
}
