//! Random keys, against an editor that segments its whole text at every step and undoes by whole copies.

use unicode_segmentation::UnicodeSegmentation;

use super::*;

const LIMIT: usize = 14;
/// Narrow enough never to wrap. Some join their neighbours into one grapheme.
const PIECES: [&str; 10] = ["i", "l", "j", " ", " ", "é", "\u{301}", "🇯", "\u{200d}", "\n"];
const KEYS: [&str; 17] = [
    "Left",
    "Right",
    "Shift+Left",
    "Shift+Right",
    "Home",
    "Shift+End",
    "Ctrl+Home",
    "Ctrl+Shift+End",
    "Ctrl+A",
    "Backspace",
    "Delete",
    "Ctrl+C",
    "Ctrl+X",
    "Ctrl+V",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
];

#[derive(Clone, Default)]
struct State {
    text: String,
    anchor: usize,
    caret: usize,
}

#[derive(Default)]
struct Model {
    now: State,
    clipboard: String,
    /// The states before and after each step.
    done: Vec<[State; 2]>,
    undone: Vec<[State; 2]>,
    /// What the last step typed, or nothing if it deleted one grapheme, while the next may join it.
    run: Option<String>,
}

impl Model {
    fn boundaries(&self) -> Vec<usize> {
        self.now.text.grapheme_indices(true).map(|it| it.0).chain([self.now.text.len()]).collect()
    }

    fn replace(&mut self, range: std::ops::Range<usize>, new: &str, run: Option<&str>) {
        let (before, end) = (self.now.clone(), range.start + new.len());
        self.now.text.replace_range(range, new);
        let mut boundaries = self.boundaries().into_iter();
        let caret =
            if new.is_empty() { boundaries.rfind(|&at| at <= end) } else { boundaries.find(|&at| at >= end) };
        [self.now.anchor, self.now.caret] = [caret.expect("both ends are boundaries"); 2];
        let joins = self.run.as_deref().zip(run).is_some_and(|(last, next)| {
            last.is_empty() == next.is_empty() && (!last.trim().is_empty() || next.trim().is_empty())
        });
        let before = self.done.pop_if(|_| joins).map_or(before, |[before, _]| before);
        self.done.push([before, self.now.clone()]);
        (self.undone, self.run) = (Vec::new(), run.filter(|_| self.now.caret == end).map(Into::into));
    }

    fn selection(&self) -> std::ops::Range<usize> {
        self.now.anchor.min(self.now.caret)..self.now.anchor.max(self.now.caret)
    }

    fn insert(&mut self, text: &str, is_typed: bool) {
        let kept = self.now.text.chars().count() - self.now.text[self.selection()].chars().count();
        let mut graphemes: Vec<_> = text.graphemes(true).collect();
        while kept + graphemes.concat().chars().count() > LIMIT {
            graphemes.pop();
        }
        if !graphemes.is_empty() {
            self.replace(self.selection(), &graphemes.concat(), is_typed.then_some(text));
        }
    }

    fn key(&mut self, key: &str) {
        let (State { text, caret, .. }, selection) = (self.now.clone(), self.selection());
        let before = self.boundaries().into_iter().rfind(|&at| at < caret).unwrap_or(caret);
        let after = self.boundaries().into_iter().find(|&at| at > caret).unwrap_or(caret);
        if matches!(key, "Ctrl+C" | "Ctrl+X") && !selection.is_empty() {
            self.clipboard = text[selection.clone()].into();
        }
        let goal = match key {
            "Left" if !selection.is_empty() => selection.start,
            "Right" if !selection.is_empty() => selection.end,
            "Left" | "Shift+Left" => before,
            "Right" | "Shift+Right" => after,
            "Home" => text[..caret].rfind('\n').map_or(0, |at| at + 1),
            "Shift+End" => text[caret..].find('\n').map_or(text.len(), |at| caret + at),
            "Ctrl+Home" => 0,
            "Ctrl+Shift+End" | "Ctrl+A" => text.len(),
            "Backspace" | "Delete" | "Ctrl+X" if !selection.is_empty() => {
                return self.replace(selection, "", None);
            }
            "Backspace" if before < caret => return self.replace(before..caret, "", Some("")),
            "Delete" if after > caret => return self.replace(caret..after, "", Some("")),
            "Ctrl+V" => return self.insert(&self.clipboard.clone(), false),
            "Ctrl+Z" | "Ctrl+Y" => {
                let (mut from, mut to, side) =
                    (&mut self.done, &mut self.undone, usize::from(key == "Ctrl+Y"));
                if side == 1 {
                    (from, to) = (to, from);
                }
                if let Some(step) = from.pop() {
                    (self.now, self.run) = (to.push_mut(step)[side].clone(), None);
                }
                return;
            }
            _ => return,
        };
        let anchor = if key.contains("Shift") { self.now.anchor } else { goal };
        (self.now.anchor, self.now.caret, self.run) = (if key == "Ctrl+A" { 0 } else { anchor }, goal, None);
    }
}

#[test]
fn any_keys_edit_as_the_model_does_however_they_fall_into_frames() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut form, mut model) =
            (Form::new("", |field| field.multiline(3).max_chars(LIMIT)), Model::default());
        for step in 0..120 {
            if random.u8(..5) < 2 {
                let piece = PIECES[random.usize(..PIECES.len())];
                form.send(|now| Event::text(now, piece));
                model.insert(piece, true);
            } else {
                let key = KEYS[random.usize(..KEYS.len())];
                form.strike(key);
                model.key(key);
            }
            if random.bool() {
                let got = (form.frame().text.clone(), form.ui.clipboard_mut().text());
                assert_eq!(
                    got,
                    (model.now.text.clone(), model.clipboard.clone()),
                    "seed {seed}, step {step}"
                );
            }
        }
    }
}

#[test]
fn no_mix_of_input_and_changes_from_outside_panics_or_breaks_the_limit() {
    let pieces =
        ["a", "ב", "ع ", "\r\n", "\u{2028}", "\u{301}", "👩‍🚀", "🇯", "\u{202e}", "\0", "12", "\u{600}"];
    let keys = "Up Down PageUp Shift+PageDown Ctrl+Left Alt+Shift+Right Ctrl+Backspace Super+Delete End Enter MouseLeft";
    let keys: Vec<_> = keys.split(' ').chain(KEYS).collect();
    let kinds: [Options; 3] =
        [|it| it.max_chars(30), |it| it.multiline(2).max_chars(30), |it| it.password().max_chars(30)];
    for seed in 0..150 {
        let (mut random, mut form) =
            (fastrand::Rng::with_seed(seed), Form::new("", kinds[seed as usize % 3]));
        for _ in 0..200 {
            let text: String = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            match random.u8(..12) {
                0 => form.text = text,
                1 => _ = form.send(|now| Event::compose(now, text, random.usize(..9)..random.usize(..9))),
                2..=4 => _ = form.send(|now| Event::text(now, text)),
                5 => {
                    _ = form.send(|now| Event::pointer(now, vec2(190.0 * random.f32(), 30.0 * random.f32())))
                }
                _ => _ = form.strike(keys[random.usize(..keys.len())]),
            }
            assert!(random.bool() || form.frame().text.chars().count() <= 30, "seed {seed}");
        }
    }
}
