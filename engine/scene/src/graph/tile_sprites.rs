//! The sprites of a tile layer, a lone tile or an entity.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, IVec2, Vec2};
use maquette_geom::{Bitmap, Color, Rect, Sprite, Sprites};

use super::{Drawable, Placed};
use crate::{Atlas, Document, Kind, Node, Orientation, Tile, Tiles, tiles::Chunk};

/// Batches of sprites in one plane.
#[derive(Debug, Default)]
pub struct TileSprites {
    /// By the chunk that they show.
    batches: BTreeMap<(i32, i32), Vec<Arc<Sprites>>>,
    /// By the layer's own numbering of its sets.
    atlases: Vec<Option<Arc<Atlas>>>,
    bounds: Rect,
}

impl TileSprites {
    /// Its sprites, as they are drawn.
    pub fn batches(&self) -> impl Iterator<Item = &Arc<Sprites>> {
        self.batches.values().flatten()
    }

    /// In pixels, with Y down.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Whether a point of its own space is in any sprite's rectangle.
    pub fn covers(&self, pixel: Vec2) -> bool {
        self.bounds.contains(pixel) && self.batches().any(|batch| batch.covers(pixel))
    }

    pub(super) fn of_one(bitmap: &Arc<Bitmap>, sprite: Sprite) -> Self {
        let batch = Arc::new(Sprites::new(bitmap.clone(), [0; 3], vec![sprite]));
        Self {
            bounds: batch.bounds(),
            batches: [((0, 0), vec![batch])].into(),
            atlases: Vec::new(),
        }
    }

    /// `before` is an earlier state of the layer with its sprite layer, whose batches may serve again.
    fn of_layer(
        layer: &Tiles,
        atlases: Vec<Option<Arc<Atlas>>>,
        before: Option<(&Tiles, &Self)>,
    ) -> Self {
        let same_atlas = |(a, b): (&Option<Arc<Atlas>>, &Option<Arc<Atlas>>)| {
            a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)
        };
        let overlaps = |atlases: &[Option<Arc<Atlas>>]| {
            layer.orientation != Orientation::Orthogonal
                || atlases.iter().flatten().any(|atlas| {
                    atlas.offset != IVec2::ZERO
                        || atlas.largest().max_element() > layer.cell.min_element() as i32
                            && atlas.largest() != layer.cell.as_ivec2()
                })
        };
        let by_rows = overlaps(&atlases);
        let before = before.filter(|(old, tile_sprites)| {
            old.grid() == layer.grid()
                && tile_sprites.atlases.iter().zip(&atlases).all(same_atlas)
                && overlaps(&tile_sprites.atlases) == by_rows
        });
        let mut old = before
            .into_iter()
            .flat_map(|(old, tile_sprites)| old.chunks.iter().zip(tile_sprites.batches.values()))
            .peekable();

        let batches = BTreeMap::from_iter(layer.chunks.iter().map(|(key, chunk)| {
            while old.next_if(|((old_key, _), _)| *old_key < key).is_some() {}
            let kept = old
                .next_if(|((old_key, _), _)| *old_key == key)
                .filter(|((_, old_chunk), _)| Arc::ptr_eq(old_chunk, chunk));
            (
                *key,
                kept.map_or_else(
                    || batches_of(layer, &atlases, *key, chunk, by_rows),
                    |(_, batches)| batches.clone(),
                ),
            )
        }));
        let bounds = batches
            .values()
            .flatten()
            .map(|batch| batch.bounds())
            .fold(Rect::EMPTY, Rect::union);
        Self {
            batches,
            atlases,
            bounds,
        }
    }
}

impl PartialEq for TileSprites {
    fn eq(&self, other: &Self) -> bool {
        self.batches == other.batches
    }
}

impl Drawable {
    pub(super) fn of_layer(
        document: &Document,
        placed: &Placed,
        layer: &Tiles,
        before: &Node,
    ) -> Self {
        let atlases = layer
            .sets
            .iter()
            .map(|&set| document.atlas(&placed.address, set).cloned())
            .collect();
        let before = match (&before.kind, &placed.drawable) {
            (Kind::Tiles(old), Some(Self::Sprites { tile_sprites, .. })) => {
                Some((old, &**tile_sprites))
            }
            _ => None,
        };
        Self::of_tile_sprites(
            TileSprites::of_layer(layer, atlases, before),
            placed.world_from_node,
            layer.tint.faded(placed.opacity),
        )
    }

    /// It stands on the node's origin by its bottom left corner, as in Tiled.
    pub(super) fn of_tile(document: &Document, placed: &Placed, tile: Tile) -> Option<Self> {
        let atlas = document.atlas(&placed.address, tile.set)?;
        Some(Self::of_tile_sprites(
            TileSprites::of_one(&atlas.bitmap, atlas.sprite(tile, IVec2::ZERO)),
            placed.world_from_node,
            Color::WHITE.faded(placed.opacity),
        ))
    }

    pub(super) fn of_tile_sprites(
        tile_sprites: TileSprites,
        world_from_node: Affine3A,
        color: Color,
    ) -> Self {
        Self::Sprites {
            tile_sprites: Arc::new(tile_sprites),
            world_from_local: world_from_node * Tiles::NODE_FROM_PIXELS,
            color,
        }
    }
}

/// A batch for each set. Tiles that overlap must be drawn row by row, across chunks too, so
/// those get a batch for each run of one set within a row.
fn batches_of(
    layer: &Tiles,
    atlases: &[Option<Arc<Atlas>>],
    key: (i32, i32),
    chunk: &Chunk,
    by_rows: bool,
) -> Vec<Arc<Sprites>> {
    let mut groups: Vec<([i32; 3], usize, Vec<Sprite>)> = Vec::new();
    let (grid, mut tiles) = (layer.grid(), Vec::from_iter(layer.in_chunk(key, chunk)));
    if layer.orientation != Orientation::Orthogonal {
        tiles.sort_unstable_by_key(|&(cell, _)| grid.drawing_order(cell));
    }
    for (cell, tile) in tiles {
        let Some((set, atlas)) = layer
            .sets
            .iter()
            .position(|&set| set == tile.set)
            .and_then(|set| Some((set, atlases[set].as_ref()?)))
        else {
            continue;
        };
        let (sprite, [row, place]) = (
            atlas.sprite(tile, grid.foot(cell)),
            grid.drawing_order(cell),
        );
        let group = match by_rows {
            true => groups
                .last_mut()
                .filter(|(order, known, _)| (order[0], *known) == (row, set)),
            false => groups.iter_mut().find(|(_, known, _)| *known == set),
        };
        match group {
            Some((.., sprites)) => sprites.push(sprite),
            None => groups.push((
                if by_rows {
                    [row, place, 0]
                } else {
                    [key.0, key.1, set as i32]
                },
                set,
                vec![sprite],
            )),
        }
    }
    let batch = |(order, set, sprites): (_, usize, _)| {
        Some(Arc::new(Sprites::new(
            atlases[set].as_ref()?.bitmap.clone(),
            order,
            sprites,
        )))
    };
    groups.into_iter().filter_map(batch).collect()
}
