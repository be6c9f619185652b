//! Levels made of rooms: laying them out, their visibility, and their checks.

mod files;

use glam::{Affine3A, Vec2, Vec3, vec3};
use maquette_scene::{Kind, NodeId};
use maquette_ui::{Button, Event, Scroll};
use maquette_workbench::checks::review::check_document;

use crate::harness::{Harness, assert_near, formats};

/// An empty level in Layout mode, seen from high above.
fn level() -> Harness {
    let mut app = Harness::new();
    app.command("file.new_level");
    app.click("Layout");
    app.command("view.top");
    while app.editor.viewpoint().unwrap().pixel_size(Vec3::ZERO) < 0.08 {
        app.command("view.zoom_out");
    }
    app
}

impl Harness {
    fn place_room(&mut self, piece: &str, x: f32, y: f32) {
        self.click(&format!("Place {piece}"));
        self.click_at(Button::Left, vec3(x, y, 0.0));
        self.keys("Esc");
    }

    fn room_ids(&self) -> Vec<NodeId> {
        self.editor.document().unwrap().rooms()
    }

    fn problem_codes(&self) -> Vec<&'static str> {
        let problems = check_document(&formats(), self.editor.document().unwrap(), None);
        let mut codes = Vec::from_iter(problems.iter().map(|problem| problem.code));
        codes.sort();
        codes
    }

    fn door_count(&self) -> usize {
        let door = Kind::Entity("room_door".into());
        self.graph()
            .iter()
            .filter(|(_, placed)| placed.node.kind == door)
            .count()
    }

    fn seen_from(&self, room: &str) -> Vec<String> {
        let (document, room) = (
            self.editor.document().unwrap(),
            self.node(room).node.room.as_ref().unwrap(),
        );
        let mut names = Vec::from_iter(
            room.sees
                .iter()
                .map(|&id| document.node(id).unwrap().name.clone()),
        );
        names.sort();
        names
    }

    fn hooks_of(&self, room: &str) -> Vec<Affine3A> {
        let graph = self.graph();
        let parts = graph
            .subtree(graph.find(&self.node(room).address).unwrap())
            .map(|slot| &graph[slot]);
        parts
            .filter(|placed| placed.node.is_hook())
            .map(|placed| placed.world_from_node)
            .collect()
    }

    fn are_joined(&self, a: &str, b: &str) -> bool {
        let meet = |a: &Affine3A, b: &Affine3A| {
            a.translation.distance(b.translation) < 1e-3 && (a.x_axis + b.x_axis).length() < 1e-3
        };
        self.hooks_of(a)
            .iter()
            .any(|ours| self.hooks_of(b).iter().any(|theirs| meet(ours, theirs)))
    }
}

/// A hall with a corridor to its east, and an alcove at the end of that.
fn wing() -> Harness {
    let mut app = level();
    app.place_room("Hall", 0.0, 0.0);
    app.place_room("Corridor", 8.0, 0.7);
    app.place_room("Alcove", 15.0, 0.3);
    app
}

#[test]
fn a_level_is_made_from_nothing_saved_reopened_and_undone() {
    let empty = level().document_text();
    let mut app = wing();
    app.place_room("Store Room", -9.0, 0.0);
    app.place_room("Reactor", 0.0, 10.0);
    let card = app.hover("Place Alcove").unwrap();
    let south = app.pixel(vec3(0.0, -7.0, 0.0));
    app.drag(Button::Left, card, south);
    assert_eq!((app.room_ids().len(), app.door_count()), (6, 5));
    assert!(app.tree().contains("Door 5"), "each has a name of its own");
    assert_eq!(app.problem_codes(), ["no_entry_point"]);
    app.click("Place Entry Point");
    app.click_at(Button::Left, vec3(1.0, 2.0, 0.0));
    assert!(app.problem_codes().is_empty());
    assert!(!app.shows("Solve"), "doors do not make it a puzzle");

    app.keys("Tab Shift+A");
    for (title, at) in [
        ("Creature", vec3(-2.0, -2.0, 0.0)),
        ("Placeable", vec3(9.0, 0.0, 0.0)),
    ] {
        app.fill("Search assets", &format!("objects {title}"));
        let (card, floor) = (
            app.hover(&format!("Picture of {title}")).unwrap(),
            app.pixel(at),
        );
        app.drag(Button::Left, card, floor);
        assert_eq!(app.selected(), [title]);
    }
    app.click_all(&["Add", "Object", "Draw a Trigger"]);
    for [x, y] in [[-3.0, 1.0], [-1.0, 1.0], [-1.0, 3.0], [-3.0, 1.0]] {
        app.click_at(Button::Left, vec3(x, y, 0.0));
    }
    assert_eq!(app.selected(), ["Trigger"]);
    app.click_all(&["Visibility", "Reactor sees Store Room"]);
    assert_eq!(app.seen_from("Store Room"), ["Hall", "Reactor"]);
    assert!(app.problem_codes().is_empty());

    let path = app.path("wing.level");
    app.keys("Ctrl+S Ctrl+A");
    app.type_text("wing.level");
    app.keys("Enter");
    let mut reopened = Harness::new();
    reopened.open(&path).unwrap();
    assert_eq!(reopened.document_text(), app.document_text());
    // Saving an untitled level names it, which is a step too.
    (0..12).for_each(|_| app.keys("Ctrl+Z"));
    assert_eq!(app.document_text(), empty);
}

#[test]
fn picking_up_the_first_room_makes_space_for_it() {
    let mut app = Harness::new();
    app.command("file.new_level");
    app.click_all(&["Layout", "Place Hall"]);
    assert!(app.editor.viewpoint().unwrap().camera().distance >= 40.0);
}

#[test]
fn hooks_coincide_under_every_turn_and_flip() {
    let mut app = level();
    app.place_room("Store Room", 0.0, 0.0);
    for (step, change) in ["Z", "Z", "Z", "X", "Z", "Z", "Z", "Y", "odd"]
        .into_iter()
        .enumerate()
    {
        app.select(&["Store Room"]);
        match change {
            "odd" => app
                .run("edit.set_field", r#"("rotation.z", Number(37.0))"#)
                .unwrap(),
            key => app.keys(key),
        }
        let hook = app.hooks_of("Store Room")[0];
        app.click("Place Quarters");
        for keys in 0..4 {
            let pixel = app.pixel(hook.transform_point3(Vec3::X * 2.0));
            app.move_to(pixel);
            app.send(Event::Scrolled(Scroll::Notches(Vec2::Y)));
            if keys == 2 {
                app.keys("X");
            }
            app.click_at(Button::Left, hook.transform_point3(Vec3::X * 2.0));
            assert!(app.are_joined("Store Room", "Quarters"), "{step} {keys}");
            assert_eq!(app.problem_codes(), ["no_entry_point", "open_hook"]);
            app.keys("Ctrl+Z");
        }
        app.keys("Esc");
    }
}

#[test]
fn a_dragged_room_takes_its_door_from_one_join_to_another() {
    let mut app = wing();
    app.drag_between(vec3(14.5, 1.2, 0.0), vec3(14.5, 14.2, 0.0));
    assert_near(app.position("Alcove"), [15.0, 13.0, 0.0]);
    assert_eq!(app.door_count(), 1);
    app.drag_between(vec3(14.5, 14.2, 0.0), vec3(0.7, 7.2, 0.0));
    assert!(app.are_joined("Hall", "Alcove"));
    assert_eq!(app.door_count(), 2);
    assert!(app.seen_from("Hall").contains(&"Alcove".to_owned()));
}

#[test]
fn a_turned_room_leaves_one_door_in_each_doorway_and_keeps_the_users() {
    let mut app = wing();
    app.command("mode.arrange");
    let doors = ["Door", "Door 2"];
    let room_of = |door| {
        app.editor
            .document()
            .unwrap()
            .parent_of(&app.node(door).address)
    };
    let own = doors.map(|door| room_of(door).as_ref() == Some(&app.node("Corridor").address));
    app.select(&[doors[usize::from(own[1])]]);
    app.run("edit.set_field", r#"("tag", Text("vault"))"#)
        .unwrap();
    for _ in 0..2 {
        app.select(&["Corridor"]);
        app.run("arrange.rotate", "(0, 0, 180)").unwrap();
        assert!(app.are_joined("Hall", "Corridor"));
        assert_eq!(app.door_count(), 2);
        assert!(app.document_text().contains("vault"));
    }
}

#[test]
fn place_entry_point_works_before_the_kit_has_been_read() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    app.command("rooms.entry_point");
    app.click_at(Button::Left, Vec3::X * 2.0);
    assert!(app.tree().contains("Entry Point"));
}

#[test]
fn copies_keep_their_own_links_and_deleting_leaves_none_behind() {
    let mut app = wing();
    let pixel = app.pixel(vec3(10.0, 0.0, 0.0));
    app.move_to(pixel);
    app.double_click();
    assert_eq!(app.selected().len(), 3);
    app.keys("Ctrl+D");
    assert_eq!(app.seen_from("Corridor 2"), ["Alcove 2", "Hall 2"]);
    assert!(!app.problem_codes().contains(&"overlapping_rooms"));
    app.keys("Ctrl+Z");

    app.select(&["Corridor"]);
    app.keys("Ctrl+X");
    assert_eq!((app.seen_from("Hall").len(), app.door_count()), (0, 0));
    app.keys("Ctrl+V");
    assert_eq!((app.seen_from("Corridor").len(), app.door_count()), (2, 2));
}

#[test]
fn merged_rooms_are_one_room_until_they_are_ungrouped() {
    let mut app = wing();
    app.select(&["Corridor", "Alcove"]);
    app.click("Merge into One Room");
    assert_eq!((app.room_ids().len(), app.door_count()), (2, 2));
    assert_eq!(
        [app.seen_from("Hall"), app.seen_from("Room")],
        [["Room"], ["Hall"]]
    );
    app.command("arrange.ungroup");
    assert_eq!(app.seen_from("Corridor"), ["Alcove", "Hall"]);
    assert_eq!(app.room_ids().len(), 3);
}

#[test]
fn visibility_is_set_checked_mended_and_suggested() {
    let mut app = wing();
    app.place_room("Corner", 0.0, 8.0);
    let turn = app
        .hooks_of("Corner")
        .into_iter()
        .find(|hook| hook.translation.y > 7.0)
        .unwrap();
    let beyond = turn.transform_point3(Vec3::X * 2.0);
    app.place_room("Corner", beyond.x, beyond.y);
    app.click_all(&["Visibility", "Set All"]);
    assert_eq!(app.seen_from("Alcove").len(), 4);
    app.click("Clear All");
    assert!(app.problem_codes().contains(&"missing_visibility"));
    app.click("Suggest Links");
    assert_eq!(app.seen_from("Alcove"), ["Corridor", "Hall"]);

    app.hold("Shift").unwrap();
    app.click("Hall sees Alcove");
    app.hold("").unwrap();
    assert!(app.problem_codes().contains(&"one_way_visibility"));
    app.command("view.problems");
    app.click("Add Link");
    assert!(!app.problem_codes().contains(&"one_way_visibility"));
}

#[test]
fn the_preview_draws_only_what_the_selected_room_sees() {
    let mut app = wing();
    let drawn = |app: &mut Harness| app.editor.frame().views[0].render_scene.bounds().max.x;
    app.select(&["Hall"]);
    app.click_all(&["Visibility", "Preview Selected Room"]);
    assert!((13.0..15.0).contains(&drawn(&mut app)));
    app.command("view.history");
    assert!(drawn(&mut app) > 15.0);
}

#[test]
fn a_room_saved_as_a_prefab_is_still_a_room_with_one_door_at_each_join() {
    let mut app = wing();
    app.select(&["Corridor"]);
    let path = app.path("passage.level");
    app.run("prefab.save_to", &format!("{path:?}")).unwrap();
    assert_eq!(app.seen_from("passage"), ["Alcove", "Hall"]);
    assert_eq!(app.door_count(), 2);
}

#[test]
fn an_overlap_is_an_error_with_a_fix() {
    let mut app = level();
    app.place_room("Store Room", 0.0, 0.0);
    app.place_room("Alcove", 2.0, 2.0);
    assert!(app.problem_codes().contains(&"overlapping_rooms"));
    app.click("Move It Clear");
    assert!(!app.problem_codes().contains(&"overlapping_rooms"));
}

#[test]
fn another_seed_replaces_a_plan_that_has_not_been_touched() {
    let mut app = level();
    app.run("rooms.generate_from", "(1, 6)").unwrap();
    let first = app.document_text();
    app.run("rooms.generate_from", "(2, 9)").unwrap();
    assert_eq!((app.room_ids().len(), app.problem_codes()), (9, vec![]));
    app.command("edit.undo");
    assert_eq!(app.document_text(), first);

    app.command("select.all");
    app.run("arrange.move", "(0, 2, 0)").unwrap();
    app.run("rooms.generate_from", "(3, 4)").unwrap();
    assert_eq!(app.room_ids().len(), 10);
}

#[test]
fn generated_layouts_are_connected_and_pass_every_check() {
    let mut app = level();
    for seed in 0..100 {
        let count = 4 + seed % 13;
        app.run("rooms.generate_from", &format!("({seed}, {count})"))
            .unwrap();
        assert_eq!(
            (app.room_ids().len(), app.problem_codes()),
            (count, vec![]),
            "seed {seed}"
        );
        app.command("select.all");
        let first = app.selected().remove(0);
        app.select(&[&first]);
        app.command("rooms.select_connected");
        assert_eq!(app.selected().len(), count, "seed {seed}");
        app.command("edit.undo");
    }
}

#[test]
fn what_stands_in_a_room_is_moved_flipped_copied_and_deleted_with_it() {
    let mut app = wing();
    app.command("add.creature");
    for (key, metres) in [("x", 9.0), ("y", 1.0), ("z", 0.0)] {
        app.run(
            "edit.set_field",
            &format!("(\"position.{key}\", Number({metres:?}))"),
        )
        .unwrap();
    }
    app.drag_between(vec3(11.0, -0.5, 0.0), vec3(11.0, 13.5, 0.0));
    assert_near(app.position("Creature"), [9.0, 15.0, 0.0]);
    app.keys("Y");
    assert_near(app.position("Creature"), [9.0, 13.0, 0.0]);
    assert!(app.node("Creature").world_from_node.matrix3.determinant() > 0.0);
    app.keys("Ctrl+D");
    assert_near(
        app.position("Creature 2") - app.position("Corridor 2"),
        app.position("Creature") - app.position("Corridor"),
    );
    app.select(&["Corridor 2"]);
    app.keys("Delete");
    assert!(!app.tree().contains("Creature 2") && app.tree().contains("Creature"));
}

#[test]
fn a_room_that_is_cut_and_pasted_back_sees_what_it_saw() {
    let mut app = wing();
    app.command("visibility.set_all");
    app.select(&["Alcove"]);
    app.keys("Ctrl+X Ctrl+V");
    assert_eq!(
        [app.seen_from("Alcove"), app.seen_from("Hall")],
        [["Corridor", "Hall"], ["Alcove", "Corridor"]]
    );
}

#[test]
fn what_the_user_set_on_a_join_survives_its_parting() {
    let changes: [fn(&mut Harness); 4] = [
        |app| {
            app.run("edit.set_field", r#"("tag", Text("vault"))"#)
                .unwrap();
        },
        |app| {
            app.run("edit.set_field", r#"("name", Text("Vault"))"#)
                .unwrap()
        },
        |app| app.run("arrange.rotate", "(0, 0, 180)").unwrap(),
        |app| app.command("edit.delete"),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut app = level();
        app.place_room("Hall", 0.0, 0.0);
        app.place_room("Corridor", 8.0, 0.7);
        app.command("mode.arrange");
        app.select(&["Door"]);
        change(&mut app);
        if index == 3 {
            app.command("visibility.clear_all");
        }
        let joined = app.document_text();
        for room in ["Corridor", "Hall"] {
            app.select(&[room]);
            app.run("arrange.move", "(0, 1, 0)").unwrap();
            assert!(!app.are_joined("Hall", "Corridor"));
            app.run("arrange.move", "(0, -1, 0)").unwrap();
            assert_eq!(app.document_text(), joined, "{index} {room}");
        }
    }
}

#[test]
fn the_entry_point_and_creatures_land_on_the_walkmesh_and_not_on_a_wall() {
    let mut app = wing();
    let corridor = app.position("Corridor");
    let wall_top = corridor + vec3(-2.0, 1.87, 2.6);
    app.click("Place Entry Point");
    app.click_at(Button::Left, wall_top);
    app.command("mode.arrange");
    app.keys("Shift+A");
    app.fill("Search assets", "objects Creature");
    let card = app.hover("Picture of Creature").unwrap();
    let target = app.pixel(wall_top + Vec3::X * 4.0);
    app.drag(Button::Left, card, target);
    for name in ["Entry Point", "Creature"] {
        let at = app.position(name) - corridor;
        assert!(at.z == 0.0 && (1.0..=1.601).contains(&at.y), "{name}: {at}");
    }
}

#[test]
fn moving_a_doorways_vertices_keeps_the_rooms_joined() {
    let mut app = wing();
    let islands = |app: &Harness| {
        let level =
            maquette_nav::Level::new(app.graph(), app.editor.document().unwrap().surfaces());
        level.islands().len()
    };
    let (joined, before) = (islands(&app), app.document_text());
    let doorway = app.position("Corridor") - Vec3::X * 4.0;
    app.command("mode.walkmesh");
    app.keys("1");
    app.click_at(Button::Left, doorway + Vec3::Y);
    app.run("arrange.move", "(0.2, -0.1, 0.1)").unwrap();

    let moved_to = doorway + vec3(0.2, 0.9, 0.1);
    let meshes_there = app
        .graph()
        .iter()
        .filter(|(_, placed)| match &placed.node.kind {
            Kind::Walkmesh(mesh) => mesh.vertices().any(|at| {
                placed
                    .world_from_node
                    .transform_point3(at)
                    .distance(moved_to)
                    < 1e-3
            }),
            _ => false,
        });
    assert_eq!((meshes_there.count(), islands(&app)), (2, joined));
    let module = app.path("wing.mod");
    app.run("kotor.build_to", &format!("{module:?}")).unwrap();
    assert!(!app.shows("do not meet") && !app.shows("left out"));
    app.open(&module).unwrap();
    assert_eq!(islands(&app), joined);
    app.command("file.close");
    app.keys("Ctrl+Z");
    assert_eq!(app.document_text(), before);
}
