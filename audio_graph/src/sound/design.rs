//! A patch that is played as a sound.

use std::sync::{Arc, Mutex, PoisonError};

use crate::directory::Directory;
use crate::handles::Key;
use crate::patch::{Draft, NOMINAL_RATE};
use crate::program::{Blueprint, Program};
use crate::{Param, Patch, Result, ToHandle};

pub(crate) struct Design {
    pub channels: usize,
    /// The patch, and its program for each rate at which it has been played.
    compiled: Mutex<(Draft, Vec<Arc<Program>>)>,
    directory: Mutex<Directory>,
}

impl Design {
    pub fn new(patch: Patch) -> Result<Self> {
        let draft = patch.draft.into_inner();
        let directory = Mutex::new(Directory::new(Arc::new(draft.clone())));
        let mut design = Self { channels: 0, compiled: Mutex::new((draft, Vec::new())), directory };
        design.channels = design.program(NOMINAL_RATE)?.output.len();
        Ok(design)
    }

    pub fn param(&self, param: impl ToHandle<Param>) -> Result<Key> {
        self.directory.lock().unwrap_or_else(PoisonError::into_inner).param(param)
    }

    pub fn program(&self, rate: u32) -> Result<Arc<Program>> {
        let (draft, programs) = &mut *self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = programs.iter().find(|program| program.rate == rate) {
            return Ok(program.clone());
        }
        let program = Program::build(&Arc::new(Blueprint::compile(draft, rate, &[])?), rate, None)?;
        programs.push(program.clone());
        Ok(program)
    }
}
