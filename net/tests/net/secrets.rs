//! No secret reaches a log, a `Debug` string or the database.

use patchlight_net::Client;

use crate::databases::Db;
use crate::game::{PATIENCE, settings};
use crate::logs::Log;
use crate::mail::with_mail;
use crate::player::Player;

#[test]
fn no_secret_shows_at_the_finest_level_of_any_library() {
    let Some(log) = Log::of_this_test_alone() else { return };
    let db = Db::postgres();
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

    let logged = log.text();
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
