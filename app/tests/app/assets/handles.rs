use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use patchlight::assets::{AssetState, Progress};
use patchlight::files::Files;
use patchlight::{Asset, Assets, Tasks};

use super::embedded;
use crate::logs::capture;
use crate::tasks::{held_pool, polled};

const TEXTS: [(&str, &str); 3] = [("a.txt", "one"), ("b.txt", "two"), ("deep/c.txt", "three")];

/// Lets a pool of one thread finish what it has been given.
fn drain(tasks: &Tasks) {
    polled(tasks.spawn(|| ())).unwrap();
}

fn count_loads(assets: &Assets) -> Arc<AtomicU32> {
    let count = Arc::new(AtomicU32::new(0));
    let loads = Arc::clone(&count);
    assets.set_loader(move |file| {
        loads.fetch_add(1, Ordering::Relaxed);
        Ok(file.text()?.as_str().to_owned())
    });
    count
}

#[test]
fn every_spelling_of_a_path_gives_the_same_asset_and_another_type_gives_another() {
    let assets = embedded(&TEXTS);
    let text: Asset<String> = assets.load("deep/c.txt");
    for spelling in ["deep/c.txt", "./deep//c.txt", r"deep\c.txt", "other/../deep/c.txt"] {
        assert_eq!(assets.load(spelling), text, "{spelling}");
    }
    assert_eq!(*assets.get::<Vec<u8>>("deep/c.txt"), b"three");
    assert_eq!(*text.get(), "three");
}

#[test]
fn a_load_returns_at_once_and_shows_only_at_a_poll() {
    let (tasks, release) = held_pool();
    let assets = Assets::new(Files::embedded(TEXTS), &tasks);
    let text: Asset<String> = assets.load("a.txt");
    assets.poll();
    drop(release);
    drain(&tasks);
    assert_eq!((text.state(), text.try_get(), text.version()), (AssetState::Loading, None, 0));
    assert_eq!(*text.get(), "");

    assets.poll();
    assert_eq!((text.state(), text.version(), text.changed()), (AssetState::Ready, 1, true));
    assert_eq!(*text.get(), "one");
    assets.poll();
    assert!(!text.changed());
}

#[test]
fn waiting_needs_neither_a_free_thread_nor_a_poll() {
    let (tasks, _release) = held_pool();
    let assets = Assets::new(Files::embedded(TEXTS), &tasks);
    assert_eq!(*assets.get::<String>("a.txt"), "one");

    let tasks = Tasks::with_threads(1);
    let assets = Assets::new(Files::embedded(TEXTS), &tasks);
    let scene = tasks.spawn(move || assets.load::<String>("b.txt").wait());
    assert_eq!(*polled(scene).unwrap().unwrap(), "two");
}

#[test]
fn many_threads_that_ask_at_once_share_one_load() {
    let assets = Assets::new(Files::embedded(TEXTS), &Tasks::new());
    let loads = count_loads(&assets);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| TEXTS.map(|(path, text)| assert_eq!(*assets.get::<String>(path), text)));
        }
    });
    assert_eq!(loads.load(Ordering::Relaxed), 3);
}

#[test]
fn asking_every_frame_with_no_handle_reads_once_and_allocates_nothing() {
    let assets = embedded(&TEXTS);
    let loads = count_loads(&assets);
    for _ in 0..10 {
        assets.poll();
        assets.unload_unused();
        assert_eq!(*assets.load::<String>("a.txt").get(), "one");
    }
    assert_eq!(loads.load(Ordering::Relaxed), 1);
    assert_eq!(allocation_counter::measure(|| drop(assets.get::<String>("a.txt"))).count_total, 0);
}

#[test]
fn unloading_frees_what_has_no_handle_and_nothing_else_does() {
    let assets = embedded(&TEXTS);
    let kept: Asset<String> = assets.load("a.txt");
    let value = Arc::downgrade(&assets.get::<String>("b.txt"));
    (0..100).for_each(|_| assets.poll());
    assert!(value.upgrade().is_some());

    assert_eq!(assets.unload_unused(), 1);
    assert!(value.upgrade().is_none());
    assert_eq!(assets.load("a.txt"), kept);
    assert_eq!(*assets.get::<String>("b.txt"), "two");
}

#[test]
fn progress_counts_a_set_of_any_types_or_all_that_began_since_the_last_rest() {
    let (tasks, release) = held_pool();
    let assets = Assets::new(Files::embedded(TEXTS), &tasks);
    let (text, bytes) = (assets.load::<String>("a.txt"), assets.load::<Vec<u8>>("b.txt"));
    let _others = ["gone.txt", "deep/c.txt"].map(|path| assets.load::<String>(path));
    let set = [text.untyped(), bytes.untyped(), text.untyped()];
    text.wait().unwrap();
    assert_eq!((Progress::of(&set).fraction(), assets.progress().fraction()), (0.5, 0.25));
    assert!(!assets.progress().is_done());

    drop(release);
    drain(&tasks);
    assets.poll();
    let all = assets.progress();
    assert_eq!((all.ready, all.failed, all.fraction(), all.is_done()), (3, 1, 1.0, true));

    let _next = assets.load::<String>("b.txt");
    assert_eq!(assets.progress().fraction(), 0.0);
}

#[test]
fn a_missing_asset_is_named_with_the_nearest_and_logged_once() {
    let assets = embedded(&[("credits.txt", "Ada")]);
    let log = capture(|| {
        for _ in 0..3 {
            assets.load::<String>("credit.txt").reload();
            assets.poll();
        }
    });
    let text = assets.load::<String>("credit.txt");
    let message = "credit.txt: no such file; did you mean `credits.txt`?";
    assert_eq!((text.state(), text.error().unwrap().to_string().as_str()), (AssetState::Failed, message));
    assert_eq!(text.wait().unwrap_err().to_string(), message);
    assert_eq!(log.matches(&format!("ERROR {message}")).count(), 1, "{log}");
}

#[test]
fn each_load_has_a_span_with_its_path() {
    let assets = embedded(&TEXTS);
    let log = capture(|| drop(assets.get::<String>("deep/c.txt")));
    assert_eq!(log.trim().replace('\\', "/"), "DEBUG load{path=deep/c.txt}: close");
}

#[test]
fn a_handle_outlives_its_assets() {
    let (tasks, _release) = held_pool();
    let assets = Assets::new(Files::embedded(TEXTS), &tasks);
    let [ready, unread] = ["a.txt", "b.txt"].map(|path| assets.load::<String>(path));
    ready.wait().unwrap();
    drop(assets);
    assert_eq!(*ready.get(), "one");
    assert!(unread.wait().unwrap_err().to_string().contains("dropped"));
}

#[test]
fn under_cargo_the_folder_is_the_packages() {
    let expected = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("no-such-folder");
    assert_eq!(Assets::find_folder("no-such-folder").root(), Some(&*expected));
}
