//! Loose files, installations, and the problems that a module opens with.

use std::fs;

use glam::Quat;
use maquette_kotor::{
    formats::{ArchiveKind, Datum, ResType},
    *,
};
use maquette_scene::{Drawable, Graph, History, Ids, NodeId, Progress, Value};

use crate::{
    assert_alike, codes,
    editing::{MOD, RIM, after, change, original},
    fixture::{self, Fixture},
    named, open, open_with,
};

#[test]
fn loose_files_open_and_saving_twice_turns_a_room_once() {
    let fixture = Fixture::new();
    [fixture::game_data(), fixture::module().0]
        .concat()
        .iter()
        .for_each(|(name, bytes)| fixture.write(&format!("loose/{name}"), bytes));
    for name in [
        "tinyarea.git",
        "tiny_b.wok",
        "crate.pwk",
        "crate.mdl",
        "tinyarea.lyt",
    ] {
        let (document, library) = open(&fixture.path(&format!("loose/{name}")));
        assert!(!Graph::new(&document).bounds().is_empty());
        save(&document, &library, &fixture.path(name)).unwrap();
        assert_eq!(fs::read(fixture.path(name)).ok(), original(name), "{name}");
    }
    for name in ["loose/tinyarea.lyt", "loose/tiny_a.wok", "loose/crate.mdl"] {
        let (mut document, library) = open(&fixture.path(name));
        let room = document.children(NodeId::ROOT).next().unwrap();
        document
            .alter(|tx| {
                tx.edit(&room.into(), |node| {
                    node.transform.rotation = Quat::from_rotation_z(1.0)
                })
            })
            .unwrap();
        (0..2).for_each(|_| drop(save(&document, &library, &fixture.path(name)).unwrap()));
        assert_alike(&document, &open(&fixture.path(name)).0);
    }
}

#[test]
fn rooms_load_on_demand_and_a_module_opens_without_its_game() {
    let fixture = after(|_, _| {}).fixture;
    let (mut document, library) =
        open_with(&fixture.path(MOD), &Sources::default(), Rooms::Deferred);
    for room in document.rooms() {
        assert!(is_deferred(document.node(room).unwrap()));
        let loaded = load_room(&document, &library, room).unwrap();
        document.alter(|tx| loaded.apply(tx)).unwrap();
    }
    assert_alike(&document, &open(&fixture.path(MOD)).0);

    fs::copy(fixture.path(MOD), fixture.path("alone.mod")).unwrap();
    let (alone, library) = open(&fixture.path("alone.mod"));
    assert_eq!(
        (named(&alone, "guard").len(), codes(&alone, &library)),
        (3, vec!["incomplete_module", "no_installation"])
    );
}

#[test]
fn the_game_looks_in_override_then_the_module_then_its_packs_and_lists_them() {
    let fixture = Fixture::new();
    let deck = || {
        open(
            &Installation::open(&fixture.path("game"))
                .unwrap()
                .module("TINY")
                .unwrap(),
        )
        .1
        .picture("Deck")
        .unwrap()
        .bitmap
        .rgba()[0]
    };
    assert_eq!(deck(), 255);
    fixture.write(
        MOD,
        &fixture::archive(
            ArchiveKind::Mod,
            &[fixture::file("deck.tga", fixture::picture([1; 4]))],
        ),
    );
    assert_eq!(deck(), 1);
    fixture.write("game/Override/DECK.TGA", &fixture::picture([2; 4]));
    assert_eq!(deck(), 2);

    fs::remove_file(fixture.path(MOD)).unwrap();
    let index = Index::of(
        &Installation::open(&fixture.path("game")).unwrap(),
        &Progress::default(),
    )
    .unwrap();
    for (category, count) in [
        (Category::Module, 1),
        (Category::Room, 2),
        (Category::Blueprint(ResType::UTC), 1),
        (Category::Blueprint(ResType::UTP), 1),
    ] {
        assert_eq!(index.in_category(category).len(), count);
        let graph = Graph::new(&open(&index.in_category(category)[0].path).0);
        assert!(graph.iter().any(|(_, placed)| placed.node.name == "sheet"));
    }
}

#[test]
fn each_problem_is_found_and_its_fix_mends_it() {
    let fixture = Fixture::new();
    let (area, mut files) = fixture::module();
    let mut wok = original("tiny_a.wok").unwrap();
    wok[128] = 0;
    files.retain(|(name, _)| name != "key.uti");
    files.extend([
        fixture::file("tiny_a.wok", wok),
        fixture::file("trap.utt", "broken"),
        fixture::file("glow.tga", "broken"),
    ]);
    fixture.write(
        MOD,
        &fixture::archive(ArchiveKind::Mod, &[area, files].concat()),
    );
    fixture.write("game/Override/guard.utc", &original("guard.utc").unwrap());
    let (mut document, library) = open(&fixture.path(MOD));
    document.alter(|tx| {
        change(tx, "Tiny_B", |node| node.transform.translation.y += 1.0);
        change(tx, "stall", |node| {
            _ = node
                .fields
                .insert(BLUEPRINT.into(), Value::Text("seventeen_letters".into()))
        });
        change(tx, "post", |node| {
            node.transform.rotation = Quat::from_rotation_x(0.5)
        });
        set_gff_field(
            tx,
            &library,
            &ResType::UTC.named("guard"),
            "ScriptSpawn",
            &Datum::Text("gone".into()),
        )
        .unwrap();
    });
    let post = limits(&document, &named(&document, "post")[0].into());
    assert_eq!(
        Vec::from_iter(
            post.iter()
                .filter(|limit| limit.is_exceeded)
                .map(|limit| limit.aspect)
        ),
        [Aspect::Tilt]
    );
    let lasting = [
        "overridden",
        "missing_script",
        "damaged_resource",
        "missing_lightmap",
        "missing_lightmap",
        "bad_name",
        "cannot_store",
    ];
    let fixes = Vec::from_iter(
        check(&document, &library)
            .into_iter()
            .filter_map(|problem| Some((problem.code, problem.fix?))),
    );
    assert_eq!(
        Vec::from_iter(fixes.iter().map(|fix| fix.0)),
        [
            "damaged_walkmesh",
            "bad_room_link",
            "bad_room_link",
            "missing_blueprint"
        ]
    );
    fixes
        .iter()
        .for_each(|(_, fix)| document.alter(|tx| fix.apply(tx, &library)).unwrap());
    assert_eq!(codes(&document, &library), lasting);
}

#[test]
fn a_replaced_texture_shows_at_once() {
    let fixture = Fixture::new();
    let (document, library) = open(&fixture.path(RIM));
    let (mut graph, mut history) = (Graph::new(&document), History::new(document));
    let picture = fixture::picture([7; 4]).into();
    history
        .edit(&mut Ids::seeded(2), |tx| {
            replace_resource(tx, &library, &ResType::TGA.named("glow"), picture)
        })
        .unwrap();
    let changes = history.take_changes();
    graph.update(history.document(), &changes);
    let lightmaps = graph
        .iter()
        .filter_map(|(_, placed)| match &placed.drawable {
            Some(Drawable::Mesh { texture, .. }) => {
                Some(texture.as_ref()?.lightmap.as_ref()?.rgba()[0])
            }
            _ => None,
        });
    assert_eq!(Vec::from_iter(lightmaps), [7, 7]);
}
