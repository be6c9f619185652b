//! Reads an OBJ file into arrays of vertices and lists of faces.

use std::{ops::Range, path::Path};

use glam::{Vec2, Vec3};
use maquette_scene::{FileError, Progress};
use rustc_hash::FxHashMap;

use super::{
    flip_v,
    statements::{Statement, quoted, statements},
    z_up,
};
use crate::notes::Notes;

/// In our axes. Every index in it is valid.
#[derive(Default)]
pub struct Model {
    pub positions: Vec<Vec3>,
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
    let model = parser.model;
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
    for face in model.parts.iter().flat_map(|part| &part.faces) {
        (model.corners[face.corners.clone()].iter())
            .try_for_each(|corner| model.check(corner))
            .map_err(|cause| FileError::new(path, cause).at(face.line, None))?;
    }
    Ok(model)
}

impl Model {
    fn check(&self, corner: &Corner) -> Result<(), String> {
        let references = [
            ("vertex", Some(corner.position), self.positions.len()),
            ("texture coordinate", corner.uv, self.uvs.len()),
            ("normal", corner.normal, self.normals.len()),
        ];
        for (what, index, count) in references {
            if let Some(index) = index.filter(|&index| index as usize >= count) {
                let number = u64::from(index) + 1;
                return Err(format!(
                    "a face uses {what} {number}, but the file has {count}"
                ));
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Parser {
    model: Model,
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
                let (position, count) = statement.numbers(3)?;
                self.model.positions.push(z_up(position.into()));
                if count >= 6 {
                    note("Vertex colours were left out");
                }
            }
            "vt" => (self.model.uvs).push(flip_v(statement.numbers(1)?.0.into())),
            "vn" => {
                // Exporters write NaN for a face with no area. A zero normal is worked out afresh.
                let normal = statement.numbers(3).map(|(normal, _)| z_up(normal.into()));
                if normal.is_err() {
                    note("Normals that are not three numbers were worked out afresh");
                }
                (self.model.normals).push(normal.unwrap_or_default().normalize_or_zero());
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
        if corners.len() < 3 {
            let count = corners.len();
            return Err(format!("a face needs 3 corners or more, but has {count}"));
        }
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
        let mut index = |so_far: usize| {
            let Some(field) = fields.next().filter(|field| !field.is_empty()) else {
                return Ok(None);
            };
            match field.parse::<i32>().map_err(|_| malformed())? {
                0 => Err(format!(
                    "{} has an index of 0, but they count from 1",
                    quoted(word)
                )),
                number @ 1.. => Ok(Some(number as u32 - 1)),
                back => match so_far.checked_add_signed(back as isize) {
                    Some(index) => Ok(Some(index as u32)),
                    None => Err(format!(
                        "{} counts back past the start of the file",
                        quoted(word)
                    )),
                },
            }
        };
        Ok(Corner {
            position: index(self.model.positions.len())?.ok_or_else(malformed)?,
            uv: index(self.model.uvs.len())?,
            normal: index(self.model.normals.len())?,
        })
    }
}
