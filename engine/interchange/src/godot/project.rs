//! The Godot project that a scene is written into, and the paths of its files.

use std::path::{Path, PathBuf};

use maquette_scene::{real_path, resolve_link};

const PREFIX: &str = "res://";

pub struct Project {
    scene: PathBuf,
    /// The nearest folder around the scene that has a `project.godot`.
    root: Option<PathBuf>,
}

impl Project {
    pub fn around(scene: &Path) -> Self {
        let scene = real_path(scene);
        let mut folders = scene.ancestors().skip(1);
        let root = folders.find(|folder| folder.join("project.godot").is_file());
        Self {
            root: root.map(Path::to_owned),
            scene,
        }
    }

    /// The `res://` path for a path from the scene's folder, if that leads to a file of the project.
    pub fn path_of(&self, link: &str) -> Option<String> {
        if link.starts_with(PREFIX) {
            return self.existing(link);
        }
        let file = Some(real_path(&resolve_link(&self.scene, link))).filter(|it| it.is_file())?;
        let within = file.strip_prefix(self.root.as_ref()?).ok()?;
        Some(format!("{PREFIX}{}", within.to_str()?.replace('\\', "/")))
    }

    /// The full form of a path from the project's root, unless the project is known to lack that file.
    /// Godot refuses to load a scene that uses a missing one.
    pub fn existing(&self, path: &str) -> Option<String> {
        if path.starts_with("uid://") {
            return Some(path.to_owned());
        }
        let within = path.strip_prefix(PREFIX).unwrap_or(path);
        let is_there = (self.root.as_ref()).is_none_or(|root| root.join(within).is_file());
        is_there.then(|| format!("{PREFIX}{within}"))
    }
}
