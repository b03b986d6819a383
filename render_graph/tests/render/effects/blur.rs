use super::*;

const BLOCKS: &str =
    "vec4f(f32(at.x < 21.0), f32(at.y > 30.0 && at.x > 40.0), f32(u32(at.x + at.y) % 2u), 1.0)
    * f32(at.y > 5.0)";

/// A convolution straight from the definition, with the outermost pixels repeated.
fn gaussian(source: &Pixels, sigma: f32) -> impl Fn(Vec2) -> Vec4 + use<> {
    let (size, reach) = (source.size().as_ivec2(), (5.0 * sigma) as i32 + 1);
    let weight = move |away: i32| (-0.5 * (away as f32 / sigma).powi(2)).exp();
    let total: f32 = (-reach..=reach).map(weight).sum();
    let along = move |at: f32, side: i32, value: &dyn Fn(i32) -> Vec4| {
        (-reach..=reach).map(|away| weight(away) * value((at as i32 + away).clamp(0, side - 1))).sum::<Vec4>()
            / total
    };
    let across = |(at, _): (Vec2, _)| {
        along(at.x, size.x, &|x| source.get(x as u32, at.y as u32).expect("it is clamped"))
    };
    let rows: Vec<Vec4> = places(source).map(across).collect();
    move |at| along(at.y, size.y, &|y| rows[(y * size.x + at.x as i32) as usize])
}

#[test]
fn a_blur_is_the_gaussian_of_the_cpu_at_every_radius_in_one_plan() {
    let (mut frame, mut renderer) = (frame_with(BLOCKS), renderer(75, 50));
    let source = pixels(&mut renderer, &mut frame, "source");
    let blur = frame.add(Blur::new("blur").reads("source"));
    for radius in [0.01, 0.5, 1.0, 2.5, 4.0, 4.1, 9.0, 25.0, 200.0] {
        frame[blur].set_radius(radius);
        assert_model(&pixels(&mut renderer, &mut frame, "blur"), 0.008, gaussian(&source, radius));
    }
    assert_eq!(renderer.plan().unwrap().len(), 5);
}

#[test]
fn a_blurs_radius_is_in_logical_pixels_whatever_the_sizes() {
    // The last rows are alike, since a small target repeats its own outermost row, which is their mean.
    let (mut frame, mut renderer) = (frame_with(&format!("{BLOCKS} * f32(at.y < 44.0)")), renderer(72, 48));
    let model = gaussian(&pixels(&mut renderer, &mut frame, "source"), 6.0);
    frame.add(Blur::new("blur").reads("source").radius(3.0));
    frame.add(Blur::new("small").reads("source").radius(3.0).size(24, 16));
    renderer.set_scale_factor(2.0);
    assert_model(&pixels(&mut renderer, &mut frame, "blur"), 0.008, &model);
    assert_model(&pixels(&mut renderer, &mut frame, "small"), 0.03, |at| model(3.0 * at + 1.0));
}
