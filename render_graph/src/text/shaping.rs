//! Chooses and places the glyphs of a text, and remembers them.

use std::hash::BuildHasher;
use std::sync::Arc;

use cosmic_text::{Buffer, CacheKeyFlags, Metrics, Shaping, Wrap, fontdb};
use foldhash::HashMap;
use glam::Vec2;

use super::fonts::Library;
use super::{Align, Font, Fonts, TextStyle, emoji};

/// Every text is shaped at this size and then scaled, so that one whose size is animated is shaped once.
const EM: f32 = 64.0;
/// About how many characters each of the two generations of layouts holds.
const BUDGET: usize = 1 << 17;
/// What a layout counts for, beside its characters.
const OVERHEAD: usize = 8;

/// An outline or a picture in some font, of no particular size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Glyph {
    pub(super) face: fontdb::ID,
    pub(super) index: u16,
    pub(super) weight: fontdb::Weight,
    pub(super) flags: CacheKeyFlags,
}

/// A shaped text. All lengths are in ems.
pub(crate) struct Layout {
    /// Each with its origin on the baseline, from the top left of the box.
    pub glyphs: Vec<(Glyph, Vec2)>,
    /// Of the box that the lines are aligned in.
    pub size: Vec2,
    longest_line: f32,
    text: String,
    setting: Setting,
}

/// All of a style that shaping depends on. The numbers are the bits of lengths in ems.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Setting {
    wrap: Option<u32>,
    line_height: u32,
    align: Align,
    font: Option<Font>,
}

/// When the recent layouts fill the budget they become the older ones, and those not used by the next time are lost.
#[derive(Default)]
pub(super) struct Layouts {
    recent: HashMap<u64, Arc<Layout>>,
    older: HashMap<u64, Arc<Layout>>,
    spent: usize,
    hasher: foldhash::fast::RandomState,
}

impl Layout {
    pub fn measure(&self, size: f32) -> Vec2 {
        // Less a hair, or an `f32` that is whole but for its last bit would gain a pixel.
        (Vec2::new(self.longest_line, self.size.y) * size * (1.0 - 1e-6)).ceil()
    }
}

impl Fonts {
    /// There is none at a size that shows nothing.
    pub(crate) fn layout(&self, text: &str, style: TextStyle) -> Option<Arc<Layout>> {
        if !(style.size > 0.0 && style.size.is_finite()) {
            return None;
        }
        let wrap = style.wrap.map(|width| (width / style.size).min(1e6).to_bits());
        let setting =
            Setting { wrap, line_height: style.line_height.to_bits(), align: style.align, font: style.font };
        let library = &mut *self.lock();
        let key = library.layouts.hasher.hash_one((text, setting));
        let fits = |layout: &Arc<Layout>| layout.setting == setting && layout.text == text;
        if let Some(layout) = library.layouts.recent.get(&key).filter(|layout| fits(layout)) {
            return Some(layout.clone());
        }
        let older = library.layouts.older.remove(&key).filter(fits);
        let layout = older.unwrap_or_else(|| Arc::new(shape(library, text, setting)));
        let layouts = &mut library.layouts;
        if layouts.spent > BUDGET {
            (layouts.older, layouts.spent) = (std::mem::take(&mut layouts.recent), 0);
        }
        layouts.spent += text.len() + OVERHEAD;
        layouts.recent.insert(key, layout.clone());
        Some(layout)
    }
}

fn shape(library: &mut Library, text: &str, setting: Setting) -> Layout {
    // The shaper takes each line for one paragraph, and panics if a rarer separator starts one of another direction.
    let lines = text.replace(['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    let (own, line_height) = (library.selector(setting.font), f32::from_bits(setting.line_height));
    let align = match setting.align {
        Align::Start => None,
        Align::Left => Some(cosmic_text::Align::Left),
        Align::Center => Some(cosmic_text::Align::Center),
        Align::Right => Some(cosmic_text::Align::Right),
        Align::Justify => Some(cosmic_text::Align::Justified),
    };
    let mut buffer = Buffer::new_empty(Metrics::relative(EM, line_height));
    buffer.set_text(&lines, &own.as_attrs(), Shaping::Advanced, align);
    if let Some(font) = &library.emoji {
        for line in &mut buffer.lines {
            let mut spans = line.attrs_list().clone();
            let runs = emoji::runs(line.text()).into_iter().filter(|run| run.1);
            runs.for_each(|(run, _)| spans.add_span(run, &font.as_attrs()));
            line.set_attrs_list(spans);
        }
    }
    let wrap = setting.wrap.map(|width| EM * f32::from_bits(width));
    buffer.set_wrap(if wrap.is_some() { Wrap::WordOrGlyph } else { Wrap::None });
    // The slack covers the rounding between a measured width and this one.
    buffer.set_size(wrap.map(|width| width * (1.0 + 1e-5)), None);
    buffer.shape_until_scroll(&mut library.system, false);
    let longest = buffer.layout_runs().map(|line| line.line_w).fold(0.0, f32::max);
    if wrap.is_none() {
        // With no width, each paragraph would be aligned by itself.
        buffer.set_size(Some(longest), None);
        buffer.shape_until_scroll(&mut library.system, false);
    }
    let glyphs = buffer.layout_runs().flat_map(|line| {
        line.glyphs.iter().map(move |it| {
            let glyph = Glyph {
                face: it.font_id,
                index: it.glyph_id,
                weight: it.font_weight,
                flags: it.cache_key_flags,
            };
            (glyph, Vec2::new(it.x, line.line_y + it.y) / EM + Vec2::new(it.x_offset, -it.y_offset))
        })
    });
    let size = Vec2::new(wrap.unwrap_or(longest) / EM, buffer.layout_runs().count() as f32 * line_height);
    Layout { glyphs: glyphs.collect(), size, longest_line: longest / EM, text: text.into(), setting }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_in_use_is_shaped_once_while_others_come_and_go() {
        let fonts = Fonts::new();
        let layout = |text: &str, size: f32| fonts.layout(text, size.into()).expect("the size is fine");
        let (kept, passing) = (layout("Score", 10.0), Arc::downgrade(&layout("once", 10.0)));
        for round in 0..3 {
            fonts.lock().layouts.spent += BUDGET;
            layout(&round.to_string(), 10.0);
            assert!(Arc::ptr_eq(&kept, &layout("Score", 11.5 + round as f32)));
        }
        assert!(passing.upgrade().is_none());
    }
}
