use super::*;

#[test]
fn only_the_visible_rows_exist_wherever_the_list_is_scrolled() {
    let mut app = open_screen();
    app.hover("Hierarchy");
    app.send(Event::Scrolled(Scroll::Notches(vec2(0.0, -10.0))));
    assert_eq!(app.with_role(Role::TreeItem)[0].label, "Node 30");

    let list = app.rect("Hierarchy");
    app.move_to(vec2(list.max.x - 6.0, list.min.y + 5.0));
    app.send(Event::ButtonPressed(Button::Left));
    app.move_by(0.0, 5000.0);
    app.release();
    assert_eq!(app.rect("Node 99999").max.y, list.max.y);
    assert!(app.tree.nodes.0.len() < 500);

    app.change(|screen| screen.reveal = Some(50_000));
    assert_eq!(app.rect("Node 50000").size().y, 24.0);
    app.change(|screen| screen.rows.truncate(3));
    assert_eq!(app.rect("Node 0").min.y, list.min.y);
}

#[test]
fn clicks_report_their_row_and_buttons_in_a_row_keep_theirs() {
    let mut app = open_screen();
    app.click("Node 2");
    app.click_here(Button::Left);
    app.send(Event::ModifiersChanged(CTRL));
    app.click("Node 3");
    app.click("Collapse Node 5");
    app.click("Hide Node 4");
    assert_eq!(
        app.state.list_events,
        [
            ListEvent::Clicked {
                row: 2,
                modifiers: Modifiers::default()
            },
            ListEvent::Activated(2),
            ListEvent::Clicked {
                row: 3,
                modifiers: CTRL
            },
            ListEvent::Collapse(5),
        ]
    );
    assert_eq!(app.state.log, ["Hide Node 4"]);
}

#[test]
fn a_tree_is_one_tab_stop_that_keeps_only_its_own_keys() {
    let mut app = open_screen();
    app.click("Node 2");
    for (key, cursor) in [
        (Key::Down, 3),
        (Key::End, 99_999),
        (Key::Down, 99_999),
        (Key::Home, 0),
        (Key::Up, 0),
    ] {
        app.key(key);
        assert_eq!(app.widget(&format!("Node {cursor}")).selected, Some(true));
    }
    app.key(Key::Left);
    assert_eq!(app.state.list_events.last(), Some(&ListEvent::Collapse(0)));
    assert_eq!(app.key(Key::Delete), Routed::Unused);
    app.key(Key::Tab);
    assert_eq!(app.focused(), "Hierarchy width");
}

#[test]
fn a_row_drops_before_into_or_after_another() {
    for (target, offset, expected) in [
        ("Node 5", -9.0, (5, DropPlace::Before)),
        ("Node 5", 0.0, (5, DropPlace::Into)),
        ("Node 5", 9.0, (5, DropPlace::After)),
        ("Node 6", -1.0, (6, DropPlace::Before)),
    ] {
        let mut app = open_screen();
        app.press_on("Node 2");
        app.hover(target);
        app.move_by(0.0, offset);
        app.release();
        assert_eq!(
            app.state.list_events,
            [ListEvent::Dropped {
                row: 2,
                target: Some(expected)
            }]
        );
    }
}

#[test]
fn a_drag_that_is_cancelled_or_ends_elsewhere_drops_nothing() {
    let mut app = open_screen();
    app.press_on("Node 2");
    app.hover("Node 5");
    app.key(Key::Escape);
    app.release();
    app.press_on("Node 2");
    app.hover("Viewport");
    app.release();
    app.press_on("Node 2");
    app.move_by(30.0, 0.0);
    app.release();
    assert_eq!(app.state.list_events, []);
}

#[test]
fn a_row_held_at_the_edge_scrolls_the_list() {
    let mut app = open_screen();
    app.press_on("Node 2");
    app.move_to(app.rect("Hierarchy").max - vec2(50.0, 2.0));
    for _ in 0..60 {
        assert!(app.tree.take_effects().wake_at.is_some());
        app.wait(16);
    }
    assert!(!app.shows("Node 2"));
    app.release();
    assert!(matches!(
        app.state.list_events[..],
        [ListEvent::Dropped {
            row: 2,
            target: Some((35.., _))
        }]
    ));
    assert_eq!(app.tree.take_effects().wake_at, None);
}

#[test]
fn renaming_starts_with_everything_selected_and_returns_to_the_tree() {
    let mut app = open_screen();
    app.click("Node 2");
    app.change(|screen| screen.renaming = Some(2));
    app.type_text("Door");
    app.key(Key::Enter);
    assert_eq!(app.state.log, ["Door"]);
    assert_eq!(app.focused(), "Hierarchy");
}
