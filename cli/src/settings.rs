//! `--set`.

use std::path::Path;
use std::str::FromStr;

use patchlight::show::PatchNode;
use patchlight_audio::Patch;
use patchlight_files::Files;
use patchlight_render::Frame;

use crate::kind::load_frame;

#[derive(Clone)]
pub struct Setting {
    name: String,
    numbers: Vec<f64>,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number =
            |text: &str| text.trim().parse().ok().filter(|&number: &f64| (number as f32).is_finite());
        let parts = text.rsplit_once('=').and_then(|(name, value)| {
            let numbers =
                value.trim().trim_matches(['[', ']']).split(',').map(number).collect::<Option<_>>()?;
            Some(Self { name: name.trim().into(), numbers })
        });
        parts.ok_or("expected a parameter and its value, such as cutoff=800 or tint=1,0.5,0")
    }
}

impl Setting {
    fn number(&self) -> patchlight::Result<f32> {
        match self.numbers[..] {
            [number] => Ok(number as f32),
            _ => Err(self.refused("a parameter of a patch is one number")),
        }
    }

    fn refused(&self, why: impl std::fmt::Display) -> patchlight::Error {
        patchlight::Error::Invalid(format!("--set {}: {why}", self.name))
    }
}

/// A patch file, with the settings.
pub fn patch(files: &Files, path: &Path, settings: &[Setting]) -> patchlight::Result<Patch> {
    let patch = Patch::load(files, path)?;
    for setting in settings {
        patch.set_param(&setting.name, setting.number()?).map_err(|why| setting.refused(why))?;
    }
    Ok(patch)
}

/// A frame file, with the settings. `song/cutoff` is a parameter of the patch in the node `song`.
pub fn frame(files: &Files, path: &Path, settings: &[Setting]) -> patchlight::Result<Frame> {
    let mut frame = load_frame(files, path)?;
    for setting in settings {
        let mut in_patch = None;
        frame.for_each_mut(|name, node: &mut PatchNode, _| {
            if let Some(param) = setting.name.strip_prefix(name).and_then(|rest| rest.strip_prefix('/')) {
                in_patch =
                    Some(setting.number().and_then(|number| {
                        node.set_param(param, number).map_err(|why| setting.refused(why))
                    }));
            }
        });
        in_patch.unwrap_or_else(|| {
            // An unknown name is left for `set`, which suggests the nearest.
            let value =
                frame.value(&setting.name).map_or(Ok(0.0.into()), |old| old.with_numbers(&setting.numbers));
            value.and_then(|value| frame.set(&setting.name, value)).map_err(|why| setting.refused(why))
        })?;
    }
    Ok(frame)
}
