//! The ways out of problems.

use std::collections::BTreeSet;

use maquette_scene::{Address, EditError, Face, Kind, NodeId, Transaction, Walkmesh};

use crate::{
    Library,
    formats::{Bwm, ResName},
    library::ResourceOrigin,
};

/// An edit that mends a [`Problem`](crate::Problem).
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// Makes the derived tables of this walkmesh again.
    RebuildWalkmesh(ResName),
    /// The transitions from the first room to the second, which may be absent.
    ClearLinks([NodeId; 2]),
    /// Removes a node.
    Delete(NodeId),
}

impl Fix {
    /// The label of its button.
    pub fn title(&self) -> &'static str {
        match self {
            Self::RebuildWalkmesh(_) => "Rebuild",
            Self::ClearLinks(_) => "Clear the Link",
            Self::Delete(_) => "Delete",
        }
    }

    /// Makes the edit.
    pub fn apply(&self, tx: &mut Transaction, library: &Library) -> Result<(), EditError> {
        match self {
            Self::RebuildWalkmesh(name) => {
                let mut mesh = library
                    .refreshed(tx)
                    .held(name)
                    .and_then(|bytes| Bwm::read(bytes).ok())
                    .ok_or(EditError::Gone)?;
                let walked = BTreeSet::from_iter(
                    mesh.faces
                        .iter()
                        .filter(|face| face.is_walkable)
                        .map(|face| face.material),
                );
                let blocked = BTreeSet::from_iter(
                    mesh.faces
                        .iter()
                        .filter(|face| !face.is_walkable)
                        .map(|face| face.material),
                );
                // Where the file contradicts itself about a material, the table decides.
                for face in mesh.faces.iter_mut().filter(|face| {
                    walked.is_empty()
                        || walked.contains(&face.material) && blocked.contains(&face.material)
                }) {
                    face.is_walkable = tx.surfaces().is_walkable(face.material);
                }
                ResourceOrigin::Edited.put(tx, name, mesh.write().into());
                Ok(())
            }
            &Self::ClearLinks([room, other]) => {
                let mut pending = vec![Address::from(room)];
                while let Some(address) = pending.pop() {
                    pending.extend(tx.children_of(&address));
                    tx.edit(&address, |node| {
                        if let Kind::Walkmesh(mesh) = &mut node.kind {
                            let faces = mesh.faces().map(|face| Face {
                                transitions: face
                                    .transitions
                                    .map(|to| to.filter(|&to| to != other)),
                                ..*face
                            });
                            *mesh = Walkmesh::new(
                                &Vec::from_iter(mesh.vertices()),
                                &Vec::from_iter(faces),
                            )
                            .expect("only transitions have changed");
                        }
                    })?;
                }
                Ok(())
            }
            &Self::Delete(node) => tx.remove(node),
        }
    }
}
