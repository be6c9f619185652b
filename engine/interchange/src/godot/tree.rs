//! A tree of Godot's nodes, with all the parts of its instances in it.

use std::{path::PathBuf, sync::Arc};

use maquette_scene::{Document, Placed, Resource, Workspace};
use rustc_hash::FxHashMap;

use super::{
    context::Role,
    resources::{Properties, Ref, Variant},
    syntax,
};

/// The index of a node in its tree.
pub type Index = usize;

pub struct Tree {
    /// The root is first.
    pub nodes: Vec<SceneNode>,
}

#[derive(Default)]
pub struct SceneNode {
    pub name: String,
    pub class: &'static str,
    /// The game's own scene, which it is an instance of whatever its class says.
    pub scene: Option<Ref>,
    /// The document whose nodes are under it, and whose scene it can be an instance of.
    pub link: Option<Link>,
    /// What it was made of. That stays the same from one export to the next.
    pub origin: String,
    pub groups: Vec<String>,
    pub properties: Properties,
    pub children: Vec<Index>,
    parent: Option<Index>,
    by_name: FxHashMap<String, Index>,
}

#[derive(Clone)]
pub struct Link {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub role: Role,
}

impl Link {
    /// `None` unless the node shows a linked file that could be read.
    pub fn of(document: &Document, placed: &Placed, role: Role) -> Option<Self> {
        let holder = document.file_of(&placed.address.holder())?;
        let Resource::Prefab(file) = holder.resource(placed.node.linked_file()?)? else {
            return None;
        };
        let document = file.content.clone().ok()?;
        // A character never collides, so one scene of it serves everywhere.
        let is_character = document.workspace() == Workspace::Character;
        Some(Self {
            path: file.path.clone(),
            role: if is_character { Role::Prefab } else { role },
            document,
        })
    }
}

impl Tree {
    pub const ROOT: Index = 0;

    pub fn new(name: &str, class: &'static str) -> Self {
        let root = SceneNode {
            name: usable_name(name, class),
            class,
            ..SceneNode::default()
        };
        Self { nodes: vec![root] }
    }

    /// Adds the node for one of a document's. If a sibling has its name, it gets the end of its id as
    /// well, which unlike a count does not change when other namesakes come and go.
    pub fn add(&mut self, parent: Index, placed: &Placed, class: &'static str) -> Index {
        let origin = placed.address.to_string();
        let mut name = usable_name(&placed.node.name, class);
        if self.child(parent, &name).is_some() {
            let id = origin.rsplit('/').next().unwrap_or_default();
            name = format!("{name}_{}", &id[id.len().saturating_sub(4)..]);
        }
        self.insert(parent, name, class, origin)
    }

    /// Adds a node that only Godot needs, such as a collision shape.
    pub fn add_helper(&mut self, parent: Index, name: &str, class: &'static str) -> Index {
        let origin = format!("{} {name}", self.nodes[parent].origin);
        self.insert(parent, name.to_owned(), class, origin)
    }

    pub fn set(&mut self, node: Index, key: impl Into<String>, value: impl Into<Variant>) {
        self.nodes[node].properties.set(key, value);
    }

    /// Sets a property unless Godot has that value anyway.
    pub fn set_unless_usual(&mut self, node: Index, key: &str, value: String) {
        if usual_value(key) != Some(&value) {
            self.set(node, key, value);
        }
    }

    pub fn child(&self, parent: Index, name: &str) -> Option<Index> {
        self.nodes[parent].by_name.get(name).copied()
    }

    /// The text of the `NodePath` that leads from one node to another.
    pub fn path(&self, from: Index, to: Index) -> String {
        let lineage = |node| {
            let upwards = std::iter::successors(Some(node), |&it: &Index| self.nodes[it].parent);
            Vec::from_iter(upwards)
        };
        let (mut up, mut down) = (lineage(from), lineage(to));
        while !up.is_empty() && up.last() == down.last() {
            up.pop();
            down.pop();
        }
        let names = down.iter().rev().map(|&node| &*self.nodes[node].name);
        let steps = Vec::from_iter(up.iter().map(|_| "..").chain(names));
        if steps.is_empty() {
            ".".to_owned()
        } else {
            steps.join("/")
        }
    }

    fn insert(
        &mut self,
        parent: Index,
        name: String,
        class: &'static str,
        origin: String,
    ) -> Index {
        let index = self.nodes.len();
        let siblings = &mut self.nodes[parent];
        // Counting on from the number of siblings finds a free name at once among many namesakes.
        let numbered = (siblings.children.len().max(2)..).map(|number| format!("{name}{number}"));
        let name = ([name.clone()].into_iter().chain(numbered))
            .find(|name| !siblings.by_name.contains_key(name))
            .expect("a node does not have every name among its children");
        siblings.by_name.insert(name.clone(), index);
        siblings.children.push(index);
        self.nodes.push(SceneNode {
            name,
            class,
            origin,
            parent: Some(parent),
            ..SceneNode::default()
        });
        index
    }
}

/// The value that a property has in Godot unless it is set, for those that are often left so.
pub fn usual_value(key: &str) -> Option<&'static str> {
    Some(match key {
        "transform" => syntax::IDENTITY,
        "position" => "Vector2(0, 0)",
        "scale" => "Vector2(1, 1)",
        "rotation" | "skew" => "0.0",
        "modulate" | "self_modulate" => "Color(1, 1, 1, 1)",
        "near" => "0.05",
        "visible" => "true",
        "disabled" => "false",
        _ => return None,
    })
}

fn usable_name(name: &str, class: &str) -> String {
    Some(syntax::name(name, &[]))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| class.to_owned())
}
