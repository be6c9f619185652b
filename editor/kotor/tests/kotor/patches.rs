//! Making patches, and installing them beside one another.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use maquette_kotor::{
    GffChange, Library, Table, TableChange, change_gff, change_table,
    dialogue::{Dialogue, DialogueChange, Line, Link},
    edit_gff,
    formats::{Datum, Game, Gff, ResName, ResType, Struct, Tlk, TwoDa},
    new_gff, new_quest,
    patch::{self, Contents, FIRST_APPENDED_STRREF, Patch},
    replace_resource,
};
use maquette_scene::{Progress, Transaction};

use crate::{
    contents,
    fixture::{Fixture, archive, file},
    open,
};

const MODULE: &str = "game/Modules/talk.mod";

fn name(text: &str) -> ResName {
    ResName::parse(text).unwrap()
}

/// A game that also has a module with a conversation and a locker, and a journal.
fn game() -> Fixture {
    let (fixture, (area, blueprints)) = (Fixture::new(), crate::fixture::module());
    let mut talk = new_gff(&name("talk.dlg"), Game::K1, None);
    DialogueChange::Add(None)
        .apply(&mut talk.root, Game::K1)
        .unwrap();
    let more = vec![
        file("talk.dlg", talk.write()),
        file(
            "locker.utp",
            new_gff(&name("locker.utp"), Game::K1, None).write(),
        ),
    ];
    fixture.write(
        MODULE,
        &archive(
            maquette_kotor::formats::ArchiveKind::Mod,
            &[area, blueprints, more].concat(),
        ),
    );
    let journal = Struct::new(
        0,
        [("Categories", Datum::List(vec![new_quest("main", Game::K1)]))],
    );
    fixture.write(
        "game/Override/global.jrl",
        &Gff::new(b"JRL ", journal).write(),
    );
    fixture
}

/// Makes a patch from some edits to the module, in a folder with a title.
fn make(fixture: &Fixture, title: &str, edit: impl FnOnce(&mut Transaction, &Library)) -> Patch {
    let (mut document, library) = open(&fixture.path(MODULE));
    document.alter(|tx| edit(tx, &library));
    let edited =
        Contents::of_document(&document, &library, "talk", &Progress::default(), &mut drop)
            .unwrap();
    let base = Contents::read(&fixture.path(MODULE)).unwrap();
    let patch = Patch::between(
        &base,
        edited,
        library.installation().map(|game| &**game),
        title,
    )
    .unwrap();
    patch.write(&fixture.path(title)).unwrap();
    patch
}

/// Adds a row, a string, a quest, an item, a creature and two lines, which all have a word in them.
fn add_one_of_each(tx: &mut Transaction, library: &Library, word: &str) {
    let fill = |row| TableChange::Fill(vec![(row, 0, word.to_owned())]);
    change_table(tx, library, &name("appearance.2da"), &fill(2)).unwrap();
    change_table(tx, library, &Table::talk_table_name(), &fill(2)).unwrap();
    let quest = GffChange::Append("Categories".into(), new_quest(word, Game::K1));
    change_gff(tx, library, &name("global.jrl"), &quest).unwrap();
    let item = Struct::new(0, [("InventoryRes", Datum::ResRef(word.into()))]);
    change_gff(
        tx,
        library,
        &name("locker.utp"),
        &GffChange::Append("ItemList".into(), item),
    )
    .unwrap();

    let (creature_name, mut creature) = (
        ResType::UTC.named(word),
        new_gff(&ResType::UTC.named(word), Game::K1, None),
    );
    creature.root.set("Appearance_Type", Datum::U16(2));
    let text = maquette_kotor::formats::Localised {
        strref: FIRST_APPENDED_STRREF,
        texts: Vec::new(),
    };
    creature.root.set("FirstName", Datum::Localised(text));
    replace_resource(tx, library, &creature_name, creature.write().into()).unwrap();

    edit_gff(tx, library, &name("talk.dlg"), |root| {
        let mut after = Some(Line {
            is_reply: false,
            index: 0,
        });
        for _ in 0..2 {
            let line = Dialogue(root).next_line(after);
            DialogueChange::Add(after).apply(root, Game::K1)?;
            root.struct_at_mut(&line.path())
                .unwrap()
                .set("Text", Datum::Text(word.into()));
            after = Some(line);
        }
        Ok(())
    })
    .unwrap();
}

fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                [(path.clone(), fs::read(path).unwrap())].into()
            }
        })
        .collect()
}

#[test]
fn two_patches_that_add_to_the_same_files_are_both_in_the_game_and_come_out_again() {
    let fixture = game();
    let (root, before) = (fixture.path("game"), files_under(&fixture.path("game")));
    for word in ["red", "blue"] {
        let patch = make(&fixture, word, |tx, library| {
            add_one_of_each(tx, library, word)
        });
        assert_eq!(patch.notes, [""; 0]);
    }
    for word in ["red", "blue"] {
        patch::install(&fixture.path(word), &root, &Progress::default()).unwrap();
    }

    let read = |path: &str| fs::read(root.join(path)).unwrap();
    let module = contents(&fixture.path(MODULE));
    let gff = |name: &str| Gff::read(&module[name]).unwrap().root;
    let (table, text) = (
        TwoDa::read(&read("Override/appearance.2da")).unwrap(),
        Tlk::read(read("dialog.TLK").into()).unwrap(),
    );
    for word in ["red", "blue"] {
        let creature = gff(&format!("{word}.utc"));
        assert_eq!(
            table.label(creature.float("Appearance_Type") as usize),
            Some(word)
        );
        let Some(Datum::Localised(name)) = creature.get("FirstName") else {
            panic!()
        };
        assert_eq!(text.text(name.strref).unwrap(), word);
    }
    let column = |root: &Struct, list, label| {
        Vec::from_iter(
            root.list(list)
                .iter()
                .map(|item| item.text(label).to_owned()),
        )
    };
    assert_eq!(
        column(
            &Gff::read(&read("Override/global.jrl")).unwrap().root,
            "Categories",
            "Tag"
        ),
        ["main", "red", "blue"]
    );
    assert_eq!(
        column(&gff("locker.utp"), "ItemList", "InventoryRes"),
        ["red", "blue"]
    );
    let talk = gff("talk.dlg");
    let lines = Dialogue(&talk).branches().into_iter().map(|it| {
        (
            it.depth,
            Dialogue(&talk).line(it.line).unwrap().text("Text"),
        )
    });
    assert_eq!(
        Vec::from_iter(lines),
        [(0, ""), (1, "red"), (2, "red"), (1, "blue"), (2, "blue")]
    );

    for word in ["blue", "red"] {
        assert_eq!(patch::uninstall(&root).unwrap().title, word);
    }
    assert!(files_under(&root) == before);
}

#[test]
fn a_change_that_a_patch_cannot_express_ships_the_whole_file_and_says_so() {
    let fixture = game();
    let patch = make(&fixture, "cut", |tx, library| {
        change_gff(
            tx,
            library,
            &name("talk.dlg"),
            &GffChange::Remove("StartingList".into(), 0),
        )
        .unwrap();
    });
    assert!(
        patch.notes[0].starts_with("talk.dlg goes in whole"),
        "{:?}",
        patch.notes
    );
    patch::install(
        &fixture.path("cut"),
        &fixture.path("game"),
        &Progress::default(),
    )
    .unwrap();
    assert!(
        Gff::read(&contents(&fixture.path(MODULE))["talk.dlg"])
            .unwrap()
            .root
            .list("StartingList")
            .is_empty()
    );
}

#[test]
fn text_that_looks_like_a_token_or_a_section_arrives_as_it_was_typed() {
    for text in [
        "2DAMEMORY0",
        "StrRef0",
        " padded ",
        "two\r\n[Lines]\nx=y",
        "\"quoted\"",
        "a;b#c",
        "<#LF#>",
        "café",
    ] {
        let fixture = game();
        make(&fixture, "odd", |tx, library| {
            let set = GffChange::Set {
                path: "KeyName".into(),
                value: Datum::Text(text.into()),
                usual: None,
            };
            change_gff(tx, library, &name("locker.utp"), &set).unwrap();
        });
        patch::install(
            &fixture.path("odd"),
            &fixture.path("game"),
            &Progress::default(),
        )
        .unwrap();
        assert_eq!(
            Gff::read(&contents(&fixture.path(MODULE))["locker.utp"])
                .unwrap()
                .root
                .text("KeyName"),
            text
        );
    }
}

#[test]
fn a_patch_that_fails_or_reaches_outside_the_game_changes_nothing() {
    let fixture = game();
    fixture.write("bad/tslpatchdata/a.txt", b"a");
    let heads = crate::fixture::game_data()
        .into_iter()
        .find(|(name, _)| name == "heads.2da");
    fixture.write("bad/tslpatchdata/heads.2da", &heads.unwrap().1);
    let before = files_under(&fixture.path("game"));
    let copy = |folder| {
        format!("[InstallList]\ninstall_folder0={folder}\n[install_folder0]\nFile0=a.txt\n")
    };
    let failing = copy("Override")
        + "[2DAList]\nTable0=heads.2da\n[heads.2da]\nChangeRow0=row\n[row]\nRowIndex=9\nhead=x\n";
    for (changes, line) in [(failing, "line 10"), (copy("..\\outside"), "line 4")] {
        fixture.write("bad/tslpatchdata/changes.ini", changes.as_bytes());
        let error = patch::install(
            &fixture.path("bad"),
            &fixture.path("game"),
            &Progress::default(),
        )
        .unwrap_err();
        assert!(error.to_string().contains(line), "{error}");
        assert!(files_under(&fixture.path("game")) == before && !fixture.path("outside").exists());
    }
}

#[test]
fn a_patch_stays_in_while_a_later_change_would_be_lost() {
    let fixture = game();
    make(&fixture, "red", |tx, library| {
        add_one_of_each(tx, library, "red")
    });
    patch::install(
        &fixture.path("red"),
        &fixture.path("game"),
        &Progress::default(),
    )
    .unwrap();
    fixture.write("game/Override/appearance.2da", b"another mod's");
    let before = files_under(&fixture.path("game"));
    assert!(
        patch::uninstall(&fixture.path("game"))
            .unwrap_err()
            .to_string()
            .contains("appearance.2da")
    );
    assert!(files_under(&fixture.path("game")) == before);
}

#[test]
fn a_patch_has_nothing_of_the_mods_that_its_maker_had_installed() {
    let fixture = game();
    make(&fixture, "red", |tx, library| {
        add_one_of_each(tx, library, "red")
    });
    patch::install(
        &fixture.path("red"),
        &fixture.path("game"),
        &Progress::default(),
    )
    .unwrap();
    make(&fixture, "mine", |tx, library| {
        let row = TableChange::Fill(vec![(3, 0, "mine".to_owned())]);
        change_table(tx, library, &name("appearance.2da"), &row).unwrap();
    });
    let shipped = files_under(&fixture.path("mine"))
        .into_values()
        .flatten()
        .collect::<Vec<_>>();
    let shipped = String::from_utf8_lossy(&shipped);
    assert!(
        shipped.contains("label=mine") && !shipped.contains("red\0") && !shipped.contains("=red")
    );
}

#[test]
fn words_that_an_installer_would_trim_or_unquote_do_not_make_the_journal_go_in_whole() {
    let fixture = game();
    let patch = make(&fixture, "words", |tx, library| {
        for title in ["Find the key. ", "\"Run!\"", "Café"] {
            let mut quest = new_quest("mine", Game::K1);
            quest.set("Name", Datum::localised(title));
            change_gff(
                tx,
                library,
                &name("global.jrl"),
                &GffChange::Append("Categories".into(), quest),
            )
            .unwrap();
        }
    });
    assert_eq!(patch.notes, [""; 0]);
    assert!(
        fs::read(fixture.path("words/tslpatchdata/changes.ini"))
            .unwrap()
            .is_ascii()
    );
    // The second installation takes the place of the first.
    for _ in 0..2 {
        patch::install(
            &fixture.path("words"),
            &fixture.path("game"),
            &Progress::default(),
        )
        .unwrap();
    }
    let (_, library) = open(&fixture.path(MODULE));
    let journal = maquette_kotor::read_gff(&library, &name("global.jrl"))
        .unwrap()
        .root;
    let titles = journal
        .list("Categories")
        .iter()
        .map(|quest| library.words(quest, "Name"));
    assert_eq!(
        Vec::from_iter(titles),
        ["New quest", "Find the key.", "\"Run!\"", "Café"]
    );
}

#[test]
fn a_module_that_was_saved_and_a_copy_of_its_original_give_the_same_patch() {
    let fixture = game();
    fs::copy(fixture.path(MODULE), fixture.path("original.mod")).unwrap();
    let (mut document, library) = open(&fixture.path(MODULE));
    document.alter(|tx| add_one_of_each(tx, &library, "red"));
    maquette_kotor::save(&document, &library, &fixture.path(MODULE)).unwrap();
    // The installed journal is no guide, once another mod has changed it.
    let theirs = Struct::new(
        0,
        [(
            "Categories",
            Datum::List(vec![new_quest("theirs", Game::K1); 3]),
        )],
    );
    fixture.write(
        "game/Override/global.jrl",
        &Gff::new(b"JRL ", theirs).write(),
    );

    let (document, library) = open(&fixture.path(MODULE));
    let reopened =
        Contents::of_document(&document, &library, "talk", &Progress::default(), &mut drop);
    for edited in [reopened, Contents::read(&fixture.path(MODULE))] {
        let base = Contents::read(&fixture.path("original.mod")).unwrap();
        let patch = Patch::between(
            &base,
            edited.unwrap(),
            library.installation().map(|game| &**game),
            "red",
        )
        .unwrap();
        assert_eq!(
            patch.notes,
            ["The two files have different names, and the patch changes the module talk."]
        );
        assert!(
            patch
                .summary
                .contains(&"edits Override\\global.jrl: 1".to_owned()),
            "{:?}",
            patch.summary
        );
    }
}

#[test]
fn a_line_that_is_moved_to_the_top_is_warned_of() {
    let patch = make(&game(), "top", |tx, library| {
        let changes = [
            DialogueChange::Add(None),
            DialogueChange::Swap(
                Link {
                    from: None,
                    place: 1,
                },
                0,
            ),
        ];
        edit_gff(tx, library, &name("talk.dlg"), |root| {
            changes.iter().try_for_each(|it| it.apply(root, Game::K1))
        })
        .unwrap();
    });
    assert!(
        patch.notes[0].contains("StartingList in a new order"),
        "{:?}",
        patch.notes
    );
}
