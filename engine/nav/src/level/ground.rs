//! What can be stood on, sewn into one mesh and laid out for searching.

use std::f64::consts::PI;

use glam::{DVec2, Vec3};
use maquette_geom::{Aabb, Bvh};
use maquette_scene::{Face, Surfaces, Walkmesh};

use super::{FaceId, Island, JOIN, Part, PartSide};
use crate::{
    Element, Selection, Side, Topology, area,
    edit::draft::{Draft, distinct},
    seam::{self, Stitches},
    triangle::is_flipped,
};

#[derive(Debug, Default)]
pub(super) struct Ground {
    pub cells: Vec<Cell>,
    pub pivots: Vec<Pivot>,
    pub islands: Vec<Island>,
    /// Where parts connect.
    pub joins: Vec<[PartSide; 2]>,
    /// Where they come near to it but do not.
    pub near_misses: Vec<[PartSide; 2]>,
    pub bvh: Bvh,
}

/// A face, or a piece of one that another part's vertex has cut.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub pivots: [u32; 3],
    pub across: [Option<Side>; 3],
    pub source: FaceId,
    pub island: usize,
}

/// A vertex with one fan of cells round it. Where fans only touch, each has its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub at: Vec3,
    pub plan: DVec2,
    pub bend: Bend,
}

/// Whether a shortest path can change direction at a pivot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bend {
    Never,
    /// It juts into the ground, so paths wrap round it.
    Taut,
    /// It is on an upright face, where angles in plan say nothing.
    Any,
}

/// A gap up to this wide is taken for a mistake, in metres.
pub(super) const CRACK: f32 = 0.05;

impl Ground {
    pub fn new(parts: &[Part], surfaces: &Surfaces) -> Self {
        let (mut mesh, sources) = gather(parts, surfaces);
        let mut ground = Self::default();
        if parts.len() > 1 {
            let source = |side: Side| sources[side.face() as usize];
            let own = |side: Side| {
                let FaceId { part, face } = source(side);
                (
                    part,
                    parts[part].own_side(Side::of_face(face)[side.index()]),
                )
            };
            let open = Vec::from_iter(Topology::new(&mesh).open_sides());
            let find = |reach| {
                seam::find(&mesh, &open, reach, &|a, b| {
                    source(a).part != source(b).part
                })
            };
            let seams = find(JOIN * 1.001);
            ground.joins = seams.iter().map(|seam| seam.sides.map(own)).collect();
            let missed = find(CRACK)
                .into_iter()
                .filter(|seam| seam.gap > JOIN * 1.001);
            ground.near_misses = missed.map(|seam| seam.sides.map(own)).collect();
            if !seams.is_empty() {
                let mut draft = Draft::new(&mesh);
                Stitches::new(&mesh, &seams, JOIN).sew(&mut draft);
                let sewn = draft.finish(Selection::none(Element::Face));
                mesh = sewn.expect("sewing adds no vertices").0;
            }
        }
        ground.laid_out(&mesh, |material| sources[material as usize])
    }

    /// Takes the faces of a sewn mesh as its cells. `source` is given each face's material.
    pub fn laid_out(self, mesh: &Walkmesh, source: impl Fn(u32) -> FaceId) -> Self {
        let (mut ground, topology) = (self, Topology::new(mesh));
        ground.cells = Vec::from_iter((0..).zip(mesh.faces()).map(|(index, face)| Cell {
            pivots: [u32::MAX; 3],
            across: Side::of_face(index).map(|side| topology.across(side)),
            source: source(face.material),
            island: 0,
        }));
        ground.find_pivots(mesh);
        ground.find_islands(&topology);
        let boxes =
            (0..mesh.face_count()).map(|cell| (cell, Aabb::from_points(ground.triangle(cell))));
        let boxes = Vec::from_iter(boxes);
        ground.bvh.update(&boxes);
        ground
    }

    pub fn triangle(&self, cell: u32) -> [Vec3; 3] {
        self.cells[cell as usize]
            .pivots
            .map(|pivot| self.pivots[pivot as usize].at)
    }

    pub fn across(&self, side: Side) -> Option<Side> {
        self.cells[side.face() as usize].across[side.index()]
    }

    /// The number of the pivot that a side starts at.
    pub fn pivot_id(&self, side: Side) -> u32 {
        self.cells[side.face() as usize].pivots[side.index()]
    }

    pub fn pivot(&self, side: Side) -> &Pivot {
        &self.pivots[self.pivot_id(side) as usize]
    }

    /// The other sides that start where one does, going anticlockwise until a wall or a full turn.
    pub fn anticlockwise(&self, first: Side) -> impl Iterator<Item = Side> {
        let sides = std::iter::successors(Some(first), |side| self.across(side.previous()));
        sides.skip(1).take_while(move |&side| side != first)
    }

    pub fn clockwise(&self, first: Side) -> impl Iterator<Item = Side> {
        let sides = std::iter::successors(Some(first), |&side| self.across(side).map(Side::next));
        sides.skip(1).take_while(move |&side| side != first)
    }

    fn find_pivots(&mut self, mesh: &Walkmesh) {
        let plan = |vertex: u32| mesh.vertex(vertex).truncate().as_dvec2();
        let mut fan = Vec::new();
        for first in (0..mesh.face_count()).flat_map(Side::of_face) {
            if self.pivot_id(first) != u32::MAX {
                continue;
            }
            fan.clear();
            fan.push(first);
            fan.extend(self.anticlockwise(first));
            let is_closed = self.across(fan[fan.len() - 1].previous()).is_some();
            if !is_closed {
                fan.extend(self.clockwise(first));
            }
            let (vertex, mut angle, mut is_upright) = (first.ends(mesh)[0], 0.0, false);
            for side in &fan {
                let [out, back] = [side.ends(mesh)[1], side.previous().ends(mesh)[0]]
                    .map(|end| plan(end) - plan(vertex));
                let turn = out.perp_dot(back);
                is_upright |= turn <= 1e-5 * (out.length() + back.length());
                angle += if is_closed {
                    0.0
                } else {
                    turn.atan2(out.dot(back))
                };
                self.cells[side.face() as usize].pivots[side.index()] = self.pivots.len() as u32;
            }
            let bend = match (is_upright, angle > PI + 1e-10) {
                (true, _) => Bend::Any,
                (false, true) => Bend::Taut,
                (false, false) => Bend::Never,
            };
            self.pivots.push(Pivot {
                at: mesh.vertex(vertex),
                plan: plan(vertex),
                bend,
            });
        }
    }

    fn find_islands(&mut self, topology: &Topology) {
        let size = |cells: &[u32]| {
            cells
                .iter()
                .map(|&cell| f64::from(area(self.triangle(cell))))
                .sum::<f64>()
        };
        let mut groups = Vec::from_iter(
            topology
                .islands()
                .into_iter()
                .map(|cells| (size(&cells), cells)),
        );
        groups.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (index, (area, cells)) in groups.into_iter().enumerate() {
            cells
                .iter()
                .for_each(|&cell| self.cells[cell as usize].island = index);
            let mut faces =
                Vec::from_iter(cells.iter().map(|&cell| self.cells[cell as usize].source));
            faces.sort_unstable();
            faces.dedup();
            self.islands.push(Island {
                faces,
                area: area as f32,
            });
        }
    }
}

/// The faces that can be stood on, in one mesh. Each one's material is its place in the list of
/// where they came from, which the pieces of a cut face therefore keep.
fn gather(parts: &[Part], surfaces: &Surfaces) -> (Walkmesh, Vec<FaceId>) {
    let (mut vertices, mut faces, mut sources) = (Vec::new(), Vec::new(), Vec::new());
    for (part, Part { world, .. }) in parts.iter().enumerate() {
        let first = vertices.len() as u32;
        vertices.extend(world.vertices());
        for (index, face) in (0..).zip(world.faces()) {
            if surfaces.is_walkable(face.material)
                && distinct(face.corners).count() == 3
                && !is_flipped(world.triangle(face))
            {
                faces.push(Face {
                    corners: face.corners.map(|corner| first + corner),
                    material: sources.len() as u32,
                    transitions: [None; 3],
                });
                sources.push(FaceId { part, face: index });
            }
        }
    }
    (
        Walkmesh::new(&vertices, &faces).expect("the parts are valid meshes"),
        sources,
    )
}
