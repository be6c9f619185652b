//! Opening a `.blend`. The user's Blender turns it into a GLB, with the file's own scripts switched off.

use std::{
    path::Path,
    sync::{Mutex, OnceLock, PoisonError},
};

use maquette_scene::{Document, FileError, Ids, Loaded, Progress, Reader};
use maquette_workbench::{
    formats::{FileKind, Format, Formats},
    settings::Settings,
};

use crate::program::{BlenderSettings, Running, write_scripts};

const KIND: FileKind = FileKind {
    title: "Blender file",
    extensions: &["blend"],
    can_open: true,
};

#[derive(Default)]
pub struct BlendFormat {
    settings: Mutex<BlenderSettings>,
    /// Why this editor must not start Blender.
    prohibition: OnceLock<&'static str>,
    /// It is held while Blender runs, so that a folder of thumbnails starts one at a time.
    turn: Mutex<()>,
}

/// Has `.blend` files opened by the Blender that the settings name.
pub fn use_settings(formats: &Formats, settings: &Settings) {
    if let Some(format) = formats.get::<BlendFormat>() {
        *format
            .settings
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = settings.section();
    }
}

/// Keeps an editor from ever starting Blender to read a file, for a reason.
pub fn forbid(formats: &Formats, reason: &'static str) {
    if let Some(format) = formats.get::<BlendFormat>() {
        _ = format.prohibition.set(reason);
    }
}

impl BlendFormat {
    fn read(&self, path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
        let fail = |cause: String| FileError::new(path, cause);
        let unreadable = |error| FileError::io(path, "read it", &error);
        if let Some(reason) = self.prohibition.get() {
            return Err(fail(format!("it takes Blender to read it, and {reason}")));
        } else if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(fail("it is not an ordinary file".to_owned()));
        }
        let program = self
            .settings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .program()
            .map_err(fail)?;
        let (folder, source) = (
            tempfile::tempdir().map_err(unreadable)?,
            std::path::absolute(path).map_err(unreadable)?,
        );
        write_scripts(folder.path(), Path::new("")).map_err(unreadable)?;
        // The document is named after this file.
        let model = folder
            .path()
            .join(path.file_name().unwrap_or_default())
            .with_extension("glb");

        let turn = self.turn.lock();
        let (options, script) = (
            ["--background", "--factory-startup"].map(AsRef::as_ref),
            folder.path().join("convert.py"),
        );
        let blender = Running::start(
            &program,
            &options,
            &script,
            &[source.as_ref(), model.as_ref()],
        );
        blender
            .and_then(|blender| blender.finish(progress))
            .map_err(fail)?;
        drop(turn);

        let loaded = maquette_interchange::open(&model, ids, progress)
            .map_err(|error| fail(format!("what Blender made of it: {}", error.cause)))?;
        Ok(Loaded {
            document: loaded.document.with_sources([]).with_file(Some(path)),
            ..loaded
        })
    }
}

impl Format for BlendFormat {
    fn kinds(&self) -> Vec<FileKind> {
        vec![KIND]
    }

    fn open(
        &self,
        path: &Path,
        _: Reader,
        ids: &mut Ids,
        progress: &Progress,
    ) -> Result<Loaded, FileError> {
        self.read(path, ids, progress)
    }

    fn export(&self, _: &Document, path: &Path) -> Result<Vec<String>, FileError> {
        Err(FileError::new(
            path,
            "only Blender writes a .blend: use Edit in Blender and save it there, or export a .glb",
        ))
    }

    fn starts_program(&self) -> bool {
        true
    }

    fn is_model(&self, path: &Path) -> bool {
        KIND.matches(path)
    }

    fn read_link(&self, path: &Path) -> Option<Result<Document, FileError>> {
        let read = || self.read(path, &mut Ids::by_name(), &Progress::default());
        KIND.matches(path)
            .then(|| read().map(|loaded| loaded.document))
    }
}
