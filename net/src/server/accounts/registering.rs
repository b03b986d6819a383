//! Making accounts, at once or by mail, and resetting passwords.
//!
//! By mail, the name and the password come with the token. So a stranger chooses neither for another's address.

use super::entering::Admission;
use super::{Answer, Desk, Mail, MailKind, Outcome, names, throttled};
use crate::server::addresses::Sender;
use crate::server::digest::digest;
use crate::server::storage::Transaction;
use crate::server::storage::accounts::{self, By};
use crate::server::storage::letters::{self, Letter};
use crate::server::storage::throttles::Charge;
use crate::token::token;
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
        self.storage.write(move |tx| establish(tx, [&name, &email, &hash], admission, guest)).await
    }

    /// A token that is refused for its name or its password is not used up.
    pub(super) async fn redeem(&self, call: wire::Redeem, guest: Option<AccountId>) -> Outcome {
        let key = digest(call.token.trim());
        let letter = self.storage.read(move |tx| letters::find(tx, key)).await?.ok_or_else(bad_token)?;
        let name = match (letter.account, guest) {
            (None, _) => names::name(&call.name)?,
            (Some(_), None) => String::new(),
            (Some(_), Some(_)) => return Err(super::logged_in(true)),
        };
        let password = names::new_password(&call.password, self.settings.shortest_password)?;
        let (hash, admission) = (self.hashers.hash(password).await?, self.admission(&call.device));
        let finish = move |tx: &mut Transaction<'_>| {
            letters::take(tx, key, &letter)?.then_some(()).ok_or_else(bad_token)?;
            let Some(account) = letter.account else {
                return establish(tx, [&name, &letter.email, &hash], admission, guest);
            };
            let holder = accounts::find(tx, By::Id(account))?.ok_or_else(bad_token)?;
            let holder = accounts::set_password(tx, &holder, &hash)?.ok_or_else(bad_token)?;
            admission.enter(tx, holder, Reason::PasswordChanged)
        };
        self.storage.write(finish).await
    }

    /// Known and unknown addresses take the same statements and get the same answer. Only the mail differs.
    pub(super) async fn mail(&self, email: &str, is_reset: bool, sender: Sender) -> Outcome {
        let postman = self
            .postman
            .as_ref()
            .ok_or_else(|| Refused::new(Refusal::NotOffered, "This server sends no mail."))?;
        let (to, charge, lifetime) =
            (names::email(email)?, self.registration(sender), self.settings.mail_lifetime);
        let allowance = Charge::new(&format!("mail {is_reset} {to}"), self.settings.mails);
        let mail = self.storage.write(move |tx| {
            charge(tx)?;
            let (owner, token) = (accounts::find(tx, By::Email(&to))?.map(|own| own.account), token());
            if allowance.take(tx)?.is_err() {
                return Outcome::Ok(None);
            }
            let account = owner.as_ref().map(|own| own.id).filter(|_| is_reset);
            letters::add(tx, digest(&token), &Letter { email: to.clone(), account }, lifetime)?;
            Ok(match (owner, is_reset) {
                (None, true) => None,
                (None, false) => Some(Mail { kind: MailKind::Register, to, name: String::new(), token }),
                (Some(owner), true) => {
                    Some(Mail { kind: MailKind::ResetPassword, to, name: owner.name, token })
                }
                (Some(owner), false) => Some(Mail {
                    kind: MailKind::AlreadyRegistered,
                    to,
                    name: owner.name,
                    token: String::new(),
                }),
            })
        });
        mail.await?.into_iter().for_each(|mail| postman.post(mail));
        Ok(Answer::MailSent)
    }
}

/// Makes the account, or makes it of the guest's who is calling.
fn establish(
    tx: &mut Transaction<'_>,
    [name, email, hash]: [&str; 3],
    admission: Admission,
    guest: Option<AccountId>,
) -> Outcome {
    let (key, name_taken) = (names::key(name), || Refused::new(Refusal::NameTaken, "That name is taken."));
    if accounts::find(tx, By::Email(email))?.is_some() {
        return Err(Refused::new(Refusal::EmailTaken, "That e-mail address has an account."));
    }
    if accounts::find(tx, By::NameKey(&key))?.is_some() {
        return Err(name_taken());
    }
    if accounts::find(tx, By::Lookalike(name))?.is_some() {
        return Err(Refused::new(Refusal::NameTaken, "That name looks like one that is taken."));
    }
    let Some(guest) = guest else {
        let holder = accounts::create(tx, [name, &key, email, hash])?.ok_or_else(name_taken)?;
        return admission.enter(tx, holder, Reason::LoggedInElsewhere);
    };
    let holder = accounts::register_guest(tx, guest, [name, &key, email])?;
    let holder = holder.map(|holder| accounts::set_password(tx, &holder, hash)).transpose()?.flatten();
    admission
        .grant(tx, holder.ok_or_else(|| super::logged_in(false))?, Reason::LoggedInElsewhere)
        .map(Answer::Change)
}

fn bad_token() -> Refused {
    Refused::new(Refusal::BadToken, "That token is wrong, used or too old.")
}
