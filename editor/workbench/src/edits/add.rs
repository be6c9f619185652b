//! Edits that bring new nodes in.

use std::{f32::consts::TAU, path::Path as FilePath};

use glam::{Affine2, Vec2, Vec3, vec2};
use maquette_geom::{Bitmap, Path, Pen, Solid, Transform};
use maquette_scene::{
    Class, Document, EditError, Kind, Linked, Mesh, MeshSource, Node, NodeId, Outline, Position,
    Reference, Resource, Selection, Shape, Transaction,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::objects;
use crate::units::Units;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Flat(Flat),
    Solid(Solid),
    Group,
    /// An object of a class that stands freely.
    Object(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub fn must_stand(self) -> bool {
        matches!(self, Self::Object(class) if maquette_nav::Level::must_stand(class))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Flat(flat) => {
                ["Rectangle", "Circle", "Triangle", "Hexagon", "Star", "Line"][flat as usize]
            }
            Self::Solid(solid) => solid.name(),
            Self::Group => "Group",
            Self::Object(class) => Class::named(class).map_or(class, |class| class.title),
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

/// A solid stands on `at`. Anything else is centred there.
pub fn primitive(
    tx: &mut Transaction,
    primitive: Primitive,
    at: Vec3,
    selected: &Selection,
) -> Result<NodeId, EditError> {
    let width = Units::of(tx.workspace()).new_size;
    let (kind, transform) = match primitive {
        Primitive::Flat(flat) => (Kind::Shape(flat.shape(width)), Transform::at(at)),
        Primitive::Object(class) => {
            return objects::place(tx, class, at, selected);
        }
        Primitive::Group => (Kind::Group, Transform::at(at)),
        Primitive::Solid(solid) => {
            let lift = -solid.mesh().bounds().min.z * width;
            let transform = Transform {
                scale: Vec3::splat(width),
                ..Transform::at(at + Vec3::Z * lift)
            };
            (Kind::Mesh(Mesh::new(MeshSource::Solid(solid))), transform)
        }
    };
    at_top_level(tx, primitive.name(), kind, transform)
}

/// A shape from the pen, with its origin in its own middle.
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

/// It goes behind everything, and faint, so that what is traced over it stands out.
pub fn reference(
    tx: &mut Transaction,
    image: &Linked<Bitmap>,
    at: Vec3,
    side: f32,
) -> Result<NodeId, EditError> {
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
    tx.insert(Position::FirstIn(NodeId::ROOT), node)
}

pub fn paste(tx: &mut Transaction, source: &Document) -> Result<Vec<NodeId>, EditError> {
    tx.graft(
        source,
        &Vec::from_iter(source.children(NodeId::ROOT)),
        NodeId::ROOT,
    )
}

/// Copies a whole document into a group of its name.
pub fn import(tx: &mut Transaction, source: &Document) -> Result<NodeId, EditError> {
    let group = at_top_level(tx, &source.root().name, Kind::Group, Transform::IDENTITY)?;
    tx.graft(
        source,
        &Vec::from_iter(source.children(NodeId::ROOT)),
        group,
    )?;
    let origin = maquette_interchange::origin_within(tx, source).as_vec3();
    tx.edit(&group.into(), |node| node.transform.translation = origin)?;
    Ok(group)
}

pub fn file_stem(path: &FilePath) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The names among a node's children, from which to make ones that are free.
pub struct Names {
    taken: FxHashSet<String>,
    /// Where the search for each stem stopped, so that naming many copies is not quadratic.
    last_numbers: FxHashMap<String, u32>,
}

impl Names {
    pub fn under(document: &Document, parent: NodeId) -> Self {
        let names = document
            .children(parent)
            .filter_map(|id| Some(document.node(id)?.name.clone()));
        Self::among(names)
    }

    pub fn among(names: impl Iterator<Item = String>) -> Self {
        Self {
            taken: names.collect(),
            last_numbers: FxHashMap::default(),
        }
    }

    /// `name` if it is free, and otherwise "Crate 2", "Crate 3" and so on.
    pub fn claim(&mut self, name: &str) -> String {
        let stem = match name.rsplit_once(' ') {
            Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
            _ => name,
        };
        let number = self.last_numbers.entry(stem.to_owned()).or_insert(1);
        let mut candidate = name.to_owned();
        while !self.taken.insert(candidate.clone()) {
            *number += 1;
            candidate = format!("{stem} {number}");
        }
        candidate
    }
}

pub fn at_top_level(
    tx: &mut Transaction,
    name: &str,
    kind: Kind,
    transform: Transform,
) -> Result<NodeId, EditError> {
    let name = Names::under(tx, NodeId::ROOT).claim(name);
    tx.insert(
        Position::LastIn(NodeId::ROOT),
        Node::new(name, kind).with_transform(transform),
    )
}

/// An open shape. The usual dark stroke would be all but invisible with no fill inside it.
fn line(path: Path, usual_width: f32) -> Shape {
    let pen = Pen::round(usual_width / 24.0);
    Shape {
        fill: None,
        stroke: Some(Shape::DEFAULT_FILL),
        pen,
        ..Shape::new(path.into())
    }
}
