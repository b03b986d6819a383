//! Plays the patches of a frame.

use std::fmt;
use std::time::Duration;

use patchlight_audio::{Audio, Engine, Nest, Outlet, Sender};
use patchlight_render::{Frame, Result};

use crate::score::{Score, number};
use crate::{PatchNode, refused};

/// Plays all the [patches](PatchNode) that a frame holds, as [one patch](crate::patch_of) with one beat.
///
/// Every layer of an app has one. With a renderer of your own, have it [follow](Self::follow) the frame.
pub struct Soundtrack {
    /// What it plays in. There is none if it has an engine of its own.
    outer: Option<Sender>,
    /// Empty until the frame first has a patch.
    audio: Option<Audio>,
    nest: Option<Nest>,
    score: Score,
    /// That of the frame when the score was read.
    revision: Option<u64>,
    follow: Option<fn(&mut Self, &mut Frame) -> Result<()>>,
}

impl Soundtrack {
    /// One that is [nested](Sender::nest) in other sound, from when it first meets a patch.
    pub fn new(outer: &Sender) -> Self {
        Self::within(Some(outer.clone()))
    }

    /// One with no device, which starts with this frame's patches. Before each frame is drawn, ask the engine for
    /// that frame's samples: those are what its meters see.
    pub fn detached(frame: &mut Frame, rate: u32) -> Result<(Self, Engine)> {
        let mut this = Self::within(None);
        this.score = Score::read(frame)?;
        let started = Audio::detached_with(this.score.patch()?, rate, &outlets(&this.score));
        let (audio, engine) = started.map_err(refused)?;
        (this.audio, this.revision) = (Some(audio), Some(frame.revision()));
        this.follow = Some(Self::follow_patches);
        this.hand_out_taps(frame)?;
        Ok((this, engine))
    }

    /// Brings the sound in line with the frame. Call it after any edit, reload or change of a parameter, or simply
    /// before each draw, since it does next to nothing otherwise.
    ///
    /// Nodes that stay keep their state, and changes are crossfaded. While the frame has a mistake, which drawing it
    /// reports, the sound goes on as it was.
    pub fn follow(&mut self, frame: &mut Frame) -> Result<()> {
        if self.follow.is_none() {
            frame.for_each_mut(|_, node: &mut PatchNode, _| self.follow = Some(node.follow));
        }
        self.follow.map_or(Ok(()), |follow| follow(self, frame))
    }

    /// The sound, for notes, MIDI, the tempo and faults, once it has met a patch. Its names are `node/inner`.
    pub fn audio(&mut self) -> Option<&mut Audio> {
        self.audio.as_mut()
    }

    /// Lets it play until the sound that it is nested in ends, as when that fades out. Dropping it would end it at once.
    pub fn play_on(self) -> Result<()> {
        const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        self.nest.map_or(Ok(()), |nest| nest.fade_out(A_YEAR).map(drop).map_err(refused))
    }

    fn within(outer: Option<Sender>) -> Self {
        Self { outer, audio: None, nest: None, score: Score::default(), revision: None, follow: None }
    }

    pub(crate) fn follow_patches(&mut self, frame: &mut Frame) -> Result<()> {
        let revision = frame.revision();
        if self.revision.replace(revision) != Some(revision) && frame.check().is_ok() {
            self.rescore(frame)?;
        }
        let Some(audio) = &self.audio else { return Ok(()) };
        for link in &mut self.score.links {
            let value = frame.value(&link.in_frame).and_then(number);
            if let Some(value) = value.filter(|&value| value.is_finite() && value != link.value) {
                match audio.set(&link.in_patch, value) {
                    // The next call tries again.
                    Err(patchlight_audio::Error::Full) => continue,
                    outcome => outcome.map_err(refused)?,
                };
                link.value = value;
            }
        }
        Ok(())
    }

    fn rescore(&mut self, frame: &mut Frame) -> Result<()> {
        let mut score = Score::read(frame)?;
        let params = |score: &Score| Vec::from_iter(score.links.iter().map(|link| link.in_patch.clone()));
        let is_same = score.parts == self.score.parts && params(&score) == params(&self.score);
        match (&mut self.audio, &self.outer) {
            (Some(audio), _) => {
                let outcome =
                    if is_same { Ok(()) } else { audio.replace_with(score.patch()?, &outlets(&score)) };
                if let Err(patchlight_audio::Error::Full) = outcome {
                    self.revision = None;
                    return Ok(());
                }
                outcome.map_err(refused)?;
                // An edit leaves a parameter where it was last set, so each is set again.
                score.links.iter_mut().for_each(|link| link.value = f32::NAN);
            }
            (None, Some(outer)) if !score.parts.is_empty() => {
                let (audio, nest) = outer.nest_with(score.patch()?, &outlets(&score)).map_err(refused)?;
                (self.audio, self.nest) = (Some(audio), Some(nest));
            }
            (None, _) => {}
        }
        self.score = score;
        self.hand_out_taps(frame)
    }

    fn hand_out_taps(&mut self, frame: &mut Frame) -> Result<()> {
        let Some(audio) = &mut self.audio else { return Ok(()) };
        let mut tap = |outlet: &Option<Outlet>| outlet.clone().map(|outlet| audio.tap(outlet)).transpose();
        let parts = self.score.parts.iter();
        let all: Result<Vec<Vec<_>>, _> =
            parts.map(|part| part.metered.iter().map(&mut tap).collect()).collect();
        let all = all.map_err(refused)?;
        frame.for_each_mut(|name, node: &mut PatchNode, _| {
            let index = self.score.parts.binary_search_by(|part| part.node.as_str().cmp(name));
            node.taps = index.map(|index| all[index].clone()).unwrap_or_default();
        });
        Ok(())
    }
}

fn outlets(score: &Score) -> Vec<Outlet> {
    score.parts.iter().flat_map(|part| part.metered.iter().flatten().cloned()).collect()
}

impl fmt::Debug for Soundtrack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.score.parts.iter().map(|part| &part.node)).finish()
    }
}
