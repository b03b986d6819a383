use super::*;

fn kernel(name: &str, types: &str, body: &str) -> Compute {
    let main = "@compute @workgroup_size(8, 1) fn main(@builtin(global_invocation_id) id: vec3u)";
    Compute::from_source(
        name,
        &format!("{types}\n{main} {{\nif any(vec2f(id.xy) >= frame.size) {{ return; }}\n{body}\n}}"),
    )
}

fn words(renderer: &Renderer, target: &str) -> Vec<u32> {
    renderer
        .read_buffer(target)
        .expect("it was drawn")
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect()
}

#[test]
fn state_in_a_buffer_steps_as_on_the_cpu() {
    const TYPES: &str = "const LANES = 2u;\nfn next(a: u32) -> u32 { return a * params.factor + 1u; }
        struct Cell { sum: u32, lanes: array<u32, LANES> }";
    let body = "let old = previous_cells[id.x];
        let beside = previous_cells[(id.x + 1u) % arrayLength(&output)];
        output[id.x] = Cell(next(old.sum) + beside.lanes[1], array(frame.index, old.sum + id.x));";
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    let cells = kernel("cells", TYPES, body).buffer("Cell", 21).param("factor", 3_u32);
    frame.add(cells.reads_buffer(Source::previous("cells"), "Cell"));
    frame.export("cells");
    let mut cells = vec![[0_u32; 3]; 21];
    for index in 0..6 {
        renderer.draw(&mut frame, 0.0).unwrap();
        let next =
            |at: usize| [cells[at][0] * 3 + 1 + cells[(at + 1) % 21][2], index, cells[at][0] + at as u32];
        cells = (0..21).map(next).collect();
        assert_eq!(words(&renderer, "cells"), cells.as_flattened());
    }
}

#[test]
fn one_pass_writes_pictures_and_a_histogram_that_starts_from_zero() {
    let body = "let color = textureLoad(source, id.xy, 0);
        textureStore(output, id.xy, color.yxzw);
        textureStore(bytes, id.xy, vec4f(color.x + params.lift) / 255.0);
        atomicAdd(&bins[u32(color.x * color.y) % 5u], 1u);";
    let (mut frame, mut renderer) = (frame_with("vec4f(at, 0.5, 1.0)"), renderer(13, 7));
    let turn =
        kernel("turn", "", body).reads("source").param("lift", 0.0).target("bytes", TargetFormat::Rgba8Unorm);
    let turn = frame.add(turn.target_buffer("bins", "atomic<u32>", 5));
    let mut bins = [0; 5];
    (0..13 * 7).for_each(|at| bins[(at % 13) * (at / 13) % 5] += 1);
    for lift in [0.0, 100.0] {
        frame[turn].set("lift", lift).unwrap();
        assert_model(&pixels(&mut renderer, &mut frame, "turn"), 0.0, |at| Vec4::new(at.y, at.x, 0.5, 1.0));
        assert_model(&renderer.read_pixels("turn.bytes").unwrap(), 1e-6, |at| {
            Vec4::splat(at.x + lift) / 255.0
        });
        assert_eq!(words(&renderer, "turn.bins"), bins);
    }
    assert_eq!(passes_of_next_frame(&mut renderer, &mut frame, 1.0), 0);
}

#[test]
fn a_stated_count_of_threads_replaces_the_targets_size() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    let wgsl = "@compute @workgroup_size(4, 2) fn main() { atomicAdd(&output[0], 1u); }";
    frame.add(Compute::from_source("count", wgsl).buffer("atomic<u32>", 1).threads(9, 2, 3));
    frame.export("count");
    renderer.draw(&mut frame, 0.0).unwrap();
    assert_eq!(words(&renderer, "count"), [12 * 2 * 3]);

    frame
        .replace(Compute::from_source("count", wgsl).buffer("atomic<u32>", 1).threads(1, 1, u32::MAX))
        .unwrap();
    assert_says(renderer.draw(&mut frame, 0.0), &["`count`", "workgroups", "this GPU allows"]);
    frame
        .replace(Compute::from_source("count", &wgsl.replace("4, 2", "999, 999")).buffer("atomic<u32>", 1))
        .unwrap();
    assert_says(renderer.draw(&mut frame, 0.0), &["`count`", "[999, 999, 1]"]);
    frame.replace(kernel("count", "", "").buffer("mat4x4f", u32::MAX)).unwrap();
    assert_says(renderer.draw(&mut frame, 0.0), &["`count`", "bytes"]);
}

const DOTS: &str = "struct Dot { center: vec2f, depth: f32, color: vec4f }
    struct Corner { @builtin(position) position: vec4f, @location(0) color: vec4f }
    @vertex fn vertex(quad: Quad) -> Corner {
        let dot = dots[quad.index];
        return Corner(to_clip(dot.center + corner(quad)) + vec4f(0.0, 0.0, dot.depth, 0.0), dot.color);
    }
    @fragment fn fragment(corner: Corner) -> @location(0) vec4f { return corner.color; }";

#[test]
fn quads_draw_each_element_of_a_buffer() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(8, 4));
    let types = "struct Dot { center: vec2f, depth: f32, color: vec4f }";
    frame.add(
        kernel("dots", types, "output[id.x] = Dot(vec2f(f32(id.x) + 1.0, 1.0), 0.0, vec4f(0.25));")
            .buffer("Dot", 5),
    );
    frame.add(Quads::from_source("drawn", DOTS).reads_buffer("dots", "Dot").blend(Blend::Add));
    let covering =
        |at: Vec2| (0..5).filter(|&dot| at.y < 2.0 && (0.0..2.0).contains(&(at.x - dot as f32))).count();
    assert_model(&pixels(&mut renderer, &mut frame, "drawn"), 0.0, |at| {
        Vec4::splat(0.25 * covering(at) as f32).with_w(0.0)
    });
}

#[test]
fn quads_of_an_array_hide_each_other_only_if_they_are_solid() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    let quads =
        Quads::from_source("drawn", DOTS).array("dots", "Dot").target("depth", TargetFormat::Depth32Float);
    let (red, green) = (Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::new(0.0, 1.0, 0.0, 1.0));
    let drawn = frame.add(quads.clone());
    for (quads, wanted) in [(quads.clone(), green), (quads.solid(), red)] {
        frame[drawn] = quads;
        assert_model(&pixels(&mut renderer, &mut frame, "drawn"), 0.0, |_| Vec4::ZERO);
        frame[drawn].set_array("dots", [(Vec2::ONE, 0.25, red), (Vec2::ONE, 0.5, green)]).unwrap();
        assert_model(&pixels(&mut renderer, &mut frame, "drawn"), 0.0, |_| wanted);
    }
}

#[test]
fn mistakes_with_buffers_say_where_they_are() {
    let check = |compute: Compute| {
        let mut frame = frame_with("vec4f()");
        frame.add(kernel("cells", "struct Cell { a: vec3f, b: f32 }", "").buffer("Cell", 4));
        frame.add(compute);
        frame.check()
    };
    let plain = || kernel("k", "", "");
    assert_says(check(plain().buffer("Cell", 4)), &["<k>:1:1", "element type `Cell`"]);
    assert_says(check(plain().reads_buffer("cells", "Cell")), &["<k>:1:1", "element type `Cell`"]);
    assert_says(
        check(kernel("k", "\nstruct Cell { a: flaot }", "").buffer("Cell", 4)),
        &["<k>:2:18", "flaot"],
    );
    assert_says(check(kernel("k", "", "output[0] = 1u;").buffer("f32", 4)), &["<k>:4:"]);
    assert_says(check(plain().buffer("f32", 0)), &["`k`", "0 bytes"]);
    assert_says(check(plain().buffer("f32>; var x", 1)), &["`k`", "not a type"]);
    assert_says(check(plain().reads("cells")), &["`k`", "a buffer", "a picture"]);
    assert_says(check(plain().format(TargetFormat::Rgba8UnormSrgb)), &["`k`", "cannot write"]);
    assert_says(check(Compute::from_source("k", &wgsl("return vec4f();"))), &["<k>:2:1", "@compute"]);
    let other = kernel("k", "struct Cell { b: f32, a: vec3f }", "").reads_buffer("cells", "Cell");
    assert_says(check(other), &["`k`", "stride of 32", "`cells`", "16"]);
}
