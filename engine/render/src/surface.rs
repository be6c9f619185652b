//! Shows frames in a window.

use std::{fmt::Debug, sync::Arc};

use glam::UVec2;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use crate::{
    Backend, RenderError, Renderer,
    gpu::{self, COLOR_FORMAT, Gpu},
};

/// The place in a window where frames appear.
pub struct Surface {
    instance: wgpu::Instance,
    window: Arc<dyn wgpu::WindowHandle>,
    /// A window can have only one, so there is none while it is being replaced.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// For surfaces that cannot be copied to.
    blitter: Option<wgpu::util::TextureBlitter>,
}

/// When a finished frame reaches the screen. A mode that is not on offer falls back to `Fifo`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PresentMode {
    /// At the next refresh, replacing any frame that is still waiting.
    #[default]
    Mailbox,
    /// At a refresh of its own, after any frame that is still waiting.
    Fifo,
    /// At once, even if that tears the picture.
    Immediate,
}

/// What became of a frame that was offered to a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presented {
    /// The window has it.
    Shown,
    /// The window cannot be seen. The platform will ask for a frame when it can.
    Hidden,
    /// The window could not take a frame just now.
    TryAgain,
}

impl Surface {
    /// A surface in a window, and a renderer that can draw on it.
    pub fn open<W>(
        window: Arc<W>,
        backend: Backend,
        mode: PresentMode,
    ) -> Result<(Self, Renderer), RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        backend.try_each(|backends| {
            let display = Box::new(Arc::clone(&window));
            let base = wgpu::InstanceDescriptor::new_with_display_handle_from_env(display);
            Self::with_instance(
                gpu::instance(backends, base),
                Arc::clone(&window) as _,
                mode,
            )
        })
    }

    /// Shows the renderer's latest frame, calling `about_to_present` at the last moment.
    pub fn present(
        &mut self,
        renderer: &Renderer,
        about_to_present: impl FnOnce(),
    ) -> Result<Presented, RenderError> {
        let (gpu, picture) = (&renderer.gpu, renderer.picture()?);
        let size = gpu::size_of_texture(picture.texture());
        let target = match self.acquire(gpu, size)? {
            Ok(target) => target,
            Err(missed) => return Ok(missed),
        };
        let mut encoder = gpu.encoder("present");
        if let Some(blitter) = &self.blitter {
            let view = target.texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(self.config.format.remove_srgb_suffix()),
                ..Default::default()
            });
            blitter.copy(&gpu.device, &mut encoder, picture, &view);
        } else {
            encoder.copy_texture_to_texture(
                picture.texture().as_image_copy(),
                target.texture.as_image_copy(),
                gpu::extent(size),
            );
        }
        gpu.submit(encoder);
        about_to_present();
        gpu.queue.present(target);
        gpu.check().map(|()| Presented::Shown)
    }

    fn with_instance(
        instance: wgpu::Instance,
        window: Arc<dyn wgpu::WindowHandle>,
        mode: PresentMode,
    ) -> Result<(Self, Renderer), RenderError> {
        // With no driver at all, it is the surface that fails first.
        let surface = create_surface(&instance, &window).map_err(|error| {
            log::debug!("{error}");
            RenderError::NoAdapter("none can draw in a window".to_owned())
        })?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let offered = surface.get_capabilities(&gpu.adapter);
        let unsuitability = |format: &wgpu::TextureFormat| {
            let plain = format.remove_srgb_suffix();
            let is_eight_bit = [COLOR_FORMAT, wgpu::TextureFormat::Rgba8Unorm].contains(&plain);
            (!is_eight_bit, format.is_srgb(), plain != COLOR_FORMAT)
        };
        let format = (offered.formats.iter().copied())
            .min_by_key(unsuitability)
            .ok_or_else(|| RenderError::Surface("it offers no pixel format".to_owned()))?;
        let plain_format = format.remove_srgb_suffix();
        let can_copy =
            plain_format == COLOR_FORMAT && offered.usages.contains(wgpu::TextureUsages::COPY_DST);
        let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        usage.set(wgpu::TextureUsages::COPY_DST, can_copy);
        let wanted = match mode {
            PresentMode::Mailbox => wgpu::PresentMode::Mailbox,
            PresentMode::Fifo => wgpu::PresentMode::Fifo,
            PresentMode::Immediate => wgpu::PresentMode::Immediate,
        };
        let config = wgpu::SurfaceConfiguration {
            usage,
            format,
            color_space: wgpu::SurfaceColorSpace::Auto,
            width: 0,
            height: 0,
            present_mode: (offered.present_modes.into_iter())
                .find(|&mode| mode == wanted)
                .unwrap_or(wgpu::PresentMode::Fifo),
            desired_maximum_frame_latency: 1,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::from_iter(format.is_srgb().then_some(plain_format)),
        };
        let surface = Self {
            instance,
            window,
            surface: Some(surface),
            config,
            is_configured: false,
            blitter: (!can_copy)
                .then(|| wgpu::util::TextureBlitter::new(&gpu.device, plain_format)),
        };
        Ok((surface, Renderer::new(gpu)))
    }

    /// The texture to fill, or the reason that there is none.
    fn acquire(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
    ) -> Result<Result<wgpu::SurfaceTexture, Presented>, RenderError> {
        use wgpu::CurrentSurfaceTexture as Current;
        self.is_configured &= UVec2::new(self.config.width, self.config.height) == size;
        (self.config.width, self.config.height) = size.into();
        // A surface may be lost, and its replacement out of date, before one works.
        for _ in 0..3 {
            let surface = match &mut self.surface {
                Some(surface) => surface,
                none => none.insert(create_surface(&self.instance, &self.window)?),
            };
            if !self.is_configured {
                surface.configure(&gpu.device, &self.config);
                gpu.check()?;
            }
            let current = surface.get_current_texture();
            self.is_configured = matches!(
                current,
                Current::Success(_) | Current::Timeout | Current::Occluded
            );
            match current {
                Current::Success(texture) | Current::Suboptimal(texture) => return Ok(Ok(texture)),
                Current::Occluded => return Ok(Err(Presented::Hidden)),
                Current::Timeout => break,
                Current::Outdated => {}
                Current::Lost => self.surface = None,
                Current::Validation => gpu.check()?,
            }
        }
        Ok(Err(Presented::TryAgain))
    }
}

fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<dyn wgpu::WindowHandle>,
) -> Result<wgpu::Surface<'static>, RenderError> {
    instance
        .create_surface(wgpu::SurfaceTarget::Window(Box::new(Arc::clone(window))))
        .map_err(|error| RenderError::Surface(error.to_string()))
}
