use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use patchlight_files::Files;
use patchlight_graph::{Input, NodeType, Step};

use super::bounds::Frustum;
use super::draws::{self, Draws, SCENE_INPUT};
use super::pipelines::Purpose;
use super::scene::{Item, Roster, SCENE};
use super::screens::{self, Screens};
use super::shadow::{Fit, ShadowPass};
use super::{Camera3d, Light, Scene3d, ShadowMap};
use crate::gpu::Block;
use crate::pass::{Binding, Bindings, Pass, Prepare, Recording, Setup};
use crate::renderable::declaration::{More, sharing_settings, target_settings};
use crate::renderable::{Declaration, Kind, renderable};
use crate::target::PICTURE;
use crate::{Color, Result, Source, TargetFormat};

const SHADOW_INPUT: &str = "shadow";

/// A picture of a [`Scene3d`] through a [`Camera3d`]. Others can read its depth as `"name.depth"`.
///
/// It leaves out what the camera cannot see. If it goes [`onto`](Self::onto) a view that is not multisampled, the two
/// share their depth.
///
/// ```
/// # use patchlight_render::*;
/// let mut frame = Frame::new();
/// frame.add(Scene3d::new("scene"));
/// frame.add(ShadowMap::new("shadow", "scene"));
/// let view = frame.add(SceneView::new("view", "scene").shadow("shadow").clear(Color::BLACK).multisampled());
/// frame.output("view");
/// frame[view].set_camera(Camera3d::perspective(0.8).look_at([0.0, 3.0, 8.0], [0.0; 3]));
/// frame.check()?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneView {
    declaration: Declaration,
    camera: Camera3d,
    clear: Color,
    /// What materials can show, under the names that were first given.
    reads: Vec<Source>,
}

renderable!(SceneView, SceneView::new("removed", "removed"));

impl SceneView {
    /// Sees the scene of that name through the default camera, on a transparent background.
    pub fn new(name: &str, scene: &str) -> Self {
        let mut declaration = Declaration::new(name);
        declaration.reads.push((SCENE_INPUT.into(), scene.into()));
        declaration.more.push(("depth".into(), More::Picture(TargetFormat::Depth32Float)));
        Self { declaration, camera: Camera3d::default(), clear: Color::TRANSPARENT, reads: Vec::new() }
    }

    /// Sets the camera.
    #[must_use]
    pub fn camera(self, camera: Camera3d) -> Self {
        Self { camera, ..self }
    }

    /// Takes the shadows of the scene's first directional light from the [`ShadowMap`] of that name.
    #[must_use]
    pub fn shadow(mut self, map: &str) -> Self {
        let reads = &mut self.declaration.revise().reads;
        reads.retain(|(input, _)| input != SHADOW_INPUT);
        reads.push((SHADOW_INPUT.into(), map.into()));
        self
    }

    /// Reads a target, for the materials that [show](super::MaterialMap::target) it.
    ///
    /// With [`Source::previous`] they show it as it was a frame ago, so a view can see a screen that shows that view.
    #[must_use]
    pub fn reads(mut self, target: impl Into<Source>) -> Self {
        let target = target.into();
        self.declaration.revise().reads.push((screens::port(self.reads.len()), target.clone()));
        self.reads.push(target);
        self
    }

    /// Sets the colour of the background. A view that goes onto another target has that as its background instead.
    #[must_use]
    pub fn clear(self, color: Color) -> Self {
        Self { clear: color, ..self }
    }

    /// Smooths edges, with four samples in each pixel. Its depth can then not be read.
    #[must_use]
    pub fn multisampled(mut self) -> Self {
        self.declaration.revise().multisampled = true;
        self
    }

    target_settings!();
    sharing_settings!();

    /// The camera that it sees through.
    pub fn current_camera(&self) -> Camera3d {
        self.camera
    }

    /// Changes the camera.
    pub fn set_camera(&mut self, camera: Camera3d) {
        self.camera = camera;
    }

    /// Changes the [clear colour](Self::clear).
    pub fn set_clear(&mut self, color: Color) {
        self.clear = color;
    }
}

/// `View` in the shader, up to its lights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    to_clip: Mat4,
    to_shadow: Mat4,
    eye: Vec4,
    sky: Vec3,
    light_count: u32,
    ground: Vec3,
    spare: f32,
    /// The side of a shadow texel in the world, and on the map.
    shadow_texel: Vec4,
}

pub(crate) struct ViewPass {
    draws: Draws,
    block: Block,
    bindings: Bindings,
    aspect: f32,
    clear: Color,
    /// What the draws were chosen for.
    chosen_for: Option<(Option<u64>, Camera3d, Purpose)>,
}

impl Kind for SceneView {
    type Pass = ViewPass;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        let inputs =
            [Input::new(SCENE_INPUT, SCENE), Input::new(SHADOW_INPUT, PICTURE).optional().auxiliary()];
        // Two more bring the colour and the depth that it may go onto.
        let limit = NodeType::PORT_LIMIT - inputs.len() - 2;
        if self.reads.len() > limit {
            return Err(self.declaration.error(format!("the limit on reads is {limit}")));
        }
        let reads = (0..self.reads.len()).map(|index| Input::new(&screens::port(index), PICTURE).auxiliary());
        self.declaration.node_type("scene view", inputs.into_iter().chain(reads))
    }

    fn check(&self, step: Step<'_>) -> Result<()> {
        let shadows = step
            .node()
            .node_type()
            .input_index(SHADOW_INPUT)
            .into_iter()
            .flat_map(|input| step.reads_at(input));
        let mut others = shadows
            .map(|read| read.value())
            .filter(|&value| TargetFormat::of(value) != Some(TargetFormat::Depth32Float));
        others.next().map_or(Ok(()), |other| {
            Err(self
                .declaration
                .error(format!("its shadow is {}, and must be a `ShadowMap`", other.step().node())))
        })
    }

    fn setup(&self, cx: &mut Setup<'_>, old: Option<&ViewPass>) -> Result<ViewPass> {
        let mut draws = Draws::new(cx, old.map(|old| &old.draws))?;
        draws.screens = Screens::new(cx, &self.declaration, &self.reads)?;
        let block = cx.reserve(size_of::<Header>() + size_of::<[[Vec4; 2]; Light::LIMIT]>());
        let shadow = match cx.read(SHADOW_INPUT) {
            Ok(_) => Binding::Input(SHADOW_INPUT),
            Err(_) => Binding::Resource(wgpu::BindingResource::TextureView(&draws.layouts.no_shadow)),
        };
        let comparison = Binding::Resource(wgpu::BindingResource::Sampler(&draws.layouts.comparison));
        let bindings = cx.bind(&draws.layouts.view, &[cx.block(block), shadow, comparison])?;
        let size = cx.size().as_vec2();
        Ok(ViewPass { draws, block, bindings, aspect: size.x / size.y, clear: self.clear, chosen_for: None })
    }

    fn prepare(&self, pass: &mut ViewPass, cx: &mut Prepare<'_>) -> Result<()> {
        let camera = self.camera;
        camera.check().map_err(|why| self.declaration.error(why))?;
        let (scene, roster) = draws::scene(cx)?;
        // A shadow map that is switched off has no pass, and so no fit.
        let shadow = cx.step.reads().find_map(|read| cx.peer::<ShadowMap, ShadowPass>(read));
        let sun = scene.lights().find_map(Light::bearing);
        let fit = shadow.and_then(|(_, shadow)| shadow.fit).filter(|fit| Some(fit.bearing) == sun);
        let to_clip = camera.projection_matrix(pass.aspect) * camera.view_matrix();
        pass.write_uniforms(cx, scene, &camera, to_clip, fit);

        let purpose = Purpose::Lit { shadowed: fit.is_some() };
        let wanted = Some((roster.stamp, camera, purpose));
        if cx.afresh || pass.chosen_for != wanted {
            pass.chosen_for = None;
            pass.draws.screens.update(cx.gpu, &self.declaration, roster)?;
            pass.choose(cx, roster, &camera, &Frustum::new(&to_clip), purpose)?;
            pass.chosen_for = wanted;
        }
        if std::mem::replace(&mut pass.clear, self.clear) != self.clear {
            cx.mark_changed();
        }
        Ok(())
    }
}

impl ViewPass {
    fn write_uniforms(
        &self,
        cx: &mut Prepare<'_>,
        scene: &Scene3d,
        camera: &Camera3d,
        to_clip: Mat4,
        fit: Option<Fit>,
    ) {
        let frustum = Frustum::new(&to_clip);
        let mut lights: Vec<&Light> = scene.lights().filter(|light| light.reaches(&frustum)).collect();
        // The sort is stable, so the light that has the shadow comes first.
        lights.sort_by(|a, b| a.rank(camera.position()).total_cmp(&b.rank(camera.position())));
        let lights: Vec<_> = lights.into_iter().take(Light::LIMIT).map(Light::pack).collect();
        let header = Header {
            to_clip,
            to_shadow: fit.map_or(Mat4::ZERO, |fit| fit.to_clip),
            eye: camera.eye(),
            sky: scene.ambient[0],
            light_count: lights.len() as u32,
            ground: scene.ambient[1],
            spare: 0.0,
            shadow_texel: fit.map_or(Vec4::ZERO, |fit| Vec4::new(fit.texel, fit.texels.recip(), 0.0, 0.0)),
        };
        cx.write(self.block, 0, &[header]);
        cx.write(self.block, size_of::<Header>(), &lights);
    }

    fn choose(
        &mut self,
        cx: &mut Prepare<'_>,
        roster: &Roster,
        camera: &Camera3d,
        frustum: &Frustum,
        purpose: Purpose,
    ) -> Result<()> {
        let seen = |blended: bool| {
            let groups = roster.groups.iter().filter(move |group| group.style.is_blended() == blended);
            let items = groups.flat_map(|group| group.items.iter().map(move |item| (group, item)));
            items.filter(|(_, item)| frustum.touches(item.bounds))
        };
        let (mut blended, forward) = (Vec::from_iter(seen(true)), camera.forward());
        let depth = |item: &Item| item.bounds.center().dot(forward);
        blended.sort_unstable_by(|(_, a), (_, b)| depth(b).total_cmp(&depth(a)).then(a.index.cmp(&b.index)));
        self.draws.set(cx, purpose, seen(false).chain(blended))
    }
}

impl Pass for ViewPass {
    fn overlay_blend(&self) -> Option<crate::Blend> {
        // A surface that is not blended has an opacity of 1.
        Some(crate::Blend::Normal)
    }

    fn clear(&self) -> Color {
        self.clear
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.draws.record(cx, pass, cx.group(&self.bindings));
    }
}
