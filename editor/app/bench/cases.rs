//! What each benchmark does.

use std::{cell::RefCell, path::Path, time::Duration};

use glam::{Vec2, Vec3, vec2};
use maquette_scene::{Document, PIXELS_PER_METRE, save};
use maquette_shell::{DriverError, HeadlessDriver};
use maquette_ui::{Button, Event, Key, Modifiers, Scroll};

use super::{
    booleans, bulk, clips, level, lights, scenes, scripts, sessions, terrain,
    trial::{Events, Trial},
    vr, walkmeshes,
};

pub struct Case {
    pub name: &'static str,
    /// What the case measures, with `N` for its size.
    summary: &'static str,
    pub usual_size: u32,
    /// Sets the case up, given a size and a folder of its own.
    pub prepare: fn(&mut HeadlessDriver, u32, &Path) -> Result<Trial, DriverError>,
}

pub const CASES: &[Case] = &[
    Case {
        name: "hover",
        summary: "from one toolbar button to another, beside N rows and 40 fields",
        usual_size: 10_000,
        prepare: |driver, rows, _| {
            select_a_row(driver, rows)?;
            let buttons = [driver.hover("Move Tool")?, driver.hover("Scale Tool")?];
            Ok(Trial::Frames(Box::new(move |frame| {
                vec![Event::PointerMoved(buttons[frame % 2])]
            })))
        },
    },
    Case {
        name: "type",
        summary: "a letter into a field and out again, beside N rows and 40 fields",
        usual_size: 10_000,
        prepare: |driver, rows, _| {
            select_a_row(driver, rows)?;
            driver.hover("Name")?;
            driver.click(Button::Left);
            driver.key("End")?;
            Ok(Trial::Frames(Box::new(letter_and_backspace)))
        },
    },
    Case {
        name: "type-script",
        summary: "a letter into a script of N lines and out again",
        usual_size: 2_000,
        prepare: |driver, lines, folder| {
            scripts::open_script(driver, lines, folder)?;
            Ok(Trial::Frames(Box::new(letter_and_backspace)))
        },
    },
    Case {
        name: "script-errors",
        summary: "from such a key until the errors of those N lines are drawn",
        usual_size: 2_000,
        prepare: |driver, lines, folder| {
            scripts::open_script(driver, lines, folder)?;
            Ok(Trial::Work {
                before: Box::new(|_| Vec::new()),
                events: Box::new(letter_and_backspace),
            })
        },
    },
    Case {
        name: "scroll",
        summary: "a list of N rows, by a notch of the wheel",
        usual_size: 10_000,
        prepare: |driver, rows, _| {
            select_a_row(driver, rows)?;
            driver.hover("Row 5")?;
            let stretch = (rows as usize / 6).max(1);
            Ok(Trial::Frames(Box::new(move |frame| {
                vec![Event::Scrolled(Scroll::Notches(
                    Vec2::Y * [-1.0, 1.0][frame / stretch % 2],
                ))]
            })))
        },
    },
    Case {
        name: "pan-2d",
        summary: "panning N stroked hexagons",
        usual_size: 10_000,
        prepare: |driver, count, _| {
            drag(driver, scenes::hexagons(count), Button::Middle, "").map(Trial::Frames)
        },
    },
    Case {
        name: "zoom-2d",
        summary: "zooming N stroked hexagons, all in view",
        usual_size: 10_000,
        prepare: |driver, count, _| {
            point_at_origin(driver, scenes::hexagons(count)).map(|_| zoom(0.25))
        },
    },
    Case {
        name: "drag-2d",
        summary: "dragging one of N stroked hexagons, all in view",
        usual_size: 10_000,
        prepare: |driver, count, _| {
            drag(driver, scenes::hexagons(count), Button::Left, "").map(Trial::Frames)
        },
    },
    Case {
        name: "paint",
        summary: "a cell a frame on a full map of N cells, at 100%",
        usual_size: 102_400,
        prepare: |driver, cells, _| brush(driver, cells).map(Trial::Frames),
    },
    Case {
        name: "redraw-map",
        summary: "zooming that map of N cells a little, which redraws the whole view",
        usual_size: 102_400,
        prepare: |driver, cells, _| look_at_map(driver, cells).map(|_| zoom(0.05)),
    },
    Case {
        name: "orbit-3d",
        summary: "orbiting N lit objects of 200 triangles each, all in view",
        usual_size: 5_000,
        prepare: |driver, count, _| {
            drag(driver, scenes::boulders(count), Button::Left, "Alt").map(Trial::Frames)
        },
    },
    Case {
        name: "floor",
        summary: "the same orbit of N objects from one buffer, in one colour, with no editor",
        usual_size: 5_000,
        prepare: |driver, count, _| {
            drag(driver, scenes::boulders(count), Button::Left, "Alt").map(Trial::Floor)
        },
    },
    Case {
        name: "drag-3d",
        summary: "dragging one of N solids, with about 400 in view",
        usual_size: 5_000,
        prepare: |driver, count, _| level::drag(driver, count).map(Trial::Frames),
    },
    Case {
        name: "pick",
        summary: "picking one of N solids, with about 400 in view",
        usual_size: 5_000,
        prepare: |driver, count, _| level::pick(driver, count).map(Trial::Frames),
    },
    Case {
        name: "undo",
        summary: "undoing and redoing a move of one of N solids, with about 400 in view",
        usual_size: 5_000,
        prepare: |driver, count, _| level::undo(driver, count).map(Trial::Frames),
    },
    Case {
        name: "redraw-3d",
        summary: "zooming those N solids a little, which redraws the whole view",
        usual_size: 5_000,
        prepare: |driver, count, _| level::look(driver, count).map(|_| zoom(0.05)),
    },
    Case {
        name: "orbit-unlit",
        summary: "orbiting N outposts with no lights, in matte paint",
        usual_size: 1,
        prepare: |driver, count, _| orbit(driver, lights::outposts(count, false)?),
    },
    Case {
        name: "orbit-shadows",
        summary: "orbiting N outposts as they are, under a sun and lamps that cast shadows",
        usual_size: 1,
        prepare: |driver, count, _| orbit(driver, lights::outposts(count, true)?),
    },
    Case {
        name: "orbit-lights",
        summary: "orbiting a field of solids among N lamps that cast shadows",
        usual_size: 256,
        prepare: |driver, count, _| orbit(driver, lights::field(count)),
    },
    Case {
        name: "drag-shadows",
        summary: "dragging one of those solids among N lamps",
        usual_size: 256,
        prepare: |driver, count, _| level::drag_in(driver, lights::field(count)).map(Trial::Frames),
    },
    Case {
        name: "drag-key",
        summary: "dragging one key of a clip that has N, all in view",
        usual_size: 10_000,
        prepare: |driver, keys, _| clips::drag_key(driver, keys),
    },
    Case {
        name: "play-skin",
        summary: "a frame of a clip that bends a skin of N vertices",
        usual_size: 5_000,
        prepare: |driver, vertices, _| clips::play_skin(driver, vertices),
    },
    Case {
        name: "sculpt",
        summary: "a dab of a brush a frame, on terrain with N heights each way",
        usual_size: 257,
        prepare: terrain::sculpt,
    },
    Case {
        name: "orbit-terrain",
        summary: "orbiting terrain with N heights each way, all in view",
        usual_size: 257,
        prepare: |driver, side, _| orbit(driver, terrain::hills(side)?),
    },
    Case {
        name: "open-terrain",
        summary: "opening terrain with N heights each way, until it is drawn",
        usual_size: 257,
        prepare: terrain::open,
    },
    Case {
        name: "walkmesh",
        summary: "dragging a vertex among N faces, with about 1,800 in view",
        usual_size: 20_000,
        prepare: |driver, faces, _| level::drag_vertex(driver, faces).map(Trial::Frames),
    },
    Case {
        name: "split-face",
        summary: "splitting one of those N faces, and undoing that",
        usual_size: 20_000,
        prepare: |driver, faces, _| level::split_face(driver, faces).map(Trial::Frames),
    },
    Case {
        name: "redraw-walkmesh",
        summary: "zooming those N faces a little, which redraws the whole view",
        usual_size: 20_000,
        prepare: |driver, faces, _| level::look_at_walkmesh(driver, faces).map(|_| zoom(0.05)),
    },
    Case {
        name: "generate",
        summary: "generating the whole walkmesh of N outposts",
        usual_size: 1,
        prepare: walkmeshes::generate_outposts,
    },
    Case {
        name: "follow-wall",
        summary: "from moving a wall in N outposts until their walkmesh is right again",
        usual_size: 1,
        prepare: walkmeshes::move_a_wall,
    },
    Case {
        name: "generate-terrain",
        summary: "generating the whole walkmesh of terrain with N heights each way",
        usual_size: 129,
        prepare: walkmeshes::generate_hills,
    },
    Case {
        name: "follow-hill",
        summary: "from a dab on that terrain with N heights until its walkmesh is right again",
        usual_size: 129,
        prepare: walkmeshes::raise_a_hill,
    },
    Case {
        name: "booleans",
        summary: "the three booleans of N seeded pairs of solids, each checked",
        usual_size: 100,
        prepare: booleans::combine_pairs,
    },
    Case {
        name: "open",
        summary: "from dropping a level of N nodes on the window until it is drawn",
        usual_size: 10_000,
        prepare: |_, count, folder| {
            let path = folder.join("bench.level");
            save(&scenes::solids(count), &path).map_err(|error| error.to_string())?;
            Ok(Trial::Work {
                before: Box::new(|_| with_ctrl('w')),
                events: Box::new(move |_| vec![Event::FileDropped(path.clone())]),
            })
        },
    },
    Case {
        name: "join",
        summary: "from an invitation until that level of N nodes is drawn, with nothing cached",
        usual_size: 10_000,
        prepare: |_, count, folder| sessions::join(scenes::solids(count), folder),
    },
    Case {
        name: "receive-move",
        summary: "from a guest's move of one of N solids until the host has drawn it",
        usual_size: 10_000,
        prepare: |driver, count, folder| {
            point_at_origin(driver, scenes::solids(count))?;
            sessions::receive_moves(driver, folder)
        },
    },
    Case {
        name: "drag-shared",
        summary: "drag-2d in a live session, with a guest who watches",
        usual_size: 10_000,
        prepare: |driver, count, folder| {
            let start = point_at_origin(driver, scenes::hexagons(count))?;
            let guest = RefCell::new(sessions::invite_a_guest(driver, folder)?);
            driver.move_to(start);
            driver.send(Event::ButtonPressed(Button::Left));
            let moves = circle(start);
            Ok(Trial::Frames(Box::new(move |frame| {
                guest.borrow_mut().poll(Duration::ZERO);
                moves(frame)
            })))
        },
    },
    Case {
        name: "save",
        summary: "from Ctrl+S until a level of N nodes is on the disk",
        usual_size: 10_000,
        prepare: |driver, count, folder| {
            driver.editor.open_document(scenes::solids(count));
            driver.run("select.named", r#"["Solid 0"]"#)?;
            driver.run("file.save_to", &format!("{:?}", folder.join("bench.level")))?;
            Ok(Trial::Work {
                before: Box::new(|_| vec![press(Key::Right)]),
                events: Box::new(|_| with_ctrl('s')),
            })
        },
    },
    Case {
        name: "open-pictures",
        summary: "opening a level that links N pictures of a megapixel each, until it is drawn",
        usual_size: 16,
        prepare: |_, count, folder| bulk::open_pictures(count, folder),
    },
    Case {
        name: "duplicate",
        summary: "duplicating N nodes that are named Tree 1, Rock 1, Tree 2 and so on",
        usual_size: 1_000,
        prepare: |driver, count, _| bulk::duplicate(driver, count),
    },
    Case {
        name: "unpack",
        summary: "unpacking N mannequins",
        usual_size: 100,
        prepare: |driver, count, _| bulk::unpack(driver, count),
    },
    Case {
        name: "suggest-links",
        summary: "suggesting links for N corridors in a row, which all see each other",
        usual_size: 20,
        prepare: |driver, count, _| bulk::suggest_links(driver, count),
    },
    Case {
        name: "build",
        summary: "building those N corridors as a KotOR module",
        usual_size: 20,
        prepare: bulk::build,
    },
    Case {
        name: "puzzle-json",
        summary: "exporting a puzzle of N cells, on two full layers, as JSON",
        usual_size: 102_400,
        prepare: bulk::puzzle_json,
    },
    Case {
        name: "godot",
        summary: "exporting a level of N outposts as a Godot scene",
        usual_size: 1,
        prepare: bulk::godot,
    },
    Case {
        name: "vr-eyes",
        summary: "a headset's frame in the outpost: the hands, the panel, and two eyes of N pixels square",
        usual_size: 200,
        prepare: |_, side, folder| vr::two_eyes(side, folder),
    },
    Case {
        name: "vr-floor",
        summary: "one such view, with no editor",
        usual_size: 200,
        prepare: |_, side, folder| vr::one_view(side, folder),
    },
];

impl Case {
    pub fn describe(&self, size: u32) -> String {
        self.summary.replace(" N ", &format!(" {size} "))
    }
}

pub fn with_ctrl(letter: char) -> Vec<Event> {
    with_modifiers(
        Modifiers {
            ctrl: true,
            ..Modifiers::default()
        },
        letter,
    )
}

pub fn with_modifiers(held: Modifiers, letter: char) -> Vec<Event> {
    vec![
        Event::ModifiersChanged(held),
        press(Key::Char(letter)),
        Event::ModifiersChanged(Modifiers::default()),
    ]
}

fn press(key: Key) -> Event {
    let text = if let Key::Char(letter) = key {
        Some(letter.into())
    } else {
        None
    };
    Event::KeyPressed {
        key,
        physical: key,
        text,
        repeat: false,
    }
}

fn letter_and_backspace(frame: usize) -> Vec<Event> {
    vec![press([Key::Char('a'), Key::Backspace][frame % 2])]
}

fn select_a_row(driver: &mut HeadlessDriver, rows: u32) -> Result<(), DriverError> {
    driver.editor.open_document(scenes::rows(rows));
    driver.run("select.named", r#"["Row 0"]"#)
}

/// A trial that zooms in and out by turns.
fn zoom(notches: f32) -> Trial {
    Trial::Frames(Box::new(move |frame| {
        vec![Event::Scrolled(Scroll::Notches(
            Vec2::Y * [notches, -notches][frame % 2],
        ))]
    }))
}

/// Orbits about the middle of the view.
fn orbit(driver: &mut HeadlessDriver, document: Document) -> Result<Trial, DriverError> {
    driver.editor.open_document(document);
    let middle = driver
        .editor
        .viewpoint()
        .ok_or("the scene is not in view")?
        .rect()
        .centre();
    driver.move_to(middle);
    driver.hold("Alt")?;
    driver.send(Event::ButtonPressed(Button::Left));
    Ok(Trial::Frames(circle(middle)))
}

/// Holds a button down on the object at the origin, and moves the pointer in circles.
fn drag(
    driver: &mut HeadlessDriver,
    document: Document,
    button: Button,
    modifiers: &str,
) -> Result<Events, DriverError> {
    let start = point_at_origin(driver, document)?;
    driver.hold(modifiers)?;
    driver.send(Event::ButtonPressed(button));
    Ok(circle(start))
}

pub fn circle(start: Vec2) -> Events {
    Box::new(move |frame| {
        let offset = Vec2::from_angle(frame as f32 * 0.2) * 40.0 - vec2(30.0, 0.0);
        vec![Event::PointerMoved(start + offset.round())]
    })
}

/// Holds the brush down, and goes to and fro over cells that it has not painted yet.
fn brush(driver: &mut HeadlessDriver, cells: u32) -> Result<Events, DriverError> {
    const ROW: usize = 40;
    let start = look_at_map(driver, cells)? - vec2(320.0, 160.0);
    driver.move_to(start);
    driver.send(Event::ButtonPressed(Button::Left));
    Ok(Box::new(move |frame| {
        let (row, along) = ((frame + 1) / ROW, (frame + 1) % ROW);
        let column = if row % 2 == 0 { along } else { ROW - 1 - along };
        vec![Event::PointerMoved(
            start + vec2(column as f32, row as f32) * 16.0,
        )]
    }))
}

/// Shows the middle of a map at one pixel to a texel, and returns a pixel in the middle of a cell there.
fn look_at_map(driver: &mut HeadlessDriver, cells: u32) -> Result<Vec2, DriverError> {
    // With an even number of cells on a side, the middle of the map is a corner of a cell.
    driver
        .editor
        .open_document(scenes::map(cells.isqrt() as i32 & !1));
    let view = driver.editor.viewpoint().ok_or("the map is not in view")?;
    driver.move_to(view.rect().centre());
    driver.send(Event::Pinched(
        view.pixel_size(Vec3::ZERO) * PIXELS_PER_METRE,
    ));
    Ok(view.rect().centre() + 8.0)
}

fn point_at_origin(driver: &mut HeadlessDriver, document: Document) -> Result<Vec2, DriverError> {
    driver.editor.open_document(document);
    let origin = driver
        .editor
        .viewpoint()
        .and_then(|view| view.project(Vec3::ZERO))
        .ok_or("the scene is not in view")?;
    driver.move_to(origin);
    Ok(origin)
}
