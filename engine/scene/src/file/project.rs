//! The file of a project, `maquette.ron`.

use std::path::{Path, PathBuf};

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize};

use crate::{
    Class, Classes, Enum, FileError, Project, read_text, real_path, resolve_link, sample_name,
    spell_link, write_atomically,
};

/// The newest version of a project's file that can be read, and the one that is written.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Project", deny_unknown_fields)]
struct ProjectRecord {
    #[serde(default)]
    version: u32,
    #[serde(default)]
    enums: Vec<Enum>,
    #[serde(default)]
    classes: Vec<Class>,
}

impl Project {
    /// The file that makes its folder, and every folder under that, a project.
    pub const FILE_NAME: &str = "maquette.ron";

    /// The file of the project that a document is in: the nearest one, in its folder or above.
    pub fn file_for(document: &Path) -> Option<PathBuf> {
        if sample_name(document).is_some() {
            return None;
        }
        let document = real_path(document);
        let mut files = document
            .ancestors()
            .skip(1)
            .map(|folder| folder.join(Self::FILE_NAME));
        files.find(|file| file.is_file())
    }

    /// Reads a project's file. A failure is kept, to be shown as a problem.
    pub fn read(file: &Path) -> Self {
        Self {
            file: file.to_owned(),
            classes: read_text(file).and_then(|text| parse(&text, file)),
        }
    }

    /// Writes classes as the file of a project.
    pub fn write(file: &Path, classes: &Classes) -> Result<(), FileError> {
        let relative = classes.with_paths(|path| spell_link(Some(file), Path::new(path)).into());
        let (enums, classes) = relative.to_parts();
        // Each field gets one line, so that the file is easy to compare and to merge.
        let layout = PrettyConfig::new().depth_limit(4).new_line("\n");
        let record = ProjectRecord {
            version: VERSION,
            enums,
            classes,
        };
        let text = syntax().to_string_pretty(&record, layout);
        let text = text.map_err(|error| FileError::new(file, error))? + "\n";
        write_atomically(file, text.as_bytes())
    }
}

fn syntax() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

fn parse(text: &str, file: &Path) -> Result<Classes, FileError> {
    // An empty file is how a user marks a folder as a project by hand.
    if text.trim().is_empty() {
        return Ok(Classes::default());
    }
    let ProjectRecord {
        version,
        enums,
        classes,
    } = syntax()
        .from_str(text)
        .map_err(|error| FileError::ron(file, &error))?;
    if version > VERSION {
        let cause =
            format!("it is in version {version}, and this Maquette reads up to version {VERSION}");
        return Err(FileError::new(file, cause));
    }
    let classes = own_classes(enums, classes)
        .map(|classes| classes.with_paths(|path| resolve_link(file, path)));
    classes.map_err(|(names, cause)| FileError::new(file, cause).at(line_of(text, &names), None))
}

/// The classes that a file defines. An error has the names that lead to it.
pub(super) fn own_classes(
    enums: Vec<Enum>,
    classes: Vec<Class>,
) -> Result<Classes, (Vec<String>, String)> {
    if let Some(Class { id, .. }) = classes.iter().find(|class| class.is_piece()) {
        return Err((
            vec![id.clone()],
            format!("`{id}` cannot be a piece: only built-in classes are"),
        ));
    }
    Classes::new(enums, classes).map_err(|error| (error.names, error.cause))
}

/// The line that is reached by going to each of some quoted names in turn.
fn line_of(text: &str, names: &[String]) -> usize {
    let end = names.iter().fold(0, |start, name| {
        let quoted = format!("{name:?}");
        text[start..]
            .find(&quoted)
            .map_or(start, |offset| start + offset + quoted.len())
    });
    text[..end].matches('\n').count() + 1
}
