//! A prop as JSON, for a game to read: its shapes, anchors, material and collision outline.

mod records;

use glam::{Affine2, Vec2};
use maquette_geom::{Color, Path, PathGeometry, Pen, Rect};
use maquette_scene::{
    Anchor, Document, FileError, Gradient, GradientKind, Graph, Kind, Outputs, PIXELS_PER_METRE,
    Placed, Shape, Slot, Workspace,
};

pub use self::records::Number;
use self::records::point;
use crate::{
    anchor,
    notes::{MATERIAL_FIELD, Notes},
    plan::{self, PIXELS_FROM_METRES},
};

/// Rises when a game that reads the last version could misread this one.
const VERSION: u32 = 1;
const COLLISION_TOLERANCE: f32 = 0.5 / PIXELS_PER_METRE;

pub fn export(document: &Document, outputs: Outputs) -> Result<Vec<String>, FileError> {
    let graph = Graph::new(document);
    let mut notes = Notes::default();
    notes.add_root(document.root(), &[MATERIAL_FIELD]);
    notes.add_clips(document, &graph);
    let (mut shapes, mut paths, mut anchors) = (Vec::new(), Vec::new(), Vec::new());
    for (_, placed) in graph.iter() {
        if !placed.world_from_node.is_finite() {
            notes.add_for("Objects too large to measure were left out", &placed.node);
            continue;
        }
        match &placed.node.kind {
            Kind::Shape(_) if !placed.visible => {
                notes.add_hidden(&placed.node);
                continue;
            }
            Kind::Shape(_) if placed.node.is_clip() => {}
            Kind::Picture(_) | Kind::Artwork(_) if placed.visible => paths.extend(covered(placed)),
            Kind::Shape(shape) => {
                if shape.outline.text().is_some() {
                    notes.add_for("Text became its outlines", &placed.node);
                }
                if !shape.has_plain_paint() {
                    notes.add_for("Strokes became solid, of one colour and over their fills, and gradients lost their focus and their repeats", &placed.node);
                }
                let mut shape = shape.clone();
                shape.bake(plan::flatten(placed.world_from_node));
                paths.push(geometry(&shape));
                shapes.push(shape_record(placed, &shape));
            }
            Kind::Anchor(anchor) => anchors.push(anchor_record(&graph, placed, *anchor)),
            _ => {}
        }
        notes.add_native_only(&placed.node);
        plan::note_losses(placed, &mut notes);
    }

    let ink = Some(plan::ink(&graph)).filter(|ink| !ink.is_empty());
    let islands = PathGeometry::silhouette(&paths, COLLISION_TOLERANCE);
    let prop = records::Prop {
        format: "maquette-prop",
        version: VERSION,
        name: &document.root().name,
        units: "metres",
        axes: "+X right, +Y up",
        pixels_per_metre: Number(PIXELS_PER_METRE),
        bounds: ink
            .map(|ink| Rect::from_points(ink.corners().map(|at| at / PIXELS_FROM_METRES)).into()),
        image: ink.map(|_| records::Image::of_page(plan::picture_page(&graph))),
        material: document.physics_material().into(),
        shapes,
        anchors,
        collision: islands
            .iter()
            .filter_map(|rings| records::Island::of(rings))
            .collect(),
    };
    let text = serde_json::to_string_pretty(&prop).expect("records have only text for keys");
    outputs.write(with_points_on_one_line(&text).as_bytes())?;
    Ok(notes.into_sentences())
}

/// Whether a prop's JSON would say what the document is. Outside the Prop workspace, that takes
/// shapes, and nothing that only a 3D scene has.
pub fn is_prop(document: &Document) -> bool {
    let graph = Graph::new(document);
    let nodes = || graph.iter().map(|(_, placed)| &placed.node);
    let has_shapes = nodes().any(|node| node.is_drawing());
    let is_3d = nodes().any(|node| match node.kind {
        Kind::Mesh(_) | Kind::Terrain(_) | Kind::Walkmesh(_) => true,
        Kind::Entity(_) => node.piece().is_none(),
        _ => false,
    });
    match document.workspace() {
        Workspace::Prop => has_shapes || !is_3d,
        _ => has_shapes && !is_3d,
    }
}

/// The area that a drawing covers, as it is seen from above. A picture covers its box.
pub fn covered(placed: &Placed) -> Option<PathGeometry> {
    let card = |area: Rect| Shape {
        stroke: None,
        ..Shape::new(Path::polygon(area.corners()).into())
    };
    let mut shape = match &placed.node.kind {
        Kind::Shape(shape) if !placed.node.is_clip() => shape.clone(),
        Kind::Picture(picture) => card(Rect::centred(Vec2::ZERO, picture.size)),
        Kind::Artwork(artwork) => card(artwork.bounds),
        _ => return None,
    };
    shape.bake(plan::flatten(placed.world_from_node));
    Some(geometry(&shape))
}

pub fn geometry(shape: &Shape) -> PathGeometry {
    PathGeometry {
        path: shape.outline.path().into_owned(),
        fill: shape.fill.map(|_| shape.fill_rule),
        stroke: stroke(shape).map(|(_, pen)| pen),
    }
}

fn stroke(shape: &Shape) -> Option<(Color, Pen)> {
    shape
        .flat_stroke()
        .zip((shape.pen.width > 0.0).then_some(shape.pen))
}

/// `shape` is already in the document's space.
fn shape_record<'a>(placed: &'a Placed, shape: &Shape) -> records::Shape<'a> {
    records::Shape {
        name: &placed.node.name,
        contours: shape
            .outline
            .path()
            .contours
            .iter()
            .map(Into::into)
            .collect(),
        fill: shape.flat_fill().map(|color| color.to_string()),
        fill_rule: records::fill_rule_name(shape.fill_rule),
        gradient: shape
            .fill
            .and(shape.gradient.as_ref())
            .and_then(gradient_record),
        stroke: stroke(shape).map(|(color, pen)| records::Stroke::new(color, pen)),
        opacity: Number(placed.opacity),
        thickness: Number(shape.thickness * placed.world_from_node.z_axis.length()),
    }
}

/// A gradient that is seen edge on has none.
fn gradient_record(gradient: &Gradient) -> Option<records::Gradient> {
    let Affine2 {
        matrix2: axes,
        translation: origin,
    } = gradient.shape_from_gradient;
    let stops = gradient.ramp.stops().iter().map(Into::into).collect();
    axes.inverse().is_finite().then(|| match gradient.kind {
        GradientKind::Linear => records::Gradient::Linear {
            start: point(origin),
            // Colour is constant along the Y axis, which a shear leaves aslant. Two points can
            // describe the gradient only if they are measured square to that.
            end: point(origin + axes.x_axis.reject_from(axes.y_axis)),
            stops,
        },
        GradientKind::Radial => records::Gradient::Radial {
            centre: point(origin),
            x_axis: point(axes.x_axis),
            y_axis: point(axes.y_axis),
            stops,
        },
    })
}

fn anchor_record<'a>(graph: &'a Graph, placed: &'a Placed, anchor: Anchor) -> records::Anchor<'a> {
    let frame = plan::flatten(placed.world_from_node);
    let parent = placed.parent.filter(|&parent| parent != Slot::ROOT);
    let degrees = (frame.transform_vector2(Vec2::X).to_angle().to_degrees() * 1e3).round() / 1e3;
    records::Anchor {
        id: &placed.node.name,
        parent: parent.map(|parent| graph[parent].node.name.as_str()),
        position: point(frame.translation),
        rotation: Number(if degrees <= -180.0 { 180.0 } else { degrees }),
        mirrored: frame.matrix2.determinant() < 0.0,
        role: anchor::role_name(anchor.role),
        hands: anchor::hands_name(anchor.hands),
        z_offset: anchor.z_offset,
    }
}

/// serde_json gives each coordinate a line. Text cannot hold a raw line break, so a line that
/// starts like a number is one.
pub fn with_points_on_one_line(pretty: &str) -> String {
    let mut text = String::new();
    let mut follows_number = false;
    for line in pretty.lines() {
        let bare = line.trim_start();
        let is_number = bare.starts_with(|first: char| first == '-' || first.is_ascii_digit());
        if is_number || follows_number {
            text.pop();
            if is_number && follows_number {
                text.push(' ');
            }
            text.push_str(bare);
        } else {
            text.push_str(line);
        }
        text.push('\n');
        follows_number = is_number;
    }
    text
}
