//! What a document's links amount to, and taking in what a linked file has become.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use crate::{Document, Linked, Resource, ResourceId, TileSet, file::is_same_file};

impl Document {
    /// The most nodes that a document may show. A few small files that place each other many times
    /// could otherwise fill any memory.
    pub const MOST_SHOWN: usize = 4_000_000;

    /// The files that this document's instances place.
    pub fn prefabs(&self) -> impl Iterator<Item = (ResourceId, &Linked<Self>)> {
        self.resources()
            .filter_map(|(id, resource)| match resource {
                Resource::Prefab(file) => Some((id, file)),
                _ => None,
            })
    }

    /// Whether a file is placed in this document, at any depth.
    pub fn places(&self, path: &Path) -> bool {
        let used = self.resources_in_use();
        let mut files = self.prefabs().filter(|(id, _)| used.contains(id));
        files.any(|(_, file)| file.leads_to(path))
    }

    /// The pictures, documents and projects that this one reads, at any depth.
    pub fn linked_files(&self, found: &mut BTreeSet<PathBuf>) {
        for (_, resource) in self.resources() {
            match resource {
                Resource::Image(Linked {
                    path,
                    embedded: None,
                    ..
                }) => _ = found.insert(path.clone()),
                Resource::Prefab(file) if found.insert(file.path.clone()) => file
                    .content
                    .iter()
                    .for_each(|file| file.linked_files(found)),
                Resource::Project(project) => _ = found.insert(project.file.clone()),
                _ => {}
            }
        }
    }

    /// The number of nodes, with the insides of instances.
    pub fn shown_count(&self) -> usize {
        self.count_shown(&mut FxHashMap::default())
    }

    fn count_shown(&self, known: &mut FxHashMap<*const Self, usize>) -> usize {
        let mut count = self.node_count();
        for (_, node) in self.nodes() {
            if let Some(Resource::Prefab(Linked {
                content: Ok(file), ..
            })) = node.linked_file().and_then(|id| self.resource(id))
            {
                let inside = known
                    .get(&Arc::as_ptr(file))
                    .copied()
                    .unwrap_or_else(|| file.count_shown(known));
                known.insert(Arc::as_ptr(file), inside);
                count = count.saturating_add(inside);
            }
        }
        count
    }
}

impl Linked<Document> {
    /// Whether this is a file, or places it at any depth.
    pub fn leads_to(&self, path: &Path) -> bool {
        is_same_file(&self.path, path) || self.content.as_ref().is_ok_and(|file| file.places(path))
    }
}

/// Gives a link what its file now holds, which `fresh` has. Returns whether it was one.
pub(crate) fn refresh(resource: &mut Arc<Resource>, fresh: &Resource) -> bool {
    // Links are equal if they name one file, whatever they have read from it.
    let is_link = **resource == *fresh;
    if is_link {
        *resource = Arc::new(fresh.clone());
    }
    is_link
}

/// Has a tile set pack its atlas again, if it is made from any of these pictures.
pub(crate) fn repack(resource: &mut Arc<Resource>, images: &[ResourceId]) {
    if let Resource::TileSet(set) = &**resource
        && set.images().iter().any(|image| images.contains(image))
    {
        *resource = Arc::new(TileSet::clone(set).into());
    }
}
