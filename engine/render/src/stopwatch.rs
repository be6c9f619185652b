//! The time that the GPU spends on a frame, by its own clock.

use std::{cell::Cell, time::Duration};

use crate::{RenderError, gpu::Gpu};

/// Stamps the start and the end of each of a frame's submissions.
pub struct Stopwatch {
    stamps: wgpu::QuerySet,
    taken: Cell<u32>,
}

impl Stopwatch {
    pub const FEATURES: wgpu::Features =
        wgpu::Features::TIMESTAMP_QUERY.union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
    /// Enough for the interface and for more views than a window has.
    const MOST_STAMPS: u32 = 64;

    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("stopwatch"),
            ty: wgpu::QueryType::Timestamp,
            count: Self::MOST_STAMPS,
        };
        device.features().contains(Self::FEATURES).then(|| Self {
            stamps: device.create_query_set(&descriptor),
            taken: Cell::new(0),
        })
    }

    pub fn reset(&self) {
        self.taken.set(0);
    }

    pub fn stamp(&self, encoder: &mut wgpu::CommandEncoder) {
        if self.taken.get() < Self::MOST_STAMPS {
            encoder.write_timestamp(&self.stamps, self.taken.replace(self.taken.get() + 1));
        }
    }

    /// Waits for the GPU.
    pub fn read(&self, gpu: &Gpu) -> Result<Duration, RenderError> {
        let count = self.taken.get();
        if count == 0 {
            return Ok(Duration::ZERO);
        }
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let resolved = gpu.buffer(
            "stamps",
            wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            size,
        );
        let readable = gpu.buffer("stamps", wgpu::BufferUsages::MAP_READ, size);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.stamps, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        gpu.queue.submit([encoder.finish()]);
        readable.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait()?;
        let bytes = readable
            .get_mapped_range(..)
            .map_err(|error| RenderError::Driver(error.to_string()))?;
        let stamps = Vec::from_iter(
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&stamp| u64::from_ne_bytes(stamp)),
        );
        let ticks: u64 = stamps
            .as_chunks()
            .0
            .iter()
            .map(|&[start, end]| end.saturating_sub(start))
            .sum();
        Ok(Duration::from_secs_f64(
            ticks as f64 * f64::from(gpu.queue.get_timestamp_period()) * 1e-9,
        ))
    }
}
