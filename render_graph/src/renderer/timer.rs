//! The GPU's time for each pass.

use std::time::Duration;

use patchlight_graph::Step;

use crate::Result;
use crate::gpu::Gpu;

pub(super) struct Timer {
    queries: wgpu::QuerySet,
    /// The steps of the last frame, each with two queries. There may be more steps than there is room for.
    steps: Vec<usize>,
    is_running: bool,
}

impl Timer {
    const QUERIES: u32 = wgpu::QUERY_SET_MAX_QUERIES;

    pub fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: Self::QUERIES };
        let can = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        can.then(|| Self {
            queries: gpu.device.create_query_set(&descriptor),
            steps: Vec::new(),
            is_running: false,
        })
    }

    pub fn clear(&mut self) {
        self.steps.clear();
    }

    pub fn start(&mut self, encoder: &mut wgpu::CommandEncoder, step: Step<'_>) {
        self.is_running = 2 * self.steps.len() < Self::QUERIES as usize;
        if self.is_running {
            self.stamp(encoder, 2 * self.steps.len());
            self.steps.push(step.index());
        }
    }

    pub fn stop(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if self.is_running {
            self.stamp(encoder, 2 * self.steps.len() - 1);
        }
    }

    /// An empty pass takes the time wherever there are timestamps at all, also around commands that are the user's.
    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, query: usize) {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(query as u32),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    }

    /// Waits for the GPU. Each time comes with the index of its step.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<(usize, Duration)>> {
        if self.steps.is_empty() {
            return Ok(Vec::new());
        }
        let size = self.steps.len() * size_of::<[u64; 2]>();
        let resolved = gpu.buffer(size, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let (mapped, mut encoder) = (gpu.buffer(size, wgpu::BufferUsages::MAP_READ), gpu.encoder());
        encoder.resolve_query_set(&self.queries, 0..2 * self.steps.len() as u32, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &mapped, 0, None);
        gpu.submit(encoder.finish());
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&gpu.fetch(&mapped)?);
        let period = f64::from(gpu.queue.get_timestamp_period());
        let time =
            |[start, end]: [u64; 2]| Duration::from_nanos((end.saturating_sub(start) as f64 * period) as u64);
        Ok(self.steps.iter().copied().zip(ticks.into_iter().map(time)).collect())
    }
}
