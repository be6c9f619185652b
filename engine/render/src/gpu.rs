//! The device, and the few ways in which the renderer uses it.

use std::{
    cell::Cell,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use bytemuck::Pod;
use glam::{UVec2, Vec2};
use maquette_geom::Rect;

use crate::{
    RenderError, Stats,
    pipelines::{Pipeline, Pipelines},
    stopwatch::Stopwatch,
};

/// Not sRGB, so that blending happens on encoded colours, as SVG and text rendering expect.
/// Windows take their channels in this order, so the frame can be copied to them.
pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The graphics API to draw with. The environment variable `WGPU_BACKEND` overrides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The platform's native API, or OpenGL where that finds no adapter.
    #[default]
    Automatic,
    /// On Linux and Windows.
    Vulkan,
    /// On macOS.
    Metal,
    /// On Windows.
    Dx12,
    /// For old drivers. It smooths edges more slowly.
    OpenGl,
}

impl Backend {
    /// The first success of `attempt`, or its first failure.
    pub(crate) fn try_each<T>(
        self,
        attempt: impl Fn(wgpu::Backends) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        match (wgpu::Backends::from_env(), self) {
            (Some(backends), _) => attempt(backends),
            // Merely loading OpenGL costs time and memory, so it waits until it is needed.
            (None, Self::Automatic) => attempt(wgpu::Backends::PRIMARY)
                .or_else(|error| attempt(wgpu::Backends::GL).map_err(|_| error)),
            (None, Self::Vulkan) => attempt(wgpu::Backends::VULKAN),
            (None, Self::Metal) => attempt(wgpu::Backends::METAL),
            (None, Self::Dx12) => attempt(wgpu::Backends::DX12),
            (None, Self::OpenGl) => attempt(wgpu::Backends::GL),
        }
    }
}

pub fn instance(backends: wgpu::Backends, base: wgpu::InstanceDescriptor) -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        // Nothing is drawn indirectly, and checking for it compiles shaders at start-up.
        flags: base.flags - wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL,
        ..base
    })
}

pub type Opened = Result<(wgpu::Device, wgpu::Queue), Box<dyn std::error::Error>>;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub pipelines: Pipelines,
    /// Whether the adapter is a rasteriser that runs on the CPU.
    pub is_software: bool,
    pub refines_gradually: bool,
    pub time_in_driver: Cell<Duration>,
    /// Whether a shader can read a multisampled texture. On OpenGL, wgpu leaves it blank.
    pub can_read_samples: bool,
    pub can_compute: bool,
    /// The work of the frame in progress.
    pub stats: Stats,
    /// Only while a benchmark asks for one.
    pub stopwatch: Option<Stopwatch>,
    /// Where wgpu's callbacks leave the first error. Its default is to panic.
    failure: Arc<Mutex<Option<RenderError>>>,
}

impl Gpu {
    pub fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, RenderError> {
        let adapter =
            pollster::block_on(
                instance.request_adapter(&wgpu::RequestAdapterOptions {
                    power_preference: wgpu::PowerPreference::from_env()
                        .unwrap_or(wgpu::PowerPreference::HighPerformance),
                    compatible_surface: surface,
                    ..Default::default()
                }),
            )
            .map_err(|error| {
                log::debug!("{error}");
                RenderError::NoAdapter("none was found".to_owned())
            })?;
        Self::on_adapter(adapter, |adapter, descriptor| {
            Ok(pollster::block_on(adapter.request_device(descriptor))?)
        })
    }

    /// `open` makes the device that is described to it.
    pub fn on_adapter(
        adapter: wgpu::Adapter,
        open: impl FnOnce(&wgpu::Adapter, &wgpu::DeviceDescriptor) -> Opened,
    ) -> Result<Self, RenderError> {
        let info = adapter.get_info();
        let abilities = adapter.get_downlevel_capabilities().flags;
        if !abilities.contains(wgpu::DownlevelFlags::VERTEX_STORAGE) {
            return Err(RenderError::NoAdapter(format!("{} is too old", info.name)));
        }
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("maquette"),
            required_features: adapter.features() & Stopwatch::FEATURES,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = open(&adapter, &descriptor)
            .map_err(|error| RenderError::NoAdapter(format!("{}: {error}", info.name)))?;

        let failure = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
            slot.get_or_insert_with(|| RenderError::Driver(error.to_string()));
        }));
        let slot = Arc::clone(&failure);
        device.set_device_lost_callback(move |_, message| {
            *slot.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(RenderError::DeviceLost(message));
        });

        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        Ok(Self {
            pipelines: Pipelines::new(&device, is_software),
            adapter,
            device,
            queue,
            is_software,
            refines_gradually: false,
            time_in_driver: Cell::default(),
            can_compute: abilities.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS),
            can_read_samples: info.backend != wgpu::Backend::Gl,
            stats: Stats::default(),
            stopwatch: None,
            failure,
        })
    }

    /// Reports the first error since the last check. A lost device is reported for ever.
    pub fn check(&self) -> Result<(), RenderError> {
        let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
        match &*failure {
            Some(lost @ RenderError::DeviceLost(_)) => Err(lost.clone()),
            _ => failure.take().map_or(Ok(()), Err),
        }
    }

    pub fn check_size(&self, size: UVec2) -> Result<(), RenderError> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(RenderError::Size { size, limit });
        }
        Ok(())
    }

    pub fn wait(&self) -> Result<(), RenderError> {
        let polled = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        polled
            .map(drop)
            .map_err(|error| RenderError::Driver(error.to_string()))
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some(label) };
        let mut encoder = self.device.create_command_encoder(&descriptor);
        self.stopwatch
            .iter()
            .for_each(|stopwatch| stopwatch.stamp(&mut encoder));
        encoder
    }

    pub fn submit(&self, mut encoder: wgpu::CommandEncoder) {
        self.stopwatch
            .iter()
            .for_each(|stopwatch| stopwatch.stamp(&mut encoder));
        let (commands, started) = (encoder.finish(), Instant::now());
        self.queue.submit([commands]);
        self.time_in_driver.update(|time| time + started.elapsed());
    }

    pub fn begin_frame(&mut self) {
        self.stats = Stats::default();
        self.time_in_driver.take();
        self.stopwatch.iter().for_each(Stopwatch::reset);
    }

    /// A buffer that can be written to.
    pub fn buffer(&self, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Writes `items` into an array of them, starting at index `first`.
    pub fn write<T: Pod>(&mut self, buffer: &wgpu::Buffer, first: usize, items: &[T]) {
        if !items.is_empty() {
            let offset = (first * size_of::<T>()) as u64;
            self.queue
                .write_buffer(buffer, offset, bytemuck::cast_slice(items));
            self.stats.uploaded_bytes += size_of_val(items) as u64;
        }
    }

    /// Draws with a pipeline whose vertex shader makes one triangle over the whole target.
    pub fn cover_scissor(&mut self, pass: &mut wgpu::RenderPass, pipeline: Pipeline) {
        pass.set_pipeline(self.pipelines.get(pipeline));
        pass.draw(0..3, 0..1);
        self.stats.draw_calls += 1;
    }

    /// A texture that shaders read, and that is filled by [`write_texels`](Self::write_texels).
    pub fn texture(
        &self,
        label: &str,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        mip_level_count: u32,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    /// Fills one level of a texture, in all its layers.
    pub fn write_texels<T: Pod>(&mut self, texture: &wgpu::Texture, mip_level: u32, texels: &[T]) {
        let size = texture
            .size()
            .mip_level_size(mip_level, wgpu::TextureDimension::D2);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(size.width * size_of::<T>() as u32),
            rows_per_image: Some(size.height),
        };
        let level = wgpu::TexelCopyTextureInfo {
            mip_level,
            ..texture.as_image_copy()
        };
        self.queue
            .write_texture(level, bytemuck::cast_slice(texels), layout, size);
        self.stats.uploaded_bytes += size_of_val(texels) as u64;
    }

    /// A texture to draw into. One with a single sample of colour can also be copied.
    pub fn target(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        sample_count: u32,
    ) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usage;
        let also = match (format, sample_count) {
            (DEPTH_FORMAT, 1) => Usage::TEXTURE_BINDING,
            (DEPTH_FORMAT, _) => Usage::empty(),
            (_, 1) => Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            _ if self.can_read_samples => Usage::TEXTURE_BINDING,
            _ => Usage::empty(),
        };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usage::RENDER_ATTACHMENT | also,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }
}

/// A buffer whose contents are replaced whole, and which follows their size.
pub struct ListBuffer {
    label: &'static str,
    buffer: wgpu::Buffer,
}

impl ListBuffer {
    const SMALLEST: u64 = 1 << 16;

    pub fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        let buffer = gpu.buffer(label, usage, Self::SMALLEST);
        Self { label, buffer }
    }

    pub fn replace<T: Pod>(&mut self, gpu: &mut Gpu, items: &[T]) {
        let needed = (size_of_val(items) as u64).max(Self::SMALLEST);
        if !(needed..needed * 64).contains(&self.buffer.size()) {
            let size = (needed + needed / 2).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
            self.buffer = gpu.buffer(self.label, self.buffer.usage(), size);
        }
        gpu.write(&self.buffer, 0, items);
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(..)
    }
}

pub fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    }
}

pub fn size_of_texture(texture: &wgpu::Texture) -> UVec2 {
    UVec2::new(texture.width(), texture.height())
}

/// What a pass draws into.
#[derive(Clone, Copy)]
pub struct Attachments<'a> {
    pub color: &'a wgpu::TextureView,
    pub depth: Option<&'a wgpu::TextureView>,
    pub resolve_target: Option<&'a wgpu::TextureView>,
}

impl<'a> Attachments<'a> {
    pub fn new(color: &'a wgpu::TextureView, depth: Option<&'a wgpu::TextureView>) -> Self {
        Self {
            color,
            depth,
            resolve_target: None,
        }
    }
}

/// Starts drawing over what the attachments hold, or over `clear` and the farthest depth.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    attachments: Attachments,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
        wgpu::Operations {
            load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
            // wgpu would zero the whole of a discarded attachment before it is next loaded.
            store: wgpu::StoreOp::Store,
        }
    }
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: attachments.color,
            depth_slice: None,
            resolve_target: attachments.resolve_target,
            ops: operations(clear),
        })],
        depth_stencil_attachment: (attachments.depth).map(|view| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(operations(clear.map(|_| 0.0))),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    })
}

pub fn set_scissor(pass: &mut wgpu::RenderPass, rect: Rect) {
    let (min, size) = (rect.min.as_uvec2(), rect.size().as_uvec2());
    pass.set_scissor_rect(min.x, min.y, size.x, size.y);
}

/// Fills `area` of `target` from `source`, whose top left corner is laid on `source_at`.
pub fn copy_area(
    encoder: &mut wgpu::CommandEncoder,
    source: &wgpu::Texture,
    source_at: Vec2,
    target: &wgpu::Texture,
    area: Rect,
) {
    fn corner(texture: &wgpu::Texture, at: Vec2) -> wgpu::TexelCopyTextureInfo<'_> {
        let UVec2 { x, y } = at.as_uvec2();
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..texture.as_image_copy()
        }
    }
    let area = area.intersection(Rect::new(source_at, size_of_texture(source).as_vec2()));
    if !area.is_empty() {
        encoder.copy_texture_to_texture(
            corner(source, area.min - source_at),
            corner(target, area.min),
            extent(area.size().as_uvec2()),
        );
    }
}
