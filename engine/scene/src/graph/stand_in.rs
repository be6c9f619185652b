//! The built-in models that stand in for entities.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use glam::{Affine3A, Vec2};
use maquette_geom::{Color, Texture, TriMesh};

use crate::{Address, Drawable, Graph, Progress, load, sample_name};

/// The models among the markers that stand for something which a player would see.
const SOLID: [&str; 2] = ["sample:level/placeable", "sample:level/item"];

/// A document's meshes as one, so that an entity is one thing to draw and to pick.
#[derive(Clone, Debug)]
pub(super) struct StandIn {
    mesh: Arc<TriMesh>,
    /// The document has at most one.
    texture: Option<Texture>,
}

impl StandIn {
    /// The model of the sample at a path. Each is read only once.
    pub fn named(path: &str) -> Option<Self> {
        static LOADED: Mutex<BTreeMap<String, Option<StandIn>>> = Mutex::new(BTreeMap::new());
        let loaded = || LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let known = loaded().get(path).cloned();
        known.unwrap_or_else(|| {
            let model = sample_name(Path::new(path)).and_then(|_| Self::load(path));
            loaded().entry(path.to_owned()).or_insert(model).clone()
        })
    }

    /// A document that has poses takes the first.
    fn load(path: &str) -> Option<Self> {
        let mut document = load(Path::new(path), &Progress::default()).ok()?;
        let pose = document
            .clips_of(&Address::root())
            .find(|clip| clip.is_pose())
            .cloned();
        if let Some(pose) = pose {
            document
                .alter(|tx| tx.play(&Address::root(), &pose, 0.0))
                .ok()?;
        }
        let graph = Graph::new(&document);
        let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut colors, mut triangles, mut shared) = (Vec::new(), Vec::new(), None);
        for drawable in graph.iter().flat_map(|(_, placed)| placed.drawables()) {
            let Drawable::Mesh {
                mesh,
                world_from_local,
                color,
                texture,
            } = drawable
            else {
                continue;
            };
            let (mesh, first) = (
                mesh.transformed(*world_from_local).ok()?,
                positions.len() as u32,
            );
            triangles.extend(
                mesh.triangles()
                    .iter()
                    .map(|corners| corners.map(|corner| corner + first)),
            );
            positions.extend(mesh.positions());
            normals.extend(mesh.normals());
            uvs.extend(mesh.uvs());
            uvs.resize(positions.len(), Vec2::ZERO);
            colors.resize(positions.len(), *color);
            shared = shared.or(texture.clone());
        }
        if normals.len() != positions.len() {
            normals.clear();
        }
        let mesh = TriMesh::new(positions, normals, uvs, triangles)
            .ok()?
            .with_colors(colors)
            .ok()?;
        // The marker of a light, a sound or a camera is not in the game, and so blocks no light.
        let is_marker = path.starts_with("sample:level/") && !SOLID.contains(&path);
        Some(Self {
            mesh: Arc::new(if is_marker { mesh.shadowless() } else { mesh }),
            texture: shared,
        })
    }

    pub fn drawable(self, world_from_local: Affine3A, color: Color) -> Drawable {
        Drawable::Mesh {
            mesh: self.mesh,
            world_from_local,
            color,
            texture: self.texture,
        }
    }
}
