//! The connections and the players, and what can be done to them without calling the room.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use super::link::{Link, LinkId, Stage, Stream};
use super::player::Player;
use crate::bucket::Bucket;
use crate::platform::desktop::frames::{Frames, Side};
use crate::server::addresses::Sender;
use crate::server::digest::Digest;
use crate::server::metrics::Metrics;
use crate::server::storage::{Archive, Job};
use crate::server::{PlayerId, ServerSettings};
use crate::wire::{OVERHEAD, PAYLOAD_LIMIT};
use crate::{AccountId, Disconnect, Error, Reason, Result, single_line};

/// For a moment, a send queue may hold this many times its limit.
const PEAK: usize = 8;

pub(in crate::server) struct Core {
    pub settings: ServerSettings,
    pub started: Instant,
    /// When the last tick was due, since then.
    pub(super) tick_time: Duration,
    pub links: BTreeMap<LinkId, Link>,
    pub players: BTreeMap<PlayerId, Player>,
    pub by_account: HashMap<AccountId, PlayerId>,
    pub(super) by_resume: HashMap<Digest, PlayerId>,
    /// Why stays have ended, and when, for a client that missed it and comes back to resume.
    pub(super) epitaphs: HashMap<Digest, (Instant, Disconnect)>,
    pub(super) leaving: VecDeque<(PlayerId, Disconnect)>,
    last_id: u64,
    pub archive: Archive,
    pub metrics: Metrics,
    pub stop: Rc<Notify>,
}

impl Core {
    pub fn new(settings: ServerSettings, archive: Archive) -> Self {
        let (links, players, by_account, by_resume, epitaphs, leaving, metrics, stop, tick_time) =
            Default::default();
        let (started, last_id) = (Instant::now(), 0);
        Self {
            settings,
            started,
            tick_time,
            links,
            players,
            by_account,
            by_resume,
            epitaphs,
            leaving,
            last_id,
            archive,
            metrics,
            stop,
        }
    }

    pub fn period(&self) -> Duration {
        Duration::from_secs(1) / self.settings.tick_rate
    }

    pub(super) fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn connect(&mut self, stream: Box<dyn Stream>, sender: Sender, accepted: Instant) -> LinkId {
        let (id, limits) = (self.next_id(), &self.settings.limits);
        let link = Link {
            stream,
            frames: Frames::new(Side::Server, limits.message_bytes + OVERHEAD),
            waker: None,
            sender,
            stage: Stage::Greeting(accepted + limits.handshake),
            is_asking: false,
            allowance: Bucket::new(limits.message_rate.into(), limits.message_burst.into(), accepted),
            heard: accepted,
        };
        self.links.insert(id, link);
        id
    }

    pub fn send(
        &mut self,
        players: impl IntoIterator<Item = PlayerId>,
        request: u64,
        payload: Vec<u8>,
    ) -> Result<()> {
        let (bytes, limit) = (payload.len(), PAYLOAD_LIMIT.min(PEAK * self.settings.limits.send_queue_bytes));
        if bytes > limit {
            return Err(Error::TooLarge { bytes, limit });
        }
        let payload = Arc::<[u8]>::from(payload);
        players.into_iter().for_each(|player| self.enqueue(player, request, payload.clone()));
        Ok(())
    }

    fn enqueue(&mut self, id: PlayerId, request: u64, payload: Arc<[u8]>) {
        let limit = PEAK * self.settings.limits.send_queue_bytes;
        let Some(player) = self.players.get_mut(&id) else { return };
        if player.reliable.bytes + payload.len() > limit {
            let waiting = format!("more than {limit} bytes were waiting for it");
            return self.dismiss(id, Disconnect::new(Reason::TooSlow, waiting));
        }
        // After a message that had no room, no later one may arrive either.
        if !player.is_leaving {
            player.reliable.push(request, payload);
            player
                .link
                .ok()
                .and_then(|link| self.links.get_mut(&link))
                .into_iter()
                .for_each(|link| player.flush(link));
        }
    }

    /// Tops up a connection that has sent all that it had.
    pub fn refill(&mut self, id: LinkId) {
        if let Some(link) = self.links.get_mut(&id)
            && let Stage::Playing(player) = link.stage
        {
            self.players.entry(player).and_modify(|player| player.flush(link));
        }
    }

    /// Has a player leave as soon as the room can be told.
    pub fn dismiss(&mut self, id: PlayerId, why: Disconnect) {
        if let Some(player) = self.players.get_mut(&id).filter(|player| !player.is_leaving) {
            player.is_leaving = true;
            self.leaving.push_back((id, why));
        }
    }

    pub(super) fn remove(&mut self, id: PlayerId, why: Disconnect) {
        let Some(mut player) = self.players.remove(&id) else { return };
        tracing::debug!(account = player.account.id.0, "a player leaves: {}", single_line(&why.to_string()));
        self.by_account.remove(&player.account.id);
        self.by_resume.remove(&player.resume);
        self.archive.post(player.account.id, Job::Release(player.presence));
        if !matches!(why.reason, Reason::Left | Reason::ResumeExpired) {
            self.epitaphs.insert(player.resume, (Instant::now(), why.clone()));
        }
        if let Some(link) = player.link.ok().and_then(|link| self.links.get_mut(&link)) {
            if why.reason != Reason::TooSlow {
                player.flush_up_to(PEAK * self.settings.limits.send_queue_bytes, link);
            }
            link.send(player.reliable.ack(), None);
        }
        player.link.into_iter().for_each(|link| self.hang_up(link, why.clone()));
    }

    /// Closes a connection. Its player stays, and can resume.
    pub fn hang_up(&mut self, id: LinkId, why: Disconnect) {
        let Some(link) = self.links.get_mut(&id).filter(|link| !link.is_closed()) else { return };
        self.metrics.count_disconnect(why.reason);
        link.send(0, Some(why.to_wire()));
        link.frames.close(why.reason);
        if let Stage::Playing(player) = std::mem::replace(&mut link.stage, Stage::Closed) {
            self.players.entry(player).and_modify(|player| player.link = Err(Instant::now()));
        }
    }

    /// Closes a connection, and ends its player's stay.
    pub(super) fn expel(&mut self, id: LinkId, why: Disconnect) {
        match self.links.get(&id).map(|link| link.stage) {
            Some(Stage::Playing(player)) => self.dismiss(player, why),
            _ => self.hang_up(id, why),
        }
    }
}
