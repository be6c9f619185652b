//! Booleans of solids, while they are live and once they are applied.

use glam::{Vec3, vec3};
use maquette_geom::{Ray, TriMesh};
use maquette_model::Model;
use maquette_scene::{Kind, Material, Mesh, MeshSource, Node, NodeId, Position, Resource};
use maquette_ui::{Button, Event};

use crate::harness::{Harness, assert_near};

fn with_doorway() -> Harness {
    let mut app = Harness::with_wall();
    app.add_box("Door", [1.0, 0.0, 0.0], [1.0, 0.25, 2.0]);
    app.select(&["Door", "Wall"]);
    app.keys("Ctrl+Shift+U");
    app
}

fn is_open_at(app: &Harness, name: &str, x: f32) -> bool {
    app.mesh(name)
        .hit(Ray {
            origin: vec3(x, -1.0, 1.0),
            direction: Vec3::Y,
        })
        .is_none()
}

#[test]
fn a_doorway_is_cut_moved_applied_and_exported() {
    let mut app = Harness::with_wall();
    let plain = app.document_text();
    app.keys("Shift+B");
    app.click("Cut through");
    app.drag_between(vec3(0.5, 0.0, 2.0), vec3(1.5, 0.0, -0.2));
    assert_eq!(app.tree(), "Wall(Wall uncut Opening)");
    app.assert_solid("Wall", 10, 2.5);
    app.keys("W Esc");
    app.click_at(Button::Left, vec3(1.0, 0.0, 1.0));
    assert_eq!(app.selected(), ["Opening"]);
    let (from, to) = (app.pixel(Vec3::ZERO), app.pixel(Vec3::X));
    app.pull("X handle", to - from);
    app.keys("2 Enter");
    app.release();
    assert!(is_open_at(&app, "Wall", 3.0) && !is_open_at(&app, "Wall", 1.0));
    assert_eq!(app.geometry_count(), 3);
    app.click("Apply Cutters");
    assert_eq!(app.tree(), "Wall");
    app.assert_solid("Wall", 10, 2.5);
    app.assert_one_picture_to_a_metre("Wall");
    (0..3).for_each(|_| app.command("edit.undo"));
    assert_eq!(app.document_text(), plain);

    // An export has the cut, and not the cutter, even before that is applied.
    (0..2).for_each(|_| app.command("edit.redo"));
    let file = app.path("wall.obj");
    app.run("file.export_to", &format!("{file:?}")).unwrap();
    let text = std::fs::read_to_string(file).unwrap();
    assert_eq!(
        text.lines().filter(|line| line.starts_with("f ")).count(),
        app.mesh("Wall").triangles().len()
    );
}

#[test]
fn a_cutter_is_copied_changed_released_and_deleted() {
    let mut app = with_doorway();
    app.run("arrange.move_copy", "(1.5, 0, 0)").unwrap();
    app.assert_solid("Wall", 14, 2.0);
    app.command("block.release");
    assert!(app.tree() == "Wall(Wall uncut Door) Door 2" && app.node("Door 2").visible);
    app.assert_solid("Wall", 10, 2.5);
    app.select(&["Door"]);
    app.click_all(&["Operation", "Intersect"]);
    app.assert_solid("Wall", 6, 0.5);
    app.keys("Delete");
    assert_eq!(app.tree(), "Wall Door 2");
    app.assert_solid("Wall", 6, 3.0);
}

#[test]
fn a_cut_wall_is_moved_scaled_reshaped_and_saved_with_its_cutter() {
    let mut app = with_doorway();
    app.select(&["Wall"]);
    app.run("arrange.scale", "(2, 1, 1)").unwrap();
    app.assert_solid("Wall", 10, 5.0);
    app.assert_one_picture_to_a_metre("Wall");
    app.keys("Tab");
    app.run("mesh.select_at", "(Face, [(4, 0.1, 3)])").unwrap();
    app.run("arrange.move", "(0, 0, 1)").unwrap();
    app.assert_solid("Wall", 10, 7.0);
    let file = app.path("wall.level");
    std::fs::write(&file, app.document_text()).unwrap();
    let mut opened = Harness::new();
    opened.open(&file).unwrap();
    opened.select(&["Door"]);
    opened.run("arrange.move", "(3, 0, 0)").unwrap();
    opened.assert_solid("Wall", 10, 7.0);
    assert!(is_open_at(&opened, "Wall", 6.0) && !is_open_at(&opened, "Wall", 3.0));
}

#[test]
fn built_in_solids_are_united() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3]), ("cube", [0.5; 3])]);
    app.select(&["Cube", "Cube 2"]);
    app.click("Union");
    app.assert_solid("Cube", 12, 1.875);
}

#[test]
fn an_open_mesh_is_refused_with_the_reason() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3]), ("plane", [0.0; 3])]);
    app.select(&["Cube", "Plane"]);
    let before = app.document_text();
    let message = app.run("arrange.subtract", "").unwrap_err().to_string();
    assert!(
        message.contains("“Plane” cannot take this change: it is not closed: 4 of its edges"),
        "{message}"
    );
    assert_eq!(app.document_text(), before);
}

#[test]
fn a_dragged_doorway_stays_in_its_turned_wall_and_stays_hidden() {
    let mut app = with_doorway();
    app.select(&["Wall"]);
    app.run("arrange.rotate", "(0, 0, 30)").unwrap();
    app.keys("Esc");
    let world_from_wall = app.node("Wall").world_from_node;
    let [from, to] = [1.5, 3.0].map(|x| world_from_wall.transform_point3(vec3(x, 0.0, 1.5)));
    app.drag_between(from, to - Vec3::Z * 0.5);
    assert_near(
        app.node("Door").node.transform.translation,
        [2.5, 0.0, -0.5],
    );
    app.assert_solid("Wall", 10, 2.625);
    app.keys("Shift+H");
    app.select(&["Wall", "Door"]);
    app.keys("Shift+H");
    assert!(!app.node("Door").visible);
}

/// A cube of half a metre through the wall. Each of its sides has 8,712 triangles, so a whole one is too large to reshape.
fn with_dense_cube(sides: usize) -> Harness {
    const CELLS: u32 = 66;
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (axis, end) in (0..sides).map(|side| (side / 2, side % 2)) {
        let [out, mut across, mut along] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        if end == 0 {
            (across, along) = (along, across);
        }
        for cell in 0..CELLS * CELLS {
            let first = positions.len() as u32;
            positions.extend([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| {
                let within = (across * (cell % CELLS + x) as f32
                    + along * (cell / CELLS + y) as f32)
                    / CELLS as f32;
                vec3(1.0, -0.1, 0.75) + (out * end as f32 + within) * 0.5
            }));
            triangles
                .extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
        }
    }
    let cube = TriMesh::new(positions, Vec::new(), Vec::new(), triangles).unwrap();

    let mut app = Harness::with_wall();
    let mut document = app.editor.document().unwrap().clone();
    let added = document.alter(|tx| {
        let geometry = MeshSource::Geometry(tx.add_resource(Resource::Geometry(cube.into())));
        tx.insert(
            Position::LastIn(NodeId::ROOT),
            Node::new("Cube", Kind::Mesh(Mesh::new(geometry))),
        )
    });
    added.unwrap();
    app.editor.open_document(document);
    app.select(&["Cube", "Wall"]);
    app
}

#[test]
fn a_large_cut_is_made_on_a_worker_and_joins_its_step() {
    let mut app = with_dense_cube(6);
    app.editor.run("block.combine", "Subtract").unwrap();
    assert!(!is_open_at(&app, "Wall", 1.25));
    app.rest();
    assert!(is_open_at(&app, "Wall", 1.25) && !app.shows("not yet been cut"));
    let volume = Model::from_mesh(&app.mesh("Wall")).unwrap().0.volume();
    assert!((volume - (3.0 - 0.0625)).abs() < 1e-3);
    app.command("edit.undo");
    assert_eq!(app.tree(), "Wall Cube");
}

#[test]
fn a_large_cut_that_fails_takes_its_step_back_and_says_why() {
    let mut app = with_dense_cube(5);
    app.run("block.combine", "Subtract").unwrap();
    assert_eq!(app.tree(), "Wall Cube");
    assert!(app.shows("it is not closed"));
}

#[test]
fn cancelling_a_large_cut_takes_its_step_back() {
    let mut app = with_dense_cube(6);
    let before = app.document_text();
    app.editor.run("block.combine", "Subtract").unwrap();
    let later = std::time::Duration::from_secs(1000);
    app.editor.handle(later, Event::Woken);
    let cancel = app.editor.locate("Cancel").unwrap();
    for event in [
        Event::PointerMoved(cancel),
        Event::ButtonPressed(Button::Left),
        Event::ButtonReleased(Button::Left),
    ] {
        app.editor.handle(later, event);
    }
    app.rest();
    assert_eq!(app.document_text(), before);
    app.command("edit.redo");
    assert!(is_open_at(&app, "Wall", 1.25));
}

#[test]
fn a_cutter_that_has_a_material_lines_its_cut_with_it() {
    let mut app = with_doorway();
    let mut document = app.editor.document().unwrap().clone();
    let door = app.node("Door").address.clone();
    let oak = document
        .alter(|tx| {
            let oak = tx.add_resource(Resource::Material(Material::plain("Oak")));
            let painted = tx.edit(&door, |node| {
                if let Kind::Mesh(mesh) = &mut node.kind {
                    mesh.material = Some(oak)
                }
            });
            painted.map(|()| oak)
        })
        .unwrap();
    app.editor.open_document(document);
    app.select(&["Door"]);
    for _ in 0..2 {
        app.run("arrange.move", "(0.5, 0, 0)").unwrap();
    }
    assert_eq!(app.tree(), "Wall(Wall uncut Door Wall lining)");
    assert!(
        matches!(app.node("Wall lining").node.kind, Kind::Mesh(mesh) if mesh.material == Some(oak))
    );
    assert_eq!(app.mesh("Wall lining").triangles().len(), 6);
    assert_near(app.bounds("Wall lining").min, [2.0, 0.0, 0.0]);
    assert_near(app.bounds("Wall lining").max, [3.0, 0.25, 2.0]);

    app.command("block.release");
    assert_eq!(app.tree(), "Wall Door");
    app.command("edit.undo");
    app.select(&["Wall"]);
    app.command("block.apply");
    assert!(app.tree() == "Wall(Wall lining)" && !app.node("Wall lining").locked);
}
