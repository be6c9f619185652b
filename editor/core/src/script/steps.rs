//! The steps of a script, and how each is taken.

use std::{borrow::BorrowMut, path::PathBuf, time::Duration};

use glam::{UVec2, Vec2, Vec3};
use maquette_scene::FileError;
use maquette_ui::{Button, Event, Scroll};
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::Script;
use crate::{Editor, Pilot, PilotError};

const LONGEST_WAIT: f32 = 3600.0;

/// Positions are in physical pixels. The names are public: add to them, and never change one.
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
    /// A widget or a handle, by an offset.
    Drag(String, Vec2),
    MoveTo(f32, f32),
    MoveBy(f32, f32),
    /// To where a point of the world is seen.
    Aim(f32, f32, f32),
    ClickAt(f32, f32),
    Press(Button),
    Release(Button),
    Scroll(f32),
    DropFile(PathBuf),
    /// The width and height in physical pixels, and the scale.
    Resize(u32, u32, f32),
    /// In seconds.
    Wait(f32),
    Screenshot(PathBuf),
}

/// A step that only whoever runs the editor can take.
pub enum Wish {
    /// The window should have the size that this event gives.
    Resize(Event),
    /// A picture of the window should be written here.
    Screenshot(PathBuf),
}

impl Script {
    /// Takes the next step, if there is one. `grant` carries out what a pilot cannot.
    pub fn advance<E: BorrowMut<Editor>>(
        &mut self,
        pilot: &mut Pilot<E>,
        grant: impl FnOnce(&mut Pilot<E>, Wish) -> Result<(), PilotError>,
    ) -> Result<(), FileError> {
        let Some((line, step)) = self.steps.pop_front() else {
            return Ok(());
        };
        let taken = step
            .take(pilot)
            .and_then(|wish| wish.map_or(Ok(()), |wish| grant(pilot, wish)));
        let taken = taken.and_then(|()| pilot.editor.borrow().failure().map_or(Ok(()), Err));
        taken.map_err(|cause| FileError::new(&self.path, cause).at(line, None))
    }
}

impl Step {
    fn take<E: BorrowMut<Editor>>(self, pilot: &mut Pilot<E>) -> Result<Option<Wish>, PilotError> {
        match self {
            Self::Command(name) => pilot.run(&name, "")?,
            Self::CommandWith(name, argument) => pilot.run(&name, argument.get_ron())?,
            Self::Key(shortcut) => pilot.key(&shortcut)?,
            Self::Type(text) => pilot.type_text(&text),
            Self::Hold(modifiers) => pilot.hold(&modifiers)?,
            Self::Hover(label) => _ = pilot.hover(&label)?,
            Self::Click(label) => pilot.hover(&label).map(|_| pilot.click(Button::Left))?,
            Self::DoubleClick(label) => pilot.hover(&label).map(|_| pilot.double_click())?,
            Self::RightClick(label) => pilot.hover(&label).map(|_| pilot.click(Button::Right))?,
            Self::Drag(label, offset) => {
                let from = pilot.hover(&label)?;
                pilot.drag(Button::Left, from, from + finite(offset)?);
            }
            Self::MoveTo(x, y) => pilot.move_to(finite(Vec2::new(x, y))?),
            Self::MoveBy(x, y) => pilot.move_to(
                pilot.editor.borrow().pointer().unwrap_or_default() + finite(Vec2::new(x, y))?,
            ),
            Self::Aim(x, y, z) => {
                let at = pilot
                    .editor
                    .borrow_mut()
                    .aim_at(Vec3::new(x, y, z))
                    .ok_or("that point is behind the camera")?;
                pilot.move_to(finite(at)?);
            }
            Self::ClickAt(x, y) => {
                pilot.move_to(finite(Vec2::new(x, y))?);
                pilot.click(Button::Left);
            }
            Self::Press(button) => pilot.send(Event::ButtonPressed(button)),
            Self::Release(button) => pilot.send(Event::ButtonReleased(button)),
            Self::Scroll(notches) => {
                pilot.send(Event::Scrolled(Scroll::Notches(finite(Vec2::Y * notches)?)))
            }
            Self::DropFile(path) => pilot.send(Event::FileDropped(path)),
            Self::Wait(seconds) if (0.0..=LONGEST_WAIT).contains(&seconds) => {
                pilot.wait(Duration::from_secs_f32(seconds))
            }
            Self::Wait(_) => return Err(format!("a wait is from 0 to {LONGEST_WAIT} seconds")),
            Self::Resize(width, height, scale) => {
                return Ok(Some(Wish::Resize(Event::Resized {
                    size: UVec2::new(width, height),
                    scale,
                })));
            }
            Self::Screenshot(path) => return Ok(Some(Wish::Screenshot(path))),
        }
        Ok(None)
    }
}

fn finite(vector: Vec2) -> Result<Vec2, &'static str> {
    (vector.abs().cmplt(Vec2::splat(1e6)).all())
        .then_some(vector)
        .ok_or("its numbers must be below a million")
}
