//! Drives an editor as a user would, with no window: for scripts, tests and benchmarks.

use std::{borrow::BorrowMut, path::Path, time::Duration};

use glam::{UVec2, Vec2};
use maquette_ui::{Button, Effects, Event, Key, Modifiers};
use maquette_workbench::{
    formats::Formats,
    keys::{Shortcut, parse_modifiers},
    workbench::REST,
};

use crate::editor::{Config, Editor};

/// An editor with a clock, a clipboard and a keyboard of its own. Each action sends the events
/// that a window would, and waits for any work that they start.
pub struct HeadlessDriver<E = Editor> {
    /// The editor, which is owned except while a script plays in a window.
    pub editor: E,
    /// The text that stands in for the platform's clipboard.
    pub clipboard: String,
    now: Duration,
    held: Modifiers,
    effects: Effects,
    /// Whether each action blocks until its workers finish. An editor that has a window must not.
    waits_for_work: bool,
}

/// Why an action could not be taken, in words for the author of a script.
pub type DriverError = String;

impl HeadlessDriver {
    /// Makes an editor with a window of `size` physical pixels.
    pub fn new(formats: Formats, config: Config, size: UVec2, scale: f32) -> Self {
        let mut driver = Self {
            editor: Editor::new(formats, config),
            clipboard: String::new(),
            now: Duration::ZERO,
            held: Modifiers::default(),
            effects: Effects::default(),
            waits_for_work: true,
        };
        driver.send(Event::Resized { size, scale });
        driver
    }
}

impl<'a> HeadlessDriver<&'a mut Editor> {
    /// Creates a temporary driver for an editor that is already in use.
    pub(crate) fn borrowing(
        editor: &'a mut Editor,
        now: Duration,
        held: Modifiers,
        clipboard: String,
    ) -> Self {
        Self {
            editor,
            clipboard,
            now,
            held,
            effects: Effects::default(),
            waits_for_work: false,
        }
    }
}

impl<E: BorrowMut<Editor>> HeadlessDriver<E> {
    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    /// The effects of the last event. A request to quit stays set.
    pub fn effects(&self) -> &Effects {
        &self.effects
    }

    /// Sends an event, and leaves any work that it starts running.
    pub fn send_alone(&mut self, event: Event) {
        let has_quit = self.effects.quit;
        self.effects = self.editor.borrow_mut().handle(self.now, event);
        self.effects.quit |= has_quit;
    }

    /// Sends an event, waits for the work that it starts, and serves its clipboard requests.
    pub fn send(&mut self, event: Event) {
        self.send_alone(event);
        self.finish_work();
        if let Some(text) = self.effects.copy.take() {
            self.clipboard = text;
        }
        if self.effects.request_paste {
            self.send(Event::Pasted(self.clipboard.clone()));
        }
    }

    /// Lets time pass, and wakes the editor whenever it has asked to be.
    pub fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        self.send(Event::Woken);
        while let Some(wake_at) = self.effects.wake_at.filter(|&at| at <= end) {
            self.now = wake_at.max(self.now + Duration::from_millis(1));
            self.send(Event::Woken);
        }
        self.now = self.now.max(end);
    }

    /// Waits until the picture counts as still, and so is drawn at full quality.
    pub fn rest(&mut self) {
        self.wait(REST);
    }

    /// Opens a file, or `sample:NAME`, in a new tab.
    pub fn open(&mut self, path: &Path) -> Result<(), DriverError> {
        self.editor.borrow_mut().open(path);
        self.finish_work();
        self.send(Event::Woken);
        self.editor.borrow().failure().map_or(Ok(()), Err)
    }

    /// Runs a command: see [`Editor::run`].
    pub fn run(&mut self, name: &str, argument: &str) -> Result<(), DriverError> {
        self.editor
            .borrow_mut()
            .run(name, argument)
            .map_err(|cause| format!("`{name}`: {cause}"))?;
        self.finish_work();
        self.send(Event::Woken);
        Ok(())
    }

    /// Moves the pointer to a physical pixel of the window.
    pub fn move_to(&mut self, at: Vec2) {
        self.send(Event::PointerMoved(at));
    }

    /// Moves to the widget or the handle with this label, and returns where that is.
    pub fn hover(&mut self, label: &str) -> Result<Vec2, DriverError> {
        if self.editor.borrow().locate(label).is_none() {
            self.editor.borrow_mut().scroll_to(label);
        }
        let at = self
            .editor
            .borrow()
            .locate(label)
            .ok_or_else(|| format!("nothing on screen is labelled “{label}”"))?;
        self.move_to(at);
        Ok(at)
    }

    /// Clicks where the pointer is, long enough after the last click not to be a double click.
    pub fn click(&mut self, button: Button) {
        self.now += Duration::from_millis(500);
        self.send(Event::ButtonPressed(button));
        self.send(Event::ButtonReleased(button));
    }

    /// Clicks the left button twice where the pointer is, with no time between.
    pub fn double_click(&mut self) {
        self.click(Button::Left);
        self.send(Event::ButtonPressed(Button::Left));
        self.send(Event::ButtonReleased(Button::Left));
    }

    /// Presses at one pixel, moves in four steps, and releases at another.
    pub fn drag(&mut self, button: Button, from: Vec2, to: Vec2) {
        self.now += Duration::from_millis(500);
        self.move_to(from);
        self.send(Event::ButtonPressed(button));
        (1..=4).for_each(|step| self.move_to(from.lerp(to, step as f32 / 4.0)));
        self.send(Event::ButtonReleased(button));
    }

    /// Holds down modifiers such as `Ctrl+Shift` from now on. An empty text lets them go.
    pub fn hold(&mut self, modifiers: &str) -> Result<(), DriverError> {
        self.held = parse_modifiers(modifiers)?;
        self.send(Event::ModifiersChanged(self.held));
        Ok(())
    }

    /// Presses and releases a key, written like `Ctrl+S` or `Enter`.
    pub fn key(&mut self, shortcut: &str) -> Result<(), DriverError> {
        let Shortcut { key, modifiers } = shortcut.parse()?;
        let text = match key {
            Key::Char(letter) if modifiers.shift => Some(letter.to_ascii_uppercase()),
            Key::Char(letter) => Some(letter),
            Key::Space => Some(' '),
            _ => None,
        };
        self.send(Event::ModifiersChanged(modifiers));
        self.stroke(key, text.filter(|_| !modifiers.ctrl && !modifiers.alt));
        self.send(Event::ModifiersChanged(self.held));
        Ok(())
    }

    /// Presses and releases a key for each character.
    pub fn type_text(&mut self, text: &str) {
        for letter in text.chars() {
            let key = if letter == ' ' {
                Key::Space
            } else {
                Key::Char(letter.to_ascii_lowercase())
            };
            self.stroke(key, Some(letter));
        }
    }

    fn finish_work(&mut self) {
        if self.waits_for_work {
            self.editor.borrow_mut().finish_work();
        }
    }

    fn stroke(&mut self, key: Key, text: Option<char>) {
        self.send(Event::KeyPressed {
            key,
            physical: key,
            text: text.map(String::from),
            repeat: false,
        });
        self.send(Event::KeyReleased { physical: key });
    }
}
