//! What a screen reader is told and can do, the reach of the keyboard, and names in other scripts.

use std::collections::HashSet;

use accesskit::{Action, ActionData, ActionRequest, Node, NodeId, Role, TreeId};
use maquette_draw::Primitive;
use maquette_ui::Event;

use crate::harness::Harness;

fn find(app: &Harness, role: Role, label: &str) -> (NodeId, Node) {
    let mut nodes = app.editor.describe(None).nodes.into_iter();
    nodes
        .find(|(_, node)| node.role() == role && node.label() == Some(label))
        .unwrap_or_else(|| panic!("no {role:?} is called {label}"))
}

fn ask(app: &mut Harness, (role, label): (Role, &str), action: Action, data: Option<ActionData>) {
    let (target_node, node) = find(app, role, label);
    assert!(node.supports_action(action), "{label}");
    app.send(Event::Assisted(ActionRequest {
        action,
        target_tree: TreeId::ROOT,
        target_node,
        data,
    }));
}

#[test]
fn a_screen_reader_selects_a_row_sets_a_field_and_follows_a_menu() {
    let mut app = Harness::sample("courtyard");
    ask(&mut app, (Role::TreeItem, "Crate"), Action::Click, None);
    assert_eq!(
        app.editor.describe(None).focus,
        find(&app, Role::TreeItem, "Crate").0
    );
    ask(
        &mut app,
        (Role::SpinButton, "Position X"),
        Action::SetValue,
        Some(ActionData::Value("2.5".into())),
    );
    assert_eq!(app.position("Crate").x, 2.5);
    assert_eq!(
        find(&app, Role::SpinButton, "Position X").1.value(),
        Some("2.5")
    );

    app.keys("F10");
    let tree = app.editor.describe(None);
    assert_eq!(tree.focus, find(&app, Role::MenuItem, "New Prop").0);
    let children = Vec::from_iter(tree.nodes.iter().flat_map(|(_, node)| node.children()));
    assert_eq!(children.len() + 1, tree.nodes.len());
    assert_eq!(HashSet::<_>::from_iter(&children).len(), children.len());
}

#[test]
fn a_screen_reader_follows_the_caret_and_selects_text() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let selection = |app: &Harness| {
        let (_, field) = find(app, Role::TextInput, "Name");
        field.text_selection().copied()
    };
    assert_eq!(selection(&app), None);
    app.click("Name");
    app.keys("Ctrl+A");
    app.type_text("Éléphant");
    app.keys("Left Shift+Left");
    let mut ends = selection(&app).unwrap();
    assert_eq!(
        [ends.anchor.character_index, ends.focus.character_index],
        [7, 6]
    );

    (ends.anchor.character_index, ends.focus.character_index) = (0, 3);
    ask(
        &mut app,
        (Role::TextInput, "Name"),
        Action::SetTextSelection,
        Some(ActionData::SetTextSelection(ends)),
    );
    app.type_text("Oli");
    app.keys("Enter");
    assert_eq!(app.tree(), "Oliphant");
}

#[test]
fn tab_reaches_every_control_of_the_panels() {
    let mut app = Harness::sample("courtyard");
    app.select(&["Crate"]);
    app.keys("F6");
    let mut reached = HashSet::new();
    for shift in [""; 150].into_iter().chain(["Shift+"; 150]) {
        let is_on_canvas = app
            .editor
            .widgets()
            .iter()
            .any(|widget| widget.focused && widget.role == Role::Canvas);
        reached.extend(
            app.editor
                .widgets()
                .into_iter()
                .filter(|widget| widget.focused)
                .map(|widget| widget.label),
        );
        // In the viewport Tab changes the mode, so that is left by F6.
        app.keys(&format!(
            "{shift}{}",
            if is_on_canvas { "F6" } else { "Tab" }
        ));
    }
    let roles = [
        Role::Button,
        Role::CheckBox,
        Role::ComboBox,
        Role::SpinButton,
        Role::TextInput,
        Role::Tab,
        Role::Splitter,
    ];
    let has_own_keys = |label: &str| {
        ["Hide ", "Close ", "Expand "]
            .iter()
            .any(|verb| label.starts_with(verb))
    };
    let controls = app
        .editor
        .widgets()
        .into_iter()
        .filter(|widget| roles.contains(&widget.role) && widget.enabled);
    let missed = Vec::from_iter(
        controls
            .map(|widget| widget.label)
            .filter(|label| !reached.contains(label) && !has_own_keys(label)),
    );
    assert_eq!(missed, [""; 0]);
}

#[test]
fn a_name_that_the_built_in_font_lacks_is_drawn_with_one_of_the_systems() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let name = "תיבה صندوق";
    app.run("edit.set_field", &format!("(\"name\", Text({name:?}))"))
        .unwrap();
    let frame = app.editor.frame();
    let texts = frame.list.iter().filter_map(|item| match &item.primitive {
        Primitive::Text { text, .. } => Some(text.buffer()),
        _ => None,
    });
    let runs = texts
        .flat_map(|text| text.layout_runs())
        .filter(|run| run.text == name);
    let glyphs = Vec::from_iter(runs.flat_map(|run| run.glyphs).map(|glyph| glyph.glyph_id));
    assert!(
        !glyphs.is_empty() && !glyphs.contains(&0),
        "is DejaVu installed? {glyphs:?}"
    );
}

#[test]
fn the_arrows_reach_cards_that_are_out_of_view() {
    let mut app = Harness::scene("level", &[]);
    for number in 10..70 {
        std::fs::write(
            app.path(&format!("m{number}.obj")),
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        )
        .unwrap();
    }
    app.click_all(&["Assets", "Models", "m10.obj"]);
    assert!(!app.shows("m69.obj"));
    app.keys("Right Down Up");
    assert!(app.widget("m11.obj").focused);
    app.keys("End Left");
    assert!(app.widget("m68.obj").focused);
    app.keys("Enter");
    assert_eq!(app.tree(), "m68");
}
