//! Nodes and resources as separate pieces of text, in the syntax of a file.
//!
//! Copies of a document that exchange these can change different parts of one node at the same time.

use std::{collections::BTreeSet, path::Path, sync::Arc};

use glam::{IVec2, Quat, Vec3};
use maquette_geom::{Flip, Transform};
use maquette_terrain::{Area, HeightField, Setup};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    links::Links,
    records::{KindRecord, NodeRecord, ResourceRecord, chunk_text, options, set_chunk_text},
};
use crate::{
    Address, Compositing, Kind, Node, NodeId, Property, Resource, ResourceId, Room, Tile, Tiles,
    Value,
    limits::{check_opacity, check_transform},
    node::OrderKey,
};

/// Past this many changed cells, a tile layer is written whole.
const MOST_CELLS: usize = 4096;

/// A part of a node that can be replaced alone. Parts are set in the order that they are listed in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Part {
    /// The whole node, as it was first added.
    Whole,
    /// Its name.
    Name,
    /// Its parent and its transform. They go together, since a transform means nothing under another parent.
    Place,
    /// What it is sorted by among its siblings.
    Order,
    /// Whether it is shown.
    Visible,
    /// Whether it is locked.
    Locked,
    /// Its opacity.
    Opacity,
    /// Its blend mode, blur, shadow and clipping.
    Effects,
    /// What makes it a room.
    Room,
    /// The custom field with this key.
    Field(String),
    /// Its kind, with all the data of that. The parts after this one are changes to it.
    Kind,
    /// A terrain's scale, layers, roads and water.
    Setup,
    /// One chunk of a terrain: the number of its raster, and its place.
    Chunk(usize, i32, i32),
    /// One cell of a tile layer.
    Cell(i32, i32),
}

type PlaceRecord = (Option<NodeId>, Option<Address>, Vec3, Quat, Vec3);
type CellRecord = Option<(ResourceId, u32, u32)>;

impl Part {
    /// The text of a node's [`Whole`](Self::Whole).
    pub fn whole_text(id: NodeId, node: &Node) -> String {
        write(&NodeRecord::new(id, node))
    }

    /// Reads what [`whole_text`](Self::whole_text) wrote.
    pub fn read_whole(text: &str) -> Result<Node, String> {
        let node = read::<NodeRecord>(text)?.into_node();
        node.check()?;
        check_order(node.order.0)?;
        Ok(node)
    }

    /// The parts in which a node differs from an earlier version, each with its new text.
    pub fn between(old: &Node, new: &Node) -> Vec<(Self, String)> {
        let mut parts = Vec::new();
        let whole_kind = || vec![(Self::Kind, write(&KindRecord::from(&new.kind)))];
        for property in Property::differing(old, new) {
            parts.extend(match property {
                Property::Name(name) => vec![(Self::Name, write(&name))],
                Property::Visible(visible) => vec![(Self::Visible, write(&visible))],
                Property::Locked(locked) => vec![(Self::Locked, write(&locked))],
                Property::Opacity(opacity) => vec![(Self::Opacity, write(&opacity))],
                Property::Compositing(effects) => vec![(Self::Effects, write(&effects))],
                Property::Room(room) => vec![(Self::Room, write(&room.map(|room| room.sees)))],
                Property::Field(key, value) => vec![(Self::Field(key), write(value.as_slice()))],
                Property::Transform(_) => vec![(Self::Place, place_text(new))],
                Property::Place {
                    parent,
                    order,
                    mount,
                } => {
                    let is_moved = (parent, mount) != (old.parent, old.mount.clone());
                    let place = is_moved.then(|| (Self::Place, place_text(new)));
                    place
                        .into_iter()
                        .chain([(Self::Order, write(&order))])
                        .collect()
                }
                Property::Kind(_) | Property::Walkmesh(_) => whole_kind(),
                Property::Tiles(_) | Property::Terrain(_) => match (&old.kind, &new.kind) {
                    (Kind::Tiles(old), Kind::Tiles(new)) => {
                        cells_between(old, new).unwrap_or_else(whole_kind)
                    }
                    (Kind::Terrain(old), Kind::Terrain(new)) => {
                        chunks_between(&old.field, &new.field)
                    }
                    _ => whole_kind(),
                },
            });
        }
        parts.dedup();
        parts
    }

    /// Gives a node this part. Text that cannot be used changes nothing.
    pub fn set(&self, node: &mut Node, text: &str) -> Result<(), String> {
        match (self, &mut node.kind) {
            (Self::Whole, _) => *node = Self::read_whole(text)?,
            (Self::Name, _) => node.name = read(text)?,
            (Self::Visible, _) => node.visible = read(text)?,
            (Self::Locked, _) => node.locked = read(text)?,
            (Self::Opacity, _) => node.opacity = checked(text, |&opacity| check_opacity(opacity))?,
            (Self::Effects, _) => node.compositing = checked(text, Compositing::check)?,
            (Self::Order, _) => node.order = OrderKey(checked(text, |&order| check_order(order))?),
            (Self::Room, _) => {
                node.room = read::<Option<BTreeSet<_>>>(text)?.map(|sees| Room { sees })
            }
            (Self::Place, _) => {
                let (parent, mount, translation, rotation, scale): PlaceRecord = read(text)?;
                let transform = Transform {
                    translation,
                    rotation,
                    scale,
                };
                check_transform(transform)?;
                (node.parent, node.mount, node.transform) = (parent, mount, transform);
            }
            (Self::Field(key), _) => match read::<Vec<Value>>(text)?.pop() {
                Some(value) => value
                    .check()
                    .map(|()| _ = node.fields.insert(key.clone(), value))?,
                None => _ = node.fields.remove(key),
            },
            (Self::Kind, kind) => {
                let new = Kind::from(read::<KindRecord>(text)?);
                new.check()?;
                *kind = new;
            }
            (Self::Setup, Kind::Terrain(terrain)) => {
                let new: Setup = read(text)?;
                if new.layers.len() != terrain.materials.len() {
                    return Err("the terrain has other layers".into());
                }
                Arc::make_mut(&mut terrain.field).set_up(|setup| *setup = new)?;
            }
            (&Self::Chunk(raster, x, y), Kind::Terrain(terrain)) => {
                let (place, mut relief) = (IVec2::new(x, y), terrain.field.sculpted().clone());
                set_chunk_text(&mut relief, raster, place, text)?;
                Arc::make_mut(&mut terrain.field)
                    .sculpt(Area::of_chunk(place), |old| *old = relief);
            }
            (&Self::Cell(x, y), Kind::Tiles(layer)) => {
                let tile = read::<CellRecord>(text)?.map(|(set, index, flip)| Tile {
                    set,
                    index,
                    flip: Flip::from_bits(flip & 7),
                });
                layer.set(IVec2::new(x, y), tile)?;
            }
            (Self::Setup | Self::Chunk(..) | Self::Cell(..), _) => {
                return Err("its kind has changed".into());
            }
        }
        Ok(())
    }
}

impl Resource {
    /// Its record in a file, with any link written as it is. A project and a readable bake have none.
    pub fn to_text(&self, id: ResourceId) -> Option<String> {
        ResourceRecord::new(id, self, None, None).map(|record| write(&record))
    }

    /// Reads what [`to_text`](Self::to_text) wrote, and follows no link.
    pub fn from_text(text: &str) -> Result<Self, String> {
        read::<ResourceRecord>(text)?.into_resource(Path::new(""), &mut Links::unfollowed())
    }
}

fn place_text(node: &Node) -> String {
    let Transform {
        translation,
        rotation,
        scale,
    } = node.transform;
    write::<PlaceRecord>(&(
        node.parent,
        node.mount.clone(),
        translation,
        rotation,
        scale,
    ))
}

fn cells_between(old: &Tiles, new: &Tiles) -> Option<Vec<(Part, String)>> {
    let cells = Vec::from_iter(new.differing_cells(old).take(MOST_CELLS + 1));
    let part = |cell: IVec2| {
        let tile: CellRecord = new
            .get(cell)
            .map(|tile| (tile.set, tile.index, tile.flip.bits()));
        (Part::Cell(cell.x, cell.y), write(&tile))
    };
    (cells.len() <= MOST_CELLS && (old.grid(), old.tint) == (new.grid(), new.tint))
        .then(|| cells.into_iter().map(part).collect())
}

/// The two have the same size, and as many layers.
fn chunks_between(old: &HeightField, new: &HeightField) -> Vec<(Part, String)> {
    let (before, after) = (old.sculpted(), new.sculpted());
    let heights = after
        .levels
        .differing(&before.levels)
        .map(|place| (0, place));
    let others = (1..).zip(after.bytewise().zip(before.bytewise()));
    let others = others
        .flat_map(|(raster, (new, old))| new.differing(old).map(move |place| (raster, place)));
    let chunks = heights.chain(others).map(|(raster, place)| {
        (
            Part::Chunk(raster, place.x, place.y),
            chunk_text(after, raster, place),
        )
    });
    let setup = (old.setup() != new.setup()).then(|| (Part::Setup, write(new.setup())));
    setup.into_iter().chain(chunks).collect()
}

fn check_order(order: f64) -> Result<(), &'static str> {
    order
        .is_finite()
        .then_some(())
        .ok_or("its order must be a finite number")
}

fn write<T: Serialize + ?Sized>(value: &T) -> String {
    options().to_string(value).expect("records are plain data")
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    options()
        .from_str(text)
        .map_err(|error| error.code.to_string())
}

fn checked<T: DeserializeOwned>(
    text: &str,
    check: fn(&T) -> Result<(), &'static str>,
) -> Result<T, String> {
    let value = read(text)?;
    check(&value)?;
    Ok(value)
}
