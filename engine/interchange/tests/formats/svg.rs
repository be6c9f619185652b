//! SVG import and export.

use glam::{Quat, Vec3, vec2, vec3};
use maquette_geom::{Aabb, Cap, Color, FillRule, Join, Solid, Transform};
use maquette_scene::{
    Document, EditError, Ids, Kind, Loaded, Mesh, MeshSource, Node, NodeId, Outline, Position,
    Shape, Workspace,
};

use crate::folder::{Folder, assert_same_boxes, boxes, id_of, load, named, outline, refusal};

/// A page of two metres by two, with `body` from its second line.
pub fn drawing(body: &str) -> Loaded {
    let start = r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400">"#;
    load("a.svg", format!("{start}\n{body}</svg>")).unwrap()
}

pub fn shape<'a>(document: &'a Document, name: &str) -> &'a Shape {
    match &named(document, name).kind {
        Kind::Shape(shape) => shape,
        other => panic!("{other:?} is not a shape"),
    }
}

fn flat(min: [f32; 2], max: [f32; 2]) -> Aabb {
    Aabb::from_points([min, max].map(|[x, y]| vec3(x, y, 0.0)))
}

#[test]
fn the_page_is_centred_with_y_up_and_origins_in_the_middle() {
    let Loaded { document, notes } = drawing(
        r#"<g id="pair"><rect width="100" height="50" rx="10"/><circle cx="150" cy="50" r="50"/></g>"#,
    );
    assert_eq!(notes, [""; 0]);
    assert_eq!(outline(&document), "pair[Rectangle 1, Circle 1]");
    let expected = [
        flat([-1.0, 0.75], [-0.5, 1.0]),
        flat([-0.5, 0.5], [0.0, 1.0]),
    ];
    assert_same_boxes(&boxes(&document), &expected);
    let position = |name| named(&document, name).transform.translation;
    assert!(position("pair").abs_diff_eq(vec3(-0.5, 0.75, 0.0), 1e-6));
    assert!(position("Circle 1").abs_diff_eq(vec3(0.25, 0.0, 0.0), 1e-6));
    assert!(matches!(
        shape(&document, "Rectangle 1").outline,
        Outline::Rectangle { corner_radius, .. } if (corner_radius - 0.05).abs() < 1e-6
    ));
    assert!(matches!(
        shape(&document, "Circle 1").outline,
        Outline::Ellipse { .. }
    ));
}

#[test]
fn a_view_box_scales_geometry_and_strokes_but_no_node() {
    let text = r#"<svg viewBox="10 10 20 20" width="200" height="200">
        <path d="M10 20H30" stroke="red" stroke-width="2"/></svg>"#;
    let document = load("a.svg", text).unwrap().document;
    assert_eq!(named(&document, "Path 1").transform.scale, Vec3::ONE);
    assert_same_boxes(&boxes(&document), &[flat([-0.55, -0.05], [0.55, 0.05])]);
}

#[test]
fn turns_and_scales_stay_on_nodes_and_shear_is_baked() {
    let document = drawing(
        r#"<g id="turned" transform="translate(200 200) rotate(90) scale(2)">
             <rect id="slanted" width="50" height="50" transform="skewX(45)"/></g>"#,
    )
    .document;
    let turned = named(&document, "turned").transform;
    assert!(turned.scale.abs_diff_eq(vec3(2.0, 2.0, 1.0), 1e-6));
    assert!((turned.rotation * Vec3::X).abs_diff_eq(Vec3::NEG_Y, 1e-6));
    assert!(matches!(
        shape(&document, "slanted").outline,
        Outline::Path(_)
    ));
    assert_same_boxes(&boxes(&document), &[flat([-0.5, -1.0], [0.0, 0.0])]);
}

#[test]
fn styles_are_kept() {
    let document = drawing(
        r##"<style>.a { stroke: #00f; stroke-linecap: square; stroke-miterlimit: 7 }</style>
            <path class="a" d="M0 0H9V9" fill="red" fill-opacity=".5" fill-rule="evenodd"
                  opacity=".25" transform="scale(4)"/>"##,
    )
    .document;
    let shape = shape(&document, "Path 1");
    assert_eq!(shape.fill, Some(Color([255, 0, 0, 128])));
    assert_eq!(shape.stroke, Some(Color::rgb(0x0000FF)));
    assert_eq!(shape.fill_rule, FillRule::EvenOdd);
    let pen = shape.pen;
    assert_eq!(
        (pen.cap, pen.join, pen.mitre_limit),
        (Cap::Square, Join::Mitre, 7.0)
    );
    assert!((pen.width - 0.02).abs() < 1e-7);
    assert_eq!(named(&document, "Path 1").opacity, 0.25);
}

#[test]
fn hidden_elements_become_hidden_nodes() {
    let Loaded { document, notes } = drawing(
        r##"<style>.off { display: none }</style>
            <g id="layer" style="display:none"><circle id="in" r="1"/><circle display="none" r="1"/></g>
            <circle id="styled" class="off" r="1"/><circle id="unseen" visibility="hidden" r="1"/>
            <use id="copy" href="#in"/>"##,
    );
    assert_eq!(
        outline(&document),
        "-layer[in, -Circle 1], -styled, -unseen, copy[Path 1]"
    );
    assert_eq!(notes, [""; 0]);
}

#[test]
fn whatever_is_lost_is_listed_with_its_line() {
    let square = r#"rect width="9" height="9""#;
    let cases = [
        (
            r#"<image href="a.png" width="9" height="9"/>"#.to_owned(),
            "Pictures that could not",
        ),
        (
            format!(r#"<{square}><set attributeName="x" to="1"/></rect>"#),
            "Animation",
        ),
        (
            format!(r#"<{square} style="fill: nonsense(1)"/>"#),
            "Styles",
        ),
        ("<style>@import 'a.css';</style>".to_owned(), "Styles"),
        (r#"<path d="M0 0H9V9 oops H0"/>"#.to_owned(), "Outlines"),
        (r##"<use href="#nothing"/>"##.to_owned(), "Elements"),
    ];
    for (body, start) in cases {
        let notes = drawing(&body).notes;
        let is_listed = |note: &String| note.starts_with(start) && note.ends_with("(line 2).");
        assert!(
            notes.len() == 1 && is_listed(&notes[0]),
            "{body}: {notes:?}"
        );
    }
}

#[test]
fn unnamed_elements_are_numbered_by_kind() {
    let path = r#"<path d="M0 0H9V9"/>"#;
    let body =
        format!(r#"<g>{path}<g><circle r="1"/>{path}</g></g><circle id="own" r="1"/>{path}"#);
    assert_eq!(
        outline(&drawing(&body).document),
        "Group 1[Path 1, Group 2[Circle 1, Path 2]], own, Path 3"
    );
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let cases = [
        (" \n", "a.svg: it is empty"),
        (
            "<svg>\n  <g></svg>",
            "a.svg, line 2, column 6: it is not well-formed XML: expected 'g' tag, not 'svg'",
        ),
        (
            "<svg>\n<g>",
            "a.svg, line 2, column 4: it ends before its <svg> element does; it may have been cut short",
        ),
        (
            "<html/>",
            "a.svg, line 1, column 1: it is not an SVG drawing: it starts with <html>",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(refusal("a.svg", text), expected);
    }
}

#[test]
fn an_export_comes_back_with_its_names_places_and_paint() {
    let build = |tx: &mut maquette_scene::Transaction| {
        let mut add = |parent, name: &str, kind, translation, turn, scale| {
            let transform = Transform {
                translation,
                rotation: Quat::from_rotation_z(turn),
                scale,
            };
            let mut node = Node::new(name, kind).with_transform(transform);
            node.visible = name != "Spare";
            tx.insert(Position::LastIn(parent), node)
        };
        let size = vec2(0.5, 0.25);
        let oval = || Kind::Shape(Shape::new(Outline::Ellipse { size }));
        let plank = Kind::Shape(Shape::new(Outline::Rectangle {
            size,
            corner_radius: 0.05,
        }));
        let group = add(
            NodeId::ROOT,
            "<Tom & \"Jerry\">",
            Kind::Group,
            Vec3::X,
            0.5,
            Vec3::splat(2.0),
        )?;
        add(group, "Part", plank, Vec3::Y, 0.0, vec3(-1.0, 1.0, 1.0))?;
        add(group, "Part", oval(), Vec3::ZERO, 1.0, vec3(4.0, 1.0, 1.0))?;
        add(NodeId::ROOT, "Spare", oval(), Vec3::ZERO, 0.0, Vec3::ONE).map(drop)
    };
    let original = Document::build(Workspace::Prop, "a", &mut Ids::seeded(1), build).unwrap();
    let (copy, notes) = Folder::new().round_trip(&original, "a.svg");
    assert_eq!(notes, [""; 0]);
    assert_eq!(outline(&copy), outline(&original));
    assert_same_boxes(&boxes(&copy), &boxes(&original));
    let paint = |shape: &Shape| (shape.fill, shape.stroke, shape.pen.cap, shape.pen.join);
    assert_eq!(paint(shape(&copy, "Part")), paint(shape(&original, "Part")));
}

#[test]
fn the_imported_page_is_kept_until_the_drawing_outgrows_it() {
    let page = |width: u32, stretch: f32| {
        let folder = Folder::new();
        let mut document =
            drawing(&format!(r#"<rect id="a" width="{width}" height="50"/>"#)).document;
        let id = id_of(&document, "a");
        document
            .alter(|tx| tx.edit(&id.into(), |node| node.transform.scale.x = stretch))
            .unwrap();
        folder.round_trip(&document, "b.svg");
        folder.text("b.svg").split('"').nth(7).unwrap().to_owned()
    };
    assert_eq!(page(50, 1.0), "0 0 400 400");
    assert_eq!(page(500, 1.0), "0 0 400 400");
    assert_eq!(page(50, 10.0), "-425 -200 500 50");
}

#[test]
fn an_export_lists_its_meshes() {
    let document = Document::build(Workspace::Level, "a", &mut Ids::seeded(1), |tx| {
        let cube = Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cube)));
        tx.insert(Position::LastIn(NodeId::ROOT), Node::new("Crate", cube))?;
        Ok::<_, EditError>(())
    });
    let (_, notes) = Folder::new().round_trip(&document.unwrap(), "a.svg");
    assert_eq!(notes, ["Meshes were left out (“Crate”)."]);
}
