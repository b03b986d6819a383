//! The GPU's copies of a shader's arrays. They have a bind group of their own, so that they can grow between plans.

use super::Program;
use crate::pass::Prepare;
use crate::renderable::param::Array;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Arrays {
    /// Each with the stamp of what it holds.
    buffers: Vec<(wgpu::Buffer, Option<u64>)>,
    pub group: Option<wgpu::BindGroup>,
}

impl Arrays {
    pub fn send(
        &mut self,
        arrays: &[Array],
        program: &Program,
        group: &wgpu::BindGroupLayout,
        cx: &mut Prepare<'_>,
    ) -> Result<()> {
        let (gpu, node) = (cx.gpu, cx.step.node());
        for (index, array) in arrays.iter().enumerate() {
            let (contents, held) = (&array.contents, self.buffers.get(index));
            if !cx.afresh && held.is_some_and(|held| held.1 == Some(contents.stamp)) {
                continue;
            }
            let Some(layout) = program.layout(&array.name) else { continue };
            layout.check(array, &contents.types).map_err(|why| Error::invalid(format!("{node}: {why}")))?;
            let bytes = contents.count.max(1) as u64 * layout.stride as u64;
            gpu.check_bytes(format_args!("the array `{}` of {node}", array.name), bytes)?;
            if held.is_none_or(|held| held.0.size() < bytes) {
                let roomy =
                    Some(bytes.next_power_of_two()).filter(|&roomy| gpu.check_bytes("", roomy).is_ok());
                let buffer = (gpu.buffer(roomy.unwrap_or(bytes) as usize, wgpu::BufferUsages::STORAGE), None);
                match self.buffers.get_mut(index) {
                    Some(old) => *old = buffer,
                    None => self.buffers.push(buffer),
                }
                self.group = None;
            }
            let Some((buffer, stamp)) = self.buffers.get_mut(index) else { continue };
            if contents.count > 0 {
                gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&layout.spread(contents)));
            }
            *stamp = Some(contents.stamp);
            cx.mark_changed();
        }
        let buffers = self.buffers.iter().map(|held| held.0.as_entire_binding());
        self.group.get_or_insert_with(|| gpu.bind_group(group, buffers));
        Ok(())
    }
}
