//! One object or vertex among few or among many, with as many of them in view either way.

use glam::{Vec2, Vec3};
use maquette_core::{Pilot, PilotError};
use maquette_ui::{Button, Event};

use super::{
    cases::{circle, with_ctrl},
    scenes,
    trial::Events,
};

/// The metres that a pixel covers.
const PIXEL: f32 = 0.04;

/// Shows the middle of some solids from above, and returns the pixel of the one at the origin.
pub fn look(pilot: &mut Pilot, count: u32) -> Result<Vec2, PilotError> {
    pilot.editor.open_document(scenes::solids(count));
    look_from_above(pilot)
}

/// Shows the vertices of a walkmesh from above, and returns the pixel of the one at the origin.
pub fn look_at_walkmesh(pilot: &mut Pilot, faces: u32) -> Result<Vec2, PilotError> {
    pilot.editor.open_document(scenes::walkmesh(faces));
    ["mode.walkmesh", "walkmesh.vertices", "view.frame_all"]
        .into_iter()
        .try_for_each(|name| pilot.run(name, ""))?;
    look_from_above(pilot)
}

pub fn drag_vertex(pilot: &mut Pilot, faces: u32) -> Result<Events, PilotError> {
    let origin = look_at_walkmesh(pilot, faces)?;
    pilot.send(Event::ButtonPressed(Button::Left));
    Ok(circle(origin))
}

/// Looks down on the origin, and points at it.
fn look_from_above(pilot: &mut Pilot) -> Result<Vec2, PilotError> {
    pilot.run("view.top", "")?;
    let view = pilot.editor.viewpoint().ok_or("the scene is not in view")?;
    let (origin, centre) = (
        view.project(Vec3::ZERO)
            .ok_or("the origin is not in view")?,
        view.rect().centre(),
    );
    pilot.drag(Button::Middle, origin, centre);
    pilot.send(Event::Pinched(view.pixel_size(Vec3::ZERO) / PIXEL));
    pilot.rest();
    Ok(centre)
}

pub fn pick(pilot: &mut Pilot, count: u32) -> Result<Events, PilotError> {
    let origin = look(pilot, count)?;
    Ok(Box::new(move |frame| {
        // They are far enough apart that one's gizmo is not over the other.
        let at = origin + Vec2::NEG_X * [0.0, 8.0 / PIXEL][frame % 2];
        vec![
            Event::PointerMoved(at),
            Event::ButtonPressed(Button::Left),
            Event::ButtonReleased(Button::Left),
        ]
    }))
}

pub fn drag(pilot: &mut Pilot, count: u32) -> Result<Events, PilotError> {
    let origin = look(pilot, count)?;
    pilot.send(Event::ButtonPressed(Button::Left));
    Ok(circle(origin))
}

pub fn undo(pilot: &mut Pilot, count: u32) -> Result<Events, PilotError> {
    let origin = look(pilot, count)?;
    pilot.drag(Button::Left, origin, origin + 20.0);
    pilot.rest();
    Ok(Box::new(|frame| with_ctrl(['z', 'y'][frame % 2])))
}
