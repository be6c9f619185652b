//! What each benchmark does.

use glam::{Vec2, Vec3, vec2};
use maquette_core::{Pilot, PilotError};
use maquette_scene::{Document, PIXELS_PER_METRE};
use maquette_ui::{Button, Event, Scroll};

use super::{level, scenes};

const SHAPES: u32 = 100_000;
const SOLIDS: u32 = 2_000;

pub struct Case {
    pub name: &'static str,
    pub summary: &'static str,
    pub prepare: fn(&mut Pilot) -> Result<Events, PilotError>,
}

/// Gives the events for each frame, by its number.
pub type Events = Box<dyn Fn(usize) -> Vec<Event>>;

pub const CASES: &[Case] = &[
    Case {
        name: "hover",
        summary: "from one toolbar button to another, beside 100,000 rows and 40 fields",
        prepare: |pilot| {
            pilot.editor.open_document(scenes::rows(SHAPES));
            pilot.run("select.named", r#"["Row 0"]"#)?;
            let buttons = [pilot.hover("Move Tool")?, pilot.hover("Scale Tool")?];
            Ok(Box::new(move |frame| {
                vec![Event::PointerMoved(buttons[frame % 2])]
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
                vec![Event::Scrolled(Scroll::Notches(
                    Vec2::Y * [0.25, -0.25][frame % 2],
                ))]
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
    Case {
        name: "pick-500",
        summary: "picking one of 500 solids, with about 400 in view",
        prepare: |pilot| level::pick(pilot, 500),
    },
    Case {
        name: "pick-50000",
        summary: "picking one of 50,000 solids, with about 400 in view",
        prepare: |pilot| level::pick(pilot, 50_000),
    },
    Case {
        name: "drag-500",
        summary: "dragging one of 500 solids, with about 400 in view",
        prepare: |pilot| level::drag(pilot, 500),
    },
    Case {
        name: "drag-50000",
        summary: "dragging one of 50,000 solids, with about 400 in view",
        prepare: |pilot| level::drag(pilot, 50_000),
    },
    Case {
        name: "undo-500",
        summary: "undoing and redoing a move of one of 500 solids, with about 400 in view",
        prepare: |pilot| level::undo(pilot, 500),
    },
    Case {
        name: "undo-50000",
        summary: "undoing and redoing a move of one of 50,000 solids, with about 400 in view",
        prepare: |pilot| level::undo(pilot, 50_000),
    },
    Case {
        name: "redraw-500",
        summary: "redrawing the whole view of those 500, by zooming it a little",
        prepare: |pilot| {
            level::look(pilot, 500)?;
            Ok(zoom_a_little())
        },
    },
    Case {
        name: "vertex-2000",
        summary: "dragging a vertex of a walkmesh of 2,000 faces, with about 1,800 in view",
        prepare: |pilot| level::drag_vertex(pilot, 2_000),
    },
    Case {
        name: "vertex-200000",
        summary: "dragging a vertex of a walkmesh of 200,000 faces, with about 1,800 in view",
        prepare: |pilot| level::drag_vertex(pilot, 200_000),
    },
    Case {
        name: "redraw-2000",
        summary: "redrawing the whole view of those 2,000, by zooming it a little",
        prepare: |pilot| {
            level::look_at_walkmesh(pilot, 2_000)?;
            Ok(zoom_a_little())
        },
    },
    Case {
        name: "brush-64",
        summary: "painting a cell a frame on a full 64 by 64 map, at 100%",
        prepare: |pilot| brush(pilot, 64),
    },
    Case {
        name: "brush-1024",
        summary: "painting a cell a frame on a full 1024 by 1024 map, at 100%",
        prepare: |pilot| brush(pilot, 1024),
    },
    Case {
        name: "redraw-1024",
        summary: "redrawing the whole view of that map, by zooming it a little",
        prepare: |pilot| {
            look_at_map(pilot, 1024)?;
            Ok(zoom_a_little())
        },
    },
];

fn zoom_a_little() -> Events {
    Box::new(|frame| {
        vec![Event::Scrolled(Scroll::Notches(
            Vec2::Y * [0.05, -0.05][frame % 2],
        ))]
    })
}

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
    Ok(circle(start))
}

pub fn circle(start: Vec2) -> Events {
    Box::new(move |frame| {
        let offset = Vec2::from_angle(frame as f32 * 0.2) * 40.0 - vec2(30.0, 0.0);
        vec![Event::PointerMoved(start + offset.round())]
    })
}

/// Holds the brush down, and goes to and fro over cells that it has not painted yet.
fn brush(pilot: &mut Pilot, side: i32) -> Result<Events, PilotError> {
    const ROW: usize = 40;
    let start = look_at_map(pilot, side)? - vec2(320.0, 160.0);
    pilot.move_to(start);
    pilot.send(Event::ButtonPressed(Button::Left));
    Ok(Box::new(move |frame| {
        let (row, along) = ((frame + 1) / ROW, (frame + 1) % ROW);
        let column = if row % 2 == 0 { along } else { ROW - 1 - along };
        vec![Event::PointerMoved(
            start + vec2(column as f32, row as f32) * 16.0,
        )]
    }))
}

/// Shows the middle of a map at one pixel to a texel, and returns a pixel in the middle of a cell there.
fn look_at_map(pilot: &mut Pilot, side: i32) -> Result<Vec2, PilotError> {
    pilot.editor.open_document(scenes::map(side));
    let view = pilot.editor.viewpoint().ok_or("the map is not in view")?;
    pilot.move_to(view.rect().centre());
    pilot.send(Event::Pinched(
        view.pixel_size(Vec3::ZERO) * PIXELS_PER_METRE,
    ));
    Ok(view.rect().centre() + 8.0)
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
