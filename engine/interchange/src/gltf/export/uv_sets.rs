//! Which sets of texture coordinates a mesh is written with.
//!
//! They are the mesh's own wherever `KHR_texture_transform` can say how a map lies on them. For any
//! other map, the coordinates themselves are moved.

use glam::{Affine2, Vec2};
use maquette_geom::{Placement, TriMesh};
use maquette_scene::Map;

use crate::gltf::texture;

pub struct UvSets {
    /// How many sets the mesh has.
    own: usize,
    /// For each set that is written, the mesh's set that it is made of, and how that is moved.
    sets: Vec<(u8, Affine2)>,
    /// Whether the lightmap's set follows those. It is never the first, so a bare mesh has it twice.
    has_lightmap: bool,
}

impl UvSets {
    pub fn new(mesh: &TriMesh, maps: &[Map], has_lightmap: bool) -> Self {
        let own = match mesh.uvs().is_empty() {
            true => 0,
            false => {
                1 + mesh
                    .further_uvs()
                    .iter()
                    .take_while(|uvs| !uvs.is_empty())
                    .count()
            }
        };
        let mut plan = Self {
            own,
            has_lightmap,
            sets: (0..=u8::MAX)
                .take(own)
                .map(|set| (set, Affine2::IDENTITY))
                .collect(),
        };
        let (plain, moved): (Vec<Map>, _) = maps
            .iter()
            .partition(|map| texture::can_express(map.placement));
        for set in moved
            .iter()
            .map(|&map| (plan.source(map), map.placement.picture_from_uv()))
            .collect::<Vec<_>>()
        {
            let is_in_use = plain.iter().any(|&map| plan.source(map) == set.0);
            if plan.sets.contains(&set) {
                continue;
            }
            // Many programs read only two sets, so one that no map needs as it is gives way.
            match plan.sets.get_mut(usize::from(set.0)) {
                Some(place) if !is_in_use && place.1 == Affine2::IDENTITY => *place = set,
                _ => plan.sets.push(set),
            }
        }
        plan
    }

    /// The written set that a map reads, and how it lies on that.
    pub fn lie_of(&self, map: Map) -> (u8, Placement) {
        if texture::can_express(map.placement) {
            return (self.source(map), map.placement);
        }
        let moved = (self.source(map), map.placement.picture_from_uv());
        let set = self.sets.iter().position(|&set| set == moved);
        (set.unwrap_or(0) as u8, Placement::default())
    }

    pub fn coordinates<'a>(&'a self, mesh: &'a TriMesh) -> impl Iterator<Item = Vec<Vec2>> + 'a {
        let copies = if self.has_lightmap {
            1 + usize::from(self.sets.is_empty())
        } else {
            0
        };
        let of_maps = self.sets.iter().map(|&(set, picture_from_uv)| {
            let uvs = match set.checked_sub(1) {
                Some(further) => &mesh.further_uvs()[usize::from(further)],
                None => mesh.uvs(),
            };
            let moved =
                |&uv| Some(picture_from_uv.transform_point2(uv)).filter(|it| it.is_finite());
            uvs.iter().map(|uv| moved(uv).unwrap_or_default()).collect()
        });
        of_maps.chain((0..copies).map(|_| mesh.lightmap_uvs().to_vec()))
    }

    /// The written set that a lightmap reads.
    pub fn of_lightmap(&self) -> u8 {
        self.sets.len().clamp(1, u8::MAX.into()) as u8
    }

    /// Equal for plans that are.
    pub fn key(&self) -> Vec<u32> {
        let bits = |&(set, matrix): &(u8, Affine2)| {
            matrix
                .to_cols_array()
                .map(f32::to_bits)
                .into_iter()
                .chain([set.into()])
        };
        self.sets
            .iter()
            .flat_map(bits)
            .chain([self.own as u32, self.has_lightmap.into()])
            .collect()
    }

    /// A map reads the first set if the mesh lacks the one that it names.
    fn source(&self, map: Map) -> u8 {
        if usize::from(map.uv_set) < self.own {
            map.uv_set
        } else {
            0
        }
    }
}
