//! `maquette diff` and `maquette merge`, which also serve as Git's drivers.

use std::path::{Path, PathBuf};

use maquette_feature_versions::{Subject, differences};
use maquette_scene::{
    Document, FileError, Ids, Merger, Progress, Sides, Workspace, from_text_unlinked, is_same_file,
    read_text, real_path, sample_name, to_text, write_atomically,
};
use maquette_workbench::formats::{Formats, is_native};
use serde_json::json;

use crate::outcome::{Answer, Outcome, print, say};

pub fn diff(formats: &Formats, arguments: &[PathBuf], json: bool) -> Outcome {
    // Git passes the path, and then each side's file, hash and mode. It takes any other status than 0 for a failure.
    let (old, new, path_in_git) = match arguments {
        [old, new] => (old, new, None),
        [path, old, _, _, new, _, _, ..] => (old, new, Some(path)),
        _ => return Err("give two files, as in `maquette diff OLD NEW`".into()),
    };
    let is_absent = |file: &Path| path_in_git.is_some() && file == Path::new("/dev/null");
    let are_ours = [old, new].iter().all(|file| is_ours(formats, file));
    let read = |file: &Path| match are_ours {
        _ if is_absent(file) => Ok(Document::new(Workspace::Level, "")),
        true => read_unlinked(file),
        // Another program's file has no ids, so its nodes are known by their names.
        false => formats
            .open(file, &mut Ids::by_name(), &Progress::default())
            .map(|loaded| loaded.document),
    };
    let found = differences(&read(old)?, &read(new)?);
    let id_of = |subject| match subject {
        Subject::Node(id) => ("node", id.to_string()),
        Subject::Resource(id) => ("resource", id.to_string()),
    };
    if json {
        let entries = found.iter().map(|difference| {
            let ((kind, id), change) = (id_of(difference.subject), &difference.change);
            json!({ "change": change.verb(), "kind": kind, "id": id, "name": difference.name, "properties": change.properties() })
        });
        print(format!(
            "{:#}",
            json!({ "differences": Vec::from_iter(entries) })
        ));
    } else {
        path_in_git
            .iter()
            .for_each(|path| print(format!("{}:", path.display())));
        for difference in &found {
            let (name, properties) = (
                difference.name.replace(char::is_control, " "),
                difference.change.properties(),
            );
            let details = if properties.is_empty() {
                String::new()
            } else {
                format!(": {}", properties.join(", "))
            };
            print(format!(
                "{:7} {name} ({}){details}",
                difference.change.verb(),
                id_of(difference.subject).1
            ));
        }
    }
    Ok(if found.is_empty() || path_in_git.is_some() {
        Answer::Yes
    } else {
        Answer::No
    })
}

/// Writes a valid document even when there are conflicts, so that it can be opened and put right.
pub fn merge(formats: &Formats, files: Sides<&Path>, output: &Path) -> Outcome {
    let is_foreign = |file: &&Path| formats.kind_of(file).is_some() && !is_native(file);
    if let Some(file) = [files.base, files.ours, files.theirs, output]
        .into_iter()
        .find(is_foreign)
    {
        return Err(FileError::new(file, "only .level, .prop and .character files can be merged, since other formats give their nodes no ids").into());
    }
    let (ours, theirs) = (read_unlinked(files.ours)?, read_unlinked(files.theirs)?);
    // Git's base is empty when both sides have added the file.
    let base = match read_text(files.base)?.trim() {
        "" => Document::new(ours.workspace(), &ours.root().name),
        _ => read_unlinked(files.base)?,
    };
    let workspace = Sides {
        base: &base,
        ours: &ours,
        theirs: &theirs,
    }
    .map(Document::workspace)
    .agreed();
    let mut merger = Merger::new(formats.registry.all());
    let merged = merger.documents(Sides {
        base: &base,
        ours: &ours,
        theirs: &theirs,
    });
    let text = to_text(
        &merged.with_workspace(workspace.unwrap_or(ours.workspace())),
        None,
    );
    let folder_of = |file: &Path| real_path(file).with_file_name(".");
    if is_same_file(&folder_of(files.ours), &folder_of(output)) {
        write_atomically(output, text.as_bytes())?;
    } else {
        // Links are written from the folder of their document.
        maquette_scene::save(
            &formats
                .reader()
                .parse(&text, files.ours, &Progress::default())?,
            output,
        )?;
    }
    for conflict in &merger.conflicts {
        say!(
            "conflict: {conflict}{}",
            if conflict.property.is_some() {
                ", and ours is kept"
            } else {
                ""
            }
        );
    }
    Ok(if merger.conflicts.is_empty() {
        Answer::Yes
    } else {
        Answer::No
    })
}

/// Git's temporary files have no extension.
fn is_ours(formats: &Formats, file: &Path) -> bool {
    sample_name(file).is_none() && (is_native(file) || formats.kind_of(file).is_none())
}

/// The links are left as they are written, since Git's copies are not where the document is.
fn read_unlinked(file: &Path) -> Result<Document, FileError> {
    from_text_unlinked(&read_text(file)?, file, &Progress::default())
}
