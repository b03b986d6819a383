//! Plays the demo round after round, with edits, reloads, resizes and scene changes, and watches its memory.
//!
//! `SOAK_FRAMES` says for how long, and `scripts/soak` sets it.

use std::fs;
use std::path::Path;

use patchlight::prelude::*;
use patchlight::render::raw;

use crate::show::Show;

const ROUND: u32 = 100;

/// Every size, text and file comes again after this many rounds.
const CYCLE: u32 = 4;

/// How much the process may grow after the first half. The allocators keep some room in hand.
const SLACK: u64 = 6 << 20;

/// A scene over the demo, whose frame, shader, patch and text are files. It reloads them when told to.
struct Interlude(Option<Asset<String>>);

impl Layer<Show> for Interlude {
    fn enter(&mut self, cx: &mut Context<Show>) -> Result<()> {
        let files = cx.assets.files();
        cx.frame.add(Subframe::new("wash", Frame::load(&files, "frame.toml")?));
        cx.frame.add(Composite::new("all").layer("below").layer("wash").layer("canvas"));
        cx.frame.output("all");
        self.0 = Some(cx.assets.load("caption.txt"));
        Ok(cx.audio.replace(Patch::load(&files, "patch.toml")?)?)
    }

    fn update(&mut self, cx: &mut Context<Show>) -> Result<()> {
        if cx.input.went_down(Button::F5) {
            self.0.iter().for_each(|caption| caption.reload());
            cx.frame.reload()?;
            cx.audio.reload()?;
        }
        if cx.input.went_down(Button::F6) {
            cx.scenes.replace(interlude()).with(Transition::crossfade(0.1));
        }
        if cx.input.went_down(Button::F7) {
            cx.scenes.pop().with(Transition::fade(0.1));
        }
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context<Show>) -> Result<()> {
        self.0.iter().for_each(|caption| _ = cx.canvas.text(&*caption.get(), [2.0, 2.0], 9.0, Color::WHITE));
        Ok(())
    }
}

fn interlude() -> Scene<Show> {
    Scene::new("interlude").see_through().layer("interlude", Interlude(None))
}

fn door(cx: &mut Context<Show>) -> Result<()> {
    if cx.input.went_down(Button::F4) {
        cx.scenes.push(interlude()).with(Transition::slide(0.1, Vec2::X));
    }
    Ok(())
}

/// No two editions are alike, so a cache that forgets nothing would grow.
fn write_files(folder: &Path, edition: u32) {
    let (wave, scale) = [("saw", 0.5), ("square", 0.25), ("sine", 1.0)][edition as usize % 3];
    let patch = format!(
        "kind = 'audio'\noutput = 'n{edition}'\nnodes.n{edition} = {{ type = '{wave}', freq = 220 }}"
    );
    let frame = format!(
        "kind = 'render'\noutput = 'a'\nnodes.a = {{ type = 'shader', path = 'a.wgsl', scale = {scale} }}"
    );
    let shader =
        format!("@fragment fn main(pixel: Pixel) -> @location(0) vec4f {{ return vec4f(0.1{edition}); }}");
    let caption = format!("Take {edition}");
    for (name, text) in
        [("patch.toml", patch), ("frame.toml", frame), ("a.wgsl", shader), ("caption.txt", caption)]
    {
        fs::write(folder.join(name), text).expect("the folder is ours");
    }
}

fn play_round(test: &mut Headless<Show>, folder: &Path, round: u32) -> Result<()> {
    use Button as B;
    let keys = [B::S, B::D, B::F, B::G];
    let key = keys[(round % CYCLE) as usize];
    test.resize(48 + 11 * (round % CYCLE), 27 + 5 * (round % CYCLE))?;
    test.press(key);
    test.step(20)?;
    for button in [B::UP, B::UP, B::DOWN, B::DOWN, B::LEFT, B::RIGHT, B::LEFT, B::RIGHT, B::B, B::A] {
        test.tap(button);
        test.step(2)?;
    }
    test.release(key);
    let is_rewired = test.renderer().report()?.passes.iter().any(|pass| pass.name.ends_with("kaleidoscope"));
    assert_eq!(is_rewired, round.is_multiple_of(2));
    for (step, button) in [B::F4, B::F5, B::F6, B::F7].into_iter().enumerate() {
        write_files(folder, 4 * round + step as u32);
        test.tap(button);
        test.step(15)?;
        assert_eq!(test.scenes().contains(&"interlude"), button != B::F7);
    }
    assert!(test.take_sound().iter().any(|sample| sample.abs() > 0.01));
    Ok(())
}

/// The bytes that the process has in memory, but for mapped files, and those that it has been given on the GPU.
fn memory(test: &Headless<Show>) -> [u64; 2] {
    let status = fs::read_to_string("/proc/self/status").expect("Linux has it");
    let resident = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.split_whitespace().next());
    let device = raw::device(test.renderer());
    device.poll(raw::wgpu::PollType::wait_indefinitely()).expect("the GPU finishes");
    let gpu = device.generate_allocator_report().expect("the backend is Vulkan").total_allocated_bytes;
    [resident.and_then(|kib| kib.parse::<u64>().ok()).expect("it is a number") << 10, gpu]
}

#[test]
#[ignore = "it measures the whole process, so scripts/soak runs it alone"]
fn memory_stays_flat() -> Result<()> {
    let frames = std::env::var("SOAK_FRAMES").map_or(100_000, |frames| frames.parse().expect("a number"));
    let folder = tempfile::tempdir().expect("there is room");
    let app = crate::app().overlay("door", door).assets(Files::folder(folder.path())).size(48, 27);
    let (mut test, mut readings) = (app.headless()?, Vec::new());
    for cycle in 0..frames / (ROUND * CYCLE) {
        for round in 0..CYCLE {
            play_round(&mut test, folder.path(), cycle * CYCLE + round)?;
        }
        let [resident, gpu] = memory(&test);
        println!(
            "frame {}: {} KiB resident, {} KiB on the GPU",
            (cycle + 1) * CYCLE * ROUND,
            resident >> 10,
            gpu >> 10
        );
        readings.push([resident, gpu]);
    }
    let (early, late) = readings.split_at(readings.len() / 2);
    let most = |readings: &[[u64; 2]], kind: usize| {
        readings.iter().map(|it| it[kind]).max().expect("800 frames or more")
    };
    assert!(most(late, 0) <= most(early, 0) + SLACK, "the process has grown");
    assert!(most(late, 1) <= most(early, 1) + most(early, 1) / 20, "the GPU's memory has grown");
    Ok(())
}
