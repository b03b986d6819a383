//! What stands in for scripts without the feature `lua`. No component `script` is registered then.

use hecs::Entity;

use crate::{Contact, Error, Event, FilePath, Result, Scope, Value, World};

const ADVICE: &str = "scripts need the feature `lua` of patchlight-world";

#[derive(Default)]
pub(crate) struct Scripts(());

impl World {
    pub(crate) fn has_scripts(&self) -> bool {
        let Scripts(()) = self.scripts;
        false
    }

    pub(crate) fn renew_script_limits(&mut self) {}

    pub(crate) fn count_steps(&self, _: usize) {}

    pub(crate) fn count_read(&self, _: impl FnOnce() -> usize) {}

    pub(crate) fn count_written(&self, _: impl FnOnce() -> usize) {}

    pub(crate) fn touch_script(&mut self, _: Entity) {}

    pub(crate) fn end_script(&mut self, _: Entity) {}

    pub(crate) fn release_scope(&mut self, _: Entity) {}

    pub(crate) fn settle_scripts(&mut self) -> bool {
        false
    }

    pub(crate) fn tick_scripts(&mut self, _: f32) {}

    pub(crate) fn reload_scripts(&mut self) {}

    pub(crate) fn settle_reloaded_scripts(&mut self) {}

    pub(crate) fn scripts_hear(&mut self, _: &Event) {}

    pub(crate) fn script_wants_contacts(&self, _: Entity) -> bool {
        false
    }

    pub(crate) fn script_hears_contact(&mut self, _: &Contact) {}

    pub(crate) fn clear_scene_scope(&mut self) {}

    pub(crate) fn saved_scope(&self, _: Scope) -> Result<Value> {
        Ok(Value::default())
    }

    pub(crate) fn check_scope(&self, saved: &Value) -> Result<()> {
        if saved.is_nothing() {
            Ok(())
        } else {
            Err(saved.error(format!("this save has variables, and {ADVICE}")))
        }
    }

    pub(crate) fn restore_scope(&mut self, _: Scope, _: &Value) -> Result<()> {
        Ok(())
    }

    #[cfg(feature = "draw")]
    pub(crate) fn watched_variable(&self, _: Entity, _: &str) -> Result<Value> {
        Err(Error::new(ADVICE))
    }

    pub(crate) fn exports(&mut self, _: &Value, _: &str) -> bool {
        false
    }

    pub(crate) fn check_script(&mut self, _: &Value, _: &Value) -> Result<()> {
        Ok(())
    }

    pub(crate) fn check_script_file(&mut self, path: &FilePath) -> Result<()> {
        Err(Error::in_file(path.as_str(), ADVICE))
    }
}
