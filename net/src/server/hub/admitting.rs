//! How a connection comes to have a player: by an account call, or by resuming.

use super::link::Stage;
use super::player::Player;
use super::{Hub, LinkId, Shared};
use crate::server::PlayerId;
use crate::server::accounts::{Answer, Caller, Entry};
use crate::server::digest::digest;
use crate::server::storage::Job;
use crate::token::token;
use crate::wire::{self, Body, Call};
use crate::{AccountId, BadMessage, Disconnect, Reason, Refusal, Refused};

impl Hub {
    /// Ends an account's stay if it is from before this presence.
    pub fn evict(&mut self, account: AccountId, presence: i64, reason: Reason) {
        let player = self.core.by_account.get(&account).copied();
        if let Some(player) = player.filter(|player| self.core.players[player].presence < presence) {
            self.core.dismiss(player, reason.into());
            self.settle();
        }
    }

    pub(super) fn ask(&mut self, shared: &Shared, id: LinkId, call: Call) -> Result<(), Disconnect> {
        let Some(link) = self.core.links.get_mut(&id) else { return Ok(()) };
        if std::mem::replace(&mut link.is_asking, true) {
            return Err(BadMessage::new("an account call came before the last was answered").into());
        }
        let player = if let Stage::Playing(player) = link.stage { Some(player) } else { None };
        let login = player
            .and_then(|player| self.core.players.get(&player))
            .map(|own| (own.account.clone(), own.session));
        let (caller, desk, shared) =
            (Caller { sender: link.sender, login }, self.desk.clone(), shared.clone());
        tokio::task::spawn_local(async move {
            let answer = desk.answer(call, caller).await;
            shared.borrow_mut().answer(id, player, answer);
        });
        Ok(())
    }

    pub(super) fn resume(&mut self, id: LinkId, token: &str, ack: u64) -> Result<(), Disconnect> {
        let key = digest(token);
        if self.core.links.get(&id).is_some_and(|link| link.is_asking) {
            return Err(BadMessage::new("it cannot resume during an account call").into());
        }
        if let Some((_, why)) = self.core.epitaphs.get(&key) {
            return Err(why.clone());
        }
        let Some(&own) = self.core.by_resume.get(&key) else {
            self.refuse(id, Refused::new(Refusal::BadToken, "There is nothing to resume."));
            return Ok(());
        };
        self.core.players[&own]
            .link
            .into_iter()
            .for_each(|old| self.core.hang_up(old, Reason::Replaced.into()));
        let Some((player, link)) = self.core.players.get_mut(&own).zip(self.core.links.get_mut(&id)) else {
            return Ok(());
        };
        (player.link, link.stage) = (Ok(id), Stage::Playing(own));
        player.reliable.confirm(ack)?;
        player.reliable.rewind();
        player.view.forget();
        link.send(player.reliable.ack(), Some(wire::Resumed {}.into()));
        player.change.iter().for_each(|change| link.send(0, Some(change.clone().into())));
        player.flush(link);
        self.core.metrics.resumes += 1;
        Ok(())
    }

    /// The connection may be gone by now, and its player may be on another.
    fn answer(&mut self, id: LinkId, own: Option<PlayerId>, answer: Result<Answer, Refused>) {
        self.core.links.entry(id).and_modify(|link| link.is_asking = false);
        match answer {
            Err(refused) => self.refuse(id, refused),
            Ok(Answer::MailSent) => self.tell(id, wire::MailSent {}.into()),
            Ok(Answer::Enter(entry, reason)) => {
                self.evict(entry.account.id, entry.presence, reason);
                self.admit(id, entry);
            }
            Ok(Answer::Change(Entry { account, session, presence, .. })) => {
                let (change, mut link) = (wire::AccountChanged { name: account.name.clone(), session }, id);
                if let Some(player) = own.and_then(|own| self.core.players.get_mut(&own)) {
                    (player.account, player.session) = (account.clone(), digest(&change.session));
                    (player.presence, player.change, link) =
                        (presence, Some(change.clone()), player.link.unwrap_or(id));
                }
                self.evict(account.id, presence, Reason::PasswordChanged);
                self.tell(link, change.into());
            }
            Ok(Answer::LoggedOut) => match own {
                Some(own) => self.core.dismiss(own, Reason::LoggedOut.into()),
                None => self.core.hang_up(id, Reason::LoggedOut.into()),
            },
            Ok(Answer::Deleted(account)) => self.evict(account, i64::MAX, Reason::AccountDeleted),
            Ok(Answer::Displaced) => self.core.hang_up(id, Reason::LoggedInElsewhere.into()),
        }
        self.settle();
    }

    fn admit(&mut self, id: LinkId, Entry { account, session, presence, is_held }: Entry) {
        if is_held {
            self.core.archive.post(account.id, Job::AwaitHandover(presence));
        }
        if self.core.by_account.contains_key(&account.id) {
            return self.core.hang_up(id, Reason::LoggedInElsewhere.into());
        }
        if self.core.players.len() >= self.core.settings.limits.connections {
            return self.core.hang_up(id, Reason::Full.into());
        }
        let (own, resume) = (PlayerId(self.core.next_id(), account.id), token());
        let Some(link) = self.core.links.get_mut(&id).filter(|link| !link.is_closed()) else { return };
        link.stage = Stage::Playing(own);
        tracing::debug!(account = account.id.0, from = %link.sender.0, "a player joins");
        let player = Player {
            account: account.clone(),
            link: Ok(id),
            view: Default::default(),
            round_trip: None,
            behind: None,
            change: None,
            reliable: Default::default(),
            inputs: Default::default(),
            resume: digest(&resume),
            session: digest(&session),
            presence,
            is_leaving: false,
        };
        self.core.by_account.insert(account.id, own);
        self.core.by_resume.insert(player.resume, own);
        self.core.players.insert(own, player);
        self.core.metrics.logins += 1;
        let (name, is_guest) = (account.name, account.is_guest);
        self.tell(id, wire::LoggedIn { account: account.id.0, name, is_guest, session, resume }.into());
        self.call(|game, core| game.join(core, own));
    }

    fn refuse(&mut self, id: LinkId, Refused { refusal, detail, retry_after }: Refused) {
        let retry_millis = retry_after.map_or(0, |time| time.as_millis().try_into().unwrap_or(u32::MAX));
        self.core.metrics.count_refusal(refusal);
        self.tell(id, wire::Refused { refusal, detail, retry_millis }.into());
    }

    fn tell(&mut self, id: LinkId, body: Body) {
        self.core.links.entry(id).and_modify(|link| link.send(0, Some(body)));
    }
}
