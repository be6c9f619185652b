//! What the game needs of a built module, beyond being able to read it.

use std::collections::BTreeMap;

use glam::{Vec3, vec3};
use maquette_geom::{Color, Transform};
use maquette_kotor::{
    BuildOptions, Installation, Library, Severity, check, check_build,
    formats::{Blob, Datum, Game, Gff, ResType, Struct, Vis, read_tga},
    replace_resource,
};
use maquette_scene::{Document, Face, Kind, Node, Progress, Transaction, Walkmesh};

use crate::{
    add, assert_walkable, build, contents,
    editing::{MOD, RIM, after, change},
    fixture::{self, Fixture},
    level, object, open, station,
};

pub type Files = BTreeMap<String, Blob>;

fn library(fixture: &Fixture, document: &Document) -> Library {
    let game = Installation::open(&fixture.path("game")).unwrap();
    Library::new(document, Some(game.into()))
}

pub fn built_for(game: Game, document: &Document) -> Result<Files, String> {
    let fixture = Fixture::new();
    let (path, options) = (fixture.path("new.mod"), BuildOptions { target: Some(game) });
    let library = library(&fixture, document);
    maquette_kotor::build(
        document,
        &library,
        &path,
        &options,
        &Progress::default(),
        &mut drop,
    )
    .map(|_| contents(&path))
    .map_err(|error| error.cause)
}

pub fn built(fill: impl FnOnce(&mut Transaction)) -> Files {
    built_for(Game::K1, &level(fill)).unwrap()
}

pub fn gff(files: &Files, name: &str) -> Struct {
    Gff::read(&files[name]).unwrap().root
}

/// A square walkmesh about a point.
pub fn floor(name: &str, at: Vec3, half: f32) -> Node {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let faces = [[0, 1, 2], [0, 2, 3]].map(|corners| Face {
        corners,
        material: 4,
        transitions: [None; 3],
    });
    let mesh = Walkmesh::new(&corners.map(|(x, y)| at + vec3(x, y, 0.0) * half), &faces);
    Node::new(name, Kind::Walkmesh(mesh.unwrap()))
}

pub fn ground(tx: &mut Transaction) {
    add(tx, floor("Ground", Vec3::ZERO, 10.0));
}

#[test]
fn a_new_entry_has_the_values_that_the_editor_shows() {
    let files = built(|tx| {
        ground(tx);
        for class in ["camera", "creature", "store", "sound", "encounter", "item"] {
            add(tx, object(class, Vec3::ZERO, &[]));
        }
        add(tx, object("trigger", Vec3::ZERO, &[("leads_to", "None")]));
        add(
            tx,
            object(
                "trigger",
                Vec3::ZERO,
                &[("leads_to", "Door"), ("to_module", "tiny")],
            ),
        );
    });
    let git = gff(&files, "new.git");
    assert_eq!(git.list("CameraList")[0].float("FieldOfView"), 45.0);
    for (name, label, value) in [
        ("new_cre0.utc", "MaxHitPoints", 10.0),
        ("new_sto0.utm", "MarkUp", 150.0),
        ("new_sto0.utm", "MarkDown", 50.0),
        ("new_snd0.uts", "Volume", 127.0),
        ("new_snd0.uts", "MaxDistance", 4.0),
        ("new_enc0.ute", "MaxCreatures", 3.0),
        ("new_itm0.uti", "StackSize", 1.0),
        ("new_trg0.utt", "Type", 0.0),
        ("new_trg1.utt", "Type", 1.0),
    ] {
        assert_eq!(
            gff(&files, name).number(label),
            Some(value),
            "{name} {label}"
        );
    }
    for label in [
        "Tag",
        "LinkedTo",
        "LinkedToModule",
        "LinkedToFlags",
        "TransitionDestin",
    ] {
        let has = git
            .list("TriggerList")
            .iter()
            .map(|entry| entry.get(label).is_some());
        assert_eq!(Vec::from_iter(has), [false, true], "{label}");
    }
    let creature = gff(&files, "new_cre0.utc");
    let scripts = creature.fields.iter().filter_map(|(_, datum)| datum.text());
    assert_eq!(
        scripts.filter(|name| name.starts_with("k_def_")).count(),
        13
    );
    assert_eq!(creature.text("ScriptOnNotice"), "k_def_percept01");
}

#[test]
fn a_door_or_a_waypoint_takes_the_tag_of_the_blueprint_that_it_names() {
    let files = built(|tx| {
        ground(tx);
        for name in [ResType::UTD.named("vault"), ResType::UTW.named("vault")] {
            let fields = [
                ("Tag", Datum::Text("TheVault".into())),
                ("HasMapNote", Datum::U8(1)),
            ];
            let bytes = Gff::new(b"GFF ", Struct::new(0, fields)).write();
            replace_resource(tx, &Library::default(), &name, bytes.into()).unwrap();
        }
        for class in ["room_door", "waypoint"] {
            add(tx, object(class, Vec3::X, &[("blueprint", "vault")]));
            add(
                tx,
                object(class, Vec3::Y, &[("blueprint", "vault"), ("tag", "Own")]),
            );
            add(tx, object(class, Vec3::ZERO, &[("blueprint", "unknown")]));
        }
    });
    let git = gff(&files, "new.git");
    for list in ["Door List", "WaypointList"] {
        let tags = Vec::from_iter(git.list(list).iter().map(|entry| entry.text("Tag")));
        assert_eq!(tags, ["TheVault", "Own", "unknown"]);
    }
    assert_eq!(git.list("WaypointList")[0].float("HasMapNote"), 1.0);
}

#[test]
fn the_map_fills_the_width_that_its_game_shows() {
    let document = level(|tx| {
        let mut strip = floor("Strip", Vec3::ZERO, 10.0);
        strip.transform.scale.x = 9.5;
        add(tx, strip);
    });
    // The floor is 190 m of the map's 200.
    for (game, last) in [(Game::K1, 428), (Game::K2, 498)] {
        let files = built_for(game, &document).unwrap();
        let picture = read_tga(&files["lbl_mapnew.tga"]).unwrap();
        let row = &picture.rgba().as_chunks::<4>().0[128 * 512..][..512];
        assert_eq!(
            row.iter().rposition(|texel| *texel != Color::BLACK.0),
            Some(last)
        );
        let are = gff(&files, "new.are");
        assert!((are.inner("Map").unwrap().float("MapPt2X") - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_tpc_comes_before_a_tga_in_the_same_place() {
    let fixture = Fixture::new();
    fixture.write(
        "game/Override/deck.tga",
        &fixture::picture([0, 0, 255, 255]),
    );
    let first_texel = || {
        *open(&fixture.path(RIM))
            .1
            .picture("deck")
            .unwrap()
            .bitmap
            .rgba()
            .first_chunk()
            .unwrap()
    };
    assert_eq!(first_texel(), [0, 0, 255, 255]);
    fixture.write("game/Override/deck.tpc", &fixture::red_tpc());
    assert_eq!(first_texel(), [255, 0, 0, 255]);
}

#[test]
fn each_game_takes_only_so_many_cameras() {
    for (game, count, is_built) in [
        (Game::K1, 50, true),
        (Game::K1, 51, false),
        (Game::K2, 70, true),
        (Game::K2, 71, false),
    ] {
        let document = level(|tx| {
            ground(tx);
            (0..count).for_each(|_| _ = add(tx, object("camera", Vec3::ZERO, &[])));
        });
        assert_eq!(built_for(game, &document).is_ok(), is_built, "{count}");
    }
}

#[test]
fn the_sun_reaches_the_area() {
    let files = built(|tx| {
        ground(tx);
        let mut sun = object("sun", Vec3::Z, &[]);
        sun.fields
            .insert("strength".into(), maquette_scene::Value::Number(1.0));
        add(tx, sun);
    });
    let are = gff(&files, "new.are");
    assert_eq!(are.number("SunDiffuseColor"), Some(f64::from(0xE0_F4FF)));
    assert_eq!(are.number("SunAmbientColor"), Some(f64::from(0x80_706A)));
}

#[test]
fn scripts_and_transitions_that_lead_nowhere_are_errors() {
    let fixture = Fixture::new();
    let to = |kind, module, tag| vec![("leads_to", kind), ("to_module", module), ("to_tag", tag)];
    for (fields, expected) in [
        (vec![("on_enter", "k_hello")], None),
        (
            vec![("on_exit", "k_nothing")],
            Some(("missing_script", false)),
        ),
        (
            vec![("on_enter", "a_name_that_is_too_long")],
            Some(("bad_name", true)),
        ),
        (to("None", "tiny", "Gate"), Some(("bad_transition", true))),
        (to("Door", "", ""), Some(("bad_transition", true))),
        (to("Door", "tiny", "gate"), None),
        (to("Door", "tiny", ""), None),
        (to("Door", "tiny", "Portal"), Some(("missing_tag", false))),
        (to("Waypoint", "tiny", "Gate"), Some(("missing_tag", false))),
        (to("Waypoint", "", "here"), None),
        (to("Waypoint", "new", "here"), None),
        (
            to("Waypoint", "new", "there"),
            Some(("bad_transition", true)),
        ),
    ] {
        let document = level(|tx| {
            ground(tx);
            add(tx, object("waypoint", Vec3::ZERO, &[("tag", "here")]));
            add(tx, object("trigger", Vec3::ZERO, &fields));
        });
        let found = check_build(
            &document,
            &library(&fixture, &document),
            &fixture.path("new.mod"),
            None,
        );
        assert!(
            found
                .iter()
                .all(|problem| problem.severity == Severity::Error),
            "{found:?}"
        );
        let found = Vec::from_iter(
            found
                .iter()
                .map(|problem| (problem.code, problem.stops_a_build())),
        );
        assert_eq!(found, Vec::from_iter(expected), "{fields:?}");
    }
}

#[test]
fn a_faulty_transition_that_was_opened_does_not_stop_a_build() {
    let saved = after(|tx, _| {
        change(tx, "Gate", |node| {
            node.fields
                .extend(object("", Vec3::ZERO, &[("to_module", "tiny")]).fields)
        })
    });
    let (document, library) = open(&saved.fixture.path(MOD));
    let found = check(&document, &library);
    assert_eq!(
        (found[0].code, found[0].severity),
        ("bad_transition", Severity::Warning)
    );
    build(&document, &library, &saved.fixture.path("again.mod"), None);
}

#[test]
fn corridors_in_a_row_all_see_each_other() {
    let files = built(|tx| {
        (0..40).for_each(|step| _ = station(tx, "corridor", Vec3::X * 8.0 * step as f32))
    });
    let vis = Vis::read(&files["new.vis"]).unwrap();
    assert!(vis.0.len() == 40 && vis.0.iter().all(|(_, seen)| seen.len() == 39));
}

#[test]
fn joining_a_room_to_a_sealed_doorway_lets_its_door_open() {
    let fixture = Fixture::new();
    let first = level(|tx| _ = station(tx, "corridor", Vec3::ZERO));
    build(&first, &Library::default(), &fixture.path("one.mod"), None);
    let (mut document, library) = open(&fixture.path("one.mod"));
    document.alter(|tx| {
        let (room, hook) = (
            tx.rooms()[0],
            maquette_scene::Anchor {
                role: maquette_scene::Role::Hook,
                ..Default::default()
            },
        );
        let hook =
            Node::new("east", Kind::Anchor(hook)).with_transform(Transform::at(Vec3::X * 4.0));
        tx.insert(maquette_scene::Position::LastIn(room), hook)
            .unwrap();
        station(tx, "corridor", Vec3::X * 8.0);
    });
    maquette_kotor::save(&document, &library, &fixture.path("one.mod")).unwrap();
    let files = contents(&fixture.path("one.mod"));
    let is_static =
        ["one_dor00.utd", "one_dor01.utd"].map(|name| gff(&files, name).float("Static"));
    assert_eq!((is_static, assert_walkable(&files)), ([1.0, 0.0], 2));
}

#[test]
fn a_map_that_a_build_drew_follows_the_rooms() {
    let fixture = Fixture::new();
    let first = level(|tx| _ = station(tx, "corridor", Vec3::ZERO));
    for name in ["one.mod", "two.lyt"] {
        let path = fixture.path(name);
        maquette_kotor::save(&first, &Library::default(), &path).unwrap();
        let (mut document, library) = open(&path);
        let before = library.picture(&format!("lbl_map{}", &name[..3])).unwrap();
        document.alter(|tx| _ = station(tx, "hall", Vec3::X * 30.0));
        maquette_kotor::save(&document, &library, &path).unwrap();
        let library = open(&path).1;
        assert!(
            library
                .picture(&format!("lbl_map{}", &name[..3]))
                .unwrap()
                .bitmap
                != before.bitmap
        );
        let are = Gff::read(&library.get(&ResType::ARE.named(&name[..3])).unwrap()).unwrap();
        assert_eq!(are.root.inner("Map").unwrap().float("WorldPt1X"), 41.0);
    }
}
