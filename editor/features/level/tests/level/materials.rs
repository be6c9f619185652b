//! Textures, on whole meshes and on their faces, and light that is baked or given off.

use glam::{Vec2, Vec3};
use maquette_geom::{Texture, TriMesh};
use maquette_scene::Drawable;
use maquette_ui::Button;

use crate::harness::Harness;

impl Harness {
    fn look_of(&self, name: &str) -> (&TriMesh, Option<&Texture>) {
        let Some(Drawable::Mesh { mesh, texture, .. }) = &self.node(name).drawable else {
            panic!("{name} is no mesh")
        };
        (mesh, texture.as_ref())
    }
}

#[test]
fn a_texture_is_found_by_its_size_and_placed_in_steps_that_undo() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let bare = app.document_text();
    image::RgbaImage::new(48, 20)
        .save(app.path("moss.png"))
        .unwrap();
    app.click("Add a picture…");
    assert!(app.shows("Picture of wall.png"));
    app.type_text("48x20");
    assert!(!app.shows("wall.png"));
    app.click("Picture of moss.png");
    let uvs = app.look_of("Cube").0.uvs().to_vec();
    app.fill("Texture scale U", "2");
    app.fill("Texture offset V", "0.25");
    let placed = uvs
        .iter()
        .map(|uv| *uv * Vec2::new(0.5, 1.0) - Vec2::Y * 0.25);
    assert_eq!(app.look_of("Cube").0.uvs(), Vec::from_iter(placed));
    app.fill("Material alpha", "50");
    assert!(
        matches!(app.node("Cube").drawable, Some(Drawable::Mesh { color, .. }) if color.alpha() == 128)
    );
    (0..4).for_each(|_| app.command("edit.undo"));
    assert_eq!(app.document_text(), bare);
}

#[test]
fn selected_faces_take_a_texture_of_their_own() {
    let mut app = Harness::scene("level", &[("cube", [0.0, 0.0, 0.5])]);
    let bare = app.document_text();
    app.keys("F Tab");
    app.click_at(Button::Left, Vec3::Z);
    app.hold("Shift").unwrap();
    app.click_at(Button::Left, Vec3::new(0.0, -0.5, 0.5));
    app.hold("").unwrap();
    app.click_all(&["Add a picture…", "Picture of planks.png"]);
    assert_eq!(
        (app.tree(), app.selected()),
        ("Cube(Cube faces)".into(), vec!["Cube faces".into()])
    );
    let looks = ["Cube", "Cube faces"].map(|name| app.look_of(name));
    assert_eq!(
        looks.map(|(mesh, texture)| (mesh.triangles().len(), texture.is_some())),
        [(8, false), (4, true)]
    );
    app.command("edit.undo");
    assert_eq!(app.document_text(), bare);
}

#[test]
fn changing_a_linked_material_makes_a_copy_that_keeps_its_texture() {
    let mut app = Harness::scene("level", &[]);
    app.run("add.instance_of", r#""sample:level/one-room""#)
        .unwrap();
    app.select(&["Floor"]);
    app.fill("Texture rotation", "45");
    assert!(
        app.look_of("Floor")
            .1
            .is_some_and(|texture| texture.bitmap.size().x > 1)
    );
    assert_eq!(app.document_text().matches("Material(").count(), 1);
}
