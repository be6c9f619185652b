//! One person's copy of a shared document, and what it sends and receives. It knows no network.

mod nodes;
mod resources;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use maquette_scene::{
    ChangeSet, Changes, Conflict, Document, Draft, Merger, Node, NodeId, OpaqueFormat, Part,
    Resource, ResourceId, Sides,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    Role, SyncError,
    crdt::{Registers, TextId},
    links::Links,
    protocol::LARGEST_EDIT,
};

/// Mirrors a document in the CRDT.
///
/// The shared document is a function of the base and the registers alone. Local edits reach it through
/// the registers as anyone's do, so all who have the same updates have the same document.
pub struct Replica {
    pub registers: Registers,
    pub links: Links,
    role: Role,
    formats: &'static [OpaqueFormat],
    /// The document as it was shared.
    base: Document,
    draft: Draft,
    /// The parts of each node that have registers.
    parts: FxHashMap<NodeId, BTreeSet<Part>>,
    /// The resources that were last written here, with their text, so that they need not be read back.
    written: FxHashMap<ResourceId, (String, Arc<Resource>)>,
    /// The nodes whose edits the host may not have, each as it was before those.
    unconfirmed: BTreeMap<NodeId, Option<Arc<Node>>>,
    has_reconnected: bool,
}

/// What came of bringing a document and its session up to date with each other.
#[derive(Default)]
pub struct Exchange {
    /// What the document must now have applied.
    pub changes: ChangeSet,
    /// What was changed both here and elsewhere. The change that was made here is kept.
    pub conflicts: Vec<Conflict>,
    /// Why some edit could not be shared, and is taken back by `changes`.
    pub refusal: Option<String>,
    pub(crate) update: Option<Vec<u8>>,
}

/// What a register holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Key {
    Node(NodeId, Part),
    /// Whether the node is removed. Its other registers stay, in case it comes back.
    NodeGone(NodeId),
    Resource(ResourceId),
    ResourceGone(ResourceId),
    /// The host's classes.
    Classes,
}

enum Write {
    Register(Key, Option<String>),
    StartText(TextId, Arc<[u8]>),
    Text(TextId, Arc<[u8]>),
}

const GONE: &str = "true";

impl Replica {
    /// `writer` must differ from that of every other replica.
    pub fn new(
        role: Role,
        writer: u64,
        mut base: Document,
        links: Links,
        formats: &'static [OpaqueFormat],
    ) -> Self {
        // What is not in use was not sent. It is, if it comes into use.
        let used = base.resources_in_use();
        let unsent = base
            .resources()
            .filter(|&(id, resource)| !used.contains(&id) && !links.is_local(&base, id, resource));
        let unsent = Vec::from_iter(unsent.map(|(id, _)| id));
        base.alter(|tx| unsent.into_iter().for_each(|id| tx.remove_resource(id)));
        Self {
            registers: Registers::new(writer),
            draft: Draft::new(base.clone()),
            parts: FxHashMap::default(),
            written: FxHashMap::default(),
            unconfirmed: BTreeMap::new(),
            has_reconnected: false,
            role,
            links,
            formats,
            base,
        }
    }

    /// The shared document.
    pub fn document(&self) -> &Document {
        self.draft.document()
    }

    /// Takes in others' updates. Returns all that may now differ in the shared document.
    pub fn receive(&mut self, updates: &[impl AsRef<[u8]>]) -> Result<Changes, SyncError> {
        updates
            .iter()
            .try_for_each(|update| self.registers.apply(update.as_ref()))?;
        Ok(self.follow_registers())
    }

    /// Notes that the host has every edit that was made here.
    pub fn confirm(&mut self) {
        self.unconfirmed.clear();
    }

    /// Has the next exchange merge the edits that were sent into a dying connection as work done offline.
    /// Otherwise they would count as having crossed others' on the way, and might lose to those.
    pub fn note_reconnection(&mut self) {
        self.has_reconnected = true;
    }

    /// Takes in others' updates, and merges local edits with them.
    ///
    /// `document` was the shared one after the last exchange, and has since been edited in its resources
    /// and in the `edited` nodes.
    pub fn exchange(
        &mut self,
        document: &Document,
        edited: impl IntoIterator<Item = NodeId>,
        updates: &[impl AsRef<[u8]>],
    ) -> Result<Exchange, SyncError> {
        let mut nodes = BTreeMap::from_iter(
            edited
                .into_iter()
                .map(|id| (id, self.document().node(id).cloned())),
        );
        if std::mem::take(&mut self.has_reconnected) {
            nodes.extend(self.unconfirmed.clone());
        }
        for (&id, before) in &nodes {
            self.unconfirmed.entry(id).or_insert_with(|| before.clone());
        }
        let resources = self.edited_resources(document, nodes.keys().copied());
        let mut touched = self.receive(updates)?;
        touched.nodes.extend(nodes.keys());
        touched.resources.extend(resources.keys());

        let (mut merger, mut writes) = (Merger::new(self.formats), Vec::new());
        let mut refusal = self
            .write_resources(document, resources, &mut merger, &mut writes)
            .err();
        for (id, before) in nodes {
            let sides = Sides {
                base: before.as_ref(),
                ours: document.node(id),
                theirs: self.document().node(id),
            };
            self.write_node(id, merger.node(document, id, sides).as_deref(), &mut writes);
        }
        self.keep_path_fields(document);
        if self.role == Role::Viewer && !writes.is_empty() {
            refusal = Some("this invitation is for viewing only".into());
        } else if writes.iter().map(Write::size).sum::<usize>() > LARGEST_EDIT {
            refusal = Some(format!("one edit can send up to {} MB", LARGEST_EDIT >> 20));
        }
        let update = self.commit(if refusal.is_some() { &[] } else { &writes });
        touched.extend(self.follow_registers());
        Ok(Exchange {
            changes: ChangeSet::among(document, self.document(), &touched),
            conflicts: merger.conflicts,
            refusal,
            update,
        })
    }

    fn commit(&mut self, writes: &[Write]) -> Option<Vec<u8>> {
        self.registers.write(|writer| {
            for write in writes {
                match write {
                    Write::Register(key, value) => writer.set(&key.to_text(), value.as_deref()),
                    Write::StartText(id, content) => writer.start_text(*id, content),
                    Write::Text(id, content) => writer.set_text(*id, content),
                }
            }
        })
    }

    /// Brings the shared document up to date with the registers that have changed.
    fn follow_registers(&mut self) -> Changes {
        let (mut nodes, mut resources) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
        for key in self
            .registers
            .take_changed()
            .iter()
            .filter_map(|key| Key::from_text(key))
        {
            match key {
                Key::Node(id, part) => _ = nodes.entry(id).or_default().insert(part),
                Key::NodeGone(id) => _ = nodes.entry(id).or_default(),
                Key::Resource(id) | Key::ResourceGone(id) => _ = resources.insert(id),
                Key::Classes => self.follow_classes(),
            }
        }
        resources
            .into_iter()
            .for_each(|id| self.follow_resource(id));
        nodes
            .into_iter()
            .for_each(|(id, parts)| self.follow_node(id, parts));
        self.draft.settle()
    }

    fn get(&self, key: &Key) -> Option<Arc<str>> {
        self.registers.get(&key.to_text())
    }

    fn is_gone(&self, key: &Key) -> bool {
        self.get(key).as_deref() == Some(GONE)
    }

    /// The write, if any, that says whether a node or a resource is removed.
    fn write_gone(&self, key: Key, is_gone: bool) -> Option<Write> {
        (self.is_gone(&key) != is_gone).then(|| Write::Register(key, Some(is_gone.to_string())))
    }
}

impl Key {
    fn to_text(&self) -> String {
        ron::to_string(self).expect("a key is plain data")
    }

    /// A key has only one spelling. Otherwise two registers could say different things of one part.
    fn from_text(text: &str) -> Option<Self> {
        ron::from_str::<Self>(text)
            .ok()
            .filter(|key| key.to_text() == text)
    }
}

impl Write {
    /// Roughly the bytes that it adds to an update.
    fn size(&self) -> usize {
        64 + match self {
            Self::Register(_, value) => value.as_ref().map_or(0, String::len),
            Self::StartText(_, content) | Self::Text(_, content) => 2 * content.len(),
        }
    }
}
