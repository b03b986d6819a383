use std::fmt;

/// Something that crosses the wire, or is stored, as bytes.
///
/// The tables and unions of a [schema](crate::include_schema) have it. Any other encoding will do as well.
pub trait Message: Sized + 'static {
    /// Its bytes.
    fn encode(&self) -> Vec<u8>;

    /// Reads bytes that anyone may have sent. It must not panic.
    fn decode(bytes: &[u8]) -> Result<Self, BadMessage>;
}

/// Bytes that are not the message that they should be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadMessage(String);

/// Declares the types of a schema that `patchlight_schema::compile` has translated in the build script.
///
/// It takes the name of the schema's file, without `.fbs`. Use it once in a module.
#[macro_export]
macro_rules! include_schema {
    ($name:literal) => {
        pub use self::schema::*;

        #[allow(missing_docs, dead_code, clippy::all, clippy::pedantic)]
        mod schema {
            use $crate::codec;
            include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));
        }
    };
}

impl BadMessage {
    /// Says what is wrong. It is logged and told to the peer, so leave the content out.
    pub fn new(problem: impl Into<String>) -> Self {
        Self(problem.into())
    }
}

impl fmt::Display for BadMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadMessage {}

/// No bytes, for what a game has no use for.
impl Message for () {
    fn encode(&self) -> Vec<u8> {
        Vec::new()
    }

    fn decode(bytes: &[u8]) -> Result<Self, BadMessage> {
        if bytes.is_empty() { Ok(()) } else { Err(BadMessage::new("it should be empty")) }
    }
}

/// The bytes as they are.
impl Message for Vec<u8> {
    fn encode(&self) -> Vec<u8> {
        self.clone()
    }

    fn decode(bytes: &[u8]) -> Result<Self, BadMessage> {
        Ok(bytes.to_vec())
    }
}

/// UTF-8.
impl Message for String {
    fn encode(&self) -> Vec<u8> {
        self.as_bytes().to_vec()
    }

    fn decode(bytes: &[u8]) -> Result<Self, BadMessage> {
        str::from_utf8(bytes).map(Self::from).map_err(|_| BadMessage::new("a text is not UTF-8"))
    }
}
