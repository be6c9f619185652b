//! Tile sets: where the pictures of tiles are, and what else is known of each.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use glam::{IVec2, UVec2, Vec2};
use maquette_geom::Color;
use serde::{Deserialize, Serialize};

use super::{Atlas, Tiles, WangSet};
use crate::{ResourceId, Value};

/// Numbered tiles that layers are painted with.
#[derive(Clone, Debug, PartialEq)]
pub struct TileSet {
    /// What people call it.
    pub name: String,
    /// Where the tiles' pictures are.
    pub source: TileSource,
    /// Moves every tile as it is drawn, in pixels with Y down.
    pub offset: IVec2,
    /// Free values of the set as a whole.
    pub fields: BTreeMap<String, Value>,
    /// By index. The editor gives them no meaning, but a game may.
    pub tile_fields: BTreeMap<u32, BTreeMap<String, Value>>,
    /// Its brushes for edges and corners.
    pub terrains: Vec<WangSet>,
    /// By index, the frames that a tile shows in turn, without end.
    pub animations: BTreeMap<u32, Vec<AnimationFrame>>,
    /// By index, the shapes that a game's bodies collide with.
    pub colliders: BTreeMap<u32, Vec<Collider>>,
    pub(super) atlas: Cached,
}

/// Where a set's pictures are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum TileSource {
    /// Tiles in rows on one picture, counted in reading order. Lengths are pixels.
    Sheet {
        /// An [`Image`](crate::Resource::Image).
        image: ResourceId,
        /// Of each tile, in pixels.
        size: UVec2,
        /// Before the first row and column.
        margin: u32,
        /// The pixels between two tiles.
        spacing: u32,
        /// A colour that stands for nothing.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        transparent: Option<Color>,
    },
    /// A picture for each index.
    Pictures(BTreeMap<u32, Cutout>),
}

/// The picture of one tile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cutout {
    /// An [`Image`](crate::Resource::Image).
    pub image: ResourceId,
    /// The top left corner and the size, unless it is the whole picture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<[UVec2; 2]>,
}

/// One frame of a tile's animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnimationFrame {
    /// The index of the tile that is shown, in the same set.
    pub tile: u32,
    /// How long it is shown for. A frame that takes no time is held for ever.
    pub milliseconds: u32,
}

/// A collision shape of a tile. Its corners are in pixels from the top left corner of the tile's
/// picture, with Y down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Collider {
    /// A solid area.
    Polygon(Vec<Vec2>),
    /// An open line.
    Polyline(Vec<Vec2>),
}

impl Collider {
    /// Its corners, in order.
    pub fn corners(&self) -> &[Vec2] {
        let (Self::Polygon(corners) | Self::Polyline(corners)) = self;
        corners
    }
}

/// Derived, so a copy that is about to be edited starts without it.
#[derive(Debug, Default)]
pub(super) struct Cached(pub OnceLock<Arc<Atlas>>);

impl TileSource {
    /// The picture that has a tile, and the left, top, width and height of the tile within it. `atlas` is
    /// that of the set.
    pub fn cutout(&self, atlas: &Atlas, index: u32) -> Option<(ResourceId, [u32; 4])> {
        let (image, [corner, size]) = match *self {
            Self::Sheet {
                image,
                size,
                margin,
                spacing,
                ..
            } => {
                let place = UVec2::new(index % atlas.columns, index / atlas.columns);
                (image, [place * (size + spacing) + margin, size])
            }
            Self::Pictures(ref cutouts) => {
                let cutout = cutouts.get(&index)?;
                (
                    cutout.image,
                    cutout
                        .area
                        .unwrap_or([UVec2::ZERO, atlas.frame(index).size().as_uvec2()]),
                )
            }
        };
        Some((image, [corner.x, corner.y, size.x, size.y]))
    }
}

impl TileSet {
    /// A set with no fields or terrains.
    pub fn new(name: impl Into<String>, source: TileSource) -> Self {
        Self {
            name: name.into(),
            source,
            offset: IVec2::ZERO,
            fields: BTreeMap::new(),
            tile_fields: BTreeMap::new(),
            terrains: Vec::new(),
            animations: BTreeMap::new(),
            colliders: BTreeMap::new(),
            atlas: Cached::default(),
        }
    }

    /// Tiles that fill a picture from edge to edge.
    pub fn sheet(name: impl Into<String>, image: ResourceId, size: UVec2) -> Self {
        Self::new(
            name,
            TileSource::Sheet {
                image,
                size,
                margin: 0,
                spacing: 0,
                transparent: None,
            },
        )
    }

    /// One of a tile's free values.
    pub fn field(&self, index: u32, key: &str) -> Option<&Value> {
        self.tile_fields.get(&index)?.get(key)
    }

    /// The index that an animated tile shows at a time in milliseconds, and the time at which that
    /// next changes, if it ever does.
    pub fn frame_at(&self, index: u32, time: u64) -> (u32, Option<u64>) {
        let frames = self.animations.get(&index).map_or(&[][..], Vec::as_slice);
        let lengths = frames.iter().map(|frame| u64::from(frame.milliseconds));
        let mut end = match lengths.clone().min() {
            Some(1..) => time - time % lengths.sum::<u64>(),
            _ => 0,
        };
        for frame in frames {
            end += u64::from(frame.milliseconds);
            if frame.milliseconds == 0 || end > time {
                return (frame.tile, (frame.milliseconds > 0).then_some(end));
            }
        }
        (index, None)
    }

    /// The pictures that it uses. One may come more than once.
    pub fn images(&self) -> Vec<ResourceId> {
        match &self.source {
            TileSource::Sheet { image, .. } => vec![*image],
            TileSource::Pictures(cutouts) => cutouts.values().map(|cutout| cutout.image).collect(),
        }
    }

    /// Checks what drawing it relies on.
    pub fn check(&self) -> Result<(), &'static str> {
        self.fields
            .values()
            .chain(self.tile_fields.values().flat_map(BTreeMap::values))
            .try_for_each(Value::check)?;
        self.terrains.iter().try_for_each(WangSet::check)?;
        let mut corners = self
            .colliders
            .values()
            .flatten()
            .flat_map(Collider::corners);
        if !corners.all(|corner| corner.is_finite()) {
            return Err("the corners of its collision shapes must be finite numbers");
        }
        let most = Tiles::LARGEST_CELL;
        match self.source {
            _ if self.offset.min_element() < -(most as i32)
                || self.offset.max_element() > most as i32 =>
            {
                Err("its offset cannot be over 4,096 pixels")
            }
            TileSource::Sheet {
                size,
                margin,
                spacing,
                ..
            } if size.min_element() == 0 || size.max_element().max(margin).max(spacing) > most => {
                Err(
                    "its tiles must be from 1 to 4,096 pixels each way, with no larger a margin or spacing",
                )
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn map_images(&mut self, change: &mut dyn FnMut(&mut ResourceId)) {
        match &mut self.source {
            TileSource::Sheet { image, .. } => change(image),
            TileSource::Pictures(cutouts) => cutouts
                .values_mut()
                .for_each(|cutout| change(&mut cutout.image)),
        }
    }
}

impl Clone for Cached {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Cached {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
