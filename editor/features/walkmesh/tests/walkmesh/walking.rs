//! Walking a level.

use std::time::Duration;

use glam::Vec3;
use maquette_ui::{Button, Event, Key};

use crate::harness::Harness;

impl Harness {
    fn hold_key(&mut self, letter: char, seconds: f32) {
        let key = Key::Char(letter);
        self.send(Event::KeyPressed {
            key,
            physical: key,
            text: None,
            repeat: false,
        });
        self.wait(Duration::from_secs_f32(seconds));
        self.send(Event::KeyReleased { physical: key });
    }
}

#[test]
fn the_mannequin_carries_the_hammer_from_the_entry_point_to_the_farthest_room() {
    let mut app = Harness::sample("outpost");
    let (before, camera) = (
        app.document_text(),
        *app.editor.viewpoint().unwrap().camera(),
    );
    let ground = app.ground();
    let entry = ground.entry_point().unwrap();
    let ways = app
        .editor
        .document()
        .unwrap()
        .rooms()
        .into_iter()
        .map(|room| {
            let middle = app
                .graph()
                .extent(app.graph().find(&room.into()).unwrap(), Default::default())
                .centre();
            (
                room,
                ground
                    .path(entry, ground.locate(middle.with_z(0.0)).unwrap())
                    .unwrap(),
            )
        });
    let (room, way) = ways
        .max_by(|a, b| a.1.length.total_cmp(&b.1.length))
        .unwrap();
    let (name, goal) = (
        app.editor
            .document()
            .unwrap()
            .node(room)
            .unwrap()
            .name
            .clone(),
        *way.points.last().unwrap(),
    );

    app.keys("F5");
    assert!(
        app.position("Walker")
            .truncate()
            .distance(app.position("Entry Point").truncate())
            < 1e-3
    );
    app.run(
        "walk.go_to",
        &format!("({}, {}, {})", goal.x, goal.y, goal.z),
    )
    .unwrap();
    app.hold("Shift").unwrap();
    for _ in 0..40 {
        app.wait(Duration::from_millis(250));
        let at = app.position("Walker");
        assert!(
            ground.nearest(at).unwrap().point.distance(at) < 0.05,
            "{at}"
        );
        assert!(app.position("main_handle").distance(app.position("hand_r")) < 1e-3);
    }
    assert!(way.length > 20.0 && app.position("Walker").distance(goal) < 0.01);
    assert!(app.shows(&format!("Entered {name}")) && app.tree().contains("hand_r(Hammer("));
    assert!(
        app.effects().wake_at.is_none(),
        "it rests once it has arrived"
    );
    let drawn = app.editor.frame().views[0].render_scene.bounds();
    assert!(
        drawn.size().x < app.graph().bounds().size().x,
        "rooms out of sight are not drawn"
    );

    app.hold("").unwrap();
    app.keys("Esc");
    assert_eq!(
        (
            app.document_text(),
            *app.editor.viewpoint().unwrap().camera()
        ),
        (before, camera)
    );
}

#[test]
fn keys_slide_along_a_wall_a_click_walks_there_and_a_trigger_is_reported() {
    let mut app = Harness::new();
    app.command("file.new_one_room");
    app.command("view.top");
    app.command("add.trigger");
    for [x, y] in [
        [-4.8, -3.9],
        [4.8, -3.9],
        [4.8, -2.0],
        [-4.8, -2.0],
        [-4.8, -3.9],
    ] {
        app.click_at(Button::Left, Vec3::new(x, y, 0.0));
    }
    app.fill("On enter", "alarm");
    app.click("Walk");
    app.hold_key('q', 0.1);
    app.hold_key('w', 4.0);
    let at = app.position("Walker");
    assert!((at.y + 3.6).abs() < 0.01 && at.x > 1.5, "{at}");
    assert!(app.shows("Entered trigger “Trigger”: alarm"));

    app.hold_key('q', 1.3);
    app.click_at(Button::Left, Vec3::new(2.0, 2.0, 0.0));
    app.wait(Duration::from_secs(4));
    assert!(
        app.position("Walker").distance(Vec3::new(2.0, 2.0, 0.0)) < 0.1
            && app.shows("Left trigger")
    );
    app.keys("V");
    let eye = app.editor.viewpoint().unwrap().camera().eye();
    assert!(
        eye.truncate().distance(app.position("Walker").truncate()) < 0.01
            && !app.node("Walker").visible
    );
}
