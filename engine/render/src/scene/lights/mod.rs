//! A scene's lights as one view needs them on the GPU.
//!
//! `lamps` lists the point lights and spots, and `clusters` sorts them into the parts of the view that they
//! reach. `cascades` fits a sun's shadow maps to the camera. An `atlas` keeps shadow maps, and draws again
//! only the parts in which something has moved. `damage` finds the parts of the world whose light has changed.

mod atlas;
mod cascades;
mod clusters;
mod damage;
mod lamps;
mod sky;
mod uniform;

use std::sync::Arc;

use glam::Vec3;
use maquette_draw::{Body, Lighting, RenderScene, SceneView};
use maquette_geom::{Aabb, BuiltInSky, Projection, Viewpoint};

pub use self::{atlas::ShadowCasters, sky::SkyMaps};
use self::{
    atlas::{Atlas, casts_shadows},
    cascades::Cascades,
    clusters::Clusters,
    lamps::Lamps,
    uniform::Uniform,
};
use crate::{
    gpu::{self, Gpu},
    pipelines::{Group, LampKinds},
};

#[derive(Default)]
pub struct Lights {
    lighting: Option<Arc<Lighting>>,
    lamps: Lamps,
    /// One for each of the suns in `lamps`.
    cascades: Vec<Option<Cascades>>,
    lamp_atlas: Atlas,
    sun_atlas: Atlas,
    /// The revision of the render scene that the atlases have been told of.
    revision: Option<u64>,
    /// Whether each slot cast a shadow at that revision.
    casters: Vec<bool>,
    /// Made when something is first shaded pixel by pixel.
    bound: Option<Bound>,
}

/// Where the light has changed since a view was last drawn.
#[derive(Default)]
pub struct Relit {
    pub is_everywhere: bool,
    pub boxes: Vec<Aabb>,
    /// Whether the edges of the suns' shadows may have shifted a little, anywhere.
    pub has_new_cascades: bool,
}

struct Bound {
    uniform: wgpu::Buffer,
    lamps: Table,
    clusters: Table,
    sky: Arc<SkyMaps>,
    binding: wgpu::BindGroup,
    /// The depth textures of the two atlases, as they are in `binding`.
    atlases: [wgpu::TextureView; 2],
    /// What the buffer and the tables were filled for. It is `None` once they are out of date.
    viewpoint: Option<Viewpoint>,
}

/// Rows of four whole numbers each.
#[derive(Clone, PartialEq)]
struct Table(wgpu::TextureView);

impl Lights {
    pub fn kinds(&self) -> LampKinds {
        self.lamps.kinds()
    }

    /// It is there once [`prepare`](Self::prepare) has been called.
    pub fn binding(&self) -> Option<&wgpu::BindGroup> {
        self.bound.as_ref().map(|bound| &bound.binding)
    }

    /// An orthographic view would see only one point of the sky, so it shows none.
    pub fn shows_sky(&self, scene: &SceneView) -> bool {
        let sky = self
            .lighting
            .as_ref()
            .and_then(|lighting| lighting.sky.as_ref());
        sky.is_some_and(|sky| sky.is_shown)
            && scene.shading.shows_lights()
            && scene.viewpoint.camera().projection == Projection::Perspective
    }

    /// Catches up with a scene's lighting and its journal. With `keeps_cascades`, the suns' shadow maps
    /// stay where they are although the camera has moved.
    pub fn follow(&mut self, gpu: &Gpu, scene: &SceneView, keeps_cascades: bool) -> Relit {
        let mut relit = Relit::default();
        let lighting = scene
            .render_scene
            .lighting()
            .filter(|_| scene.shading.shows_lights());
        if lighting.map(Arc::as_ptr) != self.lighting.as_ref().map(Arc::as_ptr) {
            match damage::between(self.lighting.as_deref(), lighting.map(Arc::as_ref)) {
                Some(boxes) => relit.boxes = boxes,
                None => relit.is_everywhere = true,
            }
            self.lighting = lighting.cloned();
            self.lamps = lighting.map(|it| Lamps::of(gpu, it)).unwrap_or_default();
            self.lamp_atlas
                .show(self.lamps.layout, self.lamps.shadow_maps());
            self.outdate();
        }
        relit.has_new_cascades = self.fit_cascades(gpu, scene, keeps_cascades);
        match self.moved_casters(scene.render_scene) {
            Some(moved) => {
                let bounds = scene.render_scene.bounds();
                for caster in moved {
                    self.lamp_atlas.disturb(caster);
                    self.sun_atlas.disturb(caster);
                    let suns = self.cascades.iter().flatten();
                    relit
                        .boxes
                        .extend(suns.map(|sun| damage::of_sun(sun, caster)));
                    let lamps = self
                        .lamps
                        .shadowed()
                        .filter_map(|lamp| damage::of_lamp(lamp, self.lamps.layout, caster));
                    relit
                        .boxes
                        .extend(lamps.map(|shadow| shadow.intersection(bounds)));
                }
            }
            None => {
                self.lamp_atlas.disturb_all();
                self.sun_atlas.disturb_all();
                relit.is_everywhere = true;
            }
        }
        relit
    }

    /// Draws the shadow maps that are stale, and gets [`binding`](Self::binding) ready.
    pub fn prepare(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &SceneView,
        mut casters: ShadowCasters,
    ) {
        gpu.stats.lamp_shadow_maps += self.lamp_atlas.draw(gpu, encoder, &mut casters);
        gpu.stats.sun_shadow_maps += self.sun_atlas.draw(gpu, encoder, &mut casters);
        if self
            .bound
            .as_ref()
            .is_some_and(|bound| bound.viewpoint == Some(scene.viewpoint))
        {
            return;
        }

        let sky = self
            .lighting
            .as_ref()
            .and_then(|lighting| lighting.sky.as_ref());
        let picture = sky.map_or_else(|| BuiltInSky::Studio.picture(), |sky| &sky.picture);
        let sky = casters
            .geometry
            .skies
            .get_or_insert(Arc::as_ptr(picture).addr(), || SkyMaps::new(gpu, picture));
        let clusters = Clusters::of(&scene.viewpoint, &self.lamps.points);
        let numbers = Uniform::of(self, &scene.viewpoint, &sky, &clusters);

        let old = self.bound.take();
        let uniform = old.as_ref().map_or_else(
            || {
                gpu.buffer(
                    "lights",
                    wgpu::BufferUsages::UNIFORM,
                    size_of::<Uniform>() as u64,
                )
            },
            |old| old.uniform.clone(),
        );
        gpu.write(&uniform, 0, &[numbers]);
        let lamps = match &old {
            Some(old) if old.viewpoint.is_some() => old.lamps.clone(),
            _ => Table::filled(
                gpu,
                old.as_ref().map(|old| &old.lamps),
                self.lamps.row_length(),
                &self.lamps.texels(),
            ),
        };
        let clusters = Table::filled(
            gpu,
            old.as_ref().map(|old| &old.clusters),
            clusters.row_length(),
            &clusters.masks,
        );
        let atlases =
            [&mut self.lamp_atlas, &mut self.sun_atlas].map(|atlas| atlas.depths(gpu).clone());
        let binding = match old {
            Some(old)
                if (&old.lamps, &old.clusters, &old.atlases) == (&lamps, &clusters, &atlases)
                    && Arc::ptr_eq(&old.sky, &sky) =>
            {
                old.binding
            }
            _ => bind(gpu, &uniform, [&lamps, &clusters], &atlases, &sky),
        };
        self.bound = Some(Bound {
            uniform,
            lamps,
            clusters,
            sky,
            binding,
            atlases,
            viewpoint: Some(scene.viewpoint),
        });
    }

    fn outdate(&mut self) {
        self.bound
            .iter_mut()
            .for_each(|bound| bound.viewpoint = None);
    }

    /// Returns whether any cascade has changed.
    fn fit_cascades(&mut self, gpu: &Gpu, scene: &SceneView, keeps: bool) -> bool {
        let layout = Cascades::layout(
            gpu,
            self.lamps
                .suns
                .iter()
                .filter(|sun| sun.casts_shadows)
                .count(),
        );
        let fitted = Vec::from_iter(self.lamps.suns.iter().enumerate().map(|(index, sun)| {
            let fresh = Cascades::fit(sun, scene, layout)?;
            let known = self.cascades.get(index).and_then(Option::as_ref);
            Some(
                known
                    .filter(|known| keeps && known.serves_for(&fresh))
                    .cloned()
                    .unwrap_or(fresh),
            )
        }));
        let has_changed = fitted != self.cascades;
        if has_changed {
            self.sun_atlas.show(
                layout,
                fitted
                    .iter()
                    .flatten()
                    .flat_map(Cascades::shadow_maps)
                    .collect(),
            );
            self.cascades = fitted;
            self.outdate();
        }
        has_changed
    }

    /// The boxes that things which cast shadows have left or come to. `None` if they are too many to follow.
    fn moved_casters(&mut self, render_scene: &RenderScene) -> Option<Vec<Aabb>> {
        /// The most pairs of a change and a shadow map that are worth testing.
        const MOST_TESTS: usize = 200_000;
        let maps = self.lamp_atlas.len() + self.sun_atlas.len();
        let seen = std::mem::replace(
            &mut self.revision,
            (maps > 0).then(|| render_scene.revision()),
        );
        if maps == 0 {
            return Some(Vec::new());
        }
        let casts = |slot| render_scene.item(slot).is_some_and(casts_shadows);
        let changes = seen.and_then(|seen| render_scene.changes_since(seen));
        let Some(changes) = changes.filter(|changes| changes.len() * maps <= MOST_TESTS) else {
            self.casters = (0..render_scene.slot_count()).map(casts).collect();
            return None;
        };
        self.casters
            .resize(render_scene.slot_count() as usize, false);
        let moved = changes
            .iter()
            .filter(|change| self.casters[change.slot as usize] || casts(change.slot));
        let margin = |slot| match render_scene.item(slot).map(|item| &item.body) {
            Some(Body::Terrain { .. }) => self
                .lamp_atlas
                .terrain_margin()
                .max(self.sun_atlas.terrain_margin()),
            _ => 0.0,
        };
        let boxes = moved.flat_map(|change| {
            [change.before, change.after]
                .map(|bounds| bounds.expanded(Vec3::splat(margin(change.slot))))
        });
        let boxes = Vec::from_iter(boxes.filter(|bounds| !bounds.is_empty()));
        for change in changes {
            self.casters[change.slot as usize] = casts(change.slot);
        }
        Some(boxes)
    }
}

impl Table {
    /// It takes over the texture of an old table that has the same size.
    fn filled(gpu: &mut Gpu, old: Option<&Self>, row_length: u32, texels: &[[u32; 4]]) -> Self {
        let size = gpu::extent(glam::uvec2(row_length, texels.len() as u32 / row_length));
        let table = old
            .filter(|old| old.0.texture().size() == size)
            .cloned()
            .unwrap_or_else(|| {
                let texture = gpu.texture("light table", size, wgpu::TextureFormat::Rgba32Uint, 1);
                Self(texture.create_view(&Default::default()))
            });
        gpu.write_texels(table.0.texture(), 0, texels);
        table
    }
}

fn bind(
    gpu: &Gpu,
    uniform: &wgpu::Buffer,
    tables: [&Table; 2],
    atlases: &[wgpu::TextureView; 2],
    sky: &SkyMaps,
) -> wgpu::BindGroup {
    use wgpu::BindingResource::{Sampler, TextureView};
    let comparison = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("shadows"),
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(wgpu::CompareFunction::GreaterEqual),
        ..Default::default()
    });
    let resources = [
        uniform.as_entire_binding(),
        TextureView(&tables[0].0),
        TextureView(&tables[1].0),
        TextureView(&atlases[0]),
        TextureView(&atlases[1]),
        Sampler(&comparison),
        TextureView(&sky.reflections),
        TextureView(&sky.picture.view),
        Sampler(&sky.sampler),
    ];
    gpu.pipelines.bind_group(Group::Lights, &resources)
}
