//! `.cube` files, as Adobe and DaVinci Resolve write them.

use glam::Vec3;
use patchlight_files::{Result, Text, suggestion};

use super::{Axes, Lut};
use crate::renderable::param::Contents;

const CURVE_LIMIT: u32 = 65536;
/// No line needs more than four, but for a title, which is not kept.
const WORD_LIMIT: usize = 64;
const KEYWORDS: [&str; 7] = [
    "TITLE",
    "LUT_1D_SIZE",
    "LUT_3D_SIZE",
    "DOMAIN_MIN",
    "DOMAIN_MAX",
    "LUT_1D_INPUT_RANGE",
    "LUT_3D_INPUT_RANGE",
];

struct Reader {
    curves: Axes,
    cube: Axes,
    entries: Vec<Vec3>,
}

pub(super) fn read(text: &Text) -> Result<Lut> {
    let mut reader = Reader { curves: Axes::NONE, cube: Axes::NONE, entries: Vec::new() };
    let mut offset = 0;
    for line in text.as_str().split_inclusive('\n') {
        let words = line.split('#').next().unwrap_or_default().split_whitespace();
        let words: Vec<&str> = words.take(WORD_LIMIT).collect();
        let start = offset + line.len() - line.trim_start().len();
        reader.take(&words).map_err(|why| text.locate(start).error(why))?;
        offset += line.len();
    }
    let (wanted, Reader { curves, cube, entries }) = (reader.wanted(), reader);
    let message = match entries.len() {
        _ if wanted == 0 => "a `.cube` file needs `LUT_3D_SIZE` or `LUT_1D_SIZE`".into(),
        found if found < wanted => format!("the table ends after {found} of its {wanted} entries"),
        _ if [curves, cube].iter().any(|axes| axes.low.cmpge(axes.high).any()) => {
            return Err(text.locate(0).error("the table's domain has to end above where it starts"));
        }
        _ => return Ok(Lut { curves, cube, table: Contents::new(entries).into() }),
    };
    Err(text.locate(text.as_str().trim_end().len()).error(message))
}

impl Reader {
    fn wanted(&self) -> usize {
        (self.curves.size + self.cube.size.pow(3)) as usize
    }

    fn take(&mut self, words: &[&str]) -> Result<(), String> {
        let Some((first, rest)) = words.split_first() else { return Ok(()) };
        if !first.starts_with(char::is_alphabetic) {
            let entry = numbers(words)?.into();
            return match self.wanted() {
                0 => Err("`LUT_3D_SIZE` or `LUT_1D_SIZE` has to come before the entries".into()),
                wanted if self.entries.len() == wanted => {
                    Err(format!("the table has more than its {wanted} entries"))
                }
                _ => {
                    self.entries.push(entry);
                    Ok(())
                }
            };
        }
        match first.to_ascii_uppercase().as_str() {
            "TITLE" => {}
            "LUT_1D_SIZE" | "LUT_3D_SIZE" if !self.entries.is_empty() => {
                return Err(format!("`{first}` has to come before the entries"));
            }
            "LUT_1D_SIZE" => self.curves.size = size(rest, CURVE_LIMIT)?,
            "LUT_3D_SIZE" => self.cube.size = size(rest, Lut::SIDE_LIMIT)?,
            "DOMAIN_MIN" => [self.curves.low, self.cube.low] = [numbers(rest)?.into(); 2],
            "DOMAIN_MAX" => [self.curves.high, self.cube.high] = [numbers(rest)?.into(); 2],
            "LUT_1D_INPUT_RANGE" => [self.curves.low, self.curves.high] = numbers(rest)?.map(Vec3::splat),
            "LUT_3D_INPUT_RANGE" => [self.cube.low, self.cube.high] = numbers(rest)?.map(Vec3::splat),
            "LUT_IN_VIDEO_RANGE" | "LUT_OUT_VIDEO_RANGE" => {
                return Err("this table is for video levels; export it for the full range".into());
            }
            _ => {
                return Err(format!(
                    "`{first}` is no number or keyword of a `.cube` file{}",
                    suggestion(first, KEYWORDS)
                ));
            }
        }
        Ok(())
    }
}

fn numbers<const COUNT: usize>(words: &[&str]) -> Result<[f32; COUNT], String> {
    let number = |word: &&str| match word.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(format!("`{word}` is not a number; write them as `0.25`, with spaces between")),
    };
    let found = words.iter().map(number).collect::<Result<Vec<_>, _>>()?;
    let or_more = if words.len() + 1 >= WORD_LIMIT { " or more" } else { "" };
    found.try_into().map_err(|_| format!("expected {COUNT} numbers, and found {}{or_more}", words.len()))
}

fn size(words: &[&str], limit: u32) -> Result<u32, String> {
    match numbers(words)? {
        [size] if size.fract() == 0.0 && (2.0..=limit as f32).contains(&size) => Ok(size as u32),
        [size] => Err(format!("the size is a whole number from 2 to {limit}, and this is {size}")),
    }
}
