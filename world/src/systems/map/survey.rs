//! A look at each file before `tiled` gets it. That parser has no limits, trusts counts, and gives no places.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::path::Path;

use base64::Engine;
use patchlight_files::{Files, Location, Text, resolve};
use quick_xml::events::{BytesStart, Event};

use super::budget::Budget;
use super::layers::BLOCK;
use crate::{Error, FilePath, Result};

const MOST_CELLS: u64 = 1 << 24;
/// For a count of tiles, and for a size or a place in cells or pixels.
const LARGEST: i64 = 1 << 20;
const DEEPEST: usize = 64;
const ADVICE: &str =
    "open it in a current Tiled, set the map's Tile Layer Format to CSV or Base64, and save it again";

pub(super) struct Survey<'a> {
    files: &'a Files,
    read: HashMap<FilePath, Surveyed>,
    last: Option<FilePath>,
    cells: u64,
    reads: HashMap<FilePath, usize>,
    is_infinite: bool,
    tilesets: usize,
    /// How many objects will copy each template that has not been read yet.
    uses: HashMap<FilePath, usize>,
    pub budget: Budget,
}

struct Surveyed {
    text: Text,
    /// By an element's name and its `id`.
    places: HashMap<(Vec<u8>, u32), usize>,
    root: usize,
    first_gids: Vec<u32>,
    /// The bytes of one copy of what it holds.
    size: usize,
}

/// The `<data>` or `<chunk>` that is open.
#[derive(Default)]
struct Data {
    encoding: String,
    compression: String,
    count: u64,
}

impl<'a> Survey<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self {
            files,
            read: HashMap::new(),
            last: None,
            cells: 0,
            reads: HashMap::new(),
            is_infinite: false,
            tilesets: 0,
            uses: HashMap::new(),
            budget: Budget::default(),
        }
    }

    pub fn place_of_root(&self, file: &FilePath) -> Result<Location> {
        self.place_of(file, "", 0)
    }

    pub fn place_of(&self, file: &FilePath, element: &str, id: u32) -> Result<Location> {
        let file = self.read.get(file).ok_or_else(|| Error::in_file(file.as_str(), "it was not read"))?;
        Ok(file.text.locate(*file.places.get(&(element.into(), id)).unwrap_or(&file.root)))
    }

    pub fn first_gids(&self, file: &FilePath) -> &[u32] {
        self.read.get(file).map_or(&[], |file| &file.first_gids)
    }

    pub fn explain(&self, map: &FilePath, error: tiled::Error) -> Error {
        let place = |file| self.place_of_root(file).ok();
        if let tiled::Error::ResourceLoadingError { err, .. } = &error
            && let Some(own) = err.downcast_ref::<Error>()
        {
            return place(map).map_or(own.clone(), |place| own.clone().or_at(&place));
        }
        let other =
            self.last.as_ref().filter(|last| *last != map).map(|last| format!("in it or in `{last}`: "));
        let message = format!("{}{error}\n  {ADVICE}", other.unwrap_or_default());
        place(map).map_or_else(|| Error::in_file(map.as_str(), &message), |place| place.error(&message))
    }

    fn scan(&mut self, text: Text) -> Result<Surveyed> {
        let mut file = Surveyed {
            text: text.clone(),
            places: HashMap::new(),
            root: 0,
            first_gids: Vec::new(),
            size: 4 * text.as_str().len(),
        };
        let (mut reader, mut open, mut data) =
            (quick_xml::Reader::from_str(text.as_str()), Vec::new(), Data::default());
        reader.expand_empty_elements(true);
        if !text.as_str().trim_start().starts_with('<') {
            return Err(text
                .locate(0)
                .error("this is not XML; in Tiled, save maps as .tmx and tilesets as .tsx"));
        }
        loop {
            let offset = reader.buffer_position();
            let offset = offset - usize::from(offset > 0 && text.as_str().as_bytes()[offset - 1] == b'<');
            let event = reader.read_event();
            let here = text.locate(offset);
            let has_cells = matches!(open.last().map(Vec::as_slice), Some(b"data" | b"chunk"));
            match event.map_err(|error| here.error(format!("this is not sound XML: {error}")))? {
                Event::Start(_) if open.len() == DEEPEST => {
                    return Err(here.error(format!("elements nest {DEEPEST} deep at most")));
                }
                Event::Start(element) => {
                    let attributes = attributes(&element).map_err(|why| here.error(why))?;
                    let name = element.local_name().as_ref().to_vec();
                    self.element(&name, &attributes, &open, &mut data).map_err(|why| here.error(why))?;
                    if let Some(template) = attributes.get("template") {
                        let template = FilePath::of(resolve(text.path(), template));
                        self.use_template(template, &open).map_err(|why| here.error(why))?;
                    }
                    let number = |key| attributes.get(key).and_then(|text| text.parse::<u32>().ok());
                    file.first_gids.extend(number("firstgid"));
                    if open.is_empty() {
                        file.root = offset;
                    } else if let Some(id) =
                        number("id").filter(|_| name == b"tile" || !open.contains(&b"tile".into()))
                    {
                        let is_layer = [&b"objectgroup"[..], b"imagelayer", b"group"].contains(&&*name);
                        file.places
                            .insert((if is_layer { b"layer".into() } else { name.clone() }, id), offset);
                    }
                    open.push(name);
                }
                Event::Text(cells) if has_cells && !cells.trim_ascii().is_empty() => {
                    data.check(&cells).map_err(|why| here.error(why))?
                }
                Event::CData(cells) if has_cells => data.check(&cells).map_err(|why| here.error(why))?,
                Event::End(_) => match open.pop().as_deref() {
                    Some(b"data" | b"chunk" | b"layer") if data.count > 0 => {
                        return Err(here.error("this layer has no tiles"));
                    }
                    _ => {}
                },
                Event::Eof if open.is_empty() => return Ok(file),
                Event::Eof => return Err(here.error("the file ends too soon")),
                _ => {}
            }
        }
    }

    /// The parser copies a template's shape and properties into each object that uses it.
    fn use_template(&mut self, path: FilePath, open: &[Vec<u8>]) -> Result<(), String> {
        if open == [b"template"] {
            return Err("a template cannot use a template".into());
        }
        match self.read.get(&path) {
            Some(template) => self.budget.spend(1, template.size),
            None => {
                *self.uses.entry(path).or_default() += 1;
                Ok(())
            }
        }
    }

    /// `open` names the elements that it is inside.
    fn element(
        &mut self,
        name: &[u8],
        attributes: &HashMap<String, String>,
        open: &[Vec<u8>],
        data: &mut Data,
    ) -> Result<(), String> {
        let text = |key: &str| attributes.get(key).cloned().unwrap_or_default();
        let number = |key: &str| text(key).parse::<f64>().unwrap_or_default();
        let sizes = [
            "x",
            "y",
            "width",
            "height",
            "tilewidth",
            "tileheight",
            "tilecount",
            "hexsidelength",
            "offsetx",
            "offsety",
        ];
        let others = ["spacing", "margin", "columns", "rotation", "parallaxx", "parallaxy", "opacity"];
        if let Some(key) =
            sizes.into_iter().chain(others).find(|key| !(0.0..=LARGEST as f64).contains(&number(key).abs()))
        {
            return Err(format!("`{key}` is {}, and the limit is {LARGEST}", text(key)));
        }
        self.budget.spend(1, Budget::ELEMENT)?;
        if name == b"tileset" {
            self.tilesets += 1;
            self.budget.spend(number("tilecount") as usize, Budget::TILE)?;
        }
        match name {
            b"map" if open.is_empty() && self.read.is_empty() => self.is_infinite = text("infinite") == "1",
            b"data" if open.iter().any(|outer| outer == b"data") => {
                return Err("`data` cannot be inside `data`".into());
            }
            b"tileset" if !attributes.contains_key("source") && !attributes.contains_key("tilecount") => {
                return Err(format!("this tileset is from an old version of Tiled; {ADVICE}"));
            }
            b"data" if attributes.contains_key("encoding") => {
                (data.encoding, data.compression) = (text("encoding"), text("compression"))
            }
            b"data" => return Err(format!("tiles as XML elements cannot be read; {ADVICE}")),
            _ => {}
        }
        if name == if self.is_infinite { &b"chunk"[..] } else { b"layer" } {
            data.count = (number("width") * number("height")) as u64;
            // Cells are kept in square blocks, of which a thin strip fills only a little.
            let side = |start: &str, length: &str| {
                let block = f64::from(BLOCK);
                ((number(start).rem_euclid(block) + number(length).abs()) / block).ceil().max(1.0) * block
            };
            self.cells += (side("x", "width") * side("y", "height")) as u64;
            if self.cells > MOST_CELLS {
                return Err(format!("a map's layers have {MOST_CELLS} cells at most"));
            }
            // Each cell's tile is looked for in all tilesets, which takes time and no memory.
            self.budget.spend(data.count as usize, self.tilesets / 32)?;
        }
        Ok(())
    }
}

/// As the parser will see them: with no prefixes and no escapes.
fn attributes(element: &BytesStart<'_>) -> Result<HashMap<String, String>, String> {
    // Each is compared with all before it.
    const MOST: usize = 256;
    let mut all = HashMap::new();
    for pair in element.attributes() {
        let unsound = |error: quick_xml::Error| format!("this is not sound XML: {error}");
        let pair = pair.map_err(|error| unsound(error.into()))?;
        let key = String::from_utf8_lossy(pair.key.local_name().as_ref()).into_owned();
        if all.len() == MOST {
            return Err(format!("an element has {MOST} attributes at most"));
        } else if all.insert(key.clone(), pair.unescape_value().map_err(unsound)?.into_owned()).is_some() {
            return Err(format!("this element has `{key}` twice"));
        }
    }
    Ok(all)
}

impl Data {
    fn check(&mut self, cells: &[u8]) -> Result<(), String> {
        let wanted = std::mem::take(&mut self.count);
        let found = match self.encoding.as_str() {
            "csv" => {
                let is_number = |cell: &&[u8]| {
                    str::from_utf8(cell.trim_ascii()).is_ok_and(|it| it.parse::<u32>().is_ok())
                };
                let all = || cells.split(|&byte| byte == b',');
                if let Some(index) = all().position(|cell| !is_number(&cell)) {
                    return Err(format!("tile {} of this layer is not a whole number", index + 1));
                }
                all().count() as u64
            }
            "base64" => {
                self.unpacked_size(cells, 4 * wanted + 4)
                    .map_err(|why| format!("this layer is damaged: {why}"))?
                    / 4
            }
            other => return Err(format!("the encoding `{other}` cannot be read; {ADVICE}")),
        };
        match found.cmp(&wanted) {
            std::cmp::Ordering::Less => {
                Err(format!("this layer should have {wanted} tiles, and has {found}"))
            }
            std::cmp::Ordering::Greater => {
                Err(format!("this layer should have {wanted} tiles, and has more"))
            }
            std::cmp::Ordering::Equal => Ok(()),
        }
    }

    fn unpacked_size(&self, cells: &[u8], limit: u64) -> io::Result<u64> {
        let packed =
            base64::engine::general_purpose::STANDARD.decode(cells.trim_ascii()).map_err(io::Error::other)?;
        let unpacked: Box<dyn Read> = match self.compression.as_str() {
            "" => Box::new(&packed[..]),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "zstd" => Box::new(zstd::Decoder::new(&packed[..])?),
            other => return Err(io::Error::other(format!("the compression `{other}` is unknown; {ADVICE}"))),
        };
        io::copy(&mut unpacked.take(limit), &mut io::sink())
    }
}

impl tiled::ResourceReader for &mut Survey<'_> {
    type Resource = Cursor<String>;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource> {
        // The parser keeps what it has read, under each spelling of its path.
        const MOST_READS: usize = 8;
        let path = FilePath::of(path);
        let reads = self.reads.entry(path.clone()).or_default();
        *reads += 1;
        if *reads > MOST_READS {
            return Err(self.place_of_root(&path)?.error("this file includes itself"));
        }
        let text = self.files.read_text(&path)?;
        let file = self.scan(text.clone())?;
        let uses = self.uses.remove(&path).unwrap_or(0);
        self.budget.spend(uses, file.size).map_err(|why| {
            text.locate(file.root).error(format!("{uses} objects use this template, and {why}"))
        })?;
        self.last = Some(path.clone());
        self.read.insert(path, file);
        Ok(Cursor::new(text.as_str().into()))
    }
}
