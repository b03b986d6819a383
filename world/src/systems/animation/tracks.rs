use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::playing::Ready;
use super::{Ease, Repeat};
use crate::{Link, Result, Value};

/// An entity's tracks, by name: the component `tracks`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracks(pub(crate) BTreeMap<String, Track>);

impl std::ops::Deref for Tracks {
    type Target = BTreeMap<String, Track>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl std::ops::DerefMut for Tracks {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Takes one field of a registered component through keyframes. Numbers, and vectors, colours and tables of them, are
/// eased, and anything else jumps.
///
/// ```
/// # use patchlight_world::*;
/// let mut world = World::new(&Files::new());
/// let ghost = world.spawn((Sprite::default(),));
/// world.animate(ghost, Track::new("sprite.opacity").key(2.0, 0.0, Ease::Linear)?)?;
/// world.tick(0.5);
/// assert_eq!(world.field::<f32>(ghost, "sprite.opacity")?, 0.75);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Track {
    /// Its path, such as `transform.position.x`.
    pub field: String,
    /// Whose field it is, if not its own entity's. The track stops when that one is gone.
    pub target: Link,
    /// Unless one is at time 0, it starts from the value that the field has.
    pub keys: Vec<Keyframe>,
    /// What it does at its last key.
    pub repeat: Repeat,
    /// Adds its keys to the value that the field had at its start.
    pub relative: bool,
    /// Whether it runs. One that has ended starts again when this is set.
    pub playing: bool,
    /// Its seconds so far.
    pub time: f32,
    pub(super) start: Option<Box<Value>>,
    #[serde(skip)]
    pub(super) ready: Ready,
}

/// One keyframe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Keyframe {
    /// In seconds.
    pub time: f32,
    /// What the field is then.
    pub value: Value,
    /// How it gets there from the key before.
    #[serde(default)]
    pub ease: Ease,
}

impl Default for Track {
    fn default() -> Self {
        Self::new("")
    }
}

impl Track {
    /// One that plays once.
    pub fn new(field: &str) -> Self {
        Self {
            field: field.into(),
            target: Link::NONE,
            keys: Vec::new(),
            repeat: Repeat::Once,
            relative: false,
            playing: true,
            time: 0.0,
            start: None,
            ready: Ready::default(),
        }
    }

    /// With one more key.
    pub fn key(mut self, time: f32, value: impl Serialize, ease: Ease) -> Result<Self> {
        self.keys.push(Keyframe { time, value: Value::new(value)?, ease });
        Ok(self)
    }

    /// With this end.
    #[must_use]
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// With keys that count from the field's first value.
    #[must_use]
    pub fn relative(self) -> Self {
        Self { relative: true, ..self }
    }
}
