//! Naming the format of a file that cannot be read, so that the error can say what to export instead.

use std::path::Path;

use file_format::{FileFormat, Kind};

use crate::Error;

/// What a reader expects to find in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medium {
    /// Any text.
    Text,
    /// One of Patchlight's own files.
    Toml,
    /// PNG, JPEG, WebP or Radiance HDR.
    Picture,
    /// WAV, AIFF, FLAC, Ogg Vorbis or MP3.
    Sound,
    /// A standard MIDI file.
    Midi,
    /// glTF, as JSON or as GLB.
    Model,
    /// TrueType or OpenType.
    Font,
    /// Tiled's `.tmx`.
    Map,
    /// WGSL.
    Shader,
}

struct Format {
    name: String,
    /// What it holds, if that is something that Patchlight has a use for.
    holds: Option<Medium>,
    /// Whether Patchlight reads it as that.
    is_supported: bool,
}

/// Formats with no signature, most of them text. They go by their extensions.
const UNSIGNED_FORMATS: [(&str, &str, Option<Medium>); 16] = [
    ("dae", "COLLADA", Some(Medium::Model)),
    ("frag", "GLSL", Some(Medium::Shader)),
    ("glsl", "GLSL", Some(Medium::Shader)),
    ("gltf", "glTF", Some(Medium::Model)),
    ("hlsl", "HLSL", Some(Medium::Shader)),
    ("json", "JSON", None),
    ("ldtk", "LDtk", Some(Medium::Map)),
    ("obj", "Wavefront OBJ", Some(Medium::Model)),
    ("ron", "RON", None),
    ("spv", "SPIR-V", Some(Medium::Shader)),
    ("svg", "SVG", Some(Medium::Picture)),
    ("tga", "Targa", Some(Medium::Picture)),
    ("wgsl", "WGSL", Some(Medium::Shader)),
    ("xml", "XML", None),
    ("yaml", "YAML", None),
    ("yml", "YAML", None),
];

impl Medium {
    /// The error for a file that a reader of this medium has failed on, if that is because it has another format.
    ///
    /// `bytes` is the file, or its first kilobytes. With `None`, the reader's own error says more.
    ///
    /// ```
    /// # use patchlight_files::Medium;
    /// let error = Medium::Picture.refusal("hero.gif", b"GIF89a").unwrap().to_string();
    /// assert!(error.starts_with("hero.gif: its format is Graphics Interchange Format (GIF)"));
    /// assert!(error.ends_with("export it as PNG or JPEG"));
    /// ```
    pub fn refusal(self, path: impl AsRef<Path>, bytes: &[u8]) -> Option<Error> {
        let path = path.as_ref();
        if bytes.starts_with(b"version https://git-lfs") {
            return Some(Error::in_file(
                path,
                "it is a Git LFS pointer, and not the file; run `git lfs pull`",
            ));
        }
        let Format { name, holds, is_supported } =
            Format::by_signature(bytes).or_else(|| Format::by_extension(path))?;
        let advice = match (holds, is_supported) {
            (Some(medium), true) if medium == self => return None,
            (Some(Self::Shader), true) if self == Self::Text => return None,
            (Some(medium), true) => format!("so it is {}, where {} is wanted", medium.noun(), self.noun()),
            (None, _) if self == Self::Text => "which is not text".into(),
            (None, _) if self == Self::Toml => "and Patchlight's own files are TOML".into(),
            _ if name == "Aseprite" => {
                "which Patchlight does not read; export it as a PNG, with JSON data for a sprite sheet".into()
            }
            (Some(medium), false) => {
                format!("which Patchlight does not read; export it as {}", medium.formats())
            }
            (None, _) => format!("where {} is wanted; export it as {}", self.noun(), self.formats()),
        };
        Some(Error::in_file(path, format!("its format is {name}, {advice}")))
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Toml => "a Patchlight file",
            Self::Picture => "a picture",
            Self::Sound => "a sound",
            Self::Midi => "a score",
            Self::Model => "a model",
            Self::Font => "a font",
            Self::Map => "a map",
            Self::Shader => "a shader",
        }
    }

    fn formats(self) -> &'static str {
        match self {
            Self::Text => "UTF-8",
            Self::Toml => "TOML",
            Self::Picture => "PNG or JPEG",
            Self::Sound => "WAV, AIFF, FLAC, Ogg Vorbis or MP3",
            Self::Midi => "a standard MIDI file",
            Self::Model => ".glb or .gltf",
            Self::Font => "TTF or OTF",
            Self::Map => "a Tiled map (.tmx)",
            Self::Shader => "WGSL",
        }
    }
}

impl Format {
    fn by_signature(bytes: &[u8]) -> Option<Self> {
        // The crate does not know Aseprite, whose signature follows the file's size.
        if bytes.get(4..6) == Some(&[0xe0, 0xa5]) {
            return Some(Self { name: "Aseprite".into(), holds: Some(Medium::Picture), is_supported: false });
        }
        let format = FileFormat::from_bytes(bytes);
        // An ID3 tag can stand before any sound, but nearly always does before this one.
        let format = if format == FileFormat::Id3v2 { FileFormat::Mpeg12AudioLayer3 } else { format };
        let (holds, is_supported) = match (format.kind(), format.extension()) {
            (_, "bin" | "empty") => return None,
            (_, "mid") => (Some(Medium::Midi), true),
            (Kind::Image, ending) => {
                (Some(Medium::Picture), ["apng", "hdr", "jpg", "png", "webp"].contains(&ending))
            }
            // An Ogg can hold any sound.
            (_, "aiff" | "flac" | "mp3" | "oga" | "ogg" | "ogx" | "wav") => (Some(Medium::Sound), true),
            (Kind::Audio, _) => (Some(Medium::Sound), false),
            (Kind::Model, ending) => (Some(Medium::Model), ending == "glb"),
            (Kind::Font, ending) => (Some(Medium::Font), ["otf", "ttc", "ttf"].contains(&ending)),
            _ => (None, false),
        };
        let short_name = format.short_name().filter(|short| !format.name().contains(short));
        let name =
            format!("{}{}", format.name(), short_name.map(|it| format!(" ({it})")).unwrap_or_default());
        Some(Self { name, holds, is_supported })
    }

    fn by_extension(path: &Path) -> Option<Self> {
        let ending = path.extension()?;
        let &(known, name, holds) = UNSIGNED_FORMATS.iter().find(|row| ending.eq_ignore_ascii_case(row.0))?;
        Some(Self { name: name.into(), holds, is_supported: ["gltf", "wgsl"].contains(&known) })
    }
}
