//! Reads the MTL files that a model names, and finds the files that they name in turn.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use glam::Vec3;
use maquette_geom::{Bitmap, Color, MapKind};
use maquette_scene::{Linked, Map, Material, Resource, ResourceId, Transaction};
use rustc_hash::FxHashMap;

use super::{
    entry::{Channel, Entry, Texture},
    pictures,
    statements::statements,
    texture::TextureMap,
};
use crate::{notes::Notes, picture, tree};

/// The materials that a model can use. Each enters the document when it is first asked for.
#[derive(Default)]
pub struct Library {
    entries: FxHashMap<String, Entry>,
    files: BTreeSet<PathBuf>,
    is_incomplete: bool,
    materials: FxHashMap<String, ResourceId>,
    pictures: Pictures,
}

/// The pictures that have been read or made so far.
#[derive(Default)]
struct Pictures {
    read: FxHashMap<PathBuf, Linked<Bitmap>>,
    /// By what has been done to which files. A file that is only linked has had nothing done to it.
    added: FxHashMap<(&'static str, Vec<Option<PathBuf>>), Option<ResourceId>>,
    /// The files that other pictures have been made of.
    sources: BTreeSet<PathBuf>,
}

/// The comment with which our own libraries say that they tint a picture.
pub const TINTS: &str = "# Kd multiplies map_Kd.";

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

    /// The MTL files that the model names, and the pictures that others have been made of.
    pub fn into_files(self) -> BTreeSet<PathBuf> {
        &self.files | &self.pictures.sources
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
            (material.color, material.emission) = (entry.color(), entry.emission().0);
            material.factors = entry.factors();
            let is_coloured = |diffuse: Vec3| diffuse.min_element() < diffuse.max_element();
            if let Some(Texture { place, .. }) = entry.textures.get(&Channel::Color)
                && entry.diffuse.is_some_and(is_coloured)
                && !entry.is_tinted
            {
                notes.add("A picture takes the place of its material's colour", || {
                    place.clone()
                });
            }
            self.pictures.add_maps(tx, entry, &mut material, notes);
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
                self.entries.insert(name.clone(), Entry::new(is_tinted));
                continue;
            }
            let entry = self.entries.entry(name.clone()).or_default();
            let find = |map: TextureMap| Texture {
                file: locate(folder, &map.file_name),
                place: place(statement.line),
                map,
            };
            match entry.read(&keyword, &statement, find) {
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
        let what = format!("Materials have no place for {properties}");
        for line in unkept_lines {
            notes.add(&what, || place(line));
        }
    }
}

impl Pictures {
    fn add_maps(
        &mut self,
        tx: &mut Transaction,
        entry: &Entry,
        material: &mut Material,
        notes: &mut Notes,
    ) {
        for texture in entry.textures.values() {
            self.read(texture, notes);
        }
        let texture = |channel| entry.textures.get(&channel);
        let readable =
            |pictures: &Self, channel| texture(channel).filter(|it| pictures.bitmap(it).is_some());

        let (color, mask) = (texture(Channel::Color), readable(self, Channel::Opacity));
        let is_own_alpha = |it: &Texture| {
            mask.is_some_and(|mask| mask.file == it.file)
                && picture::has_holes(&self.read[&it.file])
        };
        let map = match (color, mask) {
            (Some(color), _)
                if mask.is_none() || is_own_alpha(color) || self.bitmap(color).is_none() =>
            {
                self.link(tx, color)
            }
            (_, Some(_)) => self.make(tx, "masked", [color, mask], |[color, mask]| {
                pictures::masked(color, mask?)
            }),
            (_, None) => None,
        };
        material.set_map(MapKind::Color, map);
        if let Some(Resource::Image(Linked {
            content: Ok(bitmap),
            ..
        })) = mask.and(map).and_then(|map| tx.resource(map.image))
        {
            material.sampling.alpha = pictures::meaning_of_alpha(bitmap);
        }

        let [roughness, metallic] =
            [Channel::Roughness, Channel::Metallic].map(|it| readable(self, it));
        let map = self.make(
            tx,
            "packed",
            [roughness, metallic],
            |[roughness, metallic]| pictures::packed(roughness, metallic),
        );
        material.set_map(MapKind::MetallicRoughness, map);
        let factors = &mut material.factors;
        factors.roughness = map
            .and(roughness)
            .map_or(factors.roughness, |it| it.map.gain);
        factors.metallic = map.and(metallic).map_or(factors.metallic, |it| it.map.gain);

        if let Some(bump) = texture(Channel::Normal).or(texture(Channel::Bump)) {
            material.factors.normal_strength = bump.map.bump;
            let map = match self.bitmap(bump).is_some_and(pictures::holds_heights) {
                true => self.make(tx, "normals", [Some(bump)], |[heights]| {
                    pictures::normals(heights?)
                }),
                false => self.link(tx, bump),
            };
            material.set_map(MapKind::Normal, map);
        }
        // Without its map, which is usually dark but for a few spots, the whole would light up.
        if texture(Channel::Emission).is_some() && readable(self, Channel::Emission).is_none() {
            material.emission = Color::BLACK;
        }
        for (kind, channel) in [
            (MapKind::Emission, Channel::Emission),
            (MapKind::Occlusion, Channel::Occlusion),
        ] {
            material.set_map(kind, texture(channel).and_then(|it| self.link(tx, it)));
        }
    }

    fn read(&mut self, Texture { file, place, .. }: &Texture, notes: &mut Notes) {
        self.read.entry(file.clone()).or_insert_with(|| {
            let image = maquette_scene::load_image(file);
            if image.content.is_err() {
                let name = file.file_name().unwrap_or_default().display();
                let what = match file.exists() {
                    true => "Textures that could not be read are shown as a checkerboard",
                    false => "Textures that were not found are shown as a checkerboard",
                };
                notes.add(what, || format!("“{name}” in {place}"));
            }
            image
        });
    }

    fn bitmap(&self, texture: &Texture) -> Option<&Bitmap> {
        self.read.get(&texture.file)?.content.as_deref().ok()
    }

    fn link(&mut self, tx: &mut Transaction, texture: &Texture) -> Option<Map> {
        let image = self.added.entry(("", vec![Some(texture.file.clone())]));
        let image = image.or_insert_with(|| {
            Some(tx.add_resource(Resource::Image(self.read[&texture.file].clone())))
        });
        image.map(|image| laid_as(texture, image))
    }

    /// A map that is made of others, and lies as the first of them does.
    fn make<const N: usize>(
        &mut self,
        tx: &mut Transaction,
        title: &'static str,
        textures: [Option<&Texture>; N],
        make: impl FnOnce([Option<&Bitmap>; N]) -> Option<Bitmap>,
    ) -> Option<Map> {
        let first = textures.into_iter().flatten().next()?;
        let key = (
            title,
            Vec::from_iter(textures.map(|it| Some(it?.file.clone()))),
        );
        if !self.added.contains_key(&key) {
            let name = format!("{} {title}", tree::name_of(&first.file));
            let image =
                make(textures.map(|it| self.bitmap(it?))).and_then(|it| picture::embed(&name, &it));
            self.sources.extend(key.1.iter().flatten().cloned());
            self.added.insert(
                key.clone(),
                image.map(|it| tx.add_resource(Resource::Image(it))),
            );
        }
        self.added[&key].map(|image| laid_as(first, image))
    }
}

fn laid_as(texture: &Texture, image: ResourceId) -> Map {
    Map {
        sampling: texture.map.sampling,
        placement: texture.map.placement,
        ..Map::new(image)
    }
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
