//! The cases that have terrain.

use std::path::Path;

use glam::{IVec2, Vec2};
use maquette_feature_terrain::Start;
use maquette_scene::{Document, Workspace, save};
use maquette_shell::{DriverError, HeadlessDriver};
use maquette_terrain::Raster;
use maquette_ui::{Button, Event};

use super::{cases::with_ctrl, trial::Trial};

/// Hills that have so many heights each way, a metre apart. The hills are of one size on any terrain.
pub fn hills(side: u32) -> Result<Document, DriverError> {
    let mut levels = Raster::filled(IVec2::splat(side as i32), 0);
    levels.update(levels.area(), |at, _| {
        let Vec2 { x, y } = at.as_vec2() - (side - 1) as f32 / 2.0;
        let wave = |length: f32| {
            (x / length + (y / length).sin()).cos() * (y / length * 0.8).cos() * length
        };
        (32_768.0 + (wave(60.0) + wave(17.0) + wave(5.0)) * 160.0) as i32
    });
    let (start, mut level) = (
        Start::new(levels, (side - 1) as f32, 131.07)?,
        Document::new(Workspace::Level, "Hills"),
    );
    level
        .alter(|tx| start.add_to(tx))
        .map_err(|error| error.to_string())?;
    Ok(level)
}

/// Holds the Raise brush down and goes round in circles, with about 200 m of ground in view.
pub fn sculpt(driver: &mut HeadlessDriver, side: u32, _: &Path) -> Result<Trial, DriverError> {
    driver.editor.open_document(hills(side)?);
    ["mode.terrain", "view.top"]
        .into_iter()
        .try_for_each(|name| driver.run(name, ""))?;
    let view = driver
        .editor
        .viewpoint()
        .ok_or("the terrain is not in view")?;
    let middle = view.rect().centre();
    driver.move_to(middle);
    driver.send(Event::Pinched(
        view.pixel_size(glam::Vec3::ZERO) * view.rect().size().x / 200.0,
    ));
    driver.rest();
    driver.send(Event::ButtonPressed(Button::Left));
    // Each move is long enough for one dab.
    let around = move |frame: usize| middle + Vec2::from_angle(frame as f32 * 0.2) * 120.0;
    Ok(Trial::Frames(Box::new(move |frame| {
        vec![Event::PointerMoved(around(frame).round())]
    })))
}

pub fn open(_: &mut HeadlessDriver, side: u32, folder: &Path) -> Result<Trial, DriverError> {
    let path = folder.join("hills.level");
    save(&hills(side)?, &path).map_err(|error| error.to_string())?;
    Ok(Trial::Work {
        before: Box::new(|_| with_ctrl('w')),
        events: Box::new(move |_| vec![Event::FileDropped(path.clone())]),
    })
}
