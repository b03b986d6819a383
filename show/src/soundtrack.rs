//! Plays the patches of a frame.

use std::fmt;
use std::time::Duration;

use patchlight_audio::{Audio, Engine, Nest, Outlet, Sender, Tap};
use patchlight_render::{Frame, Result};

use crate::frame_sound::{FrameSound, VoiceFollowers};
use crate::link::Link;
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
    sound: FrameSound,
    /// By part, and then by output.
    taps: Vec<Vec<Option<Tap>>>,
    links: Vec<Link>,
    /// That of the frame when its sound was read.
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
        let (sound, _) = FrameSound::read(frame)?;
        let (patch, in_voices) = sound.patch()?;
        let (audio, engine) = Audio::detached_with(patch, rate, &sound.outlets()).map_err(refused)?;
        (this.audio, this.revision) = (Some(audio), Some(frame.revision()));
        this.follow = Some(Self::follow_patches);
        this.adopt(sound, in_voices)?;
        this.hand_out_taps(frame);
        Ok((this, engine))
    }

    /// Brings the sound in line with the frame's edits and parameters, and the frame with the parameters that MIDI or a
    /// command has moved. Call it before each draw; it does next to nothing while neither changes.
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

    /// The most samples that one frame can span for its meters to see them all. It is known once the sound has run.
    pub fn longest_frame(&self) -> Option<u64> {
        self.taps.iter().flatten().flatten().map(Tap::capacity).min()
    }

    /// Lets it play until the sound that it is nested in ends, as when that fades out. Dropping it would end it at once.
    pub fn play_on(self) -> Result<()> {
        const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        self.nest.map_or(Ok(()), |nest| nest.fade_out(A_YEAR).map(drop).map_err(refused))
    }

    fn within(outer: Option<Sender>) -> Self {
        let (audio, nest, sound, taps, links, revision, follow) = Default::default();
        Self { outer, audio, nest, sound, taps, links, revision, follow }
    }

    pub(crate) fn follow_patches(&mut self, frame: &mut Frame) -> Result<()> {
        let revision = frame.revision();
        let is_edited = self.revision.replace(revision) != Some(revision);
        let outcome = if is_edited && frame.check().is_ok() { self.take_edit(frame) } else { Ok(()) };
        // Also with no edit, since the frame may have been replaced by an earlier clone of itself.
        self.hand_out_taps(frame);
        outcome?;
        let Some(audio) = &self.audio else { return Ok(()) };
        self.links.iter_mut().try_for_each(|link| link.follow(frame, audio))
    }

    fn take_edit(&mut self, frame: &mut Frame) -> Result<()> {
        self.links.iter().try_for_each(|link| link.outlast_reload(frame))?;
        let (sound, _) = FrameSound::read(frame)?;
        if sound.is_like(&self.sound) {
            return Ok(());
        }
        let ((patch, in_voices), outlets) = (sound.patch()?, sound.outlets());
        match (&mut self.audio, &self.outer) {
            (Some(audio), _) => match audio.replace_with(patch, &outlets) {
                Err(patchlight_audio::Error::Full) => {
                    // The next call tries again.
                    self.revision = None;
                    return Ok(());
                }
                outcome => outcome.map_err(refused)?,
            },
            (None, Some(outer)) => {
                let (audio, nest) = outer.nest_with(patch, &outlets).map_err(refused)?;
                (self.audio, self.nest) = (Some(audio), Some(nest));
            }
            (None, None) => {}
        }
        self.adopt(sound, in_voices)
    }

    /// Takes note of what has begun to play.
    fn adopt(&mut self, sound: FrameSound, mut in_voices: VoiceFollowers) -> Result<()> {
        let Some(audio) = &mut self.audio else { return Ok(()) };
        let mut tap = |outlet: &Option<Outlet>| outlet.clone().map(|outlet| audio.tap(outlet)).transpose();
        let taps = sound.parts.iter().map(|part| part.metered.iter().map(&mut tap).collect());
        self.taps = taps.collect::<Result<_, _>>().map_err(refused)?;

        let mut old = std::mem::take(&mut self.links);
        for (name, param) in &sound.shared {
            let mut link = match old.iter().position(|link| link.name() == name) {
                Some(index) => old.swap_remove(index),
                None => Link::new(name, param.value, audio.tap(name).map_err(refused)?, audio),
            };
            link.in_voices = in_voices.remove(name).unwrap_or_default();
            self.links.push(link);
        }
        self.sound = sound;
        Ok(())
    }

    fn hand_out_taps(&self, frame: &mut Frame) {
        frame.for_each_mut(|name, node: &mut PatchNode, _| {
            match self.sound.parts.binary_search_by(|part| part.node.as_str().cmp(name)) {
                Ok(index) => node.taps.clone_from(&self.taps[index]),
                Err(_) => node.taps.clear(),
            }
        });
    }
}

impl fmt::Debug for Soundtrack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.sound.parts.iter().map(|part| &part.node)).finish()
    }
}
