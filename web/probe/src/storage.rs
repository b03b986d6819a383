//! Logs what the last run has kept, and keeps more at a key.

use std::io::Write;

use patchlight::files;
use patchlight::net::SavedLogin;
use patchlight::prelude::*;

pub struct Storage;

impl Layer for Storage {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        Ok(cx.input.bind("jump", "Space")?)
    }

    fn exit(&mut self, cx: &mut Context) -> Result<()> {
        Ok(cx.saves.write("last", "left")?)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let folder = cx.config.folder().ok_or_else(|| Error::game("the config has no folder"))?;
        let login = folder.join("login.txt");
        if cx.input.went_down(Button::K) {
            cx.config.audio.volume = 0.5;
            cx.config.save()?;
            cx.input.set_chord("jump", 0, "J")?;
            cx.bindings.keep(cx.input)?;
            cx.saves.write("Ærø 1", "\u{1f409}")?;
            let line = SavedLogin::parse("patchlight-login-1 device session")?.reveal();
            files::save(&login, |file| file.write_all(line.as_bytes()))?;
        }
        if cx.input.went_down(Button::O) {
            info!(
                "too much: {:?}",
                cx.saves.write("Ærø 1", &"x".repeat(20 << 20)).map_err(|it| it.to_string())
            );
        }
        if cx.input.went_down(Button::R) {
            let slots = cx.saves.list()?;
            let slots =
                slots.iter().map(|slot| Ok(format!("{}={}", slot.name, cx.saves.read(&slot.name)?.as_str())));
            let has_login =
                Files::new().read_text(&login).is_ok_and(|text| SavedLogin::parse(text.as_str()).is_ok());
            let (volume, jump) = (cx.config.audio.volume, cx.input.label("jump"));
            info!("kept {volume} {jump} {has_login} [{}]", slots.collect::<Result<String>>()?);
        }
        Ok(())
    }
}
