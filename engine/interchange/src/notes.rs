//! Tells the user what a conversion could not keep.

use std::collections::BTreeSet;

use maquette_scene::{Document, Graph, Kind, Node, NodeId, ResourceId};

use crate::gltf;

/// The field of the root that names its physics material.
pub const MATERIAL_FIELD: &str = "material";

/// One sentence for each kind of loss, in the order in which they first came up.
#[derive(Default)]
pub struct Notes {
    losses: Vec<Loss>,
}

struct Loss {
    what: String,
    first_place: String,
    count: usize,
}

impl Notes {
    /// A broken file can go wrong in a new way on every line.
    const MOST_KINDS: usize = 40;

    /// `what` is a sentence without its full stop. `place` is asked only the first time.
    pub fn add(&mut self, what: &str, place: impl FnOnce() -> String) {
        let known = |what: &str| self.losses.iter().position(|loss| loss.what == what);
        let what = match known(what) {
            None if self.losses.len() >= Self::MOST_KINDS => "Still more could not be kept",
            _ => what,
        };
        match known(what) {
            Some(index) => self.losses[index].count += 1,
            None => self.losses.push(Loss {
                what: what.to_owned(),
                first_place: place(),
                count: 1,
            }),
        }
    }

    pub fn add_at_line(&mut self, what: &str, line: usize) {
        self.add(what, || format!("line {line}"));
    }

    pub fn add_for(&mut self, what: &str, node: &Node) {
        self.add(what, || format!("“{}”", node.name));
    }

    pub fn add_anchor(&mut self, node: &Node) {
        self.add_for("Anchors were left out; glTF, JSON and SVG keep them", node);
    }

    pub fn add_hidden(&mut self, node: &Node) {
        self.add_for("Hidden objects were left out", node);
    }

    pub fn add_copy(&mut self, instance: &Node) {
        self.add_for("Linked files were written as copies", instance);
    }

    pub fn add_reference(&mut self, node: &Node) {
        self.add_for("Reference pictures were left out", node);
    }

    /// Notes a node if it is a tile layer, a sprite, an entity, a walkmesh or a room.
    pub fn add_tiles(&mut self, node: &Node) {
        self.add_room(node);
        if let Kind::Walkmesh(_) = node.kind {
            self.add_for("Walkmeshes were left out", node);
        }
        self.add_tiles_and_entities(node);
    }

    pub fn add_room(&mut self, node: &Node) {
        if node.room.is_some() {
            self.add_for("The visibility of rooms was left out", node);
        }
    }

    pub fn add_tiles_and_entities(&mut self, node: &Node) {
        match node.kind {
            Kind::Tiles(_) | Kind::Sprite(_) => {
                self.add_for("Tiles were left out; Tiled maps keep them", node)
            }
            Kind::Entity(_) if node.class().is_some_and(|class| !class.is_piece()) => self.add_for(
                "Entities were left out; glTF, JSON and Godot scenes keep them",
                node,
            ),
            Kind::Entity(_) => self.add_for("Entities were left out; Tiled maps keep them", node),
            _ => {}
        }
    }

    /// Notes a picture of the sky, which a format for models cannot hold.
    pub fn add_sky(&mut self, document: &Document) {
        if document.resource(ResourceId::SKY).is_some() {
            self.add_for("The picture of the sky was left out", document.root());
        }
    }

    pub fn add_undrawn_parts(&mut self, node: &Node) {
        self.add_for(
            "Clearcoat, variants and the like were left out; glTF keeps them",
            node,
        );
    }

    pub fn add_unreadable_picture(&mut self, node: &Node) {
        self.add_for("Textures that could not be read were left out", node);
    }

    /// Notes the clips of a document and of its instances, for a format in which nothing moves.
    pub fn add_clips(&mut self, document: &Document, graph: &Graph) {
        for name in BTreeSet::from_iter(document.all_clips(graph).map(|(_, clip)| &clip.name)) {
            self.add("Clips and poses were left out; glTF keeps them", || {
                format!("“{name}”")
            });
        }
    }

    /// Notes what only the native format keeps of a root, leaving out the fields that are `kept`.
    pub fn add_root(&mut self, root: &Node, kept: &[&str]) {
        let mut root = root.clone();
        root.fields.retain(|key, _| !kept.contains(&key.as_str()));
        if root.fields.remove(MATERIAL_FIELD).is_some() {
            self.add_for(
                "Materials for physics were left out; JSON keeps them",
                &root,
            );
        }
        self.add_native_only(&root);
    }

    /// Notes what only the native format has a place for.
    pub fn add_native_only(&mut self, node: &Node) {
        match node.kind {
            Kind::Instance(_) => self.add_copy(node),
            Kind::Joint(_) => self.add_for("Joints' limits were left out", node),
            Kind::Reference(_) => self.add_reference(node),
            Kind::Group
            | Kind::Shape(_)
            | Kind::Picture(_)
            | Kind::Artwork(_)
            | Kind::Mesh(_)
            | Kind::Anchor(_)
            | Kind::Tiles(_)
            | Kind::Sprite(_)
            | Kind::Entity(_)
            | Kind::Terrain(_)
            | Kind::Walkmesh(_) => {}
        }
        self.add_tiles(node);
        self.add_fields_and_lock(node);
    }

    pub fn add_fields_and_lock(&mut self, node: &Node) {
        for key in node.fields.keys().filter(|key| !gltf::is_bookkeeping(key)) {
            let place = || format!("`{key}` of “{}”", node.name);
            self.add("Custom fields were left out", place);
        }
        if node.locked {
            self.add_for("Locks were left out", node);
        }
    }

    pub fn into_sentences(self) -> Vec<String> {
        let sentence = |loss: Loss| match loss.count {
            1 => format!("{} ({}).", loss.what, loss.first_place),
            count => format!(
                "{} ({count} in all, first: {}).",
                loss.what, loss.first_place
            ),
        };
        self.losses.into_iter().map(sentence).collect()
    }
}

/// What is lost when a document's own terrains become meshes of at most so many triangles.
pub fn on_terrain(document: &Document, triangles: u32) -> Vec<String> {
    let mut notes = Notes::default();
    for node in document
        .subtree(NodeId::ROOT)
        .filter_map(|id| document.node(id))
    {
        let Some(terrain) = node.terrain() else {
            continue;
        };
        notes.add_for(
            "Terrain became meshes, whose materials meet at sharp edges",
            node,
        );
        if terrain.stride_for(triangles) > 1 {
            notes.add_for(
                "Terrain has too many heights for meshes, and was made coarser",
                node,
            );
        }
    }
    notes.into_sentences()
}
