//! The order in which things are drawn: by depth, then by height if they ask for that, then by age.

/// Sorting these sorts the things. From the top: depth, height, age, kind, and the index among those of that kind.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u128);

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

/// Bits that sort as the numbers do.
#[inline]
fn sortable(number: f32) -> u64 {
    // Adding zero turns -0 into 0, which would otherwise sort apart.
    let bits = (number + 0.0).to_bits();
    u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31))
}

impl Key {
    /// With no height, it is behind those of its depth that have one.
    #[inline]
    pub fn new(depth: f32, height: Option<f32>, serial: u64, kind: Kind, index: usize) -> Self {
        let place = sortable(depth) << 32 | height.map_or(0, sortable);
        let age = (serial << KIND_BITS | kind as u64) << INDEX_BITS | index as u64;
        Self(u128::from(place) << 64 | u128::from(age))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize & ((1 << INDEX_BITS) - 1)
    }
}

/// What is drawn between the sprites.
pub(super) enum Other {
    #[cfg(feature = "maps")]
    Layer(super::maps::SeenLayer),
    Text(super::texts::SeenText),
}
