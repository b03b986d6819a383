//! Saving a system's state as a component is saved.

use crate::registry::Registered;
use crate::value::{Form, Kind};
use crate::{Component, Error, Result, System, Value, World};

impl World {
    /// Adds a system whose whole state a save holds, in place of what its hooks for saves do.
    ///
    /// That state comes back, and follows an update of the game, just as a registered component does.
    pub fn add_saved_system<S: System + Component>(&mut self) -> Result<()> {
        self.add_system::<S>()?;
        for hooks in self.systems.hooks.iter_mut().filter(|hooks| hooks.name == S::NAME) {
            // In a list, so that a state which is `None` differs from none at all.
            hooks.save =
                |world| Ok(Kind::List(vec![Value::encode(world.system::<S>()?, Form::Exact)?]).into());
            hooks.check_save = |_, saved| read::<S>(saved, &mut Vec::new()).map(drop);
            hooks.restore = |world, saved| {
                let mut losses = Vec::new();
                *world.system_mut()? = read::<S>(saved, &mut losses)?;
                losses.into_iter().for_each(|loss| world.warn(loss));
                Ok(())
            };
        }
        Ok(())
    }
}

fn read<S: System + Component>(saved: &Value, losses: &mut Vec<Error>) -> Result<S> {
    let Some(state) = saved.parts().next() else { return Ok(S::default()) };
    Registered::of::<S>(S::NAME)?.restored(state.clone(), losses)?.to()
}
