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

fn enter(server: &Server, button: &str) -> Result<Headless<()>> {
    let mut test = app(Client::local(server, ClientSettings::lagging(20, 10))).headless()?;
    test.set_scale_factor(0.25)?;
    test.step(1)?;
    for (field, text) in [("Name", "Ada"), ("Password", "correct horse")] {
        test.focus(Role::TextField, field)?;
        test.type_text(text);
        test.step(1)?;
    }
    test.click(Role::Button, button)?;
    until(&mut test, |test| test.widget(Role::Label, "Ada has come.").ok().map(drop))?;
    Ok(test)
}

#[test]
fn a_player_registers_walks_and_talks_and_stands_there_again_after_a_restart() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let start = || {
        let mut settings = ServerSettings::in_process();
        settings.database = folder.path().join("accounts.sqlite").into();
        let server = Server::start(settings, Field::default())?;
        let mut guest = Client::<Meadow>::local(&server, ClientSettings::default());
        guest.log_in_as_guest();
        Ok::<_, Error>((server, guest))
    };
    let ada = |guest: &mut Client<Meadow>| {
        guest.poll();
        guest.entities().find(|own| own.1.name == "Ada").map(|own| own.1.at.y)
    };
    let (server, mut guest) = start()?;
    let mut test = enter(&server, "Register")?;
    test.press(Button::DOWN);
    until(&mut test, |_| ada(&mut guest).filter(|&y| y > 50.0))?;
    test.tap(Button::ENTER);
    test.step(2)?;
    test.type_text("Hello");
    test.tap(Button::ENTER);
    until(&mut test, |test| test.widget(Role::Label, "Ada: Hello").ok().map(drop))?;
    server.stop()?;

    let (server, mut guest) = start()?;
    assert!(until(&mut enter(&server, "Log in")?, |_| ada(&mut guest))? > 50.0);
    Ok(())
}
