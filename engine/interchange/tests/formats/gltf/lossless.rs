//! Files that go to `.level` and back, and say all that they said before.

use std::path::Path;

use maquette_interchange::{open, save};
use maquette_scene::{Document, Ids, Kind, NodeId, Progress, Resource};
use serde_json::{Value, json};

use super::{
    file::*,
    traits::{json_of, traits},
};
use crate::{
    corpus::foreign_files,
    folder::{Folder, id_of, load, outline},
};

/// The JSON that a file comes back as, and all the notes on the way.
#[track_caller]
fn check(path: &Path) -> (Value, Vec<String>) {
    let folder = Folder::new();
    let loaded = open(path, &mut Ids::seeded(1), &Progress::default()).unwrap();
    let (level, _) = folder.round_trip(&loaded.document, "a.level");
    let (copy, notes) = folder.round_trip(&level, "b.gltf");
    let (before, after) = (json_of(path), json_of(&folder.path("b.gltf")));
    assert_eq!(traits(&after).len(), traits(&before).len());
    for (after, before) in traits(&after).into_iter().zip(traits(&before)) {
        assert_eq!(after.len(), before.len(), "{}", path.display());
        for (after, before) in after.iter().zip(&before) {
            assert_eq!(after, before, "{}", path.display());
        }
    }
    assert!(
        pictures(&copy) == pictures(&loaded.document),
        "{}",
        path.display()
    );
    (after, [loaded.notes, notes].concat())
}

/// The pixels of all that each mesh's material needs.
fn pictures(document: &Document) -> Vec<Vec<&[u8]>> {
    let of_node = |id| {
        let Kind::Mesh(mesh) = document.node(id)?.kind else {
            return None;
        };
        let Resource::Material(material) = document.resource(mesh.material?)? else {
            return None;
        };
        let pixels = |id| match document.resource(id) {
            Some(Resource::Image(image)) => image.content.as_ref().unwrap().rgba(),
            other => panic!("{other:?}"),
        };
        Some(material.images().map(pixels).collect())
    };
    document.subtree(NodeId::ROOT).filter_map(of_node).collect()
}

#[test]
fn a_file_with_one_of_everything_comes_back_whole() {
    let (before, (after, notes)) = (
        json_of(&fixture("traits.gltf")),
        check(&fixture("traits.gltf")),
    );
    assert_eq!(notes, [""; 0]);
    for pointer in [
        "/extensionsUsed",
        "/extensionsRequired",
        "/extras",
        "/asset/extras",
        "/asset/extensions",
        "/scene",
        "/extensions/ACME_tag",
        "/extensions/KHR_xmp_json_ld",
        "/extensions/KHR_materials_variants",
        "/scenes/0/name",
        "/scenes/0/extras",
        "/scenes/1/name",
        "/scenes/1/extensions",
        "/scenes/1/extras/note",
        "/scenes/2",
        "/nodes/0/extensions",
        "/nodes/0/extras",
        "/meshes/0/name",
        "/meshes/7/extras",
        "/meshes/7/weights/0",
        "/animations/0/extras",
    ] {
        assert_eq!(
            after.pointer(pointer),
            Some(before.pointer(pointer).unwrap()),
            "{pointer}"
        );
    }
    for list in ["nodes", "meshes", "materials", "images", "cameras"] {
        let count = |file: &Value| file[list].as_array().unwrap().len();
        assert_eq!(count(&after), count(&before), "{list}");
    }
}

#[test]
#[ignore = "needs glTF files under MAQUETTE_CORPUS"]
fn other_peoples_files_come_back_whole() {
    let corpus = std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is not set");
    let mut files = foreign_files(corpus.as_ref());
    files.retain(|path| {
        path.extension()
            .is_some_and(|it| it == "gltf" || it == "glb")
    });
    assert!(!files.is_empty());
    files.iter().for_each(|path| _ = check(path));
}

#[test]
fn another_scene_is_a_hidden_group_until_it_is_shown() {
    let mut document = showcase();
    assert!(outline(&document).ends_with("Plan, -Backstage[Spare[Candle]], -Empty"));
    let group = id_of(&document, "Backstage").into();
    document
        .alter(|tx| tx.edit(&group, |node| node.visible = true))
        .unwrap();
    let (file, _) = exported(&document);
    assert_eq!(
        (file["scenes"].as_array().unwrap().len(), &file["scene"]),
        (2, &json!(0))
    );
    assert!(record(&file, "nodes", "Backstage")["children"].is_array());
}

#[test]
fn a_primitive_that_has_been_moved_becomes_a_node() {
    let mut document = showcase();
    let part = id_of(&document, "Worn").into();
    document
        .alter(|tx| tx.edit(&part, |node| node.transform.translation.x = 1.0))
        .unwrap();
    let (file, _) = exported(&document);
    assert_eq!(
        record(&file, "nodes", "Worn")["translation"],
        json!([1.0, 0.0, 0.0])
    );
    assert_eq!(
        record(&file, "meshes", "Gloss")["primitives"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn points_and_lines_of_every_mode_are_kept() {
    let strip = [[0, 1], [1, 2]];
    for (mode, lines, points) in [
        (0, &[][..], 3),
        (1, &strip[..1], 0),
        (2, &[[0, 1], [1, 2], [2, 0]], 0),
        (3, &strip, 0),
    ] {
        let document = File::triangle()
            .set("/meshes/0/primitives/0/mode", json!(mode))
            .load()
            .document;
        let mesh = triangles_of(&Folder::new().round_trip(&document, "b.glb").0, "a");
        assert_eq!(
            (mesh.lines(), mesh.points().len(), mesh.triangles().len()),
            (lines, points, 0)
        );
    }
}

#[test]
fn an_extension_that_holds_indices_goes_everywhere_with_a_note() {
    let file = File::triangle()
        .set(
            "/extensions",
            json!({"ACME_physics": {"shapes": [{"mesh": 0}]}}),
        )
        .set(
            "/nodes/0/extensions",
            json!({"ACME_physics": {"shape": 0}, "ACME_tag": {"rank": 2}}),
        );
    let loaded = file.load();
    assert_eq!(
        loaded.notes,
        ["What ACME_physics adds was left out (extensionsUsed)."]
    );
    let (written, _) = exported(&loaded.document);
    assert_eq!(
        written["nodes"][0]["extensions"],
        json!({"ACME_tag": {"rank": 2}})
    );
    assert_eq!(written["extensionsUsed"], json!(["ACME_tag"]));
}

#[test]
fn what_counts_on_its_files_root_is_not_written_without_that() {
    let (source, mut level) = (
        showcase(),
        load("a.gltf", File::triangle().text()).unwrap().document,
    );
    level
        .alter(|tx| {
            tx.graft(&source, &[id_of(&source, "Coat")], NodeId::ROOT)
                .map(drop)
        })
        .unwrap();
    let (file, notes) = exported(&level);
    let extensions = &record(&file, "materials", "Coat")["extensions"];
    assert!(
        extensions["KHR_xmp_json_ld"].is_null() && extensions["KHR_materials_sheen"].is_object()
    );
    assert!(notes.iter().any(|note| note.contains("KHR_xmp_json_ld")));
}

#[test]
fn what_is_kept_is_no_users_field_in_any_export() {
    let (document, folder) = (showcase(), Folder::new());
    for name in ["a.gltf", "a.json", "a.tscn", "a.obj"] {
        let text = save(&document, &folder.path(name)).unwrap().concat() + &folder.text(name);
        assert!(
            !["gltf:", "gltf_kept", "morph:", "morph_"]
                .iter()
                .any(|key| text.contains(key)),
            "{name}"
        );
    }
}
