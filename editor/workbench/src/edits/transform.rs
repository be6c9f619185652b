//! Edits that move, turn and stretch. They pass over locked nodes and skinned meshes.

use glam::{Affine2, Affine3A, Mat3, Quat, Vec3, Vec3Swizzles};
use maquette_geom::{Aabb, Ray};
use maquette_scene::{
    Address, EditError, Graph, Kind, Outline, Selection, Shape, Slot, Transaction,
};

use crate::transform_target::{is_movable, tops};

/// A place along one axis of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Low,
    Middle,
    High,
}

impl Side {
    fn of(self, bounds: Aabb) -> Vec3 {
        match self {
            Self::Low => bounds.min,
            Self::Middle => bounds.centre(),
            Self::High => bounds.max,
        }
    }
}

pub fn translate(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    offset: Vec3,
) -> Result<(), EditError> {
    movable(graph, targets).try_for_each(|slot| shift(tx, &graph[slot].address, offset))
}

pub fn rotate(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    rotation: Quat,
    pivot: Vec3,
) -> Result<(), EditError> {
    about(tx, graph, targets, Mat3::from_quat(rotation), pivot)
}

pub fn scale(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    factors: Vec3,
    axes: Quat,
    pivot: Vec3,
) -> Result<(), EditError> {
    let axes = Mat3::from_quat(axes);
    about(
        tx,
        graph,
        targets,
        axes * Mat3::from_diagonal(factors) * axes.transpose(),
        pivot,
    )
}

/// Mirrors the selection within its own box.
pub fn flip(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    axis: usize,
) -> Result<(), EditError> {
    let all: Aabb = boxes(graph, targets)
        .into_iter()
        .map(|(_, bounds)| bounds)
        .collect();
    about(
        tx,
        graph,
        targets,
        Mat3::from_diagonal(Vec3::ONE - 2.0 * Vec3::AXES[axis]),
        all.centre(),
    )
}

pub fn align(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    axis: usize,
    side: Side,
) -> Result<(), EditError> {
    let boxes = boxes(graph, targets);
    let line = side.of(boxes.iter().map(|&(_, bounds)| bounds).collect());
    (boxes.into_iter()).try_for_each(|(address, bounds)| {
        shift(tx, address, (line - side.of(bounds)) * Vec3::AXES[axis])
    })
}

/// Makes the gaps equal. The outermost two stay where they are.
pub fn distribute(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    axis: usize,
) -> Result<(), EditError> {
    let mut boxes = boxes(graph, targets);
    boxes.sort_by(|(_, a), (_, b)| a.centre()[axis].total_cmp(&b.centre()[axis]));
    let [(_, first), between @ .., (_, last)] = &boxes[..] else {
        return Ok(());
    };
    let filled: f32 = between.iter().map(|(_, bounds)| bounds.size()[axis]).sum();
    let gap = (last.min[axis] - first.max[axis] - filled) / (between.len() + 1) as f32;
    let mut edge = first.max[axis];
    for (address, bounds) in between {
        shift(
            tx,
            address,
            Vec3::AXES[axis] * (edge + gap - bounds.min[axis]),
        )?;
        edge += gap + bounds.size()[axis];
    }
    Ok(())
}

/// Stands each on the highest thing under its middle or its corners, or else on the ground.
pub fn drop_to_floor(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
) -> Result<(), EditError> {
    let is_apart = |slot| {
        graph
            .ancestors(slot)
            .chain([slot])
            .all(|slot| !targets.contains(&graph[slot].address))
    };
    movable(graph, targets).try_for_each(|slot| {
        let bounds = Aabb::from_points(graph.hull(slot));
        // The corners are drawn in a little, to miss a wall that it stands against.
        let feet = [
            (0.0, 0.0),
            (-0.45, -0.45),
            (0.45, -0.45),
            (-0.45, 0.45),
            (0.45, 0.45),
        ]
        .map(|(x, y)| bounds.centre() + bounds.size() * Vec3::new(x, y, 0.0));
        let floor_from = |height: f32| {
            let hits = feet.iter().filter_map(|foot| {
                graph.cast(
                    Ray {
                        origin: foot.with_z(height),
                        direction: Vec3::NEG_Z,
                    },
                    &is_apart,
                )
            });
            hits.map(|hit| hit.point().z).reduce(f32::max)
        };
        // From its middle it stays under a shelf, and rises out of a floor that it has sunk into.
        let floor = floor_from(bounds.centre().z + 1e-3)
            .or_else(|| floor_from(bounds.max.z))
            .unwrap_or(0.0);
        shift(tx, &graph[slot].address, Vec3::Z * (floor - bounds.min.z))
    })
}

fn movable(graph: &Graph, targets: &Selection) -> impl Iterator<Item = Slot> {
    tops(graph, targets)
        .into_iter()
        .filter(|&slot| is_movable(&graph[slot]))
}

fn boxes<'a>(graph: &'a Graph, targets: &Selection) -> Vec<(&'a Address, Aabb)> {
    let measure = |slot| (&graph[slot].address, graph.extent(slot, Affine3A::IDENTITY));
    movable(graph, targets).map(measure).collect()
}

/// Changes only the position, so that rotation and scale keep their exact numbers.
pub fn shift(tx: &mut Transaction, address: &Address, offset: Vec3) -> Result<(), EditError> {
    let offset = tx
        .world_from_parent(address)
        .inverse()
        .transform_vector3(offset);
    tx.edit(address, |node| node.transform.translation += offset)
}

fn about(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    change: Mat3,
    pivot: Vec3,
) -> Result<(), EditError> {
    movable(graph, targets).try_for_each(|slot| {
        let address = &graph[slot].address;
        let before = tx.world_from_node(address);
        let origin = Vec3::from(before.translation);
        // Adding a difference leaves a node that sits on the pivot exactly where it is.
        let origin = origin + (change - Mat3::IDENTITY) * (origin - pivot);
        tx.place(
            address,
            Affine3A::from_mat3_translation(change * Mat3::from(before.matrix3), origin),
        )
    })
}

/// Moves the scale of each rectangle and ellipse into its size. One with children is left alone,
/// since they share its scale.
pub fn absorb_scale(tx: &mut Transaction, targets: &Selection) -> Result<(), EditError> {
    let childless = Vec::from_iter(
        targets
            .iter()
            .filter(|address| tx.children_of(address).is_empty()),
    );
    childless.into_iter().try_for_each(|address| {
        tx.edit(address, |node| {
            let stretch = node.transform.scale.xy().abs();
            if let Kind::Shape(Shape {
                outline: Outline::Rectangle { size, .. } | Outline::Ellipse { size },
                gradient,
                ..
            }) = &mut node.kind
                && !node.locked
            {
                *size *= stretch;
                node.transform.scale /= stretch.extend(1.0);
                if let Some(gradient) = gradient {
                    gradient.shape_from_gradient =
                        Affine2::from_scale(stretch) * gradient.shape_from_gradient;
                }
            }
        })
    })
}
