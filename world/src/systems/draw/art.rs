//! The pictures and fonts of a world. In a game they come from its assets, and otherwise straight from the files.

use std::any::TypeId;

use foldhash::HashMap;
use glam::Vec2;
use indexmap::IndexMap;
#[cfg(feature = "app")]
use patchlight::{Asset, Assets};
use patchlight_files::Files;
use patchlight_render::{Font, Fonts, Texture};

use super::sprites::Sprites;
use crate::systems::transform::Ancestry;
use crate::{FilePath, Phase, Result, Sprite, System, Text, World, cache};

#[derive(Default)]
pub(crate) struct Art {
    #[cfg(feature = "app")]
    store: Option<Assets>,
    pictures: IndexMap<FilePath, Picture, foldhash::fast::RandomState>,
    #[cfg(feature = "maps")]
    pub(super) keyed: super::maps::Keyed,
    /// Those of the canvas that it was last drawn on, and the files that it has added to them.
    fonts: Option<(Fonts, HashMap<FilePath, Result<Font>>)>,
    pub(super) ancestry: Ancestry,
    pub(super) sprites: Sprites,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PictureId(u32);

impl PictureId {
    /// That of a sprite that is a plain rectangle.
    pub const NONE: Self = Self(u32::MAX);
}

/// What a sprite with no picture measures.
const PLAIN: Vec2 = Vec2::splat(16.0);

struct Picture {
    /// With hard pixels, and smooth. It is none until it has been waited for.
    textures: Option<Result<[Texture; 2]>>,
    size: Vec2,
    source: Source,
}

enum Source {
    /// What it has read.
    Files(Files),
    /// With the version that it has taken.
    #[cfg(feature = "app")]
    Store(Asset<Texture>, u64),
}

impl Picture {
    fn read(files: &Files, path: &FilePath) -> (Source, Result<Texture>) {
        let (own, texture) = cache::read(files, |own| Texture::load(own, path));
        (Source::Files(own), texture.map_err(Into::into))
    }

    /// One that fails to load again keeps its last good texture.
    fn take(&mut self, loaded: Result<Texture>) {
        if loaded.is_ok() || !matches!(self.textures, Some(Ok(_))) {
            self.size = loaded.as_ref().map_or(PLAIN, Texture::size);
            self.textures = Some(loaded.map(|texture| [texture.clone().pixelated(), texture.smooth()]));
        }
    }
}

impl System for Art {
    const NAME: &str = "art";
    const PHASES: &[Phase] = &[];

    fn install(world: &mut World) -> Result<()> {
        let paths = &mut world.registry.checks.paths;
        paths.insert(TypeId::of::<Sprite>(), |world, path| {
            world.systems.get_mut::<Self>().texture(&world.files, path).map(drop)
        });
        paths.insert(TypeId::of::<Text>(), |world, path| {
            world.systems.get_mut::<Self>().font(&world.files, path).map(drop)
        });
        Ok(())
    }

    fn reload(world: &mut World) -> Result<()> {
        let (art, mut errors) = (world.systems.get_mut::<Self>(), Vec::new());
        art.fonts.iter_mut().for_each(|(_, loaded)| loaded.retain(|_, font| font.is_ok()));
        for (path, picture) in &mut art.pictures {
            if matches!(&picture.source, Source::Files(own) if !own.stale().is_empty()) {
                let (source, loaded) = Picture::read(&world.files, path);
                errors.extend(loaded.as_ref().err().cloned());
                picture.source = source;
                picture.take(loaded);
            }
        }
        errors.into_iter().for_each(|error| world.fault(error));
        Ok(())
    }
}

impl Art {
    #[cfg(feature = "app")]
    pub fn use_store(&mut self, store: Assets) {
        *self = Self { store: Some(store), ..Self::default() };
    }

    /// Waits for all that were asked of the store, and takes up what it has loaded again.
    pub(super) fn wait(&mut self) {
        #[cfg(feature = "app")]
        for picture in self.pictures.values_mut() {
            if let Source::Store(asset, version) = &mut picture.source
                && (picture.textures.is_none() || asset.version() != *version)
            {
                let loaded = crate::stage::loaded(asset).map(|texture| Texture::clone(&texture));
                *version = asset.version();
                picture.take(loaded);
            }
        }
    }

    /// One that has been asked for.
    #[inline]
    pub(super) fn find(&self, path: &FilePath) -> Option<PictureId> {
        if path.is_empty() {
            Some(PictureId::NONE)
        } else {
            self.pictures.get_index_of(path).map(|it| PictureId(it as u32))
        }
    }

    /// Starts to load one.
    pub(super) fn request(&mut self, files: &Files, path: &FilePath) -> PictureId {
        self.find(path).unwrap_or_else(|| {
            PictureId(self.pictures.insert_full(path.clone(), self.start(files, path)).0 as u32)
        })
    }

    fn start(&self, files: &Files, path: &FilePath) -> Picture {
        #[cfg(feature = "app")]
        if let Some(store) = &self.store {
            return Picture { textures: None, size: PLAIN, source: Source::Store(store.load(path), 0) };
        }
        let (source, loaded) = Picture::read(files, path);
        let mut picture = Picture { textures: None, size: PLAIN, source };
        picture.take(loaded);
        picture
    }

    #[inline]
    pub(super) fn size(&self, PictureId(index): PictureId) -> Vec2 {
        self.pictures.get_index(index as usize).map_or(PLAIN, |(_, picture)| picture.size)
    }

    #[inline]
    pub(super) fn textures(&self, PictureId(index): PictureId) -> Option<&Result<[Texture; 2]>> {
        self.pictures.get_index(index as usize)?.1.textures.as_ref()
    }

    /// With hard pixels. It waits for that.
    pub(super) fn texture(&mut self, files: &Files, path: &FilePath) -> Result<Texture> {
        let picture = self.request(files, path);
        if self.textures(picture).is_none() {
            self.wait();
        }
        let textures =
            self.textures(picture).ok_or_else(|| crate::Error::new("a picture's path is empty"))?;
        textures.as_ref().map(|[hard, _]| hard.clone()).map_err(Clone::clone)
    }

    pub(super) fn adopt(&mut self, fonts: &Fonts) {
        if self.fonts.as_ref().is_none_or(|(own, _)| own != fonts) {
            self.fonts = Some((fonts.clone(), HashMap::default()));
        }
    }

    pub(super) fn fonts(&mut self) -> &Fonts {
        &self.fonts.get_or_insert_default().0
    }

    pub(super) fn font(&mut self, files: &Files, path: &FilePath) -> Result<Font> {
        let (fonts, loaded) = self.fonts.get_or_insert_default();
        #[cfg(feature = "app")]
        if let Some(store) = self.store.as_ref().filter(|store| store.fonts() == fonts) {
            return crate::stage::loaded(&store.load::<Font>(path)).map(|font| *font);
        }
        loaded.entry(path.clone()).or_insert_with(|| Ok(fonts.load(files, path)?)).clone()
    }
}
