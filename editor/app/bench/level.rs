//! The cases that act on one object or vertex in a small or a large level, with the same number in
//! view either way.

use glam::{Vec2, Vec3};
use maquette_scene::Document;
use maquette_shell::{DriverError, HeadlessDriver};
use maquette_ui::{Button, Event, Modifiers};

use super::{
    cases::{circle, with_ctrl, with_modifiers},
    scenes,
    trial::Events,
};

/// The metres that a pixel covers.
const PIXEL: f32 = 0.04;

/// Shows the middle of some solids from above, and returns the pixel of the one at the origin.
pub fn look(driver: &mut HeadlessDriver, count: u32) -> Result<Vec2, DriverError> {
    driver.editor.open_document(scenes::solids(count));
    look_from_above(driver)
}

/// Shows the vertices of a walkmesh from above, and returns the pixel of the one at the origin.
pub fn look_at_walkmesh(driver: &mut HeadlessDriver, faces: u32) -> Result<Vec2, DriverError> {
    driver.editor.open_document(scenes::walkmesh(faces));
    ["mode.walkmesh", "walkmesh.vertices", "view.frame_all"]
        .into_iter()
        .try_for_each(|name| driver.run(name, ""))?;
    look_from_above(driver)
}

pub fn drag_vertex(driver: &mut HeadlessDriver, faces: u32) -> Result<Events, DriverError> {
    let origin = look_at_walkmesh(driver, faces)?;
    driver.send(Event::ButtonPressed(Button::Left));
    Ok(circle(origin))
}

pub fn split_face(driver: &mut HeadlessDriver, faces: u32) -> Result<Events, DriverError> {
    let origin = look_at_walkmesh(driver, faces)?;
    driver.run("walkmesh.faces", "")?;
    driver.move_to(origin + Vec2::new(9.0, -4.0));
    driver.click(Button::Left);
    Ok(Box::new(|frame| match frame % 2 {
        0 => with_modifiers(
            Modifiers {
                shift: true,
                ..Modifiers::default()
            },
            's',
        ),
        _ => with_ctrl('z'),
    }))
}

/// Looks down on the origin, and points at it.
fn look_from_above(driver: &mut HeadlessDriver) -> Result<Vec2, DriverError> {
    driver.run("view.top", "")?;
    let view = driver
        .editor
        .viewpoint()
        .ok_or("the scene is not in view")?;
    let (origin, centre) = (
        view.project(Vec3::ZERO)
            .ok_or("the origin is not in view")?,
        view.rect().centre(),
    );
    driver.drag(Button::Middle, origin, centre);
    driver.send(Event::Pinched(view.pixel_size(Vec3::ZERO) / PIXEL));
    driver.rest();
    Ok(centre)
}

pub fn pick(driver: &mut HeadlessDriver, count: u32) -> Result<Events, DriverError> {
    let origin = look(driver, count)?;
    Ok(Box::new(move |frame| {
        // The two objects are far enough apart that one's gizmo is not over the other.
        let at = origin + Vec2::NEG_X * [0.0, 8.0 / PIXEL][frame % 2];
        vec![
            Event::PointerMoved(at),
            Event::ButtonPressed(Button::Left),
            Event::ButtonReleased(Button::Left),
        ]
    }))
}

pub fn drag(driver: &mut HeadlessDriver, count: u32) -> Result<Events, DriverError> {
    drag_in(driver, scenes::solids(count))
}

/// Drags the object at the origin.
pub fn drag_in(driver: &mut HeadlessDriver, document: Document) -> Result<Events, DriverError> {
    driver.editor.open_document(document);
    let origin = look_from_above(driver)?;
    driver.send(Event::ButtonPressed(Button::Left));
    Ok(circle(origin))
}

pub fn undo(driver: &mut HeadlessDriver, count: u32) -> Result<Events, DriverError> {
    let origin = look(driver, count)?;
    driver.drag(Button::Left, origin, origin + 20.0);
    driver.rest();
    Ok(Box::new(|frame| with_ctrl(['z', 'y'][frame % 2])))
}
