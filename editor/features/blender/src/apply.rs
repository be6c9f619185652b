//! Making Blender's changes in a document.
//!
//! Each change is made if the document can take it, and otherwise left out. The mirror then finds
//! that the two sides differ, and puts Blender right.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use glam::Affine3A;
use maquette_geom::{Solid, Transform, TriMesh};
use maquette_scene::{
    Address, ChangeSet, Document, EditError, Fields, Graph, Kind, Light, Mesh, MeshSource, Node,
    NodeChange, NodeId, Position, Resource, ResourceId, Selection, Transaction, Value, Walkmesh,
};
use maquette_workbench::{
    edit::{Applied, Edit},
    units::counted,
};

use crate::{
    connection::Arrival,
    lights,
    materials::{self, Pictures},
    protocol::{MaterialChanges, ObjectChanges, ObjectKind, Properties, Property},
    shape::{self, Digests, PART_FIELD, Shape},
    triangles,
};

/// A node that has been deleted, with the resources that it needs. Blender's undo may bring it back.
pub type Deleted = (Arc<Node>, Vec<(ResourceId, Arc<Resource>)>);

/// One change set from Blender.
#[derive(Debug, Default)]
pub struct BlenderEdit {
    pub objects: ObjectChanges,
    pub materials: MaterialChanges,
    /// The whole of each material that the document may lack.
    pub library: MaterialChanges,
    /// By the names that `objects` have for them.
    pub shapes: BTreeMap<String, Arrival>,
    pub pictures: Pictures,
    pub deleted: BTreeMap<NodeId, Deleted>,
    /// The parts of linked files that have one of `materials`.
    pub linked_users: Vec<Address>,
    /// Why some of the changes were left out.
    pub refusals: Mutex<Vec<String>>,
}

impl PartialEq for BlenderEdit {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Edit for BlenderEdit {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        self.make(tx);
        Ok(None)
    }

    fn title(&self, graph: &Graph, _: &Selection) -> String {
        let verb = |change: &Option<Properties>| match change {
            None => "Delete",
            Some(told) if told.kind().is_some() => "Add",
            Some(told) if told.mesh().is_some() => "Reshape",
            Some(told) if told.matrix().is_some() => "Transform",
            Some(_) => "Change",
        };
        let verbs = BTreeSet::from_iter(self.objects.values().map(verb));
        let verb = verbs
            .first()
            .filter(|_| verbs.len() == 1)
            .unwrap_or(&"Change");
        let only = self
            .objects
            .first_key_value()
            .filter(|_| self.objects.len() == 1);
        let name = only.and_then(|(address, told)| {
            let known = || Some(&graph[graph.find(address)?].node.name);
            told.as_ref()
                .and_then(Properties::name)
                .or_else(known)
                .cloned()
        });
        let what = name.unwrap_or_else(|| match self.objects.len() {
            0 => counted(self.materials.len(), "material"),
            count => counted(count, "object"),
        });
        format!("Blender: {verb} {what}")
    }

    fn can_be_a_pose(&self) -> bool {
        false
    }
}

impl BlenderEdit {
    /// The nodes that the editor's own rules should follow, as a room's doors follow the room.
    ///
    /// A visible node that is scaled is not among them. A block would get new texture coordinates,
    /// and that would replace its mesh in Blender in the middle of the drag.
    pub fn targets(&self, document: &Document) -> Selection {
        let is_target = |(address, told): &(&Address, &Option<Properties>)| {
            let matrix = told
                .as_ref()
                .and_then(Properties::matrix)
                .map(Affine3A::from_cols_array);
            document.resolve(address).is_some_and(|node| {
                let scale =
                    matrix.map(|matrix| Transform::decompose(matrix, node.transform).0.scale);
                !node.visible
                    || scale.is_none_or(|scale| scale.abs_diff_eq(node.transform.scale, 1e-5))
            })
        };
        self.objects
            .iter()
            .filter(is_target)
            .map(|(address, _)| address.clone())
            .collect()
    }

    pub fn make(&self, tx: &mut Transaction) {
        let mut refusals = Vec::new();
        for (&id, told) in &self.materials {
            let result = self
                .provide_material(tx, id)
                .and_then(|()| materials::set(tx, id, told, &self.pictures));
            refusals.extend(result.err());
        }
        let mut attempt = |result: Result<(), EditError>| {
            refusals.extend(result.err().map(|error| error.to_string()))
        };
        for part in &self.linked_users {
            attempt(self.use_own_materials(tx, part));
        }

        let told = || {
            self.objects
                .iter()
                .filter_map(|(address, told)| Some((address, told.as_ref()?)))
        };
        for (address, told) in told() {
            if let (Some(id), Some(&kind), None) = (address.own(), told.kind(), tx.resolve(address))
            {
                attempt(self.add(tx, id, kind, told));
            }
        }
        // Two nodes may be changing places, which would be a cycle half way through.
        let is_gone = |address: &Address| {
            matches!(
                self.objects.get(&Address::from(address.outermost())),
                Some(None)
            )
        };
        let changed = Vec::from_iter(
            told().filter(|(address, _)| tx.resolve(address).is_some() && !is_gone(address)),
        );
        let moved = Vec::from_iter(changed.iter().filter_map(|&(address, told)| {
            let parent = told.parent()?.clone().unwrap_or(Address::root());
            (tx.parent_of(address).as_ref() != Some(&parent)).then_some((address, parent))
        }));
        for (address, _) in &moved {
            attempt(
                tx.own_id(address)
                    .and_then(|id| set_parent(tx, id, NodeId::ROOT)),
            );
        }
        for (address, parent) in &moved {
            // A part of a linked file takes no children, but its instance does.
            let (id, above) = (address.own(), parent.outermost());
            if let Some(id) = id.filter(|_| tx.node(above).is_some()) {
                attempt(set_parent(tx, id, above));
            }
        }

        let mut geometry = Geometry::default();
        for (address, told) in changed {
            attempt(set_properties(tx, address, told));
            if let Some(arrival) = told.mesh().and_then(|name| self.shapes.get(name)) {
                attempt(reshape(tx, address, arrival, &mut geometry));
            }
            if let Some(keys) = told.materials() {
                attempt(self.assign(tx, address, keys));
            }
        }
        for (address, _) in self.objects.iter().filter(|(_, told)| told.is_none()) {
            if tx.resolve(address).is_some() && (address.own().is_some() || !is_gone(address)) {
                attempt(tx.own_id(address).and_then(|id| tx.remove(id)));
            }
        }
        geometry.remove_unused(tx);
        *self
            .refusals
            .lock()
            .expect("nothing panics while it holds this") = refusals;
    }

    /// Adds a node under the id that Blender has chosen. One that comes back, or is a duplicate, has
    /// the fields and the kind that Blender knows nothing of.
    fn add(
        &self,
        tx: &mut Transaction,
        id: NodeId,
        kind: ObjectKind,
        told: &Properties,
    ) -> Result<(), EditError> {
        let returning = self.deleted.get(&id).map(|(node, resources)| {
            for (id, resource) in resources {
                if tx.resource(*id).is_none() {
                    tx.put_resource(*id, Some(resource.clone()));
                }
            }
            node.clone()
        });
        let original = || {
            let like = told.like().filter(|like| **like != Address::root())?;
            let (node, mut has_resources) = (tx.resolve(like)?, false);
            node.kind.visit_resources(&mut |_| has_resources = true);
            (like.own().is_some() || !has_resources).then_some(node)
        };
        let mut node = returning
            .or_else(original)
            .map_or_else(|| new_node(kind), Arc::unwrap_or_clone);
        node.name = told.name().unwrap_or(&node.name).clone();
        if let Some(room) = &mut node.room {
            room.sees
                .retain(|&other| tx.node(other).is_some_and(|it| it.room.is_some()));
        }
        let node = as_last_child(tx, NodeId::ROOT, node)?;
        put(tx, id, node)
    }

    /// Sees that the document itself has a material, if Blender or a linked file has it.
    fn provide_material(&self, tx: &mut Transaction, key: ResourceId) -> Result<(), String> {
        match self
            .library
            .get(&key)
            .filter(|_| tx.resource(key).is_none())
        {
            Some(whole) => materials::set(tx, key, whole, &self.pictures),
            None => Ok(()),
        }
    }

    /// Gives a part of a linked file the document's own copies of the materials that Blender has changed.
    fn use_own_materials(&self, tx: &mut Transaction, address: &Address) -> Result<(), EditError> {
        for (part, mesh) in shape::parts(tx, address) {
            let key = mesh
                .material
                .and_then(|id| materials::locate(tx, &part, id))
                .map(|(key, _)| key);
            if key.is_some_and(|key| matches!(tx.resource(key), Some(Resource::Material(_)))) {
                tx.edit(&part, |node| {
                    node.kind = Kind::Mesh(Mesh {
                        material: key,
                        ..mesh
                    })
                })?;
            }
        }
        Ok(())
    }

    fn assign(
        &self,
        tx: &mut Transaction,
        address: &Address,
        keys: &[Option<ResourceId>],
    ) -> Result<(), EditError> {
        for ((part, mesh), &key) in shape::parts(tx, address).into_iter().zip(keys) {
            let node = tx.resolve(&part).ok_or(EditError::Gone)?;
            if mesh
                .material
                .and_then(|id| materials::locate(tx, &part, id))
                .map(|(key, _)| key)
                == key
            {
                continue;
            }
            key.map_or(Ok(()), |key| self.provide_material(tx, key))
                .map_err(|cause| EditError::invalid(&node, cause))?;
            let material =
                key.filter(|&key| matches!(tx.resource(key), Some(Resource::Material(_))));
            tx.edit(&part, |node| {
                node.kind = Kind::Mesh(Mesh { material, ..mesh })
            })?;
        }
        Ok(())
    }
}

fn new_node(kind: ObjectKind) -> Node {
    let mut fields = Fields::new();
    let kind = match kind {
        ObjectKind::Group | ObjectKind::Marker | ObjectKind::Frame => Kind::Group,
        ObjectKind::Mesh => Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cube))),
        ObjectKind::Walkmesh => Kind::Walkmesh(Walkmesh::default()),
        ObjectKind::Camera => Kind::Entity("camera".to_owned()),
        ObjectKind::Light => {
            fields.insert(
                "falloff".to_owned(),
                Value::Text(Light::INVERSE_SQUARE.to_owned()),
            );
            Kind::Entity("point_light".to_owned())
        }
    };
    let mut node = Node::new("Object", kind);
    node.fields = fields;
    node
}

/// A node as it would be if it were inserted, which gives it its place among its siblings.
fn as_last_child(tx: &mut Transaction, parent: NodeId, node: Node) -> Result<Arc<Node>, EditError> {
    tx.trial(|tx| {
        let id = tx.insert(Position::LastIn(parent), node)?;
        tx.node(id).cloned().ok_or(EditError::Gone)
    })
}

fn put(tx: &mut Transaction, id: NodeId, node: Arc<Node>) -> Result<(), EditError> {
    tx.apply(&ChangeSet {
        nodes: [(id, NodeChange::Added(node))].into(),
        ..ChangeSet::default()
    })
}

/// Moves a node in the tree, and unlike [`Transaction::relocate`] keeps its own transform.
fn set_parent(tx: &mut Transaction, id: NodeId, parent: NodeId) -> Result<(), EditError> {
    let node = Node::clone(tx.node(id).ok_or(EditError::Gone)?);
    if parent == id
        || tx
            .ancestors(&parent.into())
            .any(|above| above.own() == Some(id))
    {
        return Err(EditError::Cycle(node.name));
    } else if node.joint().is_some() {
        return Err(EditError::invalid(
            &node,
            "a joint gets another parent only in Maquette",
        ));
    }
    let (name, mut moved) = (
        node.name.clone(),
        Arc::unwrap_or_clone(as_last_child(tx, parent, node)?),
    );
    moved.name = name;
    put(tx, id, moved.into())
}

fn set_properties(
    tx: &mut Transaction,
    address: &Address,
    told: &Properties,
) -> Result<(), EditError> {
    // A node that could not be given its parent still goes where Blender shows it.
    let wanted = told
        .parent()
        .map(|parent| parent.clone().unwrap_or(Address::root()));
    let parent_from_wanted = wanted
        .filter(|wanted| tx.parent_of(address).as_ref() != Some(wanted))
        .map(|wanted| tx.world_from_parent(address).inverse() * tx.world_from_node(&wanted));
    let mut tint = None;
    tx.edit(address, |node| {
        for property in &told.0 {
            match *property {
                Property::Name(ref name) => node.name.clone_from(name),
                Property::Visible(is_visible) => node.visible = is_visible,
                Property::Tint(color) => tint = Some(color),
                Property::Light(kind) => lights::set_kind(node, kind),
                Property::Matrix(ref numbers) => {
                    let matrix = Affine3A::from_cols_array(numbers);
                    node.transform = Transform::decompose(
                        parent_from_wanted.map_or(matrix, |it| it * matrix),
                        node.transform,
                    )
                    .0;
                }
                _ => {}
            }
        }
        let (power, rest): (Vec<_>, Vec<_>) = told
            .0
            .iter()
            .partition(|it| matches!(it, Property::Power(_)));
        rest.into_iter()
            .chain(power)
            .for_each(|property| lights::set(node, property));
    })?;
    let Some(tint) = tint else { return Ok(()) };
    (shape::parts(tx, address).into_iter()).try_for_each(|(part, mesh)| {
        tx.edit(&part, |node| node.kind = Kind::Mesh(Mesh { tint, ..mesh }))
    })
}

/// The resources that one edit has added for meshes, and those that it has taken from them.
#[derive(Default)]
struct Geometry {
    added: BTreeMap<*const TriMesh, ResourceId>,
    replaced: Vec<MeshSource>,
}

impl Geometry {
    /// A drag in Blender would otherwise leave a mesh in memory for each of its moves.
    fn remove_unused(self, tx: &mut Transaction) {
        let mut used = None;
        for source in self.replaced {
            if let MeshSource::Geometry(id) = source
                && matches!(tx.resource(id), Some(Resource::Geometry(_)))
                && !used
                    .get_or_insert_with(|| tx.resources_in_use())
                    .contains(&id)
            {
                tx.remove_resource(id);
            }
        }
    }
}

fn reshape(
    tx: &mut Transaction,
    address: &Address,
    arrival: &Arrival,
    geometry: &mut Geometry,
) -> Result<(), EditError> {
    let node = tx.resolve(address).ok_or(EditError::Gone)?;
    let old = Shape::of(tx, address);
    if arrival.alias.is_some()
        && old.as_ref().map(|old| old.name(&mut Digests::default())) == arrival.alias
    {
        return Ok(());
    }
    let refusal = |reason: &str| EditError::invalid(&node, reason);
    let has_more = |part: &Arc<TriMesh>| {
        !part.influences().is_empty() || !part.morphs().is_empty() || part.has_strokes()
    };
    let new = match (&arrival.shape, old) {
        (Shape::Walkmesh(new), Some(Shape::Walkmesh(old))) => {
            let mesh = triangles::with_transitions(new, &old).map_err(|cause| refusal(&cause))?;
            return tx.edit(address, |node| node.kind = Kind::Walkmesh(mesh));
        }
        (Shape::Parts(_), Some(Shape::Parts(old))) if old.iter().any(has_more) => {
            return Err(refusal("it would lose its bones, morph targets or lines"));
        }
        (Shape::Parts(new), Some(Shape::Parts(_))) => new,
        _ => return Err(refusal("its shape is changed only in Maquette")),
    };

    let mut parts = shape::parts(tx, address);
    if parts.len() != new.len() {
        let id = tx.own_id(address)?;
        for (part, mesh) in parts.split_off(new.len().min(parts.len())) {
            geometry.replaced.push(mesh.source);
            tx.remove(part.outermost())?;
        }
        for number in parts.len()..new.len() {
            let mesh = Mesh {
                material: None,
                ..parts[0].1
            };
            let mut part = Node::new(
                format!("{} part {}", node.name, number + 1),
                Kind::Mesh(mesh),
            );
            part.fields.insert(PART_FIELD.to_owned(), Value::Bool(true));
            parts.push((tx.insert(Position::LastIn(id), part)?.into(), mesh));
        }
    }
    for ((part, mesh), triangles) in parts.into_iter().zip(new) {
        let add = || tx.add_resource(Resource::Geometry(triangles.clone()));
        let id = *geometry
            .added
            .entry(Arc::as_ptr(triangles))
            .or_insert_with(add);
        geometry.replaced.push(mesh.source);
        tx.edit(&part, |node| {
            node.kind = Kind::Mesh(Mesh {
                source: MeshSource::Geometry(id),
                ..mesh
            })
        })?;
    }
    Ok(())
}
