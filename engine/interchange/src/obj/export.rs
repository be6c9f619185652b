//! Writes what a document shows as triangles in world space, an object to a node.

mod writer;

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use maquette_geom::{Aabb, Alpha, Bitmap, Color, Sampling, TriMesh, Wrap};
use maquette_scene::{
    Document, FileError, Graph, Kind, Linked, Material, Outputs, Placed, Walkmesh, sample_name,
    spell_link,
};

use self::writer::Writer;
use crate::{
    notes::Notes,
    origin, picture,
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
    let mut textures = Textures {
        outputs: &mut outputs,
        extracted: Vec::new(),
    };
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

#[derive(Clone, PartialEq, Eq, Hash)]
struct Surface {
    name: String,
    color: Color,
    emission: Color,
    /// The link to its picture, as the library spells it.
    texture: Option<String>,
    is_clamped: bool,
}

/// The files that a model's textures are in. A picture that has none gets one beside the model.
struct Textures<'a> {
    outputs: &'a mut Outputs,
    /// The pictures that have been given a file, each with that file's name.
    extracted: Vec<(&'a Linked<Bitmap>, String)>,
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
        if !mesh.colors().is_empty() {
            notes.add_for("Vertex colours were left out; glTF keeps them", node);
        }
        let piece::Surface {
            name,
            color,
            texture,
            sampling,
            emission,
            ..
        } = piece.surface;
        let is_clamped = texture.is_some() && sampling.wrap == [Wrap::Clamp; 2];
        let unwritten = Sampling {
            wrap: if is_clamped {
                Default::default()
            } else {
                sampling.wrap
            },
            ..sampling
        };
        if texture.is_some_and(|image| looks_otherwise_by_default(image, unwritten)) {
            notes.add_for(
                "Textures' wrapping, crispness and use of alpha were left out; glTF keeps them",
                node,
            );
        }
        let file = texture.and_then(|image| textures.link_to(image));
        if texture.is_some() && file.is_none() {
            notes.add_unreadable_picture(node);
        }
        let surface = Surface {
            name: one_line(&name),
            color,
            emission,
            texture: file,
            is_clamped,
        };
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

fn looks_otherwise_by_default(image: &Linked<Bitmap>, sampling: Sampling) -> bool {
    let alpha = Alpha::default();
    let has_holes = || (image.content.as_ref()).is_ok_and(|bitmap| !picture::is_opaque(bitmap));
    Sampling { alpha, ..sampling } != Sampling::default() || sampling.alpha != alpha && has_holes()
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
            surfaces.entry(face.material).or_insert_with(|| {
                let piece::Surface { name, color, .. } = walkmesh::surface(table, face.material);
                Surface {
                    name,
                    color,
                    ..Surface::plain()
                }
            });
        }
        Some(Self {
            placed,
            mesh,
            surfaces,
        })
    }
}

impl<'a> Textures<'a> {
    fn link_to(&mut self, image: &'a Linked<Bitmap>) -> Option<String> {
        if image.embedded.is_none() && sample_name(&image.path).is_none() {
            return Some(spell_link(Some(self.outputs.path()), &image.path));
        }
        if let Some((_, name)) = self.extracted.iter().find(|(known, _)| *known == image) {
            return Some(name.clone());
        }
        let (encoding, bytes) = picture::encode(image)?;
        let number = self.extracted.len() + 1;
        let stem = format!("{}.texture{number}", side_file_stem(self.outputs));
        let name = (self.outputs).add_beside(&stem, encoding.extension(), bytes.into_owned());
        self.extracted.push((image, name.clone()));
        Some(name)
    }
}

/// The model's name without its extension, as a statement can spell it.
fn side_file_stem(outputs: &Outputs) -> String {
    let stem = outputs.path().file_stem().unwrap_or_default();
    let is_unsafe = |letter: char| letter.is_control() || matches!(letter, '#' | '\\' | '"');
    (stem.to_string_lossy().trim_start_matches([' ', '-'])).replace(is_unsafe, "_")
}

impl Surface {
    fn plain() -> Self {
        let piece::Surface { name, color, .. } = piece::Surface::coloured(Material::PLAIN);
        Self {
            emission: Color::BLACK,
            name,
            color,
            texture: None,
            is_clamped: false,
        }
    }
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
