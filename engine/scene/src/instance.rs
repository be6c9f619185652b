//! Other documents placed in this one, and the edits made to them here.

use std::collections::BTreeMap;

use maquette_geom::Transform;

use crate::{
    Address, Compositing, Document, Kind, Node, ResourceId, Value,
    limits::{check_opacity, check_transform},
};

/// Shows the nodes of a linked file as its own children.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub(crate) prefab: ResourceId,
    /// By address within the linked file. One whose node has gone is kept, in case it comes back.
    pub(crate) overrides: BTreeMap<Address, Override>,
}

/// The ways in which one node of an instance differs from its file. The rest follows the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Override {
    pub name: Option<String>,
    pub transform: Option<Transform>,
    pub visible: Option<bool>,
    pub locked: Option<bool>,
    pub opacity: Option<f32>,
    pub compositing: Option<Compositing>,
    /// A whole copy, made at the first edit of a shape or a mesh.
    pub kind: Option<Kind>,
    pub fields: BTreeMap<String, Value>,
}

impl Instance {
    /// An instance of a [`Prefab`](crate::Resource::Prefab), with no overrides.
    pub fn new(prefab: ResourceId) -> Self {
        Self {
            prefab,
            overrides: BTreeMap::new(),
        }
    }

    /// The resource that links its file.
    pub fn prefab(&self) -> ResourceId {
        self.prefab
    }

    /// The same edits, on another file.
    pub fn relinked(&self, prefab: ResourceId) -> Self {
        Self {
            prefab,
            overrides: self.overrides.clone(),
        }
    }

    /// The nodes that have been edited here, by address within the linked file.
    pub fn overridden(&self) -> impl Iterator<Item = &Address> {
        self.overrides.keys()
    }

    /// Forgets the edits to each node that `keep` turns down.
    pub fn retain_overrides(&mut self, mut keep: impl FnMut(&Address) -> bool) {
        self.overrides.retain(|address, _| keep(address));
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        self.overrides.values().try_for_each(|edit| {
            edit.transform.map_or(Ok(()), check_transform)?;
            edit.opacity.map_or(Ok(()), check_opacity)?;
            edit.compositing
                .as_ref()
                .map_or(Ok(()), Compositing::check)?;
            edit.fields.values().try_for_each(Value::check)?;
            match &edit.kind {
                Some(Kind::Instance(_)) => Err("an override cannot put another instance in it"),
                kind => kind.as_ref().map_or(Ok(()), Kind::check),
            }
        })
    }
}

impl Document {
    /// The document's own instance that a node is, or is a part of.
    pub fn instance_around(&self, address: &Address) -> Option<&Instance> {
        match &self.node(address.outermost())?.kind {
            Kind::Instance(instance) => Some(instance),
            _ => None,
        }
    }
}

impl Override {
    pub fn between(base: &Node, edited: &Node) -> Self {
        fn changed<T: Clone + PartialEq>(base: &T, edited: &T) -> Option<T> {
            (base != edited).then(|| edited.clone())
        }
        let mut fields = edited.fields.clone();
        fields.retain(|key, value| base.fields.get(key) != Some(value));
        Self {
            name: changed(&base.name, &edited.name),
            transform: changed(&base.transform, &edited.transform),
            visible: changed(&base.visible, &edited.visible),
            locked: changed(&base.locked, &edited.locked),
            opacity: changed(&base.opacity, &edited.opacity),
            compositing: changed(&base.compositing, &edited.compositing),
            kind: changed(&base.kind, &edited.kind),
            fields,
        }
    }

    pub fn apply(&self, base: &Node) -> Node {
        let kind = self
            .kind
            .as_ref()
            .filter(|_| !matches!(base.kind, Kind::Instance(_)));
        let kind = kind.unwrap_or(&base.kind).clone();
        let own_class = base
            .own_class
            .as_ref()
            .filter(|_| kind == base.kind)
            .cloned();
        // The file's limits may have changed since the pose was made.
        let mut transform = self.transform.unwrap_or(base.transform);
        if let Kind::Joint(joint) = &kind {
            transform = joint.clamp(transform);
        }
        Node {
            name: self.name.as_ref().unwrap_or(&base.name).clone(),
            transform,
            visible: self.visible.unwrap_or(base.visible),
            locked: self.locked.unwrap_or(base.locked),
            opacity: self.opacity.unwrap_or(base.opacity),
            compositing: self.compositing.unwrap_or(base.compositing),
            kind,
            fields: base
                .fields
                .clone()
                .into_iter()
                .chain(self.fields.clone())
                .collect(),
            parent: base.parent,
            room: base.room.clone(),
            order: base.order,
            mount: base.mount.clone(),
            own_class,
        }
    }
}
