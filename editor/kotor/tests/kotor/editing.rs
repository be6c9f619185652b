//! Opening a module, changing it and saving it.

use std::{collections::BTreeMap, fs, sync::Arc};

use glam::{Quat, Vec3, vec3};
use maquette_geom::Color;
use maquette_kotor::{
    formats::{Blob, Bwm, Datum, Gff, Lyt, Model, ResType, Vis},
    *,
};
use maquette_scene::{
    Document, Face, Graph, History, Ids, Kind, Node, NodeId, Position, Progress, Transaction,
    Value, Walkmesh,
};

use crate::{
    assert_alike, assert_walkable, contents, differences,
    fixture::{self, Fixture},
    named, open,
};

pub const RIM: &str = "game/Modules/Tiny.rim";
pub const MOD: &str = "game/Modules/tiny.mod";

pub struct Saved {
    pub fixture: Fixture,
    document: Document,
    /// The resources that are not as they were.
    changed: BTreeMap<String, Blob>,
}

pub fn original(name: &str) -> Option<Vec<u8>> {
    let (area, blueprints) = fixture::module();
    [area, blueprints, fixture::game_data()]
        .concat()
        .into_iter()
        .find(|(known, _)| known == name)
        .map(|(_, bytes)| bytes)
}

pub fn after(edit: impl FnOnce(&mut Transaction, &Library)) -> Saved {
    let fixture = Fixture::new();
    let (mut document, library) = open(&fixture.path(RIM));
    document.alter(|tx| edit(tx, &library));
    save(&document, &library, &save_path(&fixture.path(RIM))).unwrap();
    let mut changed = contents(&fixture.path(MOD));
    let (area, blueprints) = fixture::module();
    for (name, bytes) in area.into_iter().chain(blueprints) {
        if *changed[&name] == bytes {
            changed.remove(&name);
        }
    }
    Saved {
        fixture,
        document,
        changed,
    }
}

impl Saved {
    fn names(&self) -> String {
        Vec::from_iter(self.changed.keys().cloned()).join(" ")
    }

    fn fields(&self, name: &str) -> Vec<String> {
        differences(&original(name).unwrap(), &self.changed[name])
    }
}

pub fn change(tx: &mut Transaction, name: &str, edit: impl FnOnce(&mut Node)) {
    tx.edit(&named(tx, name)[0].into(), edit).unwrap();
}

#[test]
fn a_module_opens_whole_and_is_saved_untouched() {
    let saved = after(|_, _| {});
    assert_eq!(saved.names(), "");
    let (document, library) = open(&saved.fixture.path(MOD));
    assert_eq!(check(&document, &library), []);
    let graph = Graph::new(&document);
    let classes = std::collections::BTreeSet::from_iter(
        graph
            .iter()
            .filter_map(|(_, placed)| Some(placed.node.class()?.id.as_str())),
    );
    assert_eq!((classes.len(), document.rooms().len()), (13, 2));
    let room = document.rooms()[0];
    assert_eq!(
        document
            .node(room)
            .unwrap()
            .room
            .as_ref()
            .unwrap()
            .sees
            .len(),
        1
    );
    assert_eq!(
        document.clips_of(&room.into()).next().unwrap().duration(),
        2.0
    );
    let lit = graph.iter().filter(|(_, placed)| matches!(&placed.drawable, Some(maquette_scene::Drawable::Mesh { texture: Some(texture), .. }) if texture.lightmap.is_some()));
    assert_eq!(lit.count(), 2);
    let count = |test: fn(&maquette_scene::Placed) -> bool| {
        graph.iter().filter(|(_, placed)| test(placed)).count()
    };
    assert_eq!(count(|placed| placed.node.name == "head"), 3);
    assert_eq!(
        count(|placed| is_collision(&placed.node) && !placed.visible),
        2
    );
    assert_eq!(
        count(|placed| matches!(placed.node.kind, Kind::Walkmesh(_))),
        2
    );
    assert_eq!(count(|placed| placed.node.is_hook()), 2);

    let path = saved.fixture.path("copy.level");
    maquette_scene::save(&document, &path).unwrap();
    let copy = maquette_scene::Reader {
        foreign: &maquette_kotor::Sources::default(),
    }
    .load(&path, &Progress::default())
    .unwrap();
    assert_alike(&document, &copy);
    save(
        &copy,
        &Sources::default().library(&copy),
        &saved.fixture.path("copy.mod"),
    )
    .unwrap();
    assert_eq!(
        fs::read(saved.fixture.path("copy.mod")).unwrap(),
        fs::read(saved.fixture.path(MOD)).unwrap()
    );
}

#[test]
fn each_edit_changes_its_own_fields_and_no_others() {
    type Edit = fn(&mut Node);
    let cases: [(&str, Edit, &str, &str); 10] = [
        (
            "guard",
            |node| node.transform.translation.x += 1.0,
            "tinyarea.git",
            "Creature List/0/XPosition",
        ),
        (
            "guard",
            |node| node.transform.rotation = Quat::IDENTITY,
            "tinyarea.git",
            "Creature List/0/XOrientation, Creature List/0/YOrientation",
        ),
        (
            "Gate",
            |node| {
                _ = node
                    .fields
                    .insert("leads_to".into(), Value::Text("Door".into()))
            },
            "tinyarea.git",
            "Door List/0/LinkedToFlags",
        ),
        (
            "Camera 4",
            |node| node.transform.rotation *= Quat::from_rotation_x(0.1),
            "tinyarea.git",
            "CameraList/0/Pitch",
        ),
        (
            "trap",
            |node| node.transform.scale.x = 2.0,
            "tinyarea.git",
            "TriggerList/0/Geometry/1/PointX",
        ),
        (
            "ambush",
            |node| node.transform.translation.y += 1.0,
            "tinyarea.git",
            "Encounter List/0/SpawnPointList/0/Y, Encounter List/0/YPosition",
        ),
        (
            "Entry Point",
            |node| node.transform.translation.x = 11.0,
            "module.ifo",
            "Mod_Entry_X",
        ),
        (
            "Point 2",
            |node| node.transform.translation.y = 21.0,
            "tinyarea.pth",
            "Path_Points/1/Y",
        ),
        (
            "tiny",
            |node| _ = node.fields.insert("music".into(), Value::Text("9".into())),
            "tinyarea.git",
            "AreaProperties/MusicDay",
        ),
        (
            "tiny",
            |node| _ = node.fields.insert("fog".into(), Value::Color(Color::WHITE)),
            "tinyarea.are",
            "SunFogColor, SunFogFar, SunFogNear, SunFogOn",
        ),
    ];
    for (node, edit, resource, fields) in cases {
        let saved = after(|tx, _| change(tx, node, edit));
        assert_eq!(
            (saved.names(), saved.fields(resource).join(", ")),
            (resource.to_owned(), fields.to_owned())
        );
    }
}

#[test]
fn entries_keep_their_order_and_copies_go_last_with_their_unknown_fields() {
    let saved = after(|tx, library| {
        let guards = named(tx, "guard");
        let mut copy = Node::clone(tx.node(guards[1]).unwrap());
        copy.transform.translation.x = 1.0;
        tx.insert(Position::FirstIn(NodeId::ROOT), copy).unwrap();
        tx.relocate(guards[2], Position::Before(guards[0])).unwrap();
        tx.remove(guards[0]).unwrap();
        place_blueprint(tx, library, &ResType::UTC.named("guard"), Vec3::X * 2.0).unwrap();
    });
    let git = Gff::read(&saved.changed["tinyarea.git"]).unwrap();
    let creatures = git
        .root
        .list("Creature List")
        .iter()
        .map(|entry| (entry.float("XPosition"), entry.get("Unknown").is_some()));
    assert_eq!(
        Vec::from_iter(creatures),
        [(10.3, true), (14.3, true), (1.0, true), (2.0, false)]
    );
}

#[test]
fn a_changed_walkmesh_is_rebuilt_in_the_wok_and_in_the_model() {
    let saved = after(|tx, _| {
        change(tx, "Walkmesh", |node| {
            let Kind::Walkmesh(mesh) = &mut node.kind else {
                panic!()
            };
            let mut faces = Vec::from_iter(mesh.faces().copied());
            faces.insert(
                0,
                Face {
                    material: 7,
                    ..faces[1]
                },
            );
            faces[2].material = 4;
            *mesh = Walkmesh::new(&Vec::from_iter(mesh.vertices()), &faces).unwrap();
        })
    });
    assert_eq!(saved.names(), "tiny_a.mdl tiny_a.mdx tiny_a.wok");
    Bwm::verify(&saved.changed["tiny_a.wok"]).unwrap();
    let mesh = Bwm::read(&saved.changed["tiny_a.wok"]).unwrap();
    assert_eq!(
        Vec::from_iter(mesh.faces.iter().map(|face| face.material)),
        [10, 4, 7, 7]
    );
    assert_eq!(Vec::from_iter(mesh.links()), [(1, 2)]);
    let model = Model::read(&saved.changed["tiny_a.mdl"], &saved.changed["tiny_a.mdx"]).unwrap();
    let copy = model
        .parts()
        .iter()
        .find(|part| part.is_walkmesh())
        .unwrap()
        .mesh
        .as_ref()
        .unwrap();
    assert_eq!(copy.faces().len(), 4);
    assert!(copy.vertices().positions[0].abs_diff_eq(vec3(-2.0, -2.0, 0.0), 1e-4));
}

#[test]
fn rooms_can_be_moved_turned_copied_and_deleted() {
    let moved = after(|tx, _| change(tx, "Tiny_B", |node| node.transform.translation.z += 1.0));
    assert_eq!(moved.names(), "tiny_b.wok tinyarea.lyt");
    assert_eq!(
        Lyt::read(&moved.changed["tinyarea.lyt"])
            .unwrap()
            .door_hooks[0]
            .position
            .z,
        1.3
    );

    let turned = after(|tx, _| {
        change(tx, "Tiny_B", |node| {
            (node.transform.rotation, node.transform.scale) =
                (Quat::from_rotation_z(1.0), vec3(2.0, -2.0, 2.0))
        })
    });
    let stretched = after(|tx, _| change(tx, "Tiny_B", |node| node.transform.scale.y = 3.0));
    for saved in [moved, turned, stretched] {
        assert_alike(&saved.document, &open(&saved.fixture.path(MOD)).0);
    }

    let copied = after(|tx, _| {
        let room = named(tx, "Tiny_A")[0];
        let mut copy = Node::clone(tx.node(room).unwrap());
        (copy.transform.translation.x, copy.transform.scale.x) = (14.1, -1.0);
        let copy = tx.insert(Position::LastIn(NodeId::ROOT), copy).unwrap();
        Vec::from_iter(tx.children(room))
            .into_iter()
            .for_each(|child| {
                _ = tx.insert(Position::LastIn(copy), Node::clone(tx.node(child).unwrap()))
            });
        tx.remove(named(tx, "Tiny_B")[0]).unwrap();
    });
    let rooms = Lyt::read(&copied.changed["tinyarea.lyt"]).unwrap().rooms;
    assert_eq!(
        Vec::from_iter(rooms.iter().map(|room| room.model.as_str())),
        ["Tiny_A", "****", "****", "tinyarea_room0"]
    );
    assert_eq!(assert_walkable(&copied.changed), 2);
    assert_eq!(
        Vec::from_iter(
            Vis::read(&copied.changed["tinyarea.vis"])
                .unwrap()
                .seen_from("tiny_a")
        ),
        ["elsewhere"]
    );
    assert_eq!(copied.fields("tinyarea.are").len(), 3);
}

#[test]
fn a_blueprint_is_edited_in_its_own_types_and_can_be_undone() {
    let fixture = Fixture::new();
    let (document, library) = open(&fixture.path(RIM));
    let guard = blueprint_of(document.node(named(&document, "guard")[0]).unwrap()).unwrap();
    assert_eq!(instances_of(&document, &guard).len(), 3);
    let fields = Vec::from_iter(
        gff_fields(&library, &guard)
            .unwrap()
            .into_iter()
            .map(|field| (field.meaning, field.caption)),
    );
    let captioned = [
        (Meaning::Plain, Some("Café guard".to_owned())),
        (Meaning::Row("appearance"), Some("Guard".to_owned())),
    ];
    assert_eq!(
        fields,
        [
            &captioned[..],
            &[(Meaning::Names(ResType::NCS), None), (Meaning::Flag, None)]
        ]
        .concat()
    );

    let mut history = History::new(document.clone());
    let mut set = |path, value| {
        history.edit(&mut Ids::seeded(2), |tx| {
            set_gff_field(tx, &library, &guard, path, &value)
        })
    };
    assert!(
        set("Plot", Datum::F64(256.0))
            .unwrap_err()
            .to_string()
            .contains("0 to 255")
    );
    assert!(set("ScriptSpawn", Datum::Text("seventeen_letters".into())).is_err());
    set("Appearance_Type", Datum::F64(1.0)).unwrap();
    history.commit("Set", Default::default(), Default::default());
    let edited = history.document();
    assert_eq!(
        edited.node(named(edited, "guard")[2]).unwrap().fields[maquette_scene::Class::OWN_MODEL],
        Value::Text("head".into())
    );
    assert_eq!(
        gff_fields(&library.refreshed(edited), &guard).unwrap()[1].value,
        Datum::U16(1)
    );
    history.go_to(0);
    assert!(*history.document() == document);

    let saved = after(|tx, library| {
        set_gff_field(
            tx,
            library,
            &ResType::UTP.named("shared"),
            "Useable",
            &Datum::U8(1),
        )
        .unwrap();
        replace_resource(
            tx,
            library,
            &ResType::NCS.named("k_new"),
            Arc::from(*b"new"),
        )
        .unwrap();
        replace_resource(tx, library, &ResType::GIT.named("tinyarea"), Arc::from([])).unwrap_err();
    });
    assert_eq!(
        (saved.names(), saved.fields("shared.utp")),
        (
            "k_new.ncs shared.utp".to_owned(),
            vec!["Useable".to_owned()]
        )
    );
}

#[test]
fn the_first_overwrite_keeps_a_backup_and_the_games_archives_are_never_written() {
    let fixture = after(|_, _| {}).fixture;
    let (first, rim) = (
        fs::read(fixture.path(MOD)).unwrap(),
        fs::read(fixture.path(RIM)).unwrap(),
    );
    let (mut document, library) = open(&fixture.path(MOD));
    for _ in 0..2 {
        document.alter(|tx| change(tx, "guard", |node| node.transform.translation.x += 1.0));
        save(&document, &library, &fixture.path(MOD)).unwrap();
    }
    assert_eq!(
        fs::read(fixture.path("game/Modules/tiny.mod.bak")).unwrap(),
        first
    );
    for theirs in [
        RIM,
        "game/Data/Stuff.BIF",
        "game/TexturePacks/swpc_tex_tpa.erf",
    ] {
        assert!(
            save(&document, &library, &fixture.path(theirs))
                .unwrap_err()
                .cause
                .contains("never written")
        );
    }
    assert_eq!(fs::read(fixture.path(RIM)).unwrap(), rim);

    let (document, library) = open(&fixture.path(RIM));
    save(&document, &library, &fixture.path("copy.rim")).unwrap();
    assert_eq!(
        fs::read(fixture.path("copy_s.rim")).unwrap(),
        fs::read(fixture.path("game/Modules/TINY_s.rim")).unwrap()
    );
}

#[test]
fn the_path_graph_can_be_generated_and_linked_by_hand() {
    let saved = after(|tx, library| {
        PathGraph::generate(tx, library).apply(tx).unwrap();
        let extra = tx
            .insert(
                Position::LastIn(NodeId::ROOT),
                Node::new("Extra", Kind::Entity("path_point".into())),
            )
            .unwrap();
        link_path_points(tx, [extra, named(tx, "Point 1")[0]], true).unwrap();
    });
    let (graph, _) = PathGraph::of(&open(&saved.fixture.path(MOD)).0);
    assert!(
        graph.0.len() > 2 && graph.0.iter().all(|(_, links)| !links.is_empty()),
        "{graph:?}"
    );
}
