//! A thousand players who walk, while logins come faster than they can be hashed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use patchlight_net::Message;
use tokio::task::spawn_local;
use tokio::time::{interval, sleep};

use crate::Result;
use crate::bot::{self, Body, Bot, Input, Ping, Refusal};
use crate::game::{Point, Say, ToClient, Walk};
use crate::host::Host;
use crate::logins::wrong_password;

const PLAYERS: usize = 1000;
const GUESSERS: usize = 24;
const PERIOD: Duration = Duration::from_millis(50);
const SECONDS: u64 = 30;

#[derive(Default)]
struct Tally {
    /// Each snapshot's time, and how many entities it has changed.
    snapshots: RefCell<Vec<(u64, usize)>>,
    hashed: Cell<usize>,
    turned_away: Cell<usize>,
}

pub fn p99_share() -> Result<f64> {
    let (host, tally) = (Host::start()?, Rc::new(Tally::default()));
    bot::run(async {
        let mut tasks = Vec::new();
        for _ in 0..PLAYERS {
            tasks.push(spawn_local(walk(Bot::guest(&host.url).await?, tally.clone())));
        }
        tasks.extend((0..GUESSERS).map(|_| spawn_local(guess(host.url.clone(), tally.clone()))));
        let mut judge = Bot::guest(&host.url).await?;
        for second in 0..SECONDS + 2 {
            if second == 2 { judge.tell(Say::default()).await } else { judge.send(Ping::default()).await }?;
            sleep(Duration::from_secs(1)).await;
        }
        judge.tell(Say::default()).await?;
        let ToClient::Line(line) = ToClient::decode(&judge.next_payload().await?)? else {
            panic!("it is no line")
        };
        let numbers: Vec<u64> =
            line.text.split(' ').map(str::parse).collect::<std::result::Result<_, _>>()?;
        let [start, end, median, p99, players] = numbers[..] else { panic!("{numbers:?}") };
        sleep(Duration::from_millis(500)).await;

        let period = PERIOD.as_micros() as u64;
        let (ticks, snapshots) = ((end - start) / period, tally.snapshots.take());
        let timed =
            Vec::from_iter(snapshots.iter().filter(|own| (start..start + ticks * period).contains(&own.0)));
        let delivered = timed.len() as f64 / (ticks as f64 * PLAYERS as f64);
        let others = timed.iter().map(|own| own.1).sum::<usize>() as f64 / timed.len() as f64 - 1.0;
        let (hashed, turned_away) = (tally.hashed.get(), tally.turned_away.get());
        eprintln!(
            "median {:.1} ms, p99 {:.1}; {:.2}% of snapshots delivered, with {others:.1} moving others in each; \
            {hashed} logins hashed, {turned_away} told to wait",
            median as f64 / 1e3,
            p99 as f64 / 1e3,
            100.0 * delivered,
        );
        assert!(
            players == PLAYERS as u64 + 1 && tasks.iter().all(|task| !task.is_finished()),
            "a player was dropped"
        );
        assert!(delivered >= 0.99 && others > 27.0 && hashed > 0 && turned_away > 0);
        Ok(p99 as f64 / period as f64)
    })
}

async fn walk(mut bot: Bot, tally: Rc<Tally>) -> Result<()> {
    let (mut clock, mut angle, mut sequence) = (interval(PERIOD), 7.0 * fastrand::f32(), 0);
    loop {
        tokio::select! {
            _ = clock.tick() => {
                (angle, sequence) = (angle + 0.2 * (fastrand::f32() - 0.5), sequence + 1);
                let walk = Walk { step: Point { x: 2.0 * angle.cos(), y: 2.0 * angle.sin() } };
                bot.send(Input { sequence, payload: walk.encode() }).await?;
            }
            body = bot.next() => if let Body::Snapshot(own) = body? {
                tally.snapshots.borrow_mut().push((own.server_micros, own.changes.len()));
            }
        }
    }
}

async fn guess(url: String, tally: Rc<Tally>) -> Result<()> {
    loop {
        let Body::Refused(refused) = Bot::greeted(&url).await?.call(wrong_password("nobody")).await? else {
            panic!("it is in")
        };
        match refused.refusal {
            Refusal::WrongLogin => tally.hashed.update(|count| count + 1),
            Refusal::Busy => {
                tally.turned_away.update(|count| count + 1);
                sleep(2 * PERIOD).await;
            }
            other => panic!("{other:?}"),
        }
    }
}
