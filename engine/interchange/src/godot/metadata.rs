//! Gives Godot's nodes the classes and the fields of ours, as metadata and groups.

use glam::Vec3;
use maquette_scene::{Class, Document, Graph, Kind, Node, Slot, Tiles, Value, ValueType};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    context::Context,
    resources::Ref,
    syntax,
    tree::{Index, Tree},
};
use crate::{
    anchor, gltf, ldtk,
    objects::{self, LOST_REFERENCE},
    tiled,
};

/// The field that, when it is false, takes the collision from a node and from all that is under it.
/// In 2D, when it is true on a tile, a layer or a shape, that is solid all over.
pub const COLLISION_FIELD: &str = "collision";

/// The tree's node for each of the document's that has one.
pub type Indices = FxHashMap<Slot, Index>;

pub struct Metadata<'a> {
    pub document: &'a Document,
    pub graph: &'a Graph,
    pub indices: &'a Indices,
    /// Spells a point in the space of its node.
    pub point: fn(Vec3) -> String,
}

impl Metadata<'_> {
    /// Every node must be in the tree already, since a reference is a path to one.
    pub fn write(&self, tree: &mut Tree, context: &mut Context) {
        for slot in self.graph.subtree(Slot::ROOT) {
            if let Some(&index) = self.indices.get(&slot) {
                self.write_node(slot, index, tree, context);
            }
        }
    }

    fn write_node(&self, slot: Slot, index: Index, tree: &mut Tree, context: &mut Context) {
        let (placed, node) = (&self.graph[slot], &*self.graph[slot].node);
        let mut entries = Vec::new();
        let (own, in_map) = (
            objects::class_id(placed),
            tiled::class_in_map(self.document, placed),
        );
        if let (None, Some(class)) = (own, in_map) {
            entries.push(("tiled_class".to_owned(), syntax::string(class)));
        }
        if let Some(class) = own.or(in_map) {
            entries.push(("class".to_owned(), syntax::string(class)));
            tree.nodes[index].groups.push(class.to_owned());
        }
        if let Kind::Anchor(settings) = node.kind {
            let role = syntax::string(anchor::role_name(settings.role));
            let hands = syntax::string(anchor::hands_name(settings.hands));
            entries.push(("role".to_owned(), role));
            entries.push(("hands".to_owned(), hands));
            entries.push(("z_offset".to_owned(), settings.z_offset.to_string()));
        }
        if let Some(room) = &node.room {
            let seen = room.sees.iter().filter_map(|&id| {
                let other = self.graph.find(&placed.address.beside(id))?;
                let path = tree.path(index, *self.indices.get(&other)?);
                Some(syntax::node_path(&path))
            });
            entries.push(("sees".to_owned(), syntax::array(seen)));
            tree.nodes[index].groups.push("room".to_owned());
        }
        let mut keys = FxHashSet::from_iter(entries.iter().map(|(key, _)| key.clone()));
        let mut fields = Vec::from_iter(node.fields_with_defaults());
        // A key that Godot takes as it is must not be pushed aside by one that had to be changed.
        fields.sort_by_key(|(key, _)| identifier(key) != *key);
        for (key, value) in fields {
            let field = node.class().and_then(|class| class.field(&key));
            if field.is_none() && is_internal(&key) {
                continue;
            }
            let value_type = field.map(|field| &field.value_type);
            let mut item = |value| self.item(slot, value, value_type, tree, context);
            let text = match &value {
                Value::List(items) => syntax::array(items.iter().map(item)),
                Value::None if value_type.is_none() => continue,
                single => item(single),
            };
            let name = free_identifier(&key, &mut keys);
            if name != key.replace('.', "_") {
                let what = "Fields were renamed, since Godot takes only ASCII letters, digits and _, and no name twice";
                let place = || format!("`{key}` of “{}” is `{name}`", node.name);
                context.notes.add(what, place);
            }
            entries.push((name, text));
        }
        for (key, text) in entries {
            tree.set(index, format!("metadata/{key}"), text);
        }
    }

    fn item(
        &self,
        owner: Slot,
        value: &Value,
        value_type: Option<&ValueType>,
        tree: &Tree,
        context: &mut Context,
    ) -> String {
        match value {
            Value::Text(path) if value_type == Some(&ValueType::File) => {
                syntax::string(context.project.path_of(path).as_ref().unwrap_or(path))
            }
            &Value::Point(offset) => {
                let node_from_offset = objects::node_from_offset(&self.graph[owner]);
                (self.point)(node_from_offset.transform_vector3(offset))
            }
            Value::Node(target) => {
                let target = objects::referent(self.document, self.graph, owner, target);
                let path = (target.and_then(|target| self.indices.get(&target)))
                    .map(|&target| tree.path(self.indices[&owner], target));
                if path.is_none() {
                    context
                        .notes
                        .add_for(LOST_REFERENCE, &self.graph[owner].node);
                }
                syntax::node_path(&path.unwrap_or_default())
            }
            Value::None => syntax::node_path(""),
            &Value::Number(number) if value_type.is_some_and(|it| !it.is_whole()) => {
                format!("{number:?}")
            }
            plain => plain_value(plain),
        }
    }
}

/// A value that means the same wherever it is. A whole number becomes an `int`.
pub fn plain_value(value: &Value) -> String {
    match value {
        Value::Bool(is_on) => is_on.to_string(),
        &Value::Number(number) if is_whole(number) => (number as i64).to_string(),
        Value::Number(number) => format!("{number:?}"),
        Value::Text(text) => syntax::string(text),
        &Value::Color(color) => syntax::color(color),
        Value::List(items) => syntax::array(items.iter().map(plain_value)),
        Value::None | Value::Point(_) | Value::Node(_) => "null".to_owned(),
    }
}

pub fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 9e15
}

/// The game's own scene for an entity, if its class names one.
pub fn scene_of(node: &Node, context: &mut Context) -> Option<Ref> {
    let named = Some(node.class()?.scene.trim()).filter(|scene| !scene.is_empty())?;
    let Some(path) = context.project.existing(named) else {
        let what = format!("The Godot project has no {named}, so plain nodes stand in for it");
        context.notes.add_for(&what, node);
        return None;
    };
    Some(context.resources.theirs("PackedScene", path))
}

/// A key as a name that Godot takes and that is not in use yet.
pub fn free_identifier(key: &str, used: &mut FxHashSet<String>) -> String {
    let name = identifier(key);
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    ([name.clone()].into_iter().chain(numbered))
        .find(|name| used.insert(name.clone()))
        .expect("not every name is in use")
}

/// Whether a field means something only to the editor, or to the format that its node came from.
fn is_internal(key: &str) -> bool {
    let of_editor = [
        Class::OWN_MODEL,
        Class::INHERITED_TAG,
        Document::LINK_ORIGIN,
        Tiles::GENERATED,
        Tiles::ONLY_SET,
    ];
    of_editor.contains(&key)
        || tiled::is_bookkeeping(key)
        || ldtk::is_bookkeeping(key)
        || gltf::is_bookkeeping(key)
}

fn identifier(key: &str) -> String {
    let name = key.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    match name.starts_with(|first: char| !first.is_ascii_digit()) {
        true => name,
        false => format!("_{name}"),
    }
}
