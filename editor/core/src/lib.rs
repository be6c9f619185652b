//! The editor: events in, frames out.
//!
//! Panels and tools read the workbench and emit commands. Only a command changes anything.
//!
//! Invariant: nothing here knows about windows or the GPU. The clock and the id seed are inputs.

mod features;
mod shell;
mod workbench;

pub use features::puzzle::checks::stairs::rebase_stairs;
pub use shell::{
    editor::{Config, Editor},
    headless::{DriverError, HeadlessDriver},
    macros::{HostRequest, Macro},
};
pub use workbench::{
    checks::{Problem, Severity},
    consent::{Consent, Embeds},
    files::Photographer,
    formats::{embedded_in, open, save},
    kiosk::Kiosk,
    registry::Registry,
    samples::sample_names,
    scene_sync::{is_dark, render_scene_of},
    settings::{Settings, load_theme},
    tab::home_camera,
};

/// The registry of the editor as it is shipped.
pub fn registry() -> &'static Registry {
    static REGISTRY: std::sync::LazyLock<Registry> = std::sync::LazyLock::new(|| {
        let mut registry = Registry::default();
        features::props::register(&mut registry);
        features::puzzle::register(&mut registry);
        features::rig::register(&mut registry);
        features::level::register(&mut registry);
        features::walkmesh::register(&mut registry);
        features::kotor::register(&mut registry);
        shell::register(&mut registry);
        registry
    });
    &REGISTRY
}

/// Every problem of a document. `file` is where it is saved.
pub fn check(document: &maquette_scene::Document, file: Option<&std::path::Path>) -> Vec<Problem> {
    workbench::checks::check(registry(), document, file)
}

/// The text of `docs/commands.md`.
pub fn command_reference() -> String {
    shell::reference::command_reference(registry())
}
