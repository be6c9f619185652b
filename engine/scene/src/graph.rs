//! The document as it stands in the world: instances expanded, transforms multiplied out.
//!
//! All of this is derived. An update costs what the changed subtrees cost, and gives the same
//! result as building the graph again.

mod baked;
mod clips;
mod concealed;
mod drawable;
mod look;
mod pick;
mod rank;
mod skinning;
mod snap;
mod stand_in;
mod surface;
mod terrain;
mod tile_sprites;

use std::{cmp::Reverse, collections::BTreeMap, mem::discriminant, ops::Index, sync::Arc};

use glam::{Affine3A, Vec3};
use maquette_geom::{Aabb, Bitmap, Bvh, Sky};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::{
    concealed::Concealed,
    drawable::{Drawable, split_stretch},
    pick::Hit,
    snap::{Feature, Snap},
    tile_sprites::TileSprites,
};
use self::{drawable::Paths, skinning::Skinning};
use crate::{
    Address, Bake, Changes, Document, Kind, Layer, Linked, Node, NodeId, Resource, ResourceId,
    Workspace, node::OrderKey,
};

/// Every node that a document shows, each in a slot.
#[derive(Debug, Default)]
pub struct Graph {
    slots: Vec<Option<Placed>>,
    unused: Vec<Slot>,
    by_address: FxHashMap<Address, Slot>,
    /// Holds the visible drawables, by slot.
    bvh: Bvh,
    paths: Paths,
    skinning: Skinning,
    layers: Vec<Layer>,
    sky: Option<Sky>,
    bake: Option<Arc<Bake>>,
    concealed: Concealed,
    workspace: Option<Workspace>,
    touched: Vec<Slot>,
    revision: u64,
    outline_revision: u64,
}

/// A node's place in a graph. It is good until the next update; an [`Address`] lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);

/// A node with all that it inherits.
#[derive(Debug)]
pub struct Placed {
    /// Where it is in the document.
    pub address: Address,
    /// The node, with any overrides applied.
    pub node: Arc<Node>,
    /// The slot above it. The root has none.
    pub parent: Option<Slot>,
    /// Its transform, through all its parents.
    pub world_from_node: Affine3A,
    /// Whether it and all above it are shown.
    pub visible: bool,
    /// Whether it or anything above it is locked.
    pub locked: bool,
    /// Its own opacity, times that of all above it. It is lower if its type is concealed.
    pub opacity: f32,
    /// Rises from back to front, and from a parent to its children.
    pub rank: u64,
    /// What it looks like, if it draws anything.
    pub drawable: Option<Drawable>,
    /// The mesh under the path of a shape that has a thickness, or the water of a terrain.
    pub solid: Option<Drawable>,
    /// The file of a picture, for whatever writes it out.
    pub image: Option<Box<Linked<Bitmap>>>,
    children: BTreeMap<ChildKey, Slot>,
    key: ChildKey,
}

/// Children from the innermost file come first: an instance's parts, then its own children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ChildKey {
    depth: Reverse<usize>,
    order: OrderKey,
    id: NodeId,
}

impl Placed {
    /// All that it draws.
    pub fn drawables(&self) -> impl Iterator<Item = &Drawable> {
        self.drawable.iter().chain(&self.solid)
    }
}

impl Slot {
    /// The slot of the document's root.
    pub const ROOT: Self = Self(0);

    /// Small, and reused once its node has gone.
    pub fn index(self) -> u32 {
        self.0
    }
}

impl Graph {
    /// Places every node of a document.
    pub fn new(document: &Document) -> Self {
        let mut graph = Self {
            layers: document.layers().to_vec(),
            workspace: Some(document.workspace()),
            ..Self::default()
        };
        graph.attach(document, Address::root(), None);
        graph.finish_update(document);
        graph
    }

    /// Follows a document's changes. Returns the slots that were filled, changed or emptied.
    pub fn update(&mut self, document: &Document, changes: &Changes) -> Vec<Slot> {
        let mut changed = Vec::from_iter(changes.nodes.iter().copied());
        changed.sort_unstable();
        let mut stale = self.users_of_resources(document, changes);
        if [ResourceId::SKY, ResourceId::BAKE]
            .iter()
            .any(|id| changes.resources.contains(id))
        {
            self.touched.push(Slot::ROOT);
        }
        if !changes.resources.is_empty() && self.layers != document.layers() {
            self.layers = document.layers().to_vec();
            stale.insert(Slot::ROOT);
        }
        for &id in &changed {
            let Some(slot) = self.find(&id.into()) else {
                continue;
            };
            let (old, new) = (&self[slot].node, document.node(id));
            let stays = new.is_some_and(|new| {
                (old.parent, old.order, &old.mount, old.linked_file())
                    == (new.parent, new.order, &new.mount, new.linked_file())
            });
            if stays && !changes.relinked.contains(&id) {
                _ = stale.insert(slot)
            } else {
                self.detach(slot)
            }
        }
        // Parents are brought up to date before anything is attached under them.
        stale.retain(|&slot| self.get(slot).is_some());
        for &top in &stale {
            if !self.ancestors(top).any(|above| stale.contains(&above)) {
                Vec::from_iter(self.subtree(top))
                    .into_iter()
                    .for_each(|slot| self.refresh(document, slot));
            }
        }
        changed.retain(|&id| self.find(&id.into()).is_none());
        changed.sort_by_cached_key(|&id| document.node(id).map(|node| node.order));
        for id in changed {
            // A node whose parent is missing too arrives with that parent.
            let parent = document
                .parent_of(&id.into())
                .and_then(|parent| self.find(&parent));
            if parent.is_some() && self.find(&id.into()).is_none() {
                self.attach(document, id.into(), parent);
            }
        }
        self.finish_update(document)
    }

    /// Leaves out some types of node, in place of the last such. Returns the slots that changed.
    pub fn conceal(&mut self, document: &Document, concealed: Concealed) -> Vec<Slot> {
        self.concealed = concealed;
        for slot in Vec::from_iter(self.subtree(Slot::ROOT)) {
            self.refresh(document, slot);
        }
        self.finish_update(document)
    }

    /// The document's sky. When it changes, the root is among the slots that did.
    pub fn sky(&self) -> Option<&Sky> {
        self.sky.as_ref()
    }

    /// The document's baked light, which no drawable has on it. When it changes, the root is among the
    /// slots that did.
    pub fn bake(&self) -> Option<&Arc<Bake>> {
        self.bake.as_ref()
    }

    /// The types of node that are hidden.
    pub fn concealed(&self) -> &Concealed {
        &self.concealed
    }

    /// Whether its document is of a workspace.
    pub fn is_of(&self, workspace: Workspace) -> bool {
        self.workspace == Some(workspace)
    }

    /// Counts the updates.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Changes when a node is added, removed, renamed, made another kind or put elsewhere in the tree.
    pub fn outline_revision(&self) -> u64 {
        self.outline_revision
    }

    /// The slot of a node.
    pub fn find(&self, address: &Address) -> Option<Slot> {
        self.by_address.get(address).copied()
    }

    /// What is in a slot, unless that is free.
    pub fn get(&self, slot: Slot) -> Option<&Placed> {
        self.slots.get(slot.0 as usize)?.as_ref()
    }

    /// From back to front.
    pub fn children(
        &self,
        slot: Slot,
    ) -> impl DoubleEndedIterator<Item = Slot> + ExactSizeIterator {
        self[slot].children.values().copied()
    }

    /// The parent, then its parent, up to the root.
    pub fn ancestors(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(self[slot].parent, |&slot| self[slot].parent)
    }

    /// A slot and its descendants, in order of rank.
    pub fn subtree(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let (mut first, mut pending) = (Some(slot), Vec::new());
        std::iter::from_fn(move || {
            let slot = first.take().or_else(|| pending.pop())?;
            pending.extend(self.children(slot).rev());
            Some(slot)
        })
    }

    /// Everything but the root, in order of rank.
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Placed)> {
        self.subtree(Slot::ROOT)
            .skip(1)
            .map(|slot| (slot, &self[slot]))
    }

    /// The shape that says what ground an entity covers, if its class has one.
    pub fn outline_of(&self, entity: Slot) -> Option<Slot> {
        self[entity]
            .node
            .class()
            .filter(|class| class.has_outline())?;
        let depth = |slot: Slot| self[slot].address.ids().len();
        let mut own = self
            .children(entity)
            .filter(|&child| depth(child) == depth(entity));
        own.find(|&child| matches!(self[child].node.kind, Kind::Shape(_)))
    }

    /// A box around everything that is visible.
    pub fn bounds(&self) -> Aabb {
        self.bvh.bounds()
    }

    /// A box around a subtree in another space, or just its origin if it has nothing to show.
    pub fn extent(&self, top: Slot, space_from_world: Affine3A) -> Aabb {
        let drawables = self.drawables(top);
        let bounds: Aabb = drawables
            .map(|drawable| drawable.bounds_in(space_from_world))
            .collect();
        let origin = (space_from_world * self[top].world_from_node).translation;
        if bounds.is_empty() {
            Aabb::from_points([origin.into()])
        } else {
            bounds
        }
    }

    /// Points whose hull is about that of what a subtree shows, for a camera to frame.
    pub fn hull(&self, top: Slot) -> impl Iterator<Item = Vec3> {
        let mut drawables = self.drawables(top).peekable();
        let origin = self[top].world_from_node.translation.into();
        let lone_origin = drawables.peek().is_none().then_some(origin);
        // In a crowd, each drawable's box is as good as its vertices.
        let mut exact = 250_000_usize;
        let points = drawables.flat_map(move |drawable| {
            let is_exact = exact > 0;
            exact = exact.saturating_sub(drawable.vertex_count());
            drawable.hull(is_exact)
        });
        points.chain(lone_origin)
    }

    /// Hidden parts count only if the top of the subtree is hidden too.
    fn drawables(&self, top: Slot) -> impl Iterator<Item = &Drawable> {
        (self
            .subtree(top)
            .filter(move |&slot| self[slot].visible == self[top].visible))
        .flat_map(|slot| self[slot].drawables())
    }

    fn placed_mut(&mut self, slot: Slot) -> &mut Placed {
        self.slots[slot.0 as usize]
            .as_mut()
            .expect("the slot is in use")
    }

    /// A prefab comes and goes with its instances, so only the other resources matter here.
    fn users_of_resources(&self, document: &Document, changes: &Changes) -> FxHashSet<Slot> {
        let restyles = |&id| {
            matches!(
                document.resource(id),
                Some(
                    Resource::Material(_)
                        | Resource::Image(_)
                        | Resource::Geometry(_)
                        | Resource::TileSet(_)
                )
            )
        };
        if !changes.resources.iter().any(restyles) {
            return FxHashSet::default();
        }
        let meshes = self.iter().filter(|(_, placed)| {
            matches!(
                placed.node.kind,
                Kind::Mesh(_)
                    | Kind::Reference(_)
                    | Kind::Picture(_)
                    | Kind::Tiles(_)
                    | Kind::Sprite(_)
                    | Kind::Terrain(_)
            ) || placed.node.own_class().is_some()
        });
        meshes.map(|(slot, _)| slot).collect()
    }

    fn detach(&mut self, top: Slot) {
        let Placed { parent, key, .. } = self[top];
        if let Some(parent) = parent {
            self.placed_mut(parent).children.remove(&key);
        }
        for slot in Vec::from_iter(self.subtree(top)) {
            let placed = self.slots[slot.0 as usize]
                .take()
                .expect("the slot is in use");
            self.by_address.remove(&placed.address);
            self.skinning.disturb(slot, &placed);
            self.unused.push(slot);
            self.touched.push(slot);
        }
        self.outline_revision += 1;
    }

    fn attach(&mut self, document: &Document, top: Address, parent: Option<Slot>) {
        let mut added = Vec::new();
        let mut pending = vec![(top, parent)];
        while let Some((address, parent)) = pending.pop() {
            let node = document
                .resolve(&address)
                .expect("a document lists only nodes that it has");
            let slot = self.unused.pop().unwrap_or_else(|| {
                self.slots.push(None);
                Slot(self.slots.len() as u32 - 1)
            });
            let key = ChildKey {
                depth: Reverse(address.ids().len()),
                order: node.order,
                id: address.split().0,
            };
            if let Some(parent) = parent {
                self.placed_mut(parent).children.insert(key, slot);
            }
            let children = document.children_of(&address);
            pending.extend(children.into_iter().rev().map(|child| (child, Some(slot))));
            self.by_address.insert(address.clone(), slot);
            self.slots[slot.0 as usize] = Some(Placed {
                address,
                node,
                parent,
                world_from_node: Affine3A::IDENTITY,
                visible: true,
                locked: false,
                opacity: 1.0,
                rank: 0,
                drawable: None,
                solid: None,
                image: None,
                children: BTreeMap::new(),
                key,
            });
            self.refresh(document, slot);
            added.push(slot);
        }
        self.rank(&added);
        self.outline_revision += 1;
    }

    /// Reads a slot's node again, and passes down to it what its parent has.
    fn refresh(&mut self, document: &Document, slot: Slot) {
        let node = document
            .resolve(&self[slot].address)
            .expect("removed nodes have been detached");
        let (world_from_parent, visible, locked, opacity) =
            match self[slot].parent.map(|p| &self[p]) {
                Some(parent) => (
                    parent.world_from_node,
                    parent.visible,
                    parent.locked,
                    parent.opacity,
                ),
                None => (Affine3A::IDENTITY, true, false, 1.0),
            };
        let placed = self.slots[slot.0 as usize]
            .as_mut()
            .expect("the slot is in use");
        let before = std::mem::replace(&mut placed.node, node);
        placed.world_from_node = world_from_parent * placed.node.transform.to_affine();
        let layer = placed
            .node
            .layer()
            .and_then(|name| self.layers.iter().find(|layer| layer.name == name));
        let presence = self.concealed.presence(&placed.node);
        placed.visible = visible
            && placed.node.visible
            && layer.is_none_or(|layer| layer.visible)
            && presence > 0.0;
        placed.locked = locked || placed.node.locked || layer.is_some_and(|layer| layer.locked);
        placed.opacity = opacity * placed.node.opacity * presence;
        let drawable = Drawable::derive(document, placed, &before, &mut self.paths);
        placed.solid = drawable
            .as_ref()
            .and_then(|top| top.solid_under(placed).or_else(|| top.water()));
        placed.drawable = drawable;
        placed.image = match placed.node.kind {
            Kind::Picture(picture)
                if let Some(Resource::Image(image)) =
                    document.resource_for(&placed.address, picture.image) =>
            {
                Some(Box::new(image.clone()))
            }
            _ => None,
        };
        let is_same_kind = discriminant(&before.kind) == discriminant(&placed.node.kind);
        self.outline_revision += u64::from(before.name != placed.node.name || !is_same_kind);
        self.skinning.disturb(slot, placed);
        self.touched.push(slot);
    }

    fn finish_update(&mut self, document: &Document) -> Vec<Slot> {
        self.bend_skins(document);
        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        touched.dedup();
        if touched.first() == Some(&Slot::ROOT) {
            self.sky = document.sky();
            self.bake = document.bake().cloned();
        }
        let boxes = Vec::from_iter(touched.iter().map(|&slot| {
            let drawables = self
                .get(slot)
                .filter(|placed| placed.visible)
                .into_iter()
                .flat_map(Placed::drawables);
            (
                slot.0,
                drawables
                    .map(|drawable| drawable.bounds_in(Affine3A::IDENTITY))
                    .collect(),
            )
        }));
        self.bvh.update(&boxes);
        self.revision += 1;
        touched
    }
}

impl Index<Slot> for Graph {
    type Output = Placed;

    fn index(&self, slot: Slot) -> &Placed {
        self.get(slot)
            .expect("a slot is good only until the graph is updated")
    }
}
