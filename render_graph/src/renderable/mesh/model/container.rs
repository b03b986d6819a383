//! Where a model's JSON and bytes are: in a `.glb`, in the text, or in files beside it.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use foldhash::HashMap;
use gltf::json::{self, Index};
use patchlight_files::{Error, Files, Medium, Text};

use super::{Fallible, look_up, placement};
use crate::budget::{Budget, Bytes};

const EXTENSIONS: [&str; 4] =
    ["KHR_materials_emissive_strength", "KHR_materials_unlit", "KHR_mesh_quantization", placement::EXTENSION];

/// No further file of a model is read once it has this many bytes.
const STORED_LIMIT: u64 = 2 * Files::SIZE_LIMIT;
/// The most memory that its JSON may take once it is parsed.
const JSON_LIMIT: u64 = 2 << 30;

pub(super) struct Container<'a> {
    pub root: json::Root,
    /// As plain JSON, for an extension that `root` leaves out.
    pub loose_materials: json::Value,
    pub path: &'a Path,
    files: &'a Files,
    binary_chunk: Option<Vec<u8>>,
    /// Each is read when it is first needed. A failure is kept too, since many primitives may ask.
    buffers: Vec<OnceCell<Fallible<Rc<Vec<u8>>>>>,
    /// By [`Files::identify`], so that a file which is named many times is held and counted once.
    beside: RefCell<HashMap<PathBuf, Rc<Vec<u8>>>>,
    stored: Cell<u64>,
}

impl<'a> Container<'a> {
    pub fn open(files: &'a Files, path: &'a Path) -> Result<Self, Error> {
        let (bytes, blame) = (files.read(path)?, |message: String| Error::in_file(path, message));
        let (text, binary_chunk) = if bytes.starts_with(b"glTF") {
            let (json, binary) = split(&bytes).map_err(blame)?;
            (json_text(path, json), binary.map(<[u8]>::to_vec))
        } else if bytes.iter().find(|byte| byte.is_ascii_graphic()) != Some(&b'{') {
            let unknown = || blame("this is not a glTF model; export it as .glb or .gltf".into());
            return Err(Medium::Model.refusal(path, &bytes).unwrap_or_else(unknown));
        } else if bytes.len() as u64 <= Files::TEXT_SIZE_LIMIT {
            (files.read_text(path)?, None)
        } else {
            // Buffers inside the text make it longer than any that is typed.
            (json_text(path, &bytes), None)
        };
        let (root, loose_materials) = parse(&text)?;
        Ok(Self {
            buffers: vec![OnceCell::new(); root.buffers.len()],
            beside: RefCell::default(),
            stored: Cell::new(bytes.len() as u64),
            root,
            loose_materials,
            path,
            files,
            binary_chunk,
        })
    }

    /// The bytes of its own file, and of those beside it that have been read.
    pub fn stored(&self) -> u64 {
        self.stored.get()
    }

    /// Gives `read` the file of a picture, as it is stored.
    pub fn image<T>(&self, image: &json::Image, read: impl FnOnce(&[u8]) -> Fallible<T>) -> Fallible<T> {
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => read(self.view(view)?.0),
            (None, Some(uri)) => read(&self.fetch(uri)?),
            (None, None) => Err("it has neither a `uri` nor a `bufferView`".into()),
        }
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(&self, index: Index<json::buffer::View>) -> Fallible<(&[u8], Option<usize>)> {
        let view = look_up(&self.root.buffer_views, index, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        let (start, length) = (view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        let bytes = part(buffer, start, length).ok_or_else(|| {
            let (number, size) = (view.buffer, buffer.len());
            format!(
                "buffer view {index} takes {length} bytes from {start} on, and buffer {number} has {size}"
            )
        })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    fn buffer(&self, index: Index<json::Buffer>) -> Fallible<&[u8]> {
        let Some(uri) = &look_up(&self.root.buffers, index, "buffer")?.uri else {
            let chunk = self.binary_chunk.as_deref().filter(|_| index.value() == 0);
            return chunk.ok_or_else(|| format!("buffer {index} has no `uri`, and no binary chunk holds it"));
        };
        match self.buffers[index.value()].get_or_init(|| self.fetch(uri)) {
            Ok(bytes) => Ok(bytes),
            Err(why) => Err(format!("buffer {index}: {why}")),
        }
    }

    fn fetch(&self, uri: &str) -> Fallible<Rc<Vec<u8>>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (kind, content) = data.split_once(',').ok_or("its data URI has no comma")?;
            let mut content = unescape(content);
            if kind.ends_with(";base64") {
                content.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
                content =
                    STANDARD_NO_PAD.decode(content).map_err(|why| format!("its base64 is damaged: {why}"))?;
            }
            return Ok(Rc::new(content));
        }
        // Exporters on Windows write backslashes.
        let relative = String::from_utf8_lossy(&unescape(uri)).replace('\\', "/");
        if relative.starts_with('/') || relative.split('/').next().is_some_and(|first| first.contains(':')) {
            return Err(format!("`{uri}` is neither a data URI nor a path relative to the model"));
        }
        let path = self.path.parent().unwrap_or(Path::new("")).join(relative);
        let (identity, mut beside) = (self.files.identify(&path), self.beside.borrow_mut());
        if let Some(bytes) = beside.get(&identity) {
            return Ok(bytes.clone());
        }
        if self.stored() > STORED_LIMIT {
            return Err(format!("the model's files are over the limit of {}", Bytes(STORED_LIMIT)));
        }
        let bytes = self.files.read(path).map_err(|error| error.to_string())?;
        self.stored.update(|stored| stored + bytes.len() as u64);
        Ok(beside.entry(identity).or_insert(Rc::new(bytes.into_owned())).clone())
    }
}

/// JSON that is not a text file of its own, or is too long for one. glTF has it in UTF-8, and a chunk may be padded.
fn json_text(path: &Path, bytes: &[u8]) -> Text {
    Text::new(path, String::from_utf8_lossy(bytes).trim_end_matches('\0'))
}

pub(super) fn part(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// The JSON and the binary chunk of a `.glb`.
fn split(file: &[u8]) -> Fallible<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let cut = || format!("this .glb is cut short or damaged: it has {} bytes", file.len());
    let (version, length) = word(file, 4).zip(word(file, 8)).ok_or_else(cut)?;
    if version != 2 {
        return Err(format!("this is glTF {version}, and only 2 can be read"));
    }
    let (mut rest, mut text, mut binary) = (file.get(12..length as usize).ok_or_else(cut)?, None, None);
    while !rest.is_empty() {
        let content = word(rest, 0).and_then(|length| part(rest, 8, length.into())).ok_or_else(cut)?;
        match &rest[4..8] {
            b"JSON" => text = text.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => {}
        }
        rest = &rest[8 + content.len()..];
    }
    Ok((text.ok_or("this .glb has no JSON chunk")?, binary))
}

/// The document, and the plain JSON of its materials.
fn parse(text: &Text) -> Result<(json::Root, json::Value), Error> {
    // Parsed, an object takes a node of a B-tree, and any value its place in a list that grows by doubling.
    let weights = text.as_str().bytes().map(|byte| match byte {
        b'{' => 640,
        b'[' => 128,
        b',' => 64,
        _ => 0,
    });
    let mut budget = Budget::new("the model's JSON", JSON_LIMIT);
    budget.spend(weights.sum()).map_err(|why| Error::in_file(text.path(), why))?;
    let mut loose: json::Value =
        json::deserialize::from_str(text.as_str()).map_err(|error| locate(text, &error))?;
    // First, because another version or an extension may also give the document another shape.
    let version = loose["asset"]["version"].as_str().unwrap_or("2");
    if version.split('.').next() != Some("2") {
        return Err(Error::in_file(text.path(), format!("this is glTF {version}, and only 2 can be read")));
    }
    let mut required =
        loose["extensionsRequired"].as_array().into_iter().flatten().filter_map(json::Value::as_str);
    if let Some(name) = required.find(|name| !EXTENSIONS.contains(name)) {
        let message = format!("it requires the extension `{name}`, which is unsupported; export it without");
        return Err(Error::in_file(text.path(), message));
    }
    // An empty scene has no `nodes`, which the parser insists on.
    let scenes = loose.get_mut("scenes").and_then(json::Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(json::Value::as_object_mut) {
        scene.entry("nodes").or_insert(json::Value::Array(Vec::new()));
    }
    drop_points(&mut loose);
    let materials = loose["materials"].clone();
    let root = json::deserialize::from_value(loose).map_err(|error| {
        // Only the text knows the line, but its parser may stop earlier, at something that was mended above.
        match json::deserialize::from_str::<json::Root>(text.as_str()) {
            Err(located) if located.to_string().starts_with(&error.to_string()) => locate(text, &located),
            _ => Error::in_file(text.path(), format!("this is not valid glTF: {error}")),
        }
    })?;
    Ok((root, materials))
}

/// glTF lets an integer be written as `4.0` or `1e2`. The JSON parser has limited the depth.
fn drop_points(value: &mut json::Value) {
    match value {
        json::Value::Array(items) => items.iter_mut().for_each(drop_points),
        json::Value::Object(fields) => fields.values_mut().for_each(drop_points),
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = (whole as u32).into();
            }
        }
    }
}

fn locate(text: &Text, error: &json::Error) -> Error {
    let line: usize =
        text.as_str().split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.as_str().floor_char_boundary(line + error.column().saturating_sub(1));
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    text.locate(offset).error(format!("this is not valid glTF: {cause}"))
}

/// Undoes percent-encoding. A `%` that starts no escape stands for itself.
fn unescape(text: &str) -> Vec<u8> {
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::with_capacity(text.len()));
    while let [first, after @ ..] = rest {
        let digit = |at: usize| char::from(*after.get(at)?).to_digit(16);
        let escaped = if *first == b'%' { digit(0).zip(digit(1)) } else { None };
        bytes.push(escaped.map_or(*first, |(high, low)| (16 * high + low) as u8));
        rest = if escaped.is_some() { &after[2..] } else { after };
    }
    bytes
}
