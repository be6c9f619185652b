//! The animations and the collision shapes of tiles.
//!
//! Tiled's collision shapes have ids, classes and properties that a [`Collider`] lacks. So their
//! element is also kept whole, and is what is written for as long as it gives the same colliders.

use std::f32::consts::TAU;

use glam::Vec2;
use maquette_geom::Path;
use maquette_scene::{AnimationFrame, Collider, FileError, TileSet};

use super::{element::Element, kept, original::shape_of};

/// How many corners stand for an ellipse.
const ELLIPSE_CORNERS: u8 = 16;

/// Gives a set what the element of one of its tiles has.
pub fn read(tile: &Element, index: u32, set: &mut TileSet) -> Result<(), FileError> {
    let frame = |frame: &Element| {
        Ok(AnimationFrame {
            tile: frame.required("tileid")?,
            milliseconds: frame.required("duration")?,
        })
    };
    let frames = tile.all("animation").flat_map(|list| list.all("frame"));
    let frames = frames.map(frame).collect::<Result<Vec<_>, FileError>>()?;
    set.animations
        .extend((!frames.is_empty()).then_some((index, frames)));
    let colliders = colliders_of(tile)?;
    set.colliders
        .extend((!colliders.is_empty()).then_some((index, colliders)));
    Ok(())
}

/// Gives the element of a tile, which has what its fields kept, its animation and its colliders.
pub fn write(set: &TileSet, index: u32, tile: &mut Element) {
    let has_changed = |colliders: &&Vec<_>| colliders_of(tile).ok().as_ref() != Some(colliders);
    if let Some(colliders) = set.colliders.get(&index).filter(has_changed) {
        let objects = (1..)
            .zip(colliders)
            .map(|(id, collider)| object(id, collider));
        let layer = Element::new("objectgroup")
            .with("draworder", "index")
            .with_children(objects);
        replace_child(tile, layer);
    }
    if let Some(frames) = set.animations.get(&index) {
        let frame = |frame: &AnimationFrame| {
            Element::new("frame")
                .with("tileid", frame.tile)
                .with("duration", frame.milliseconds)
        };
        replace_child(
            tile,
            Element::new("animation").with_children(frames.iter().map(frame)),
        );
    }
}

/// Takes an animation out of a tile's fields, since its set holds all of it.
pub fn forget_animation(fields: &mut kept::Fields) {
    fields.remove(&format!("{}animation", kept::PREFIX));
}

fn replace_child(tile: &mut Element, child: Element) {
    tile.children.retain(|old| old.tag != child.tag);
    tile.children
        .extend((!child.children.is_empty()).then_some(child));
}

fn colliders_of(tile: &Element) -> Result<Vec<Collider>, FileError> {
    let objects = tile
        .all("objectgroup")
        .flat_map(|layer| layer.all("object"));
    objects
        .filter_map(|object| collider(object).transpose())
        .collect()
}

/// A point, or a shape with no area, is no collider.
fn collider(object: &Element) -> Result<Option<Collider>, FileError> {
    let number = |key| Ok::<_, FileError>(object.number(key)?.unwrap_or(0.0) as f32);
    let (origin, size) = (
        Vec2::new(number("x")?, number("y")?),
        Vec2::new(number("width")?, number("height")?),
    );
    let tag = shape_of(object).map_or("rectangle", |shape| &shape.tag);
    let corners: Vec<Vec2> = match (tag, shape_of(object)) {
        ("polygon" | "polyline", Some(shape)) => (shape.points()?.into_iter())
            .map(|[x, y]| Vec2::new(x as f32, y as f32))
            .collect(),
        _ if !size.is_finite() || size.min_element() <= 0.0 => Vec::new(),
        ("rectangle", _) => vec![Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)],
        ("ellipse", _) => (0..ELLIPSE_CORNERS)
            .map(|corner| Vec2::from_angle(TAU * f32::from(corner) / f32::from(ELLIPSE_CORNERS)))
            .map(|direction| (direction + 1.0) * size * 0.5)
            .collect(),
        ("capsule", _) => {
            let path = Path::rounded_rectangle(size, Vec2::splat(size.min_element() * 0.5));
            let mut corners = path.contours[0].flatten(size.max_element() * 0.01);
            corners.dedup();
            if corners.first() == corners.last() {
                corners.pop();
            }
            corners
                .into_iter()
                .map(|corner| corner + size * 0.5)
                .collect()
        }
        _ => Vec::new(),
    };
    let turn = Vec2::from_angle(number("rotation")?.to_radians());
    // Rounding makes the corners the same on every computer, whatever its sines are.
    let placed = |corner| ((origin + turn.rotate(corner)) * 256.0).round() / 256.0 + 0.0;
    let corners = Vec::from_iter(corners.into_iter().map(placed));
    Ok(match (tag, corners.len()) {
        ("polyline", 2..) => Some(Collider::Polyline(corners)),
        (_, 3..) => Some(Collider::Polygon(corners)),
        _ => None,
    })
}

fn object(id: u32, collider: &Collider) -> Element {
    let tag = match collider {
        Collider::Polygon(_) => "polygon",
        Collider::Polyline(_) => "polyline",
    };
    let points = collider
        .corners()
        .iter()
        .map(|corner| format!("{},{}", corner.x, corner.y));
    let shape = Element::new(tag).with("points", Vec::from_iter(points).join(" "));
    Element::new("object")
        .with("id", id)
        .with("x", 0)
        .with("y", 0)
        .with_children([shape])
}
