//! Maps of the Tiled editor, as XML (.tmx) or JSON (.tmj).
//!
//! The two syntaxes say the same things, so `xml` and `json` only convert between text and a tree of
//! [elements](element::Element) that has TMX's names. `import` and `export` know nothing else.
//! What Tiled needs back and a document has no use for travels in fields: see `kept`.
//! `original` and `links` use those to write back as it was whatever has not been edited, and
//! `in_place` makes only the edits in the text of the file that was opened.

mod cells;
pub mod class_files;
mod element;
mod export;
mod extent;
mod grid;
mod ids;
mod import;
mod in_place;
mod json;
mod kept;
mod links;
mod original;
mod properties;
mod saving;
mod terrain;
mod text;
mod tile_data;
mod typed;
pub mod world;
mod xml;

use glam::Vec2;
use maquette_geom::{Color, Pen};
use maquette_scene::{Document, Kind, Node, Orientation, Outline, PIXELS_PER_METRE, Placed, Shape};

pub use self::{
    export::body_of,
    extent::map_page,
    import::{import, import_json},
    kept::is_bookkeeping,
    saving::draft,
    xml::tag_length,
};

#[derive(Clone, Copy)]
pub enum Syntax {
    Xml,
    Json,
}

impl Syntax {
    fn write(self, map: &element::Element) -> String {
        match self {
            Self::Xml => xml::write(map),
            Self::Json => json::write(map),
        }
    }
}

/// The property that marks the tile set in which an export puts the pictures of entities.
const ENTITY_SET_PROPERTY: &str = "maquette_entities";

/// The colour of objects in a layer that gives none.
const OBJECT_COLOR: Color = Color::rgb(0xA0A0A4);

/// The outline of the dot that shows a point, or any other object that has no area.
const DOT: Outline = Outline::Ellipse {
    size: Vec2::splat(6.0 / PIXELS_PER_METRE),
};

/// Whether a node was an object or a layer of a map.
pub fn is_from_map(node: &Node) -> bool {
    kept::get(&node.fields, "id").is_some()
}

/// Whether a shape only shows where a point or some text is.
pub fn has_no_area(node: &Node) -> bool {
    let is_dot = matches!(&node.kind, Kind::Shape(shape) if shape.outline == DOT);
    is_dot && kept::get(&node.fields, kept::KIND).is_some()
        || kept::get(&node.fields, "text").is_some()
        || node.as_text().is_some()
}

/// The class that a map gave a node, or else the tile that it shows.
pub fn class_in_map<'a>(document: &'a Document, placed: &'a Placed) -> Option<&'a str> {
    kept::text(&placed.node.fields, "class").or_else(|| {
        let Kind::Sprite(tile) = placed.node.kind else {
            return None;
        };
        let set = document.tile_set(&placed.address, tile.set)?;
        kept::text(set.tile_fields.get(&tile.index)?, "class")
    })
}

/// An object as Tiled shows it. Only a layer has a colour there.
fn marking(outline: Outline, color: Color) -> Shape {
    let is_open = matches!(&outline, Outline::Path(path) if path.contours.iter().any(|contour| !contour.closed));
    Shape {
        fill: (!is_open).then_some(color.faded(0.2)),
        stroke: Some(color),
        pen: Pen::round(1.0 / PIXELS_PER_METRE),
        ..Shape::new(outline)
    }
}

/// What an object with no name is called. An export leaves such a name out again.
fn stand_in_name<'a>(node: &'a Node, class: Option<&'a str>) -> &'a str {
    (node.class().map(|class| class.title()))
        .or(class)
        .unwrap_or("Object")
}

/// The point of a tile object that its position gives, in fractions of its size from the bottom
/// left corner, with Y down.
fn alignment(set_fields: &kept::Fields, orientation: Orientation) -> Vec2 {
    let name = kept::text(set_fields, "objectalignment").unwrap_or_default();
    let (x, y) = match name {
        "topleft" => (0.0, -1.0),
        "top" => (0.5, -1.0),
        "topright" => (1.0, -1.0),
        "left" => (0.0, -0.5),
        "center" => (0.5, -0.5),
        "right" => (1.0, -0.5),
        "bottom" => (0.5, 0.0),
        "bottomright" => (1.0, 0.0),
        "bottomleft" => (0.0, 0.0),
        _ if orientation == Orientation::Isometric => (0.5, 0.0),
        _ => (0.0, 0.0),
    };
    Vec2::new(x, y)
}
