//! Keeps a picture of each view up to date.
//!
//! A `picture` knows which of its parts are stale, and its `view` how well to draw them.
//! A `replica` follows a render scene on the GPU
//! and draws those parts, with `meshes` and `paths` choosing and ordering what is in them, and
//! `lights` keeping the shadow maps.

mod edit_meshes;
mod grid;
mod lights;
mod material;
mod mesh;
mod meshes;
mod paths;
mod patterns;
mod picture;
mod proxy;
mod replica;
mod residents;
mod rough;
mod samples;
mod shared;
mod skin;
mod specks;
mod sprites;
mod terrain;
mod triangles;
mod view;

use maquette_draw::{RenderSceneId, SceneView, ViewId};
use maquette_geom::Rect;
pub use mesh::resident;
use rustc_hash::FxHashMap;

use self::{replica::Replica, shared::Geometry, view::View};
use crate::{RenderError, gpu::Gpu};

/// How many render scenes stay on the GPU while out of sight, so that going back to a tab is quick.
const SPARE_REPLICAS: usize = 4;

#[derive(Default)]
pub struct Scenes {
    views: FxHashMap<ViewId, View>,
    /// The one shown most recently is last.
    replicas: Vec<((ViewId, RenderSceneId), Replica)>,
    geometry: Geometry,
}

impl Scenes {
    /// Redraws what is stale, and calls `damage` with each part of the window that changed.
    pub fn update(
        &mut self,
        gpu: &mut Gpu,
        scenes: &[SceneView],
        mut damage: impl FnMut(Rect),
    ) -> Result<(), RenderError> {
        self.views
            .retain(|&id, _| scenes.iter().any(|scene| scene.id == id));
        for scene in scenes {
            let rect = scene.viewpoint.rect();
            let size = rect.size().as_uvec2();
            gpu.check_size(size)?;
            let view = self.views.remove(&scene.id);
            let mut view =
                (view.filter(|view| view.size() == size)).unwrap_or_else(|| View::new(gpu, size));

            let key = (scene.id, scene.render_scene.id());
            let mut replica = match self.replicas.iter().position(|(other, _)| *other == key) {
                Some(index) => self.replicas.remove(index).1,
                None => Replica::new(gpu),
            };
            let changed = view.update(gpu, scene, &mut replica, &mut self.geometry);
            for area in changed.rects() {
                damage(area.translated(rect.min));
            }
            self.replicas.push((key, replica));
            self.views.insert(scene.id, view);
        }
        let surplus = (self.replicas.len()).saturating_sub(scenes.len() + SPARE_REPLICAS);
        self.replicas.drain(..surplus);
        Ok(())
    }

    pub fn picture(&self, id: ViewId) -> Option<&wgpu::Texture> {
        self.views.get(&id).map(View::picture)
    }

    pub fn invalidate(&mut self) {
        self.views.values_mut().for_each(View::invalidate);
    }
}
