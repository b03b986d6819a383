use std::collections::BTreeSet;

use super::*;

impl Form {
    fn key(&self) -> Rect {
        self.ui.focused().expect("the keyboard holds the focus").rect()
    }

    /// Steers to each key as a player would, and presses it.
    fn peck(&mut self, labels: &str) -> &mut Self {
        for label in labels.split('|') {
            let goal = self.ui.find(Role::Button, label).expect("there is such a key").rect();
            for step in 0.. {
                assert!(step < 20, "`{label}` is out of reach");
                let way = goal.center() - self.key().center();
                self.keys(match (way.y.abs() > 1.0, way.x.abs() > 1.0) {
                    (true, _) => ["PadUp", "PadDown"][usize::from(way.y > 0.0)],
                    (_, true) => ["PadLeft", "PadRight"][usize::from(way.x > 0.0)],
                    _ => break,
                });
            }
            self.keys("PadSouth").frame();
        }
        self
    }

    fn is_open(&self) -> bool {
        self.ui.find(Role::Dialog, "Name").is_ok()
    }
}

#[test]
fn a_pad_alone_writes_corrects_and_submits() {
    let mut form = Form::line("");
    form.keys("PadSouth").peck("Shift|H|i|x|Backspace|Space|7|Signs|!|Accents|é|Left|Left|Letters|z");
    assert_eq!((&*form.text, form.submissions), ("Hi 7z!é", 0));
    form.peck("Done");
    assert_eq!((form.is_open(), form.submissions), (false, 1));
    assert_eq!(form.ui.focused().unwrap().role(), Role::TextField);
    assert_eq!(form.keys("PadDown").ui.focused().unwrap().label(), "Next");
}

#[test]
fn going_back_keeps_the_text_and_submits_nothing() {
    let mut form = Form::area("a");
    form.keys("PadSouth").peck("New line|b").keys("PadEast").frame();
    assert_eq!((form.is_open(), &*form.text, form.submissions), (false, "a\nb", 0));
}

#[test]
fn only_a_pad_opens_the_keyboard() {
    let mut form = Form::line("");
    form.ui.click(Role::TextField, "Name").unwrap();
    assert!(!form.keys("Enter Space").is_open() && form.keys("PadSouth").is_open());
}

#[test]
fn the_keyboard_has_all_of_ascii() {
    let (mut form, mut labels) = (Form::line(""), BTreeSet::new());
    form.keys("PadSouth");
    for turn in ["Shift", "Signs", "Accents"] {
        labels.extend(form.ui.widgets().map(|widget| widget.label().to_owned()));
        form.peck(turn);
    }
    assert_eq!(('!'..='~').find(|character| !labels.contains(&character.to_string())), None);
}

#[test]
fn the_keyboard_keeps_to_the_rules_of_its_field() {
    let mut form = Form::new("xyzzy", |field| field.password().max_chars(6));
    assert_eq!(form.keys("PadSouth").peck("q|w").text, "xyzzyq");
    assert!(form.ui.widgets().all(|widget| !format!("{}{}", widget.label(), widget.value()).contains("xy")));
}
