//! Walkmesh mode, through the pointer and the keys.

#[path = "../../../../../tests/harness.rs"]
mod harness;
mod walking;

use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec3};
use maquette_nav::Level;
use maquette_render::Renderer;
use maquette_scene::{
    Document, EditError, Face, Ids, Kind, Node, NodeId, Position, Walkmesh, Workspace,
};
use maquette_ui::Button;
use maquette_workbench::registry::Registry;

use crate::harness::{Harness, assert_near};

/// An editor with only the features that these tests need.
fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_walkmesh::register(&mut registry);
        registry
    });
    &REGISTRY
}

const STONE: u32 = 4;

/// Stone squares of 2 m, each cut from its low corner to its high one, seen from above.
fn floor(columns: u32, rows: u32) -> Harness {
    let vertices =
        (0..=rows).flat_map(|y| (0..=columns).map(move |x| vec3(x as f32, y as f32, 0.0) * 2.0));
    let lows = (0..rows).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
    let faces = lows.flat_map(|low| {
        [
            [low, low + 1, low + columns + 2],
            [low, low + columns + 2, low + columns + 1],
        ]
    });
    let faces = faces.map(|corners| Face {
        corners,
        material: STONE,
        transitions: [None; 3],
    });
    let mesh = Walkmesh::new(&Vec::from_iter(vertices), &Vec::from_iter(faces)).unwrap();
    let document =
        Document::build::<EditError>(Workspace::Level, "Yard", &mut Ids::seeded(0), |tx| {
            tx.insert(
                Position::LastIn(NodeId::ROOT),
                Node::new("Ground", Kind::Walkmesh(mesh)),
            )
            .map(drop)
        });
    let mut app = Harness::new();
    app.editor.open_document(document.unwrap());
    app.command("mode.walkmesh");
    app.keys("Shift+T A - -");
    app
}

impl Harness {
    fn mesh(&self) -> &Walkmesh {
        let meshes = self
            .graph()
            .iter()
            .filter_map(|(_, placed)| match &placed.node.kind {
                Kind::Walkmesh(mesh) => Some(mesh),
                _ => None,
            });
        meshes.into_iter().next().unwrap()
    }

    fn ground(&self) -> Level {
        Level::new(self.graph(), self.editor.document().unwrap().surfaces())
    }

    fn tap(&mut self, points: &[[f32; 2]]) {
        for (index, &[x, y]) in points.iter().enumerate() {
            self.hold(if index > 0 { "Shift" } else { "" }).unwrap();
            self.click_at(Button::Left, vec3(x, y, 0.0));
        }
        self.hold("").unwrap();
    }

    fn faces_of(&self, material: u32) -> usize {
        self.mesh()
            .faces()
            .filter(|face| face.material == material)
            .count()
    }
}

#[test]
fn elements_are_selected_by_click_box_and_link_and_follow_a_change_of_kind() {
    let mut app = floor(3, 2);
    app.tap(&[[1.5, 0.5], [3.5, 0.5]]);
    assert!(app.shows("2 faces") && app.shows("4 m²"));
    app.keys("1");
    assert!(app.shows("5 vertices"));
    app.keys("2 Esc");
    app.tap(&[[2.05, 1.0]]);
    assert!(app.shows("1 edge"));
    app.keys("L");
    assert!(app.shows("23 edges"));
    app.keys("1 B");
    app.drag_between(vec3(-0.5, -0.5, 0.0), vec3(2.5, 4.5, 0.0));
    assert!(app.shows("6 vertices") && !app.editor.is_dirty());
}

#[test]
fn a_vertex_is_dragged_typed_snapped_and_undone() {
    let mut app = floor(2, 2);
    let before = app.document_text();
    app.keys("1");
    app.drag_between(vec3(2.0, 2.0, 0.0), vec3(2.5, 2.6, 0.0));
    assert!(app.mesh().vertex(4).distance(vec3(2.5, 2.6, 0.0)) < 0.02);
    app.pull("X handle", Vec2::X * 10.0);
    app.keys("Z 1 . 5 Enter");
    app.release();
    assert_eq!(app.mesh().vertex(4).z, 1.5);
    app.fill("Centre X", "1");
    assert!((app.mesh().vertex(4).x - 1.0).abs() < 1e-5);
    app.command("snap.to_vertex");
    let (from, to) = (
        app.pixel(app.mesh().vertex(4)),
        app.pixel(vec3(4.0, 4.0, 0.0)),
    );
    app.drag(Button::Left, from, to + 3.0);
    assert_near(app.mesh().vertex(4), [4.0, 4.0, 0.0]);
    app.keys("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(app.document_text(), before);
    assert!(app.shows("1 vertex"));
}

#[test]
fn each_operation_is_one_step_that_undoes() {
    let cases: [(&str, &[[f32; 2]], &str, u32); 10] = [
        ("3", &[[1.5, 0.5]], "Shift+S", 20),
        ("2", &[[2.0, 3.0]], "S", 20),
        ("2", &[[3.0, 3.0]], "U", 18),
        ("2", &[[1.0, 0.0]], "Shift+E", 20),
        ("3", &[[3.5, 2.5]], "Shift+E", 24),
        ("1", &[[6.0, 0.0]], "Shift+B", 19),
        ("1", &[[2.0, 2.0]], "X", 16),
        ("3", &[[1.5, 0.5]], "Delete", 17),
        ("3", &[[1.5, 0.5]], "Shift+N", 18),
        ("1", &[[2.0, 2.0], [4.0, 2.0]], "M Down Enter", 16),
    ];
    let mut app = floor(3, 3);
    let before = app.document_text();
    for (element, points, keys, faces) in cases {
        app.keys(&format!("Esc {element}"));
        app.tap(points);
        app.keys(keys);
        assert!(
            app.editor.is_dirty() && app.mesh().face_count() == faces,
            "{keys}: {}",
            app.mesh().face_count()
        );
        app.keys("Ctrl+Z");
        assert_eq!(app.document_text(), before, "{keys}");
    }
    app.keys("2");
    app.tap(&[[1.0, 0.0]]);
    app.keys("U");
    assert!(app.shows("Cannot flip") && !app.editor.is_dirty());
}

#[test]
fn a_gap_is_seen_by_the_path_and_the_sphere_and_is_bridged() {
    let mut app = floor(3, 1);
    app.tap(&[[3.5, 0.5], [2.5, 1.5]]);
    app.keys("Delete");
    app.rest();
    assert_eq!(app.ground().islands().len(), 2);
    assert!(app.shows("Problems 1"));
    app.keys("N");
    app.drag_between(vec3(0.5, 1.0, 0.0), vec3(5.5, 1.0, 0.0));
    assert!(!app.shows("Path 5"));
    app.keys("W 2");
    app.tap(&[[2.0, 1.0], [4.0, 1.0]]);
    app.keys("J");
    app.rest();
    assert!(app.shows("Path 5 m") && app.shows("No problems found"));
}

#[test]
fn a_drawn_face_shares_the_vertices_that_were_clicked() {
    let mut app = floor(1, 1);
    app.keys("D");
    for [x, y] in [[2.0, 0.0], [3.0, 1.0], [2.0, 2.0], [2.0, 0.0]] {
        app.click_at(Button::Left, vec3(x, y, 0.0));
    }
    assert_eq!(
        (
            app.mesh().face_count(),
            app.mesh().vertex_count(),
            app.ground().islands().len()
        ),
        (3, 5, 1)
    );
}

#[test]
fn materials_are_painted_filled_and_made_to_block() {
    let mut app = floor(3, 3);
    app.click_all(&["Grass", "Paint Materials"]);
    app.drag_between(vec3(0.2, 3.0, 0.0), vec3(5.8, 3.0, 0.0));
    assert_eq!(app.faces_of(3), 6);
    app.click_all(&["Wood", "Fill Materials"]);
    app.click_at(Button::Left, vec3(1.5, 0.5, 0.0));
    assert_eq!([3, 4, 5].map(|material| app.faces_of(material)), [6; 3]);
    app.click_all(&["Grass", "Walkable"]);
    assert_eq!(app.ground().islands().len(), 2);
    (0..3).for_each(|_| app.command("edit.undo"));
    assert!(!app.editor.is_dirty());
}

#[test]
fn a_fault_selects_its_faces_and_its_fix_mends_it() {
    let mut app = floor(2, 2);
    let before = app.mesh().triangle(app.mesh().face(0));
    app.tap(&[[1.5, 0.5]]);
    app.keys("Shift+N Esc Tab");
    app.rest();
    let problem = app
        .editor
        .widgets()
        .into_iter()
        .find(|widget| widget.label.starts_with("In the walkmesh"))
        .unwrap();
    app.click(&problem.label);
    assert!(app.shows("1 face"));
    let fix = app.ground().faults().remove(0).fix.unwrap();
    app.click(fix.title);
    assert_eq!(app.mesh().triangle(app.mesh().face(0)), before);
}

#[test]
fn a_generated_mesh_goes_round_an_obstacle_and_undoes() {
    let mut app = Harness::new();
    app.command("file.new_one_room");
    app.command("add.cube");
    for (key, value) in [
        ("position.x", 2.0),
        ("position.y", 0.0),
        ("position.z", 0.5),
    ] {
        app.run("edit.set_field", &format!("({key:?}, Number({value:?}))"))
            .unwrap();
    }
    let before = app.document_text();
    app.command("mode.walkmesh");
    app.command("walkmesh.generate");
    let ground = app.ground();
    let [from, to] = [0.5, 3.5].map(|x| ground.locate(Vec3::X * x).unwrap());
    assert!(ground.path(from, to).unwrap().length > 3.3 && from.room.is_some());
    app.command("edit.undo");
    assert_eq!(app.document_text(), before);
}

#[test]
fn finalize_links_rooms_by_id_and_an_edge_is_led_elsewhere_by_hand() {
    let mut app = Harness::sample("outpost");
    let leads = |app: &Harness| {
        let ground = app.ground();
        let faces = ground.parts().iter().flat_map(|part| part.mesh.faces());
        faces.flat_map(|face| face.transitions).flatten().count()
    };
    app.command("mode.walkmesh");
    app.keys("Shift+T A 2");
    app.command("walkmesh.finalize");
    let linked = leads(&app);
    assert!(linked >= 2 * 12 && app.ground().faults().is_empty());
    app.tap(&[[6.0, 0.2]]);
    app.click_all(&["Leads to", "Nowhere"]);
    app.rest();
    assert_eq!(leads(&app), linked - 1);
    assert_eq!(app.ground().faults()[0].code, "one_way_transition");
}

#[test]
fn a_drag_of_a_vertex_redraws_little_and_leaves_the_picture_of_a_full_redraw() {
    let (mut app, mut renderer) = (floor(40, 40), Renderer::headless().unwrap());
    app.keys("1 = = = =");
    let at = app.pixel(vec3(40.0, 40.0, 0.0));
    app.pull_from(at, Vec2::X * 8.0);
    renderer.render(&app.editor.frame()).unwrap();
    app.move_to(at + 12.0);
    let step = renderer.render(&app.editor.frame()).unwrap();
    let view = app
        .editor
        .viewpoint()
        .unwrap()
        .rect()
        .size()
        .element_product();
    assert!(
        step.scene_pixels > 0
            && (step.scene_pixels as f32) < view / 20.0
            && step.geometry_bytes < 100_000,
        "{step:?}"
    );
    app.release();
    app.rest();
    renderer.render(&app.editor.frame()).unwrap();
    let damaged = renderer.read_pixels().unwrap();
    renderer.invalidate();
    renderer.render(&app.editor.frame()).unwrap();
    assert!(damaged == renderer.read_pixels().unwrap());
}

#[test]
fn the_only_mesh_is_not_operated_on_while_it_is_locked_or_hidden() {
    for command in ["edit.lock", "edit.hide"] {
        let mut app = floor(3, 2);
        app.select(&["Ground"]);
        app.command(command);
        let refusal = app.run("walkmesh.simplify", "").unwrap_err();
        assert!(
            refusal.to_string().contains("hidden or locked"),
            "{refusal}"
        );
        assert_eq!(app.mesh().face_count(), 12);

        app.command("edit.undo");
        app.command("walkmesh.simplify");
        assert_eq!(app.mesh().face_count(), 2);
    }
}

#[test]
fn elements_of_several_meshes_are_selected_moved_and_split_together() {
    let mut app = floor(1, 1);
    app.command("mode.arrange");
    app.select(&["Ground"]);
    app.run("arrange.move_copy", "(2, 0, 0)").unwrap();
    app.command("mode.walkmesh");
    app.keys("Esc A - - 1");
    let level = |app: &Harness| Level::new(app.graph(), maquette_scene::Surfaces::standard());
    app.drag_between(vec3(1.5, -0.5, 0.0), vec3(4.5, 0.5, 0.0));
    assert!(app.shows("3 vertices"));
    app.run("arrange.move", "(0, -1, 0)").unwrap();
    // The seam was selected on both sides, and has moved once.
    assert_eq!(
        Vec::from_iter(level(&app).islands().iter().map(|island| island.area)),
        [11.0]
    );

    app.keys("Esc 3 Ctrl+A Shift+S");
    assert_eq!(
        Vec::from_iter(
            level(&app)
                .parts()
                .iter()
                .map(|part| part.mesh.face_count())
        ),
        [6, 6]
    );
    app.keys("Ctrl+Z");
    assert_eq!(
        Vec::from_iter(
            level(&app)
                .parts()
                .iter()
                .map(|part| part.mesh.face_count())
        ),
        [2, 2]
    );
}

#[test]
fn a_dragged_link_joins_two_islands_for_paths_and_for_the_walker() {
    let mut app = floor(1, 1);
    app.command("mode.arrange");
    app.select(&["Ground"]);
    app.run("arrange.move_copy", "(4, 0, 0)").unwrap();
    app.run("add.at", r#"("add.entry_point", (0.5, 1, 0))"#)
        .unwrap();
    app.command("mode.walkmesh");
    app.keys("A - Shift+J");
    app.drag_between(vec3(1.7, 1.0, 0.0), vec3(4.3, 1.0, 0.0));
    let level = Level::new(app.graph(), maquette_scene::Surfaces::standard());
    let [from, to] = [0.5, 5.5].map(|x| level.locate(vec3(x, 1.0, 0.0)).unwrap());
    assert_eq!(level.path(from, to).unwrap().links.len(), 1);
    assert!(level.faults().is_empty());

    app.command("walk.toggle");
    app.run("walk.go_to", "(5.5, 1, 0)").unwrap();
    let heights = Vec::from_iter((0..40).map(|_| {
        app.wait(std::time::Duration::from_millis(100));
        app.position("Walker").z
    }));
    assert!(heights.iter().any(|&height| height > 0.3));
    assert_near(app.position("Walker"), [5.5, 1.0, 0.0]);
}
