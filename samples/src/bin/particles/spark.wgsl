
// Places are in half heights of the window, from its centre.
struct Spark {
    at: vec2f,
    velocity: vec2f,
    age: f32,
    // Zero in a buffer's first frame.
    lifetime: f32,
}

const STARS = 3u;
