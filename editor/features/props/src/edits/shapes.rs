//! Edits to the outlines and fills of shapes.

use glam::{Affine2, Vec3Swizzles};
use maquette_geom::{Boolean, FillRule, Path, Ramp};
use maquette_scene::{
    Address, EditError, Graph, Kind, NodeId, Position, Selection, Shape, Transaction,
};
use maquette_workbench::edits::structure::delete;

pub fn is_drawing(graph: &Graph, address: &Address) -> bool {
    let kind = graph.find(address).map(|slot| &graph[slot].node.kind);
    matches!(kind, Some(Kind::Shape(_) | Kind::Group))
}

/// Deletes the drawings among the targets. Any other target that hangs from one stays where it is.
pub fn erase(tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Result<(), EditError> {
    let drawings = targets.iter().filter(|address| is_drawing(graph, address));
    let drawings = Selection::from_iter(drawings.cloned());
    for address in targets.iter().filter(|address| !drawings.contains(address)) {
        let outermost = tx
            .ancestors(address)
            .filter(|above| drawings.contains(above))
            .last();
        if let (Some(spared), Some(erased)) = (address.own(), outermost.and_then(|it| it.own())) {
            tx.relocate(spared, Position::After(erased))?;
        }
    }
    delete(tx, &Graph::new(tx), &drawings)
}

pub fn change(
    tx: &mut Transaction,
    address: &Address,
    change: impl FnOnce(&mut Shape),
) -> Result<(), EditError> {
    tx.edit(address, |node| {
        if let Kind::Shape(shape) = &mut node.kind {
            change(shape);
        }
    })
}

pub fn set_ramp(tx: &mut Transaction, targets: &Selection, ramp: &Ramp) -> Result<(), EditError> {
    let recolour = |shape: &mut Shape| {
        shape
            .gradient
            .iter_mut()
            .for_each(|gradient| gradient.ramp = ramp.clone())
    };
    targets
        .iter()
        .try_for_each(|address| change(tx, address, recolour))
}

/// The backmost shape takes the result and keeps its style. The others go, and leave it their
/// children. Shapes in other planes count as their shadows on its plane.
pub fn combine(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    operation: Boolean,
) -> Result<NodeId, EditError> {
    let mut shapes = Vec::from_iter(
        targets
            .iter()
            .filter_map(|address| Some(&graph[graph.find(address)?])),
    );
    shapes.sort_by_key(|placed| placed.rank);
    let (base, others) = shapes.split_first().ok_or(EditError::Gone)?;
    let base_from_world = base.world_from_node.inverse();
    let operands = shapes.iter().filter_map(|placed| {
        let Kind::Shape(shape) = &placed.node.kind else {
            return None;
        };
        let matrix = base_from_world * placed.world_from_node;
        let flat = Affine2::from_cols(
            matrix.x_axis.xy(),
            matrix.y_axis.xy(),
            matrix.translation.xy(),
        );
        Some((shape.outline.path().transformed(flat), shape.fill_rule))
    });
    let path = Path::combine(operation, &Vec::from_iter(operands));
    if path.contours.is_empty() {
        return Err(EditError::Invalid {
            name: base.node.name.clone(),
            reason: "nothing would be left of it".to_owned(),
        });
    }
    let result = tx.own_id(&base.address)?;
    change(tx, &base.address, |shape| {
        (shape.outline, shape.fill_rule) = (path.into(), FillRule::NonZero)
    })?;
    for other in others {
        let id = tx.own_id(&other.address)?;
        Vec::from_iter(tx.children(id))
            .into_iter()
            .try_for_each(|child| tx.relocate(child, Position::LastIn(result)))?;
        tx.remove(id)?;
    }
    Ok(result)
}
