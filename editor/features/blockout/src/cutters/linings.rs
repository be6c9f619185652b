//! The faces that a cutter leaves in a material of its own.
//!
//! A mesh has one material, so such faces are a *lining*: a locked child of the host, which is made again with each cut.

use std::sync::Arc;

use maquette_geom::{Color, TriMesh};
use maquette_scene::{
    Document, EditError, Kind, Mesh, MeshSource, Node, NodeId, Position, Resource, ResourceId,
    Transaction, Value,
};

use crate::geometry::mesh_of;

/// The field that marks a lining.
const IS_LINING: &str = "block.is_lining";

/// A mesh's material and its tint.
pub type Finish = (Option<ResourceId>, Color);

/// The faces of a cut that have one finish, in the host's space.
#[derive(Clone, Debug, PartialEq)]
pub struct Lining {
    pub finish: Finish,
    pub triangles: Arc<TriMesh>,
}

pub fn finish_of(document: &Document, id: NodeId) -> Option<Finish> {
    mesh_of(document.node(id)?).map(|mesh| (mesh.material, mesh.tint))
}

pub fn of(document: &Document, host: NodeId) -> Vec<NodeId> {
    let is_lining = |&id: &NodeId| {
        document
            .node(id)
            .is_some_and(|node| node.fields.contains_key(IS_LINING))
    };
    document.children(host).filter(is_lining).collect()
}

/// Gives a host these linings in place of those that it has.
pub fn replace(tx: &mut Transaction, host: NodeId, linings: &[Lining]) -> Result<(), EditError> {
    for old in of(tx, host) {
        let source = tx
            .node(old)
            .and_then(|node| mesh_of(node))
            .map(|mesh| mesh.source);
        for child in Vec::from_iter(tx.children(old)) {
            tx.relocate(child, Position::LastIn(host))?;
        }
        tx.remove(old)?;
        if let Some(MeshSource::Geometry(id)) = source
            && !tx.resources_in_use().contains(&id)
        {
            tx.remove_resource(id);
        }
    }
    for &Lining {
        finish: (material, tint),
        ref triangles,
    } in linings
    {
        let source = MeshSource::Geometry(tx.add_resource(Resource::Geometry(triangles.clone())));
        let name = format!("{} lining", tx.node(host).ok_or(EditError::Gone)?.name);
        let mut node = Node::new(
            name,
            Kind::Mesh(Mesh {
                material,
                tint,
                ..Mesh::new(source)
            }),
        );
        node.locked = true;
        node.fields.insert(IS_LINING.to_owned(), Value::Bool(true));
        tx.insert(Position::LastIn(host), node)?;
    }
    Ok(())
}

/// Makes a host's linings ordinary meshes.
pub fn make_permanent(tx: &mut Transaction, host: NodeId) -> Result<(), EditError> {
    of(tx, host).into_iter().try_for_each(|id| {
        tx.edit(&id.into(), |node| {
            node.locked = false;
            node.fields.remove(IS_LINING);
        })
    })
}
