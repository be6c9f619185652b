use maquette_draw::{Primitive, Text};

use super::{screen::VIEW, *};

/// The visible box of every piece of text.
fn text_boxes(tree: &Tree) -> Vec<(Rect, Text)> {
    let boxes = tree
        .display_list()
        .iter()
        .filter_map(|item| match &item.primitive {
            Primitive::Text { at, text, .. } => Some((
                Rect::new(*at, text.size()).intersection(item.clip),
                text.clone(),
            )),
            _ => None,
        });
    boxes.collect()
}

#[test]
fn at_any_scale_and_density_boxes_are_whole_pixels_and_text_does_not_overlap() {
    let mut app = open_screen();
    for density in [Density::Compact, Density::Touch] {
        app.tree
            .set_theme(Theme::built_in("dark", density).unwrap());
        for scale in [0.75, 1.0, 1.5, 2.0] {
            app.resize((vec2(1001.0, 703.0) * scale).as_uvec2(), scale);
            for widget in app.tree.widgets() {
                assert_eq!(widget.rect, widget.rect.rounded_out(), "{widget:?}");
            }
            let boxes = text_boxes(&app.tree);
            for (index, (rect, text)) in boxes.iter().enumerate() {
                assert!(rect.size().x > text.size().x - 0.01, "{text:?} is cut off");
                for (other_rect, other) in &boxes[..index] {
                    assert!(!rect.intersects(*other_rect), "{text:?} overlaps {other:?}");
                }
            }
        }
    }
}

#[test]
fn spare_room_is_shared_by_weight_within_limits() {
    let app = Harness::new((), |ui, _| {
        ui.group("row", Style::row().width(431.0).gap(10.0), |ui| {
            let cell = |size| Style::row().sized(size, Size::Fixed(5.0));
            ui.region("fixed", cell(Size::Fixed(50.0)), |_| {});
            ui.region("capped", cell(Size::Fill(1.0)).max_width(30.0), |_| {});
            ui.region("one", cell(Size::Fill(1.0)), |_| {});
            ui.region("two", cell(Size::Fill(2.0)), |_| {});
        });
    });
    assert_eq!(
        ["fixed", "capped", "one", "two"].map(|label| app.rect(label).size().x),
        [50.0, 30.0, 107.0, 214.0]
    );
    assert_eq!(app.rect("two").max.x, 431.0);
}

#[test]
fn a_crowded_row_shortens_its_longest_text_and_offers_it_in_a_tooltip() {
    const LONG: &str = "A name that is far too long for the room that it has";
    let mut app = Harness::new((), |ui, _| {
        ui.group("row", Style::row().width(200.0), |ui| {
            ui.label(LONG);
            ui.button("Short");
        });
    });
    assert_eq!(app.rect("Short").max.x, 200.0);
    assert!(app.rect("Short").size().x > 50.0);
    assert!(text_boxes(&app.tree)[0].0.max.x <= app.rect(LONG).max.x);
    app.hover(LONG);
    app.wait(600);
    assert_eq!(app.with_role(Role::Tooltip)[0].label, LONG);
}

#[test]
fn wrapping_pushes_what_follows_down() {
    let app = Harness::new((), |ui, _| {
        ui.group("column", Style::column().width(100.0), |ui| {
            Label::new("one two three four five\nsix").wrap().show(ui);
            ui.group("cards", Style::wrap().fill_width().gap(10.0), |ui| {
                for label in ["a", "b", "c"] {
                    ui.region(label, Style::row().square(45.0), |_| {});
                }
            });
            ui.label("after");
        });
    });
    assert_eq!(
        ["a", "b", "c", "after"].map(|label| app.rect(label).min),
        [(0.0, 54.0), (55.0, 54.0), (0.0, 109.0), (0.0, 154.0)].map(Vec2::from)
    );
}

#[test]
fn a_splitter_drags_within_limits_and_a_double_click_resets_it() {
    let mut app = open_screen();
    let width = |app: &Harness<_>| app.rect("Left panel").size().x;
    app.press_on("Hierarchy width");
    assert_eq!(app.tree.take_effects().cursor, Cursor::ResizeHorizontal);
    app.move_by(40.0, 0.0);
    assert_eq!(width(&app), 300.0);
    app.move_by(-900.0, 0.0);
    assert_eq!(width(&app), 120.0);
    app.release();
    app.click("Hierarchy width");
    app.click_here(Button::Left);
    assert_eq!(width(&app), 260.0);
}

#[test]
fn many_tabs_shrink_to_fit_and_close_by_button_or_middle_click() {
    let mut app = open_screen();
    app.click("Close hammer.prop");
    app.hover("outpost.level");
    app.click_here(Button::Middle);
    assert_eq!(app.state.tabs, ["mannequin.character"]);

    app.change(|screen| screen.tabs = vec!["a document with a long name.level"; 12]);
    let tabs = app.with_role(Role::Tab);
    assert!(tabs[..12].iter().all(|tab| tab.rect.size().x > 60.0));
}

#[test]
fn a_section_folds() {
    let mut app = open_screen();
    app.click("Hammer");
    assert!(!app.shows("Name"));
    app.click("Hammer");
    assert!(app.shows("Name"));
}

#[test]
fn tabbing_scrolls_the_focus_into_view() {
    let mut app = open_screen();
    assert!(!app.shows("Extra 29"));
    app.click("Name");
    for _ in 0..35 {
        app.key(Key::Tab);
    }
    assert_eq!(app.focused(), "Extra 29");
    assert_eq!(app.rect("Extra 29").size().y, 26.0);
    app.chord(SHIFT, Key::Tab);
    assert_eq!(app.focused(), "Extra 28");
}

#[test]
fn regions_take_the_focus_in_turn_and_space_presses_a_button() {
    let mut app = open_screen();
    for expected in [
        "Hammer",
        "Arrange",
        "Hierarchy",
        "Viewport",
        "Hammer",
        "Arrange",
    ] {
        app.tree.focus_next_region();
        app.settle();
        assert_eq!(app.focused(), expected);
    }
    app.key(Key::Tab);
    app.key(Key::Space);
    assert_eq!(app.state.log, ["Rotate"]);
}

#[test]
fn a_canvas_gets_the_pointer_from_press_to_release_and_every_key() {
    let mut app = open_screen();
    let canvas = Routed::Canvas(VIEW);
    assert_eq!(app.move_to(app.rect("Shading").centre()), Routed::Used);
    app.press_on("Viewport");
    assert_eq!(app.move_to(app.rect("Rotate").centre()), canvas);
    assert_eq!(app.release(), canvas);
    assert_eq!(app.tree.hovered_canvas(), None);
    assert!(app.state.log.is_empty());

    app.click("Rotate");
    for key in [Key::Tab, Key::Space, Key::Escape] {
        assert_eq!(app.key(key), canvas);
    }
}

#[test]
fn a_press_that_leaves_a_button_is_no_click() {
    let mut app = open_screen();
    app.press_on("Rotate");
    app.hover("Ask");
    app.release();
    assert!(app.state.log.is_empty() && app.state.dialogs == 0);
}
