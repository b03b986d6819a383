//! A game in a real window, and a thread that plays it and watches what its ticks see.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use patchlight::Launch;
use patchlight::prelude::*;

use crate::samples::desktop::run;
use crate::samples::process::{eventually, require};

/// All that the ticks have seen, in order.
pub type Diary = Vec<String>;

type Errand = Box<dyn FnOnce(&mut Context<Diary>) -> Result<()> + Send>;

pub struct Watcher {
    errands: Option<Receiver<Errand>>,
    unread: Arc<Mutex<Diary>>,
    refuses_to_quit: bool,
}

impl Watcher {
    pub fn alone() -> Self {
        Self { errands: None, unread: Arc::default(), refuses_to_quit: true }
    }
}

impl Layer<Diary> for Watcher {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        cx.canvas.set_clear(Color::WHITE);
        let bindings =
            [("forward", "W"), ("undo", "Ctrl+Key:z"), ("alt_e", "Alt+E"), ("click", "MouseRight")];
        Ok(bindings.into_iter().try_for_each(|(action, chord)| cx.input.bind(action, chord))?)
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        let mut seen: Diary =
            cx.input.edges().map(|edge| format!("{} {:?}", edge.name(), edge.kind())).collect();
        seen.extend(cx.input.notices().iter().map(|notice| format!("{notice:?}")));
        seen.extend(cx.input.text().iter().map(|event| match event {
            TextEvent::Insert(text) => format!("typed {text}"),
            TextEvent::Key(key) => format!("key {}", key.button()),
            other => format!("{other:?}"),
        }));
        for (name, vector) in [("wheel", cx.input.wheel()), ("motion", cx.input.motion())] {
            seen.extend((vector != Vec2::ZERO).then(|| format!("{name} {vector}")));
        }
        let stamp =
            |entry| format!("{} {entry} {:?} {}", cx.time.ticks(), cx.input.pointer(), cx.window.size());
        cx.game.extend(seen.iter().map(stamp));
        self.unread.lock().expect("no panic holds it").extend(seen);
        self.errands.iter().flat_map(Receiver::try_iter).try_for_each(|errand| errand(cx))
    }

    fn may_quit(&mut self, _: &mut Context<Diary>) -> Result<bool> {
        self.unread.lock().expect("no panic holds it").push("asked to quit".into());
        Ok(!std::mem::take(&mut self.refuses_to_quit))
    }
}

/// Dropping it ends the game, also when a check has failed.
pub struct Hand {
    errands: Sender<Errand>,
    unread: Arc<Mutex<Diary>>,
    pub window: String,
}

impl Hand {
    /// Runs something in the next tick, and gives its result.
    pub fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut Context<Diary>) -> T + Send + 'static,
    ) -> T {
        let (answer, answered) = mpsc::channel();
        self.errands.send(Box::new(move |cx| Ok(_ = answer.send(errand(cx))))).expect("the game runs");
        answered.recv().expect("the game runs")
    }

    #[track_caller]
    pub fn await_state<T: PartialEq + std::fmt::Debug + Send + 'static>(
        &self,
        read: fn(&mut Context<Diary>) -> T,
        wanted: T,
    ) {
        eventually(&format!("it is {wanted:?}"), || {
            let seen = self.ask(read);
            require(seen == wanted, seen)
        });
    }

    /// Waits for an entry, and gives all that are new up to it, but for the mouse's motion.
    #[track_caller]
    pub fn read_up_to(&self, last: &str) -> String {
        eventually(&format!("it sees `{last}`"), || {
            let mut unread = self.unread.lock().expect("no panic holds it");
            let end = unread.iter().position(|entry| entry == last).ok_or(format!("saw {unread:?}"))?;
            let entries = unread.drain(..=end).filter(|entry| entry == last || !entry.starts_with("motion"));
            Ok(Vec::from_iter(entries).join(", "))
        })
    }

    /// `WINDOW` stands for the window's id.
    pub fn xdotool(&self, script: &str) -> String {
        let output = run("xdotool", &script.replace("WINDOW", &self.window)).expect("xdotool works");
        String::from_utf8_lossy(&output).trim().into()
    }

    /// What a tick asks of the window is passed on after its frame.
    pub fn await_next_frames(&self) {
        let start = self.ask(|cx| cx.time.real_elapsed());
        let limit = self.ask(|cx| cx.config.timing.catch_up);
        while self.ask(|cx| cx.time.real_elapsed()) <= start + limit {}
    }
}

impl Drop for Hand {
    fn drop(&mut self) {
        self.errands
            .send(Box::new(|cx| {
                let _: () = cx.scenes.quit();
                Ok(())
            }))
            .ok();
    }
}

pub fn app(watcher: Watcher) -> App<Diary> {
    App::new("Watched", Diary::new()).size(160, 120).without_config_file().layer("watcher", watcher)
}

pub fn play(script: impl FnOnce(Hand) + Send) -> Result<()> {
    play_with(&Launch::new(), script).map(drop)
}

pub fn play_with(launch: &Launch, script: impl FnOnce(Hand) + Send) -> Result<Diary> {
    play_built(launch, app, script)
}

/// `build` makes the game around the watcher.
pub fn play_built(
    launch: &Launch,
    build: impl FnOnce(Watcher) -> App<Diary>,
    script: impl FnOnce(Hand) + Send,
) -> Result<Diary> {
    let (errands, received) = mpsc::channel();
    let watcher = Watcher { errands: Some(received), ..Watcher::alone() };
    let mut hand = Hand { errands, unread: watcher.unread.clone(), window: String::new() };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            hand.ask(|_| ());
            if cfg!(target_os = "linux") {
                hand.window = hand.xdotool("search --sync --onlyvisible --name ^Watched$");
                hand.xdotool("windowfocus --sync WINDOW");
            }
            hand.await_state(|cx| cx.window.is_focused(), true);
            hand.unread.lock().expect("no panic holds it").clear();
            script(hand);
        });
        build(watcher).run_with(launch)
    })
}
