//! The world at the end of one tick, sorted into a grid.

use crate::EntityId;

/// What is in sight stays so until it is this much further away, so that it does not flicker at the edge.
const LEEWAY: f32 = 1.1;

pub(in crate::server) struct Sight<'w> {
    pub id: EntityId,
    pub position: Option<[f32; 2]>,
    pub version: u64,
    pub bytes: &'w [u8],
    pub patch: Option<&'w [u8]>,
}

pub(in crate::server) struct Survey<'w> {
    /// In the order of their ids. The rest refers to them by index.
    pub(super) sights: Vec<Sight<'w>>,
    distance: f32,
    everywhere: Vec<usize>,
    /// Sorted by row and column, in cells as wide as the furthest sight.
    grid: Vec<([i32; 2], [f32; 2], usize)>,
}

/// A set of sights. As bits, they need no sorting, and no branch to add.
#[derive(Default)]
pub(in crate::server) struct Found {
    /// For each 64: those within the leeway, and those within the distance.
    words: Vec<[u64; 2]>,
}

impl Found {
    fn mark(&mut self, index: usize, is_within_leeway: bool, is_near: bool) {
        let [leeway, near] = &mut self.words[index / 64];
        *leeway |= u64::from(is_within_leeway) << (index % 64);
        *near |= u64::from(is_near) << (index % 64);
    }

    /// Empties it in order. Each comes with whether it is in sight only for one who has seen it already.
    pub(super) fn drain(&mut self, mut visit: impl FnMut(usize, bool)) {
        for (word, [mut leeway, near]) in self.words.drain(..).enumerate() {
            while leeway != 0 {
                let bit = leeway.trailing_zeros() as usize;
                visit(64 * word + bit, near >> bit & 1 == 0);
                leeway &= leeway - 1;
            }
        }
    }
}

impl<'w> Survey<'w> {
    pub(super) fn new(sights: Vec<Sight<'w>>, distance: f32) -> Self {
        let mut survey = Self { sights, distance, everywhere: Vec::new(), grid: Vec::new() };
        for (index, sight) in survey.sights.iter().enumerate() {
            match sight.position.filter(|_| distance.is_finite()) {
                Some(position) => survey.grid.push((survey.cell(position), position, index)),
                None => survey.everywhere.push(index),
            }
        }
        survey.grid.sort_unstable_by_key(|entry| entry.0);
        survey
    }

    pub(super) fn index(&self, entity: EntityId) -> Option<usize> {
        self.sights.binary_search_by_key(&entity, |sight| sight.id).ok()
    }

    /// Finds what is in sight from a point, and the avatar wherever it is.
    pub(super) fn look(&self, from: Option<[f32; 2]>, avatar: Option<usize>, found: &mut Found) {
        found.words.resize(self.sights.len().div_ceil(64), [0; 2]);
        self.everywhere.iter().chain(&avatar).for_each(|&index| found.mark(index, true, true));
        let Some([x, y]) = from else { return };
        let ([row, column], near) = (self.cell([x, y]), self.distance * self.distance);
        for row in row - 1..=row + 1 {
            let start = self.grid.partition_point(|entry| entry.0 < [row, column - 1]);
            let length = self.grid[start..].partition_point(|entry| entry.0 <= [row, column + 1]);
            for &(_, position, index) in &self.grid[start..start + length] {
                let squared = (position[0] - x).powi(2) + (position[1] - y).powi(2);
                found.mark(index, squared <= LEEWAY * LEEWAY * near, squared <= near);
            }
        }
    }

    fn cell(&self, [x, y]: [f32; 2]) -> [i32; 2] {
        [y, x].map(|along| {
            ((along / (LEEWAY * self.distance)).floor() as i32).clamp(i32::MIN + 1, i32::MAX - 1)
        })
    }
}
