//! Themes, and room for everything.

use std::path::Path;

use glam::{Vec2, uvec2};
use maquette_draw::Primitive;
use maquette_geom::Color;
use maquette_render::Renderer;
use maquette_shell::Config;
use maquette_ui::{Density, Role, Theme};

use super::attaching;
use crate::harness::Harness;

const INSPECTOR: Color = Color::rgb(0x262C39);

/// The hammer in a 1280×720 window, with the theme's warnings.
fn themed(theme: &str, density: Density) -> (Harness, Vec<String>) {
    let (theme, warnings) = Theme::from_ron(theme, density).unwrap();
    let mut app = Harness::with(
        Config {
            theme,
            ..Config::default()
        },
        uvec2(1280, 720),
        1.0,
    );
    app.open(Path::new("sample:hammer")).unwrap();
    (app, warnings)
}

/// The colour of the pixel just inside the inspector's top right corner.
fn inspector_colour(app: &mut Harness) -> Color {
    let panel = app
        .editor
        .widgets()
        .into_iter()
        .find(|widget| widget.role == Role::Region && widget.label == "Inspector");
    let rect = panel.unwrap().rect;
    let mut renderer = Renderer::headless().unwrap();
    renderer.render(&app.editor.frame()).unwrap();
    Color(
        renderer.read_pixels().unwrap().rgba().as_chunks().0
            [(rect.min.y as usize + 2) * 1280 + rect.max.x as usize - 3],
    )
}

#[test]
fn the_default_and_the_shipped_theme_have_the_inspectors_colour() {
    for theme in ["()", maquette_assets::DEFAULT_THEME] {
        let (mut app, warnings) = themed(theme, Density::Compact);
        assert_eq!((inspector_colour(&mut app), warnings.len()), (INSPECTOR, 0));
    }
}

#[test]
fn the_inspector_is_painted_with_a_themes_own_colour() {
    let (mut app, _) = themed(
        r##"(ui: (colors: (inspector_background: "#403020")))"##,
        Density::Compact,
    );
    assert_eq!(inspector_colour(&mut app), Color::rgb(0x403020));
}

#[test]
fn an_invalid_colour_warns_once_and_falls_back() {
    let (mut app, warnings) = themed(
        r#"(ui: (colors: (inspector_background: "soup")))"#,
        Density::Compact,
    );
    assert_eq!((inspector_colour(&mut app), warnings.len()), (INSPECTOR, 1));
}

#[test]
fn the_preview_has_a_dark_surface_and_no_border() {
    let mut app = attaching();
    let pane = app.widget("Preview").rect;
    let boxes = Vec::from_iter(app.primitives().into_iter().filter_map(
        |primitive| match primitive {
            Primitive::Quad {
                rect,
                fill,
                border_width,
                border,
                ..
            } if rect == pane => Some((fill, border_width * f32::from(border.alpha()))),
            _ => None,
        },
    ));
    assert_eq!(boxes, [(Color::rgb(0x14171F), 0.0)]);
}

#[test]
fn the_inspector_and_the_preview_can_be_resized_both_ways() {
    let mut app = attaching();
    for (splitter, pane) in [
        ("Inspector width", "Inspector"),
        ("Preview width", "Preview"),
    ] {
        for travel in [-70.0, 50.0] {
            let before = app.widget(pane).rect.size().x;
            app.pull(splitter, Vec2::X * travel);
            app.release();
            assert!(
                (app.widget(pane).rect.size().x - (before - travel)).abs() <= 1.0,
                "{pane}"
            );
        }
    }
}

#[test]
fn the_top_controls_are_as_tall_as_the_theme_asks() {
    let (mut app, _) = themed("()", Density::Touch);
    app.send(maquette_ui::Event::Resized {
        size: glam::uvec2(1920, 1080),
        scale: 1.0,
    });
    let toolbar = app.widget("Toolbar").rect;
    for label in ["Grid", "Snap", "Center Prop", "Reshape"] {
        let rect = app.widget(label).rect;
        assert!(
            rect.size().y >= 44.0
                && rect.min.y >= toolbar.min.y + 4.0
                && rect.max.y <= toolbar.max.y - 4.0,
            "{label}: {rect:?}"
        );
    }
}

#[test]
fn nothing_clips_with_large_fonts_in_a_small_window() {
    let huge = "(ui: (fonts: (small: 32, body: 32, button: 32, title: 32)))";
    let mut faults = Vec::new();
    for (theme, density) in [
        ("()", Density::Compact),
        ("()", Density::Touch),
        (huge, Density::Compact),
        (huge, Density::Touch),
    ] {
        let (mut app, _) = themed(theme, density);
        let steps: [fn(&mut Harness); 8] = [
            |_| {},
            |app| {
                app.select(&["Head"]);
                app.command("view.inspector")
            },
            |app| {
                app.command("mode.reshape");
                app.click("Point 1 handle")
            },
            |app| app.command("mode.attach"),
            |app| {
                ["preview.walk_right", "preview.toggle_paused"]
                    .iter()
                    .for_each(|name| app.command(name))
            },
            |app| app.keys("F2"),
            |app| app.keys("Esc Ctrl+E"),
            |app| app.keys("Esc Ctrl+N"),
        ];
        for (index, step) in steps.into_iter().enumerate() {
            step(&mut app);
            faults.extend(
                app.editor
                    .layout_faults()
                    .into_iter()
                    .map(|fault| format!("{density:?} {theme}, step {index}: {fault}")),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
