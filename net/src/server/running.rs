//! The life of the server's thread.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::{LocalSet, spawn_local, unconstrained};
use tokio::time::{sleep, sleep_until};

use super::accounts::Desk;
use super::door::Order;
use super::hub::{Core, Game, Hub, Shared};
use super::sockets::{Port, Sockets};
use super::storage::{Archive, Job, Storage, sessions, unsaved};
use super::{ServerSettings, stopping};
use crate::platform::desktop::hosting;
use crate::{Error, Result};

const SWEEP: Duration = Duration::from_millis(100);
/// How often it asks whether its players have logged in to another server, and how many of those go to a clean-up.
const EVICTIONS: Duration = Duration::from_millis(250);
const PURGE_EVERY: u32 = 2400;
/// A tick that is so many periods late is skipped, and not made up for.
const CATCH_UP: u32 = 5;

/// Where a server listens, with the ports that it was given.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Addresses {
    pub players: Option<SocketAddr>,
    pub metrics: Option<SocketAddr>,
}

/// `ready` gets the addresses once clients can come.
pub(super) fn run(
    settings: ServerSettings,
    game: Box<dyn Game>,
    orders: UnboundedReceiver<Order>,
    ready: &Sender<Addresses>,
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::System(format!("the server cannot start: {error}")))?;
    let storage = Storage::open(&settings.database)?;
    let desk = Rc::new(Desk::new(settings.accounts.clone(), storage.clone())?);
    LocalSet::new().block_on(&runtime, async {
        let players = settings.address.map(listen).transpose()?;
        let metrics = settings.metrics_address.map(listen).transpose()?;
        let address = |listener: &Option<TcpListener>| listener.as_ref()?.local_addr().ok();
        let addresses = Addresses { players: address(&players), metrics: address(&metrics) };
        let unsaved_folder = settings.unsaved_folder.clone().or_else(|| settings.database.unsaved_folder());
        if let Some(folder) = &unsaved_folder {
            unsaved::restore(folder, &storage).await?;
        }
        let (archive, mut stored) = Archive::new(storage.clone());
        let core = Core::new(settings.clone(), archive);
        let sockets = Rc::new(Sockets::new(&settings, || Rc::new(RefCell::new(Hub::new(core, game, desk))))?);
        let (hub, stop) = (sockets.hub().clone(), sockets.hub().borrow().core.stop.clone());
        hub.borrow_mut().open()?;

        let listening = [(players, Port::Players), (metrics, Port::Metrics)].map(|(listener, port)| {
            listener.map(|listener| spawn_local(sockets.clone().listen(listener, port)))
        });
        let chores = [spawn_local(sweep(hub.clone())), spawn_local(watch_storage(hub.clone(), storage))];
        spawn_local(obey(orders, sockets, stop.clone()));
        let results = hub.clone();
        spawn_local(async move {
            while let Some((ticket, event)) = stored.recv().await {
                results.borrow_mut().stored(ticket, event);
            }
        });
        addresses.players.inspect(|address| tracing::info!("listening on {address}"));
        ready.send(addresses).ok();

        spawn_local(tick_until(hub.clone(), stop)).await.ok();
        listening.iter().flatten().chain(&chores).for_each(|task| task.abort());
        stopping::stop(&hub, unsaved_folder.as_deref()).await
    })
}

fn listen(address: SocketAddr) -> Result<TcpListener> {
    hosting::listen(address).map_err(|error| Error::System(format!("cannot listen on {address}: {error}")))
}

async fn tick_until(hub: Shared, stop: Rc<Notify>) {
    let (period, mut due) = (hub.borrow().core.period(), Instant::now());
    loop {
        due += period;
        tokio::select! {
            biased;
            () = stop.notified() => return,
            () = sleep_until(due.into()) => {}
        }
        let behind = (due.elapsed().as_nanos() / period.as_nanos()) as u32;
        if behind >= CATCH_UP {
            due += period * behind;
            hub.borrow_mut().core.metrics.skipped_ticks += u64::from(behind);
        }
        // tokio would otherwise let it write to only some sockets at a time.
        unconstrained(async { hub.borrow_mut().tick(due) }).await;
        hub.borrow_mut().core.metrics.time_tick(due.elapsed());
        // Even if the next tick is due already, the sockets get their turn.
        tokio::task::yield_now().await;
    }
}

async fn sweep(hub: Shared) {
    loop {
        // Judging by this time, a room that has stalled costs no client its connection.
        let before = Instant::now();
        sleep(SWEEP).await;
        hub.borrow_mut().sweep(before);
    }
}

async fn watch_storage(hub: Shared, storage: Storage) {
    for round in 0_u32.. {
        if round % PURGE_EVERY == 0 {
            storage.purge().await.ok();
        }
        sleep(EVICTIONS).await;
        storage.erase().await.ok();
        for (account, presence, reason) in storage.read(sessions::evictions).await.unwrap_or_default() {
            hub.borrow_mut().evict(account, presence, reason);
            hub.borrow().core.archive.post(account, Job::Release(presence - 1));
        }
    }
}

async fn obey(mut orders: UnboundedReceiver<Order>, sockets: Rc<Sockets>, stop: Rc<Notify>) {
    while let Some(order) = orders.recv().await {
        match order {
            Order::Serve(pipe) => _ = spawn_local(sockets.clone().serve_local(pipe)),
            Order::Metrics(sender) => _ = sender.send(sockets.metrics()),
            Order::StopOnSignal => _ = spawn_local(stop_on_signal(stop.clone())),
            Order::Stop => stop.notify_one(),
        }
    }
}

async fn stop_on_signal(stop: Rc<Notify>) {
    tokio::select! {
        Some(()) = hosting::termination() => stop.notify_one(),
        Ok(()) = tokio::signal::ctrl_c() => stop.notify_one(),
        else => patchlight_files::report!(warn, "signals cannot be caught, so they will end the server with no last saves"),
    }
}
