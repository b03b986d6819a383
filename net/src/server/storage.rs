//! The database, on a thread of its own. Each call is one transaction, and calls end in the order in which they are made.

pub(super) mod accounts;
mod archive;
pub(super) mod letters;
mod migrations;
#[cfg(feature = "postgres")]
mod postgres;
mod records;
pub(super) mod sessions;
mod sql;
mod sqlite;
pub(super) mod throttles;
mod transaction;
pub(super) mod unsaved;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

pub(super) use self::archive::{Archive, Job};
use self::transaction::Store;
pub(super) use self::transaction::Transaction;
use super::{Database, no_thread};
use crate::{Error, Result};

type Work = Box<dyn FnOnce(&mut Store) + Send>;

#[derive(Clone)]
pub(super) struct Storage(Rc<Worker>);

struct Worker {
    jobs: Option<Sender<Work>>,
    is_up: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Storage {
    /// Waits until the database is open, and has this version's tables.
    pub fn open(database: &Database) -> Result<Self> {
        let (mut store, (jobs, queue)) = (Store::open(database)?, channel::<Work>());
        let is_up = store.is_up.clone();
        let work = move || {
            for job in queue {
                job(&mut store);
            }
            store.erase();
        };
        let thread =
            thread::Builder::new().name("patchlight-storage".into()).spawn(work).map_err(no_thread)?;
        Ok(Self(Rc::new(Worker { jobs: Some(jobs), is_up, thread: Some(thread) })))
    }

    /// Whether the last call has worked, and the last write too if that was lately.
    pub fn is_up(&self) -> bool {
        self.0.is_up.load(Ordering::Relaxed)
    }

    /// An error of any kind undoes all that `work` has done.
    pub async fn write<T: Send + 'static, E: From<Error> + Send + 'static>(
        &self,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        self.run(|store| store.write(work)).await?
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(|store| store.read(work)).await?
    }

    /// Deletes what has expired.
    pub async fn purge(&self) -> Result<()> {
        self.write(accounts::purge).await
    }

    /// Erases deleted data from the disk, if a reader has held that up.
    pub async fn erase(&self) -> Result<()> {
        self.run(Store::erase).await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce(&mut Store) -> T + Send + 'static) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        let job = move |store: &mut Store| {
            // After a stop nobody listens, and each call to a database that is down would take its whole timeout.
            if !sender.is_closed() || store.is_up.load(Ordering::Relaxed) {
                sender.send(work(store)).ok();
            }
        };
        self.0.jobs.as_ref().and_then(|jobs| jobs.send(Box::new(job)).ok());
        receiver.await.map_err(|_| Error::Storage("its thread has stopped".into()))
    }
}

/// What was asked for is still done, unless the database is down.
impl Drop for Worker {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().and_then(|thread| thread.join().ok());
    }
}
