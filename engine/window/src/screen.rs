//! One window, and the frames that go into it.

use std::{sync::Arc, time::Instant};

use glam::{IVec2, UVec2, Vec2, vec2};
use maquette_draw::{Crop, Frame};
use maquette_geom::Rect;
use maquette_render::{Presented, RenderError, Renderer};
use maquette_ui::{Cursor, Effects, Event, SideEvent, SideWindow, TreeUpdate};
use winit::{
    dpi::{LogicalSize, PhysicalPosition, PhysicalSize},
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoopProxy},
    window::{CursorIcon, Fullscreen, Window, WindowAttributes, WindowId, WindowLevel},
};

use crate::{Call, Options, WindowError, output::Output};

const PREFERRED_SIZE: LogicalSize<f64> = LogicalSize::new(1600.0, 900.0);
const SMALLEST_SIZE: LogicalSize<f64> = LogicalSize::new(720.0, 480.0);
const SMALLEST_SIDE_SIZE: LogicalSize<f64> = LogicalSize::new(260.0, 160.0);
/// The most of the monitor that a new window takes, which leaves room for its frame and a task bar.
const LARGEST_SHARE: f64 = 0.9;

const EVERYTHING: Rect = Rect {
    min: Vec2::ZERO,
    max: Vec2::MAX,
};

pub struct Screen {
    /// There are none between losing a device and getting another.
    graphics: Option<(Output, Renderer)>,
    assistant: accesskit_winit::Adapter,
    window: Arc<Window>,
    /// `None` for the main window.
    pub side: Option<SideWindow>,
    crop: Crop,
    /// On X11 the window still gives its old scale after a change of DPI, so we keep the event's.
    pub scale: f64,
    options: Options,
    cursor: Cursor,
    caret: Option<Rect>,
    pub is_minimised: bool,
    /// Whether the program asked for the coming redraw. Otherwise the window has been exposed.
    pub is_redraw_ours: bool,
    /// Around all that the window lacks of the renderer's latest picture.
    stale: Rect,
    /// The number of frames shown, if they are being logged.
    logged_frames: Option<u64>,
}

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        calls: EventLoopProxy<Call>,
        options: Options,
        side: Option<SideWindow>,
    ) -> Result<Self, WindowError> {
        let attributes = match &side {
            None => main_attributes(event_loop, &options),
            Some(side) => side_attributes(event_loop, side),
        };
        // The desktop finds the program's icon and menu entry by this name.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes,
            &options.id,
            &options.id,
        );
        // AccessKit must be there before the window first shows.
        let window = event_loop.create_window(attributes.with_visible(false));
        let window = Arc::new(window.map_err(WindowError::from_platform)?);
        let assistant = accesskit_winit::Adapter::with_event_loop_proxy(event_loop, &window, calls);
        window.set_visible(true);
        let graphics = Output::open(&window, &options)?;
        log::info!("drawing with {}", graphics.1.adapter());
        Ok(Self {
            graphics: Some(graphics),
            assistant,
            scale: window.scale_factor(),
            window,
            side,
            crop: Crop::default(),
            options,
            cursor: Cursor::default(),
            caret: None,
            is_minimised: false,
            is_redraw_ours: false,
            stale: EVERYTHING,
            logged_frames: std::env::var_os("MAQUETTE_LOG_FRAMES").map(|_| 0),
        })
    }

    pub fn id(&self) -> WindowId {
        self.window.id()
    }

    pub fn number(&self) -> Option<u8> {
        self.side.as_ref().map(|side| side.number)
    }

    /// Its part of the program's plane.
    pub fn area(&self) -> Rect {
        let PhysicalSize { width, height } = self.window.inner_size();
        self.side.as_ref().map_or(
            Rect::new(Vec2::ZERO, vec2(width as f32, height as f32)),
            |side| side.area,
        )
    }

    pub fn origin(&self) -> Vec2 {
        self.side.as_ref().map_or(Vec2::ZERO, |side| side.area.min)
    }

    /// Where it is on the desktop, if the platform will say.
    pub fn place(&self) -> Option<Vec2> {
        self.window
            .inner_position()
            .ok()
            .map(|at| vec2(at.x as f32, at.y as f32))
    }

    pub fn take_keyboard(&self) {
        self.window.focus_window();
    }

    /// Keeps a side window over all others, or lets it go.
    pub fn float(&self, is_on_top: bool) {
        if self.side.is_some() {
            self.window.set_window_level(if is_on_top {
                WindowLevel::AlwaysOnTop
            } else {
                WindowLevel::Normal
            });
        }
    }

    pub fn overhear(&mut self, event: &WindowEvent) {
        self.assistant.process_event(&self.window, event);
    }

    /// `describe` is called only if a screen reader is listening.
    pub fn tell_assistant(&mut self, describe: impl FnOnce(Option<u8>) -> TreeUpdate) {
        let number = self.number();
        self.assistant.update_if_active(|| describe(number));
    }

    /// The event that tells a program the window's size, or `None` while it has none.
    pub fn resized(&self) -> Option<Event> {
        let PhysicalSize { width, height } = self.window.inner_size();
        let size = UVec2::new(width, height);
        (size.min_element() > 0).then(|| match self.number() {
            Some(number) => Event::Side(number, SideEvent::Resized(size)),
            None => Event::Resized {
                size,
                scale: self.scale as f32,
            },
        })
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Notes that the window may have lost its pixels.
    pub fn expose(&mut self) {
        self.stale = EVERYTHING;
    }

    /// Carries out the effects that concern the window.
    pub fn apply(&mut self, effects: &Effects) {
        if effects.cursor != self.cursor {
            self.cursor = effects.cursor;
            self.window.set_cursor(cursor_icon(effects.cursor));
        }
        let caret = effects
            .caret
            .filter(|caret| caret.intersects(self.area()))
            .map(|caret| caret.translated(-self.origin()));
        if caret.is_some() != self.caret.is_some() {
            self.window.set_ime_allowed(caret.is_some());
        }
        if let Some(caret) = caret.filter(|&caret| Some(caret) != self.caret) {
            self.window.set_ime_cursor_area(
                PhysicalPosition::new(caret.min.x, caret.min.y),
                PhysicalSize::new(caret.size().x, caret.size().y),
            );
        }
        self.caret = caret;
        if let Some(side) = effects
            .windows
            .iter()
            .find(|side| Some(side.number) == self.number() && Some(*side) != self.side.as_ref())
        {
            self.window.set_title(&side.title);
            self.side = Some(side.clone());
        }
        if let (Some(title), None) = (&effects.title, &self.side) {
            self.window.set_title(title);
        }
        if effects.redraw && !self.is_minimised {
            self.is_redraw_ours = true;
            self.request_redraw();
        }
    }

    /// Draws its part of a frame that was begun at `started`, and presents it unless the window has it.
    pub fn show(
        &mut self,
        frame: &Frame,
        is_shared: bool,
        started: Instant,
    ) -> Result<Presented, RenderError> {
        if self.is_minimised {
            // It misses this frame's damage.
            self.graphics
                .iter_mut()
                .for_each(|(_, renderer)| renderer.invalidate());
            return Ok(Presented::Hidden);
        }
        let mut crop = std::mem::take(&mut self.crop);
        let area = self
            .side
            .as_ref()
            .map_or(Rect::new(Vec2::ZERO, frame.size.as_vec2()), |side| {
                side.area
            });
        let shown = match is_shared {
            true => self.draw_and_present(&crop.of(frame, area), started),
            false => self.draw_and_present(frame, started),
        };
        self.crop = crop;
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
        let (output, renderer) = match &mut self.graphics {
            Some(graphics) => graphics,
            none => none.insert(Output::open(&self.window, &self.options)?),
        };
        let rendered = renderer.render(frame);
        match &rendered {
            Ok(_) => self.stale = self.stale.union(renderer.changed()),
            // After an error in a scene there is still an interface with which to close it.
            Err(RenderError::Driver(_)) => self.stale = EVERYTHING,
            Err(_) => {}
        }
        if rendered.as_ref().is_ok_and(|stats| stats.is_unfinished) {
            self.is_redraw_ours = true;
            self.window.request_redraw();
        }
        if self.stale.is_empty() {
            return rendered.map(|_| Presented::Shown);
        }
        let presented = output.present(renderer, &self.window, self.stale);
        let (stats, presented) = (rendered?, presented?);
        if presented != Presented::Shown {
            return Ok(presented);
        }
        self.stale = Rect::EMPTY;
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

fn main_attributes(event_loop: &ActiveEventLoop, options: &Options) -> WindowAttributes {
    let monitor = (event_loop.primary_monitor())
        .or_else(|| event_loop.available_monitors().next())
        .map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()))
        .filter(|size| size.width > 0.0 && size.height > 0.0)
        .unwrap_or(PREFERRED_SIZE);
    let size = match options.is_full_screen {
        // A kiosk may have no window manager to make it so.
        true => monitor,
        false => LogicalSize::new(
            PREFERRED_SIZE.width.min(monitor.width * LARGEST_SHARE),
            PREFERRED_SIZE.height.min(monitor.height * LARGEST_SHARE),
        ),
    };
    Window::default_attributes()
        .with_title(&options.title)
        .with_inner_size(size)
        .with_min_inner_size(SMALLEST_SIZE)
        .with_fullscreen(
            options
                .is_full_screen
                .then_some(Fullscreen::Borderless(None)),
        )
}

/// The monitor that it was last on may have gone.
fn side_attributes(event_loop: &ActiveEventLoop, side: &SideWindow) -> WindowAttributes {
    let is_in_sight = |place: &IVec2| {
        event_loop.available_monitors().any(|monitor| {
            let (corner, size) = (monitor.position(), monitor.size());
            Rect::new(
                vec2(corner.x as f32, corner.y as f32),
                vec2(size.width as f32, size.height as f32),
            )
            .contains(place.as_vec2() + 32.0)
        })
    };
    let mut attributes = Window::default_attributes()
        .with_title(&side.title)
        .with_inner_size(PhysicalSize::new(side.area.size().x, side.area.size().y))
        .with_min_inner_size(SMALLEST_SIDE_SIZE);
    attributes.position = side
        .place
        .filter(is_in_sight)
        .map(|place| PhysicalPosition::new(place.x, place.y).into());
    attributes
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
