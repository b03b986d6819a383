use std::collections::{BTreeMap, BTreeSet, VecDeque};

use patchlight::input::{Event, PadId};

use super::*;

const MOVES: [Button; 4] = [Button::PAD_DOWN, Button::PAD_RIGHT, Button::PAD_UP, Button::PAD_LEFT];

/// A player who has only a gamepad.
struct Player(Headless<()>);

impl Player {
    fn new() -> Result<Self> {
        let mut test = app().headless()?;
        // So low that every page scrolls.
        test.resize(900, 400)?;
        test.set_scale_factor(0.25)?;
        test.send(Event::pad_connected(test.now(), PadId(0), "Pad"));
        test.step(1).map(|()| Self(test))
    }

    fn push(&mut self, button: Button) -> Result<()> {
        self.0.send(Event::pad_down(self.0.now(), PadId(0), button));
        self.0.send(Event::pad_up(self.0.now(), PadId(0), button));
        self.0.step(1)
    }

    fn focused(&mut self) -> Result<String> {
        let widget = self.0.ui("gallery")?.focused().expect("something has the focus");
        assert!(!widget.visible().is_empty(), "{widget:?} is out of sight");
        Ok(format!("{widget:?}"))
    }

    /// Goes there by the shoulder button, and presses these.
    fn work(&mut self, role: Role, label: &str, buttons: &str) -> Result<()> {
        for step in 0.. {
            assert!(step < 60, "the {role:?} `{label}` is out of reach");
            if self.focused()? == format!("{role:?} {label:?}") {
                break;
            }
            self.push(Button::PAD_RIGHT_SHOULDER)?;
        }
        for name in buttons.split(' ') {
            self.push(format!("Pad{name}").parse()?)?;
            self.0.step(1)?;
        }
        Ok(())
    }

    fn value_after(&mut self, role: Role, label: &str, buttons: &str) -> Result<String> {
        self.work(role, label, buttons)?;
        Ok(self.0.widget(role, label)?.value().into())
    }

    /// All that the d-pad alone comes to. It tries each direction from each widget, and finds its way by those it knows.
    fn explore(&mut self) -> Result<BTreeSet<String>> {
        let mut map: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let mut here = self.focused()?;
        for _ in 0..1000 {
            let tried = map.entry(here.clone()).or_default().len();
            let Some(way) = Some(tried).filter(|&tried| tried < 4).or_else(|| way_onward(&map, &here)) else {
                break;
            };
            // At the top of a page, up first scrolls to what is above the widget.
            for _ in 0..if MOVES[way] == Button::PAD_UP { 3 } else { 1 } {
                if self.focused()? == here {
                    self.push(MOVES[way])?;
                }
            }
            let there = self.focused()?;
            let known = map.entry(here).or_default();
            known.resize(known.len().max(way + 1), String::new());
            (known[way], here) = (there.clone(), there);
        }
        Ok(map.into_keys().collect())
    }
}

/// The first move on the shortest known way to a widget with a direction left to try.
fn way_onward(map: &BTreeMap<String, Vec<String>>, here: &str) -> Option<usize> {
    let mut queue = VecDeque::from_iter(map[here].iter().enumerate());
    let mut seen = BTreeSet::new();
    while let Some((first, place)) = queue.pop_front() {
        match map.get(place).filter(|ways| ways.len() == 4) {
            None => return Some(first),
            Some(ways) if seen.insert(place) => queue.extend(ways.iter().map(|next| (first, next))),
            Some(_) => {}
        }
    }
    None
}

#[test]
fn a_gamepad_alone_walks_the_whole_gallery_and_works_every_kind_of_widget() -> Result<()> {
    let mut player = Player::new()?;
    player.work(Role::Button, "Add a coin", "South")?;
    player.0.widget(Role::Label, "4 coins")?;
    player.work(Role::Button, "Spend all", "South Right South")?;
    player.0.widget(Role::Label, "0 coins")?;
    for (role, label, is_on) in [(Role::Checkbox, "Subtitles", false), (Role::Radio, "Brutal", true)] {
        player.work(role, label, "South")?;
        assert_eq!(player.0.widget(role, label)?.is_checked(), is_on);
    }
    assert_eq!(player.value_after(Role::Dropdown, "Language", "South Down Down South")?, "Français");
    assert_eq!(player.value_after(Role::Slider, "Field of view", "Left")?, "85°");
    assert_eq!(player.value_after(Role::Knob, "Drive", "South Up South")?, "+6.5 dB");
    assert_ne!(
        player.value_after(Role::Binding, "Dash", "South North")?,
        player.value_after(Role::Binding, "Dash", "South West")?
    );

    for page in PAGES {
        player.work(Role::Tab, page, "South")?;
        let stops = player.0.ui("gallery")?.widgets().filter(|widget| widget.is_focusable());
        // The list has no end within reach, and comes last.
        let stops =
            BTreeSet::from_iter(stops.filter(|own| own.role() != Role::Option).map(|own| format!("{own:?}")));
        if page != "Lists" {
            assert_eq!(Vec::from_iter(stops.difference(&player.explore()?)), [""; 0], "on the page {page}");
        }
        if page == "Text" {
            assert_eq!(player.value_after(Role::TextField, "Name", "South South Right South East")?, "qw");
        }
    }
    player.work(Role::Option, "Kakaka", &format!("{}South", "Down ".repeat(20)))?;
    let chosen = player.0.ui("gallery")?.focused().map(|row| row.label().to_owned()).unwrap_or_default();
    player.0.widget(Role::Heading, &chosen)?;
    player.work(Role::Option, &chosen, "Right")?;
    let top = player.0.widget(Role::Label, "Day 1")?.rect().min.y;
    player.work(Role::Group, "", "Down")?;
    assert!(player.0.widget(Role::Label, "Day 1")?.rect().min.y < top);
    Ok(())
}
