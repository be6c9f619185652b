//! A level's baked light, as its document holds it. `maquette-light` makes it.

mod probes;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use glam::{UVec2, Vec2, Vec3};
use maquette_geom::{Bitmap, Rect, TriMesh};
use serde::{Deserialize, Serialize};

pub use self::probes::{Probe, Probes};
use crate::Address;

/// The lightmaps and probes of a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bake {
    /// The atlas, in high dynamic range. Each page is a file of its own.
    #[serde(skip)]
    pub pages: Vec<Arc<Bitmap>>,
    /// How each distinct mesh lies in its lightmap.
    pub unwraps: Vec<Arc<Unwrap>>,
    /// The lightmap of each node that has one.
    pub lightmaps: BTreeMap<Address, Lightmap>,
    /// The light for whatever has no lightmap.
    pub probes: Probes,
    /// How many paths were traced from each texel.
    pub samples: u32,
    /// A hash of all that it was made from. Once the level's differs, it is stale.
    pub fingerprint: u64,
    /// A rough measure of each tile's light when that tile was traced, by a hash of the tile. The next
    /// bake takes the same measure to find the tiles that an edit has changed.
    pub sketches: BTreeMap<u64, [f32; 6]>,
    /// A far rougher measure, by which the next bake can leave whole lightmaps alone. A file has it last, if at all.
    #[serde(skip)]
    pub overview: Overview,
}

/// What a bake needs in order to tell which lightmaps a change to the lamps could matter to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// A hash of all that the bake was made from, apart from its lamps.
    pub setting: u64,
    /// Each node that has a lightmap, as it was when its tiles were last looked at.
    pub glimpses: BTreeMap<Address, Glimpse>,
}

/// The light on one node, as a few of its points have it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Glimpse {
    /// A hash of the lamps that reach it.
    pub lamps: u64,
    /// The mean light of each group of those points.
    pub light: Vec<Vec3>,
    /// How many texels of its lightmap lie on it.
    pub texels: u32,
}

/// Where one copy of a mesh has its light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lightmap {
    /// An index into [`Bake::unwraps`].
    pub unwrap: usize,
    /// An index into [`Bake::pages`].
    pub page: usize,
    /// Its top left texel in that page.
    pub corner: UVec2,
}

/// How a mesh lies in a lightmap.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unwrap {
    /// The [shape](Self::shape_of) of the mesh that it is for.
    pub shape: u32,
    /// The lightmap's width and height in texels.
    pub size: UVec2,
    /// The mesh's vertex that each of these is a copy of.
    pub sources: Vec<u32>,
    /// The place of each vertex, from 0 to 1.
    pub uvs: Vec<Vec2>,
    /// The mesh's triangles in their own order, on these vertices.
    pub triangles: Vec<[u32; 3]>,
    /// The meshes that it has been applied to.
    #[serde(skip)]
    pub applied: Applied,
}

/// What an [`Unwrap`] has made of each mesh, so that copies go on sharing their triangles.
#[derive(Debug, Default)]
pub struct Applied(Mutex<Vec<Application>>);

#[derive(Debug)]
struct Application {
    mesh: Weak<TriMesh>,
    unwrapped: Option<Arc<TriMesh>>,
}

impl Bake {
    /// The lightmap of a node and its unwrapped mesh, unless the mesh has changed shape since.
    pub fn lightmap_of(
        &self,
        node: &Address,
        mesh: &Arc<TriMesh>,
    ) -> Option<(Lightmap, Arc<TriMesh>)> {
        let lightmap = *self.lightmaps.get(node)?;
        Some((lightmap, self.unwraps[lightmap.unwrap].apply(mesh)?))
    }

    /// The texels of its page that a lightmap takes.
    pub fn area_of(&self, lightmap: Lightmap) -> Rect {
        Rect::new(
            lightmap.corner.as_vec2(),
            self.unwraps[lightmap.unwrap].size.as_vec2(),
        )
    }

    /// Whether every lightmap lies within a page, and every number is finite.
    pub(crate) fn is_sound(&self) -> bool {
        let fits = |lightmap: &Lightmap| {
            let (unwrap, page) = (
                self.unwraps.get(lightmap.unwrap)?,
                self.pages.get(lightmap.page)?,
            );
            let is_within = lightmap
                .corner
                .saturating_add(unwrap.size)
                .cmple(page.size())
                .all();
            Some(is_within && unwrap.size.min_element() > 0)
        };
        self.lightmaps
            .values()
            .all(|lightmap| fits(lightmap) == Some(true))
            && self
                .pages
                .iter()
                .all(|page| page.size().to_array().into_iter().all(u32::is_power_of_two))
            && self.probes.is_sound()
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.pages.iter().map(|page| 2 * page.rgba().len()).sum()
    }
}

impl Unwrap {
    /// A checksum of a mesh's triangles.
    pub fn shape_of(mesh: &TriMesh) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(bytemuck::cast_slice(mesh.positions()));
        checksum.update(bytemuck::cast_slice(mesh.triangles()));
        checksum.update(bytemuck::cast_slice(mesh.lightmap_uvs()));
        checksum.finalize()
    }

    /// A mesh with these lightmap coordinates, if it is the one that they are for.
    pub fn apply(&self, mesh: &Arc<TriMesh>) -> Option<Arc<TriMesh>> {
        let mut applied = self
            .applied
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = applied
            .iter()
            .find(|known| known.mesh.as_ptr() == Arc::as_ptr(mesh))
        {
            return known.unwrapped.clone();
        }
        let fits =
            Self::shape_of(mesh) == self.shape && mesh.triangles().len() == self.triangles.len();
        let unwrap = || mesh.unwrapped(&self.sources, self.uvs.clone(), self.triangles.clone());
        let unwrapped = fits
            .then(unwrap)
            .flatten()
            .filter(|mesh| !mesh.lightmap_uvs().is_empty())
            .map(Arc::new);
        applied.retain(|known| known.mesh.strong_count() > 0);
        applied.push(Application {
            mesh: Arc::downgrade(mesh),
            unwrapped: unwrapped.clone(),
        });
        unwrapped
    }
}

/// It is derived, so it makes no difference.
impl PartialEq for Applied {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
