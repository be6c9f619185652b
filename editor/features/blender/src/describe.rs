//! The shared part of a document, as Blender should have it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use maquette_scene::{
    Address, ChangeSet, Document, Kind, Node, NodeChange, NodeId, Resource, ResourceId, Terrain,
};

use crate::{
    lights,
    materials::{self, Pictures},
    protocol::{MOST_OBJECTS, MaterialChanges, ObjectKind, Properties, Property},
    shape::{self, Digests, PART_FIELD, Shape},
};

#[derive(Default)]
pub struct Description {
    /// The nodes that are shared with all that is under them. The root stands for the whole document.
    pub tops: BTreeSet<Address>,
    pub objects: BTreeMap<Address, Properties>,
    pub materials: MaterialChanges,
    /// The objects' shapes, by name.
    pub shapes: BTreeMap<String, Shape>,
    pub pictures: Pictures,
    /// The objects that may have changed since they were last compared with Blender's.
    pub stale: BTreeSet<Address>,
    digests: Digests,
    /// Each terrain's shape, and the layers of its parts.
    terrains: BTreeMap<Address, (Terrain, Shape, Vec<usize>)>,
}

/// The error of a link that would hold more than [`MOST_OBJECTS`].
#[derive(Debug)]
pub struct TooMany;

impl Description {
    /// Catches up with a document, given what has changed in it.
    pub fn follow(&mut self, document: &Document, changes: &ChangeSet) -> Result<(), TooMany> {
        use maquette_scene::Property::{Field, Name, Transform};

        let is_local = |(&id, change): (&NodeId, &NodeChange)| {
            let is_whole_object = document
                .node(id)
                .is_some_and(|node| !node.fields.contains_key(PART_FIELD));
            matches!(change, NodeChange::Edited(properties) if is_whole_object && properties.iter().all(|it| matches!(it, Name(_) | Transform(_) | Field(..))))
        };
        if changes.resources.is_empty() && changes.nodes.iter().all(is_local) {
            for address in changes.nodes.keys().map(|&id| Address::from(id)) {
                if let Some(known) = self.objects.get(&address) {
                    self.describe(document, &address, known.kind() == Some(&ObjectKind::Frame));
                }
            }
            return Ok(());
        }
        for (&id, change) in &changes.nodes {
            let is_shared = || {
                self.objects
                    .get(&Address::from(id))
                    .is_some_and(|it| it.kind() != Some(&ObjectKind::Frame))
            };
            let is_new_top = match change {
                NodeChange::Added(_) => !shape::is_part(document, &id.into()),
                // A node that is moved out from under a shared one stays shared.
                _ => is_shared(),
            };
            self.tops.extend(is_new_top.then(|| id.into()));
        }
        self.describe_all(document)
    }

    pub fn describe_all(&mut self, document: &Document) -> Result<(), TooMany> {
        let (mut shared, mut pending) =
            (BTreeSet::new(), Vec::from_iter(self.tops.iter().cloned()));
        while let Some(address) = pending.pop() {
            if document.resolve(&address).is_some()
                && !shape::is_part(document, &address)
                && shared.insert(address.clone())
            {
                pending.extend(document.children_of(&address));
            }
            if shared.len() > MOST_OBJECTS + 1 {
                return Err(TooMany);
            }
        }
        let above = self
            .tops
            .intersection(&shared)
            .flat_map(|top| document.ancestors(top));
        let frames = BTreeSet::from_iter(above.filter(|it| !shared.contains(it)));

        self.stale
            .extend(std::mem::take(&mut self.objects).into_keys());
        self.materials.clear();
        self.shapes.clear();
        self.terrains.retain(|address, _| shared.contains(address));
        for address in shared.union(&frames).filter(|it| **it != Address::root()) {
            self.describe(document, address, frames.contains(address));
        }
        self.digests.forget_unused();
        Ok(())
    }

    fn describe(&mut self, document: &Document, address: &Address, is_frame: bool) {
        let Some(node) = document.resolve(address) else {
            return;
        };
        let is_shown = |above: Address| document.resolve(&above).is_none_or(|it| it.visible);
        let mut properties = vec![
            Property::Name(node.name.clone()),
            Property::Parent(
                document
                    .parent_of(address)
                    .filter(|parent| *parent != Address::root()),
            ),
            Property::Matrix(node.transform.to_affine().to_cols_array()),
            Property::Visible(node.visible && document.ancestors(address).all(is_shown)),
        ];
        let kind = if is_frame {
            ObjectKind::Frame
        } else {
            self.describe_content(document, address, &node, &mut properties)
        };
        properties.push(Property::Kind(kind));
        self.objects.insert(address.clone(), Properties(properties));
        self.stale.insert(address.clone());
    }

    fn describe_content(
        &mut self,
        document: &Document,
        address: &Address,
        node: &Arc<Node>,
        out: &mut Vec<Property>,
    ) -> ObjectKind {
        if let Some(light) = node.light() {
            out.extend(lights::describe(&light));
            return ObjectKind::Light;
        } else if let Some(angle) = node.field_of_view() {
            out.push(Property::FieldOfView(angle));
            return ObjectKind::Camera;
        }
        let (shape, materials) = match &node.kind {
            Kind::Group | Kind::Instance(_) => return ObjectKind::Group,
            Kind::Terrain(terrain) => {
                let (shape, layers) = self.terrain(address, terrain);
                (
                    shape,
                    Vec::from_iter(
                        layers
                            .into_iter()
                            .map(|layer| terrain.materials.get(layer).copied()),
                    ),
                )
            }
            _ => match Shape::of(document, address) {
                Some(shape) => (
                    shape,
                    Vec::from_iter(
                        shape::parts(document, address)
                            .into_iter()
                            .map(|(_, mesh)| mesh.material),
                    ),
                ),
                None => return ObjectKind::Marker,
            },
        };
        let (name, is_walkmesh) = (
            shape.name(&mut self.digests),
            matches!(shape, Shape::Walkmesh(_)),
        );
        self.shapes.insert(name.clone(), shape);
        out.push(Property::Mesh(name));
        if is_walkmesh {
            return ObjectKind::Walkmesh;
        }
        out.push(Property::Materials(
            materials
                .into_iter()
                .map(|id| self.material(document, address, id?))
                .collect(),
        ));
        out.extend(shape::mesh_of(node).map(|mesh| Property::Tint(mesh.tint)));
        ObjectKind::Mesh
    }

    fn terrain(&mut self, address: &Address, terrain: &Terrain) -> (Shape, Vec<usize>) {
        if let Some((_, shape, layers)) = self
            .terrains
            .get(address)
            .filter(|known| Arc::ptr_eq(&known.0.field, &terrain.field))
        {
            return (shape.clone(), layers.clone());
        }
        let (shape, layers) = Shape::of_terrain(terrain);
        self.terrains.insert(
            address.clone(),
            (terrain.clone(), shape.clone(), layers.clone()),
        );
        (shape, layers)
    }

    /// Describes a material that a node has, and returns its key.
    fn material(
        &mut self,
        document: &Document,
        node: &Address,
        id: ResourceId,
    ) -> Option<ResourceId> {
        let (key, file) = materials::locate(document, node, id)?;
        if !self.materials.contains_key(&key) {
            let own = document.resource(key).map(|resource| (document, resource));
            let (file, Resource::Material(material)) =
                own.or(file.resource(id).map(|it| (file, it)))?
            else {
                return None;
            };
            self.materials
                .insert(key, materials::describe(file, material, &mut self.pictures));
        }
        Some(key)
    }
}
