use crate::{Error, Result};

/// How much of a layer is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerState {
    /// All of it.
    #[default]
    Active,
    /// It is drawn, and hears of events. Its clock and its sound stand still, and it gets no input, ticks or updates.
    Paused,
    /// It is paused, and not drawn.
    Hidden,
}

/// A layer's state, speed and sound, as [`Layers`](crate::Layers) has them.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerSettings {
    name: String,
    state: LayerState,
    time_scale: f32,
    pauses_below: bool,
    pub(crate) is_paused: bool,
    #[cfg(feature = "audio")]
    pub(crate) volume: f32,
    #[cfg(feature = "audio")]
    pub(crate) bus: Option<String>,
}

impl LayerSettings {
    /// The most times as fast as real time that a layer runs.
    pub const TIME_SCALE_LIMIT: f32 = 16.0;

    pub(crate) fn new(name: String) -> Self {
        Self {
            name,
            state: LayerState::Active,
            time_scale: 1.0,
            pauses_below: false,
            is_paused: false,
            #[cfg(feature = "audio")]
            volume: 1.0,
            #[cfg(feature = "audio")]
            bus: None,
        }
    }

    /// The layer's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The state that it was last given.
    pub fn state(&self) -> LayerState {
        self.state
    }

    /// Whether it stands still now: by its own state, or for a layer or a scene above it.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Gives it a state.
    pub fn set_state(&mut self, state: LayerState) {
        self.state = state;
    }

    /// Makes it [`LayerState::Paused`].
    pub fn pause(&mut self) {
        self.set_state(LayerState::Paused);
    }

    /// Makes it [`LayerState::Hidden`].
    pub fn hide(&mut self) {
        self.set_state(LayerState::Hidden);
    }

    /// Makes it [`LayerState::Active`].
    pub fn resume(&mut self) {
        self.set_state(LayerState::Active);
    }

    /// Says whether all the layers below are paused for as long as this one is there and active. Their states stay.
    pub fn set_pauses_below(&mut self, pauses_below: bool) {
        self.pauses_below = pauses_below;
    }

    /// What [`LayerSettings::set_pauses_below`] said.
    pub fn pauses_below(&self) -> bool {
        self.pauses_below
    }

    /// Runs its clock this many times as fast: ticks come more or less often, and its sound changes speed and pitch.
    ///
    /// At 0 its ticks, shaders and sound stand still, and it still gets input and updates.
    pub fn set_time_scale(&mut self, scale: f32) -> Result<()> {
        if !(0.0..=Self::TIME_SCALE_LIMIT).contains(&scale) {
            let (name, limit) = (&self.name, Self::TIME_SCALE_LIMIT);
            return Err(Error::Invalid(format!(
                "the time scale of `{name}` is from 0 to {limit}, not {scale}"
            )));
        }
        self.time_scale = scale;
        Ok(())
    }

    /// It starts at 1.
    pub fn time_scale(&self) -> f32 {
        self.time_scale
    }
}

#[cfg(feature = "audio")]
impl LayerSettings {
    /// Multiplies all of its sound by this.
    pub fn set_volume(&mut self, gain: impl Into<crate::audio::Amount>) {
        self.volume = gain.into().get();
    }

    /// Sends its sound to a bus of the [mixer](crate::Context::mixer).
    pub fn set_bus(&mut self, bus: &str) {
        self.bus = Some(bus.into());
    }

    /// Sends it straight to the output again.
    pub fn unset_bus(&mut self) {
        self.bus = None;
    }

    /// It starts at 1.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// It starts with none.
    pub fn bus(&self) -> Option<&str> {
        self.bus.as_deref()
    }
}
