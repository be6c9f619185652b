//! Gradients through SVG, judged by the pixels that they paint.

use maquette_geom::Color;
use maquette_interchange::save;
use maquette_scene::{Document, Loaded};
use resvg::tiny_skia::{Pixmap, Transform};

use crate::{
    folder::{Folder, load},
    svg::{drawing, shape},
};

const STOPS: &str = r##"<linearGradient id="stops"><stop offset=".1" stop-color="#f00"/>
    <stop offset=".5" stop-color="#0f0" stop-opacity=".4"/><stop offset="1" stop-color="#00f"/>
    </linearGradient>"##;

fn pixels(text: &str) -> Pixmap {
    let tree = usvg::Tree::from_str(text, &Default::default(), &Default::default()).unwrap();
    let mut pixmap = Pixmap::new(100, 100).unwrap();
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    pixmap
}

fn exported(document: &Document) -> String {
    let folder = Folder::new();
    assert_eq!(save(document, &folder.path("a.svg")).unwrap(), [""; 0]);
    folder.text("a.svg")
}

#[test]
fn a_gradient_paints_the_same_after_import_and_export() {
    let gradients = [
        "linearGradient",
        r#"linearGradient x2="1" y2="1""#,
        r#"linearGradient gradientUnits="userSpaceOnUse" x1="20" x2="60" gradientTransform="skewX(20)""#,
        "radialGradient",
        r#"radialGradient cx=".3" r=".7" gradientTransform="rotate(20) scale(1 .6)""#,
    ];
    let placements = [
        "",
        r#"transform="rotate(10) skewY(8)" fill-opacity=".5""#,
        r#"transform="matrix(-1 0 0 .7 100 0)""#,
    ];
    for (gradient, placement) in gradients.iter().flat_map(|g| placements.map(|p| (g, p))) {
        let text = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">{STOPS}
            <{gradient} id="g" href="#stops"/>
            <rect x="20" y="10" width="70" height="40" fill="url(#g)" {placement}/></svg>"##
        );
        let Loaded { document, notes } = load("a.svg", &text).unwrap();
        assert_eq!(notes, [""; 0]);
        let (before, after) = (pixels(&text), pixels(&exported(&document)));
        let (before, after) = (before.data().iter(), after.data());
        // Writing six digits tips the rounding of a few channels, out of 40,000.
        let levels: u32 = before
            .zip(after)
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum();
        assert!(levels < 10, "{gradient} {placement}: {levels} in all");
    }
}

#[test]
fn a_gradient_of_no_length_is_its_last_colour() {
    let body = format!(
        r##"{STOPS}<linearGradient id="g" href="#stops" x2="0"/><circle id="c" r="9" fill="url(#g)"/>"##
    );
    let document = drawing(&body).document;
    let shape = shape(&document, "c");
    assert_eq!(
        (shape.fill, &shape.gradient),
        (Some(Color::rgb(0x0000FF)), &None)
    );
}
