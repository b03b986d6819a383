use patchlight_render::{Align, Color};

use crate::{Along, Element, Role, Size, Ui};

const PADDING: f32 = 4.0;
/// Rows beyond each edge, for the focus to go to.
const SPARE_ROWS: usize = 2;

impl Ui {
    /// A list of `count` rows of one height, which declares only those that can be in sight. Give it a height.
    ///
    /// `row` declares what is in one of them, from left to right. Tab passes the whole list as one stop.
    pub fn list(
        &mut self,
        label: &str,
        count: usize,
        row_height: f32,
        row: impl FnMut(&mut Self, usize),
    ) -> Element<'_> {
        self.list_at(label, count, row_height, None, row)
    }

    /// The same, scrolled to have a row at its top if one is given.
    pub fn list_at(
        &mut self,
        label: &str,
        count: usize,
        row_height: f32,
        top: Option<usize>,
        mut row: impl FnMut(&mut Self, usize),
    ) -> Element<'_> {
        let (theme, row_height) = (*self.theme(), if row_height >= 1.0 { row_height.min(1e6) } else { 1.0 });
        // Its own height is known only after layout, and cannot be more than the screen's.
        let (pitch, screen) = (f64::from(row_height), f64::from(self.size().y));
        let list =
            self.element(Role::List, label).scrolls(Along::Y).padding([PADDING, PADDING, 14.0, PADDING]);
        let list = top.into_iter().fold(list, |list, top| list.scroll_to([0.0, top as f64 * pitch]));
        let (length, scroll) = (count as f64 * pitch, list.scroll_offset().y);
        let first = ((scroll.min(length - screen) / pitch) as usize).saturating_sub(SPARE_ROWS);
        let end = first.saturating_add((screen / pitch) as usize + 2 * SPARE_ROWS + 2).min(count);
        let list = list.excerpt(first as f64 * pitch, length).rounded(theme.radius).fill(theme.sunken);
        list.show(|ui| {
            for index in first..end {
                ui.key(index).row().height(row_height).show(|ui| row(ui, index));
            }
        })
    }

    /// A line of a list or a menu that can be chosen. It fills its row.
    pub fn option(&mut self, label: impl AsRef<str>, is_chosen: bool) -> Element<'_> {
        let (theme, clear) = (*self.theme(), Color::TRANSPARENT);
        let [rest, hovered] = if is_chosen { [theme.accent; 2] } else { [clear, theme.hovered] };
        let option = self.element(Role::Option, label.as_ref()).buttoned(label.as_ref()).checked(is_chosen);
        let option =
            option.text_align(Align::Start).color(if is_chosen { theme.on_accent } else { theme.text });
        let option =
            option.width(Size::GROW).min_height((0.85 * theme.control_height).round()).padding([8.0, 0.0]);
        option.rounded(0.6 * theme.radius).border(0.0, clear).lit(rest, hovered)
    }
}
