//! Editing in VR, with a synthetic headset on a whole editor.

mod editing;
mod eyes;
#[path = "../../../../../tests/harness.rs"]
mod harness;
mod losing;
mod moving;
mod wearer;
mod wrist;

use std::sync::LazyLock;

use maquette_workbench::registry::Registry;

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_vr::register(&mut registry);
        registry
    });
    &REGISTRY
}
