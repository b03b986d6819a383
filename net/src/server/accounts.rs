//! Answers account calls. Each is a task that waits for the database and the hashing threads, but never blocks.

mod entering;
mod guessing;
mod hashing;
mod mail;
mod names;
mod passwords;
mod registering;

use self::hashing::Hashers;
use self::mail::Postman;
pub use self::mail::{Mail, MailKind, Mailer};
use super::AccountSettings;
use super::addresses::{Census, Sender};
use super::storage::Storage;
use crate::server::digest::Digest;
use crate::wire::Call;
use crate::{Account, AccountId, Error, Reason, Refusal, Refused, Result};

/// How many calls that need no hash may be under way. The room's saves queue behind them.
const QUICK_CALLS: usize = 128;

type Outcome<T = Answer> = Result<T, Refused>;

pub(super) struct Desk {
    settings: AccountSettings,
    storage: Storage,
    hashers: Hashers,
    postman: Option<Postman>,
    slow_calls: Census,
    quick_calls: Census,
}

pub(super) struct Caller {
    pub sender: Sender,
    /// With its session.
    pub login: Option<(Account, Digest)>,
}

pub(super) enum Answer {
    /// With the reason for an earlier stay to end.
    Enter(Entry, Reason),
    Change(Entry),
    MailSent,
    LoggedOut,
    Deleted(AccountId),
    /// It wanted back in, and another login has come since.
    Displaced,
}

pub(super) struct Entry {
    pub account: Account,
    pub session: String,
    pub presence: i64,
    /// Another server has had the player, and has not let go yet.
    pub is_held: bool,
}

impl Desk {
    pub fn new(settings: AccountSettings, storage: Storage) -> Result<Self> {
        Ok(Self {
            hashers: Hashers::start(&settings)?,
            postman: settings.mailer.clone().map(Postman::start).transpose()?,
            slow_calls: Census::new(settings.hash_queue, settings.hash_queue.div_ceil(4)),
            quick_calls: Census::new(QUICK_CALLS, QUICK_CALLS / 4),
            settings,
            storage,
        })
    }

    pub fn calls(&self) -> usize {
        self.slow_calls.count() + self.quick_calls.count()
    }

    pub fn has_mail_to_send(&self) -> bool {
        self.postman.as_ref().is_some_and(Postman::is_busy)
    }

    pub async fn answer(&self, call: Call, Caller { sender, login }: Caller) -> Outcome {
        use Call::*;
        let is_slow =
            matches!(call, Register(_) | Redeem(_) | LogIn(_) | ChangePassword(_) | DeleteAccount(_));
        let seat = if is_slow { &self.slow_calls } else { &self.quick_calls }.admit(Some(sender));
        let _seat = seat.ok_or_else(|| Refused::new(Refusal::Busy, "The server is busy."))?;
        let guest = login.as_ref().filter(|login| login.0.is_guest).map(|login| login.0.id);
        let may_register = login.is_none() || guest.is_some();
        match (call, login) {
            (Register(call), _) if may_register => self.register(call, sender, guest).await,
            (RegisterByMail(call), _) if may_register => self.mail(&call.email, false, sender).await,
            (Redeem(call), _) if may_register => self.redeem(call, guest).await,
            (ResetPassword(call), _) => self.mail(&call.email, true, sender).await,
            (LogIn(call), None) => self.log_in(call, sender).await,
            (LogInAsGuest(_), None) => self.log_in_as_guest(sender).await,
            (LogInBySession(call), None) => self.log_in_by_session(call).await,
            (LogOut(call), login) => self.log_out(&call.session, login.map(|login| login.1)).await,
            (ChangePassword(call), Some((account, _))) if guest.is_none() => {
                self.change_password(call, account.id, sender).await
            }
            (DeleteAccount(call), Some((account, _))) => self.delete_account(call, account, sender).await,
            (_, None) => Err(Refused::new(Refusal::WrongState, "Log in first.")),
            (ChangePassword(_), _) => {
                Err(Refused::new(Refusal::WrongState, "A guest has no password. Register first."))
            }
            _ => Err(logged_in(guest.is_some())),
        }
    }
}

/// The cause is for the server's log, and not for a client.
impl From<Error> for Refused {
    fn from(_: Error) -> Self {
        Self::new(Refusal::Unavailable, "The server cannot reach its database.")
    }
}

/// Logging out would be the end of a guest's account.
fn logged_in(is_guest: bool) -> Refused {
    Refused::new(Refusal::WrongState, if is_guest { "Disconnect first." } else { "Log out first." })
}

fn wrong_login() -> Refused {
    Refused::new(Refusal::WrongLogin, "The name or the password is wrong.")
}

fn throttled(wait: std::time::Duration) -> Refused {
    let detail = format!("There have been too many tries. Wait {} seconds.", wait.as_secs() + 1);
    Refused { retry_after: Some(wait), ..Refused::new(Refusal::Throttled, detail) }
}
