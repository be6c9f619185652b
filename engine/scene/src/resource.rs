//! Data that nodes share. Resources are saved, and undone, like nodes.

use std::{path::PathBuf, sync::Arc};

use maquette_geom::{Bitmap, Color, TriMesh};

use crate::{Document, ResourceId};

#[derive(Clone, Debug, PartialEq)]
pub enum Resource {
    Material(Material),
    Geometry(Arc<TriMesh>),
    Image(Linked<Bitmap>),
    Prefab(Linked<Document>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// Multiplies the texture.
    pub color: Color,
    /// An [`Image`](Resource::Image).
    pub texture: Option<ResourceId>,
}

/// Another file. Only its path is saved, and only its path counts in a comparison.
#[derive(Debug)]
pub struct Linked<T> {
    /// Absolute in memory. A document's file holds it relative to its own folder.
    pub path: PathBuf,
    /// What the file held, or why it could not be read.
    pub content: Result<Arc<T>, String>,
}

impl Resource {
    /// Roughly the memory that an undo step spends on keeping this resource.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Geometry(mesh) => {
                    size_of_val(mesh.positions())
                        + size_of_val(mesh.normals())
                        + size_of_val(mesh.uvs())
                        + size_of_val(mesh.triangles())
                }
                Self::Image(Linked {
                    content: Ok(bitmap),
                    ..
                }) => bitmap.rgba().len(),
                _ => 0,
            }
    }
}

impl Material {
    /// The colour of a surface that has no material.
    pub const PLAIN: Color = Color::rgb(0xB4BCCE);

    pub fn plain(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            color: Self::PLAIN,
            texture: None,
        }
    }
}

impl<T> Clone for Linked<T> {
    fn clone(&self) -> Self {
        Self {
            path: self.path.clone(),
            content: self.content.clone(),
        }
    }
}

impl<T> PartialEq for Linked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}
