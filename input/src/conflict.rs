use std::fmt;
use std::mem::discriminant;

use crate::chord::{Step, Trigger};
use crate::layout::Layout;
use crate::{Button, Chord, Controls, Input, Player};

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
    /// Every pair of actions that share a chord or an axis's button, on the present layout.
    ///
    /// `S` and `Ctrl+S` are no conflict, nor are a tap and a hold, nor the same button on two players' pads.
    pub fn conflicts(&self) -> Vec<Conflict> {
        let mut uses = Vec::new();
        for controls in self.all_controls() {
            for record in controls.records() {
                let buttons =
                    record.axes.live.iter().flat_map(|axis| axis.buttons()).map(|&b| Chord::from(b));
                let chords = record.chords.live.iter().cloned().chain(buttons);
                uses.extend(chords.map(|chord| Use { controls, action: &record.name, chord }));
            }
        }
        let mut conflicts = Vec::new();
        for (index, first) in uses.iter().enumerate() {
            for second in uses[index + 1..].iter().filter(|second| first.clashes(second, self.layout())) {
                let actions = [first, second].map(|side| (side.controls.owner(), side.action.to_owned()));
                conflicts.push(Conflict { actions, chord: first.chord.clone() });
            }
        }
        conflicts.dedup();
        conflicts
    }
}

impl Use<'_> {
    fn clashes(&self, other: &Self, layout: &Layout) -> bool {
        let on_pad = self.chord.buttons().any(Button::is_on_pad);
        let follows_an_axis = self.chord.buttons().any(Button::is_direction);
        let keyboard = self.controls.has_keyboard() && other.controls.has_keyboard();
        let same_device = match (self.controls.owner(), other.controls.owner()) {
            (mine, theirs) if mine == theirs => self.action != other.action,
            (Some(_), Some(_)) => keyboard && !on_pad && !follows_an_axis,
            _ => keyboard || on_pad,
        };
        let triggers = [self.chord.trigger, other.chord.trigger];
        let told_apart =
            !triggers.contains(&Trigger::AtOnce) && discriminant(&triggers[0]) != discriminant(&triggers[1]);
        let same = |(mine, theirs): (&Step, &Step)| {
            let shared = |&a: &Button| theirs.buttons().iter().any(|&b| layout.overlap(a, b));
            mine.buttons().len() == theirs.buttons().len() && mine.buttons().iter().all(shared)
        };
        let (mine, theirs) = (self.chord.steps(), other.chord.steps());
        same_device && !told_apart && mine.len() == theirs.len() && mine.iter().zip(theirs).all(same)
    }
}
