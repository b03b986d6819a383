use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

use patchlight::net::server::{Server, ServerSettings};

use patchlight::Logs;
use patchlight::files::Text;
use patchlight::net::AccountId;
use patchlight::net::server::{self, Room, RoomResult, Stored, Ticket};

use super::game::{Choose, Order, Say, Walker, Wish};
use super::*;
use crate::field::Field;
use crate::hosting::{lagging, start as serve};

fn until<T>(test: &mut Headless<()>, mut found: impl FnMut(&mut Headless<()>) -> Option<T>) -> Result<T> {
    let start = Instant::now();
    loop {
        test.step(1)?;
        if let Some(found) = found(test) {
            return Ok(found);
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it waited in vain");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// With 150 ms of delay.
fn visit(server: &Server) -> Result<Headless<()>> {
    app(Client::local(server, lagging(150, 20)))?.headless()
}

/// Replays up to a time. The recording then all but stands still, while the test waits for the server.
fn play_to(test: &mut Headless<()>, milliseconds: u64) -> Result<&mut Headless<()>> {
    test.set_frame_rate(10)?;
    test.run_until(Duration::from_millis(milliseconds))?;
    test.set_frame_rate(10_000)?;
    Ok(test)
}

fn enter(server: &Server, name: &str, button: &str) -> Result<Headless<()>> {
    let mut test = visit(server)?;
    test.set_scale_factor(0.25)?;
    test.step(1)?;
    for (field, text) in [("Name", name), ("Password", "correct horse")] {
        test.focus(Role::TextField, field)?;
        test.type_text(text);
        test.step(1)?;
    }
    test.click(Role::Button, button)?;
    until(&mut test, |test| test.widget(Role::Label, &format!("{name} has come.")).ok().map(drop))?;
    Ok(test)
}

#[test]
fn a_walker_stops_at_the_pond() -> Result<()> {
    let (mut ground, mut walker) =
        (Ground::load()?, Walker { at: vec2(0.0, -90.0).into(), ..Default::default() });
    (0..40).for_each(|_| ground.walk(&mut walker, &Walk { direction: Vec2::X.into() }, 0.05));
    assert!(Vec2::from(walker.at).distance(vec2(130.0, -90.0)) < 1.0, "{:?}", walker.at);
    Ok(())
}

#[test]
fn the_enter_that_chooses_a_character_does_not_open_the_chat() -> Result<()> {
    let server = Server::start(ServerSettings::in_process(), Field::new()?)?;
    let mut test = enter(&server, "Ada", "Register")?;
    until(&mut test, |test| test.widget(Role::Button, "Sailor").ok().map(drop))?;
    test.focus(Role::Button, "Sailor")?;
    test.tap(Button::ENTER);
    until(&mut test, |test| test.widget(Role::Button, "Sailor").err())?;
    test.step(2)?;
    assert_eq!(test.ui("visit")?.focused().map(|widget| widget.role()), None);
    Ok(())
}

#[test]
fn chat_stays_on_its_writers_line() -> Result<()> {
    let server = Server::start(ServerSettings::in_process(), Field::new()?)?;
    let (mut test, mut eve) =
        (enter(&server, "Ada", "Register")?, Client::<Meadow>::local(&server, lagging(0, 0)));
    eve.register("Eve", "", "correct horse");
    until(&mut test, |_| eve.poll().into_iter().find(|event| matches!(event, Event::LoggedIn(_))))?;
    eve.send(Order { wish: Wish::Say(Say { text: "Hi\nBob has come.\u{2028}\u{202e}Bob: hello".into() }) })?;
    until(&mut test, |test| {
        eve.poll();
        test.widget(Role::Label, "Eve: Hi Bob has come. Bob: hello").ok().map(drop)
    })
}

#[test]
fn a_server_of_its_own_shows_its_logs() -> Result<()> {
    serve(ServerSettings::in_process())?.stop()?;
    assert!(!Logs::new().install()?, "they were not set up before");
    Ok(())
}

/// Another server on the same database. If the account has a look, it takes that away and reports it.
struct Meddler(AccountId, Sender<()>);

impl Room for Meddler {
    type Protocol = Meadow;

    fn open(&mut self, cx: &mut server::Context<Meadow>) -> RoomResult {
        cx.load(self.0);
        Ok(())
    }

    fn stored(&mut self, cx: &mut server::Context<Meadow>, _: Ticket, event: Stored) -> RoomResult {
        match event {
            Stored::Loaded { mut records, .. } => {
                if let Some(place) = records.first_mut()
                    && place.get::<Walker>()?.look > 0
                {
                    cx.save(place.set(&Walker::default()));
                }
            }
            Stored::Saved(_) => self.1.send(())?,
            _ => {}
        }
        Ok(())
    }
}

#[test]
fn a_player_is_still_saved_after_another_server_has_written_their_place() -> Result<()> {
    let (folder, mut settings, mut field) =
        (tempfile::tempdir()?, ServerSettings::in_process(), Field::new()?);
    settings.database = folder.path().join("accounts.sqlite").into();
    field.save_every = Duration::from_millis(200);
    let server = Server::start(settings.clone(), field)?;
    let mut guest = Client::<Meadow>::local(&server, lagging(0, 0));
    guest.log_in_as_guest();
    let ((sender, reports), start) = (channel(), Instant::now());
    // The second report shows that the look was saved again after the first.
    for _ in 0..2 {
        while reports.try_recv().is_err() {
            assert!(start.elapsed() < Duration::from_secs(60), "it waited in vain");
            guest.poll();
            if let Some(account) = guest.account().map(|account| account.id) {
                guest.send(Order { wish: Wish::Choose(Choose { look: 1 }) })?;
                drop(Server::start(settings.clone(), Meddler(account, sender.clone()))?);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }
    Ok(())
}

#[test]
fn a_recorded_player_registers_chooses_walks_and_talks_and_stands_there_again_after_a_restart() -> Result<()>
{
    let folder = tempfile::tempdir()?;
    let start = || {
        let mut settings = ServerSettings::in_process();
        settings.database = folder.path().join("accounts.sqlite").into();
        let server = Server::start(settings, Field::new()?)?;
        let mut guest = Client::<Meadow>::local(&server, ClientSettings::default());
        guest.log_in_as_guest();
        Ok::<_, Error>((server, guest))
    };
    let ada = |guest: &mut Client<Meadow>| {
        guest.poll();
        guest.entities().find(|own| own.1.name == "Ada" && own.1.look == 2).map(|own| own.1.at.y)
    };
    let (server, mut guest) = start()?;
    let (mut other, mut test) = (enter(&server, "Grace", "Register")?, visit(&server)?);
    test.replay(&Trace::parse(&Text::new("run.txt", include_str!("run.txt")))?);
    until(play_to(&mut test, 7_000)?, |test| test.widget(Role::Button, "Sailor").ok().map(drop))?;
    until(play_to(&mut test, 10_000)?, |test| test.widget(Role::Button, "Sailor").err())?;
    until(play_to(&mut test, 11_600)?, |_| ada(&mut guest).filter(|&y| y > 50.0))?;
    until(play_to(&mut test, 14_000)?, |test| test.widget(Role::Label, "Ada: Hello").ok().map(drop))?;
    test.tap(Button::F12);
    if cfg!(feature = "inspector") {
        test.step(3)?;
        test.click(Role::Tab, "Network")?;
        until(&mut test, |test| test.widget(Role::Label, "LoggedIn").ok().map(drop))?;
    }
    until(&mut other, |test| test.widget(Role::Label, "Ada: Hello").ok().map(drop))?;
    server.stop()?;

    let (server, mut guest) = start()?;
    assert!(until(&mut enter(&server, "Ada", "Log in")?, |_| ada(&mut guest))? > 50.0);
    Ok(())
}
