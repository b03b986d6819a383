//! The memory of the 3D sample's targets.

#[path = "../../../../samples/src/bin/lit/passes.rs"]
mod sample;

use std::collections::HashMap;

use patchlight_graph::{Place, Plan};
use patchlight_render::glam::Vec3;
use patchlight_render::{Color, Frame, Light, Material, Mesh, Object, Report, Result, Scene3d};

use crate::device::Gpu;

/// Long enough for the still sky to get a texture of its own, if it is still.
const FRAMES: usize = 40;

/// For each size and format, the most bytes that are live at any one step, summed. It knows nothing of slots.
///
/// With `skipping`, a target that is kept for the next frame is live throughout.
fn floor(plan: &Plan, report: &Report, skipping: bool) -> u64 {
    let mut last_use: Vec<usize> = plan.values().map(|value| value.step().index()).collect();
    for step in plan.steps() {
        for read in step.reads() {
            // What a step draws onto lives on as its output, and is not counted twice.
            let is_continued = step
                .outputs()
                .filter_map(|output| output.continues())
                .any(|under| under.input() == read.input());
            last_use[read.value().index()] = step.index() - usize::from(is_continued);
        }
    }
    let mut live: HashMap<_, Vec<u64>> = HashMap::new();
    for (value, target) in plan.values().filter(|value| value.place() != Place::External).zip(&report.targets)
    {
        let by_step = live.entry((target.size, target.format, target.bytes)).or_insert(vec![0; plan.len()]);
        let life = if skipping && target.kept {
            0..plan.len()
        } else {
            value.step().index()..last_use[value.index()] + 1
        };
        by_step[life].iter_mut().for_each(|bytes| *bytes += target.bytes);
    }
    live.values().filter_map(|by_step| by_step.iter().max()).sum()
}

pub fn over_floor() -> Result<f64> {
    let (mut frame, mut renderer) = (Frame::new(), Gpu::noop().renderer()?);
    sample::build(&mut frame);
    let (scene, cube) = (frame.find::<Scene3d>("scene")?, Mesh::cube(1.0));
    frame[scene].add_light(Light::directional(Vec3::NEG_ONE, Color::WHITE));
    for time in (0..FRAMES).map(|index| index as f32 / 60.0) {
        frame[scene].draw(Object::new(&cube, &Material::default()).at(time * Vec3::X));
        renderer.draw(&mut frame, time)?;
    }
    let report = renderer.report()?;
    let plan = renderer.plan().expect("a frame was drawn");
    let [ratio, unskipped] =
        [true, false].map(|skipping| report.bytes as f64 / floor(plan, &report, skipping) as f64);
    eprintln!("{report}\nthat is {unskipped:.2} times the floor of a renderer that keeps and skips nothing");
    Ok(ratio)
}
