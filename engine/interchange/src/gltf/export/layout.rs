//! Which nodes are written, and the index that each has in the file.

use maquette_scene::{Address, Document, Graph, Kind, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::notes::Notes;

pub struct NodePlan<'a> {
    pub document: &'a Document,
    pub graph: &'a Graph,
    /// In the file's order, each before its children.
    pub slots: Vec<Slot>,
    /// The joints that are written, as skeletons. Each starts with its root, and is in one file.
    pub skeletons: Vec<Vec<Slot>>,
    indices: FxHashMap<Slot, usize>,
}

impl<'a> NodePlan<'a> {
    /// What is hidden is left out, but for the bones of whatever is shown, and what they hang from.
    pub fn new(document: &'a Document, graph: &'a Graph, notes: &mut Notes) -> Self {
        let mut skeletons = skeletons(graph);
        skeletons.retain(|joints| {
            graph[joints[0]]
                .parent
                .is_some_and(|above| graph[above].visible)
        });
        let mut wanted = skeletons.concat();
        for (slot, placed) in graph.iter().filter(|(_, placed)| placed.visible) {
            match placed.node.kind {
                Kind::Reference(_) => notes.add_reference(&placed.node),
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
            if !placed.visible && (placed.drawable.is_some() || is_missed) {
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
        }
    }

    /// The root has none.
    pub fn index(&self, slot: Slot) -> Option<usize> {
        self.indices.get(&slot).copied()
    }

    pub fn find(&self, address: &Address) -> Option<usize> {
        self.index(self.graph.find(address)?)
    }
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
