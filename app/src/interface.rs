//! A layer's UI, in the course of the loop.

use std::collections::HashSet;

use crate::input::{Event, Input};
use crate::render::{Canvas, Fonts, Frame};
use crate::ui::Ui;
use crate::{Error, Result, Window};

/// The name by which a layer's passes read its UI.
const TARGET: &str = "ui";

/// A list of many twins has no need to fill the log.
const WARNING_LIMIT: usize = 32;

pub(crate) struct LayerUi {
    pub ui: Ui,
    is_open: bool,
    /// A UI costs no pass and no routing until a widget is declared in it.
    is_used: bool,
    logged: HashSet<String>,
}

impl LayerUi {
    pub fn new(frame: &mut Frame, fonts: &Fonts, window: &Window) -> Self {
        frame.add(Canvas::new(TARGET));
        let mut ui = Ui::with_fonts(fonts);
        ui.set_clipboard(window.shared_clipboard());
        Self { ui, is_open: false, is_used: false, logged: HashSet::new() }
    }

    pub fn input(&mut self) -> Option<&mut Input> {
        self.is_used.then(|| self.ui.input_mut())
    }

    pub fn anticipate(&mut self, event: &Event) {
        if self.is_used {
            self.ui.anticipate(event);
        }
    }

    pub fn react(&mut self) {
        if self.is_used {
            self.ui.react();
        }
    }

    /// Lets widgets be declared, from now to the end of the frame.
    pub fn open(&mut self, window: &Window, delta: f32) {
        if !std::mem::replace(&mut self.is_open, true) {
            self.ui.begin(window.size(), window.scale_factor(), delta);
        }
    }

    /// A paused layer has no update to declare its widgets in, and keeps those that it had.
    pub fn finish(&mut self, layer: &str, is_paused: bool, frame: &mut Frame) -> Result<()> {
        if std::mem::take(&mut self.is_open) {
            let outcome = if is_paused { self.ui.hold() } else { self.ui.finish() };
            outcome.map_err(|error| Error::Invalid(format!("in the layer `{layer}`: {error}")))?;
        }
        for warning in self.ui.warnings() {
            if self.logged.len() < WARNING_LIMIT && self.logged.insert(warning.clone()) {
                crate::logs::warn!("in the layer `{layer}`: {warning}");
            }
        }
        self.is_used |= self.ui.widgets().next().is_some();
        if self.is_used {
            self.ui.draw(frame, TARGET)?;
            frame.overlay(TARGET);
        }
        Ok(())
    }

    /// Makes it the last of the frame's overlays again.
    pub fn raise(&self, frame: &mut Frame) {
        frame.remove_overlay(TARGET);
    }
}
