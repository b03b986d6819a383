//! What is deleted leaves the SQLite files. These tests search their bytes.

use std::fs;
use std::path::Path;

use rusqlite::Connection;

use crate::databases::Db;
use crate::game::{PATIENCE, until};
use crate::mail::with_mail;
use crate::player::{PASSWORD, Player};
use crate::storage::log_in;

const NAME: &str = "Wilhelmina";
const EMAIL: &str = "lovelace@example.org";
const DELETED: &str = "Disconnected(AccountDeleted)";

/// Whether the bytes are in the database, its log, or any other file beside it.
fn holds(db: &Db, bytes: impl AsRef<[u8]>) -> bool {
    let (place, bytes) = (db.place(), bytes.as_ref());
    let files = fs::read_dir(Path::new(&place).with_file_name("")).expect("it is a folder").flatten();
    files
        .filter_map(|file| fs::read(file.path()).ok())
        .any(|all| all.windows(bytes.len()).any(|own| own == bytes))
}

fn open(db: &Db) -> Connection {
    Connection::open(db.place()).expect("it opens")
}

/// The password's hash, and the digests of the session and the device.
fn credentials(db: &Db) -> Vec<Vec<u8>> {
    let select = "SELECT CAST(password AS BLOB) FROM patchlight_accounts \
        UNION ALL SELECT token FROM patchlight_sessions UNION ALL SELECT token FROM patchlight_devices";
    let connection = open(db);
    let mut statement = connection.prepare(select).expect("it is a statement");
    statement.query_map([], |row| row.get(0)).and_then(Iterator::collect).expect("it runs")
}

#[test]
fn nothing_of_a_deleted_account_is_in_the_files_once_the_player_is_told() {
    let db = Db::sqlite();
    let (host, inbox) = with_mail(&db, |_| {});
    let mut player = Player::connected(&host.url()).after(|own| own.register_by_mail(EMAIL), "MailSent");
    let token = inbox.recv_timeout(PATIENCE).unwrap().token;
    player.ask(|own| own.finish_registration(&token, NAME, PASSWORD));
    for diary in ["a first draft".into(), "a long confession ".repeat(2000)] {
        assert!(player.keep("diary", &diary).starts_with("saved"));
    }
    Player::connected(&host.url())
        .after(|own| own.register_by_mail(EMAIL), "MailSent")
        .after(|own| own.reset_password(EMAIL), "MailSent");
    let mut traces = credentials(&db);
    assert_eq!(traces.len(), 3);
    traces.extend([NAME, "wilhelmina", EMAIL, "a first draft", "a long confession"].map(Vec::from));
    assert!(traces.iter().all(|trace| holds(&db, trace)));

    player.after(|own| own.delete_account(PASSWORD), DELETED);
    for trace in traces {
        assert!(!holds(&db, &trace), "{}", String::from_utf8_lossy(&trace));
    }
}

#[test]
fn a_hash_that_is_strengthened_or_changed_leaves_the_files() {
    let db = Db::sqlite();
    Player::registered(&db.host(|_| {}), "Ada");
    let weak = &credentials(&db)[0];
    assert!(holds(&db, weak));
    let host = db.host(|own| own.accounts.hash_passes = 3);
    let player = log_in(&host);
    assert!(!holds(&db, weak));

    let old = credentials(&db);
    player.after(|own| own.change_password(PASSWORD, "battery staple"), "AccountChanged(\"Ada\")");
    let new = credentials(&db);
    let ended = Vec::from_iter(old.iter().filter(|own| !new.contains(own)));
    assert_eq!(ended.len(), 4, "the hash, both sessions and the other device");
    assert!(ended.iter().all(|own| !holds(&db, own)));
}

#[test]
fn a_backup_that_is_reading_only_delays_the_erasure() {
    let db = Db::sqlite();
    let host = db.host(|_| {});
    let (player, backup) = (Player::registered(&host, NAME), open(&db));
    backup.execute_batch("BEGIN; SELECT * FROM patchlight_accounts").unwrap();
    player.after(|own| own.delete_account(PASSWORD), DELETED);
    assert!(holds(&db, NAME));
    backup.execute_batch("COMMIT").unwrap();
    until("the erasure", || (!holds(&db, NAME)).then_some(()));
}

/// Older versions of SQLite, such as 3.40, leave such copies even with `secure_delete`.
#[test]
fn purged_guests_leave_no_copies_in_the_pages_that_their_rows_were_moved_from() {
    let db = Db::sqlite();
    drop(db.host(|_| {}));
    let (connection, mut random) = (open(&db), fastrand::Rng::with_seed(1));
    connection.execute_batch("PRAGMA secure_delete = ON; BEGIN").unwrap();
    // Every third account is a guest whom no session leads to.
    let accounts = Vec::from_iter((1..=1500).map(|id| (id, if id % 3 == 0 { "purged" } else { "kept" })));
    for (id, fate) in &accounts {
        let add = "INSERT INTO patchlight_accounts (id, name, name_key, name_skeleton, password, created) \
            VALUES (?1, ?2, ?2, ?2, ?3, 0)";
        let hash = if *fate == "kept" { "hash" } else { "" };
        connection.execute(add, (id, format!("{} {fate}", random.u64(..)), hash)).unwrap();
    }
    // Records that grow and shrink make SQLite move their neighbours.
    for (id, fate) in accounts.iter().cycle().take(3 * accounts.len()) {
        let save =
            "INSERT INTO patchlight_records VALUES (?1, 'hero', 1, ?2) ON CONFLICT DO UPDATE SET data = ?2";
        connection.execute(save, (id, fate.repeat(random.usize(1..150)).into_bytes())).unwrap();
    }
    connection.execute_batch("COMMIT").unwrap();
    assert!(holds(&db, "purged"));

    let _host = db.host(|_| {});
    until("the erasure", || (!holds(&db, "purged")).then_some(()));
    assert_eq!(db.query("SELECT count(*) FROM patchlight_records"), "1000");
}

#[test]
fn what_the_first_release_has_deleted_is_erased_at_the_start_and_the_rest_is_whole() {
    let db = Db::first_release();
    db.query(&format!(
        "INSERT INTO patchlight_accounts (name, name_key, email, password, created) \
        VALUES ('{NAME}', 'key', '{EMAIL}', '$argon2id$old', 0)"
    ));
    db.query("DELETE FROM patchlight_accounts WHERE name_key = 'key'");
    let traces = || [NAME, EMAIL, "$argon2id$old"].map(|trace| holds(&db, trace));
    assert_eq!(traces(), [true; 3]);
    let host = db.host(|_| {});
    assert_eq!(traces(), [false; 3]);
    assert_eq!(log_in(&host).hear(), "loaded motto=Onwards");
}
