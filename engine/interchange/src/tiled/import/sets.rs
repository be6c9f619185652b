//! Tile sets, their pictures, and the numbers that a map gives their tiles.

use std::{collections::BTreeMap, path::PathBuf};

use glam::{IVec2, UVec2};
use maquette_geom::{Bitmap, Sprites};
use maquette_scene::{
    Cutout, Document, FileError, Linked, Resource, ResourceId, Tile, TileSet, TileSource, Value,
    embed_image, load_image,
};
use rustc_hash::FxHashMap;

use super::{Importer, refuse_special, target_of};
use crate::tiled::{
    ENTITY_SET_PROPERTY,
    cells::{self, Gid},
    element::Element,
    kept::{self, Fields},
    terrain,
};

/// What one set's atlas has room for, each way.
const ATLAS_SIDE: u64 = 8192;

/// For all of a map's atlases. A line of text can ask for a whole one.
const MOST_TEXELS: u64 = 8 * ATLAS_SIDE * ATLAS_SIDE;

#[derive(Default)]
pub struct Sets {
    all: Vec<Entry>,
    by_file: FxHashMap<PathBuf, usize>,
    images: FxHashMap<PathBuf, ResourceId>,
    texels: u64,
}

struct Entry {
    set: TileSet,
    /// Such a set joins the document only once a plain tile is from it.
    shows_entities: bool,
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

    /// Whether it is from the set that an export adds for its entities.
    pub fn shows_entities(&self, tile: Found) -> bool {
        self.all[tile.place].shows_entities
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
                None => self.read_set(element, kept_first)?,
                Some(link) => match self.sets.by_file.get(&target_of(element, link)) {
                    Some(&place) => place,
                    None => {
                        let (file, _) = self.read_linked(element, link, "tileset")?;
                        let place = self.read_set(&file, kept_first)?;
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

    /// Makes a set of an image layer's picture. Returns its only tile, and the size of that.
    pub(super) fn lone_picture(
        &mut self,
        name: &str,
        element: &Element,
    ) -> Result<(Tile, UVec2), FileError> {
        let mut fields = Fields::new();
        let image = self.read_image(element, &mut fields)?;
        let mut set = TileSet::new(
            name,
            TileSource::Pictures([(0, Cutout { image, area: None })].into()),
        );
        set.tile_fields
            .extend((!fields.is_empty()).then_some((0, fields)));
        kept::put(
            &mut set.fields,
            kept::KIND,
            Value::Text("imagelayer".into()),
        );
        let size = kept::tile_size(&set, 0, picture(self.tx, image));
        // Only a sheet can have a transparent colour.
        if let transparent @ Some(_) = element.color("trans")? {
            set.source = TileSource::Sheet {
                image,
                size,
                margin: 0,
                spacing: 0,
                transparent,
            };
        }
        self.admit(&set, element)?;
        Ok((Tile::new(self.tx.add_resource(set.into()), 0), size))
    }

    fn read_set(&mut self, element: &Element, first: Option<u32>) -> Result<usize, FileError> {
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
            self.read_tile(tile, &mut set)?;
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
        let id = (!shows_entities).then(|| self.tx.add_resource(set.clone().into()));
        self.sets.all.push(Entry {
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

    /// If the picture cannot be read, the size that the element gives goes into `fields`.
    fn read_image(
        &mut self,
        element: &Element,
        fields: &mut Fields,
    ) -> Result<ResourceId, FileError> {
        let link = element.given("source");
        let in_link = link.and_then(|link| Some(link.strip_prefix("data:")?.split_once(',')?.1));
        let id = match (
            in_link.or(element.child("data").map(|data| &*data.text)),
            link,
        ) {
            (Some(text), _) => {
                let bytes = cells::from_base64(text).map_err(|cause| element.error(cause))?;
                let name = format!("picture.{}", element.given("format").unwrap_or("png"));
                self.tx
                    .add_resource(Resource::Image(embed_image(&name, bytes.into())))
            }
            (None, Some(link)) => *(self.sets.images.entry(target_of(element, link)))
                .or_insert_with_key(|path| {
                    self.tx
                        .add_resource(Resource::Image(match refuse_special(path) {
                            Ok(()) => load_image(path),
                            Err(error) => Linked::new(path.clone(), Err(error)),
                        }))
                }),
            (None, None) => return Err(element.lacks("source")),
        };
        if picture(self.tx, id).is_some_and(|picture| picture.content.is_err()) {
            for key in ["width", "height"] {
                if let Some(length) = element.whole::<u32>(key)? {
                    kept::put(fields, &format!("image{key}"), Value::Number(length.into()));
                }
            }
        }
        Ok(id)
    }

    /// Checks that a set can be drawn. Returns how many tiles it has, if it is a sheet that was read.
    fn admit(&mut self, set: &TileSet, element: &Element) -> Result<Option<u64>, FileError> {
        set.check()
            .map_err(|reason| element.error(format!("“{}” cannot be used: {reason}", set.name)))?;
        let size_of = |image| Some(picture(self.tx, image)?.content.as_ref().ok()?.size());
        let texels_for = |size: UVec2| {
            let slot = size
                .map(|side| side.next_multiple_of(Sprites::ALIGNMENT))
                .as_u64vec2();
            match slot.max_element() > ATLAS_SIDE {
                true => ATLAS_SIDE.pow(2) + 1,
                false => slot.element_product(),
            }
        };
        let (count, texels) = match set.source {
            TileSource::Sheet {
                image,
                size,
                margin,
                spacing,
                ..
            } => {
                let count = size_of(image).map(|whole| {
                    let grid =
                        (whole + spacing).saturating_sub(UVec2::splat(margin)) / (size + spacing);
                    grid.as_u64vec2().element_product()
                });
                (
                    count,
                    (count.unwrap_or(0) + 1).saturating_mul(texels_for(size)),
                )
            }
            TileSource::Pictures(ref cutouts) => {
                let sizes = cutouts.values().filter_map(|cutout| {
                    Some(
                        size_of(cutout.image)?
                            .min(cutout.area.map_or(UVec2::MAX, |[_, size]| size)),
                    )
                });
                (None, sizes.map(texels_for).sum())
            }
        };
        if texels > ATLAS_SIDE.pow(2) {
            self.note(
                "Tiles that do not fit in 8,192 × 8,192 pixels to a set show as missing",
                element,
            );
        }
        self.sets.texels += texels.min(ATLAS_SIDE.pow(2));
        if self.sets.texels > MOST_TEXELS {
            let megapixels = MOST_TEXELS >> 20;
            return Err(element.error(format!(
                "the map's tile sets come to over {megapixels} megapixels"
            )));
        }
        Ok(count)
    }
}

fn picture(document: &Document, id: ResourceId) -> Option<&Linked<Bitmap>> {
    match document.resource(id)? {
        Resource::Image(picture) => Some(picture),
        _ => None,
    }
}
