//! Makes the tree of a 3D scene.

mod clips;
mod collision;
mod entities;
mod lightmaps;
mod materials;
mod meshes;
mod morphs;
mod probes;
mod skeletons;
mod sky;
mod surfaces;
mod world;

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};
use maquette_geom::{Transform, TriMesh};
use maquette_scene::{Address, Document, Graph, Kind, Placed, Slot, Value, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};

use self::skeletons::Skeletons;
use super::{
    context::{Context, MeshUse, Role},
    metadata::{self, COLLISION_FIELD, Indices, Metadata},
    syntax,
    tree::{Index, Link, Tree},
};
use crate::{
    gltf,
    objects::{self, Area},
    piece::TOO_LARGE,
};

struct Builder<'a> {
    document: &'a Document,
    graph: &'a Graph,
    context: &'a mut Context,
    tree: Tree,
    indices: Indices,
    places: FxHashMap<Slot, Place>,
    skeletons: Skeletons,
    outlines: FxHashSet<Slot>,
    referents: FxHashSet<Slot>,
    /// The tops of the branches that have no place in the scene.
    left_out: FxHashSet<Slot>,
    /// How many flat shapes each instance, and the document itself, has had so far.
    flat_pieces: FxHashMap<Address, u16>,
    /// The nodes that show a file with clips, each with the player of those.
    players: Vec<(Slot, Index)>,
    fading: FxHashMap<Slot, clips::Fading>,
    /// The node and the geometry of each mesh that has morph targets.
    morphed: FxHashMap<Slot, (Index, Arc<TriMesh>)>,
    /// Only the main scene has any, since a prefab is lit by the level that it is in.
    lightmap_users: Option<Vec<lightmaps::User>>,
}

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Place {
    /// Godot's node for its own children.
    node: Index,
    /// Godot's node for the parts of the file that it shows.
    parts: Index,
    /// The scale that `node` could not have, and that its children get in its place.
    carried: Affine3A,
    /// All of its transform in the world that Godot's physics cannot take.
    stretch: Mat3,
    collides: bool,
}

pub fn build(document: &Document, graph: &Graph, role: Role, context: &mut Context) -> Tree {
    let mut builder = Builder {
        document,
        graph,
        context,
        tree: Tree::new(&document.root().name, "Node3D"),
        indices: Indices::from_iter([(Slot::ROOT, Tree::ROOT)]),
        places: FxHashMap::default(),
        skeletons: Skeletons::new(graph),
        outlines: objects::outlines(graph),
        referents: objects::referents(document, graph),
        left_out: FxHashSet::default(),
        flat_pieces: FxHashMap::default(),
        players: Vec::new(),
        fading: clips::fading(document, graph),
        morphed: FxHashMap::default(),
        lightmap_users: (role == Role::Main).then(Vec::new),
    };
    let root = Place {
        node: Tree::ROOT,
        parts: Tree::ROOT,
        carried: Affine3A::IDENTITY,
        stretch: Mat3::IDENTITY,
        collides: role != Role::Look && builder.may_collide(Slot::ROOT),
    };
    builder.places.insert(Slot::ROOT, root);
    if role == Role::Main {
        world::add(document, graph, &mut builder.tree, builder.context);
    }
    builder.add_player(Slot::ROOT, Tree::ROOT);
    for (slot, _) in graph.iter() {
        builder.add(slot);
    }
    builder.add_skinned_meshes();
    builder.add_clips();
    builder.add_lightmaps();
    let metadata = Metadata {
        document,
        graph,
        indices: &builder.indices,
        point: syntax::vector3,
    };
    metadata.write(&mut builder.tree, builder.context);
    builder.tree
}

impl Builder<'_> {
    fn add(&mut self, slot: Slot) {
        let placed = &self.graph[slot];
        let above = placed.parent.unwrap_or(Slot::ROOT);
        let Some(&parent) = self
            .places
            .get(&above)
            .filter(|_| !self.left_out.contains(&slot))
        else {
            return;
        };
        if !placed.world_from_node.is_finite() {
            return self.context.notes.add_for(TOO_LARGE, &placed.node);
        }
        let is_part = placed.address.holder() == self.graph[above].address;
        let (under, carried) = match is_part && parent.parts != parent.node {
            true => (parent.parts, Affine3A::IDENTITY),
            false => (parent.node, parent.carried),
        };
        let mut place = Place {
            node: under,
            parts: under,
            carried: Affine3A::IDENTITY,
            stretch: collision::stretch_under(parent.stretch, placed.node.transform),
            collides: parent.collides && self.may_collide(slot),
        };
        if let Kind::Reference(_) = placed.node.kind {
            self.context.notes.add_reference(&placed.node);
        }
        if self.skeletons.is_bone(slot) {
            place.collides = false;
            self.add_bone(slot, carried, &mut place);
        } else if self.has_content(slot) || self.is_needed(slot) {
            self.add_node(slot, carried, placed.node.transform, &mut place);
        }
        self.places.insert(slot, place);
    }

    /// Adds a node under `place.node`, and makes `place` its own.
    fn add_node(
        &mut self,
        slot: Slot,
        carried: Affine3A,
        mut transform: Transform,
        place: &mut Place,
    ) {
        let placed = &self.graph[slot];
        let scene = metadata::scene_of(&placed.node, self.context);
        let area = Area::of(self.graph, slot, &mut self.context.notes);
        let mut surfaces = match placed.node.kind {
            Kind::Entity(_) => Vec::new(),
            _ if !self.has_content(slot) => Vec::new(),
            _ => self.surfaces(slot),
        };
        let class = match placed.node.kind {
            Kind::Entity(_) if scene.is_some() => "Node3D",
            Kind::Entity(_) => entities::class_of(&placed.node, area.is_some()),
            Kind::Anchor(_) => "Marker3D",
            _ if !surfaces.is_empty() => "MeshInstance3D",
            _ => "Node3D",
        };
        let index = self.tree.add(place.node, placed, class);
        self.indices.insert(slot, index);
        self.tree.nodes[index].scene = scene;
        if entities::refuses_scale(class) {
            place.carried =
                Affine3A::from_scale(std::mem::replace(&mut transform.scale, Vec3::ONE));
        }
        self.set_transform(index, carried * transform.to_affine());
        self.set_visibility(slot, index);
        (place.node, place.parts) = (index, index);

        let purpose = match self.unwrap(slot, index, &mut surfaces) {
            true => MeshUse::Lightmapped,
            false => MeshUse::Drawing,
        };
        self.show(index, &placed.node.name, &surfaces, purpose);
        self.fading
            .entry(slot)
            .and_modify(|fading| fading.node = Some(index));
        if let [(mesh, _)] = &*surfaces {
            self.set_weights(slot, index, mesh);
        }
        if place.collides {
            self.add_collision(slot, index, place.stretch);
        }
        let role = match place.collides {
            true => Role::Prefab,
            false => Role::Look,
        };
        let link = Link::of(self.document, placed, role);
        if let Kind::Entity(_) = placed.node.kind {
            self.describe_entity(slot, class, area, *place);
            if scene.is_some() && link.is_some() {
                return self.leave_out_parts(slot);
            }
            if link.is_some() {
                place.parts = self.tree.add_helper(index, "Look", "Node3D");
                self.set_transform(place.parts, place.carried);
            }
        }
        if link.is_some() {
            self.tree.nodes[place.parts].link = link;
            self.add_player(slot, place.parts);
        }
    }

    /// Keeps out the look of an entity whose own scene shows it.
    fn leave_out_parts(&mut self, slot: Slot) {
        let is_part =
            |&child: &Slot| self.graph[child].address.holder() == self.graph[slot].address;
        self.left_out
            .extend(self.graph.children(slot).filter(is_part));
    }

    /// Whether a node is anything in Godot, apart from what is under it.
    fn has_content(&self, slot: Slot) -> bool {
        let is_editors = matches!(
            self.graph[slot].node.kind,
            Kind::Reference(_) | Kind::Walkmesh(_)
        );
        !is_editors && !self.outlines.contains(&slot) && !self.skeletons.is_skinned(slot)
    }

    /// Whether something would be lost with a node that has no content.
    fn is_needed(&self, slot: Slot) -> bool {
        let mut children = self.graph.children(slot);
        let mut keys = self.graph[slot].node.fields.keys();
        let has_data = keys.any(|key| !gltf::is_bookkeeping(key)) || self.referents.contains(&slot);
        has_data && !self.skeletons.is_skinned(slot)
            || self.graph[slot].node.room.is_some()
            || children.any(|child| !self.skeletons.is_bone(slot) || !self.skeletons.is_bone(child))
    }

    /// As for a generated walkmesh, entities and characters are not obstacles.
    fn may_collide(&self, slot: Slot) -> bool {
        let Placed { node, address, .. } = &self.graph[slot];
        let file = self.document.file_of(address);
        let is_off = |fields: &maquette_scene::Fields| {
            fields.get(COLLISION_FIELD) == Some(&Value::Bool(false))
        };
        !matches!(node.kind, Kind::Entity(_))
            && !is_off(&node.fields)
            && file.is_none_or(|file| {
                file.workspace() != Workspace::Character && !is_off(&file.root().fields)
            })
    }

    fn set_transform(&mut self, index: Index, matrix: Affine3A) {
        (self.tree).set_unless_usual(index, "transform", syntax::transform3(matrix));
    }

    /// A node is also hidden by its layer, which shows only in what it inherits.
    fn set_visibility(&mut self, slot: Slot, index: Index) {
        let placed = &self.graph[slot];
        let mut above = self.graph.ancestors(slot);
        let shown_by = above.find(|&above| !self.skeletons.is_bone(above));
        let is_under_shown = shown_by.is_none_or(|above| self.graph[above].visible);
        if !placed.node.visible || !placed.visible && is_under_shown {
            self.tree.set(index, "visible", "false");
        }
    }
}
