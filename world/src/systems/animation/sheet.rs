//! Aseprite's JSON, as a hash or as an array.

use std::collections::BTreeMap;
use std::fmt;

use patchlight_files::{Files, resolve};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::Repeat;
use crate::{FilePath, Result};

/// Each tag becomes a list of its frames.
const MOST_SHOWN: usize = 1 << 22;

pub(crate) struct Sheet {
    pub image: FilePath,
    pub(super) frames: Vec<Frame>,
    pub(super) tags: BTreeMap<String, (Vec<u32>, Repeat)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Frame {
    pub frame: Area,
    /// In milliseconds.
    pub duration: f32,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Area>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Area {
    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

#[derive(Deserialize)]
struct Export {
    #[serde(deserialize_with = "in_order")]
    frames: Vec<Frame>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: String,
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    repeat: Option<String>,
}

impl Frame {
    pub fn trim(&self) -> Option<[f32; 4]> {
        let (part, whole) = self.sprite_source_size.zip(self.source_size)?;
        ((part.w, part.h) != (whole.w, whole.h)).then_some([part.x, part.y, whole.w, whole.h])
    }
}

impl Sheet {
    pub fn load(files: &Files, path: &FilePath) -> Result<Self> {
        let text = files.read_text(path)?;
        let export: Export = serde_json::from_str(text.as_str()).map_err(|error| {
            let line: usize =
                text.as_str().split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
            text.locate(line + error.column().saturating_sub(1))
                .error(format!("this is not a sheet from Aseprite: {message}"))
        })?;
        let near = |word: &str| text.locate(text.as_str().rfind(word).unwrap_or(0));
        if export.frames.iter().any(|frame| frame.rotated) {
            return Err(near("\"rotated\": true")
                .error("a rotated frame cannot be shown; export the sheet without rotation"));
        }
        let mut shown = 0_usize;
        let tag = |tag: Tag| {
            if tag.from > tag.to || tag.to as usize >= export.frames.len() {
                return Err(near(&format!("\"{}\"", tag.name))
                    .error(format!("the tag `{}` has frames that the sheet lacks", tag.name)));
            }
            let count = tag.repeat.and_then(|count| count.parse::<u8>().ok()).filter(|&count| count > 0);
            shown += (tag.to - tag.from + 1) as usize * usize::from(count.unwrap_or(1));
            if shown > MOST_SHOWN {
                return Err(near(&format!("\"{}\"", tag.name))
                    .error(format!("a sheet's tags have {MOST_SHOWN} frames at most, with their repeats")));
            }
            let mut pass = Vec::from_iter(tag.from..=tag.to);
            if tag.direction.ends_with("reverse") {
                pass.reverse();
            }
            let turns = tag.direction.starts_with("pingpong");
            let Some(count) = count else {
                return Ok((tag.name, (pass, if turns { Repeat::PingPong } else { Repeat::Loop })));
            };
            let mut frames = pass.clone();
            for _ in 1..count {
                if turns {
                    pass.reverse();
                }
                frames.extend(&pass[usize::from(turns)..]);
            }
            Ok((tag.name, (frames, Repeat::Once)))
        };
        let tags = export.meta.frame_tags.into_iter().map(tag).collect::<Result<_>>()?;
        let image = Some(export.meta.image).filter(|image| !image.is_empty());
        Ok(Self {
            image: image.map(|image| FilePath::of(resolve(path, image))).unwrap_or_default(),
            frames: export.frames,
            tags,
        })
    }
}

fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Frame>, D::Error> {
    struct Frames;

    impl<'de> Visitor<'de> for Frames {
        type Value = Vec<Frame>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list or a table of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| items.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| pairs.next_entry::<String, Frame>().transpose())
                .map(|pair| Ok(pair?.1))
                .collect()
        }
    }

    deserializer.deserialize_any(Frames)
}
