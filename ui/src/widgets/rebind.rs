use patchlight_input::{Action, Button, Capture, Controls};

use crate::{Element, Role, Ui, WidgetEvent};

/// The wait ends by itself after this many seconds, for a player who does not know how to leave it.
const PATIENCE: f32 = 5.0;

#[derive(Default)]
struct Waited(f32);

impl Ui {
    /// A button that shows one of an action's chords, and once clicked, puts the next press in its place.
    ///
    /// A chord on a pad is replaced from a pad, and any other from the keys or the mouse. Escape, the pad's Start
    /// or five seconds cancel that. If another action of `controls` is on the same buttons, it says so.
    pub fn rebind(
        &mut self,
        label: &str,
        controls: &mut Controls,
        action: impl Action + Clone,
        slot: usize,
    ) -> Element<'_> {
        let theme = *self.theme();
        self.labeled(label, |ui| {
            let mut button = ui.element(Role::Binding, label).stands_for_parent();
            let pressed = button.events().iter().find_map(|event| match event {
                WidgetEvent::Captured(Capture::Chord(chord)) => Some(chord.clone()),
                _ => None,
            });
            let has_changed =
                pressed.is_some_and(|chord| controls.set_chord(action.clone(), slot, chord).is_ok());
            if button.clicked() {
                button.capture(controls.capture_settings(&action, slot));
                *button.memory() = Waited(0.0);
            }
            let (delta, is_waiting) = (button.delta(), button.is_capturing());
            let Waited(waited) = button.memory();
            *waited += if is_waiting { delta } else { 0.0 };
            let left = PATIENCE - *waited;
            if left <= 0.0 {
                button.cancel_capture();
            }

            let chord = controls.chords(&action).get(slot);
            let text = match chord {
                _ if button.is_capturing() => {
                    let takes_keys = controls.capture_settings(&action, slot).accepts(Button::SPACE);
                    format!("Press a {} ({})", if takes_keys { "key" } else { "button" }, left.ceil())
                }
                Some(chord) => controls.chord_label(chord),
                None => "None".into(),
            };
            let is_bound_to = |name: &&str| chord.is_some_and(|chord| controls.chords(name).contains(chord));
            let is_shared = controls.actions().filter(is_bound_to).count() > 1;
            let button = button.buttoned(&text).value(&text).flex_width(4.0 * theme.control_height);
            let button = button.when(is_shared, |own| own.border(1.0, theme.warning).color(theme.warning));
            button
                .when(is_shared, |own| own.tooltip("Another action is on this too."))
                .when(is_waiting, Element::primary);
            has_changed
        })
    }
}
