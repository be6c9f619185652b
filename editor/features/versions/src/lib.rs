//! Version history: every save and every named version, compared with the document and restored from.
//!
//! Invariant: versions are kept in the user's data folder, and never in or beside the document.

mod author;
mod commands;
mod comparison;
mod differences;
mod panel;
mod store;

use maquette_draw::Icon;
use maquette_workbench::{
    menus::{Entry, Place},
    panels::PanelInfo,
    registry::Registry,
};

pub use self::{
    author::{AuthorSettings, CoAuthors},
    differences::{Change, Difference, Subject, differences},
    store::VersionStore,
};

/// Registers the Versions panel, and the keeping of a version at each save.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<commands::TabVersions>();
    registry.tab_state::<CoAuthors>();
    registry.tab_hook(&commands::VersionHooks);
    registry.app_hook(&commands::VersionHooks);
    registry.viewport_hook(&comparison::Marks);
    registry.settings::<AuthorSettings>("Your Name", author::settings_ui);
    registry.insert(
        Place::After("file.save_as"),
        [
            Entry::of::<commands::NameVersion>(),
            Entry::of::<commands::ShowVersions>(),
        ],
    );
    registry.panel(PanelInfo {
        panel: panel::PANEL,
        title: "Versions",
        suits: |bench, tab| commands::store_of(bench, tab).is_ok(),
        declare: panel::versions_ui,
        command: "view.versions",
        menu_title: "Versions",
        icon: Icon::GitCompareArrows,
        keys: "",
    });
}
