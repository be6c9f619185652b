//! The window itself, and the frames that go into it.

use std::{sync::Arc, time::Instant};

use glam::UVec2;
use maquette_draw::Frame;
use maquette_geom::Rect;
use maquette_render::{Presented, RenderError, Renderer, Surface};
use maquette_ui::{Cursor, Effects, Event};
use winit::{
    dpi::{LogicalSize, PhysicalPosition, PhysicalSize},
    event_loop::ActiveEventLoop,
    window::{CursorIcon, Fullscreen, Window},
};

use crate::{Options, WindowError};

const PREFERRED_SIZE: LogicalSize<f64> = LogicalSize::new(1600.0, 900.0);
const SMALLEST_SIZE: LogicalSize<f64> = LogicalSize::new(720.0, 480.0);
/// The most of the monitor that a new window takes, which leaves room for its frame and a task bar.
const LARGEST_SHARE: f64 = 0.9;

pub struct Screen {
    /// There are none between losing a device and getting another.
    graphics: Option<(Surface, Renderer)>,
    window: Arc<Window>,
    /// On X11 the window still gives its old scale after a change of DPI, so we keep the event's.
    pub scale: f64,
    options: Options,
    cursor: Cursor,
    caret: Option<Rect>,
    /// Whether the window lacks the renderer's latest picture.
    is_behind: bool,
    /// The number of frames shown, if they are being logged.
    logged_frames: Option<u64>,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, options: Options) -> Result<Self, WindowError> {
        let monitor = (event_loop.primary_monitor())
            .or_else(|| event_loop.available_monitors().next())
            .map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()))
            .filter(|size| size.width > 0.0 && size.height > 0.0)
            .unwrap_or(PREFERRED_SIZE);
        let size = LogicalSize::new(
            PREFERRED_SIZE.width.min(monitor.width * LARGEST_SHARE),
            PREFERRED_SIZE.height.min(monitor.height * LARGEST_SHARE),
        );
        let attributes = Window::default_attributes()
            .with_title(&options.title)
            .with_inner_size(size)
            .with_min_inner_size(SMALLEST_SIZE)
            .with_fullscreen(
                options
                    .is_full_screen
                    .then_some(Fullscreen::Borderless(None)),
            );
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.map_err(WindowError::from_platform)?);
        let graphics = Surface::open(Arc::clone(&window), options.backend, options.present_mode)?;
        log::info!("drawing with {}", graphics.1.adapter());
        Ok(Self {
            graphics: Some(graphics),
            scale: window.scale_factor(),
            window,
            options,
            cursor: Cursor::default(),
            caret: None,
            is_behind: true,
            logged_frames: std::env::var_os("MAQUETTE_LOG_FRAMES").map(|_| 0),
        })
    }

    /// The event that tells a program the window's size, or `None` while it has none.
    pub fn resized(&self) -> Option<Event> {
        let PhysicalSize { width, height } = self.window.inner_size();
        (width > 0 && height > 0).then(|| Event::Resized {
            size: UVec2::new(width, height),
            scale: self.scale as f32,
        })
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Notes that the window may have lost its pixels.
    pub fn expose(&mut self) {
        self.is_behind = true;
    }

    /// Carries out the effects that concern the window.
    pub fn apply(&mut self, effects: &Effects) {
        if effects.cursor != self.cursor {
            self.cursor = effects.cursor;
            self.window.set_cursor(cursor_icon(effects.cursor));
        }
        if effects.caret.is_some() != self.caret.is_some() {
            self.window.set_ime_allowed(effects.caret.is_some());
        }
        if let Some(caret) = effects.caret.filter(|&caret| Some(caret) != self.caret) {
            self.window.set_ime_cursor_area(
                PhysicalPosition::new(caret.min.x, caret.min.y),
                PhysicalSize::new(caret.size().x, caret.size().y),
            );
        }
        self.caret = effects.caret;
        if let Some(title) = &effects.title {
            self.window.set_title(title);
        }
    }

    /// Draws a frame that was begun at `started`, and presents it unless the window has it.
    pub fn show(&mut self, frame: &Frame, started: Instant) -> Result<Presented, RenderError> {
        let shown = self.draw_and_present(frame, started);
        if let Err(RenderError::DeviceLost(_) | RenderError::Surface(_)) = shown {
            self.graphics = None;
        }
        shown
    }

    /// See [`Renderer::warm_up`].
    pub fn warm_up(&mut self) -> bool {
        (self.graphics.as_mut()).is_some_and(|(_, renderer)| renderer.warm_up())
    }

    fn draw_and_present(
        &mut self,
        frame: &Frame,
        started: Instant,
    ) -> Result<Presented, RenderError> {
        let (surface, renderer) = match &mut self.graphics {
            Some(graphics) => graphics,
            none => none.insert(Surface::open(
                Arc::clone(&self.window),
                self.options.backend,
                self.options.present_mode,
            )?),
        };
        let rendered = renderer.render(frame);
        // After an error in a scene there is still an interface with which to close it.
        self.is_behind |= match &rendered {
            Ok(stats) => stats.drawn,
            Err(error) => matches!(error, RenderError::Driver(_)),
        };
        if !self.is_behind {
            return rendered.map(|_| Presented::Shown);
        }
        let presented = surface.present(renderer, || self.window.pre_present_notify());
        let (stats, presented) = (rendered?, presented?);
        if presented != Presented::Shown {
            return Ok(presented);
        }
        self.is_behind = false;
        // Input that arrives while the GPU is busy belongs in the next frame, not the one after.
        renderer.wait()?;
        if let Some(count) = &mut self.logged_frames {
            *count += 1;
            eprintln!(
                "frame {count}: {:.2} ms, {} draw calls, {} damaged pixels",
                started.elapsed().as_secs_f64() * 1000.0,
                stats.draw_calls,
                stats.damaged_pixels,
            );
        }
        Ok(presented)
    }
}

fn cursor_icon(cursor: Cursor) -> CursorIcon {
    match cursor {
        Cursor::Arrow => CursorIcon::Default,
        Cursor::Text => CursorIcon::Text,
        Cursor::Hand => CursorIcon::Pointer,
        Cursor::Move => CursorIcon::Move,
        Cursor::Grabbing => CursorIcon::Grabbing,
        Cursor::Crosshair => CursorIcon::Crosshair,
        Cursor::ResizeHorizontal => CursorIcon::EwResize,
        Cursor::ResizeVertical => CursorIcon::NsResize,
        Cursor::ResizeFalling => CursorIcon::NwseResize,
        Cursor::ResizeRising => CursorIcon::NeswResize,
        Cursor::Forbidden => CursorIcon::NotAllowed,
    }
}
