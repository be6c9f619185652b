//! What each benchmark does.

use glam::{Vec2, Vec3, vec2};
use maquette_core::{Pilot, PilotError};
use maquette_scene::Document;
use maquette_ui::{Button, Event, Scroll};

use super::scenes;

const SHAPES: u32 = 100_000;
const SOLIDS: u32 = 2_000;

pub struct Case {
    pub name: &'static str,
    pub summary: &'static str,
    pub prepare: fn(&mut Pilot) -> Result<Events, PilotError>,
}

/// Gives the event for each frame, by its number.
type Events = Box<dyn Fn(usize) -> Event>;

pub const CASES: &[Case] = &[
    Case {
        name: "hover",
        summary: "from one toolbar button to another, beside 100,000 rows and 40 fields",
        prepare: |pilot| {
            pilot.editor.open_document(scenes::rows(SHAPES));
            pilot.run("select.named", r#"["Row 0"]"#)?;
            let buttons = [pilot.hover("Move Tool")?, pilot.hover("Scale Tool")?];
            Ok(Box::new(move |frame| {
                Event::PointerMoved(buttons[frame % 2])
            }))
        },
    },
    Case {
        name: "drag-2d",
        summary: "dragging one of 100,000 stroked hexagons, all in view",
        prepare: |pilot| drag(pilot, scenes::hexagons(SHAPES), Button::Left, ""),
    },
    Case {
        name: "pan-2d",
        summary: "panning 100,000 stroked hexagons",
        prepare: |pilot| drag(pilot, scenes::hexagons(SHAPES), Button::Middle, ""),
    },
    Case {
        name: "zoom-2d",
        summary: "zooming 100,000 stroked hexagons, all in view",
        prepare: |pilot| {
            point_at_origin(pilot, scenes::hexagons(SHAPES))?;
            Ok(Box::new(|frame| {
                Event::Scrolled(Scroll::Notches(Vec2::Y * [0.25, -0.25][frame % 2]))
            }))
        },
    },
    Case {
        name: "drag-3d",
        summary: "dragging one of 2,000 solids, all in view",
        prepare: |pilot| drag(pilot, scenes::solids(SOLIDS), Button::Left, ""),
    },
    Case {
        name: "orbit-3d",
        summary: "orbiting 2,000 solids, all in view",
        prepare: |pilot| drag(pilot, scenes::solids(SOLIDS), Button::Left, "Alt"),
    },
];

/// Holds a button down on the object at the origin, and goes round in circles.
fn drag(
    pilot: &mut Pilot,
    document: Document,
    button: Button,
    modifiers: &str,
) -> Result<Events, PilotError> {
    let start = point_at_origin(pilot, document)?;
    pilot.hold(modifiers)?;
    pilot.send(Event::ButtonPressed(button));
    Ok(Box::new(move |frame| {
        let offset = Vec2::from_angle(frame as f32 * 0.2) * 40.0 - vec2(30.0, 0.0);
        Event::PointerMoved(start + offset.round())
    }))
}

fn point_at_origin(pilot: &mut Pilot, document: Document) -> Result<Vec2, PilotError> {
    pilot.editor.open_document(document);
    let origin = pilot
        .editor
        .viewpoint()
        .and_then(|view| view.project(Vec3::ZERO))
        .ok_or("the scene is not in view")?;
    pilot.move_to(origin);
    Ok(origin)
}
