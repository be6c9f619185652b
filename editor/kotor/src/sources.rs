//! Where the user keeps the game and the kits.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_scene::{Document, is_same_file};

use crate::{
    Installation, Library, discover,
    fields::{FILE, Fields},
};

/// What opening and building can draw on besides a document.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Without one, a file uses the installation that it is in.
    pub game: Option<Arc<Installation>>,
    /// A folder of Holocron kits. Without one, they are looked for near an `.indoor` file.
    pub kits: Option<PathBuf>,
    /// Whether a file that is in no installation uses the one on this computer, if there is just one.
    pub discovers: bool,
}

impl Sources {
    /// It may read an installation's tables of contents, so keep the result.
    pub fn installation_for(&self, file: Option<&Path>) -> Option<Arc<Installation>> {
        let sole = || {
            Some(self.discovers.then(discover)?)
                .filter(|found| found.len() == 1)?
                .pop()
        };
        self.game
            .clone()
            .or_else(|| open(&file.and_then(Installation::around).or_else(sole)?))
    }

    /// All that a document can use. See [`Library::refreshed`] for keeping it current.
    pub fn library(&self, document: &Document) -> Library {
        Library::new(
            document,
            self.installation_for(document.root().text(FILE).map(Path::new)),
        )
    }

    /// A link into an installation means that one, whichever is chosen.
    pub(crate) fn installation_of_link(&self, container: &Path) -> Option<Arc<Installation>> {
        match Installation::around(container) {
            Some(root)
                if !self
                    .game
                    .as_ref()
                    .is_some_and(|game| is_same_file(game.root(), &root)) =>
            {
                open(&root)
            }
            _ => self.installation_for(None),
        }
    }
}

fn open(root: &Path) -> Option<Arc<Installation>> {
    Installation::open(root).ok().map(Arc::new)
}
