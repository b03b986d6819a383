use super::*;

fn light_in(pixels: &Pixels) -> f32 {
    pixels.values().iter().map(|value| value.x).sum()
}

fn spot(bloom: Bloom) -> (Frame, Handle<Shader>) {
    let mut frame = Frame::new();
    let body = "return vec4f(vec3f(params.level * f32(all(floor(pixel.position.xy) == params.at))), 1.0);";
    let spot = frame.add(shader("spot", body).param("level", 41.0).param("at", [60.0, 60.0]));
    frame.add(bloom.reads("spot"));
    (frame, spot)
}

#[test]
fn a_moving_pixel_glows_with_the_same_light_wherever_it_is() {
    for side in [128, 125] {
        let ((mut frame, spot), mut renderer) = (spot(Bloom::new("glow").levels(3)), renderer(side, side));
        for step in 0..8 {
            frame[spot].set("at", [60.0 + step as f32, 60.0 + (step / 3) as f32]).unwrap();
            let glow = light_in(&pixels(&mut renderer, &mut frame, "glow")) - 41.0;
            assert!((glow / (0.5 * 40.0) - 1.0).abs() < 0.04, "{glow} at step {step} of {side}");
        }
    }
}

#[test]
fn an_even_field_gains_what_the_knee_and_the_limit_say() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(9, 7));
    let field = frame.add(solid("field", [0.0; 4]));
    let glow = frame.add(Bloom::new("glow").reads("field").threshold(2.0).knee(1.0).limit(6.0));
    frame[glow].set_strength(1.0);
    for (level, gain) in
        [(0.5, 0.0), (1.0, 0.0), (2.0, 0.25), (2.5, 0.5625), (3.0, 1.0), (5.0, 3.0), (9.0, 4.0)]
    {
        frame[field].set("color", [level, 0.5 * level, 0.0, 0.5]).unwrap();
        let wanted = Vec4::new(level + gain, 0.5 * (level + gain), 0.0, 0.5);
        assert_model(&pixels(&mut renderer, &mut frame, "glow"), 0.01 * level, |_| wanted);
    }
}

#[test]
fn a_pixel_that_is_no_number_spoils_no_other() {
    let ((mut frame, spot), mut renderer) = (spot(Bloom::new("glow")), renderer(80, 80));
    let body = "return select(vec4f(0.25, 0.25, 0.25, 1.0), vec4f(params.level), all(floor(pixel.position.xy) == params.at));";
    frame[spot] = shader("spot", body).param("level", f32::NAN).param("at", [60.0, 60.0]);
    let wanted = |at| if at == Vec2::splat(60.0) { Vec4::ZERO } else { Vec4::new(0.25, 0.25, 0.25, 1.0) };
    assert_model(&pixels(&mut renderer, &mut frame, "glow"), 0.0, wanted);
    frame[spot].set("level", f32::INFINITY).unwrap();
    let glow = pixels(&mut renderer, &mut frame, "glow");
    assert!(glow.values().iter().all(|value| value.is_finite()) && glow.get(0, 0).unwrap().x < 0.26);
}
