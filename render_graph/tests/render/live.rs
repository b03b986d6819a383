//! What changes from frame to frame with no new plan: live nodes, the frame's length and the pointer.

use glam::{Vec4, vec4};
use patchlight_render::*;

/// Gives how often it has been asked, up to `most`: as a number, or as the red of the right pixel of two.
#[derive(Clone, Debug)]
struct Counter {
    node: LiveNode,
    gives: Gives,
    most: f32,
}

impl Counter {
    fn new(gives: Gives, most: f32) -> Self {
        Self { node: LiveNode::new("count"), gives, most }
    }
}

impl Live for Counter {
    type State = f32;
    const TYPE: &str = "counter";

    fn node(&self) -> &LiveNode {
        &self.node
    }

    fn node_mut(&mut self) -> &mut LiveNode {
        &mut self.node
    }

    fn gives(&mut self, _: &Files) -> Result<Gives> {
        Ok(self.gives.clone())
    }

    fn update(&self, count: &mut f32, cx: &mut LiveContext) {
        *count = (*count + 1.0).min(self.most);
        cx.set_numbers(&[*count, 0.5]);
        cx.set_pixels([[f32::NAN; 4], [*count, 0.0, 0.0, 1.0]]);
    }
}

fn shader(color: &str) -> Shader {
    let wgsl = format!("@fragment fn main(pixel: Pixel) -> @location(0) vec4f {{ return {color}; }}");
    Shader::from_source("shown", &wgsl)
}

fn framed(shader: Shader) -> (Frame, Renderer) {
    let mut frame = Frame::new();
    frame.add(shader);
    frame.output("shown");
    (frame, Renderer::headless(2, 1).expect("a GPU"))
}

fn draw(renderer: &mut Renderer, frame: &mut Frame, time: f32) -> Vec<Vec4> {
    renderer.draw(frame, time).expect("a frame");
    renderer.read_pixels("shown").expect("its target").values().to_vec()
}

#[test]
fn live_numbers_reach_a_shader_and_keep_their_state_through_an_edit() {
    let (mut frame, mut renderer) = framed(shader("vec4f(params.n, 0.0, 1.0)").param_from("n", "count"));
    frame.add(Counter::new(Gives::Numbers(2), 9.0));
    assert_eq!(draw(&mut renderer, &mut frame, 0.0)[0], vec4(1.0, 0.5, 0.0, 1.0));
    frame.add(Canvas::new("unseen"));
    assert_eq!(draw(&mut renderer, &mut frame, 0.0)[0], vec4(2.0, 0.5, 0.0, 1.0));
    assert!(frame.set("count", 1.0).is_err());
}

#[test]
fn a_live_picture_is_finite_has_a_previous_frame_and_lets_its_readers_rest() {
    let at = "vec2i(pixel.position.xy), 0";
    let color = format!("vec4f(textureLoad(count, {at}).r, textureLoad(previous_count, {at}).r, 0.0, 1.0)");
    let (mut frame, mut renderer) = framed(shader(&color).reads("count").reads_previous("count"));
    frame.add(Counter::new(Gives::Picture(2, 1), 3.0));
    let seen = Vec::from_iter((0..4).map(|_| draw(&mut renderer, &mut frame, 0.0)));
    assert!(seen.iter().all(|pixels| pixels[0] == Vec4::W), "{seen:?}");
    let counts = Vec::from_iter(seen.iter().map(|pixels| [pixels[1].x, pixels[1].y]));
    assert_eq!(counts, [[1.0, 0.0], [2.0, 1.0], [3.0, 2.0], [3.0, 3.0]]);

    (0..40).for_each(|_| _ = renderer.draw(&mut frame, 0.0).unwrap());
    let before = renderer.stats().passes;
    renderer.draw(&mut frame, 0.0).unwrap();
    assert_eq!(renderer.stats().passes, before);
}

#[test]
fn a_live_node_with_too_many_numbers_is_refused_by_name() {
    let (mut frame, _) = framed(shader("vec4f(1.0)"));
    frame.add(Counter::new(Gives::Numbers(5), 1.0));
    assert_eq!(frame.check().unwrap_err().message(), "`count`: it can give 1 to 4 numbers, not 5");
}

#[test]
fn a_shader_knows_how_long_its_frame_is_and_where_the_pointer_is() {
    let (mut frame, mut renderer) = framed(shader("vec4f(frame.pointer, frame.pressed, 60.0 * frame.delta)"));
    assert!(draw(&mut renderer, &mut frame, 7.0)[0].abs_diff_eq(vec4(0.5, 0.5, 0.0, 1.0), 1e-3));
    renderer.set_pointer([0.25, 0.75], true);
    assert_eq!(draw(&mut renderer, &mut frame, 7.5)[0], vec4(0.25, 0.75, 1.0, 30.0));
    assert_eq!(draw(&mut renderer, &mut frame, 1.0)[0].w, 0.0, "time has gone back");

    let layer = FrameLayer::new("a", &mut frame).delta(0.25).pointer([1.0, 0.0], false);
    renderer.draw_layers([layer], 2.0).unwrap();
    assert_eq!(renderer.read_pixels("a/shown").unwrap().values()[0], vec4(1.0, 0.0, 0.0, 15.0));
    renderer.draw_layers([FrameLayer::new("a", &mut frame).held(true)], 3.0).unwrap();
    assert_eq!(renderer.read_pixels("a/shown").unwrap().values()[0].w, 0.0);
}

#[test]
fn readbacks_that_do_not_wait_each_give_their_own_frame_once() {
    let (mut frame, mut renderer) = framed(shader("vec4f(frame.time)"));
    let pending = Vec::from_iter((0..5).map(|time| {
        renderer.draw(&mut frame, time as f32).unwrap();
        renderer.start_read_pixels("shown").unwrap()
    }));
    renderer.resize(64, 64).unwrap();
    renderer.draw(&mut frame, 99.0).unwrap();
    for (time, mut readback) in pending.into_iter().enumerate() {
        let pixels = std::iter::repeat_with(|| readback.take().unwrap()).flatten().next().unwrap();
        assert_eq!(pixels.values(), [Vec4::splat(time as f32); 2]);
        assert_eq!(readback.take(), Ok(None));
    }
}
