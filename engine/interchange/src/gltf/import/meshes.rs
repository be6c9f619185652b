//! Turns primitives into geometry. Those that read the same data in the same way share it.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use glam::{Vec2, Vec3, Vec4};
use maquette_geom::{Color, Influence, TriMesh};
use maquette_scene::{Mesh, MeshSource, Resource, ResourceId, Transaction};
use rustc_hash::FxHashMap;

use super::{
    accessors::Accessor,
    data::Data,
    find,
    materials::{Look, Materials},
    note_extras,
};
use crate::{
    gltf::{
        schema::{self, AlphaMode, Primitive},
        space::{Axes, color_from_linear},
    },
    notes::Notes,
    tree::Failure,
};

#[derive(Default)]
pub struct Meshes {
    materials: Materials,
    parts: FxHashMap<usize, Rc<[Part]>>,
    geometry: FxHashMap<Recipe, Option<Geometry>>,
}

/// One primitive, ready to be a node.
#[derive(Clone, Copy)]
pub struct Part {
    pub mesh: Mesh,
    pub geometry: Geometry,
}

#[derive(Clone, Copy)]
pub struct Geometry {
    id: ResourceId,
    pub vertices: usize,
    /// The last of a skin's bones that moves any vertex.
    pub last_bone: Option<u16>,
}

/// All that decides a primitive's geometry.
#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    attributes: BTreeMap<String, usize>,
    indices: Option<usize>,
    mode: Option<u32>,
    alpha_mode: AlphaMode,
    uv_set: u32,
    uv_transform: [u32; 6],
}

/// The vertices that a primitive's triangles use. Several may draw on one large accessor.
struct Vertices<'a> {
    data: &'a Data<'a>,
    primitive: &'a Primitive,
    place: &'a str,
    in_accessors: usize,
    used: Vec<u32>,
}

impl Meshes {
    pub fn parts(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        index: usize,
        user: impl FnOnce() -> String,
        notes: &mut Notes,
    ) -> Result<Rc<[Part]>, Failure> {
        if let Some(parts) = self.parts.get(&index) {
            return Ok(parts.clone());
        }
        let record = find(&data.root.meshes, "meshes", index, user)?;
        note_extras(&record.extras, notes, || format!("meshes[{index}]"));
        let mut parts = Vec::new();
        for (number, primitive) in record.primitives.iter().enumerate() {
            let place = format!("meshes[{index}].primitives[{number}]");
            parts.extend(self.part(tx, data, primitive, &place, notes)?);
        }
        Ok(self.parts.entry(index).or_insert(parts.into()).clone())
    }

    fn part(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        primitive: &Primitive,
        place: &str,
        notes: &mut Notes,
    ) -> Result<Option<Part>, Failure> {
        if primitive.mode.is_some_and(|mode| mode < schema::TRIANGLES) {
            notes.add("Points and lines were left out", || place.to_owned());
            return Ok(None);
        }
        if !primitive.targets.is_empty() {
            notes.add("Morph targets were left out", || place.to_owned());
        }
        let look = (self.materials).look(tx, data, primitive.material, place, notes)?;
        let recipe = Recipe {
            attributes: primitive.attributes.clone(),
            indices: primitive.indices,
            mode: primitive.mode,
            alpha_mode: look.alpha_mode,
            uv_set: look.uv_set,
            uv_transform: look.picture_from_uv.to_cols_array().map(f32::to_bits),
        };
        let geometry = match self.geometry.get(&recipe) {
            Some(&known) => known,
            None => read(data, primitive, look, place, notes)?.map(|mesh| Geometry::add(tx, mesh)),
        };
        self.geometry.insert(recipe, geometry);
        let Some(geometry) = geometry else {
            notes.add("Meshes with no triangles were left out", || {
                place.to_owned()
            });
            return Ok(None);
        };
        let mesh = Mesh {
            material: Some(look.material),
            ..Mesh::new(MeshSource::Geometry(geometry.id))
        };
        Ok(Some(Part { mesh, geometry }))
    }
}

impl Geometry {
    fn add(tx: &mut Transaction, mesh: TriMesh) -> Self {
        Self {
            vertices: mesh.positions().len(),
            last_bone: mesh.influences().iter().flat_map(|of| of.bones).max(),
            id: tx.add_resource(Resource::Geometry(Arc::new(mesh))),
        }
    }
}

fn read(
    data: &Data,
    primitive: &Primitive,
    look: Look,
    place: &str,
    notes: &mut Notes,
) -> Result<Option<TriMesh>, Failure> {
    let Some(&positions) = primitive.attributes.get("POSITION") else {
        return Ok(None);
    };
    let count = Accessor::open(data, positions, &[3], &format!("POSITION of {place}"))?.count();
    let mut triangles = triangles(data, primitive, count, place)?;
    if triangles.is_empty() {
        return Ok(None);
    }
    let vertices = Vertices {
        data,
        primitive,
        place,
        in_accessors: count,
        used: renumber(&mut triangles),
    };
    let uv_name = format!("TEXCOORD_{}", look.uv_set);
    note_other_attributes(primitive, &uv_name, place, notes);

    let vectors = |name| -> Result<Vec<Vec3>, Failure> {
        let vectors = vertices.read(name, &[3])?.into_iter().map(Vec3::from_array);
        Ok(vectors.map(|vector| Axes::Ours.vector(vector)).collect())
    };
    let uvs = vertices
        .read(&uv_name, &[2])?
        .into_iter()
        .map(Vec2::from_array);
    let uvs = uvs
        .map(|uv| look.picture_from_uv.transform_point2(uv))
        .collect();
    let (colors, influences) = (vertices.colors(look, notes)?, vertices.influences(notes)?);
    TriMesh::new(vectors("POSITION")?, vectors("NORMAL")?, uvs, triangles)
        .and_then(|mesh| mesh.with_colors(colors)?.with_influences(influences))
        .map(Some)
        .map_err(|cause| Failure(format!("{place}: {cause}")))
}

fn triangles(
    data: &Data,
    primitive: &Primitive,
    vertices: usize,
    place: &str,
) -> Result<Vec<[u32; 3]>, Failure> {
    let corners = match primitive.indices {
        Some(index) => {
            Accessor::open(data, index, &[1], &format!("`indices` of {place}"))?.indices()?
        }
        None => {
            data.spend(vertices, || place.to_owned())?;
            (0..u32::MAX).take(vertices).collect()
        }
    };
    if let Some(stray) = corners.iter().find(|&&corner| corner as usize >= vertices) {
        return Err(Failure(format!(
            "{place}: it uses vertex {stray}, but there are only {vertices}"
        )));
    }
    // Strips are joined by triangles that repeat a corner.
    let has_area = |&[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
    let runs = corners.windows(3);
    Ok(match primitive.mode.unwrap_or(schema::TRIANGLES) {
        schema::TRIANGLES => corners.as_chunks().0.to_vec(),
        schema::TRIANGLE_STRIP => {
            let wound = runs
                .enumerate()
                .map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]);
            wound.filter(has_area).collect()
        }
        schema::TRIANGLE_FAN => {
            let around = runs.map(|run| [corners[0], run[1], run[2]]);
            around.filter(has_area).collect()
        }
        mode => return Err(Failure(format!("{place}: {mode} is not a `mode`"))),
    })
}

/// Closes the gaps that unused vertices leave, and returns the old number of each that remains.
fn renumber(triangles: &mut [[u32; 3]]) -> Vec<u32> {
    let corners = triangles.as_flattened_mut();
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    if used.last().is_some_and(|&last| last as usize >= used.len()) {
        for corner in corners {
            *corner = used.partition_point(|vertex| vertex < corner) as u32;
        }
    }
    used
}

/// Tangents are not missed, since they serve only normal maps and can be worked out again.
fn note_other_attributes(primitive: &Primitive, uv_name: &str, place: &str, notes: &mut Notes) {
    for name in primitive.attributes.keys() {
        let is_known = ["POSITION", "NORMAL", "TANGENT", "COLOR_0", uv_name].contains(&&**name);
        if !is_known && !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_") {
            notes.add("Further vertex attributes were left out", || {
                format!("{name} of {place}")
            });
        }
    }
}

impl Vertices<'_> {
    /// Empty if the primitive has no such attribute.
    fn read<const N: usize>(&self, name: &str, widths: &[usize]) -> Result<Vec<[f32; N]>, Failure> {
        let Some(&index) = self.primitive.attributes.get(name) else {
            return Ok(Vec::new());
        };
        let user = format!("{name} of {}", self.place);
        let accessor = Accessor::open(self.data, index, widths, &user)?;
        let (found, wanted) = (accessor.count(), self.in_accessors);
        if found != wanted {
            return Err(Failure(format!(
                "accessors[{index}]: it has {found} elements, but {user} needs {wanted}"
            )));
        }
        accessor.pick(self.used.iter().map(|&vertex| vertex as usize))
    }

    fn colors(&self, look: Look, notes: &mut Notes) -> Result<Vec<Color>, Failure> {
        let linear = self.read::<4>("COLOR_0", &[3, 4])?;
        if look.alpha_mode == AlphaMode::Mask && linear.iter().any(|color| color[3] < 1.0) {
            let what = "The alpha of vertex colours was left out of materials that cut holes";
            notes.add(what, || self.place.to_owned());
        }
        let colors = linear
            .into_iter()
            .map(Vec4::from_array)
            .map(|color| match look.alpha_mode {
                AlphaMode::Blend => color,
                AlphaMode::Opaque | AlphaMode::Mask => color.with_w(1.0),
            });
        Ok(colors.map(color_from_linear).collect())
    }

    fn influences(&self, notes: &mut Notes) -> Result<Vec<Influence>, Failure> {
        let mut sets = Vec::new();
        loop {
            let bones = self.read::<4>(&format!("JOINTS_{}", sets.len()), &[4])?;
            let weights = self.read::<4>(&format!("WEIGHTS_{}", sets.len()), &[4])?;
            if bones.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((bones, weights));
        }
        let (mut shares, mut has_more) = (Vec::new(), false);
        let count = if sets.is_empty() { 0 } else { self.used.len() };
        let influences = Vec::from_iter((0..count).map(|vertex| {
            shares.clear();
            for (bones, weights) in &sets {
                let pairs = bones[vertex].into_iter().zip(weights[vertex]);
                shares.extend(pairs.filter(|&(_, weight)| weight > 0.0));
            }
            if shares.len() > 4 {
                has_more = true;
                shares.sort_by(|a, b| b.1.total_cmp(&a.1));
            }
            let share = |slot: usize| shares.get(slot).copied().unwrap_or_default();
            Influence {
                bones: std::array::from_fn(|slot| share(slot).0 as u16),
                weights: std::array::from_fn(|slot| share(slot).1),
            }
        }));
        if has_more {
            let what = "Vertices with more than four bones kept the strongest four";
            notes.add(what, || self.place.to_owned());
        }
        Ok(influences)
    }
}
