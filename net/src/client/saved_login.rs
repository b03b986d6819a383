use std::fmt;

use crate::token::token;
use crate::{Error, Result};

const FORMAT: &str = "patchlight-login-1";

/// What a game keeps between runs for one server: the session, and a key by which that server knows this device.
///
/// The session logs in with no password. The key lets the owner past the throttles that a stranger's guesses set off.
#[derive(Clone, PartialEq, Eq)]
pub struct SavedLogin {
    pub(super) device: String,
    pub(super) session: Option<String>,
}

impl SavedLogin {
    /// One line of text to store. It is as good as a password.
    pub fn reveal(&self) -> String {
        format!("{FORMAT} {} {}", self.device, self.session.as_deref().unwrap_or("-"))
    }

    /// Reads what [`SavedLogin::reveal`] gave.
    pub fn parse(text: &str) -> Result<Self> {
        match Vec::from_iter(text.split_whitespace())[..] {
            [FORMAT, device, session] if text.len() < 256 => {
                Ok(Self { device: device.into(), session: (session != "-").then(|| session.into()) })
            }
            _ => Err(Error::Settings(format!("a saved login is `{FORMAT}` and two words, and this is not"))),
        }
    }

    /// Only the device's key, for a player who does not want to be remembered.
    #[must_use]
    pub fn without_session(&self) -> Self {
        Self { device: self.device.clone(), session: None }
    }

    /// Whether [`Client::log_in_saved`](crate::Client::log_in_saved) has anything to try.
    pub fn has_session(&self) -> bool {
        self.session.is_some()
    }
}

/// A new device, with no session.
impl Default for SavedLogin {
    fn default() -> Self {
        Self { device: token(), session: None }
    }
}

impl fmt::Debug for SavedLogin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedLogin").field("has_session", &self.has_session()).finish_non_exhaustive()
    }
}
