//! An editor with no window, in a folder of its own. Anything that cannot be done fails the test.

#![allow(
    dead_code,
    reason = "several crates of tests include this, and each uses a part"
)]

use std::{
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
    time::Duration,
};

use glam::{Affine3A, UVec2, Vec2, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Graph, Placed, Slot, to_text};
use maquette_shell::{Config, HeadlessDriver};
use maquette_ui::{Button, Event, WidgetInfo};
use maquette_workbench::formats::Formats;
use tempfile::TempDir;

pub const WINDOW: UVec2 = UVec2::new(1440, 1080);

/// Long enough that the next press is no double click.
const PAUSE: Duration = Duration::from_millis(500);

pub struct Harness {
    driver: HeadlessDriver,
    folder: TempDir,
}

impl Harness {
    /// At the start screen.
    pub fn new() -> Self {
        Self::with(Config::default(), WINDOW, 1.0)
    }

    pub fn with(config: Config, size: UVec2, scale: f32) -> Self {
        let folder = TempDir::new().unwrap();
        let config = Config {
            folder: folder.path().to_owned(),
            ..config
        };
        Self {
            driver: HeadlessDriver::new(formats(), config, size, scale),
            folder,
        }
    }

    pub fn sample(name: &str) -> Self {
        let mut app = Self::new();
        app.open(Path::new(&format!("sample:{name}"))).unwrap();
        app
    }

    /// A new prop or level with primitives, each at a place in metres. The last is selected.
    pub fn scene(workspace: &str, primitives: &[(&str, [f32; 3])]) -> Self {
        let mut app = Self::new();
        app.command(&format!("file.new_{workspace}"));
        for (primitive, at) in primitives {
            app.command(&format!("add.{primitive}"));
            for (axis, metres) in ["x", "y", "z"].iter().zip(at) {
                app.run(
                    "edit.set_field",
                    &format!("(\"position.{axis}\", Number({metres:?}))"),
                )
                .unwrap();
            }
        }
        app
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    #[track_caller]
    pub fn command(&mut self, name: &str) {
        self.run(name, "").unwrap();
    }

    #[track_caller]
    pub fn select(&mut self, names: &[&str]) {
        self.run("select.named", &format!("{names:?}")).unwrap();
    }

    /// Presses keys that have spaces between them.
    #[track_caller]
    pub fn keys(&mut self, keys: &str) {
        keys.split(' ')
            .for_each(|key| self.driver.key(key).unwrap());
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.hover(label).unwrap();
        self.driver.click(Button::Left);
    }

    #[track_caller]
    pub fn click_all(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(label));
    }

    pub fn click_at(&mut self, button: Button, point: Vec3) {
        let pixel = self.pixel(point);
        self.move_to(pixel);
        self.driver.click(button);
    }

    /// Replaces the text of a field, and presses Enter.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.keys("Ctrl+A");
        self.type_text(text);
        self.keys("Enter");
    }

    /// Presses on a widget or a handle, moves, and keeps the button down.
    #[track_caller]
    pub fn pull(&mut self, label: &str, offset: Vec2) {
        self.wait(PAUSE);
        let from = self.hover(label).unwrap();
        self.pull_from(from, offset);
    }

    pub fn pull_from(&mut self, from: Vec2, offset: Vec2) {
        self.move_to(from);
        self.send(Event::ButtonPressed(Button::Left));
        (1..=4).for_each(|step| self.move_to(from + offset * step as f32 / 4.0));
    }

    pub fn release(&mut self) {
        self.send(Event::ButtonReleased(Button::Left));
    }

    pub fn drag_between(&mut self, from: Vec3, to: Vec3) {
        let (from, to) = (self.pixel(from), self.pixel(to));
        self.drag(Button::Left, from, to);
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.editor.viewpoint().unwrap().project(point).unwrap()
    }

    pub fn graph(&self) -> &Graph {
        self.editor.graph().unwrap()
    }

    #[track_caller]
    pub fn node(&self, name: &str) -> &Placed {
        &self.graph()[self.slot(name)]
    }

    #[track_caller]
    pub fn position(&self, name: &str) -> Vec3 {
        self.node(name).world_from_node.translation.into()
    }

    #[track_caller]
    pub fn bounds(&self, name: &str) -> Aabb {
        self.graph().extent(self.slot(name), Affine3A::IDENTITY)
    }

    /// The tree on one line, like `Group(A B) C`.
    pub fn tree(&self) -> String {
        fn children(graph: &Graph, parent: Slot) -> String {
            let describe = |slot| match children(graph, slot) {
                inner if inner.is_empty() => graph[slot].node.name.clone(),
                inner => format!("{}({inner})", graph[slot].node.name),
            };
            Vec::from_iter(graph.children(parent).map(describe)).join(" ")
        }
        children(self.graph(), Slot::ROOT)
    }

    pub fn selected(&self) -> Vec<String> {
        let document = self.editor.document().unwrap();
        let addresses = self.editor.selection().unwrap().iter();
        addresses
            .map(|address| document.resolve(address).unwrap().name.clone())
            .collect()
    }

    pub fn document_text(&self) -> String {
        to_text(self.editor.document().unwrap(), None)
    }

    #[track_caller]
    pub fn widget(&self, label: &str) -> WidgetInfo {
        let mut found = self
            .editor
            .widgets()
            .into_iter()
            .filter(|widget| widget.label == label);
        let first = found
            .next()
            .unwrap_or_else(|| panic!("no widget is labelled {label}"));
        found
            .find(|other| first.role == maquette_ui::Role::Label && other.role != first.role)
            .unwrap_or(first)
    }

    /// Whether any widget's label has this in it.
    pub fn shows(&self, text: &str) -> bool {
        self.editor
            .widgets()
            .iter()
            .any(|widget| widget.label.contains(text))
    }

    #[track_caller]
    fn slot(&self, name: &str) -> Slot {
        let found = self
            .graph()
            .iter()
            .find(|(_, placed)| placed.node.name == name);
        found
            .unwrap_or_else(|| panic!("no {name} in {}", self.tree()))
            .0
    }
}

impl Deref for Harness {
    type Target = HeadlessDriver;

    fn deref(&self) -> &HeadlessDriver {
        &self.driver
    }
}

impl DerefMut for Harness {
    fn deref_mut(&mut self) -> &mut HeadlessDriver {
        &mut self.driver
    }
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(
        actual.abs_diff_eq(expected, 1e-3),
        "{actual} is not {expected}"
    );
}

/// Whether to replace the expected snapshots and generated pages rather than compare with them.
pub fn accepts_changes() -> bool {
    std::env::var_os("MAQUETTE_ACCEPT").is_some()
}

/// A number that an environment variable can raise, for a long run of a seeded test.
pub fn rounds(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |number| number.parse().unwrap())
}

/// The formats of the registry that this crate of tests has put together.
pub fn formats() -> Formats {
    Formats::new(crate::registry())
}

#[track_caller]
pub fn assert_within_limits(app: &Harness) {
    for (_, Placed { node, .. }) in app.graph().iter() {
        assert!(
            node.joint()
                .is_none_or(|joint| joint.clamp(node.transform) == node.transform),
            "{node:?}"
        );
    }
}
