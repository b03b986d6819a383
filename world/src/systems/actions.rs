//! The input of one tick, as behaviours and scripts see it.

use std::collections::BTreeMap;

use glam::Vec2;
use patchlight_files::suggestion;
use patchlight_input::{Controls, EdgeKind, Input, Player};

use crate::{Error, Phase, Result, System, World};

/// What one action does in this tick. Between ticks, it is what it did in the last.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ActionState {
    /// Whether it is down.
    pub held: bool,
    /// Whether it went down.
    pub pressed: bool,
    /// Whether it went up.
    pub released: bool,
    /// Its value in one dimension.
    pub axis: f32,
    /// Its value in two.
    pub vector: Vec2,
}

impl ActionState {
    /// Holds it or lets it go, which is a press or a release if it was not so already.
    pub fn set_held(&mut self, held: bool) {
        self.pressed |= held && !self.held;
        self.released |= !held && self.held;
        self.held = held;
    }
}

/// For each player, or for anyone.
#[derive(Default)]
pub(crate) struct Actions {
    states: BTreeMap<usize, BTreeMap<String, ActionState>>,
    /// Whether a tick has seen their presses and releases. They show until the next one's input is given, so that
    /// the code around a tick sees what the code inside it does.
    is_seen: bool,
    pointer: Option<Vec2>,
}

impl System for Actions {
    const NAME: &str = "actions";
    const PHASES: &[Phase] = &[Phase::Start, Phase::End];

    fn tick(world: &mut World, phase: Phase, _: f32) -> Result<()> {
        let actions = world.systems.get_mut::<Self>();
        actions.forget_seen();
        actions.is_seen = phase == Phase::End;
        Ok(())
    }
}

impl Actions {
    fn entry(&mut self, name: &str, player: Option<Player>) -> &mut ActionState {
        self.forget_seen();
        self.states.entry(player.map_or(0, Player::number)).or_default().entry(name.into()).or_default()
    }

    fn copy(&mut self, controls: &Controls, player: Option<Player>) {
        for name in controls.actions() {
            // Asking a button for its axis, or an axis for its button, counts as a mistake.
            // One that has lost its last chord still has its release.
            let released =
                controls.edges().any(|edge| edge.kind() == EdgeKind::Released && edge.name() == name);
            let mut action = ActionState { released, ..ActionState::default() };
            if !controls.chords(name).is_empty() {
                action.pressed = controls.pressed(name);
                (action.held, action.axis) = (controls.held(name), controls.held(name).into());
            }
            if !controls.axes(name).is_empty() {
                (action.axis, action.vector) = (controls.axis(name), controls.vector(name));
            }
            *self.entry(name, player) = action;
        }
    }

    fn forget_seen(&mut self) {
        if std::mem::take(&mut self.is_seen) {
            for action in self.states.values_mut().flat_map(BTreeMap::values_mut) {
                (action.pressed, action.released) = (false, false);
            }
        }
    }
}

impl World {
    /// Copies every action of a context, for the next tick.
    pub fn set_input(&mut self, input: &Input) {
        let actions = self.systems.get_mut::<Actions>();
        actions.copy(input, None);
        for player in (1..).map_while(Player::new) {
            actions.copy(input.player(player), Some(player));
        }
    }

    /// Where the pointer is in the world, if it is over it.
    pub fn pointer(&self) -> Option<Vec2> {
        self.systems.get::<Actions>().pointer
    }

    /// Says where the pointer is.
    pub fn set_pointer(&mut self, pointer: Option<Vec2>) {
        self.systems.get_mut::<Actions>().pointer = pointer;
    }

    /// An action of one player, or of anyone. In a world that has no actions at all, each is at rest.
    pub fn action(&self, name: &str, player: impl Into<Option<Player>>) -> Result<ActionState> {
        let states = &self.systems.get::<Actions>().states;
        let actions = states.get(&player.into().map_or(0, Player::number));
        let known = || states.values().flat_map(BTreeMap::keys);
        match actions.and_then(|actions| actions.get(name)) {
            Some(action) => Ok(*action),
            None if states.is_empty() || known().any(|known| known == name) => Ok(ActionState::default()),
            None => Err(Error::new(format!("no action is named `{name}`{}", suggestion(name, known())))),
        }
    }

    /// An action to set with no input context, as a server or a test does. It stays as it is set.
    pub fn action_mut(&mut self, name: &str, player: impl Into<Option<Player>>) -> &mut ActionState {
        self.systems.get_mut::<Actions>().entry(name, player.into())
    }
}
