use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use cosmic_text::fontdb::{self, Database, FaceInfo};
use cosmic_text::{AttrsOwned, FontSystem};
use foldhash::HashMap;
use glam::Vec2;
use patchlight_files::{Files, Medium};
use swash::scale::ScaleContext;

use super::faces::{Choice, Face, selector};
use super::fallback::Preferences;
use super::layout::{Layout, Setting};
use super::limits::check_file;
use super::memo::Memo;
use super::word::{Manner, Word};
use super::{GlyphKey, TextStyle};
use crate::gpu::Tile;
use crate::renderable::fresh_stamp;
use crate::{Error, Result};

const BUILT_IN: [&[u8]; 2] = [
    include_bytes!("../../fonts/NotoSans-Subset.ttf"),
    include_bytes!("../../fonts/NotoSans-Bold-Subset.ttf"),
];
/// The family of the built-in font. Under its own name it would hide a whole Noto Sans.
const DEFAULT: &str = "patchlight";

/// The fonts that text can use, and the texts that were lately set in them. Clones share both.
///
/// It starts with one built-in font, for Latin, Greek and Cyrillic, and looks at no other unless it is asked.
#[derive(Clone)]
pub struct Fonts {
    /// It is made for the first text, so a game with none has no font and no shaper in its program.
    library: Arc<OnceLock<Mutex<Library>>>,
    first_edition: u64,
}

/// One of some [`Fonts`], for [`TextStyle::font`]. Other `Fonts` take it for their built-in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Font(u64);

/// The built-in font.
impl Default for Font {
    fn default() -> Self {
        Self(u64::MAX)
    }
}

pub(super) struct Library {
    pub system: FontSystem,
    pub scaler: ScaleContext,
    pub layouts: Memo<Setting, Layout>,
    pub words: Memo<Manner, Word>,
    pub choices: HashMap<Face, Choice>,
    /// The built-in font, and then each that was added.
    pub added: Vec<(Font, fontdb::ID)>,
    /// What each was added from.
    files: Vec<(Font, Arc<Vec<u8>>)>,
    /// Tells its glyphs from those of other fonts.
    pub stamp: u64,
    edition: u64,
    /// A canvas reaches it only through here, for the same reason.
    pub rasterise: fn(&mut Self, GlyphKey) -> Tile<'static>,
    pub emoji: Option<AttrsOwned>,
    has_system_fonts: bool,
}

/// They are equal if one is a clone of the other.
impl PartialEq for Fonts {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.library, &other.library)
    }
}

impl Fonts {
    /// Only the built-in font.
    pub fn new() -> Self {
        Self { library: Arc::default(), first_edition: fresh_stamp() }
    }

    /// Reads a TrueType or OpenType file, and [adds](Self::add) it.
    pub fn load(&self, files: &Files, path: impl AsRef<Path>) -> Result<Font> {
        let (path, bytes) = (path.as_ref(), files.read(&path)?);
        Ok(self.add(&*bytes).map_err(|error| {
            let unreadable = || patchlight_files::Error::in_file(path, error.message());
            Medium::Font.refusal(path, &bytes).unwrap_or_else(unreadable)
        })?)
    }

    /// Adds a font, which from now on supplies the characters that others lack. Of a collection, the first is returned.
    ///
    /// Adding the same bytes again gives the same font, and takes no more memory.
    pub fn add(&self, bytes: impl Into<Vec<u8>>) -> Result<Font> {
        let bytes = Arc::new(bytes.into());
        check_file(&bytes).map_err(Error::invalid)?;
        let (library, font) = (&mut *self.lock(), Font(fresh_stamp()));
        if let Some((known, _)) = library.files.iter().find(|known| known.1 == bytes) {
            return Ok(*known);
        }
        let ids = library.system.db_mut().load_font_source(fontdb::Source::Binary(bytes.clone()));
        let weight = |id| library.system.db().face(id).map(|face| (id, face.weight));
        let first = ids.first().copied().and_then(weight);
        let Some((first, _)) = first.filter(|&(id, weight)| library.system.get_font(id, weight).is_some())
        else {
            ids.into_iter().for_each(|id| library.system.db_mut().remove_face(id));
            return Err(Error::invalid("this is not a TrueType or OpenType font, or it is damaged"));
        };
        // A family of its own selects this very face, whatever else bears its name.
        let renamed = rename(library.system.db_mut(), first, |face| {
            face.families
                .insert(0, (format!("{DEFAULT} {}", font.0), fontdb::Language::English_UnitedStates));
        });
        library.added.extend(renamed.map(|id| (font, id)));
        library.files.push((font, bytes));
        library.revise();
        Ok(font)
    }

    /// Lets the fonts of this machine supply what the others lack. Finding them can take a second.
    pub fn add_system_fonts(&self) {
        let mut library = self.lock();
        if !std::mem::replace(&mut library.has_system_fonts, true) {
            library.system.db_mut().load_system_fonts();
            library.revise();
        }
    }

    /// The width of the longest line and the height of all, rounded up, so that the text wraps no further in that width.
    pub fn measure(&self, text: &str, style: impl Into<TextStyle>) -> Vec2 {
        let style = style.into();
        self.layout(text, style).map_or(Vec2::ZERO, |layout| layout.measure(style.size))
    }

    /// A number that changes when a font is added, after which a [block](Self::block) may find better glyphs.
    ///
    /// Only clones have the same one.
    pub fn edition(&self) -> u64 {
        self.lock_if_made().map_or(self.first_edition, |library| library.edition)
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Library> {
        let library = self.library.get_or_init(|| Mutex::new(Library::new(self.first_edition)));
        library.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn lock_if_made(&self) -> Option<MutexGuard<'_, Library>> {
        Some(self.library.get()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Library {
    fn new(edition: u64) -> Self {
        let mut faces = Database::new();
        let [regular, _] = BUILT_IN.map(|bytes| {
            let id = *faces.load_font_source(fontdb::Source::Binary(Arc::new(bytes))).first()?;
            rename(&mut faces, id, |face| face.families.iter_mut().for_each(|name| name.0 = DEFAULT.into()))
        });
        Self {
            // A fixed locale, so that a text looks the same on every machine.
            system: FontSystem::new_with_locale_and_db_and_fallback("en-US".into(), faces, Preferences),
            scaler: ScaleContext::new(),
            layouts: Memo::default(),
            words: Memo::default(),
            choices: HashMap::default(),
            added: Vec::from_iter(regular.map(|id| (Font::default(), id))),
            files: Vec::new(),
            stamp: fresh_stamp(),
            edition,
            rasterise: Self::draw_glyph,
            emoji: None,
            has_system_fonts: false,
        }
    }

    /// After the faces have changed, any text may find better glyphs.
    fn revise(&mut self) {
        let emoji = self.system.db().faces().filter(|face| face.post_script_name.contains("Emoji"));
        let best = emoji.min_by_key(|face| !face.post_script_name.contains("Color"));
        (self.emoji, self.edition) = (best.map(selector), fresh_stamp());
        (self.layouts, self.words, self.choices) = Default::default();
    }
}

/// Returns the face's new id.
fn rename(faces: &mut Database, id: fontdb::ID, change: impl FnOnce(&mut FaceInfo)) -> Option<fontdb::ID> {
    let mut face = faces.face(id)?.clone();
    change(&mut face);
    faces.remove_face(id);
    Some(faces.push_face_info(face))
}

impl Default for Fonts {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fonts").finish_non_exhaustive()
    }
}
