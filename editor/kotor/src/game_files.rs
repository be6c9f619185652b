//! Telling an installation's own files from the user's, for a document that is shared.

use std::path::Path;

use maquette_scene::{Document, ForeignReader, GameFiles, Linked, Resource};

use crate::{
    Installation, Library, Sources,
    fields::{FILE, Fields},
    folder,
    library::ResourceOrigin,
};

/// A file is named by its container and itself, as in `chitin.key plc_chair.mdl`.
impl GameFiles for Sources {
    fn name_of(&self, link: &Linked<Document>) -> Option<String> {
        Installation::around(&link.path)?;
        Some(format!(
            "{} {}",
            link.path.parent()?.file_name()?.display(),
            link.path.file_name()?.display()
        ))
    }

    fn read(&self, name: &str) -> Option<Linked<Document>> {
        let ((container, name), game) = (name.split_once(' ')?, self.installation_for(None)?);
        let path = match game.key_file() {
            key if key.file_name()?.eq_ignore_ascii_case(container) => key.join(name),
            _ => folder::find(&folder::find(game.root(), "modules")?, container)?.join(name),
        };
        Some(Linked::new(path.clone(), self.read_link(&path)?))
    }

    fn owns(&self, document: &Document, resource: &Resource) -> bool {
        use ResourceOrigin::{Archive, Baseline, File, Game, Override};
        let is_installed = |path: &Path| path.is_absolute() && Installation::around(path).is_some();
        let is_from = |name: &str, origins: &[ResourceOrigin]| {
            origins
                .iter()
                .any(|origin| name.starts_with(origin.prefix()))
        };
        match resource {
            Resource::Opaque { name, .. } => {
                is_from(name, &[Game, Override, Baseline])
                    || is_from(name, &[Archive, File])
                        && document
                            .root()
                            .text(FILE)
                            .is_some_and(|file| is_installed(file.as_ref()))
            }
            Resource::Image(Linked {
                path,
                embedded: None,
                ..
            }) => is_installed(path),
            // A model keeps the files of its textures, and its pictures are named after those.
            Resource::Image(Linked { path, .. }) => {
                let stem = folder::stem(path);
                let mut kept = [Game, Override]
                    .into_iter()
                    .flat_map(|origin| origin.resources(document));
                kept.any(|(name, _)| stem.split(' ').next() == Some(name.stem()))
            }
            _ => false,
        }
    }

    /// A module of the game comes without its archives, which are taken from this computer's copy.
    fn complete(&self, document: &mut Document) {
        let installed = || {
            let name = Path::new(document.root().text(FILE)?)
                .file_name()?
                .to_str()?;
            let modules = folder::find(self.installation_for(None)?.root(), "modules")?;
            Library::of_file(&folder::find(&modules, name)?, None).ok()
        };
        if ResourceOrigin::Archive.contents(document).next().is_none()
            && let Some(library) = installed()
        {
            document.alter(|tx| {
                (library.archives.iter()).for_each(|(name, bytes, _)| {
                    ResourceOrigin::Archive.put(tx, name, bytes.to_shared())
                })
            });
        }
    }

    fn path_field(&self) -> &'static str {
        FILE
    }
}
