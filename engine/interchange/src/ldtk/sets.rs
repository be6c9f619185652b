//! Tile sets: those of a project, and the swatches that stand for an IntGrid's values.

use glam::{IVec2, UVec2};
use maquette_geom::{Alpha, Bitmap, Color};
use maquette_scene::{Cutout, Linked, ResourceId, TileSet, TileSource, Value, embed_image};

use super::{
    UID,
    records::{LayerDefinition, TileSetDefinition},
    rules::cells,
    solids,
};
use crate::picture;

/// The most tiles that an atlas has room for.
const MOST_TILES: i64 = 1 << 18;

/// A set whose tiles have LDtk's numbers. `size` is that of its picture, if that could be read.
pub fn tile_set(definition: &TileSetDefinition, image: ResourceId, size: Option<UVec2>) -> TileSet {
    let (side, grid) = (
        UVec2::splat(definition.tile_grid_size.0 as u32),
        definition.grid(),
    );
    let (margin, spacing) = (u32::from(definition.padding), u32::from(definition.spacing));
    let whole_tiles =
        size.map(|size| (size + spacing).saturating_sub(UVec2::splat(margin)) / (side + spacing));
    // A sheet counts only the tiles that its picture has all of, so it may number them otherwise.
    let source = match whole_tiles.is_none_or(|whole| whole == grid.as_uvec2())
        || grid.as_i64vec2().element_product() > MOST_TILES
    {
        true => TileSource::Sheet {
            image,
            size: side,
            margin,
            spacing,
            transparent: None,
        },
        false => {
            let cutout = |index| Cutout {
                image,
                area: Some([definition.corner_of(index).as_uvec2(), side]),
            };
            TileSource::Pictures(
                (0..grid.element_product() as u32)
                    .map(|index| (index, cutout(index)))
                    .collect(),
            )
        }
    };
    let mut set = TileSet::new(&definition.identifier, source);
    set.fields
        .insert(UID.into(), Value::Number(definition.uid as f64));
    for tag in &definition.enum_tags {
        for &index in &tag.tile_ids {
            set.tile_fields
                .entry(index)
                .or_default()
                .insert(tag.enum_value_id.clone(), Value::Bool(true));
        }
    }
    for custom in &definition.custom_data {
        set.tile_fields
            .entry(custom.tile_id)
            .or_default()
            .insert("data".into(), Value::Text(custom.data.clone()));
    }
    set
}

/// A picture with a square of each of an IntGrid's colours, unless it would be too large.
pub fn swatches(layer: &LayerDefinition) -> Option<Linked<Bitmap>> {
    let (side, columns) = (layer.grid_size.0, columns_for(layer));
    let size = IVec2::new(
        columns,
        (layer.int_grid_values.len() as i32 + columns - 1) / columns,
    )
    .max(IVec2::ONE)
    .saturating_mul(IVec2::splat(side));
    let colors = Vec::from_iter(
        layer
            .int_grid_values
            .iter()
            .map(|value| value.color.parse().unwrap_or(Color::WHITE)),
    );
    let texel = |pixel: IVec2| {
        colors
            .get((pixel / side).dot(IVec2::new(1, columns)) as usize)
            .map_or([0; 4], |color| color.0)
    };
    let texels = (size.max_element() <= 4096)
        .then(|| cells(IVec2::ZERO, size - 1).flat_map(texel).collect())?;
    let file = picture::to_png(&Bitmap::new(size.as_uvec2(), texels)?, Alpha::Blend)?;
    Some(embed_image(
        &format!("{}.png", layer.identifier),
        file.into(),
    ))
}

/// A set in which the index of each [swatch](swatches) is its value.
pub fn value_set(layer: &LayerDefinition, image: ResourceId) -> TileSet {
    let (side, columns) = (
        UVec2::splat(layer.grid_size.0 as u32),
        columns_for(layer) as u32,
    );
    let cutouts = (0..).zip(&layer.int_grid_values).map(|(place, value)| {
        let area = Some([UVec2::new(place % columns, place / columns) * side, side]);
        (value.value, Cutout { image, area })
    });
    let mut set = TileSet::new(
        format!("{} values", layer.identifier),
        TileSource::Pictures(cutouts.collect()),
    );
    set.fields
        .insert(UID.into(), Value::Number(layer.uid as f64));
    for value in &layer.int_grid_values {
        if solids::is_solid(layer, value) {
            set.colliders
                .insert(value.value, vec![solids::whole_cell(layer)]);
        }
        let fields = set.tile_fields.entry(value.value).or_default();
        fields.insert("value".into(), Value::Number(value.value.into()));
        fields.extend(
            value
                .identifier
                .clone()
                .map(|name| ("name".into(), Value::Text(name))),
        );
    }
    set
}

fn columns_for(layer: &LayerDefinition) -> i32 {
    (layer.int_grid_values.len() as f32).sqrt().ceil().max(1.0) as i32
}
