//! Where the cells of each orientation lie.

use glam::{IVec2, Vec2, ivec2, vec2};
use tiled::{Orientation, RenderOrder, StaggerAxis, StaggerIndex};

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// Of the box around a cell.
    pub size: Vec2,
    layout: Layout,
}

#[derive(Clone, Copy)]
enum Layout {
    #[cfg_attr(not(feature = "draw"), expect(dead_code))]
    Square { leftwards: bool, upwards: bool },
    /// With the x of the top corner of cell 0, 0.
    Diamond(f32),
    /// Every other row, or column, is shifted by half a cell.
    Shifted { by_columns: bool, parity: i32, step: Vec2, is_hexagonal: bool },
}

impl Grid {
    pub fn new(map: &tiled::Map) -> Result<Self, &'static str> {
        let mut size = ivec2(map.tile_width as i32, map.tile_height as i32);
        let layout = match map.orientation {
            Orientation::Orthogonal => Layout::Square {
                leftwards: matches!(map.render_order, RenderOrder::LeftDown | RenderOrder::LeftUp),
                upwards: matches!(map.render_order, RenderOrder::RightUp | RenderOrder::LeftUp),
            },
            Orientation::Isometric => Layout::Diamond((i64::from(map.height) * i64::from(size.x) / 2) as f32),
            Orientation::Staggered | Orientation::Hexagonal => {
                let is_hexagonal = map.orientation == Orientation::Hexagonal;
                let side = map.hex_side_length.filter(|_| is_hexagonal).unwrap_or(0).max(0);
                let by_columns = map.stagger_axis == StaggerAxis::X;
                size &= !1;
                let step = if by_columns {
                    size.with_x((size.x - side) / 2 + side)
                } else {
                    size.with_y((size.y - side) / 2 + side)
                };
                let parity = i32::from(map.stagger_index == StaggerIndex::Odd);
                Layout::Shifted { by_columns, parity, step: step.as_vec2(), is_hexagonal }
            }
            Orientation::Oblique => return Err("an oblique map cannot be read; choose another orientation"),
        };
        if size.min_element() <= 0 {
            Err("the map's tiles have no size")
        } else {
            Ok(Self { size: size.as_vec2(), layout })
        }
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.layout, Layout::Shifted { is_hexagonal: true, .. })
    }

    pub fn is_isometric(&self) -> bool {
        matches!(self.layout, Layout::Diamond(_))
    }

    /// The top left of the box around a cell.
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        let (at, half) = (cell.as_vec2(), self.size / 2.0);
        match self.layout {
            Layout::Square { .. } => at * self.size,
            Layout::Diamond(top) => vec2(top - half.x, 0.0) + vec2(at.x - at.y, at.x + at.y) * half,
            Layout::Shifted { by_columns: true, parity, step, .. } => {
                at * step + vec2(0.0, half.y * f32::from(cell.x & 1 == parity))
            }
            Layout::Shifted { parity, step, .. } => {
                at * step + vec2(half.x * f32::from(cell.y & 1 == parity), 0.0)
            }
        }
    }

    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.corner(cell) + self.size / 2.0
    }

    /// A cell's corners, from its centre.
    pub fn outline(&self) -> Vec<Vec2> {
        let Vec2 { x, y } = self.size / 2.0;
        match self.layout {
            Layout::Square { .. } => vec![vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)],
            Layout::Shifted { by_columns: true, step, is_hexagonal: true, .. } => {
                let side = step.x - x;
                vec![
                    vec2(-side, -y),
                    vec2(side, -y),
                    vec2(x, 0.0),
                    vec2(side, y),
                    vec2(-side, y),
                    vec2(-x, 0.0),
                ]
            }
            Layout::Shifted { step, is_hexagonal: true, .. } => {
                let side = step.y - y;
                vec![
                    vec2(0.0, -y),
                    vec2(x, -side),
                    vec2(x, side),
                    vec2(0.0, y),
                    vec2(-x, side),
                    vec2(-x, -side),
                ]
            }
            _ => vec![vec2(0.0, -y), vec2(x, 0.0), vec2(0.0, y), vec2(-x, 0.0)],
        }
    }

    /// Where a point of an object layer lies. An isometric map counts those along its two axes.
    pub fn project(&self, point: Vec2) -> Vec2 {
        let Layout::Diamond(top) = self.layout else { return point };
        vec2(top, 0.0) + vec2(point.x - point.y, point.x + point.y) / self.size.y * self.size / 2.0
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let whole = |at: Vec2| at.floor().as_ivec2().clamp(IVec2::splat(-1 << 28), IVec2::splat(1 << 28));
        match self.layout {
            Layout::Square { .. } => whole(point / self.size),
            Layout::Diamond(top) => {
                let at = (point - vec2(top, 0.0)) / self.size;
                whole(vec2(at.y + at.x, at.y - at.x))
            }
            Layout::Shifted { step, .. } => {
                let (near, outline) = (whole(point / step), self.outline());
                // By how much the cell would have to grow to hold the point.
                let reach = |cell: &IVec2| {
                    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
                    edges
                        .map(|(from, to)| {
                            (point - self.center(*cell)).perp_dot(to - from) / from.perp_dot(*to)
                        })
                        .fold(0.0, f32::max)
                };
                let around =
                    [ivec2(0, 0), ivec2(-1, 0), ivec2(0, -1), ivec2(-1, -1)].map(|offset| near + offset);
                around.into_iter().min_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(near)
            }
        }
    }

    /// The top left and bottom right of a block of cells.
    pub fn area(&self, first: IVec2, count: IVec2) -> [Vec2; 2] {
        let (at, cells, half) = (first.as_vec2(), count.as_vec2(), self.size / 2.0);
        let (corner, size) = match self.layout {
            Layout::Square { .. } => (at * self.size, cells * self.size),
            Layout::Diamond(top) => {
                (vec2(top, 0.0) + vec2(at.x - at.y - cells.y, at.x + at.y) * half, cells.element_sum() * half)
            }
            Layout::Shifted { by_columns, step, .. } => {
                let shift = if by_columns {
                    vec2(0.0, half.y * f32::from(count.x > 1))
                } else {
                    vec2(half.x * f32::from(count.y > 1), 0.0)
                };
                (at * step, (cells - 1.0) * step + self.size + shift)
            }
        };
        [corner, corner + size]
    }

    /// Visits the cells from `first` up to `end` whose boxes may touch an area, in the order of drawing.
    #[cfg(feature = "draw")]
    pub fn visit(&self, [from, to]: [Vec2; 2], [first, end]: [IVec2; 2], mut visit: impl FnMut(IVec2)) {
        let span = |step: Vec2, reach: Vec2| {
            let (least, most) = (((from - reach) / step).floor().as_ivec2(), (to / step).floor().as_ivec2());
            (least.x.max(first.x)..=most.x.min(end.x - 1), least.y.max(first.y)..=most.y.min(end.y - 1))
        };
        match self.layout {
            Layout::Square { leftwards, upwards } => {
                let (columns, rows) = span(self.size, Vec2::ZERO);
                let turn = |at, all: &std::ops::RangeInclusive<i32>, is_turned| {
                    if is_turned { all.start() + all.end() - at } else { at }
                };
                for y in rows.clone() {
                    columns
                        .clone()
                        .for_each(|x| visit(ivec2(turn(x, &columns, leftwards), turn(y, &rows, upwards))));
                }
            }
            Layout::Diamond(top) => {
                let (half, limit) = (self.size / 2.0, Vec2::splat(1e8));
                let [least, most] = [from - self.size, to].map(|at| {
                    ((at - vec2(top - half.x, 0.0)) / half).clamp(-limit, limit).floor().as_ivec2()
                });
                for sum in least.y.max(first.element_sum())..=most.y.min(end.element_sum() - 2) {
                    let (left, right) = ((sum + least.x).div_euclid(2), (sum + most.x).div_euclid(2));
                    (left.max(first.x).max(sum - end.y + 1)..=right.min(end.x - 1).min(sum - first.y))
                        .for_each(|x| visit(ivec2(x, sum - x)));
                }
            }
            Layout::Shifted { by_columns, parity, step, .. } => {
                let (columns, rows) = span(step, self.size);
                for y in rows {
                    // The columns that are shifted down are drawn over their neighbours.
                    let is_late = |x: &i32| by_columns && x & 1 == parity;
                    columns
                        .clone()
                        .filter(|x| !is_late(x))
                        .chain(columns.clone().filter(is_late))
                        .for_each(|x| visit(ivec2(x, y)));
                }
            }
        }
    }

    /// Sorts cells as [`visit`](Self::visit) comes to them.
    #[cfg(feature = "draw")]
    pub fn order(&self, cell: IVec2) -> [i32; 3] {
        match self.layout {
            Layout::Square { leftwards, upwards } => {
                [if upwards { -cell.y } else { cell.y }, 0, if leftwards { -cell.x } else { cell.x }]
            }
            Layout::Diamond(_) => [cell.element_sum(), 0, cell.x],
            Layout::Shifted { by_columns, parity, .. } => {
                [cell.y, i32::from(by_columns && cell.x & 1 == parity), cell.x]
            }
        }
    }
}
