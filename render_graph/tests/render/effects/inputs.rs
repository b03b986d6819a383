use patchlight_render::glam::{IVec2, Mat3, Mat4, Vec3};

use super::*;

/// Between half floats from 32 to 64, where the largest of these numbers lie.
const HALF_STEP: f32 = 1.0 / 32.0;

fn with_types(name: &str, types: &str, body: &str) -> Shader {
    Shader::from_source(name, &format!("{types}\n{}", wgsl(body)))
}

#[test]
fn matrices_whole_numbers_and_cameras_arrive() {
    let body = "let camera = params.camera;
        let point = vec4f(1.0, 2.0, -3.0, 1.0);
        return array(
            vec4f(params.turn * point.xyz, f32(params.count)), vec4f(vec2f(params.cell), params.after, 0.0),
            camera.view * point, camera.projection * point, camera.view_projection * point, camera.inverse_view * point,
            camera.inverse_projection * point, camera.inverse_view_projection * point, vec4f(camera.position, 0.0),
        )[u32(pixel.position.x)];";
    let (turn, eye, point) =
        (Mat3::from_rotation_z(0.5), Vec3::new(3.0, 4.0, 5.0), Vec4::new(1.0, 2.0, -3.0, 1.0));
    let view = Mat4::from_rotation_y(0.7) * Mat4::from_translation(-eye);
    let projection =
        Mat4::from_cols(Vec4::X * 2.0, Vec4::Y * 3.0, Vec4::new(0.0, 0.0, -1.5, -1.0), Vec4::Z * -0.5);
    let (mut frame, mut renderer) = (Frame::new(), renderer(9, 1));
    frame.param("eye", ParamValue::camera(Mat4::IDENTITY, Mat4::IDENTITY));
    let all = with_types("all", "", body)
        .param("count", 7_u32)
        .param("turn", turn)
        .param("cell", IVec2::new(-2, 5));
    frame.add(all.param_from("camera", "eye").param("after", 0.5));
    frame.set("eye", ParamValue::camera(view, projection)).unwrap();

    let mut wanted = vec![(turn * point.truncate()).extend(7.0), Vec4::new(-2.0, 5.0, 0.5, 0.0)];
    let matrices = [view, projection, projection * view];
    wanted.extend(
        matrices.into_iter().chain(matrices.map(|matrix| matrix.inverse())).map(|matrix| matrix * point),
    );
    wanted.push(eye.extend(0.0));
    assert_model(&pixels(&mut renderer, &mut frame, "all"), HALF_STEP, |at| wanted[at.x as usize]);
}

const LIGHT: &str =
    "struct Glow { color: vec3f, on: u32 }\nstruct Light { radius: f32, at: vec2f, glow: Glow }";
const SUM: &str = "var sum = vec3f();
    for (var index = 0u; index < params.lights_count; index++) {
        let light = lights[index];
        sum += light.glow.color * f32(light.glow.on) * (light.radius + light.at.y);
    }
    // So that a half float holds it exactly.
    return vec4f(sum % 512.0, f32(params.lights_count));";

#[test]
fn an_array_of_padded_structs_grows_shrinks_and_empties_in_one_plan() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(1, 1));
    let lit = frame.add(with_types("lit", LIGHT, SUM).array("lights", "Light"));
    assert_model(&pixels(&mut renderer, &mut frame, "lit"), 0.0, |_| Vec4::ZERO);
    for count in [1, 3, 200, 2, 0, 5] {
        let lights = (0..count)
            .map(|at| (at as f32, Vec2::new(9.0, 0.5), (Vec3::new(1.0, 2.0, at as f32), 1 - at % 2_u32)));
        let sum: Vec3 =
            lights.clone().map(|(radius, at, (color, on))| color * on as f32 * (radius + at.y)).sum();
        frame[lit].set_array("lights", lights.clone()).unwrap();
        assert_model(&pixels(&mut renderer, &mut frame, "lit"), 0.0, |_| (sum % 512.0).extend(count as f32));
        frame[lit].set_array("lights", lights).unwrap();
        assert_eq!(passes_of_next_frame(&mut renderer, &mut frame, 1.0), 0);
    }
    assert_eq!(renderer.stats().plans, 1);
}

#[test]
fn an_element_that_does_not_fit_its_struct_is_refused_by_field() {
    let mut frame = Frame::new();
    let lit = frame.add(with_types("lit", LIGHT, SUM).array("lights", "Light"));
    frame[lit].set_array("lights", [(1.0, Vec3::ONE)]).unwrap();
    assert_says(frame.check(), &["`lit`", "`Light.at` is `vec2f`, and was given `vec3f`"]);
    assert_says(
        frame[lit].set_array("lights", [(1.0, Vec2::ONE, Vec3::ONE)]),
        &["`Light.glow.on`", "nothing"],
    );
    assert_says(
        frame[lit].set_array("lights", [(1.0, Vec2::ONE, Vec3::ONE, 1_u32, 0.0)]),
        &["4 fields", "given 5"],
    );
    assert_says(frame[lit].set_array("lihgts", [1.0]), &["mean `lights`"]);
    frame[lit] = shader("lit", "return vec4f(f32(arrayLength(&all)));").array("all", "f32");
    assert_says(frame.check(), &["<lit>:3:", "`params.all_count`"]);
}

#[test]
fn a_shader_writes_several_targets_and_another_reads_its_depth() {
    const BOTH: &str =
        "struct Out { @location(0) color: vec4f, @location(1) mask: vec4f, @builtin(frag_depth) depth: f32 }
        @fragment fn main(pixel: Pixel) -> Out { return Out(vec4f(0.25), vec4f(0.5), pixel.uv.x); }";
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 1));
    let both = Shader::from_source("both", BOTH).target("depth", TargetFormat::Depth32Float);
    frame.add(both.clone().target("mask", TargetFormat::R16Float));
    let body = "let at = vec2i(pixel.position.xy);
        return vec4f(textureLoad(both, at, 0).r, textureLoad(both_mask, at, 0).r, textureLoad(both_depth, at, 0).r, 1.0);";
    frame.add(shader("seen", body).reads("both").reads("both.mask").reads("both.depth"));
    assert_model(&pixels(&mut renderer, &mut frame, "seen"), 0.0, |at| {
        Vec4::new(0.25, 0.5, (at.x + 0.5) / 4.0, 1.0)
    });

    frame
        .replace(
            shader("seen", "return textureSample(both_depth, linear_sampler, pixel.uv);").reads("both.depth"),
        )
        .unwrap();
    assert_says(renderer.draw(&mut frame, 0.0), &["`seen`", "`both_depth`", "nearest_sampler"]);
    frame.replace(both).unwrap();
    assert_says(frame.check(), &["<both>:2:", "2 colours for 1"]);
}

#[test]
fn a_fixed_texture_repeats_and_takes_no_node() {
    let pair = Texture::from_pixels(2, 1, &[0, 0, 0, 255, 255, 255, 255, 255]).unwrap();
    let (mut frame, mut renderer) = (Frame::new(), renderer(8, 1));
    let body = "let uv = pixel.uv * 2.0;
        return vec4f(textureSample(hard, nearest_repeat_sampler, uv).r, textureSample(soft, linear_repeat_sampler, uv).r, 0.0, 1.0);";
    frame.add(shader("tiles", body).texture("hard", &pair).texture("soft", &pair));
    let hard = |at: Vec2| (at.x / 2.0).floor() % 2.0;
    assert_model(&pixels(&mut renderer, &mut frame, "tiles"), 0.01, |at| {
        Vec4::new(hard(at), 0.25 + 0.5 * hard(at), 0.0, 1.0)
    });
    assert_eq!(renderer.plan().unwrap().len(), 1);
}

#[test]
fn a_shader_runs_again_only_for_the_fields_of_the_frame_that_it_reads() {
    for (field, passes) in
        [("size.x", [0, 0]), ("logical_size.x", [0, 0]), ("time", [0, 1]), ("index", [1, 1])]
    {
        let (mut frame, mut renderer) = (frame_with(&format!("vec4f(f32(frame.{field}))")), renderer(2, 2));
        pixels(&mut renderer, &mut frame, "source");
        assert_eq!(
            [0.0, 1.0].map(|time| passes_of_next_frame(&mut renderer, &mut frame, time)),
            passes,
            "{field}"
        );
    }
}
