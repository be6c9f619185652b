//! The user's classes wherever the built-in ones are offered.

use maquette_scene::PieceGrid;
use maquette_ui::Button;

use crate::{PORTAL, harness::Harness};

#[test]
fn a_class_is_in_the_add_menu_the_palette_the_browser_and_the_table() {
    let mut app = Harness::with_level();
    app.run("classes.define", PORTAL).unwrap();
    app.click_all(&["Add", "Your Classes", "Portal"]);
    app.keys("Ctrl+K");
    app.type_text("portal");
    app.keys("Enter");
    assert_eq!(app.tree(), "Portal Portal 2");

    app.click_all(&["Assets", "Objects"]);
    app.hover("Picture of Portal").unwrap();
    app.double_click();
    app.click("Table");
    assert!(app.shows("Portal 3"));
}

#[test]
fn a_class_is_painted_into_a_tile_map_and_erased_from_it() {
    let mut app = Harness::new();
    app.command("file.new_puzzle");
    app.with_file("file.save_to", "map.level");
    app.run("classes.define", r#"(id: "Coin", form: Box)"#)
        .unwrap();
    let cell = PieceGrid::USUAL.middle_of([3, 2].into());
    app.click("Coin");
    app.click_at(Button::Left, cell);
    app.click_at(Button::Left, cell);
    assert_eq!(
        (app.position("Coin"), app.tree().matches("Coin").count()),
        (cell, 1)
    );
    assert!(app.shows("No problems"));

    app.command("layout.erase");
    app.click_at(Button::Left, cell);
    assert!(!app.tree().contains("Coin"));
}

#[test]
fn kotors_fields_show_only_in_a_level_that_is_made_for_it() {
    let mut app = Harness::with_level();
    app.command("add.creature");
    assert!(app.shows("Faction") && !app.shows("Blueprint"));
    app.command("select.none");
    app.click_all(&["Made for", "KotOR"]);
    app.select(&["Creature"]);
    assert!(app.shows("Blueprint"));
}
