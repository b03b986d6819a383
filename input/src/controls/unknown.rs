//! A poll cannot fail, so one that makes no sense is remembered for the host to report.

use std::fmt::Debug;

use patchlight_files::{nearest, suggestion};

use super::Record;
use crate::action::{ActionKey, printed_name_of};
use crate::{Button, Controls, Error};

#[derive(Clone, Debug)]
pub(crate) enum Unknown {
    Action(String),
    /// The actions of a type were asked for, and there are none.
    Type(&'static str),
    NotAButton(String),
    NotAnAxis(String),
    /// Actions of two types have one name.
    Clash(Error),
}

impl Controls {
    pub(super) fn find(&self, action: &dyn Debug) -> Option<usize> {
        let id = self.actions.find(ActionKey::of(action));
        if id.is_none() {
            self.unknown.get_or_init(|| Unknown::Action(printed_name_of(action)));
        }
        id
    }

    pub(super) fn record(&self, action: &dyn Debug) -> Option<&Record> {
        self.find(action).map(|id| &self.actions.records[id])
    }

    pub(super) fn button_record(&self, action: &dyn Debug) -> Option<&Record> {
        let record = self.record(action)?;
        if record.chords.was_never_bound() && !record.axes.was_never_bound() {
            self.unknown.get_or_init(|| Unknown::NotAButton(record.name.clone()));
        }
        Some(record)
    }

    pub(super) fn axis_record(&self, action: &dyn Debug) -> Option<&Record> {
        let record = self.record(action)?;
        if record.axes.was_never_bound() && !record.chords.was_never_bound() {
            self.unknown.get_or_init(|| Unknown::NotAnAxis(record.name.clone()));
        }
        Some(record)
    }

    pub(crate) fn take_unknown(&mut self) -> Option<Unknown> {
        self.unknown.take()
    }
}

impl Unknown {
    /// The error, if it is one. `all` is all the controls of the context that `asked` is in.
    pub(crate) fn explain(self, asked: &Controls, all: &[Controls]) -> Option<Error> {
        let name = match self {
            Self::Action(name) => name,
            Self::Clash(error) => return Some(error),
            Self::Type(_) if asked.owner.is_some() && asked.actions().len() == 0 => return None,
            Self::Type(name) => {
                let hint = "name those that only a file binds with `declare`";
                return Some(Error::new(format!("no action of the type `{name}` is bound; {hint}")));
            }
            Self::NotAButton(name) => {
                return Some(Error::new(format!(
                    "the action `{name}` is an axis; read it with `axis` or `vector`"
                )));
            }
            Self::NotAnAxis(name) => {
                let hint = "read it with `held`, or bind it with `bind_axis`";
                return Some(Error::new(format!("the action `{name}` has no axis; {hint}")));
            }
        };
        let holder = all.iter().find(|controls| controls.actions().any(|known| known == name));
        let known = || all.iter().flat_map(Controls::actions);
        let hint = match (asked.owner, holder.map(Controls::owner)) {
            (Some(_), Some(Some(_))) => return None,
            (None, Some(Some(player))) => format!("; {player} has it, so ask through `player`"),
            (Some(_), Some(None)) => "; it is anyone's, so ask without `player`".into(),
            _ if nearest(&name, known()).is_none() && name.replace('_', "").parse::<Button>().is_ok() => {
                "; for the button, use `is_down` or `went_down`".into()
            }
            _ if known().next().is_none() => "; each context binds its own, with `bind`".into(),
            _ => suggestion(&name, known()),
        };
        let whose = asked.owner.map(|player| format!(" for {player}")).unwrap_or_default();
        Some(Error::new(format!("no action `{name}` is bound{whose}{hint}")))
    }
}
