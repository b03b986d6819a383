//! The game's way to send mail, on a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::{fmt, thread};

use crate::Result;
use crate::server::no_thread;

const QUEUE: usize = 1024;

/// A function that sends a [`Mail`]. It may block, and has to report its own failures: the player is never told.
#[derive(Clone)]
pub struct Mailer(Arc<dyn Fn(Mail) + Send + Sync>);

/// What a game is to write to a player.
#[derive(Clone)]
#[non_exhaustive]
pub struct Mail {
    /// What it is for.
    pub kind: MailKind,
    /// The e-mail address.
    pub to: String,
    /// The account's name, if there is one yet.
    pub name: String,
    /// What the player gives to `Client::finish_registration` or `finish_reset`. It is empty if there is nothing to finish.
    pub token: String,
}

/// What a mail is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MailKind {
    /// Its token makes the account.
    Register,
    /// Someone has tried to register with an address that has an account. It has no token.
    AlreadyRegistered,
    /// Its token sets a new password.
    ResetPassword,
}

pub(super) struct Postman {
    /// Each mail holds a share of `unsent` until it is sent.
    queue: SyncSender<(Mail, Arc<()>)>,
    unsent: Arc<()>,
}

impl Mailer {
    /// It is called for one mail at a time.
    pub fn new(send: impl Fn(Mail) + Send + Sync + 'static) -> Self {
        Self(Arc::new(send))
    }
}

impl Postman {
    pub fn start(mailer: Mailer) -> Result<Self> {
        let (sender, queue) = sync_channel(QUEUE);
        let work = move || {
            queue
                .into_iter()
                .for_each(|(mail, _unsent)| _ = catch_unwind(AssertUnwindSafe(|| mailer.0(mail))))
        };
        thread::Builder::new()
            .name("patchlight-mail".into())
            .spawn(work)
            .map(|_| Self { queue: sender, unsent: Arc::default() })
            .map_err(no_thread)
    }

    pub fn is_busy(&self) -> bool {
        Arc::strong_count(&self.unsent) > 1
    }

    pub fn post(&self, mail: Mail) {
        if self.queue.try_send((mail, self.unsent.clone())).is_err() {
            patchlight_files::report!(warn, "a mail is dropped, since {QUEUE} are waiting for the mailer");
        }
    }
}

impl fmt::Debug for Mailer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mailer").finish_non_exhaustive()
    }
}

impl fmt::Debug for Mail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mail").field("kind", &self.kind).field("name", &self.name).finish_non_exhaustive()
    }
}
