use std::time::Duration;

use super::require;
use crate::Result;
use crate::server::Mailer;

const MINUTE: Duration = Duration::from_secs(60);

/// Passwords, sessions, throttles and mail.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AccountSettings {
    /// Whether players may come with no password. No.
    pub allows_guests: bool,
    /// With this, registration goes by mail, and passwords can be reset.
    pub mailer: Option<Mailer>,
    /// The fewest characters of a new password. 8.
    pub shortest_password: usize,
    /// Argon2id's memory in KiB, from 19,456, which is OWASP's minimum and the default, to 4 GiB.
    pub hash_kib: u32,
    /// Its passes. 2, which is the least.
    pub hash_passes: u32,
    /// How many hashes run at once. One for each core but the room's, from 1 to 4.
    pub hash_threads: usize,
    /// How many calls that need one may be under way, a quarter of them from one address. The rest hear `Busy`. 64.
    pub hash_queue: usize,
    /// How long a session lasts after the last login with it. 30 days.
    pub session_lifetime: Duration,
    /// How long the token of a mail lasts. An hour.
    pub mail_lifetime: Duration,
    /// Wrong passwords for one login from one address, or from one device that it has used. 5, and one more each minute.
    pub guesses: Throttle,
    /// Wrong passwords from one address. 100, and one more every 6 seconds.
    pub guesses_by_address: Throttle,
    /// Wrong passwords for one login. Past this it is not refused, but under attack. 20, and one more every 3 minutes.
    pub guesses_by_login: Throttle,
    /// Wrong passwords from one address for a login that is under attack. 3, and one more each hour.
    pub guesses_under_attack: Throttle,
    /// Registrations, guests and requests for mail from one address. 60, and one more each minute.
    pub registrations: Throttle,
    /// Mails of one kind to one e-mail address. The rest are dropped in silence. 5, and one more every 15 minutes.
    pub mails: Throttle,
}

/// So many at once, and then one for each interval that passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Throttle {
    pub(crate) burst: u32,
    pub(crate) interval: Duration,
}

impl Throttle {
    /// The interval is kept from a millisecond to a week.
    pub fn new(burst: u32, interval: Duration) -> Self {
        Self { burst, interval: interval.clamp(Duration::from_millis(1), 7 * 24 * 60 * MINUTE) }
    }
}

impl AccountSettings {
    pub(super) fn check(&self) -> Result<()> {
        require(
            (19_456..=4 << 20).contains(&self.hash_kib),
            "`hash_kib` has to be from 19,456 (OWASP's minimum) to 4 GiB",
        )?;
        require(self.hash_passes >= 2, "`hash_passes` has to be 2 (OWASP's minimum) or more")?;
        require(
            self.hash_threads > 0 && self.hash_queue > 0,
            "`hash_threads` and `hash_queue` have to be 1 or more",
        )
    }
}

impl Default for AccountSettings {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            allows_guests: false,
            mailer: None,
            shortest_password: 8,
            hash_kib: 19_456,
            hash_passes: 2,
            hash_threads: (cores - 1).clamp(1, 4),
            hash_queue: 64,
            session_lifetime: 30 * 24 * 60 * MINUTE,
            mail_lifetime: 60 * MINUTE,
            guesses: Throttle::new(5, MINUTE),
            guesses_by_address: Throttle::new(100, MINUTE / 10),
            guesses_by_login: Throttle::new(20, 3 * MINUTE),
            guesses_under_attack: Throttle::new(3, 60 * MINUTE),
            registrations: Throttle::new(60, MINUTE),
            mails: Throttle::new(5, 15 * MINUTE),
        }
    }
}
