//! What went wrong without stopping the game.

use std::cell::RefCell;
use std::collections::VecDeque;

use hecs::Entity;

use super::World;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Reports {
    faults: VecDeque<Error>,
    /// A save has only `&World`.
    warnings: RefCell<VecDeque<Error>>,
}

/// Keeps the last 100, and one of each. It says whether this one is new.
fn keep(reports: &mut VecDeque<Error>, report: &Error) -> bool {
    const KEPT: usize = 100;
    let is_new = !reports.contains(report);
    if is_new {
        reports.drain(..(reports.len() + 1).saturating_sub(KEPT));
        reports.push_back(report.clone());
    }
    is_new
}

impl World {
    /// What went wrong without stopping the game, such as a script's error or a bad reload. Each was logged too.
    ///
    /// It keeps the last 100, and one of each.
    pub fn take_faults(&mut self) -> Vec<Error> {
        self.reports.faults.drain(..).collect()
    }

    /// The same for what is only likely to be a mistake, such as a field that a save has and the game has lost.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        self.reports.warnings.take().into()
    }

    pub(crate) fn fault(&mut self, error: Error) {
        if keep(&mut self.reports.faults, &error) {
            patchlight_files::report!(error, "{error}");
        }
    }

    /// An error with no place is put down to the entity.
    #[inline]
    pub(crate) fn fault_of(&mut self, entity: Entity, outcome: Result<()>) {
        match outcome {
            Ok(()) => {}
            Err(error) if error.path().is_some() => self.fault(error),
            Err(error) => self.fault(Error::new(format!("{}: {error}", self.describe(entity)))),
        }
    }

    pub(crate) fn warn(&self, warning: Error) {
        match &self.templates.checking {
            Some(checking) => checking.warn(warning),
            None if keep(&mut self.reports.warnings.borrow_mut(), &warning) => {
                patchlight_files::report!(warn, "{warning}");
            }
            None => {}
        }
    }
}
