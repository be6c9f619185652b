//! The layout of the JSON. Lengths are metres in the document's space, unless they say otherwise.

use glam::Vec2;
use maquette_geom::{self as geom, Cap, Color, FillRule, Join, Pen, Rect};
use maquette_scene::PhysicsMaterial;
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct Prop<'a> {
    pub format: &'static str,
    pub version: u32,
    pub name: &'a str,
    pub units: &'static str,
    pub axes: &'static str,
    pub pixels_per_metre: Number,
    /// Like `image`, it is null if nothing is drawn.
    pub bounds: Option<Bounds>,
    pub image: Option<Image>,
    pub material: Material,
    /// From back to front.
    pub shapes: Vec<Shape<'a>>,
    pub anchors: Vec<Anchor<'a>>,
    pub collision: Vec<Island>,
}

#[derive(Serialize)]
pub struct Bounds {
    min: Point,
    max: Point,
}

/// The PNG that the same document exports, in pixels from its top left corner.
#[derive(Serialize)]
pub struct Image {
    width: Number,
    height: Number,
    origin: Point,
}

#[derive(Serialize)]
pub struct Material {
    id: &'static str,
    mass: Number,
    friction: Number,
    bounce: Number,
}

#[derive(Serialize)]
pub struct Shape<'a> {
    pub name: &'a str,
    pub contours: Vec<Contour>,
    /// With a gradient this is its average, for games that draw none.
    pub fill: Option<String>,
    pub fill_rule: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gradient: Option<Gradient>,
    pub stroke: Option<Stroke>,
    pub opacity: Number,
    pub thickness: Number,
}

#[derive(Serialize)]
pub struct Contour {
    closed: bool,
    knots: Vec<Knot>,
}

/// A handle that is unused is left out.
#[derive(Serialize)]
struct Knot {
    at: Point,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Point>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Gradient {
    Linear {
        start: Point,
        end: Point,
        stops: Vec<Stop>,
    },
    /// It ends on the ellipse `centre + x_axis cos t + y_axis sin t`.
    Radial {
        centre: Point,
        x_axis: Point,
        y_axis: Point,
        stops: Vec<Stop>,
    },
}

#[derive(Serialize)]
pub struct Stop {
    offset: Number,
    color: String,
}

#[derive(Serialize)]
pub struct Stroke {
    color: String,
    width: Number,
    cap: &'static str,
    join: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    mitre_limit: Option<Number>,
}

#[derive(Serialize)]
pub struct Anchor<'a> {
    pub id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<&'a str>,
    pub position: Point,
    /// Of its X axis, in degrees anticlockwise, above -180 and up to 180.
    pub rotation: Number,
    /// Whether its Y axis is clockwise from its X axis.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
    pub role: &'static str,
    pub hands: &'static str,
    pub z_offset: i8,
}

/// The outer ring is anticlockwise, and the holes are clockwise.
#[derive(Serialize)]
pub struct Island {
    outer: Vec<Point>,
    holes: Vec<Vec<Point>>,
}

pub type Point = [Number; 2];

/// Written to five decimals, and with none if it is whole.
#[derive(Clone, Copy)]
pub struct Number(pub f32);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rounded = (f64::from(self.0) * 1e5).round() / 1e5;
        if rounded == f64::from(rounded as i32) {
            serializer.serialize_i32(rounded as i32)
        } else {
            serializer.serialize_f32(rounded as f32)
        }
    }
}

pub fn point(at: Vec2) -> Point {
    at.to_array().map(Number)
}

pub fn fill_rule_name(rule: FillRule) -> &'static str {
    match rule {
        FillRule::NonZero => "nonzero",
        FillRule::EvenOdd => "evenodd",
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        Self {
            min: point(rect.min),
            max: point(rect.max),
        }
    }
}

impl Image {
    pub fn of_page(page: Rect) -> Self {
        let [width, height] = point(page.size());
        Self {
            width,
            height,
            origin: point(-page.min),
        }
    }
}

impl From<PhysicsMaterial> for Material {
    fn from(physics_material: PhysicsMaterial) -> Self {
        Self {
            id: physics_material.id,
            mass: Number(physics_material.mass),
            friction: Number(physics_material.friction),
            bounce: Number(physics_material.bounce),
        }
    }
}

impl From<&geom::Contour> for Contour {
    fn from(contour: &geom::Contour) -> Self {
        let knots = contour.knots.iter().map(|knot| {
            let handle = |handle| (handle != knot.at).then(|| point(handle));
            Knot {
                at: point(knot.at),
                before: handle(knot.before),
                after: handle(knot.after),
            }
        });
        Self {
            closed: contour.closed,
            knots: knots.collect(),
        }
    }
}

impl From<&geom::Stop> for Stop {
    fn from(stop: &geom::Stop) -> Self {
        Self {
            offset: Number(stop.offset),
            color: stop.color.to_string(),
        }
    }
}

impl Stroke {
    pub fn new(color: Color, pen: Pen) -> Self {
        Self {
            color: color.to_string(),
            width: Number(pen.width),
            cap: match pen.cap {
                Cap::Round => "round",
                Cap::Butt => "butt",
                Cap::Square => "square",
            },
            join: match pen.join {
                Join::Round => "round",
                Join::Mitre => "mitre",
                Join::Bevel => "bevel",
            },
            mitre_limit: (pen.join == Join::Mitre).then_some(Number(pen.mitre_limit)),
        }
    }
}

impl Island {
    pub fn of(rings: &[Vec<Vec2>]) -> Option<Self> {
        let mut rings = rings
            .iter()
            .map(|ring| ring.iter().copied().map(point).collect());
        Some(Self {
            outer: rings.next()?,
            holes: rings.collect(),
        })
    }
}
