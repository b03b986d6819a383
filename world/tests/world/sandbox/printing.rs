use std::process::Command;
use std::sync::{Arc, Mutex};

use patchlight_world::*;
use tracing::span::{Attributes, Id, Record};
use tracing::{Level, Metadata};

use crate::rig::*;

fn print_and_warn() {
    let mut world =
        world(&[("a.lua", "function init()\nprint('gold', 3, vec(1, 2), '\\xff')\nwarn('low') end")]);
    world.spawn((Script::new("a.lua"),));
    run(&mut world, 1);
}

#[test]
fn with_no_logger_print_and_faults_go_to_standard_error() {
    const NAME: &str = "sandbox::printing::with_no_logger_print_and_faults_go_to_standard_error";
    if std::env::var_os(NAME).is_some() {
        print_and_warn();
        return world(&[]).tick(0.0);
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.args(["--exact", NAME, "--nocapture"]).env(NAME, "1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        said.starts_with("a.lua:2: gold 3 (1, 2) \u{fffd}\na.lua:3: low\nERROR a tick must be"),
        "{said}"
    );
}

/// Keeps the target and the level of each line.
struct Logger(Arc<Mutex<Vec<(&'static str, Level)>>>);

impl tracing::Subscriber for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event()
    }

    fn event(&self, event: &tracing::Event<'_>) {
        self.0
            .lock()
            .expect("nothing has panicked")
            .push((event.metadata().target(), *event.metadata().level()));
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}

#[test]
fn print_logs_under_patchlights_name_whose_info_a_game_shows() {
    let lines = Arc::default();
    tracing::subscriber::with_default(Logger(Arc::clone(&lines)), print_and_warn);
    assert_eq!(*lines.lock().unwrap(), [("patchlight::lua", Level::INFO), ("patchlight::lua", Level::WARN)]);
}
