//! Arranges a model's parts as nodes.

use std::{path::Path, sync::Arc};

use glam::Vec3;
use maquette_geom::{Aabb, Transform};
use maquette_scene::{
    Document, FileError, Ids, Kind, Loaded, Mesh, MeshSource, Node, NodeId, Position, Progress,
    Resource, Transaction, Workspace,
};
use rustc_hash::FxHashMap;

use super::{
    materials::Library,
    meshing::Mesher,
    parse::{self, Model, Part},
    walkmesh,
};
use crate::{
    notes::Notes,
    origin,
    tree::{self, Branch, Failure},
    walkmesh::row_named,
};

pub fn import(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    let mut notes = Notes::default();
    let text = maquette_scene::read_text(path)?;
    let model = parse::parse(&text, path, progress, &mut notes)?;
    drop(text);
    note_unused_vertices(&model, &mut notes);
    let mut library = Library::default();
    for (names, line) in &model.libraries {
        let folder = path.parent().unwrap_or(Path::new(""));
        library.read(folder, names, *line, &mut notes);
    }

    let name = tree::name_of(path);
    let mut importer = Importer {
        model: &model,
        mesher: Mesher::new(&model),
        library,
        notes,
        progress,
    };
    let document = Document::build(Workspace::Level, &name, ids, |tx| importer.fill(tx, &name));
    let document = document.map_err(|Failure(cause)| FileError::new(path, cause))?;
    Ok(Loaded {
        document: document.with_sources(importer.library.into_files()),
        notes: importer.notes.into_sentences(),
    })
}

struct Importer<'a> {
    model: &'a Model,
    mesher: Mesher<'a>,
    library: Library,
    notes: Notes,
    progress: &'a Progress,
}

impl Importer<'_> {
    /// Objects hold groups, which hold a mesh for each material. A level that holds only one thing
    /// is that thing.
    fn fill(&mut self, tx: &mut Transaction, file_name: &str) -> Result<(), Failure> {
        origin::record(tx, self.model.origin)?;
        let same_object = |a: &Part, b: &Part| a.label.object_number == b.label.object_number;
        for parts in self.model.parts.chunk_by(same_object) {
            let object = &parts[0].label.object;
            let unnamed = if object.is_empty() { file_name } else { object };
            let mut groups: Vec<(&str, Vec<Branch>)> = Vec::new();
            let mut index_of_group = FxHashMap::default();
            for part in parts
                .iter()
                .filter(|part| row_named(&part.label.material).is_none())
            {
                let name = Some(&*part.label.group).filter(|name| !name.is_empty());
                let index = *index_of_group.entry(name).or_insert_with(|| {
                    groups.push((name.unwrap_or(unnamed), Vec::new()));
                    groups.len() - 1
                });
                groups[index].1.push(self.leaf(tx, part)?);
            }
            let groups = (groups.into_iter()).map(|(name, leaves)| gather(name, leaves));
            let mut branches = Vec::from_iter(groups);
            if !object.is_empty() && !branches.is_empty() {
                branches = vec![gather(object, branches)];
            }
            for branch in branches {
                branch.insert(tx, NodeId::ROOT)?;
            }
            if let Some(mesh) = walkmesh::read(self.model, &mut self.mesher, parts) {
                let node = Node::new(unnamed, Kind::Walkmesh(mesh.map_err(Failure)?));
                tx.insert(Position::LastIn(NodeId::ROOT), node)?;
            }
        }
        Ok(())
    }

    fn leaf(&mut self, tx: &mut Transaction, part: &Part) -> Result<Branch, Failure> {
        let first_face = &part.faces[0];
        let fraction = first_face.corners.start as f32 / self.model.corners.len() as f32;
        self.progress.report(0.6 + 0.4 * fraction)?;
        let (triangles, origin) = (self.mesher.mesh(part, middle_of_base))
            .map_err(|_| Failure("its coordinates are too large to work with".to_owned()))?;
        let bounds = triangles.bounds();
        let geometry = tx.add_resource(Resource::Geometry(Arc::new(triangles)));
        let name = Some(&*part.label.material).filter(|name| !name.is_empty());
        let mesh = Mesh {
            material: name
                .map(|name| (self.library).material(tx, name, first_face.line, &mut self.notes)),
            ..Mesh::new(MeshSource::Geometry(geometry))
        };
        let node = Node::new(name.unwrap_or("Mesh"), Kind::Mesh(mesh));
        Ok(Branch {
            node: node.with_transform(Transform::at(origin)),
            bounds,
            children: Vec::new(),
        })
    }
}

fn gather(name: &str, branches: Vec<Branch>) -> Branch {
    match <[Branch; 1]>::try_from(branches) {
        Ok([mut only]) => {
            only.node.name = name.to_owned();
            only
        }
        Err(several) => Branch::group(name, several, middle_of_base),
    }
}

/// An origin there makes a thing stand on whatever it is put on.
fn middle_of_base(bounds: Aabb) -> Vec3 {
    bounds.centre().with_z(bounds.min.z)
}

fn note_unused_vertices(model: &Model, notes: &mut Notes) {
    let mut is_used = vec![false; model.positions.len()];
    for corner in &model.corners {
        is_used[corner.position as usize] = true;
    }
    for (number, _) in (1..).zip(is_used).filter(|&(_, is_used)| !is_used) {
        let what = "Vertices that no face uses were left out";
        notes.add(what, || format!("vertex {number}"));
    }
}
