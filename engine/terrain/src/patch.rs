//! Levels of detail.
//!
//! A terrain is drawn as square patches of a quadtree, which all have as many cells. Where a patch meets a
//! coarser one, the vertices that the other lacks are merged into those that it has. So the two share every
//! edge between them, and no crack can open.

use glam::{IVec2, Vec3, Vec4};
use maquette_geom::{Aabb, Color, TriMesh};
use rustc_hash::FxHashSet;

use crate::{
    field::HeightField,
    layer::{MOST_LAYERS, Weights},
    raster::Area,
    surface::HALVES,
};

/// The cells along each side of a patch.
const CELLS: i32 = 32;

/// How many layers can show in one triangle.
pub const BLENDED_LAYERS: usize = 4;

/// The ways to a patch's neighbours.
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// A square of the quadtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PatchId {
    /// Its vertices are 2 to this power of samples apart.
    level: u8,
    /// Among the patches of its level.
    place: IVec2,
}

/// A square of the quadtree, with what is around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Patch {
    /// Which square it is.
    pub id: PatchId,
    /// How many levels coarser the neighbour on each of its [`SIDES`] is.
    coarser: [u8; 4],
}

/// Those of a patch's triangles that show the same few layers.
pub struct PatchPart {
    /// The layers. The first is repeated if there are too few.
    pub layers: [usize; BLENDED_LAYERS],
    /// The red, green and blue of a vertex are the weights of the first three, and the last has the rest.
    pub mesh: TriMesh,
}

/// Evenly spaced samples. Those beyond the terrain's edge are moved back onto it.
#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    origin: IVec2,
    stride: i32,
    cells: IVec2,
    last: IVec2,
}

impl PatchId {
    /// The samples that its meshes depend on.
    pub fn reach(self) -> Area {
        self.area().expanded(self.stride())
    }

    fn stride(self) -> i32 {
        1 << self.level
    }

    /// The samples that it covers, or would if the terrain went on.
    pub fn area(self) -> Area {
        let side = CELLS * self.stride();
        Area::new(self.place * side, IVec2::splat(side + 1))
    }

    fn lattice(self, field: &HeightField) -> Lattice {
        Lattice::new(field, self.area().min, self.stride(), CELLS)
    }
}

impl HeightField {
    /// Patches that cover the ground once. `widest_cell` is given the box around a patch, and says how many
    /// metres a cell there may be across, or that nothing there is wanted.
    pub fn patches(&self, widest_cell: impl Fn(Aabb) -> Option<f32>) -> Vec<Patch> {
        let last = self.area().end - 1;
        let level = (last.max_element() as u32)
            .div_ceil(CELLS as u32)
            .next_power_of_two()
            .ilog2() as u8;
        let (mut pending, mut chosen) = (
            vec![PatchId {
                level,
                place: IVec2::ZERO,
            }],
            Vec::new(),
        );
        while let Some(id) = pending.pop() {
            let is_on_ground = id.area().min.cmplt(last).all();
            let Some(widest) = is_on_ground
                .then(|| widest_cell(self.bounds_of(id.area())))
                .flatten()
            else {
                continue;
            };
            if id.level == 0 || id.stride() as f32 * self.setup().spacing <= widest {
                chosen.push(id);
            } else {
                let quarters = Area::new(id.place * 2, IVec2::splat(2)).places();
                pending.extend(quarters.map(|place| PatchId {
                    level: id.level - 1,
                    place,
                }));
            }
        }
        let all = FxHashSet::from_iter(chosen.iter().copied());
        let coarser = |id: PatchId, side: IVec2| {
            let is_there = |&up: &u8| {
                all.contains(&PatchId {
                    level: id.level + up,
                    place: (id.place + side) >> up,
                })
            };
            (1..=CELLS.ilog2() as u8).find(is_there).unwrap_or(0)
        };
        chosen
            .into_iter()
            .map(|id| Patch {
                id,
                coarser: SIDES.map(|side| coarser(id, side)),
            })
            .collect()
    }

    /// A patch with its normals, its paint and its lightmap coordinates. Most have one part.
    pub fn parts_of(&self, patch: Patch) -> Vec<PatchPart> {
        let lattice = patch.id.lattice(self);
        let (mesh, weights) = lattice.vertices(self);
        let mut groups: Vec<(u16, Vec<[u32; 3]>)> = Vec::new();
        let shown = Vec::from_iter(weights.iter().map(visible_layers));
        for corners in lattice.triangles(self, patch.coarser) {
            let mut layers = corners
                .iter()
                .fold(0, |all, &corner| all | shown[corner as usize]);
            while layers.count_ones() as usize > BLENDED_LAYERS {
                let weight = |layer: &usize| {
                    corners
                        .iter()
                        .map(|&corner| weights[corner as usize][*layer])
                        .sum::<f32>()
                };
                layers ^= members(layers)
                    .min_by(|a, b| weight(a).total_cmp(&weight(b)))
                    .map_or(0, |faintest| 1 << faintest);
            }
            match groups
                .iter_mut()
                .find(|(known, _)| (known | layers).count_ones() as usize <= BLENDED_LAYERS)
            {
                Some((known, triangles)) => {
                    *known |= layers;
                    triangles.push(corners);
                }
                None => groups.push((layers, vec![corners])),
            }
        }
        let part = |(set, triangles): (u16, _)| {
            let mut present = members(set);
            let slots: [_; BLENDED_LAYERS] = std::array::from_fn(|_| present.next());
            let color = |weights: &Weights| {
                let shares =
                    Vec4::from_array(slots.map(|layer| layer.map_or(0.0, |layer| weights[layer])));
                Color::from_unit((shares / shares.element_sum().max(1e-6)).with_w(1.0))
            };
            let mesh = Lattice::finish(&mesh, triangles, weights.iter().map(color).collect());
            PatchPart {
                layers: slots.map(|layer| layer.or(slots[0]).unwrap_or(0)),
                mesh,
            }
        };
        groups.into_iter().map(part).collect()
    }

    /// A patch's bare triangles, for casting shadows. They lie a little under the ground, since that may be
    /// drawn in other detail and would then shade itself.
    pub fn shadow_of(&self, id: PatchId) -> TriMesh {
        let (lattice, cell) = (id.lattice(self), id.stride() as f32 * self.setup().spacing);
        let sunk = Vec::from_iter(
            lattice
                .samples()
                .map(|at| self.point(at) - Vec3::Z * cell * 0.2),
        );
        let normals = vec![Vec3::Z; sunk.len()];
        TriMesh::new(sunk, normals, Vec::new(), lattice.triangles(self, [0; 4])).expect(SOUND)
    }
}

const SOUND: &str = "a terrain's numbers are finite, and a lattice names only its own vertices";

impl Lattice {
    /// It has at most `cells` each way.
    pub fn new(field: &HeightField, origin: IVec2, stride: i32, cells: i32) -> Self {
        let last = field.area().end - 1;
        Self {
            origin,
            stride,
            cells: ((last - origin + stride - 1) / stride).min(IVec2::splat(cells)),
            last,
        }
    }

    /// One for each vertex.
    pub fn samples(self) -> impl Iterator<Item = IVec2> {
        Area::new(IVec2::ZERO, self.cells + 1)
            .places()
            .map(move |at| (self.origin + at * self.stride).min(self.last))
    }

    /// `coarser` is as in a [`Patch`].
    pub fn triangles(self, field: &HeightField, coarser: [u8; 4]) -> Vec<[u32; 3]> {
        let vertex = |mut at: IVec2| {
            for (side, levels) in SIDES.into_iter().zip(coarser) {
                let (across, along) = if side.x == 0 { (1, 0) } else { (0, 1) };
                let is_on_side = at[across] == side[across].max(0) * self.cells[across];
                if is_on_side && at[along] < self.cells[along] {
                    at[along] = at[along] >> levels << levels;
                }
            }
            (at.y * (self.cells.x + 1) + at.x) as u32
        };
        let is_ground = |cell: &IVec2| {
            !field.is_hole((self.origin + cell * self.stride + self.stride / 2).min(self.last - 1))
        };
        let cells = Area::new(IVec2::ZERO, self.cells)
            .places()
            .filter(is_ground);
        let triangles =
            cells.flat_map(|cell| HALVES.map(|half| half.map(|offset| vertex(cell + offset))));
        triangles
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .collect()
    }

    /// Its vertices as a mesh with no triangles, and the weights of the layers at each.
    pub fn vertices(self, field: &HeightField) -> (TriMesh, Vec<Weights>) {
        let normals = Vec::from_iter(
            self.samples()
                .map(|at| field.normal(at, (self.stride / 2).max(1))),
        );
        let weights = self
            .samples()
            .zip(&normals)
            .map(|(at, &normal)| field.weights(at, normal))
            .collect();
        let light_uvs = self
            .samples()
            .map(|at| field.lightmap_uv(field.place_of(at)))
            .collect();
        let mesh = TriMesh::new(
            self.samples().map(|at| field.point(at)).collect(),
            normals,
            Vec::new(),
            Vec::new(),
        );
        (
            mesh.and_then(|mesh| mesh.with_lightmap_uvs(light_uvs))
                .expect(SOUND),
            weights,
        )
    }

    /// A mesh's vertices, with these triangles and colours.
    pub fn finish(vertices: &TriMesh, triangles: Vec<[u32; 3]>, colors: Vec<Color>) -> TriMesh {
        TriMesh::new(
            vertices.positions().to_vec(),
            vertices.normals().to_vec(),
            Vec::new(),
            triangles,
        )
        .and_then(|mesh| mesh.with_lightmap_uvs(vertices.lightmap_uvs().to_vec()))
        .and_then(|mesh| mesh.with_colors(colors))
        .expect(SOUND)
        .one_sided()
    }
}

/// A bit for each layer that can be seen.
fn visible_layers(weights: &Weights) -> u16 {
    (0..MOST_LAYERS)
        .filter(|&layer| weights[layer] > 0.01)
        .fold(0, |set, layer| set | 1 << layer)
}

fn members(set: u16) -> impl Iterator<Item = usize> {
    (0..MOST_LAYERS).filter(move |layer| set >> layer & 1 == 1)
}
