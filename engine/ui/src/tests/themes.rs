use maquette_geom::Color;

use super::*;

/// The ratio that WCAG defines.
fn contrast(a: Color, b: Color) -> f32 {
    let luminance = |color: Color| {
        let linear = |c: f32| {
            if c <= 0.04045 {
                c / 12.92
            } else {
                ((c + 0.055) / 1.055).powf(2.4)
            }
        };
        color
            .to_unit()
            .truncate()
            .map(linear)
            .dot(glam::vec3(0.2126, 0.7152, 0.0722))
            + 0.05
    };
    let ratio = luminance(a) / luminance(b);
    ratio.max(ratio.recip())
}

#[test]
fn the_built_in_themes_load_cleanly_and_their_text_is_legible() {
    for (name, text) in maquette_assets::THEMES {
        let (theme, warnings) = Theme::from_ron(text, Density::Touch).unwrap();
        assert_eq!(warnings, [""; 0]);
        let c = theme.colors;
        assert!(contrast(c.text_on_accent, c.accent) >= 4.5, "{name}");
        for (text, behind) in [c.text, c.text_muted]
            .into_iter()
            .flat_map(|text| [(text, c.button), (text, c.selected)])
        {
            assert!(contrast(text, behind) >= 4.5, "{name}: {text} on {behind}");
        }
        for behind in [
            c.chrome,
            c.background,
            c.inspector_background,
            c.popup,
            c.field,
        ] {
            for text in [c.text, c.text_muted, c.danger, c.warning, c.success] {
                assert!(contrast(text, behind) >= 4.5, "{name}: {text} on {behind}");
            }
        }
    }
}

#[test]
fn the_default_theme_sets_every_token() {
    let tokens = format!("{:?}", Theme::default());
    assert!(
        !tokens.contains("[0, 0, 0, 0]") && !tokens.contains(": 0.0"),
        "{tokens}"
    );
}

#[test]
fn a_file_changes_only_the_tokens_that_it_gets_right() {
    let text = "\u{FEFF}(ui: (colors: (accent: \"#f00\", text: \"red\", acent: \"#0f0\"), fonts: (body: 20, title: 900)))";
    let (theme, warnings) = Theme::from_ron(text, Density::Compact).unwrap();

    let mut expected = Theme::default();
    expected.colors.accent = Color::rgb(0xFF0000);
    expected.fonts.body = 20.0;
    assert_eq!(theme, expected);
    assert_eq!(theme.row_height(), 33.0);
    assert_eq!(
        warnings,
        [
            "`ui.colors.acent` is not a theme token",
            "`ui.colors.text` keeps its default: `red` is not a colour: write #RRGGBB or #RRGGBBAA",
            "`ui.fonts.title` keeps its default: write a number from 8 to 64",
        ]
    );
}

#[test]
fn a_syntax_error_names_its_place() {
    let error = Theme::from_ron(
        "(\n  ui: (fonts: (body: 12 title: 3)),\n)",
        Density::Compact,
    )
    .unwrap_err();
    assert_eq!((error.line, error.column), (2, 25), "{error}");
}
