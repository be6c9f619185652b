//! The file beside a module that keeps what the game's formats have no place for.
//!
//! It is an ordinary level. It has the layers and the bookmarks, the nodes that the game lacks, such
//! as open hooks and lamps, and a placeholder for each room and object, which carries that one's
//! name, its other fields and its place in the hierarchy.
//!
//! The module is always the truth. A placeholder is matched to what the module has when it is
//! opened, so another tool may change the module in between, and a lost side file loses no more
//! than itself.

mod keep;
mod restore;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use maquette_scene::{Document, Node, Progress, Reader};

pub(crate) use self::keep::keep;
use crate::{
    Library,
    fields::{Fields, ITEM, SIDE_FILE_FAULT, text},
    folder,
    formats::ResType,
    installation::module_files,
    library::ResourceOrigin,
};

const EXTENSION: &str = "maquette";

/// What a placeholder stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Item {
    /// A room, by its model.
    Room(String),
    /// The walkmesh of the room with this model.
    Walkmesh(String),
    /// A part of a room's model.
    Part {
        model: String,
        index: usize,
        name: String,
    },
    /// An entity of the placeholder's class and at its position, by its blueprint if it has one.
    Object(String),
}

/// The side file of a module. The files that open as one module share it.
pub(crate) fn path_for(module: &Path) -> PathBuf {
    let layout = || {
        folder::find(
            &folder::around(module),
            &format!("{}.lyt", folder::stem(module)),
        )
    };
    let main = match ResType::of_path(module) {
        Some(ResType::GIT) => layout(),
        _ => module_files(module).into_iter().next(),
    };
    main.as_deref()
        .unwrap_or(module)
        .with_added_extension(EXTENSION)
}

/// Adds to a module that has just been opened all that its side file has, if there is one. What
/// goes wrong is left for [`check`](crate::check) to report, and never keeps the module from opening.
pub(crate) fn restore(module: Document, library: &Library, reader: Reader) -> Document {
    let path = path_for(&library.container);
    if !path.exists() {
        return module;
    }
    let mut restored = module.clone();
    let lost = reader
        .load(&path, &Progress::default())
        .map_err(|error| error.to_string())
        .and_then(|side| {
            restored
                .alter(|tx| {
                    ResourceOrigin::Baseline.copy(tx, &side);
                    restore::merge(tx, library, &side)
                })
                .map_err(|error| format!("{}: {error}", path.display()))
        });
    let (mut document, fault) = match lost {
        Ok(lost) if lost.is_empty() => return restored,
        Ok(lost) => (
            restored,
            format!(
                "The module has changed since {} was saved, and no longer has {} of the rooms and objects in that, such as “{}”",
                path.display(),
                lost.len(),
                lost[0]
            ),
        ),
        Err(cause) => (
            module,
            format!("The module's layers, bookmarks and the like are not restored: {cause}"),
        ),
    };
    let root = maquette_scene::Address::root();
    document
        .alter(|tx| tx.edit(&root, |root| root.set(SIDE_FILE_FAULT, text(fault))))
        .expect("the root takes any text");
    document
}

impl Item {
    fn of(placeholder: &Node) -> Option<Self> {
        let text = placeholder.text(ITEM)?;
        let (kind, rest) = text.split_once('/').unwrap_or((text, ""));
        Some(match kind {
            "room" => Self::Room(rest.to_owned()),
            "walkmesh" => Self::Walkmesh(rest.to_owned()),
            "object" => Self::Object(rest.to_owned()),
            "part" => {
                let mut words = rest.splitn(3, '/');
                Self::Part {
                    model: words.next()?.to_owned(),
                    index: words.next()?.parse().ok()?,
                    name: words.next()?.to_owned(),
                }
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Room(model) => write!(f, "room/{model}"),
            Self::Walkmesh(model) => write!(f, "walkmesh/{model}"),
            Self::Part { model, index, name } => write!(f, "part/{model}/{index}/{name}"),
            Self::Object(blueprint) => write!(f, "object/{blueprint}"),
        }
    }
}
