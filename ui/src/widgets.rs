//! The widgets. Each is made of the same public parts that yours can use.
//!
//! Most are a method of [`Ui`]. Those with options are also a type here, for [`Ui::add`].

mod boxes;
mod button;
mod checkbox;
mod dropdown;
mod knob;
mod label;
mod list;
mod modal;
mod number;
mod plot;
mod progress;
mod rebind;
mod slider;
mod tabs;
mod tooltip;

pub use self::knob::Knob;
pub use self::number::Number;
pub use self::plot::Plot;
pub use self::slider::Slider;
use crate::{Element, Ui};

/// Something that declares itself in a UI. A plain function does as well, where there are no options.
///
/// ```
/// # use patchlight_ui::*;
/// struct Switch<'a>(&'a str, &'a mut bool);
///
/// impl Widget for Switch<'_> {
///     fn show(self, ui: &mut Ui) -> Element<'_> {
///         let (Self(label, on), theme) = (self, *ui.theme());
///         let mut switch = ui.element(Role::Checkbox, label).interactive().size(44.0, 24.0).rounded(12.0);
///         let is_flipped = switch.clicked();
///         *on ^= is_flipped;
///         let share = switch.animate("on", f32::from(*on));
///         switch.checked(*on).mark_changed(is_flipped).fill(theme.sunken.mix(theme.accent, share)).padding(3.0).show(|ui| {
///             ui.group().anchor([share, 0.5]).size(18.0, 18.0).rounded(9.0).fill(theme.text);
///         })
///     }
/// }
/// ```
pub trait Widget {
    /// Declares it, and returns its outermost element.
    fn show(self, ui: &mut Ui) -> Element<'_>;
}
