//! The selection as a transform tool sees it.

use glam::{Affine3A, Quat, Vec3};
use maquette_geom::{Aabb, Transform};
use maquette_scene::{Graph, Placed, Selection, Slot};

/// Where the movable part of a selection is, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransformTarget {
    /// One node's origin, or the middle of several.
    pub pivot: Vec3,
    /// The origin of the node picked last. This is the point that snaps to the grid.
    pub anchor: Vec3,
    /// The rotation of the node picked last.
    pub local_axes: Quat,
    /// The frame of `bounds`: one node's own axes, or the world's for several.
    pub world_from_box: Affine3A,
    pub bounds: Aabb,
}

impl TransformTarget {
    pub fn at(point: Vec3) -> Self {
        Self {
            pivot: point,
            anchor: point,
            local_axes: Quat::IDENTITY,
            world_from_box: Affine3A::IDENTITY,
            bounds: Aabb::from_points([point]),
        }
    }

    pub fn of(graph: &Graph, selection: &Selection) -> Option<Self> {
        let mut tops = tops(graph, selection);
        tops.retain(|&slot| is_movable(&graph[slot]));
        let world_from_active = rigid_frame(graph, *tops.last()?);
        let anchor = world_from_active.translation.into();
        let alone = tops.len() == 1;
        let world_from_box = if alone {
            world_from_active
        } else {
            Affine3A::IDENTITY
        };
        let box_from_world = world_from_box.inverse();
        let bounds: Aabb = tops
            .iter()
            .map(|&slot| graph.extent(slot, box_from_world))
            .collect();
        Some(Self {
            pivot: if alone { anchor } else { bounds.centre() },
            anchor,
            local_axes: Quat::from_mat3a(&world_from_active.matrix3),
            world_from_box,
            bounds,
        })
    }
}

pub fn is_movable(placed: &Placed) -> bool {
    !placed.locked && !placed.is_skinned()
}

/// The selected nodes that have no selected ancestor, in the order that they were picked.
pub fn tops(graph: &Graph, selection: &Selection) -> Vec<Slot> {
    let is_top = |&slot: &Slot| {
        !graph
            .ancestors(slot)
            .any(|above| selection.contains(&graph[above].address))
    };
    selection
        .iter()
        .filter_map(|address| graph.find(address))
        .filter(is_top)
        .collect()
}

/// A node's position and rotation in the world, without its scale.
pub fn rigid_frame(graph: &Graph, slot: Slot) -> Affine3A {
    let placed = &graph[slot];
    let (world, _) = Transform::decompose(placed.world_from_node, placed.node.transform);
    let frame = Affine3A::from_rotation_translation(world.rotation, world.translation);
    if frame.is_finite() {
        frame
    } else {
        Affine3A::IDENTITY
    }
}
