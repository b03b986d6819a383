//! What a player has to give the password for again.

use super::guessing::{Login, device};
use super::{Answer, Desk, Outcome, names, wrong_login};
use crate::server::addresses::Sender;
use crate::server::storage::accounts::{self, By};
use crate::server::storage::sessions;
use crate::{Account, AccountId, Reason, wire};

impl Desk {
    pub(super) async fn change_password(
        &self,
        call: wire::ChangePassword,
        account: AccountId,
        sender: Sender,
    ) -> Outcome {
        let new = names::new_password(&call.new_password, self.settings.shortest_password)?;
        let admission = self.admission(&call.device);
        let proof = self.prove(Login::Known(account), &call.old_password, sender, admission.device).await?;
        let hash = self.hashers.hash(new).await?;
        self.storage
            .write(move |tx| {
                proof.refund(tx)?;
                let holder = accounts::set_password(tx, &proof.holder, &hash)?.ok_or_else(wrong_login)?;
                admission.grant(tx, holder, Reason::PasswordChanged).map(Answer::Change)
            })
            .await
    }

    pub(super) async fn delete_account(
        &self,
        call: wire::DeleteAccount,
        account: Account,
        sender: Sender,
    ) -> Outcome {
        let proof = match account.is_guest {
            true => None,
            false => Some(
                self.prove(Login::Known(account.id), &call.password, sender, device(&call.device)).await?,
            ),
        };
        self.storage
            .write(move |tx| {
                let holder = match proof {
                    Some(proof) => proof.refund(tx).map(|()| Some(proof.holder))?,
                    None => accounts::find(tx, By::Id(account.id))?.filter(|holder| holder.account.is_guest),
                };
                sessions::displace(tx, &holder.ok_or_else(wrong_login)?, Reason::AccountDeleted)?
                    .ok_or_else(wrong_login)?;
                accounts::delete(tx, account.id)?;
                Ok(Answer::Deleted(account.id))
            })
            .await
    }
}
