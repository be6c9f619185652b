//! The hierarchy, the inspector, the history and the palette.

use glam::{Vec2, vec2};
use maquette_geom::Color;
use maquette_scene::{Drawable, Kind};
use maquette_ui::{Button, Event, Role};

use crate::harness::{Harness, assert_near};

fn three_solids() -> Harness {
    Harness::scene(
        "level",
        &[
            ("cube", [1.0, 2.0, 0.0]),
            ("sphere", [3.0, 5.0, 0.0]),
            ("cone", [-2.0, 0.0, 0.0]),
        ],
    )
}

fn rows(app: &Harness) -> Vec<String> {
    let widgets = app.editor.widgets().into_iter();
    widgets
        .filter(|widget| widget.role == Role::TreeItem)
        .map(|widget| widget.label)
        .collect()
}

#[test]
fn the_start_screen_opens_a_sample_or_a_new_document() {
    let mut app = Harness::new();
    app.click("Rocket");
    assert!(app.tree().contains("Porthole"));

    app.click_all(&["Start Screen", "New Level"]);
    assert!(app.shows("Nothing here yet"));
    app.keys("Ctrl+Tab");
    assert!(app.tree().contains("Porthole"));
}

#[test]
fn the_hierarchy_selects_ranges_and_single_rows() {
    let mut app = three_solids();
    app.click("Cube");
    app.hold("Shift").unwrap();
    app.click("Cone");
    assert_eq!(app.selected(), ["Cube", "Sphere", "Cone"]);

    app.hold("Ctrl").unwrap();
    app.click("Sphere");
    assert_eq!(app.selected(), ["Cube", "Cone"]);

    app.hold("").unwrap();
    app.keys("Up");
    assert_eq!(app.selected(), ["Sphere"]);
}

#[test]
fn the_filter_shows_matches_with_their_ancestors() {
    let mut app = Harness::sample("courtyard");
    app.click("Filter");
    app.type_text("BOWL");
    assert_eq!(rows(&app), ["Fountain", "Bowl"]);
    assert!(!app.editor.is_dirty());
}

#[test]
fn f2_renames_in_place_and_escape_keeps_the_old_name() {
    let mut app = three_solids();
    app.keys("F2");
    app.type_text("Größe 1");
    app.keys("Enter F2");
    app.type_text("Wrong");
    app.keys("Esc");
    assert_eq!(app.tree(), "Cube Sphere Größe 1");
}

#[test]
fn an_input_method_composes_into_a_name() {
    let mut app = three_solids();
    app.keys("F2");
    app.send(Event::ImePreedit {
        text: "e".into(),
        cursor: None,
    });
    assert!(app.effects().caret.is_some());
    app.send(Event::ImePreedit {
        text: String::new(),
        cursor: None,
    });
    app.send(Event::ImeCommit("é".into()));
    app.keys("Enter");
    assert_eq!(app.selected(), ["é"]);
    assert!(app.effects().caret.is_none());
}

#[test]
fn dragging_a_row_reparents_it_in_place_and_a_cycle_is_refused() {
    let mut app = three_solids();
    let drop_on = |app: &mut Harness, dragged, target| {
        let (from, to) = (
            app.widget(dragged).rect.centre(),
            app.widget(target).rect.centre(),
        );
        app.drag(Button::Left, from, to);
    };
    drop_on(&mut app, "Cone", "Cube");
    assert_eq!(app.tree(), "Cube(Cone) Sphere");
    assert_near(app.position("Cone"), [-2.0, 0.0, 0.0]);

    drop_on(&mut app, "Cube", "Cone");
    assert_eq!(app.tree(), "Cube(Cone) Sphere");
    assert!(app.shows("cannot go inside itself"));
}

#[test]
fn one_edit_sets_a_field_on_everything_selected_and_leaves_their_other_axes() {
    let mut app = three_solids();
    app.select(&["Cube", "Sphere"]);
    app.fill("Position X", "150 cm * 2 + 1");
    assert_near(app.position("Cube"), [4.0, 2.0, 0.0]);
    assert_near(app.position("Sphere"), [4.0, 5.0, 0.0]);

    app.keys("Ctrl+Z");
    assert_near(app.position("Cube"), [1.0, 2.0, 0.0]);
    assert_near(app.position("Sphere"), [3.0, 5.0, 0.0]);
}

#[test]
fn the_inspector_offers_only_what_the_selection_has_in_common() {
    let mut app = Harness::scene("prop", &[("cube", [0.0; 3]), ("star", [0.0; 3])]);
    assert!(app.shows("Fill") && !app.shows("Tint"));
    app.keys("Ctrl+A");
    assert!(app.shows("Opacity") && !app.shows("Fill") && !app.shows("Tint"));
}

#[test]
fn scrubbing_a_number_is_one_step_and_escape_cancels_it() {
    let mut app = three_solids();
    let before = app.document_text();
    app.pull("Position Z", vec2(60.0, 0.0));
    assert!(app.position("Cone").z > 0.0);
    app.keys("Esc");
    app.release();
    assert_eq!(app.document_text(), before);

    app.pull("Position Z", vec2(60.0, 0.0));
    app.release();
    assert!(app.position("Cone").z > 0.0);
    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), before);
}

#[test]
fn a_value_that_the_document_refuses_is_explained() {
    let mut app = three_solids();
    app.fill("Scale X", "0");
    assert!(app.shows("“Cone” cannot take this change: its scale"));
    assert_eq!(app.widget("Scale X").value, "1");
}

#[test]
fn a_half_typed_value_goes_to_the_object_that_it_was_typed_for() {
    let mut app = three_solids();
    app.click("Position Z");
    app.type_text("7");
    app.click("Cube");
    assert_eq!([app.position("Cone").z, app.position("Cube").z], [7.0, 0.0]);
}

#[test]
fn the_colour_picker_sets_a_fill_and_the_check_box_removes_it() {
    let mut app = Harness::scene("prop", &[("star", [0.0; 3])]);
    let fill = |app: &Harness| match &app.node("Star").drawable {
        Some(Drawable::Path { fill, .. }) => *fill,
        other => panic!("{other:?}"),
    };
    app.click("Fill colour");
    app.type_text("123456");
    app.keys("Enter");
    assert_eq!(fill(&app), Color::rgb(0x123456));

    app.click("Fill");
    assert_eq!(fill(&app).alpha(), 0);
}

#[test]
fn a_material_is_shared_by_its_meshes() {
    let mut app = Harness::sample("courtyard");
    app.select(&["Lawn 1"]);
    app.click("Material colour");
    app.fill("Hex", "f00");
    assert!(matches!(
        app.node("Lawn 2").drawable,
        Some(Drawable::Mesh {
            color: Color([255, 0, 0, 255]),
            ..
        })
    ));
    assert!(matches!(app.node("Trunk").node.kind, Kind::Mesh(mesh) if mesh.tint == Color::WHITE));
}

#[test]
fn the_history_goes_to_any_step() {
    let mut app = Harness::sample("rocket");
    let before = app.document_text();
    app.select(&["Moon"]);
    app.keys("Ctrl+D Right");
    app.click_all(&["History", "Start"]);
    assert_eq!(app.document_text(), before);
    assert!(!app.editor.is_dirty());

    app.click("Duplicate Moon");
    assert_eq!(app.selected(), ["Moon 2"]);
    assert_eq!(app.position("Moon 2"), app.position("Moon"));
}

#[test]
fn a_problem_selects_its_culprit_and_offers_a_fix() {
    let mut app = Harness::scene("prop", &[("star", [0.0; 3])]);
    app.click_all(&["Fill", "Stroke"]);
    app.keys("Esc");
    app.click("“Star” has neither fill nor stroke, so it draws nothing");
    assert_eq!(app.selected(), ["Star"]);
    app.click("Delete");
    assert!(app.shows("No problems found"));
}

#[test]
fn the_palette_runs_the_best_match_and_f1_lists_keys() {
    let mut app = three_solids();
    app.keys("Ctrl+K");
    app.type_text("add tor");
    app.keys("Enter");
    assert_eq!(app.selected(), ["Torus"]);

    app.keys("F1");
    assert!(app.shows("Ctrl+D"));
    app.keys("Delete Esc");
    assert_eq!(app.selected(), ["Torus"]);
}

#[test]
fn a_splitter_resizes_the_viewport() {
    let mut app = three_solids();
    let left = |app: &Harness| app.editor.viewpoint().unwrap().rect().min.x;
    let before = left(&app);
    app.pull("Hierarchy width", Vec2::X * 60.0);
    app.release();
    assert!((left(&app) - before - 60.0).abs() <= 1.0);
}

#[test]
fn scrubbing_a_mixed_number_keeps_the_differences() {
    let mut app = three_solids();
    app.select(&["Cube", "Sphere"]);
    app.pull("Position X", vec2(80.0, 0.0));
    app.release();
    assert!(app.position("Cube").x > 1.5);
    assert!((app.position("Sphere").x - app.position("Cube").x - 2.0).abs() < 1e-5);
}

#[test]
fn many_tabs_leave_the_menus_readable_and_can_all_be_reached() {
    let mut app = Harness::sample("hammer");
    (0..20).for_each(|_| app.keys("Ctrl+N"));
    assert_eq!(app.editor.layout_faults(), [""; 0]);
    app.click_all(&["All open documents", "Hammer"]);
    assert!(app.tree().contains("Shaft"));
}
