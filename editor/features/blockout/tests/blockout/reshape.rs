//! Reshape mode on a mesh.

use std::path::PathBuf;

use glam::{Vec2, Vec3, vec2, vec3};
use maquette_geom::TriMesh;
use maquette_model::Model;
use maquette_scene::Resource;
use maquette_ui::Button;

use crate::harness::{Harness, assert_near};

const TOP: Vec3 = vec3(1.3, 0.6, 2.0);

/// A level in Reshape mode, with a cube of two metres from the origin.
fn reshaping() -> Harness {
    let mut app = Harness::scene("level", &[]);
    app.add_box("Box", [0.0; 3], [2.0; 3]);
    app.keys("Tab");
    app
}

fn drag_by(app: &mut Harness, from: Vec3, distance: &str) {
    let from = app.pixel(from);
    app.pull_from(from, vec2(0.0, -30.0));
    app.keys(distance);
    app.release();
}

#[test]
fn a_face_is_pulled_along_its_normal_and_escape_puts_it_back() {
    let mut app = reshaping();
    let before = app.document_text();
    let from = app.pixel(TOP);
    app.pull_from(from, vec2(0.0, -60.0));
    assert!(app.bounds("Box").max.z > 2.3);
    app.keys("Esc");
    app.release();
    assert!(app.document_text() == before && app.shows("1 face selected"));
    app.pull("Z handle", vec2(0.0, -30.0));
    app.keys("1 Enter");
    app.assert_solid("Box", 6, 12.0);
    app.assert_one_picture_to_a_metre("Box");
    assert_eq!(app.geometry_count(), 1);
    app.command("edit.undo");
    assert_eq!(app.document_text(), before);
}

#[test]
fn a_vertex_and_an_edge_are_picked_and_moved() {
    let mut app = reshaping();
    app.keys("2");
    app.click_at(Button::Left, vec3(1.0, 0.0, 2.0));
    app.run("arrange.move", "(0, 0, -1)").unwrap();
    app.assert_solid("Box", 6, 6.0);
    app.keys("Esc 1");
    app.click_at(Button::Left, vec3(2.0, 2.0, 2.0));
    app.run("arrange.move", "(0, 0, 1)").unwrap();
    assert_near(app.bounds("Box").max, [2.0, 2.0, 3.0]);
    assert!(app.shows("1 vertex selected"));
}

#[test]
fn the_tools_inset_extrude_bevel_and_cut() {
    let mut app = reshaping();
    app.keys("I");
    drag_by(&mut app, TOP, "0 . 5");
    app.assert_solid("Box", 10, 8.0);
    app.keys("X");
    drag_by(&mut app, TOP, "1");
    app.assert_solid("Box", 14, 9.0);
    app.keys("Esc 2 B");
    drag_by(&mut app, vec3(1.0, 0.5, 3.0), "0 . 2");
    app.assert_solid("Box", 15, 8.98);
    app.keys("Esc K");
    app.drag_between(vec3(0.2, 0.0, 1.0), vec3(1.8, 0.0, 1.05));
    app.assert_solid("Box", 19, 8.98);
    assert!(app.shows("4 edges selected"));
    app.assert_one_picture_to_a_metre("Box");
    assert_eq!(app.geometry_count(), 1);
}

#[test]
fn a_distance_that_is_too_far_is_refused() {
    let mut app = reshaping();
    app.click_at(Button::Left, TOP);
    let before = app.document_text();
    let message = app.run("mesh.edit", "Inset(1.5)").unwrap_err().to_string();
    assert!(message.contains("too small for that distance") && app.document_text() == before);
    assert!(app.run("mesh.select", "Faces([6])").is_err());
    app.keys("X Enter");
    app.assert_solid("Box", 10, 8.4);
}

#[test]
fn a_face_takes_an_offset_and_a_size_without_being_split_off() {
    let mut app = reshaping();
    let before = app.mesh("Box");
    app.click_at(Button::Left, TOP);
    app.fill("Face size U", "2");
    app.fill("Face offset V", "0.25");
    assert_eq!(app.tree(), "Box");
    let mesh = app.mesh("Box");
    for (index, &at) in mesh.positions().iter().enumerate() {
        let is_same = |&old: &usize| {
            (before.positions()[old], before.normals()[old]) == (at, mesh.normals()[index])
        };
        let old = (0..24).find(is_same).unwrap();
        let expected = if mesh.normals()[index].z > 0.5 {
            vec2(at.x / 2.0, 0.25 - at.y)
        } else {
            before.uvs()[old]
        };
        assert!(Vec2::abs_diff_eq(mesh.uvs()[index], expected, 1e-5), "{at}");
    }
}

#[test]
fn faces_still_take_a_material_and_a_copy_keeps_its_shape() {
    let mut app = reshaping();
    app.keys("Tab Ctrl+D Tab");
    app.run("mesh.select_at", "(Face, [(1, 1, 2)])").unwrap();
    app.click("Extrude");
    app.assert_solid("Box", 6, 8.0);
    app.click("New material");
    assert_eq!(app.tree(), "Box Box 2(Box 2 faces)");
}

#[test]
fn reshape_mode_follows_the_selection_between_shapes_and_meshes() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3]), ("star", [3.0, 0.0, 0.0])]);
    app.keys("Tab");
    assert!(app.editor.locate("Point 1 handle").is_some());
    app.select(&["Cube"]);
    assert!(app.shows("Extrude Tool"));
    app.select(&["Star"]);
    assert!(!app.shows("Extrude Tool"));
    app.keys("Space");
    assert!(app.shows("Anchors"));
}

#[test]
#[ignore = "it needs the corpus"]
fn real_models_keep_their_triangles_and_paint_through_polygons() {
    let corpus = PathBuf::from(std::env::var_os("MAQUETTE_CORPUS").unwrap());
    let (mut pending, mut checked) = (vec![corpus.join("gltf"), corpus.join("obj")], 0);
    while let Some(path) = pending.pop() {
        pending.extend(
            std::fs::read_dir(&path)
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().path()),
        );
        let mut app = match path.extension() {
            Some(ending) if ending == "glb" || ending == "obj" => Harness::new(),
            _ => continue,
        };
        if app.open(&path).is_err() {
            continue;
        }
        for (_, resource) in app.editor.document().unwrap().resources() {
            let Resource::Geometry(before) = resource else {
                continue;
            };
            let Ok((model, _)) = Model::from_mesh(before) else {
                continue;
            };
            let after = model.to_mesh().unwrap().0;
            let [old, new] = [&**before, &after].map(areas);
            assert!(
                old.abs_diff_eq(new, 1e-3 * old.max_element()),
                "{path:?}: {old} {new}"
            );
            assert!(
                after.triangles().len() <= before.triangles().len(),
                "{path:?}"
            );
            assert_eq!(after.colors().is_empty(), before.colors().is_empty());
            checked += 1;
        }
    }
    println!("{checked} meshes");
    assert!(checked > 10);
}

/// The area of a mesh's triangles in space, and in its texture.
fn areas(mesh: &TriMesh) -> Vec2 {
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length();
    let uv = |index: u32| {
        mesh.uvs()
            .get(index as usize)
            .map_or(Vec3::ZERO, |uv| uv.extend(0.0))
    };
    (0..)
        .zip(mesh.triangles())
        .map(|(triangle, indices)| vec2(area(mesh.corners(triangle)), area(indices.map(uv))))
        .sum()
}
