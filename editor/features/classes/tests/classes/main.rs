//! The feature, driven as a user drives it, in an editor that has only what these tests need.

mod defining;
#[path = "../../../../../tests/harness.rs"]
mod harness;
mod placing;
mod projects;
mod references;

use std::{fs, sync::LazyLock};

use maquette_scene::Value;
use maquette_workbench::registry::Registry;

use crate::harness::Harness;

const PORTAL: &str = r#"(id: "Portal", fields: [
    (key: "target", type: Reference),
    (key: "delay", type: Number(min: 0, max: 10), default: Number(2)),
    (key: "stops", type: Point, list: true),
])"#;

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        maquette_feature_puzzle::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_classes::register(&mut registry);
        maquette_feature_walkmesh::register(&mut registry);
        maquette_feature_kotor::register(&mut registry);
        registry
    });
    &REGISTRY
}

impl Harness {
    /// An editor with a new level that has been saved as `one.level`.
    fn with_level() -> Self {
        let mut app = Self::new();
        app.command("file.new_level");
        app.with_file("file.save_to", "one.level");
        app
    }

    /// The same, with the portals “Portal” and “Portal 2” in it, and the first one selected.
    fn with_portals() -> Self {
        let mut app = Self::with_level();
        app.run("classes.define", PORTAL).unwrap();
        app.run("add.at", r#"("Portal", (-2, 0, 0))"#).unwrap();
        app.run("add.at", r#"("Portal", (2, 0, 0))"#).unwrap();
        app.select(&["Portal"]);
        app
    }

    fn with_file(&mut self, command: &str, name: &str) {
        let path = format!("{:?}", self.path(name));
        self.run(command, &path).unwrap();
    }

    /// The text of a file.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn value(&self, name: &str, key: &str) -> Value {
        self.node(name).node.fields_with_defaults()[key].clone()
    }
}
