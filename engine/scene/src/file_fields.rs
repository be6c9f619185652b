//! Fields whose text is the path of a file, such as a sound's.
//!
//! Such a path starts from the folder of its document. So whenever nodes go to a file in another
//! folder, by a save, an export, a paste or an unpacking, the path is spelled again from there.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use crate::{
    Class, Document, Fields, Kind, Node, Resource, TileSet, Value, ValueType,
    file::{is_same_folder, resolve_link, spell_link},
};

/// With a key after it, this is the field in which an import keeps the type of a Tiled property.
const TILED_TYPE_PREFIX: &str = "tiled.type.";

/// A move from one file to another. With no file, paths are absolute.
pub(crate) struct Rebase<'a> {
    from: Option<&'a Path>,
    to: Option<&'a Path>,
}

impl Document {
    /// The field of a root that names a file in the folder from which the links start in whatever
    /// another program's data the document keeps. Like any path in a field, it follows the document.
    pub const LINK_ORIGIN: &str = "link_origin";

    /// The document as it would be if it were the file `to`, with its fields still naming the same
    /// files. With no file, as on the clipboard, they name them by absolute paths.
    pub fn rebased(&self, to: Option<&Path>) -> Self {
        let mut rebased = self.clone().with_file(to);
        if let Some(rebase) = Rebase::new(self.file(), to) {
            rebase.apply(&mut rebased);
        }
        rebased
    }

    /// Like [`rebased`](Self::rebased), for an export, which also holds the parts of instances.
    pub fn rebased_with_prefabs(&self, to: &Path) -> Self {
        self.rebase_at_any_depth(to, &mut FxHashMap::default())
    }

    fn rebase_at_any_depth(&self, to: &Path, done: &mut FxHashMap<PathBuf, Arc<Self>>) -> Self {
        let mut rebased = self.rebased(Some(to));
        rebased.spell_default_files(to);
        for (id, prefab) in self.prefabs() {
            let mut prefab = prefab.clone();
            if let Ok(content) = &mut prefab.content {
                let known = done.get(&prefab.path).cloned();
                *content = known.unwrap_or_else(|| content.rebase_at_any_depth(to, done).into());
                done.insert(prefab.path.clone(), content.clone());
            }
            rebased.swap_resource(id, Some(Resource::Prefab(prefab).into()));
        }
        rebased
    }

    /// Gives entities the files that their classes have as defaults, by paths from the folder of `to`.
    fn spell_default_files(&mut self, to: &Path) {
        let rebase = Rebase {
            from: None,
            to: Some(to),
        };
        let changed = self.nodes().filter_map(|(id, node)| {
            let class = node.own_class()?;
            let unset = class.fields.iter().filter(|field| {
                field.value_type == ValueType::File && !node.fields.contains_key(&field.key)
            });
            let defaults = unset
                .map(|field| (field.key.clone(), field.default.clone()))
                .collect();
            let mut copy = None;
            for (key, path) in rebase.changes(Some(class), &defaults) {
                copy.get_or_insert_with(|| node.clone())
                    .fields
                    .insert(key, path);
            }
            Some((id, copy?))
        });
        for (id, node) in Vec::from_iter(changed) {
            self.swap_node(id, Some(Arc::new(node)));
        }
    }

    /// The files that the fields of this document's own nodes and tile sets name.
    pub(crate) fn files_in_fields(&self) -> Vec<PathBuf> {
        let Some(file) = self.file() else {
            return Vec::new();
        };
        let of_nodes = self.nodes().map(|(_, node)| (node.class(), &node.fields));
        let of_sets = self.tile_sets().into_iter().flat_map(|(_, set)| {
            let all = [&set.fields].into_iter().chain(set.tile_fields.values());
            all.map(|fields| (None, fields))
        });
        of_nodes
            .chain(of_sets)
            .flat_map(|(class, fields)| file_fields(class, fields))
            .flat_map(|(_, value)| value.items().iter().filter_map(local_path))
            .map(|path| resolve_link(file, path))
            .collect()
    }
}

impl<'a> Rebase<'a> {
    /// Returns `None` if the move would change no path.
    pub fn new(from: Option<&'a Path>, to: Option<&'a Path>) -> Option<Self> {
        let stays = from
            .zip(to)
            .map_or(from == to, |(from, to)| is_same_folder(from, to));
        (!stays).then_some(Self { from, to })
    }

    pub fn apply(&self, document: &mut Document) {
        let nodes = document.nodes();
        let changed = nodes.filter_map(|(id, node)| Some((id, self.node(document, node)?)));
        for (id, node) in Vec::from_iter(changed) {
            document.swap_node(id, Some(Arc::new(node)));
        }
        for (_, resource) in document.resources_mut() {
            self.resource(resource);
        }
    }

    /// The rebased copy of one of a document's nodes, or `None` if it has no path to change.
    pub fn node(&self, document: &Document, node: &Node) -> Option<Node> {
        let mut rebased = None;
        for (key, path) in self.changes(node.class(), &node.fields) {
            let copy: &mut Node = rebased.get_or_insert_with(|| node.clone());
            copy.fields.insert(key, path);
        }
        if let Kind::Instance(instance) = &node.kind
            && let Some(Resource::Prefab(prefab)) = document.resource(instance.prefab)
            && let Ok(prefab) = &prefab.content
        {
            for (address, edit) in &instance.overrides {
                let Some(part) = prefab.resolve(address).map(|base| edit.apply(&base)) else {
                    continue;
                };
                // The fields that are not overridden start from the prefab's own folder.
                let changes = self.changes(part.class(), &part.fields);
                for (key, path) in changes.filter(|(key, _)| edit.fields.contains_key(key)) {
                    if let Kind::Instance(copy) =
                        &mut rebased.get_or_insert_with(|| node.clone()).kind
                    {
                        let edit = copy.overrides.entry(address.clone()).or_default();
                        edit.fields.insert(key, path);
                    }
                }
            }
        }
        rebased
    }

    pub fn resource(&self, resource: &mut Arc<Resource>) {
        let Resource::TileSet(set) = &**resource else {
            return;
        };
        let mut rebased = TileSet::clone(set);
        for fields in [&mut rebased.fields]
            .into_iter()
            .chain(rebased.tile_fields.values_mut())
        {
            fields.extend(Vec::from_iter(self.changes(None, fields)));
        }
        if rebased != **set {
            *resource = Arc::new(rebased.into());
        }
    }

    fn changes(
        &self,
        class: Option<&Class>,
        fields: &Fields,
    ) -> impl Iterator<Item = (String, Value)> {
        let rebased = |item: &Value| {
            let path = local_path(item)?;
            let target = match (self.from, Path::new(path).is_absolute()) {
                (Some(from), false) => resolve_link(from, path),
                (None, true) => path.into(),
                // The user chose an absolute path, or there was no folder to start from.
                _ => return None,
            };
            Some(Value::Text(spell_link(self.to, &target)))
        };
        file_fields(class, fields).filter_map(move |(key, old)| {
            let mut new = old.clone();
            for item in new.items_mut() {
                *item = rebased(item).unwrap_or(item.clone());
            }
            (new != *old).then(|| (key.clone(), new))
        })
    }
}

/// The fields that hold a path, or a list of them.
fn file_fields<'a>(
    class: Option<&Class>,
    fields: &'a Fields,
) -> impl Iterator<Item = (&'a String, &'a Value)> {
    fields.iter().filter(move |&(key, value)| {
        let is_file = class
            .and_then(|class| class.field(key))
            .is_some_and(|field| field.value_type == ValueType::File);
        // With no extension, a class's field holds a name for the game to look up.
        let is_name = matches!(value, Value::Text(text) if Path::new(text).extension().is_none());
        let tiled_type = fields.get(&format!("{TILED_TYPE_PREFIX}{key}"));
        is_file && !is_name
            || key == Document::LINK_ORIGIN
            || matches!(tiled_type, Some(Value::Text(name)) if name == "file")
    })
}

/// The text of a value that names a file on this computer.
fn local_path(value: &Value) -> Option<&str> {
    let Value::Text(text) = value else {
        return None;
    };
    // A colon marks a URL, a built-in file, or a drive of another computer.
    (Path::new(text).is_absolute() || !text.is_empty() && !text.contains(':')).then_some(text)
}
