//! The game's side of a running patch.

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use patchlight_graph::Plan;
use rtrb::{Consumer, Producer};

use crate::directory::Directory;
use crate::editor::Editor;
use crate::engine::{CHANGE_LIMIT, Change, GameEnds};
use crate::fault::RawFault;
use crate::patch::Draft;
use crate::platform::Output;
use crate::program::{Blueprint, Program};
use crate::sender::Outbox;
use crate::tap::Ring;
use crate::{Connection, DeviceSettings, Engine, Error, Fault, Outlet, Patch, Result, Sender, Tap};

/// The sample rates that an engine can have.
pub const RATES: RangeInclusive<u32> = 4_000..=768_000;

/// While the edits that wait for the engine hold more bytes than this, no other is taken.
const WAITING_MEMORY_LIMIT: usize = Patch::MEMORY_LIMIT / 4;

/// A patch that is playing. It edits the patch live, and works as a [`Sender`] for notes and parameters.
///
/// Dropping it stops the device. A [detached](Self::detached) engine plays on.
pub struct Audio {
    /// First, so that the audio thread has ended before anything that it shares is dropped.
    output: Option<Output>,
    sender: Sender,
    draft: Arc<Draft>,
    editor: Editor,
    taps: Vec<(Outlet, Arc<Ring>)>,
    pub(crate) edited_params: Vec<(String, crate::changes::EditedParam)>,
    crossfade: Duration,
    changes: Producer<Box<Change>>,
    spent_changes: Consumer<Box<Change>>,
    /// The bytes that were allocated for each edit that has not come back, oldest first.
    changes_out: VecDeque<usize>,
    faults: Consumer<RawFault>,
}

impl Audio {
    /// Plays a patch on the default device.
    ///
    /// With no device, it runs in silence and in real time until one appears. [`Audio::device`] tells why.
    pub fn start(patch: Patch) -> Result<Self> {
        Self::start_with(patch, &DeviceSettings::new())
    }

    /// The same as [`Audio::start`], with a choice of device, rate, channels and callback size.
    pub fn start_with(patch: Patch, settings: &DeviceSettings) -> Result<Self> {
        let (mut audio, output) = Output::start(settings, |rate| Self::detached(patch, rate))?;
        audio.output = Some(output);
        Ok(audio)
    }

    /// Starts a patch with no device. It makes samples, and time passes, only when the [`Engine`] is asked.
    pub fn detached(patch: Patch, rate: u32) -> Result<(Self, Engine)> {
        Self::detached_with(patch, rate, &[])
    }

    /// The same as [`Audio::detached`], with [taps](Self::tap) that are there from the first sample.
    pub fn detached_with(patch: Patch, rate: u32, taps: &[Outlet]) -> Result<(Self, Engine)> {
        if !RATES.contains(&rate) {
            return Err(Error::Invalid(format!(
                "a sample rate is from {} to {} Hz, not {rate}",
                RATES.start(),
                RATES.end()
            )));
        }
        let mut draft = patch.draft.into_inner();
        let taps = with_rings(&draft, taps, &[])?;
        let blueprint = Arc::new(Blueprint::compile(&mut draft, rate, &outlets(&taps))?);
        let program = Program::build(&blueprint, rate, None)?;
        let draft = Arc::new(draft);

        let (mut engine, GameEnds { commands, litter, changes, spent_changes, faults, status }) =
            Engine::new(&program);
        let sender = Sender::new(Outbox::new(commands, litter, Directory::new(draft.clone())), status, rate);

        engine.taps = taps.iter().map(|tap| tap.1.clone()).collect();
        let crossfade = Duration::from_millis(10);
        let audio = Self {
            output: None,
            sender,
            draft,
            editor: Editor { blueprint, program },
            taps,
            edited_params: Vec::new(),
            crossfade,
            changes,
            spent_changes,
            changes_out: VecDeque::new(),
            faults,
        };
        Ok((audio, engine))
    }

    /// Changes the playing patch, as one transaction. If `change` fails or is refused, the sound goes on as it was.
    ///
    /// Nodes that stay keep their state, held notes go on, and the change is crossfaded. Changed numbers glide.
    ///
    /// ```
    /// # use patchlight_audio::*;
    /// let patch = Patch::new();
    /// patch.output(patch.saw(110.0).named("osc"));
    /// let (mut audio, _engine) = Audio::detached(patch, 48_000)?;
    /// audio.edit(|patch| {
    ///     patch.node("osc").with("freq", 220.0).insert(|osc| osc.lowpass(800.0, 2.0));
    ///     Ok(())
    /// })?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn edit<T>(&mut self, change: impl FnOnce(&Patch) -> Result<T>) -> Result<T> {
        // The graph makes its copy out of what this frees.
        self.collect();
        let mut patch = self.patch();
        patch.draft.get_mut().file = None;
        let outcome = change(&patch)?;
        self.replace(patch).map(|()| outcome)
    }

    /// Hands over a whole new patch, with all that [`Audio::edit`] promises.
    ///
    /// A node stays if the new patch has one of its name and type; unnamed nodes are matched by their place.
    /// An instrument with another voicing is another node, and its notes fade out with it.
    pub fn replace(&mut self, patch: Patch) -> Result<()> {
        self.commit(patch.draft.into_inner(), self.taps.clone())
    }

    /// The same as [`Audio::replace`], with these [taps](Self::tap) in place of all that there are, in one edit.
    pub fn replace_with(&mut self, patch: Patch, taps: &[Outlet]) -> Result<()> {
        let draft = patch.draft.into_inner();
        let taps = with_rings(&draft, taps, &self.taps)?;
        self.commit(draft, taps)
    }

    /// A copy of the playing patch, to [go back to](Self::replace).
    pub fn patch(&self) -> Patch {
        Patch::from(Draft::clone(&self.draft))
    }

    /// The file that the patch was loaded from, unless it has been [edited](Self::edit) since.
    pub fn file(&self) -> Option<(&patchlight_files::Files, &std::path::Path)> {
        self.draft.file.as_deref().map(|(_, files, path)| (files, path.as_path()))
    }

    /// Reads that file and those that it names again, and [hands the patch over](Self::replace).
    pub fn reload(&mut self) -> Result<()> {
        self.read_again(None)
    }

    /// [Reloads](Self::reload) it as if its file held `text`.
    pub fn reload_as(&mut self, text: &str) -> Result<()> {
        self.read_again(Some(text))
    }

    fn read_again(&mut self, text: Option<&str>) -> Result<()> {
        let file = self.draft.file.clone().ok_or_else(|| {
            Error::Invalid("the patch was not loaded from a file, or has been edited since".into())
        })?;
        let (types, files, path) = &*file;
        let files = text.map_or_else(|| files.clone(), |text| files.with_draft(path, text));
        let mut patch = Patch::load_with(&files, path, types)?;
        patch.draft.get_mut().file = Some(file);
        self.replace(patch)
    }

    /// Sets how long the crossfade of an edit takes, up to a minute. It starts at 10 ms. Edits wait for each other.
    pub fn set_crossfade(&mut self, time: Duration) {
        self.crossfade = time.min(Duration::from_secs(60));
    }

    /// Starts watching an [`Outlet`] outside any voice, whose node then runs even if nothing else reads it.
    ///
    /// The tap follows the name or the id through edits, and shows the patch's output while no node bears it. It lasts
    /// until [`Audio::untap`].
    pub fn tap(&mut self, outlet: impl Into<Outlet>) -> Result<Tap> {
        let outlet = outlet.into();
        self.draft.locate(&outlet)?;
        let known = self.taps.iter().find(|tap| tap.0 == outlet).map(|tap| tap.1.clone());
        let tap = self.tap_of(known.clone().unwrap_or_else(|| Arc::new(Ring::new())));
        if known.is_none() {
            let taps = self.taps.iter().cloned().chain([(outlet, tap.ring.clone())]).collect();
            self.commit(Draft::clone(&self.draft), taps)?;
        }
        Ok(tap)
    }

    /// Watches all that it plays: the patch's output, played sounds and nests, before the volume. It takes no edit.
    pub fn tap_mix(&self) -> Tap {
        self.tap_of(self.status.mix.get_or_init(|| Arc::new(Ring::new())).clone())
    }

    fn tap_of(&self, ring: Arc<Ring>) -> Tap {
        Tap { ring, status: self.status.clone(), rate: self.rate() }
    }

    /// Whether an outlet has a [tap](Self::tap).
    pub fn is_tapped(&self, outlet: impl Into<Outlet>) -> bool {
        let outlet = outlet.into();
        self.taps.iter().any(|tap| tap.0 == outlet)
    }

    /// Stops watching an outlet. Its taps keep their last samples.
    pub fn untap(&mut self, outlet: impl Into<Outlet>) -> Result<()> {
        let outlet = outlet.into();
        let others = Vec::from_iter(self.taps.iter().filter(|tap| tap.0 != outlet).cloned());
        if others.len() == self.taps.len() {
            let names = others.iter().map(|tap| tap.0.to_string());
            let hint = patchlight_files::suggestion(&outlet.to_string(), names);
            return Err(Error::Invalid(format!("there is no tap on `{outlet}`{hint}")));
        }
        self.commit(Draft::clone(&self.draft), others)
    }

    /// The device that is playing, or why there is none. A lost device is reopened, so the answer can change.
    pub fn device(&self) -> Result<Connection> {
        self.output
            .as_ref()
            .ok_or_else(|| Error::Device("the engine is detached or nested".into()))?
            .connection()
    }

    /// How often a device has said that it ran out of sound.
    pub fn underruns(&self) -> u64 {
        self.output.as_ref().map_or(0, Output::underruns)
    }

    /// The share of real time that making the sound has lately taken. Near 1, it breaks up. A detached engine has 0.
    pub fn cpu_load(&self) -> f32 {
        self.output.as_ref().map_or(0.0, Output::load)
    }

    /// A sender for another thread.
    pub fn sender(&self) -> Sender {
        self.sender.clone()
    }

    /// The plan of the patch, as of the last edit.
    pub fn plan(&self) -> &Plan {
        &self.editor.blueprint.plan
    }

    /// What has gone wrong on the audio thread since the last call.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.collect();
        std::iter::from_fn(|| self.faults.pop().ok()).map(Fault::from).collect()
    }

    /// Frees what the audio thread has sent back.
    fn collect(&mut self) {
        self.sender.outbox().collect();
        while self.spent_changes.pop().is_ok() {
            self.changes_out.pop_front();
        }
    }

    fn commit(&mut self, mut draft: Draft, taps: Vec<(Outlet, Arc<Ring>)>) -> Result<()> {
        self.collect();
        let blueprint = Arc::new(Blueprint::compile(&mut draft, self.rate(), &outlets(&taps))?);
        if self.changes_out.len() == CHANGE_LIMIT
            || self.changes_out.iter().sum::<usize>() > WAITING_MEMORY_LIMIT
        {
            return Err(Error::Full);
        }
        let (mut editor, fade) = (self.editor.clone(), self.sender.frames(self.crossfade));
        let mut change = editor.change_to(blueprint, fade, outlets(&taps) == outlets(&self.taps))?;
        change.taps = taps.iter().map(|tap| tap.1.clone()).collect();
        if editor.blueprint.plan.culled().any(|node| node.name().is_none()) {
            draft.outer.graph.remove_unused(&[draft.outer.output]);
        }

        let draft = Arc::new(draft);
        let has_new_instrument = change.brings_instrument();
        let memory = change.stages.iter().map(|stage| stage.machine.memory()).sum();
        let mut outbox = self.sender.outbox();
        self.changes.push(Box::new(change)).map_err(|_| Error::Full)?;
        outbox.edition += 1;
        if has_new_instrument {
            self.sender.status.newest_instrument.store(outbox.edition, Ordering::Release);
        }
        outbox.directory = Directory::new(draft.clone());
        self.changes_out.push_back(memory);
        (self.draft, self.editor, self.taps) = (draft, editor, taps);
        Ok(())
    }
}

fn outlets(taps: &[(Outlet, Arc<Ring>)]) -> Vec<Outlet> {
    taps.iter().map(|tap| tap.0.clone()).collect()
}

/// Each outlet once, with the ring that it has among `known`, or else a new one.
fn with_rings(
    draft: &Draft,
    wanted: &[Outlet],
    known: &[(Outlet, Arc<Ring>)],
) -> Result<Vec<(Outlet, Arc<Ring>)>> {
    let mut taps: Vec<(Outlet, Arc<Ring>)> = Vec::new();
    for outlet in wanted {
        draft.error.clone().map_or_else(|| draft.locate(outlet), Err)?;
        if taps.iter().all(|tap| tap.0 != *outlet) {
            let old = known.iter().find(|tap| tap.0 == *outlet).cloned();
            taps.push(old.unwrap_or_else(|| (outlet.clone(), Arc::new(Ring::new()))));
        }
    }
    Ok(taps)
}

impl Deref for Audio {
    type Target = Sender;

    fn deref(&self) -> &Sender {
        &self.sender
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio")
            .field("rate", &self.rate())
            .field("frame", &self.frame())
            .finish_non_exhaustive()
    }
}
