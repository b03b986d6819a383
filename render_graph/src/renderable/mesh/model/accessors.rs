//! Numbers out of buffers: of any type, packed or interleaved, dense or sparse.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::container::{Container, part};
use super::{Fallible, look_up};

/// An accessor whose type is known to suit its use.
pub(super) struct Accessor<'a> {
    container: &'a Container<'a>,
    index: Index<json::Accessor>,
    json: &'a json::Accessor,
    component: ComponentType,
    width: usize,
}

impl<'a> Accessor<'a> {
    /// `widths` are how many numbers an element may have.
    pub fn new(
        container: &'a Container<'a>,
        index: Index<json::Accessor>,
        widths: &[usize],
    ) -> Fallible<Self> {
        let json = look_up(&container.root.accessors, index, "accessor")?;
        let (Checked::Valid(component), Checked::Valid(shape)) = (&json.component_type, &json.type_) else {
            return Err(format!("accessor {index} has an unknown `type` or `componentType`"));
        };
        let width = shape.multiplicity();
        if !widths.contains(&width) {
            return Err(format!(
                "accessor {index} has {width} numbers in an element, and needs {}",
                widths[0]
            ));
        }
        Ok(Self { container, index, json, component: component.0, width })
    }

    /// Reading allocates this many elements, so it has to be one that was budgeted.
    pub fn count(&self) -> u64 {
        self.json.count.0
    }

    /// Elements of fewer than four numbers are filled up with 1.
    pub fn floats(&self) -> Fallible<Vec<[f32; 4]>> {
        let (component, normalized) = (self.component, self.json.normalized);
        self.read(|element| {
            let mut numbers =
                element.chunks_exact(component.size()).map(|bytes| float(bytes, component, normalized));
            std::array::from_fn(|_| numbers.next().unwrap_or(1.0))
        })
    }

    pub fn integers(&self) -> Fallible<Vec<u32>> {
        match self.component {
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => self.read(integer),
            other => {
                Err(format!("accessor {} holds {other:?}, and indices are unsigned integers", self.index))
            }
        }
    }

    fn read<T: Clone>(&self, decode: impl Fn(&[u8]) -> T) -> Fallible<Vec<T>> {
        let (json, size) = (self.json, self.width * self.component.size());
        let mut values: Vec<T> = match json.buffer_view {
            Some(view) => {
                let start = json.byte_offset.map_or(0, |offset| offset.0);
                self.elements(view, start, self.count(), size)?.map(&decode).collect()
            }
            None => vec![decode(&vec![0; size]); self.count() as usize],
        };
        let Some(sparse) = &json.sparse else { return Ok(values) };
        let (count, places, news) = (sparse.count.0, &sparse.indices, &sparse.values);
        let (Checked::Valid(component), true) = (&places.component_type, count <= self.count()) else {
            return Err(format!(
                "the sparse part of accessor {} is too long, or of an unknown type",
                self.index
            ));
        };
        let places = self.elements(places.buffer_view, places.byte_offset.0, count, component.0.size())?;
        let news = self.elements(news.buffer_view, news.byte_offset.0, count, size)?;
        for (place, new) in places.map(integer).zip(news) {
            let beyond = || format!("accessor {} replaces element {place} of {}", self.index, self.count());
            *values.get_mut(place as usize).ok_or_else(beyond)? = decode(new);
        }
        Ok(values)
    }

    fn elements(
        &self,
        view: Index<json::buffer::View>,
        start: u64,
        count: u64,
        size: usize,
    ) -> Fallible<impl Iterator<Item = &'a [u8]>> {
        let (index, (bytes, stride)) = (self.index, self.container.view(view)?);
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!("accessor {index} has elements of {size} bytes, and a stride of {stride}"));
        }
        let length = count
            .checked_sub(1)
            .map_or(0, |gaps| gaps.saturating_mul(stride as u64).saturating_add(size as u64));
        let bytes = part(bytes, start, length).ok_or_else(|| {
            format!(
                "accessor {index} takes {length} bytes from {start} on, and buffer view {view} has {}",
                bytes.len()
            )
        })?;
        Ok(bytes.chunks(stride).map(move |element| &element[..size]))
    }
}

fn integer(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

fn float(bytes: &[u8], component: ComponentType, normalized: bool) -> f32 {
    let bits = integer(bytes);
    let (value, most) = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
        ComponentType::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
        ComponentType::U8 => (bits as f32, f32::from(u8::MAX)),
        ComponentType::U16 => (bits as f32, f32::from(u16::MAX)),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if normalized { (value / most).max(-1.0) } else { value }
}
