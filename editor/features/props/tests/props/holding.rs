//! The holding preview. Its state is read from the frames that it gives the renderer.

mod rendered;

use std::{fs, path::Path, time::Duration};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2};
use maquette_draw::{Body, Item, SceneView};
use maquette_geom::Viewpoint;
use maquette_scene::{Graph, Kind, PIXELS_PER_METRE, Progress, from_text};
use maquette_ui::{Button, Event, Role, Scroll};

use super::{attaching, px};
use crate::harness::{Harness, assert_near};

/// The figure's shapes take the first slots of the render scene, in the order of its document.
fn figure() -> Vec<String> {
    let document = from_text(
        maquette_assets::STICKMAN,
        Path::new("stickman"),
        &Progress::default(),
    )
    .unwrap();
    let graph = Graph::new(&document);
    graph
        .iter()
        .filter(|(_, placed)| placed.drawable.is_some())
        .map(|(_, placed)| placed.node.name.clone())
        .collect()
}

struct Shown {
    items: Vec<Item>,
    viewpoint: Viewpoint,
}

impl Shown {
    fn part(&self, name: &str) -> &Item {
        &self.items[figure().iter().position(|part| part == name).unwrap()]
    }

    fn prop(&self) -> &[Item] {
        &self.items[figure().len()..]
    }

    /// The end of a forearm or a shin, in the figure's pixels.
    fn end(&self, name: &str) -> Vec2 {
        let item = self.part(name);
        let Body::Path { geometry, .. } = &item.body else {
            panic!()
        };
        let end = geometry.path.knots().last().unwrap().at;
        item.world_from_local.transform_point3(end.extend(0.0)).xy() * PIXELS_PER_METRE
    }

    fn pose(&self) -> Vec<Affine3A> {
        self.items
            .iter()
            .map(|item| item.world_from_local)
            .collect()
    }

    /// Where the hammer's grip is, from its shaft, in the figure's pixels.
    fn grip(&self) -> Vec2 {
        self.prop()[0]
            .world_from_local
            .transform_point3(px(0.0, -62.0))
            .xy()
            * PIXELS_PER_METRE
    }

    fn is_mirrored(&self) -> bool {
        self.part("Torso").world_from_local.matrix3.determinant() < 0.0
    }
}

fn shown(app: &mut Harness) -> Shown {
    let SceneView {
        render_scene,
        viewpoint,
        ..
    } = app.editor.frame().views[1];
    Shown {
        items: (0..render_scene.slot_count())
            .filter_map(|slot| render_scene.item(slot).cloned())
            .collect(),
        viewpoint,
    }
}

fn wait(app: &mut Harness, milliseconds: u64) {
    app.wait(Duration::from_millis(milliseconds));
    app.send(Event::Woken);
}

fn walking(direction: &str) -> Harness {
    let mut app = attaching();
    app.click_all(&["Preview Motion", direction]);
    app
}

fn options(app: &mut Harness, label: &str) -> Vec<String> {
    let before = app
        .editor
        .widgets()
        .into_iter()
        .map(|widget| widget.id)
        .collect::<Vec<_>>();
    app.click(label);
    let opened = app
        .editor
        .widgets()
        .into_iter()
        .filter(|widget| !before.contains(&widget.id) && widget.role != Role::Menu);
    let options = opened
        .map(|widget| widget.label)
        .filter(|label| !label.is_empty())
        .collect();
    app.keys("Esc");
    options
}

#[track_caller]
fn assert_at(actual: Vec2, expected: Vec2) {
    assert!(
        actual.abs_diff_eq(expected, 0.02),
        "{actual} is not {expected}"
    );
}

#[test]
fn each_entry_to_attach_shows_the_preview_and_nothing_else_does() {
    let mut app = attaching();
    assert!(app.shows("Holding Preview"));
    app.click_all(&["Show Stickman Preview", "Add Anchor", "Attach"]);
    assert!(!app.shows("Holding Preview"));

    app.click_all(&["Reshape", "Attach"]);
    assert!(
        app.shows("Holding Preview") && app.widget("Show Stickman Preview").selected == Some(true)
    );
}

#[test]
fn the_hands_are_left_hand_and_right_hand() {
    let mut app = attaching();
    assert_eq!(app.widget("Hand").value, "Right Hand");
    assert_eq!(options(&mut app, "Hand"), ["Left Hand", "Right Hand"]);
}

#[test]
fn the_motions_are_a_front_pose_and_two_walks_with_no_facing_or_frame() {
    let mut app = attaching();
    assert_eq!(
        options(&mut app, "Preview Motion"),
        ["Front Pose", "Walk Left", "Walk Right"]
    );
    assert!(!app.shows("Facing") && !app.shows("Upper Body"));
}

#[test]
fn the_figure_starts_standing_still_in_the_front_pose() {
    let mut app = attaching();
    wait(&mut app, 2000);
    let figure = shown(&mut app);
    for (part, at) in [
        ("Forearm line.R", (-45.0, 155.0)),
        ("Forearm line.L", (45.0, 155.0)),
        ("Shin line.R", (-24.0, 0.0)),
        ("Shin line.L", (24.0, 0.0)),
    ] {
        assert_at(figure.end(part), at.into());
    }
    assert_at(figure.end("UpperArm line.R"), vec2(-43.274, 224.979));
    assert!(!app.widget("Pause Walk").enabled && app.effects().wake_at.is_none());
}

#[test]
fn walk_right_loops_the_gait() {
    let mut app = walking("Walk Right");
    let start = shown(&mut app);
    assert!(!start.is_mirrored() && start.part("Forearm line.R").rank > start.part("Torso").rank);
    assert_at(start.end("Shin line.R"), vec2(45.0, 0.0));
    wait(&mut app, 600);
    assert_at(shown(&mut app).end("Shin line.R"), vec2(0.0, 24.0));
    wait(&mut app, 200);
    assert_eq!(shown(&mut app).pose(), start.pose());
}

#[test]
fn walk_left_is_the_same_gait_mirrored_once() {
    let (mut left, mut right) = (walking("Walk Left"), walking("Walk Right"));
    for _ in 0..5 {
        let (seen, unmirrored) = (shown(&mut left), shown(&mut right));
        assert!(seen.is_mirrored() && seen.part("Forearm line.L").rank > seen.part("Torso").rank);
        for part in [
            "Thigh line.L",
            "Shin line.R",
            "UpperArm line.R",
            "Forearm line.L",
        ] {
            assert_at(seen.end(part), unmirrored.end(part) * vec2(-1.0, 1.0));
        }
        [&mut left, &mut right]
            .into_iter()
            .for_each(|app| wait(app, 230));
    }
}

#[test]
fn pause_freezes_the_pose_and_resume_goes_on_from_it() {
    let (mut app, mut unbroken) = (walking("Walk Right"), walking("Walk Right"));
    // A click lets half a second pass.
    app.click("Pause Walk");
    wait(&mut unbroken, 500);
    wait(&mut app, 1234);
    assert_eq!(shown(&mut app).pose(), shown(&mut unbroken).pose());

    app.click("Resume Walk");
    [&mut app, &mut unbroken]
        .into_iter()
        .for_each(|app| wait(app, 130));
    assert_eq!(shown(&mut app).pose(), shown(&mut unbroken).pose());
}

#[test]
fn a_walk_paused_at_the_end_of_its_loop_resumes_and_keeps_looping() {
    let mut app = walking("Walk Right");
    wait(&mut app, 300);
    app.click_all(&["Pause Walk", "Resume Walk"]);
    assert_at(shown(&mut app).end("Shin line.R"), vec2(45.0, 0.0));
    wait(&mut app, 1400);
    assert_at(shown(&mut app).end("Shin line.R"), vec2(0.0, 24.0));
}

#[test]
fn changing_direction_starts_the_walk_again_even_from_a_pause() {
    let mut app = walking("Walk Right");
    app.click_all(&["Pause Walk", "Preview Motion", "Walk Left"]);
    assert_eq!(
        shown(&mut app).pose(),
        shown(&mut walking("Walk Left")).pose()
    );
    assert!(app.widget("Pause Walk").enabled);
}

#[test]
fn dragging_the_target_pauses_the_walk_and_the_hand_follows_in_both_directions() {
    for direction in ["Walk Left", "Walk Right"] {
        let mut app = walking(direction);
        wait(&mut app, 100);
        let from = app.hover("Hand target").unwrap();
        app.send(Event::ButtonPressed(Button::Left));
        assert!(app.has("Resume Walk"));
        let to = from + vec2(30.0, -50.0);
        app.move_to(to);
        // The view may zoom out afterwards, to keep the prop in it.
        let viewpoint = shown(&mut app).viewpoint;
        app.release();
        wait(&mut app, 500);

        let wrist = (shown(&mut app).end("Forearm line.R") / PIXELS_PER_METRE).extend(0.0);
        assert!(viewpoint.project(wrist).unwrap().distance(to) < 0.1);
        assert!(app.has("Resume Walk"));
    }
}

#[test]
fn reset_arm_returns_to_the_standing_or_the_frozen_pose_and_pauses_a_walk() {
    for motion in ["Front Pose", "Walk Left"] {
        let mut app = walking(motion);
        app.click("Reset Arm");
        assert_eq!(app.has("Resume Walk"), motion != "Front Pose");
        let before = shown(&mut app).pose();

        app.pull("Hand target", vec2(40.0, -60.0));
        app.release();
        assert_ne!(shown(&mut app).pose(), before);
        app.click("Reset Arm");
        assert_eq!(shown(&mut app).pose(), before);
    }
}

#[test]
fn choosing_or_forcing_a_hand_keeps_the_pause_and_drops_a_dragged_arm() {
    for clicks in [["Hand", "Left Hand"], ["Hands", "Left only"]] {
        let mut app = walking("Walk Right");
        app.click("Pause Walk");
        let frozen = shown(&mut app).end("Forearm line.R");
        app.pull("Hand target", vec2(40.0, -60.0));
        app.release();

        app.click_all(&clicks);
        let figure = shown(&mut app);
        assert_at(figure.end("Forearm line.R"), frozen);
        assert_at(figure.grip(), figure.end("Forearm line.L"));
        assert!(app.has("Resume Walk") && app.widget("Hand").value == "Left Hand");
        assert_eq!(app.widget("Hand").enabled, clicks[0] == "Hand");
    }
}

#[test]
fn changing_hands_does_not_stop_or_restart_a_walk() {
    let (mut app, mut unchanged) = (walking("Walk Right"), walking("Walk Right"));
    app.click_all(&["Hand", "Left Hand"]);
    wait(&mut unchanged, 1000);
    assert_at(
        shown(&mut app).end("Shin line.L"),
        shown(&mut unchanged).end("Shin line.L"),
    );
}

#[test]
fn the_grip_is_on_the_solved_wrist_while_walking_and_out_of_reach() {
    let mut app = walking("Walk Left");
    for _ in 0..8 {
        wait(&mut app, 110);
        let figure = shown(&mut app);
        assert_at(figure.grip(), figure.end("Forearm line.R"));
    }
    app.pull("Hand target", vec2(0.0, 300.0));
    let figure = shown(&mut app);
    assert_at(figure.grip(), figure.end("Forearm line.R"));
    assert!(
        (figure
            .end("Forearm line.R")
            .distance(figure.end("Torso") - Vec2::Y * 16.0)
            - 139.99)
            .abs()
            < 0.01
    );
}

#[test]
fn the_figure_walks_in_place_and_the_document_is_untouched() {
    let mut app = attaching();
    let before = app.document_text();
    app.click_all(&[
        "Hand",
        "Left Hand",
        "Preview Motion",
        "Walk Right",
        "Show Other Markers",
    ]);
    for _ in 0..10 {
        wait(&mut app, 170);
        assert_eq!(shown(&mut app).end("Torso").x, 0.0);
    }
    app.pull("Hand target", vec2(20.0, 20.0));
    app.release();
    app.click_all(&["Reset Arm", "Reset View", "Show Stickman Preview"]);
    assert!(!app.editor.is_dirty() && !app.widget("Undo").enabled);
    assert_eq!(app.document_text(), before);
}

#[test]
fn the_figure_is_a_document_of_joints() {
    let mut app = Harness::new();
    let path = app.path("stickman.character");
    fs::write(&path, maquette_assets::STICKMAN).unwrap();
    app.open(&path).unwrap();
    assert_eq!(
        app.graph()
            .iter()
            .filter(|(_, placed)| matches!(placed.node.kind, Kind::Joint(_)))
            .count(),
        9
    );

    app.select(&["Forearm.L"]);
    app.fill("Position X", "500");
    app.fill("Rotation X", "40");
    assert_near(app.position("hand_l"), px(0.0, 140.0));
}

fn is_all_in_view(app: &mut Harness) -> bool {
    let SceneView {
        render_scene,
        viewpoint,
        ..
    } = app.editor.frame().views[1];
    let drawables = (0..render_scene.slot_count()).filter_map(|slot| render_scene.item(slot));
    drawables.into_iter().all(|item| {
        let Body::Path { geometry, .. } = &item.body else {
            panic!()
        };
        let place = |at: Vec2| {
            viewpoint
                .project(item.world_from_local.transform_point3(at.extend(0.0)))
                .unwrap()
        };
        geometry
            .path
            .knots()
            .all(|knot| viewpoint.rect().contains(place(knot.at)))
    })
}

#[test]
fn zoom_and_pan_move_the_view_and_reset_view_frames_figure_and_prop() {
    let mut app = attaching();
    let (fitted, middle) = (
        shown(&mut app).viewpoint,
        app.hover("Stick figure").unwrap(),
    );
    app.send(Event::Scrolled(Scroll::Notches(Vec2::Y * 5.0)));
    assert!(!is_all_in_view(&mut app));
    let origin = shown(&mut app).viewpoint.project(Vec3::ZERO).unwrap();
    app.drag(Button::Middle, middle, middle + 50.0);
    assert!(
        shown(&mut app)
            .viewpoint
            .project(Vec3::ZERO)
            .unwrap()
            .distance(origin + 50.0)
            < 0.1
    );

    app.click("Reset View");
    assert!(is_all_in_view(&mut app) && shown(&mut app).viewpoint == fitted);
}

#[test]
fn a_very_long_prop_stays_in_view_through_the_whole_walk() {
    let mut app = Harness::sample("sword");
    app.select(&["Blade"]);
    app.fill("Scale Y", "9");
    app.click_all(&["Attach", "Preview Motion", "Walk Left"]);
    for _ in 0..16 {
        wait(&mut app, 53);
        assert!(is_all_in_view(&mut app));
    }
}

#[test]
fn without_a_grip_the_figure_walks_empty_handed_and_asks_for_one() {
    let mut app = walking("Walk Right");
    app.click("strike_face");
    let before = shown(&mut app);
    assert!(before.prop().is_empty() && !app.has("Hand target") && app.shows("Select a grip"));
    assert!(!app.widget("Reset Arm").enabled);
    wait(&mut app, 100);
    assert_ne!(shown(&mut app).pose(), before.pose());
}

#[test]
fn the_z_offset_layers_the_prop_against_the_holding_arm() {
    let mut app = walking("Walk Right");
    for (hand, offset, behind, in_front) in [
        ("Right Hand", "0", "Forearm line.R", None),
        ("Right Hand", "-1", "Shin line.R", Some("UpperArm line.R")),
        ("Left Hand", "1", "Forearm line.L", Some("Torso")),
        ("Left Hand", "10", "Forearm line.R", None),
    ] {
        app.click_all(&["Hand", hand]);
        app.fill("Z offset", offset);
        let figure = shown(&mut app);
        assert!(
            figure
                .prop()
                .iter()
                .all(|item| item.rank > figure.part(behind).rank),
            "{hand} {offset}"
        );
        assert!(
            figure
                .prop()
                .iter()
                .all(|item| in_front.is_none_or(|part| item.rank < figure.part(part).rank))
        );
    }
}

#[test]
fn a_paused_or_hidden_preview_asks_for_no_frames() {
    let stops: [fn(&mut Harness); 4] = [
        |app| app.click("Pause Walk"),
        |app| app.click("Show Stickman Preview"),
        |app| app.click("Reshape"),
        |app| app.send(Event::Occluded(true)),
    ];
    for stop in stops {
        let mut app = walking("Walk Right");
        assert!(app.effects().wake_at.is_some());
        stop(&mut app);
        app.send(Event::PointerLeft);
        wait(&mut app, 3000);
        app.editor.frame();
        app.send(Event::Woken);
        assert!(app.effects().wake_at.is_none() && !app.effects().redraw);
    }
}

#[test]
fn a_prop_that_an_edit_takes_out_of_the_pane_is_fitted_again() {
    let mut app = attaching();
    let before = shown(&mut app).viewpoint.camera().distance;
    app.run("arrange.move", "(6, 0, 0)").unwrap();
    let Shown { items, viewpoint } = shown(&mut app);
    assert!(viewpoint.camera().distance > 2.0 * before);
    for item in items {
        let seen = viewpoint
            .project(item.world_from_local.translation.into())
            .unwrap();
        assert!(viewpoint.rect().contains(seen), "{seen:?}");
    }
}
