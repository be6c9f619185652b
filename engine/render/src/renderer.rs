//! One frame, from its damage to its finished texture.

use std::time::Duration;

use glam::Vec2;
use maquette_draw::{Damage, Frame};
use maquette_geom::{Bitmap, Rect};

use crate::{
    Backend, RenderError, Stats,
    flat::Painter,
    gpu::{self, COLOR_FORMAT, Gpu},
    pipelines,
    readback::Readback,
    scene::Scenes,
    stopwatch::Stopwatch,
};

/// Draws a series of frames, each over the last.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    scenes: Scenes,
    painter: Painter,
    picture: Option<wgpu::TextureView>,
    /// Whether `picture` shows the previous frame, so that damage alone will bring it up to date.
    is_current: bool,
    changed: Rect,
    readback: Readback,
}

impl Renderer {
    /// A renderer with no window. [`Surface::open`](crate::Surface::open) makes one with.
    pub fn headless() -> Result<Self, RenderError> {
        Backend::Automatic.try_each(|backends| {
            let base = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
            Gpu::new(&gpu::instance(backends, base), None).map(Self::new)
        })
    }

    pub(crate) fn new(gpu: Gpu) -> Self {
        Self {
            scenes: Scenes::default(),
            painter: Painter::new(&gpu),
            picture: None,
            is_current: false,
            changed: Rect::EMPTY,
            readback: Readback::default(),
            gpu,
        }
    }

    /// The adapter's name, API and driver.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        let driver = format!("{} {}", info.driver, info.driver_info);
        format!("{} ({:?}, {})", info.name, info.backend, driver.trim())
    }

    /// Starts the GPU drawing what differs between the previous frame and this one.
    ///
    /// After an error, the next frame is a full redraw.
    pub fn render(&mut self, frame: &Frame) -> Result<Stats, RenderError> {
        self.gpu.begin_frame();
        let drawn = self.draw(frame).and(self.gpu.check());
        if drawn.is_err() {
            // Any buffer or texture may be the one that could not be made.
            self.scenes = Scenes::default();
            self.is_current = false;
        }
        drawn.map(|()| self.gpu.stats)
    }

    /// Returns once the GPU has finished every frame so far.
    pub fn wait(&self) -> Result<(), RenderError> {
        self.gpu.wait()
    }

    /// Has the GPU time each frame from now on, which slows it a little.
    pub fn start_timing(&mut self) {
        self.gpu.stopwatch = Stopwatch::new(&self.gpu.device);
    }

    /// How long the GPU worked on the latest frame. `None` if it was not timed, or has no clock.
    pub fn gpu_time(&self) -> Result<Option<Duration>, RenderError> {
        self.gpu
            .stopwatch
            .as_ref()
            .map(|stopwatch| stopwatch.read(&self.gpu))
            .transpose()
    }

    /// The latest frame.
    pub fn read_pixels(&self) -> Result<Bitmap, RenderError> {
        Readback::default().bitmap(&self.gpu, self.picture()?.texture())
    }

    /// Copies an area of the latest frame to the same place in `pixels`, which are as many as the
    /// frame's. Each is `0xAARRGGBB`, multiplied by alpha.
    pub fn read_area(&mut self, area: Rect, pixels: &mut [u32]) -> Result<(), RenderError> {
        let texture = self.picture()?.texture().clone();
        let rows = pixels
            .chunks_mut(texture.width() as usize)
            .skip(area.min.y as usize);
        let mut rows = rows.filter_map(|row| row.get_mut(area.min.x as usize..area.max.x as usize));
        self.readback.rows(&self.gpu, &texture, area, |row| {
            rows.next()
                .into_iter()
                .for_each(|to| bytemuck::cast_slice_mut(to).copy_from_slice(row))
        })
    }

    /// The whole of the latest frame.
    pub fn area(&self) -> Result<Rect, RenderError> {
        Ok(Rect::new(
            Vec2::ZERO,
            gpu::size_of_texture(self.picture()?.texture()).as_vec2(),
        ))
    }

    /// A box around where the latest frame differs from the one before.
    pub fn changed(&self) -> Rect {
        self.changed
    }

    /// Whether it draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.gpu.is_software
    }

    /// Lets a software adapter spread a still picture's finest work over several frames, between
    /// which input is answered. Go on rendering for as long as [`Stats::is_unfinished`].
    pub fn refine_gradually(&mut self) {
        self.gpu.refines_gradually = self.gpu.is_software;
    }

    /// How long the latest [`render`](Self::render) waited for the driver to take its commands. A
    /// software adapter does its drawing then.
    pub fn time_in_driver(&self) -> Duration {
        self.gpu.time_in_driver.get()
    }

    /// Makes the next frame a full redraw. Geometry stays on the GPU.
    pub fn invalidate(&mut self) {
        self.is_current = false;
        self.scenes.invalidate();
    }

    /// Does a little of the compiling that would otherwise hold up some later frame. Call it when
    /// idle, for as long as it returns `true`.
    pub fn warm_up(&mut self) -> bool {
        pipelines::warm_next(&mut self.gpu) && self.gpu.wait().is_ok()
    }

    pub(crate) fn picture(&self) -> Result<&wgpu::TextureView, RenderError> {
        self.picture.as_ref().ok_or(RenderError::NothingRendered)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        let gpu = &mut self.gpu;
        gpu.check()?;
        gpu.check_size(frame.size)?;
        let window = Rect::new(Vec2::ZERO, frame.size.as_vec2());
        let mut damage = Damage::default();
        let fits =
            |picture: &wgpu::TextureView| gpu::size_of_texture(picture.texture()) == frame.size;
        let kept = self.picture.take().filter(fits);
        if kept.is_none() || !self.is_current {
            damage.add(window);
        }
        let make = || gpu.target("frame", frame.size, COLOR_FORMAT, 1);
        let picture = self.picture.insert(kept.unwrap_or_else(make));
        self.is_current = true;

        let mut add = |rect: Rect| damage.add(rect.intersection(window));
        frame.damage.rects().iter().copied().for_each(&mut add);
        self.scenes.update(gpu, &frame.views, &mut add)?;
        self.changed = damage
            .rects()
            .iter()
            .copied()
            .fold(Rect::EMPTY, Rect::union);
        if !damage.is_empty() {
            gpu.stats.drawn = true;
            gpu.stats.damaged_pixels = damage.area() as u64;
            self.painter
                .paint(gpu, frame, &self.scenes, &damage, picture);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;
    use maquette_draw::Fonts;

    use super::*;

    fn render_blank(renderer: &mut Renderer) -> Result<Stats, RenderError> {
        renderer.render(&Frame {
            size: UVec2::splat(4),
            list: &[],
            damage: &Damage::default(),
            views: Vec::new(),
            fonts: &Fonts::default(),
        })
    }

    #[test]
    fn a_driver_error_is_reported_once_and_followed_by_a_full_redraw() {
        let mut renderer = Renderer::headless().unwrap();
        render_blank(&mut renderer).unwrap();
        let usage = wgpu::BufferUsages::VERTEX;
        renderer.gpu.buffer("too large", usage, 1 << 62);
        let failed = render_blank(&mut renderer);
        assert!(matches!(failed, Err(RenderError::Driver(_))), "{failed:?}");
        assert_eq!(render_blank(&mut renderer).unwrap().damaged_pixels, 16);
    }

    #[test]
    fn a_lost_device_is_an_error_from_then_on() {
        let mut renderer = Renderer::headless().unwrap();
        render_blank(&mut renderer).unwrap();
        renderer.gpu.device.destroy();
        assert!(matches!(renderer.wait(), Err(RenderError::DeviceLost(_))));
        let failed = render_blank(&mut renderer);
        assert!(matches!(failed, Err(RenderError::DeviceLost(_))));
        assert!(renderer.read_pixels().is_err());
    }
}
