//! The keys from A to K play `assets/patch.toml`. F12 opens the inspector, which rewires and saves it.

use patchlight::prelude::*;

/// From middle C up, by semitones.
const KEYS: [&str; 13] = ["A", "W", "S", "E", "D", "F", "T", "G", "Y", "H", "U", "J", "K"];

#[derive(Clone, Debug)]
struct Key(i32);

struct Synth {
    cutoff: f32,
}

impl Layer for Synth {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        cx.audio.replace(Patch::load(&cx.assets.files(), "patch.toml")?)?;
        Ok((0..).zip(KEYS).try_for_each(|(step, button)| cx.input.bind(Key(step), button))?)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        for edge in cx.input.edges() {
            let Some(note) = edge.action::<Key>().map(|key| Note::C4.transposed(key.0)) else { continue };
            match edge.kind() {
                EdgeKind::Pressed => cx.audio.note_on("lead", note, 1.0)?,
                _ => cx.audio.note_off("lead", note)?,
            };
        }
        let (wave, before) = (cx.audio.tap("hall")?.scope(1024), self.cutoff);
        cx.ui.panel().anchor(Anchor::TOP).margin(24.0).width(640.0).show(|ui| {
            ui.heading("Play the keys from A to K");
            ui.add(Plot::new("Scope", &wave).range(-0.5..=0.5));
            ui.add(Slider::new("Cutoff", &mut self.cutoff, 100.0..=12_000.0).logarithmic());
        });
        if self.cutoff != before {
            cx.audio.set("cutoff", self.cutoff)?;
        }
        Ok(())
    }
}

fn app() -> App {
    App::new(env!("CARGO_PKG_NAME"), ()).layer("synth", Synth { cutoff: 1800.0 })
}

fn main() -> Result<()> {
    app().run()
}

#[test]
fn a_key_makes_a_sound() -> Result<()> {
    let assets = [
        ("patch.toml", include_str!("../assets/patch.toml")),
        ("voice.toml", include_str!("../assets/voice.toml")),
    ];
    let mut test = app().assets(Files::embedded(assets)).size(160, 90).headless()?;
    test.press(Button::A);
    test.step(10)?;
    assert!(test.sound().iter().any(|sample| sample.abs() > 0.05));
    Ok(())
}
