//! What an event costs with 1,000 bindings, against 100. The added ones are on other buttons.

use std::hint::black_box;
use std::time::Duration;

use fastrand::Rng;
use patchlight_benchmarks::{race, report};
use patchlight_input::{Button, Chord, Devices, Event, Input, Result};

const EVENTS: u32 = 20_000;
const EVENTS_PER_FRAME: usize = 8;
const GAP: Duration = Duration::from_millis(20);

/// The keys that are played: the letters. The added bindings are on all the other keys but the modifiers.
const PLAYED: std::ops::Range<u16> = 0x04..0x1e;
const OTHERS: std::ops::Range<u16> = 0x1e..0x82;

fn main() -> Result<()> {
    let events = random_events();
    let [mut few, mut many] = [Game::new(100)?, Game::new(1_000)?];
    let edges = few.play(&events);
    assert!(edges > events.len() / 2 && edges == many.play(&events), "the two do not fire the same actions");

    let [few, many] =
        race(31, [&mut || _ = black_box(few.play(&events)), &mut || _ = black_box(many.play(&events))]);
    let [few_ns, many_ns] = [few, many].map(|time| time * 1e9 / f64::from(EVENTS));
    eprintln!("an event takes {few_ns:.0} ns with 100 bindings, and {many_ns:.0} ns with 1,000");
    report("growth_10x_bindings", many / few);
    Ok(())
}

struct Game {
    devices: Devices,
    input: Input,
}

impl Game {
    /// Keys, chords of two, sequences of three and holds, in equal shares.
    fn new(bindings: usize) -> Result<Self> {
        let mut rng = Rng::with_seed(1);
        let mut input = Input::new();
        for action in 0..bindings {
            let mut keys = keys(if action < 100 { PLAYED } else { OTHERS });
            rng.shuffle(&mut keys);
            let chord = match action % 4 {
                0 => keys[0].into(),
                1 => format!("{}+{}", keys[0], keys[1]).parse()?,
                2 => format!("{} {} {}", keys[0], keys[1], keys[2]).parse()?,
                _ => Chord::from(keys[0]).hold(GAP * 3),
            };
            input.bind(action, chord)?;
        }
        Ok(Self { devices: Devices::new(), input })
    }

    /// Returns how many edges there were.
    fn play(&mut self, events: &[Event]) -> usize {
        let mut edges = 0;
        for frame in events.chunks(EVENTS_PER_FRAME) {
            for event in frame {
                self.devices.route(&event.clone().at(self.devices.now() + GAP), [&mut self.input]);
            }
            self.devices.advance(self.devices.now(), [&mut self.input]);
            edges += self.input.edges().len();
            self.input.clear_all();
        }
        edges
    }
}

fn keys(usages: std::ops::Range<u16>) -> Vec<Button> {
    usages.filter_map(Button::from_usb_hid).collect()
}

/// Presses and releases, with up to three keys down at once.
fn random_events() -> Vec<Event> {
    let (mut rng, keys) = (Rng::with_seed(2), keys(PLAYED));
    let mut down: Vec<Button> = Vec::new();
    let event = |_| {
        if down.len() > rng.usize(..3) {
            return Event::up(Duration::ZERO, down.swap_remove(rng.usize(..down.len())));
        }
        down.push(keys[rng.usize(..keys.len())]);
        Event::down(Duration::ZERO, down[down.len() - 1])
    };
    (0..EVENTS).map(event).collect()
}
