//! Game UI, declared every frame and drawn into a named target.
//!
//! Widgets are function calls on a [`Ui`]. Each returns an [`Element`], which can be styled, filled and asked what
//! happened to it. Layout and shaped text are kept from frame to frame, and a UI that is the same again costs no drawing.
//!
//! ```
//! use patchlight_render::{Frame, Renderer};
//! use patchlight_ui::{Anchor, Role, Ui};
//!
//! let (mut ui, mut frame, mut volume) = (Ui::new(), Frame::new(), 0.8);
//!
//! // Once a frame. In a game, the app does all but the declaring.
//! ui.begin([640.0, 360.0], 1.0, 1.0 / 60.0);
//! ui.panel().anchor(Anchor::CENTER).show(|ui| {
//!     ui.heading("Paused");
//!     ui.slider("Volume", &mut volume, 0.0..=1.0);
//!     if ui.button("Resume").clicked() {
//!         println!("back to the game");
//!     }
//! });
//! ui.finish()?;
//! ui.draw(&mut frame, "menu")?;
//!
//! frame.output("menu");
//! Renderer::headless(640, 360)?.draw(&mut frame, 0.0)?;
//! assert_eq!(ui.find(Role::Slider, "Volume")?.value(), "80%");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | lay out, paint and query | [`Element`] |
//! | set a widget's options | [`Ui::add`], and [`widgets`] |
//! | write a widget | [`Widget`], [`Ui::element`], [`WidgetEvent`], [`Painter`] |
//! | change the look | [`Theme`] |
//! | put it on a screen in the world | [`Ui::set_fixed_size`], [`Ui::map_pointer`] |
//! | test it | [`Ui::find`], [`Ui::click`] |

mod clipboard;
mod command;
mod editor;
mod element;
mod error;
mod event;
mod hand;
mod layout;
mod paint;
mod painter;
mod rect;
mod role;
mod sizing;
mod theme;
mod tree;
mod ui;
pub mod widgets;

pub use clipboard::Clipboard;
pub use command::{DrawCommand, Fill};
pub use element::{Element, State};
pub use error::{Error, Result};
pub use event::WidgetEvent;
pub use painter::Painter;
pub use rect::Rect;
pub use role::Role;
pub use sizing::{Along, Anchor, Place, Side, Sides, Size};
pub use theme::Theme;
pub use ui::{Ui, WidgetInfo};
pub use widgets::Widget;
pub use {patchlight_input as input, patchlight_render as render};
