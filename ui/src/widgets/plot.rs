use std::ops::RangeInclusive;

use patchlight_render::glam::{Vec2, vec2};

use super::Widget;
use crate::{Along, Anchor, Element, Painter, Rect, Role, Theme, Ui, WidgetEvent};

/// More values are drawn as the least and the greatest of each of so many parts, so that no spike is lost.
const PARTS: usize = 256;
/// How many presses of a key cross the plot, at most.
const NUDGES: usize = 32;
const INSET: f32 = 8.0;

/// A line through numbers at even steps, with the last one written out. The pointer, or left and right, read any other.
#[derive(Clone, Debug)]
pub struct Plot<'a> {
    label: &'a str,
    values: &'a [f32],
    range: Option<RangeInclusive<f32>>,
}

/// How many values before the last the keys have gone.
#[derive(Default)]
struct Back(usize);

#[derive(PartialEq)]
struct Graph {
    /// In shares of the box.
    points: Vec<Vec2>,
    cursor: Option<Vec2>,
    theme: Theme,
}

impl Ui {
    /// A [`Plot`] with no options.
    pub fn plot(&mut self, label: &str, values: &[f32]) -> Element<'_> {
        self.add(Plot::new(label, values))
    }
}

impl<'a> Plot<'a> {
    /// Values that are not finite are left out.
    pub fn new(label: &'a str, values: &'a [f32]) -> Self {
        Self { label, values, range: None }
    }

    /// Fixes the values at its bottom and its top. Otherwise they are the least and the greatest.
    #[must_use]
    pub fn range(self, range: RangeInclusive<f32>) -> Self {
        Self { range: Some(range), ..self }
    }
}

impl Widget for Plot<'_> {
    fn show(self, ui: &mut Ui) -> Element<'_> {
        let (Self { label, values, range }, theme) = (self, *ui.theme());
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let fitted = || (finite().fold(f32::MAX, f32::min), finite().fold(f32::MIN, f32::max));
        let ((low, high), last) =
            (range.map_or_else(fitted, RangeInclusive::into_inner), values.len().saturating_sub(1));
        let point = |index: usize| {
            let height =
                Some((values[index] - low) / (high - low)).filter(|height| height.is_finite()).unwrap_or(0.5);
            values[index]
                .is_finite()
                .then(|| vec2(index as f32 / last.max(1) as f32, 1.0 - height.clamp(0.0, 1.0)))
        };

        let mut plot = ui.element(Role::Plot, label).interactive().takes_directions(Along::X);
        let turn =
            |event: &WidgetEvent| if let WidgetEvent::Nudge(way) = event { -way.x as isize } else { 0 };
        let nudges = plot.events().iter().map(turn).sum::<isize>() * values.len().div_ceil(NUDGES) as isize;
        let (shows_focus, inside) = (plot.shows_focus(), plot.rect().grown(-INSET));
        let pointed = plot
            .pointer()
            .map(|at| (((at.x - inside.min.x) / inside.size().x * last as f32).round() as usize).min(last));
        let Back(back) = plot.memory();
        *back = if shows_focus { back.saturating_add_signed(nudges).min(last) } else { 0 };
        let cursor = shows_focus.then_some(last - *back).or(pointed).filter(|_| !values.is_empty());

        let length = values.len().div_ceil(PARTS).max(1);
        let extremes = |start: usize| {
            let part = (start..values.len().min(start + length)).filter_map(point);
            let ends =
                [part.clone().min_by(|a, b| a.y.total_cmp(&b.y)), part.max_by(|a, b| a.y.total_cmp(&b.y))];
            if ends[0].zip(ends[1]).is_some_and(|(a, b)| a.x > b.x) { [ends[1], ends[0]] } else { ends }
        };
        let points = (0..values.len()).step_by(length).flat_map(extremes).flatten().collect();
        let text = values.get(cursor.unwrap_or(last)).map(|value| format!("{value:.2}")).unwrap_or_default();
        let plot = plot.value(&text).height(3.0 * theme.control_height).min_width(5.0 * theme.control_height);
        let plot = plot.padding([10.0, 6.0]).rounded(theme.radius).fill(theme.sunken);
        plot.paint(Graph { points, cursor: cursor.and_then(point), theme }, paint).show(|ui| {
            ui.note(label).anchor(Anchor::TOP_LEFT);
            ui.note(&text).anchor(Anchor::TOP_RIGHT).color(theme.text);
        })
    }
}

fn paint(Graph { points, cursor, theme }: &Graph, painter: &mut Painter<'_>) {
    let mut inside = painter.bounds().grown(-INSET);
    inside.min.y += 1.25 * theme.text_size;
    for level in [0.0, 0.5, 1.0] {
        painter.rect(
            Rect::new(inside.at([0.0, level]), [inside.size().x, 1.0]),
            0.0,
            theme.border.opacity(0.4),
        );
    }
    painter.line(points.iter().map(|&point| inside.at(point)), 2.0, theme.accent);
    if let Some(cursor) = cursor {
        painter.rect(Rect::new(inside.at([cursor.x, 0.0]), [1.0, inside.size().y]), 0.0, theme.muted);
        painter.circle(inside.at(*cursor), 4.0, theme.text);
    }
}
