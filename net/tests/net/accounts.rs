use std::time::Duration;

use patchlight_net::{Client, Event, Message};

use crate::databases::{Db, on_both};
use crate::game::{Host, ToServer, echo, until};
use crate::player::{PASSWORD, Player};
use crate::raw::{self, Raw};

on_both!(
    an_account_is_found_by_any_form_of_its_name_or_address_and_is_the_only_one_with_them,
    a_session_logs_in_until_it_is_logged_out_or_has_expired,
    a_second_login_closes_the_first_on_this_server_or_another,
    a_new_password_ends_every_other_session_and_the_old_password,
    deleting_an_account_takes_its_data_and_frees_its_name_but_not_its_number,
    a_guest_keeps_the_data_by_registering_and_is_purged_once_no_session_is_left,
    a_hash_is_argon2id_at_the_minimum_and_grows_at_the_login_after_the_settings,
);

const ADA: &str = "LoggedIn(\"Ada\")";
const WRONG: &str = "Refused(WrongLogin)";

fn an_account_is_found_by_any_form_of_its_name_or_address_and_is_the_only_one_with_them(db: &Db) {
    let host = db.host(|_| {});
    let (mut player, entered) = (Player::connected(&host.url()), "LoggedIn(\"Zoë Straße\")");
    assert_eq!(
        player.ask(|own| own.register("  Zoe\u{308}   Straße ", " Zoe@Example.ORG ", "mot de passé")),
        entered
    );
    for login in ["ZOË STRASSE", "ｚｏë\u{a0}straße", "ZOE@example.org"] {
        Player::connected(&host.url()).after(|own| own.log_in(login, "mot de passe\u{301}"), entered);
    }
    let mut other = Player::connected(&host.url());
    assert_eq!(other.ask(|own| own.register("zoË strasse", "", PASSWORD)), "Refused(NameTaken)");
    assert_eq!(other.ask(|own| own.register("Zoe", "zoe@example.org", PASSWORD)), "Refused(EmailTaken)");
    for (login, password) in
        [("Zoë Straße", "MOT DE PASSÉ"), ("Zoe Straße", "mot de passé"), ("", ""), ("\0' OR 1=1", "\0")]
    {
        assert_eq!(other.ask(|own| own.log_in(login, password)), WRONG);
    }
}

#[test]
fn names_addresses_and_passwords_that_break_the_rules_are_refused() {
    let host = Host::new(|_| {});
    let mut player = Player::connected(&host.url());
    for name in [
        "A",
        &"a".repeat(25),
        "Ad\u{430}",
        "a\u{202e}b",
        "a\u{2066}b",
        "a\u{1b}[2Kb",
        "Ada: hi",
        "a\u{200b}b",
        "a\u{3164}",
        "_ab",
        "a@b.c",
        "<b>",
        "guest 12",
        "ab\u{301}\u{301}\u{301}\u{301}",
    ] {
        assert_eq!(player.ask(|own| own.register(name, "", PASSWORD)), "Refused(BadName)", "{name}");
    }
    for email in
        ["ada", "@b.c", "a@b", "a@b@c.d", "a@b..c", "a@b.c\r\nBcc: d", "a b@c.d", "-oQ@b.c", "a@b.c\u{200b}"]
    {
        assert_eq!(player.ask(|own| own.register("Ada", email, PASSWORD)), "Refused(BadEmail)", "{email}");
    }
    assert_eq!(player.ask(|own| own.register("Ada", "", "1234567")), "Refused(BadPassword)");
    for name in ["Иван 7", "山田たろう", "محمد", "नमस्ते", "x_Æ-1.0", "O'Brien"] {
        Player::registered(&host, name);
    }
}

#[test]
fn a_line_break_in_a_name_becomes_a_space() {
    let host = Host::new(|_| {});
    Player::connected(&host.url()).after(
        |own| own.register("a\r\nb\u{85}c\u{2028}d\u{2029}e", "", PASSWORD),
        "LoggedIn(\"a b c d e\")",
    );
}

#[test]
fn a_name_that_looks_like_one_that_is_taken_is_refused_also_if_that_is_from_the_first_release() {
    const CYRILLIC_ACE: &str = "\u{410}\u{441}\u{435}";
    const CYRILLIC_COCO: &str = "\u{421}\u{43e}\u{441}\u{43e}";
    let db = Db::first_release();
    for name in ["Ace", "Bill", "BiII"] {
        let values = format!("('{name}', lower('{name}'), 'hash', 0)");
        db.query(&format!(
            "INSERT INTO patchlight_accounts (name, name_key, password, created) VALUES {values}"
        ));
    }
    let host = db.host(|_| {});
    Player::guest(&host.url()).after(|own| own.register("Otto", "", PASSWORD), "AccountChanged(\"Otto\")");
    Player::registered(&host, CYRILLIC_COCO);
    let mut player = Player::connected(&host.url());
    for name in [CYRILLIC_ACE, "Bi11", "0tto", "Coco"] {
        assert_eq!(player.ask(|own| own.register(name, "", PASSWORD)), "Refused(NameTaken)", "{name}");
    }
    player.register_as("Bell");
}

#[test]
fn a_password_counts_to_its_1024th_byte_and_a_longer_one_is_refused_and_not_cut() {
    let (host, stem) = (Host::new(|_| {}), "x".repeat(1023));
    Player::connected(&host.url()).after(|own| own.register("Ada", "", &format!("{stem}a")), ADA);
    let mut player = Player::connected(&host.url());
    [format!("{stem}b"), stem.clone()]
        .iter()
        .for_each(|password| assert_eq!(player.ask(|own| own.log_in("Ada", password)), WRONG));
    let (mut raw, password) = (Raw::greeted(&host), format!("{stem}aa"));
    let calls: [raw::Call; 2] = [
        raw::LogIn { login: "Ada".into(), password: password.clone(), ..Default::default() }.into(),
        raw::Register { name: "Bob".into(), password, ..Default::default() }.into(),
    ];
    assert!(calls.into_iter().all(|call| matches!(raw.call(call), raw::Body::Refused(_))));
    player.after(|own| own.log_in("Ada", &format!("{stem}a")), ADA);
}

#[test]
fn nothing_but_account_calls_works_before_a_login() {
    let host = Host::new(|settings| settings.accounts.allows_guests = false);
    let data = raw::Data { sequence: 1, request: 0, payload: ToServer::from(echo(1, 1)).encode() };
    for body in [data.into(), raw::Input::default().into(), raw::Body::from(raw::hello())] {
        assert_eq!(Raw::greeted(&host).send(body).reason(), raw::Reason::BadMessage);
    }
    let early = raw::Ask { call: raw::LogInAsGuest {}.into() };
    assert_eq!(Raw::open(&host, &[]).unwrap().send(early).reason(), raw::Reason::BadMessage);
    let mut player = Player::connected(&host.url());
    assert_eq!(player.ask(|own| own.delete_account("")), "Refused(WrongState)");
    assert_eq!(player.ask(Client::log_in_as_guest), "Refused(NotOffered)");
    assert_eq!(player.ask(|own| own.reset_password("a@b.c")), "Refused(NotOffered)");
    assert_eq!(host.metric("logins_total"), 0.0);
}

fn a_session_logs_in_until_it_is_logged_out_or_has_expired(db: &Db) {
    let host = db.host(|_| {});
    let first = Player::registered(&host, "Ada");
    let mut second = first.again(&host.url()).after(Client::log_in_saved, ADA);
    assert_eq!(second.ask(Client::log_out), "Disconnected(LoggedOut)");
    assert!(!second.saved_login().has_session());
    first.again(&host.url()).after(Client::log_in_saved, "Refused(BadToken)");

    let host = db.host(|settings| settings.accounts.session_lifetime = Duration::ZERO);
    let third = Player::connected(&host.url()).after(|own| own.log_in("Ada", PASSWORD), ADA);
    third.again(&host.url()).after(Client::log_in_saved, "Refused(BadToken)");
}

fn a_second_login_closes_the_first_on_this_server_or_another(db: &Db) {
    let hosts = [db.host(|_| {}), db.host(|_| {})];
    let mut last = Player::registered(&hosts[0], "Ada");
    for index in [0, 1, 0] {
        let next = Player::connected(&hosts[index].url()).after(|own| own.log_in("Ada", PASSWORD), ADA);
        assert!(matches!(last.next(), Event::Disconnected(why) if why.to_string() == "logged in elsewhere"));
        last = next;
    }
    assert_eq!(last.say("Only me"), "Only me");
    assert_eq!(hosts[1].diary(2), "Ada joins, Ada leaves: LoggedInElsewhere");
}

fn a_new_password_ends_every_other_session_and_the_old_password(db: &Db) {
    let host = db.host(|_| {});
    let old = Player::registered(&host, "Ada");
    let mut player = Player::connected(&host.url()).after(|own| own.log_in("Ada", PASSWORD), ADA);
    let before = player.again(&host.url());
    assert_eq!(player.ask(|own| own.change_password("a guess", "battery staple")), WRONG);
    assert_eq!(player.ask(|own| own.change_password(PASSWORD, "battery staple")), "AccountChanged(\"Ada\")");
    assert_eq!(player.say("Still in"), "Still in");
    for own in [old.again(&host.url()), before] {
        own.after(Client::log_in_saved, "Refused(BadToken)");
    }
    player.again(&host.url()).after(Client::log_in_saved, ADA);
    Player::connected(&host.url())
        .after(|own| own.log_in("Ada", PASSWORD), WRONG)
        .after(|own| own.log_in("Ada", "battery staple"), ADA);
}

fn deleting_an_account_takes_its_data_and_frees_its_name_but_not_its_number(db: &Db) {
    let host = db.host(|_| {});
    let mut player = Player::registered(&host, "Ada");
    let number = player.number();
    assert_eq!(player.keep("exit", "none"), "saved exit=none");
    assert_eq!(player.ask(|own| own.delete_account("a guess")), WRONG);
    assert_eq!(player.ask(|own| own.delete_account(PASSWORD)), "Disconnected(AccountDeleted)");
    assert_eq!(
        host.diary(4),
        "Ada joins, saved exit=none, Ada leaves: AccountDeleted, conflict with nothing"
    );
    for table in ["accounts", "sessions", "devices", "records"] {
        assert_eq!(db.query(&format!("SELECT * FROM patchlight_{table}")), "");
    }
    assert_ne!(Player::registered(&host, "Ada").number(), number);
}

fn a_guest_keeps_the_data_by_registering_and_is_purged_once_no_session_is_left(db: &Db) {
    let host = db.host(|_| {});
    let [mut keen, mut fleeting, staying] = [(); 3].map(|()| Player::guest(&host.url()));
    let name = staying.account().expect("it is logged in").name.clone();
    Player::connected(&host.url()).after(|own| own.log_in(&name, ""), WRONG);
    assert_eq!(keen.keep("gold", "9"), "saved gold=9");
    assert_eq!(keen.ask(|own| own.register("Ada", "", PASSWORD)), "AccountChanged(\"Ada\")");
    assert_eq!(keen.ask(|own| own.register("Bob", "", PASSWORD)), "Refused(WrongState)");
    assert_eq!(fleeting.ask(Client::log_out), "Disconnected(LoggedOut)");

    let host = db.host(|_| {});
    until("the purge", || {
        (db.query("SELECT name FROM patchlight_accounts ORDER BY id") == format!("Ada\n{name}")).then_some(())
    });
    assert_eq!(
        Player::connected(&host.url()).after(|own| own.log_in("Ada", PASSWORD), ADA).hear(),
        "loaded gold=9"
    );
}

fn a_hash_is_argon2id_at_the_minimum_and_grows_at_the_login_after_the_settings(db: &Db) {
    let stored = || db.query("SELECT password FROM patchlight_accounts");
    Player::registered(&db.host(|_| {}), "Ada");
    let first = stored();
    assert!(first.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{first}");

    let host = db.host(|settings| settings.accounts.hash_passes = 3);
    let player = Player::connected(&host.url()).after(|own| own.log_in("Ada", "a guess"), WRONG);
    assert_eq!(stored(), first);
    player.after(|own| own.log_in("Ada", PASSWORD), ADA);
    let second = stored();
    assert!(second.starts_with("$argon2id$v=19$m=19456,t=3,p=1$"), "{second}");
    Player::connected(&db.host(|_| {}).url()).after(|own| own.log_in("Ada", PASSWORD), ADA);
    assert_eq!(stored(), second);
}

#[test]
fn logging_out_works_while_offline_and_does_not_swallow_the_call_after_it() {
    let host = Host::new(|_| {});
    let mut player = Player::registered(&host, "Ada").after(Client::disconnect, "Disconnected(Left)");
    let copy = player.again(&host.url());
    player.log_out();
    assert!(!player.saved_login().has_session());
    player.log_in("Ada", PASSWORD);
    assert_eq!(player.hear_all(4), format!("Connected, Disconnected(LoggedOut), Connected, {ADA}"));
    copy.after(Client::log_in_saved, "Refused(BadToken)");
}
