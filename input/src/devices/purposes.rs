use super::buttons::Contact;
use crate::action::ActionKey;
use crate::press::Press;
use crate::span::ROOM;

/// What the buttons that are down were consumed for, as they went down.
///
/// Each consumed press has its serial here once with no action, and once with each action that it served.
#[derive(Clone, Debug)]
pub(crate) struct Purposes(Vec<(u64, Option<ActionKey>)>);

impl Purposes {
    pub(crate) fn spend(&mut self, press: &Press, actions: impl IntoIterator<Item = ActionKey>) {
        self.0.push((press.serial, None));
        self.0.extend(actions.into_iter().map(|action| (press.serial, Some(action))));
    }

    /// Whether the press was consumed for this action, or not at all.
    pub(crate) fn allows(&self, press: &Press, action: ActionKey) -> bool {
        !self.0.contains(&(press.serial, None)) || self.0.contains(&(press.serial, Some(action)))
    }

    pub(super) fn keep_those_of(&mut self, contacts: &[Contact]) {
        self.0.retain(|&(serial, _)| contacts.iter().any(|contact| contact.press.serial == serial));
    }
}

impl Default for Purposes {
    fn default() -> Self {
        Self(Vec::with_capacity(ROOM))
    }
}
