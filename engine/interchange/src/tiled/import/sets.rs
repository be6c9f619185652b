//! Tile sets, and the numbers that a map gives their tiles.

use std::{collections::BTreeMap, path::PathBuf};

use glam::{IVec2, UVec2};
use maquette_scene::{
    Cutout, Document, FileError, PieceSet, ResourceId, Tile, TileSet, TileSource, Value,
};
use rustc_hash::FxHashMap;

use super::{Importer, pictures::picture, target_of};
use crate::tiled::{
    ENTITY_SET_PROPERTY, cells::Gid, element::Element, kept, kept::Fields, links, terrain,
    tile_data,
};

#[derive(Default)]
pub struct Sets {
    all: Vec<Entry>,
    by_file: FxHashMap<PathBuf, usize>,
}

struct Entry {
    set: TileSet,
    /// Such a set joins the document only once a plain tile is from it.
    shows_entities: bool,
    has_ground: bool,
    id: Option<ResourceId>,
    /// How many tiles a sheet has, if its picture could be read.
    count: Option<u64>,
}

/// Places among [`Sets`], by the number of their first tile.
#[derive(Clone, Default)]
pub struct Numbering(BTreeMap<u32, usize>);

/// A tile of one of the [`Sets`].
#[derive(Clone, Copy)]
pub struct Found {
    place: usize,
    pub index: u32,
    pub gid: Gid,
}

impl Numbering {
    pub fn find(&self, gid: Gid) -> Result<Found, String> {
        let number = gid.number();
        let (first, &place) = (self.0.range(..=number).next_back())
            .ok_or_else(|| format!("no tile set has tile number {number}"))?;
        let index = number - first;
        Ok(Found { place, index, gid })
    }
}

impl Sets {
    pub fn of(&self, tile: Found) -> &TileSet {
        &self.all[tile.place].set
    }

    pub fn fields_of(&self, tile: Found) -> Option<&Fields> {
        self.of(tile).tile_fields.get(&tile.index)
    }

    /// Whether it is from the set that an export adds for its entities.
    pub fn shows_entities(&self, tile: Found) -> bool {
        self.all[tile.place].shows_entities
    }

    /// Whether the map has the set that an export adds for its entities.
    pub fn has_entities(&self) -> bool {
        self.all.iter().any(|entry| entry.shows_entities)
    }

    /// Whether any tile set was made for the built-in pieces to stand on.
    pub fn has_ground(&self) -> bool {
        self.all.iter().any(|entry| entry.has_ground)
    }

    pub fn size_of(&self, document: &Document, tile: Found) -> UVec2 {
        let picture = match &self.of(tile).source {
            TileSource::Pictures(cutouts) => cutouts
                .get(&tile.index)
                .and_then(|cutout| picture(document, cutout.image)),
            TileSource::Sheet { .. } => None,
        };
        kept::tile_size(self.of(tile), tile.index, picture)
    }
}

impl Importer<'_, '_> {
    /// Reads the sets of a map or a template.
    pub(super) fn read_sets(&mut self, owner: &Element) -> Result<Numbering, FileError> {
        let mut numbering = Numbering::default();
        for element in owner.all("tileset") {
            self.report(0.0)?;
            let first: u32 = element.required("firstgid")?;
            let kept_first = (owner.tag == "map").then_some(first);
            let place = match element.given("source") {
                None => self.read_set(element, kept_first, None)?,
                Some(link) => match self.sets.by_file.get(&target_of(element, link)) {
                    Some(&place) => place,
                    None => {
                        let (file, _) = self.read_linked(element, link, "tileset")?;
                        let source = links::respell(self.map.file(), element, link);
                        let place = self.read_set(&file, kept_first, Some(source))?;
                        self.sets.by_file.insert(file.file().to_owned(), place);
                        place
                    }
                },
            };
            numbering.0.insert(first, place);
        }
        Ok(numbering)
    }

    /// The tile as the document knows it.
    pub(super) fn tile(&mut self, found: Found, user: &Element) -> Tile {
        let entry = &mut self.sets.all[found.place];
        let set = *(entry.id).get_or_insert_with(|| self.tx.add_resource(entry.set.clone().into()));
        let is_in_set = match &entry.set.source {
            TileSource::Sheet { .. } => entry
                .count
                .is_none_or(|count| u64::from(found.index) < count),
            TileSource::Pictures(cutouts) => cutouts.contains_key(&found.index),
        };
        if !is_in_set {
            self.note("Tiles that their set does not have show as missing", user);
        }
        Tile {
            set,
            index: found.index,
            flip: found.gid.flip(),
        }
    }

    /// `link` leads from the map to the set's own file, if it has one.
    fn read_set(
        &mut self,
        element: &Element,
        first: Option<u32>,
        link: Option<String>,
    ) -> Result<usize, FileError> {
        const USED: [&str; 15] = [
            "version",
            "tiledversion",
            "firstgid",
            "name",
            "tilewidth",
            "tileheight",
            "margin",
            "spacing",
            "tilecount",
            "columns",
            "image",
            "tile",
            "tileoffset",
            "wangsets",
            "terraintypes",
        ];
        let mut fields = kept::fields_of(element, &USED, &mut self.notes)?;
        if let Some(first) = first {
            kept::put(&mut fields, "firstgid", Value::Number(first.into()));
        }
        let source = match element.child("image") {
            Some(image) => TileSource::Sheet {
                image: self.read_image(image, &mut fields)?,
                size: UVec2::new(
                    element.required("tilewidth")?,
                    element.required("tileheight")?,
                ),
                margin: element.whole("margin")?.unwrap_or(0),
                spacing: element.whole("spacing")?.unwrap_or(0),
                transparent: image.color("trans")?,
            },
            None => TileSource::Pictures(BTreeMap::new()),
        };
        let mut set = TileSet::new(element.given("name").unwrap_or("Tiles"), source);
        set.fields = fields;
        if let Some(offset) = element.child("tileoffset") {
            set.offset = IVec2::new(
                offset.whole("x")?.unwrap_or(0),
                offset.whole("y")?.unwrap_or(0),
            );
        }
        for tile in element.all("tile") {
            self.report(0.0)?;
            let tile = self.complete_collision(tile)?;
            self.read_tile(&tile, &mut set)?;
        }
        terrain::read(element, &mut set)?;
        if element.get("tilerendersize") == Some("grid") {
            self.note(
                "Tiles are shown at their own size, not scaled to the grid",
                element,
            );
        }
        if element.get("fillmode") == Some("preserve-aspect-fit") {
            self.note("Tile objects are shown stretched, not fitted", element);
        }
        let count = self.admit(&set, element)?;
        let shows_entities = set.fields.remove(ENTITY_SET_PROPERTY).is_some();
        if let Some(link) = link.filter(|_| !shows_entities) {
            links::keep_source(&mut set, self.map.file(), link, |id| picture(self.tx, id));
        }
        let id = (!shows_entities).then(|| self.tx.add_resource(set.clone().into()));
        self.sets.all.push(Entry {
            has_ground: (set.tile_fields.values())
                .any(|fields| fields.contains_key(PieceSet::built_in().telltale_tile_field)),
            set,
            shows_entities,
            id,
            count,
        });
        Ok(self.sets.all.len() - 1)
    }

    fn read_tile(&mut self, element: &Element, set: &mut TileSet) -> Result<(), FileError> {
        const USED: [&str; 9] = [
            "id", "type", "class", "terrain", "image", "x", "y", "width", "height",
        ];
        let index: u32 = element.required("id")?;
        if index > Gid::LARGEST {
            return Err(element.error(format!("a tile's `id` cannot be over {}", Gid::LARGEST)));
        }
        let mut fields = kept::fields_of(element, &USED, &mut self.notes)?;
        tile_data::read(element, index, set)?;
        tile_data::forget_animation(&mut fields);
        if let Some(class) = element.class() {
            kept::put(&mut fields, "class", Value::Text(class.into()));
        }
        match (element.child("image"), &mut set.source) {
            (Some(image), TileSource::Pictures(cutouts)) => {
                if image.given("trans").is_some() {
                    self.note(
                        "The transparent colours of single tiles were left out",
                        image,
                    );
                }
                let image = self.read_image(image, &mut fields)?;
                let corner = UVec2::new(
                    element.whole("x")?.unwrap_or(0),
                    element.whole("y")?.unwrap_or(0),
                );
                let size = element.whole("width")?.zip(element.whole("height")?);
                let area = size.map(|size| [corner, size.into()]);
                cutouts.insert(index, Cutout { image, area });
            }
            (Some(image), _) => {
                self.note("Pictures of single tiles in a sheet were left out", image)
            }
            (None, _) => {}
        }
        set.tile_fields
            .extend((!fields.is_empty()).then_some((index, fields)));
        Ok(())
    }
}
