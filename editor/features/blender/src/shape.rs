//! The geometry of one Blender object.
//!
//! A mesh here has one material. So an object with several is a mesh with *parts* under it, one for
//! each further material, which a private field marks.

use std::sync::{Arc, Weak};

use glam::{IVec2, Vec3};
use maquette_geom::{Transform, TriMesh};
use maquette_scene::{Address, Document, Kind, Mesh, Node, Terrain, Walkmesh};
use rustc_hash::FxHashMap;

use crate::digest::Digest;

pub const PART_FIELD: &str = "blender.part";

/// About how many triangles a terrain is shown with.
const TERRAIN_TRIANGLES: u32 = 100_000;

#[derive(Clone, Debug)]
pub enum Shape {
    /// The triangles of each material.
    Parts(Vec<Arc<TriMesh>>),
    Walkmesh(Walkmesh),
}

/// Remembers the digests of meshes by their addresses, which the weak pointers keep from being reused.
#[derive(Default)]
pub struct Digests(FxHashMap<usize, (Weak<TriMesh>, u64)>);

impl Shape {
    /// That of a mesh or a walkmesh.
    pub fn of(document: &Document, address: &Address) -> Option<Self> {
        if let Kind::Walkmesh(mesh) = &document.resolve(address)?.kind {
            return Some(Self::Walkmesh(mesh.clone()));
        }
        let parts = parts(document, address).into_iter();
        let triangles = parts.map(|(part, mesh)| document.triangles(&part, mesh.source).cloned());
        triangles
            .collect::<Option<Vec<_>>>()
            .filter(|parts| !parts.is_empty())
            .map(Self::Parts)
    }

    /// A coarse copy of a terrain, with the layer that each part shows.
    pub fn of_terrain(terrain: &Terrain) -> (Self, Vec<usize>) {
        let stride = terrain.stride_for(TERRAIN_TRIANGLES);
        let cells = (terrain.field.area().end.max_element() - 2) / stride + 1;
        let layers = terrain.field.tile(IVec2::ZERO, stride, cells).into_iter();
        let (parts, layers) = layers.map(|(layer, mesh)| (Arc::new(mesh), layer)).unzip();
        (Self::Parts(parts), layers)
    }

    /// A name that another shape has only if Blender could not tell the two apart.
    pub fn name(&self, digests: &mut Digests) -> String {
        match self {
            Self::Parts(parts) => {
                Digest::EMPTY.with(&Vec::from_iter(parts.iter().map(|part| digests.of(part))))
            }
            Self::Walkmesh(mesh) => {
                let faces = mesh
                    .faces()
                    .flat_map(|face| face.corners.into_iter().chain([face.material]));
                Digest::EMPTY
                    .with(&Vec::<Vec3>::from_iter(mesh.vertices()))
                    .with(&Vec::from_iter(faces))
            }
        }
        .name()
    }
}

impl Digests {
    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (mesh, _)| mesh.strong_count() > 0);
    }

    fn of(&mut self, mesh: &Arc<TriMesh>) -> u64 {
        let digest = || {
            let colors = Vec::from_iter(mesh.colors().iter().map(|color| color.0));
            let own = Digest::EMPTY
                .with(mesh.positions())
                .with(mesh.triangles())
                .with(mesh.normals());
            let painted = own.with(mesh.uvs()).with(mesh.lightmap_uvs()).with(&colors);
            let whole = mesh
                .further_uvs()
                .iter()
                .fold(painted, |digest, uvs| digest.with(uvs));
            (Arc::downgrade(mesh), whole.0)
        };
        self.0
            .entry(Arc::as_ptr(mesh).addr())
            .or_insert_with(digest)
            .1
    }
}

/// A mesh, and then its parts. Any other node has none.
pub fn parts(document: &Document, address: &Address) -> Vec<(Address, Mesh)> {
    let with_mesh =
        |address: Address| mesh_of(&*document.resolve(&address)?).map(|mesh| (address, mesh));
    let Some(own) = with_mesh(address.clone()) else {
        return Vec::new();
    };
    let further = document
        .children_of(address)
        .into_iter()
        .filter(|child| is_part(document, child));
    [own]
        .into_iter()
        .chain(further.filter_map(with_mesh))
        .collect()
}

/// Whether a node belongs to its parent's object. A part that has been moved or hidden by itself is
/// an object of its own.
pub fn is_part(document: &Document, address: &Address) -> bool {
    let is_plain = |node: Arc<Node>| {
        node.fields.contains_key(PART_FIELD)
            && mesh_of(&node).is_some()
            && node.visible
            && node.transform == Transform::IDENTITY
    };
    let parent = || mesh_of(&*document.resolve(&document.parent_of(address)?)?);
    document.resolve(address).is_some_and(is_plain)
        && parent().is_some()
        && document.children_of(address).is_empty()
}

pub fn mesh_of(node: &Node) -> Option<Mesh> {
    match node.kind {
        Kind::Mesh(mesh) => Some(mesh),
        _ => None,
    }
}
