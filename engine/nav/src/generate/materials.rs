//! Choosing the rows of the surface table that generated faces take.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use maquette_geom::{Aabb, Bvh};
use maquette_scene::{Document, Graph, Kind, Placed, Resource, Surfaces, Terrain};
use rustc_hash::FxHashMap;

use super::scenery::{Floor, Scenery};
use crate::triangle::{centre, plumb};

/// How far over or under a new face an old one may be and still be the same ground, in metres.
const SAME_GROUND: f32 = 0.5;

/// The walkable row that a mesh is named after. The name of its material counts first, then that
/// of its texture, and then its own, so "Grass", `grass_01.png` and "TallGrass" all give grass.
pub(super) fn named_by(document: &Document, surfaces: &Surfaces, placed: &Placed) -> Option<u32> {
    let resource = |id| document.resource_for(&placed.address, id);
    let mut names = Vec::new();
    if let Kind::Mesh(mesh) = &placed.node.kind
        && let Some(Resource::Material(material)) = mesh.material.and_then(resource)
    {
        names.push(material.name.as_str());
        if let Some(Resource::Image(texture)) = material.texture.and_then(resource) {
            names.extend(texture.path.file_stem().and_then(|stem| stem.to_str()));
        }
    }
    names.push(&placed.node.name);
    let row_called = |word: &str| {
        let mut ground = (0..)
            .zip(&surfaces.rows)
            .filter(|(_, row)| row.walk && row.walk_check);
        ground.find_map(|(number, row)| row.name.eq_ignore_ascii_case(word).then_some(number))
    };
    names.into_iter().flat_map(words).find_map(row_called)
}

/// The materials of a level's walkmeshes, which new faces take over.
pub(super) struct Paint<'a> {
    faces: Vec<([Vec3; 3], u32)>,

    /// The rows that the level's terrain can give by itself.
    natural: BTreeSet<u32>,
    /// The scenery now and when the walkmeshes were last right, and boxes around what differs.
    history: Option<(&'a Scenery, &'a Scenery, Bvh)>,
}

impl<'a> Paint<'a> {
    pub fn new(
        graph: &Graph,
        surfaces: &Surfaces,
        now: &'a Scenery,
        before: Option<&'a Scenery>,
    ) -> Self {
        let (mut faces, mut natural) = (Vec::new(), BTreeSet::from(Terrain::WATER_SURFACES));
        for (_, placed) in graph.iter() {
            match &placed.node.kind {
                Kind::Terrain(terrain) => natural.extend(
                    terrain
                        .field
                        .setup()
                        .layers
                        .iter()
                        .map(|layer| layer.surface),
                ),
                Kind::Walkmesh(mesh) => {
                    // In a walkmesh that was not generated from this scenery, a face that blocks stands for an obstacle.
                    let painted = mesh
                        .faces()
                        .filter(|face| before.is_some() || surfaces.is_walkable(face.material));
                    faces.extend(painted.map(|face| {
                        (
                            mesh.triangle(face)
                                .map(|at| placed.world_from_node.transform_point3(at)),
                            face.material,
                        )
                    }));
                }
                _ => {}
            }
        }

        let history =
            before.map(|before| (now, before, tree_of(now.changes_since(before).into_iter())));
        Self {
            faces,
            natural,
            history,
        }
    }

    /// The material that each new face on a floor takes over from the old ones, if any.
    ///
    /// Most faces are just as they were, away from any change. Only the others are searched for.
    pub fn kept(mut self, new: &[([Vec3; 3], Floor)]) -> Vec<Option<u32>> {
        let key = |triangle: [Vec3; 3]| (centre(triangle) * 512.0).round().as_ivec3();
        let is_settled =
            |triangle: [Vec3; 3]| self.history.is_some() && !self.has_changed_at(centre(triangle));
        let settled = self
            .faces
            .iter()
            .enumerate()
            .filter(|&(_, &(triangle, _))| is_settled(triangle));
        let settled =
            FxHashMap::from_iter(settled.map(|(index, &(triangle, _))| (key(triangle), index)));
        let mut is_taken = vec![false; self.faces.len()];
        let same = Vec::from_iter(new.iter().map(|&(triangle, _)| {
            let &old = settled.get(&key(triangle))?;
            is_taken[old] = true;
            Some(self.faces[old].1)
        }));

        let mut is_taken = is_taken.into_iter();
        self.faces.retain(|_| is_taken.next() == Some(false));
        let tree = tree_of(
            self.faces
                .iter()
                .map(|&(corners, _)| Aabb::from_points(corners)),
        );
        let all = same.into_iter().zip(new);
        all.map(|(same, &(triangle, floor))| same.or_else(|| self.under(&tree, triangle, floor)))
            .collect()
    }

    fn has_changed_at(&self, place: Vec3) -> bool {
        let mut has_changed = false;
        if let Some((.., changes)) = &self.history {
            changes.query(|bounds| is_over(bounds, place), |_| has_changed = true);
        }
        has_changed
    }

    /// What a face takes from the old one that is over or under its middle. The tree holds those by their indices.
    fn under(&self, tree: &Bvh, triangle: [Vec3; 3], floor: Floor) -> Option<u32> {
        // Terrain may have been sculpted by any amount, and has nothing under it.
        let (middle, reach) = (
            centre(triangle),
            if floor.is_terrain && self.history.is_some() {
                f32::MAX
            } else {
                SAME_GROUND
            },
        );
        let mut found = Vec::new();
        tree.query(
            |bounds| is_over(bounds, middle),
            |index| {
                let ([a, b, c], material) = self.faces[index as usize];
                found.extend(
                    plumb([a, b, c], middle)
                        .or_else(|| plumb([c, b, a], middle))
                        .map(|at| ((at.z - middle.z).abs(), material, at)),
                );
            },
        );
        let (_, material, at) = found
            .into_iter()
            .filter(|it| it.0 < reach)
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        let Some((now, before, _)) = &self.history else {
            return (!floor.is_terrain || !self.natural.contains(&material)).then_some(material);
        };

        let own = |scenery: &Scenery, at| {
            scenery
                .floor_near(at, SAME_GROUND)
                .map(|(_, floor)| floor.material)
        };
        // What was never painted goes by the new floor, even if the face's middle is as it was.
        let is_painted =
            || own(before, at).flatten() != Some(material) && own(before, at) == own(now, middle);
        (!self.has_changed_at(middle) || is_painted()).then_some(material)
    }
}

fn is_over(bounds: Aabb, place: Vec3) -> bool {
    bounds.min.xy().cmple(place.xy()).all() && bounds.max.xy().cmpge(place.xy()).all()
}

fn tree_of(boxes: impl Iterator<Item = Aabb>) -> Bvh {
    let mut tree = Bvh::default();
    tree.update(&Vec::from_iter((0..).zip(boxes)));
    tree
}

/// The runs of letters in a name. A capital after a small letter starts a new one.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() == b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    (name.as_bytes().chunk_by(is_same_word)).filter_map(|word| str::from_utf8(word).ok())
}
