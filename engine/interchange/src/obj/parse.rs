//! Reads an OBJ file into arrays of vertices and lists of faces.

use std::{ops::Range, path::Path};

use glam::{DVec2, DVec3, Vec2, Vec3};
use maquette_geom::Color;
use maquette_scene::{FileError, Progress};
use rustc_hash::FxHashMap;

use super::{
    flip_v,
    statements::{Statement, quoted, statements},
};
use crate::{notes::Notes, origin, y_up::precise_z_up};

/// In our axes. Every index of a face is valid, and leads to finite numbers.
#[derive(Default)]
pub struct Model {
    /// The point of the file that the positions are measured from.
    pub origin: DVec3,
    pub positions: Vec<DVec3>,
    /// For each position up to the last that has one.
    pub colors: Vec<Option<Color>>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub corners: Vec<Corner>,
    /// In the order in which they first have a face.
    pub parts: Vec<Part>,
    /// What follows each `mtllib`, with its line.
    pub libraries: Vec<(String, usize)>,
}

/// The faces that have the same object, group and material.
pub struct Part {
    pub label: Label,
    pub faces: Vec<Face>,
}

/// Any of the names may be empty.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Label {
    /// Counts `o` statements, since two objects may have one name.
    pub object_number: usize,
    pub object: String,
    pub group: String,
    pub material: String,
}

pub struct Face {
    pub corners: Range<usize>,
    /// Zero if it is flat.
    pub smoothing_group: u32,
    pub line: usize,
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

pub fn parse(
    text: &str,
    path: &Path,
    progress: &Progress,
    notes: &mut Notes,
) -> Result<Model, FileError> {
    let mut parser = Parser::default();
    for (index, statement) in statements(text).enumerate() {
        if index % 4096 == 0 {
            let fraction = statement.offset as f32 / text.len() as f32;
            (progress.report(fraction * 0.6)).map_err(|cause| FileError::new(path, cause))?;
        }
        (parser.read(&statement, notes))
            .map_err(|cause| FileError::new(path, cause).at(statement.line, None))?;
    }
    let mut model = parser.model;
    let white = if parser
        .colors
        .iter()
        .flatten()
        .any(|it| it.max_element() >= 2.0)
    {
        255.0
    } else {
        1.0
    };
    let color = |channels: Option<Vec3>| Some(Color::from_unit((channels? / white).extend(1.0)));
    model.colors = parser.colors.into_iter().map(color).collect();
    if model.parts.is_empty() {
        return Err(match statements(text).next() {
            None => FileError::new(path, "it is empty"),
            Some(first) if model.positions.is_empty() => {
                let start = quoted(first.keyword());
                let cause =
                    format!("it is not an OBJ model: it starts with {start} and has no vertices");
                FileError::new(path, cause).at(first.line, None)
            }
            Some(_) => FileError::new(path, "it has vertices but no faces, so nothing to show"),
        });
    }
    // A face may come before its vertices, so indices can only be checked now.
    model.check_faces(path, notes)?;
    let used = model.corners_in_use();
    let origin = origin::choose(used.map(|corner| model.positions[corner.position as usize]));
    model.positions.iter_mut().for_each(|at| *at -= origin);
    Ok(Model { origin, ..model })
}

impl Model {
    fn corners_in_use(&self) -> impl Iterator<Item = &Corner> {
        let faces = self.parts.iter().flat_map(|part| &part.faces);
        faces.flat_map(|face| &self.corners[face.corners.clone()])
    }

    /// Refuses a face that lacks a vertex, and drops whatever else a face cannot use.
    fn check_faces(&mut self, path: &Path, notes: &mut Notes) -> Result<(), FileError> {
        let first_line = self.parts[0].faces[0].line;
        for face in self.parts.iter().flat_map(|part| &part.faces) {
            for corner in &mut self.corners[face.corners.clone()] {
                let (number, count) = (corner.position as usize + 1, self.positions.len());
                if number > count {
                    let cause = format!("a face uses vertex {number}, but the file has {count}");
                    return Err(FileError::new(path, cause).at(face.line, None));
                }
                let uv = corner.uv.take_if(|uv| *uv as usize >= self.uvs.len());
                let normal = (corner.normal).take_if(|it| *it as usize >= self.normals.len());
                if uv.or(normal).is_some() {
                    let what = "Texture coordinates and normals that the file lacks were left out";
                    notes.add_at_line(what, face.line);
                }
            }
        }
        let is_finite = |corner: &Corner| self.positions[corner.position as usize].is_finite();
        for part in &mut self.parts {
            part.faces.retain(|face| {
                let is_whole = self.corners[face.corners.clone()].iter().all(is_finite);
                if !is_whole {
                    let what = "Faces with a vertex that is not a finite number were left out";
                    notes.add_at_line(what, face.line);
                }
                is_whole
            });
        }
        self.parts.retain(|part| !part.faces.is_empty());
        if self.parts.is_empty() {
            let cause = "every face has a vertex that is not a finite number";
            return Err(FileError::new(path, cause).at(first_line, None));
        }
        Ok(())
    }
}

#[derive(Default)]
struct Parser {
    model: Model,
    /// As the file has them, which is in sRGB, from 0 to either 1 or 255.
    colors: Vec<Option<Vec3>>,
    label: Label,
    smoothing_group: u32,
    part_of_label: FxHashMap<Label, usize>,
    /// The part for `label`, once a face has asked for it.
    part: Option<usize>,
}

impl Parser {
    fn read(&mut self, statement: &Statement, notes: &mut Notes) -> Result<(), String> {
        let mut note = |what: &str| notes.add_at_line(what, statement.line);
        match statement.keyword() {
            "v" => {
                let ([x, y, z, red, green, blue], count) = statement.numbers(3)?;
                if count >= 6 {
                    self.colors.resize(self.model.positions.len(), None);
                    self.colors.push(
                        Some(DVec3::new(red, green, blue).as_vec3()).filter(|it| it.is_finite()),
                    );
                }
                self.model.positions.push(precise_z_up(DVec3::new(x, y, z)));
            }
            "vt" => {
                let mut uv = DVec2::from(statement.numbers(1)?.0).as_vec2();
                if !uv.is_finite() {
                    note("Texture coordinates that are not finite numbers became zero");
                    uv = Vec2::select(uv.is_finite_mask(), uv, Vec2::ZERO);
                }
                self.model.uvs.push(flip_v(uv));
            }
            "vn" => {
                // Exporters write NaN for a face with no area. A zero normal is worked out afresh.
                let normal = statement.numbers(3).ok();
                let normal = normal.map(|(normal, _)| precise_z_up(normal.into()).as_vec3());
                let normal = normal.filter(|normal| normal.is_finite());
                if normal.is_none() {
                    note("Normals that are not three numbers were worked out afresh");
                }
                (self.model.normals).push(normal.unwrap_or_default().normalize_or_zero());
            }
            // Some exporters write a loose edge as a face.
            "f" | "fo" if statement.arguments().nth(2).is_none() => {
                note("Faces with fewer than three corners were left out")
            }
            "f" | "fo" => self.face(statement)?,
            "o" => {
                let label = self.relabel();
                label.object_number += 1;
                label.object = statement.rest().to_owned();
                label.group.clear();
            }
            "g" => self.relabel().group = statement.rest().to_owned(),
            "usemtl" => self.relabel().material = statement.rest().to_owned(),
            "mtllib" => (self.model.libraries).push((statement.rest().to_owned(), statement.line)),
            "s" => {
                self.smoothing_group = match statement.arguments().next() {
                    Some("on") => 1,
                    group => group.and_then(|group| group.parse().ok()).unwrap_or(0),
                };
            }
            "p" => note("Points were left out"),
            "l" => note("Lines were left out"),
            "curv" | "curv2" | "surf" => note("Free-form curves and surfaces were left out"),
            // These only describe a free-form curve or surface.
            "vp" | "cstype" | "deg" | "bmat" | "step" | "parm" | "trim" | "hole" | "scrv"
            | "sp" | "end" | "con" => {}
            keyword => note(&format!("{} statements were left out", quoted(keyword))),
        }
        Ok(())
    }

    fn relabel(&mut self) -> &mut Label {
        self.part = None;
        &mut self.label
    }

    fn face(&mut self, statement: &Statement) -> Result<(), String> {
        let first = self.model.corners.len();
        for word in statement.arguments() {
            let corner = self.corner(word)?;
            self.model.corners.push(corner);
        }
        let corners = first..self.model.corners.len();
        let parts = &mut self.model.parts;
        let part = *self.part.get_or_insert_with(|| {
            let part = self.part_of_label.entry(self.label.clone());
            *part.or_insert_with(|| {
                let (label, faces) = (self.label.clone(), Vec::new());
                parts.push(Part { label, faces });
                parts.len() - 1
            })
        });
        parts[part].faces.push(Face {
            corners,
            smoothing_group: self.smoothing_group,
            line: statement.line,
        });
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<Corner, String> {
        let malformed = || {
            let word = quoted(word);
            format!("{word} is not a corner: write v, v/vt, v//vn or v/vt/vn in whole numbers")
        };
        let mut fields = word.splitn(3, '/');
        let mut number = || {
            let field = fields.next().filter(|field| !field.is_empty());
            let number = field.map(str::parse::<i32>).transpose();
            number.map_err(|_| malformed())
        };
        let (position, uv, normal) = (number()?.ok_or_else(malformed)?, number()?, number()?);
        let position = index(position, self.model.positions.len()).ok_or_else(|| {
            let fault = match position {
                0 => "has an index of 0, but they count from 1",
                _ => "counts back past the start of the file",
            };
            format!("{} {fault}", quoted(word))
        })?;
        // Exporters write 0 or -1 for a texture coordinate or a normal that a corner does not have.
        Ok(Corner {
            position,
            uv: uv.and_then(|uv| index(uv, self.model.uvs.len())),
            normal: normal.and_then(|normal| index(normal, self.model.normals.len())),
        })
    }
}

/// The index that a number stands for: it counts from 1, or back from the end of a list so far.
fn index(number: i32, so_far: usize) -> Option<u32> {
    match number {
        0 => None,
        1.. => Some(number as u32 - 1),
        back => Some(so_far.checked_add_signed(back as isize)? as u32),
    }
}
