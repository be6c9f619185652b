//! `maquette walkmesh`, and walkmeshes in other programs' formats.

use std::{fs, path::PathBuf};

use maquette_nav::Level;
use maquette_scene::{Document, Graph, Ids, Progress};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    harness::formats,
    program::{expect_status, maquette},
};

/// A floor of 8 by 8 m, with a wall across most of it, and another floor out of reach.
const YARD: &str = "v -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 0 -4\nf 1 2 3 4
v 0 0 4\nv 0 0 -2\nv 0 3 -2\nv 0 3 4\nf 5 6 7 8
v 6 0 2\nv 10 0 2\nv 10 0 -2\nv 6 0 -2\nf 9 10 11 12\n";

struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("yard.obj"), YARD).unwrap();
        Self(folder)
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> (String, String) {
        expect_status(maquette(self.0.path()).args(arguments.split(' ')), status)
    }

    #[track_caller]
    fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), status).0).unwrap()
    }

    fn open(&self, name: &str) -> Document {
        open(self.0.path().join(name))
    }
}

fn open(path: PathBuf) -> Document {
    formats()
        .open(&path, &mut Ids::seeded(5), &Progress::default())
        .unwrap()
        .document
}

fn level_of(document: &Document) -> Level {
    Level::new(&Graph::new(document), document.surfaces())
}

fn faults(level: &Level) -> Vec<String> {
    level
        .faults()
        .into_iter()
        .map(|fault| fault.message)
        .collect()
}

#[test]
fn a_generated_walkmesh_leads_round_a_wall_and_not_to_an_island() {
    let shell = Shell::new();
    shell.run("walkmesh generate yard.obj -o yard.level --radius 0.4", 0);
    let info = shell.json("info yard.level", 0);
    assert_eq!(
        (&info["triangles"], &info["walkmesh"]["islands"]),
        (&json!(6), &json!(2))
    );

    let path = shell.json("walkmesh path yard.level --from -2,-2,0 --to 2,-2,0", 0);
    assert_eq!(path["points"][0], json!([-2.0, -2.0, 0.0]));
    assert!(
        (9.0..11.0).contains(&path["length"].as_f64().unwrap()),
        "{path}"
    );
    let none = shell.json("walkmesh path yard.level --from -2,-2,0 --to 8,0,0", 1);
    assert_eq!(none, json!({ "length": null, "points": [] }));
}

#[test]
fn what_cannot_be_done_is_said() {
    let shell = Shell::new();
    for (arguments, status, words) in [
        (
            "path yard.obj --from 1,1,0 --to 2,2,0",
            0,
            "it has no walkmesh, so one is generated",
        ),
        (
            "path yard.obj --from 1,1,0 --to 90,2,0",
            1,
            "m from the walkmesh",
        ),
        ("path yard.obj --from 1,1 --to 2,2,0", 2, "three numbers"),
        (
            "generate yard.obj -o out.level --radius -1",
            2,
            "the radius must be",
        ),
        (
            "generate yard.obj -o out.level --radius 9",
            1,
            "nothing can be walked on",
        ),
        ("generate yard.obj -o out.png", 2, "only as .level"),
        ("generate yard.obj -o yard.obj", 2, "also the input"),
    ] {
        let (_, said) = shell.run(&format!("walkmesh {arguments}"), status);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn the_outpost_is_sound_and_every_room_can_be_reached() {
    let document = open("sample:outpost".into());
    let level = level_of(&document);
    assert_eq!((faults(&level), level.strays()), (vec![], vec![]));
    assert_eq!(level.finalize().len(), level.parts().len());
    let entry = level.entry_point().unwrap();
    for room in document.rooms() {
        let middle = document.world_from_node(&room.into()).translation;
        let place = level.nearest(middle.into()).unwrap();
        assert!(place.room == Some(room) && level.path(entry, place).is_some());
    }
}

#[test]
fn generating_by_room_replaces_a_kits_walkmeshes() {
    let shell = Shell::new();
    shell.run(
        "walkmesh generate sample:outpost -o out.level --by-room --cell 0.25",
        0,
    );
    let level = level_of(&shell.open("out.level"));
    let faults = level.faults();
    assert!(
        faults
            .iter()
            .all(|fault| fault.code == "unreachable_island"),
        "{:?}",
        Vec::from_iter(faults.iter().map(|fault| &fault.message))
    );
    assert!(level.finalize().is_empty());
    assert_eq!(level.entry_point().unwrap().island, 0);
    shell.run("walkmesh path out.level --from 0,-4,0 --to 23,0,0", 0);
}

#[test]
#[ignore = "needs MAQUETTE_CORPUS"]
fn meshes_generated_from_the_corpus_have_no_faults_but_islands() {
    let (shell, corpus) = (
        Shell::new(),
        PathBuf::from(std::env::var_os("MAQUETTE_CORPUS").unwrap()),
    );
    for name in ["nav_test.obj", "dungeon.obj"] {
        fs::write(
            shell.0.path().join(name),
            fs::read(corpus.join("obj").join(name)).unwrap(),
        )
        .unwrap();
        for agent in [
            "--radius 0.6 --height 2 --climb 0.9",
            "--radius 0.3",
            "--radius 0 --cell 0.4",
            "--radius 0.4 --climb 1.5 --slope 70",
        ] {
            shell.run(&format!("walkmesh generate {name} -o out.level {agent}"), 0);
            let faults = level_of(&shell.open("out.level")).faults();
            let fault = faults
                .iter()
                .find(|fault| fault.code != "unreachable_island");
            assert_eq!(
                fault.map(|fault| (&fault.message, fault.place)),
                None,
                "{name} {agent}"
            );
        }
    }
}

#[test]
fn models_keep_materials_and_gltf_keeps_transitions() {
    let shell = Shell::new();
    let mut document = open("sample:outpost".into());
    for (address, mesh) in level_of(&document).finalize() {
        let kind = maquette_scene::Kind::Walkmesh(mesh);
        document
            .alter(|tx| tx.edit(&address, |node| node.kind = kind))
            .unwrap();
    }
    let scene_stats = |level: &Level| {
        let mut materials = Vec::from_iter(
            level
                .parts()
                .iter()
                .flat_map(|part| part.mesh.faces())
                .map(|face| face.material),
        );
        materials.sort_unstable();
        (
            materials,
            level.islands().len(),
            level.islands()[0].area.round(),
            faults(level),
        )
    };
    for (name, transitions) in [("out.obj", false), ("out.glb", true)] {
        let notes = formats()
            .save(&document, &shell.0.path().join(name))
            .unwrap();
        assert_eq!(
            notes.concat().contains("transitions were left out"),
            !transitions
        );
        let level = level_of(&shell.open(name));
        assert_eq!(scene_stats(&level), scene_stats(&level_of(&document)));
        let sides = level
            .parts()
            .iter()
            .flat_map(|part| part.mesh.faces())
            .flat_map(|face| face.transitions);
        assert_eq!(
            (sides.flatten().count() > 0, level.finalize()),
            (transitions, vec![])
        );
    }

    shell.run("walkmesh generate yard.obj -o floor.obj", 0);
    let info = shell.json("info floor.obj", 0);
    assert_eq!(
        (&info["triangles"], &info["walkmesh"]["islands"]),
        (&json!(0), &json!(2))
    );
}

#[test]
fn the_mesh_that_is_generated_for_the_outpost_is_one_island() {
    let folder = tempfile::TempDir::new().unwrap();
    let arguments = "walkmesh generate sample:outpost -o outpost.level --by-room".split(' ');
    let (_, said) = expect_status(maquette(folder.path()).args(arguments), 0);
    assert!(said.contains("islands: 1\n"), "{said}");
}
