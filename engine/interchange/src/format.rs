//! The file formats, and the extensions that name them.

use std::path::Path;

use maquette_scene::{FileError, sample_name};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// The editor's own, which keeps everything.
    Native,
    /// An SVG drawing.
    Svg,
    /// A Wavefront model.
    Obj,
    /// glTF as JSON.
    Gltf,
    /// glTF as one binary file.
    Glb,
    /// A Tiled map, as XML.
    Tmx,
    /// A Tiled map, as JSON.
    Tmj,
    /// A world of Tiled maps.
    World,
    /// An LDtk project.
    Ldtk,
    /// A picture. It is written, never opened.
    Png,
    /// A prop or a level, for a game. One that is opened must be a Tiled map.
    Json,
    /// A scene for Godot 4. It is written, never opened.
    Godot,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 12] = [
        Self::Native,
        Self::Svg,
        Self::Obj,
        Self::Gltf,
        Self::Glb,
        Self::Tmx,
        Self::Tmj,
        Self::World,
        Self::Ldtk,
        Self::Png,
        Self::Json,
        Self::Godot,
    ];

    /// Goes by the extension, in any letter case.
    pub fn from_path(path: &Path) -> Option<Self> {
        let Some(extension) = path.extension() else {
            return sample_name(path).map(|_| Self::Native);
        };
        let is_named = |format: &Self| {
            (format.extensions().iter()).any(|known| extension.eq_ignore_ascii_case(known))
        };
        Self::ALL.into_iter().find(is_named)
    }

    /// In lower case, without the dot, and with the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Native => &["prop", "level", "character"],
            Self::Svg => &["svg", "svgz"],
            Self::Obj => &["obj"],
            Self::Gltf => &["gltf"],
            Self::Glb => &["glb"],
            Self::Tmx => &["tmx"],
            Self::Tmj => &["tmj"],
            Self::World => &["world"],
            Self::Ldtk => &["ldtk"],
            Self::Png => &["png"],
            Self::Json => &["json"],
            Self::Godot => &["tscn"],
        }
    }

    /// What people call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Native => "Maquette document",
            Self::Svg => "SVG drawing",
            Self::Obj => "Wavefront OBJ model",
            Self::Gltf => "glTF model",
            Self::Glb => "glTF binary (GLB)",
            Self::Tmx => "Tiled map",
            Self::Tmj => "Tiled map as JSON",
            Self::World => "Tiled world",
            Self::Ldtk => "LDtk project",
            Self::Png => "PNG picture",
            Self::Json => "JSON for a game",
            Self::Godot => "Godot scene",
        }
    }

    /// Whether it is Maquette's own, which keeps everything.
    pub fn is_native(self) -> bool {
        self == Self::Native
    }

    /// Whether it is another editor's, and a file of it can be [changed in place](crate::draft).
    pub fn is_saved_back(self) -> bool {
        matches!(self, Self::Tmx | Self::Tmj | Self::World | Self::Ldtk)
    }

    /// The others can only be exported.
    pub fn can_open(self) -> bool {
        !matches!(self, Self::Png | Self::Godot)
    }

    /// `action` completes "cannot …", and `suits` picks the formats to suggest for it.
    pub(crate) fn of(
        path: &Path,
        action: &str,
        suits: fn(Self) -> bool,
    ) -> Result<Self, FileError> {
        Self::from_path(path).ok_or_else(|| {
            let kind = match path.extension() {
                Some(extension) => format!(".{} files", extension.display()),
                None => "a file that has no extension".to_owned(),
            };
            let suitable = Self::ALL.into_iter().filter(|&format| suits(format));
            let mut known = Vec::from_iter(suitable.map(Self::extensions)).concat();
            known.retain(|&extension| (action, extension) != ("write", "svgz"));
            let known = known.join(", .");
            FileError::new(
                path,
                format!("cannot {action} {kind}: the formats are .{known}"),
            )
        })
    }
}
