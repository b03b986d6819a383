//! What shows on the cards of a running graph: thumbnails and times, or scopes.

use std::collections::{HashMap, HashSet};

use super::cards::{Pick, is_output};
use crate::Result;
use crate::audio::{Audio, Outlet, Tap};
use crate::files::Value;
use crate::graph::Drawing;
use crate::graph::editor::Address;
use crate::render::{Frame, Outcome, Picture, Renderer, Texture};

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
    /// Of the edge that is picked.
    pub edge: Reading,
    pub summary: String,
    /// The taps that the game had not made itself.
    pub own_taps: Vec<Outlet>,
}

impl Reading {
    fn set_picture(&mut self, picture: Option<Picture>) -> Result<()> {
        match (&mut self.picture, picture) {
            (Some(texture), Some(it)) if texture.size().as_uvec2() == (it.width(), it.height()).into() => {
                texture.set_pixels(it.rgba())?;
            }
            (slot, picture) => {
                *slot =
                    picture.map(|it| Texture::from_pixels(it.width(), it.height(), it.rgba())).transpose()?;
            }
        }
        Ok(())
    }
}

impl Readings {
    pub fn of_frame(
        &mut self,
        drawing: &Drawing,
        pick: &Pick,
        layer: &str,
        renderer: &Renderer,
        frame: &Frame,
    ) -> Result<()> {
        // Before the first picture, there is nothing to tell.
        let Ok(report) = renderer.report() else { return Ok(()) };
        let params = frame.params();
        let names = Vec::from_iter(drawing.cards.iter().map(|card| format!("{layer}/{}", card.title)));
        for ((card, name), picture) in
            drawing.cards.iter().zip(&names).zip(renderer.thumbnails(&names, THUMBNAIL)?)
        {
            let reading = self.cards.entry(card.title.clone()).or_default();
            let pass = report.passes.iter().find(|pass| pass.name == *name);
            reading.note = match pass.map(|pass| (pass.outcome, pass.time)) {
                _ if let Some((_, value)) = params.iter().find(|param| param.0 == card.title) => {
                    Value::from(*value).to_string()
                }
                _ if card.is_culled && is_switched_off(frame, &card.title) => "culled: switched off".into(),
                Some((Outcome::Ran, Some(time))) => format!("{:.2} ms", 1e3 * time.as_secs_f32()),
                Some((Outcome::Ran, None)) => "ran".into(),
                Some((Outcome::Skipped, _)) => "unchanged".into(),
                Some(_) => "culled: not shown".into(),
                None => String::new(),
            };
            let own = report.targets.iter().filter(|target| target.name.split('.').next() == Some(name));
            if let Some(bytes) =
                own.map(|target| target.bytes).reduce(|a, b| a + b).filter(|_| !card.is_culled)
            {
                reading.note += &format!(", {}", amount(bytes));
            }
            reading.set_picture(picture)?;
        }
        if let Pick::Edge(_, title) = pick {
            let large = renderer.thumbnails(&[format!("{layer}/{title}")], THUMBNAIL.map(|side| 2 * side))?;
            self.edge.set_picture(large.into_iter().flatten().next())?;
            self.edge.note = if self.edge.picture.is_some() { "" } else { "It carries no picture." }.into();
        }
        let count = |outcome| report.passes.iter().filter(|pass| pass.outcome == outcome).count();
        let [ran, skipped, culled] = [Outcome::Ran, Outcome::Skipped, Outcome::Culled].map(count);
        self.summary =
            format!("{ran} passes ran, {skipped} skipped, {culled} culled; {}", amount(report.bytes));
        Ok(())
    }

    /// A tap keeps its node running, so one that the output no longer depends on is let go.
    pub fn of_audio(&mut self, drawing: &Drawing, pick: &Pick, audio: &mut Audio) {
        let mut is_heard = Vec::from_iter((0..drawing.cards.len()).map(|card| is_output(drawing, card)));
        while let Some(cable) =
            drawing.cables.iter().find(|cable| is_heard[cable.to.0] && !is_heard[cable.from.0])
        {
            is_heard[cable.from.0] = true;
        }
        let heard = drawing.cards.iter().zip(is_heard).filter(|(card, is_heard)| *is_heard && card.is_named);
        let heard = Vec::from_iter(heard.map(|(card, _)| &card.title).take(MOST_TAPS));
        let picked =
            if let Pick::Edge(address, _) = pick { Some(Outlet::from(address.clone())) } else { None };
        self.cards.clear();
        self.edge = Reading::default();
        self.watch(&heard, picked, audio);
    }

    /// Adds scopes to those cards of a frame that are nodes of its patches.
    pub fn of_patches(&mut self, drawing: &Drawing, pick: &Pick, audio: &mut Audio) {
        let nodes: HashSet<String> =
            audio.plan().steps().filter_map(|step| step.node().name()).map(Into::into).collect();
        let is_sound = |title: &str| title.split('.').next().is_some_and(|node| nodes.contains(node));
        let heard = drawing.cards.iter().filter(|card| !card.is_culled && is_sound(&card.title));
        let heard = Vec::from_iter(heard.map(|card| &card.title).take(MOST_TAPS));
        let picked =
            if let Pick::Edge(_, title) = pick { is_sound(title).then(|| title.into()) } else { None };
        self.watch(&heard, picked, audio);
    }

    /// Has scopes on just these nodes, and on the picked edge.
    fn watch(&mut self, nodes: &[&String], picked: Option<Outlet>, audio: &mut Audio) {
        let wanted = Vec::from_iter(nodes.iter().map(Outlet::from).chain(picked.clone()));
        // One that cannot be let go now, since too many edits wait, is tried again.
        self.own_taps.retain(|outlet| {
            audio.is_tapped(outlet.clone()) && (wanted.contains(outlet) || !let_go(audio, outlet))
        });
        if let Some(edge) = picked.and_then(|outlet| self.listen(audio, outlet)) {
            self.edge = edge;
        }
        for &name in nodes {
            if let Some(reading) = self.listen(audio, name.into()) {
                self.cards.insert(name.clone(), reading);
            }
        }
    }

    fn listen(&mut self, audio: &mut Audio, outlet: Outlet) -> Option<Reading> {
        let is_new = !audio.is_tapped(outlet.clone());
        let tap = audio.tap(outlet.clone()).ok()?;
        self.own_taps.extend(is_new.then_some(outlet));
        Some(Reading { note: format!("peak {:.3}", tap.level().peak), picture: None, tap: Some(tap) })
    }
}

fn is_switched_off(frame: &Frame, title: &str) -> bool {
    (frame.contains(title) || title.contains('/'))
        && !Address::from(title).name().is_ok_and(|name| frame.is_enabled(name))
}

fn amount(bytes: u64) -> String {
    match bytes {
        ..1_048_576 => format!("{} KiB", bytes.div_ceil(1024)),
        _ => format!("{:.1} MiB", bytes as f32 / 1_048_576.0),
    }
}

/// Says whether the tap is gone.
pub(super) fn let_go(audio: &mut Audio, outlet: &Outlet) -> bool {
    audio.untap(outlet.clone()).is_ok() || !audio.is_tapped(outlet.clone())
}
