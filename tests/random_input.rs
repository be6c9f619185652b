//! Properties that hold under any input. Each seed is one sequence of events.

use std::{path::Path, time::Duration};

use fastrand::Rng;
use glam::{UVec2, Vec2, vec2};
use maquette_geom::Rect;
use maquette_render::Renderer;
use maquette_shell::Config;
use maquette_ui::{Button, Event, Phase, Scroll};

use crate::harness::Harness;

/// None of these leaves the document or touches a file.
const KEYS: &str = "Q W E R B G T F A H L X Y Z 1 5 - = Left Shift+Up Delete Esc Esc Enter Tab Space F2 \
    F6 Ctrl+A Ctrl+D Ctrl+G Ctrl+Shift+G Ctrl+C Ctrl+X Ctrl+V Ctrl+Z Ctrl+Y Ctrl+] Shift+X Shift+T Home P C S Space Tab Ctrl+U \
    J Shift+C Shift+M Alt+R Alt+E Alt+P F5 I M 2 3 D K N O U Shift+E Shift+B Shift+S";

fn start(seed: u64, size: UVec2, scale: f32) -> (Harness, Rng) {
    let mut app = Harness::with(Config::default(), size, scale);
    let samples = Vec::from_iter(maquette_workbench::samples::sample_names());
    app.open(Path::new(&format!(
        "sample:{}",
        samples[seed as usize % samples.len()]
    )))
    .unwrap();
    (app, Rng::with_seed(seed))
}

fn window(app: &Harness) -> Vec2 {
    let corners = app
        .editor
        .widgets()
        .into_iter()
        .map(|widget| widget.rect.max);
    corners.fold(Vec2::ZERO, Vec2::max)
}

/// The start screen has none, so there it is the whole window.
fn viewport(app: &Harness) -> Rect {
    (app.editor.viewpoint()).map_or_else(|| Rect::new(Vec2::ZERO, window(app)), |view| view.rect())
}

/// One, two or three fingers in the viewport.
pub fn gesture(app: &mut Harness, rng: &mut Rng) {
    let area = viewport(app);
    let at = area.min + area.size() * vec2(rng.f32(), rng.f32());
    let fingers = rng.u64(1..4);
    let travel = vec2(rng.f32() - 0.5, rng.f32() - 0.5) * [0.0, 200.0][rng.usize(..2)];
    let last = [Phase::Up, Phase::Up, Phase::Cancelled][rng.usize(..3)];
    for (phase, share) in [
        (Phase::Down, 0.0),
        (Phase::Moved, 0.5),
        (Phase::Moved, 1.0),
        (last, 1.0),
    ] {
        for finger in 0..fingers {
            let turn = Vec2::from_angle(finger as f32 * 2.0 + share * travel.x / 100.0);
            let at = at + turn * finger as f32 * 40.0 + travel * share;
            app.send(Event::Touched { finger, phase, at });
        }
        app.wait(Duration::from_millis([0, 10, 10, 600][rng.usize(..4)]));
    }
}

/// One act of the pointer or the keys.
pub fn act(app: &mut Harness, rng: &mut Rng) {
    let (window, viewport) = (window(app), viewport(app));
    let share = vec2(rng.f32(), rng.f32());
    let button = [
        Button::Left,
        Button::Left,
        Button::Left,
        Button::Middle,
        Button::Right,
    ][rng.usize(..5)];
    match rng.u8(..20) {
        // The top bar is left out, since it could close the document.
        0..3 => app.move_to((share * window).max(vec2(0.0, viewport.min.y - 30.0))),
        3..7 => app.move_to(viewport.centre() + (share - 0.5) * viewport.size() * 0.6),
        7 => {
            _ = app.hover(
                [
                    "X handle",
                    "Z handle",
                    "Free handle",
                    "Top right handle",
                    "Turn handle",
                    "Point 2 handle",
                    "Middle 1 handle",
                    "grip handle",
                    "Hand target",
                    "Hand.L handle",
                    "Shin.R handle",
                    "swing handle",
                    "hinge.max handle",
                    "Gate handle",
                    "Palette tile 9",
                    "Water brush",
                    "Place Duck",
                ][rng.usize(..17)],
            )
        }
        8..10 => app.send(Event::ButtonPressed(button)),
        10..12 => app.send(Event::ButtonReleased(button)),
        12..14 => maquette_shell::HeadlessDriver::click(app, button),
        14 => app.send(Event::Scrolled(Scroll::Notches(
            Vec2::Y * (share.x * 4.0 - 2.0),
        ))),
        15 => app
            .hold(["", "", "Shift", "Ctrl", "Alt"][rng.usize(..5)])
            .unwrap(),
        16 => app.wait(Duration::from_millis(rng.u64(..900))),
        _ => app.keys(rng.choice(Vec::from_iter(KEYS.split_whitespace())).unwrap()),
    }
}

#[test]
fn a_damaged_redraw_equals_a_full_redraw() {
    let (mut damaged, mut full) = (Renderer::headless().unwrap(), Renderer::headless().unwrap());
    for (seed, scale) in [(0, 1.0), (2, 1.25), (4, 1.0), (6, 1.0), (7, 0.75)] {
        let (mut app, mut rng) = start(seed, (vec2(900.0, 560.0) * scale).as_uvec2(), scale);
        damaged.invalidate();
        for round in 0..25 {
            for _ in 0..6 {
                act(&mut app, &mut rng);
                damaged.render(&app.editor.frame()).unwrap();
            }
            app.rest();
            let frame = app.editor.frame();
            damaged.render(&frame).unwrap();
            full.invalidate();
            full.render(&frame).unwrap();
            let same = damaged.read_pixels().unwrap() == full.read_pixels().unwrap();
            assert!(same, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn any_window_size_can_be_drawn() {
    let mut renderer = Renderer::headless().unwrap();
    let mut app = Harness::sample("courtyard");
    app.select(&["Crate"]);
    for (width, height, scale) in [
        (1, 1, 1.0),
        (40, 900, 2.0),
        (700, 30, 1.0),
        (300, 200, 0.5),
        (640, 480, 3.0),
    ] {
        let size = UVec2::new(width, height);
        app.send(Event::Resized {
            size: UVec2::ZERO,
            scale,
        });
        app.send(Event::Resized { size, scale });
        renderer.render(&app.editor.frame()).unwrap();
        assert_eq!(renderer.read_pixels().unwrap().size(), size);
    }
}

#[test]
fn hovering_panning_and_dragging_do_little_work() {
    let mut renderer = Renderer::headless().unwrap();
    let mut app = Harness::sample("rocket");
    let mut draw = |app: &mut Harness| renderer.render(&app.editor.frame()).unwrap();
    draw(&mut app);
    let window = u64::from(crate::harness::WINDOW.element_product());

    app.hover("Rotate Tool").unwrap();
    let hover = draw(&mut app);
    assert!(
        hover.drawn && hover.damaged_pixels * 100 < window && hover.scene_pixels == 0,
        "{hover:?}"
    );

    let moon = app.pixel(app.position("Moon"));
    app.pull_from(moon, vec2(20.0, 0.0));
    let drag = draw(&mut app);
    assert_eq!(
        (
            drag.instances_written,
            drag.geometry_bytes,
            drag.paths_tessellated
        ),
        (1, 0, 0)
    );
    app.release();

    app.drag(Button::Middle, moon, moon + 10.0);
    let pan = draw(&mut app);
    assert_eq!(
        (pan.drawn, pan.instances_written, pan.geometry_bytes),
        (true, 0, 0)
    );
}
