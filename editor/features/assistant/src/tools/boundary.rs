//! Keeping an assistant to the files of one project.

use std::path::{Component, Path, PathBuf};

use maquette_scene::{Project, real_path, sample_name};
use maquette_workbench::Workbench;
use serde_json::Value;

/// The folder that an assistant may read and write in, with no symbolic links in its path.
/// With none, it may use no file.
#[derive(Clone, Debug, PartialEq)]
pub struct Boundary(Option<PathBuf>);

impl Boundary {
    /// That of the project which a folder is in, or else of the folder itself. The home folder and
    /// those above it hold everything, so they never count as a project.
    pub fn around(folder: &Path) -> Self {
        let project = Project::file_for(&folder.join(Project::FILE_NAME));
        let folder = real_path(project.as_deref().and_then(Path::parent).unwrap_or(folder));
        let home = std::env::home_dir().map(|home| real_path(&home));
        let holds_everything =
            folder.parent().is_none() || home.is_some_and(|home| home.starts_with(&folder));
        Self((!holds_everything).then_some(folder))
    }

    pub fn folder(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// Whether a file, which need not exist yet, is really inside the folder.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let Some(existing) = path
            .ancestors()
            .find(|part| part.symlink_metadata().is_ok())
        else {
            return false;
        };
        let is_plain = path.strip_prefix(existing).is_ok_and(|rest| {
            rest.components()
                .all(|part| matches!(part, Component::Normal(_)))
        });
        // A link that leads nowhere has no canonical form, and writing would follow it.
        is_plain
            && existing.canonicalize().is_ok()
            && self
                .folder()
                .is_some_and(|folder| real_path(existing).starts_with(folder))
    }

    /// Refuses to work on a document from elsewhere, which the user may have turned to.
    pub(super) fn admit_tab(&self, bench: &Workbench) -> Result<(), String> {
        let file = bench.tab().and_then(|tab| tab.file.origin.path());
        match file.filter(|file| self.0.is_some() && sample_name(file).is_none() && !self.holds(&real_path(file))) {
            Some(_) => Err("The window is showing a document from outside the project. Ask the user to go back to one of the project's.".to_owned()),
            None => Ok(()),
        }
    }

    /// Makes every path in an argument absolute, provided that each is inside. Its schema says where they are.
    pub(super) fn confine(
        &self,
        argument: &mut Value,
        schema: &Value,
        allows_samples: bool,
    ) -> Result<(), String> {
        for choice in schema["anyOf"].as_array().into_iter().flatten() {
            self.confine(argument, choice, allows_samples)?;
        }
        match argument {
            Value::String(path) if schema["format"] == "path" => {
                let is_sample = sample_name(Path::new(path))
                    .is_some_and(|name| maquette_assets::sample(name).is_some());
                if !(is_sample && allows_samples) {
                    *path = self.resolve(Path::new(path))?.to_string_lossy().into();
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.confine(
                        item,
                        schema.get("items").unwrap_or(&schema["prefixItems"][index]),
                        allows_samples,
                    )?;
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.confine(
                        field,
                        schema["properties"]
                            .get(key)
                            .unwrap_or(&schema["additionalProperties"]),
                        allows_samples,
                    )?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        let folder = self.folder().ok_or("There is no project, so no file can be used. Ask the user to start `maquette mcp` with a file or a folder of their project, which cannot be the home folder itself.")?;
        if sample_name(path).is_some() {
            let names = maquette_assets::SAMPLES.map(|(name, _)| name).join(", ");
            return Err(format!(
                "`{}` cannot be used. Samples can only be read, and they are {names}.",
                path.display()
            ));
        }
        let whole = folder.join(path);
        self.holds(&whole).then_some(whole).ok_or_else(|| {
            format!("`{}` is outside the project. Give a path inside {}, such as `levels/cave.level`: a relative one starts there.", path.display(), folder.display())
        })
    }
}
