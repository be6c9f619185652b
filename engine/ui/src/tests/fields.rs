use maquette_geom::Color;

use super::{screen::VIEW, *};

#[test]
fn a_text_field_commits_once_on_enter_and_gives_the_focus_back() {
    let mut app = open_screen();
    app.click("Name");
    app.type_text("s!");
    assert_eq!(app.widget("Name").value, "Old hammers!");
    assert!(app.state.log.is_empty());
    app.key(Key::Enter);
    assert_eq!(app.state.log, ["name Old hammers!"]);
    assert_eq!(app.focused(), "Viewport");
}

#[test]
fn escape_puts_the_old_text_back() {
    let mut app = open_screen();
    app.click("Name");
    app.type_text("xyz");
    app.key(Key::Escape);
    assert_eq!(app.widget("Name").value, "Old hammer");
    assert!(app.state.log.is_empty());
}

#[test]
fn a_click_on_a_button_commits_the_field_first() {
    let mut app = open_screen();
    app.click("Name");
    app.type_text("s");
    app.click("Rotate");
    assert_eq!(app.state.log, ["name Old hammers", "Rotate"]);
    assert_eq!(app.focused(), "Viewport");
}

#[test]
fn a_field_keeps_editing_keys_and_lets_other_shortcuts_pass() {
    let mut app = open_screen();
    app.click("Name");
    for key in ['z', 'c', 'v', 'a', 'x'] {
        assert_eq!(app.chord(CTRL, Key::Char(key)), Routed::Used);
    }
    assert_eq!(app.key(Key::Delete), Routed::Used);
    assert_eq!(app.key(Key::Char('g')), Routed::Used);
    assert_eq!(app.chord(CTRL, Key::Char('s')), Routed::Unused);
    assert_eq!(app.key(Key::Function(6)), Routed::Unused);

    app.tree.commit_edit();
    app.settle();
    assert_eq!(
        (app.state.name.as_str(), app.focused().as_str()),
        ("g", "Name")
    );
}

#[test]
fn words_can_be_selected_cut_pasted_and_undone() {
    let mut app = open_screen();
    app.click("Name");
    app.chord(
        Modifiers {
            shift: true,
            ..CTRL
        },
        Key::Left,
    );
    app.chord(CTRL, Key::Char('x'));
    assert_eq!(app.tree.take_effects().copy.as_deref(), Some("hammer"));
    app.chord(CTRL, Key::Char('v'));
    assert!(app.tree.take_effects().request_paste);
    app.send(Event::Pasted("war\naxe\n".to_owned()));
    assert_eq!(app.widget("Name").value, "Old war axe");

    app.chord(CTRL, Key::Char('z'));
    app.chord(CTRL, Key::Char('z'));
    assert_eq!(app.widget("Name").value, "Old hammer");
    app.chord(CTRL, Key::Char('y'));
    assert_eq!(app.widget("Name").value, "Old ");
}

#[test]
fn the_pointer_selects_by_drag_word_and_line() {
    let mut app = open_screen();
    let copied = |app: &mut Harness<_>| {
        app.chord(CTRL, Key::Char('c'));
        app.tree.take_effects().copy
    };
    let field = app.rect("Name");
    app.move_to(vec2(field.min.x + 36.0, field.centre().y));
    app.click_here(Button::Left);
    assert_eq!(copied(&mut app), None);
    app.click_here(Button::Left);
    assert_eq!(copied(&mut app).as_deref(), Some("Old"));
    app.click_here(Button::Left);
    assert_eq!(copied(&mut app).as_deref(), Some("Old hammer"));

    app.press_on("Name");
    app.move_to(vec2(field.min.x + 54.0, 0.0));
    app.release();
    assert_eq!(copied(&mut app).as_deref(), Some("hammer"));
}

#[test]
fn backspace_removes_a_whole_grapheme() {
    let mut app = open_screen();
    app.click("Name");
    app.send(Event::ImeCommit("e\u{301}".to_owned()));
    app.key(Key::Backspace);
    assert_eq!(app.widget("Name").value, "Old hammer");
}

#[test]
fn a_composition_moves_the_caret_but_not_the_value() {
    let mut app = open_screen();
    assert_eq!(app.tree.take_effects().caret, None);
    app.click("Name");
    let caret = app.tree.take_effects().caret.unwrap();
    app.send(Event::ImePreedit {
        text: "kan".to_owned(),
        cursor: Some((3, 3)),
    });
    app.key(Key::Backspace);
    assert!(app.tree.take_effects().caret.unwrap().min.x > caret.min.x);
    assert_eq!(app.widget("Name").value, "Old hammer");
    app.send(Event::ImeCommit("漢".to_owned()));
    assert_eq!(app.widget("Name").value, "Old hammer漢");
}

#[test]
fn long_text_scrolls_to_keep_the_caret_in_the_field() {
    let mut app = open_screen();
    app.click("Name");
    app.send(Event::Pasted("long ".repeat(100_000)));
    for key in [Key::End, Key::Home] {
        app.key(key);
        assert!(
            app.rect("Name")
                .contains(app.tree.take_effects().caret.unwrap().centre())
        );
    }
}

#[test]
fn the_caret_stops_blinking_and_stays_on() {
    let mut app = open_screen();
    app.click("Name");
    let with_caret = app.tree.display_list().to_vec();
    let mut wakes = 0;
    while let Some(time) = app.tree.take_effects().wake_at {
        app.wait((time - app.now).as_millis() as u64);
        wakes += 1;
        assert!(wakes <= 10);
        assert_eq!(app.tree.display_list() == with_caret, wakes % 2 == 0);
    }
    assert_eq!(wakes, 10);
}

#[test]
fn expressions_are_worked_out_or_refused_with_a_reason() {
    let units = [("m", 1.0), ("cm", 0.01), ("°", 1.0)];
    for (text, expected) in [
        ("1.5*2", Ok(3.0)),
        (" 1,5 ", Ok(1.5)),
        ("\u{2212}2 + 3*4", Ok(10.0)),
        ("(1 m - 50CM) / 2", Ok(0.25)),
        ("90°", Ok(90.0)),
        ("--.5e1", Ok(5.0)),
        ("", Err("a number is missing")),
        ("1/0", Err("cannot divide by zero")),
        ("1e39", Err("that number is too large")),
        ("1e999-1e999", Err("that number is too large")),
        ("NaN", Err("`NaN` is not a number")),
        ("1.2.3", Err("`1.2.3` is not a number")),
        ("(1", Err("a `)` is missing")),
        ("1 2", Err("`2` does not belong here")),
        ("3 ft", Err("`ft` is not a unit here: use m, cm, °")),
        (
            &"(".repeat(5000),
            Err("too many brackets or signs in a row"),
        ),
    ] {
        assert_eq!(
            evaluate(text, &units).map_err(|error| error.to_string()),
            expected.map_err(str::to_owned)
        );
    }
}

#[test]
fn a_typed_number_is_set_within_its_range() {
    let mut app = open_screen();
    for text in ["-150cm*2", "1e9"] {
        app.click("X");
        app.type_text(text);
        app.key(Key::Enter);
    }
    assert_eq!(app.state.number_edits, [Edit::Set(-3.0), Edit::Set(100.0)]);
    assert_eq!(app.widget("X").value, "100 m");
}

#[test]
fn a_number_left_untouched_is_not_rounded_to_what_is_shown() {
    let mut app = open_screen();
    app.click("X");
    assert_eq!(app.widget("X").value, "1.235");
    app.key(Key::Tab);
    assert_eq!(
        (app.focused().as_str(), app.widget("Y").value.as_str()),
        ("Y", "Mixed")
    );
    app.key(Key::Enter);
    assert_eq!(app.state.number_edits, []);
}

#[test]
fn a_bad_number_says_why_and_changes_nothing() {
    let mut app = open_screen();
    app.click("X");
    app.type_text("1/0");
    app.key(Key::Enter);
    assert!(app.shows("cannot divide by zero"));
    assert_eq!(app.focused(), "X");
    app.click("Viewport");
    assert!(app.shows("X was not changed: cannot divide by zero"));
    assert_eq!(app.state.number_edits, []);
}

#[test]
fn up_and_down_step_a_number() {
    let mut app = open_screen();
    app.click("X");
    app.type_text("0.2");
    app.key(Key::Up);
    app.chord(CTRL, Key::Down);
    app.key(Key::Enter);
    assert_eq!(app.state.number_edits, [Edit::Set(0.3), Edit::Set(-0.7)]);
}

#[test]
fn a_scrub_reports_totals_and_then_one_ending() {
    let escape = Event::KeyPressed {
        key: Key::Escape,
        physical: Key::Escape,
        text: None,
        repeat: false,
    };
    for (event, ending) in [
        (Event::ButtonReleased(Button::Left), Edit::End),
        (escape, Edit::Cancel),
        (Event::FocusChanged(false), Edit::Cancel),
    ] {
        let mut app = open_screen();
        app.press_on("X");
        app.move_by(40.0, 0.0);
        app.move_by(-80.0, 300.0);
        app.send(event);
        app.move_by(10.0, 0.0);
        app.release();
        assert_eq!(
            app.state.number_edits,
            [Edit::Update(2.2), Edit::Update(0.2), ending]
        );
        assert_eq!(app.tree.focused_canvas(), Some(VIEW));
    }
}

#[test]
fn the_picker_keeps_its_hue_through_black() {
    let mut app = open_screen();
    app.click("Fill");
    let square = app.rect("Saturation and value");
    app.press_on("Saturation and value");
    app.move_to(square.max + 50.0);
    app.release();
    assert_eq!(
        app.state.color_edits[1..],
        [Edit::Update(Color::BLACK), Edit::End]
    );

    app.press_on("Saturation and value");
    app.move_to(vec2(square.max.x, square.min.y));
    assert_eq!(app.state.color, Color::rgb(0x005DFF));
    app.key(Key::Escape);
    assert_eq!(app.state.color_edits.last(), Some(&Edit::Cancel));
    app.release();
    app.key(Key::Escape);
    assert!(!app.shows("Hue"));
    assert_eq!(app.focused(), "Viewport");
}

#[test]
fn a_click_outside_the_picker_commits_its_text_and_does_nothing_else() {
    let mut app = open_screen();
    app.click("Fill");
    app.click("Hex");
    app.chord(CTRL, Key::Char('a'));
    app.type_text("f80");
    app.click("Rotate");
    assert_eq!(app.state.color_edits, [Edit::Set(Color::rgb(0xFF8800))]);
    assert!(!app.shows("Hex") && app.state.log.is_empty());
}

#[test]
fn enter_closes_the_picker_unless_its_text_is_no_colour() {
    let mut app = open_screen();
    app.click("Fill");
    for (text, stays) in [("nonsense", true), ("f80", false)] {
        app.click("Hex");
        app.chord(CTRL, Key::Char('a'));
        app.type_text(text);
        app.key(Key::Enter);
        assert_eq!(app.shows("Hex"), stays);
    }
    assert_eq!(app.state.color_edits, [Edit::Set(Color::rgb(0xFF8800))]);
}

#[test]
fn mixed_choices_become_definite() {
    let mut app = open_screen();
    assert_eq!(
        (
            app.widget("Snap").selected,
            app.widget("Material").value.as_str()
        ),
        (None, "Mixed")
    );
    app.click("Snap");
    app.click("Material");
    app.click("Metal");
    assert_eq!(
        (app.state.snap, app.widget("Material").value.as_str()),
        (Some(true), "Metal")
    );
}
