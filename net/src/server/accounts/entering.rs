//! Logging in and out.

use std::time::Duration;

use super::guessing::{Login, device};
use super::{Answer, Desk, Entry, Outcome, names, wrong_login};
use crate::server::addresses::Sender;
use crate::server::digest::{Digest, digest};
use crate::server::storage::accounts::{self, By, Holder};
use crate::server::storage::{Transaction, sessions};
use crate::token::{random, token};
use crate::{Reason, Refusal, Refused, wire};

/// The last step of every way in.
pub(super) struct Admission {
    pub session: String,
    pub lifetime: Duration,
    pub device: Option<Digest>,
}

impl Admission {
    /// `reason` is what an earlier stay is told.
    pub fn grant(self, tx: &mut Transaction<'_>, holder: Holder, reason: Reason) -> Outcome<Entry> {
        let (presence, is_held) = sessions::open(tx, &holder, digest(&self.session), self.lifetime, reason)?
            .ok_or_else(wrong_login)?;
        self.device.map_or(Ok(()), |device| accounts::add_device(tx, holder.account.id, device))?;
        Ok(Entry { account: holder.account, session: self.session, presence, is_held })
    }

    pub fn enter(self, tx: &mut Transaction<'_>, holder: Holder, reason: Reason) -> Outcome {
        self.grant(tx, holder, reason).map(|entry| Answer::Enter(entry, reason))
    }
}

impl Desk {
    pub(super) fn admission(&self, device_key: &str) -> Admission {
        Admission { session: token(), lifetime: self.settings.session_lifetime, device: device(device_key) }
    }

    pub(super) async fn log_in(&self, call: wire::LogIn, sender: Sender) -> Outcome {
        let admission = self.admission(&call.device);
        let proof = self.prove(Login::Typed(call.login), &call.password, sender, admission.device).await?;
        self.storage
            .write(move |tx| {
                proof.refund(tx)?;
                proof.stronger_hash.map_or(Ok(()), |hash| accounts::rehash(tx, &proof.holder, &hash))?;
                admission.enter(tx, proof.holder, Reason::LoggedInElsewhere)
            })
            .await
    }

    pub(super) async fn log_in_as_guest(&self, sender: Sender) -> Outcome {
        if !self.settings.allows_guests {
            return Err(Refused::new(Refusal::NotOffered, "This server takes no guests."));
        }
        let (admission, charge) = (self.admission(""), self.registration(sender));
        self.storage
            .write(move |tx| {
                charge(tx)?;
                // Each name that is taken makes the next one longer.
                for digits in 4..=18 {
                    let name = format!(
                        "Guest {:0digits$}",
                        u64::from_le_bytes(random()) % 10_u64.pow(digits as u32)
                    );
                    if let Some(holder) = accounts::create(tx, [&name, &names::key(&name), "", ""])? {
                        return admission.enter(tx, holder, Reason::LoggedInElsewhere);
                    }
                }
                Err(Refused::new(Refusal::Busy, "The server has no name left for a guest."))
            })
            .await
    }

    pub(super) async fn log_in_by_session(&self, call: wire::LogInBySession) -> Outcome {
        let ended = || Refused::new(Refusal::BadToken, "The session has ended. Log in again.");
        let admission = Admission { session: call.session, ..self.admission("") };
        self.storage
            .write(move |tx| {
                let (account, is_latest) =
                    sessions::find(tx, digest(&admission.session))?.ok_or_else(ended)?;
                if call.is_automatic && !is_latest {
                    return Ok(Answer::Displaced);
                }
                let holder = accounts::find(tx, By::Id(account))?.ok_or_else(ended)?;
                admission.enter(tx, holder, Reason::LoggedInElsewhere)
            })
            .await
    }

    pub(super) async fn log_out(&self, named: &str, own: Option<Digest>) -> Outcome {
        let ended = own.into_iter().chain([digest(named)]);
        self.storage
            .write(move |tx| ended.into_iter().try_for_each(|session| sessions::close(tx, session)))
            .await?;
        Ok(Answer::LoggedOut)
    }
}
