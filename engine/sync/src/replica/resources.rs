//! Resources to registers, and back.

use std::{collections::BTreeMap, mem::discriminant, sync::Arc};

use maquette_scene::{
    Document, FileError, Merger, NodeId, OpaqueFormat, Resource, ResourceId, Sides,
};

use super::{Key, Replica, Write};
use crate::{Role, crdt::TextId};

/// Resources that were edited, each as the shared document had it before.
type Edited = BTreeMap<ResourceId, Option<Arc<Resource>>>;

/// Who may change a resource.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// Each computer has its own.
    Local,
    /// It can decide which files the host reads and writes.
    Host,
    Everyone,
}

impl Replica {
    /// The resources in which a document differs from the shared one. One that is saved only while it is in
    /// use counts once one of these nodes, or another resource, refers to it.
    pub(super) fn edited_resources(
        &self,
        document: &Document,
        nodes: impl Iterator<Item = NodeId>,
    ) -> Edited {
        let (shared, mut pending) = (self.document(), Vec::new());
        pending.extend(
            shared
                .resources()
                .map(|(id, _)| id)
                .filter(|&id| document.resource(id).is_none()),
        );
        for (id, resource) in document.shared_resources() {
            let differs = match shared.resource(id) {
                Some(known) => !std::ptr::eq(known, &**resource),
                None => !resource.is_saved_only_in_use() || id.is_look() || id == ResourceId::SKY,
            };
            pending.extend(differs.then_some(id));
        }
        let is_new =
            |id: &ResourceId| shared.resource(*id).is_none() && document.resource(*id).is_some();
        for node in nodes.filter_map(|id| document.node(id)) {
            node.kind
                .visit_resources(&mut |id| pending.extend(Some(id).filter(is_new)));
        }
        let mut edited = Edited::new();
        while let Some(id) = pending.pop() {
            if edited.insert(id, shared.shared_resource(id)).is_none() {
                pending.extend(
                    document
                        .resource(id)
                        .iter()
                        .flat_map(|resource| resource.references())
                        .filter(is_new),
                );
            }
        }
        edited
    }

    /// Adds the writes that share some edits, or says why they cannot be shared.
    pub(super) fn write_resources(
        &mut self,
        document: &Document,
        edited: Edited,
        merger: &mut Merger,
        writes: &mut Vec<Write>,
    ) -> Result<(), String> {
        let is_host = self.role == Role::Host;
        let has_new_classes = edited
            .keys()
            .any(|id| id.is_look() || [ResourceId::PROJECT, ResourceId::CLASSES].contains(id));
        for (id, before) in edited {
            let ours = document.shared_resource(id);
            let Some(either) = ours.clone().or(before.clone()) else {
                continue;
            };
            match self.owner(document, id, &either) {
                Owner::Local => self.draft.state_resource(id, ours),
                Owner::Host if !is_host && ours == before => {}
                Owner::Host if !is_host => {
                    return Err(format!("only the host can change the {}", either.title()));
                }
                owner => {
                    let sides = Sides {
                        base: before,
                        ours: ours.clone(),
                        theirs: self.document().shared_resource(id),
                    };
                    // Links are equal whatever they hold, so a merge would miss a file that was read again.
                    let merged = if ours == sides.base && ours == sides.theirs {
                        ours
                    } else {
                        merger.resource(document, sides)
                    };
                    self.write_resource(document, id, merged.clone(), writes)
                        .map_err(|error| error.to_string())?;
                    if owner == Owner::Host {
                        self.draft.state_resource(id, merged);
                    }
                }
            }
        }
        if is_host && has_new_classes {
            let classes = self
                .links
                .classes_to_send(document)
                .map_err(|error| error.to_string())?;
            let text = classes.and_then(|classes| classes.to_text(ResourceId::CLASSES));
            writes.push(Write::Register(
                Key::Classes,
                Some(text.unwrap_or_default()),
            ));
        }
        Ok(())
    }

    /// States a resource as its registers now have it.
    pub(super) fn follow_resource(&mut self, id: ResourceId) {
        let read = self
            .get(&Key::Resource(id))
            .and_then(|text| self.read_resource(id, &text));
        let fits = |read: &Arc<Resource>| {
            self.base
                .resource(id)
                .is_none_or(|base| discriminant(base) == discriminant(read))
        };
        let resource = read.filter(fits).or(self.base.shared_resource(id));
        let is_off_limits = |resource: &Arc<Resource>| match self.owner(&self.base, id, resource) {
            Owner::Local => true,
            Owner::Host => self.role == Role::Host,
            Owner::Everyone => false,
        };
        if !resource
            .iter()
            .chain(self.draft.stated_resource(id))
            .any(is_off_limits)
        {
            self.draft.state_resource(id, resource);
            if self.is_gone(&Key::ResourceGone(id)) {
                self.draft.state_resource(id, None);
            }
        }
    }

    /// Has a guest's document carry the host's classes.
    pub(super) fn follow_classes(&mut self) {
        let Some(text) = self.get(&Key::Classes).filter(|_| self.role != Role::Host) else {
            return;
        };
        let Ok(Resource::Classes(classes)) = Resource::from_text(&text) else {
            return self.draft.state_resource(ResourceId::CLASSES, None);
        };
        let (classes, looks) = self.links.receive_classes(&classes);
        for (id, resource) in looks
            .into_iter()
            .chain([(ResourceId::CLASSES, Resource::Classes(classes.into()))])
        {
            self.draft.state_resource(id, Some(Arc::new(resource)));
        }
    }

    fn owner(&self, document: &Document, id: ResourceId, resource: &Resource) -> Owner {
        match resource {
            _ if self.links.is_local(document, id, resource) => Owner::Local,
            Resource::Classes(_) if self.role == Role::Host => Owner::Local,
            Resource::Classes(_) => Owner::Host,
            Resource::Opaque { name, .. } if OpaqueFormat::find(self.formats, name).is_none() => {
                Owner::Host
            }
            _ => Owner::Everyone,
        }
    }

    fn write_resource(
        &mut self,
        document: &Document,
        id: ResourceId,
        resource: Option<Arc<Resource>>,
        writes: &mut Vec<Write>,
    ) -> Result<(), FileError> {
        let shared = self.document().shared_resource(id);
        let Some(resource) = resource else {
            writes.extend(shared.and_then(|_| self.write_gone(Key::ResourceGone(id), true)));
            return Ok(());
        };
        writes.extend(self.write_gone(Key::ResourceGone(id), false));
        if let Some(old) = &shared
            && self.is_sent_alike(document, id, old, &resource)?
        {
            self.draft.state_resource(id, Some(resource));
            return Ok(());
        }
        let text = match self.write_text(document, id, shared.as_deref(), &resource, writes) {
            Some(text) => text,
            None => self.links.spell(document, id, &resource)?,
        };
        if self.get(&Key::Resource(id)).as_deref() != Some(&text) {
            writes.push(Write::Register(Key::Resource(id), Some(text.clone())));
        }
        self.written.insert(id, (text, resource));
        Ok(())
    }

    fn is_sent_alike(
        &mut self,
        document: &Document,
        id: ResourceId,
        old: &Resource,
        new: &Resource,
    ) -> Result<bool, FileError> {
        Ok(match old {
            Resource::Image(_) | Resource::Prefab(_) | Resource::Bake(_) => {
                self.links.spell(document, id, old)? == self.links.spell(document, id, new)?
            }
            _ => old == new,
        })
    }

    /// Adds the writes for a resource that is merged letter by letter. Returns what its register says.
    fn write_text(
        &self,
        document: &Document,
        id: ResourceId,
        old: Option<&Resource>,
        new: &Resource,
        writes: &mut Vec<Write>,
    ) -> Option<String> {
        let Resource::Opaque { name, bytes } = new else {
            return None;
        };
        let format =
            OpaqueFormat::find(self.formats, name).filter(|format| format.merge.is_none())?;
        let started = self
            .get(&Key::Resource(id))
            .and_then(|register| Some(parse_text_register(&register)?.0));
        let text = started.unwrap_or_else(|| {
            let first = match old {
                Some(Resource::Opaque { bytes, .. }) => bytes.clone(),
                _ => (format.original)(document, name).unwrap_or_default(),
            };
            let text = TextId::of(name, &first);
            writes.push(Write::StartText(text, first));
            text
        });
        writes.push(Write::Text(text, bytes.clone()));
        Some(format!("text {:x} {name}", text.0))
    }

    fn read_resource(&mut self, id: ResourceId, register: &str) -> Option<Arc<Resource>> {
        let own = self
            .written
            .get(&id)
            .filter(|(text, _)| text == register)
            .map(|(_, resource)| resource.clone());
        let Some((text, name)) = parse_text_register(register) else {
            return own.or_else(|| {
                self.links
                    .receive(id, Arc::new(Resource::from_text(register).ok()?))
            });
        };
        let bytes = self
            .registers
            .text(text, &Key::Resource(id).to_text())
            .into();
        let read = Arc::new(Resource::Opaque {
            name: name.to_owned(),
            bytes,
        });
        own.filter(|own| *own == read)
            .or_else(|| self.links.receive(id, read))
    }
}

/// The register of a text is `text ID NAME`. That of any other resource is its record.
fn parse_text_register(register: &str) -> Option<(TextId, &str)> {
    let (id, name) = register.strip_prefix("text ")?.split_once(' ')?;
    Some((TextId(u64::from_str_radix(id, 16).ok()?), name))
}
