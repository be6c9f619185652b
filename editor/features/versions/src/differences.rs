//! How two versions of a document differ, node by node.

use maquette_scene::{ChangeSet, Document, NodeChange, NodeId, Resource, ResourceId};

/// One node or resource that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// Which it is.
    pub subject: Subject,
    /// What people call it.
    pub name: String,
    /// What became of it.
    pub change: Change,
}

/// Something that a document has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// One of its own nodes.
    Node(NodeId),
    /// One of its resources.
    Resource(ResourceId),
}

/// What became of something between an older version and a newer.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Only the newer has it.
    Added,
    /// Only the older has it.
    Removed,
    /// These of its properties differ.
    Changed(Vec<String>),
}

impl Change {
    /// `added`, `removed` or `changed`.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed(_) => "changed",
        }
    }

    /// The properties that differ, of something that both have.
    pub fn properties(&self) -> &[String] {
        match self {
            Self::Changed(properties) => properties,
            _ => &[],
        }
    }
}

/// The nodes that differ, in the order of the tree with those that were removed last, and then the resources.
pub fn differences(old: &Document, new: &Document) -> Vec<Difference> {
    let ChangeSet {
        mut nodes,
        resources,
    } = ChangeSet::between(old, new);
    let mut found = Vec::from_iter(
        new.subtree(NodeId::ROOT)
            .chain(old.subtree(NodeId::ROOT))
            .filter_map(|id| {
                let change = match nodes.remove(&id)? {
                    NodeChange::Added(_) => Change::Added,
                    NodeChange::Removed => Change::Removed,
                    NodeChange::Edited(properties) => {
                        let before = old.node(id)?;
                        Change::Changed(
                            properties
                                .iter()
                                .map(|property| property.title(before))
                                .collect(),
                        )
                    }
                };
                Some(Difference {
                    subject: Subject::Node(id),
                    name: new.node(id).or(old.node(id))?.name.clone(),
                    change,
                })
            }),
    );
    found.extend(
        resources
            .into_keys()
            .filter(|id| !id.is_look())
            .filter_map(|id| {
                let (resource, change) = match (old.resource(id), new.resource(id)) {
                    (Some(_), Some(resource)) => (resource, Change::Changed(Vec::new())),
                    // The node that refers to it is listed.
                    (Some(resource), _) | (_, Some(resource))
                        if resource.is_saved_only_in_use() && id != ResourceId::SKY =>
                    {
                        return None;
                    }
                    (Some(resource), None) => (resource, Change::Removed),
                    (None, resource) => (resource?, Change::Added),
                };
                (!matches!(resource, Resource::Project(_) | Resource::Bake(_))).then(|| {
                    Difference {
                        subject: Subject::Resource(id),
                        name: resource.title(),
                        change,
                    }
                })
            }),
    );
    found
}
