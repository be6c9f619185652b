//! The editors for scripts, tables and blueprints.

use maquette_kotor::formats::{Tlk, TwoDa};
use maquette_ui::Event;

use crate::{
    fixture::{Fixture, ROUTINES},
    gff,
    harness::Harness,
    opened, resource,
};

const SAVED: &str = "game/Modules/tiny.mod";

fn tiny() -> (Fixture, Harness) {
    let fixture = Fixture::new();
    let app = opened(&fixture, "game/Modules/Tiny.rim", "");
    (fixture, app)
}

impl Harness {
    fn paste(&mut self, text: &str) {
        self.send(Event::Pasted(text.to_owned()));
    }

    /// The line of the script that the caret is on.
    fn line(&self) -> String {
        self.widget("Script").value
    }
}

#[test]
fn a_script_is_completed_checked_undone_by_words_and_compiled_on_saving() {
    let (fixture, mut app) = tiny();
    app.select(&["guard"]);
    app.make("Script", "mine");
    app.keys("Down Down Down End");
    app.type_text("addjo");
    app.keys("Enter");
    app.type_text("(\"main\", ");
    assert_eq!(app.line(), "    AddJournalQuestEntry(\"main\", ");
    assert!(app.shows("int stage,") && app.shows("Moves a quest on to a stage."));
    app.type_text("wrong);");
    assert!(app.shows("mine.nss, line 4, column 34"));
    app.keys("Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(app.line(), "    AddJournalQuestEntry(\"main\", ");
    app.type_text("10);");
    assert!(app.shows("It compiles."));

    let tree = app.tree();
    app.keys("Ctrl+D Ctrl+G");
    assert_eq!(app.tree(), tree, "keys do not edit the hidden scene");
    app.keys("Home F12");
    assert!(app.line().starts_with("void AddJournalQuestEntry(") && app.shows("cannot be changed"));
    app.type_text("x");
    assert!(app.line().starts_with("void AddJournalQuestEntry("));

    app.keys("Ctrl+S Enter");
    let source = "void main()\r\n{\r\n    object player = GetFirstPC();\r\n    AddJournalQuestEntry(\"main\", 10);\r\n}\r\n";
    assert_eq!(resource(&fixture, SAVED, "mine.nss"), source.as_bytes());
    assert!(resource(&fixture, SAVED, "mine.ncs").starts_with(b"NCS V1.0"));
}

#[test]
fn an_input_method_composes_in_a_script_and_only_its_result_is_stored() {
    let (_fixture, mut app) = tiny();
    app.make("Script", "mine");
    let steps = app.editor.tab().unwrap().history().position();
    app.type_text("// ");
    app.send(Event::ImePreedit {
        text: "にほ".into(),
        cursor: None,
    });
    app.keys("Backspace");
    assert!(app.line() == "// void main()" && app.effects().caret.is_some());
    app.send(Event::ImeCommit("日本".into()));
    assert_eq!(app.line(), "// 日本void main()");
    app.keys("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(
        (app.editor.tab().unwrap().history().position(), &*app.line()),
        (steps, "void main()")
    );
}

#[test]
fn a_script_with_no_source_is_shown_as_instructions() {
    let (fixture, mut app) = tiny();
    let engine =
        maquette_nwscript::Engine::new(maquette_nwscript::Source::new("nwscript.nss", ROUTINES))
            .unwrap();
    let source = maquette_nwscript::Source::new("old.nss", "void main() { GetFirstPC(); }");
    let compiled = maquette_nwscript::Compiler::new(engine.into()).compile(source, &|_: &str| None);
    fixture.write("old.ncs", &compiled.bytecode.unwrap());
    app.command("kotor.add_resource");
    app.fill("File name", fixture.path("old.ncs").to_str().unwrap());
    app.fill("Search resources", "old");
    app.click_all(&["Edit old.ncs", "Find"]);
    app.type_text("GetFirstPC");
    assert!(
        app.shows("It has no source") && app.line().contains("GetFirstPC"),
        "{}",
        app.line()
    );
}

#[test]
fn a_table_is_sorted_filtered_typed_in_and_pasted_into() {
    let (fixture, mut app) = tiny();
    app.select(&["guard"]);
    app.fill("Filter properties", "looks");
    app.click_all(&["Edit Looks like", "Sort by label"]);
    assert!(app.widget("label of 1").rect.min.y < app.widget("label of 0").rect.min.y);
    app.click("label of 0");
    app.send(Event::ImePreedit {
        text: String::new(),
        cursor: None,
    });
    app.paste("Sentry\tB\r\n\"Big\" Droid\t\r\n");
    app.click("modeltype of 1");
    app.type_text("S");
    app.keys("Enter");
    app.fill("Filter rows", "droid");
    assert!(app.shows("label of 2") && !app.shows("label of 1"));

    app.command("kotor.talk_table");
    app.click("Text of 1");
    app.keys("Delete");
    assert!(app.shows("own text cannot be changed"));
    app.click_all(&["Add Row", "Text of 1000000"]);
    app.paste("\"One\nTwo\"\tvoice\n");
    app.fill("Filter properties", "last name");
    app.click("Choose Last name from the talk table");
    app.fill("Search", "two");
    assert_eq!(app.widget("Last name").value, "One↵Two");
    app.keys("Ctrl+S Enter");

    let table = TwoDa::read(&resource(&fixture, SAVED, "appearance.2da")).unwrap();
    assert_eq!(
        [0, 1, 2].map(|row| table.label(row).unwrap()),
        ["Sentry", "Beast", "\"Big\" Droid"]
    );
    assert_eq!(
        (table.cell(1, "modeltype"), table.cell(0, "modela")),
        (Some("S"), Some("body"))
    );
    let added = Tlk::read(resource(&fixture, SAVED, "append.tlk").into())
        .unwrap()
        .entry(0)
        .unwrap();
    assert_eq!((&*added.text, &*added.sound), ("One\nTwo", "voice"));
}

#[test]
fn one_of_three_guards_is_made_unique_equipped_and_found_by_its_tag() {
    let (fixture, mut app) = tiny();
    app.select(&["guard"]);
    app.click_all(&["guard", "Make Unique"]);
    app.fill("Filter properties", "armour");
    app.fill("Armour", "plate");
    app.fill("Filter properties", "feats");
    app.click_all(&["Add Feat", "Add Feat"]);
    app.fill("Feat 2", "7");
    app.click_all(&["Move Feat 2 Up", "Remove Feat 2"]);
    app.fill("Filter properties", "identity");
    app.fill("Tag", "Captain");
    app.fill("Filter", "captain");
    assert_eq!(
        app.editor
            .widgets()
            .iter()
            .filter(|it| it.role == maquette_ui::Role::TreeItem && it.label == "guard")
            .count(),
        1
    );

    app.make("Script", "mine");
    app.keys("Down Down Down End");
    app.paste("GetObjectByTag(\"captain\"); // \"captain\"");
    app.click("Find Uses of the Tag");
    assert!(app.shows("has 2 uses") && app.shows("mine.nss, line 4"));
    app.fill("New name", "Major");
    assert_eq!(app.line(), "    GetObjectByTag(\"Major\"); // \"captain\"");
    app.fill("Filter properties", "");
    app.click("Find Uses of the Blueprint");
    app.fill("New name", "major");
    app.keys("Ctrl+S Enter");

    let git = gff(&fixture, SAVED, "tinyarea.git");
    let used = Vec::from_iter(
        git.root
            .list("Creature List")
            .iter()
            .map(|entry| entry.text("TemplateResRef")),
    );
    assert_eq!(used, ["major", "guard", "guard"]);
    let major = gff(&fixture, SAVED, "major.utc").root;
    assert_eq!(
        (major.text("Tag"), major.text("TemplateResRef")),
        ("Major", "major")
    );
    let worn = major
        .list("Equip_ItemList")
        .iter()
        .find(|item| item.id == 2)
        .unwrap();
    assert_eq!(worn.text("EquippedRes"), "plate");
    assert_eq!(
        Vec::from_iter(
            major
                .list("FeatList")
                .iter()
                .map(|feat| (feat.id, feat.float("Feat")))
        ),
        [(1, 7.0)]
    );
    assert!(
        gff(&fixture, SAVED, "guard.utc")
            .root
            .list("FeatList")
            .is_empty()
    );
}

#[test]
fn renaming_an_item_leaves_the_strings_that_mean_its_tag() {
    let (_fixture, mut app) = tiny();
    app.make("Item", "token");
    app.make("Script", "mine");
    app.keys("Down Down Down End");
    app.paste(
        r#"CreateItemOnObject("token"); GetItemPossessedBy(player, "token"); string which = "token";"#,
    );
    app.click_all(&["token.uti", "Find Uses…"]);
    assert!(app.shows("may mean something else"));
    app.fill("New name", "pass");
    app.click("mine.nss");
    assert_eq!(
        app.line(),
        r#"    CreateItemOnObject("pass"); GetItemPossessedBy(player, "token"); string which = "token";"#
    );
}

#[test]
fn a_long_script_scrolls_to_its_caret_and_with_the_wheel() {
    let (_fixture, mut app) = tiny();
    app.make("Script", "mine");
    app.paste(&String::from_iter(
        (1..=500).map(|line| format!("// {line}\n")),
    ));
    let editor = app.widget("Script").rect;
    assert!(editor.contains(app.effects().caret.unwrap().centre()));
    let line_in_the_middle = |app: &mut Harness| {
        app.click("Script");
        app.line()[3..].parse::<u32>().unwrap()
    };
    let near_the_end = line_in_the_middle(&mut app);
    app.send(Event::Scrolled(maquette_ui::Scroll::Notches(
        [0.0, 10.0].into(),
    )));
    assert!(near_the_end > 470 && line_in_the_middle(&mut app) < near_the_end - 20);
}
