//! Every other file that a document depends on.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use crate::{Document, Kind, Linked, Resource, ResourceId, is_same_file, sample_name};

/// A file that a document depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input {
    /// Where the file is. It may be missing.
    pub path: PathBuf,
    /// What the document uses it for.
    pub role: InputRole,
    /// The document that names it, which may be a linked one. An untitled document has no path.
    pub named_by: Option<PathBuf>,
}

/// What a document uses a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputRole {
    /// An importer copied its content into the document, as with an OBJ's materials.
    Source,
    /// Instances show it.
    Prefab,
    /// It is one of a material's pictures, or that of the sky.
    Texture,
    /// It holds the pictures of a tile set.
    TileSheet,
    /// It is a picture to trace over.
    Reference,
    /// A field names it for the game, as with a sound. The editor does not read it.
    Field,
}

impl Document {
    /// The files that this document and those placed in it depend on. Built-in files are left out.
    pub fn inputs(&self) -> BTreeSet<Input> {
        let mut found = BTreeSet::new();
        self.find_inputs(self.file(), &mut BTreeSet::new(), &mut found);
        found.retain(|input| sample_name(&input.path).is_none());
        // A class may look like this very document, which does not keep that from being saved.
        let is_itself = |input: &Input| {
            self.file()
                .is_some_and(|own| is_same_file(own, &input.path))
        };
        found.retain(|input| input.role != InputRole::Prefab || !is_itself(input));
        found
    }

    fn find_inputs<'a>(
        &'a self,
        file: Option<&Path>,
        visited: &mut BTreeSet<&'a Path>,
        found: &mut BTreeSet<Input>,
    ) {
        let sources = self.sources().iter().cloned();
        let fields = self.files_in_fields().into_iter();
        let mut own = Vec::from_iter(
            (sources.map(|path| (path, InputRole::Source)))
                .chain(fields.map(|path| (path, InputRole::Field))),
        );
        for (id, role) in self.linked_resources() {
            match self.resource(id) {
                Some(Resource::Image(image)) if image.embedded.is_none() => {
                    own.push((image.path.clone(), role));
                }
                Some(Resource::Prefab(Linked { path, content, .. })) => {
                    own.push((path.clone(), role));
                    if let Ok(prefab) = content
                        && visited.insert(path)
                    {
                        prefab.find_inputs(Some(path), visited, found);
                    }
                }
                _ => {}
            }
        }
        found.extend(own.into_iter().map(|(path, role)| Input {
            path,
            role,
            named_by: file.map(Path::to_owned),
        }));
    }

    /// The pictures and prefabs that are in use, each once for every role that it has.
    fn linked_resources(&self) -> BTreeSet<(ResourceId, InputRole)> {
        let mut roles = BTreeSet::from([(ResourceId::SKY, InputRole::Texture)]);
        for (_, node) in self.nodes() {
            node.kind
                .visit_resources(&mut |id| match self.resource(id) {
                    Some(Resource::Prefab(_)) => _ = roles.insert((id, InputRole::Prefab)),
                    // A picture in a drawing goes wherever the drawing does, as a tile does.
                    Some(Resource::Image(_)) if matches!(node.kind, Kind::Picture(_)) => {
                        _ = roles.insert((id, InputRole::TileSheet))
                    }
                    Some(Resource::Image(_)) => _ = roles.insert((id, InputRole::Reference)),
                    _ => {}
                });
        }
        for look in self
            .nodes()
            .filter_map(|(_, node)| node.own_class()?.look.resource())
        {
            let is_prefab = matches!(self.resource(look), Some(Resource::Prefab(_)));
            roles.insert((
                look,
                if is_prefab {
                    InputRole::Prefab
                } else {
                    InputRole::TileSheet
                },
            ));
        }
        for (_, resource) in self.resources() {
            let (images, role) = match resource {
                Resource::Material(material) => (material.images().collect(), InputRole::Texture),
                Resource::TileSet(set) => (set.images(), InputRole::TileSheet),
                _ => continue,
            };
            roles.extend(images.into_iter().map(|image| (image, role)));
        }
        roles
    }
}
