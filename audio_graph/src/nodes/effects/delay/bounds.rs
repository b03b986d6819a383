use patchlight_files::Result;

use crate::replica::portable;
use crate::{Error, Feed, Key, KeyKind, NodeKeys, Patch};

/// The longest delay, in seconds.
const LIMIT: f32 = 60.0;

/// A fixed time gets the two of these that it lies between, so that a nearby time makes the same node and keeps
/// what is in the line. They are clear of the round numbers that people type.
const STEPS: [f32; 10] = [0.0, 0.000_27, 0.0011, 0.0043, 0.017, 0.068, 1.13, 4.3, 17.0, LIMIT];

/// The seconds between which a delay's time is held.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: f32,
    pub max: f32,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: 0.0, max: 2.0 }
    }
}

impl Bounds {
    pub fn new(min: f32, max: f32) -> Self {
        let [min, max] = [min, max].map(|time| if time > 0.0 { time.min(LIMIT) } else { 0.0 });
        Self { min, max: max.max(min) }
    }

    fn around(time: f32) -> Self {
        let above = STEPS.partition_point(|&step| step < time).clamp(1, STEPS.len() - 1);
        Self { min: STEPS[above - 1], max: STEPS[above] }
    }

    /// A number that is out of range is the patch's mistake.
    pub fn for_feed(time: Feed, patch: &Patch) -> Self {
        let Some(time) = time.as_number() else { return Self::default() };
        if !(0.0..=LIMIT).contains(&time) {
            let message = format!("a delay's time is from 0 to {LIMIT} seconds, not {time}");
            patch.attempt::<()>(|_| Err(Error::Invalid(message)));
        }
        Self::around(time)
    }

    pub fn max_key() -> Key {
        let help = "the longest `time`, up to 2 s in a voice; a longer one is held here and reported";
        let key = Key::new("max_time", KeyKind::Number(0.0..=LIMIT), help);
        key.unit("s").otherwise("enough for a plain number, or else 2")
    }

    pub fn min_key() -> Key {
        let key =
            Key::new("min_time", KeyKind::Number(0.0..=LIMIT), "the shortest `time`, and a cycle's step");
        key.unit("s").otherwise("near a plain number, or else 0")
    }

    /// Reads `max_time`, and `min_time` if the node has that key.
    pub fn from_file(settings: &mut NodeKeys<'_>, has_min: bool) -> Result<Self> {
        let fixed = match settings.get("time") {
            Some(time) if !time.is_number() => None,
            _ => Some(settings.number("time", 0.0..=LIMIT, super::TIME.default().unwrap_or(0.0))?),
        };
        let usual = fixed.map_or_else(Self::default, Self::around);
        let max = settings.number("max_time", fixed.unwrap_or(0.0)..=LIMIT, usual.max)?;
        let min =
            if has_min { settings.number("min_time", 0.0..=fixed.unwrap_or(max), usual.min)? } else { 0.0 };
        Ok(Self::new(min, max))
    }

    pub fn bits(self) -> [u32; 2] {
        [self.min, self.max].map(f32::to_bits)
    }
}

portable!(Bounds { min, max });
