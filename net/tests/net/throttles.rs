//! The server takes loopback for its proxy here, so that a test can be at any address.

use std::time::Duration;

use patchlight_net::server::{ServerSettings, Throttle};

use crate::databases::{Db, on_both};
use crate::game::{Host, until};
use crate::player::{PASSWORD, Player};
use crate::raw::{Ask, Body, LogIn, LogInAsGuest, Raw, Register};

on_both!(
    an_unknown_account_gets_the_same_answers_throttling_included,
    strangers_cannot_lock_the_owner_out,
    many_players_share_an_address_but_it_cannot_try_one_password_on_all,
    guesses_at_the_same_time_and_on_several_servers_share_one_allowance,
);

const DEVICE: &str = "the key of the owner's own machine";

fn few(burst: u32) -> Throttle {
    Throttle::new(burst, Duration::from_secs(3600))
}

fn host(db: &Db, change: impl FnOnce(&mut ServerSettings)) -> Host {
    db.host(|settings| {
        (settings.proxies, settings.accounts.guesses) = (vec!["127.0.0.1".into()], few(2));
        change(settings);
    })
}

fn register(host: &Host, name: &str) {
    let call = Register {
        name: name.into(),
        password: PASSWORD.into(),
        device: DEVICE.into(),
        ..Register::default()
    };
    assert!(matches!(Raw::from(host, "192.0.2.1").call(call), Body::LoggedIn(_)));
}

fn word(answer: Body) -> String {
    match answer {
        Body::LoggedIn(_) => "in".into(),
        Body::Refused(refused) => format!("{:?}", refused.refusal),
        other => panic!("{other:?}"),
    }
}

fn try_from(host: &Host, address: &str, [login, password, device]: [&str; 3]) -> String {
    word(Raw::from(host, address).call(LogIn {
        login: login.into(),
        password: password.into(),
        device: device.into(),
    }))
}

fn guesses(host: &Host, address: &str, login: &str, count: usize) -> String {
    Vec::from_iter((0..count).map(|_| try_from(host, address, [login, "a guess", ""]))).join(" ")
}

fn an_unknown_account_gets_the_same_answers_throttling_included(db: &Db) {
    let host = host(db, |_| {});
    register(&host, "Ada");
    let [known, unknown] = ["Ada", "Bob"].map(|login| {
        [login, &login.to_uppercase(), login].map(|login| {
            let call = LogIn { login: login.into(), password: "a guess".into(), device: String::new() };
            let Body::Refused(refused) = Raw::from(&host, "192.0.2.2").call(call) else {
                panic!("it was let in")
            };
            (
                format!("{:?} {}", refused.refusal, refused.detail.replace(char::is_numeric, "")),
                refused.retry_millis.div_ceil(600_000),
            )
        })
    });
    assert_eq!(known, unknown);
    assert_eq!(known[1], ("WrongLogin The name or the password is wrong.".into(), 0));
    assert_eq!(known[2], ("Throttled There have been too many tries. Wait  seconds.".into(), 6));
}

fn strangers_cannot_lock_the_owner_out(db: &Db) {
    let host =
        host(db, |own| (own.accounts.guesses_by_login, own.accounts.guesses_under_attack) = (few(4), few(1)));
    register(&host, "Ada");
    assert_eq!(guesses(&host, "192.0.2.1", "Ada", 3), "WrongLogin WrongLogin Throttled");
    assert_eq!(guesses(&host, "2001:db8::1", "Ada", 2), "WrongLogin WrongLogin");
    assert_eq!(guesses(&host, "2001:db8::ffff:2", "Ada", 1), "Throttled", "it is the same /64");
    assert_eq!(guesses(&host, "192.0.2.3", "Ada", 2), "WrongLogin Throttled", "the account is under attack");
    // The owner, beside a stranger on a known device, and anywhere else on a new one.
    assert_eq!(try_from(&host, "192.0.2.1", ["Ada", PASSWORD, &DEVICE.to_uppercase()]), "Throttled");
    assert_eq!(try_from(&host, "192.0.2.1", ["Ada", PASSWORD, DEVICE]), "in");
    assert_eq!([(); 2].map(|()| try_from(&host, "192.0.2.4", ["Ada", PASSWORD, ""])), ["in"; 2]);
    assert_eq!([(); 3].map(|()| try_from(&host, "192.0.2.5", ["Ada", "a guess", DEVICE]))[2], "Throttled");
}

fn many_players_share_an_address_but_it_cannot_try_one_password_on_all(db: &Db) {
    let host =
        host(db, |own| (own.accounts.guesses_by_address, own.accounts.registrations) = (few(2), few(4)));
    let names = ["Ada", "Bob", "Cy", "Di"];
    names.iter().for_each(|name| register(&host, name));
    assert_eq!(word(Raw::from(&host, "192.0.2.1").call(LogInAsGuest {})), "Throttled");
    assert_eq!(names.map(|name| try_from(&host, "192.0.2.1", [name, PASSWORD, ""])), ["in"; 4]);
    assert_eq!(
        names.map(|name| guesses(&host, "192.0.2.1", name, 1)).join(" "),
        "WrongLogin WrongLogin Throttled Throttled"
    );
    assert_eq!(try_from(&host, "192.0.2.1", ["Di", PASSWORD, DEVICE]), "in");
}

fn guesses_at_the_same_time_and_on_several_servers_share_one_allowance(db: &Db) {
    let hosts = [host(db, |_| {}), host(db, |_| {})];
    let mut all = Vec::from_iter((0..12).map(|index| Raw::from(&hosts[index % 2], "192.0.2.1")));
    all.iter_mut().for_each(|raw| _ = raw.send(Ask { call: LogIn::default().into() }));
    let answers = Vec::from_iter(all.iter_mut().map(|raw| word(raw.next())));
    assert_eq!(
        ["WrongLogin", "Throttled"].map(|kind| answers.iter().filter(|own| *own == kind).count()),
        [2, 10]
    );
}

#[test]
fn a_forwarded_address_counts_only_as_far_back_as_the_configured_proxies_vouch() {
    let tries = |proxies: &[&str], forwarded: [&str; 3]| {
        let host = host(&Db::sqlite(), |own| {
            (own.proxies, own.database) =
                (proxies.iter().map(|&own| own.into()).collect(), patchlight_net::server::Database::memory())
        });
        forwarded.map(|address| guesses(&host, address, "Ada", 1))[2].clone()
    };
    assert_eq!(tries(&[], ["192.0.2.1", "192.0.2.2", "192.0.2.3"]), "Throttled");
    let chains = ["192.0.2.1, 10.0.0.1", "192.0.2.2, 10.0.0.1", "192.0.2.3, 10.0.0.1"];
    assert_eq!(tries(&["127.0.0.1"], chains), "Throttled");
    assert_eq!(tries(&["127.0.0.1", "10.0.0.0/8"], chains), "WrongLogin");
}

#[test]
fn an_allowance_comes_back_with_time() {
    let host = Host::new(|settings| settings.accounts.guesses = Throttle::new(1, Duration::from_secs(2)));
    register(&host, "Ada");
    until("a throttle", || (guesses(&host, "", "Ada", 1) == "Throttled").then_some(()));
    until("a login", || (try_from(&host, "", ["Ada", PASSWORD, ""]) == "in").then_some(()));
}

#[test]
fn logins_past_the_hash_queue_hear_busy_and_a_client_asks_again_by_itself() {
    let host = Host::new(|settings| (settings.accounts.hash_queue, settings.accounts.hash_passes) = (1, 8));
    let mut players = [(); 4].map(|()| Player::connected(&host.url()));
    players.iter_mut().enumerate().for_each(|(index, own)| own.register(&format!("P{index}"), "", PASSWORD));
    until("all to be in", || {
        (players.iter_mut().filter_map(|own| own.pump().account()).count() == 4).then_some(())
    });
    assert!(host.metric("refusals_total{refusal=\"Busy\"}") > 0.0);
}
