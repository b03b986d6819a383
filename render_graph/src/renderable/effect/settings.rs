//! What all effects have: one input, and settings that are fixed, changed live or follow a parameter.

use patchlight_files::{Text, Value};
use patchlight_graph::{Key, KeyKind};

use crate::ParamValue;
use crate::renderable::Declared;
use crate::renderable::shader::{Code, Role, Setting};
use crate::wgsl::FINITE;

/// The name of an effect's input: as a port, as a key, and in WGSL.
pub(crate) const INPUT: &str = "input";

pub(crate) trait Effect: Declared {
    /// The names of those settings that can follow a parameter.
    const SETTINGS: &[&str];

    /// Those settings as keys of a file.
    fn keys() -> Vec<Key>;

    fn setting_mut(&mut self, name: &str) -> Option<&mut Setting>;

    /// Does nothing to a setting that follows a parameter.
    fn put(&mut self, name: &str, value: ParamValue) {
        if let Some(Setting::Own(own)) = self.setting_mut(name) {
            *own = value;
        }
    }

    /// Makes a setting take its value from an edge, and names the port for that.
    fn open(&mut self, name: &str) -> String {
        if let Some(setting) = self.setting_mut(name)
            && let Setting::Own(own) = setting
        {
            *setting = Setting::Follows(Some(own.ty()));
        }
        self.port(name)
    }

    /// Called when a setting has been opened.
    fn port(&mut self, setting: &str) -> String {
        crate::renderable::shader::param_port(setting)
    }

    /// Wires a port, in place of what fed it before.
    fn feed(&mut self, port: &str, source: crate::Source) {
        let reads = &mut self.declaration_mut().revise().reads;
        reads.retain(|read| read.0 != port);
        reads.push((port.into(), source));
    }
}

/// One pass of an effect, which reads [`INPUT`] and can call what is in `light.wgsl`.
pub(super) fn pass(name: &str, wgsl: &str, params: &[(&str, ParamValue)]) -> Code {
    let mut code = Code::new(Role::Pixels, Default::default());
    code.text = Some(Text::new(format!("<{name}>"), &[wgsl, include_str!("light.wgsl"), FINITE].concat()));
    code.inputs.push((INPUT.into(), None));
    code.params.extend(params.iter().map(|&(name, value)| (name.into(), Setting::Own(value))));
    code
}

/// A setting as a key, which holds numbers like those of its default, or names a parameter to follow.
pub(super) fn key(name: &'static str, default: ParamValue, help: &'static str) -> Key {
    let (kind, default) = match &default.numbers()[..] {
        &[number] => (KeyKind::NUMBER.or(KeyKind::list(KeyKind::NUMBER, 1..=1)), Value::from(number as f32)),
        all => {
            (KeyKind::list(KeyKind::NUMBER, all.len()..=all.len()), all.iter().map(|&it| it as f32).collect())
        }
    };
    Key::new(name, kind.or(KeyKind::Reference), help).default(default)
}

/// `reads`, and for each setting three methods and a key. A row has their names, the type, the default, the usual
/// range and the help.
macro_rules! settings {
    ($($name:ident, $set:ident, $from:ident: $type:ty = $default:expr, $usual:expr, $help:literal;)*) => {
        const SETTING_NAMES: &[&str] = &[$(stringify!($name)),*];

        fn default_settings() -> Vec<(&'static str, $crate::ParamValue)> {
            vec![$((stringify!($name), $default.into())),*]
        }

        fn setting_keys() -> Vec<patchlight_graph::Key> {
            vec![$(super::settings::key(stringify!($name), $default.into(), $help).usual($usual)),*]
        }

        /// Says which one target it works on. [`Frame::feed`](crate::Frame::feed) changes that later.
        #[must_use]
        pub fn reads(mut self, source: impl Into<$crate::Source>) -> Self {
            self.declaration.revise().reads.push((super::INPUT.into(), source.into()));
            self
        }
        $(
            #[doc = concat!("Sets ", $help, ". The default is `", stringify!($default), "`.")]
            #[must_use]
            pub fn $name(mut self, $name: $type) -> Self {
                self.$set($name);
                self
            }

            #[doc = concat!("Changes [`", stringify!($name), "`](Self::", stringify!($name), ") with no new plan, unless it follows a parameter.")]
            pub fn $set(&mut self, $name: $type) {
                self.put(stringify!($name), $name.into());
            }

            #[doc = concat!("Makes [`", stringify!($name), "`](Self::", stringify!($name), ") follow a [parameter](crate::Frame::param) of the frame.")]
            #[must_use]
            pub fn $from(mut self, param: &str) -> Self {
                let port = self.open(stringify!($name));
                self.feed(&port, param.into());
                self
            }
        )*
    };
}

/// The [`Effect`] of one pass, which is its field `code`.
macro_rules! one_pass {
    ($name:ident) => {
        impl Effect for $name {
            const SETTINGS: &[&str] = Self::SETTING_NAMES;

            fn keys() -> Vec<patchlight_graph::Key> {
                Self::setting_keys()
            }

            fn setting_mut(&mut self, name: &str) -> Option<&mut $crate::renderable::shader::Setting> {
                self.code.params.iter_mut().find(|param| param.0 == name).map(|param| &mut param.1)
            }
        }
    };
}

pub(super) use {one_pass, settings};
