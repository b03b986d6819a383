//! Places boxes in columns from left to right, so that few edges cross and none runs under a box.

const COLUMN_GAP: f32 = 56.0;
const ROW_GAP: f32 = 18.0;
/// How far the handles of a U-turn reach into the gap between columns.
const TURN: f32 = 28.0;
const ORDERING_ROUNDS: usize = 4;

/// Long edges get a waypoint in each column that they cross, until there are this many in all.
const WAYPOINT_LIMIT: usize = 100_000;

/// An edge from one box to another, with the height of each end below the top of its box.
pub(super) struct Link {
    pub from: (usize, f32),
    pub to: (usize, f32),
}

/// A cubic Bézier curve.
pub(super) type Curve = [[f32; 2]; 4];

pub(super) struct Layout {
    /// The top left corner of each box.
    pub corners: Vec<[f32; 2]>,
    /// For each link, its curves. It runs straight from the end of one to the start of the next.
    pub routes: Vec<Vec<Curve>>,
    pub size: [f32; 2],
}

/// A box, or a waypoint, which has no height.
#[derive(Clone, Default)]
struct Item {
    column: usize,
    height: f32,
    top: f32,
    /// Neighbours to the left and to the right, each with the offset of its top from ours when level.
    neighbours: [Vec<(usize, f32)>; 2],
}

/// `sizes` must be in an order in which only the links that close loops point backwards.
pub(super) fn arrange(sizes: &[[f32; 2]], links: &[Link]) -> Layout {
    let columns = assign_columns(sizes.len(), links);
    let boxes = sizes.iter().zip(&columns);
    let mut items: Vec<Item> =
        boxes.map(|(size, &column)| Item { column, height: size[1], ..Item::default() }).collect();
    let paths: Vec<_> =
        links.iter().map(|link| thread(&mut items, link, sizes.len() + WAYPOINT_LIMIT)).collect();

    let mut stacks = vec![Vec::new(); columns.iter().max().map_or(0, |last| last + 1)];
    for (index, item) in items.iter().enumerate() {
        stacks[item.column].push(index);
    }
    for _ in 0..ORDERING_ROUNDS {
        stacks.iter_mut().for_each(|stack| settle(&mut items, stack, 0));
        stacks.iter_mut().rev().for_each(|stack| settle(&mut items, stack, 1));
    }
    let highest = items.iter().map(|item| item.top).fold(f32::INFINITY, f32::min);
    items.iter_mut().for_each(|item| item.top = (item.top - highest).round());

    let mut spans = Vec::new();
    for stack in &stacks {
        let left = spans.last().map_or(0.0, |span: &[f32; 2]| span[1] + COLUMN_GAP);
        spans.push([
            left,
            left + stack.iter().filter_map(|&item| sizes.get(item)).fold(0.0, |w, s| s[0].max(w)),
        ]);
    }
    let route = |path: &Vec<(usize, f32)>| {
        // A link leaves and arrives heading right. One that goes back heads left in between.
        let goes_back = items[path[0].0].column >= items[path[path.len() - 1].0].column;
        let heads_right = |at: usize| !goes_back || at == 0 || at == path.len() - 1;
        let point = |at: usize, right_side: bool| {
            let (item, drop) = (&items[path[at].0], path[at].1);
            [spans[item.column][usize::from(right_side)], item.top + drop]
        };
        let curve = |at: usize| {
            let ([x0, y0], [x1, y1]) = (point(at, heads_right(at)), point(at + 1, !heads_right(at + 1)));
            let reach = ((x1 - x0).abs() / 2.0).max(TURN);
            let [leave, arrive] = [at, at + 1].map(|at| if heads_right(at) { reach } else { -reach });
            [[x0, y0], [x0 + leave, y0], [x1 - arrive, y1], [x1, y1]]
        };
        (0..path.len() - 1).map(curve).collect()
    };
    Layout {
        corners: items[..sizes.len()].iter().map(|item| [spans[item.column][0], item.top]).collect(),
        routes: paths.iter().map(route).collect(),
        size: [
            spans.last().map_or(0.0, |span| span[1]),
            items.iter().fold(0.0, |h, i| (i.top + i.height).max(h)),
        ],
    }
}

/// Each box goes right of all its sources, and then as near to its first reader as it can.
fn assign_columns(count: usize, links: &[Link]) -> Vec<usize> {
    let mut forward: Vec<_> =
        links.iter().map(|link| (link.from.0, link.to.0)).filter(|(a, b)| a < b).collect();
    forward.sort_unstable();
    let mut columns = vec![0; count];
    for &(from, to) in &forward {
        columns[to] = columns[to].max(columns[from] + 1);
    }
    for readers in forward.chunk_by(|a, b| a.0 == b.0).rev() {
        columns[readers[0].0] = readers.iter().map(|&(_, to)| columns[to] - 1).min().unwrap_or(0);
    }
    columns
}

/// Adds the waypoints of a link, and returns every item on its way with the height at which it passes.
fn thread(items: &mut Vec<Item>, link: &Link, item_limit: usize) -> Vec<(usize, f32)> {
    let (start, end) = (items[link.from.0].column, items[link.to.0].column);
    let crossed = if start < end { start + 1..end } else { end..start + 1 };
    let first = items.len();
    if first + crossed.len() <= item_limit {
        items.extend(crossed.map(|column| Item { column, ..Item::default() }));
    }
    let waypoints = (first..items.len()).map(|waypoint| (waypoint, 0.0));
    if start < end {
        let path: Vec<_> = [link.from].into_iter().chain(waypoints).chain([link.to]).collect();
        make_neighbours(items, &path);
        return path;
    }
    // A link that goes back passes over both of its boxes. It follows them, and does not pull at them.
    let waypoints: Vec<_> = waypoints.collect();
    make_neighbours(items, &waypoints);
    if let (Some(left), Some(right)) = (waypoints.first(), waypoints.last()) {
        for side in 0..2 {
            items[left.0].neighbours[side].push((link.to.0, -ROW_GAP));
            items[right.0].neighbours[side].push((link.from.0, -ROW_GAP));
        }
    }
    [link.from].into_iter().chain(waypoints.into_iter().rev()).chain([link.to]).collect()
}

/// `path` runs from left to right.
fn make_neighbours(items: &mut [Item], path: &[(usize, f32)]) {
    for pair in path.windows(2) {
        let [(left, left_drop), (right, right_drop)] = [pair[0], pair[1]];
        items[right].neighbours[0].push((left, left_drop - right_drop));
        items[left].neighbours[1].push((right, right_drop - left_drop));
    }
}

/// Moves the items of a column as near as they fit to being level with their neighbours on one side.
fn settle(items: &mut [Item], stack: &mut [usize], side: usize) {
    for &index in stack.iter() {
        let neighbours = &items[index].neighbours[side];
        if !neighbours.is_empty() {
            let level: f32 = neighbours.iter().map(|&(other, offset)| items[other].top + offset).sum();
            items[index].top = level / neighbours.len() as f32;
        }
    }
    let middle = |index: usize| items[index].top + items[index].height / 2.0;
    stack.sort_by(|&a, &b| middle(a).total_cmp(&middle(b)));

    // Items that would overlap are pooled, and each pool stands at the mean of its members' wishes.
    let mut pools: Vec<(f32, usize)> = Vec::new();
    let mut offsets = vec![0.0];
    for (position, &index) in stack.iter().enumerate() {
        let mut pool = (items[index].top - offsets[position], 1);
        while let Some(above) = pools.pop_if(|above| above.0 / above.1 as f32 > pool.0 / pool.1 as f32) {
            pool = (pool.0 + above.0, pool.1 + above.1);
        }
        pools.push(pool);
        offsets.push(offsets[position] + items[index].height + ROW_GAP);
    }
    let bases = pools.iter().flat_map(|&(sum, count)| std::iter::repeat_n(sum / count as f32, count));
    for ((&index, base), offset) in stack.iter().zip(bases).zip(offsets) {
        items[index].top = base + offset;
    }
}
