//! Lighting mode, through the pointer and the keys.

#[path = "../../../../tests/harness.rs"]
mod harness;

use std::{
    fs,
    sync::{Arc, LazyLock},
    time::Duration,
};

use glam::{Vec3, uvec2, vec2, vec3};
use maquette_draw::Body;
use maquette_geom::{BakedLight, Bitmap, Source};
use maquette_scene::{Bake, Progress};
use maquette_ui::{Button, Event};
use maquette_workbench::registry::Registry;

use crate::harness::Harness;

/// An editor with only the features that these tests need.
fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_lighting::register(&mut registry);
        registry
    });
    &REGISTRY
}

/// A cube and a creature under a light, in Lighting mode.
fn level(light: &str) -> Harness {
    let mut app = Harness::scene(
        "level",
        &[
            ("cube", [0.0, 0.0, 0.5]),
            ("item", [1.0, 0.0, 0.0]),
            (light, [-1.5, 0.0, 0.0]),
        ],
    );
    app.click("Lighting");
    app
}

/// Lets editing pause for long enough that the checks run, and waits for whatever that starts.
fn rest(app: &mut Harness) {
    app.wait(Duration::from_secs(1));
}

fn bake(app: &Harness) -> Option<Arc<Bake>> {
    app.editor.tab().unwrap().document().bake().cloned()
}

/// How many meshes the viewport draws with lightmaps, and how many with probes.
fn drawn(app: &Harness) -> [usize; 2] {
    let scene = app.editor.tab().unwrap().render_scene();
    let baked =
        Vec::from_iter(
            (0..scene.slot_count()).filter_map(|slot| match &scene.item(slot)?.body {
                Body::Mesh { texture, .. } => texture.as_ref()?.baked.clone(),
                _ => None,
            }),
        );
    let maps = baked
        .iter()
        .filter(|light| matches!(***light, BakedLight::Map { .. }))
        .count();
    [maps, baked.len() - maps]
}

#[test]
fn only_lights_are_picked() {
    let mut app = level("point_light");
    app.click_at(Button::Left, Vec3::Z * 0.5);
    assert!(app.selected().is_empty());

    app.click_at(Button::Left, app.position("Point Light"));
    assert_eq!(app.selected(), ["Point Light"]);

    app.keys("Esc Ctrl+A");
    assert_eq!(app.selected(), ["Point Light"]);
}

#[test]
fn handles_set_a_spots_reach_cone_and_direction() {
    let mut app = level("spot_light");
    app.run("edit.set_field", r#"("radius", Number(3))"#)
        .unwrap();
    let before = app.document_text();
    let spot = |app: &Harness| match app.node("Spot Light").lamp().unwrap().source {
        Source::Point { radius, cone, .. } => (radius, cone.unwrap()),
        Source::Sun { .. } => panic!("it is a spot"),
    };

    for (handle, typed) in [("Reach handle", "2"), ("Cone handle", "90")] {
        app.pull(handle, vec2(0.0, 20.0));
        app.type_text(typed);
        app.release();
    }
    assert_eq!(
        (spot(&app).0, spot(&app).1.outer.to_degrees().round()),
        (2.0, 45.0)
    );

    let top = vec3(0.0, 0.0, 1.0);
    app.pull("Direction handle", vec2(10.0, 0.0));
    let pixel = app.pixel(top);
    app.move_to(pixel);
    app.release();
    assert!(
        spot(&app)
            .1
            .axis
            .abs_diff_eq((top - app.position("Spot Light")).normalize(), 0.01)
    );

    app.keys("Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(app.document_text(), before);
}

#[test]
fn the_table_and_the_presets_change_lights() {
    let mut app = level("point_light");
    app.click("Alarm");
    app.keys("Esc");
    app.click("Sunset");
    app.click("Noon");
    assert_eq!(app.tree(), "Cube Item Point Light Sun");
    assert!(app.graph().sky().is_some());

    app.command("view.lights");
    app.fill("Strength of Point Light", "4");
    app.click("On of Sun");
    let lamp = app.node("Point Light").lamp().unwrap();
    assert!(lamp.strength == 4.0 && lamp.light().x > 10.0 * lamp.light().y);
    assert_eq!(app.node("Sun").lamp(), None);
}

#[test]
fn a_bake_is_drawn_undone_and_saved() {
    let mut app = level("point_light");
    app.click("Bake");
    rest(&mut app);
    assert_eq!(drawn(&app), [1, 1]);
    assert!(app.shows("Draft bake"));

    app.keys("Ctrl+Z");
    assert_eq!(drawn(&app), [0, 0]);

    app.keys("Ctrl+Shift+Z Ctrl+S");
    app.fill("File name", "lit.level");
    let saved = maquette_scene::load(&app.path("lit.level"), &Progress::default()).unwrap();
    assert!(saved.bake().is_some() && saved.bake() == bake(&app).as_ref());
    assert_eq!(
        maquette_light::Scene::of(&maquette_scene::Graph::new(&saved)).fingerprint(),
        saved.bake().unwrap().fingerprint
    );
}

#[test]
fn an_edit_is_baked_by_itself_and_undone_with_its_light() {
    let mut app = level("point_light");
    app.click("Bake");
    rest(&mut app);
    let (before, steps) = (bake(&app), app.editor.tab().unwrap().history().position());

    app.click("Floodlight");
    rest(&mut app);
    assert!(bake(&app) != before && app.shows("Draft bake"));
    assert_eq!(app.editor.tab().unwrap().history().position(), steps + 1);

    app.keys("Ctrl+Z");
    rest(&mut app);
    assert!(bake(&app) == before);
    assert_eq!(
        app.editor.tab().unwrap().history().titles().len(),
        steps + 1
    );
}

#[test]
fn a_stale_bake_is_a_problem_with_a_fix() {
    let mut app = level("point_light");
    app.command("light.rebake");
    app.click("Bake");
    rest(&mut app);
    app.click("Candle");
    rest(&mut app);
    app.command("view.problems");
    assert!(app.shows("The level has changed since its light was baked"));

    app.click("Bake Again");
    rest(&mut app);
    assert!(!app.shows("The level has changed"));
}

#[test]
fn a_bake_that_fails_or_is_stopped_leaves_the_last_one() {
    let mut app = level("point_light");
    app.click("Bake");
    rest(&mut app);
    let before = bake(&app);

    app.editor.run("light.bake_final", "").unwrap();
    app.editor.run("light.stop", "").unwrap();
    rest(&mut app);
    assert!(bake(&app) == before);

    app.keys("Delete");
    app.command("light.bake_final");
    rest(&mut app);
    assert!(app.shows("no light to bake"));
    assert!(bake(&app) == before);
    assert_eq!(drawn(&app), [1, 1]);
}

#[test]
fn a_draft_replaces_a_final_bake_only_if_that_is_stale() {
    let mut app = level("point_light");
    app.command("light.rebake");
    app.command("light.bake_final");
    rest(&mut app);
    app.click("Bake");
    rest(&mut app);
    assert_eq!(bake(&app).unwrap().samples, 256);

    app.click("Candle");
    app.click("Bake");
    rest(&mut app);
    assert_eq!(bake(&app).unwrap().samples, 16);
}

/// Writes an even sky, in a file whose length tells its size apart.
fn write_sky(app: &Harness, name: &str, height: u32, light: f32) {
    let size = uvec2(2 * height, height);
    let sky = Bitmap::of_radiance(
        size,
        vec![Vec3::splat(light); size.element_product() as usize],
    );
    fs::write(app.path(name), maquette_scene::radiance_file(&sky.unwrap())).unwrap();
}

#[test]
fn a_bake_is_stale_once_the_file_of_its_sky_changes() {
    let mut app = level("point_light");
    write_sky(&app, "sky.hdr", 2, 1.0);
    let path = format!("{:?}", app.path("sky.hdr"));
    app.run("level.sky_from", &path).unwrap();
    app.command("light.rebake");
    app.click("Bake");
    rest(&mut app);
    assert!(app.shows("Draft bake"));

    write_sky(&app, "sky.hdr", 4, 0.25);
    app.send(Event::FocusChanged(false));
    app.send(Event::FocusChanged(true));
    rest(&mut app);
    assert!(app.shows("Stale bake"));
}

#[test]
fn the_pages_of_a_bake_are_not_offered_as_pictures() {
    let mut app = level("point_light");
    for name in ["dusk.hdr", "yard.bake.0.hdr"] {
        write_sky(&app, name, 2, 1.0);
    }
    app.run("level.sky_from", "None").unwrap();
    rest(&mut app);
    assert!(app.shows("dusk.hdr") && !app.shows("yard.bake.0.hdr"));
}

#[test]
fn the_table_names_a_nameless_lamp_after_its_group() {
    let mut app = Harness::new();
    let level = r#"(version: 2, workspace: Level, nodes: [
        (id: "1", name: "Hall"),
        (id: "2", name: "Torch"),
        (id: "3", parent: "2", name: "Light", kind: Entity("point_light")),
    ])"#;
    let path = app.path("hall.level");
    fs::write(&path, level).unwrap();
    app.open(&path).unwrap();
    app.click("Lighting");
    app.command("view.lights");
    app.fill("Strength of Torch", "4");
    assert_eq!(app.node("Light").lamp().unwrap().strength, 4.0);
}
