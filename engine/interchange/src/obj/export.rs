//! Writes what a document shows as triangles in world space, an object to a node.

mod library;
mod writer;

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use maquette_geom::{Aabb, TriMesh};
use maquette_scene::{Document, FileError, Graph, Kind, Outputs, Placed, Walkmesh};

use self::{
    library::{Surface, Textures},
    writer::Writer,
};
use crate::{
    notes::Notes,
    origin,
    piece::{self, TOO_LARGE},
    walkmesh,
};

/// Beyond this many metres, adding an object's place to its vertices needs double precision.
const FAR: f32 = 1000.0;

/// No vertex is written that is more metres than this from the origin, since no node could be put there.
const FARTHEST: f32 = 1e9;

pub fn export(document: &Document, mut outputs: Outputs) -> Result<Vec<String>, FileError> {
    let graph = Graph::new(document);
    let mut notes = Notes::default();
    let origin = origin::recorded(document.root());
    notes.add_root(document.root(), origin.map_or(&[], |_| &origin::FIELDS));
    notes.add_clips(document, &graph);
    notes.add_sky(document);
    if document.bake().is_some() {
        notes.add_for("Baked light was left out", document.root());
    }
    let mut textures = Textures::new(&mut outputs);
    let (mut objects, mut floors) = (Vec::new(), Vec::new());
    for (slot, placed) in graph.iter() {
        if placed.visible && graph.children(slot).len() > 0 {
            notes.add_for(
                "Groups were flattened, since OBJ has no hierarchy",
                &placed.node,
            );
        }
        if let Kind::Walkmesh(mesh) = &placed.node.kind {
            floors.extend(Floor::new(document, placed, mesh, &mut notes));
            continue;
        }
        let pieces = pieces(document, placed, &mut textures, &mut notes);
        if !pieces.is_empty() {
            objects.push((one_line(&placed.node.name), pieces));
        }
    }
    if objects.is_empty() && floors.is_empty() {
        let cause = "there is nothing to write: OBJ holds only visible meshes and shapes";
        return Err(FileError::new(outputs.path(), cause));
    }

    let surfaces = || {
        let pieces = objects.iter().flat_map(|(_, pieces)| pieces);
        (pieces.map(|piece| &piece.surface))
            .chain(floors.iter().flat_map(|floor| floor.surfaces.values()))
    };
    let mut writer = Writer::new(origin.unwrap_or_default());
    if surfaces().any(|surface| *surface != Surface::plain()) {
        let library = writer.name_materials(surfaces());
        let name = outputs.add_beside(&side_file_stem(&outputs), "mtl", library.into_bytes());
        writer.text.push_str(&format!("mtllib {name}\n"));
        for receipt in outputs.receipts() {
            writer.text.push_str(&format!("# {receipt}\n"));
        }
    }
    for (name, pieces) in &objects {
        (writer.object(name, pieces)).expect("writing to a string cannot fail");
    }
    for floor in &floors {
        (writer.floor(floor)).expect("writing to a string cannot fail");
    }
    outputs.write(writer.text.as_bytes())?;
    Ok(notes.into_sentences())
}

/// Triangles in the world, all of one material.
struct Piece {
    mesh: TriMesh,
    /// Where the mesh's origin is. It is zero unless the piece is far away.
    place: Vec3,
    surface: Surface,
}

/// A walkmesh, whose faces share their vertices whatever their materials.
struct Floor<'a> {
    placed: &'a Placed,
    mesh: &'a Walkmesh,
    surfaces: BTreeMap<u32, Surface>,
}

fn pieces<'a>(
    document: &'a Document,
    placed: &Placed,
    textures: &mut Textures<'a>,
    notes: &mut Notes,
) -> Vec<Piece> {
    let node = &*placed.node;
    if !placed.visible {
        if placed.drawable.is_some() {
            notes.add_hidden(node);
        }
        return Vec::new();
    }
    notes.add_native_only(node);
    if let Kind::Anchor(_) = node.kind {
        notes.add_anchor(node);
    }
    if placed.is_skinned() {
        notes.add_for(
            "Skins were fixed in their present pose; glTF keeps them",
            node,
        );
    }
    let mut pieces = Vec::new();
    for piece in piece::pieces(document, placed, notes) {
        let (place, from_mesh) = split_off_far_place(piece.world_from_mesh);
        let mesh = piece.mesh.transformed(from_mesh).ok();
        let Some(mesh) = mesh.filter(|mesh| is_in_reach(mesh.bounds(), place)) else {
            notes.add_for(TOO_LARGE, node);
            continue;
        };
        for (is_lost, what) in [
            (
                mesh.colors().iter().any(|it| !it.is_opaque()),
                "The alpha of vertex colours was left out; glTF keeps it",
            ),
            (
                mesh.has_strokes(),
                "Points and lines were left out; glTF keeps them",
            ),
            (
                !mesh.morphs().is_empty(),
                "Morph targets were fixed at their present weights; glTF keeps them",
            ),
        ] {
            if is_lost {
                notes.add_for(what, node);
            }
        }
        if mesh.triangles().is_empty() {
            continue;
        }
        let surface = Surface::new(&piece.surface, node, textures, notes);
        pieces.push(Piece {
            mesh,
            place,
            surface,
        });
    }
    pieces
}

/// Parts a transform into a translation that is too large to apply in single precision, and the rest.
fn split_off_far_place(mut transform: Affine3A) -> (Vec3, Affine3A) {
    match transform.translation.length() > FAR {
        true => (std::mem::take(&mut transform.translation).into(), transform),
        false => (Vec3::ZERO, transform),
    }
}

fn is_in_reach(bounds: Aabb, place: Vec3) -> bool {
    [bounds.min, bounds.max]
        .iter()
        .all(|&corner| (corner + place).abs().cmple(Vec3::splat(FARTHEST)).all())
}

impl<'a> Floor<'a> {
    fn new(
        document: &Document,
        placed: &'a Placed,
        mesh: &'a Walkmesh,
        notes: &mut Notes,
    ) -> Option<Self> {
        let node = &*placed.node;
        if mesh.face_count() == 0 {
            return None;
        } else if !placed.visible {
            notes.add_hidden(node);
            return None;
        } else if !is_in_reach(
            mesh.bounds().transformed(placed.world_from_node),
            Vec3::ZERO,
        ) {
            notes.add_for(TOO_LARGE, node);
            return None;
        }
        notes.add_room(node);
        notes.add_fields_and_lock(node);
        if walkmesh::transitions(mesh).next().is_some() {
            notes.add_for("Room transitions were left out; glTF keeps them", node);
        }
        let (table, mut surfaces) = (document.surfaces(), BTreeMap::new());
        for face in mesh.faces() {
            surfaces
                .entry(face.material)
                .or_insert_with(|| Surface::flat(&walkmesh::surface(table, face.material)));
        }
        Some(Self {
            placed,
            mesh,
            surfaces,
        })
    }
}

/// The model's name without its extension, as a statement can spell it.
fn side_file_stem(outputs: &Outputs) -> String {
    let stem = outputs.path().file_stem().unwrap_or_default();
    let is_unsafe = |letter: char| letter.is_control() || matches!(letter, '#' | '\\' | '"');
    (stem.to_string_lossy().trim_start_matches([' ', '-'])).replace(is_unsafe, "_")
}

/// A name that can neither end its line early nor run on into the next.
fn one_line(name: &str) -> String {
    match name
        .replace(char::is_control, " ")
        .replace('\\', "/")
        .trim()
    {
        "" => "Unnamed".to_owned(),
        name => name.to_owned(),
    }
}
