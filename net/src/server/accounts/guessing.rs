//! Checks a password, within the throttles.
//!
//! Each try is charged before its hash and refunded if it is right, so tries at the same time cannot outrun a limit.
//! All is keyed by the login as it was typed, so an account that does not exist is throttled like one that does.

use super::hashing::Verdict;
use super::{Desk, Outcome, names, throttled, wrong_login};
use crate::server::addresses::Sender;
use crate::server::digest::{Digest, digest};
use crate::server::storage::Transaction;
use crate::server::storage::accounts::{self, By, Holder};
use crate::server::storage::throttles::Charge;
use crate::{AccountId, Result};

/// A shorter key could be guessed.
const SHORTEST_DEVICE_KEY: usize = 32;

pub(super) enum Login {
    Typed(String),
    Known(AccountId),
}

/// A password was right.
pub(super) struct Proof {
    pub holder: Holder,
    pub stronger_hash: Option<String>,
    charges: Vec<Charge>,
}

impl Desk {
    pub(super) async fn prove(
        &self,
        login: Login,
        password: &str,
        sender: Sender,
        device: Option<Digest>,
    ) -> Outcome<Proof> {
        let password = names::password(password).ok_or_else(wrong_login)?;
        let (settings, Sender(address)) = (self.settings.clone(), sender);
        let (holder, charges) = self
            .storage
            .write(move |tx| {
                let (subject, holder) = match login {
                    Login::Known(id) => (format!("@{}", id.0), accounts::find(tx, By::Id(id))?),
                    Login::Typed(typed) => match names::email(&typed) {
                        Ok(email) => (format!(":{email}"), accounts::find(tx, By::Email(&email))?),
                        Err(_) => (
                            format!(":{}", names::key(&typed)),
                            accounts::find(tx, By::NameKey(&names::key(&typed)))?,
                        ),
                    },
                };
                let id = holder.as_ref().map_or(AccountId(0), |holder| holder.account.id);
                let mut charges = Vec::new();
                let mut charge = |tx: &mut Transaction<'_>, subject: String, throttle| {
                    let charge = Charge::new(&subject, throttle);
                    charge.take(tx).map(|taken| taken.map(|()| charges.push(charge)))
                };
                match device {
                    Some(key) if accounts::knows_device(tx, id, key)? => {
                        charge(tx, format!("device {key:?} {}", id.0), settings.guesses)?
                            .map_err(throttled)?;
                    }
                    _ => {
                        charge(tx, format!("address {address}"), settings.guesses_by_address)?
                            .map_err(throttled)?;
                        charge(tx, format!("pair {address} {subject}"), settings.guesses)?
                            .map_err(throttled)?;
                        if charge(tx, format!("login {subject}"), settings.guesses_by_login)?.is_err() {
                            charge(tx, format!("attack {address} {subject}"), settings.guesses_under_attack)?
                                .map_err(throttled)?;
                        }
                    }
                }
                Outcome::Ok((holder, charges))
            })
            .await?;
        match (
            self.hashers.verify(password, holder.as_ref().map(|holder| holder.hash.clone())).await?,
            holder,
        ) {
            (Verdict::Right(stronger_hash), Some(holder)) => Ok(Proof { holder, stronger_hash, charges }),
            _ => Err(wrong_login()),
        }
    }
}

impl Proof {
    pub fn refund(&self, tx: &mut Transaction<'_>) -> Result<()> {
        self.charges.iter().try_for_each(|charge| charge.give_back(tx))
    }
}

pub(super) fn device(key: &str) -> Option<Digest> {
    (key.len() >= SHORTEST_DEVICE_KEY).then(|| digest(key))
}
