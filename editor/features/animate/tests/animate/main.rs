//! Animate mode, as a user drives it.

mod exports;
#[path = "../../../../../tests/harness.rs"]
mod harness;
mod keying;
mod skins;
mod structure;
mod timeline;

use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec2};
use maquette_scene::{Channel, Clip, Document, Track};
use maquette_workbench::registry::Registry;

use crate::harness::Harness;

/// An editor with only the features that these tests need.
fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        maquette_feature_rig::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_animate::register(&mut registry);
        registry
    });
    &REGISTRY
}

impl Harness {
    /// The mannequin with a clip in which its neck is turned by 30° at frame 15, and back at frame 30.
    fn nodding() -> Self {
        let mut app = Self::sample("mannequin");
        app.run("clip.create", "\"Nod\"").unwrap();
        app.select(&["Neck"]);
        app.set_at(0.5, "rotation.x", -30.0);
        app.set_at(1.0, "rotation.x", 0.0);
        app
    }

    fn document(&self) -> &Document {
        self.editor.document().unwrap()
    }

    #[track_caller]
    fn go_to(&mut self, time: f32) {
        self.run("clip.go_to", &format!("{time:?}")).unwrap();
    }

    #[track_caller]
    fn set(&mut self, key: &str, number: f32) {
        self.run("edit.set_field", &format!("({key:?}, Number({number:?}))"))
            .unwrap();
    }

    #[track_caller]
    fn set_at(&mut self, time: f32, key: &str, number: f32) {
        self.go_to(time);
        self.set(key, number);
    }

    #[track_caller]
    fn clip(&self, name: &str) -> Arc<Clip> {
        self.document()
            .clips()
            .find(|(_, clip)| clip.name == name)
            .expect(name)
            .1
            .clone()
    }

    #[track_caller]
    fn track(&self, clip: &str, node: &str, channel: Channel) -> Track {
        self.clip(clip)
            .track(&self.node(node).address, &channel)
            .expect(node)
            .clone()
    }

    /// The frames of the keys that turn a node in the clip Nod.
    #[track_caller]
    fn frames(&self, node: &str) -> Vec<f32> {
        self.track("Nod", node, Channel::Rotation)
            .times()
            .map(|time| (time * 3000.0).round() / 100.0)
            .collect()
    }

    /// How far a node is shown to be turned in its parent.
    fn degrees(&self, node: &str) -> f32 {
        (self
            .node(node)
            .node
            .transform
            .rotation
            .angle_between(Quat::IDENTITY)
            .to_degrees()
            * 10.0)
            .round()
            / 10.0
    }

    fn steps(&self) -> usize {
        self.editor.tab().unwrap().history().position()
    }

    #[track_caller]
    fn place(&self, label: &str) -> Vec2 {
        self.editor.locate(label).expect(label)
    }

    /// Presses on one thing and moves to another, and keeps the button down.
    #[track_caller]
    fn pull_to(&mut self, from: &str, to: &str) {
        let offset = self.place(to) - self.place(from);
        self.pull(from, offset);
    }
}
