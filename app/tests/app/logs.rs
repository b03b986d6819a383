//! Logs. A process has one subscriber, so each test that installs one runs again in a child.

#![cfg(test)]

mod child;

use std::fs;
use std::io::{Read, Seek};
use std::sync::Arc;

use patchlight::logs::{self, LogLevel, debug, info, warn};
use patchlight::{Config, Logs};
use tracing::Dispatch;
use tracing_subscriber::fmt::format::FmtSpan;

pub use self::child::in_child;

/// All that this thread logs meanwhile, with a line for the end of each span.
pub fn capture(work: impl FnOnce()) -> String {
    let (file, mut log) = (Arc::new(tempfile::tempfile().unwrap()), String::new());
    let format =
        tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_span_events(FmtSpan::CLOSE);
    let subscriber =
        Dispatch::new(format.without_time().with_target(false).with_writer(file.clone()).finish());
    // With only one subscriber, `tracing` lets another test's thread decide that a span is never wanted.
    let _second = Dispatch::new(tracing_subscriber::registry());
    tracing::dispatcher::with_default(&subscriber, work);
    (&*file).rewind().unwrap();
    (&*file).read_to_string(&mut log).unwrap();
    log
}

fn chatter() {
    debug!("<game debug>");
    info!("<game info>");
    tracing::info!(target: "physics", "<other info>");
    tracing::warn!(target: "physics", "<other warn>");
    log::info!(target: "wgpu_core::device", "<log info>");
    log::warn!(target: "wgpu_core::device", "<log warn>");
}

fn heard(log: &str) -> Vec<&str> {
    log.lines().filter_map(|line| line.split_once('<')?.1.strip_suffix('>')).collect()
}

fn logs() -> Logs {
    Logs::new().game(module_path!())
}

#[test]
fn by_default_the_console_gets_info_from_the_game_and_warnings_from_all() {
    let child = in_child(&[], |_| {
        assert!(logs().install().unwrap());
        chatter();
    });
    assert_eq!(heard(&child.stderr), ["game info", "other warn", "log warn"]);
    assert!(child.stderr.contains("WARN wgpu_core::device: <log warn>"), "{}", child.stderr);
}

#[test]
fn the_config_chooses_the_levels_and_a_file_beside_itself() {
    let child = in_child(&[], |folder| {
        let log = "kind = 'config'\n[log]\nlevel = 'debug'\nfilter = 'wgpu = info, physics=off'\nfile = 'logs/a.log'";
        fs::write(folder.join("config.toml"), log).unwrap();
        fs::create_dir(folder.join("logs")).unwrap();
        fs::write(folder.join("logs/a.log"), "the run before").unwrap();
        let config = Config::new().load(folder.join("config.toml"));
        Logs::from(&config).game(module_path!()).console(false).install().unwrap();
        chatter();
    });
    let read = |path| fs::read_to_string(child.folder.path().join(path)).unwrap();
    assert_eq!(heard(&read("logs/a.log")), ["game debug", "game info", "log info", "log warn"]);
    assert_eq!((read("logs/a.log.old").as_str(), child.stderr.as_str()), ("the run before", ""));
}

#[test]
fn rust_log_replaces_the_games_choice() {
    let child = in_child(&[("RUST_LOG", "physics=info")], |_| {
        logs().level(LogLevel::Trace).install().unwrap();
        chatter();
    });
    assert_eq!(heard(&child.stderr), ["other info", "other warn"]);
}

#[test]
fn a_bad_rust_log_or_file_is_told_on_the_console_and_logging_goes_on() {
    let child = in_child(&[("RUST_LOG", "physics=loud")], |folder| {
        assert!(
            logs().filter("a=b").install().unwrap_err().to_string().starts_with("`a=b` is not a log filter")
        );
        assert!(logs().console(false).file(folder).install().unwrap());
        chatter();
    });
    assert!(child.stderr.contains("RUST_LOG is ignored") && child.stderr.contains("cannot log to it"));
    assert_eq!(heard(&child.stderr), ["game info", "other warn", "log warn"]);
}

#[test]
fn a_subscriber_of_the_games_own_is_left_in_place() {
    let child = in_child(&[], |folder| {
        tracing_subscriber::fmt().with_writer(std::io::stderr).init();
        assert!(!logs().level(LogLevel::Off).file(folder.join("a.log")).install().unwrap());
        warn!("<ours>");
    });
    assert_eq!(heard(&child.stderr), ["ours"]);
    assert!(!child.folder.path().join("a.log").exists());
}

#[cfg(all(feature = "tracy", target_os = "linux"))]
fn tracy_threads() -> usize {
    let threads = fs::read_dir("/proc/self/task").unwrap().flatten();
    let names = threads.filter_map(|thread| fs::read_to_string(thread.path().join("comm")).ok());
    names.filter(|name| name.starts_with("Tracy")).count()
}

#[test]
fn tracy_does_not_start_unless_it_is_asked_for() {
    in_child(&[], |_| {
        logs().install().unwrap();
        logs::debug_span!("tick").in_scope(logs::frame_mark);
        assert!(logs::debug_span!("tick").is_disabled());
        #[cfg(feature = "tracy")]
        assert!(!tracing_tracy::client::Client::is_running());
    });
}

#[cfg(all(feature = "tracy", target_os = "linux"))]
#[test]
#[ignore = "Tracy listens on a port of this machine"]
fn tracy_starts_when_it_is_asked_for_and_takes_spans_that_are_not_logged() {
    in_child(&[("PATCHLIGHT_TRACY", "1")], |_| {
        logs().install().unwrap();
        assert!(!logs::debug_span!("tick").is_disabled());
        logs::debug_span!("tick").in_scope(logs::frame_mark);
        crate::tasks::eventually(|| tracy_threads() > 0);
    });
}

#[test]
fn ticks_updates_draws_and_passes_have_spans() {
    let paint = |cx: &mut patchlight::Context<_>| {
        cx.canvas.set_clear(patchlight::render::Color::WHITE);
        Ok(())
    };
    let mut test = crate::diary::app().layer("world", paint).headless().unwrap();
    let log = capture(|| test.step(1).unwrap());
    for span in
        ["tick{layer=\"world\"}", "update:", "draw{layer=\"world\"}", "render:pass{name=\"`world/canvas`"]
    {
        assert!(log.contains(span), "no {span} in {log}");
    }
}

#[test]
fn warnings_from_before_a_logger_is_installed_show_once_and_leave_room_for_any_logger() {
    let child = in_child(&[], |_| {
        warn!(level = 3, "<early>");
        let assets =
            patchlight::Assets::new(patchlight::files::Files::folder("none"), &patchlight::Tasks::inline());
        drop(assets.load::<String>("early.txt"));
        assets.poll();
        assert!(Logs::new().install().unwrap());
        warn!("<late>");
    });
    let counts =
        ["<early> level=3", "early.txt: no such file", "<late>"].map(|it| child.stderr.matches(it).count());
    assert_eq!(counts, [1; 3], "{}", child.stderr);
}
