//! The steps of a script, and how each is taken.

use std::{borrow::BorrowMut, path::PathBuf, time::Duration};

use glam::{UVec2, Vec2, Vec3};
use maquette_ui::{Button, Event, Scroll};
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use crate::{
    editor::Editor,
    headless::{DriverError, HeadlessDriver},
};

const LONGEST_WAIT: f32 = 3600.0;

/// One step of a script. Positions are in physical pixels. The names are public: add to them, and
/// never change one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Command(String),
    CommandWith(String, Box<RawValue>),
    Key(String),
    Type(String),
    Hold(String),
    Hover(String),
    Click(String),
    DoubleClick(String),
    RightClick(String),
    /// Drags a widget or a handle by an offset.
    Drag(String, Vec2),
    MoveTo(f32, f32),
    MoveBy(f32, f32),
    /// Moves the pointer to where a point of the world is seen.
    Aim(f32, f32, f32),
    ClickAt(f32, f32),
    Press(Button),
    Release(Button),
    Scroll(f32),
    DropFile(PathBuf),
    /// Resizes the window to a width and a height in physical pixels, at a scale.
    Resize(u32, u32, f32),
    /// Lets this many seconds pass.
    Wait(f32),
    Screenshot(PathBuf),
}

/// A step that the driver cannot take, and so passes to the program that hosts the editor.
pub enum HostRequest {
    /// The window should have the size that this event gives.
    Resize(Event),
    /// A picture of the window should be written here.
    Screenshot(PathBuf),
}

impl Step {
    pub(super) fn take<E: BorrowMut<Editor>>(
        self,
        driver: &mut HeadlessDriver<E>,
    ) -> Result<Option<HostRequest>, DriverError> {
        match self {
            Self::Command(name) => driver.run(&name, "")?,
            Self::CommandWith(name, argument) => driver.run(&name, argument.get_ron())?,
            Self::Key(shortcut) => driver.key(&shortcut)?,
            Self::Type(text) => driver.type_text(&text),
            Self::Hold(modifiers) => driver.hold(&modifiers)?,
            Self::Hover(label) => _ = driver.hover(&label)?,
            Self::Click(label) => driver.hover(&label).map(|_| driver.click(Button::Left))?,
            Self::DoubleClick(label) => driver.hover(&label).map(|_| driver.double_click())?,
            Self::RightClick(label) => driver.hover(&label).map(|_| driver.click(Button::Right))?,
            Self::Drag(label, offset) => {
                let from = driver.hover(&label)?;
                driver.drag(Button::Left, from, from + finite(offset)?);
            }
            Self::MoveTo(x, y) => driver.move_to(finite(Vec2::new(x, y))?),
            Self::MoveBy(x, y) => driver.move_to(
                driver.editor.borrow().pointer().unwrap_or_default() + finite(Vec2::new(x, y))?,
            ),
            Self::Aim(x, y, z) => {
                let at = driver
                    .editor
                    .borrow_mut()
                    .aim_at(Vec3::new(x, y, z))
                    .ok_or("that point is behind the camera")?;
                driver.move_to(finite(at)?);
            }
            Self::ClickAt(x, y) => {
                driver.move_to(finite(Vec2::new(x, y))?);
                driver.click(Button::Left);
            }
            Self::Press(button) => driver.send(Event::ButtonPressed(button)),
            Self::Release(button) => driver.send(Event::ButtonReleased(button)),
            Self::Scroll(notches) => {
                driver.send(Event::Scrolled(Scroll::Notches(finite(Vec2::Y * notches)?)))
            }
            Self::DropFile(path) => driver.send(Event::FileDropped(path)),
            Self::Wait(seconds) if (0.0..=LONGEST_WAIT).contains(&seconds) => {
                driver.wait(Duration::from_secs_f32(seconds))
            }
            Self::Wait(_) => return Err(format!("a wait is from 0 to {LONGEST_WAIT} seconds")),
            Self::Resize(width, height, scale) => {
                return Ok(Some(HostRequest::Resize(Event::Resized {
                    size: UVec2::new(width, height),
                    scale,
                })));
            }
            Self::Screenshot(path) => return Ok(Some(HostRequest::Screenshot(path))),
        }
        Ok(None)
    }
}

fn finite(vector: Vec2) -> Result<Vec2, &'static str> {
    (vector.abs().cmplt(Vec2::splat(1e6)).all())
        .then_some(vector)
        .ok_or("its numbers must be below a million")
}
