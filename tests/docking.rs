//! Moving panels, popping them out, and keeping layouts.

use std::fs;

use glam::{UVec2, Vec2, vec2};
use maquette_draw::Crop;
use maquette_geom::Rect;
use maquette_ui::{Button, Event, Role, SideEvent};
use tempfile::TempDir;

use crate::{harness::Harness, settings::started};

fn tab(app: &Harness, title: &str) -> Rect {
    let mut widgets = app.editor.widgets().into_iter();
    widgets
        .find(|widget| widget.role == Role::Tab && widget.label == title)
        .unwrap()
        .rect
}

pub fn carry(app: &mut Harness, title: &str, to: Vec2) {
    let from = tab(app, title).centre();
    app.drag(Button::Left, from, to);
}

fn choose(app: &mut Harness, title: &str, item: &str) {
    let at = tab(app, title).centre();
    app.move_to(at);
    app.send(Event::ButtonPressed(Button::Right));
    app.send(Event::ButtonReleased(Button::Right));
    app.click(item);
}

#[test]
fn a_tab_is_dragged_to_join_a_group_to_split_one_and_to_an_edge_of_the_viewport() {
    let mut app = Harness::sample("courtyard");
    let (left, scene) = (app.widget("Hierarchy").rect, app.widget("Scene").rect);
    carry(&mut app, "History", left.centre());
    assert!(
        left.contains(tab(&app, "History").centre()) && app.shows("Steps") && !app.shows("Ground")
    );

    carry(
        &mut app,
        "History",
        left.max - vec2(left.size().x / 2.0, 60.0),
    );
    assert!(app.shows("Steps") && app.shows("Ground"));
    assert!(tab(&app, "History").min.y > left.centre().y - 2.0);

    carry(
        &mut app,
        "Assets",
        vec2(scene.max.x - 40.0, scene.centre().y),
    );
    assert!(app.widget("Scene").rect.max.x <= tab(&app, "Assets").min.x);
    assert_eq!(app.editor.layout_faults(), [""; 0]);

    app.pull("Problems", Vec2::Y * -400.0);
    app.keys("Esc");
    app.release();
    assert_eq!(tab(&app, "Problems").min.y, tab(&app, "Table").min.y);

    app.command("panels.reset");
    assert_eq!(app.widget("Scene").rect.size().x, scene.size().x);
}

#[test]
fn a_popped_out_panel_works_in_its_own_window_and_closing_that_docks_it() {
    let mut app = Harness::sample("courtyard");
    app.select(&["Crate"]);
    carry(&mut app, "Inspector", vec2(-50.0, 300.0));
    let window = app.effects().windows[0].clone();
    assert_eq!(window.title, "Inspector - Courtyard");
    assert!(window.area.contains(app.widget("Position X").rect.centre()));
    app.fill("Position X", "7");
    assert_eq!(app.position("Crate").x, 7.0);
    app.click("Solid");
    assert!(window.area.contains(app.widget("Torus").rect.centre()));
    app.keys("Esc Ctrl+K");
    assert!(app.effects().has_dialog);
    app.keys("Esc");

    app.send(Event::Side(
        window.number,
        SideEvent::Resized(UVec2::new(500, 400)),
    ));
    let area = app.effects().windows[0].area;
    let (frame, mut crop) = (app.editor.frame(), Crop::default());
    let part = crop.of(&frame, area);
    assert_eq!(
        (part.size, part.views.len(), part.damage.area()),
        (UVec2::new(500, 400), 0, 200_000.0)
    );

    app.send(Event::Side(window.number, SideEvent::Closed));
    assert!(app.effects().windows.is_empty() && app.widget("Position X").rect.max.x < 1440.0);
}

#[test]
fn the_keyboard_moves_closes_and_brings_back_a_panel() {
    let mut app = Harness::sample("courtyard");
    while !app
        .editor
        .widgets()
        .iter()
        .any(|widget| widget.focused && widget.label == "Problems")
    {
        app.keys("F6");
    }
    app.keys("Menu Down Down Enter");
    assert!(tab(&app, "Problems").max.x < app.widget("Scene").rect.min.x);
    choose(&mut app, "Hierarchy", "Close Panel");
    assert!(!app.shows("Ground"));
    app.command("view.hierarchy");
    assert!(app.shows("Ground"));
}

#[test]
fn layouts_are_named_switched_and_kept_and_a_damaged_file_gives_the_default() {
    let folder = TempDir::new().unwrap();
    let start = || {
        let mut app = started(&folder.path().join("settings.ron"));
        app.keys("Ctrl+Shift+N");
        app
    };
    let mut app = start();
    let usual = app.widget("Scene").rect;
    for (name, item) in [("Wide", "Close Panel"), ("Tall", "Dock Above")] {
        choose(
            &mut app,
            if name == "Wide" {
                "Inspector"
            } else {
                "History"
            },
            item,
        );
        app.command("panels.save");
        app.fill("Layout name", name);
    }
    app.pull("Hierarchy width", Vec2::X * 50.0);
    app.release();
    let left = app.widget("Scene").rect;

    let mut app = start();
    assert_eq!(app.widget("Scene").rect, left);
    app.click_all(&["View", "Panel Layouts", "Wide"]);
    assert!(app.widget("Scene").rect.min == usual.min && !app.shows("Inspector"));
    app.keys("Ctrl+L");
    assert!(app.widget("Scene").rect.min.y > usual.min.y);

    let file = folder.path().join("layouts.ron");
    fs::write(
        &file,
        fs::read_to_string(&file)
            .unwrap()
            .replace("[Hierarchy]", "[Hierarchy, History]"),
    )
    .unwrap();
    let app = start();
    assert!(app.shows("History is in two places") && app.widget("Scene").rect == usual);
}
