//! From the world through a camera to the screen, and from the screen to the target's pixels.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2};

use super::Camera2d;
use super::sheet::Audience;
use super::table::Sections;
use crate::Color;
use crate::text::Fitting;

/// How a canvas is shown. It lasts from frame to frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Framing {
    pub clear: Color,
    pub view: Option<Vec2>,
    pub is_pixel_perfect: bool,
    pub cameras: Vec<Camera2d>,
    /// For each camera, if the canvas has had text.
    pub zooming: Vec<bool>,
}

/// Where the screen lies in the target, in pixels.
pub(super) struct Fit {
    pub scale: Vec2,
    pub corner: Vec2,
    size: Vec2,
}

/// One showing of some of the quads.
#[derive(Clone, Copy)]
pub(super) struct View {
    /// To the target's pixels.
    pub transform: Affine2,
    /// Pixels to one unit.
    pub density: f32,
    /// The side in pixels of the squares that sprites snap to, or zero.
    pub grid: f32,
    /// The least and the greatest corner of its pixels.
    pub bounds: [Vec2; 2],
    pub backdrop: Color,
    /// Of its glyphs.
    pub fitting: Fitting,
    /// With none, it shows what is on the screen.
    camera: Option<usize>,
}

impl Framing {
    /// `logical` is the size that the target stands for, unless that is its own.
    pub fn fit(&self, size: Vec2, logical: Option<Vec2>) -> Fit {
        match self.view {
            Some(view) if view.cmpgt(Vec2::ZERO).all() && view.is_finite() => {
                let fitting = (size / view).min_element();
                let scale = if self.is_pixel_perfect && fitting > 1.0 { fitting.floor() } else { fitting };
                // A view that starts on a whole pixel keeps its edges, and those of its tiles, sharp.
                let corner = (((size - scale * view) / 2.0).max(Vec2::ZERO) + 0.01).floor();
                Fit { scale: Vec2::splat(scale), corner, size: (scale * view).round() }
            }
            Some(_) => Fit { scale: Vec2::ONE, corner: Vec2::ZERO, size: Vec2::ZERO },
            None => {
                Fit { scale: logical.map_or(Vec2::ONE, |logical| size / logical), corner: Vec2::ZERO, size }
            }
        }
    }

    /// In the order of drawing: the world through each camera, and then the screen.
    pub fn views(&self, fit: &Fit) -> Vec<View> {
        let density = fit.scale.min_element();
        let grid = if density.fract() == 0.0 { density } else { 1.0 };
        let screen = View {
            transform: Affine2::from_scale_angle_translation(fit.scale, 0.0, fit.corner),
            density,
            grid: if self.is_pixel_perfect { grid } else { 0.0 },
            bounds: [fit.corner, fit.corner + fit.size],
            backdrop: Color::TRANSPARENT,
            fitting: Fitting::Hinted,
            camera: None,
        };
        let through = |(index, camera): (usize, &Camera2d)| {
            let mut transform = screen.transform * camera.transform();
            if self.is_pixel_perfect {
                transform.translation =
                    fit.corner + ((transform.translation - fit.corner) / grid).round() * grid;
            }
            let bounds = [camera.corner, camera.corner + camera.size]
                .map(|corner| screen.transform.transform_point2(corner).round());
            let (density, bounds) = (density * camera.magnification(), overlap(bounds, screen.bounds));
            // Any camera may start to zoom, and hinted text would then change its height and its weight at once.
            let fitting =
                if self.zooming.get(index) == Some(&true) { Fitting::Scalable } else { Fitting::Exact };
            View {
                transform,
                density,
                bounds,
                backdrop: camera.clear,
                fitting,
                camera: Some(index),
                ..screen
            }
        };
        let plain = self.cameras.is_empty().then_some(View { camera: Some(0), ..screen });
        let all = self.cameras.iter().enumerate().map(through).chain(plain).chain([screen]);
        all.filter(|view| view.density > 0.0 && view.transform.is_finite()).collect()
    }
}

impl View {
    /// Covers a whole target with a colour.
    pub fn backdrop(size: Vec2, backdrop: Color) -> Self {
        let (transform, bounds) = (Affine2::IDENTITY, [Vec2::ZERO, size]);
        Self { transform, density: 1.0, grid: 0.0, bounds, backdrop, fitting: Fitting::Hinted, camera: None }
    }

    pub fn shows(&self, audience: Audience) -> bool {
        match (self.camera, audience) {
            (Some(index), Audience::Cameras(mask)) => {
                mask == u64::MAX || (index < 64 && mask >> index & 1 == 1)
            }
            (camera, audience) => camera.is_none() && audience == Audience::Screen,
        }
    }

    /// The corner and the size of its pixels, if it has any. They always lie inside the target.
    pub fn scissor(&self, target: UVec2) -> Option<[UVec2; 2]> {
        let [least, most] = self.bounds.map(|corner| corner.as_uvec2().min(target));
        least.cmplt(most).all().then(|| [least, most - least])
    }
}

/// `CanvasView` in `vertex.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewBlock {
    axes: [f32; 4],
    inverse: [f32; 4],
    backdrop: [f32; 4],
    offset: Vec2,
    size: Vec2,
    density: f32,
    grid: f32,
    slots: u32,
    sections: Sections,
    /// WebGL2 takes only uniforms whose size is a multiple of 16.
    padding: u32,
}

impl ViewBlock {
    pub fn new(view: &View, size: UVec2, slots: u32, sections: Sections) -> Self {
        Self {
            axes: view.transform.matrix2.to_cols_array(),
            inverse: view.transform.matrix2.inverse().to_cols_array(),
            backdrop: view.backdrop.to_array(),
            offset: view.transform.translation,
            size: size.as_vec2(),
            density: view.density,
            grid: view.grid,
            slots,
            sections,
            padding: 0,
        }
    }
}

fn overlap(one: [Vec2; 2], other: [Vec2; 2]) -> [Vec2; 2] {
    [one[0].max(other[0]), one[1].min(other[1])]
}
