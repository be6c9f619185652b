//! Kits, indoor maps, and modules built from them and from our own levels.

use std::{fs, path::Path};

use base64::Engine;
use glam::Vec3;
use maquette_kotor::{
    BuildOptions, Installation, Sources,
    formats::{Game, Gff, Lyt, Vis},
    install, read_pieces, save,
};
use maquette_scene::{
    Document, ForeignReader, Ids, Kind, Mesh, MeshSource, Node, NodeId, Position, Progress,
    Walkmesh, Workspace,
};
use serde_json::{Value, json};

use crate::{assert_alike, assert_walkable, build, codes, contents, fixture::Fixture, named, open};

#[test]
fn a_plan_is_built_with_doors_padding_a_sky_and_a_map() {
    let fixture = Fixture::new();
    let (document, library) = open(&fixture.path("plan.indoor"));
    assert_eq!(
        build(
            &document,
            &library,
            &fixture.path("cells.mod"),
            Some(Game::K2)
        ),
        [""; 0]
    );
    let files = contents(&fixture.path("cells.mod"));
    assert_eq!(assert_walkable(&files), 4);
    let layout = Lyt::read(&files["cells.lyt"]).unwrap();
    let rooms = Vec::from_iter(
        layout
            .rooms
            .iter()
            .map(|room| room.model.trim_start_matches("cells_")),
    );
    assert_eq!(
        (rooms.join(" "), layout.door_hooks.len()),
        ("room0 room1 room2 tpad0 tpad1 sky".to_owned(), 4)
    );
    let doors = Gff::read(&files["cells.git"])
        .unwrap()
        .root
        .list("Door List")
        .to_vec();
    let doors = doors.iter().map(|door| {
        let blueprint = Gff::read(&files[&format!("{}.utd", door.text("TemplateResRef"))])
            .unwrap()
            .root;
        assert!(door.float("Bearing").cos().abs() < 1e-5 && door.text("LinkedToModule").is_empty());
        [
            door.float("X"),
            blueprint.float("GenericType"),
            blueprint.float("Static"),
        ]
        .map(|number| number.round() as i32)
    });
    assert_eq!(
        Vec::from_iter(doors),
        [[2, 1, 0], [6, 3, 0], [-2, 1, 1], [10, 3, 1]]
    );
    for name in [
        "cells_tex0.txi",
        "cells_lm0.tga",
        "shine.tga",
        "rules.2da",
        "lbl_mapcells.tga",
        "load_cells.tga",
        "cells.pth",
    ] {
        assert!(files.contains_key(name), "{name}");
    }
    assert!(
        files
            .iter()
            .filter(|(name, _)| name.ends_with(".mdl"))
            .all(|(_, mdl)| Game::of_model(mdl) == Some(Game::K2))
    );
    let are = Gff::read(&files["cells.are"]).unwrap().root;
    assert_eq!(
        (
            are.number("DynAmbientColor"),
            are.inner("Map").unwrap().float("WorldPt1X")
        ),
        (Some(f64::from(0x80_4080)), 15.0)
    );

    let (mut again, library) = open(&fixture.path("cells.mod"));
    assert_eq!(codes(&again, &library), [""; 0]);
    again.rooms()[3..]
        .iter()
        .for_each(|&extra| again.alter(|tx| tx.remove(extra)).unwrap());
    assert_alike(&document, &again);
}

#[test]
fn a_map_is_written_back_as_it_was_but_for_its_edits() {
    let fixture = Fixture::new();
    let read =
        |name| serde_json::from_slice::<Value>(&fs::read(fixture.path(name)).unwrap()).unwrap();
    let (mut document, library) = open(&fixture.path("plan.indoor"));
    document.alter(|tx| {
        let room = tx.rooms()[1].into();
        tx.edit(&room, |node| {
            (node.transform.translation.y, node.transform.scale) = (9.0, Vec3::new(1.0, -1.0, 1.0))
        })
        .unwrap();
        let floor = tx
            .children_of(&room)
            .into_iter()
            .find(|part| tx.resolve(part).unwrap().name == "Walkmesh")
            .unwrap();
        tx.edit(&floor, |node| {
            let Kind::Walkmesh(mesh) = &mut node.kind else {
                panic!()
            };
            *mesh = Walkmesh::new(
                &Vec::from_iter(mesh.vertices()),
                &Vec::from_iter(mesh.faces().copied().take(2)),
            )
            .unwrap();
        })
        .unwrap();
    });
    save(&document, &library, &fixture.path("copy.indoor")).unwrap();
    let copy = read("copy.indoor");
    for key in ["later", "name", "lighting", "skybox", "warp"] {
        assert_eq!(copy[key], read("plan.indoor")[key]);
    }
    let rooms = copy["rooms"].as_array().unwrap();
    assert_eq!(
        (
            &rooms[0]["component"],
            &rooms[1]["flip_y"],
            &rooms[2]["rotation"]
        ),
        (&json!("Narrow Cell"), &json!(true), &json!(180.0))
    );
    assert_eq!(
        Vec::from_iter(
            rooms
                .iter()
                .map(|room| room.get("walkmesh_override").is_some())
        ),
        [false, true, false]
    );
    assert_alike(&document, &open(&fixture.path("copy.indoor")).0);
}

#[test]
fn kits_and_installed_modules_give_pieces_that_can_be_found_again() {
    let fixture = Fixture::new();
    for (source, hooks) in [
        ("kits", 2),
        ("kits/gaol.json", 2),
        ("game/Modules/Tiny.rim", 1),
    ] {
        let (pieces, faults) = read_pieces(
            &fixture.path(source),
            &Sources::default(),
            &Progress::default(),
        )
        .unwrap();
        assert_eq!((pieces.len(), faults), (2, Vec::new()));
        let piece = pieces[0].content.as_ref().unwrap();
        assert!(
            piece.is_room_prefab()
                && Sources::default()
                    .read_link(&pieces[0].path)
                    .unwrap()
                    .unwrap()
                    == **piece
        );
        assert_eq!(
            piece
                .subtree(NodeId::ROOT)
                .filter(|&id| piece.node(id).unwrap().is_hook())
                .count(),
            hooks
        );
    }

    let [bwm, mdl, mdx] = ["wok", "mdl", "mdx"].map(|kind| {
        base64::prelude::BASE64_STANDARD
            .encode(fs::read(fixture.path(&format!("kits/Gaol/narrow.{kind}"))).unwrap())
    });
    let plan = json!({
        "rooms": [
            {"position": [0, 0, 1], "kit": "TINY - A Place", "component": "TINY_A_0"},
            {"position": [4, 0, 0], "kit": "__embedded__", "component": "own"},
        ],
        "embedded_components": [{"id": "own", "bwm": bwm, "mdl": mdl, "mdx": mdx, "hooks": [{"position": [-2, 0, 0], "rotation": 90, "edge": 20}]}],
    });
    fixture.write("game/mixed.indoor", plan.to_string().as_bytes());
    let (document, library) = open(&fixture.path("game/mixed.indoor"));
    build(
        &document,
        &library,
        &fixture.path("game/Modules/mixed.mod"),
        None,
    );
    let files = contents(&fixture.path("game/Modules/mixed.mod"));
    assert!(assert_walkable(&files) == 2 && !files.contains_key("mixed_tex0.tpc"));
    assert_alike(&document, &open(&fixture.path("game/Modules/mixed.mod")).0);
}

#[test]
fn the_outpost_is_built_with_one_door_at_each_join_and_looks_the_same() {
    let fixture = Fixture::new();
    let mut document =
        maquette_scene::load(Path::new("sample:outpost"), &Progress::default()).unwrap();
    let rooms = document.rooms();
    document.alter(|tx| {
        rooms.iter().for_each(|&room| {
            tx.edit(&room.into(), |node| node.room = Some(Default::default()))
                .unwrap()
        })
    });
    build(
        &document,
        &Sources::default().library(&document),
        &fixture.path("outpost.mod"),
        None,
    );
    let files = contents(&fixture.path("outpost.mod"));
    assert!(assert_walkable(&files) >= 2 * (rooms.len() - 1));
    assert_eq!(
        Gff::read(&files["outpost.git"])
            .unwrap()
            .root
            .list("Door List")
            .len(),
        named(&document, "Door").len()
    );
    let vis = Vis::read(&files["outpost.vis"]).unwrap();
    let sees = |from: usize, to: usize| {
        vis.seen_from(&format!("outpost_room{from}"))
            .any(|room| room == format!("outpost_room{to}"))
    };
    assert!(
        sees(0, 4) && sees(4, 0) && !sees(0, 7),
        "the hall sees down to the shed, and not round to the reactor"
    );
    let (again, library) = open(&fixture.path("outpost.mod"));
    assert_eq!(
        codes(&again, &library),
        ["no_installation"],
        "for the alarm's script"
    );
    assert_alike(&document, &again);

    let (graph, mut reached) = (maquette_kotor::PathGraph::of(&again).0, vec![0]);
    for next in 0..graph.0.len() {
        let onward = Vec::from_iter(
            graph.0[reached[next]]
                .1
                .iter()
                .filter(|point| !reached.contains(point))
                .copied(),
        );
        reached.extend(onward);
    }
}

#[test]
fn bare_meshes_get_a_floor_and_a_failed_build_writes_nothing() {
    let fixture = Fixture::new();
    let slab = Node::new(
        "Slab",
        Kind::Mesh(Mesh::new(MeshSource::Solid(maquette_geom::Solid::Cube))),
    );
    let document = Document::build(Workspace::Level, "Slab", &mut Ids::seeded(0), |tx| {
        tx.insert(Position::LastIn(NodeId::ROOT), slab).map(drop)
    })
    .unwrap();
    let library = Sources::default().library(&document);
    let attempt = |document, name, progress| {
        maquette_kotor::build(
            document,
            &library,
            &fixture.path(name),
            &BuildOptions::default(),
            progress,
            &mut drop,
        )
    };
    let (running, cancelled, empty) = (
        Progress::default(),
        Progress::default(),
        Document::new(Workspace::Level, "Empty"),
    );
    cancelled.cancel();
    for (document, name, progress, cause) in [
        (&document, "a.mod", &cancelled, "cancelled"),
        (&document, "seventeen_letters.mod", &running, "over 16"),
        (&empty, "b.mod", &running, "no walkmesh"),
    ] {
        assert!(
            attempt(document, name, progress)
                .unwrap_err()
                .cause
                .contains(cause)
        );
        assert!(!fixture.path(name).exists());
    }
    let built = attempt(&document, "A_Long_Slab.mod", &running).unwrap();
    assert!(
        built.warp == "warp a_long_slab"
            && contents(&built.path).contains_key("a_long_sl_room0.wok")
    );
    let installed = install(&built, &Installation::open(&fixture.path("game")).unwrap()).unwrap();
    assert_eq!(installed, fixture.path("game/Modules/a_long_slab.mod"));
    assert_alike(&document, &open(&installed).0);
}

#[test]
fn a_module_for_the_other_game_takes_its_rooms_along_and_warns_of_the_rest() {
    let fixture = Fixture::new();
    let (document, library) = open(&fixture.path("game/Modules/Tiny.rim"));
    let warnings = build(
        &document,
        &library,
        &fixture.path("sequel.mod"),
        Some(Game::K2),
    );
    assert!(
        warnings[0].contains("shared.utp") && warnings.len() == 3,
        "{warnings:?}"
    );
    let files = contents(&fixture.path("sequel.mod"));
    assert_eq!(
        (
            assert_walkable(&files),
            Game::of_model(&files["tiny_a.mdl"])
        ),
        (2, Some(Game::K2))
    );
    assert_alike(&document, &open(&fixture.path("sequel.mod")).0);
}
