//! Writes what a document shows as triangles in world space, an object to a node.

use std::{
    collections::BTreeMap,
    fmt::{self, Write},
};

use glam::Vec3;
use maquette_geom::{Alpha, Bitmap, Color, Sampling, TriMesh};
use maquette_scene::{
    Document, FileError, Graph, Kind, Linked, Material, Outputs, Placed, Walkmesh, sample_name,
    spell_link,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{flip_v, y_up};
use crate::{
    notes::Notes,
    picture,
    piece::{self, TOO_LARGE},
    walkmesh,
};

pub fn export(document: &Document, mut outputs: Outputs) -> Result<Vec<String>, FileError> {
    let graph = Graph::new(document);
    let mut notes = Notes::default();
    notes.add_root(document.root(), &[]);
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
    let mut writer = Writer::default();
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
        if placed.form.is_some() {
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
        let Ok(mesh) = piece.mesh.transformed(piece.world_from_mesh) else {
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
        } = piece.surface;
        if texture.is_some_and(|image| looks_otherwise_by_default(image, sampling)) {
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
        };
        pieces.push(Piece { mesh, surface });
    }
    pieces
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
        } else if !mesh
            .bounds()
            .transformed(placed.world_from_node)
            .size()
            .is_finite()
        {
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
        }
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    material_names: FxHashMap<Surface, String>,
    /// How many of each have been written, since indices run on from one object to the next.
    positions: usize,
    uvs: usize,
    normals: usize,
}

impl Writer {
    /// Gives each surface a name, and returns the text of the library that defines them.
    fn name_materials<'a>(&mut self, surfaces: impl Iterator<Item = &'a Surface>) -> String {
        let (mut text, mut taken) = (String::new(), FxHashSet::default());
        for surface in surfaces {
            if self.material_names.contains_key(surface) {
                continue;
            }
            let mut name = surface.name.clone();
            while !taken.insert(name.clone()) {
                name = format!("{name}.{}", taken.len());
            }
            let [red, green, blue, opacity] = surface.color.to_unit().to_array();
            text.push_str(&format!(
                "newmtl {name}\nKd {red:.4} {green:.4} {blue:.4}\n"
            ));
            if surface.emission != Color::BLACK {
                let [red, green, blue, _] = surface.emission.to_unit().to_array();
                text.push_str(&format!("Ke {red:.4} {green:.4} {blue:.4}\n"));
            }
            if !surface.color.is_opaque() {
                text.push_str(&format!("d {opacity:.4}\n"));
            }
            if let Some(link) = &surface.texture {
                text.push_str(&format!("map_Kd {link}\n"));
            }
            text.push('\n');
            self.material_names.insert(surface.clone(), name);
        }
        text
    }

    fn object(&mut self, name: &str, pieces: &[Piece]) -> fmt::Result {
        writeln!(self.text, "o {name}")?;
        for Piece { mesh, surface } in pieces {
            let position_numbers = self.write_positions(mesh)?;
            for uv in mesh.uvs().iter().copied().map(flip_v) {
                writeln!(self.text, "vt {} {}", uv.x, uv.y)?;
            }
            for &normal in mesh.normals() {
                self.write_vector("vn", normal)?;
            }
            if let Some(material) = self.material_names.get(surface) {
                writeln!(self.text, "usemtl {material}")?;
            }
            for triangle in mesh.triangles() {
                self.text.push('f');
                for index in triangle.map(|index| index as usize) {
                    let (uv, normal) = (self.uvs + index + 1, self.normals + index + 1);
                    write!(self.text, " {}", position_numbers[index])?;
                    match (mesh.uvs().is_empty(), mesh.normals().is_empty()) {
                        (true, true) => {}
                        (false, true) => write!(self.text, "/{uv}")?,
                        (true, false) => write!(self.text, "//{normal}")?,
                        (false, false) => write!(self.text, "/{uv}/{normal}")?,
                    }
                }
                self.text.push('\n');
            }
            self.uvs += mesh.uvs().len();
            self.normals += mesh.normals().len();
        }
        Ok(())
    }

    fn floor(&mut self, floor: &Floor) -> fmt::Result {
        let world_from_node = floor.placed.world_from_node;
        writeln!(self.text, "o {}", one_line(&floor.placed.node.name))?;
        for at in floor.mesh.vertices() {
            self.write_vector("v", world_from_node.transform_point3(at))?;
        }
        let (is_mirrored, mut material) = (world_from_node.matrix3.determinant() < 0.0, None);
        for face in floor.mesh.faces() {
            if material.replace(face.material) != Some(face.material) {
                let name = &self.material_names[&floor.surfaces[&face.material]];
                writeln!(self.text, "usemtl {name}")?;
            }
            let [a, b, c] = face
                .corners
                .map(|corner| self.positions + corner as usize + 1);
            let [a, c] = if is_mirrored { [c, a] } else { [a, c] };
            writeln!(self.text, "f {a} {b} {c}")?;
        }
        self.positions += floor.mesh.vertex_count() as usize;
        Ok(())
    }

    /// Returns the number that each vertex has in the file. Those that were split only by a normal
    /// or a texture seam share one again, so that other programs see a connected surface.
    fn write_positions(&mut self, mesh: &TriMesh) -> Result<Vec<usize>, fmt::Error> {
        let may_be_split = !mesh.normals().is_empty() || !mesh.uvs().is_empty();
        let mut number_at = FxHashMap::default();
        let mut numbers = Vec::with_capacity(mesh.positions().len());
        for &position in mesh.positions() {
            let mut number = self.positions + 1;
            if may_be_split {
                let bits = position.to_array().map(f32::to_bits);
                number = *number_at.entry(bits).or_insert(number);
            }
            if number > self.positions {
                self.positions = number;
                self.write_vector("v", position)?;
            }
            numbers.push(number);
        }
        Ok(numbers)
    }

    fn write_vector(&mut self, keyword: &str, vector: Vec3) -> fmt::Result {
        let Vec3 { x, y, z } = y_up(vector);
        writeln!(self.text, "{keyword} {x} {y} {z}")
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
