//! The patches of terrain that one view and its shadow maps need.

use std::sync::Arc;

use glam::Affine3A;
use maquette_draw::{Body, Item};
use maquette_geom::{Aabb, Frustum, Viewpoint};
use maquette_terrain::{Landscape, Patch, PatchId};
use rustc_hash::FxHashMap;

use super::{
    material::{Key, Material, Setting},
    mesh::Mesh,
    residents::Held,
    shared::Geometry,
};
use crate::gpu::Gpu;

/// The most pixels that a cell is across, in a finished picture and in a hurried one.
const CELL_PIXELS: [f32; 2] = [4.5, 11.0];
/// How many patches stay on the GPU beyond those that are in use.
const SPARE_PATCHES: usize = 256;

#[derive(Default)]
pub struct Terrains {
    /// By slot.
    residents: std::collections::BTreeMap<u32, Resident>,
    /// Around the patches that have changed since the last choice.
    stale: Vec<Aabb>,
}

struct Resident {
    landscape: Arc<Landscape>,
    world_from_local: Affine3A,
    /// The patches that the view shows, each with its box in the world.
    shown: Vec<(Patch, Aabb)>,
    /// What those were chosen for, unless the terrain has changed since.
    chosen_for: Option<(Viewpoint, bool)>,
    parts: FxHashMap<Patch, Vec<Held>>,
    shadows: FxHashMap<PatchId, Held>,
}

impl Terrains {
    /// Gives up the patches that a change to a slot has touched.
    pub fn follow(&mut self, slot: u32, item: Option<&Item>) {
        let Some(&Item {
            body: Body::Terrain { ref landscape, .. },
            world_from_local,
            ..
        }) = item
        else {
            self.residents.remove(&slot);
            return;
        };
        let resident = self.residents.entry(slot).or_insert_with(|| Resident {
            landscape: landscape.clone(),
            world_from_local,
            shown: Vec::new(),
            chosen_for: None,
            parts: FxHashMap::default(),
            shadows: FxHashMap::default(),
        });
        let changed = resident.landscape.difference(landscape);
        let is_touched = |id: PatchId| id.reach().meets(changed);
        self.stale.extend(
            resident
                .shown
                .extract_if(.., |(patch, _)| is_touched(patch.id))
                .map(|(_, bounds)| bounds),
        );
        resident.parts.retain(|patch, _| !is_touched(patch.id));
        resident.shadows.retain(|&id, _| !is_touched(id));
        (
            resident.landscape,
            resident.world_from_local,
            resident.chosen_for,
        ) = (landscape.clone(), world_from_local, None);
    }

    /// Gives up every patch, because the scene's light asks for other materials.
    pub fn forget_materials(&mut self) {
        self.residents
            .values_mut()
            .for_each(|resident| resident.parts.clear());
    }

    /// Whether a slot has a terrain.
    pub fn has(&self, slot: u32) -> bool {
        self.residents.contains_key(&slot)
    }

    /// Chooses the patches for a view. Returns boxes around those that came, went or changed.
    pub fn choose(&mut self, viewpoint: &Viewpoint, is_hurried: bool) -> Vec<Aabb> {
        let mut stale = std::mem::take(&mut self.stale);
        let (frustum, wanted) = (
            viewpoint.frustum(viewpoint.rect()),
            Some((*viewpoint, is_hurried)),
        );
        for resident in self
            .residents
            .values_mut()
            .filter(|resident| resident.chosen_for != wanted)
        {
            let pixels = CELL_PIXELS[usize::from(is_hurried)];
            let patches = resident.patches(&frustum, |bounds| {
                viewpoint.finest_pixel_size(bounds) * pixels
            });
            let field = &resident.landscape.field;
            let mut before = FxHashMap::from_iter(resident.shown.drain(..));
            for patch in patches {
                let bounds = field
                    .bounds_of(patch.id.area())
                    .transformed(resident.world_from_local);
                stale.extend(before.remove(&patch).is_none().then_some(bounds));
                resident.shown.push((patch, bounds));
            }
            stale.extend(before.into_values());
            resident.chosen_for = wanted;
            if resident.parts.len() > resident.shown.len() + SPARE_PATCHES {
                let kept = resident
                    .shown
                    .iter()
                    .filter_map(|(patch, _)| resident.parts.remove_entry(patch));
                resident.parts = kept.collect();
            }
        }
        stale
    }

    /// What draws those of the chosen patches that may show in a frustum, each with its slot.
    pub fn parts_in(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        setting: Setting,
        frustum: &Frustum,
    ) -> Vec<(u32, Held)> {
        let mut found = Vec::new();
        for (
            &slot,
            Resident {
                landscape,
                shown,
                parts,
                ..
            },
        ) in &mut self.residents
        {
            for &(patch, _) in shown
                .iter()
                .filter(|(_, bounds)| frustum.may_touch(*bounds))
            {
                let held = parts.entry(patch).or_insert_with(|| {
                    let parts = landscape.field.parts_of(patch).into_iter();
                    parts
                        .map(|part| {
                            Held::new(
                                Mesh::new(gpu, &Arc::new(part.mesh)),
                                Material::of_terrain(
                                    gpu,
                                    geometry,
                                    landscape,
                                    part.layers,
                                    setting,
                                ),
                            )
                        })
                        .collect()
                });
                found.extend(held.iter().map(|held| (slot, held.clone())));
            }
        }
        found
    }

    /// What casts a terrain's shadow into a frustum, in cells that are at most so many metres across.
    pub fn casters(
        &mut self,
        gpu: &mut Gpu,
        geometry: &mut Geometry,
        slot: u32,
        frustum: &Frustum,
        cell: f32,
    ) -> Vec<Held> {
        let Some(resident) = self.residents.get_mut(&slot) else {
            return Vec::new();
        };
        if resident.shadows.len() > 8 * SPARE_PATCHES {
            resident.shadows.clear();
        }
        let plain = Material::shared(
            gpu,
            geometry,
            Key::of(&Default::default(), None, Setting::default()),
            None,
        );
        let patches = resident.patches(frustum, |_| cell).into_iter();
        let hold = |Patch { id, .. }| {
            let make = || {
                Held::new(
                    Mesh::new(gpu, &Arc::new(resident.landscape.field.shadow_of(id))),
                    plain.clone(),
                )
            };
            resident.shadows.entry(id).or_insert_with(make).clone()
        };
        patches
            .map(hold)
            .filter(|held| !held.mesh.source.triangles().is_empty())
            .collect()
    }
}

impl Resident {
    /// `widest_cell` is given boxes in the world, and answers in its metres.
    fn patches(&self, frustum: &Frustum, widest_cell: impl Fn(Aabb) -> f32) -> Vec<Patch> {
        let scale = self
            .world_from_local
            .x_axis
            .length()
            .max(self.world_from_local.y_axis.length());
        self.landscape.field.patches(|local| {
            let bounds = local.transformed(self.world_from_local);
            frustum
                .may_touch(bounds)
                .then(|| widest_cell(bounds) / scale)
        })
    }
}
