//! `maquette run`: a RON list of steps, played on an editor with no window.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use glam::{UVec2, Vec2};
use maquette_core::{Config, Pilot};
use maquette_render::Renderer;
use maquette_scene::{FileError, read_text};
use maquette_ui::{Button, Event, Scroll, Theme};
use ron::value::RawValue;
use serde::Deserialize;

use crate::{
    outcome::{Answer, Outcome},
    picture::write_png,
};

const WINDOW: UVec2 = UVec2::new(1600, 900);
const LONGEST_WAIT: f32 = 3600.0;

/// Positions are in physical pixels. The names are public: add to them, and never change one.
#[derive(Deserialize)]
enum Step {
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

struct Player {
    pilot: Pilot,
    /// Made by the first screenshot, so that other scripts need no graphics driver.
    renderer: Option<Renderer>,
}

pub fn run(theme: Theme, script: &Path, file: Option<&Path>) -> Outcome {
    let steps = parse(script)?;
    let mut pilot = Pilot::new(
        Config {
            theme,
            photographer: Some(crate::render::photograph),
            ..Config::default()
        },
        WINDOW,
        1.0,
    );
    file.map_or(Ok(()), |file| pilot.open(file))?;
    let mut player = Player {
        pilot,
        renderer: None,
    };
    for (line, step) in steps {
        let played = player.play(step).and_then(|()| {
            player
                .pilot
                .editor
                .failure()
                .map_or(Ok(()), |cause| Err(cause.into()))
        });
        played.map_err(|cause| FileError::new(script, cause).at(line, None))?;
    }
    Ok(Answer::Yes)
}

/// The steps with their line numbers. A script with a mistake anywhere does nothing at all.
fn parse(path: &Path) -> Result<Vec<(usize, Step)>, FileError> {
    let text = read_text(path)?;
    let error = |error| FileError::ron(path, &error);
    let steps: Vec<Step> = ron::from_str(&text).map_err(error)?;
    let sources: Vec<&RawValue> = ron::from_str(&text).map_err(error)?;
    let offsets = sources
        .iter()
        .map(|source| source.trim().get_ron().as_ptr().addr() - text.as_ptr().addr());
    let line_starts = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    Ok(offsets
        .map(|offset| line_starts.partition_point(|&start| start < offset) + 1)
        .zip(steps)
        .collect())
}

impl Player {
    fn play(&mut self, step: Step) -> Outcome<()> {
        let pilot = &mut self.pilot;
        match step {
            Step::Command(name) => pilot.run(&name, "")?,
            Step::CommandWith(name, argument) => pilot.run(&name, argument.get_ron())?,
            Step::Key(shortcut) => pilot.key(&shortcut)?,
            Step::Type(text) => pilot.type_text(&text),
            Step::Hold(modifiers) => pilot.hold(&modifiers)?,
            Step::Hover(label) => _ = pilot.hover(&label)?,
            Step::Click(label) => pilot.hover(&label).map(|_| pilot.click(Button::Left))?,
            Step::DoubleClick(label) => pilot.hover(&label).map(|_| pilot.double_click())?,
            Step::RightClick(label) => pilot.hover(&label).map(|_| pilot.click(Button::Right))?,
            Step::Drag(label, offset) => {
                let from = pilot.hover(&label)?;
                pilot.drag(Button::Left, from, from + finite(offset)?);
            }
            Step::MoveTo(x, y) => pilot.move_to(finite(Vec2::new(x, y))?),
            Step::ClickAt(x, y) => {
                pilot.move_to(finite(Vec2::new(x, y))?);
                pilot.click(Button::Left);
            }
            Step::Press(button) => pilot.send(Event::ButtonPressed(button)),
            Step::Release(button) => pilot.send(Event::ButtonReleased(button)),
            Step::Scroll(notches) => {
                pilot.send(Event::Scrolled(Scroll::Notches(finite(Vec2::Y * notches)?)))
            }
            Step::DropFile(path) => pilot.send(Event::FileDropped(path)),
            Step::Resize(width, height, scale) => pilot.send(Event::Resized {
                size: UVec2::new(width, height),
                scale,
            }),
            Step::Wait(seconds) if (0.0..=LONGEST_WAIT).contains(&seconds) => {
                pilot.wait(Duration::from_secs_f32(seconds))
            }
            Step::Wait(_) => {
                return Err(format!("a wait is from 0 to {LONGEST_WAIT} seconds").into());
            }
            Step::Screenshot(path) => self.screenshot(&path)?,
        }
        Ok(())
    }

    fn screenshot(&mut self, path: &Path) -> Outcome<()> {
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(Renderer::headless()?),
        };
        self.pilot.rest();
        renderer.render(&self.pilot.editor.frame())?;
        Ok(write_png(path, &renderer.read_pixels()?)?)
    }
}

fn finite(vector: Vec2) -> Result<Vec2, &'static str> {
    (vector.abs().cmplt(Vec2::splat(1e6)).all())
        .then_some(vector)
        .ok_or("its numbers must be below a million")
}
