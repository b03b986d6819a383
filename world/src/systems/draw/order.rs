//! The order in which things are drawn: by depth, then by height if they ask for that, then by age.

#[cfg(feature = "maps")]
use super::maps::SeenLayer;
use super::sprites::SeenSprite;
use super::texts::SeenText;

/// Sorting these sorts the things. From the top: depth, height, age, kind, and the index among those of that kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u128);

const INDEX_BITS: u32 = 25;
const KIND_BITS: u32 = 2;

/// In the order in which those of one entity are drawn.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    #[cfg(feature = "maps")]
    Layer = 0,
    Sprite = 1,
    Text = 2,
}

/// What is in sight in one frame. It is kept for its memory.
#[derive(Default)]
pub(super) struct Order {
    keys: Vec<Key>,
    pub texts: Vec<SeenText>,
    #[cfg(feature = "maps")]
    pub layers: Vec<SeenLayer>,
}

pub(super) enum Thing<'a> {
    #[cfg(feature = "maps")]
    Layer(&'a SeenLayer),
    Sprite(&'a SeenSprite<'a>),
    Text(&'a SeenText),
}

/// Bits that sort as the numbers do.
#[inline]
fn sortable(number: f32) -> u64 {
    // Adding zero turns -0 into 0, which would otherwise sort apart.
    let bits = (number + 0.0).to_bits();
    u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31))
}

impl Order {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.texts.clear();
        #[cfg(feature = "maps")]
        self.layers.clear();
    }

    /// With no height, it is behind those of its depth that have one.
    #[inline]
    pub fn add(&mut self, depth: f32, height: Option<f32>, serial: u64, kind: Kind, index: usize) {
        let place = sortable(depth) << 32 | height.map_or(0, sortable);
        let age = (serial << KIND_BITS | kind as u64) << INDEX_BITS | index as u64;
        if index < 1 << INDEX_BITS {
            self.keys.push(Key(u128::from(place) << 64 | u128::from(age)));
        }
    }

    pub fn sorted<'a>(&'a mut self, sprites: &'a [SeenSprite<'a>]) -> Things<'a> {
        // Keys mostly come in a few long runs, which this sort only merges.
        self.keys.sort();
        Things { keys: self.keys.iter(), order: self, sprites }
    }
}

pub(super) struct Things<'a> {
    keys: std::slice::Iter<'a, Key>,
    order: &'a Order,
    sprites: &'a [SeenSprite<'a>],
}

impl<'a> Iterator for Things<'a> {
    type Item = Thing<'a>;

    #[inline]
    fn next(&mut self) -> Option<Thing<'a>> {
        let bits = self.keys.next()?.0 as usize;
        let index = bits & ((1 << INDEX_BITS) - 1);
        Some(match bits >> INDEX_BITS & ((1 << KIND_BITS) - 1) {
            kind if kind == Kind::Sprite as usize => Thing::Sprite(&self.sprites[index]),
            #[cfg(feature = "maps")]
            kind if kind == Kind::Layer as usize => Thing::Layer(&self.order.layers[index]),
            _ => Thing::Text(&self.order.texts[index]),
        })
    }
}
