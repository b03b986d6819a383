//! Random rows and columns, edited from frame to frame, against a layout that is worked out afresh in two plain walks.

use fastrand::Rng;
use patchlight_render::glam::Vec2;
use patchlight_ui::{Place, Size, Ui};

use crate::rig::{Rig, named};

struct Plan {
    /// 0 for a row, and 1 for a column.
    axis: usize,
    padding: f32,
    gap: f32,
    align: Place,
    /// A box with children has this much more room than they need, and one without has this size.
    slack: Vec2,
    /// The weight of an empty child at the end that grows, and of another before it that has 1.
    weight: Option<f32>,
    children: Vec<Plan>,
}

impl Plan {
    fn random(rng: &mut Rng, depth: usize) -> Self {
        let mut number = |most: u8| f32::from(rng.u8(0..=most));
        Self {
            padding: number(4),
            gap: number(4),
            slack: Vec2::new(number(30), number(30)),
            weight: Some(number(3)).filter(|&weight| weight > 0.0 && depth > 0),
            axis: rng.usize(0..2),
            align: [Place::Start, Place::Center, Place::End][rng.usize(0..3)],
            children: (0..rng.usize(0..=3 * depth.min(1))).map(|_| Self::random(rng, depth - 1)).collect(),
        }
    }

    fn edit(&mut self, rng: &mut Rng, depth: usize) {
        match rng.usize(0..self.children.len() + 2) {
            0 => *self = Self::random(rng, depth),
            1 => (self.axis, self.gap) = (rng.usize(0..2), f32::from(rng.u8(0..5))),
            child => self.children[child - 2].edit(rng, depth - 1),
        }
    }

    fn count(&self) -> usize {
        self.children.len() + 2 * usize::from(self.weight.is_some())
    }

    fn size(&self) -> Vec2 {
        let (mut size, along, across) = (Vec2::ZERO, self.axis, 1 - self.axis);
        for child in self.children.iter().map(Self::size) {
            (size[along], size[across]) = (size[along] + child[along], size[across].max(child[across]));
        }
        size[along] += self.gap * self.count().saturating_sub(1) as f32;
        size + 2.0 * self.padding + self.slack
    }

    fn boxes(&self, corner: Vec2, boxes: &mut Vec<[Vec2; 2]>) {
        let (size, along, across) = (self.size(), self.axis, 1 - self.axis);
        boxes.push([corner, corner + size]);
        let share = [Place::Start, Place::Center, Place::End].iter().position(|&own| own == self.align);
        let (room, mut next) = (size[across] - 2.0 * self.padding, corner + self.padding);
        for child in &self.children {
            let aside = (room - child.size()[across]) * share.map_or(0.0, |halves| halves as f32 / 2.0);
            child.boxes(next + Vec2::AXES[across] * aside, boxes);
            next[along] += child.size()[along] + self.gap;
        }
        if let Some(weight) = self.weight {
            for own in [1.0, weight] {
                let length = self.slack[along] * own / (1.0 + weight);
                boxes.push([next, next + Vec2::AXES[along] * length + Vec2::AXES[across] * room]);
                next[along] += length + self.gap;
            }
        }
    }

    fn declare(&self, ui: &mut Ui) {
        let element =
            named(ui, "").size(self.size().x, self.size().y).when(self.axis == 0, |own| own.horizontal());
        element.padding(self.padding).gap(self.gap).align(self.align).show(|ui| {
            self.children.iter().for_each(|child| child.declare(ui));
            for weight in self.weight.into_iter().flat_map(|weight| [1.0, weight]) {
                named(ui, "").size(Size::Grow(weight), Size::Grow(weight));
            }
        });
    }
}

#[test]
fn every_edge_is_on_the_pixel_nearest_to_where_the_sums_put_it() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut rig = Rig::new(Plan::random(&mut rng, 3), |ui, plan| plan.declare(ui));
        for _ in 0..12 {
            let mut boxes = Vec::new();
            rig.state.boxes(Vec2::ZERO, &mut boxes);
            assert_eq!(rig.ui.widgets().count(), boxes.len());
            for (widget, exact) in rig.ui.widgets().zip(boxes) {
                for (edge, exact) in [widget.rect().min, widget.rect().max].into_iter().zip(exact) {
                    let pixel = edge * rig.scale;
                    assert!(pixel.abs_diff_eq(pixel.round(), 1e-3), "seed {seed}: {pixel} is between pixels");
                    assert!(
                        pixel.abs_diff_eq(exact * rig.scale, 0.502),
                        "seed {seed}: {edge} is not {exact}"
                    );
                }
            }
            rig.state.edit(&mut rng, 3);
            rig.scale = [1.0, 1.25, 1.5, 2.0][rng.usize(0..4)];
            rig.frame();
        }
    }
}
