//! Meshes, materials and shapes on their way out.

use glam::Vec3;
use maquette_geom::{Alpha, Color};
use maquette_interchange::save;
use maquette_scene::{Address, Document, Kind, NodeId, Reference, Resource, Value};

use super::{documents::*, file::*};
use crate::folder::{Folder, assert_same_boxes, boxes, named, outline};

/// The JSON of a document's export, which another reader has accepted.
pub fn written(document: &Document) -> serde_json::Value {
    let folder = Folder::new();
    save(document, &folder.path("a.glb")).unwrap();
    save(document, &folder.path("a.gltf")).unwrap();
    gltf::Gltf::open(folder.path("a.glb")).unwrap();
    folder.text("a.gltf").parse().unwrap()
}

pub fn count(json: &serde_json::Value, list: &str) -> usize {
    json[list].as_array().map_or(0, Vec::len)
}

#[test]
fn geometry_colours_and_textures_come_back_exactly() {
    let original = painted();
    for name in ["a.glb", "a.gltf"] {
        let (copy, notes) = Folder::new().round_trip(&original, name);
        assert_eq!(notes, [""; 0]);
        assert_eq!(triangles_of(&copy, "a"), triangles_of(&original, "a"));
        let [before, after] = [&original, &copy].map(|document| material_of(document, "a"));
        assert_eq!(
            (&after.name, after.color, after.sampling),
            (&before.name, before.color, before.sampling)
        );
        assert_eq!(
            image_of(&copy, "a").content,
            image_of(&original, "a").content
        );
        assert!(
            image_of(&copy, "a")
                .embedded
                .as_ref()
                .unwrap()
                .starts_with(b"\x89PNG")
        );
    }
}

#[test]
fn a_png_keeps_its_own_bytes() {
    let original = File::character().load().document;
    let (copy, _) = Folder::new().round_trip(&original, "a.glb");
    assert_eq!(
        image_of(&copy, "a").embedded,
        image_of(&original, "a").embedded
    );
}

#[test]
fn a_faded_cutout_blends_and_keeps_its_holes() {
    let mut document = painted();
    edit(&mut document, "a", |node| node.opacity = 0.5);
    let (copy, _) = Folder::new().round_trip(&document, "a.glb");
    let material = material_of(&copy, "a");
    assert_eq!(
        (material.color.alpha(), material.sampling.alpha),
        (128, Alpha::Blend)
    );
    assert_eq!(image_of(&copy, "a").content.as_ref().unwrap().rgba()[7], 0);
}

#[test]
fn geometry_is_written_once_whatever_its_tint() {
    let mut document = build("Cubes", |tx| {
        for name in ["a", "b", "c"] {
            add(tx, NodeId::ROOT, name, cube(), Vec3::ZERO);
        }
    });
    let accessors = count(&written(&document), "accessors");
    edit(&mut document, "c", |node| {
        if let Kind::Mesh(mesh) = &mut node.kind {
            mesh.tint = Color::rgb(0xFF0000);
        }
    });
    let json = written(&document);
    assert_eq!(
        [count(&json, "meshes"), count(&json, "accessors")],
        [2, accessors]
    );
    let (copy, _) = Folder::new().round_trip(&document, "a.glb");
    assert_eq!(material_of(&copy, "c").color, Color::rgb(0xB40000));
}

#[test]
fn shapes_become_the_same_triangles_as_in_obj() {
    let folder = Folder::new();
    let vertices = |name| {
        let (copy, _) = folder.round_trip(&shapes(), name);
        folder.round_trip(&copy, "world.obj").0
    };
    assert_same_boxes(&boxes(&vertices("a.glb")), &boxes(&vertices("a.obj")));
}

#[test]
fn names_fields_and_locks_come_back() {
    let mut document = painted();
    edit(&mut document, "a", |node| {
        node.locked = true;
        node.fields
            .insert("glow".into(), Value::Color(Color::rgb(0x123456)));
        node.fields
            .insert("label".into(), Value::Text("#123456".into()));
    });
    let field = |node: &mut maquette_scene::Node| {
        _ = node.fields.insert("gravity".into(), Value::Number(9.8))
    };
    document
        .alter(|tx| tx.edit(&Address::root(), field))
        .unwrap();
    let (copy, notes) = Folder::new().round_trip(&document, "other.glb");
    assert_eq!((copy.root(), notes), (document.root(), vec![]));
    assert_eq!(
        (&named(&copy, "a").fields, named(&copy, "a").locked),
        (&named(&document, "a").fields, true)
    );
}

#[test]
fn hidden_nodes_references_and_lost_pictures_are_noted() {
    let mut document = File::character()
        .set("/images/0", serde_json::json!({"uri": "lost.png"}))
        .load()
        .document;
    document.alter(|tx| {
        let image = tx.add_resource(Resource::Image(maquette_scene::load_image(
            "lost.png".as_ref(),
        )));
        let size = glam::Vec2::ONE;
        add(
            tx,
            NodeId::ROOT,
            "photo",
            Kind::Reference(Reference { image, size }),
            Vec3::ZERO,
        );
        add(tx, NodeId::ROOT, "ghost", cube(), Vec3::ZERO);
    });
    edit(&mut document, "ghost", |node| node.visible = false);
    let (copy, notes) = Folder::new().round_trip(&document, "a.glb");
    assert_eq!(outline(&copy), "a, hip[knee]");
    assert_eq!(
        notes,
        [
            "Reference pictures were left out (“photo”).",
            "Hidden objects were left out (“ghost”).",
            "Textures that could not be read were left out (“a”).",
        ]
    );
}

#[test]
fn an_empty_document_gives_a_file_that_opens() {
    for name in ["a.glb", "a.gltf"] {
        let (copy, notes) = Folder::new().round_trip(&build("Nothing", |_| {}), name);
        assert_eq!(
            (copy.node_count(), &*copy.root().name, notes),
            (0, "Nothing", vec![])
        );
    }
}

#[test]
fn obj_puts_embedded_pictures_beside_its_materials() {
    let (original, folder) = (painted(), Folder::new());
    let (copy, notes) = folder.round_trip(&original, "b.obj");
    assert_eq!(image_of(&copy, "a").path, folder.path("b.texture1.png"));
    assert_eq!(
        image_of(&copy, "a").content,
        image_of(&original, "a").content
    );
    assert!(
        notes.len() == 1 && notes[0].contains("wrapping"),
        "{notes:?}"
    );
}

#[test]
fn the_other_formats_note_skins_and_clips() {
    let folder = Folder::new();
    let mut document = posed_skin().with_workspace(maquette_scene::Workspace::Prop);
    let shape = named(&shapes(), "flat").kind.clone();
    document.alter(|tx| add(tx, NodeId::ROOT, "sign", shape, Vec3::ZERO));
    for name in ["a.obj", "a.svg", "a.json", "a.png"] {
        let notes = save(&document, &folder.path(name)).unwrap().join("\n");
        assert!(notes.contains("Clips and poses"), "{name}: {notes}");
        assert_eq!(notes.contains("Skins"), name == "a.obj");
    }
}
