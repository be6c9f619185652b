//! Nodes on their way into a document.

use std::path::Path;

use glam::Vec3;
use maquette_geom::Aabb;
use maquette_scene::{Cancelled, EditError, FileError, Kind, Node, NodeId, Position, Transaction};

/// A node with all that is under it.
pub struct Branch {
    pub node: Node,
    /// In the node's own space.
    pub bounds: Aabb,
    pub children: Vec<Branch>,
}

impl Branch {
    /// A group whose origin is the point of its contents that `pivot` picks. The contents stay
    /// where they are.
    pub fn group(name: &str, mut children: Vec<Self>, pivot: fn(Aabb) -> Vec3) -> Self {
        let bounds: Aabb = children.iter().map(Self::bounds_in_parent).collect();
        let origin = if bounds.is_empty() {
            Vec3::ZERO
        } else {
            pivot(bounds)
        };
        for child in &mut children {
            child.node.transform.translation -= origin;
        }
        let mut node = Node::new(name, Kind::Group);
        node.transform.translation = origin;
        Self {
            node,
            bounds: children.iter().map(Self::bounds_in_parent).collect(),
            children,
        }
    }

    pub fn bounds_in_parent(&self) -> Aabb {
        self.bounds.transformed(self.node.transform.to_affine())
    }

    pub fn insert(self, tx: &mut Transaction, parent: NodeId) -> Result<(), EditError> {
        let id = tx.insert(Position::LastIn(parent), self.node)?;
        (self.children.into_iter()).try_for_each(|child| child.insert(tx, id))
    }
}

/// Why an import stopped. The caller adds the file's name.
pub struct Failure(pub String);

impl From<EditError> for Failure {
    fn from(error: EditError) -> Self {
        Self(cause_of(error))
    }
}

impl From<Cancelled> for Failure {
    fn from(cause: Cancelled) -> Self {
        Self(cause.to_string())
    }
}

/// What to call a document that comes from this file.
pub fn name_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// Says why an export is not written: reading it back has failed with this error.
pub fn unreadable(path: &Path, error: &FileError) -> FileError {
    FileError::new(
        path,
        format!("it could not be opened again: {}", error.cause),
    )
}

/// Says why a file's contents could not become nodes.
pub fn cause_of(error: EditError) -> String {
    match error {
        EditError::Invalid { name, reason } => format!("“{name}” cannot be used: {reason}"),
        other => other.to_string(),
    }
}
