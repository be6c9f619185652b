//! The event loop: when the program hears of things, and when it is drawn.

use std::time::{Duration, Instant};

use glam::{IVec2, Vec2};
use maquette_render::Presented;
use maquette_ui::{Event, SideEvent, SideWindow};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::WindowId,
};

use crate::{
    App, Call, Options, WindowError, clipboard::Clipboard, input::Input, screen::Screen,
    screens::Screens,
};

/// How long the user must pause before the renderer may compile ahead.
const WARM_UP_PAUSE: Duration = Duration::from_millis(150);
const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// After this many failures in a row, a frame is tried again only when something changes.
const MOST_RETRIES: u32 = 20;

pub fn run(
    event_loop: EventLoop<Call>,
    options: Options,
    app: &mut dyn App,
) -> Result<(), WindowError> {
    let mut driver = Driver {
        app,
        options,
        epoch: Instant::now(),
        screens: Screens::default(),
        calls: event_loop.create_proxy(),
        clipboard: Clipboard::new(),
        input: Input::default(),
        unsent_pointer: None,
        has_lost_focus: false,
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
    screens: Screens,
    calls: EventLoopProxy<Call>,
    clipboard: Clipboard,
    input: Input,
    /// Of a run of pointer moves only the last is sent, so a slow frame never builds a queue.
    unsent_pointer: Option<Vec2>,
    /// A window has lost the keyboard. The program hears of that only if none of its others gains
    /// it at once, so that a click which brings the focus to a side window is not cancelled.
    has_lost_focus: bool,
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

impl ApplicationHandler<Call> for Driver<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screens.open.is_empty()
            && let Err(error) = self.open(event_loop, None)
        {
            self.result = Err(error);
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(screen) = self.screens.find(id) else {
            return;
        };
        screen.overhear(&event);
        match (event, screen.number()) {
            (WindowEvent::RedrawRequested, _) => {
                if !std::mem::take(&mut screen.is_redraw_ours) {
                    screen.expose();
                }
                self.redraw(event_loop);
            }
            (WindowEvent::Resized(_), _) => self.resize(event_loop, id),
            (WindowEvent::ScaleFactorChanged { scale_factor, .. }, _) => {
                screen.scale = scale_factor;
                self.resize(event_loop, id);
            }
            (WindowEvent::Occluded(is_hidden), number) => {
                if number.is_none() {
                    self.send(event_loop, Event::Occluded(is_hidden));
                }
                if !is_hidden {
                    self.expose();
                }
            }
            (WindowEvent::Moved(to), Some(number)) => self.send(
                event_loop,
                Event::Side(number, SideEvent::Moved(IVec2::new(to.x, to.y))),
            ),
            (WindowEvent::Focused(false), _) => self.has_lost_focus = true,
            (WindowEvent::Focused(true), number) => {
                self.has_lost_focus = false;
                self.send_pointer(event_loop);
                self.screens.note_focus(number);
                self.send(event_loop, Event::WindowEntered(number));
                if !self.screens.is_active() {
                    self.screens.set_active(true);
                    self.send(event_loop, Event::FocusChanged(true));
                }
            }
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, Some(number)) => {
                self.send(event_loop, Event::Side(number, SideEvent::Closed))
            }
            (WindowEvent::Destroyed, None) => event_loop.exit(),
            (event, _) => {
                let mut events = Vec::new();
                self.input.translate(event, &mut events);
                for event in events {
                    match event {
                        Event::PointerMoved(to) => {
                            self.unsent_pointer = Some(self.screens.locate(id, to))
                        }
                        Event::Touched { finger, phase, at } => {
                            let at = self.screens.locate(id, at);
                            self.send(event_loop, Event::Touched { finger, phase, at });
                        }
                        event => self.send(event_loop, event),
                    }
                }
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, call: Call) {
        use accesskit_winit::WindowEvent::{
            AccessibilityDeactivated, ActionRequested, InitialTreeRequested,
        };
        match call {
            Call::Wake => self.is_woken = true,
            Call::Assist(call) => match call.window_event {
                InitialTreeRequested => self.tell_assistants(),
                ActionRequested(request) => self.send(event_loop, Event::Assisted(request)),
                AccessibilityDeactivated => {}
            },
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.send_pointer(event_loop);
        if std::mem::take(&mut self.has_lost_focus) {
            self.screens.set_active(false);
            self.send(event_loop, Event::FocusChanged(false));
        }
        let now = Instant::now();
        if std::mem::take(&mut self.is_woken) || self.wake_at.is_some_and(|at| at <= now) {
            self.send(event_loop, Event::Woken);
        }
        if self.retry_at.take_if(|at| *at <= now).is_some() {
            self.expose();
        }
        if let (WarmUp::At(at), Some(screen)) = (&self.warm_up, self.screens.open.first_mut())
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
        self.screens.open.clear();
    }
}

impl Driver<'_> {
    fn open(
        &mut self,
        event_loop: &ActiveEventLoop,
        side: Option<SideWindow>,
    ) -> Result<(), WindowError> {
        let screen = Screen::open(event_loop, self.calls.clone(), self.options.clone(), side)?;
        let id = screen.id();
        self.screens.open.push(screen);
        self.resize(event_loop, id);
        Ok(())
    }

    fn send(&mut self, event_loop: &ActiveEventLoop, event: Event) {
        self.send_pointer(event_loop);
        if self.screens.open.is_empty() || event_loop.exiting() {
            return;
        }
        let effects = self.app.handle(self.epoch.elapsed(), event);
        self.screens.apply(&effects);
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
        let dropped_at = self.screens.carried_to.map(|at| at.as_ivec2() - 40);
        // Opening one sends an event, whose answer asks for the next.
        let is_open = |side: &SideWindow| {
            self.screens
                .open
                .iter()
                .any(|screen| screen.number() == Some(side.number))
        };
        if let Some(side) = effects
            .windows
            .iter()
            .find(|side| !is_open(side) && !effects.quit && !effects.request_paste)
            && let Err(error) = self.open(
                event_loop,
                Some(SideWindow {
                    place: side.place.or(dropped_at),
                    ..side.clone()
                }),
            )
        {
            log::error!("{error}");
            self.send(event_loop, Event::Side(side.number, SideEvent::Closed));
        }
    }

    fn tell_assistants(&mut self) {
        for screen in &mut self.screens.open {
            screen.tell_assistant(|window| self.app.describe(window));
        }
    }

    fn send_pointer(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(to) = self.unsent_pointer.take() {
            self.send(event_loop, Event::PointerMoved(to));
        }
    }

    fn resize(&mut self, event_loop: &ActiveEventLoop, id: WindowId) {
        let Some(screen) = self.screens.find(id) else {
            return;
        };
        let resized = screen.resized();
        if std::mem::replace(&mut screen.is_minimised, resized.is_none()) != resized.is_none()
            && screen.side.is_none()
        {
            self.send(event_loop, Event::Occluded(resized.is_none()));
        }
        if let Some(resized) = resized {
            self.send(event_loop, resized);
            self.expose();
        }
    }

    fn expose(&mut self) {
        for screen in &mut self.screens.open {
            screen.expose();
            screen.request_redraw();
        }
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        let started = Instant::now();
        self.send_pointer(event_loop);
        if self.screens.open.iter().all(|screen| screen.is_minimised) || event_loop.exiting() {
            return;
        }
        let shown = self
            .screens
            .show(&self.app.frame(self.epoch.elapsed()), started);
        self.tell_assistants();
        match shown {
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
