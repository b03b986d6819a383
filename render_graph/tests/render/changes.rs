//! An editor's changes to a frame and to its file lose nothing.

use patchlight_graph::editor::{Change, Editable, History, Session};
use patchlight_render::*;

const FILL: &str = "@fragment fn main() -> @location(0) vec4f { return vec4f(1.0); }";
const PART: &str =
    "kind = 'render'\noutputs = { one = 'p', two = 'q' }\nnodes.p.type = 'canvas'\nnodes.q.type = 'canvas'";
const FILE: &str = r#"kind = "render"
output = "stack"

[nodes.a]
type = "canvas"
# scale = 0.5 on the laptop

# The effects

# Darkens the corners.
[nodes.dark]
type = "vignette"
input = "a"
# radius = 0.9 was too much
strength = 0.3

[nodes]
part = { type = "subgraph", path = "part.toml" }
trail = { type = "shader", path = "fill.wgsl", inputs = { last = { previous = "trail" }, now = "a" } }
stack = { type = "composite", layers = ["dark", "trail.out", "part.two"] }
"#;

fn connect(from: &str, old: &str) -> Change {
    let (node, input) = ("stack".into(), "layers".into());
    Change::Connect { from: from.into(), node, input, old: Some(old.into()), is_delayed: false }
}

fn load(text: &'static str) -> Result<Frame> {
    Frame::load(&Files::embedded([("a.toml", text), ("part.toml", PART), ("fill.wgsl", FILL)]), "a.toml")
}

fn changed(changes: &[Change]) -> Result<String> {
    let (mut frame, mut session) = (load(FILE)?, Session::new());
    session.follow(&mut frame)?;
    changes.iter().try_for_each(|change| session.on(&mut frame).apply(change).map(drop))?;
    Ok(session.document().map(|document| document.text().into()).unwrap_or_default())
}

#[test]
fn a_cable_replaces_only_the_old_one_however_that_is_spelled() -> Result<()> {
    assert_eq!(changed(&[connect("a", "trail")])?, FILE.replace("trail.out", "a"));
    assert_eq!(changed(&[connect("a", "part/q")])?, FILE.replace("part.two", "a"));
    assert!(changed(&[connect("a", "nothing")]).unwrap_err().message().contains("has several cables"));
    Ok(())
}

#[test]
fn an_output_inside_a_subgraph_is_named_as_the_subgraph_offers_it() -> Result<()> {
    let drawing = load(FILE)?.plan()?.drawing([0.0; 2]);
    let reference =
        |title: &str| drawing.cards.iter().find(|card| card.title == title)?.outputs[0].reference.as_deref();
    assert_eq!(["a", "part/p", "part/q"].map(reference), [Some("a"), Some("part"), Some("part.two")]);
    Ok(())
}

#[test]
fn removing_keeps_the_comments_of_other_things_and_works_on_what_is_off_or_loops() -> Result<()> {
    let unset = Change::Set { node: "dark".into(), key: "strength".into(), value: None };
    assert_eq!(changed(&[unset])?, FILE.replace("strength = 0.3\n", ""));

    let text = changed(&[Change::Switch("dark".into(), false), Change::Remove("dark".into())])?;
    assert!(text.contains("# scale = 0.5 on the laptop\n\n# The effects\n\n[nodes]"), "{text}");
    assert!(changed(&[Change::Remove("trail".into())])?.contains(r#"["dark", "a", "part.two"]"#));
    Ok(())
}

#[test]
fn in_code_the_named_layer_is_replaced_and_named_outputs_come_through_an_undo() -> Result<()> {
    let (mut frame, mut history) = (Frame::new(), History::new());
    for name in ["a", "b", "c"] {
        frame.add(Canvas::new(name));
    }
    frame.add(Composite::new("stack").layer("a").layer("b"));
    frame.named_output("color", "stack");
    frame.named_output("mask", "b");
    frame.apply(&connect("c", "a"))?;
    assert_eq!(
        Vec::from_iter(frame.sources("stack").into_iter().map(|read| read.1)),
        ["c".into(), "b".into()]
    );

    history.apply((), &mut frame, Change::Output("c".into()))?;
    history.undo(&mut frame)?;
    let mut outer = Frame::new();
    outer.add(Subframe::new("inner", frame));
    outer.add(Composite::new("both").layer("inner.color").layer("inner.mask"));
    outer.check()
}

#[test]
fn odd_spellings_of_a_stored_file_still_open() {
    for text in [
        "kind = 'render'\noutput = 'b'\nnodes.a.type = 'canvas'\nnodes.b = { type = 'composite', layers = [['a']] }",
        "kind = 'render'\noutput = 'a'\nnodes.a = { type = 'shader', path = 'fill.wgsl', scale = 1e-40 }",
    ] {
        assert_eq!(load(text).err(), None);
    }
}

#[test]
fn a_clone_that_reads_a_newer_picture_shows_it() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, mut renderer) = (tempfile::tempdir()?, Renderer::headless(1, 1)?);
    let mut unread = Frame::with_files(&Files::folder(folder.path()));
    unread.add(Image::new("picture", "a.png"));
    unread.output("picture");
    for color in [[255, 0, 0, 255], [0, 255, 0, 255]] {
        image::save_buffer(folder.path().join("a.png"), &color, 1, 1, image::ExtendedColorType::Rgba8)?;
        let mut frame = unread.clone();
        frame.add(Canvas::new("more"));
        renderer.draw(&mut frame, 0.0)?;
        assert_eq!(renderer.screenshot()?.pixel(0, 0), Some(color));
    }
    Ok(())
}
