//! The pictures and fonts of a world.

use foldhash::HashMap;
use patchlight_files::Files;
use patchlight_render::{Font, Fonts, Texture};

use crate::cache::Cache;
use crate::map::Picture;
use crate::{Error, FilePath, Result};

pub(crate) struct Art {
    /// Each with hard pixels, and smooth.
    pub textures: Cache<[Texture; 2]>,
    /// Pictures with a colour made clear, each with the texture that it was made from.
    keyed: HashMap<Picture, (Texture, Result<Texture>)>,
    /// Those of the canvas that it was last drawn on, and the files that it has added to them.
    fonts: Option<(Fonts, HashMap<FilePath, Result<Font>>)>,
}

impl Default for Art {
    fn default() -> Self {
        let textures = Cache::new(|files, path| {
            Ok(Texture::load(files, path).map(|smooth| [smooth.clone().pixelated(), smooth])?)
        });
        Self { textures, keyed: HashMap::default(), fonts: None }
    }
}

impl Art {
    pub fn refresh(&mut self, files: &Files) -> Vec<Error> {
        self.fonts.iter_mut().for_each(|(_, loaded)| loaded.retain(|_, font| font.is_ok()));
        self.textures.refresh(files)
    }

    pub(super) fn picture(&mut self, files: &Files, picture: &Picture) -> Result<Texture> {
        let [plain, _] = self.textures.get(files, &picture.path)?;
        let Some(key) = picture.key else { return Ok(plain.clone()) };
        if self.keyed.get(picture).is_none_or(|(source, _)| source != plain) {
            self.keyed.insert(picture.clone(), (plain.clone(), keyed(files, &picture.path, key)));
        }
        self.keyed[picture].1.clone()
    }

    pub(super) fn adopt(&mut self, fonts: &Fonts) {
        if self.fonts.as_ref().is_none_or(|(own, _)| own != fonts) {
            self.fonts = Some((fonts.clone(), HashMap::default()));
        }
    }

    pub(super) fn fonts(&mut self) -> &Fonts {
        &self.fonts.get_or_insert_default().0
    }

    pub fn font(&mut self, files: &Files, path: &FilePath) -> Result<Font> {
        let (fonts, loaded) = self.fonts.get_or_insert_default();
        loaded.entry(path.clone()).or_insert_with(|| Ok(fonts.load(files, path)?)).clone()
    }
}

/// The file has been loaded as a texture, so its size is within the limit.
fn keyed(files: &Files, path: &FilePath, key: [u8; 3]) -> Result<Texture> {
    let decoded = image::load_from_memory(&files.read(path)?);
    let mut pixels = decoded.map_err(|error| Error::in_file(path.as_str(), error.to_string()))?.into_rgba8();
    pixels.pixels_mut().filter(|pixel| pixel.0[..3] == key).for_each(|pixel| pixel.0 = [0; 4]);
    Ok(Texture::from_pixels(pixels.width(), pixels.height(), &pixels)?.pixelated())
}
