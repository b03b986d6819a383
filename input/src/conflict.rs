use std::collections::BTreeSet;
use std::fmt;

use foldhash::HashMap;

use crate::chord::{Step, Trigger};
use crate::layout::Layout;
use crate::{Axis, Button, Chord, Controls, Input, Player};

/// Two actions of one context that the same buttons fire. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    actions: [(Option<Player>, String); 2],
    chord: Chord,
}

impl Conflict {
    /// The two actions, each with the player whose it is, if any.
    pub fn actions(&self) -> [(Option<Player>, &str); 2] {
        self.actions.each_ref().map(|(player, name)| (*player, &**name))
    }

    /// What fires both, as the first has it. For an axis, it is one of its buttons.
    pub fn chord(&self) -> &Chord {
        &self.chord
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.actions().map(|(player, name)| match player {
            Some(player) => format!("`{name}` of {player}"),
            None => format!("`{name}`"),
        });
        write!(f, "{first} and {second} are both on `{}`", self.chord)
    }
}

struct Use<'a> {
    controls: &'a Controls,
    action: &'a str,
    chord: Chord,
}

impl Input {
    /// Each binding whose buttons an earlier one of another action has too, on the present layout.
    ///
    /// An axis counts as its buttons. `S` and `Ctrl+S` are no conflict, nor are a tap and a hold, nor the same button
    /// on two players' pads.
    pub fn conflicts(&self) -> Vec<Conflict> {
        let mut earlier: HashMap<_, Vec<Use<'_>>> = HashMap::default();
        let mut conflicts = Vec::new();
        for controls in self.all_controls() {
            for record in controls.records() {
                let buttons = record.axes.live.iter().flat_map(Axis::buttons).map(|&button| button.into());
                for chord in record.chords.live.iter().cloned().chain(buttons) {
                    let new = Use { controls, action: &record.name, chord };
                    let alike = earlier.entry(outline(&new.chord, self.layout())).or_default();
                    if let Some(old) = alike.iter().find(|old| old.clashes(&new, self.layout())) {
                        let actions = [old, &new].map(|side| (side.controls.owner(), side.action.to_owned()));
                        conflicts.push(Conflict { actions, chord: old.chord.clone() });
                    }
                    alike.push(new);
                }
            }
        }
        conflicts
    }
}

/// What is the same for any two chords that clash: the keys of each step, by place and with no sides.
fn outline(chord: &Chord, layout: &Layout) -> Vec<BTreeSet<String>> {
    let name = |&button: &Button| layout.place(button).either_side().to_string();
    chord.steps().iter().map(|step| step.buttons().iter().map(name).collect()).collect()
}

impl Use<'_> {
    /// The two must have the same outline.
    fn clashes(&self, other: &Self, layout: &Layout) -> bool {
        let on_pad = self.chord.buttons().any(Button::is_on_pad);
        let follows_an_axis = self.chord.buttons().any(Button::is_direction);
        let keyboard = self.controls.has_keyboard() && other.controls.has_keyboard();
        let same_device = match (self.controls.owner(), other.controls.owner()) {
            (mine, theirs) if mine == theirs => self.action != other.action,
            (Some(_), Some(_)) => keyboard && !on_pad && !follows_an_axis,
            _ => keyboard || on_pad,
        };
        let told_apart = matches!(
            (self.chord.trigger, other.chord.trigger),
            (Trigger::Tap(_), Trigger::Hold(_)) | (Trigger::Hold(_), Trigger::Tap(_))
        );
        let same_sides = |(mine, theirs): (&Step, &Step)| {
            let shared =
                |&a: &Button| theirs.buttons().iter().any(|&b| layout.place(a).overlaps(layout.place(b)));
            mine.buttons().iter().all(shared)
        };
        same_device && !told_apart && self.chord.steps().iter().zip(other.chord.steps()).all(same_sides)
    }
}
