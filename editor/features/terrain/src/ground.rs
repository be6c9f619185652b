//! The terrain that is being worked on, and changing it with all that stands on it.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use maquette_scene::{Address, EditError, Graph, Kind, Placed, Selection, Terrain, Transaction};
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

/// Changes a terrain's land. Its children keep their height over the ground, and so do the objects beside it
/// in the hierarchy that stand on it.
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
    let holders = [address.clone()].into_iter().chain(tx.ancestors(address));
    let mut moves = Vec::new();
    for holder in holders {
        let local_from_holder = if holder == *address {
            Affine3A::IDENTITY
        } else {
            local_from_world * tx.world_from_node(&holder)
        };
        for child in tx.children_of(&holder) {
            let Some(node) = tx.resolve(&child) else {
                continue;
            };
            let is_object = matches!(node.kind, Kind::Entity(_) | Kind::Instance(_))
                && node.room.is_none()
                && !node.locked;
            let at = local_from_holder.transform_point3(node.transform.translation);
            let (Some(old), Some(new)) = (
                before.field.height_at(at.xy()),
                field.height_at(at.xy() * stretch),
            ) else {
                continue;
            };
            let lift = node.class().map_or(0.0, |class| class.lift);
            let follows = holder == *address || is_object && (at.z - lift - old).abs() < TOUCHING;
            if follows && (old != new || stretch != Vec2::ONE) {
                moves.push((
                    child,
                    local_from_holder
                        .inverse()
                        .transform_point3((at.xy() * stretch).extend(at.z - old + new)),
                ));
            }
        }
    }
    moves
        .into_iter()
        .try_for_each(|(child, to)| tx.edit(&child, |node| node.transform.translation = to))
}

/// Refuses a change to a node, for a reason.
pub fn refusal(tx: &Transaction, address: &Address, cause: impl ToString) -> EditError {
    tx.resolve(address)
        .map_or(EditError::Gone, |node| EditError::invalid(&node, cause))
}
