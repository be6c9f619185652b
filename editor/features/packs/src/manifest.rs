//! What a pack says of itself, and which files it may hold.

use std::path::Path;

use maquette_scene::FileError;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// The name of the manifest, at the top of a pack.
pub const MANIFEST: &str = "pack.json";
/// The names that a pack's licence can have.
pub const LICENCES: [&str; 6] = [
    "LICENSE",
    "LICENSE.txt",
    "LICENSE.md",
    "LICENCE",
    "LICENCE.txt",
    "LICENCE.md",
];

/// The kinds of file that a pack can hold. No program runs any of them.
const EXTENSIONS: &[&str] = &[
    "prop",
    "character",
    "level",
    "project",
    "gltf",
    "glb",
    "bin",
    "obj",
    "mtl",
    "png",
    "jpg",
    "jpeg",
    "webp",
    "tga",
    "bmp",
    "hdr",
    "ktx2",
    "tmx",
    "tsx",
    "tx",
    "tmj",
    "tsj",
    "tiled-project",
    "ldtk",
    "json",
    "txt",
    "md",
    "wav",
    "ogg",
    "ttf",
    "otf",
];
/// The names that Windows takes for devices, whatever their extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// The names of the fields are in users' files: add to them, and never change one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The name of the folder that the pack is installed in.
    pub id: String,
    pub name: String,
    pub version: String,
    /// The licence's short name, such as `CC0-1.0`.
    pub licence: String,
    #[serde(default)]
    pub summary: String,
    /// The folder in the pack that is a kit of rooms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kit: Option<String>,
    /// The file in the pack that has classes to import.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub classes: Option<String>,
}

impl Manifest {
    pub fn parse(file: &Path, bytes: Vec<u8>) -> Result<Self, FileError> {
        let manifest: Self = parse_json(file, bytes)?;
        manifest
            .check()
            .map_err(|cause| FileError::new(file, cause))?;
        Ok(manifest)
    }

    pub fn check(&self) -> Result<(), String> {
        let is_plain = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
        if self.id.len() > 64 || !self.id.chars().all(is_plain) || !is_portable(&self.id) {
            return Err(format!(
                "the id “{}” must be 1 to 64 small letters, digits, - and _",
                self.id
            ));
        }
        if [&self.name, &self.version, &self.licence]
            .iter()
            .any(|text| text.trim().is_empty())
        {
            return Err(format!(
                "“{}” needs a name, a version and a licence",
                self.id
            ));
        }
        self.kit
            .iter()
            .chain(&self.classes)
            .try_for_each(|path| check_path(path))
    }
}

pub fn parse_json<T: DeserializeOwned>(file: &Path, bytes: Vec<u8>) -> Result<T, FileError> {
    serde_json::from_str(&maquette_scene::decode_text(bytes))
        .map_err(|error| FileError::new(file, error))
}

/// Checks that a path with `/` between its parts stays inside a pack on every system.
pub fn check_path(path: &str) -> Result<(), String> {
    match path.split('/').all(is_portable) {
        true => Ok(()),
        false => Err(format!(
            "“{path}” is hidden, or is not a plain path inside the pack"
        )),
    }
}

/// Checks that a pack may hold a file of this path.
pub fn check_file(path: &str) -> Result<(), String> {
    check_path(path)?;
    let extension = path
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase());
    match LICENCES.contains(&path)
        || extension.is_some_and(|extension| EXTENSIONS.contains(&&*extension))
    {
        true => Ok(()),
        false => Err(format!(
            "“{path}” is not a kind of file that a pack can hold"
        )),
    }
}

/// Hidden names are refused as well as `..`, since Git runs what it finds in a `.git` folder.
fn is_portable(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_ascii_lowercase();
    !stem.is_empty()
        && !name.ends_with(['.', ' '])
        && !name.contains(|letter: char| letter.is_control() || r#"\:*?"<>|"#.contains(letter))
        && !DEVICES.contains(
            &stem
                .strip_suffix(|letter: char| letter.is_ascii_digit())
                .unwrap_or(&stem),
        )
}
