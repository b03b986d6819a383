use patchlight_render::*;

use crate::scene::*;

const COPY: &str = "return textureSample(source, linear_sampler, pixel.uv);";

fn counting() -> Frame {
    let mut frame = Frame::new();
    frame.add(counter("count"));
    frame.add(shader("copy", COPY).input("source", "count"));
    frame.output("copy");
    frame
}

#[test]
fn a_rewire_keeps_previous_frames_and_pipelines() {
    let (mut frame, mut renderer) = (counting(), renderer(4, 4));
    assert_eq!(count(&shoot(&mut renderer, &mut frame)), 1);
    let before = renderer.stats();
    let splice = |frame: &mut Frame| {
        frame.add(shader("between", "return textureLoad(count, vec2i(0), 0);").reads("count"));
        frame.rewire("copy", "count", "between")
    };
    frame.edit(splice).unwrap();
    assert_eq!(count(&shoot(&mut renderer, &mut frame)), 2);
    assert_eq!(renderer.plan().unwrap().len(), 3);

    frame.edit(|frame| frame.remove("between").and(frame.rewire("copy", "between", "count"))).unwrap();
    assert_eq!(count(&shoot(&mut renderer, &mut frame)), 3);
    assert_eq!(renderer.stats().pipelines, before.pipelines + 1);
}

#[test]
fn a_refused_edit_leaves_no_trace() {
    let (mut frame, mut renderer) = (counting(), renderer(4, 4));
    shoot(&mut renderer, &mut frame);
    type Change<'a> = &'a dyn Fn(&mut Frame) -> Result<()>;
    let cases: [(Change<'_>, &[&str]); 6] = [
        (&|frame| frame.rewire("copy", "count", "cuont"), &["`copy`", "`cuont`", "did you mean `count`"]),
        (&|frame| frame.rewire("copy", "count", "copy"), &["cycle", "previous"]),
        (&|frame| frame.replace(shader("count", "return nowhere;")).map(drop), &["<count>:3:8", "nowhere"]),
        (&|frame| frame.remove("count"), &["no node is named `count`"]),
        (&|frame| frame.remove("copy").and(frame.remove("cont")), &["did you mean `count`"]),
        (&|frame| frame.rewire("count", "count", "copy"), &["Source::previous"]),
    ];
    for (index, (change, words)) in (2..).zip(cases) {
        assert_says(frame.edit(change), words);
        assert_eq!(count(&shoot(&mut renderer, &mut frame)), index);
    }
    assert_eq!(renderer.stats().plans, 1);
}

#[test]
fn a_frame_that_cannot_be_drawn_leaves_the_last_picture_and_its_history() {
    let (mut frame, mut renderer) = (counting(), renderer(4, 4));
    shoot(&mut renderer, &mut frame);
    frame.replace(shader("copy", COPY).input("source", "count").size(1_000_000, 1)).unwrap();
    assert_says(renderer.draw(&mut frame, 0.0), &["`copy`", "1000000x1"]);
    assert_eq!(count(&renderer.screenshot().unwrap()), 1);
    frame.replace(shader("copy", COPY).input("source", "count")).unwrap();
    assert_eq!(count(&shoot(&mut renderer, &mut frame)), 2);
}

#[test]
fn a_shared_target_keeps_its_history_when_a_sharer_comes_and_goes() {
    let (mut frame, mut renderer) = (counting(), renderer(4, 4));
    shoot(&mut renderer, &mut frame);
    frame.add(solid("boost", [0.25, 0.0, 0.0, 0.0]).onto("count"));
    assert_eq!(count(&shoot(&mut renderer, &mut frame)), 6);
    frame.remove("boost").unwrap();
    assert_eq!(count(&shoot(&mut renderer, &mut frame)), 7);
}

#[test]
fn a_replacement_of_the_same_type_keeps_the_handle() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    let fill = frame.add(solid("fill", [1.0; 4]));
    frame.output("fill");
    shoot(&mut renderer, &mut frame);
    assert_eq!(frame.replace(shader("fill", "return params.color.bgra;").param("color", [0.0; 4])), Ok(fill));
    frame[fill].set("color", [1.0, 0.0, 0.0, 1.0]).unwrap();
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.0, 0.0, 1.0, 1.0]);

    frame[fill] = shader("fill", "return vec4f(0.5);");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5; 4]);
    frame.replace(Canvas::new("fill")).unwrap();
    assert!(frame.get(fill).is_none());
}

#[test]
fn a_stale_handle_draws_nothing_and_is_reported_once() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    let old = frame.add(Canvas::new("world"));
    frame.remove("world").unwrap();
    frame.add(Canvas::new("world"));
    frame.output("world");
    frame[old].rect([0.0, 0.0], [2.0, 2.0], Color::WHITE);
    assert_says(renderer.draw(&mut frame, 0.0), &["handle", "removed"]);
    assert_pixel(&renderer.screenshot().unwrap(), 0, 0, [0.0; 4]);
    assert_eq!(renderer.draw(&mut frame, 0.0), Ok(DrawStatus::Drawn));
}

/// One pass of the model: it averages what it reads with a level of its own.
#[derive(Clone)]
struct Mixer {
    level: f32,
    /// Each source, and whether it is read from the previous frame.
    reads: [(usize, bool); 2],
}

#[test]
fn random_rewires_match_a_model_that_keeps_every_value() {
    const NODES: usize = 7;
    const MIX: &str =
        "let sum = textureLoad(a, vec2i(0), 0).r + textureLoad(b, vec2i(0), 0).r + params.level;
        return vec4f(sum / 3.0, 0.0, 0.0, 1.0);";
    let mut random = fastrand::Rng::with_seed(7);
    let mut mixer = |index: usize| {
        let level = random.f32();
        // The first read chains all the nodes, so that none is culled.
        let any = random.usize(..NODES);
        Mixer { level, reads: [(index.saturating_sub(1), index == 0), (any, any >= index || random.bool())] }
    };
    let declare = |index: usize, mixer: &Mixer| {
        let [a, b] = mixer.reads.map(|(source, previous)| match format!("n{source}") {
            name if previous => Source::previous(&name),
            name => name.into(),
        });
        shader(&format!("n{index}"), MIX).input("a", a).input("b", b).param("level", mixer.level)
    };
    let (mut frame, mut renderer) = (Frame::new(), renderer(1, 1));
    let mut model: Vec<Mixer> = (0..NODES).map(&mut mixer).collect();
    model.iter().enumerate().for_each(|(index, mixer)| _ = frame.add(declare(index, mixer)));
    frame.output(&format!("n{}", NODES - 1));

    let mut last = [0.0; NODES];
    for round in 0..120 {
        if round % 3 != 0 {
            let index = round * 5 % NODES;
            model[index] = mixer(index);
            frame.edit(|frame| frame.replace(declare(index, &model[index]))).unwrap();
        }
        let mut now = [0.0; NODES];
        for (index, Mixer { level, reads }) in model.iter().enumerate() {
            let read = reads.map(|(source, previous)| if previous { last[source] } else { now[source] });
            now[index] = (read[0] + read[1] + level) / 3.0;
        }
        assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [now[NODES - 1], 0.0, 0.0, 1.0]);
        // A target that nothing asked to remember has no previous frame.
        let remembered = |index| model.iter().any(|mixer| mixer.reads.contains(&(index, true)));
        last = std::array::from_fn(|index| if remembered(index) { now[index] } else { 0.0 });
    }
}

#[test]
fn a_reload_reads_every_file_again_and_keeps_handles_and_previous_frames() -> Result<()> {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let write =
        |name: &str, text: &str| std::fs::write(folder.path().join(name), text).expect("a scratch file");
    let file = "kind = 'render'\noutput = 'paint'\nnodes.paint = { type = 'shader', path = 'paint.wgsl', params = { by = 1 } }";
    write("frame.toml", file);
    write("paint.wgsl", &wgsl("return vec4f(params.by / 16.0, 0.0, 0.0, 1.0);"));
    let sum = |sign: &str| {
        wgsl(&format!(
            "let at = vec2(0); return vec4f(textureLoad(previous_sum, at, 0).r {sign} textureLoad(paint, at, 0).r, 0.0, 0.0, 1.0);"
        ))
    };
    write("sum.wgsl", &sum("+"));
    let mut frame = Frame::load(&Files::folder(folder.path()), "frame.toml")?;
    frame.add(Shader::new("sum", "sum.wgsl").reads("paint").reads_previous("sum"));
    frame.output("sum");
    let (paint, mut renderer) = (frame.find::<Shader>("paint")?, renderer(1, 1));
    let mut step = |frame: &mut Frame| count(&shoot(&mut renderer, frame));
    assert_eq!(step(&mut frame), 1);

    write("frame.toml", &file.replace("by = 1", "by = 4"));
    frame.reload()?;
    assert_eq!(step(&mut frame), 5);
    write("sum.wgsl", &sum("?"));
    assert_says(frame.reload(), &["sum.wgsl:3:"]);
    assert_eq!(step(&mut frame), 9);
    write("sum.wgsl", &sum("-"));
    frame.reload()?;
    frame[paint].set("by", 2.0)?;
    assert_eq!(step(&mut frame), 7);
    Ok(())
}

/// `p0` is black, and each later pass adds its `by` to the red of the one before.
fn row(passes: usize) -> Frame {
    let mut frame = Frame::new();
    frame.add(solid("p0", [0.0, 0.0, 0.0, 1.0]));
    for pass in 1..passes {
        frame.add(adding(&format!("p{pass}"), &format!("p{}", pass - 1), 1.0 / 64.0));
    }
    frame.output(&format!("p{}", passes - 1));
    frame
}

fn adding(name: &str, source: &str, by: f32) -> Shader {
    shader(name, "return textureLoad(source, vec2i(0), 0) + vec4f(params.by, 0.0, 0.0, 0.0);")
        .input("source", source)
        .param("by", by)
}

#[test]
fn an_edit_binds_only_the_passes_whose_textures_it_changes() -> Result<()> {
    let (mut frame, mut renderer) = (row(40), renderer(2, 2));
    shoot(&mut renderer, &mut frame);
    let mut check = |frame: &mut Frame, sixty_fourths: f32, bound: u64| {
        let before = renderer.stats();
        assert_pixel(&shoot(&mut renderer, frame), 0, 0, [sixty_fourths / 64.0, 0.0, 0.0, 1.0]);
        let after = renderer.stats();
        assert_eq!((after.bind_groups - before.bind_groups, after.plans - before.plans), (bound, 1));
    };
    frame.replace(adding("p20", "p19", 5.0 / 64.0))?;
    check(&mut frame, 43.0, 1);
    // Two textures take turns, and a gap of two passes leaves each of the others its own.
    frame.rewire("p30", "p29", "p27")?;
    check(&mut frame, 41.0, 1);
    // After a gap of one, those on its shorter side have to swap.
    frame.set_enabled("p3", false)?;
    check(&mut frame, 40.0, 3);
    frame.add(adding("last", "p39", 0.125));
    frame.output("last");
    check(&mut frame, 48.0, 1);
    Ok(())
}

#[test]
fn endless_edits_make_no_more_buffers_for_parameters() -> Result<()> {
    let (mut frame, mut renderer) = (row(4), renderer(2, 2));
    renderer.draw(&mut frame, 0.0)?;
    let before = renderer.stats().buffers;
    for round in 0..300 {
        frame.set_enabled("p2", round % 2 == 1)?;
        renderer.draw(&mut frame, 0.0)?;
    }
    assert_eq!(renderer.stats().buffers, before);
    Ok(())
}

#[test]
fn a_shader_that_no_edit_touches_follows_its_parameter_to_a_new_type() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.param("tint", 0.25);
    frame.add(shader("main", "return vec4f(vec3f(params.tint), 1.0);").param_from("tint", "tint"));
    frame.output("main");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.25, 0.25, 0.25, 1.0]);
    frame.remove("tint")?;
    frame.param("tint", [0.5, 0.0, 1.0]);
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5, 0.0, 1.0, 1.0]);
    Ok(())
}

#[test]
fn going_back_from_a_plan_that_failed_halfway_draws_as_before() -> Result<()> {
    let (mut frame, mut renderer) = (row(4), renderer(2, 2));
    renderer.draw(&mut frame, 0.0)?;
    let mut broken = frame.clone();
    let huge = Texture::from_pixels(1 << 17, 1, &vec![0; 4 << 17])?;
    broken.add(adding("last", "p3", 0.0).texture("huge", &huge));
    broken.output("last");
    assert_eq!(renderer.draw(&mut broken, 0.0).map_err(|error| error.kind()), Err(ErrorKind::Limit));
    frame.set("p2/by", 0.5)?;
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [34.0 / 64.0, 0.0, 0.0, 1.0]);
    Ok(())
}

#[test]
fn a_long_row_spends_one_texture_to_leave_the_other_passes_alone() -> Result<()> {
    let (mut frame, mut renderer) = (row(160), renderer(2, 2));
    (1..150).try_for_each(|pass| frame.set(&format!("p{pass}/by"), 0.0))?;
    frame.set("p70/by", 0.5)?;
    shoot(&mut renderer, &mut frame);
    let before = renderer.stats();
    for pass in ["p70", "p20", "p110", "p155"] {
        frame.set_enabled(pass, false)?;
        renderer.draw(&mut frame, 0.0)?;
    }
    assert_pixel(&renderer.screenshot()?, 0, 0, [9.0 / 64.0, 0.0, 0.0, 1.0]);
    assert_eq!(renderer.plan().unwrap().slots().len(), 3);
    // For each edit the pass after the gap and its reader, and one for the new texture.
    assert!(renderer.stats().bind_groups - before.bind_groups <= 4 * 2 + 1, "{:?}", renderer.stats());
    Ok(())
}
