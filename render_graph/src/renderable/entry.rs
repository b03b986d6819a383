//! A renderable of any kind.

use std::any::Any;
use std::fmt::Debug;

use patchlight_files::Files;
use patchlight_graph::{NodeType, Step};

use super::param::ParamType;
use super::shader::Code;
use super::{Declaration, Declared, Kind, Param};
use crate::pass::{Pass, Prepare, Setup};
use crate::{Frame, Result};

/// Anything that has a name in a frame.
#[derive(Debug)]
pub struct Entry(pub(crate) Box<dyn AnyKind>);

/// The methods of a [`Kind`], with its types erased.
pub(crate) trait AnyKind: Declared + Any + Debug + Send + Sync {
    fn copy(&self) -> Entry;
    fn ports(&mut self, files: &Files) -> Result<NodeType>;
    fn make_pass(&self, cx: &mut Setup<'_>, old: Option<&dyn Pass>) -> Result<Box<dyn Pass>>;
    fn prepare_pass(&self, pass: &mut dyn Pass, cx: &mut Prepare<'_>) -> Result<()>;
    fn check_step(&self, step: Step<'_>) -> Result<()>;
    fn forget(&mut self);
    fn begin(&mut self, time: Option<f32>);
    fn end(&mut self);
    fn wgsl(&self) -> Option<&Code>;
    fn wgsl_mut(&mut self) -> Option<&mut Code>;
    fn frame(&self) -> Option<&Frame>;
    fn frame_mut(&mut self) -> Option<&mut Frame>;
}

impl<K: Kind> AnyKind for K {
    fn copy(&self) -> Entry {
        Entry::new(self.clone())
    }

    fn ports(&mut self, files: &Files) -> Result<NodeType> {
        if let Some(ports) = &self.declaration().checked.ports {
            return Ok(ports.clone());
        }
        let ports = self.node_type(files)?;
        Ok(self.declaration_mut().checked.ports.insert(ports).clone())
    }

    fn make_pass(&self, cx: &mut Setup<'_>, old: Option<&dyn Pass>) -> Result<Box<dyn Pass>> {
        Ok(Box::new(self.setup(cx, old.and_then(|old| (old as &dyn Any).downcast_ref()))?))
    }

    fn prepare_pass(&self, pass: &mut dyn Pass, cx: &mut Prepare<'_>) -> Result<()> {
        (pass as &mut dyn Any).downcast_mut().map_or(Ok(()), |pass| self.prepare(pass, cx))
    }

    fn check_step(&self, step: Step<'_>) -> Result<()> {
        self.declaration().check_step(step).and_then(|()| self.check(step))
    }

    fn forget(&mut self) {
        self.declaration_mut().revise();
        self.forget_files();
        self.code_mut().into_iter().for_each(Code::forget_file);
    }

    fn begin(&mut self, time: Option<f32>) {
        self.begin_frame(time);
    }

    fn end(&mut self) {
        self.end_frame();
    }

    fn wgsl(&self) -> Option<&Code> {
        self.code()
    }

    fn wgsl_mut(&mut self) -> Option<&mut Code> {
        self.code_mut()
    }

    fn frame(&self) -> Option<&Frame> {
        self.inner()
    }

    fn frame_mut(&mut self) -> Option<&mut Frame> {
        self.inner_mut()
    }
}

impl Entry {
    pub(crate) fn new(kind: impl Kind) -> Self {
        Self(Box::new(kind))
    }

    pub(crate) fn as_any(&self) -> &dyn Any {
        &*self.0
    }

    pub(crate) fn get<K: 'static>(&self) -> Option<&K> {
        self.as_any().downcast_ref()
    }

    #[inline]
    pub(crate) fn get_mut<K: 'static>(&mut self) -> Option<&mut K> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn declaration(&self) -> &Declaration {
        self.0.declaration()
    }

    pub(crate) fn declaration_mut(&mut self) -> &mut Declaration {
        self.0.declaration_mut()
    }

    /// The type of what it gives, if it is a parameter or a live node that gives numbers.
    pub(crate) fn number_type(&self) -> Option<ParamType> {
        self.get::<Param>().map(|param| param.value.ty()).or(self.declaration().numbers)
    }

    pub(crate) fn name(&self) -> &str {
        &self.declaration().name
    }
}

impl Clone for Entry {
    fn clone(&self) -> Self {
        self.0.copy()
    }
}
