//! A prop on its way to a game, in each format.

use glam::{Affine2, Quat, Vec2, Vec3, vec2, vec3};
use maquette_geom::{Color, Pen, Ramp, Transform};
use maquette_interchange::{Format, save};
use maquette_scene::{
    Anchor, Document, EditError, Gradient, GradientKind, Graph, Hands, Ids, Kind, Linked, Node,
    NodeId, Outline, PhysicsMaterial, Position, Reference, Resource, Role, Shape, Workspace,
};
use resvg::tiny_skia::Pixmap;
use serde_json::{Value, json};

use crate::folder::{Folder, boxes, named, refusal};

const TIP: Anchor = Anchor {
    role: Role::Effect,
    hands: Hands::Left,
    z_offset: -3,
};

fn plank(size: Vec2) -> Shape {
    Shape {
        stroke: None,
        ..Shape::new(Outline::Rectangle {
            size,
            corner_radius: 0.0,
        })
    }
}

fn node(name: &str, kind: Kind, translation: Vec3, degrees: f32) -> Node {
    let rotation = Quat::from_rotation_z(degrees.to_radians());
    Node::new(name, kind).with_transform(Transform {
        translation,
        rotation,
        scale: Vec3::ONE,
    })
}

fn only(node: Node) -> Document {
    let insert = |tx: &mut maquette_scene::Transaction| {
        tx.insert(Position::LastIn(NodeId::ROOT), node).map(drop)
    };
    Document::build(Workspace::Prop, "a", &mut Ids::seeded(1), insert).unwrap()
}

/// A T from (-0.3, -0.5) to (0.3, 0.7), beside things that must not count towards its size.
fn hammer() -> Document {
    let head = Shape {
        gradient: Some(Gradient::new(
            GradientKind::Linear,
            Ramp::between(Color::rgb(0xFF0000), Color::rgb(0x0000FF)),
            Affine2::from_cols(vec2(0.2, 0.1), Vec2::Y, Vec2::X * -0.1),
        )),
        thickness: 0.25,
        ..plank(vec2(0.6, 0.2))
    };
    let document = Document::build(Workspace::Prop, "Hammer", &mut Ids::seeded(1), |tx| {
        tx.set_physics_material(PhysicsMaterial::ALL[1])?;
        let image = tx.add_resource(Resource::Image(Linked {
            embedded: None,
            path: "/photo.png".into(),
            content: Err("missing".to_owned()),
        }));
        let photo = Kind::Reference(Reference {
            image,
            size: Vec2::splat(9.0),
        });
        let mut spare = node(
            "Spare",
            Kind::Shape(plank(Vec2::splat(5.0))),
            Vec3::ZERO,
            0.0,
        );
        spare.visible = false;
        let mut add = |parent, node| tx.insert(Position::LastIn(parent), node);
        add(NodeId::ROOT, node("Photo", photo, Vec3::ZERO, 0.0))?;
        add(NodeId::ROOT, spare)?;
        add(
            NodeId::ROOT,
            node(
                "Handle",
                Kind::Shape(plank(vec2(0.1, 1.0))),
                Vec3::ZERO,
                0.0,
            ),
        )?;
        let head = add(
            NodeId::ROOT,
            node("Head", Kind::Shape(head), Vec3::Y * 0.6, 0.0),
        )?;
        add(head, node("tip", Kind::Anchor(TIP), Vec3::X * 0.3, -180.0))?;
        add(
            NodeId::ROOT,
            node(
                "grip",
                Kind::Anchor(Anchor::default()),
                Vec3::Y * -0.4,
                30.0,
            ),
        )?;
        Ok::<_, EditError>(())
    });
    document.unwrap()
}

fn as_json(document: &Document) -> Value {
    let folder = Folder::new();
    save(document, &folder.path("a.json")).unwrap();
    serde_json::from_str(&folder.text("a.json")).unwrap()
}

#[test]
fn json_holds_the_whole_prop_in_the_documents_space() {
    let contours = |corners: [[f64; 2]; 4]| json!([{ "closed": true, "knots": corners.map(|at| json!({ "at": at })) }]);
    let expected = json!({
        "format": "maquette-prop", "version": 1, "name": "Hammer",
        "units": "metres", "axes": "+X right, +Y up", "pixels_per_metre": 200,
        "bounds": { "min": [-0.3, -0.5], "max": [0.3, 0.7] },
        "image": { "width": 120, "height": 240, "origin": [60, 140] },
        "material": { "id": "metal", "mass": 8, "friction": 0.4, "bounce": 0.05 },
        "shapes": [
            {
                "name": "Handle",
                "contours": contours([[0.05, -0.5], [0.05, 0.5], [-0.05, 0.5], [-0.05, -0.5]]),
                "fill": "#C8A165", "fill_rule": "nonzero", "stroke": null,
                "opacity": 1, "thickness": 0,
            },
            {
                "name": "Head",
                "contours": contours([[0.3, 0.5], [0.3, 0.7], [-0.3, 0.7], [-0.3, 0.5]]),
                "fill": "#800080", "fill_rule": "nonzero", "stroke": null,
                "gradient": {
                    "kind": "linear", "start": [-0.1, 0.6], "end": [0.1, 0.6],
                    "stops": [{ "offset": 0, "color": "#FF0000" }, { "offset": 1, "color": "#0000FF" }],
                },
                "opacity": 1, "thickness": 0.25,
            },
        ],
        "anchors": [
            {
                "id": "tip", "parent": "Head", "position": [0.3, 0.6], "rotation": 180,
                "role": "effect", "hands": "left", "z_offset": -3,
            },
            {
                "id": "grip", "position": [0, -0.4], "rotation": 30,
                "role": "grip", "hands": "both", "z_offset": 1,
            },
        ],
        "collision": [{
            "outer": [
                [-0.3, 0.7], [-0.3, 0.5], [-0.05, 0.5], [-0.05, -0.5],
                [0.05, -0.5], [0.05, 0.5], [0.3, 0.5], [0.3, 0.7],
            ],
            "holes": [],
        }],
    });
    assert_eq!(as_json(&hammer()), expected);
}

#[test]
fn json_keeps_curves_and_strokes_and_the_holes_that_they_leave() {
    let hoop = Shape {
        fill: None,
        pen: Pen::round(0.1),
        ..Shape::new(Outline::Ellipse { size: Vec2::ONE })
    };
    let prop = as_json(&only(Node::new("Hoop", Kind::Shape(hoop))));
    let shape = &prop["shapes"][0];
    assert_eq!(
        shape["contours"][0]["knots"][0],
        json!({ "at": [0, -0.5], "before": [-0.27614, -0.5], "after": [0.27614, -0.5] })
    );
    assert_eq!(
        shape["stroke"],
        json!({ "color": "#202020", "width": 0.1, "cap": "round", "join": "round" })
    );
    assert_eq!(prop["collision"][0]["holes"].as_array().unwrap().len(), 1);
}

#[test]
fn the_png_is_cropped_and_clear_and_lines_up_with_the_json() {
    let folder = Folder::new();
    save(&hammer(), &folder.path("a.png")).unwrap();
    let picture = Pixmap::load_png(folder.path("a.png")).unwrap();
    let image = &as_json(&hammer())["image"];
    assert_eq!(
        [&image["width"], &image["height"]],
        [picture.width(), picture.height()]
    );
    let origin = [0, 1].map(|axis| image["origin"][axis].as_i64().unwrap());
    let at = |x: i64, y: i64| {
        let pixel = picture
            .pixel((origin[0] + x) as u32, (origin[1] - y) as u32)
            .unwrap();
        Color([pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()])
    };
    assert_eq!([at(9, 0), at(10, 0)], [Shape::DEFAULT_FILL, Color([0; 4])]);
    assert_eq!(
        [at(-60, 140), at(59, 140)],
        [0xFF0000, 0x0000FF].map(Color::rgb)
    );
}

#[test]
fn a_png_of_nothing_or_of_an_absurd_size_is_refused() {
    let folder = Folder::new();
    let cause = |kind| {
        save(&only(Node::new("a", kind)), &folder.path("a.png"))
            .unwrap_err()
            .cause
    };
    assert!(cause(Kind::Group).starts_with("there is nothing to draw"));
    assert!(cause(Kind::Shape(plank(vec2(100.0, 1.0)))).contains("20000 × 200 px"));
    assert!(cause(Kind::Shape(plank(Vec2::splat(50.0)))).contains("10000 × 10000 px"));
    assert!(!folder.path("a.png").exists());
}

#[test]
fn formats_that_are_only_for_export_do_not_open() {
    let only_exported = Format::ALL.into_iter().filter(|format| !format.can_open());
    assert_eq!(Vec::from_iter(only_exported), [Format::Png, Format::Godot]);
    assert_eq!(
        refusal("a.png", ""),
        "a.png: a PNG picture can be exported but not opened"
    );
    assert!(refusal("a.json", "{}").ends_with("not opened"));
}

#[test]
fn anchors_come_back_from_svg() {
    let folder = Folder::new();
    let (copy, _) = folder.round_trip(&hammer(), "a.svg");
    assert!(
        folder
            .text("a.svg")
            .contains(r#"viewBox="-60 -140 120 240""#)
    );
    assert_eq!(named(&copy, "tip").kind, Kind::Anchor(TIP));
    let frames = |document| {
        let graph = Graph::new(document);
        let anchors = graph
            .iter()
            .filter(|(_, placed)| matches!(placed.node.kind, Kind::Anchor(_)));
        Vec::from_iter(anchors.map(|(_, placed)| placed.world_from_node))
    };
    let original = hammer();
    let (before, after) = (frames(&original), frames(&copy));
    assert_eq!(after.len(), 2);
    for (before, after) in before.into_iter().zip(after) {
        assert!(before.abs_diff_eq(after, 1e-5), "{before} became {after}");
    }
}

#[test]
fn a_thick_shape_is_a_solid_in_obj() {
    let folder = Folder::new();
    let (copy, _) = folder.round_trip(&hammer(), "a.obj");
    let [handle, head] = boxes(&copy)[..] else {
        panic!("the handle and the head are all that show")
    };
    assert_eq!(handle.size().z, 0.0);
    assert!(head.min.abs_diff_eq(vec3(-0.3, 0.5, 0.0), 1e-6));
    assert!(head.max.abs_diff_eq(vec3(0.3, 0.7, 0.25), 1e-6));
    assert!(folder.text("a.mtl").contains("Colour_800080"));
}

#[test]
fn each_format_lists_what_it_does_not_keep() {
    let folder = Folder::new();
    let subjects = |document: &Document, name| {
        let notes = save(document, &folder.path(name)).unwrap();
        Vec::from_iter(notes.iter().flat_map(|note| note.split(' ').next())).join(" ")
    };
    let cases = [
        ("a.svg", "Materials Reference Thickness"),
        ("a.png", "Materials Reference Thickness Hidden Anchors"),
        ("a.json", "Reference Hidden"),
        (
            "a.obj",
            "Materials Reference Hidden Shapes Groups Gradients Thick Anchors",
        ),
    ];
    for (name, expected) in cases {
        assert_eq!(subjects(&hammer(), name), expected);
    }
    let joint = only(Node::new("Elbow", Kind::Joint(Box::default())));
    assert_eq!(subjects(&joint, "a.svg"), "Joints'");
}
