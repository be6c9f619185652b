//! The pictures of tile sets and image layers, and the memory that they will take.

use std::path::PathBuf;

use glam::UVec2;
use maquette_geom::{Bitmap, Sprites};
use maquette_scene::{
    Cutout, Document, FileError, Linked, Resource, ResourceId, Tile, TileSet, TileSource, Value,
    embed_image, load_image,
};
use rustc_hash::FxHashMap;

use super::{Importer, refuse_special, target_of};
use crate::tiled::{
    cells,
    element::Element,
    kept::{self, Fields},
};

/// What one set's atlas has room for, each way.
const ATLAS_SIDE: u64 = 8192;

/// For all of a map's atlases. A line of text can ask for a whole one.
const MOST_TEXELS: u64 = 8 * ATLAS_SIDE * ATLAS_SIDE;

#[derive(Default)]
pub struct Pictures {
    by_file: FxHashMap<PathBuf, ResourceId>,
    texels: u64,
}

impl Importer<'_, '_> {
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

    /// If the picture cannot be read, the size that the element gives goes into `fields`.
    pub(super) fn read_image(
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
            (None, Some(link)) => *(self.pictures.by_file.entry(target_of(element, link)))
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
    pub(super) fn admit(
        &mut self,
        set: &TileSet,
        element: &Element,
    ) -> Result<Option<u64>, FileError> {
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
        self.pictures.texels += texels.min(ATLAS_SIDE.pow(2));
        if self.pictures.texels > MOST_TEXELS {
            let megapixels = MOST_TEXELS >> 20;
            return Err(element.error(format!(
                "the map's tile sets come to over {megapixels} megapixels"
            )));
        }
        Ok(count)
    }
}

pub fn picture(document: &Document, id: ResourceId) -> Option<&Linked<Bitmap>> {
    match document.resource(id)? {
        Resource::Image(picture) => Some(picture),
        _ => None,
    }
}
