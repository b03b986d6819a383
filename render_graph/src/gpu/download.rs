//! Bytes on their way from the GPU.

use std::fmt::Display;
use std::sync::mpsc::{Receiver, channel};

use super::Gpu;
use crate::platform::CAN_WAIT;
use crate::{Error, ErrorKind, Result};

/// The most bytes in one buffer of a download. Every GPU allows that many.
const BAND: usize = 64 << 20;

pub(crate) struct Download {
    device: wgpu::Device,
    buffers: Vec<wgpu::Buffer>,
    /// The bytes of a row, and of a row with the padding that a copy needs.
    row: (usize, usize),
    answers: Receiver<Result<(), wgpu::BufferAsyncError>>,
    unanswered: usize,
}

impl Download {
    /// Of a buffer that was made to be mapped, once all that has been submitted is done.
    pub fn of_buffer(gpu: &Gpu, buffer: wgpu::Buffer) -> Self {
        let size = buffer.size() as usize;
        Self::map(gpu, vec![buffer], (size, size))
    }

    pub fn of_texture(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let row = texture.format().block_copy_size(None).unwrap_or(4) as usize * texture.width() as usize;
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let (band, mut encoder, mut buffers) = ((BAND / padded_row).max(1), gpu.encoder(), Vec::new());
        for top in (0..texture.height()).step_by(band) {
            let height = (band as u32).min(texture.height() - top);
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            let buffer =
                buffers.push_mut(gpu.buffer(height as usize * padded_row, wgpu::BufferUsages::MAP_READ));
            let bytes_per_row = Some(padded_row as u32);
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::Extent3d { height, ..texture.size() },
            );
        }
        gpu.queue.submit([encoder.finish()]);
        Self::map(gpu, buffers, (row, padded_row))
    }

    fn map(gpu: &Gpu, buffers: Vec<wgpu::Buffer>, row: (usize, usize)) -> Self {
        let (answer, answers) = channel();
        for buffer in &buffers {
            let answer = answer.clone();
            buffer.map_async(wgpu::MapMode::Read, .., move |mapped| drop(answer.send(mapped)));
        }
        Self { device: gpu.device.clone(), unanswered: buffers.len(), buffers, row, answers }
    }

    /// The bytes, if they have arrived.
    pub fn poll(&mut self) -> Result<Option<Vec<u8>>> {
        self.device.poll(wgpu::PollType::Poll).map_err(failed)?;
        for mapped in self.answers.try_iter() {
            mapped.map_err(failed)?;
            self.unanswered -= 1;
        }
        if self.unanswered > 0 {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(self.buffers.iter().map(|buffer| buffer.size() as usize).sum());
        for buffer in &self.buffers {
            for padded in buffer.get_mapped_range(..).map_err(failed)?.chunks(self.row.1.max(1)) {
                bytes.extend_from_slice(&padded[..self.row.0]);
            }
        }
        Ok(Some(bytes))
    }

    pub fn wait(&mut self) -> Result<Vec<u8>> {
        if let Some(bytes) = self.poll()? {
            return Ok(bytes);
        }
        if !CAN_WAIT {
            return Err(failed("a browser lets nothing wait for that; `take` a `Readback` in a later frame"));
        }
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        self.poll()?.ok_or_else(|| failed("it gave no answer"))
    }
}

fn failed(why: impl Display) -> Error {
    Error::new(ErrorKind::Device, format!("cannot read back from the GPU: {why}"))
}
