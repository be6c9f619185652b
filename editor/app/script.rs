//! `maquette run`: a script, played on an editor with no window.

use std::path::Path;

use glam::UVec2;
use maquette_core::{Config, Pilot, Script, Wish};
use maquette_render::Renderer;
use maquette_scene::Outputs;
use maquette_ui::Theme;

use crate::{
    outcome::{Answer, Outcome},
    output::OutputOptions,
    picture::write_png,
};

const WINDOW: UVec2 = UVec2::new(1600, 900);

pub fn run(theme: Theme, script: &Path, file: Option<&Path>, options: OutputOptions) -> Outcome {
    let mut script = Script::read(script)?;
    let config = Config {
        theme,
        consent: options.consent(),
        photographer: Some(crate::render::photograph),
        ..Config::default()
    };
    let mut pilot = Pilot::new(config, WINDOW, 1.0);
    file.map_or(Ok(()), |file| pilot.open(file))?;
    // Made by the first screenshot, so that other scripts need no graphics driver.
    let mut renderer = None;
    while script.steps_left() > 0 {
        script.advance(&mut pilot, |pilot, wish| match wish {
            Wish::Resize(event) => {
                pilot.send(event);
                Ok(())
            }
            Wish::Screenshot(path) => {
                screenshot(pilot, &mut renderer, &path).map_err(|cause| cause.to_string())
            }
        })?;
    }
    Ok(Answer::Yes)
}

fn screenshot(pilot: &mut Pilot, renderer: &mut Option<Renderer>, path: &Path) -> Outcome<()> {
    let renderer = match renderer {
        Some(renderer) => renderer,
        none => none.insert(Renderer::headless()?),
    };
    pilot.rest();
    renderer.render(&pilot.editor.frame())?;
    let outputs = match pilot.editor.document() {
        Some(document) => Outputs::new(document, path)?,
        None => Outputs::without_inputs(path),
    };
    Ok(write_png(outputs, &renderer.read_pixels()?)?)
}
