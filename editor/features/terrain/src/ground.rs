//! The terrain that is being worked on, and changing it with all that stands on it.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::Transform;
use maquette_scene::{
    Address, EditError, Graph, Kind, Placed, Selection, Terrain, Transaction, Value,
};
use maquette_terrain::HeightField;
use maquette_workbench::{error::Reason, tab::Tab, tool::View};

/// An object this near the ground, in metres, stands on it.
const TOUCHING: f32 = 0.25;

/// A terrain where it stands.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub placed: &'a Placed,
    pub terrain: &'a Terrain,
}

impl<'a> Ground<'a> {
    /// The selected terrain, or the one that the selection stands on, or else the first that is shown.
    pub fn among(graph: &'a Graph, selection: &Selection) -> Option<Self> {
        let active = selection.active().and_then(|address| graph.find(address));
        let lineage = active
            .into_iter()
            .flat_map(|slot| [slot].into_iter().chain(graph.ancestors(slot)));
        let shown = graph
            .iter()
            .map(|(_, placed)| placed)
            .filter(|placed| placed.visible);
        let mut candidates = lineage.map(|slot| &graph[slot]).chain(shown);
        candidates.find_map(|placed| {
            Some(Self {
                placed,
                terrain: placed.node.terrain()?,
            })
        })
    }

    pub fn of(tab: &'a Tab) -> Option<Self> {
        Self::among(tab.graph(), tab.selection())
    }

    /// Like [`of`](Self::of), with the reason if there is none that can be changed.
    pub fn editable(tab: &'a Tab) -> Result<Self, Reason> {
        let ground = Self::of(tab).ok_or("The level has no terrain")?;
        if ground.placed.locked {
            Err("The terrain is locked")
        } else {
            Ok(ground)
        }
    }

    pub fn field(self) -> &'a HeightField {
        &self.terrain.field
    }

    /// The point of the terrain's own space that is under a pixel. A hole counts as ground.
    pub fn under(self, view: &View, pixel: Vec2) -> Option<Vec3> {
        self.field().hit_through_holes(
            view.viewpoint
                .ray(pixel)
                .transformed(self.placed.world_from_node.inverse()),
        )
    }

    pub fn in_world(self, local: Vec3) -> Vec3 {
        self.placed.world_from_node.transform_point3(local)
    }
}

/// The address of the terrain that an edit of some targets means.
pub fn target(graph: &Graph, targets: &Selection) -> Result<Address, EditError> {
    Ok(Ground::among(graph, targets)
        .ok_or(EditError::Gone)?
        .placed
        .address
        .clone())
}

/// The terrain at an address, as it is now.
pub fn terrain_at(tx: &Transaction, address: &Address) -> Result<Terrain, EditError> {
    tx.resolve(address)
        .and_then(|node| node.terrain().cloned())
        .ok_or(EditError::Gone)
}

/// Changes a terrain's land. Its children keep their height over the ground, and so do the objects that stand
/// on it, beside it in the hierarchy or in a folder there, and any points of theirs that are on it.
pub fn reshape<E: ToString>(
    tx: &mut Transaction,
    address: &Address,
    change: impl FnOnce(&mut HeightField) -> Result<(), E>,
) -> Result<(), EditError> {
    let before = terrain_at(tx, address)?;
    let mut field = HeightField::clone(&before.field);
    change(&mut field).map_err(|cause| refusal(tx, address, cause))?;
    let field = Arc::new(field);
    tx.edit(address, |node| {
        node.kind = Kind::Terrain(Terrain {
            field: field.clone(),
            ..before.clone()
        })
    })?;

    let (stretch, local_from_world) = (
        field.extent() / before.field.extent(),
        tx.world_from_node(address).inverse(),
    );
    // Where a place of the terrain's space goes, and how high over the ground it was.
    let carried = |at: Vec3| {
        let old = before.field.height_at(at.xy())?;
        let new = field.height_at(at.xy() * stretch)?;
        Some(((at.xy() * stretch).extend(at.z + (new - old)), at.z - old))
    };
    let mut moves = Vec::new();
    for holder in holders_near(tx, address) {
        let local_from_holder = if holder == *address {
            Affine3A::IDENTITY
        } else {
            local_from_world * tx.world_from_node(&holder)
        };
        let holder_from_local = local_from_holder.inverse();
        // Where a point of the holder's space goes, if it is one that moves.
        let moved = |at: Vec3, follows: &dyn Fn(f32) -> bool| {
            let from = local_from_holder.transform_point3(at);
            let (to, _) = carried(from).filter(|&(to, over)| to != from && follows(over))?;
            Some(holder_from_local.transform_point3(to))
        };
        for child in tx.children_of(&holder) {
            let Some(node) = tx.resolve(&child) else {
                continue;
            };
            let is_object = matches!(node.kind, Kind::Entity(_) | Kind::Instance(_))
                && node.room.is_none()
                && !node.locked;
            let (from, lift) = (
                node.transform.translation,
                node.class().map_or(0.0, |class| class.lift),
            );
            let to = moved(from, &|over| {
                holder == *address || is_object && (over - lift).abs() < TOUCHING
            });
            let points = node
                .fields
                .iter()
                .filter(|_| is_object)
                .filter_map(|(key, value)| {
                    let &Value::Point(offset) = value else {
                        return None;
                    };
                    let is_grounded = |over: f32| over.abs() < TOUCHING;
                    let end = from + offset;
                    let is_on_ground = carried(local_from_holder.transform_point3(end))
                        .is_some_and(|(_, over)| is_grounded(over));
                    let end = moved(end, &is_grounded).or(to.and(is_on_ground.then_some(end)))?;
                    Some((key.clone(), Value::Point(end - to.unwrap_or(from))))
                });
            let points = Vec::from_iter(points);
            if to.is_some() || !points.is_empty() {
                moves.push((child, to.unwrap_or(from), points));
            }
        }
    }
    moves.into_iter().try_for_each(|(child, to, points)| {
        tx.edit(&child, |node| {
            node.transform.translation = to;
            for (key, point) in points {
                node.fields.insert(key, point);
            }
        })
    })
}

/// A terrain, all that it is inside, and the folders in those. A folder is a group that only sorts its children.
fn holders_near(tx: &Transaction, terrain: &Address) -> Vec<Address> {
    let outer = Vec::from_iter(tx.ancestors(terrain));
    let is_folder = |address: &Address| {
        !outer.contains(address)
            && tx.resolve(address).is_some_and(|node| {
                node.kind == Kind::Group
                    && node.transform == Transform::IDENTITY
                    && node.room.is_none()
                    && !node.locked
            })
    };
    let folders = outer
        .iter()
        .flat_map(|holder| tx.children_of(holder))
        .filter(is_folder);
    folders
        .chain(outer.iter().cloned())
        .chain([terrain.clone()])
        .collect()
}

/// Refuses a change to a node, for a reason.
pub fn refusal(tx: &Transaction, address: &Address, cause: impl ToString) -> EditError {
    tx.resolve(address)
        .map_or(EditError::Gone, |node| EditError::invalid(&node, cause))
}
