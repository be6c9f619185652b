//! From a module's document to its side file.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use maquette_scene::{
    Address, Class, Document, EditError, Graph, Ids, Kind, Layer, Node, NodeId, Placed, Position,
    Resource, Slot, Track, Transaction, Value, Workspace,
};

use super::Item;
use crate::{
    Aspect, PRIVATE_PREFIX,
    assembly::Origins,
    fields::{
        AMBIENT, FILE, FOG, FOG_FAR, FOG_NEAR, Fields, IS_STAND_IN, ITEM, MUSIC, SKYBOX, text,
    },
    folder, limits,
    module::{
        instances::{LISTS, List, SPAWN_POINTS},
        path,
    },
};

/// What a module's side file is to hold.
pub struct Kept {
    pub document: Document,
    /// Whether it has anything that opening the module would not give without it.
    pub is_needed: bool,
    /// The names of the nodes that neither it nor the module can keep.
    pub lost: Vec<String>,
}

struct Keeper<'a> {
    document: &'a Document,
    graph: &'a Graph,
    origins: &'a Origins,
    /// The nodes that the game's files have, with what they are there. An outline has no item.
    stored: BTreeMap<Slot, Vec<Item>>,
    /// Those nodes, and all that are above one.
    holders: BTreeSet<Slot>,
    copies: BTreeMap<Address, NodeId>,
    is_needed: bool,
    lost: Vec<String>,
}

/// `origins` says what the document's nodes have just been written as.
pub fn keep(document: &Document, origins: &Origins) -> Result<Kept, EditError> {
    let graph = Graph::new(document);
    let stored = stored_nodes(&graph, origins);
    let above = stored.keys().flat_map(|&slot| graph.ancestors(slot));
    let mut keeper = Keeper {
        holders: above.chain(stored.keys().copied()).collect(),
        document,
        graph: &graph,
        origins,
        stored,
        copies: BTreeMap::new(),
        is_needed: false,
        lost: Vec::new(),
    };
    // Ids that follow from names keep the file the same from one save to the next.
    let document = Document::build(Workspace::Level, "", &mut Ids::by_name(), |tx| {
        keeper.copy_root(tx)?;
        keeper.copy_nodes(tx)?;
        keeper.copy_resources(tx);
        Ok::<_, EditError>(())
    })?;
    Ok(Kept {
        document,
        is_needed: keeper.is_needed,
        lost: keeper.lost,
    })
}

fn stored_nodes(graph: &Graph, origins: &Origins) -> BTreeMap<Slot, Vec<Item>> {
    let mut stored = BTreeMap::<Slot, Vec<Item>>::new();
    for (address, item) in &origins.items {
        let Some(slot) = graph.find(address) else {
            continue;
        };
        stored.entry(slot).or_default().push(item.clone());
        if List::of(&graph[slot].node).is_some_and(|list| list.outline().is_some()) {
            let mut children = graph.children(slot);
            let outline = children.find(|&child| matches!(graph[child].node.kind, Kind::Shape(_)));
            stored.extend(outline.map(|outline| (outline, Vec::new())));
        }
    }
    stored
}

impl Keeper<'_> {
    fn copy_root(&mut self, tx: &mut Transaction) -> Result<(), EditError> {
        let root = self.document.root();
        let mut fields = public_fields(root);
        fields.retain(|key, _| match key.as_str() {
            AMBIENT | FOG | SKYBOX => false,
            FOG_NEAR | FOG_FAR => !root.has(FOG),
            MUSIC => !limits(self.document, &Address::root()).is_empty(),
            _ => true,
        });
        // A module that has not been given a name goes by its file's.
        let is_named = root.name != folder::stem(root.text(FILE).unwrap_or_default().as_ref());
        self.is_needed |= is_named || !fields.is_empty();
        tx.edit(&Address::root(), |copy| {
            copy.name = if is_named {
                root.name.clone()
            } else {
                String::new()
            };
            copy.fields = fields;
        })
    }

    fn copy_nodes(&mut self, tx: &mut Transaction) -> Result<(), EditError> {
        let graph = self.graph;
        let children = |slot, parent| graph.children(slot).rev().map(move |child| (child, parent));
        let mut pending = Vec::from_iter(children(Slot::ROOT, NodeId::ROOT));
        while let Some((slot, parent)) = pending.pop() {
            let placed = &graph[slot];
            if placed.node.has(IS_STAND_IN) {
                continue;
            }
            let is_simple = matches!(
                placed.node.kind,
                Kind::Group | Kind::Anchor(_) | Kind::Entity(_) | Kind::Shape(_)
            );
            let whole = placed
                .address
                .own()
                .filter(|_| !is_simple && !self.holders.contains(&slot));
            let copy = if let Some(items) = self.stored.get(&slot).cloned() {
                self.add_placeholders(tx, slot, &items, parent)?
            } else if let Some(id) = whole {
                self.is_needed = true;
                tx.graft(self.document, &[id], parent)?;
                continue;
            } else {
                self.add_copy(tx, slot, is_simple, parent)?
            };
            self.copies
                .extend(copy.map(|copy| (placed.address.clone(), copy)));
            pending.extend(children(slot, copy.unwrap_or(parent)));
        }
        // A group is left empty if all that it had is now part of a room's model.
        for (address, &copy) in self.copies.iter().rev() {
            let is_emptied = graph.find(address).is_some_and(|slot| {
                self.holders.contains(&slot) && !self.stored.contains_key(&slot)
            });
            let is_bare = |id| tx.node(id).is_some_and(|node| node.kind == Kind::Group);
            if is_emptied
                && tx.node(copy).is_some()
                && tx
                    .subtree(copy)
                    .all(|id| is_bare(id) && !tx.node(id).is_some_and(|node| node.has(ITEM)))
            {
                tx.remove(copy)?;
            }
        }
        Ok(())
    }

    /// Adds a node that the game's files do not have, without its children.
    fn add_copy(
        &mut self,
        tx: &mut Transaction,
        slot: Slot,
        is_simple: bool,
        parent: NodeId,
    ) -> Result<Option<NodeId>, EditError> {
        let placed = &self.graph[slot];
        let mut node = Node::clone(&placed.node);
        node.fields = public_fields(&node);
        if !is_simple {
            let is_seen = !matches!(node.kind, Kind::Instance(_) | Kind::Joint(_)) && node.visible;
            self.lost.extend(is_seen.then(|| node.name.clone()));
            node.kind = Kind::Group;
        }
        if node.kind == Kind::Group && placed.address.own().is_none() {
            return Ok(None);
        }
        self.is_needed |= !self.is_implied(slot);
        // Rooms and objects keep their positions to the last digit only under groups that add nothing.
        let is_holder = node.kind == Kind::Group && self.holders.contains(&slot);
        let world = match is_holder {
            true => tx.world_from_node(&parent.into()),
            false => placed.world_from_node,
        };
        insert(tx, parent, node, world).map(Some)
    }

    /// Whether opening the module makes a node like this one: a list's group, or a doorway's hook.
    fn is_implied(&self, slot: Slot) -> bool {
        let Placed {
            node,
            parent,
            world_from_node,
            ..
        } = &self.graph[slot];
        let is_group_of = |title: &str, is_visible| {
            (&node.kind, *parent) == (&Kind::Group, Some(Slot::ROOT))
                && (node.name.as_str(), node.visible) == (title, is_visible)
        };
        let is_doorway = || {
            let mut doorways = self.origins.doorways.iter();
            node.is_hook()
                && node.visible
                && node.name.starts_with("to_")
                && doorways.any(|at| at.distance(world_from_node.translation.into()) < 1e-3)
        };
        !node.locked
            && node.fields.is_empty()
            && (LISTS.iter().any(|list| is_group_of(list.title, true))
                || is_group_of(path::GROUP, false)
                || is_doorway())
    }

    /// Returns the placeholder, if it is one that the node's children go under.
    fn add_placeholders(
        &mut self,
        tx: &mut Transaction,
        slot: Slot,
        items: &[Item],
        parent: NodeId,
    ) -> Result<Option<NodeId>, EditError> {
        let placed = &self.graph[slot];
        let mut holder = None;
        for item in items {
            let mut node = Node::new(&placed.node.name, Kind::Group);
            (node.visible, node.locked) = (placed.node.visible, placed.node.locked);
            node.fields = public_fields(&placed.node);
            let mut world = Affine3A::from_translation(placed.world_from_node.translation.into());
            let is_usual = match item {
                Item::Room(model) => node.name.eq_ignore_ascii_case(model),
                Item::Walkmesh(_) => node.name == "Walkmesh",
                Item::Part { name, .. } => {
                    node.fields.extend(self.inherited_layer(slot));
                    node.name == *name
                }
                Item::Object(blueprint) => {
                    (node.kind, node.opacity) = (placed.node.kind.clone(), placed.node.opacity);
                    let is_posed = self.strip_object(placed, &mut node);
                    world = placed.world_from_node;
                    !is_posed
                        && has_usual_name(&placed.node, blueprint)
                        && self.has_usual_parent(placed)
                }
            };
            let is_plain = is_usual
                && node.visible
                && !node.locked
                && node.opacity == 1.0
                && node.fields.is_empty();
            self.is_needed |= !is_plain;
            let node = node.with(ITEM, text(item));
            if matches!(item, Item::Room(_) | Item::Object(_)) {
                holder = Some(insert(tx, parent, node, world)?);
            } else if !is_plain {
                tx.insert(Position::LastIn(NodeId::ROOT), node)?;
            }
        }
        Ok(holder)
    }

    /// Leaves an object's placeholder only the fields that the game's files lack. Returns whether
    /// the object also has a scale or a turn that they lack.
    fn strip_object(&self, placed: &Placed, placeholder: &mut Node) -> bool {
        let limits = limits(self.document, &placed.address);
        let is_exceeded = |aspect| {
            limits
                .iter()
                .any(|limit| limit.aspect == aspect && limit.is_exceeded)
        };
        let class_fields = placed
            .node
            .class()
            .and_then(|class| Class::named(&class.id))
            .into_iter()
            .flat_map(|class| &class.fields[..]);
        for key in class_fields.map(|field| field.key.as_str()) {
            let is_stored = match List::of(&placed.node) {
                Some(_) => !is_exceeded(Aspect::Field(key)),
                None => [path::NUMBER, path::LINKS].contains(&key),
            };
            if is_stored {
                placeholder.fields.remove(key);
            }
        }
        placeholder.fields.remove(Class::OWN_MODEL);
        placeholder.fields.remove(Class::INHERITED_TAG);
        let is_turned = limits.iter().any(|limit| limit.aspect == Aspect::Turn)
            && !Vec3::from(placed.world_from_node.x_axis).abs_diff_eq(Vec3::X, 1e-4);
        is_turned
            || [Aspect::Scale, Aspect::Tilt, Aspect::Roll]
                .into_iter()
                .any(is_exceeded)
    }

    fn has_usual_parent(&self, placed: &Placed) -> bool {
        let parent = placed.parent.map(|parent| &self.graph[parent].node);
        placed.node.is_a(SPAWN_POINTS.class)
            || parent.is_none_or(|parent| parent.kind == Kind::Group && parent.room.is_none())
    }

    /// The layer that a mesh is on through the groups between it and its room, which its part in
    /// the room's model will not be under.
    fn inherited_layer(&self, slot: Slot) -> Option<(String, Value)> {
        let lineage = [slot].into_iter().chain(self.graph.ancestors(slot));
        let layer = lineage
            .map(|slot| &self.graph[slot].node)
            .take_while(|node| node.room.is_none())
            .find_map(|node| node.layer())?;
        Some((Layer::FIELD.to_owned(), text(layer)))
    }

    fn copy_resources(&mut self, tx: &mut Transaction) {
        for (id, resource) in self.document.resources() {
            let copy = match resource {
                Resource::Bookmark(..) => resource.clone(),
                Resource::Layers(layers) if !layers.is_empty() => resource.clone(),
                Resource::Clip(clip) => {
                    // Copying a node whole has brought its tracks already.
                    let mut tracks = match tx.resource(id) {
                        Some(Resource::Clip(known)) => known.tracks.clone(),
                        _ => Vec::new(),
                    };
                    tracks.extend(clip.tracks.iter().filter_map(|track| {
                        let target = (*self.copies.get(&track.target)?).into();
                        Some(Track {
                            target,
                            ..track.clone()
                        })
                    }));
                    if tracks.is_empty() {
                        continue;
                    }
                    clip.with_tracks(tracks).into()
                }
                _ => continue,
            };
            self.is_needed = true;
            tx.set_resource(id, copy);
        }
    }
}

fn insert(
    tx: &mut Transaction,
    parent: NodeId,
    node: Node,
    world: Affine3A,
) -> Result<NodeId, EditError> {
    let id = tx.insert(Position::LastIn(parent), node)?;
    tx.place(&id.into(), world).map(|()| id)
}

fn public_fields(node: &Node) -> BTreeMap<String, Value> {
    let mut fields = node.fields.clone();
    fields.retain(|key, _| !key.starts_with(PRIVATE_PREFIX));
    fields
}

/// Whether an object has the name that opening the module gives it.
fn has_usual_name(node: &Node, blueprint: &str) -> bool {
    let number = node.number("number").unwrap_or(0.0);
    match node
        .text("tag")
        .or(Some(blueprint).filter(|name| !name.is_empty()))
    {
        Some(name) => node.name == name,
        None if node.is_a("camera") => node.name == format!("Camera {number}"),
        None if node.is_a(path::CLASS) => node.name == format!("Point {number}"),
        None => node.class().is_some_and(|class| class.title() == node.name),
    }
}
