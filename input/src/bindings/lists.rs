//! One chord or axis in a file: text, or a table of text and options.

use std::time::Duration;

use glam::Vec2;
use patchlight_files::{Table, Value};
use toml_edit::{Array, InlineTable};

use crate::chord::Trigger;
use crate::{Axis, Chord, Error, Result};

pub(super) fn read_chord(value: &Value) -> Result<Chord> {
    let Ok(table) = value.table() else { return parse_chord(value) };
    table.allow_only(&["chord", "within_ms", "hold_ms", "tap_ms", "repeat_ms", "repeat_after_ms"])?;
    let mut chord = parse_chord(table.require("chord")?)?;
    if let (Some(tap), Some(other)) =
        (table.get("tap_ms"), ["hold_ms", "repeat_ms"].into_iter().find(|key| table.get(key).is_some()))
    {
        return Err(tap.error(format!("a tap cannot have `{other}` too; make them two bindings")));
    }
    for (key, set) in
        [("within_ms", Chord::within as fn(_, _) -> _), ("hold_ms", Chord::hold), ("tap_ms", Chord::tap)]
    {
        if let Some(time) = read_time(table, key, Duration::ZERO)? {
            chord = set(chord, time);
        }
    }
    let delay = read_time(table, "repeat_after_ms", Chord::SHORTEST_REPEAT)?;
    match read_time(table, "repeat_ms", Chord::SHORTEST_REPEAT)? {
        Some(interval) => Ok(chord.repeat(delay.unwrap_or(interval), interval)),
        None if delay.is_some() => {
            Err(value.error("`repeat_after_ms` needs `repeat_ms`, the time between repeats"))
        }
        None => Ok(chord),
    }
}

fn parse_chord(value: &Value) -> Result<Chord> {
    let text = value.text().map_err(|_| value.expected("a chord in quotes, such as \"Ctrl+S\""))?;
    text.parse().map_err(|error: Error| match text.parse::<Axis>() {
        Ok(_) => value.error(format!("`{text}` is an axis; put it under `[axes]`")),
        Err(_) => error.or_at(value.location()),
    })
}

fn read_time(table: &Table, key: &str, least: Duration) -> Result<Option<Duration>> {
    let Some(value) = table.get(key) else { return Ok(None) };
    let millis = value.number()?;
    // Rounded, because 0.3 as a float is a little less than 0.3 and a time limit is inclusive.
    match Duration::from_nanos((millis * 1e6).round() as u64) {
        _ if millis < 0.0 => Err(value.error(format!("`{key}` cannot be negative"))),
        time if time < least => Err(value.error(format!("`{key}` must be at least {}", least.as_millis()))),
        time => Ok(Some(time)),
    }
}

pub(super) fn read_axis(value: &Value) -> Result<Axis> {
    let Ok(table) = value.table() else { return parse_axis(value) };
    table.allow_only(&["axis", "dead_zone", "scale"])?;
    let mut axis = parse_axis(table.require("axis")?)?;
    if let Some(value) = table.get("dead_zone") {
        match value.number()? as f32 {
            radius @ 0.0..=Axis::WIDEST_DEAD_ZONE => axis = axis.dead_zone(radius),
            _ => return Err(value.error("`dead_zone` is a share of the travel, from 0 to 0.99")),
        }
    }
    let Some(scale) = table.get("scale") else { return Ok(axis) };
    match scale.items() {
        [both] => Ok(axis.scale(both.number()? as f32)),
        [x, y] => Ok(axis.scale_each(Vec2::new(x.number()? as f32, y.number()? as f32))),
        _ => Err(scale.error("`scale` is one number, or two for x and y")),
    }
}

fn parse_axis(value: &Value) -> Result<Axis> {
    let text = value.text().map_err(|_| value.expected("an axis in quotes, such as \"WASD\" or \"A D\""))?;
    text.parse().map_err(|error: Error| error.or_at(value.location()))
}

pub(super) fn write_chord(chord: &Chord) -> toml_edit::Value {
    let limit = Some(chord.time_limit()).filter(|&limit| limit != Chord::DEFAULT_TIME_LIMIT);
    let times = [
        ("within_ms", limit),
        ("hold_ms", if let Trigger::Hold(time) = chord.trigger { Some(time) } else { None }),
        ("tap_ms", if let Trigger::Tap(time) = chord.trigger { Some(time) } else { None }),
        ("repeat_ms", chord.repeat.map(|repeat| repeat.interval)),
        ("repeat_after_ms", chord.repeat.filter(|repeat| repeat.delay != repeat.interval).map(|r| r.delay)),
    ];
    let options = times.map(|(key, time)| (key, time.map(|time| number(time.as_nanos() as f64 / 1e6))));
    with_options("chord", chord.to_string(), options)
}

pub(super) fn write_axis(axis: &Axis) -> toml_edit::Value {
    // By way of text, so that 0.2 is not written as 0.20000000298023224.
    let short = |value: f32| number(value.to_string().parse().unwrap_or_default());
    let scale = match axis.scale {
        Vec2::ONE => None,
        Vec2 { x, y } if x == y => Some(short(x)),
        Vec2 { x, y } => Some(Array::from_iter([short(x), short(y)]).into()),
    };
    let dead_zone = (axis.dead_zone != Axis::DEFAULT_DEAD_ZONE).then(|| short(axis.dead_zone));
    with_options("axis", axis.to_string(), [("dead_zone", dead_zone), ("scale", scale)])
}

fn number(value: f64) -> toml_edit::Value {
    if value as i64 as f64 == value { (value as i64).into() } else { value.into() }
}

fn with_options<'a>(
    key: &'a str,
    text: String,
    options: impl IntoIterator<Item = (&'a str, Option<toml_edit::Value>)>,
) -> toml_edit::Value {
    let options: Vec<_> = options.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    if options.is_empty() {
        return text.into();
    }
    InlineTable::from_iter([(key, text.into())].into_iter().chain(options)).into()
}
