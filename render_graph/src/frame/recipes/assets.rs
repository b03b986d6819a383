//! The pictures, tables and WGSL that the nodes of a frame file name. Each file is read once, and what they expand to
//! is budgeted for the whole frame.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use patchlight_files::{Error, Files, Location, Result, Text, Value};

use super::super::memory::MEMORY_LIMIT;
use crate::budget::Budget;
use crate::renderable::image::Undecoded;
use crate::texture::{Header, read_picture};
use crate::{Lut, Texture, wgsl};

/// The bytes of decoded pictures that a frame file may have, however small their files are. Flat or mostly
/// transparent layers shrink a thousand times and more, so this has room for 32 of 4096 by 4096.
const PICTURE_ALLOWANCE: u64 = 2 << 30;

/// The most bytes in a frame's colour tables: 20 of the largest, or 160 of 65 a side.
const TABLE_LIMIT: u64 = 512 << 20;

/// The most tokens and copied numbers of WGSL in a frame, counting every node that runs it, since each may compile it.
const WGSL_LIMIT: u64 = 1 << 26;

/// Each map is by [`Files::identify`].
pub(in super::super) struct Assets {
    pictures: Vec<Picture>,
    /// As colour, and as data.
    picture_indices: [HashMap<PathBuf, usize>; 2],
    tables: HashMap<PathBuf, Lut>,
    table_budget: Budget,
    /// Each with what it costs to compile.
    texts: HashMap<PathBuf, (Text, u64)>,
    wgsl_spent: u64,
}

struct Picture {
    path: PathBuf,
    /// Of the first key that names it.
    location: Location,
    header: Header,
    file_bytes: u64,
    is_data: bool,
}

impl Assets {
    pub fn new() -> Self {
        Self {
            pictures: Vec::new(),
            picture_indices: Default::default(),
            tables: HashMap::new(),
            table_budget: Budget::new("the frame's colour tables", TABLE_LIMIT),
            texts: HashMap::new(),
            wgsl_spent: 0,
        }
    }

    /// Reads only a picture's header. Its index is the one among the [textures](Self::decode_pictures).
    pub fn picture(&mut self, files: &Files, key: &Value, is_data: bool) -> Result<Undecoded> {
        let index = *read_once(&mut self.picture_indices[usize::from(is_data)], files, key, |path| {
            let bytes = read_picture(files, path)?;
            let header = Header::read(&bytes).map_err(|why| Error::in_file(path, why))?;
            let (location, file_bytes) = (key.location().clone(), bytes.len() as u64);
            self.pictures.push(Picture { path: path.into(), location, header, file_bytes, is_data });
            Ok(self.pictures.len() - 1)
        })?;
        let header = &self.pictures[index].header;
        Ok(Undecoded {
            index,
            size: header.size,
            is_deep: is_data && header.data_bytes() > header.texture_bytes(),
        })
    }

    /// Decodes none unless all fit.
    pub fn decode_pictures(&self, files: &Files) -> Result<Vec<Texture>> {
        let stored = self.pictures.iter().map(|picture| picture.file_bytes).sum();
        let mut budget = Budget::decoded("the frame's pictures", stored, PICTURE_ALLOWANCE, MEMORY_LIMIT);
        for Picture { path, location, header, is_data, .. } in &self.pictures {
            let bytes = if *is_data { header.data_bytes() } else { header.texture_bytes() };
            budget.spend(bytes).map_err(|why| Error::in_file(path, why).or_at(location))?;
        }
        let decode = |picture: &Picture| {
            let load = if picture.is_data { Texture::load_data } else { Texture::load };
            load(files, &picture.path).map_err(|error| Error::from(error).or_at(&picture.location))
        };
        self.pictures.iter().map(decode).collect()
    }

    pub fn table(&mut self, files: &Files, key: &Value) -> Result<Lut> {
        let read = |path: &Path| {
            let lut = Lut::load(files, path)?;
            self.table_budget.spend(lut.bytes()).map_err(|why| Error::in_file(path, why)).map(|()| lut)
        };
        read_once(&mut self.tables, files, key, read).cloned()
    }

    pub fn wgsl(&mut self, files: &Files, key: &Value) -> Result<Text> {
        let (text, cost) = read_once(&mut self.texts, files, key, |path| {
            let text = wgsl::with_includes(files, files.read_text(path)?)?;
            let cost = wgsl::check_source(&text)?.max(text.as_str().len() as u64 / 4);
            Ok((text, cost))
        })?;
        self.wgsl_spent += cost;
        if self.wgsl_spent > WGSL_LIMIT {
            let limit =
                format!("{WGSL_LIMIT} words and numbers, which counts a file for every node that runs it");
            return Err(key.error(format!("here the frame's WGSL grows past the limit of {limit}")));
        }
        Ok(text.clone())
    }
}

fn read_once<'a, T>(
    known: &'a mut HashMap<PathBuf, T>,
    files: &Files,
    key: &Value,
    read: impl FnOnce(&Path) -> Result<T>,
) -> Result<&'a T> {
    use std::collections::hash_map::Entry;
    let path = key.path()?;
    Ok(match known.entry(files.identify(&path)) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(read(&path).map_err(|error| error.or_at(key.location()))?),
    })
}
