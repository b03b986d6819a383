//! No secret reaches a log, a `Debug` string or the database.

use std::sync::{Arc, Mutex};

use patchlight_net::Client;
use tracing_subscriber::util::SubscriberInitExt;

use crate::databases::Db;
use crate::game::{PATIENCE, settings};
use crate::mail::with_mail;
use crate::player::Player;

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().expect("nothing panics with it").write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn no_secret_shows_at_the_finest_level_of_any_library() {
    // A log is for the whole process, so the work is done in one that runs no other test.
    if std::env::var_os("PATCHLIGHT_TEST_ALONE").is_none() {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        let output = command.arg("secrets::").env("PATCHLIGHT_TEST_ALONE", "1").output().unwrap();
        return assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    let (log, db) = (Log::default(), Db::postgres());
    let writer = log.clone();
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_writer(move || writer.clone())
        .finish()
        .init();

    let mut settings = settings();
    settings.database = db.place().replace('@', ":sesame-of-the-database@").into();
    let (host, inbox) = with_mail(&db, |own| own.database = settings.database.clone());
    let mut player = Player::connected(&host.url())
        .after(|own| own.log_in("sesame-as-a-name", "sesame-guess"), "Refused(WrongLogin)");
    assert_eq!(player.ask(|own| own.register_by_mail("ada@example.org")), "MailSent");
    let (mail, while_pending) = (inbox.recv_timeout(PATIENCE).unwrap(), db.dump());
    player =
        player.after(|own| own.finish_registration(&mail.token, "Ada", "sesame-first"), "LoggedIn(\"Ada\")");
    player = player.again(&host.url()).after(Client::log_in_saved, "LoggedIn(\"Ada\")");
    player.change_password("sesame-first", "sesame-second");
    let shown = format!("{:?} {:?} {mail:?} {settings:?} {:?}", *player, player.saved_login(), host.server);
    assert_eq!(player.hear(), "AccountChanged(\"Ada\")");

    let logged = String::from_utf8_lossy(&log.0.lock().unwrap()).into_owned();
    assert!(
        ["a player joins", "tungstenite", "postgres"].iter().all(|source| logged.contains(source)),
        "{logged}"
    );
    assert!(!logged.contains("$argon2"));
    let (all, saved) = ([logged, shown, while_pending, db.dump()].concat(), player.saved_login().reveal());
    for secret in ["sesame", &mail.token].into_iter().chain(saved.split(' ').skip(1)) {
        let hexadecimal: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
        let listed = format!("{:?}", secret.as_bytes()).replace(['[', ']'], "");
        assert!([secret, &hexadecimal, &listed].iter().all(|form| !all.contains(form)), "{secret} shows");
    }
}
