//! The feature, driven as a user drives it, in an editor that has only what these tests need.

#[path = "../../../../../tests/harness.rs"]
mod harness;
mod materials;
mod objects;
mod organising;
mod rooms;

use std::sync::LazyLock;

use maquette_workbench::registry::Registry;

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        maquette_feature_puzzle::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_walkmesh::register(&mut registry);
        maquette_feature_kotor::register(&mut registry);
        registry
    });
    &REGISTRY
}
