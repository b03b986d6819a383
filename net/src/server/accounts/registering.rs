//! Making accounts, at once or by mail, and resetting passwords.
//!
//! By mail, the password comes with the token. So a stranger cannot set one for an address that its owner then confirms.

use super::entering::Admission;
use super::{Answer, Desk, Mail, MailKind, Outcome, names, throttled};
use crate::server::addresses::Sender;
use crate::server::storage::Transaction;
use crate::server::storage::accounts::{self, By};
use crate::server::storage::letters::{self, Letter};
use crate::server::storage::throttles::Charge;
use crate::token::{digest, token};
use crate::{AccountId, Reason, Refusal, Refused, wire};

impl Desk {
    /// The step that counts one against an address.
    pub(super) fn registration(
        &self,
        sender: Sender,
    ) -> impl FnOnce(&mut Transaction<'_>) -> Outcome<()> + use<> {
        let charge = Charge::new(&format!("registration {}", sender.0), self.settings.registrations);
        move |tx| charge.take(tx)?.map_err(throttled)
    }

    pub(super) async fn register(
        &self,
        call: wire::Register,
        sender: Sender,
        guest: Option<AccountId>,
    ) -> Outcome {
        if self.postman.is_some() {
            return Err(Refused::new(Refusal::NotOffered, "This server registers by mail."));
        }
        let name = names::name(&call.name)?;
        let email = if call.email.trim().is_empty() { String::new() } else { names::email(&call.email)? };
        let password = names::new_password(&call.password, self.settings.shortest_password)?;
        self.storage.write(self.registration(sender)).await?;
        let (hash, admission) = (self.hashers.hash(password).await?, self.admission(&call.device));
        let letter = Letter { email, name, account: guest };
        self.storage.write(move |tx| establish(tx, &letter, &hash, admission, guest)).await
    }

    pub(super) async fn register_by_mail(
        &self,
        call: wire::RegisterByMail,
        sender: Sender,
        guest: Option<AccountId>,
    ) -> Outcome {
        self.mail(
            Letter { name: names::name(&call.name)?, email: names::email(&call.email)?, account: guest },
            sender,
        )
        .await
    }

    pub(super) async fn reset_password(&self, call: wire::ResetPassword, sender: Sender) -> Outcome {
        self.mail(Letter { name: String::new(), email: names::email(&call.email)?, account: None }, sender)
            .await
    }

    pub(super) async fn redeem(&self, call: wire::Redeem, guest: Option<AccountId>) -> Outcome {
        let (key, password) = (
            digest(call.token.trim()),
            names::new_password(&call.password, self.settings.shortest_password)?,
        );
        self.storage.write(move |tx| letters::exists(tx, key)?.then_some(()).ok_or_else(bad_token)).await?;
        let (hash, admission) = (self.hashers.hash(password).await?, self.admission(&call.device));
        self.storage
            .write(move |tx| {
                let letter = letters::take(tx, key)?.ok_or_else(bad_token)?;
                if guest.is_some() && guest != letter.account {
                    return Err(Refused::new(
                        Refusal::WrongState,
                        "That token is not for this guest. Log out first.",
                    ));
                }
                if !letter.name.is_empty() {
                    return establish(tx, &letter, &hash, admission, guest);
                }
                let holder = accounts::find(tx, By::Id(letter.account.ok_or_else(bad_token)?))?
                    .ok_or_else(bad_token)?;
                let holder = accounts::set_password(tx, &holder, &hash)?.ok_or_else(bad_token)?;
                admission.enter(tx, holder, Reason::PasswordChanged)
            })
            .await
    }

    /// Known and unknown addresses take the same statements and get the same answer. Only the mail differs.
    async fn mail(&self, mut letter: Letter, sender: Sender) -> Outcome {
        let postman = self
            .postman
            .as_ref()
            .ok_or_else(|| Refused::new(Refusal::NotOffered, "This server sends no mail."))?;
        let (charge, lifetime, is_reset) =
            (self.registration(sender), self.settings.mail_lifetime, letter.name.is_empty());
        let allowance = Charge::new(&format!("mail {is_reset} {}", letter.email), self.settings.mails);
        let mail = self.storage.write(move |tx| {
            charge(tx)?;
            if accounts::find(tx, By::NameKey(&names::key(&letter.name)))?.is_some() {
                return Err(name_taken());
            }
            let (owner, token) =
                (accounts::find(tx, By::Email(&letter.email))?.map(|own| own.account), token());
            letter.account = if is_reset { owner.as_ref().map(|own| own.id) } else { letter.account };
            if allowance.take(tx)?.is_err() {
                return Ok(None);
            }
            letters::add(tx, digest(&token), &letter, lifetime)?;
            Ok(match (owner, is_reset) {
                (None, true) => None,
                (None, false) => Some(Mail::new(MailKind::Register, letter.email, letter.name, token)),
                (Some(owner), true) => {
                    Some(Mail::new(MailKind::ResetPassword, letter.email, owner.name, token))
                }
                (Some(owner), false) => {
                    Some(Mail::new(MailKind::AlreadyRegistered, letter.email, owner.name, String::new()))
                }
            })
        });
        mail.await?.into_iter().for_each(|mail| postman.post(mail));
        Ok(Answer::MailSent)
    }
}

/// Makes the account, or gives it to the guest that the letter names. `guest` is the one who is calling.
fn establish(
    tx: &mut Transaction<'_>,
    letter: &Letter,
    hash: &str,
    admission: Admission,
    guest: Option<AccountId>,
) -> Outcome {
    let key = names::key(&letter.name);
    if accounts::find(tx, By::Email(&letter.email))?.is_some() {
        return Err(Refused::new(Refusal::EmailTaken, "That e-mail address has an account."));
    }
    if accounts::find(tx, By::NameKey(&key))?.is_some() {
        return Err(name_taken());
    }
    let fields = [&*letter.name, &key, &letter.email, hash];
    // Whoever held the guest's session has not shown that the address is theirs, so that session ends.
    let registered = letter.account.map(|id| accounts::register_guest(tx, id, fields)).transpose()?.flatten();
    let holder = match registered {
        Some(holder) => accounts::set_password(tx, &holder, hash)?,
        None if guest.is_some() => {
            return Err(Refused::new(Refusal::WrongState, "This guest has registered already."));
        }
        None => accounts::create(tx, fields)?,
    };
    let entry = admission.grant(tx, holder.ok_or_else(name_taken)?, Reason::LoggedInElsewhere)?;
    Ok(if guest.is_some() { Answer::Change(entry) } else { Answer::Enter(entry, Reason::LoggedInElsewhere) })
}

fn name_taken() -> Refused {
    Refused::new(Refusal::NameTaken, "That name is taken.")
}

fn bad_token() -> Refused {
    Refused::new(Refusal::BadToken, "That token is wrong, used or too old.")
}
