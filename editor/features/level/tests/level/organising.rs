//! Finding one's way round a level: the grouped hierarchy, layers, the table and the statistics.

use glam::{Quat, Vec2, Vec3, vec3};
use maquette_ui::{Button, Role};

use crate::harness::{Harness, formats};

impl Harness {
    /// The labels of the rows with a role, from the top down.
    fn rows(&self, role: Role) -> Vec<String> {
        let mut rows = self.editor.widgets();
        rows.retain(|widget| widget.role == role);
        rows.sort_by(|a, b| a.rect.min.y.total_cmp(&b.rect.min.y));
        rows.into_iter().map(|widget| widget.label).collect()
    }
}

fn yard() -> Harness {
    let mut app = Harness::scene(
        "level",
        &[
            ("cube", [-2.0, 0.0, 0.5]),
            ("sphere", [2.0, 0.0, 0.5]),
            ("placeable", [0.0, 2.0, 0.0]),
        ],
    );
    app.keys("Esc A");
    app
}

#[test]
fn by_room_an_object_is_listed_under_the_room_that_it_stands_in() {
    let mut app = Harness::scene("level", &[]);
    app.click_all(&["File", "New Level From", "One Room"]);
    app.command("add.item");
    ["Position X", "Position Y"]
        .iter()
        .for_each(|label| app.fill(label, "1"));
    app.click_all(&["Group By", "Hierarchy by Room"]);
    assert_eq!(app.rows(Role::TreeItem).first().unwrap(), "Room");
    assert!(app.rows(Role::TreeItem).contains(&"Item".to_owned()) && !app.shows("In no room"));
    app.fill("Position X", "40");
    assert!(
        app.rows(Role::TreeItem)
            .ends_with(&["In no room".into(), "Item".into()])
    );
}

#[test]
fn a_hidden_type_is_picked_only_with_pick_hidden_and_dirties_nothing() {
    let mut app = yard();
    let before = app.document_text();
    app.click_all(&["Group By", "Hierarchy by Type"]);
    assert_eq!(
        app.rows(Role::TreeItem),
        ["Mesh", "Cube", "Sphere", "Placeable", "Placeable"]
    );
    app.click("Hide every Mesh");
    app.click_at(Button::Left, vec3(2.0, 0.0, 0.5));
    assert!(app.selected().is_empty() && !app.node("Cube").visible);
    app.click("Pick Hidden");
    app.click_at(Button::Left, vec3(2.0, 0.0, 0.5));
    assert_eq!(app.selected(), ["Sphere"]);
    app.click("Show every Mesh");
    assert_eq!(
        (app.node("Cube").opacity, app.document_text()),
        (1.0, before)
    );
}

#[test]
fn a_layer_hides_and_locks_what_is_on_it_and_is_saved_and_undone() {
    let mut app = yard();
    let before = app.document_text();
    app.select(&["Cube"]);
    app.click_all(&["Group By", "Hierarchy by Layer", "New Layer"]);
    let row = |app: &Harness, label: &str| {
        let widgets = app.editor.widgets();
        widgets
            .iter()
            .find(|widget| widget.role == Role::TreeItem && widget.label == label)
            .unwrap()
            .rect
            .centre()
    };
    let (from, to) = (row(&app, "Sphere"), row(&app, "Layer 1"));
    app.drag(Button::Left, from, to);
    app.move_to(to - Vec2::X * 40.0);
    app.double_click();
    app.keys("Ctrl+A");
    app.type_text("Props");
    app.keys("Enter");
    assert_eq!(
        app.rows(Role::TreeItem),
        ["Props", "Cube", "Sphere", "On no layer", "Placeable"]
    );
    app.click_all(&["Lock Props", "Hide Props"]);

    let path = app.path("yard.level");
    formats()
        .save(app.editor.document().unwrap(), &path)
        .unwrap();
    let mut reopened = Harness::new();
    reopened.open(&path).unwrap();
    let state = |name| (reopened.node(name).visible, reopened.node(name).locked);
    assert_eq!(
        [state("Sphere"), state("Placeable")],
        [(false, true), (true, false)]
    );

    app.move_to(to);
    app.click("Delete Props");
    assert!(app.node("Cube").visible && app.node("Cube").node.layer().is_none());
    (0..6).for_each(|_| app.command("edit.undo"));
    assert_eq!(app.document_text(), before);
}

#[test]
fn the_table_sorts_searches_and_selects() {
    let mut app = yard();
    app.click("Table");
    assert_eq!(
        app.rows(Role::ListBoxOption),
        ["Cube", "Placeable", "Sphere"]
    );
    app.click_all(&["X", "X"]);
    assert_eq!(
        app.rows(Role::ListBoxOption),
        ["Sphere", "Placeable", "Cube"]
    );
    app.fill("Search objects", "mesh");
    assert_eq!(app.rows(Role::ListBoxOption), ["Sphere", "Cube"]);
    let widgets = app.editor.widgets();
    let row = widgets
        .iter()
        .find(|widget| widget.role == Role::ListBoxOption && widget.label == "Cube");
    app.move_to(row.unwrap().rect.centre());
    app.double_click();
    assert_eq!(app.selected(), ["Cube"]);
    assert!(app.shows("Thumbnail of Cube"));
}

#[test]
fn the_statistics_count_a_shared_texture_once_against_the_budget() {
    let mut app = Harness::sample("outpost");
    app.click("Statistics");
    let textures = app
        .rows(Role::ListBoxOption)
        .into_iter()
        .filter(|row| row.starts_with("wall.png"));
    assert_eq!(textures.count(), 1);
    assert!(!app.shows("Over budget"));
    app.fill("Texture budget", "0.1");
    assert!(app.shows("Over budget"));
}

#[test]
fn a_rotation_is_typed_as_a_quaternion() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    app.click("Show as a quaternion");
    app.fill("Quaternion", "(0, 0, 1, 1)");
    let turned = app.node("Cube").node.transform.rotation;
    assert!(turned.abs_diff_eq(Quat::from_axis_angle(Vec3::Z, 90_f32.to_radians()), 1e-6));
    app.fill("Quaternion", "0 0 0");
    assert!(app.shows("four numbers") && app.node("Cube").node.transform.rotation == turned);
}

#[test]
fn the_objects_in_a_prefab_are_listed_and_counted() {
    let mut app = yard();
    app.select(&["Cube"]);
    app.command("layer.add");
    app.command("select.all");
    let file = format!("{:?}", app.path("yard.level"));
    app.run("prefab.save_to", &file).unwrap();
    app.click("Table");
    assert_eq!(app.rows(Role::ListBoxOption), ["Cube", "Placeable", "yard"]);
    app.click_all(&["Group By", "Hierarchy by Type"]);
    assert!(
        app.rows(Role::TreeItem)
            .ends_with(&["Placeable".into(), "Placeable".into()])
    );
    app.click_all(&["Group By", "Hierarchy by Layer"]);
    assert_eq!(app.rows(Role::TreeItem)[..2], ["Layer 1", "Cube"]);
}
