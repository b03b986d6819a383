/// How many paths run side by side.
pub const PATHS: usize = 16;

/// A sample for each path.
pub type Frame = [f32; PATHS];

/// A delay of whole samples for each path.
#[derive(Clone, Debug, Default)]
pub struct Bank {
    samples: Vec<f32>,
    /// Each path's ring lies from its edge to the next.
    edges: [usize; PATHS + 1],
    places: [usize; PATHS],
}

impl Bank {
    pub fn new(lengths: [usize; PATHS]) -> Self {
        let mut edges = [0; PATHS + 1];
        for path in 0..PATHS {
            edges[path + 1] = edges[path] + lengths[path].max(1);
        }
        Self { samples: vec![0.0; edges[PATHS]], edges, places: std::array::from_fn(|path| edges[path]) }
    }

    pub fn length(&self, path: usize) -> usize {
        self.edges[path + 1] - self.edges[path]
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }

    /// What the next push will push out.
    #[inline]
    pub fn oldest(&self) -> Frame {
        self.places.map(|place| self.samples[place])
    }

    #[inline]
    pub fn push(&mut self, frame: &Frame) {
        for (path, place) in self.places.iter_mut().enumerate() {
            self.samples[*place] = frame[path];
            *place = if *place + 1 == self.edges[path + 1] { self.edges[path] } else { *place + 1 };
        }
    }
}

/// Spreads each path evenly over all of them and keeps the energy: a Hadamard matrix, after some changes of sign.
#[inline]
pub fn scatter(frame: Frame) -> Frame {
    // These signs are unlike every row of the matrix, so that no pattern survives two rounds.
    const SIGNS: Frame = [1., 1., 1., -1., 1., 1., 1., -1., 1., 1., 1., -1., -1., -1., -1., 1.];
    let mut frame: Frame = std::array::from_fn(|path| frame[path] * (0.25 * SIGNS[path]));
    for _ in 0..PATHS.ilog2() {
        let before = frame;
        for pair in 0..PATHS / 2 {
            frame[2 * pair] = before[pair] + before[pair + PATHS / 2];
            frame[2 * pair + 1] = before[pair] - before[pair + PATHS / 2];
        }
    }
    frame
}
