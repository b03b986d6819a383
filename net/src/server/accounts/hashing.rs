//! Argon2id on a fixed number of threads, which bounds its memory.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use argon2::password_hash::phc::PasswordHash;
use argon2::{Algorithm, Argon2, Params, PasswordHasher, PasswordVerifier, Version};
use tokio::sync::oneshot;

use super::Outcome;
use crate::platform::desktop::hosting;
use crate::server::{AccountSettings, no_thread};
use crate::token::{random, token};
use crate::{Error, Refusal, Refused, Result};

type Job = Box<dyn FnOnce(&Recipe) + Send>;

pub(super) struct Hashers(Sender<Job>);

pub(super) enum Verdict {
    Wrong,
    /// With a new hash, if the stored one is weaker than the settings.
    Right(Option<String>),
}

struct Recipe {
    live: Params,
    /// A real hash of a password that nobody has, for a login that has no hash of its own.
    dummy: PasswordHash,
}

impl Hashers {
    pub fn start(settings: &AccountSettings) -> Result<Self> {
        let recipe = Arc::new(Recipe::new(settings.hash_kib, settings.hash_passes)?);
        let (jobs, queue) = channel::<Job>();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..settings.hash_threads {
            let (recipe, queue) = (recipe.clone(), queue.clone());
            let work = move || {
                // Where cores are few, the tick comes first.
                hosting::lower_thread_priority();
                std::iter::from_fn(|| queue.lock().ok()?.recv().ok()).for_each(|job| job(&recipe));
            };
            thread::Builder::new().name("patchlight-hash".into()).spawn(work).map_err(no_thread)?;
        }
        Ok(Self(jobs))
    }

    pub async fn hash(&self, password: String) -> Outcome<String> {
        self.run(move |recipe| hash(&recipe.live, &password).map(|hash| hash.to_string())).await
    }

    /// A wrong password costs the same work whether the hash is a current one, an older one, broken or absent.
    pub async fn verify(&self, password: String, stored: Option<String>) -> Outcome<Verdict> {
        self.run(move |recipe| recipe.verify(&password, stored.as_deref())).await
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Recipe) -> Option<T> + Send + 'static,
    ) -> Outcome<T> {
        let (sender, receiver) = oneshot::channel();
        self.0.send(Box::new(move |recipe| _ = sender.send(work(recipe)))).ok();
        receiver
            .await
            .ok()
            .flatten()
            .ok_or_else(|| Refused::new(Refusal::Unavailable, "The server is out of memory."))
    }
}

impl Recipe {
    fn new(kib: u32, passes: u32) -> Result<Self> {
        let recipe = Params::new(kib, passes, 1, None)
            .ok()
            .and_then(|live| Some(Self { dummy: hash(&live, &token())?, live }));
        recipe.ok_or_else(|| Error::Settings(format!("Argon2 cannot run with {kib} KiB and {passes} passes")))
    }

    fn verify(&self, password: &str, stored: Option<&str>) -> Option<Verdict> {
        let (stored, params) = self.choose(stored);
        if Argon2::default().verify_password(password.as_bytes(), &stored).is_err() {
            self.filler(&params).and_then(|filler| hash(&filler, password));
            return Some(Verdict::Wrong);
        }
        let is_weak = params.m_cost() < self.live.m_cost()
            || params.t_cost() < self.live.t_cost()
            || stored.algorithm != self.dummy.algorithm;
        Some(Verdict::Right(is_weak.then(|| hash(&self.live, password)).flatten().map(|new| new.to_string())))
    }

    /// The hash to check against, with its parameters.
    fn choose(&self, stored: Option<&str>) -> (PasswordHash, Params) {
        let is_whole =
            |hash: &PasswordHash| hash.hash.is_some() && Algorithm::try_from(hash.algorithm.as_str()).is_ok();
        let parsed = stored.and_then(|text| PasswordHash::new(text).ok()).filter(is_whole);
        let usable = parsed.and_then(|hash| Params::try_from(&hash).ok().map(|params| (hash, params)));
        usable.unwrap_or_else(|| (self.dummy.clone(), self.live.clone()))
    }

    /// A hash whose work is what these parameters fall short of the live ones by.
    fn filler(&self, used: &Params) -> Option<Params> {
        let work = |params: &Params| u64::from(params.m_cost()) * u64::from(params.t_cost());
        let kib = work(&self.live).saturating_sub(work(used)) / u64::from(self.live.t_cost());
        Params::new(kib as u32, self.live.t_cost(), 1, None).ok()
    }
}

fn hash(params: &Params, password: &str) -> Option<PasswordHash> {
    let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params.clone());
    argon2.hash_password_with_salt(password.as_bytes(), &random::<16>()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_password_fills_as_many_blocks_whatever_is_stored() {
        let recipe = Recipe::new(96, 3).unwrap();
        let made =
            |kib, passes| hash(&Params::new(kib, passes, 1, None).unwrap(), "right").unwrap().to_string();
        let stored = [
            &made(96, 3),
            &made(48, 2),
            &made(96, 1),
            "",
            "$argon2id$v=19$m=96,t=3,p=1",
            "$md5$c2FsdHNhbHQ$aGFzaGhhc2hoYXNo",
        ];
        for stored in stored.map(Some).into_iter().chain([None]) {
            let (hash, params) = recipe.choose(stored);
            let blocks = [Some(params.clone()), recipe.filler(&params)]
                .into_iter()
                .flatten()
                .map(|own| own.m_cost() * own.t_cost());
            assert_eq!(blocks.sum::<u32>(), 96 * 3, "{stored:?}");
            let outcome = Argon2::default().verify_password(b"wrong", &hash);
            assert_eq!(
                outcome,
                Err(argon2::password_hash::Error::PasswordInvalid),
                "{stored:?} is really hashed"
            );
        }
    }
}
