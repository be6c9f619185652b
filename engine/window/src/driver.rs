//! The event loop: when the program hears of things, and when it is drawn.

use std::time::{Duration, Instant};

use glam::Vec2;
use maquette_render::Presented;
use maquette_ui::Event;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use crate::{App, Options, WindowError, clipboard::Clipboard, input::Input, screen::Screen};

/// How long the user must pause before the renderer may compile ahead.
const WARM_UP_PAUSE: Duration = Duration::from_millis(150);
const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// After this many failures in a row, a frame is tried again only when something changes.
const MOST_RETRIES: u32 = 20;

pub fn run(
    event_loop: EventLoop<()>,
    options: Options,
    app: &mut dyn App,
) -> Result<(), WindowError> {
    let mut driver = Driver {
        app,
        options,
        epoch: Instant::now(),
        screen: None,
        clipboard: Clipboard::new(),
        input: Input::default(),
        unsent_pointer: None,
        is_minimised: false,
        is_redraw_ours: false,
        is_woken: false,
        wake_at: None,
        retry_at: None,
        warm_up: WarmUp::AfterFirstFrame,
        failures: 0,
        result: Ok(()),
    };
    (event_loop.run_app(&mut driver)).map_err(WindowError::from_platform)?;
    driver.result
}

struct Driver<'a> {
    app: &'a mut dyn App,
    options: Options,
    epoch: Instant,
    screen: Option<Screen>,
    clipboard: Clipboard,
    input: Input,
    /// Of a run of pointer moves only the last is sent, so a slow frame never builds a queue.
    unsent_pointer: Option<Vec2>,
    is_minimised: bool,
    /// Whether the program asked for the coming redraw. Otherwise the window has been exposed.
    is_redraw_ours: bool,
    /// Whether a worker has called. However often it has, the program hears once.
    is_woken: bool,
    wake_at: Option<Instant>,
    retry_at: Option<Instant>,
    warm_up: WarmUp,
    /// Frames in a row that could not be shown.
    failures: u32,
    result: Result<(), WindowError>,
}

enum WarmUp {
    AfterFirstFrame,
    At(Instant),
    Done,
}

impl ApplicationHandler for Driver<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_some() {
            return;
        }
        match Screen::open(event_loop, self.options.clone()) {
            Ok(screen) => {
                self.screen = Some(screen);
                self.resize(event_loop);
            }
            Err(error) => {
                self.result = Err(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => self.redraw(event_loop),
            WindowEvent::Resized(_) => self.resize(event_loop),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                if let Some(screen) = &mut self.screen {
                    screen.scale = scale_factor;
                }
                self.resize(event_loop);
            }
            WindowEvent::Occluded(is_hidden) => {
                self.send(event_loop, Event::Occluded(is_hidden));
                if !is_hidden {
                    self.expose();
                }
            }
            WindowEvent::Destroyed => event_loop.exit(),
            event => {
                let mut events = Vec::new();
                self.input.translate(event, &mut events);
                for event in events {
                    match event {
                        Event::PointerMoved(to) => self.unsent_pointer = Some(to),
                        event => self.send(event_loop, event),
                    }
                }
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.is_woken = true;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.send_pointer(event_loop);
        let now = Instant::now();
        if std::mem::take(&mut self.is_woken) || self.wake_at.is_some_and(|at| at <= now) {
            self.send(event_loop, Event::Woken);
        }
        if self.retry_at.take_if(|at| *at <= now).is_some() {
            self.expose();
        }
        if let (WarmUp::At(at), Some(screen)) = (&self.warm_up, &mut self.screen)
            && *at <= now
            && !screen.warm_up()
        {
            self.warm_up = WarmUp::Done;
        }
        let warm_up_at = match self.warm_up {
            WarmUp::At(at) => Some(at),
            WarmUp::AfterFirstFrame | WarmUp::Done => None,
        };
        let next = [self.wake_at, self.retry_at, warm_up_at];
        let next = next.into_iter().flatten().min();
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still open.
        self.screen = None;
    }
}

impl Driver<'_> {
    fn send(&mut self, event_loop: &ActiveEventLoop, event: Event) {
        self.send_pointer(event_loop);
        let Some(screen) = self.screen.as_mut().filter(|_| !event_loop.exiting()) else {
            return;
        };
        let effects = self.app.handle(self.epoch.elapsed(), event);
        screen.apply(&effects);
        if effects.redraw && !self.is_minimised {
            self.is_redraw_ours = true;
            screen.request_redraw();
        }
        self.wake_at = effects.wake_at.and_then(|at| self.epoch.checked_add(at));
        if let WarmUp::At(at) = &mut self.warm_up {
            *at = Instant::now() + WARM_UP_PAUSE;
        }
        if let Some(text) = effects.copy {
            self.clipboard.copy(text);
        }
        if effects.quit {
            event_loop.exit();
        } else if effects.request_paste {
            let text = self.clipboard.paste();
            self.send(event_loop, Event::Pasted(text));
        }
    }

    fn send_pointer(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(to) = self.unsent_pointer.take() {
            self.send(event_loop, Event::PointerMoved(to));
        }
    }

    fn resize(&mut self, event_loop: &ActiveEventLoop) {
        let resized = self.screen.as_ref().and_then(Screen::resized);
        if std::mem::replace(&mut self.is_minimised, resized.is_none()) != resized.is_none() {
            self.send(event_loop, Event::Occluded(resized.is_none()));
        }
        if let Some(resized) = resized {
            self.send(event_loop, resized);
            self.expose();
        }
    }

    fn expose(&mut self) {
        if let Some(screen) = &mut self.screen {
            screen.expose();
            screen.request_redraw();
        }
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        let is_exposed = !std::mem::take(&mut self.is_redraw_ours);
        let started = Instant::now();
        self.send_pointer(event_loop);
        let Some(screen) = &mut self.screen else {
            return;
        };
        if self.is_minimised || event_loop.exiting() {
            return;
        }
        if is_exposed {
            screen.expose();
        }
        let frame = self.app.frame(self.epoch.elapsed());
        match screen.show(&frame, started) {
            Ok(Presented::Shown | Presented::Hidden) => {
                self.failures = 0;
                self.app.shown(started.elapsed());
                if let WarmUp::AfterFirstFrame = self.warm_up {
                    self.warm_up = WarmUp::At(Instant::now() + WARM_UP_PAUSE);
                }
            }
            // The program goes on whatever happens here, since it may hold unsaved work.
            failed => {
                if let (Err(error), 0) = (failed, self.failures) {
                    log::error!("{error}");
                }
                self.failures = self.failures.saturating_add(1);
                self.retry_at = (self.failures < MOST_RETRIES).then(|| started + RETRY_PAUSE);
            }
        }
    }
}
