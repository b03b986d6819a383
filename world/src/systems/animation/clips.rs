use std::any::TypeId;
use std::collections::BTreeMap;
use std::path::Path;

use glam::{Vec2, uvec2};
use hecs::Entity;
use patchlight_files::{Files, suggestion};
use serde::{Deserialize, Serialize};

use super::{Repeat, Sheet};
use crate::cache::Cache;
use crate::prefab::Prefab;
use crate::{Error, FilePath, Meta, Phase, Result, Sprite, System, World};

/// Plays clips on an entity's [`Sprite`], which it adds if there is none: the component `animation`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Animation {
    /// Aseprite's JSON. It gives the picture, the frames and their times, and a clip for each tag.
    pub sheet: FilePath,
    /// With no sheet, the size of the cells that the sprite's picture is cut into. They count from 0, row by row.
    pub grid: Vec2,
    /// How many cells a row has. With 0, there is one row.
    pub columns: u32,
    /// Its clips. One with a tag's name adds to that tag.
    pub clips: BTreeMap<String, Clip>,
    /// The clip to play. Setting another starts that from its beginning.
    pub clip: String,
    /// Multiplies its pace.
    pub speed: f32,
    progress: Progress,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Progress {
    clip: String,
    /// It counts on through the way back of a ping-pong.
    step: usize,
    /// The seconds for which this frame has shown.
    time: f32,
    is_done: bool,
}

/// A run of frames.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Clip {
    /// Cells of the grid, or frames of the sheet.
    pub frames: Vec<u32>,
    /// Frames a second, in place of the sheet's times, or of 10.
    pub fps: Option<f32>,
    /// In place of what its tag says, or of a loop.
    pub repeat: Option<Repeat>,
    /// Events for its entity, each with the places in the clip, from 0, whose frames send it as they show.
    pub events: BTreeMap<String, Vec<usize>>,
}

impl Clip {
    /// A loop.
    pub fn new(frames: impl IntoIterator<Item = u32>, fps: f32) -> Self {
        Self { frames: frames.into_iter().collect(), fps: Some(fps), ..Self::default() }
    }

    /// With this end.
    #[must_use]
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat: Some(repeat), ..self }
    }

    /// With one more event.
    #[must_use]
    pub fn event(mut self, name: &str, place: usize) -> Self {
        self.events.entry(name.into()).or_default().push(place);
        self
    }
}

impl Default for Animation {
    fn default() -> Self {
        Self {
            sheet: FilePath::default(),
            grid: Vec2::splat(16.0),
            columns: 0,
            clips: BTreeMap::new(),
            clip: String::new(),
            speed: 1.0,
            progress: Progress::default(),
        }
    }
}

impl Animation {
    /// One whose clips are the tags of Aseprite's JSON.
    pub fn from_sheet(path: impl AsRef<Path>) -> Self {
        Self { sheet: FilePath::of(path), ..Self::default() }
    }

    /// One that cuts the sprite's picture into cells.
    pub fn from_grid(cell: impl Into<Vec2>, columns: u32) -> Self {
        Self { grid: cell.into(), columns, ..Self::default() }
    }

    /// With one more clip.
    #[must_use]
    pub fn with(mut self, name: &str, clip: Clip) -> Self {
        self.clips.insert(name.into(), clip);
        self
    }

    /// With this clip playing.
    #[must_use]
    pub fn playing(self, clip: &str) -> Self {
        Self { clip: clip.into(), ..self }
    }

    /// Starts its clip again.
    pub fn restart(&mut self) {
        self.progress = Progress::default();
    }

    /// Whether a clip that plays once has ended.
    pub fn is_done(&self) -> bool {
        self.progress.is_done && self.progress.clip == self.clip
    }

    fn frames<'a>(
        clips: &'a BTreeMap<String, Clip>,
        name: &str,
        sheet: Option<&'a Sheet>,
    ) -> Result<(&'a [u32], Repeat)> {
        let (own, tag) = (clips.get(name), sheet.and_then(|sheet| sheet.tags.get(name)));
        let frames =
            own.map(|clip| &clip.frames).filter(|frames| !frames.is_empty()).or(tag.map(|tag| &tag.0));
        let frames = frames.ok_or_else(|| match own {
            Some(_) => Error::new(format!("the clip `{name}` has no frames")),
            None => {
                let known = clips.keys().chain(sheet.into_iter().flat_map(|sheet| sheet.tags.keys()));
                Error::new(format!("no clip is named `{name}`{}", suggestion(name, known)))
            }
        })?;
        // Those of a tag were checked when the sheet was read.
        let mut own_frames = own.into_iter().flat_map(|clip| &clip.frames);
        if let Some(lost) =
            own_frames.find(|&&frame| sheet.is_some_and(|it| frame as usize >= it.frames.len()))
        {
            return Err(Error::new(format!("the clip `{name}` has frame {lost}, which the sheet lacks")));
        }
        Ok((frames, own.and_then(|clip| clip.repeat).or(tag.map(|tag| tag.1)).unwrap_or(Repeat::Loop)))
    }

    pub(crate) fn check(&self, world: &mut World) -> Result<()> {
        let sheet = world.systems.get_mut::<Clips>().sheet_of(&world.files, self)?;
        let mut names = self.clips.keys().chain(Some(&self.clip).filter(|clip| !clip.is_empty()));
        names.try_for_each(|name| {
            let (count, mut events) = (
                Self::frames(&self.clips, name, sheet)?.0.len(),
                self.clips.get(name).into_iter().flat_map(|it| &it.events),
            );
            match events.find(|(_, places)| places.iter().any(|&place| place >= count)) {
                Some((event, _)) => Err(Error::new(format!(
                    "the event `{event}` lies beyond the {count} frames of `{name}`, which count from 0"
                ))),
                None => Ok(()),
            }
        })
    }

    /// Gives the frame that shows then.
    fn advance(&mut self, delta: f32, sheet: Option<&Sheet>, events: &mut Vec<String>) -> Result<u32> {
        /// However short its frames are, a tick ends.
        const MOST_STEPS: usize = 1000;
        /// Each step can send all of the clip's events again.
        const MOST_EVENT_BYTES: usize = 1 << 16;
        let (frames, repeat) = Self::frames(&self.clips, &self.clip, sheet)?;
        let (own, progress) = (self.clips.get(&self.clip), &mut self.progress);
        let cycle = if repeat == Repeat::PingPong { (2 * frames.len() - 2).max(1) } else { frames.len() };
        let place =
            |step: usize| if step % cycle < frames.len() { step % cycle } else { cycle - step % cycle };
        let show = |step: usize, events: &mut Vec<String>| {
            let due = own
                .into_iter()
                .flat_map(|clip| &clip.events)
                .filter(|(_, places)| places.contains(&place(step)));
            events.extend(due.map(|(name, _)| name.clone()));
        };
        if progress.clip != self.clip {
            *progress = Progress { clip: self.clip.clone(), ..Progress::default() };
            show(0, events);
        }
        progress.time += if progress.is_done { 0.0 } else { delta * self.speed.max(0.0) };
        let mut sent = 0;
        for _ in 0..MOST_STEPS {
            let of_sheet =
                sheet.map(|sheet| sheet.frames[frames[place(progress.step)] as usize].duration / 1000.0);
            let length = own.and_then(|clip| clip.fps).map(f32::recip).or(of_sheet).unwrap_or(0.1).max(1e-3);
            // Ticks that add up to a frame's length fall short of it by a rounding error.
            if progress.is_done || progress.time < length - 1e-5 || sent > MOST_EVENT_BYTES {
                break;
            }
            progress.time -= length;
            progress.is_done = repeat == Repeat::Once && place(progress.step) + 1 == frames.len();
            if progress.is_done {
                events.push(format!("end:{}", self.clip));
            } else {
                progress.step = (progress.step % cycle + 1) % cycle;
                let before = events.len();
                show(progress.step, events);
                sent += events[before..].iter().map(|name| size_of::<String>() + name.len()).sum::<usize>();
            }
        }
        Ok(frames[place(progress.step)])
    }
}

/// The sheets that have been read.
pub(crate) struct Clips(pub Cache<Sheet>);

impl Default for Clips {
    fn default() -> Self {
        Self(Cache::new(Sheet::load))
    }
}

impl System for Clips {
    const NAME: &str = "clips";
    const PHASES: &[Phase] = &[Phase::Animation];

    fn install(world: &mut World) -> Result<()> {
        world.registry.checks.parts.push(check);
        world.registry.checks.paths.insert(TypeId::of::<Animation>(), |world, path| {
            match world.systems.get_mut::<Self>().0.get(&world.files, path)?.image.clone() {
                image if image.is_empty() => Ok(()),
                image => world.check_path(TypeId::of::<Sprite>(), &image),
            }
        });
        world.registry.add_built_in::<Animation>("animation", None)?;
        world.own::<Self, Animation>()?;
        world.observe::<Self, Sprite>()
    }

    fn tick(world: &mut World, _: Phase, delta: f32) -> Result<()> {
        for entity in world.oldest_first::<hecs::Without<&Animation, &Sprite>>(Meta::is_active) {
            add_sprite(world, entity);
        }
        let (clips, mut events, mut eventful) =
            (world.systems.get_mut::<Self>(), Vec::new(), BTreeMap::new());
        for (entity, meta, animation, sprite) in
            world.ecs.query_mut::<(Entity, &Meta, &mut Animation, &mut Sprite)>()
        {
            if meta.is_active() && !animation.clip.is_empty() {
                let outcome = clips.show(&world.files, (animation, sprite), delta, &mut events);
                if !events.is_empty() || outcome.is_err() {
                    eventful.insert(meta.serial, (entity, std::mem::take(&mut events), outcome));
                }
            }
        }
        for (entity, events, outcome) in eventful.into_values() {
            world.fault_of(entity, outcome);
            events.iter().for_each(|event| world.tell(entity, event));
        }
        Ok(())
    }

    /// The first frame of a clip shows at once.
    fn changed(world: &mut World, entity: Entity) -> Result<()> {
        add_sprite(world, entity);
        let (clips, mut events) = (world.systems.get_mut::<Self>(), Vec::new());
        let outcome = match world.ecs.query_one_mut::<(&Meta, &mut Animation, &mut Sprite)>(entity) {
            Ok((meta, animation, sprite)) if !(meta.is_doomed || animation.clip.is_empty()) => {
                clips.show(&world.files, (animation, sprite), 0.0, &mut events)
            }
            _ => Ok(()),
        };
        events.iter().for_each(|event| world.tell(entity, event));
        outcome
    }

    fn reload(world: &mut World) -> Result<()> {
        let errors = world.systems.get_mut::<Self>().0.refresh(&world.files);
        errors.into_iter().for_each(|error| world.fault(error));
        Ok(())
    }
}

fn add_sprite(world: &mut World, entity: Entity) {
    if let Ok((animation, None)) = world.ecs.query_one_mut::<(&Animation, Option<&Sprite>)>(entity)
        && !animation.clip.is_empty()
    {
        world.ecs.insert_one(entity, Sprite::default()).ok();
        world.enrol(entity, TypeId::of::<Sprite>());
    }
}

fn check(world: &mut World, prefab: &Prefab, part: usize) -> Result<()> {
    let Some(written) = prefab.template.parts[part].components.get("animation") else { return Ok(()) };
    written.to::<Animation>()?.check(world).map_err(|error| written.blame(error))
}

impl Clips {
    fn sheet_of(&mut self, files: &Files, animation: &Animation) -> Result<Option<&Sheet>> {
        (!animation.sheet.is_empty())
            .then(|| self.0.get(files, &animation.sheet).map(|sheet| &**sheet))
            .transpose()
    }

    fn show(
        &mut self,
        files: &Files,
        (animation, sprite): (&mut Animation, &mut Sprite),
        delta: f32,
        events: &mut Vec<String>,
    ) -> Result<()> {
        let sheet = self.sheet_of(files, animation)?;
        let index = animation.advance(delta, sheet, events)?;
        if let Some(sheet) = sheet {
            let frame = &sheet.frames[index as usize];
            sprite.region = Some([frame.frame.x, frame.frame.y, frame.frame.w, frame.frame.h]);
            sprite.trim = frame.trim();
            if sprite.image.is_empty() {
                sprite.image = sheet.image.clone();
            }
        } else {
            let columns = if animation.columns == 0 { u32::MAX } else { animation.columns };
            let (corner, size) =
                (uvec2(index % columns, index / columns).as_vec2() * animation.grid, animation.grid);
            sprite.region = Some([corner.x, corner.y, size.x, size.y]);
        }
        Ok(())
    }
}
