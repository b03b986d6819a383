use std::path::PathBuf;

use patchlight_files::Files;
use patchlight_graph::NodeType;

use super::settings::{one_pass, pass, settings};
use super::{Effect, Lut};
use crate::Result;
use crate::renderable::declaration::{Declaration, sharing_settings, target_settings};
use crate::renderable::shader::{Code, Setting, runs_code};
use crate::renderable::{Kind, renderable};

/// Colour grading: looks up each colour in a [`Lut`], as sRGB. It belongs after tone mapping.
///
/// ```
/// # use patchlight_render::*;
/// Grade::new("look", "dusk.cube").reads("tone").strength(0.8);
/// ```
#[derive(Clone, Debug)]
pub struct Grade {
    declaration: Declaration,
    code: Code,
    /// Until the file is read.
    path: Option<PathBuf>,
    is_read: bool,
}

renderable!(Grade, Grade::new("removed", ""));
one_pass!(Grade);

impl Grade {
    /// By a file that [`Lut::load`] takes, which is read through the frame's files when the frame is next checked
    /// or drawn.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        let mut code = pass(name, include_str!("grade.wgsl"), &Self::default_settings());
        let unread = Lut::from_fn(2, |color| color).params();
        code.params.extend(unread.map(|(name, value)| (name.into(), Setting::Own(value))));
        code.add_array("table", "vec3f");
        Self { declaration: Declaration::new(name), code, path: Some(path.into()), is_read: false }
    }

    /// By a table that is already in memory.
    pub fn from_lut(name: &str, lut: &Lut) -> Self {
        let mut grade = Self::new(name, "");
        grade.set_lut(lut);
        grade
    }

    /// Changes the table with no new plan.
    pub fn set_lut(&mut self, lut: &Lut) {
        self.path = None;
        lut.params().into_iter().for_each(|(name, value)| self.put(name, value));
        self.code.arrays[0].contents = lut.table.clone();
    }

    settings! {
        strength, set_strength, strength_from: f32 = 1.0, 0.0..=1.0,
            "how much changes, from 0 for the colours as they were to 1 for the table's";
    }

    target_settings!();
    sharing_settings!();
}

impl Kind for Grade {
    runs_code!();

    fn forget_files(&mut self) {
        self.is_read = false;
    }

    fn node_type(&mut self, files: &Files) -> Result<NodeType> {
        if let Some(path) = self.path.clone().filter(|_| !self.is_read) {
            self.set_lut(&Lut::load(files, &path)?);
            (self.path, self.is_read) = (Some(path), true);
        }
        self.code.node_type("grade", &self.declaration, files)
    }
}
