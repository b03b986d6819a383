//! Skipping, merging and reuse: the work that they save, and the pixels that they must not change.

mod random;

use patchlight_render::*;

use crate::scene::*;

const SHIFT: &str = "return textureSample(source, nearest_sampler, pixel.uv) + params.by;";

/// `p0` to `p5`, each reading the one before.
fn chain() -> Frame {
    let mut frame = Frame::new();
    frame.add(solid("p0", [0.0, 0.0, 0.0, 1.0]));
    for index in 1..6 {
        frame.add(
            shader(&format!("p{index}"), SHIFT)
                .input("source", format!("p{}", index - 1))
                .param("by", [0.0; 4]),
        );
    }
    frame.output("p5");
    frame
}

/// Draws many frames, in each of which `restless` has a new parameter. Returns what the last ran, and what it kept.
fn settle(renderer: &mut Renderer, frame: &mut Frame, restless: Option<&str>) -> Result<[String; 2]> {
    for step in 0..40 {
        if let Some(name) = restless {
            let shader = frame.find::<Shader>(name)?;
            frame[shader].set("by", [step as f32 / 64.0, 0.0, 0.0, 0.0])?;
        }
        renderer.draw(frame, step as f32)?;
    }
    let report = renderer.report()?;
    let ran = report.passes.iter().filter(|pass| pass.outcome == Outcome::Ran).map(|pass| &*pass.name);
    let kept = report.targets.iter().filter(|target| target.kept).map(|target| &*target.name);
    Ok([ran.collect::<Vec<_>>().join(" "), kept.collect::<Vec<_>>().join(" ")])
}

#[test]
fn only_what_changes_runs_and_only_the_edge_of_the_still_region_is_kept() -> Result<()> {
    let (mut frame, mut renderer) = (chain(), renderer(4, 4));
    assert_eq!(settle(&mut renderer, &mut frame, None)?, ["", ""]);
    assert_eq!((renderer.stats().passes, renderer.stats().plans), (6, 1));
    assert_eq!(settle(&mut renderer, &mut frame, Some("p4"))?, ["p4 p5", "p3"]);
    assert_eq!(settle(&mut renderer, &mut frame, Some("p2"))?, ["p2 p3 p4 p5", "p1"]);
    assert_eq!(settle(&mut renderer, &mut frame, None)?, ["", ""]);
    assert_pixel(&renderer.screenshot()?, 0, 0, [78.0 / 64.0, 0.0, 0.0, 1.0]);
    Ok(())
}

#[test]
fn a_shader_that_reads_the_time_runs_while_the_time_moves() -> Result<()> {
    let (mut frame, mut renderer) = (chain(), renderer(4, 4));
    frame.replace(shader("p4", "return vec4f(frame.size, 0.0, 1.0);"))?;
    frame.replace(shader("p5", "let all = frame; return vec4f(all.time);").input("source", "p4"))?;
    assert_eq!(settle(&mut renderer, &mut frame, None)?, ["p5", "p4"]);
    Ok(())
}

#[test]
fn a_still_target_is_written_to_both_of_its_frames_and_then_left() -> Result<()> {
    let (mut frame, mut renderer) = (chain(), renderer(4, 4));
    frame.rewire("p3", "p2", Source::previous("p2"))?;
    assert_eq!(settle(&mut renderer, &mut frame, None)?, ["", "p2"]);
    for _ in 0..2 {
        renderer.draw(&mut frame, 0.0)?;
        assert_pixel(&renderer.read("p2")?, 0, 0, [0.0, 0.0, 0.0, 1.0]);
    }
    Ok(())
}

#[test]
fn a_steady_frame_creates_nothing_and_a_fickle_one_seldom_plans() -> Result<()> {
    let (mut frame, mut renderer) = (chain(), renderer(4, 4));
    settle(&mut renderer, &mut frame, Some("p3"))?;
    let objects =
        |stats: Stats| [stats.plans, stats.pipelines, stats.textures, stats.buffers, stats.bind_groups];
    let before = renderer.stats();
    settle(&mut renderer, &mut frame, Some("p3"))?;
    assert_eq!(objects(renderer.stats()), objects(before));

    for round in 0..30 {
        settle(&mut renderer, &mut frame, Some("p3").filter(|_| round % 2 == 0))?;
    }
    assert!(renderer.stats().plans - before.plans <= 6, "{:?}", renderer.stats());
    Ok(())
}

#[test]
fn renderables_on_one_target_share_a_render_pass() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    frame.add(solid("base", [1.0, 0.0, 0.0, 1.0]));
    frame.add(Canvas::new("a").view([1.0, 4.0]).onto("base"));
    frame.add(solid("b", [0.0, 0.5, 0.0, 0.5]).onto("base"));
    frame.output("base");
    assert_eq!((renderer.draw(&mut frame, 0.0), renderer.stats().passes), (Ok(DrawStatus::Drawn), 1));
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5, 0.5, 0.0, 1.0]);
}
