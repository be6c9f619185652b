//! A whole quest, made through the window.

use std::fs;

use maquette_kotor::formats::Gff;
use maquette_nwscript::{Engine, Source, disassemble};
use maquette_ui::Event;

use crate::{
    fixture::{Fixture, ROUTINES},
    gff,
    harness::Harness,
    resource, with_game,
};

impl Harness {
    /// Makes a resource through the palette.
    pub fn make(&mut self, kind: &str, name: &str) {
        self.keys("Ctrl+K");
        self.type_text(&format!("New {kind}"));
        self.keys("Enter");
        self.fill("Resref", name);
    }

    /// Picks a value for a field from its list.
    fn choose(&mut self, field: &str, search: &str) {
        self.click(&format!("Choose {field}"));
        self.fill("Search", search);
    }

    /// Fills in the dialog for a new script, and replaces some text of the template.
    fn start_script(&mut self, name: &str, template: &str, [from, to]: [&str; 2]) {
        self.type_text(name);
        self.click_all(&["Template", template, "Create"]);
        self.keys("Ctrl+H");
        self.type_text(from);
        self.fill("Replacement", to);
        self.click("Replace All");
        assert!(self.shows("It compiles."));
    }
}

#[test]
fn a_quest_is_made_built_and_released_as_a_patch() {
    let fixture = Fixture::new();
    let mut app = with_game(&fixture);
    assert!(app.shows("Tiny.rim"));
    app.click_all(&["New Module", "Got It"]);

    app.command("kotor.journal");
    app.click("Add Quest");
    app.fill("Title", "The Locked Door");
    app.fill("Tag", "door_quest");
    app.click_all(&["Add Stage", "Add Stage"]);
    app.fill("Text 1", "The key is in the footlocker.");
    app.fill("Text 2", "You are through.");
    app.click("Ends the quest 2");

    app.make("Item", "cell_key");
    app.fill("Shown as", "Cell Key");

    app.make("Placeable", "footlocker");
    app.click_all(&["Can be used", "Add Item"]);
    app.choose("Item 1", "cell key");
    app.click("Holds items");

    app.make("Door", "cell_door");
    app.choose("In module", "tiny");
    app.click_all(&["Leads to", "Door"]);
    app.choose("With tag", "gate");
    app.click_all(&["Is locked", "Needs its key"]);
    app.choose("Key's tag", "cell_key");

    app.make("Trigger", "past_door");
    app.click("Edit Entered");
    app.start_script(
        "on_through",
        "Move the journal on, once",
        ["quest_tag", "door_quest"],
    );

    app.make("Creature", "warden");
    app.fill("Position X", "1.5");
    app.click("Choose Looks like");
    assert!(app.shows("Preview"));
    app.click_all(&["1  Beast", "Edit Conversation"]);
    app.fill("Resref", "warden");
    for (button, text) in [
        ("Add Entry", "Halt."),
        ("Add Reply", "Where is the key?"),
        ("Add Entry", "In the footlocker."),
    ] {
        app.click(button);
        app.type_text(text);
        app.keys("Enter");
    }
    app.choose("Quest", "locked door");
    app.fill("Stage", "10");
    app.click_all(&["Add Reply", "(End)"]);
    app.keys("Delete");
    app.click_all(&["Halt.", "Add Reply"]);
    app.type_text("I have it.");
    app.click("Edit Only if");
    app.start_script(
        "has_key",
        "If the player has an item",
        ["item_tag", "cell_key"],
    );

    app.click_all(&["warden.dlg", "Play"]);
    assert!(!app.shows("2. I have it."));
    app.click("has_key is true");
    assert!(app.shows("2. I have it."));
    app.click("1. Where is the key?");
    assert!(app.shows("The conversation ends.") && app.shows("door_quest 10"));

    app.click("Scene View");
    app.command("select.none");
    app.click("Module Fields");
    app.fill("Shown as", "The Cells");

    // Everything is in the level's file.
    app.keys("Ctrl+S");
    app.fill("File name", fixture.path("cells.level").to_str().unwrap());
    app.keys("Ctrl+W");
    app.open(&fixture.path("cells.level")).unwrap();
    app.rest();
    let problems = app.editor.tab().unwrap().analysis().problems();
    assert_eq!(
        Vec::from_iter(problems.map(|problem| &problem.message)),
        [""; 0]
    );

    let built = format!("{:?}", fixture.path("cells.mod"));
    app.run("kotor.build_to", &built).unwrap();
    assert!(app.shows("with 1 warning") && app.shows("reaches it only through Export Patch"));
    assert!(resource(&fixture, "cells.mod", "has_key.ncs").starts_with(b"NCS"));

    app.command("kotor.export_patch");
    app.fill("File name", fixture.path("release").to_str().unwrap());
    app.command("kotor.install_patch");
    app.fill(
        "File name",
        fixture
            .path("release/tslpatchdata/changes.ini")
            .to_str()
            .unwrap(),
    );
    assert_eq!(app.editor.failure(), None);

    let module = "game/Modules/cells.mod";
    let value = |name: &str, path: &str| {
        let datum = gff(&fixture, module, name).root.at(path).unwrap().clone();
        datum
            .text()
            .map_or_else(|| datum.number().unwrap().to_string(), str::to_owned)
    };
    for (name, path, expected) in [
        ("module.ifo", "Mod_Name", "The Cells"),
        ("module.ifo", "Mod_Entry_Area", "cells"),
        ("cells.git", "Creature List/0/TemplateResRef", "warden"),
        ("cells.git", "TriggerList/0/TemplateResRef", "past_door"),
        ("cells.git", "Door List/0/LinkedToModule", "tiny"),
        ("cells.git", "Door List/0/LinkedTo", "Gate"),
        ("footlocker.utp", "ItemList/0/InventoryRes", "cell_key"),
        ("footlocker.utp", "HasInventory", "1"),
        ("cell_door.utd", "KeyName", "cell_key"),
        ("cell_door.utd", "Locked", "1"),
        ("past_door.utt", "ScriptOnEnter", "on_through"),
        ("warden.utc", "Conversation", "warden"),
        ("warden.dlg", "EntryList/1/Quest", "door_quest"),
        ("warden.dlg", "EntryList/0/RepliesList/1/Active", "has_key"),
        ("warden.dlg", "ReplyList/1/Text", "I have it."),
    ] {
        assert_eq!(value(name, path), expected, "{path} of {name}");
    }
    let engine = Engine::new(Source::new("nwscript.nss", ROUTINES)).unwrap();
    let listing =
        disassemble(&resource(&fixture, module, "on_through.ncs"), Some(&engine)).unwrap();
    assert!(
        listing.contains("\"door_quest\"") && listing.contains("AddJournalQuestEntry"),
        "{listing}"
    );
    let journal = Gff::read(&fs::read(fixture.path("game/Override/global.jrl")).unwrap()).unwrap();
    assert_eq!(
        journal
            .root
            .struct_at("Categories/0/EntryList/1")
            .unwrap()
            .number("End"),
        Some(1.0)
    );

    app.command("kotor.uninstall_patch");
    app.click("Uninstall");
    app.send(Event::Woken);
    assert!(!fixture.path(module).exists());
}
