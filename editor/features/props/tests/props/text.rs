//! Typing text on the canvas.

use glam::Vec3;
use maquette_text::{Flow, Text};
use maquette_ui::{Button, Event};

use crate::{harness::Harness, px};

/// A new prop, in which some words have been typed at the origin.
fn typing(words: &str) -> Harness {
    let mut app = Harness::scene("prop", &[]);
    app.keys("Alt+T");
    app.click_at(Button::Left, px(0.0, 0.0));
    app.type_text(words);
    app
}

fn text(app: &Harness) -> &Text {
    app.graph()
        .iter()
        .find_map(|(_, placed)| placed.node.as_text())
        .unwrap()
}

#[test]
fn letters_that_are_also_shortcuts_are_typed_and_undone_as_one_step() {
    let mut app = typing("Help 1 [pq]");
    app.keys("Enter");
    app.type_text("two");
    app.keys("Escape");
    assert_eq!(
        (&*text(&app).content, &*app.tree()),
        ("Help 1 [pq]\ntwo", "Help 1 [pq]")
    );
    app.keys("Ctrl+Z");
    assert_eq!(app.tree(), "");
}

#[test]
fn a_click_with_nothing_typed_leaves_nothing() {
    let mut app = typing("");
    app.keys("Escape");
    assert!(app.tree().is_empty() && !app.editor.is_dirty());
}

#[test]
fn the_caret_the_selection_and_the_clipboard_work_as_in_any_field() {
    let mut app = typing("one two");
    app.keys("Ctrl+Shift+Left Ctrl+X Home Ctrl+V Space End Backspace Left Left Delete");
    assert_eq!(text(&app).content, "two oe");
    app.keys("Ctrl+A");
    app.send(Event::ImePreedit {
        text: "e".into(),
        cursor: None,
    });
    assert!(app.effects().caret.is_some() && text(&app).content == "two oe");
    app.send(Event::ImePreedit {
        text: String::new(),
        cursor: None,
    });
    app.send(Event::ImeCommit("é".into()));
    assert_eq!(text(&app).content, "é");
    app.keys("Backspace Escape");
    assert!(app.tree().is_empty() && app.effects().caret.is_none());
}

#[test]
fn a_double_click_selects_a_word_to_type_over() {
    let mut app = typing("old sign");
    app.keys("Escape");
    let first_word = app.pixel(Vec3::new(0.8, 0.3, 0.0) * text(&app).size);
    app.move_to(first_word);
    app.double_click();
    app.type_text("new");
    assert_eq!(text(&app).content, "new sign");
}

#[test]
fn a_drag_makes_a_box_that_wraps() {
    let mut app = Harness::scene("prop", &[]);
    app.keys("Alt+T");
    app.drag_between(px(-60.0, 40.0), px(60.0, -40.0));
    app.type_text("words that are too long for one line of it");
    assert!(
        text(&app).layout().lines.len() > 1
            && app.bounds("words that are too long for one ").size().x <= 0.6
    );
}

#[test]
fn the_inspector_sets_the_text_again_and_convert_to_path_keeps_its_look() {
    let mut app = typing("Hi");
    app.keys("Escape");
    app.run("edit.set_field", r#"("font_size", Number(1))"#)
        .unwrap();
    let bounds = app.bounds("Hi");
    assert!((0.72..0.8).contains(&bounds.size().y), "{bounds:?}");
    app.command("reshape.convert_to_path");
    assert!(app.node("Hi").node.as_text().is_none() && app.bounds("Hi") == bounds);
}

#[test]
fn text_on_a_circle_is_centred_on_its_top() {
    let mut app = typing("Top");
    app.keys("Escape");
    app.run("edit.set_field", r#"("font_size", Number(0.1))"#)
        .unwrap();
    app.command("add.circle");
    app.select(&["Top", "Circle"]);
    app.command("text.put_on_path");
    let (words, circle) = (app.bounds("Top"), app.bounds("Circle"));
    assert!(matches!(text(&app).flow, Flow::Path { .. }));
    assert!(words.max.y > circle.max.y && (words.centre().x - circle.centre().x).abs() < 0.02);
}

#[test]
fn text_stands_upright_on_a_wall() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let cube = app.bounds("Cube");
    app.keys("Alt+T");
    app.click_at(Button::Left, cube.centre().with_y(cube.min.y));
    app.type_text("Exit");
    let place = app.node("Exit").world_from_node;
    assert!(
        Vec3::from(place.y_axis).abs_diff_eq(Vec3::Z, 1e-4),
        "{place}"
    );
    assert!(place.translation.y < cube.min.y && place.translation.y > cube.min.y - 0.02);
}

#[test]
fn a_missing_font_is_a_problem() {
    let mut app = typing("Hi");
    app.keys("Escape");
    app.run("edit.set_field", r#"("font", Text("No Such Font"))"#)
        .unwrap();
    let mut problems = app.editor.tab().unwrap().analysis().problems();
    assert!(problems.any(|it| it.code == "missing_font" && it.message.contains("No Such Font")));
}

#[test]
fn a_line_keeps_its_stroke_and_letters_past_its_end_are_a_problem() {
    let mut app = typing("Far too many words for it");
    app.keys("Escape");
    app.command("add.line");
    app.select(&["Far too many words for it", "Line"]);
    app.command("text.put_on_path");
    assert!(app.shape("Line").stroke.is_some() && app.shows("is longer than its path"));
    app.run("edit.set_field", r#"("font_size", Number(0.01))"#)
        .unwrap();
    assert!(!app.shows("is longer than its path"));
}

#[test]
fn enter_on_a_text_in_the_hierarchy_types_in_it() {
    let mut app = typing("Old");
    app.keys("Escape Escape");
    app.click("Old");
    app.keys("Enter");
    app.type_text("New");
    assert_eq!(text(&app).content, "New");
}
