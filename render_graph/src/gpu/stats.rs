/// What a [`Renderer`](crate::Renderer) has done since it was made. A steady frame adds only passes and draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Plans compiled.
    pub plans: u64,
    /// Pipelines created.
    pub pipelines: u64,
    /// Textures created, for targets and for uploads.
    pub textures: u64,
    /// Buffers created.
    pub buffers: u64,
    /// Bind groups created.
    pub bind_groups: u64,
    /// Render and compute passes recorded. Renderables that are merged count as one, and those skipped as none.
    pub passes: u64,
    /// Draw calls recorded.
    pub draws: u64,
    /// Times that a lost device was replaced. Previous frames are lost with it, as in a [reset](crate::Renderer::reset).
    pub recoveries: u64,
}
