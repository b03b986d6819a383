//! A server in a process of its own, which is this program again.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, ChildStdout, Command, Stdio};

use patchlight_net::server::Throttle;
use patchlight_net::{ClientSettings, Event};

use crate::databases::{Db, on_both};
use crate::game::{Host, Keep, PATIENCE, ToClient, until};
use crate::player::Player;
use crate::proxy::Proxy;

on_both!(a_server_that_is_killed_mid_write_keeps_all_that_it_acknowledged_and_takes_everyone_back_at_once);

const PLAYERS: usize = 100;
const DATABASE: &str = "PATCHLIGHT_TEST_DATABASE";

pub struct Process {
    pub child: Child,
    pub address: SocketAddr,
    #[cfg_attr(windows, expect(dead_code, reason = "only a test with signals reads on"))]
    pub output: BufReader<ChildStdout>,
}

#[test]
#[ignore = "it is the server that other tests start"]
fn serve() {
    let database = std::env::var(DATABASE).expect("another test starts it");
    let host = Host::new(|own| {
        (own.database, own.accounts.registrations) = (database.into(), Throttle::new(1000, PATIENCE))
    });
    println!("\nlistening on {}", host.server.address().unwrap());
    assert_eq!(host.server.wait(), Ok(()));
}

impl Process {
    pub fn start(db: &Db) -> Self {
        let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
        command.args(["--exact", "crashes::serve", "--ignored", "--nocapture"]).env(DATABASE, db.place());
        let mut child = command.stdout(Stdio::piped()).spawn().expect("it starts");
        let mut output = BufReader::new(child.stdout.take().expect("it is piped"));
        let address =
            (&mut output).lines().find_map(|line| line.ok()?.strip_prefix("listening on ")?.parse().ok());
        Self { child, address: address.expect("it listens"), output }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Keeps saving a count, and knows the last that it was told is saved.
struct Writer {
    player: Player,
    sent: usize,
    acknowledged: usize,
    loaded: Option<usize>,
}

impl Writer {
    fn poll(&mut self, writes: bool) {
        while let Some(event) = self.player.try_next() {
            match event {
                Event::Message(ToClient::Line(line)) => match line.text.split_once(" count=") {
                    Some(("saved", count)) => self.acknowledged = count.parse().expect("it is a count"),
                    Some(("loaded", count)) => self.loaded = count.parse().ok(),
                    _ => panic!("{line:?}"),
                },
                Event::Disconnected(_) | Event::Refused(_) => panic!("{event:?}"),
                _ => {}
            }
        }
        while writes && self.player.account().is_some() && self.sent < self.acknowledged + 2 {
            self.sent += 1;
            self.player
                .send(Keep { key: "count".into(), value: self.sent.to_string() })
                .expect("it is logged in");
        }
    }
}

fn a_server_that_is_killed_mid_write_keeps_all_that_it_acknowledged_and_takes_everyone_back_at_once(db: &Db) {
    let first = Process::start(db);
    let proxy = Proxy::to(Some(first.address));
    let writer = |_| Writer {
        player: Player::with(&proxy.url(), ClientSettings::default()).be_guest(),
        sent: 0,
        acknowledged: 0,
        loaded: None,
    };
    let mut writers = Vec::from_iter((0..PLAYERS).map(writer));
    let mut poll_until = |what, writes, is_done: fn(&Writer) -> bool| {
        until(what, || {
            writers.iter_mut().for_each(|own| own.poll(writes));
            writers.iter().all(is_done).then_some(())
        });
    };
    poll_until("some saves", true, |own| own.acknowledged >= 3);
    let second = Process::start(db);
    poll_until("more saves", true, |own| own.acknowledged >= 6);
    drop(first);
    proxy.switch(Some(second.address));
    poll_until("all to be back", false, |own| own.loaded.is_some());

    assert!(writers.iter().all(|own| (own.acknowledged..=own.sent).contains(&own.loaded.unwrap_or(0))));
    assert!(writers.iter().any(|own| own.loaded < Some(own.sent)), "it was killed with nothing to write");
}

#[cfg(unix)]
#[test]
fn sigterm_has_everyone_leave_and_their_saves_written_before_a_clean_exit() {
    let db = Db::sqlite();
    let mut process = Process::start(&db);
    let mut player = Player::connected(&format!("ws://{}", process.address)).register_as("Ada");
    assert_eq!(player.keep("exit", ""), "saved exit=");
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", process.child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(player.hear(), "Interrupted(ShuttingDown)");
    assert!((&mut process.output).lines().count() > 0 && process.child.wait().unwrap().success());
    let host = db.host(|_| {});
    let mut player = player.again(&host.url()).after(|own| own.log_in_saved(), "LoggedIn(\"Ada\")");
    assert_eq!(player.hear(), "loaded exit=ShuttingDown");
}
