//! Works each tab of the inspector at random, in whichever sample includes this. Nothing may end the game.
//!
//! `MONKEY_SEEDS=50` tries more seeds than the one of a usual run.

use fastrand::Rng;
use patchlight::input::Event;
use patchlight::prelude::*;

const MOST_STEPS_IN_A_TAB: usize = 36;

/// What to type into a field: things that fit it, so that edits go through, and nonsense.
fn words_for(field: &str) -> &'static [&'static str] {
    match field {
        "New node" => &["extra", "more", "é\""],
        "Of type" => &["blur", "bloom", "sine", "lowpass", "nothing"],
        "With keys" => &["", "", "input = \"canvas\"", "input = \"extra\"", "]"],
        _ => &[
            "0",
            "-1",
            "0.5",
            "1e38",
            "nan",
            "100000",
            "[1, 2]",
            "true",
            "\"canvas\"",
            "{ a = 1 }",
            "",
            "é\"",
        ],
    }
}

/// One thing on the inspector's sheet that can be worked.
struct Target {
    role: Role,
    label: String,
    /// Its corners, in the window.
    area: [Vec2; 2],
}

/// What a sample's function `app` returns: an app, or the result of making one.
trait Made<Game: 'static> {
    fn into_app(self) -> Result<App<Game>>;
}

impl<Game> Made<Game> for App<Game> {
    fn into_app(self) -> Result<Self> {
        Ok(self)
    }
}

impl<Game> Made<Game> for Result<App<Game>> {
    fn into_app(self) -> Self {
        self
    }
}

#[test]
fn the_inspector_can_be_worked_at_random() -> Result<()> {
    for seed in 0..std::env::var("MONKEY_SEEDS").map_or(1, |seeds| seeds.parse().expect("a number")) {
        println!("seed {seed}");
        let (mut test, mut random) = (super::app().into_app()?.headless()?, Rng::with_seed(seed));
        test.set_scale_factor(0.125)?;
        test.set_frame_rate(30)?;
        test.tap(Button::F12);
        test.step(3)?;
        let tabs = Vec::from_iter(targets(&mut test)?.into_iter().filter(|target| target.role == Role::Tab));
        assert!(tabs.len() >= 4, "the inspector shows its tabs");
        for tab in tabs {
            // A dropdown that was left open takes a click or two.
            for attempt in 0.. {
                if test.ui("inspector")?.find(Role::Group, &tab.label).is_ok() {
                    break;
                }
                assert!(attempt < 5, "the tab {} shows", tab.label);
                test.point_at(tab.area[0].midpoint(tab.area[1]));
                test.tap(Button::MOUSE_LEFT);
                test.step(2)?;
            }
            let widgets = targets(&mut test)?.iter().filter(|target| target.role != Role::Tab).count();
            for _ in 0..MOST_STEPS_IN_A_TAB.min(5 * widgets) {
                act(&mut test, &mut random)?;
            }
        }
        assert!(test.is_running());
    }
    Ok(())
}

/// It fails if the inspector has closed, which it does after a fault of its own.
fn targets<Game: 'static>(test: &mut Headless<Game>) -> Result<Vec<Target>> {
    let window = test.window().size();
    let ui = test.ui("inspector")?;
    let scale = window / ui.size();
    let usable = ui.widgets().filter(|widget| widget.is_focusable() && !widget.visible().is_empty());
    let targets = usable.map(|widget| Target {
        role: widget.role(),
        label: widget.label().into(),
        area: [widget.visible().min * scale, widget.visible().max * scale],
    });
    Ok(targets.collect())
}

fn act<Game: 'static>(test: &mut Headless<Game>, random: &mut Rng) -> Result<()> {
    let mut all = targets(test)?;
    // Saving would write the samples' own files.
    all.retain(|target| target.role != Role::Tab && !target.label.starts_with("Save"));
    // By its role first, so that many nodes or rows do not crowd out the few buttons.
    let mut roles = Vec::from_iter(all.iter().map(|target| target.role));
    roles.sort_by_key(|role| format!("{role:?}"));
    roles.dedup();
    let Some(role) = random.choice(roles) else { return Ok(()) };
    all.retain(|target| target.role == role);
    let (target, other) = (&all[random.usize(..all.len())], &all[random.usize(..all.len())]);
    println!("{role:?} `{}`", target.label);
    let mut inside =
        |[min, max]: [Vec2; 2]| min + (max - min) * (0.1 + 0.8 * vec2(random.f32(), random.f32()));
    let (at, elsewhere) = (inside(target.area), inside(other.area));
    match (role, random.u8(..6)) {
        (_, 0) => {
            test.point_at(at);
            test.send(Event::wheel(test.now(), vec2(0.0, random.i8(-3..6).into())));
        }
        // From a node's right edge to another's left, where the sockets are.
        (Role::Custom(_), 1 | 2) => {
            drag(test, vec2(target.area[1].x, at.y), vec2(other.area[0].x, elsewhere.y))?
        }
        (Role::Slider, _) => drag(test, at, elsewhere)?,
        _ => {
            test.point_at(at);
            test.tap(Button::MOUSE_LEFT);
        }
    }
    if test.step(1).map(|()| role)? == Role::TextField && test.devices().is_typing() {
        test.press(Button::LEFT_CTRL);
        test.tap(Button::A);
        test.release(Button::LEFT_CTRL);
        test.tap(Button::BACKSPACE);
        let word = random.choice(words_for(&target.label)).expect("there are words");
        println!("  typed `{word}`");
        test.type_text(word);
        test.tap(Button::ENTER);
    }
    test.step(1)
}

fn drag<Game: 'static>(test: &mut Headless<Game>, from: Vec2, to: Vec2) -> Result<()> {
    test.point_at(from);
    test.press(Button::MOUSE_LEFT);
    test.step(1)?;
    test.point_at(to);
    test.step(1)?;
    test.release(Button::MOUSE_LEFT);
    Ok(())
}
