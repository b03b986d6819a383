use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use patchlight_net::Client;
use patchlight_net::server::{Mail, MailKind, Mailer, ServerSettings};

use crate::databases::{Db, on_both};
use crate::game::{Host, PATIENCE};
use crate::player::{PASSWORD, Player};
use crate::raw::{self, Raw};

on_both!(
    registration_and_reset_finish_by_a_token_that_works_once,
    known_and_unknown_addresses_get_the_same_answers_also_past_the_limit_of_mails,
    a_token_expires_and_outlasts_a_name_that_is_taken,
);

const ADA: &str = "LoggedIn(\"Ada\")";
const EMAIL: &str = "ada@example.org";

pub fn with_mail(db: &Db, change: impl FnOnce(&mut ServerSettings)) -> (Host, Receiver<Mail>) {
    let (sender, inbox) = channel();
    let host = db.host(|settings| {
        settings.accounts.mailer = Some(Mailer::new(move |mail| {
            std::thread::sleep(Duration::from_millis(20));
            sender.send(mail).ok();
        }));
        change(settings);
    });
    (host, inbox)
}

fn next(inbox: &Receiver<Mail>) -> Mail {
    inbox.recv_timeout(PATIENCE).expect("a mail comes")
}

fn register(host: &Host, inbox: &Receiver<Mail>) -> (Player, String) {
    let player =
        Player::connected(&host.url()).after(|own| own.register_by_mail("ADA@example.org"), "MailSent");
    let mail = next(inbox);
    assert_eq!((mail.kind, &*mail.to, &*mail.name), (MailKind::Register, EMAIL, ""));
    (
        player.after(|own| own.finish_registration(&format!(" {}\n", mail.token), "Ada", PASSWORD), ADA),
        mail.token,
    )
}

fn registration_and_reset_finish_by_a_token_that_works_once(db: &Db) {
    let (host, inbox) = with_mail(db, |_| {});
    let ((mut old, used), mut new) = (register(&host, &inbox), Player::connected(&host.url()));
    assert_eq!(new.ask(|own| own.finish_registration(&used, "Bob", "my own now")), "Refused(BadToken)");
    assert_eq!(new.ask(|own| own.register("Bob", "", PASSWORD)), "Refused(NotOffered)");

    let [earlier, token] = [(); 2].map(|()| {
        assert_eq!(new.ask(|own| own.reset_password(EMAIL)), "MailSent");
        next(&inbox).token
    });
    assert_eq!(old.say("Asking changes nothing"), "Asking changes nothing");
    assert_eq!(new.ask(|own| own.finish_reset(&token, "short")), "Refused(BadPassword)");
    assert_eq!(new.ask(|own| own.finish_reset(&token, "battery staple")), ADA);
    let mut late = old.again(&host.url()).after(Client::log_in_saved, "Refused(BadToken)");
    assert_eq!(old.hear(), "Disconnected(PasswordChanged)");
    [earlier, token]
        .iter()
        .for_each(|token| assert_eq!(late.ask(|own| own.finish_reset(token, PASSWORD)), "Refused(BadToken)"));
    late.after(|own| own.log_in(EMAIL, "battery staple"), ADA);
}

fn known_and_unknown_addresses_get_the_same_answers_also_past_the_limit_of_mails(db: &Db) {
    let (host, inbox) = with_mail(db, |_| {});
    let (_, mut raw) = (register(&host, &inbox), Raw::greeted(&host));
    let [known, unknown] = [EMAIL, "bob@example.org"].map(|email| {
        let register = raw::RegisterByMail { email: email.into() };
        let calls: [raw::Call; 2] = [register.into(), raw::ResetPassword { email: email.into() }.into()];
        Vec::from_iter(calls.iter().cycle().take(14).map(|call| raw.call(call.clone())))
    });
    assert!(known == unknown && known.iter().all(|answer| matches!(answer, raw::Body::MailSent(_))));

    drop(host);
    let mails = Vec::from_iter(inbox.try_iter());
    let count = |kind, to| mails.iter().filter(|own| (own.kind, &*own.to) == (kind, to)).count();
    let counts = [
        count(MailKind::AlreadyRegistered, EMAIL),
        count(MailKind::ResetPassword, EMAIL),
        count(MailKind::Register, "bob@example.org"),
    ];
    assert_eq!((counts, mails.len()), ([4, 5, 5], 14));
    assert!(mails.iter().all(|own| own.token.is_empty() == (own.kind == MailKind::AlreadyRegistered)));
}

fn a_token_expires_and_outlasts_a_name_that_is_taken(db: &Db) {
    let (host, inbox) = with_mail(db, |settings| settings.accounts.mail_lifetime = Duration::ZERO);
    let player = Player::connected(&host.url()).after(|own| own.register_by_mail(EMAIL), "MailSent");
    player.after(|own| own.finish_registration(&next(&inbox).token, "Ada", PASSWORD), "Refused(BadToken)");

    let (host, inbox) = with_mail(db, |_| {});
    register(&host, &inbox);
    let mut guest =
        Player::guest(&host.url()).after(|own| own.register_by_mail("bob@example.org"), "MailSent");
    let (number, token) = (guest.number(), next(&inbox).token);
    assert_eq!(guest.ask(|own| own.finish_registration(&token, "ada", PASSWORD)), "Refused(NameTaken)");
    assert_eq!(guest.ask(|own| own.finish_registration(&token, "Bob", PASSWORD)), "AccountChanged(\"Bob\")");
    assert_eq!(guest.number(), number);
}
