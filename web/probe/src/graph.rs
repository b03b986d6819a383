//! A frame file with a patch, a repeat, mip levels, an include, a history and a canvas. It logs what it reads back.

use patchlight::prelude::*;
use patchlight::render::{Pixels, Readback};

const FILES: [(&str, &str); 8] = [
    (
        "piece.toml",
        "kind = 'render'
        output = 'sums'
        [nodes]
        song = { type = 'patch', path = 'song.toml' }
        loud = { type = 'level', input = 'song' }
        bars = { type = 'spectrum', input = 'song', bins = 1 }
        world = { type = 'canvas', size = [8, 8] }
        none = { type = 'shader', path = 'none.wgsl', size = [1, 1] }
        turns = { type = 'shader', path = 'turns.wgsl', inputs.before = 'none', size_of = 'before', repeat = 5 }
        stripes = { type = 'shader', path = 'stripes.wgsl', size = [8, 8], mips = true }
        slow = { type = 'shader', path = 'slow.wgsl', size = [1, 1], inputs.before = { previous = 'slow' } }
        [nodes.sums]
        type = 'shader'
        path = 'sums.wgsl'
        size = [2, 1]
        inputs = { bars = 'bars', world = 'world', turns = 'turns', stripes = 'stripes', slow = 'slow' }
        params.loud = 'loud'",
    ),
    (
        "song.toml",
        "kind = 'audio'
        output = 'quiet'
        nodes.tone = { type = 'sine', freq = 660 }
        nodes.quiet = { type = 'gain', input = 'tone', gain = 0.2 }",
    ),
    ("red.wgsl", "fn red(picture: texture_2d<f32>, x: i32) -> f32 { return textureLoad(picture, vec2i(x, 0), 0).r; }"),
    ("none.wgsl", "@fragment fn main() -> @location(0) vec4f { return vec4f(0.0); }"),
    (
        "turns.wgsl",
        "#include \"red.wgsl\"
        @fragment fn main() -> @location(0) vec4f { return vec4f(red(before, 0) + f32(frame.turn)); }",
    ),
    ("stripes.wgsl", "@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return vec4f(step(0.75, pixel.uv.x)); }"),
    (
        "slow.wgsl",
        "#include \"red.wgsl\"
        @fragment fn main() -> @location(0) vec4f { return vec4f(mix(red(before, 0), 0.8, 0.01)); }",
    ),
    (
        "sums.wgsl",
        "#include \"red.wgsl\"
        @fragment fn main(pixel: Pixel) -> @location(0) vec4f {
            if pixel.uv.x < 0.5 { return vec4f(params.loud, red(bars, 0), red(turns, 0), red(slow, 0)); }
            return vec4f(textureLoad(stripes, vec2i(0), 3).r, red(world, 1), red(world, 4), red(world, 7));
        }",
    ),
];

pub struct Graph {
    /// Too large for the atlas: one red and one blue.
    sheets: [Texture; 2],
    pending: Option<Readback<Pixels>>,
    said: String,
}

impl Graph {
    pub fn new() -> Result<Self> {
        let sheet = |color: [u8; 4]| Texture::from_pixels(300, 300, &color.repeat(300 * 300));
        Ok(Self {
            sheets: [sheet([255, 0, 0, 255])?, sheet([0, 0, 255, 255])?],
            pending: None,
            said: String::new(),
        })
    }
}

impl Layer for Graph {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        *cx.frame = Frame::load_with(&Files::embedded(FILES), "piece.toml", &patchlight::show::node_types())?;
        Ok(())
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let world = cx.frame.find::<Canvas>("world")?;
        // So many changes of sheet have them batched. Each third of the width ends up red, blue and red.
        for index in 0..300 {
            let third = index % 3;
            cx.frame[world].sprite(&self.sheets[third % 2], [1.5 + 3.0 * third as f32, 4.0]).size([3.0, 8.0]);
        }
        let pending = self.pending.get_or_insert_with(|| cx.read_pixels("sums"));
        if let Some(pixels) = pending.take()? {
            self.pending = None;
            let numbers = pixels.values().iter().flat_map(|pixel| pixel.to_array());
            let said = Vec::from_iter(numbers.map(|number| format!("{number:.2}"))).join(" ");
            if said != self.said {
                info!("reads {said}");
            }
            self.said = said;
        }
        Ok(())
    }
}
