use patchlight_net::Error;
use patchlight_net::server::Record;

use crate::databases::{Db, on_both};
use crate::game::{Host, Keep};
use crate::player::{PASSWORD, Player};
use crate::proxy::Proxy;
use crate::raw::get;

on_both!(
    records_are_saved_in_order_and_outlast_the_server,
    a_write_from_a_stale_record_is_a_conflict_and_changes_nothing,
    a_database_that_is_down_gives_errors_and_the_server_recovers_with_it,
    a_database_that_is_full_gives_errors_and_loses_nothing,
    a_database_from_a_later_version_is_refused_and_left_alone,
    servers_that_start_together_migrate_once,
    a_player_who_changes_servers_finds_the_last_save_of_the_old_one,
);

pub fn log_in(host: &Host) -> Player {
    Player::connected(&host.url()).after(|own| own.log_in("Ada", PASSWORD), "LoggedIn(\"Ada\")")
}

fn records_are_saved_in_order_and_outlast_the_server(db: &Db) {
    let host = db.host(|_| {});
    let mut player = Player::registered(&host, "Ada");
    assert_eq!([player.keep("exit", ""), player.keep("Zoë", "a")], ["saved exit=", "saved Zoë=a"]);
    (1..=100).for_each(|level| {
        player.send(Keep { key: "hero".into(), value: level.to_string() }).expect("it is taken")
    });
    let levels = Vec::from_iter(
        (0..100).map(|_| player.hear().replace("saved hero=", "").parse::<usize>().expect("it is a level")),
    );
    assert!(
        levels.is_sorted() && levels.iter().enumerate().all(|(index, &level)| level > index),
        "{levels:?}"
    );
    assert_eq!(player.keep("a\0b", ""), "failed: a record's key can have 256 bytes, and no NUL");
    assert_eq!(host.server.stop(), Ok(()));
    assert_eq!(log_in(&db.host(|_| {})).hear(), "loaded Zoë=a exit=ShuttingDown hero=100");
}

fn a_write_from_a_stale_record_is_a_conflict_and_changes_nothing(db: &Db) {
    let [here, there] = [db.host(|_| {}), db.host(|_| {})];
    let mut player = Player::registered(&here, "Ada");
    // This waits for the login's load, which would otherwise race with the other server's save.
    assert_eq!(player.keep("hat", "red"), "saved hat=red");
    let record = Record::new(player.number(), "gold", &"5".to_owned());
    let errand = |is_save: bool| {
        let record = record.clone();
        there.run(move |cx| if is_save { cx.save(&record) } else { cx.delete(&record) });
        there.diary(1)
    };
    assert_eq!(
        (errand(true), player.keep("gold", "1")),
        ("saved gold=5".into(), "conflict with gold=5".into())
    );

    let mut player = log_in(&here).after(|_| {}, "loaded gold=5 hat=red");
    assert_eq!(
        (errand(false), player.keep("gold", "2")),
        ("deleted gold".into(), "conflict with nothing".into())
    );
    assert_eq!(
        (errand(true), player.keep("gold", "3")),
        ("saved gold=5".into(), "conflict with gold=5".into())
    );

    assert_eq!(log_in(&here).after(|_| {}, "loaded gold=5 hat=red").keep("gold", "6"), "saved gold=6");
    assert_eq!([errand(true), errand(false)], ["conflict with gold=6"; 2]);
}

fn a_database_that_is_down_gives_errors_and_the_server_recovers_with_it(db: &Db) {
    let address = if let Db::Postgres(address, _) = db { Some(*address) } else { None };
    let proxy = Proxy::to(address);
    let place = address
        .map_or(db.place(), |address| db.place().replace(&address.to_string(), &proxy.address.to_string()));
    let host = Host::new(|settings| settings.database = place.into());
    let mut player = Player::registered(&host, "Ada");
    assert_eq!(player.keep("gold", "1"), "saved gold=1");

    // SQLite is down when another program holds it.
    proxy.switch(None);
    let holder = address.is_none().then(|| rusqlite::Connection::open(db.place()).expect("it opens"));
    holder.iter().for_each(|own| own.execute_batch("BEGIN EXCLUSIVE").expect("it is free"));
    player.start_keeping("gold", "2");
    host.await_health(503);
    Player::connected(&host.url()).after(|own| own.log_in("Ada", PASSWORD), "Refused(Unavailable)");
    assert_eq!(player.say("The game goes on"), "The game goes on");
    assert!(get(&host, "/health", "").starts_with("HTTP/1.1 503"));

    proxy.switch(address);
    drop(holder);
    assert_eq!(player.hear(), "saved gold=2");
    host.await_health(200);
    assert_eq!(player.keep("gold", "3"), "saved gold=3");
    assert_eq!(log_in(&host).hear(), "loaded gold=3");
}

fn a_database_that_is_full_gives_errors_and_loses_nothing(db: &Db) {
    let host = db.host(|_| {});
    let mut player = Player::registered(&host, "Ada");
    assert_eq!(player.keep("gold", "1"), "saved gold=1");
    db.refuse("UPDATE", "records");
    db.refuse("INSERT", "sessions");
    player.start_keeping("gold", "2");
    host.await_health(503);
    std::thread::sleep(std::time::Duration::from_millis(400));
    assert!(get(&host, "/health", "").starts_with("HTTP/1.1 503"), "that it can be read is not enough");
    let other =
        Player::connected(&host.url()).after(|own| own.register("Bob", "", PASSWORD), "Refused(Unavailable)");
    assert_eq!(
        db.query("SELECT name FROM patchlight_accounts") + &db.query("SELECT data FROM patchlight_records"),
        "Ada31"
    );

    db.stop_refusing("records");
    db.stop_refusing("sessions");
    assert_eq!(player.hear(), "saved gold=2");
    other.register_as("Bob");
}

fn a_database_from_a_later_version_is_refused_and_left_alone(db: &Db) {
    Player::registered(&db.host(|_| {}), "Ada");
    db.query("INSERT INTO patchlight_versions VALUES (3)");
    let (before, error) = (db.dump(), Host::try_new(|settings| settings.database = db.place().into()).err());
    assert_eq!(error, Some(Error::Storage("it has version 3, and this server knows only up to 2".into())));
    assert_eq!(db.dump(), before);
}

fn servers_that_start_together_migrate_once(db: &Db) {
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| drop(db.host(|_| {})))));
    assert_eq!(db.query("SELECT version FROM patchlight_versions ORDER BY version"), "1\n2");
}

#[test]
fn a_file_that_is_no_database_is_named_and_left_alone() {
    let (db, text) = (Db::sqlite(), "These are my notes, and no database. ".repeat(9));
    std::fs::write(db.place(), &text).unwrap();
    let error = Host::try_new(|settings| settings.database = db.place().into()).err().unwrap();
    assert_eq!(error.to_string(), format!("the database: {}: file is not a database", db.place()));
    assert_eq!(std::fs::read_to_string(db.place()).unwrap(), text);
}

fn a_player_who_changes_servers_finds_the_last_save_of_the_old_one(db: &Db) {
    let [old, new] = [db.host(|_| {}), db.host(|_| {})];
    let mut player = Player::registered(&old, "Ada");
    assert_eq!(player.keep("exit", ""), "saved exit=");
    assert_eq!(log_in(&new).after(|_| {}, "loaded exit=LoggedInElsewhere").keep("exit", "!"), "saved exit=!");
}

#[test]
fn one_accounts_many_saves_hold_up_no_other_and_those_of_one_record_become_one() {
    let host = Host::new(|_| {});
    let ids = [(); 2].map(|()| Player::guest(&host.url())).each_ref().map(|own| own.number());
    host.diary(4);
    host.run(move |cx| {
        let mut counter = Record::new(ids[0], "count", &String::new());
        for count in 0..50 {
            cx.save(counter.set(&count.to_string()));
            cx.save(&Record::new(ids[0], &format!("item {count}"), &String::new()));
        }
        cx.save(&Record::new(ids[1], "other", &String::new()));
    });
    let diary = host.diary(101);
    assert!(
        diary.matches("saved count=49").count() == 50 && diary.find("other") < diary.find("item 5="),
        "{diary}"
    );
}
