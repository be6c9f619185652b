//! Turns primitives into geometry. Those that read the same data in the same way share it.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use glam::DVec3;
use maquette_geom::TriMesh;
use maquette_scene::{Mesh, MeshSource, Resource, ResourceId, Transaction};
use rustc_hash::FxHashMap;

use super::{
    accessors::Accessor,
    data::Data,
    find,
    materials::{ImportedMaterial, Materials},
    note_extras,
    vertices::Vertices,
};
use crate::{
    gltf::schema::{self, AlphaMode, Primitive},
    notes::Notes,
    tree::Failure,
};

#[derive(Default)]
pub struct Meshes {
    materials: Materials,
    /// By the mesh's index and the bits of its shift.
    parts: FxHashMap<(usize, [u64; 3]), Rc<[Part]>>,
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
    shift: [u64; 3],
}

impl Meshes {
    /// `shift` is the point of the mesh that becomes its origin.
    pub fn parts(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        index: usize,
        shift: DVec3,
        user: impl FnOnce() -> String,
        notes: &mut Notes,
    ) -> Result<Rc<[Part]>, Failure> {
        let key = (index, shift.to_array().map(f64::to_bits));
        if let Some(parts) = self.parts.get(&key) {
            return Ok(parts.clone());
        }
        let record = find(&data.root.meshes, "meshes", index, user)?;
        note_extras(&record.extras, notes, || format!("meshes[{index}]"));
        let mut parts = Vec::new();
        for (number, primitive) in record.primitives.iter().enumerate() {
            let place = format!("meshes[{index}].primitives[{number}]");
            parts.extend(self.part(tx, data, primitive, shift, &place, notes)?);
        }
        Ok(self.parts.entry(key).or_insert(parts.into()).clone())
    }

    fn part(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        primitive: &Primitive,
        shift: DVec3,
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
            shift: shift.to_array().map(f64::to_bits),
        };
        let geometry = match self.geometry.get(&recipe) {
            Some(&known) => known,
            None => read(data, primitive, look, shift, place, notes)?
                .map(|mesh| Geometry::add(tx, mesh)),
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
    look: ImportedMaterial,
    shift: DVec3,
    place: &str,
    notes: &mut Notes,
) -> Result<Option<TriMesh>, Failure> {
    let Some(&positions) = primitive.attributes.get("POSITION") else {
        return Ok(None);
    };
    let count = Accessor::open(data, positions, &[3], &format!("POSITION of {place}"))?.count();
    let mut triangles = triangles(data, primitive, count, place)?;
    let mut vertices = Vertices::new(data, primitive, place, count);
    let positions = vertices.select(&mut triangles, shift, notes)?;
    if triangles.is_empty() {
        return Ok(None);
    }
    let uv_name = format!("TEXCOORD_{}", look.uv_set);
    note_other_attributes(primitive, &uv_name, place, notes);

    let normals = vertices.normals(&positions, &triangles, notes)?;
    let uvs = vertices.uvs(&uv_name, look, notes)?;
    let (colors, influences) = (vertices.colors(look, notes)?, vertices.influences(notes)?);
    TriMesh::new(positions, normals, uvs, triangles)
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
