//! What most games need: `use patchlight::prelude::*;`

pub use std::time::Duration;

#[cfg(feature = "audio")]
pub use crate::audio::{
    Audio, Beats, Bus, Db, Note, Param, Patch, Playback, Poly, Semitones, Signal, Sound, Voice, Voicing, When,
};
pub use crate::files::Files;
pub use crate::input::{
    Axis, Button, Chord, Consume, EdgeKind, Input, Notice, Player, Rumble, TextEvent, Trace,
};
pub use crate::logs::{debug, error, info, warn};
pub use crate::render::glam::{Vec2, Vec3, vec2, vec3};
pub use crate::render::{
    Align, Blend, Bloom, Blur, Camera2d, Canvas, Color, Composite, Frame, Handle, Image, RichText, Shader,
    SpanStyle, Subframe, TextStyle, Texture,
};
#[cfg(feature = "ui")]
pub use crate::ui::widgets::{Knob, Plot, Slider, TextField};
#[cfg(feature = "ui")]
pub use crate::ui::{Along, Anchor, Element, Place, Role, Side, Size, Theme, Ui, Widget, WidgetEvent};
pub use crate::{
    App, Asset, Assets, Context, Cursor, Error, Headless, Job, Layer, LayerState, NamedEvent, Result, Scene,
    Subscription, Task, Tasks, Transition,
};
