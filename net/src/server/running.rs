//! The life of the server's thread.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::{LocalSet, spawn_local, unconstrained};
use tokio::time::{sleep, sleep_until};

use super::ServerSettings;
use super::accounts::Desk;
use super::door::Order;
use super::hub::{Core, Game, Hub, Shared};
use super::sockets::Sockets;
use super::storage::{Archive, Job, Storage, sessions};
use crate::{Error, Result};

const SWEEP: Duration = Duration::from_millis(100);
/// How often it asks whether its players have logged in to another server, and how many of those go to a clean-up.
const EVICTIONS: Duration = Duration::from_millis(250);
const PURGE_EVERY: u32 = 2400;
/// A tick that is so many periods late is skipped, and not made up for.
const CATCH_UP: u32 = 5;
/// How long a stop waits for the clients to be told, and for the last saves and mails.
const FAREWELL: Duration = Duration::from_secs(1);
const LAST_SAVES: Duration = Duration::from_secs(60);

/// `ready` gets the address once clients can come.
pub(super) fn run(
    settings: ServerSettings,
    game: Box<dyn Game>,
    orders: UnboundedReceiver<Order>,
    ready: &Sender<Option<SocketAddr>>,
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::System(format!("the server cannot start: {error}")))?;
    let storage = Storage::open(&settings.database)?;
    let desk = Rc::new(Desk::new(settings.accounts.clone(), storage.clone())?);
    LocalSet::new().block_on(&runtime, async {
        let listener = settings.address.map(listen).transpose()?;
        let address = listener.as_ref().and_then(|listener| listener.local_addr().ok());
        let (archive, mut stored) = Archive::new(storage.clone());
        let core = Core::new(settings.clone(), archive);
        let sockets = Rc::new(Sockets::new(&settings, || Rc::new(RefCell::new(Hub::new(core, game, desk))))?);
        let (hub, stop) = (sockets.hub().clone(), sockets.hub().borrow().core.stop.clone());
        hub.borrow_mut().open()?;

        let listening = listener.map(|listener| spawn_local(sockets.clone().listen(listener)));
        let chores = [spawn_local(sweep(hub.clone())), spawn_local(watch_storage(hub.clone(), storage))];
        spawn_local(obey(orders, sockets, stop.clone()));
        let results = hub.clone();
        spawn_local(async move {
            while let Some((ticket, event)) = stored.recv().await {
                results.borrow_mut().stored(ticket, event);
            }
        });
        address.inspect(|address| tracing::info!("listening on {address}"));
        ready.send(address).ok();

        spawn_local(tick_until(hub.clone(), stop)).await.ok();
        listening.iter().chain(&chores).for_each(|task| task.abort());
        close(&hub).await
    })
}

fn listen(address: SocketAddr) -> Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() };
    let listener = socket.and_then(|socket| {
        // On Windows this would let another program take the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(4096)
    });
    listener.map_err(|error| Error::System(format!("cannot listen on {address}: {error}")))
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
    #[cfg(unix)]
    let terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate());
    #[cfg(windows)]
    let terminate = tokio::signal::windows::ctrl_close();
    tokio::select! {
        Some(()) = async { terminate.ok()?.recv().await } => stop.notify_one(),
        Ok(()) = tokio::signal::ctrl_c() => stop.notify_one(),
        else => tracing::warn!("signals cannot be caught, so they will end the server with no last saves"),
    }
}

async fn close(hub: &Shared) -> Result<()> {
    hub.borrow_mut().close();
    if !hub.borrow().is_idle() {
        tracing::info!("shutting down, after the last saves");
    }
    let start = Instant::now();
    while !hub.borrow().is_idle() && start.elapsed() < LAST_SAVES {
        sleep(Duration::from_millis(5)).await;
    }
    while !hub.borrow().core.links.is_empty() && start.elapsed() < FAREWELL {
        sleep(Duration::from_millis(5)).await;
    }
    let hub = hub.borrow();
    match hub.core.archive.pending() + hub.core.archive.lost_since_closing() as u64 {
        _ if hub.has_panicked() => Err(Error::RoomPanicked),
        0 => Ok(()),
        left => Err(Error::Storage(format!("{left} of the room's last calls failed, or did not end"))),
    }
}
