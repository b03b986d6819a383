//! The envelope. Its types hold passwords and tokens, so none of them is ever logged or made public.

mod data;

use std::time::Duration;

pub use self::data::data_head;
pub use self::generated::*;
use crate::codec;

/// A test holds this file to the schema.
#[allow(dead_code, clippy::enum_variant_names)]
mod generated {
    use crate::codec;
    include!("wire/generated.rs");
}

pub const PROTOCOL: u16 = 1;

/// The most bytes of one message to a client.
pub const PAYLOAD_LIMIT: usize = 16 << 20;

/// How much larger than its payload an envelope may be.
#[cfg(feature = "server")]
pub const OVERHEAD: usize = 256;

pub fn micros(time: Duration) -> u64 {
    u64::try_from(time.as_micros()).unwrap_or(u64::MAX)
}

/// What a message of so many bytes counts as against the rate limit.
pub fn cost(bytes: usize) -> f64 {
    (1 + bytes / 1024) as f64
}

impl Envelope {
    /// Lends its bytes.
    pub fn encode_for<T>(&self, take: impl FnOnce(&[u8]) -> T) -> T {
        codec::encode_for(|builder| codec::Value::prepare(self, builder), take)
    }
}
