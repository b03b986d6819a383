use std::time::Duration;

use fastrand::Rng;
use patchlight_net::{Event, Status};

use crate::game::{Host, Say, ToClient, echo, until};
use crate::player::{PASSWORD, Player};
use crate::proxy::Proxy;
use crate::raw::{Body, LogInBySession, Raw, Reason, Resume};

fn through_a_proxy(host: &Host) -> (Proxy, Player) {
    let proxy = Proxy::to(host.server.address());
    let player = Player::connected(&proxy.url()).register_as("Ada");
    (proxy, player)
}

#[test]
fn messages_are_neither_lost_nor_doubled_wherever_the_connection_is_cut() {
    let host =
        Host::new(|settings| (settings.limits.message_rate, settings.limits.message_burst) = (5000, 5000));
    let ((proxy, mut player), mut rng) = (through_a_proxy(&host), Rng::with_seed(7));
    let (mut sent, mut heard, mut resumes) = (0, 0, 0);
    proxy.cut_after(3000);
    until("twelve resumes", || {
        for _ in 0..u64::from(resumes < 12 && sent < heard + 200) {
            player.send(echo(sent, sent as usize % 300)).unwrap();
            sent += 1;
        }
        while let Some(event) = player.try_next() {
            match event {
                Event::Message(ToClient::Echo(own)) => {
                    assert_eq!(own, echo(heard, heard as usize % 300));
                    heard += 1;
                }
                Event::Resumed => {
                    resumes += 1;
                    (resumes < 12).then(|| proxy.cut_after(rng.usize(0..40_000)));
                }
                Event::Interrupted(_) => assert_eq!(player.account().unwrap().name, "Ada"),
                other => panic!("{other:?}"),
            }
        }
        (resumes == 12 && heard == sent).then_some(())
    });
    assert_eq!(player.say("the end"), "the end");
    assert!(heard > 200 && host.diary(1) == "Ada joins");
}

#[test]
fn a_connection_that_falls_silent_is_replaced() {
    let host = Host::new(|settings| settings.limits.silence = Duration::from_secs(2));
    let (proxy, mut player) = through_a_proxy(&host);
    proxy.mute(false);
    assert_eq!(player.say("Anyone?"), "Interrupted(Silence)");
    assert_eq!(player.status(), Status::Reconnecting);
    assert_eq!(player.hear_all(2), "Resumed, Anyone?");
}

#[test]
fn past_the_window_it_says_what_may_be_lost_and_logs_in_again() {
    let host = Host::new(|settings| settings.limits.resume_window = Duration::from_millis(300));
    let (proxy, mut player) = through_a_proxy(&host);
    proxy.switch(None);
    (0..2).for_each(|_| player.send(Say::default()).unwrap());
    assert_eq!(player.hear_all(2), "Interrupted(ConnectionLost), Expired(2)");
    assert_eq!(host.diary(2), "Ada joins, Ada leaves: ResumeExpired");
    proxy.switch(host.server.address());
    assert_eq!((player.hear(), player.say("Back")), ("LoggedIn(\"Ada\")".into(), "Back".into()));
}

#[test]
fn a_client_that_was_away_does_not_push_out_the_login_that_came_meanwhile() {
    for window in [60_000, 1] {
        let host = Host::new(|settings| settings.limits.resume_window = Duration::from_millis(window));
        let (proxy, mut away) = through_a_proxy(&host);
        proxy.switch(None);
        assert_eq!(away.hear(), "Interrupted(ConnectionLost)");
        let mut here =
            Player::connected(&host.url()).after(|own| own.log_in("Ada", PASSWORD), "LoggedIn(\"Ada\")");
        (window == 1).then(|| assert_eq!(away.hear(), "Expired(0)"));
        proxy.switch(host.server.address());
        assert_eq!(away.hear(), "Disconnected(LoggedInElsewhere)");
        assert_eq!(here.say("Mine"), "Mine");
    }
}

#[test]
fn only_the_resume_token_resumes_and_it_does_nothing_else() {
    let host = Host::new(|_| {});
    let ((mut first, login), mut second) = (Raw::guest(&host), Raw::greeted(&host));
    for resume in [login.session, login.account.to_string(), String::new()] {
        assert!(matches!(second.send(Resume { resume }).next(), Body::Refused(_)));
    }
    assert!(matches!(
        second.call(LogInBySession { session: login.resume.clone(), is_automatic: false }),
        Body::Refused(_)
    ));
    assert!(matches!(second.send(Resume { resume: login.resume }).next(), Body::Resumed(_)));
    assert_eq!(first.reason(), Reason::Replaced);
}

#[test]
fn a_change_of_the_account_whose_answer_was_lost_is_told_after_the_resume_and_only_once() {
    let host = Host::new(|_| {});
    let proxy = Proxy::to(host.server.address());
    let mut player = Player::guest(&proxy.url());
    proxy.deafen();
    player.register("Ada", "", PASSWORD);
    until("the name", || host.run(|cx| cx.name(cx.players()[0]) == "Ada").then_some(()));
    proxy.switch(host.server.address());
    let story = "Refused(Unavailable), Interrupted(ConnectionLost), Resumed, AccountChanged(\"Ada\")";
    assert_eq!(player.hear_all(4), story);
    proxy.switch(host.server.address());
    assert_eq!(player.hear_all(2) + &player.say("!"), "Interrupted(ConnectionLost), Resumed!");
    player.again(&host.url()).after(|own| own.log_in_saved(), "LoggedIn(\"Ada\")");
}
