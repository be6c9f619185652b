//! Edits to the classes and enums of a document's project.
//!
//! Each is an ordinary step in the document's history. The project's file follows afterwards.

pub mod classes;
pub mod enums;
pub mod importing;
pub mod renaming;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_scene::{
    Class, Classes, Document, EditError, Enum, Project, Transaction, real_path, resolve_link,
    spell_link,
};
use maquette_workbench::{
    Workbench,
    edit::Applied,
    error::{Reason, require},
};

/// The enums and the classes of a project, while they are being changed.
pub struct Draft {
    pub enums: Vec<Enum>,
    pub classes: Vec<Class>,
}

impl Draft {
    pub fn class_mut(&mut self, id: &str) -> Result<&mut Class, String> {
        let found = self.classes.iter_mut().find(|class| class.id == id);
        found.ok_or_else(|| format!("it has no class `{id}`"))
    }

    pub fn enum_mut(&mut self, name: &str) -> Result<&mut Enum, String> {
        let found = self.enums.iter_mut().find(|it| it.name == name);
        found.ok_or_else(|| format!("it has no enum `{name}`"))
    }
}

/// Changes the document's project, which is made beside the document if there is none.
pub fn change_project(
    tx: &mut Transaction,
    change: impl FnOnce(&mut Draft) -> Result<(), String>,
) -> Applied {
    let file = project_file(tx).map_err(refusal)?;
    let (enums, classes) = project_classes(tx)
        .map(Classes::to_parts)
        .unwrap_or_default();
    let mut draft = Draft { enums, classes };
    change(&mut draft).map_err(refusal)?;
    if let Some(Class { id, .. }) = draft.classes.iter().find(|class| class.is_piece()) {
        return Err(refusal(format!(
            "`{id}` cannot be a piece: only built-in classes are"
        )));
    }
    let classes = Classes::new(draft.enums, draft.classes).map_err(refusal)?;
    let classes = Ok(classes.with_paths(|path| as_read_from(&file, path)));
    tx.set_project(Some(Arc::new(Project { file, classes })));
    Ok(None)
}

/// The file that a document's project has, or would have if it were made now.
pub fn project_file(document: &Document) -> Result<PathBuf, Reason> {
    match (document.project(), document.file()) {
        (Some(project), _) if project.classes.is_ok() => Ok(project.file.clone()),
        (Some(_), _) => Err("The project's file cannot be read. Problems says why"),
        (None, Some(file)) => Ok(real_path(file).with_file_name(Project::FILE_NAME)),
        (None, None) => Err("Save the document first, since classes are kept beside it"),
    }
}

/// The classes of a document's project, if it has one that could be read.
pub fn project_classes(document: &Document) -> Option<&Classes> {
    document.project()?.classes.as_ref().ok()
}

/// Says why the active document's classes cannot be edited, if they cannot.
pub fn can_edit_classes(bench: &Workbench) -> Result<(), Reason> {
    require(bench.kiosk.is_none(), "A kiosk's classes stay as they are")?;
    project_file(bench.require_tab()?.document()).map(drop)
}

/// What a path comes back as after being written in a project's file. A relative one starts from there.
pub fn as_read_from(project_file: &Path, path: &str) -> PathBuf {
    resolve_link(project_file, &spell_link(Some(project_file), path.as_ref()))
}

fn refusal(reason: impl ToString) -> EditError {
    EditError::Invalid {
        name: Project::FILE_NAME.to_owned(),
        reason: reason.to_string(),
    }
}
