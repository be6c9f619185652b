//! Spells the statements of a model and of its library.

use std::fmt::{self, Write};

use glam::{DVec3, Vec3};
use maquette_geom::TriMesh;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Floor, Piece, Surface, one_line, split_off_far_place};
use crate::{
    obj::flip_v,
    y_up::{precise_y_up, y_up},
};

#[derive(Default)]
pub(super) struct Writer {
    pub text: String,
    /// Where the document's origin is in the file.
    origin: DVec3,
    material_names: FxHashMap<Surface, String>,
    /// How many of each have been written, since indices run on from one object to the next.
    positions: usize,
    uvs: usize,
    normals: usize,
}

impl Writer {
    pub fn new(origin: DVec3) -> Self {
        Self {
            origin,
            ..Self::default()
        }
    }

    /// Gives each surface a name, and returns the text of the library that defines them.
    pub fn name_materials<'a>(&mut self, surfaces: impl Iterator<Item = &'a Surface>) -> String {
        let (mut text, mut taken) = (String::new(), FxHashSet::default());
        for surface in surfaces {
            if self.material_names.contains_key(surface) {
                continue;
            }
            let mut name = surface.name.clone();
            while !taken.insert(name.clone()) {
                name = format!("{name}.{}", taken.len());
            }
            text.push_str(&format!("newmtl {name}\n{}\n", surface.statements));
            self.material_names.insert(surface.clone(), name);
        }
        text
    }

    pub fn object(&mut self, name: &str, pieces: &[Piece]) -> fmt::Result {
        writeln!(self.text, "o {name}")?;
        for Piece {
            mesh,
            place,
            surface,
        } in pieces
        {
            let position_numbers = self.write_positions(mesh, *place)?;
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

    pub fn floor(&mut self, floor: &Floor) -> fmt::Result {
        let (place, from_node) = split_off_far_place(floor.placed.world_from_node);
        writeln!(self.text, "o {}", one_line(&floor.placed.node.name))?;
        for at in floor.mesh.vertices() {
            self.write_position(from_node.transform_point3(at), place)?;
        }
        let (is_mirrored, mut material) = (from_node.matrix3.determinant() < 0.0, None);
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
    fn write_positions(&mut self, mesh: &TriMesh, place: Vec3) -> Result<Vec<usize>, fmt::Error> {
        let may_be_split = !mesh.normals().is_empty() || !mesh.uvs().is_empty();
        let mut number_at = FxHashMap::default();
        let mut numbers = Vec::with_capacity(mesh.positions().len());
        for (vertex, &position) in mesh.positions().iter().enumerate() {
            let color = mesh.colors().get(vertex).copied();
            let mut number = self.positions + 1;
            if may_be_split {
                let bits = position.to_array().map(f32::to_bits);
                number = *number_at.entry((bits, color)).or_insert(number);
            }
            if number > self.positions {
                self.positions = number;
                self.write_position(position, place)?;
                if let Some([red, green, blue, _]) = color.map(|it| it.to_unit().to_array()) {
                    // It goes on the position's line.
                    self.text.pop();
                    writeln!(self.text, " {red:.4} {green:.4} {blue:.4}")?;
                }
            }
            numbers.push(number);
        }
        Ok(numbers)
    }

    /// `position` is measured from `place`.
    fn write_position(&mut self, position: Vec3, place: Vec3) -> fmt::Result {
        let shift = self.origin + place.as_dvec3();
        if shift == DVec3::ZERO {
            return self.write_vector("v", position);
        }
        // The digits beyond those that the position itself has are only noise.
        let digits = position.abs().max_element().max(1.0).log10() as i32;
        let grain = 10.0_f64.powi(6 - digits);
        let whole = ((position.as_dvec3() + shift) * grain).round() / grain;
        let DVec3 { x, y, z } = precise_y_up(whole + 0.0);
        writeln!(self.text, "v {x} {y} {z}")
    }

    fn write_vector(&mut self, keyword: &str, vector: Vec3) -> fmt::Result {
        let Vec3 { x, y, z } = y_up(vector);
        writeln!(self.text, "{keyword} {x} {y} {z}")
    }
}
