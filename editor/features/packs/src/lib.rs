//! Asset packs. It owns their format, the indexes that list them, and the dialog that installs them.
//!
//! Invariant: nothing is fetched until the user asks, and a pack holds only data, which goes only
//! into its own folder.

mod archive;
mod browser;
mod commands;
mod fetch;
mod folder;
mod index;
mod making;
mod manifest;

use maquette_workbench::{menus::Place, registry::Registry};

pub use self::making::{make_index, make_pack};

/// Registers the pack browser.
pub fn register(registry: &mut Registry) {
    registry.app_state::<commands::Packs>();
    registry.command::<commands::BrowsePacks>(Place::After("file.import"));
}
