//! The only list of the editor's features.

use std::sync::LazyLock;

use maquette_workbench::registry::Registry;

#[path = "manual.rs"]
mod manual;

/// The registry of every feature. A feature comes after those that it builds on, and otherwise in
/// the order of the menus.
pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        maquette_feature_puzzle::register(&mut registry);
        maquette_feature_rig::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_blockout::register(&mut registry);
        maquette_feature_classes::register(&mut registry);
        maquette_feature_terrain::register(&mut registry);
        maquette_feature_walkmesh::register(&mut registry);
        maquette_feature_lighting::register(&mut registry);
        maquette_feature_animate::register(&mut registry);
        maquette_feature_kotor::register(&mut registry);
        maquette_feature_packs::register(&mut registry);
        maquette_feature_assistant::register(&mut registry);
        maquette_feature_versions::register(&mut registry);
        maquette_feature_together::register(&mut registry);
        maquette_feature_vr::register(&mut registry);
        maquette_feature_blender::register(&mut registry);
        manual::register(&mut registry);
        registry
    });
    &REGISTRY
}
