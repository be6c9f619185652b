//! Which nodes are written, and the index that each has in the file.

use maquette_geom::Transform;
use maquette_scene::{Address, Document, Graph, Kind, Node, Slot, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    gltf::kept::Kept,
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
    /// The root and each hidden group that is another scene, in order of the indices that they came with.
    pub scenes: Vec<(usize, Slot)>,
    /// The nodes that are hidden only because they are in another scene.
    elsewhere: FxHashSet<Slot>,
    /// The meshes that are written as primitives of their parents', by parent.
    parts: FxHashMap<Slot, Vec<Slot>>,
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
        let scenes = scenes(graph, purpose);
        let elsewhere = shown_elsewhere(graph, &scenes);
        let is_shown = |slot: Slot| graph[slot].visible || elsewhere.contains(&slot);
        let mut skeletons = skeletons(graph);
        skeletons.retain(|joints| graph[joints[0]].parent.is_some_and(is_shown));
        let mut wanted = skeletons.concat();
        wanted.extend(&referents);
        let entities = graph
            .iter()
            .filter(|(_, it)| objects::class_id(it).is_some());
        wanted.extend(entities.map(|(slot, _)| slot));
        for (slot, placed) in graph.iter().filter(|&(slot, _)| is_shown(slot)) {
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

        let parts = parts(document, graph, &referents, |slot| {
            is_shown(slot) && kept.contains(&slot)
        });
        let groups = scenes.iter().map(|(_, slot)| slot);
        let dissolved = FxHashSet::from_iter(parts.values().flatten().chain(groups).copied());
        let mut slots = Vec::new();
        for (slot, placed) in graph.iter().filter(|(slot, _)| !dissolved.contains(slot)) {
            let is_kept = kept.contains(&slot);
            let is_missed =
                !is_kept && (!placed.node.visible || matches!(placed.node.kind, Kind::Anchor(_)));
            let is_object = objects::class_id(placed).is_some() || outlines.contains(&slot);
            if !is_shown(slot) && !is_object && (placed.drawable.is_some() || is_missed) {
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
            scenes,
            elsewhere,
            parts,
            outlines,
            referents,
        }
    }

    /// Whether a node's triangles are written.
    pub fn is_drawn(&self, slot: Slot) -> bool {
        (self.graph[slot].visible || self.elsewhere.contains(&slot))
            && !is_only_data(self.graph, &self.outlines, self.purpose, slot)
    }

    /// The nodes whose triangles make up a node's mesh: its parts, or else itself.
    pub fn parts<'s>(&'s self, slot: &'s Slot) -> &'s [Slot] {
        self.parts
            .get(slot)
            .map_or(std::slice::from_ref(slot), Vec::as_slice)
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

fn scenes(graph: &Graph, purpose: Purpose) -> Vec<(usize, Slot)> {
    let index = |slot: Slot| Some(Kept::of(&graph[slot].node).scene?.index);
    let is_as_opened = |&slot: &Slot| {
        let node = &graph[slot].node;
        !node.visible && node.kind == Kind::Group && node.transform == Transform::IDENTITY
    };
    let groups = graph
        .children(Slot::ROOT)
        .filter(is_as_opened)
        .filter(|_| purpose == Purpose::Whole);
    let mut scenes = vec![(index(Slot::ROOT).unwrap_or(0), Slot::ROOT)];
    scenes.extend(groups.filter_map(|slot| Some((index(slot)?, slot))));
    scenes.sort_by_key(|&(index, _)| index);
    scenes
}

fn shown_elsewhere(graph: &Graph, scenes: &[(usize, Slot)]) -> FxHashSet<Slot> {
    let mut shown = FxHashSet::default();
    for &(_, group) in scenes.iter().filter(|&&(_, slot)| slot != Slot::ROOT) {
        shown.insert(group);
        for slot in graph.subtree(group) {
            let placed = &graph[slot];
            if placed.node.visible && placed.parent.is_some_and(|above| shown.contains(&above)) {
                shown.insert(slot);
            }
        }
    }
    shown
}

/// The meshes that came as primitives of their parents', and have gained nothing that needs a node.
fn parts(
    document: &Document,
    graph: &Graph,
    referents: &FxHashSet<Slot>,
    is_written: impl Fn(Slot) -> bool,
) -> FxHashMap<Slot, Vec<Slot>> {
    let tracks = document.all_clips(graph).flat_map(|(holder, clip)| {
        clip.tracks
            .iter()
            .map(move |track| holder.join(&track.target))
    });
    let animated = FxHashSet::from_iter(tracks.filter_map(|target| graph.find(&target)));
    let mut parts = FxHashMap::<Slot, Vec<Slot>>::default();
    for (slot, placed) in graph.iter() {
        let node = &placed.node;
        let (Kind::Mesh(mesh), Some(parent)) = (&node.kind, placed.parent) else {
            continue;
        };
        let is_bare = node.transform == Transform::IDENTITY
            && node.fields.len() == 1
            && !node.locked
            && node.room.is_none()
            && graph.children(slot).len() == 0
            && !referents.contains(&slot)
            && !animated.contains(&slot);
        let has_room = parent != Slot::ROOT
            && placed.address.holder() == graph[parent].address.holder()
            && graph[parent].drawable.is_none()
            && matches!(
                graph[parent].node.kind,
                Kind::Group | Kind::Joint(_) | Kind::Anchor(_) | Kind::Entity(_)
            )
            && Kept::of(&graph[parent].node).scene.is_none();
        if is_bare
            && has_room
            && is_written(slot)
            && Kept::of(node).part.as_ref() == Some(&node.name)
        {
            let siblings = parts.entry(parent).or_default();
            let has_same_skin = |&other: &Slot| matches!(graph[other].node.kind, Kind::Mesh(it) if it.skin == mesh.skin);
            if siblings.first().is_none_or(has_same_skin) {
                siblings.push(slot);
            }
        }
    }
    parts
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
