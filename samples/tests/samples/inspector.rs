//! The inspector in the programs whose source is too short, or is a template, to include `tests/monkey`.
//!
//! From outside its widgets cannot be seen, so a trace clicks all along its tabs, and at random under each.

use std::fmt::Write;
use std::process::Command;

fn trace() -> String {
    let (mut random, mut trace, mut time) = (fastrand::Rng::with_seed(1), String::new(), 500);
    trace += "0 mark \"window 320 180 0.25\"\n0 down F12\n0 up F12\n";
    let mut click = |x: u32, y: u32| {
        time += 100;
        writeln!(trace, "{time} pointer {x} {y}\n{time} down MouseLeft\n{time} up MouseLeft")
            .expect("it is a string");
    };
    for along_the_tabs in (30..420).step_by(45) {
        click(along_the_tabs, 270);
        for _ in 0..12 {
            click(random.u32(10..1270), random.u32(295..715));
        }
    }
    trace
}

#[test]
fn the_inspector_can_be_clicked_at_random_in_hello_and_online() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("trace.txt"), trace()).unwrap();
    for program in
        [Some(env!("CARGO_BIN_EXE_hello")), option_env!("CARGO_BIN_EXE_online")].into_iter().flatten()
    {
        let flags = "--headless --frame-rate 10 --replay trace.txt".split(' ');
        let done = Command::new(program).args(flags).current_dir(folder.path()).output().unwrap();
        let said = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success() && !said.contains("inspector"), "{program}: {said}");
    }
}
