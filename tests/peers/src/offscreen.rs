//! egui drawing into a texture, with the default options of its wgpu renderer.

use std::time::Instant;

use egui::{Context, Event, Pos2, RawInput, Rect, Ui, vec2};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};

use crate::Result;

pub struct Offscreen {
    adapter: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    target: wgpu::TextureView,
    renderer: Renderer,
    context: Context,
    started: Instant,
}

const WIDTH: u32 = 1920;
const HEIGHT: u32 = 1080;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

impl Offscreen {
    /// Picks its adapter as Maquette does.
    pub fn new() -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter =
            pollster::block_on(
                instance.request_adapter(&wgpu::RequestAdapterOptions {
                    power_preference: wgpu::PowerPreference::from_env()
                        .unwrap_or(wgpu::PowerPreference::HighPerformance),
                    ..Default::default()
                }),
            )?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_limits: adapter.limits(),
                ..Default::default()
            }))?;
        let target = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("frame"),
            size: wgpu::Extent3d {
                width: WIDTH,
                height: HEIGHT,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let info = adapter.get_info();
        Ok(Self {
            adapter: format!("{} ({:?})", info.name, info.backend),
            target: target.create_view(&Default::default()),
            renderer: Renderer::new(&device, FORMAT, RendererOptions::default()),
            device,
            queue,
            context: Context::default(),
            started: Instant::now(),
        })
    }

    pub fn adapter(&self) -> &str {
        &self.adapter
    }

    /// Takes an event to a frame, and returns when the GPU has finished it.
    pub fn frame(&mut self, event: Option<Event>, ui: impl FnMut(&mut Ui)) -> Result<()> {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(
                Pos2::ZERO,
                vec2(WIDTH as f32, HEIGHT as f32),
            )),
            time: Some(self.started.elapsed().as_secs_f64()),
            events: event.into_iter().collect(),
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, ui);
        let pixels_per_point = output.pixels_per_point;
        let meshes = self.context.tessellate(output.shapes, pixels_per_point);
        for (id, changes) in output.textures_delta.set.drain() {
            for change in changes {
                self.renderer
                    .update_texture(&self.device, &self.queue, id, &change);
            }
        }

        let screen = ScreenDescriptor {
            size_in_pixels: [WIDTH, HEIGHT],
            pixels_per_point,
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let uploads =
            self.renderer
                .update_buffers(&self.device, &self.queue, &mut encoder, &meshes, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        self.renderer
            .render(&mut pass.forget_lifetime(), &meshes, &screen);
        self.queue
            .submit(uploads.into_iter().chain([encoder.finish()]));
        self.device.poll(wgpu::PollType::wait_indefinitely())?;

        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
        Ok(())
    }
}
