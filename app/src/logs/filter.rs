use tracing_subscriber::filter::{LevelFilter, Targets};

use super::LogLevel;

/// Reads `level,crate=level,crate::module=level`, with any spaces around the parts.
pub(crate) fn parse_filter(text: &str) -> Result<Targets, String> {
    let packed: String = text.split_whitespace().collect();
    let parts: Vec<_> = packed.split(',').filter(|part| !part.is_empty()).collect();
    if parts.is_empty() {
        return Ok(Targets::new());
    }
    let explain = |error| format!("`{text}` is not a log filter such as `warn,orbit=debug`: {error}");
    parts.join(",").parse().map_err(explain)
}

/// `level` for the game's crates and warnings for the rest, with `filter` over that.
pub(super) fn combine(games: &[String], level: LogLevel, filter: &str) -> Result<Targets, String> {
    let filter = parse_filter(filter)?;
    let others = filter.default_level().unwrap_or(level.min(LogLevel::Warn).filter());
    let games = games.iter().map(|game| (game, level.filter().max(others)));
    // Drivers complain of each backend that a machine lacks. A failure that matters comes back as an error.
    let drivers = (others <= LevelFilter::WARN).then_some(("wgpu_hal", LevelFilter::OFF));
    Ok(Targets::new().with_default(others).with_targets(drivers).with_targets(games).with_targets(filter))
}
