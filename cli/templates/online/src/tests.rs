use std::time::Instant;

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
fn enter(server: &Server, name: &str, button: &str) -> Result<Headless<()>> {
    let mut test = app(Client::local(server, ClientSettings::lagging(150, 20)))?.headless()?;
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
fn a_player_chooses_walks_and_talks_to_another_and_stands_there_again_after_a_restart() -> Result<()> {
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
    let (mut other, mut test) = (enter(&server, "Grace", "Register")?, enter(&server, "Ada", "Register")?);
    until(&mut test, |test| test.widget(Role::Button, "Sailor").ok().map(drop))?;
    test.click(Role::Button, "Sailor")?;
    until(&mut test, |test| test.widget(Role::Button, "Sailor").err())?;
    test.step(2)?;
    test.press(Button::DOWN);
    until(&mut test, |_| ada(&mut guest).filter(|&y| y > 50.0))?;
    test.tap(Button::ENTER);
    test.step(2)?;
    test.type_text("Hello");
    test.tap(Button::ENTER);
    until(&mut test, |test| test.widget(Role::Label, "Ada: Hello").ok().map(drop))?;
    until(&mut other, |test| test.widget(Role::Label, "Ada: Hello").ok().map(drop))?;
    server.stop()?;

    let (server, mut guest) = start()?;
    assert!(until(&mut enter(&server, "Ada", "Log in")?, |_| ada(&mut guest))? > 50.0);
    Ok(())
}
