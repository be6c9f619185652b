//! A native window: the platform's events in, a program's frames out.
//!
//! Invariants: only this crate names winit and arboard, and it knows nothing of documents. With no
//! input and no wake-up it sleeps, and draws nothing.

mod clipboard;
mod driver;
mod input;
mod keys;
mod output;
mod screen;
mod screens;

use std::time::Duration;

use maquette_draw::Frame;
use maquette_render::RenderError;
pub use maquette_render::{Backend, PresentMode};
use maquette_ui::{Effects, Event, TreeUpdate};
use winit::event_loop::{EventLoop, EventLoopProxy};

/// A program that lives in a window. `now` is the time since [`run`] was called.
pub trait App {
    /// Takes an event, and says what the platform should do about it.
    fn handle(&mut self, now: Duration, event: Event) -> Effects;

    /// The frame to show. Every frame is drawn, so its damage need only be handed over once.
    fn frame(&mut self, now: Duration) -> Frame<'_>;

    /// What a screen reader should know of a side window, or with `None` of the main one. It is
    /// asked only while one is listening.
    fn describe(&self, window: Option<u8>) -> TreeUpdate;

    /// Hears how long a frame took, from its start until the GPU had finished.
    fn shown(&mut self, _taken: Duration) {}
}

/// How the main window opens.
#[derive(Clone, Debug)]
pub struct Options {
    /// The title, until the program sets another.
    pub title: String,
    /// The name of its `.desktop` file, on Linux.
    pub id: String,
    /// The graphics API to draw with.
    pub backend: Backend,
    /// It has no effect with a software adapter on Linux.
    pub present_mode: PresentMode,
    /// With no frame, over the whole of a monitor.
    pub is_full_screen: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            title: "Maquette".to_owned(),
            id: "maquette".to_owned(),
            backend: Backend::default(),
            present_mode: PresentMode::default(),
            is_full_screen: false,
        }
    }
}

/// Sends the program [`Event::Woken`], from any thread.
#[derive(Clone, Debug)]
pub struct Waker(EventLoopProxy<Call>);

/// What reaches the event loop from other threads.
#[derive(Debug)]
enum Call {
    Wake,
    Assist(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Call {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Assist(event)
    }
}

impl Waker {
    /// Calls that come close together lead to one event.
    pub fn wake(&self) {
        // This fails only once the window has closed, when there is nobody to wake.
        self.0.send_event(Call::Wake).ok();
    }
}

/// Why a program could not be run in a window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no display, or it refused, for this reason.
    #[error("cannot open a window: {0}")]
    Open(String),
    /// There is a window, but nothing that can draw in it.
    #[error(transparent)]
    Render(#[from] RenderError),
}

/// Opens a window and runs a program in it until the program quits. Call it on the main thread.
///
/// If the environment variable `MAQUETTE_LOG_FRAMES` is set, each frame that is shown prints a
/// line to standard error.
pub fn run<A: App>(options: Options, start: impl FnOnce(Waker) -> A) -> Result<(), WindowError> {
    let mut builder = EventLoop::with_user_event();
    // The default menu takes Cmd+Q and ends the process at once. Without it, the program gets the
    // key and can ask about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(WindowError::from_platform)?;
    let mut app = start(Waker(event_loop.create_proxy()));
    driver::run(event_loop, options, &mut app)
}

impl WindowError {
    fn from_platform(error: impl ToString) -> Self {
        // winit starts its messages with a place in its own source, which is no help to a user.
        let message = error.to_string();
        let cause = (message.strip_prefix("os error at "))
            .and_then(|rest| rest.split_once(": "))
            .map_or(&*message, |(_, cause)| cause);
        Self::Open(cause.to_owned())
    }
}
