use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use patchlight::Launch;
use patchlight::prelude::*;

use crate::samples::desktop::run;
use crate::samples::process::{eventually, require};
use crate::watched::{Diary, app, play_built};

/// A line, an area and a password, from the top down.
#[derive(Clone, Default)]
struct Fields(Arc<Mutex<[String; 3]>>);

impl Layer<Diary> for Fields {
    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        let [line, area, secret] = &mut *self.0.lock().expect("no panic holds it");
        cx.ui.add(TextField::new("Line", line).hide_label());
        cx.ui.add(TextField::new("Area", area).hide_label().multiline(1));
        cx.ui.add(TextField::new("Secret", secret).hide_label().password());
        Ok(())
    }
}

impl Fields {
    #[track_caller]
    fn await_texts(&self, wanted: [&str; 3]) {
        eventually(&format!("the fields hold {wanted:?}"), || {
            let seen = self.0.lock().expect("no panic holds it").clone();
            require(seen == wanted, seen)
        });
    }
}

/// Another program offers these bytes as text, for as long as it runs.
fn own_clipboard(bytes: &[u8]) -> Child {
    let owner =
        Command::new("xsel").args(["--clipboard", "--input", "--nodetach"]).stdin(Stdio::piped()).spawn();
    let mut owner = owner.expect("xsel starts");
    owner.stdin.take().map(|mut input| input.write_all(bytes));
    owner
}

pub fn fields_take_real_keys_and_share_the_clipboard() -> Result<()> {
    let fields = Fields::default();
    let build = |watcher| app(watcher).layer("fields", fields.clone());
    let diary = play_built(&Launch::new(), build, |hand| {
        hand.await_next_frames();
        hand.xdotool("mousemove --window WINDOW 60 18 click 1");
        hand.await_next_frames();
        hand.xdotool("key shift+n e w space w o r x BackSpace d");
        fields.await_texts(["New word", "", ""]);

        hand.xdotool("key ctrl+shift+Left ctrl+x");
        fields.await_texts(["New ", "", ""]);
        assert_eq!(run("xsel", "--clipboard --output"), Ok("word".into()));
        hand.xdotool("key ctrl+z Tab ctrl+v Return w");
        fields.await_texts(["New word", "word\nw", ""]);

        let mut owner = own_clipboard("grüße\n日本\n".as_bytes());
        hand.await_state(|cx| cx.window.clipboard().starts_with("grüße"), true);
        hand.xdotool("key Tab ctrl+v 1 ctrl+a ctrl+c End 2");
        fields.await_texts(["New word", "word\nw", "grüße 日本12"]);
        assert_eq!(
            run("xsel", "--clipboard --output"),
            Ok("grüße\n日本\n".into()),
            "a password is not copied"
        );
        owner.kill().and_then(|()| owner.wait()).expect("xsel ends");

        let mut owner = own_clipboard(b"caf\xe9");
        hand.await_state(|cx| cx.window.clipboard().starts_with("caf"), true);
        hand.xdotool("key ctrl+a ctrl+v");
        fields.await_texts(["New word", "word\nw", "caf\u{fffd}"]);
        owner.kill().and_then(|()| owner.wait()).expect("xsel ends");
    })?;
    assert!(!diary.iter().any(|entry| entry.contains("forward")), "W reached the game: {diary:?}");
    Ok(())
}
