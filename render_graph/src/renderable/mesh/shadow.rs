use glam::{Mat4, Vec2, Vec3};
use patchlight_files::Files;
use patchlight_graph::{Input, NodeType};

use super::bounds::Frustum;
use super::draws::{self, Draws, SCENE_INPUT};
use super::pipelines::Purpose;
use super::scene::{Group, Item, Roster, SCENE};
use super::{Bounds, Camera3d, Light};
use crate::gpu::Block;
use crate::pass::{Pass, Prepare, Recording, Setup};
use crate::renderable::{Declaration, Kind, renderable};
use crate::target::Size;
use crate::{Result, TargetFormat};

/// The depth of a [`Scene3d`](super::Scene3d) as its first directional light sees it. A view reads it with
/// [`SceneView::shadow`](super::SceneView::shadow), and anything else can read it as it would any target.
///
/// It fits itself around all that casts a shadow, unless it is given an [`area`](Self::area). No camera affects it, so
/// one map serves every view, and is drawn again only when a caster or the light moves.
#[derive(Clone, Debug)]
pub struct ShadowMap {
    declaration: Declaration,
    area: Option<(Vec3, f32)>,
}

renderable!(ShadowMap, ShadowMap::new("removed", "removed"));

impl ShadowMap {
    /// A map of the scene of that name, with 2048 texels on a side.
    pub fn new(name: &str, scene: &str) -> Self {
        let mut declaration = Declaration::new(name);
        declaration.reads.push((SCENE_INPUT.into(), scene.into()));
        declaration.format = Some(TargetFormat::Depth32Float);
        Self { declaration, area: None }.resolution(2048)
    }

    /// Sets the texels on a side.
    #[must_use]
    pub fn resolution(mut self, texels: u32) -> Self {
        self.declaration.revise().size = Some(Size::Fixed((texels, texels).into()));
        self
    }

    /// Spends the map on the shadows that fall within `radius` of a point, as around the player in a large world.
    #[must_use]
    pub fn area(mut self, center: impl Into<Vec3>, radius: f32) -> Self {
        self.set_area(center, radius);
        self
    }

    /// Moves the [area](Self::area). The map moves by whole texels, so the edges of shadows stay still.
    pub fn set_area(&mut self, center: impl Into<Vec3>, radius: f32) {
        self.area = Some((center.into(), radius));
    }
}

/// Where a map lies in the world.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// The way to the light.
    pub bearing: Vec3,
    pub to_clip: Mat4,
    /// The side of one texel in the world, and how many make a side.
    pub texel: f32,
    pub texels: f32,
}

impl Fit {
    /// Texels left free on each side, for the snap to the grid and for the filter.
    const BORDER: f32 = 3.0;

    /// There is none if nothing casts a shadow.
    fn new(roster: &Roster, bearing: Vec3, area: Option<(Vec3, f32)>, texels: f32) -> Option<Self> {
        let to_light = Camera3d::default().look_at(Vec3::ZERO, -bearing).view_matrix();
        let area = area.map(|(center, radius)| (to_light.transform_point3(center).truncate(), radius));
        let is_over_area = |bounds: &Bounds| {
            area.is_none_or(|(center, radius)| {
                (bounds.center().truncate() - center)
                    .abs()
                    .cmple(bounds.size().truncate() / 2.0 + radius)
                    .all()
            })
        };
        let boxes = casters(roster).map(|(_, item)| item.bounds.transformed(&to_light));
        let all = boxes.filter(is_over_area).reduce(Bounds::union)?;
        let (center, side) = match area {
            Some((center, radius)) => (center, 2.0 * radius),
            None => (all.center().truncate(), round_up(all.size().truncate().max_element())),
        };
        let texel = side / (texels - 2.0 * Self::BORDER).max(1.0);
        let center = (center / texel).round() * texel;
        let step = round_up(all.size().z.max(side)) / 8.0;
        let (front, back) =
            (((all.max().z / step).ceil() + 1.0) * step, ((all.min().z / step).floor() - 1.0) * step);
        let scale = Vec2::splat(2.0 / (texel * texels)).extend(1.0 / (back - front));
        let to_clip =
            Mat4::from_diagonal(scale.extend(1.0)) * Mat4::from_translation(-center.extend(front)) * to_light;
        to_clip.is_finite().then_some(Self { bearing, to_clip, texel, texels })
    }
}

/// Sizes go in steps of 19%, so that most movements leave the grid of texels as it was.
fn round_up(size: f32) -> f32 {
    ((4.0 * size.log2()).ceil() / 4.0).exp2()
}

fn casters(roster: &Roster) -> impl Iterator<Item = (&Group, &Item)> {
    let solid = roster.groups.iter().filter(|group| !group.style.is_blended());
    solid.flat_map(|group| group.items.iter().filter(|item| item.casts_shadow).map(move |item| (group, item)))
}

/// The roster's stamp, the way to the light, and the area.
type Subject = (Option<u64>, Option<Vec3>, Option<(Vec3, f32)>);

pub(crate) struct ShadowPass {
    draws: Draws,
    block: Block,
    group: wgpu::BindGroup,
    texels: f32,
    pub(super) fit: Option<Fit>,
    fitted_for: Option<Subject>,
}

impl Kind for ShadowMap {
    type Pass = ShadowPass;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        self.declaration.node_type("shadow map", [Input::new(SCENE_INPUT, SCENE)])
    }

    fn setup(&self, cx: &mut Setup<'_>, old: Option<&ShadowPass>) -> Result<ShadowPass> {
        let (draws, block) = (Draws::new(cx, old.map(|old| &old.draws))?, cx.reserve(size_of::<Mat4>()));
        let group = cx.gpu.bind_group(&cx.gpu.builtins.settings, [cx.uniforms.binding(block)]);
        Ok(ShadowPass { draws, block, group, texels: cx.size().x as f32, fit: None, fitted_for: None })
    }

    fn prepare(&self, pass: &mut ShadowPass, cx: &mut Prepare<'_>) -> Result<()> {
        if let Some((center, radius)) = self.area
            && !(center.is_finite() && radius.is_finite() && radius > 0.0)
        {
            let why =
                format!("its area lies {radius} around {center}, and must be finite, with a radius above 0");
            return Err(self.declaration.error(why));
        }
        let (scene, roster) = draws::scene(cx)?;
        let bearing = scene.lights().find_map(Light::bearing);
        let wanted = Some((roster.stamp, bearing, self.area));
        if !cx.afresh && pass.fitted_for == wanted {
            return Ok(());
        }
        pass.fit = bearing.and_then(|bearing| Fit::new(roster, bearing, self.area, pass.texels));
        cx.write(pass.block, 0, &[pass.fit.map_or(Mat4::ZERO, |fit| fit.to_clip)]);
        let frustum = pass.fit.map(|fit| Frustum::new(&fit.to_clip));
        let is_seen = |item: &Item| frustum.as_ref().is_some_and(|frustum| frustum.touches(item.bounds));
        pass.draws.set(cx, Purpose::Shadow, casters(roster).filter(|(_, item)| is_seen(item)))?;
        pass.fitted_for = wanted;
        Ok(())
    }
}

impl Pass for ShadowPass {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.draws.record(cx, pass, &self.group);
    }
}
