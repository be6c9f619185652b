//! The map's tile sets, and the global number of each tile.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use glam::{IVec2, UVec2};
use maquette_geom::{Bitmap, Color};
use maquette_scene::{
    Address, Class, Document, Graph, Kind, Linked, Node, PieceSet, Resource, ResourceId, Tile,
    TileSet, TileSource, Value, load_image,
};

use super::{objects, pictures::Pictures};
use crate::{
    notes::Notes,
    tiled::{
        ENTITY_SET_PROPERTY,
        cells::Gid,
        element::{Element, spell_color},
        kept,
        kept::Fields,
        links, properties, terrain, tile_data,
    },
};

pub struct Sets<'a> {
    entries: Vec<Entry<'a>>,
    /// The number of the first picture of an entity.
    first_entity: u32,
}

struct Entry<'a> {
    set: &'a TileSet,
    /// Of a node that sees it, and so its pictures.
    address: Address,
    first: u32,
    /// One more than the greatest index that is in use.
    used: u32,
    is_in_a_tile_layer: bool,
}

impl<'a> Sets<'a> {
    /// Takes the document's own sets, and those that its linked files use.
    pub fn new(document: &'a Document, graph: &Graph) -> Result<Self, &'static str> {
        let own = document.tile_sets().into_iter().map(|(_, set)| set);
        let own = own.filter(|set| kept::text(&set.fields, kept::KIND) != Some("imagelayer"));
        let entry = |set, address| Entry {
            set,
            address,
            first: 0,
            used: 0,
            is_in_a_tile_layer: false,
        };
        let mut entries = Vec::from_iter(own.map(|set| entry(set, Address::root())));
        for (_, placed) in graph.iter() {
            let mut ends = BTreeMap::<ResourceId, u32>::new();
            let mut count = |tile: Tile| {
                let end = ends.entry(tile.set).or_default();
                *end = tile.index.saturating_add(1).max(*end);
            };
            match &placed.node.kind {
                Kind::Tiles(layer) => layer.iter().for_each(|(_, tile)| count(tile)),
                Kind::Sprite(tile) if objects::is_object(&placed.node) => count(*tile),
                _ => {}
            }
            for (id, end) in ends {
                let Some(set) = document.tile_set(&placed.address, id) else {
                    continue;
                };
                let known = entries
                    .iter()
                    .position(|entry| std::ptr::eq(entry.set, set));
                let place = known.unwrap_or(entries.len());
                entries.extend(known.is_none().then(|| entry(set, placed.address.clone())));
                entries[place].is_in_a_tile_layer |= placed.node.tiles().is_some();
                entries[place].used = end.max(entries[place].used);
            }
        }

        // A game may rely on the numbers that the map came with, so they stay while there is room.
        let kept_first = |entry: &Entry| {
            kept::whole(&entry.set.fields, "firstgid").filter(|&first| first < 1 << 24)
        };
        entries.sort_by_key(|entry| kept_first(entry).unwrap_or(u32::MAX));
        let mut next = 1_u32;
        for entry in &mut entries {
            entry.first = next.max(kept_first(entry).unwrap_or(0));
            next = entry.first.saturating_add(entry.span(document));
        }
        if next > Gid::LARGEST - u32::from(u16::MAX) {
            return Err("its tile sets have more tiles than Tiled can number");
        }
        Ok(Self {
            entries,
            first_entity: next,
        })
    }

    /// The number of a set's first tile.
    pub fn first(&self, set: &TileSet) -> Option<u32> {
        let entry = self
            .entries
            .iter()
            .find(|entry| std::ptr::eq(entry.set, set))?;
        Some(entry.first)
    }

    /// The number that a tile has now, and its fields. `mark` names it as it was in its map.
    pub fn find(&self, mark: &Element) -> Option<(Gid, Option<&'a Fields>)> {
        let first = mark.whole("firstgid").ok()?;
        let entry = self.entries.iter().find(|entry| {
            mark.get("name") == Some(&entry.set.name)
                && kept::whole(&entry.set.fields, "firstgid") == first
        })?;
        let within = Gid(mark.required("id").ok()?);
        let gid = Gid::new(entry.first + within.number(), within.flip());
        Some((gid, entry.set.tile_fields.get(&within.number())))
    }

    pub fn number_of_entity(&self, class: &Class, node: &Node) -> Option<u32> {
        self.first_entity.checked_add(class.sprite(node, "").1)
    }

    /// The sets that a map of these layers needs.
    pub fn write(
        &self,
        document: &Document,
        layers: &[Element],
        pictures: &mut Pictures,
        notes: &mut Notes,
    ) -> Vec<Element> {
        let numbers = numbers_of_objects(layers);
        let is_needed = |entry: &&Entry| {
            let own = entry.first..entry.first + entry.span(document);
            !entry.is_of_a_template(document, pictures.map())
                || entry.is_in_a_tile_layer
                || numbers.range(own).next().is_some()
        };
        let needed = Vec::from_iter(self.entries.iter().filter(is_needed));
        let mut elements =
            Vec::from_iter(needed.iter().map(|it| it.write(document, pictures, notes)));
        if numbers.last() >= Some(&self.first_entity) {
            elements.push(entity_set(self.first_entity, pictures, notes));
        }
        elements
    }
}

/// The numbers of the tiles that the objects in and under some elements show.
fn numbers_of_objects(elements: &[Element]) -> BTreeSet<u32> {
    let (mut numbers, mut pending) = (BTreeSet::new(), Vec::from_iter(elements));
    while let Some(element) = pending.pop() {
        let gid = element.whole("gid").ok().flatten();
        numbers.extend(gid.map(|gid| Gid(gid).number()));
        pending.extend(&element.children);
    }
    numbers
}

impl Entry<'_> {
    /// Whether only a template named it, and it is still as its own file has it.
    fn is_of_a_template(&self, document: &Document, map: &Path) -> bool {
        kept::get(&self.set.fields, "firstgid").is_none()
            && matches!(self.source(document, map), Some(Ok(_)))
    }

    fn source(&self, document: &Document, map: &Path) -> Option<Result<&str, &'static str>> {
        links::source_of(self.set, map, |id| picture(document, &self.address, id))
    }

    /// How many numbers it takes up.
    fn span(&self, document: &Document) -> u32 {
        let described = self.set.tile_fields.keys().next_back();
        let (pictured, count) = match &self.set.source {
            TileSource::Pictures(cutouts) => (cutouts.keys().next_back(), 0),
            TileSource::Sheet { .. } => (None, self.count(document)),
        };
        let last = described.max(pictured).unwrap_or(&0);
        last.saturating_add(1).max(count).max(self.used)
    }

    fn count(&self, document: &Document) -> u32 {
        let grid = self.grid(document);
        grid.x.saturating_mul(grid.y)
    }

    /// The columns and rows of a sheet.
    fn grid(&self, document: &Document) -> UVec2 {
        let TileSource::Sheet {
            image,
            size,
            margin,
            spacing,
            ..
        } = self.set.source
        else {
            return UVec2::ZERO;
        };
        let whole = picture(document, &self.address, image)
            .and_then(|picture| kept::picture_size(picture, Some(&self.set.fields)));
        let room = whole
            .unwrap_or_default()
            .saturating_add(UVec2::splat(spacing));
        room.saturating_sub(UVec2::splat(margin)) / (size + spacing)
    }

    fn write(&self, document: &Document, pictures: &mut Pictures, notes: &mut Notes) -> Element {
        let set = self.set;
        let mut element = Element::new("tileset").with("firstgid", self.first);
        match self.source(document, pictures.map()) {
            Some(Ok(link)) => return element.with("source", link),
            Some(Err(what)) => notes.add(what, || format!("“{}”", set.name)),
            None => {}
        }
        element.set("name", &set.name);
        if set.offset != IVec2::ZERO {
            element.children.push(
                Element::new("tileoffset")
                    .with("x", set.offset.x)
                    .with("y", set.offset.y),
            );
        }
        let mut indices = BTreeSet::from_iter(set.tile_fields.keys().copied());
        indices.extend(set.animations.keys().chain(set.colliders.keys()));
        let (size, count) = match &set.source {
            &TileSource::Sheet {
                size,
                margin,
                spacing,
                ..
            } => {
                for (key, length) in [("spacing", spacing), ("margin", margin)] {
                    if length > 0 {
                        element.set(key, length);
                    }
                }
                element
                    .children
                    .extend(image_of(document, &self.address, set, 0, pictures));
                (size, self.count(document))
            }
            TileSource::Pictures(cutouts) => {
                indices.extend(cutouts.keys());
                let sizes = cutouts
                    .keys()
                    .map(|&index| size_of(document, &self.address, set, index));
                (sizes.fold(UVec2::ONE, UVec2::max), cutouts.len() as u32)
            }
        };
        let mut element = (element.with("tilewidth", size.x).with("tileheight", size.y))
            .with("tilecount", count)
            .with("columns", self.grid(document).x);
        kept::restore(&set.fields, &set.name, notes, &mut element);
        for index in indices {
            let mut tile = Element::new("tile").with("id", index);
            if let TileSource::Pictures(cutouts) = &set.source {
                if let Some([corner, size]) = cutouts.get(&index).and_then(|cutout| cutout.area) {
                    tile = (tile.with("x", corner.x).with("y", corner.y))
                        .with("width", size.x)
                        .with("height", size.y);
                }
                tile.children
                    .extend(image_of(document, &self.address, set, index, pictures));
            }
            if let Some(fields) = set.tile_fields.get(&index) {
                kept::restore(fields, &set.name, notes, &mut tile);
            }
            tile_data::write(set, index, &mut tile);
            element.children.push(class_as_type(tile));
        }
        element.with_children(terrain::write(set, notes))
    }
}

/// The `image` element of the picture that a tile is on.
pub fn image_of(
    document: &Document,
    address: &Address,
    set: &TileSet,
    index: u32,
    pictures: &mut Pictures,
) -> Option<Element> {
    let (image, fields, transparent) = match &set.source {
        &TileSource::Sheet {
            image, transparent, ..
        } => (image, Some(&set.fields), transparent),
        TileSource::Pictures(cutouts) => (
            cutouts.get(&index)?.image,
            set.tile_fields.get(&index),
            None,
        ),
    };
    let picture = picture(document, address, image)?;
    let mut element = pictures.link(picture, kept::picture_size(picture, fields));
    if let Some(Color([red, green, blue, _])) = transparent {
        element.set(
            "trans",
            &spell_color(Color([red, green, blue, u8::MAX]))[1..],
        );
    }
    Some(element)
}

pub fn size_of(document: &Document, address: &Address, set: &TileSet, index: u32) -> UVec2 {
    let picture = match &set.source {
        TileSource::Pictures(cutouts) => cutouts
            .get(&index)
            .and_then(|cutout| picture(document, address, cutout.image)),
        TileSource::Sheet { .. } => None,
    };
    kept::tile_size(set, index, picture)
}

/// Every version of Tiled reads a tile's or an object's class under this name.
pub fn class_as_type(mut element: Element) -> Element {
    element.attributes.retain(|(key, _)| key != "type");
    for (key, _) in element
        .attributes
        .iter_mut()
        .filter(|(key, _)| key == "class")
    {
        "type".clone_into(key);
    }
    element
}

fn picture<'a>(
    document: &'a Document,
    address: &Address,
    id: ResourceId,
) -> Option<&'a Linked<Bitmap>> {
    match document.resource_for(address, id)? {
        Resource::Image(picture) => Some(picture),
        _ => None,
    }
}

/// Each tile has the class and the fields that it shows, so placing it in Tiled makes that entity.
fn entity_set(first: u32, pictures: &mut Pictures, notes: &mut Notes) -> Element {
    let mut tiles = BTreeMap::new();
    for class in Class::pieces() {
        for node in variants(class) {
            let index = class.sprite(&node, "").1;
            tiles.entry(index).or_insert_with(|| {
                let fields = properties::write(&node.fields, class.title(), notes);
                Element::new("tile")
                    .with("id", index)
                    .with("type", &class.id)
                    .with_children(fields)
            });
        }
    }
    let sheet = load_image(Path::new(PieceSet::built_in().sheet));
    let size = kept::picture_size(&sheet, None);
    let grid = size.unwrap_or_default() / PieceSet::SPRITE_SIDE;
    let mark = Fields::from([(ENTITY_SET_PROPERTY.to_owned(), Value::Bool(true))]);
    Element::new("tileset")
        .with("firstgid", first)
        .with("name", "Entities")
        .with("tilewidth", PieceSet::SPRITE_SIDE)
        .with("tileheight", PieceSet::SPRITE_SIDE)
        .with("tilecount", grid.element_product())
        .with("columns", grid.x)
        .with_children(properties::write(&mark, "Entities", notes))
        .with_children([pictures.link(&sheet, size)])
        .with_children(tiles.into_values())
}

/// An entity for each combination of a class's choices, with those nearest the defaults first.
fn variants(class: &Class) -> Vec<Node> {
    let mut nodes = vec![class.node()];
    for field in &class.fields {
        let choices = field
            .choices()
            .iter()
            .map(|choice| Value::Text(choice.clone()));
        let so_far = nodes.len();
        for choice in choices.filter(|choice| *choice != field.default) {
            for place in 0..so_far {
                let mut node = nodes[place].clone();
                node.fields.insert(field.key.clone(), choice.clone());
                nodes.push(node);
            }
        }
    }
    nodes
}
