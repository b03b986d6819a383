//! Keys and a sequencer play a synth, its notes light up the sky, and the Konami code rewires both graphs while they run.

mod desk;
mod keyboard;
mod keys;
mod lens;
mod lettering;
mod scope;
mod script;
mod sequencer;
mod show;
mod sky;
#[cfg(all(test, target_os = "linux"))]
mod soak;
mod sparks;
mod synth;
#[cfg(test)]
mod tests;

use patchlight::Launch;
use patchlight::prelude::*;

const USAGE: &str = "usage: synth [FLAG...]

  --scripted           play a tune with no window, and write out/demo.png and out/demo.wav";

const CONTROLS: &str = "Patchlight demo

   W E   T Y U   O P                          the black keys
  A S D F G H J K L ;                         the white keys, from middle C
  Up Up Down Down Left Right Left Right B A   rewire the sound and the picture, and back
  Space                                       run or stop the sequencer
  F12                                         the inspector
  Ctrl+Q                                      quit
";

fn main() -> Result<()> {
    let arguments = patchlight::arguments();
    match arguments.as_slice() {
        [] => play(),
        [flag] if flag == "--scripted" => script::run(app()),
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}\n{}", Launch::HELP);
            Ok(())
        }
        _ => match Launch::from_args(&arguments)? {
            launch if launch == Launch::new() => Err(Error::game(format!("{USAGE}\n{}", Launch::HELP))),
            launch => app().run_with(&launch).map(drop),
        },
    }
}

fn play() -> Result<()> {
    println!("{CONTROLS}");
    let checks = [patchlight::check_display(), patchlight::check_sound()];
    let missing: Vec<Error> = checks.into_iter().filter_map(Result::err).collect();
    if missing.is_empty() {
        return app().run();
    }
    for reason in missing {
        println!("Playing a scripted run instead: {reason}");
    }
    script::run(app())
}

fn app() -> App<show::Show> {
    App::new("Patchlight demo", show::Show::default())
        .patch(synth::patch())
        .layer("sky", sky::Sky::new())
        .layer("keyboard", keyboard::Keyboard)
        .layer("lens", lens::Lens)
        .layer("desk", desk::Desk::new())
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
