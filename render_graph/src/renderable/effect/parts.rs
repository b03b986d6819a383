//! An effect of several passes is a frame of its own, so that the graph shares out its textures.

use super::INPUT;
use super::settings::pass;
use crate::renderable::Declaration;
use crate::renderable::param::ParamType;
use crate::renderable::shader::{Setting, param_port};
use crate::target::Size;
use crate::{Frame, ParamValue, Shader};

/// An effect that is made of a frame, whose parameters or inputs are its settings.
pub(crate) trait Parts: super::Effect {
    /// Makes the frame anew.
    fn rebuild(&mut self);
    fn into_frame(self) -> Frame;
}

#[derive(Clone, Debug)]
pub(super) struct Settings(pub Vec<(&'static str, Setting)>);

impl Settings {
    pub fn new(defaults: &[(&'static str, ParamValue)]) -> Self {
        Self(defaults.iter().map(|&(name, value)| (name, Setting::Own(value))).collect())
    }

    /// A frame with no passes yet.
    pub fn frame(&self) -> Frame {
        let mut frame = Frame::new();
        frame.input(INPUT);
        for (name, setting) in &self.0 {
            match setting {
                Setting::Own(value) => frame.param(name, *value),
                Setting::Follows(_) => frame.input(name),
            }
        }
        frame
    }
}

/// One pass of such a frame.
pub(super) struct Part(pub Shader);

impl Part {
    pub fn new(name: &str, wgsl: &str, input: &str, params: &[(&str, ParamValue)]) -> Self {
        let mut declaration = Declaration::new(name);
        declaration.reads.push((INPUT.into(), input.into()));
        Self(Shader { declaration, code: pass(name, wgsl, params) })
    }

    pub fn follows(mut self, settings: &[&str]) -> Self {
        for &name in settings {
            self.0.declaration.reads.push((param_port(name), name.into()));
            self.0.code.params.push((name.into(), Setting::Follows(Some(ParamType::F32))));
        }
        self
    }

    /// With the size of the effect's own target, halved some times.
    pub fn sized(mut self, effect: &Declaration, halvings: u32) -> Shader {
        let share = 1_u32 << halvings;
        self.0.declaration.size = Some(match effect.size.unwrap_or(Size::Scaled(1.0)) {
            Size::Scaled(scale) => Size::Scaled(scale / share as f32),
            Size::Fixed(size) => Size::Fixed(size.map(|side| side.div_ceil(share))),
        });
        self.0
    }

    /// As the effect's own target.
    pub fn last(mut self, effect: &Declaration) -> Shader {
        self.0.declaration.format = effect.format;
        self.sized(effect, 0)
    }
}

/// The rest of an effect with the fields `declaration`, `settings` and `frame`, and a method `build` that adds
/// the passes.
macro_rules! several_passes {
    ($name:ident) => {
        $crate::renderable::renderable!($name, $name::new("removed"));
        $crate::renderable::subframe::made_of_frame!($name);

        impl $name {
            /// Multiplies the size that the target would otherwise have, rounding up.
            #[must_use]
            pub fn scale(self, scale: f32) -> Self {
                self.with(|own| own.declaration.size = Some($crate::target::Size::Scaled(scale)))
            }

            /// Gives the target a fixed size in pixels.
            #[must_use]
            pub fn size(self, width: u32, height: u32) -> Self {
                self.with(|own| {
                    own.declaration.size = Some($crate::target::Size::Fixed((width, height).into()))
                })
            }

            /// Sets how the target stores its colour.
            #[must_use]
            pub fn format(self, format: $crate::TargetFormat) -> Self {
                self.with(|own| own.declaration.format = Some(format))
            }

            $crate::renderable::declaration::sharing_settings!();

            fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
                change(&mut self);
                self.rebuild();
                self
            }
        }

        impl Parts for $name {
            fn rebuild(&mut self) {
                let mut frame = self.settings.frame();
                self.build(&mut frame);
                *self.frame = frame;
            }

            fn into_frame(self) -> Frame {
                *self.frame
            }
        }

        impl Effect for $name {
            const SETTINGS: &[&str] = Self::SETTING_NAMES;

            fn keys() -> Vec<patchlight_graph::Key> {
                Self::setting_keys()
            }

            fn setting_mut(&mut self, name: &str) -> Option<&mut $crate::renderable::shader::Setting> {
                self.settings.0.iter_mut().find(|setting| setting.0 == name).map(|setting| &mut setting.1)
            }

            fn put(&mut self, name: &str, value: $crate::ParamValue) {
                // The frame has no parameter for a setting that follows another.
                if let (Ok(()), Some(setting)) = (self.frame.set(name, value), self.setting_mut(name)) {
                    *setting = $crate::renderable::shader::Setting::Own(value);
                }
            }

            fn port(&mut self, setting: &str) -> String {
                self.rebuild();
                setting.into()
            }
        }
    };
}

pub(super) use several_passes;
