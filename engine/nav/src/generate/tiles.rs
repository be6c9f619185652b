//! The tiles of a walkmesh: making those that are out of date, and sewing all into one mesh.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{Hash, Hasher},
};

use glam::{IVec2, Vec3, Vec3Swizzles};
use maquette_scene::{Face, Progress, Walkmesh};
use rustc_hash::FxHasher;

use super::{
    GenerateError, Settings, drape, ease,
    grid::{Grid, TILE},
    scenery::{Floor, Scenery},
    unusable,
    voxels::Voxels,
};
use crate::{Element, Selection, Topology, edit::draft::Draft, sets::Sets};

/// A tile's place, north before east.
type Key = [i32; 2];

#[derive(Default)]
pub(super) struct Tiles {
    made: BTreeMap<Key, Tile>,
    /// Those whose scenery may have changed.
    stale: BTreeSet<Key>,
    /// What all of them were made with, and from.
    setup: Option<(Grid, Settings)>,
    scenery: Scenery,
}

struct Tile {
    /// A hash of the triangles that it was made from.
    fingerprint: u64,
    mesh: Walkmesh,
    floors: Vec<Floor>,
    /// Its open edges along its west, east, south and north sides.
    rims: [Vec<Rim>; 4],
}

/// The ends of an edge on a tile's side, in rising order. Each is a vertex, and its place along that side in cells.
type Rim = [(i32, u32); 2];

impl Tiles {
    pub fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    /// Brings the tiles up to date, and returns how many it made. After an error, the next call goes on from there.
    pub fn update(
        &mut self,
        scenery: Scenery,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<usize, GenerateError> {
        let grid = Grid::new(scenery.bounds(), settings)?;
        if self.setup != Some((grid, *settings)) {
            *self = Self {
                setup: Some((grid, *settings)),
                ..Self::default()
            };
        }
        let changed = scenery
            .changes_since(&self.scenery)
            .into_iter()
            .flat_map(|bounds| grid.tiles_near(bounds));
        self.stale.extend(changed.map(|tile| [tile.y, tile.x]));
        self.scenery = scenery;

        let (total, mut made) = (self.stale.len(), 0);
        while let Some(&key @ [y, x]) = self.stale.first() {
            progress.report(0.95 - 0.95 * self.stale.len() as f32 / total as f32)?;
            made += usize::from(self.remake(IVec2::new(x, y), grid, settings)?);
            self.stale.remove(&key);
        }
        Ok(made)
    }

    /// Returns whether the tile had to be made.
    fn remake(
        &mut self,
        place: IVec2,
        grid: Grid,
        settings: &Settings,
    ) -> Result<bool, GenerateError> {
        let (key, pieces, mut hasher) = (
            [place.y, place.x],
            self.scenery.pieces_in(grid.reach_of(place)),
            FxHasher::default(),
        );
        if !pieces.iter().any(|piece| piece.is_floor) {
            self.made.remove(&key);
            return Ok(false);
        }
        pieces.iter().for_each(|piece| {
            (
                piece.triangle.map(|at| at.to_array().map(f32::to_bits)),
                piece.floor,
            )
                .hash(&mut hasher)
        });
        let fingerprint = hasher.finish();
        if self
            .made
            .get(&key)
            .is_some_and(|tile| tile.fingerprint == fingerprint)
        {
            return Ok(false);
        }
        let (mesh, floors) = drape::over(
            &Voxels::new(&pieces, place, grid, settings)?,
            &self.scenery,
            settings,
        )?;
        self.made.insert(
            key,
            Tile {
                fingerprint,
                rims: rims_of(&mesh, place, grid),
                mesh,
                floors,
            },
        );
        Ok(true)
    }

    /// All the tiles as one mesh, and the floor that each face lies on. Floors that are within a height of each
    /// other at the side of a tile are one floor.
    pub fn sewn(&self, height: f32) -> Result<(Walkmesh, Vec<Floor>), GenerateError> {
        let (mut vertices, mut firsts) = (Vec::new(), BTreeMap::new());
        for (&key, tile) in &self.made {
            firsts.insert(key, vertices.len() as u32);
            vertices.extend(tile.mesh.vertices());
        }
        let rims = |key: Key, side: usize| {
            let own = self
                .made
                .get(&key)
                .into_iter()
                .flat_map(move |tile| &tile.rims[side]);
            let first = firsts.get(&key).copied().unwrap_or_default();
            own.map(move |rim| rim.map(|(along, vertex)| (along, first + vertex)))
        };
        let mut seams = Seams {
            welds: Sets::new(vertices.len()),
            cuts: BTreeMap::new(),
        };
        for &key @ [y, x] in self.made.keys() {
            for (side, next) in [(1, [y, x + 1]), (3, [y + 1, x])] {
                for own in rims(key, side) {
                    rims(next, side - 1)
                        .for_each(|other| seams.join(&vertices, [own, other], height));
                }
            }
        }

        // Each face's material is its place in the list of floors, which the pieces of a cut face keep.
        let (mut faces, mut floors) = (Vec::new(), Vec::new());
        for (key, tile) in &self.made {
            for (face, &floor) in tile.mesh.faces().zip(&tile.floors) {
                let corners = face
                    .corners
                    .map(|corner| seams.welds.lowest(firsts[key] + corner));
                faces.push(Face {
                    corners,
                    material: floors.len() as u32,
                    ..*face
                });
                floors.push(floor);
            }
        }
        let welded = Walkmesh::new(&vertices, &faces).map_err(unusable)?;
        let mut draft = Draft::new(&welded);
        for ([from, to], cuts) in seams.cuts {
            let [mut from, to] = [from, to].map(|end| seams.welds.lowest(end));
            for middle in cuts.into_values().map(|vertex| seams.welds.lowest(vertex)) {
                draft.split_edge([from, to], middle);
                from = middle;
            }
        }
        ease::steep_faces(&mut draft);
        let (mesh, _) = draft
            .finish(Selection::none(Element::Face))
            .map_err(unusable)?;
        let floors = mesh
            .faces()
            .map(|face| floors[face.material as usize])
            .collect();
        Ok((mesh, floors))
    }
}

/// What makes neighbouring tiles share their edges.
struct Seams {
    welds: Sets,
    /// The vertices of other tiles that lie within each edge, by their places along it.
    cuts: BTreeMap<[u32; 2], BTreeMap<i32, u32>>,
}

impl Seams {
    /// Joins two edges on one line where they overlap, if they are within a height of each other there.
    fn join(&mut self, vertices: &[Vec3], [a, b]: [Rim; 2], height: f32) {
        let (start, end) = (a[0].0.max(b[0].0), a[1].0.min(b[1].0));
        let level = |[(from, low), (to, high)]: Rim| {
            let share = ((start + end) as f32 / 2.0 - from as f32) / (to - from) as f32;
            vertices[low as usize]
                .lerp(vertices[high as usize], share)
                .z
        };
        if start >= end || (level(a) - level(b)).abs() > height {
            return;
        }
        for (own, other) in [(a, b), (b, a)] {
            for (along, vertex) in own
                .into_iter()
                .filter(|(along, _)| (start..=end).contains(along))
            {
                match other.into_iter().find(|&(its, _)| its == along) {
                    Some((_, twin)) => self.welds.join(vertex, twin),
                    None => {
                        let known = *self
                            .cuts
                            .entry(other.map(|(_, end)| end))
                            .or_default()
                            .entry(along)
                            .or_insert(vertex);
                        self.welds.join(vertex, known);
                    }
                }
            }
        }
    }
}

fn rims_of(mesh: &Walkmesh, tile: IVec2, grid: Grid) -> [Vec<Rim>; 4] {
    let mut rims: [Vec<Rim>; 4] = Default::default();
    let lines = [tile, tile + 1].map(|corner| grid.to_world((corner * TILE).as_vec2().extend(0.0)));
    for ends in Topology::new(mesh).open_sides().map(|side| side.ends(mesh)) {
        for (side, rims) in rims.iter_mut().enumerate() {
            let across = side / 2;
            if ends
                .iter()
                .all(|&end| mesh.vertex(end)[across] == lines[side % 2][across])
            {
                let [from, to] = ends.map(|end| {
                    (
                        grid.in_voxels(mesh.vertex(end)).xy()[1 - across].round() as i32,
                        end,
                    )
                });
                rims.push([from.min(to), from.max(to)]);
            }
        }
    }
    rims
}
