//! `maquette run`: a script, played on an editor with no window.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::Path,
};

use glam::UVec2;
use maquette_render::Renderer;
use maquette_scene::{Outputs, read_bytes};
use maquette_shell::{Config, HeadlessDriver, HostRequest, Macro};
use maquette_ui::{Event, Theme};
use maquette_workbench::formats::Formats;

use crate::{
    outcome::{Answer, Outcome},
    output::OutputOptions,
    picture::write_png,
    window::user_folders,
};

const WINDOW: UVec2 = UVec2::new(1600, 900);

pub fn run(
    formats: &Formats,
    theme: Theme,
    script: &Path,
    file: Option<&Path>,
    invitation: Option<&str>,
    options: OutputOptions,
) -> Outcome {
    let (seed, mut script) = (seed_of(&read_bytes(script)?), Macro::read(script)?);
    let config = Config {
        theme,
        seed,
        consent: options.consent(),
        cache_folder: user_folders().map(|(_, data)| data),
        screenshot_renderer: Some(crate::render::render_screenshot),
        ..Config::default()
    };
    let mut driver = HeadlessDriver::new(formats.clone(), config, WINDOW, 1.0);
    file.map_or(Ok(()), |file| driver.open(file))?;
    if let Some(invitation) = invitation {
        driver
            .editor
            .run("session.join_with", &ron::to_string(invitation)?)?;
        wait_for_work(&mut driver)?;
    }
    // The first screenshot creates the renderer, so that other scripts need no graphics driver.
    let mut renderer = None;
    while script.steps_left() > 0 {
        script.advance(&mut driver, |driver, request| match request {
            HostRequest::Resize(event) => {
                driver.send(event);
                Ok(())
            }
            HostRequest::Screenshot(path) => {
                screenshot(driver, &mut renderer, &path).map_err(|cause| cause.to_string())
            }
        })?;
    }
    if invitation.is_some() {
        // The script may have opened other tabs, or left the session itself.
        for _ in 0..driver.editor.tab_count() {
            _ = driver.editor.run("session.leave", "");
            wait_for_work(&mut driver)?;
            _ = driver.editor.run("file.next_tab", "");
        }
    }
    Ok(Answer::Yes)
}

/// A seed for the ids that some instructions make. The same ones repeat their file, and others
/// make nodes that can be merged with those.
pub fn seed_of(instructions: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(instructions)
}

fn wait_for_work(driver: &mut HeadlessDriver) -> Outcome<()> {
    driver.send(Event::Woken);
    Ok(driver.editor.failure().map_or(Ok(()), Err)?)
}

fn screenshot(
    driver: &mut HeadlessDriver,
    renderer: &mut Option<Renderer>,
    path: &Path,
) -> Outcome<()> {
    let renderer = match renderer {
        Some(renderer) => renderer,
        none => none.insert(Renderer::headless()?),
    };
    driver.rest();
    renderer.render(&driver.editor.frame())?;
    let outputs = match driver.editor.document() {
        Some(document) => Outputs::new(document, path)?,
        None => Outputs::without_inputs(path),
    };
    Ok(write_png(outputs, &renderer.read_pixels()?)?)
}
