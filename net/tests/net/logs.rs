//! What a server logs, and a peer's text in it.

use std::sync::{Arc, Mutex};

use patchlight_net::server::{Context, PlayerId, Room, RoomResult, Server, ServerSettings};
use patchlight_net::{Client, ClientSettings, Event, single_line};
use tracing_subscriber::util::SubscriberInitExt;

use crate::databases::Db;
use crate::game::{Meadow, Say, ToServer, until};
use crate::player::Player;

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    /// A log is for the whole process. So this runs the calling test again in a process of its own, and gives a log only there.
    pub fn of_this_test_alone() -> Option<Self> {
        if std::env::var_os("PATCHLIGHT_TEST_ALONE").is_none() {
            let mut command =
                std::process::Command::new(std::env::current_exe().expect("this program has a path"));
            command.args(["--exact", std::thread::current().name().expect("a test's thread has its name")]);
            let output = command.env("PATCHLIGHT_TEST_ALONE", "1").output().expect("it starts");
            let report = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success() && report.contains(" 1 passed"), "{report}");
            return None;
        }
        let log = Self::default();
        let writer = log.clone();
        tracing_subscriber::fmt()
            .with_max_level(tracing::Level::TRACE)
            .with_writer(move || writer.clone())
            .finish()
            .init();
        Some(log)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.lock().expect("nothing panics with it")).into_owned()
    }
}

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().expect("nothing panics with it").write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Quotes its players, in an error or in a kick.
struct Parrot;

impl Room for Parrot {
    type Protocol = Meadow;

    fn message(&mut self, cx: &mut Context<Meadow>, player: PlayerId, message: ToServer) -> RoomResult {
        match message {
            ToServer::Say(Say { text }) if text.starts_with("kick") => cx.kick(player, &text),
            ToServer::Say(Say { text }) => return Err(text.into()),
            _ => {}
        }
        Ok(())
    }
}

#[test]
fn a_player_whom_the_room_quotes_cannot_write_a_line_of_the_log() {
    let Some(log) = Log::of_this_test_alone() else { return };
    let server = Server::start(ServerSettings::in_process(), Parrot).unwrap();
    for word in ["kick", "fail"] {
        let mut player = Player::new(Client::local(&server, ClientSettings::default())).be_guest();
        player.send(Say { text: format!("{word}\r\nERROR\u{2028}forged\u{202e}!") }).unwrap();
        assert!(matches!(player.next(), Event::Disconnected(_)));
        assert!(log.text().contains(&format!(": {word} ERROR forged!")), "{}", log.text());
    }
    assert!(!log.text().contains("\nERROR"));
}

#[test]
fn a_failed_save_is_logged_once_with_its_cause_and_again_when_it_is_written() {
    let Some(log) = Log::of_this_test_alone() else { return };
    let db = Db::sqlite();
    let host = db.host(|_| {});
    let mut player = Player::registered(&host, "Ada");
    db.refuse("INSERT", "records");
    player.start_keeping("gold", "2");
    let lines = |level: &str| {
        let is_wanted = |line: &&str| line.contains(level) && line.contains("Record(\"gold\" of 1");
        Vec::from_iter(log.text().lines().filter(is_wanted).map(str::to_owned))
    };
    let warning = until("a warning", || lines("WARN").pop());
    assert!(warning.ends_with("is kept to be tried again: the database: no room"), "{warning}");
    db.stop_refusing("records");
    assert_eq!(player.hear(), "saved gold=2");
    assert_eq!([lines("WARN").len(), lines("INFO").len()], [1, 1]);
}

#[test]
fn a_single_line_has_no_break_control_or_change_of_direction_and_keeps_every_script() {
    // The mandatory breaks of UAX 14, the separators of UAX 9, and a terminal's controls.
    for breaker in
        "\n\r\u{b}\u{c}\u{85}\u{2028}\u{2029}\t\u{1c}\u{1d}\u{1e}\u{1f}\0\u{8}\u{1b}\u{7f}\u{9b}\u{3000}"
            .chars()
    {
        assert_eq!(single_line(&format!("{breaker}a{breaker} {breaker}b{breaker}")), "a b", "{breaker:?}");
    }
    for mark in
        "\u{61c}\u{200e}\u{200f}\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}\u{2066}\u{2067}\u{2068}\u{2069}"
            .chars()
    {
        assert_eq!(single_line(&format!("a{mark}b {mark} c")), "ab c", "{mark:?}");
    }
    for text in ["שלום עולם", "می\u{200c}خواهم", "👩\u{200d}👧 ❤\u{fe0f}", "Zoe\u{308} <b>\\n", ""]
    {
        assert_eq!(single_line(text), text);
    }
}
