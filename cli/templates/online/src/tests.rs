use std::time::Instant;

use patchlight::files::Text;

use super::*;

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
        (Ground::load()?, game::Walker { at: vec2(0.0, -90.0).into(), ..Default::default() });
    (0..40).for_each(|_| ground.walk(&mut walker, &Walk { direction: Vec2::X.into() }, 0.05));
    assert!(Vec2::from(walker.at).distance(vec2(130.0, -90.0)) < 1.0, "{:?}", walker.at);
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
