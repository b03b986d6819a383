//! The numbers of a frame that change with no new plan.

use patchlight_files::suggestion;

use super::{Frame, Origin};
use crate::renderable::shader::Setting;
use crate::renderable::{Entry, Param};
use crate::{Error, ParamValue, Result};

impl Frame {
    /// Declares a parameter that shaders can [follow](crate::Shader::param_from).
    pub fn param(&mut self, name: &str, value: impl Into<ParamValue>) {
        self.insert(Entry::new(Param::new(name, value.into())), Origin::Code);
    }

    /// Changes a parameter of the frame, or of a shader, effect or subframe as `"bloom/strength"`. Nothing is
    /// recompiled.
    pub fn set(&mut self, name: &str, value: impl Into<ParamValue>) -> Result<()> {
        match self.param_mut(name) {
            Some(own) => own.assign(name, value.into()),
            None => {
                let hint = suggestion(name, self.params().iter().map(|param| &param.0));
                Err(Error::invalid(format!("the frame has no parameter `{name}`{hint}")))
            }
        }
    }

    /// All that can be [set](Self::set), with the values of now.
    ///
    /// ```
    /// # use patchlight_render::*;
    /// let mut frame = Frame::new();
    /// frame.add(Shader::new("trails", "trails.wgsl").param("fade", 0.9));
    /// frame.set("trails/fade", 0.5)?;
    /// assert_eq!(frame.params(), [("trails/fade".to_owned(), 0.5.into())]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn params(&self) -> Vec<(String, ParamValue)> {
        let mut all = Vec::new();
        for entry in self.entries().filter(|entry| !entry.name().is_empty()) {
            let within = |name: &str| format!("{}/{name}", entry.name());
            all.extend(entry.get::<Param>().map(|param| (entry.name().to_owned(), param.value)));
            for (name, setting) in entry.0.wgsl().iter().flat_map(|code| &code.params) {
                if let Setting::Own(value) = setting {
                    all.push((within(name), *value));
                }
            }
            let inner = entry.0.frame().into_iter().flat_map(Self::params);
            all.extend(inner.map(|(name, value)| (within(&name), value)));
        }
        all
    }

    /// The value of now of one that can be [set](Self::set).
    pub fn value(&mut self, name: &str) -> Option<ParamValue> {
        self.param_mut(name).copied()
    }

    fn param_mut(&mut self, name: &str) -> Option<&mut ParamValue> {
        self.entries_mut().filter(|entry| !entry.name().is_empty()).find_map(|entry| {
            match name.strip_prefix(entry.name())? {
                "" => entry.get_mut::<Param>().map(|param| &mut param.value),
                rest if entry.0.frame().is_some() => entry.0.frame_mut()?.param_mut(rest.strip_prefix('/')?),
                rest => entry.0.wgsl_mut()?.own_mut(rest.strip_prefix('/')?),
            }
        })
    }
}
