//! What shows on the cards of a running graph: thumbnails and times, or scopes.

use std::collections::HashMap;

use crate::Result;
use crate::audio::{Audio, Tap};
use crate::graph::Drawing;
use crate::render::{Outcome, Renderer, Texture};

pub(super) const THUMBNAIL: [u32; 2] = [128, 72];
/// Each tap costs the audio thread a copy.
const MOST_TAPS: usize = 48;

#[derive(Default)]
pub(super) struct Reading {
    pub note: String,
    pub picture: Option<Texture>,
    pub tap: Option<Tap>,
}

#[derive(Default)]
pub(super) struct Readings {
    /// By the titles of cards.
    pub cards: HashMap<String, Reading>,
    pub summary: String,
    /// The taps that the game had not made itself.
    pub own_taps: Vec<String>,
}

impl Readings {
    pub fn of_frame(
        &mut self,
        drawing: &Drawing,
        layer: &str,
        renderer: &Renderer,
        is_on: impl Fn(&str) -> bool,
    ) -> Result<()> {
        // Before the first picture, there is nothing to tell.
        let Ok(report) = renderer.report() else { return Ok(()) };
        let names = Vec::from_iter(drawing.cards.iter().map(|card| format!("{layer}/{}", card.title)));
        let mebibytes = |bytes: u64| bytes as f32 / 1_048_576.0;
        for ((card, name), picture) in
            drawing.cards.iter().zip(&names).zip(renderer.thumbnails(&names, THUMBNAIL)?)
        {
            let reading = self.cards.entry(card.title.clone()).or_default();
            let pass = report.passes.iter().find(|pass| pass.name == *name);
            reading.note = match pass.map(|pass| (pass.outcome, pass.time)) {
                _ if !is_on(&card.title) => "culled: switched off".into(),
                Some((Outcome::Ran, Some(time))) => format!("{:.2} ms", 1e3 * time.as_secs_f32()),
                Some((Outcome::Ran, None)) => "ran".into(),
                Some((Outcome::Skipped, _)) => "unchanged".into(),
                Some(_) => "culled: not shown".into(),
                None => String::new(),
            };
            let own = report.targets.iter().filter(|target| target.name.split('.').next() == Some(name));
            if let Some(bytes) = own.map(|target| target.bytes).reduce(|a, b| a + b) {
                reading.note += &format!(", {:.1} MiB", mebibytes(bytes));
            }
            match (&mut reading.picture, picture) {
                (Some(texture), Some(picture)) => texture.set_pixels(picture.rgba())?,
                (slot, picture) => {
                    *slot = picture
                        .map(|it| Texture::from_pixels(it.width(), it.height(), it.rgba()))
                        .transpose()?
                }
            }
        }
        let count = |outcome| report.passes.iter().filter(|pass| pass.outcome == outcome).count();
        let [ran, skipped, culled] = [Outcome::Ran, Outcome::Skipped, Outcome::Culled].map(count);
        self.summary = format!(
            "{ran} passes ran, {skipped} skipped, {culled} culled; {:.1} MiB",
            mebibytes(report.bytes)
        );
        Ok(())
    }

    /// A tap keeps its node running, so one that the output no longer depends on is let go.
    pub fn of_audio(&mut self, drawing: &Drawing, audio: &mut Audio) {
        let mut is_heard = Vec::from_iter(drawing.cards.iter().map(|card| card.is_root && !card.is_named));
        while let Some(cable) =
            drawing.cables.iter().find(|cable| is_heard[cable.to.0] && !is_heard[cable.from.0])
        {
            is_heard[cable.from.0] = true;
        }
        let heard = drawing.cards.iter().zip(is_heard).filter(|(card, is_heard)| *is_heard && card.is_named);
        let heard = Vec::from_iter(heard.map(|(card, _)| &card.title).take(MOST_TAPS));
        self.own_taps.extract_if(.., |name| !heard.contains(&&*name)).for_each(|name| _ = audio.untap(&name));
        self.cards.clear();
        for name in heard {
            let is_new = !audio.is_tapped(name);
            let Ok(tap) = audio.tap(name) else { continue };
            self.own_taps.extend(is_new.then(|| name.clone()));
            let note = format!("peak {:.3}", tap.level().peak);
            self.cards.insert(name.clone(), Reading { note, picture: None, tap: Some(tap) });
        }
    }
}
