//! Binds the targets that a view reads to the materials that show them.

use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::suggestion;

use super::scene::Roster;
use super::stock::{MapsKey, Stock};
use crate::gpu::{Gpu, Target};
use crate::pass::{Bindings, Setup};
use crate::renderable::Declaration;
use crate::{Result, Source};

/// The input at which a view takes one of the targets that it reads.
pub(super) fn port(index: usize) -> String {
    format!("map {}", index + 1)
}

/// The maps of a material that shows a target, which each view binds for itself.
pub(crate) struct Screen {
    pub(super) key: MapsKey,
    /// For each slot: the name of the target, or else the picture; and the sampler.
    pub(super) slots: Vec<(Option<Arc<str>>, wgpu::TextureView, wgpu::Sampler)>,
}

#[derive(Default)]
pub(super) struct Screens {
    /// By name, on each side of the histories.
    reads: Vec<(String, [Target; 2])>,
    groups: HashMap<MapsKey, Bindings>,
}

impl Screens {
    pub fn new(cx: &Setup<'_>, view: &Declaration, reads: &[Source]) -> Result<Self> {
        let read = |(index, source): (usize, &Source)| match cx.picture(cx.read(&port(index))?)? {
            sides if sides[0].is_filterable() => Ok((source.name.clone(), sides.map(Target::clone))),
            [Target { format, .. }, _] => {
                Err(view.error(format!("`{}` is {format:?}, which a material cannot show", source.name)))
            }
        };
        let reads = reads.iter().enumerate().map(read).collect::<Result<_>>()?;
        Ok(Self { reads, groups: HashMap::default() })
    }

    /// Binds every screen of the scene, seen or not, so that a mistake shows at once.
    pub fn update(&mut self, gpu: &Gpu, view: &Declaration, roster: &Roster) -> Result<()> {
        let mut spare = std::mem::take(&mut self.groups);
        for screen in roster.groups.iter().filter_map(|group| group.screen.as_ref()) {
            if !self.groups.contains_key(&screen.key) {
                let known = spare.remove(&screen.key);
                let bindings = known.map_or_else(|| self.bind(gpu, view, &roster.stock, screen), Ok)?;
                self.groups.insert(screen.key, bindings);
            }
        }
        Ok(())
    }

    pub fn get(&self, screen: &Screen) -> Option<&Bindings> {
        self.groups.get(&screen.key)
    }

    fn bind(&self, gpu: &Gpu, view: &Declaration, stock: &Stock, screen: &Screen) -> Result<Bindings> {
        let side = |side: usize| {
            let pairs = screen.slots.iter().map(|(target, own, sampler)| match target {
                Some(name) => Ok((&self.find(view, name)?[side].view, sampler)),
                None => Ok((own, sampler)),
            });
            stock.bind(gpu, pairs.collect::<Result<Vec<_>>>()?)
        };
        Ok(Bindings([side(0)?, side(1)?]))
    }

    fn find(&self, view: &Declaration, name: &str) -> Result<&[Target; 2]> {
        self.reads.iter().find(|read| read.0 == name).map(|read| &read.1).ok_or_else(|| {
            let hint = match self.reads.is_empty() {
                true => format!("; add `.reads({name:?})`"),
                false => suggestion(name, self.reads.iter().map(|read| &read.0)),
            };
            view.error(format!("a material shows `{name}`, which this view does not read{hint}"))
        })
    }
}
