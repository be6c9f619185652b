//! What Blender has, and so what it must be told.
//!
//! The mirror holds the shared objects twice: as the document has them, and as Blender will once
//! all that is on its way has arrived. Only the difference is ever sent. So a change from Blender
//! does not echo, and whatever the document has refused or adjusted is put right there.
//!
//! Where changes cross on the way, Blender leaves the editor's out. So its own always count as the later.

use std::collections::{BTreeMap, BTreeSet};

use maquette_scene::{Address, ChangeSet, Changes, Document, NodeChange, NodeId};

use crate::{
    apply::{BlenderEdit, Deleted},
    connection::{Incoming, Outgoing},
    describe::{Description, TooMany},
    protocol::{MaterialChanges, ObjectKind, Properties, Property},
    shape::Shape,
};

pub struct Mirror {
    /// The document as `ours` describes it.
    document: Document,
    ours: Description,
    theirs: Theirs,
    deleted: BTreeMap<NodeId, Deleted>,
}

/// What holds for one connection.
#[derive(Default)]
struct Theirs {
    objects: BTreeMap<Address, Properties>,
    materials: MaterialChanges,
    pictures: BTreeSet<String>,
    /// The editor's names for the meshes that Blender has sent, until it is told them.
    mesh_names: BTreeMap<String, String>,
}

impl Mirror {
    /// Shares nothing yet.
    pub fn new(document: &Document) -> Self {
        Self {
            document: document.clone(),
            ours: Description::default(),
            theirs: Theirs::default(),
            deleted: BTreeMap::new(),
        }
    }

    /// Shares some more nodes, with all that is under them. Too many leave it as it was.
    pub fn share(&mut self, tops: impl IntoIterator<Item = Address>) -> Result<(), TooMany> {
        let before = self.ours.tops.clone();
        self.ours.tops.extend(tops);
        self.ours
            .describe_all(&self.document)
            .inspect_err(|_| self.ours.tops = before)
    }

    /// Takes it that Blender has nothing, as one that has just connected may not.
    pub fn start_over(&mut self) {
        self.theirs = Theirs::default();
    }

    /// Every object, even those that Blender has only just sent, since it deletes any that are not listed.
    pub fn take_whole(&mut self) -> Outgoing {
        self.theirs.objects.clear();
        self.ours.stale.extend(self.ours.objects.keys().cloned());
        let mut out = self.take_changes();
        out.message.is_whole = true;
        out
    }

    /// Catches up with a document that may have changed in these places.
    pub fn follow(&mut self, document: &Document, touched: &Changes) -> Result<(), TooMany> {
        let changes = ChangeSet::among(&self.document, document, touched);
        if changes.is_empty() {
            return Ok(());
        }
        for (&id, change) in &changes.nodes {
            if let (NodeChange::Removed, Some(node)) = (change, self.document.node(id))
                && self.ours.objects.contains_key(&Address::from(id))
            {
                let mut needed = Vec::new();
                node.kind.visit_resources(&mut |id| needed.push(id));
                needed.extend(Vec::from_iter(
                    needed
                        .iter()
                        .filter_map(|&id| self.document.resource(id))
                        .flat_map(|it| it.references()),
                ));
                let resources = needed
                    .into_iter()
                    .filter_map(|id| Some((id, self.document.shared_resource(id)?)));
                self.deleted.insert(id, (node.clone(), resources.collect()));
            }
        }
        // Applying the change set costs what changed, and a fresh copy what the whole document holds.
        if !changes.resources.is_empty() || self.document.alter(|tx| tx.apply(&changes)).is_err() {
            self.document = document.clone();
        }
        self.ours.follow(document, &changes)
    }

    /// The edit that a change set from Blender stands for. Pass it to [`note`](Self::note) once it has
    /// been made or refused, and [followed](Self::follow).
    pub fn receive(&mut self, incoming: Incoming) -> Result<BlenderEdit, TooMany> {
        let Incoming {
            mut message,
            shapes,
            pictures,
        } = incoming;
        if !message.shared.is_empty() {
            self.share(message.shared)?;
        }
        for (address, whole) in message.spares {
            if self.document.resolve(&address).is_none() {
                message.objects.insert(address, Some(whole));
            }
        }
        let is_frame = |address: &Address| {
            self.ours.objects.get(address).and_then(Properties::kind) == Some(&ObjectKind::Frame)
        };
        let frames = BTreeMap::from_iter(
            message
                .objects
                .extract_if(.., |address, _| is_frame(address)),
        );
        for address in frames.into_keys() {
            self.theirs.objects.remove(&address);
            self.ours.stale.insert(address);
        }
        self.theirs.pictures.extend(pictures.0.keys().cloned());
        self.ours.pictures.0.extend(pictures.0);

        // Where the editor has described a material, that has what Blender cannot hold.
        let mut library = message.library;
        for key in Vec::from_iter(library.keys().chain(message.materials.keys()).copied()) {
            if !self.theirs.materials.contains_key(&key) && self.document.resource(key).is_none() {
                self.theirs
                    .materials
                    .extend(library.get(&key).map(|whole| (key, whole.clone())));
            }
            library.extend(
                self.ours
                    .materials
                    .get(&key)
                    .or(self.theirs.materials.get(&key))
                    .map(|whole| (key, whole.clone())),
            );
        }
        let is_changed =
            |key: &Option<_>| key.is_some_and(|key| message.materials.contains_key(&key));
        let has_changed = |(address, object): &(&Address, &Properties)| {
            address.own().is_none()
                && object
                    .materials()
                    .is_some_and(|keys| keys.iter().any(is_changed))
        };
        let objects = self
            .ours
            .objects
            .iter()
            .filter(|_| !message.materials.is_empty());
        let deleted = message
            .objects
            .keys()
            .filter_map(|address| self.deleted.get_key_value(&address.own()?));
        Ok(BlenderEdit {
            linked_users: objects
                .filter(has_changed)
                .map(|(address, _)| address.clone())
                .collect(),
            deleted: deleted.map(|(&id, node)| (id, node.clone())).collect(),
            objects: message.objects,
            materials: message.materials,
            library,
            shapes,
            pictures: self.ours.pictures.clone(),
            ..BlenderEdit::default()
        })
    }

    /// Notes that Blender has what an edit from it says.
    pub fn note(&mut self, edit: &BlenderEdit) {
        let (ours, theirs) = (&mut self.ours, &mut self.theirs);
        for (address, told) in &edit.objects {
            ours.stale.insert(address.clone());
            let Some(told) = told else {
                theirs.objects.remove(address);
                continue;
            };
            let actual = ours.objects.get(address);
            let mut told = told.settled_on(actual);
            if let Some((key, arrival)) = told.mesh().and_then(|key| edit.shapes.get_key_value(key))
            {
                let alias = arrival
                    .alias
                    .as_ref()
                    .filter(|&alias| actual.and_then(Properties::mesh) == Some(alias));
                let name = alias.unwrap_or(&arrival.name);
                theirs.mesh_names.insert(key.clone(), name.clone());
                told.update(&Properties(vec![Property::Mesh(name.clone())]));
            }
            if told.kind().is_some() || theirs.objects.contains_key(address) {
                theirs
                    .objects
                    .entry(address.clone())
                    .or_default()
                    .update(&told);
            }
        }
        for (&key, told) in &edit.materials {
            theirs
                .materials
                .entry(key)
                .or_default()
                .update(&told.settled_on(ours.materials.get(&key)));
        }
    }

    pub fn take_mesh_names(&mut self) -> BTreeMap<String, String> {
        std::mem::take(&mut self.theirs.mesh_names)
    }

    /// All that Blender lacks. From here on it counts as having that.
    pub fn take_changes(&mut self) -> Outgoing {
        let (ours, theirs, mut out) = (&mut self.ours, &mut self.theirs, Outgoing::default());
        for address in std::mem::take(&mut ours.stale) {
            let Some(object) = ours.objects.get(&address) else {
                out.message
                    .objects
                    .extend(theirs.objects.remove(&address).map(|_| (address, None)));
                continue;
            };
            let known = theirs.objects.insert(address.clone(), object.clone());
            let news = object.beyond(
                &known
                    .filter(|known| known.kind() == object.kind())
                    .unwrap_or_default(),
            );
            if let Some((name, shape)) =
                news.mesh().and_then(|name| ours.shapes.get_key_value(name))
            {
                // Editing one copy of a mesh changes no other here, unless both come from one linked file.
                let (_, is_shared) = out
                    .shapes
                    .entry(name.clone())
                    .or_insert((shape.clone(), true));
                *is_shared &= address.own().is_none();
                if matches!(shape, Shape::Walkmesh(_)) {
                    out.message
                        .surfaces
                        .clone_from(&self.document.surfaces().rows);
                }
            }
            let keys = news.materials().into_iter().flatten().flatten();
            out.message
                .library
                .extend(keys.filter_map(|key| Some((*key, ours.materials.get(key)?.clone()))));
            if !news.0.is_empty() {
                out.message.objects.insert(address, Some(news));
            }
        }
        for (&key, material) in &ours.materials {
            if theirs.materials.get(&key) != Some(material) {
                let news = material.beyond(
                    &theirs
                        .materials
                        .insert(key, material.clone())
                        .unwrap_or_default(),
                );
                out.message
                    .materials
                    .extend((!news.0.is_empty()).then_some((key, news)));
            }
        }
        let materials = out
            .message
            .materials
            .values()
            .chain(out.message.library.values());
        for key in materials
            .flat_map(|material| &material.0)
            .filter_map(Property::picture)
        {
            if theirs.pictures.insert(key.clone()) {
                out.pictures.extend(
                    ours.pictures
                        .0
                        .get(key)
                        .map(|picture| (key.clone(), picture.clone())),
                );
            }
        }
        out
    }
}

/// Makes the changes that some messages from the add-on ask for in a document that is shared whole,
/// as far as those can be read. It is the link without its socket, for fuzzing.
pub fn apply_messages(document: &mut Document, mut bytes: &[u8]) {
    let mut mirror = Mirror::new(document);
    _ = mirror.share([Address::root()]);
    while let Ok(incoming) = Incoming::read(&mut bytes)
        && let Ok(edit) = mirror.receive(incoming)
    {
        let before = document.clone();
        document.alter(|tx| edit.make(tx));
        let changes = ChangeSet::between(&before, document);
        let mut touched = Changes::default();
        touched.nodes.extend(changes.nodes.into_keys());
        touched.resources.extend(changes.resources.into_keys());
        _ = mirror.follow(document, &touched);
        mirror.note(&edit);
        mirror.take_changes();
    }
}
