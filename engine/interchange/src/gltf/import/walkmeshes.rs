//! Makes walkmeshes of the meshes whose materials say that they are, and links their rooms again.

use maquette_scene::{Kind, MeshSource, NodeId, Resource, ResourceId, Transaction, Walkmesh};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{hierarchy::Hierarchy, meshes::Part, nodes::Inserted};
use crate::{gltf::extras::Own, tree::Failure, walkmesh};

/// `None` unless every part is of a walkmesh.
pub fn of_parts(tx: &Transaction, parts: &[Part], own: &Own) -> Option<Result<Walkmesh, String>> {
    let piece = |part: &Part| {
        let MeshSource::Geometry(geometry) = part.mesh.source else {
            return None;
        };
        match (tx.resource(geometry)?, tx.resource(part.mesh.material?)?) {
            (Resource::Geometry(mesh), Resource::Material(material)) => {
                Some((&**mesh, walkmesh::row_named(&material.name)?))
            }
            _ => None,
        }
    };
    let pieces: Vec<_> = parts.iter().map(piece).collect::<Option<_>>()?;
    let has_faces = pieces.iter().any(|(mesh, _)| !mesh.triangles().is_empty());
    has_faces.then(|| walkmesh::from_pieces(&pieces, &own.transitions()))
}

/// Gives links the rooms' new ids, and drops the materials that only walkmeshes had.
pub fn finish(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    inserted: &Inserted,
) -> Result<(), Failure> {
    let rooms = hierarchy.own.iter().zip(&inserted.ids);
    let rooms: FxHashMap<NodeId, NodeId> = rooms
        .filter_map(|(own, &id)| Some((own.room.as_ref()?.id, id?)))
        .collect();
    tx.relink_rooms(|old| rooms.get(&old).copied())?;

    let material = |id: NodeId| match tx.node(id)?.kind {
        Kind::Mesh(mesh) => mesh.material,
        _ => None,
    };
    let used = FxHashSet::from_iter(tx.subtree(NodeId::ROOT).filter_map(material));
    let is_spent = |(id, resource): &(ResourceId, &Resource)| {
        matches!(resource, Resource::Material(material) if walkmesh::row_named(&material.name).is_some())
            && !used.contains(id)
    };
    for id in Vec::from_iter(tx.resources().filter(is_spent).map(|(id, _)| id)) {
        tx.remove_resource(id);
    }
    Ok(())
}
