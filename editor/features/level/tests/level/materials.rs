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

#[test]
fn a_material_is_made_metal_and_given_maps_in_steps_that_undo() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let bare = app.document_text();
    app.click("New material");
    app.fill("Roughness", "30");
    app.click("Metalness slider");
    app.click_all(&[
        "Both sides",
        "Add a map",
        "Normal map…",
        "Picture of wall-normal.png",
    ]);
    app.fill("Normal map scale U", "2");

    let (mesh, texture) = app.look_of("Cube");
    let physical = texture.unwrap().physical.as_ref().unwrap();
    let factors = physical.factors;
    assert_eq!(
        [factors.metallic, factors.roughness, factors.specular],
        [0.5, 0.3, 1.0]
    );
    assert!(mesh.is_one_sided() && physical.maps.contains_key(&maquette_geom::MapKind::Normal));
    assert_eq!(mesh.uvs().iter().fold(0.0, |most, uv| uv.x.max(most)), 0.5);
    (0..6).for_each(|_| app.command("edit.undo"));
    assert_eq!(app.document_text(), bare);
}

#[test]
fn a_sky_is_built_in_or_a_file_and_its_choice_undoes() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    app.command("select.none");
    let bare = app.document_text();
    let sky = |app: &mut Harness| {
        let lighting = app.editor.frame().views[0].render_scene.lighting().cloned();
        lighting.and_then(|it| {
            Some((
                it.sky.as_ref()?.picture.size().x,
                it.sky.as_ref()?.strength,
                it.tone.exposure,
            ))
        })
    };
    app.click_all(&["Sky", "Sunset"]);
    app.fill("Sky strength", "2");
    app.fill("Exposure", "-1");
    assert_eq!(sky(&mut app), Some((512, 2.0, -1.0)));

    image::RgbaImage::new(48, 24)
        .save(app.path("meadow.png"))
        .unwrap();
    let path = format!("{:?}", app.path("meadow.png"));
    app.run("level.sky_from", &path).unwrap();
    assert_eq!(sky(&mut app), Some((48, 2.0, -1.0)));
    assert!(app.document_text().contains("meadow.png"));

    app.command("edit.undo");
    assert_eq!(sky(&mut app), Some((512, 2.0, -1.0)));
    (0..3).for_each(|_| app.command("edit.undo"));
    assert_eq!((sky(&mut app), app.document_text()), (None, bare));
}

#[test]
fn one_slider_morphs_every_part_of_a_model() {
    let mut app = Harness::scene("level", &[]);
    let part = |id, name| {
        format!(r#"(id: "{id}", parent: "2", name: "{name}", kind: Mesh(source: Geometry("a")))"#)
    };
    let level = format!(
        r#"(version: 2, workspace: Level, nodes: [(id: "1", name: "Yard"), (id: "2", name: "Face"), {}, {}], resources: [
            Geometry(id: "a", positions: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], triangles: [(0, 1, 2)],
                morphs: [(name: "Smile", positions: [(0, 0, 2), (0, 0, 0), (0, 0, 0)])])])"#,
        part(3, "Skin"),
        part(4, "Lips"),
    );
    std::fs::write(app.path("face.level"), level).unwrap();
    let path = format!("{:?}", app.path("face.level"));
    app.run("file.open_path", &path).unwrap();
    let heights = |app: &Harness| ["Skin", "Lips"].map(|name| app.look_of(name).0.bounds().max.z);

    app.select(&["Lips"]);
    app.click("Smile slider");
    assert_eq!(heights(&app), [1.0; 2]);
    app.command("edit.undo");
    assert_eq!(heights(&app), [0.0; 2]);
}
