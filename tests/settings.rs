//! The settings, the keymap, and Repeat Last.

use std::{fs, path::Path};

use glam::{Vec2, Vec3};
use maquette_shell::Config;
use maquette_ui::{Event, Key};
use maquette_workbench::settings::Settings;
use tempfile::TempDir;

use crate::harness::{Harness, WINDOW, assert_near};

pub fn started(file: &Path) -> Harness {
    Harness::with(
        Config {
            settings: Settings::load(crate::registry(), file),
            ..Config::default()
        },
        WINDOW,
        1.0,
    )
}

#[test]
fn density_scale_keys_and_dismissed_introductions_last_to_the_next_start() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("deep/settings.ron");
    let mut app = started(&file);
    app.click_all(&["New Level", "Got It", "Edit", "Settings…", "Keys"]);
    app.fill("Search commands", "cube");
    app.click("Keys of Cube");
    app.keys("Ctrl+D");
    assert!(app.shows("Also Duplicate"));
    app.click("Keys of Cube");
    app.keys("Alt+C");
    assert!(!app.shows("Also Duplicate"));
    app.click_all(&["General", "Density", "Touch"]);
    app.fill("Interface scale", "125");

    let mut app = started(&file);
    app.keys("Ctrl+Shift+N Alt+C");
    assert!(app.tree() == "Cube" && !app.shows("Got It"));
    assert_eq!(app.widget("Modes").rect.size().y, 55.0);
    app.command("mode.walkmesh");
    assert!(app.shows("Got It"));
}

#[test]
fn damaged_settings_give_the_defaults_with_a_notice_and_are_kept() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("settings.ron");
    for (text, cause) in [
        ("(touch: maybe)", "settings.ron, line 1"),
        ("(scale: 0)", "`scale` must be"),
        (r#"(keys: {"add.cube": "Hyper+Q"})"#, "`add.cube`"),
    ] {
        fs::write(&file, text).unwrap();
        assert!(started(&file).shows(cause), "{text}");
        assert_eq!(
            fs::read_to_string(file.with_extension("damaged.ron")).unwrap(),
            text
        );
    }
}

#[test]
fn a_theme_of_the_users_own_is_read_again_when_it_changes() {
    let folder = TempDir::new().unwrap();
    let theme = folder.path().join("mine.ron");
    fs::write(
        &theme,
        "(ui: (sizes: (button_min_height: 40), colors: (acent: \"#FF0000\")))",
    )
    .unwrap();
    let mut app = started(&folder.path().join("settings.ron"));
    app.keys("Ctrl+,");
    app.click_all(&["Theme", "From a file…"]);
    app.fill("File name", theme.to_str().unwrap());
    assert!(app.shows("acent") && app.widget("Close").rect.size().y == 40.0);
    fs::write(&theme, "(ui: (sizes: (button_min_height: 50)))").unwrap();
    app.send(Event::FocusChanged(true));
    assert_eq!(app.widget("Close").rect.size().y, 50.0);
}

#[test]
fn a_drag_that_made_a_copy_is_repeated() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    app.pull("X handle", Vec2::X * 20.0);
    app.keys("D 2 Enter");
    app.release();
    app.keys("F4 F4");
    assert_near(app.position("Cube 4"), Vec3::X * 6.0);
}

#[test]
fn an_object_is_added_moved_and_saved_with_the_keyboard_alone() {
    let mut app = Harness::new();
    app.keys("Ctrl+Shift+N Ctrl+K");
    app.type_text("cube");
    app.keys("Enter Shift+Right Ctrl+S Enter");
    let saved = fs::read_to_string(app.path("Untitled level.level")).unwrap();
    assert!(
        saved.contains("position: (0.5, 0.0, 0.5)") && !app.editor.is_dirty(),
        "{saved}"
    );
}

#[test]
fn shortcuts_work_on_azerty_and_cyrillic_layouts() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let mut press = |modifiers, key, physical| {
        app.hold(modifiers).unwrap();
        app.send(Event::KeyPressed {
            key: Key::Char(key),
            physical: Key::Char(physical),
            text: None,
            repeat: false,
        });
        app.editor.document().unwrap().clone()
    };
    assert!(press("Ctrl", '&', '1').bookmark(1).is_some());
    // AZERTY's Z is where W is, and Ctrl+W would close the tab.
    assert!(press("Ctrl", 'z', 'w').bookmark(1).is_none());
    // The window gives a Cyrillic letter as the Latin one in its place.
    assert!(press("Ctrl", 'y', 'y').bookmark(1).is_some());
}
