//! Data that nodes share. Resources are saved, and undone, like nodes.

use std::{
    mem::discriminant,
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_geom::{Bitmap, Camera, TriMesh};

use crate::{
    Bake, Classes, Clip, Document, ExportTarget, FileError, Layer, Material, Project, ResourceId,
    Skin, Surfaces, TileSet, Transaction,
};

/// Something that a document holds apart from its nodes.
#[derive(Clone, Debug, PartialEq)]
pub enum Resource {
    /// How meshes are coloured.
    Material(Material),
    /// Triangles for meshes.
    Geometry(Arc<TriMesh>),
    /// A picture.
    Image(Linked<Bitmap>),
    /// A document for instances.
    Prefab(Linked<Document>),
    /// The bones that bend a mesh.
    Skin(Arc<Skin>),
    /// An animation or a pose.
    Clip(Arc<Clip>),
    /// The tiles that layers are painted with.
    TileSet(Arc<TileSet>),
    /// A view that the user has saved under a number.
    Bookmark(u8, Camera),
    /// Stands in for the standard table.
    Surfaces(Arc<Surfaces>),
    /// The document's named layers.
    Layers(Arc<[Layer]>),
    /// The export that the document remembers.
    Export(ExportTarget),
    /// The classes that came with the document from another program, and are saved in it.
    Classes(Arc<Classes>),
    /// The project that the document is in. It follows from where the file is, and is never saved.
    Project(Arc<Project>),
    /// The level's baked light, or why its files could not be read. It is saved beside the document.
    Bake(Result<Arc<Bake>, FileError>),
    /// Another program's data, which is kept but not understood.
    Opaque {
        /// What its owner finds it by.
        name: String,
        /// Its content.
        bytes: Arc<[u8]>,
    },
}

/// Another file. Its content is not saved, and does not count in a comparison.
#[derive(Debug)]
pub struct Linked<T> {
    /// Absolute in memory. A document's file holds it relative to its own folder.
    pub path: PathBuf,
    /// The bytes of a file that the document carries. Its path is then only a name.
    pub embedded: Option<Arc<[u8]>>,
    /// What the file held, or why it could not be read.
    pub content: Result<Arc<T>, String>,
}

impl Resource {
    /// What people call it, such as `material “Brick”`.
    pub fn title(&self) -> String {
        let file = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        match self {
            Self::Material(material) => format!("material “{}”", material.name),
            Self::Geometry(_) => "geometry".into(),
            Self::Image(image) => format!("picture “{}”", file(&image.path)),
            Self::Prefab(prefab) => format!("link to “{}”", file(&prefab.path)),
            Self::Skin(_) => "skin".into(),
            Self::Clip(clip) => format!("clip “{}”", clip.name),
            Self::TileSet(set) => format!("tile set “{}”", set.name),
            Self::Bookmark(number, _) => format!("view {number}"),
            Self::Surfaces(_) => "surfaces".into(),
            Self::Layers(_) => "layers".into(),
            Self::Export(_) => "export".into(),
            Self::Classes(_) => "classes".into(),
            Self::Project(_) => "project".into(),
            Self::Bake(_) => "baked light".into(),
            Self::Opaque { name, .. } => format!("file “{}”", file(Path::new(name))),
        }
    }

    /// Whether it is saved only while something refers to it.
    pub fn is_saved_only_in_use(&self) -> bool {
        matches!(
            self,
            Self::Geometry(_) | Self::Image(_) | Self::Prefab(_) | Self::Skin(_)
        )
    }

    /// The resources that this one refers to.
    pub fn references(&self) -> Vec<ResourceId> {
        let mut found = Vec::new();
        self.clone().map_resources(&mut |id| found.push(*id));
        found
    }

    /// The pictures that a document must have for it.
    pub(crate) fn needed_images(&self) -> Vec<ResourceId> {
        match self {
            Self::Material(material) => material.maps().map(|(_, map)| map.image).collect(),
            Self::TileSet(set) => set.images(),
            _ => Vec::new(),
        }
    }

    /// Roughly the memory that an undo step spends on keeping this resource.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Geometry(mesh) => {
                    size_of_val(mesh.positions())
                        + size_of_val(mesh.normals())
                        + size_of_val(mesh.uvs())
                        + size_of_val(mesh.triangles())
                        + size_of_val(mesh.positions()) * mesh.morphs().len()
                }
                Self::Image(Linked {
                    content: Ok(bitmap),
                    ..
                }) => bitmap.rgba().len(),
                Self::Clip(clip) => clip.bytes(),
                Self::Bake(Ok(bake)) => bake.bytes(),
                Self::Opaque { bytes, .. } => bytes.len(),
                _ => 0,
            }
    }

    /// Calls `change` with each resource that this one refers to.
    pub(crate) fn map_resources(&mut self, change: &mut dyn FnMut(&mut ResourceId)) {
        match self {
            Self::Material(material) => material.map_resources(change),
            Self::TileSet(set) => Arc::make_mut(set).map_images(change),
            _ => {}
        }
    }
}

impl Document {
    /// The camera that is saved under a number, and the resource that holds it.
    pub fn bookmark(&self, number: u8) -> Option<(ResourceId, Camera)> {
        self.resources().find_map(|(id, resource)| match *resource {
            Resource::Bookmark(saved, camera) if saved == number => Some((id, camera)),
            _ => None,
        })
    }
}

impl Transaction<'_> {
    /// The id of the document's resource that equals this one, which is added if there is none.
    pub fn share_resource(&mut self, wanted: Resource) -> ResourceId {
        let known = self
            .resources()
            .find(|&(id, resource)| *resource == wanted && id != ResourceId::SKY)
            .map(|(id, _)| id);
        known.unwrap_or_else(|| self.add_resource(wanted))
    }

    /// Adds a resource of which a document has only one, such as the file of some name. Its id follows
    /// from `name`, so that a merge does not leave two.
    pub fn add_singleton(&mut self, name: &str, resource: Resource) {
        match ResourceId::of_singleton(name) {
            id if self.resource(id).is_none() => self.set_resource(id, resource),
            _ => _ = self.add_resource(resource),
        }
    }

    /// Sets a resource of a kind of which a document has only one.
    pub(crate) fn set_sole_resource(&mut self, resource: Resource) {
        let known = self
            .resources()
            .find(|(_, known)| discriminant(*known) == discriminant(&resource));
        match known.map(|(id, _)| id) {
            Some(id) => self.set_resource(id, resource),
            None => self.add_singleton(&resource.title(), resource),
        }
    }
}

impl From<Clip> for Resource {
    fn from(clip: Clip) -> Self {
        Self::Clip(Arc::new(clip))
    }
}

impl<T> Linked<T> {
    /// A link to a file, with what was read from it or the reason that nothing was.
    pub fn new(path: PathBuf, content: Result<T, impl ToString>) -> Self {
        Self {
            path,
            embedded: None,
            content: content.map(Arc::new).map_err(|cause| cause.to_string()),
        }
    }
}

impl<T> Clone for Linked<T> {
    fn clone(&self) -> Self {
        Self {
            path: self.path.clone(),
            embedded: self.embedded.clone(),
            content: self.content.clone(),
        }
    }
}

impl<T> PartialEq for Linked<T> {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, &self.embedded) == (&other.path, &other.embedded)
    }
}
