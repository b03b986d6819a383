//! Logs all input, and each change of the window.

use patchlight::prelude::*;

const BUTTONS: [&str; 10] = [
    "Q",
    "Key:z",
    "Ctrl+K",
    "Tab",
    "Escape",
    "AltGr",
    "MouseLeft",
    "MouseRight",
    "PadSouth",
    "PadRightTrigger",
];

#[derive(Default)]
pub struct Controls {
    last_states: Vec<String>,
}

impl Layer for Controls {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        Ok(BUTTONS.into_iter().try_for_each(|name| cx.input.bind(name, name))?)
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        cx.input.edges().for_each(|edge| info!("{} {:?}", edge.name(), edge.kind()));
        for event in cx.input.text() {
            match event {
                TextEvent::Insert(text) => info!("insert {text}"),
                TextEvent::Compose(unfinished) => info!("compose {}", unfinished.text()),
                TextEvent::Key(key) if key.ctrl() => info!("clipboard {}", cx.window.clipboard()),
                _ => {}
            }
        }
        for (name, distance) in [("wheel", cx.input.wheel()), ("motion", cx.input.motion())] {
            if distance != Vec2::ZERO {
                info!("{name} {distance}");
            }
        }
        let states = vec![
            format!("window {} at {}", cx.window.size(), cx.window.scale_factor()),
            format!("fullscreen {}", cx.window.is_fullscreen()),
            format!("pointer {:?}", cx.input.pointer().map(|at| at.to_array())),
            format!(
                "touches {:?}",
                Vec::from_iter(cx.input.touches().iter().map(|it| it.position().to_array()))
            ),
            format!("pads {:?}", Vec::from_iter(cx.devices.pads().iter().map(|pad| pad.name()))),
            format!("movement {}", cx.input.movement()),
            format!("listening {}", cx.input.is_listening()),
        ];
        states.iter().filter(|state| !self.last_states.contains(state)).for_each(|state| info!("{state}"));
        self.last_states = states;
        obey_keys(cx);
        Ok(())
    }

    /// A white logical pixel in the far corner.
    fn draw(&mut self, cx: &mut Context) -> Result<()> {
        cx.canvas.rect(cx.window.size() - 1.0, [1.0, 1.0], Color::WHITE);
        Ok(())
    }
}

fn obey_keys(cx: &mut Context) {
    if cx.input.went_down(Button::F1) {
        cx.input.listen(None);
    }
    if cx.input.went_down(Button::F2) {
        cx.config.window.fullscreen = !cx.window.is_fullscreen();
    }
    if cx.input.went_down(Button::F3) {
        cx.window.set_cursor(Cursor::Captured);
    }
    if cx.input.went_down(Button::F4) {
        info!("time {}", cx.time.seconds());
    }
    if cx.input.went_down(Button::PAD_SOUTH) {
        cx.devices.rumble_all(Rumble::new(1.0, 0.5, Duration::from_millis(100)));
    }
}
