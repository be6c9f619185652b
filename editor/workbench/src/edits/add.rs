//! Edits that bring new nodes in.

use std::{f32::consts::TAU, sync::Arc};

use glam::{Affine2, Vec2, Vec3, vec2};
use maquette_geom::{Bitmap, Path, Pen, Solid, Transform};
use maquette_scene::{
    Class, Document, EditError, Graph, Kind, Linked, Mesh, MeshSource, Node, NodeId, Outline,
    Position, Reference, Resource, Selection, Shape, Transaction,
};
use serde::{Deserialize, Serialize};

use super::objects;
use crate::{
    edit::{Applied, Edit},
    edits::naming::{at_top_level, file_stem},
    units::{Units, counted},
};

/// Something that the Add menu makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Primitive {
    Flat(Flat),
    Solid(Solid),
    Group,
    /// A free-standing object of the class with this id.
    Object(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Flat {
    Rectangle,
    Circle,
    Triangle,
    Hexagon,
    Star,
    Line,
}

impl Primitive {
    /// Whether it belongs on the walkmesh, as a creature does.
    pub fn must_stand(&self) -> bool {
        matches!(self, Self::Object(class) if maquette_nav::Level::must_stand(class))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Flat(flat) => {
                ["Rectangle", "Circle", "Triangle", "Hexagon", "Star", "Line"][*flat as usize]
            }
            Self::Solid(solid) => solid.name(),
            Self::Group => "Group",
            Self::Object(class) => Class::named(class).map_or(class, |class| class.title()),
        }
    }
}

impl Flat {
    fn shape(self, width: f32) -> Shape {
        let size = Vec2::splat(width);
        let ring = |corners: u32, dent: f32| {
            Path::polygon((0..corners).map(|corner| {
                let radius = width * if corner % 2 == 0 { 0.5 } else { 0.5 * dent };
                Vec2::from_angle(TAU * corner as f32 / corners as f32).perp() * radius
            }))
        };
        match self {
            Self::Rectangle => Shape::new(Outline::Rectangle {
                size,
                corner_radius: 0.0,
            }),
            Self::Circle => Shape::new(Outline::Ellipse { size }),
            Self::Triangle => {
                let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.0, 0.5)];
                Shape::new(Path::polygon(corners.map(|corner| corner * width)).into())
            }
            Self::Hexagon => Shape::new(ring(6, 1.0).into()),
            Self::Star => Shape::new(ring(10, 0.45).into()),
            Self::Line => {
                let path = Path::polyline([vec2(-0.5 * width, 0.0), vec2(0.5 * width, 0.0)]);
                line(path, width)
            }
        }
    }
}

/// Adds a primitive at a point of the world. A solid stands on it, and anything else is centred there.
#[derive(Clone, Debug, PartialEq)]
pub struct AddPrimitive(pub Primitive, pub Vec3);

impl Edit for AddPrimitive {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let (primitive, at) = (&self.0, self.1);
        let width = Units::of(tx.workspace()).new_size;
        let (kind, transform) = match primitive {
            Primitive::Flat(flat) => (Kind::Shape(flat.shape(width)), Transform::at(at)),
            Primitive::Object(class) => {
                return Ok(Some(vec![objects::place(tx, class, at, targets)?]));
            }
            Primitive::Group => (Kind::Group, Transform::at(at)),
            Primitive::Solid(solid) => {
                let lift = -solid.mesh().bounds().min.z * width;
                let transform = Transform {
                    scale: Vec3::splat(width),
                    ..Transform::at(at + Vec3::Z * lift)
                };
                (Kind::Mesh(Mesh::new(MeshSource::Solid(*solid))), transform)
            }
        };
        Ok(Some(vec![at_top_level(
            tx,
            primitive.name(),
            kind,
            transform,
        )?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Add {}", self.0.name())
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds a primitive that is centred on the selected joint, and moves with it.
#[derive(Clone, Debug, PartialEq)]
pub struct AddToJoint(pub Primitive);

impl Edit for AddToJoint {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let joint = targets.active().ok_or(EditError::Gone)?;
        let at = tx.world_from_node(joint).translation.into();
        let added = AddPrimitive(self.0.clone(), at).apply(tx, graph, targets)?;
        for &id in added.iter().flatten() {
            tx.edit(&id.into(), |node| node.transform.translation = at)?;
            tx.hang(id, joint)?;
        }
        Ok(added)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Add {}", self.0.name())
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds a picture to trace over. It is placed behind everything and faded, so that the tracing
/// stands out.
#[derive(Clone, Debug, PartialEq)]
pub struct AddReference {
    pub image: Linked<Bitmap>,
    pub at: Vec3,
    pub longer_side: f32,
}

impl Edit for AddReference {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let (image, at, side) = (&self.image, self.at, self.longer_side);
        let pixels = image
            .content
            .as_ref()
            .map_or(Vec2::ONE, |bitmap| bitmap.size().as_vec2());
        let reference = Reference {
            image: tx.add_resource(Resource::Image(image.clone())),
            size: pixels / pixels.max_element() * side,
        };
        let mut node = Node::new(file_stem(&image.path), Kind::Reference(reference))
            .with_transform(Transform::at(at));
        node.opacity = 0.5;
        Ok(Some(vec![
            tx.insert(Position::FirstIn(NodeId::ROOT), node)?,
        ]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Add {}", file_stem(&self.image.path))
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds copies of the top nodes of another document.
#[derive(Clone, Debug, PartialEq)]
pub struct PasteNodes(pub Arc<Document>);

impl Edit for PasteNodes {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let tops = Vec::from_iter(self.0.children(NodeId::ROOT));
        tx.graft(&self.0, &tops, NodeId::ROOT).map(Some)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!(
            "Paste {}",
            counted(self.0.children(NodeId::ROOT).count(), "object")
        )
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Copies a whole document into a new group that is named after it.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportDocument(pub Arc<Document>);

impl Edit for ImportDocument {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let source = &*self.0;
        let group = at_top_level(tx, &source.root().name, Kind::Group, Transform::IDENTITY)?;
        tx.graft(
            source,
            &Vec::from_iter(source.children(NodeId::ROOT)),
            group,
        )?;
        let origin = maquette_interchange::origin_within(tx, source).as_vec3();
        tx.edit(&group.into(), |node| node.transform.translation = origin)?;
        Ok(Some(vec![group]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Import {}", self.0.root().name)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds a shape from the pen, with its origin in its own middle.
pub fn drawn(tx: &mut Transaction, path: &Path, height: f32) -> Result<NodeId, EditError> {
    let centre = path.bounds().centre();
    let path = path.transformed(Affine2::from_translation(-centre));
    let is_closed = path.contours.iter().all(|contour| contour.closed);
    let (name, shape) = if is_closed {
        ("Shape", Shape::new(path.into()))
    } else {
        ("Line", line(path, Units::of(tx.workspace()).new_size))
    };
    at_top_level(
        tx,
        name,
        Kind::Shape(shape),
        Transform::at(centre.extend(height)),
    )
}

/// Makes an open shape. The usual dark stroke would be all but invisible with no fill inside it.
fn line(path: Path, usual_width: f32) -> Shape {
    let pen = Pen::round(usual_width / 24.0);
    Shape {
        fill: None,
        stroke: Some(Shape::DEFAULT_FILL),
        pen,
        ..Shape::new(path.into())
    }
}
