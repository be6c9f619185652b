//! The list of features: its commands are distinct, and the editor runs with any of them left out.

use std::path::PathBuf;

use maquette_shell::{Config, HeadlessDriver};
use maquette_workbench::{
    formats::Formats, mode::Mode, panels::PanelInfo, registry::Registry, samples::sample_names,
};

use crate::{harness::WINDOW, registry};

type Register = fn(&mut Registry);

const FEATURES: [(&str, Register); 7] = [
    ("props", maquette_feature_props::register),
    ("puzzle", maquette_feature_puzzle::register),
    ("rig", maquette_feature_rig::register),
    ("level", maquette_feature_level::register),
    ("blockout", maquette_feature_blockout::register),
    ("walkmesh", maquette_feature_walkmesh::register),
    ("kotor", maquette_feature_kotor::register),
];

#[test]
fn no_two_actions_share_a_name_a_title_or_a_key() {
    let actions = Vec::from_iter(registry().actions().map(|(_, action)| action));
    for (index, action) in actions.iter().enumerate() {
        for other in &actions[..index] {
            let is_rival = action.command.key_rank() == other.command.key_rank();
            let shares_key = action.keys.iter().any(|key| other.keys.contains(key));
            assert!(
                action.name != other.name
                    && action.title != other.title
                    && !(is_rival && shares_key),
                "{} and {}",
                action.name,
                other.name
            );
        }
    }
}

#[test]
fn the_editor_runs_without_any_feature_that_no_other_builds_on() {
    for left_out in [
        "kotor",
        "puzzle",
        "props",
        "rig",
        "blockout",
        "walkmesh kotor",
        "level walkmesh kotor",
    ] {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        let kept = FEATURES.iter().filter(|(name, _)| !left_out.contains(name));
        kept.for_each(|(_, register)| register(&mut registry));
        let registry: &Registry = Box::leak(Box::new(registry));

        let mut driver =
            HeadlessDriver::new(Formats::new(registry), Config::default(), WINDOW, 1.0);
        for sample in sample_names() {
            driver
                .open(&PathBuf::from(format!("sample:{sample}")))
                .unwrap();
            driver.run("select.all", "").unwrap();
            let modes = registry
                .all::<&dyn Mode>()
                .iter()
                .map(|mode| mode.info().name);
            for name in modes.chain(registry.all::<PanelInfo>().iter().map(|info| info.command)) {
                // Not every mode and panel suits every document.
                _ = driver.run(name, "");
                assert!(
                    !driver.editor.frame().views.is_empty(),
                    "{left_out}: {name}"
                );
            }
        }
        for (feature, name) in [("kotor", "kotor.build"), ("puzzle", "file.new_puzzle")] {
            let is_there = registry.find_named(name).is_some();
            assert_eq!(is_there, !left_out.contains(feature), "{left_out}");
        }
    }
}
