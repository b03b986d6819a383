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

    /// Lists what is in sight from a point, each with whether it is so only for one who has seen it already.
    pub(super) fn look(&self, from: Option<[f32; 2]>, found: &mut Vec<(usize, bool)>) {
        found.extend(self.everywhere.iter().map(|&index| (index, false)));
        let Some([x, y]) = from else { return };
        let ([row, column], near) = (self.cell([x, y]), self.distance * self.distance);
        for row in row - 1..=row + 1 {
            let start = self.grid.partition_point(|entry| entry.0 < [row, column - 1]);
            for &(_, position, index) in
                self.grid[start..].iter().take_while(|entry| entry.0 <= [row, column + 1])
            {
                let squared = (position[0] - x).powi(2) + (position[1] - y).powi(2);
                if squared <= LEEWAY * LEEWAY * near {
                    found.push((index, squared > near));
                }
            }
        }
    }

    fn cell(&self, [x, y]: [f32; 2]) -> [i32; 2] {
        [y, x].map(|along| {
            ((along / (LEEWAY * self.distance)).floor() as i32).clamp(i32::MIN + 1, i32::MAX - 1)
        })
    }
}
