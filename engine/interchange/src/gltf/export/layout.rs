//! Which nodes are written, and the index that each has in the file.

use maquette_scene::{Address, Document, Graph, Kind, Node, Slot, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    notes::Notes,
    objects::{self, LOST_REFERENCE},
};

/// What a file is written for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It stands alone.
    Whole,
    /// It is what a level's JSON shows, so it has no walkmeshes and stays near the origin.
    Scenery,
}

pub struct NodePlan<'a> {
    pub document: &'a Document,
    pub graph: &'a Graph,
    /// In the file's order, each before its children.
    pub slots: Vec<Slot>,
    /// The joints that are written, as skeletons. Each starts with its root, and is in one file.
    pub skeletons: Vec<Vec<Slot>>,
    pub purpose: Purpose,
    indices: FxHashMap<Slot, usize>,
    outlines: FxHashSet<Slot>,
    referents: FxHashSet<Slot>,
}

impl<'a> NodePlan<'a> {
    /// What is hidden is left out, but for entities, what fields refer to, the bones of whatever is
    /// shown, and all that those hang from.
    pub fn new(
        document: &'a Document,
        graph: &'a Graph,
        purpose: Purpose,
        notes: &mut Notes,
    ) -> Self {
        let (outlines, referents) = (
            objects::outlines(graph),
            objects::referents(document, graph),
        );
        let mut skeletons = skeletons(graph);
        skeletons.retain(|joints| {
            graph[joints[0]]
                .parent
                .is_some_and(|above| graph[above].visible)
        });
        let mut wanted = skeletons.concat();
        wanted.extend(&referents);
        let entities = graph
            .iter()
            .filter(|(_, it)| objects::class_id(it).is_some());
        wanted.extend(entities.map(|(slot, _)| slot));
        for (slot, placed) in graph.iter().filter(|(_, placed)| placed.visible) {
            match placed.node.kind {
                Kind::Reference(_) => notes.add_reference(&placed.node),
                _ if is_only_data(graph, &outlines, purpose, slot) => {}
                _ => wanted.push(slot),
            }
            wanted.extend(graph.bones(slot).iter().filter_map(|bone| graph.find(bone)));
        }
        let mut kept = FxHashSet::default();
        for slot in wanted {
            for above in [slot].into_iter().chain(graph.ancestors(slot)) {
                if !kept.insert(above) {
                    break;
                }
            }
        }

        let mut slots = Vec::new();
        for (slot, placed) in graph.iter() {
            let is_kept = kept.contains(&slot);
            let is_missed =
                !is_kept && (!placed.node.visible || matches!(placed.node.kind, Kind::Anchor(_)));
            let is_object = objects::class_id(placed).is_some() || outlines.contains(&slot);
            if !placed.visible && !is_object && (placed.drawable.is_some() || is_missed) {
                notes.add_hidden(&placed.node);
            }
            if is_kept {
                slots.push(slot);
            }
        }
        Self {
            document,
            graph,
            skeletons,
            indices: slots.iter().copied().zip(0..).collect(),
            slots,
            purpose,
            outlines,
            referents,
        }
    }

    /// Whether a node's triangles are written.
    pub fn is_drawn(&self, slot: Slot) -> bool {
        self.graph[slot].visible && !is_only_data(self.graph, &self.outlines, self.purpose, slot)
    }

    /// What the file calls a node, if anything needs to.
    pub fn id(&self, slot: Slot) -> Option<String> {
        let placed = &self.graph[slot];
        let is_object = objects::class_id(placed).is_some() || placed.node.room.is_some();
        (is_object || self.referents.contains(&slot)).then(|| placed.address.to_string())
    }

    /// A node with the defaults of its class, and with references that start from the document's root.
    pub fn with_all_fields(&self, slot: Slot, notes: &mut Notes) -> Node {
        let mut node = Node::clone(&self.graph[slot].node);
        node.fields = node.fields_with_defaults();
        for item in node.fields.values_mut().flat_map(Value::items_mut) {
            if let Value::Node(target) = item {
                let found = objects::referent(self.document, self.graph, slot, target);
                *item = found.map_or(Value::None, |it| {
                    Value::Node(self.graph[it].address.clone())
                });
                if found.is_none() {
                    notes.add_for(LOST_REFERENCE, &self.graph[slot].node);
                }
            }
        }
        node
    }

    /// The root has none.
    pub fn index(&self, slot: Slot) -> Option<usize> {
        self.indices.get(&slot).copied()
    }

    pub fn find(&self, address: &Address) -> Option<usize> {
        self.index(self.graph.find(address)?)
    }
}

/// Whether a node is written as numbers somewhere else, and so not as a mesh.
fn is_only_data(graph: &Graph, outlines: &FxHashSet<Slot>, purpose: Purpose, slot: Slot) -> bool {
    let is_walkmesh = matches!(graph[slot].node.kind, Kind::Walkmesh(_));
    outlines.contains(&slot) || is_walkmesh && purpose == Purpose::Scenery
}

fn skeletons(graph: &Graph) -> Vec<Vec<Slot>> {
    let mut skeletons: Vec<Vec<Slot>> = Vec::new();
    // The skeleton that each node is in or hangs from.
    let mut skeleton_of = FxHashMap::default();
    for (slot, placed) in graph.iter() {
        let holder = placed.address.holder();
        let parent = placed
            .parent
            .filter(|&parent| graph[parent].address.holder() == holder);
        let mut skeleton = parent.and_then(|parent| skeleton_of.get(&parent).copied());
        if placed.node.joint().is_some() {
            let index = *skeleton.get_or_insert(skeletons.len());
            skeletons.resize_with(skeletons.len().max(index + 1), Vec::new);
            skeletons[index].push(slot);
        }
        skeleton_of.extend(skeleton.map(|skeleton| (slot, skeleton)));
    }
    skeletons
}
