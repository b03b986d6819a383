use super::*;

#[test]
fn every_blend_mode_follows_its_formula_at_every_opacity() {
    let (under, over) = (Vec4::new(0.6, 0.3, 0.1, 0.8), Vec4::new(0.1, 0.25, 0.45, 0.5));
    let mut renderer = renderer(2, 2);
    for blend in [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Screen] {
        let mut frame = Frame::new();
        frame.add(solid("under", under.into()));
        frame.add(solid("over", over.into()));
        let both =
            frame.add(Composite::new("both").layer("under").layer(CompositeLayer::new("over").blend(blend)));
        let plans = renderer.stats().plans;
        for opacity in [1.0, 0.4, 0.0] {
            frame[both].set_opacity(1, opacity).unwrap();
            let over = over * opacity;
            let wanted = match blend {
                Blend::Normal => over + under * (1.0 - over.w),
                Blend::Add => (over + under).with_w(under.w),
                Blend::Multiply => (over * under + under * (1.0 - over.w)).with_w(under.w),
                _ => over + under - over * under,
            };
            assert_model(&pixels(&mut renderer, &mut frame, "both"), 0.002, |_| wanted);
        }
        assert_eq!(renderer.stats().plans, plans + 1);
    }
}

#[test]
fn a_layer_is_placed_filtered_and_moved() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(16, 8));
    renderer.set_scale_factor(2.0);
    frame.add(shader("pair", "return vec4f(floor(pixel.position.x), 0.0, 0.0, 1.0);").size(2, 1));
    let hard = CompositeLayer::new("pair").rect([1.0, 0.0], [4.0, 1.0]).filter(Filter::Nearest);
    let soft = CompositeLayer::new("pair").area([0.0, 0.5], [0.5, 0.5]);
    let both = frame.add(Composite::new("both").layer(hard).layer(soft));
    let model = |left: f32| {
        move |at: Vec2| match at.to_array() {
            [x, ..2.0] if (left..left + 8.0).contains(&x) => {
                Vec4::new(((x - left) / 4.0).floor(), 0.0, 0.0, 1.0)
            }
            [x @ ..8.0, y] if y >= 4.0 => Vec4::new(((x - 1.5) / 4.0).clamp(0.0, 1.0), 0.0, 0.0, 1.0),
            _ => Vec4::ZERO,
        }
    };
    assert_model(&pixels(&mut renderer, &mut frame, "both"), 0.005, model(2.0));
    assert_eq!(passes_of_next_frame(&mut renderer, &mut frame, 1.0), 0);
    for (left, seen) in [(6.0, 12.0), (f32::NAN, 99.0)] {
        frame[both].set_rect(0, [left, 0.0], [4.0, 1.0]).unwrap();
        assert_model(&pixels(&mut renderer, &mut frame, "both"), 0.005, model(seen));
    }
    assert_says(frame[both].set_opacity(2, 1.0), &["`both`", "no layer 2"]);
}

#[test]
fn there_can_be_more_unlike_layers_than_a_node_has_ports() {
    let (mut frame, mut renderer) = (frame_with("vec4f(1.0)"), renderer(1500, 1));
    let strip =
        |x: u32| CompositeLayer::new("source").rect([x as f32, 0.0], [1.0, 1.0]).opacity(x as f32 / 1500.0);
    frame.add((0..1500).map(strip).fold(Composite::new("all"), Composite::layer));
    assert_model(&pixels(&mut renderer, &mut frame, "all"), 0.001, |at| Vec4::splat(at.x / 1500.0));
}
