//! What all the scenes of one export share.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use maquette_geom::{Bitmap, TriMesh};
use rustc_hash::FxHashMap;

use super::{
    project::Project,
    resources::{Ref, Resources},
};
use crate::{notes::Notes, sprite_sheet::Sheet};

/// What a scene is made for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// It is the scene that was asked for, so it also has the level's environment and navigation.
    Main,
    /// It is placed in other scenes, and collides.
    Prefab,
    /// It is placed in other scenes only to be seen, as the look of an entity is.
    Look,
}

pub struct Context {
    pub resources: Resources,
    pub project: Project,
    pub notes: Notes,
    /// What has been made of meshes, by their addresses and uses.
    /// Holding a mesh keeps another from being given its address.
    pub of_meshes: FxHashMap<(*const TriMesh, MeshUse), (Arc<TriMesh>, Ref)>,
    /// The texture of each picture, by its address, and whether the picture is opaque.
    pub of_pictures: FxHashMap<*const Bitmap, (Arc<Bitmap>, Ref, bool)>,
    /// The picture of each drawing, by its text as SVG.
    pub of_drawings: FxHashMap<String, Option<Ref>>,
    /// The sprite sheet of each prop that has clips, by the prop's file and name.
    pub of_props: FxHashMap<PropKey, Option<(Ref, Rc<Sheet>)>>,
}

type PropKey = (Option<PathBuf>, String);

/// What a resource that is made of a mesh is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MeshUse {
    Drawing,
    /// A mesh that is drawn with baked light.
    Lightmapped,
    /// A mesh that is bent by a skin with this many bones.
    Skinned(usize),
    /// A shape, with the bits of the stretch that is baked into it.
    Collision([u32; 9]),
}

impl Context {
    pub fn new(scene: &Path) -> Self {
        Self {
            resources: Resources::default(),
            project: Project::around(scene),
            notes: Notes::default(),
            of_meshes: FxHashMap::default(),
            of_pictures: FxHashMap::default(),
            of_drawings: FxHashMap::default(),
            of_props: FxHashMap::default(),
        }
    }

    /// The resource for one use of a mesh, which `make` adds the first time.
    pub fn of_mesh(
        &mut self,
        mesh: &Arc<TriMesh>,
        purpose: MeshUse,
        make: impl FnOnce(&mut Resources) -> Ref,
    ) -> Ref {
        let entry = self.of_meshes.entry((Arc::as_ptr(mesh), purpose));
        (entry.or_insert_with(|| (mesh.clone(), make(&mut self.resources)))).1
    }

    /// The texture of a picture, and whether it is opaque. `encode` gives its file and extension.
    pub fn texture(
        &mut self,
        name: &str,
        bitmap: &Arc<Bitmap>,
        encode: impl FnOnce() -> Option<(&'static str, Vec<u8>)>,
    ) -> Option<(Ref, bool)> {
        if let Some(&(_, texture, is_opaque)) = self.of_pictures.get(&Arc::as_ptr(bitmap)) {
            return Some((texture, is_opaque));
        }
        let (extension, bytes) = encode()?;
        let texture = self.resources.picture(name, extension, bytes);
        let is_opaque = crate::picture::is_opaque(bitmap);
        (self.of_pictures).insert(Arc::as_ptr(bitmap), (bitmap.clone(), texture, is_opaque));
        Some((texture, is_opaque))
    }
}
