//! Writes a scene, and the files that it needs.
//!
//! A resource that only one file uses is written inside that file. One that several use gets a file of
//! its own, so that Godot loads it once. Paths are relative, so the scene works anywhere in a project.

use std::{collections::BTreeSet, fmt::Write, path::Path};

use maquette_scene::{FileError, Outputs, read_text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    resources::{Entry, Properties, Ref, Resource, Resources, Scene, Variant},
    syntax::string,
};

/// The first version of the text format that has bytes as base64. Godot reads it from 4.3 on.
const FORMAT: u32 = 4;

/// The most characters of a name that go into the name of its file.
const LONGEST_STEM: usize = 48;

/// Where a resource is written.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Unused,
    /// In the file of another resource or, with none, in the main file.
    Inside(Option<Ref>),
    OwnFile,
}

struct Writer<'a> {
    resources: &'a Resources,
    homes: Vec<Home>,
    /// The names of the side files so far.
    names: FxHashMap<Ref, String>,
}

/// Returns a sentence for each file that another program had changed.
pub fn write(
    scene: &Scene,
    resources: &Resources,
    mut outputs: Outputs,
) -> Result<Vec<String>, FileError> {
    let mut writer = Writer {
        resources,
        homes: homes(scene, resources),
        names: FxHashMap::default(),
    };
    let mut stems = FxHashMap::default();
    for resource in resources.refs() {
        if writer.homes[resource.0] == Home::OwnFile
            && let Some((extension, bytes)) = writer.side_file(resource)
        {
            let mut stem = file_stem(resources.name(resource));
            let namesakes = stems.entry((stem.clone(), extension)).or_insert(0);
            *namesakes += 1;
            if *namesakes > 1 {
                _ = write!(stem, "_{namesakes}");
            }
            let name = outputs.add_in_folder(&stem, extension, bytes);
            writer.names.insert(resource, name);
        }
    }
    let folder = outputs.folder().file_name().unwrap_or_default();
    let folder = format!("{}/", folder.to_string_lossy());
    let uid = earlier_uid(outputs.path()).map(|uid| format!(" uid={}", string(&uid)));
    let text = writer.scene(scene, &uid.unwrap_or_default(), &folder);
    outputs.write_with_folder(text.as_bytes())
}

fn homes(scene: &Scene, resources: &Resources) -> Vec<Home> {
    let mut homes = vec![Home::Unused; resources.refs().len()];
    let note_use = |homes: &mut [Home], used: Ref, user: Home| {
        // Lightmaps are megabytes of text, which would bury the scene.
        let can_be_inside = matches!(resources.get(used), Resource::Text { class, .. } if *class != "LightmapGIData");
        let is_only_user = [Home::Unused, user].contains(&homes[used.0]);
        homes[used.0] = match can_be_inside && is_only_user {
            true => user,
            false => Home::OwnFile,
        };
    };
    for used in scene.uses() {
        note_use(&mut homes, used, Home::Inside(None));
    }
    for resource in resources.refs().rev() {
        let file = match homes[resource.0] {
            Home::Unused => continue,
            Home::OwnFile => Home::Inside(Some(resource)),
            inside => inside,
        };
        for used in resources.get(resource).uses() {
            note_use(&mut homes, used, file);
        }
    }
    homes
}

impl Writer<'_> {
    /// The extension and the content of a resource's file, unless that is the user's own.
    fn side_file(&self, resource: Ref) -> Option<(&'static str, Vec<u8>)> {
        Some(match self.resources.get(resource) {
            Resource::Theirs { .. } => return None,
            Resource::Picture { extension, bytes } => (*extension, bytes.clone()),
            Resource::Scene(scene) => ("tscn", self.scene(scene, "", "").into()),
            own @ Resource::Text {
                class, properties, ..
            } => {
                let mut text = format!("[gd_resource type=\"{class}\" format={FORMAT}]\n");
                let names = self.preamble(own.uses(), "", &mut text);
                text += "\n[resource]\n";
                write_properties(properties, &names, &mut text);
                ("tres", text.into())
            }
        })
    }

    /// `folder` leads from the scene's file to the side files.
    fn scene(&self, scene: &Scene, uid: &str, folder: &str) -> String {
        let mut text = format!("[gd_scene format={FORMAT}{uid}]\n");
        let names = self.preamble(scene.uses().collect(), folder, &mut text);
        for entry in &scene.entries {
            write_entry(entry, &names, &mut text);
        }
        if !scene.editable.is_empty() {
            text.push('\n');
        }
        for path in &scene.editable {
            _ = writeln!(text, "[editable path={}]", string(path));
        }
        text
    }

    /// Writes the resources that a file uses or holds, and returns how the rest of it names each.
    fn preamble(&self, mut pending: Vec<Ref>, folder: &str, text: &mut String) -> Names {
        let is_inside = |resource: &Ref| self.homes[resource.0] != Home::OwnFile;
        let mut used = BTreeSet::new();
        while let Some(resource) = pending.pop() {
            if used.insert(resource) && is_inside(&resource) {
                pending.extend(self.resources.get(resource).uses());
            }
        }
        let (inside, outside): (Vec<_>, Vec<_>) = used.into_iter().partition(is_inside);
        let (mut names, mut ids) = (Names::default(), FxHashSet::default());
        // An id follows from the content, so that a change to a level changes few lines of its scene.
        let mut new_id = |class: &str, content: &str| {
            let checksums = (crc32fast::hash(content.as_bytes()) % (1 << 24))..;
            (checksums.map(|checksum| format!("{class}_{checksum:06x}")))
                .find(|id| ids.insert(id.clone()))
                .expect("a file does not have every id")
        };
        if !outside.is_empty() {
            text.push('\n');
        }
        for resource in outside {
            let class = self.resources.get(resource).class();
            let path = match self.resources.get(resource) {
                Resource::Theirs { path, .. } => string(path),
                _ => string(&format!("{folder}{}", self.names[&resource])),
            };
            let id = new_id(class, &path);
            _ = writeln!(
                text,
                "[ext_resource type=\"{class}\" path={path} id=\"{id}\"]"
            );
            names.insert(resource, format!("ExtResource(\"{id}\")"));
        }
        for resource in inside {
            if let Resource::Text {
                class, properties, ..
            } = self.resources.get(resource)
            {
                let mut body = String::new();
                write_properties(properties, &names, &mut body);
                let id = new_id(class, &body);
                _ = write!(
                    text,
                    "\n[sub_resource type=\"{class}\" id=\"{id}\"]\n{body}"
                );
                names.insert(resource, format!("SubResource(\"{id}\")"));
            }
        }
        names
    }
}

/// How one file refers to each resource.
type Names = FxHashMap<Ref, String>;

fn write_entry(entry: &Entry, names: &Names, text: &mut String) {
    _ = write!(text, "\n[node name={}", string(&entry.name));
    if let Some(class) = entry.class {
        _ = write!(text, " type=\"{class}\"");
    }
    if let Some(parent) = &entry.parent {
        _ = write!(text, " parent={}", string(parent));
    }
    if let Some(id) = entry.id {
        _ = write!(text, " unique_id={id}");
    }
    if !entry.groups.is_empty() {
        let groups = entry.groups.iter().map(|group| string(group));
        _ = write!(text, " groups={}", super::syntax::array(groups));
    }
    if let Some(instance) = entry.instance {
        _ = write!(text, " instance={}", names[&instance]);
    }
    *text += "]\n";
    write_properties(&entry.properties, names, text);
}

fn write_properties(properties: &Properties, names: &Names, text: &mut String) {
    for (key, value) in &properties.0 {
        _ = match value {
            Variant::Plain(value) => writeln!(text, "{key} = {value}"),
            Variant::Resource(resource) => writeln!(text, "{key} = {}", names[resource]),
            Variant::List(listed) => writeln!(
                text,
                "{key} = {}",
                super::syntax::array(listed.iter().map(|resource| names[resource].clone()))
            ),
            Variant::Dictionary(named) => {
                let line = |(name, resource): &(String, Ref)| {
                    format!("&{}: {}", string(name), names[resource])
                };
                let lines = Vec::from_iter(named.iter().map(line)).join(",\n");
                writeln!(text, "{key} = {{\n{lines}\n}}")
            }
        };
    }
}

/// A name as Godot's style has files named: in lower case, with underscores between the words.
fn file_stem(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    match String::from_iter(words.to_lowercase().chars().take(LONGEST_STEM)) {
        stem if stem.is_empty() => "resource".to_owned(),
        stem => stem,
    }
}

/// The id that Godot has given to the scene that is about to be replaced. Other scenes may refer to it.
fn earlier_uid(scene: &Path) -> Option<String> {
    let text = read_text(scene).ok()?;
    let (_, rest) = text.lines().next()?.split_once(" uid=\"")?;
    Some(rest.split_once('"')?.0.to_owned())
}
