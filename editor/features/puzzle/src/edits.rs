//! Edits to tile layers and tile sets, and placing entities among them.

pub mod cell_size;
mod groups;
pub mod shifting;

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, UVec2, Vec3};
use maquette_geom::{Bitmap, Flip, Transform};
use maquette_puzzle::{Terrain, documents::terrain_of};
use maquette_scene::{
    Address, Class, EditError, Graph, Kind, Linked, Node, NodeId, PIXELS_PER_METRE, Position,
    Resource, ResourceId, Selection, Tile, TileSet, Tiles, Transaction, Value,
};
use maquette_workbench::{
    edit::Edit,
    edits::{
        naming::{Names, file_stem},
        objects::add_outline,
    },
};

use super::{lifting::Lifted, state::WangBrush};

#[derive(Clone, Debug, PartialEq)]
pub enum TileEdit {
    /// Fills or empties cells of a layer.
    Paint {
        verb: &'static str,
        layer: Address,
        cells: Arc<[(IVec2, Option<Tile>)]>,
    },
    Wang {
        layer: Address,
        brush: WangBrush,
        cells: Arc<[IVec2]>,
    },
    /// Moves, copies, flips or clears an area of some layers, with the entities in it.
    Shift(Box<Lifted>, Shift),
    /// Adds an entity under a node at each of these places in its space that has none like it
    /// yet. A player moves any existing player instead.
    Entities {
        parent: Address,
        class: String,
        fields: BTreeMap<String, Value>,
        places: Vec<Vec3>,
    },
    RemoveEntities(Vec<Address>),
    /// Adds a tile layer in front of a node, or else of everything.
    AddLayer(Option<NodeId>),
    /// Adds a tile set from a picture, with tiles of a size.
    AddSet(Linked<Bitmap>, UVec2),
    ChangeSet(ResourceId, Arc<TileSet>),
    RemoveSet(ResourceId),
    /// Gives plates and doors their groups.
    Wire(Vec<(Address, i32)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shift {
    Move(IVec2),
    Copy(IVec2),
    /// Flips or turns the area, and keeps its top left corner in place.
    Flip(Flip),
    Clear,
}

impl Edit for TileEdit {
    fn apply(
        &self,
        tx: &mut Transaction,
        _: &Graph,
        _: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        match self {
            Self::Paint { layer, cells, .. } => {
                paint(tx, layer, cells)?;
                displace(tx, layer, cells.iter().map(|&(cell, _)| cell))?;
            }
            Self::Wang {
                layer,
                brush,
                cells,
            } => {
                let terrain = brush.terrain(tx).ok_or(EditError::Gone)?.clone();
                change(tx, layer, |tiles| {
                    terrain.paint(brush.set, brush.colour, cells, tiles)
                })?;
                displace(tx, layer, cells.iter().copied())?;
            }
            Self::Shift(lifted, shift) => shifting::apply(tx, lifted, *shift)?,
            Self::Entities {
                parent,
                class,
                fields,
                places,
            } => {
                return place(tx, parent, class, fields, places)
                    .map(|last| last.map(|id| vec![id]));
            }
            Self::RemoveEntities(entities) => entities
                .iter()
                .filter_map(Address::own)
                .try_for_each(|id| tx.remove(id))?,
            Self::AddLayer(behind) => return add_layer(tx, *behind).map(|id| Some(vec![id])),
            Self::AddSet(picture, size) => {
                let name = Names::among(tx.tile_sets().iter().map(|(_, set)| set.name.clone()))
                    .claim(&file_stem(&picture.path));
                let image = tx.add_resource(Resource::Image(picture.clone()));
                let size = picture
                    .content
                    .as_ref()
                    .map_or(*size, |bitmap| size.min(bitmap.size()));
                tx.add_resource(TileSet::sheet(name, image, size).into());
            }
            Self::ChangeSet(id, set) => {
                set.check().map_err(|reason| invalid(&set.name, reason))?;
                tx.set_resource(*id, Resource::TileSet(set.clone()));
            }
            Self::RemoveSet(id) => remove_set(tx, *id)?,
            Self::Wire(ends) => ends
                .iter()
                .try_for_each(|(end, group)| wire(tx, end, *group))?,
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        let title = match self {
            Self::Paint { verb, .. } => return format!("{verb} tiles"),
            Self::Entities { class, .. } => {
                return format!(
                    "Place {}",
                    Class::named(class).map_or(class.as_str(), |class| class.title())
                );
            }
            Self::Wang { .. } => "Paint terrain",
            Self::Shift(_, Shift::Move(_)) => "Move tiles",
            Self::Shift(_, Shift::Copy(_)) => "Copy tiles",
            Self::Shift(_, Shift::Flip(_)) => "Flip tiles",
            Self::Shift(_, Shift::Clear) => "Erase tiles",
            Self::RemoveEntities(_) => "Erase entities",
            Self::AddLayer(_) => "Add a tile layer",
            Self::AddSet(..) => "Add a tile set",
            Self::ChangeSet(..) => "Change a tile set",
            Self::RemoveSet(_) => "Remove a tile set",
            Self::Wire(_) => "Wire",
        };
        title.to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

fn invalid(name: &str, reason: &str) -> EditError {
    EditError::Invalid {
        name: name.to_owned(),
        reason: reason.to_owned(),
    }
}

fn change(
    tx: &mut Transaction,
    layer: &Address,
    change: impl FnOnce(&mut Tiles) -> Result<(), &'static str>,
) -> Result<(), EditError> {
    let node = tx.resolve(layer).ok_or(EditError::Gone)?;
    let mut tiles = node.tiles().ok_or(EditError::Gone)?.clone();
    let is_locked = node.locked
        || tx
            .ancestors(layer)
            .any(|above| tx.resolve(&above).is_some_and(|node| node.locked));
    if is_locked {
        Err("it is locked")
    } else {
        change(&mut tiles)
    }
    .map_err(|reason| invalid(&node.name, reason))?;
    tx.edit(layer, |node| node.kind = Kind::Tiles(tiles))
}

/// Fills or empties cells of a layer. A blob terrain that loses cells gets new edges there.
fn paint(
    tx: &mut Transaction,
    layer: &Address,
    cells: &[(IVec2, Option<Tile>)],
) -> Result<(), EditError> {
    let node = tx.resolve(layer).ok_or(EditError::Gone)?;
    let before = node.tiles().ok_or(EditError::Gone)?;
    let mut to_mend = Vec::new();
    for (set, terrain) in blobs(tx, layer, before) {
        let is_of = |tile: Option<Tile>| {
            tile.is_some_and(|tile| tile.set == set && terrain.tiles.contains_key(&tile.index))
        };
        let lost = Vec::from_iter(
            cells
                .iter()
                .filter(|&&(cell, tile)| !is_of(tile) && is_of(before.get(cell)))
                .map(|&(cell, _)| cell),
        );
        to_mend.extend((!lost.is_empty()).then_some((set, terrain, lost)));
    }
    change(tx, layer, |tiles| {
        cells
            .iter()
            .try_for_each(|&(cell, tile)| tiles.set(cell, tile))?;
        to_mend
            .iter()
            .try_for_each(|(set, terrain, lost)| terrain.mend(*set, lost, tiles))
    })
}

/// The blob terrains, which have one colour, of the tile sets that a layer uses.
fn blobs(
    tx: &Transaction,
    layer: &Address,
    tiles: &Tiles,
) -> Vec<(ResourceId, maquette_scene::WangSet)> {
    let of_set = |&id| {
        tx.tile_set(layer, id)
            .into_iter()
            .flat_map(|set| &set.terrains)
            .map(move |terrain| (id, terrain))
    };
    tiles
        .sets()
        .iter()
        .flat_map(of_set)
        .filter(|(_, terrain)| terrain.is_blob())
        .map(|(id, terrain)| (id, terrain.clone()))
        .collect()
}

/// Clears walls and water from the sibling layers wherever either has been painted, since a cell of
/// a puzzle is never both.
fn displace(
    tx: &mut Transaction,
    layer: &Address,
    cells: impl Iterator<Item = IVec2>,
) -> Result<(), EditError> {
    let is_obstacle = |tx: &Transaction, layer: &Address, tiles: &Tiles, cell| {
        tiles
            .get(cell)
            .and_then(|tile| terrain_of(tx, layer, tile))
            .is_some_and(|terrain| terrain != Terrain::Floor)
    };
    let node = tx.resolve(layer).ok_or(EditError::Gone)?;
    let tiles = node.tiles().ok_or(EditError::Gone)?;
    let painted = Vec::from_iter(cells.filter(|&cell| is_obstacle(tx, layer, tiles, cell)));
    for sibling in tx
        .parent_of(layer)
        .filter(|_| !painted.is_empty())
        .map(|parent| tx.children_of(&parent))
        .unwrap_or_default()
    {
        let other = tx.resolve(&sibling).ok_or(EditError::Gone)?;
        if let Some(others) = other.tiles().filter(|others| {
            sibling != *layer
                && !other.locked
                && (others.grid(), other.transform) == (tiles.grid(), node.transform)
        }) {
            let covered = Vec::from_iter(
                painted
                    .iter()
                    .filter(|&&cell| is_obstacle(tx, &sibling, others, cell))
                    .map(|&cell| (cell, None)),
            );
            if !covered.is_empty() {
                paint(tx, &sibling, &covered)?;
            }
        }
    }
    Ok(())
}

/// Places entities, and pieces in the cells that their places are in. Returns the last one that it placed or, failing that, found in the
/// way.
fn place(
    tx: &mut Transaction,
    parent: &Address,
    class: &str,
    fields: &BTreeMap<String, Value>,
    places: &[Vec3],
) -> Result<Option<NodeId>, EditError> {
    /// The most entities that are placed at once. Any more would be a slip of the fill tool.
    const MOST: usize = 4096;
    let (class, grid) = (
        &tx.class(class).ok_or(EditError::Gone)?.clone(),
        tx.piece_grid(),
    );
    // A piece takes up its cell, and any other entity only the pixel that it is on.
    let spot = |place: Vec3| match class.is_piece() {
        true => grid.cell_at(place),
        false => (place.truncate() * PIXELS_PER_METRE + 0.25)
            .floor()
            .as_ivec2(),
    };
    if places.len() > MOST {
        return Err(invalid(
            class.title(),
            "over 4,096 cannot be placed at once",
        ));
    }
    let siblings = Vec::from_iter(
        tx.children_of(parent)
            .into_iter()
            .filter_map(|address| Some((tx.resolve(&address)?, address))),
    );
    // The player cannot share a cell with a body, just as two fixtures cannot share one.
    let rank = |class: &Class| if class.id == "player" { 2 } else { class.level };
    let occupants = siblings.iter().filter(|(node, _)| match node.piece() {
        Some(other) => class.is_piece() && rank(other) == rank(class),
        None => node.class().is_some_and(|other| other.id == class.id),
    });
    let occupants = Vec::from_iter(
        occupants.map(|(node, address)| (spot(node.transform.translation), address.own())),
    );
    let mut taken = rustc_hash::FxHashSet::from_iter(occupants.iter().map(|&(cell, _)| cell));
    let mut names = Names::among(siblings.iter().map(|(node, _)| node.name.clone()));
    let mut player = siblings
        .iter()
        .find(|(node, _)| {
            class.id == "player" && node.piece().is_some_and(|other| other.id == class.id)
        })
        .and_then(|(_, address)| address.own());

    let mut last = occupants
        .iter()
        .find(|&&(cell, _)| places.last().copied().map(spot) == Some(cell))
        .and_then(|&(_, occupant)| occupant);
    for &place in places.iter().filter(|&&place| taken.insert(spot(place))) {
        let id = match player {
            Some(id) => tx
                .edit(&id.into(), |node| {
                    node.transform = grid.stand_in(spot(place))
                })
                .map(|()| id)?,
            None => {
                let mut node = class.node().with_transform(Transform::at(place));
                (node.name, node.fields) = (names.claim(class.title()), fields.clone());
                let others = Vec::from_iter(siblings.iter().map(|(node, _)| &**node));
                if let Some(group) = groups::for_new(&others, &node) {
                    node.fields
                        .insert("group".to_owned(), Value::Number(group.into()));
                }
                let id = tx.insert_under(parent, node)?;
                add_outline(tx, id, None).map(|()| id)?
            }
        };
        (last, player) = (
            Some(id),
            (class.is_piece() && class.id == "player").then_some(id),
        );
    }
    Ok(last)
}

fn add_layer(tx: &mut Transaction, behind: Option<NodeId>) -> Result<NodeId, EditError> {
    let like = behind.and_then(|id| tx.node(id)).cloned();
    let tiles = (like.as_ref().and_then(|node| node.tiles()))
        .map_or(Tiles::new(UVec2::splat(tx.piece_grid().side)), |tiles| {
            Tiles::on(tiles.grid())
        });
    let parent = behind
        .and_then(|id| tx.parent_of(&id.into()))
        .map_or(NodeId::ROOT, |parent| parent.outermost());
    let node = Node::new(Names::under(tx, parent).claim("Layer"), Kind::Tiles(tiles));
    let node = node.with_transform(like.map_or(Transform::IDENTITY, |like| like.transform));
    tx.insert(
        behind.map_or(Position::LastIn(NodeId::ROOT), Position::After),
        node,
    )
}

/// Removes a tile set, and its tiles from every layer.
fn remove_set(tx: &mut Transaction, set: ResourceId) -> Result<(), EditError> {
    for id in Vec::from_iter(tx.subtree(NodeId::ROOT)) {
        match tx.node(id).map(|node| &node.kind) {
            Some(Kind::Sprite(tile)) if tile.set == set => tx.remove(id)?,
            Some(Kind::Tiles(old)) if old.sets().contains(&set) => {
                let mut kept = Tiles::on(old.grid());
                kept.tint = old.tint;
                let copied = old
                    .iter()
                    .filter(|(_, tile)| tile.set != set)
                    .try_for_each(|(cell, tile)| kept.set(cell, Some(tile)));
                copied.expect("these tiles were on a layer already");
                tx.edit(&id.into(), |node| node.kind = Kind::Tiles(kept))?;
            }
            _ => {}
        }
    }
    tx.remove_resource(set);
    Ok(())
}

fn wire(tx: &mut Transaction, end: &Address, group: i32) -> Result<(), EditError> {
    if tx
        .resolve(end)
        .and_then(|node| node.piece())
        .is_some_and(|class| class.id == "door")
    {
        tx.set_field(end, "lock", &Value::Text("Signal".to_owned()))?;
    }
    tx.set_field(end, "group", &Value::Number(group.into()))
}
