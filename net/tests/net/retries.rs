//! A save that the database fails is kept until it is written.

use std::fs;

use patchlight_net::server::{Record, ServerSettings};
use patchlight_net::{Client, Error};

use crate::databases::{Db, on_both};
use crate::game::Host;
use crate::player::Player;
use crate::proxy::Proxy;
use crate::storage::log_in;

on_both!(
    a_failed_save_outlasts_its_players_logout_and_no_new_login_loads_what_came_before,
    saves_that_a_stop_cannot_write_are_written_in_order_by_the_next_start,
);

/// Ada has `exit`, which the room saves again when she leaves. Her second `gold` has failed.
fn with_failed_save(db: &Db, change: impl FnOnce(&mut ServerSettings)) -> (Host, Player) {
    let host = db.host(change);
    let mut player = Player::registered(&host, "Ada");
    assert_eq!([player.keep("exit", ""), player.keep("gold", "1")], ["saved exit=", "saved gold=1"]);
    db.refuse("UPDATE", "records");
    player.start_keeping("gold", "2");
    host.await_health(503);
    (host, player)
}

fn a_failed_save_outlasts_its_players_logout_and_no_new_login_loads_what_came_before(db: &Db) {
    let (host, player) = with_failed_save(db, |_| {});
    player.after(Client::log_out, "Disconnected(LoggedOut)");
    let mut early = log_in(&host).after(|_| {}, "failed: the database: no room");
    assert_eq!(Player::registered(&host, "Bob").keep("gold", "7"), "saved gold=7", "others go on");

    db.stop_refusing("records");
    assert_eq!(early.hear_all(2), "saved gold=2, saved exit=LoggedOut");
    assert_eq!(
        log_in(&host).hear_all(2),
        "saved exit=LoggedInElsewhere, loaded exit=LoggedInElsewhere gold=2"
    );
    assert_eq!(host.server.stop(), Ok(()));
}

fn saves_that_a_stop_cannot_write_are_written_in_order_by_the_next_start(db: &Db) {
    let scratch = tempfile::tempdir().expect("there is a scratch folder");
    let folder = scratch.path().join("unsaved");
    let set_folder = |settings: &mut ServerSettings| settings.unsaved_folder = Some(folder.clone());
    let (host, mut player) = with_failed_save(db, set_folder);
    player.start_keeping("gold", "3");
    player.start_keeping("sword", "rusty");
    assert_eq!(player.say("Those have arrived"), "Those have arrived");
    let potion = Record::new(player.number(), "potion", &String::new());
    host.run(move |cx| [cx.save(&potion), cx.delete(&potion)]);

    let error = host.server.stop().expect_err("the saves are not in the database");
    let files = || Vec::from_iter(fs::read_dir(&folder).expect("it is made").flatten().map(|own| own.path()));
    let [file] = &files()[..] else { panic!("{error}") };
    let fate = format!("they are kept in {}, and the next start writes them", file.display());
    assert_eq!(error, Error::Storage(format!("it has not taken 6 of the saves; {fate}")));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder.metadata().expect("it is there")) & 0o077, 0);

    let start = || {
        Host::try_new(|settings| {
            settings.database = db.place().into();
            set_folder(settings);
        })
    };
    let problem =
        || start().err().map(|error| error.to_string().replace(&file.display().to_string(), "FILE"));
    assert_eq!(problem().as_deref(), Some("FILE: its saves cannot be written yet: the database: no room"));
    db.stop_refusing("records");
    let whole = fs::read(file).expect("it is still there");
    fs::write(file, &whole[..whole.len() - 1]).expect("it can be cut");
    assert_eq!(problem().as_deref(), Some("FILE: it is damaged; move it away to start without its saves"));
    fs::write(file, &whole).expect("it can be put back");

    let host = start().expect("the database takes them");
    let mut player = log_in(&host).after(|_| {}, "loaded exit=ShuttingDown gold=3 sword=rusty");
    assert!(files().is_empty());

    assert_eq!(player.keep("gold", "4"), "saved gold=4");
    drop(host);
    fs::write(file, &whole).expect("it can be put back");
    let loaded = log_in(&start().expect("it starts")).hear();
    assert_eq!(loaded, "loaded exit=ShuttingDown gold=4 sword=rusty", "a kept save overwrites no later one");
}

#[test]
fn a_stop_keeps_its_saves_beside_an_sqlite_file_that_another_program_holds() {
    let db = Db::sqlite();
    let host = db.host(|_| {});
    let mut player = Player::registered(&host, "Ada");
    assert_eq!(player.keep("exit", ""), "saved exit=");
    let holder = rusqlite::Connection::open(db.place()).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let error = host.server.stop().unwrap_err().to_string();
    assert!(error.contains(&format!("kept in {}-unsaved", db.place())), "{error}");
    drop(holder);
    assert_eq!(log_in(&db.host(|_| {})).hear(), "loaded exit=ShuttingDown");
}

#[test]
fn a_stop_keeps_its_saves_when_postgres_hangs_and_says_so_if_it_cannot() {
    let (db, scratch) = (Db::postgres(), tempfile::tempdir().unwrap());
    let Db::Postgres(address, name) = &db else { unreachable!() };
    let (folder, obstacle) = (scratch.path().join("unsaved"), scratch.path().join("a file"));
    fs::write(&obstacle, "").unwrap();
    for (player, folder, fate) in
        [("Ada", &folder, "they are kept in"), ("Bob", &obstacle, "they are lost, since")]
    {
        let proxy = Proxy::to(Some(*address));
        let host = Host::new(|own| {
            own.database = format!("postgres://patchlight@{}/{name}?connect_timeout=2", proxy.address).into();
            own.unsaved_folder = Some(folder.clone());
        });
        let mut player = Player::registered(&host, player);
        assert_eq!(player.keep("exit", ""), "saved exit=");
        proxy.mute(true);
        host.await_health(503);
        let error = host.server.stop().unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("the database: it has not taken 1 of the saves; {fate}")),
            "{error}"
        );
    }
    assert_eq!(log_in(&db.host(|own| own.unsaved_folder = Some(folder))).hear(), "loaded exit=ShuttingDown");
}

#[test]
fn a_commit_whose_answer_is_lost_is_no_conflict_with_itself() {
    let db = Db::postgres();
    let host = Host::new(|own| own.database = format!("{}?connect_timeout=2", db.place()).into());
    let mut player = Player::registered(&host, "Ada");
    assert_eq!(player.keep("gold", "1"), "saved gold=1");
    // Every commit of an update outlasts the server's patience, and then takes effect.
    db.query(
        "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(3); RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER slow AFTER UPDATE ON patchlight_records INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION dawdle()",
    );
    assert_eq!([player.keep("gold", "2"), player.keep("gold", "3")], ["saved gold=2", "saved gold=3"]);
    assert_eq!(log_in(&host).hear(), "loaded gold=3");
}

#[test]
fn a_long_failure_keeps_the_newest_value_and_a_bounded_number_of_calls() {
    let db = Db::sqlite();
    let (host, player) = with_failed_save(&db, |_| {});
    let mut count = Record::new(player.number(), "count", &String::new());
    host.run(move |cx| {
        for number in 1..=3000 {
            cx.save(count.set(&number.to_string()));
        }
    });
    host.diary(3);
    let failed = host.diary(3000 - 1024);
    assert_eq!(failed.matches("1024 later saves of this record are waiting").count(), 3000 - 1024);
    assert_eq!(host.metric("storage_calls"), 1025.0);
    db.stop_refusing("records");
    assert_eq!(host.diary(1025), format!("saved gold=2{}", ", saved count=3000".repeat(1024)));
}
