//! Reads the MTL files that a model names, and finds the files that they name in turn.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use glam::{DVec3, Vec3};
use maquette_geom::Color;
use maquette_scene::{Material, Resource, ResourceId, Transaction};
use rustc_hash::FxHashMap;

use super::{
    statements::{Statement, quoted, statements},
    texture::TextureMap,
};
use crate::notes::Notes;

/// The materials that a model can use. Each enters the document when it is first asked for.
#[derive(Default)]
pub struct Library {
    entries: FxHashMap<String, Entry>,
    files: BTreeSet<PathBuf>,
    is_incomplete: bool,
    materials: FxHashMap<String, ResourceId>,
    images: FxHashMap<PathBuf, ResourceId>,
}

/// The comment with which our own libraries say that they tint a picture.
pub const TINTS: &str = "# Kd multiplies map_Kd.";

/// One material of a library. MTL names no colour space, and like Blender we take it as linear.
#[derive(Default)]
struct Entry {
    diffuse: Option<Vec3>,
    /// Whether its library says that `Kd` multiplies the picture.
    is_tinted: bool,
    emission: Vec3,
    has_emission_map: bool,
    opacity: Option<f32>,
    texture: Option<Texture>,
}

struct Texture {
    map: TextureMap,
    file: PathBuf,
    /// The file and the line that name it.
    place: String,
}

impl Library {
    /// Reads the files of one `mtllib` statement.
    pub fn read(&mut self, folder: &Path, names: &str, line: usize, notes: &mut Notes) {
        // Spaces are meant to part several names, but more often they are within one.
        let is_one_name = locate(folder, names).is_file()
            || !(names.split_whitespace()).any(|name| locate(folder, name).is_file());
        let names = if is_one_name {
            vec![names]
        } else {
            names.split_whitespace().collect()
        };
        for name in names {
            let path = locate(folder, name);
            if !self.files.insert(path.clone()) {
                continue;
            }
            let text = match path.is_file() {
                true => maquette_scene::read_text(&path).map_err(|error| error.cause),
                false => Err("it was not found".to_owned()),
            };
            match text {
                Ok(text) => self.parse(&text, &path, notes),
                Err(cause) => {
                    self.is_incomplete = true;
                    let what = format!(
                        "“{name}” cannot be used ({cause}), so its materials are plain grey"
                    );
                    notes.add_at_line(&what, line);
                }
            }
        }
    }

    /// The MTL files that the model names.
    pub fn into_files(self) -> BTreeSet<PathBuf> {
        self.files
    }

    /// The material with this name, or a plain one in its place. `line` is where it is first used.
    pub fn material(
        &mut self,
        tx: &mut Transaction,
        name: &str,
        line: usize,
        notes: &mut Notes,
    ) -> ResourceId {
        if let Some(&id) = self.materials.get(name) {
            return id;
        }
        let mut material = Material::plain(name);
        if let Some(entry) = self.entries.get(name) {
            material.color = entry.color();
            let is_coloured = |diffuse: Vec3| diffuse.min_element() < diffuse.max_element();
            if let Some(Texture { place, .. }) = &entry.texture
                && entry.diffuse.is_some_and(is_coloured)
                && !entry.is_tinted
            {
                notes.add("A picture takes the place of its material's colour", || {
                    place.clone()
                });
            }
            // A map is usually dark but for a few spots, so its factor alone would light up the whole.
            if !entry.has_emission_map {
                material.emission = Color::from_linear(entry.emission.extend(1.0));
            }
            if let Some(Texture { map, file, place }) = &entry.texture {
                let image = self.images.entry(file.clone());
                material.texture =
                    Some(*image.or_insert_with(|| add_image(tx, file, place, notes)));
                (material.placement, material.sampling) = (map.placement, map.sampling);
            }
        } else if !self.is_incomplete {
            notes.add_at_line("Materials that no MTL file defines are plain grey", line);
        }
        let id = tx.add_resource(Resource::Material(material));
        self.materials.insert(name.to_owned(), id);
        id
    }

    fn parse(&mut self, text: &str, path: &Path, notes: &mut Notes) {
        let place = |line: usize| {
            let file = path.file_name().unwrap_or_default().display();
            format!("{file}, line {line}")
        };
        let folder = path.parent().unwrap_or(Path::new(""));
        let (mut name, is_tinted) = (String::new(), text.contains(TINTS));
        let (mut unkept, mut unkept_lines) = (BTreeSet::new(), Vec::new());
        for statement in statements(text) {
            let keyword = statement.keyword().to_ascii_lowercase();
            if keyword == "newmtl" {
                name = statement.rest().to_owned();
                let entry = Entry {
                    is_tinted,
                    ..Entry::default()
                };
                self.entries.insert(name.clone(), entry);
                continue;
            }
            let entry = self.entries.entry(name.clone()).or_default();
            match entry.read(&keyword, &statement, folder, &place) {
                Ok(properties) => {
                    unkept_lines.extend(properties.iter().map(|_| statement.line));
                    unkept.extend(properties);
                }
                Err(cause) => {
                    let what = format!("A material property was left out: {cause}");
                    notes.add(&what, || place(statement.line));
                }
            }
        }
        let properties = Vec::from_iter(unkept.into_iter().take(16)).join(", ");
        let what =
            format!("Materials keep colour, emission, opacity and a texture, but not {properties}");
        for line in unkept_lines {
            notes.add(&what, || place(line));
        }
    }
}

impl Entry {
    /// Returns the names of whatever the statement sets that cannot be kept.
    fn read(
        &mut self,
        keyword: &str,
        statement: &Statement,
        folder: &Path,
        place: &dyn Fn(usize) -> String,
    ) -> Result<Vec<String>, String> {
        match keyword {
            "kd" => self.diffuse = Some(channels(statement)?),
            "ke" => self.emission = channels(statement)?,
            "d" => self.opacity = Some(channels(statement)?.x),
            // Exporters disagree on which way round `Tr` is. So `d` wins wherever both are given,
            // and neither 0 nor 1 is taken to mean that a surface cannot be seen.
            "tr" => match channels(statement)?.x {
                1.0.. => {}
                transparency => _ = self.opacity.get_or_insert(1.0 - transparency),
            },
            "map_kd" => {
                let map = TextureMap::parse(statement.rest());
                let unkept = map.unkept.clone();
                self.texture = (!map.file_name.is_empty()).then(|| Texture {
                    file: locate(folder, &map.file_name),
                    place: place(statement.line),
                    map,
                });
                return Ok(unkept);
            }
            _ => {
                self.has_emission_map |= keyword == "map_ke" && !statement.rest().is_empty();
                return Ok(vec![quoted(statement.keyword())]);
            }
        }
        Ok(Vec::new())
    }

    fn color(&self) -> Color {
        let diffuse = match (self.diffuse, &self.texture) {
            // As in Blender, the picture takes the place of `Kd`, which exporters leave at a default.
            (diffuse, Some(_)) => diffuse.filter(|_| self.is_tinted).unwrap_or(Vec3::ONE),
            (diffuse, _) => diffuse.unwrap_or(Material::PLAIN.to_linear().truncate()),
        };
        let gain = (self.texture.as_ref()).map_or(1.0, |texture| texture.map.gain);
        Color::from_linear((diffuse * gain).extend(self.opacity.unwrap_or(1.0)))
    }
}

/// A statement's three numbers, or its first three times over.
fn channels(statement: &Statement) -> Result<Vec3, String> {
    let (numbers, count) = statement.numbers::<3>(1)?;
    let channels = DVec3::from(if count < 3 { [numbers[0]; 3] } else { numbers }).as_vec3();
    (channels.is_finite().then_some(channels))
        .ok_or_else(|| format!("{} needs finite numbers", quoted(statement.keyword())))
}

fn add_image(tx: &mut Transaction, path: &Path, place: &str, notes: &mut Notes) -> ResourceId {
    let image = maquette_scene::load_image(path);
    if image.content.is_err() {
        let name = path.file_name().unwrap_or_default().display();
        let what = match path.exists() {
            true => "Textures that could not be read are shown as a checkerboard",
            false => "Textures that were not found are shown as a checkerboard",
        };
        notes.add(what, || format!("“{name}” in {place}"));
    }
    tx.add_resource(Resource::Image(image))
}

/// Finds a file that was named on another system: with backslashes, in another letter case, or in
/// a folder that it has since left. If there is none, this is where it should have been.
fn locate(folder: &Path, name: &str) -> PathBuf {
    let name = name.trim_matches('"').replace('\\', "/");
    let find = |link: &str| maquette_scene::resolve_link(&folder.join("model"), link);
    let shorter = name
        .match_indices('/')
        .map(|(slash, _)| &name[slash + 1..])
        .take(32);
    [&*name]
        .into_iter()
        .chain(shorter)
        .map(find)
        .find(|path| path.is_file())
        .unwrap_or_else(|| folder.join(&name))
}
