//! What saving and building write, and what they leave alone.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use glam::Vec3;
use maquette_kotor::{
    BuildOptions, Installation, Library, Note, export_resource,
    formats::{Game, Gff, ResType},
    install, save,
};
use maquette_scene::{Document, Progress};

use crate::{
    add, assert_alike, build, contents,
    editing::{RIM, change},
    fixture::{self, Fixture},
    level, named, object, open, station,
};

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter_map(|path| Some((path.clone(), fs::read(path).ok()?)))
        .collect()
}

fn cell(piece: &str) -> Document {
    level(|tx| {
        station(tx, piece, Vec3::ZERO);
        add(tx, object("player_start", Vec3::X, &[]));
    })
}

fn export(document: &Document, path: &Path) -> Result<Vec<String>, String> {
    save(document, &Library::default(), path).map_err(|error| error.cause)
}

#[test]
fn a_build_packs_nothing_from_override() {
    let fixture = Fixture::new();
    let theirs = fixture::picture([1, 2, 3, 255]);
    fixture.write("game/Override/deck.tga", &theirs);
    fixture.write("game/Override/glow.tga", &theirs);
    let (document, library) = open(&fixture.path(RIM));
    let (path, mut log) = (fixture.path("same.mod"), Vec::new());
    let options = BuildOptions::default();
    maquette_kotor::build(
        &document,
        &library,
        &path,
        &options,
        &Progress::default(),
        &mut |note: Note| log.push(note.text),
    )
    .unwrap();
    let (area, blueprints) = fixture::module();
    assert_eq!(contents(&path).len(), area.len() + blueprints.len());
    assert_eq!(log[0], "nothing was changed or added");
    assert!(
        log[1].starts_with("not packed") && log[1].ends_with("deck.tga, glow.tga"),
        "{log:?}"
    );

    // The other game needs the textures, and gets this game's own.
    build(&document, &library, &path, Some(Game::K2));
    let converted = contents(&path);
    assert_eq!(*converted["deck.tpc"], fixture::red_tpc());

    // A kit's textures are packed, though the editor shows those that hide them.
    fixture.write(
        "game/plan.indoor",
        &fs::read(fixture.path("plan.indoor")).unwrap(),
    );
    let (document, library) = open(&fixture.path("game/plan.indoor"));
    build(&document, &library, &path, None);
    let from_kit = contents(&path);
    assert_eq!(
        *from_kit["same_tex0.tga"],
        fixture::picture([0, 255, 0, 255])
    );
    assert!(
        converted
            .values()
            .chain(from_kit.values())
            .all(|bytes| **bytes != theirs)
    );
}

#[test]
fn whatever_is_written_opens_again_under_any_name() {
    let document = cell("corridor");
    for stem in [
        "my area",
        "#first",
        "a+b",
        "Café",
        "a_name_of_over_sixteen_letters",
        "twelve_chars",
        "UPPER.case",
    ] {
        for extension in ["lyt", "git", "wok", "mdl", "mod", "rim", "erf", "indoor"] {
            let fixture = Fixture::new();
            let path = fixture.path(&format!("{stem}.{extension}"));
            if let Err(cause) = export(&document, &path) {
                assert!(
                    cause.contains("the module's name") && !path.exists(),
                    "{path:?}: {cause}"
                );
                continue;
            }
            let (again, library) = open(&path);
            assert!(
                !crate::codes(&again, &library).contains(&"damaged_resource"),
                "{path:?}"
            );
            if ["lyt", "mod"].contains(&extension) {
                assert_alike(&document, &again);
                assert_eq!(named(&again, "Entry Point").len(), 1, "{path:?}");
                build(&again, &library, &fixture.path("packed.mod"), None);
                let files = contents(&fixture.path("packed.mod"));
                let ifo = Gff::read(&files["module.ifo"]).unwrap().root;
                assert!(
                    files.contains_key(&format!("{}.lyt", ifo.text("Mod_Entry_Area"))),
                    "{path:?}"
                );
            }
        }
    }
}

#[test]
fn a_position_that_the_games_formats_could_not_give_back_is_refused() {
    let fixture = Fixture::new();
    let far = level(|tx| _ = station(tx, "corridor", Vec3::Z * 5e8));
    assert!(
        export(&far, &fixture.path("far.lyt"))
            .unwrap_err()
            .contains("could not be opened again")
    );
    assert!(!fixture.path("far.lyt").exists());
}

#[test]
fn a_layout_replaces_its_own_earlier_files_and_no_others() {
    let fixture = Fixture::new();
    let (first, second) = (
        fixture.path("long_name_1.lyt"),
        fixture.path("long_name_2.lyt"),
    );
    export(&cell("corridor"), &first).unwrap();
    let before = files_in(fixture.root());
    for piece in ["alcove", "hall"] {
        let notes = export(&cell(piece), &second).unwrap();
        assert!(
            notes
                .iter()
                .any(|note| note.starts_with("module.ifo is left out")),
            "{notes:?}"
        );
    }
    let after = files_in(fixture.root());
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    assert!(!fixture.path("long_name_room2.mdl").exists());
    assert_alike(&cell("hall"), &open(&second).0);

    fixture.write("third.git", b"someone else's");
    let before = files_in(fixture.root());
    assert!(
        export(&cell("hall"), &fixture.path("third.lyt"))
            .unwrap_err()
            .contains("third.git")
    );
    assert!(files_in(fixture.root()) == before);
}

#[test]
fn rooms_that_are_added_on_different_days_keep_their_own_pictures() {
    let fixture = Fixture::new();
    let path = fixture.path("cells.lyt");
    export(&cell("corridor"), &path).unwrap();
    let (mut document, library) = open(&path);
    document.alter(|tx| _ = station(tx, "garden", Vec3::X * 40.0));
    for _ in 0..2 {
        save(&document, &library, &path).unwrap();
    }
    assert_alike(&document, &open(&path).0);

    let (document, library) = open(&path);
    fs::create_dir(fixture.path("elsewhere")).unwrap();
    for copy in ["elsewhere/copy.lyt", "elsewhere/copy.mod"] {
        save(&document, &library, &fixture.path(copy)).unwrap();
        assert_alike(&document, &open(&fixture.path(copy)).0);
    }
}

#[test]
fn a_copy_beside_a_layout_does_not_change_that_layouts_rooms() {
    let fixture = Fixture::new();
    export(&cell("corridor"), &fixture.path("cells.lyt")).unwrap();
    let (mut document, library) = open(&fixture.path("cells.lyt"));
    document.alter(|tx| {
        change(tx, "cells_room0", |node| {
            node.transform.translation.x += 1.0
        })
    });
    let before = files_in(fixture.root());
    let error = save(&document, &library, &fixture.path("copy.lyt")).unwrap_err();
    assert!(error.cause.contains("cells_room0.wok"), "{error}");
    assert!(files_in(fixture.root()) == before);
}

#[test]
fn a_save_that_fails_leaves_every_file_as_it_was() {
    let fixture = Fixture::new();
    export(&cell("corridor"), &fixture.path("cells.lyt")).unwrap();
    let (mut document, library) = open(&fixture.path("cells.lyt"));
    document.alter(|tx| {
        change(tx, "cells_room0", |node| {
            node.transform.translation.x += 1.0
        })
    });
    let locked = fixture.path("cells_room0.wok");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    let before = files_in(fixture.root());
    save(&document, &library, &fixture.path("cells.lyt")).unwrap_err();
    assert!(files_in(fixture.root()) == before);
}

#[test]
fn nothing_is_written_over_a_kit_or_a_module_that_rooms_are_taken_from() {
    let fixture = Fixture::new();
    let (document, library) = open(&fixture.path("plan.indoor"));
    let inputs = Vec::from_iter(document.inputs().into_iter().map(|input| input.path));
    for file in [
        "kits/gaol.json",
        "kits/Gaol/narrow.mdl",
        "kits/Gaol/Textures/Deck.tga",
    ] {
        assert!(inputs.contains(&fixture.path(file)), "{file}");
    }
    for file in ["kits/Gaol/narrow.mdl", "kits/Gaol/wide.wok"] {
        assert!(
            save(&document, &library, &fixture.path(file))
                .unwrap_err()
                .cause
                .contains("uses this file")
        );
    }
    let texture = fixture.path("kits/Gaol/Textures/Deck.tga");
    let error =
        export_resource(&document, &library, &ResType::TGA.named("deck"), &texture).unwrap_err();
    assert!(error.cause.contains("uses this file"));

    let source = fixture.path("game/Modules/source.mod");
    build(&document, &library, &source, None);
    fixture.write(
        "game/taken.indoor",
        br#"{"rooms": [{"position": [0, 0, 0], "kit": "source", "component": "source_room0"}]}"#,
    );
    let (document, library) = open(&fixture.path("game/taken.indoor"));
    let attempt = |path: &Path| {
        maquette_kotor::build(
            &document,
            &library,
            path,
            &BuildOptions::default(),
            &Progress::default(),
            &mut drop,
        )
    };
    let before = fs::read(&source).unwrap();
    attempt(&source).unwrap_err();
    let namesake = attempt(&fixture.path("source.mod")).unwrap();
    install(
        &namesake,
        &Installation::open(&fixture.path("game")).unwrap(),
    )
    .unwrap_err();
    assert!(fs::read(&source).unwrap() == before);
}

#[test]
fn an_exported_model_takes_its_mdx_along() {
    let fixture = Fixture::new();
    let (document, library) = open(&fixture.path(RIM));
    export_resource(
        &document,
        &library,
        &ResType::MDL.named("tiny_a"),
        &fixture.path("room.mdl"),
    )
    .unwrap();
    assert_eq!(
        named(&open(&fixture.path("room.mdl")).0, "Walkmesh").len(),
        0
    );
    assert_eq!(
        fs::read(fixture.path("room.mdx")).ok(),
        crate::editing::original("tiny_a.mdx")
    );
}

#[test]
fn what_is_undone_after_a_save_is_gone_after_the_next() {
    let fixture = Fixture::new();
    let path = fixture.path("cells.lyt");
    export(&cell("corridor"), &path).unwrap();
    fs::remove_file(fixture.path("cells.git")).unwrap();
    let (document, library) = open(&path);
    let mut edited = document.clone();
    edited.alter(|tx| add(tx, object("camera", Vec3::ZERO, &[])));
    for (state, cameras) in [(&edited, 1), (&document, 0)] {
        save(state, &library, &path).unwrap();
        let again = open(&path).0;
        assert_eq!(
            [named(&again, "camera"), named(&again, "Camera 1")]
                .concat()
                .len(),
            cameras
        );
    }
}
