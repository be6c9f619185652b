use super::*;

#[test]
fn a_menu_item_is_chosen_once_and_the_focus_stays() {
    let mut app = open_screen();
    app.click("Node 1");
    app.click("File");
    app.click("Save");
    app.click("Open");
    assert_eq!(app.state.log, ["Open"]);
    assert!(!app.shows("Open"));
    assert_eq!(app.focused(), "Hierarchy");
}

#[test]
fn hovering_switches_menus_and_a_release_on_an_item_chooses_it() {
    let mut app = open_screen();
    app.press_on("File");
    app.hover("Edit");
    assert!(!app.shows("Open"));
    app.hover("Undo");
    app.release();
    assert_eq!(app.state.log, ["Undo"]);
}

#[test]
fn a_click_outside_a_menu_only_closes_it() {
    let mut app = open_screen();
    for outside in ["Ask", "File"] {
        app.click("File");
        app.click(outside);
        assert!(!app.shows("Open") && app.state.dialogs == 0);
    }
}

#[test]
fn the_keyboard_walks_menus_and_a_tall_one_scrolls_inside_the_window() {
    let mut app = open_screen();
    for key in [
        Key::Function(10),
        Key::Right,
        Key::Left,
        Key::Down,
        Key::Right,
        Key::Up,
    ] {
        assert_eq!(app.key(key), Routed::Used);
    }
    assert_eq!(app.rect("Recent 59").size().y, 26.0);
    app.key(Key::Escape);
    assert!(!app.shows("Recent 59") && app.shows("Recent"));
    for key in [Key::Enter, Key::Down, Key::Enter] {
        app.key(key);
    }
    assert_eq!(app.state.log, ["Recent 1"]);
}

#[test]
fn the_way_to_a_submenu_may_cross_other_items() {
    let mut app = open_screen();
    app.click("File");
    app.hover("Recent");
    app.move_by(40.0, 20.0);
    app.click("Recent 3");
    assert_eq!(app.state.log, ["Recent 3"]);
}

#[test]
fn a_context_menu_opens_at_the_pointer_and_inside_the_window() {
    let mut app = open_screen();
    app.hover("Node 3");
    app.click_here(Button::Right);
    assert!(app.rect("Menu").min.distance(app.rect("Node 3").centre()) < 3.0);
    app.tree.open_context_menu("node", vec2(999.0, 699.0));
    app.settle();
    assert!(app.rect("Menu").size().cmpge(vec2(160.0, 34.0)).all());
    app.click("Duplicate");
    assert_eq!(app.state.log, ["Duplicate"]);
}

#[test]
fn a_dialog_traps_input_and_gives_the_focus_back() {
    let mut app = open_screen();
    app.click("Node 1");
    app.click("Ask");
    app.click("Rotate");
    assert_eq!(app.chord(CTRL, Key::Char('s')), Routed::Used);
    for expected in ["Ask again", "OK", "Answer"] {
        app.key(Key::Tab);
        assert_eq!(app.focused(), expected);
    }
    app.type_text("yes");
    app.key(Key::Enter);
    assert_eq!(app.state.log, ["yes", "OK"]);
    assert_eq!(app.focused(), "Hierarchy");
}

#[test]
fn escape_dismisses_only_the_top_dialog() {
    let mut app = open_screen();
    app.click("Ask");
    app.click("Ask again");
    assert!(app.shows("Question 2"));
    app.key(Key::Escape);
    assert_eq!((app.state.dialogs, app.focused().as_str()), (1, "Answer"));
    app.key(Key::Escape);
    assert_eq!((app.state.dialogs, app.focused().as_str()), (0, "Viewport"));
}

#[test]
fn a_palette_field_hands_over_its_navigation_keys() {
    let mut app = open_screen();
    app.click("Find");
    app.click("Match 9");
    app.type_text("mo");
    app.key(Key::Down);
    app.key(Key::Enter);
    assert_eq!(app.state.palette.as_deref(), Some("mo"));
    assert_eq!(app.state.log, ["Down", "Enter"]);
    app.click("File");
    assert_eq!(app.state.palette, None);
}

#[test]
fn a_tooltip_waits_and_then_gives_the_shortcut_or_the_reason() {
    let mut app = open_screen();
    app.hover("Rotate");
    assert_eq!(app.with_role(Role::Tooltip), []);
    assert_eq!(
        app.tree.take_effects().wake_at,
        Some(Duration::from_millis(500))
    );
    app.wait(500);
    assert_eq!(app.with_role(Role::Tooltip)[0].value, "E");

    app.hover("Build");
    app.wait(500);
    assert!(app.shows("there is no level"));
    app.click("Build");
    assert!(app.with_role(Role::Tooltip).is_empty() && app.state.log.is_empty());
}

#[test]
fn toasts_expire_and_errors_last_longer() {
    let mut app = open_screen();
    for (severity, message) in [
        (Severity::Info, "Saved"),
        (Severity::Error, "Disk full"),
        (Severity::Info, "Saved"),
    ] {
        app.tree.toast(severity, message);
    }
    app.settle();
    assert_eq!(app.with_role(Role::Status).len(), 1);
    app.wait(5000);
    assert!(!app.shows("Saved") && app.shows("Disk full"));
    app.click("Dismiss");
    assert!(!app.shows("Disk full"));
    assert_eq!(app.tree.take_effects().wake_at, None);
}

#[test]
fn a_dialog_in_a_low_window_shrinks_its_list_and_then_scrolls() {
    let mut app = Harness::new((), |ui, _| {
        ModalWindow::new("Files").show(ui, |ui| {
            List::new("Names", 100_000).show(ui, |ui, slot| {
                ListRow::new(slot.index(), "File").show(ui, slot, |_| {})
            });
            ui.button("First");
            ui.button("Last");
        });
    });
    assert!(app.shows("Last") && app.tree.nodes.0.len() < 100);
    app.resize(uvec2(300, 120), 1.0);
    assert!(!app.shows("Last"));
    app.chord(SHIFT, Key::Tab);
    app.chord(SHIFT, Key::Tab);
    app.key(Key::Tab);
    assert_eq!(app.focused(), "Last");
}
