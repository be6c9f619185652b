//! Lists a tree's nodes as a scene, in which the branches that show a prefab are instances of its scene.
//!
//! A branch is compared with the tree that its prefab gives alone, and only what differs is listed.
//! A branch that lacks one of the prefab's nodes, as when a part is renamed, is listed in full.

use std::{path::PathBuf, rc::Rc};

use maquette_scene::{Document, Graph};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    context::{Context, Role},
    resources::{Entry, Properties, Ref, Resource, Scene},
    tree::{Index, Link, SceneNode, Tree, usual_value},
};

/// Makes the tree of a document.
pub type Build = fn(&Document, &Graph, Role, &mut Context) -> Tree;

pub struct Prefabs {
    build: Build,
    known: FxHashMap<(PathBuf, Role), Rc<(Tree, Ref)>>,
}

/// A scene that is being listed.
struct Listing<'a> {
    tree: &'a Tree,
    scene: Scene,
    ids: FxHashSet<u32>,
}

impl Prefabs {
    pub fn new(build: Build) -> Self {
        Self {
            build,
            known: FxHashMap::default(),
        }
    }

    pub fn fold(&mut self, tree: &Tree, context: &mut Context) -> Scene {
        let mut listing = Listing {
            tree,
            scene: Scene::default(),
            ids: FxHashSet::default(),
        };
        self.list(&mut listing, Tree::ROOT, None, context);
        listing.scene
    }

    /// A linked document's own tree and scene.
    fn prefab(&mut self, link: &Link, context: &mut Context) -> Rc<(Tree, Ref)> {
        let key = (link.path.clone(), link.role);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let graph = Graph::new(&link.document);
        let tree = (self.build)(&link.document, &graph, link.role, context);
        let scene = Resource::Scene(self.fold(&tree, context));
        let stem = link.path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.trim_start_matches(maquette_scene::SAMPLE_PREFIX);
        let suffix = if link.role == Role::Look { "_look" } else { "" };
        let scene = context.resources.add(&format!("{stem}{suffix}"), scene);
        self.known
            .entry(key)
            .or_insert(Rc::new((tree, scene)))
            .clone()
    }

    /// Lists a node that the scene itself adds, and all that is under it.
    fn list(
        &mut self,
        out: &mut Listing,
        index: Index,
        parent: Option<&str>,
        context: &mut Context,
    ) {
        let (tree, node) = (out.tree, &out.tree.nodes[index]);
        let prefab = (node.link.as_ref())
            .map(|link| self.prefab(link, context))
            .filter(|prefab| has_all_parts(tree, index, &prefab.0, Tree::ROOT));
        let instance = node.scene.or(prefab.as_ref().map(|prefab| prefab.1));
        let mut properties = node.properties.clone();
        if let Some((prefab, _)) = prefab.as_deref() {
            let inherited = &prefab.nodes[Tree::ROOT].properties.0;
            properties
                .0
                .retain(|property| !inherited.contains(property));
        }
        let id = out.new_id(&node.origin);
        out.scene.entries.push(Entry {
            name: node.name.clone(),
            parent: parent.map(str::to_owned),
            class: instance.is_none().then_some(node.class),
            instance,
            id: Some(id),
            groups: node.groups.clone(),
            properties,
        });
        let path = child_path(parent, &node.name);
        match prefab {
            Some(prefab) => {
                if self.list_changes(out, (index, &path), (&prefab.0, Tree::ROOT), context) {
                    out.scene.editable.push(path);
                }
            }
            None => {
                for &child in &node.children {
                    self.list(out, child, Some(&path), context);
                }
            }
        }
    }

    /// Lists how the children of a node differ from those of its original in a prefab. It returns
    /// whether any of the prefab's own nodes is changed, or is given a child.
    fn list_changes(
        &mut self,
        out: &mut Listing,
        (index, path): (Index, &str),
        (prefab, original): (&Tree, Index),
        context: &mut Context,
    ) -> bool {
        let (tree, mut is_changed) = (out.tree, false);
        for &child in &tree.nodes[index].children {
            let node = &tree.nodes[child];
            let Some(part) = prefab.child(original, &node.name) else {
                self.list(out, child, Some(path), context);
                is_changed |= original != Tree::ROOT;
                continue;
            };
            let properties = changes(&prefab.nodes[part], node).unwrap_or_default();
            if !properties.0.is_empty() {
                is_changed = true;
                out.scene.entries.push(Entry {
                    name: node.name.clone(),
                    parent: Some(path.to_owned()),
                    properties,
                    ..Entry::default()
                });
            }
            let path = child_path(Some(path), &node.name);
            if self.list_changes(out, (child, &path), (prefab, part), context) {
                is_changed = true;
                // Godot's editor keeps a change only if every instance around it is marked.
                if node.link.is_some() {
                    out.scene.editable.push(path);
                }
            }
        }
        is_changed
    }
}

impl Listing<'_> {
    /// Godot's ids are positive numbers of 31 bits.
    fn new_id(&mut self, origin: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(origin.as_bytes());
        loop {
            hasher.update(b".");
            let id = hasher.clone().finalize() >> 1;
            if id != 0 && self.ids.insert(id) {
                return id;
            }
        }
    }
}

fn child_path(parent: Option<&str>, name: &str) -> String {
    match parent {
        None => ".".to_owned(),
        Some(".") => name.to_owned(),
        Some(parent) => format!("{parent}/{name}"),
    }
}

/// Whether setting properties and adding nodes can turn a branch of a prefab into one of a tree.
fn has_all_parts(tree: &Tree, index: Index, prefab: &Tree, original: Index) -> bool {
    let (node, base) = (&tree.nodes[index], &prefab.nodes[original]);
    let has_part = |&part: &Index| {
        let base = &prefab.nodes[part];
        tree.child(index, &base.name).is_some_and(|child| {
            let node = &tree.nodes[child];
            node.groups == base.groups
                && changes(base, node).is_some()
                && has_all_parts(tree, child, prefab, part)
        })
    };
    (node.class, node.scene) == (base.class, base.scene) && base.children.iter().all(has_part)
}

/// The properties to set on one node to make it another, unless one would have to be taken away.
fn changes(base: &SceneNode, node: &SceneNode) -> Option<Properties> {
    if base.properties == node.properties {
        return Some(Properties::default());
    }
    let mut old = FxHashMap::from_iter(base.properties.0.iter().map(|(key, value)| (key, value)));
    let mut changed = node.properties.clone();
    changed
        .0
        .retain(|(key, value)| old.remove(key) != Some(value));
    for (key, _) in base
        .properties
        .0
        .iter()
        .filter(|(key, _)| old.contains_key(key))
    {
        changed.set(key, usual_value(key)?);
    }
    Some(changed)
}
