//! From triangles to polygons and back.
//!
//! Two triangles are of one polygon if they lie in one plane, are painted alike, and share a side
//! by the numbers of its vertices. So writing each polygon with vertices of its own keeps it apart
//! from a neighbour in the same plane, and no other record of the polygons is needed.

use std::ops::Range;

use glam::{Vec3, Vec4};
use maquette_geom::{Aabb, Bvh, Color, Solid, TriMesh};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Model, ModelError,
    corner::{Corner, Paint, UV_SETS},
    face::{Basis, area},
    model::{Channels, edge},
    polygons::{Interior, join, loose},
    texture::box_uv,
};

/// The cosine of the largest angle between two normals that count as one.
const ALIKE: f32 = 0.99999;

impl Model {
    /// Finds the polygons of a mesh. It also gives the face of each triangle, of which one that
    /// has collapsed to a line has none.
    pub fn from_mesh(mesh: &TriMesh) -> Result<(Self, Vec<Option<u32>>), ModelError> {
        Self::check_mesh(mesh, Self::MOST_TRIANGLES)?;
        Ok(Self::read(mesh, Interior::Kept))
    }

    /// Like [`from_mesh`](Self::from_mesh), for a mesh that is only to be [combined](Self::combined), and so
    /// may be larger.
    pub fn to_combine(mesh: &TriMesh) -> Result<(Self, Vec<Option<u32>>), ModelError> {
        Self::check_mesh(mesh, Self::MOST_TRIANGLES_COMBINED)?;
        Ok(Self::read(mesh, Interior::Kept))
    }

    /// A built-in solid, without its texture coordinates.
    pub fn from_solid(solid: Solid) -> (Self, Vec<Option<u32>>) {
        let mesh = solid.mesh();
        let (positions, normals) = (mesh.positions().to_vec(), mesh.normals().to_vec());
        // Without those, the triangles of a cap share their middle.
        let mut first = FxHashMap::default();
        let mut shared = |index: u32| {
            *first
                .entry([&positions, &normals].map(|all| place_key(all[index as usize])))
                .or_insert(index)
        };
        let triangles = mesh
            .triangles()
            .iter()
            .map(|corners| corners.map(&mut shared))
            .collect();
        let bare = TriMesh::new(positions, normals, Vec::new(), triangles);
        Self::read(
            &bare.expect("the built-in solids are valid"),
            Interior::Dropped,
        )
    }

    /// Says why a mesh cannot be modelled, if it cannot. It takes no time.
    pub fn check_mesh(mesh: &TriMesh, most_triangles: usize) -> Result<(), ModelError> {
        let extras = [
            (!mesh.influences().is_empty(), "bones"),
            (!mesh.morphs().is_empty(), "morph targets"),
            (mesh.has_strokes(), "lines or points"),
            (
                mesh.further_uvs().len() > UV_SETS - 2,
                "over four sets of texture coordinates",
            ),
        ];
        match (
            extras.into_iter().find(|extra| extra.0),
            mesh.triangles().len(),
        ) {
            (Some((_, what)), _) => Err(ModelError::Unsupported(what)),
            (_, count) if count > most_triangles => {
                Err(ModelError::TooLarge(count, most_triangles))
            }
            _ => Ok(()),
        }
    }

    /// Its triangles, and which of them each face became.
    pub fn to_mesh(&self) -> Result<(TriMesh, Vec<Range<u32>>), ModelError> {
        let (mut corners, mut triangles, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        // For each painted vertex: its number, and the face that used it last, with its normal.
        let mut known = FxHashMap::<_, (u32, usize, Vec3)>::default();
        let tolerance = self.tolerance();
        for (index, face) in self.faces.iter().enumerate() {
            let (start, normal) = (triangles.len() as u32, face.normal(&self.positions));
            let centre = face.centre(&self.positions);
            let is_bent = (face.vertices())
                .any(|vertex| (self.position(vertex) - centre).dot(normal).abs() > tolerance);
            let is_smooth = !face.is_shaded_flat() || !self.channels.normals;
            for triangle in face.triangles(&self.positions) {
                let own = area(&triangle, &self.positions).as_vec3().try_normalize();
                let normal = own.filter(|_| is_bent).unwrap_or(normal);
                triangles.push(triangle.map(|mut corner| {
                    if self.channels.normals && !(corner.paint.normal.is_normalized()) {
                        corner.paint.normal = corner
                            .paint
                            .normal
                            .normalize_or(normal.normalize_or(Vec3::Z));
                    }
                    let fresh = corners.len() as u32;
                    let entry = known
                        .entry((corner.vertex, corner.paint.bits()))
                        .or_insert((fresh, index, normal));
                    let (number, user, users_normal) = *entry;
                    let is_shared = user == index
                        || face.is_loose && self.faces[user].is_loose
                        || is_smooth && users_normal.dot(normal) < ALIKE;
                    *entry = (if is_shared { number } else { fresh }, index, normal);
                    corners.extend((entry.0 == fresh).then_some(corner));
                    entry.0
                }));
            }
            ranges.push(start..triangles.len() as u32);
        }
        if triangles.is_empty() {
            return Err(ModelError::NothingLeft);
        }
        Ok((self.assemble(&corners, triangles)?, ranges))
    }

    fn assemble(
        &self,
        corners: &[Corner],
        triangles: Vec<[u32; 3]>,
    ) -> Result<TriMesh, ModelError> {
        fn gather<T>(corners: &[Corner], is_wanted: bool, part: impl Fn(Paint) -> T) -> Vec<T> {
            corners
                .iter()
                .filter(|_| is_wanted)
                .map(|corner| part(corner.paint))
                .collect()
        }
        let has = self.channels;
        let uvs = |is_wanted, set: usize| gather(corners, is_wanted, |paint| paint.uvs[set]);
        let tangent = |Paint {
                           tangent, normal, ..
                       }| {
            match tangent.truncate() {
                along if along.is_normalized() && along.dot(normal).abs() < 0.1 => along,
                along => along
                    .reject_from(normal)
                    .normalize_or(normal.normalize_or(Vec3::Z).any_orthonormal_vector()),
            }
            .extend(tangent.w.signum())
        };
        let positions = corners
            .iter()
            .map(|corner| self.position(corner.vertex))
            .collect();
        let normals = gather(corners, has.normals, |paint| paint.normal);
        Ok(
            TriMesh::new(positions, normals, uvs(has.uvs, 0), triangles)?
                .with_lightmap_uvs(uvs(has.lightmap_uvs, 1))?
                .with_further_uvs((0..has.further_uvs).map(|set| uvs(true, 2 + set)).collect())?
                .with_tangents(gather(corners, has.tangents, tangent))?
                .with_colors(gather(corners, has.colors, |paint| {
                    Color::from_unit(paint.color)
                }))?,
        )
    }

    fn read(mesh: &TriMesh, interior: Interior) -> (Self, Vec<Option<u32>>) {
        let mut model = Self {
            positions: mesh.positions().to_vec(),
            faces: Vec::new(),
            channels: Channels {
                normals: !mesh.normals().is_empty(),
                tangents: !mesh.tangents().is_empty(),
                colors: !mesh.colors().is_empty(),
                uvs: !mesh.uvs().is_empty(),
                lightmap_uvs: !mesh.lightmap_uvs().is_empty(),
                further_uvs: mesh.further_uvs().len(),
            },
            keeps_texture_scale: false,
        };
        let tolerance = model.tolerance();
        let welded;
        (model.positions, welded) = weld(mesh, tolerance);
        let corner = |index: u32| Corner {
            vertex: welded[index as usize],
            paint: paint_of(mesh, index as usize),
        };
        let triangles = Vec::from_iter(mesh.triangles().iter().map(|indices| indices.map(corner)));
        let mut face_of = vec![None; triangles.len()];
        for flat in flat_areas(mesh, &triangles, &model.positions, tolerance) {
            let members = Vec::from_iter(flat.iter().map(|&index| triangles[index]));
            let joined =
                join(&members, &model.positions, interior).filter(|faces| faces.len() == 1);
            for (place, &index) in flat.iter().enumerate() {
                face_of[index] =
                    Some((model.faces.len() + if joined.is_some() { 0 } else { place }) as u32);
            }
            model
                .faces
                .extend(joined.unwrap_or_else(|| members.iter().map(loose).collect()));
        }
        for face in &mut model.faces {
            let normal = face.normal(&model.positions);
            let is_flat = face
                .corners()
                .all(|corner| corner.paint.normal.dot(normal) > ALIKE);
            for Corner { vertex, paint } in face.corners_mut() {
                if is_flat {
                    paint.normal = Vec3::ZERO;
                }
                if !model.channels.uvs {
                    paint.uvs[0] = box_uv(model.positions[*vertex as usize], normal);
                }
            }
        }
        (model, face_of)
    }
}

fn paint_of(mesh: &TriMesh, index: usize) -> Paint {
    let mut sets = [mesh.uvs(), mesh.lightmap_uvs()]
        .into_iter()
        .chain(mesh.further_uvs().iter().map(Vec::as_slice));
    Paint {
        uvs: std::array::from_fn(|_| {
            sets.next()
                .and_then(|set| set.get(index).copied())
                .unwrap_or_default()
        }),
        normal: mesh.normals().get(index).copied().unwrap_or_default(),
        tangent: mesh.tangents().get(index).copied().unwrap_or_default(),
        color: mesh
            .colors()
            .get(index)
            .map_or(Vec4::ONE, |color| color.to_unit()),
    }
}

/// A key that is equal only for equal places.
pub(crate) fn place_key(at: Vec3) -> [u32; 3] {
    (at + 0.0).to_array().map(f32::to_bits)
}

/// The distinct places of a mesh's vertices, and the place of each. The ends of open edges that
/// only rounding keeps apart count as one.
fn weld(mesh: &TriMesh, tolerance: f32) -> (Vec<Vec3>, Vec<u32>) {
    let mut first_at = FxHashMap::default();
    let mut same = Vec::from_iter(
        (0..)
            .zip(mesh.positions())
            .map(|(index, &at)| *first_at.entry(place_key(at)).or_insert(index)),
    );
    let all_sides = mesh
        .triangles()
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let sides = FxHashSet::from_iter(all_sides.map(|ends| ends.map(|end| same[end as usize])));
    let open = sides
        .iter()
        .filter(|&&[from, to]| !sides.contains(&[to, from]));
    let mut ends = Vec::from_iter(open.flatten().copied());
    ends.sort_unstable();
    ends.dedup();
    let reach = |index: u32| Aabb::around(mesh.positions()[index as usize], tolerance * 0.5);
    let mut bvh = Bvh::default();
    bvh.update(&Vec::from_iter(ends.iter().map(|&end| (end, reach(end)))));
    for end in ends {
        let mut first = end;
        bvh.query(
            |bounds| !bounds.intersection(reach(end)).is_empty(),
            |near| first = first.min(near),
        );
        same[end as usize] = same[first as usize];
    }
    let (mut positions, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut welded = vec![0; same.len()];
    for &index in mesh.triangles().as_flattened() {
        let first = same[same[index as usize] as usize];
        welded[index as usize] = *numbers.entry(first).or_insert_with(|| {
            positions.push(mesh.positions()[first as usize]);
            positions.len() as u32 - 1
        });
    }
    (positions, welded)
}

/// Groups the triangles that may be one polygon, in the order of their first members.
fn flat_areas(
    mesh: &TriMesh,
    triangles: &[[Corner; 3]],
    positions: &[Vec3],
    tolerance: f32,
) -> Vec<Vec<usize>> {
    let sides = |index: usize| {
        let [a, b, c] = mesh.triangles()[index];
        [[a, b], [b, c], [c, a]].map(edge)
    };
    let has_collapsed = |[a, b, c]: &[Corner; 3]| {
        a.vertex == b.vertex || b.vertex == c.vertex || c.vertex == a.vertex
    };
    let mut is_taken = Vec::from_iter(triangles.iter().map(has_collapsed));
    let mut beside = FxHashMap::<_, Vec<usize>>::default();
    for index in 0..triangles.len() {
        sides(index)
            .into_iter()
            .for_each(|side| beside.entry(side).or_default().push(index));
    }
    beside.retain(|_, triangles| triangles.len() == 2);
    let areas = Vec::from_iter(triangles.iter().map(|triangle| area(triangle, positions)));
    // The largest triangle gives the most exact plane, and takes in slivers that have none.
    let mut seeds = Vec::from_iter(0..triangles.len());
    seeds.sort_by(|&a, &b| {
        areas[b]
            .length_squared()
            .total_cmp(&areas[a].length_squared())
    });
    let mut found = Vec::new();
    for seed in seeds {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let (basis, normal) = (
            Basis::new(triangles[seed], positions),
            areas[seed].normalize_or_zero(),
        );
        let origin = positions[triangles[seed][0].vertex as usize];
        let fits = |corner: &Corner| {
            let at = positions[corner.vertex as usize];
            (at - origin).dot(normal.as_vec3()).abs() <= tolerance
                && basis.paint_at(at).is_near(corner.paint)
        };
        let (mut members, mut pending) = (vec![seed], vec![seed]);
        while let Some(index) = pending.pop() {
            for &other in sides(index)
                .iter()
                .filter_map(|side| beside.get(side))
                .flatten()
            {
                let is_overturned = areas[other].dot(normal) < -1e-6 * areas[seed].length();
                if !is_taken[other] && !is_overturned && triangles[other].iter().all(fits) {
                    is_taken[other] = true;
                    members.push(other);
                    pending.push(other);
                }
            }
        }
        members.sort_unstable();
        found.push(members);
    }
    found.sort_unstable();
    found
}
