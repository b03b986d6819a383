//! A scene as its readers take it: objects gathered by what one draw call can hold.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::Vec4;

use super::super::Bounds;
use super::super::material::Factors;
use super::super::pipelines::Style;
use super::super::screens::Screen;
use super::super::stock::{Buffers, MapsKey, Stock};
use super::Scene3d;
use crate::Result;
use crate::gpu::Gpu;
use crate::pass::Pass;

/// As `Instance` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    rows: [Vec4; 3],
    factors: Factors,
}

pub(crate) struct Item {
    pub instance: Instance,
    /// In the world.
    pub bounds: Bounds,
    pub casts_shadow: bool,
    /// Its place in the scene, which settles ties.
    pub index: usize,
}

/// Objects that differ only in their instance data.
pub(crate) struct Group {
    pub buffers: Buffers,
    pub maps: wgpu::BindGroup,
    /// If one of its maps is a target, for which `maps` has a blank.
    pub screen: Option<Screen>,
    pub style: Style,
    pub items: Vec<Item>,
}

pub(crate) struct Roster {
    pub(in super::super) stock: Rc<Stock>,
    /// Of the objects that it lists.
    pub stamp: Option<u64>,
    /// In the order of their first objects.
    pub groups: Vec<Group>,
}

impl Pass for Roster {}

impl Roster {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { stock: Stock::shared(gpu)?, stamp: None, groups: Vec::new() })
    }

    pub fn update(&mut self, gpu: &Gpu, scene: &Scene3d) -> Result<()> {
        self.stock.sweep();
        if self.stamp == Some(scene.objects.stamp) {
            return Ok(());
        }
        self.stamp = None;
        // Their memory is used again, as a scene in motion is listed in every frame.
        let mut spare: Vec<_> = self.groups.drain(..).rev().map(|group| group.items).collect();
        let (mut known, mut last) = (HashMap::default(), None);
        for (index, object) in scene.objects.all().enumerate() {
            if !object.visible || !object.transform.is_finite() || object.mesh.0.indices.is_empty() {
                continue;
            }
            let key = (object.mesh.0.stamp, Style::of(object), MapsKey::of(&object.material));
            let group = match last.filter(|(last, _)| *last == key) {
                Some((_, group)) => group,
                None => *known.entry(key).or_insert(self.groups.len()),
            };
            last = Some((key, group));
            if group == self.groups.len() {
                let buffers = self.stock.buffers(gpu, &object.mesh, &scene.declaration.name)?;
                let mut items = spare.pop().unwrap_or_default();
                items.clear();
                let maps = self.stock.maps(gpu, &object.material)?;
                let screen =
                    key.1.shows_target().then(|| self.stock.slots(gpu, &object.material)).transpose()?;
                self.groups.push(Group { buffers, maps, screen, style: key.1, items });
            }
            let rows = [0, 1, 2].map(|row| object.transform.row(row));
            self.groups[group].items.push(Item {
                instance: Instance { rows, factors: object.material.factors },
                bounds: object.bounds(),
                casts_shadow: object.casts_shadow,
                index,
            });
        }
        self.stamp = Some(scene.objects.stamp);
        Ok(())
    }
}
