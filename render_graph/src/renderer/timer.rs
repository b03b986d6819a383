//! The GPU's time for each pass.

use std::time::Duration;

use patchlight_graph::Step;

use crate::Result;
use crate::gpu::{Download, Gpu};

pub(super) struct Timer {
    queries: wgpu::QuerySet,
    /// Does nothing. Metal gives no time for a pass that has no work at all.
    filler: Option<wgpu::ComputePipeline>,
    /// The steps of the last frame, each with two queries. There may be more steps than there is room for.
    steps: Vec<usize>,
    /// The query for the end of the step that is being recorded, unless its own pass writes that.
    pending_end: Option<u32>,
}

impl Timer {
    const QUERIES: u32 = wgpu::QUERY_SET_MAX_QUERIES;

    pub fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: Self::QUERIES };
        let can = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let filler = |()| {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &gpu.module("the timer", "@compute @workgroup_size(1) fn main() {}"),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        };
        can.then(|| Self {
            queries: gpu.device.create_query_set(&descriptor),
            filler: gpu.check_compute("timing").ok().map(filler),
            steps: Vec::new(),
            pending_end: None,
        })
    }

    pub fn clear(&mut self) {
        self.steps.clear();
    }

    /// Times a step that is one render pass, which has to be begun with what this gives.
    pub fn time_pass(&mut self, step: Step<'_>) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let start = self.reserve(step)?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(start),
            end_of_pass_write_index: Some(start + 1),
        })
    }

    /// Times all commands up to [`stop`](Self::stop), which may be the user's.
    pub fn start(&mut self, encoder: &mut wgpu::CommandEncoder, step: Step<'_>) {
        if let Some(start) = self.reserve(step) {
            self.stamp(encoder, start);
            self.pending_end = Some(start + 1);
        }
    }

    pub fn stop(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(end) = self.pending_end.take() {
            self.stamp(encoder, end);
        }
    }

    /// The first of the step's two queries.
    fn reserve(&mut self, step: Step<'_>) -> Option<u32> {
        let start = Some(2 * self.steps.len() as u32).filter(|&start| start < Self::QUERIES)?;
        self.steps.push(step.index());
        Some(start)
    }

    /// Many GPUs take the time only at the ends of a pass.
    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, query: u32) {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(query),
        });
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        if let Some(filler) = &self.filler {
            pass.set_pipeline(filler);
            pass.dispatch_workgroups(1, 1, 1);
        }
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
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&Download::of_buffer(gpu, mapped).wait()?);
        let period = f64::from(gpu.queue.get_timestamp_period());
        let time =
            |[start, end]: [u64; 2]| Duration::from_nanos((end.saturating_sub(start) as f64 * period) as u64);
        Ok(self.steps.iter().copied().zip(ticks.into_iter().map(time)).collect())
    }
}
