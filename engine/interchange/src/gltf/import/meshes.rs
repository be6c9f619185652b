//! Turns primitives into geometry. Those that read the same data in the same way share it.

use std::{rc::Rc, sync::Arc};

use glam::DVec3;
use maquette_geom::TriMesh;
use maquette_scene::{Mesh, MeshSource, Resource, ResourceId, Transaction};
use rustc_hash::FxHashMap;

use super::{
    accessors::Accessor,
    data::Data,
    materials::{ImportedMaterial, Materials},
    morphs,
    records::find,
    vertices::Vertices,
};
use crate::{
    gltf::{
        kept::Leftovers,
        schema::{self, Attributes, Primitive, VARIANTS},
    },
    notes::Notes,
    tree::Failure,
};

pub struct Meshes {
    materials: Materials,
    /// By the mesh's index and the bits of its shift.
    models: FxHashMap<(usize, [u64; 3]), Rc<Model>>,
    geometry: FxHashMap<Recipe, Option<Geometry>>,
}

/// A mesh of the file, ready to be nodes.
#[derive(Default)]
pub struct Model {
    pub parts: Vec<Part>,
    /// The names of its morph targets.
    pub targets: Vec<String>,
}

/// One primitive, ready to be a node.
pub struct Part {
    pub mesh: Mesh,
    pub geometry: Geometry,
    pub leftovers: Leftovers,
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
    attributes: Attributes,
    targets: Vec<(String, Attributes)>,
    indices: Option<usize>,
    mode: Option<u32>,
    hides_vertex_alpha: bool,
    shift: [u64; 3],
}

/// What a primitive draws, as indices of vertices.
#[derive(Default)]
struct Elements {
    triangles: Vec<[u32; 3]>,
    lines: Vec<[u32; 2]>,
    points: Vec<[u32; 1]>,
}

impl Meshes {
    pub fn new(root: &schema::Root) -> Self {
        Self {
            materials: Materials::new(root),
            models: FxHashMap::default(),
            geometry: FxHashMap::default(),
        }
    }

    /// `shift` is the point of the mesh that becomes its origin.
    pub fn model(
        &mut self,
        tx: &mut Transaction,
        data: &Data,
        index: usize,
        shift: DVec3,
        user: impl FnOnce() -> String,
        notes: &mut Notes,
    ) -> Result<Rc<Model>, Failure> {
        let key = (index, shift.to_array().map(f64::to_bits));
        if let Some(model) = self.models.get(&key) {
            return Ok(model.clone());
        }
        let record = find(&data.root.meshes, "meshes", index, user)?;
        let (mut parts, targets) = (Vec::new(), morphs::names(record));
        for (number, primitive) in record.primitives.iter().enumerate() {
            let place = format!("meshes[{index}].primitives[{number}]");
            let look = self.materials.of(tx, data, primitive, &place, notes)?;
            let recipe = Recipe {
                attributes: primitive.attributes.clone(),
                targets: targets
                    .iter()
                    .cloned()
                    .zip(primitive.targets.clone())
                    .collect(),
                indices: primitive.indices,
                mode: primitive.mode,
                hides_vertex_alpha: look.hides_vertex_alpha,
                shift: key.1,
            };
            let geometry = match self.geometry.get(&recipe) {
                Some(&known) => known,
                None => read(data, primitive, &targets, look, shift, &place, notes)?
                    .map(|mesh| Geometry::add(tx, mesh)),
            };
            self.geometry.insert(recipe, geometry);
            let Some(geometry) = geometry else {
                notes.add(
                    "Meshes with no triangles, lines or points were left out",
                    || place,
                );
                continue;
            };
            let mesh = Mesh {
                material: Some(look.material),
                ..Mesh::new(MeshSource::Geometry(geometry.id))
            };
            let leftovers = Leftovers::new(&primitive.extensions, &primitive.extras, &[VARIANTS]);
            parts.push(Part {
                mesh,
                geometry,
                leftovers,
            });
        }
        Ok(self
            .models
            .entry(key)
            .or_insert(Rc::new(Model { parts, targets }))
            .clone())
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
    targets: &[String],
    look: ImportedMaterial,
    shift: DVec3,
    place: &str,
    notes: &mut Notes,
) -> Result<Option<TriMesh>, Failure> {
    let Some(&positions) = primitive.attributes.get("POSITION") else {
        return Ok(None);
    };
    let count = Accessor::open(data, positions, &[3], &format!("POSITION of {place}"))?.count();
    let Elements {
        mut triangles,
        mut lines,
        mut points,
    } = elements(data, primitive, count, place)?;
    let mut vertices = Vertices::new(data, primitive, place, count);
    let positions = match (lines.is_empty(), points.is_empty()) {
        (true, true) => vertices.select(&mut triangles, shift, notes)?,
        (false, _) => vertices.select(&mut lines, shift, notes)?,
        (_, false) => vertices.select(&mut points, shift, notes)?,
    };
    if positions.is_empty() {
        return Ok(None);
    }
    let mut uv_sets = vertices.uv_sets(notes)?;
    note_other_attributes(primitive, uv_sets.len(), place, notes);
    let uvs = if uv_sets.is_empty() {
        Vec::new()
    } else {
        uv_sets.remove(0)
    };
    let (normals, tangents) = (
        vertices.normals(&positions, &triangles, notes)?,
        vertices.tangents(notes)?,
    );
    let (colors, influences) = (vertices.colors(look, notes)?, vertices.influences(notes)?);
    let morphs = vertices.morphs(targets, notes)?;
    TriMesh::new(positions, normals, uvs, triangles)
        .and_then(|mesh| {
            mesh.with_colors(colors)?
                .with_influences(influences)?
                .with_tangents(tangents)?
                .with_further_uvs(uv_sets)?
                .with_morphs(morphs)?
                .with_strokes(lines, points.into_flattened())
        })
        .map(Some)
        .map_err(|cause| Failure(format!("{place}: {cause}")))
}

fn elements(
    data: &Data,
    primitive: &Primitive,
    vertices: usize,
    place: &str,
) -> Result<Elements, Failure> {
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
    let mut elements = Elements::default();
    match primitive.mode.unwrap_or(schema::TRIANGLES) {
        schema::POINTS => elements.points = corners.as_chunks().0.to_vec(),
        schema::LINES => elements.lines = corners.as_chunks().0.to_vec(),
        mode @ (schema::LINE_LOOP | schema::LINE_STRIP) => {
            elements.lines = corners.windows(2).map(|ends| [ends[0], ends[1]]).collect();
            if let (schema::LINE_LOOP, &[first, .., last]) = (mode, &*corners) {
                elements.lines.push([last, first]);
            }
        }
        schema::TRIANGLES => elements.triangles = corners.as_chunks().0.to_vec(),
        schema::TRIANGLE_STRIP => {
            let wound = runs
                .enumerate()
                .map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]);
            elements.triangles = wound.filter(has_area).collect();
        }
        schema::TRIANGLE_FAN => {
            let around = runs.map(|run| [corners[0], run[1], run[2]]);
            elements.triangles = around.filter(has_area).collect();
        }
        mode => return Err(Failure(format!("{place}: {mode} is not a `mode`"))),
    }
    Ok(elements)
}

fn note_other_attributes(primitive: &Primitive, uv_sets: usize, place: &str, notes: &mut Notes) {
    let moves = |name: &&String| ["POSITION", "NORMAL", "TANGENT"].contains(&name.as_str());
    let is_read = |name: &&String| match name.split_once('_') {
        Some(("TEXCOORD", set)) => set.parse().is_ok_and(|set: usize| set < uv_sets),
        Some(("COLOR", "0") | ("JOINTS" | "WEIGHTS", _)) => true,
        _ => moves(name),
    };
    let of_targets = primitive
        .targets
        .iter()
        .flat_map(Attributes::keys)
        .filter(|name| !moves(name));
    for name in primitive
        .attributes
        .keys()
        .filter(|name| !is_read(name))
        .chain(of_targets)
    {
        notes.add("Further vertex attributes were left out", || {
            format!("{name} of {place}")
        });
    }
}
