//! The tree of layers.

use glam::{IVec2, UVec2, Vec2};
use maquette_geom::{Color, Transform};
use maquette_scene::{Address, FileError, Kind, Node, NodeId, Orientation, Tiles, Value};

use super::{Importer, LAYER_TAGS, objects};
use crate::{
    plan::PIXELS_FROM_METRES,
    tiled::{
        cells::{self, MOST_CELLS},
        element::Element,
        grid, kept,
    },
};

/// What every layer may have that its node holds in some other way than as a field.
const USED: [&str; 11] = [
    "name",
    "visible",
    "locked",
    "opacity",
    "offsetx",
    "offsety",
    "x",
    "y",
    "width",
    "height",
    "tintcolor",
];

impl Importer<'_, '_> {
    /// `tint` is the product of those of the groups around them.
    pub(super) fn layers(
        &mut self,
        owner: &Element,
        parent: NodeId,
        tint: Color,
    ) -> Result<(), FileError> {
        for layer in &owner.children {
            if LAYER_TAGS.contains(&layer.tag.as_str()) {
                self.layer(layer, parent, tint)?;
            }
        }
        Ok(())
    }

    fn layer(
        &mut self,
        element: &Element,
        parent: NodeId,
        outer_tint: Color,
    ) -> Result<(), FileError> {
        self.report(0.0)?;
        let tag = element.tag.as_str();
        let mut node = self.bare_layer(element)?;
        let own_tint = element.color("tintcolor")?;
        let tint = outer_tint.tinted(own_tint.unwrap_or(Color::WHITE));
        // A tile layer's node has a tint, but only one, so under a tinted group it needs its own kept.
        if let Some(own) = own_tint.filter(|_| tag != "layer" || outer_tint != Color::WHITE) {
            kept::put(&mut node.fields, "tintcolor", Value::Color(own));
        }
        if tint != Color::WHITE && matches!(tag, "objectgroup" | "imagelayer") {
            self.note(
                "The tints of object and image layers are kept, but not shown",
                element,
            );
        }
        if element.given("mode").is_some_and(|mode| mode != "normal") {
            self.note("Blend modes are kept, but not shown", element);
        }
        if kept::is_set(&node.fields, "repeatx") || kept::is_set(&node.fields, "repeaty") {
            self.note("Pictures that repeat are shown once", element);
        }

        let pair = |x, y| {
            Ok::<_, FileError>(Vec2::new(
                element.number(x)?.unwrap_or(0.0) as f32,
                element.number(y)?.unwrap_or(0.0) as f32,
            ))
        };
        let mut origin = pair("offsetx", "offsety")?;
        match tag {
            "layer" => {
                origin += pair("x", "y")? * self.grid.cell.as_vec2();
                node.kind = Kind::Tiles(self.tiles(element, tint)?);
            }
            "imagelayer" => {
                origin +=
                    pair("x", "y")? + grid::picture_origin(self.grid, self.map.required("height")?);
                let has_picture = |image: &&Element| {
                    image.given("source").is_some() || image.child("data").is_some()
                };
                if let Some(image) = element.child("image").filter(has_picture) {
                    let (tile, size) = self.lone_picture(&node.name, image)?;
                    node.kind = Kind::Sprite(tile);
                    origin.y += size.y as f32;
                }
            }
            _ => {}
        }
        if tag == "imagelayer" || tag == "group" && super::count_layers(element) == 0 {
            kept::put(&mut node.fields, kept::KIND, Value::Text(tag.into()));
        }
        node.transform = Transform::at((origin / PIXELS_FROM_METRES + 0.0).extend(0.0));
        let objects = objects::in_drawing_order(element, &mut node.fields)?;
        let id = self.insert(element, parent, node)?;
        self.objects(element, &objects, id)?;
        self.layers_done += 1;
        if tag == "group" {
            self.layers(element, id, tint)?;
        }
        Ok(())
    }

    fn bare_layer(&mut self, element: &Element) -> Result<Node, FileError> {
        let contents: &[&str] = match element.tag.as_str() {
            "layer" => &["data"],
            "objectgroup" => &["object"],
            "imagelayer" => &["image"],
            _ => &LAYER_TAGS,
        };
        let mut node = Node::new(element.given("name").unwrap_or("Layer"), Kind::Group);
        node.fields = kept::fields_of(element, &[&USED, contents].concat(), &mut self.notes)?;
        node.locked = element.flag("locked")?.unwrap_or(false);
        read_presence(element, &mut node)?;
        Ok(node)
    }

    fn tiles(&mut self, element: &Element, tint: Color) -> Result<Tiles, FileError> {
        let mut layer = Tiles::on(self.grid);
        layer.tint = tint;
        let data = element.child("data").ok_or_else(|| element.lacks("data"))?;
        let size_of = |element: &Element| {
            Ok::<_, FileError>(UVec2::new(
                element.required("width")?,
                element.required("height")?,
            ))
        };
        let chunks = Vec::from_iter(data.all("chunk"));
        if chunks.is_empty() && !(data.text.is_empty() && self.map.flag("infinite")? == Some(true))
        {
            let size = size_of(element.get("width").map_or(self.map, |_| element))?;
            self.fill([data, data], IVec2::ZERO, size, [0.0, 1.0], &mut layer)?;
        }
        for (place, chunk) in chunks.iter().enumerate() {
            let corner = IVec2::new(chunk.required("x")?, chunk.required("y")?);
            let share = [place, 1].map(|part| part as f32 / chunks.len() as f32);
            self.fill([data, chunk], corner, size_of(chunk)?, share, &mut layer)?;
        }
        if self.grid.orientation == Orientation::Orthogonal
            && self
                .map
                .given("renderorder")
                .is_some_and(|order| order != "right-down")
            && self.can_overlap(&layer)
        {
            self.note(
                "Tiles that overlap are shown in reading order, not the map's render order",
                element,
            );
        }
        Ok(layer)
    }

    /// `share` is where this block's part of the layer's progress starts, and how long it is.
    fn fill(
        &mut self,
        [data, block]: [&Element; 2],
        corner: IVec2,
        size: UVec2,
        [start, share]: [f32; 2],
        layer: &mut Tiles,
    ) -> Result<(), FileError> {
        let cells = cells::decode(data, block, size)?;
        if matches!(self.grid.orientation, Orientation::Hexagonal { .. })
            && cells.iter().any(|gid| gid.turns_a_hexagon())
        {
            let what = "Hexagons that are turned by 60° or 120° are not shown so, and only Save keeps a turn of 120°";
            self.note(what, block);
        }
        for (y, row) in (0..).zip(cells.chunks(size.x.max(1) as usize)) {
            self.report(start + share * y as f32 / size.y as f32)?;
            for (x, &gid) in (0..).zip(row).filter(|(_, gid)| gid.number() != 0) {
                let cell = corner.saturating_add(IVec2::new(x, y));
                let refused =
                    |cause: &str| block.error(format!("cell ({}, {}): {cause}", cell.x, cell.y));
                let found = self.numbering.find(gid).map_err(|cause| refused(&cause))?;
                layer
                    .set(cell, Some(self.tile(found, block)))
                    .map_err(refused)?;
                self.tile_count += 1;
            }
            if self.tile_count > MOST_CELLS {
                return Err(block.error(format!("the map has over {MOST_CELLS} tiles")));
            }
        }
        Ok(())
    }

    fn can_overlap(&self, layer: &Tiles) -> bool {
        let mut atlases = layer
            .sets()
            .iter()
            .filter_map(|&set| self.tx.atlas(&Address::root(), set));
        atlases.any(|atlas| {
            atlas.offset != IVec2::ZERO || atlas.largest().cmpgt(self.grid.cell.as_ivec2()).any()
        })
    }
}

/// What layers and objects share.
pub fn read_presence(element: &Element, node: &mut Node) -> Result<(), FileError> {
    node.visible = element.flag("visible")?.unwrap_or(true);
    node.opacity = element.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0) as f32;
    Ok(())
}
