//! Every workspace, mode, page and dialog fits a tablet, a laptop and a large screen, in both densities.

use std::collections::BTreeSet;

use glam::UVec2;
use maquette_shell::Config;
use maquette_ui::{Density, Event, Theme};

use crate::harness::{Harness, WINDOW};

fn faults(app: &mut Harness) -> Vec<String> {
    let mut found = Vec::new();
    // The last size is the one that the tour goes on in.
    for (width, height, scale) in [
        (800, 1280, 1.0),
        (1024, 768, 1.0),
        (1366, 768, 1.0),
        (1920, 1080, 1.5),
        (3840, 2160, 2.0),
    ] {
        app.send(Event::Resized {
            size: UVec2::new(width, height),
            scale,
        });
        found.extend(
            app.editor
                .layout_faults()
                .into_iter()
                .map(|fault| format!("at {width}×{height}, {fault}")),
        );
    }
    found
}

fn tour(density: Density) {
    let theme = Theme::built_in("dark", density).unwrap();
    let mut app = Harness::with(
        Config {
            theme,
            ..Config::default()
        },
        WINDOW,
        1.0,
    );
    let mut found = BTreeSet::new();
    let mut look = |app: &mut Harness, place: &str| {
        found.extend(
            faults(app)
                .into_iter()
                .map(|fault| format!("{place}: {fault}")),
        )
    };
    look(&mut app, "the start screen");
    for sample in ["hammer", "mannequin", "puzzle", "outpost"] {
        app.open(format!("sample:{sample}").as_ref()).unwrap();
        for mode in [
            "reshape", "attach", "layout", "terrain", "walkmesh", "lighting", "animate", "arrange",
        ] {
            if app.run(&format!("mode.{mode}"), "").is_ok() {
                look(&mut app, &format!("{sample} in {mode}"));
                _ = app.run("select.all", "");
                app.command("view.inspector");
                look(&mut app, &format!("{sample} in {mode}, selected"));
            }
        }
        app.keys("F5");
        look(&mut app, &format!("{sample} playing"));
        app.keys("Esc Esc");
    }
    for page in ["Assets", "Table", "Statistics", "Visibility", "History"] {
        app.click(page);
        look(&mut app, page);
    }
    for keys in [
        "Ctrl+O", "Ctrl+S", "Ctrl+E", "Ctrl+B", "Ctrl+K", "F1", "Shift+F1",
    ] {
        app.keys(keys);
        look(&mut app, keys);
        app.keys("Esc");
    }
    for command in ["panels.save", "script.play", "file.import", "file.close"] {
        app.command("add.cube");
        app.command(command);
        look(&mut app, command);
        app.click("Cancel");
    }
    for menu in ["File", "View"] {
        _ = app.hover("Menu").map(|_| app.click("Menu"));
        app.click(menu);
        look(&mut app, menu);
        app.keys("Esc");
    }
    for kind in ["creature", "door", "item", "script", "dialogue"] {
        app.command(&format!("kotor.new_{kind}"));
        look(&mut app, &format!("naming a {kind}"));
        app.fill("Resref", kind);
        look(&mut app, kind);
    }
    for button in ["Add Entry", "Add Reply", "Play"] {
        app.click(button);
        look(&mut app, button);
    }
    for (command, button) in [
        ("kotor.journal", "Add Quest"),
        ("kotor.talk_table", "Add Row"),
    ] {
        app.command(command);
        app.click(button);
        look(&mut app, command);
    }
    app.keys("Ctrl+,");
    for page in ["General", "Keys", "KotOR"] {
        app.click(page);
        look(&mut app, page);
    }
    assert!(found.is_empty(), "{}", Vec::from_iter(found).join("\n"));
}

#[test]
fn nothing_is_clipped_covered_nameless_or_small_in_the_compact_density() {
    tour(Density::Compact);
}

#[test]
fn nothing_is_clipped_covered_nameless_or_small_in_the_touch_density() {
    tour(Density::Touch);
}
