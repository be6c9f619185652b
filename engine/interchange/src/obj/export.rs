//! Writes what a document shows as triangles in world space, an object to a node.

use std::{
    fmt::{self, Write},
    path::{Path, PathBuf},
};

use glam::{Affine3A, Vec3};
use maquette_geom::{Color, Tessellation, TriMesh};
use maquette_scene::{Document, FileError, Form, Graph, Kind, Material, Placed, Resource};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{flip_v, y_up};
use crate::notes::Notes;

/// How far a shape's triangles may stray from its curves, as a fraction of its size.
const TOLERANCE: f32 = 1e-3;

pub fn export(document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
    let graph = Graph::new(document);
    let mut notes = Notes::default();
    notes.add_root(document.root(), &[]);
    let mut objects = Vec::new();
    for (slot, placed) in graph.iter() {
        if placed.visible && graph.children(slot).len() > 0 {
            notes.add_for(
                "Groups were flattened, since OBJ has no hierarchy",
                &placed.node,
            );
        }
        let pieces = pieces(document, placed, &mut notes);
        if !pieces.is_empty() {
            objects.push((one_line(&placed.node.name), pieces));
        }
    }
    if objects.is_empty() {
        let cause = "there is nothing to write: OBJ holds only visible meshes and shapes";
        return Err(FileError::new(path, cause));
    }

    let all_pieces = || objects.iter().flat_map(|(_, pieces)| pieces);
    let mut writer = Writer::default();
    if all_pieces().any(|piece| piece.surface != Surface::plain()) {
        let library = path.with_extension("mtl");
        let text = writer.name_materials(all_pieces().map(|piece| &piece.surface), &library);
        maquette_scene::write_atomically(&library, text.as_bytes())?;
    }
    for (name, pieces) in &objects {
        (writer.object(name, pieces)).expect("writing to a string cannot fail");
    }
    maquette_scene::write_atomically(path, writer.text.as_bytes())?;
    Ok(notes.into_sentences())
}

/// Triangles in the world, all of one material.
struct Piece {
    mesh: TriMesh,
    surface: Surface,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Surface {
    name: String,
    color: Color,
    texture: Option<PathBuf>,
}

fn pieces(document: &Document, placed: &Placed, notes: &mut Notes) -> Vec<Piece> {
    let node = &*placed.node;
    if !placed.visible {
        if placed.form.is_some() {
            notes.add_hidden(node);
        }
        return Vec::new();
    }
    notes.add_native_only(node);
    if let Kind::Shape(shape) = &node.kind
        && shape.fill.is_some()
        && shape.gradient.is_some()
    {
        notes.add_for("Gradients became their average colour", node);
    }
    let meshes = match (placed.solid.as_ref().or(placed.form.as_ref()), &node.kind) {
        (
            Some(Form::Mesh {
                mesh,
                world_from_local,
                color,
                ..
            }),
            Kind::Shape(shape),
        ) => {
            notes.add_for("Thick shapes became solids of one colour", node);
            let color = shape
                .flat_fill()
                .map_or(*color, |fill| fill.faded(placed.opacity));
            vec![(
                mesh.transformed(*world_from_local).ok(),
                Surface::coloured(color),
            )]
        }
        (
            Some(Form::Mesh {
                mesh,
                world_from_local,
                color,
                ..
            }),
            Kind::Mesh(kind),
        ) => {
            let resource = |id| document.resource_for(&placed.address, id);
            let mut surface = Surface::coloured(*color);
            if let Some(Resource::Material(material)) = kind.material.and_then(resource) {
                surface.name = one_line(&material.name);
                if let Some(Resource::Image(image)) = material.texture.and_then(resource) {
                    surface.texture = Some(image.path.clone());
                }
            }
            vec![(mesh.transformed(*world_from_local).ok(), surface)]
        }
        (
            Some(Form::Figure {
                figure,
                world_from_local,
                stroke,
                ..
            }),
            Kind::Shape(shape),
        ) => {
            let fill = shape.flat_fill().unwrap_or_default().faded(placed.opacity);
            notes.add_for("Shapes became triangles, with no drawing order", node);
            let tolerance = figure.bounds().size().max_element() * TOLERANCE;
            let parts = [
                (figure.tessellate_fill(tolerance), fill),
                (figure.tessellate_stroke(tolerance), *stroke),
            ];
            let in_world =
                |(flat, color)| (lay(&flat, *world_from_local), Surface::coloured(color));
            parts.map(in_world).into()
        }
        (Some(Form::Mesh { .. }), _) => {
            notes.add_for("Linked files that could not be read were left out", node);
            Vec::new()
        }
        (_, Kind::Anchor(_)) => {
            notes.add_anchor(node);
            Vec::new()
        }
        _ => Vec::new(),
    };
    let mut pieces = Vec::new();
    for (mesh, surface) in meshes {
        match mesh {
            Some(mesh) if mesh.triangles().is_empty() => {}
            Some(mesh) => pieces.push(Piece { mesh, surface }),
            None => notes.add_for("Objects too large to measure were left out", node),
        }
    }
    pieces
}

/// Flat triangles as a mesh in the world, all facing their local +Z.
fn lay(flat: &Tessellation, world_from_local: Affine3A) -> Option<TriMesh> {
    let upwards = |&[a, b, c]: &[u32; 3]| {
        let [p, q, r] = [a, b, c].map(|index| flat.vertices[index as usize]);
        if (q - p).perp_dot(r - p) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    let in_world = |at: &glam::Vec2| world_from_local.transform_point3(at.extend(0.0));
    let positions = flat.vertices.iter().map(in_world).collect();
    let triangles = flat.indices.as_chunks().0.iter().map(upwards).collect();
    TriMesh::new(positions, Vec::new(), Vec::new(), triangles).ok()
}

impl Surface {
    fn plain() -> Self {
        Self::coloured(Material::PLAIN)
    }

    fn coloured(color: Color) -> Self {
        Self {
            name: color.to_string().replace('#', "Colour_"),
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
    /// Links the model to a library, and returns that library's text.
    fn name_materials<'a>(
        &mut self,
        surfaces: impl Iterator<Item = &'a Surface>,
        library: &Path,
    ) -> String {
        let file_name = library.file_name().unwrap_or_default().display();
        self.text.push_str(&format!("mtllib {file_name}\n"));
        // A link's `..` is resolved from where the folder really is.
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = real(&Path::new(".").join(library.parent().unwrap_or(Path::new(""))));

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
            if !surface.color.is_opaque() {
                text.push_str(&format!("d {opacity:.4}\n"));
            }
            if let Some(image) = surface.texture.as_deref().map(real) {
                let link = pathdiff::diff_paths(&image, &folder).unwrap_or(image);
                let link = link.to_string_lossy().replace('\\', "/");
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
