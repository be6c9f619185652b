//! What an object was in its map, where its node does not say.
//!
//! A node has single precision, an entity has no size, and neither knows what it has from a
//! template or a tile. The field `tiled.object` holds the rest as a line of XML, such as
//! `<object x="33.3333" y="8"><point/><inherited property="speed"/></object>`.

use maquette_scene::Value;

use super::{
    element::{Element, Sort, finite, flag},
    kept::{self, Fields},
    properties, xml,
};
use crate::notes::Notes;

/// The children that say what kind of object an element is. A rectangle has none.
pub const SHAPES: [&str; 6] = ["point", "ellipse", "capsule", "polygon", "polyline", "text"];

/// The attributes that place an object. Each is zero if it is left out.
const GEOMETRY: [&str; 5] = ["x", "y", "width", "height", "rotation"];

const KEY: &str = "object";

pub struct Original(pub Element);

impl Original {
    /// `own` is an object as its map has it, and `whole` has all that it inherits too.
    pub fn new(own: &Element, whole: &Element) -> Self {
        let mut element = Element::new(KEY);
        for key in GEOMETRY {
            if let Some(number) = whole.get(key).and_then(finite).filter(|&it| it != 0.0) {
                element.set(key, number);
            }
        }
        element.children.extend(shape_of(whole).map(|shape| {
            let points = shape.points().unwrap_or_default().into_iter();
            let points = Vec::from_iter(points.map(|[x, y]| format!("{x},{y}"))).join(" ");
            match points.is_empty() {
                true => Element::new(&shape.tag),
                false => Element::new(&shape.tag).with("points", points),
            }
        }));

        let attributes = whole.attributes.iter().map(|(key, _)| usual_name(key));
        let attributes = attributes
            .filter(|key| attribute(own, key).is_none() && attribute(whole, key).is_some());
        let properties = properties_of(whole).filter_map(|property| property.get("name"));
        let properties = properties.filter(|name| property(own, name).is_none());
        let shape = shape_of(whole).filter(|_| shape_of(own).is_none());
        let mut inherited = Vec::from_iter(
            (attributes.map(|key| ("attribute", key)))
                .chain(properties.map(|name| ("property", name)))
                .chain(shape.map(|shape| ("shape", &*shape.tag))),
        );
        inherited.sort_unstable();
        let mark = |(sort, name)| Element::new("inherited").with(sort, name);
        Self(element.with_children(inherited.into_iter().map(mark)))
    }

    pub fn read(fields: &Fields, owner: &str, notes: &mut Notes) -> Option<Self> {
        kept::fragment(fields, KEY, owner, notes).map(Self)
    }

    pub fn keep(&self, fields: &mut Fields) {
        kept::put(fields, KEY, Value::Text(xml::write_fragment(&self.0)));
    }

    /// Whether a node alone gives all of it back.
    pub fn is_evident(&self) -> bool {
        self.number("rotation") == 0.0
            && self.numbers().all(|number| number.fract() == 0.0)
            && self.0.child("inherited").is_none()
    }

    fn number(&self, key: &str) -> f64 {
        self.0.get(key).and_then(finite).unwrap_or(0.0)
    }

    /// The kind, place and size of the object that an entity was, now that the middle of that
    /// entity's cell is at a point of its layer.
    pub fn moved_to(&self, [x, y]: [f64; 2]) -> Option<Element> {
        let (old_x, old_y) = self.0.get("middle")?.split_once(',')?;
        let (across, down) = (x - finite(old_x)?, y - finite(old_y)?);
        let mut object = Element::new("object");
        for (key, step) in GEOMETRY.into_iter().zip([across, down, 0.0, 0.0, 0.0]) {
            let number = self.number(key) + step;
            if number != 0.0 || matches!(key, "x" | "y") {
                object.set(key, number);
            }
        }
        Some(object.with_children(shape_of(&self.0).cloned()))
    }

    /// Gives an object back those of its numbers from which it differs only by rounding.
    pub fn restore_numbers(&self, object: &mut Element) {
        let noise = 1e-3 + 1e-5 * self.numbers().map(f64::abs).fold(0.0, f64::max);
        for key in GEOMETRY {
            let (old, new) = (self.number(key), object.get(key).and_then(finite));
            let difference = new.unwrap_or(0.0) - old;
            let is_same = match key {
                "rotation" => ((difference + 180.0).rem_euclid(360.0) - 180.0).abs() < 1e-3,
                _ => difference.abs() < noise,
            };
            if is_same && (old != 0.0 || new.is_some()) {
                object.set(key, old);
            }
        }
        let old = corners(&self.0);
        let new = corners(object);
        if old.len() == new.len()
            && (old.iter().zip(&new)).all(|(old, new)| (new - old).abs() < noise)
            && let Some(points) = shape_of(&self.0).and_then(|shape| shape.get("points"))
        {
            let shapes = object.children.iter_mut();
            for shape in shapes.filter(|child| child.get("points").is_some()) {
                shape.set("points", points);
            }
        }
    }

    /// Takes from an object what it inherited, and would inherit unchanged from `base`.
    pub fn leave_to(&self, base: &Element, object: &mut Element) {
        let was_inherited = |sort: &str, name: &str| {
            (self.0.all("inherited")).any(|mark| mark.get(sort) == Some(name))
        };
        // Whatever is left out is inherited, so a value that has gone back to its default is spelled.
        for (key, _) in &base.attributes {
            if let Some(default) = default_of(key).filter(|_| object.get(key).is_none()) {
                object.set(key, default);
            }
        }
        object.attributes.retain(|(key, value)| {
            let is_same = attribute(base, key).is_some_and(|it| is_same_value(key, it, value));
            !(is_same && was_inherited("attribute", key))
        });
        let is_same = |a: &Element, b: Option<&Element>| b.is_some_and(|b| is_same_element(a, b));
        object.children.retain_mut(|child| match &*child.tag {
            "properties" => {
                child.children.retain(|own| {
                    let name = own.get("name").unwrap_or_default();
                    !(was_inherited("property", name) && is_same(own, property(base, name)))
                });
                !child.children.is_empty()
            }
            tag => !(was_inherited("shape", tag) && is_same(child, shape_of(base))),
        });
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let lengths = GEOMETRY.map(|key| self.number(key));
        lengths.into_iter().chain(corners(&self.0))
    }
}

/// Whether an object can be written as one of a template. It can add to that and override it, but
/// cannot take anything away.
pub fn can_inherit(template: &Element, object: &Element) -> bool {
    let has = |it: &Element| property(object, it.get("name").unwrap_or_default()).is_some();
    properties_of(template).all(has)
        && ["gid", "name", "type"]
            .iter()
            .all(|key| attribute(template, key).is_none() || attribute(object, key).is_some())
        && (shape_of(template).is_none() || shape_of(object).is_some())
}

/// The class and the properties of a tile, which its objects inherit as they do a template's.
pub fn tile_as_template(fields: &Fields, notes: &mut Notes) -> Element {
    let object = Element::new("object").with_children(properties::write(fields, "", notes));
    object.with("type", kept::text(fields, "class").unwrap_or_default())
}

pub fn shape_of(object: &Element) -> Option<&Element> {
    (object.children.iter()).find(|child| SHAPES.contains(&child.tag.as_str()))
}

/// The coordinates of a polygon's or a polyline's corners, one after another.
fn corners(object: &Element) -> Vec<f64> {
    let points = shape_of(object).and_then(|shape| shape.points().ok());
    points.unwrap_or_default().into_flattened()
}

fn properties_of(object: &Element) -> impl Iterator<Item = &Element> {
    object.all("properties").flat_map(|list| &list.children)
}

fn property<'a>(object: &'a Element, name: &str) -> Option<&'a Element> {
    properties_of(object).find(|property| property.get("name") == Some(name))
}

/// A class has had two names, of which an export uses `type`.
fn usual_name(attribute: &str) -> &str {
    if attribute == "class" {
        "type"
    } else {
        attribute
    }
}

fn attribute<'a>(object: &'a Element, key: &str) -> Option<&'a str> {
    match key {
        "type" => object.class(),
        _ => object.given(key),
    }
}

fn default_of(attribute: &str) -> Option<&'static str> {
    match attribute {
        "width" | "height" | "rotation" => Some("0"),
        "visible" | "opacity" => Some("1"),
        _ => None,
    }
}

fn is_same_value(key: &str, a: &str, b: &str) -> bool {
    match Sort::of(key) {
        Sort::Flag => flag(a) == flag(b),
        Sort::Number => finite(a) == finite(b),
        Sort::Text => a == b,
    }
}

fn is_same_element(a: &Element, b: &Element) -> bool {
    let is_in_b = |(key, value): &(String, String)| match key.as_str() {
        "points" => a.points().ok() == b.points().ok(),
        _ => b.get(key).is_some_and(|it| is_same_value(key, it, value)),
    };
    (&a.tag, &a.text, a.attributes.len(), a.children.len())
        == (&b.tag, &b.text, b.attributes.len(), b.children.len())
        && a.attributes.iter().all(is_in_b)
        && (a.children.iter().zip(&b.children)).all(|(a, b)| is_same_element(a, b))
}
