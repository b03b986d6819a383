//! The Tracy profiler. Nothing of it runs, and no socket is open, until its layer is made.

use tracing_subscriber::{Layer, Registry};

/// Tells Tracy that a frame has ended. It does nothing unless Tracy was [asked for](super::Logs::tracy).
pub fn frame_mark() {
    #[cfg(feature = "tracy")]
    if let Some(client) = tracing_tracy::client::Client::running() {
        client.frame_mark();
    }
}

/// It takes every span down to the debug level, whatever is logged, and events down to info.
#[cfg(feature = "tracy")]
pub(super) fn layer() -> Option<Box<dyn Layer<Registry> + Send + Sync>> {
    use tracing::Level;
    use tracing_subscriber::filter::filter_fn;

    let filter = filter_fn(|it| *it.level() <= if it.is_span() { Level::DEBUG } else { Level::INFO });
    Some(tracing_tracy::TracyLayer::default().with_filter(filter.with_max_level_hint(Level::DEBUG)).boxed())
}

#[cfg(not(feature = "tracy"))]
pub(super) fn layer() -> Option<Box<dyn Layer<Registry> + Send + Sync>> {
    None
}
